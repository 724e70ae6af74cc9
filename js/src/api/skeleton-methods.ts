import * as core from '../core/calls.js';
import { fetchList } from '../core/memory.js';
import * as read from './arguments.js';
import type { Assets, PictureSource } from './assets.js';
import { Changes } from './changes.js';
import { applySettings, readSettings } from './entry-settings.js';
import { MarionetError } from './error.js';
import { Frame } from './frame.js';
import { Listeners } from './listeners.js';
import { readPlacing, wornPicture } from './placing.js';
import { handleOf } from './resource.js';
import { Rig } from './rig.js';
import { SharedPoses } from './shared-poses.js';
import type * as values from './skeleton-values.js';
import type { Color, Point, Rect } from './values.js';

const EVENT_KINDS: readonly (keyof values.SkeletonEvents)[] = [
  'start',
  'interrupt',
  'end',
  'complete',
  'event',
];

const named = (value: unknown, key: string): string => read.required(read.text, value, key);
const indexOf = (index: unknown): number => read.required(read.count, index, 'index');
const trackOf = (track: unknown): number => read.optional(read.byte, track, 'track') ?? 0;

/**
 * What a `Skeleton` in a scene and a `Character` on its own have in common: one rig, with a pose, animations and an
 * outfit of its own. What it wears never shows on another. Points are in its own space.
 */
export abstract class SkeletonMethods {
  /** @internal */
  abstract readonly handle: number;
  /** @internal Where it finds pictures by name. */
  abstract readonly assets: Assets;
  abstract readonly isDisposed: boolean;
  /** @internal */
  declare listeners: Listeners | undefined;
  /** @internal */
  declare changes: Changes | undefined;
  /** The id of the entry that `play`, `queue` or `fadeOut` made last, which its events carry. */
  declare readonly lastEntry: number | undefined;

  /** @internal */
  abstract afterStep(): void;

  /** The rig that it was made from, with whatever it has borrowed. */
  rig(): Rig {
    return new Rig(core.skeletonGetRig(this.handle), this.assets);
  }

  /** Plays an animation now, in place of all that its track has. The pose follows at the next `advance`. */
  play(animation: string, options: values.PlayOptions = {}): this {
    const { track = 0, ...settings } = readSettings(options);
    return this.started(
      core.skeletonPlay(this.handle, track, named(animation, 'animation'), false),
      settings,
    );
  }

  /** Plays an animation when the last one queued on its track completes. */
  queue(animation: string, options: values.PlayOptions = {}): this {
    const { delay, ...rest } = read.checkObject(options);
    const { track = 0, ...settings } = readSettings(rest);
    const wait = read.optional(read.number, delay, 'options.delay') ?? 0;
    return this.started(
      core.skeletonQueue(this.handle, track, named(animation, 'animation'), false, wait),
      settings,
    );
  }

  /** Changes how a track's current animation plays. */
  adjust(options: values.PlayOptions): this {
    const { track = 0, ...settings } = readSettings(options);
    const { entry } = core.skeletonGetPlaying(this.handle, track);
    if (entry === 0) throw new MarionetError('invalid-argument', `nothing is playing on track ${track}`);
    applySettings(this.handle, entry, settings);
    return this;
  }

  /** The same for any entry that is queued, playing or fading out: see {@link lastEntry}. */
  adjustEntry(entry: number, options: Omit<values.PlayOptions, 'track'>): this {
    const { track, ...settings } = readSettings(options);
    if (track !== undefined) throw read.expected('no track, since the entry has one', track, 'options.track');
    applySettings(this.handle, read.count(entry, 'entry'), settings);
    return this;
  }

  /** Fades a track out and empties it: now, or with a `delay`, after what is queued. */
  fadeOut(seconds: number, options: Pick<values.PlayOptions, 'track' | 'delay'> = {}): this {
    const [length, track] = [read.number(seconds, 'seconds'), trackOf(read.checkObject(options).track)];
    const delay = read.optional(read.number, options.delay, 'options.delay');
    if (delay === null) return this.started(core.skeletonFadeOut(this.handle, track, length), {});
    return this.started(core.skeletonQueueFadeOut(this.handle, track, length, delay), {});
  }

  /** Empties one track, or all. The pose stays as it is. */
  stop(track?: number): this {
    if (read.isAbsent(track)) core.skeletonClearTracks(this.handle);
    else core.skeletonClearTrack(this.handle, trackOf(track));
    return this;
  }

