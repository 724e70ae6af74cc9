// The component. Where it has a member of `sp.Skeleton`'s, the name and the serialised field are the same.

import {
  _decorator,
  Asset,
  Enum,
  type JsonAsset,
  type Material,
  type Node,
  Texture2D,
  type UI,
  UIRenderer,
  UITransform,
} from 'cc';
import { NATIVE } from 'cc/env';

import { Actor } from './actor';
import { type Bone, bonePaths, findBone, findSlot, type Slot } from './bones';
import type { Character, Item, Outfit } from './core.mjs';
import { DYNAMIC, type Entity, entityLike, NativeDrawing } from './draw-native';
import { drawOnWeb } from './draw-web';
import type { Picture, PictureOptions, Wardrobe } from './pictures';
import { Mistake, report } from './report';
import { builtinMaterial, whenStarted } from './runtime';
import { MarionetSocket } from './sockets';
import { type Performer, stage } from './stage';
import type { Animation, EntryListener, EventListener, Listeners, TrackEntry } from './tracks';

const { ccclass, disallowMultiple, executeInEditMode, menu, property } = _decorator;

export enum AnimationCacheMode {
  REALTIME,
  /** Each pose is worked out once, for all characters of the same skeleton. */
  SHARED_CACHE,
  PRIVATE_CACHE,
}

const CACHES = ['none', 'shared', 'private'] as const;

/** A Spine character. A wrong name or file is logged, the call returns `null` or `false`, and the game goes on. */
@ccclass('MarionetSkeleton')
@menu('Marionet/Skeleton')
@executeInEditMode
@disallowMultiple
export class MarionetSkeleton extends UIRenderer {
  static readonly AnimationCacheMode = AnimationCacheMode;
  static readonly SpineSocket = MarionetSocket;

  @property({ type: Asset }) private _skeletonData: Asset | null = null;
  @property({ type: Asset }) private _atlas: Asset | null = null;
  @property({ type: [Texture2D] }) private _textures: Texture2D[] = [];
  @property private _premultipliedAlpha = true;
  @property private _timeScale = 1;
  @property private _useTint = false;
  @property private _cacheMode: number = AnimationCacheMode.REALTIME;
  @property({ type: [MarionetSocket] }) private _sockets: MarionetSocket[] = [];

  /** These two are read when the skeleton is loaded. */
  @property defaultSkin = '';
  @property defaultAnimation = '';
  @property loop = true;
  paused = false;

  /** `undefined` until it is needed, and `null` if there is no skeleton or it could not be read. */
  private loaded: Actor | null | undefined = undefined;
  private readonly listeners: Listeners = {};
  private readonly native = NATIVE ? new NativeDrawing(this) : undefined;
  private readonly performer: Performer = {
    place: (crowd) => this.actor()?.place(crowd, this.paused) ?? false,
    lead: () => this.loaded?.lead(this._sockets) ?? false,
    drawNatively: () => {
      const firstIndex = this.loaded?.fill() ?? -1;
      if (firstIndex < 0) this.native?.keep(0);
      else this.native?.draw(this.loaded!.presence!.mesh, firstIndex);
    },
  };

  @property({ type: Asset, tooltip: "An sp.SkeletonData, or Spine's file as a JSON, text or buffer asset" })
  get skeletonData(): Asset | null {
    return this._skeletonData;
  }
  set skeletonData(asset: Asset | null) {
    if (asset === this._skeletonData) return;
    // The defaults named things of the skeleton before.
    if (this._skeletonData) this.defaultSkin = this.defaultAnimation = '';
    this._skeletonData = asset;
    this.unload();
  }

  @property({ type: Asset, tooltip: "Spine's atlas. An sp.SkeletonData has its own" })
  get atlas(): Asset | null {
    return this._atlas;
  }
  set atlas(asset: Asset | null) {
    this._atlas = asset;
    this.unload();
  }

  @property({ type: [Texture2D], tooltip: "The atlas's pages, in its order. An sp.SkeletonData has its own" })
  get textures(): Texture2D[] {
    return this._textures;
  }
  set textures(textures: Texture2D[]) {
    this._textures = textures;
    this.unload();
  }

