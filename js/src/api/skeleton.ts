import { checkObject, encode } from './arguments.js';
import type { Assets, PictureSource } from './assets.js';
import { callNode } from './backend.js';
import { Changes, type Subject } from './changes.js';
import { Frame } from './frame.js';
import { Listeners } from './listeners.js';
import { Rig } from './rig.js';
import { SceneNode, type NodeId } from './scene-node.js';
import type { Scene } from './scene.js';
import type {
  BonePose,
  BoneState,
  Item,
  LoanOptions,
  Outfit,
  PhysicsOptions,
  Playing,
  PlayOptions,
  SkeletonEvents,
  SlotState,
  SwapOptions,
} from './skeleton-values.js';
import type { Color, Point } from './values.js';

const EVENT_KINDS: readonly (keyof SkeletonEvents)[] = ['start', 'interrupt', 'end', 'complete', 'event'];

/**
 * A character: one rig, with a pose, animations and an outfit of its own. What it wears never shows on
 * another. Points are in its own space unless they say otherwise.
 */
export class Skeleton extends SceneNode {
  readonly #assets: Assets;
  #changes: Changes | undefined;
  /** Settles when the outfit changes that are under way have. */
  #dressing: Promise<unknown> | undefined;
  #overlays = 0;

  /** @internal */
  constructor(scene: Scene, id: NodeId, assets: Assets) {
    super(scene, id);
    this.#assets = assets;
  }