  playing(track = 0): values.Playing | null {
    const { entry, animation, time, elapsed, isLooping, isComplete } = core.skeletonGetPlaying(
      this.handle,
      trackOf(track),
    );
    return entry === 0 ? null : { animation, time, elapsed, loop: isLooping, complete: isComplete };
  }

  /** The id of the entry that a track is playing, or `null`. */
  currentEntry(track = 0): number | null {
    return core.skeletonGetPlaying(this.handle, trackOf(track)).entry || null;
  }

  /** Sets the default crossfade, or the one between two animations. */
  setFade(seconds: number, between?: { from: string; to: string }): this {
    const length = read.number(seconds, 'seconds');
    if (read.isAbsent(between)) core.skeletonSetDefaultFade(this.handle, length);
    else
      core.skeletonSetFade(
        this.handle,
        named(read.checkObject(between, 'between').from, 'from'),
        named(between.to, 'to'),
        length,
      );
    return this;
  }

  /** Multiplies the time that all tracks are given. */
  get speed(): number {
    return core.skeletonGetSpeed(this.handle);
  }

  set speed(speed: number) {
    core.skeletonSetSpeed(this.handle, read.number(speed, 'speed'));
  }

  /** Moves this skeleton alone on by one step. `advance(0)` poses it for what has just been played. */
  advance(seconds: number): this {
    core.skeletonAdvance(this.handle, read.plainNumber(seconds));
    this.afterStep();
    return this;
  }

  /** As {@link advance}, for a long stretch of time: physics is stepped through it. */
  fastForward(seconds: number): this {
    core.skeletonFastForward(this.handle, read.plainNumber(seconds));
    this.afterStep();
    return this;
  }

  /** Takes its poses from a shared store whenever it can. Swaps and outfits stay its own. `null` ends that. */
  sharePoses(poses: SharedPoses | null): this {
    core.skeletonSharePoses(
      this.handle,
      poses === null ? 0 : handleOf(SharedPoses, 'SharedPoses', poses, 'poses'),
    );
    return this;
  }

  /**
   * Listeners are called at the end of `Scene.advance`, or for a `Character` of any advance. Returns a function that
   * removes this one.
   */
  on<Kind extends keyof values.SkeletonEvents>(
    kind: Kind,
    listener: (event: values.SkeletonEvents[Kind]) => void,
  ): () => void {
    if (this.isDisposed) throw new MarionetError('disposed', 'the skeleton has been disposed');
    this.startListening();
    return (this.listeners ??= new Listeners(EVENT_KINDS)).add(kind, listener);
  }

  get skins(): string[] {
    return core.skeletonGetSkins(this.handle);
  }

  /** Wears these skins together; later ones win. Slots go back to their setup attachments. */
  setSkins(...skins: string[]): this {
    core.skeletonSetSkins(this.handle, read.list(read.text, skins, 'skins'), false);
    return this;
  }

  /** The same, but slots keep what they show where the new skins have it, as with Spine's own `setSkin`. */
  changeSkins(...skins: string[]): this {
    core.skeletonSetSkins(this.handle, read.list(read.text, skins, 'skins'), true);
    return this;
  }

  slot(slot: string): values.SlotState {
    const [{ handle }, name] = [this, named(slot, 'slot')];
    const { attachment, color, bounds, hasBounds, point, pointRotation, hasPoint } = core.skeletonGetSlot(
      handle,
      name,
    );
    const corners = new Float32Array(
      fetchList(8, (room, capacity) => core.skeletonGetPolygon(handle, name, room, capacity)),
    );
    return {
      attachment,
      color,
      bounds: hasBounds ? bounds : null,
      polygon: Array.from({ length: corners.length / 2 }, (_, at) => [
        corners[2 * at] ?? 0,
        corners[2 * at + 1] ?? 0,
      ]),
      point: hasPoint ? { position: point, rotation: pointRotation } : null,
    };
  }

  /** Shows one of the slot's attachments, or nothing, until an animation keys another. */
  setAttachment(slot: string, attachment: string | null): this {
    core.skeletonSetAttachment(
      this.handle,
      named(slot, 'slot'),
      read.optional(read.text, attachment, 'attachment'),
    );
    return this;
  }

  /** Lasts until an animation keys the slot's colour. {@link dye} lasts through that. */
  setSlotColor(slot: string, color: Color): this {
    core.skeletonSetSlotColor(this.handle, named(slot, 'slot'), read.required(read.color, color, 'color'));
    return this;
  }

  /** The slots from back to front. */
  drawOrder(): string[] {
    return core.skeletonGetDrawOrder(this.handle);
  }