  /** Whether the pages are premultiplied. Changing it loads the skeleton again. */
  @property
  get premultipliedAlpha(): boolean {
    return this._premultipliedAlpha;
  }
  set premultipliedAlpha(premultiplied: boolean) {
    if (premultiplied === this._premultipliedAlpha) return;
    this._premultipliedAlpha = premultiplied;
    this.unload();
  }

  @property
  get timeScale(): number {
    return this._timeScale;
  }
  set timeScale(scale: number) {
    if (!this.loaded || this.change(({ character }) => (character.speed = scale))) this._timeScale = scale;
  }

  /** Whether slots' dark colours are drawn. */
  @property
  get useTint(): boolean {
    return this._useTint;
  }
  set useTint(useTint: boolean) {
    this._useTint = useTint;
    this.restyle();
  }

  @property({ type: Enum(AnimationCacheMode) })
  get defaultCacheMode(): AnimationCacheMode {
    return this._cacheMode;
  }
  set defaultCacheMode(mode: AnimationCacheMode) {
    this.setAnimationCacheMode(mode);
  }

  @property({ type: [MarionetSocket] })
  get sockets(): MarionetSocket[] {
    return this._sockets;
  }
  set sockets(sockets: MarionetSocket[]) {
    this._sockets = sockets;
  }

  /** What track 0 plays. Setting it plays that, with {@link loop}. */
  get animation(): string {
    return this.actor()?.character.playing()?.animation ?? '';
  }
  set animation(name: string) {
    if (name) this.setAnimation(0, name, this.loop);
    else this.clearAnimation();
  }

  /** Marionet's own character, for hit tests, pinned bones, physics and the like. Its methods throw. */
  get character(): Character | null {
    return this.actor()?.character ?? null;
  }

  setAnimation(trackIndex: number, name: string, loop = true): TrackEntry | null {
    return this.attempt(({ tracks }) => tracks.play(trackIndex, name, loop));
  }

  addAnimation(trackIndex: number, name: string, loop: boolean, delay = 0): TrackEntry | null {
    return this.attempt(({ tracks }) => tracks.queue(trackIndex, name, loop, delay));
  }

  setEmptyAnimation(trackIndex: number, mixDuration: number): TrackEntry | null {
    return this.attempt(({ tracks }) => tracks.fadeOut(trackIndex, mixDuration));
  }

  addEmptyAnimation(trackIndex: number, mixDuration: number, delay = 0): TrackEntry | null {
    return this.attempt(({ tracks }) => tracks.fadeOut(trackIndex, mixDuration, delay));
  }

  findAnimation(name: string): Animation | null {
    return this.actor()?.tracks.find(name) ?? null;
  }

  getCurrent(trackIndex: number): TrackEntry | null {
    return this.actor() && this.attempt(({ tracks }) => tracks.current(trackIndex));
  }

  setMix(from: string, to: string, duration: number): boolean {
    return this.change(({ character }) => character.setFade(duration, { from, to }));
  }

  clearTrack(trackIndex: number): boolean {
    return this.change(({ character }) => character.stop(trackIndex));
  }

  clearTracks(): boolean {
    return this.change(({ character }) => character.stop().resetPose());
  }

  clearAnimation(trackIndex = 0): boolean {
    return this.change(({ character }) => character.stop(trackIndex).resetPose());
  }

  clearAnimations(): boolean {
    return this.clearTracks();
  }

  /** Moves this character alone on, whether or not it is paused. */
  updateAnimation(seconds: number): boolean {
    return this.change(({ character }) => character.advance(seconds));
  }

  setToSetupPose(): boolean {
    return this.change(({ character }) => character.resetPose());
  }

  setBonesToSetupPose(): boolean {
    return this.change(({ character }) => character.resetBones());
  }

  setSlotsToSetupPose(): boolean {
    return this.change(({ character }) => character.resetSlots());
  }

  /** Several skins are worn together, and later ones win. */
  setSkin(...names: string[]): boolean {
    return this.change(({ character }) => character.setSkins(...names));
  }

  /** An empty name shows nothing. */
  setAttachment(slotName: string, attachmentName: string | null): boolean {
    return this.change(({ character }) => character.setAttachment(slotName, attachmentName || null));
  }