  /** The rig that it was made from, with whatever it has borrowed. */
  rig(): Rig {
    return new Rig(this.call('rig.ofSkeleton') as number, this.#assets);
  }

  /** Plays an animation now, in place of all that its track has. The pose follows at the next `advance`. */
  play(animation: string, options: PlayOptions = {}): this {
    return this.#do('skeleton.play', { animation, options });
  }

  /** Plays an animation when the last one queued on its track completes. */
  queue(animation: string, options: PlayOptions = {}): this {
    const { delay, ...rest } = checkObject(options);
    return this.#do('skeleton.queue', { animation, delay, options: rest });
  }

  /** Changes how a track's current animation plays. */
  adjust(options: PlayOptions): this {
    return this.#do('skeleton.adjust', { options });
  }

  /** Fades a track out and empties it: now, or with a `delay`, after what is queued. */
  fadeOut(seconds: number, options: Pick<PlayOptions, 'track' | 'delay'> = {}): this {
    const { track, delay } = checkObject(options);
    return this.#do('skeleton.fadeOut', { seconds, track, delay });
  }

  /** Empties one track, or all. The pose stays as it is. */
  stop(track?: number): this {
    return this.#do('skeleton.stop', { track });
  }

  playing(track = 0): Playing | null {
    return this.call('skeleton.playing', { track }) as Playing | null;
  }

  /** Sets the default crossfade, or the one between two animations. */
  setFade(seconds: number, between?: { from: string; to: string }): this {
    return this.#do('skeleton.setFade', { seconds, between });
  }

  /** Multiplies the time that all tracks are given. */
  get speed(): number {
    return this.call('skeleton.speed') as number;
  }

  set speed(speed: number) {
    this.call('skeleton.setSpeed', { speed });
  }

  /** Moves this skeleton alone on by one step. `advance(0)` poses it for what has just been played. */
  advance(seconds: number): this {
    callNode('skeleton.advance', this, seconds, 0);
    return this;
  }

  /** As {@link advance}, for a long stretch of time: physics is stepped through it. */
  fastForward(seconds: number): this {
    callNode('skeleton.fastForward', this, seconds, 0);
    return this;
  }

  /** Listeners are called at the end of `Scene.advance`. Returns a function that removes this one. */
  on<Kind extends keyof SkeletonEvents>(
    kind: Kind,
    listener: (event: SkeletonEvents[Kind]) => void,
  ): () => void {
    this.checkAlive();
    if (!this.listeners) this.call('scene.watch');
    return (this.listeners ??= new Listeners(EVENT_KINDS)).add(kind, listener);
  }

  get skins(): string[] {
    return this.call('skeleton.skins') as string[];
  }

  /** Wears these skins together; later ones win. Slots go back to their setup attachments. */
  setSkins(...skins: string[]): this {
    return this.#do('skeleton.setSkins', { skins });
  }

  slot(slot: string): SlotState {
    return this.call('skeleton.slot', { slot }) as SlotState;
  }

  /** Shows one of the slot's attachments, or nothing, until an animation keys another. */
  setAttachment(slot: string, attachment: string | null): this {
    return this.#do('skeleton.setAttachment', { slot, attachment });
  }

  /** Lasts until an animation keys the slot's colour. {@link dye} lasts through that. */
  setSlotColor(slot: string, color: Color): this {
    return this.#do('skeleton.setSlotColor', { slot, color });
  }

  /** The slots from back to front. */
  drawOrder(): string[] {
    return this.call('skeleton.drawOrder') as string[];
  }

  bone(bone: string): BoneState {
    return this.call('skeleton.bone', { bone }) as BoneState;
  }

  /** Moves a bone. What an animation keys is overwritten by the next `advance`, so call this after it. */
  setBone(bone: string, pose: Partial<BonePose>): this {
    return this.#do('skeleton.setBone', { bone, pose });
  }

  /** Holds a bone, such as an IK target, at a point whatever is keyed. `null` lets it go. */
  pinBone(bone: string, point: Point | null): this {
    return this.#do('skeleton.pinBone', { bone, point });
  }

  setConstraintMix(name: string, mix: number): this {
    return this.#do('skeleton.setConstraintMix', { name, mix });
  }

  setSliderTime(name: string, time: number): this {
    return this.#do('skeleton.setSliderTime', { name, time });
  }

  /** Puts bones and slots back to the setup pose. */
  resetPose(): this {
    return this.#do('skeleton.resetPose');
  }

  setPhysics(options: PhysicsOptions): this {
    return this.#do('skeleton.physics', { options });
  }

  /** Tells physics that the character has moved, so that hair and cloth trail behind. */
  pushPhysics(x: number, y: number): this {
    return this.#do('skeleton.physics', { options: { push: [x, y] } });
  }

  /** Brings physics to rest, as after a teleport. */
  resetPhysics(): this {
    return this.#do('skeleton.physics', { options: { reset: true } });
  }

  /** The slot whose bounding box attachment holds the point. */
  hitBox(x: number, y: number): string | null {
    return callNode('skeleton.hitBox', this, x, y) as string | null;
  }

  /** The frontmost slot with a triangle under the point. */
  hitPicture(x: number, y: number): string | null {
    return callNode('skeleton.hitPicture', this, x, y) as string | null;
  }

  /** Shows a frame in place of a slot's picture. It follows the slot's bone, mesh and colour. */
  swap(slot: string, picture: Frame, options?: SwapOptions): this;
  /** The same for a picture that may have to load. If a later change gets there first, that one stays. */
  swap(slot: string, picture: PictureSource, options?: SwapOptions): Promise<void>;
  swap(slot: string, picture: Frame | PictureSource, options: SwapOptions = {}): this | Promise<void> {
    const attachment = (options as SwapOptions | null)?.attachment;
    const subject = attachment === undefined ? ['swap', slot] : ['swap', slot, attachment];
    return this.#place('skeleton.swap', subject, picture, { slot, options });
  }

  /** Takes back a slot's swaps, or the one for an attachment. */
  unswap(slot: string, attachment?: string): this {
    const subject = attachment === undefined ? ['swap', slot] : ['swap', slot, attachment];
    return this.#change(subject, 'skeleton.unswap', { slot, attachment });
  }

  /** Adds a frame over a slot's own picture, or to an empty slot. */
  overlay(slot: string, picture: Frame, options?: SwapOptions): this;
  overlay(slot: string, picture: PictureSource, options?: SwapOptions): Promise<void>;
  overlay(slot: string, picture: Frame | PictureSource, options: SwapOptions = {}): this | Promise<void> {
    // Overlays add up, so none overtakes another.
    const subject = ['overlay', slot, String(this.#overlays++)];
    return this.#place('skeleton.overlay', subject, picture, { slot, options });
  }

  removeOverlays(slot: string): this {
    return this.#change(['overlay', slot], 'skeleton.removeOverlays', { slot });
  }

  /** Multiplies a slot's colour, whatever animations key. `null` takes that back. */
  dye(slot: string, color: Color | null): this {
    return this.#do('skeleton.dye', { slot, color });
  }

  /** Leaves a slot undrawn, whatever animations key. */
  hide(slot: string): this {
    return this.#do('skeleton.hide', { slot });
  }

  unhide(slot: string): this {
    return this.#do('skeleton.unhide', { slot });
  }

  /** Takes off everything: swaps, overlays, dyes, hidden slots and the outfit. */
  undress(): this {
    return this.#change([], 'skeleton.undress');
  }

  /** Wears an outfit, or the outfit file at a path, in place of the one worn. On failure nothing changes. */
  async wear(outfit: Outfit | string): Promise<void> {
    if (typeof outfit === 'string') return this.#dress(['outfit'], 'skeleton.wearFile', { path: outfit });
    return this.#dress(['outfit'], 'skeleton.wear', { json: encode(checkObject(outfit, 'outfit')) });
  }

  /** Adds an item to the outfit, in place of any of its name. */
  async putOn(item: Item): Promise<void> {
    const json = encode(checkObject(item, 'item'));
    return this.#dress(['outfit', item.name], 'skeleton.putOn', { json }, this.#dressing);
  }

  takeOff(name: string): this {
    const subject = ['outfit', name];
    // An item that is still on its way is not worn yet, which is no mistake of the caller's.
    if (this.#dressing && typeof name === 'string' && !this.outfit.items.some((item) => item.name === name)) {
      this.#changes?.made(subject);
      return this;
    }
    return this.#change(subject, 'skeleton.takeOff', { name });
  }

  /** What is worn, as plain data to save. Direct swaps and dyes are not part of it. */
  get outfit(): Outfit {
    return this.call('skeleton.outfit') as Outfit;
  }

  /** Shows another rig's attachment in a slot. {@link unswap} takes it back. */
  borrowAttachment(slot: string, lender: Rig, attachment: string, options: LoanOptions = {}): this {
    return this.#do('skeleton.borrowAttachment', { slot, lender, attachment, options });
  }

  /** Makes another rig's skin one that {@link setSkins} and outfits can name. */
  borrowSkin(lender: Rig, skin: string): this {
    return this.#do('skeleton.borrowSkin', { lender, skin });
  }

  #do(name: string, named?: object): this {
    this.call(name, named);
    return this;
  }

  #change(subject: Subject, name: string, named?: object): this {
    this.call(name, named);
    this.#changes?.made(subject);
    return this;
  }

  #place(
    name: string,
    subject: Subject,
    picture: Frame | PictureSource,
    named: object,
  ): this | Promise<void> {
    if (picture instanceof Frame) return this.#change(subject, name, { ...named, frame: picture });
    return (this.#changes ??= new Changes()).later(subject, async (apply) => {
      this.checkAlive();
      const frame = await this.#assets.picture(picture);
      try {
        if (!this.isDisposed) apply(() => this.call(name, { ...named, frame }));
      } finally {
        frame.dispose();
      }
    });
  }

  #dress(subject: Subject, name: string, named: object, after?: Promise<unknown>): Promise<void> {
    const assets = this.#assets;
    const change = (this.#changes ??= new Changes()).later(subject, async (apply) => {
      this.checkAlive();
      if (after) await after;
      await assets.load(() => {
        if (!this.isDisposed) apply(() => callNode(name, this, assets.handle, 0, named));
      });
    });
    const dressing = Promise.allSettled([change]).then(() => {
      if (this.#dressing === dressing) this.#dressing = undefined;
    });
    this.#dressing = dressing;
    return dressing.then(() => change);
  }
}