  bone(bone: string): values.BoneState {
    const name = named(bone, 'bone');
    return {
      ...core.skeletonGetBone(this.handle, name),
      world: core.skeletonGetBoneWorld(this.handle, name),
    };
  }

  /** A copy of each bone's `world`, six numbers each, by `Rig.boneIndex`. */
  boneWorlds(): Float32Array {
    return new Float32Array(
      fetchList(24, (room, capacity) => core.skeletonGetBoneWorlds(this.handle, room, capacity)),
    );
  }

  /** Moves a bone. What an animation keys is overwritten by the next `advance`, so call this after it. */
  setBone(bone: string, pose: Partial<values.BonePose>): this {
    const name = named(bone, 'bone');
    const given = read.readMembers(pose, 'pose', {
      position: read.point,
      rotation: read.number,
      scale: read.scale,
      shear: read.point,
    });
    core.skeletonSetBone(this.handle, name, { ...core.skeletonGetBone(this.handle, name), ...given });
    return this;
  }

  /** Holds a bone, such as an IK target, at a point whatever is keyed. `null` lets it go. */
  pinBone(bone: string, point: Point | null): this {
    if (read.isAbsent(point)) core.skeletonUnpinBone(this.handle, named(bone, 'bone'));
    else core.skeletonPinBone(this.handle, named(bone, 'bone'), read.point(point, 'point'));
    return this;
  }

  setConstraintMix(name: string, mix: number): this {
    core.skeletonSetConstraintMix(this.handle, named(name, 'name'), read.number(mix, 'mix'));
    return this;
  }

  setSliderTime(name: string, time: number): this {
    core.skeletonSetSliderTime(this.handle, named(name, 'name'), read.number(time, 'time'));
    return this;
  }

  /** Puts bones and slots back to the setup pose. */
  resetPose(): this {
    core.skeletonResetPose(this.handle, true, true);
    return this;
  }

  resetBones(): this {
    core.skeletonResetPose(this.handle, true, false);
    return this;
  }

  resetSlots(): this {
    core.skeletonResetPose(this.handle, false, true);
    return this;
  }

  setPhysics(options: values.PhysicsOptions): this {
    const readers = { mode: read.oneOf(core.PHYSICS_MODE), wind: read.point, gravity: read.point };
    const [{ handle }, { mode, wind, gravity }] = [this, read.readMembers(options, 'options', readers)];
    if (mode) core.skeletonSetPhysics(handle, mode);
    if (wind) core.skeletonSetWind(handle, wind);
    if (gravity) core.skeletonSetGravity(handle, gravity);
    return this;
  }

  /** Tells physics that the character has moved, so that hair and cloth trail behind. */
  pushPhysics(x: number, y: number): this {
    core.skeletonPushPhysics(this.handle, [read.number(x, 'x'), read.number(y, 'y')]);
    return this;
  }

  /** Brings physics to rest, as after a teleport. */
  resetPhysics(): this {
    core.skeletonResetPhysics(this.handle);
    return this;
  }

  /** The bounds of its pictures in its own space, or `null` if it shows none. */
  localBounds(): Rect | null {
    const [bounds, showsAny] = core.skeletonGetBounds(this.handle);
    return showsAny ? bounds : null;
  }

  /** The slot whose bounding box attachment holds the point. */
  hitBox(x: number, y: number): string | null {
    return core.skeletonHitBox(this.handle, [read.plainNumber(x), read.plainNumber(y)]);
  }

  /** The frontmost slot with a triangle under the point. */
  hitPicture(x: number, y: number): string | null {
    return core.skeletonHitPicture(this.handle, [read.plainNumber(x), read.plainNumber(y)]);
  }

  /** Shows a frame in place of a slot's picture. It follows the slot's bone, mesh and colour. */
  swap(slot: string, picture: Frame, options?: values.SwapOptions): this;
  /** The same for a picture that may have to load. If a later change gets there first, that one stays. */
  swap(slot: string, picture: PictureSource, options?: values.SwapOptions): Promise<void>;
  swap(slot: string, picture: Frame | PictureSource, options: values.SwapOptions = {}): this | Promise<void> {
    const attachment = (options as values.SwapOptions | null)?.attachment;
    const subject = attachment === undefined ? ['swap', slot] : ['swap', slot, attachment];
    return this.place(core.skeletonSwap, subject, picture, options);
  }

  /** Takes back a slot's swaps, or the one for an attachment. */
  unswap(slot: string, attachment?: string): this {
    core.skeletonUnswap(this.handle, named(slot, 'slot'), read.optional(read.text, attachment, 'attachment'));
    this.changes?.made(attachment === undefined ? ['swap', slot] : ['swap', slot, attachment]);
    return this;
  }