  findBone(name: string): Bone | null {
    const actor = this.actor();
    return actor && findBone(actor.character, actor.info, name);
  }

  findSlot(name: string): Slot | null {
    const actor = this.actor();
    return actor && findSlot(actor.character, actor.info, name);
  }

  /** The paths that a socket can have. */
  querySockets(): string[] {
    const actor = this.actor();
    return actor ? bonePaths(actor.info).sort() : [];
  }

  /** Makes `node` follow the slot's bone, and draws it just in front of the slot. To undo that, reparent it. */
  addSlotNode(slotName: string, node: Node): boolean {
    return this.change((actor) => actor.addSlotNode(slotName, node));
  }

  setAnimationCacheMode(mode: AnimationCacheMode): void {
    if (!CACHES[mode]) return report(this.node.name, `there is no cache mode ${mode}`);
    this._cacheMode = mode;
    this.loaded?.cachePoses(CACHES[mode]);
  }

  isAnimationCached(): boolean {
    return this._cacheMode !== AnimationCacheMode.REALTIME;
  }

  setStartListener(listener: EntryListener | null): void {
    this.listeners.start = listener;
  }

  setTrackStartListener(entry: TrackEntry, listener: EntryListener | null): void {
    entry.listener.start = listener;
  }

  setInterruptListener(listener: EntryListener | null): void {
    this.listeners.interrupt = listener;
  }

  setTrackInterruptListener(entry: TrackEntry, listener: EntryListener | null): void {
    entry.listener.interrupt = listener;
  }

  setEndListener(listener: EntryListener | null): void {
    this.listeners.end = listener;
  }

  setTrackEndListener(entry: TrackEntry, listener: EntryListener | null): void {
    entry.listener.end = listener;
  }

  setDisposeListener(listener: EntryListener | null): void {
    this.listeners.dispose = listener;
  }

  setTrackDisposeListener(entry: TrackEntry, listener: EntryListener | null): void {
    entry.listener.dispose = listener;
  }

  setCompleteListener(listener: EntryListener | null): void {
    this.listeners.complete = listener;
  }

  setTrackCompleteListener(entry: TrackEntry, listener: EntryListener | null): void {
    entry.listener.complete = listener;
  }

  setEventListener(listener: EventListener | null): void {
    this.listeners.event = listener;
  }

  setTrackEventListener(entry: TrackEntry, listener: EventListener | null): void {
    entry.listener.event = listener;
  }

  /** Replaces the picture of the attachment that the slot shows, at the texture's own size, on this character. */
  setSlotTexture(slotName: string, picture: Picture, _createNew?: boolean): boolean {
    return this.change((actor) => {
      const attachment = actor.character.slot(slotName).attachment ?? undefined;
      actor.put('swap', slotName, picture, {
        attachment,
        fit: 'natural',
        premultiplied: this._premultipliedAlpha,
      });
    });
  }

  /** Shows a picture in place of whatever the slot shows. It follows the slot's bone, mesh and colour. */
  swap(slotName: string, picture: Picture, options: PictureOptions = {}): boolean {
    return this.change((actor) => actor.put('swap', slotName, picture, options));
  }

  unswap(slotName: string, attachmentName?: string): boolean {
    return this.change(({ character }) => character.unswap(slotName, attachmentName));
  }

  /** Adds a picture over the slot's own, or to an empty slot. */
  overlay(slotName: string, picture: Picture, options: PictureOptions = {}): boolean {
    return this.change((actor) => actor.put('overlay', slotName, picture, options));
  }

  removeOverlays(slotName: string): boolean {
    return this.change(({ character }) => character.removeOverlays(slotName));
  }

  /** Wears an outfit in place of the one worn. On failure nothing changes. */
  wear(outfit: Outfit | JsonAsset, wardrobe: Wardrobe = {}): boolean {
    return this.change((actor) => {
      const data = (outfit instanceof Asset ? outfit.json : outfit) as Outfit | null;
      if (!Array.isArray(data?.items)) throw new Mistake('an outfit is an object with a list of "items"');
      actor.withPictures(data.items, wardrobe, () => actor.character.wearSync(data));
    });
  }

  /** Adds an item to the outfit, in place of any of its name. */
  putOn(item: Item, wardrobe: Wardrobe = {}): boolean {
    return this.change((actor) =>
      actor.withPictures([item], wardrobe, () => actor.character.putOnSync(item)),
    );
  }

  takeOff(itemName: string): boolean {
    return this.change(({ character }) => character.takeOff(itemName));
  }

  /** Takes off everything, and drops the baked page. */
  undress(): boolean {
    return this.change((actor) => {
      actor.character.undress();
      actor.setBaked(null);
    });
  }

  /** Copies its pages and what it wears to one texture. Returns whether all of them could be copied. */
  bake(): boolean {
    return this.attempt((actor) => actor.bake()) ?? false;
  }

  override onEnable(): void {
    super.onEnable();
    this.loaded?.diesWithNode(false);
    stage.performers.add(this.performer);
  }

  override onDisable(): void {
    super.onDisable();
    stage.performers.delete(this.performer);
    this.native?.keep(0);
    this.loaded?.leave();
  }

  override onDestroy(): void {
    this.unload();
    this.loaded = null;
    super.onDestroy();
  }

  protected override _onMaterialModified(index: number, material: Material | null): void {
    super._onMaterialModified(index, material);
    this.restyle();
  }

  protected override createRenderEntity(): Entity {
    return entityLike(super.createRenderEntity(), DYNAMIC);
  }

  protected override _canRender(): boolean {
    return this.enabled;
  }

  protected override _render(batcher: UI): void {
    const firstIndex = this.loaded?.fill() ?? -1;
    if (firstIndex >= 0) drawOnWeb(this, batcher, this.loaded!.presence!.mesh, firstIndex);
  }

  /** Loading waits for the first use, so that the assets can be set in any order. */
  private actor(): Actor | null {
    if (this.loaded !== undefined) return this.loaded;
    const material = builtinMaterial();
    if (!material || !this.isValid) return null;
    this.loaded = null;
    if (!this._skeletonData) return null;
    const source = {
      skeleton: this._skeletonData,
      atlas: this._atlas,
      textures: this._textures.slice(),
      premultiplied: this._premultipliedAlpha,
    };
    try {
      this.loaded = new Actor(this, source, material, this.listeners);
    } catch (failure) {
      report(this.node.name, failure);
      return null;
    }
    this.loaded.diesWithNode(!this.enabledInHierarchy);
    this.applySettings(this.loaded);
    return this.loaded;
  }

  private applySettings({ character }: Actor): void {
    this.restyle();
    this.timeScale = this._timeScale;
    this.setAnimationCacheMode(this._cacheMode);
    if (this.defaultSkin) this.setSkin(this.defaultSkin);
    const [x = 0, y = 0, width = 0, height = 0] = character.localBounds() ?? [];
    const box = this.getComponent(UITransform);
    if (box && width > 0 && height > 0) {
      box.setContentSize(width, height);
      box.setAnchorPoint(-x / width, -y / height);
    }
    if (this.defaultAnimation) this.setAnimation(0, this.defaultAnimation, this.loop);
  }

  private restyle(): void {
    this.loaded?.restyle({ material: this.customMaterial ?? builtinMaterial(), useTint: this._useTint });
  }

  private unload(): void {
    this.native?.keep(0);
    this.loaded?.dispose();
    this.loaded = undefined;
  }

  private attempt<Result>(act: (actor: Actor) => Result): Result | null {
    try {
      const actor = this.actor();
      if (actor) return act(actor);
      if (!this.isValid) throw new Mistake('it has been destroyed');
      if (!this._skeletonData) throw new Mistake('it has no skeletonData');
      if (!builtinMaterial()) throw new Mistake('Marionet has not started: await startMarionet() first');
      // Otherwise its skeleton could not be read, which has been reported.
    } catch (failure) {
      report(this.node?.name ?? 'MarionetSkeleton', failure);
    }
    return null;
  }

  private change(act: (actor: Actor) => unknown): boolean {
    return this.attempt((actor) => (act(actor), true)) ?? false;
  }
}

whenStarted(() => stage.open());