  /** Adds a frame over a slot's own picture, or to an empty slot. */
  overlay(slot: string, picture: Frame, options?: values.SwapOptions): this;
  overlay(slot: string, picture: PictureSource, options?: values.SwapOptions): Promise<void>;
  overlay(
    slot: string,
    picture: Frame | PictureSource,
    options: values.SwapOptions = {},
  ): this | Promise<void> {
    // Overlays add up, so none overtakes another.
    return this.place(core.skeletonOverlay, ['overlay', slot, Symbol()], picture, options);
  }

  removeOverlays(slot: string): this {
    core.skeletonRemoveOverlays(this.handle, named(slot, 'slot'));
    this.changes?.made(['overlay', slot]);
    return this;
  }

  /** Whether the worn skins give a slot a region or a mesh, which a swap needs. Other slots take overlays. */
  canSwap(slot: string): boolean {
    return core.skeletonCanSwap(this.handle, named(slot, 'slot'));
  }

  /** A sentence for each setting of a worn picture that can have no effect. */
  get dressWarnings(): string[] {
    return core.skeletonGetDressWarnings(this.handle);
  }

  /** A slot's swaps and overlays, the outfit's first. A picture's place in the list is its `index` below. */
  wornPictures(slot: string): values.WornPicture[] {
    const name = named(slot, 'slot');
    return Array.from({ length: core.skeletonCountWornPictures(this.handle, name) }, (_, index) =>
      wornPicture(...core.skeletonGetWornPicture(this.handle, name, index)),
    );
  }

  /** Changes a picture that is shown, from where it is now, as a handle does. An outfit's item is edited. */
  adjustPicture(slot: string, index: number, adjustment: values.Adjustment): this {
    const [name, place] = [named(slot, 'slot'), indexOf(index)];
    const turn = (value: unknown, at: string): Point => [read.number(value, at), 0];
    const readers = { grip: read.point, scale: read.scale, turn, move: read.point };
    const given = read.readMembers(adjustment, 'adjustment', readers);
    for (const how of ['grip', 'scale', 'turn', 'move'] as const) {
      const by = given[how];
      if (by) core.skeletonAdjustPicture(this.handle, name, place, how, by);
    }
    return this;
  }

  /** Gives a worn picture other settings. An outfit's item is edited. */
  placePicture(slot: string, index: number, placing: values.Placing): this {
    core.skeletonPlacePicture(this.handle, named(slot, 'slot'), indexOf(index), readPlacing(placing));
    return this;
  }

  /** Takes off one worn picture. An outfit's item keeps the rest of what it has. */
  removePicture(slot: string, index: number): this {
    core.skeletonRemovePicture(this.handle, named(slot, 'slot'), indexOf(index));
    return this;
  }

  /** Multiplies a slot's colour, whatever animations key. `null` takes that back. */
  dye(slot: string, color: Color | null): this {
    if (read.isAbsent(color)) core.skeletonUndye(this.handle, named(slot, 'slot'));
    else core.skeletonDye(this.handle, named(slot, 'slot'), read.color(color, 'color'));
    return this;
  }

  /** Leaves a slot undrawn, whatever animations key. */
  hide(slot: string): this {
    core.skeletonHide(this.handle, named(slot, 'slot'));
    return this;
  }

  unhide(slot: string): this {
    core.skeletonUnhide(this.handle, named(slot, 'slot'));
    return this;
  }

  /** Takes off everything: swaps, overlays, dyes, hidden slots and the outfit. */
  undress(): this {
    core.skeletonUndress(this.handle);
    this.changes?.made([]);
    return this;
  }

  /** Wears an outfit, or the outfit file at a path, in place of the one worn. On failure nothing changes. */
  async wear(outfit: values.Outfit | string): Promise<void> {
    if (typeof outfit === 'string')
      return this.dress(['outfit'], core.skeletonWearFile, named(outfit, 'outfit'));
    return this.dress(['outfit'], core.skeletonWear, read.outfitText(outfit, 'outfit'));
  }

  /** Adds an item to the outfit, in place of any of its name. */
  async putOn(item: values.Item): Promise<void> {
    const json = read.outfitText(item, 'item');
    return this.dress(['outfit', item.name], core.skeletonPutOn, json, this.changes?.dressing);
  }

  /** As {@link wear}, at once, where every picture is a cached frame or needs no fetching or decoding. */
  wearSync(outfit: values.Outfit): this {
    core.skeletonWear(this.handle, this.assets.handle, read.outfitText(outfit, 'outfit'));
    this.changes?.made(['outfit']);
    return this;
  }

  /** The same for {@link putOn}. */
  putOnSync(item: values.Item): this {
    core.skeletonPutOn(this.handle, this.assets.handle, read.outfitText(item, 'item'));
    this.changes?.made(['outfit', item.name]);
    return this;
  }

  takeOff(name: string): this {
    const item = named(name, 'name');
    // An item that is still on its way is not worn yet, which is no mistake of the caller's.
    const isOnItsWay = this.changes?.dressing && !this.outfit.items.some((worn) => worn.name === item);
    if (!isOnItsWay) core.skeletonTakeOff(this.handle, item);
    this.changes?.made(['outfit', name]);
    return this;
  }

  /** What is worn, as plain data to save. Direct swaps and dyes are not part of it. */
  get outfit(): values.Outfit {
    return JSON.parse(core.skeletonGetOutfit(this.handle) ?? '') as values.Outfit;
  }

  /** Shows another rig's attachment in a slot. {@link unswap} takes it back. */
  borrowAttachment(slot: string, lender: Rig, attachment: string, options: values.LoanOptions = {}): this {
    const loan = read.readMembers(options, 'options', {
      slot: read.text,
      skin: read.text,
      insteadOf: read.text,
    });
    const rig = handleOf(Rig, 'a Rig', lender, 'lender');
    core.skeletonBorrowAttachment(
      this.handle,
      named(slot, 'slot'),
      rig,
      named(attachment, 'attachment'),
      loan,
    );
    return this;
  }

  /** Shows slots of another rig, keeping their places relative to each other. {@link unswap} takes each back. */
  borrowSlots(lender: Rig, loan: values.GroupLoan): this {
    const rig = handleOf(Rig, 'a Rig', lender, 'lender');
    core.skeletonBorrowSlots(this.handle, rig, read.outfitText(loan, 'loan'));
    return this;
  }

  /** Makes another rig's skin one that {@link setSkins} and outfits can name. */
  borrowSkin(lender: Rig, skin: string): this {
    core.skeletonBorrowSkin(this.handle, handleOf(Rig, 'a Rig', lender, 'lender'), named(skin, 'skin'), null);
    return this;
  }

  /** @internal */
  takeEvents(): { kind: string }[] {
    const events: ({ kind: string } & Record<string, unknown>)[] = [];
    while (core.scriptHasEvents(this.handle)) {
      const { kind, track, entry, animation, intValue, floatValue, ...cue } = core.skeletonNextEvent(
        this.handle,
      );
      const event = { kind, track, entry, animation };
      events.push(
        kind === 'cue' ? { ...event, kind: 'event', ...cue, int: intValue, float: floatValue } : event,
      );
    }
    return events;
  }

  /** @internal */
  abstract startListening(): void;

  /** @internal */
  started(entry: number, settings: Parameters<typeof applySettings>[2]): this {
    applySettings(this.handle, entry, settings);
    (this as { lastEntry: unknown }).lastEntry = entry;
    return this;
  }

  /** @internal `subject` has the slot second. */
  place(
    put: typeof core.skeletonSwap,
    subject: readonly unknown[],
    picture: Frame | PictureSource,
    options: unknown,
  ): this | Promise<void> {
    if (picture instanceof Frame) {
      put(this.handle, named(subject[1], 'slot'), picture.handle, readPlacing(options));
      this.changes?.made(subject);
      return this;
    }
    return (this.changes ??= new Changes()).later(subject, async (apply) => {
      const [{ handle }, slot, placing] = [this, named(subject[1], 'slot'), readPlacing(options)];
      const frame = await this.assets.picture(picture);
      try {
        if (!this.isDisposed) apply(() => put(handle, slot, frame.handle, placing));
      } finally {
        frame.dispose();
      }
    });
  }

  /** @internal */
  dress(
    subject: readonly unknown[],
    put: typeof core.skeletonWear,
    text: string,
    after?: Promise<unknown>,
  ): Promise<void> {
    const { assets, handle } = this;
    return (this.changes ??= new Changes()).dressLater(subject, async (apply) => {
      if (after) await after;
      await assets.load(() => {
        if (!this.isDisposed) apply(() => put(handle, assets.handle, text));
      });
    });
  }
}

/** @internal A class can extend only one other. */
export function addSkeletonMethods({ prototype }: { prototype: object }): void {
  const methods = Object.getOwnPropertyDescriptors(SkeletonMethods.prototype);
  for (const [name, method] of Object.entries(methods)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, method);
  }
}
