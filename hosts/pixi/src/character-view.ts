import {
  Character,
  type CrowdMember,
  type Item,
  type Outfit,
  type Rig,
  type SwapOptions,
} from 'marionet/engine';
import {
  ViewContainer,
  type Bounds,
  type ContainerOptions,
  type Container,
  type DestroyOptions,
  type InstructionSet,
  type PointData,
  type Renderer,
  type RenderLayer,
  type Texture,
  type Ticker,
} from 'pixi.js';

import { advanceAll, currentTicker, join, leave, setTicker } from './crowd.js';
import { PIPE } from './group.js';
import { Part } from './part.js';
import { CharacterPipe } from './pipe.js';
import { SlotContainers } from './slot-containers.js';
import { frameOf } from './textures.js';
import { Wardrobe } from './wardrobe.js';

export interface CharacterViewOptions extends ContainerOptions {
  /** From Pixi's `Assets.load`. */
  rig: Rig;
  roundPixels?: boolean;
}

/** Pixi's `globalDisplayStatus` for what is visible, renderable and not culled. */
const SHOWN = 0b111;
const OPAQUE_WHITE = -1;

/** A Spine character as a Pixi display object. It plays, and holds memory, until it is destroyed. */
export class CharacterView extends ViewContainer {
  /** @internal */
  override readonly renderPipeId: string = PIPE;
  batched = false;
  /** Playback, listeners, skins, bones and dyes. Its points have y up, so negate the y of this object's own. */
  readonly character: Character;
  readonly #member: CrowdMember;
  readonly #wardrobe: Wardrobe;
  #slots: SlotContainers | undefined;
  #reported: string | undefined;

  constructor(options: CharacterViewOptions | Rig) {
    const {
      rig,
      roundPixels = false,
      width,
      height,
      parent,
      children = [],
      ...rest
    } = isOptions(options) ? options : ({ rig: options } as CharacterViewOptions);
    const [wardrobe, character] = [Wardrobe.of(rig), new Character(rig)];
    super({ label: 'CharacterView', ...rest });
    this.character = character;
    this.#wardrobe = wardrobe.hold();
    this.#member = join(this, character);
    this.allowChildren = true;
    this.roundPixels = roundPixels;
    // Pixi would set these before there is a character.
    for (const child of children) this.addChild(child);
    if (width !== undefined) this.width = width;
    if (height !== undefined) this.height = height;
    parent?.addChild(this);
  }

  /** What moves all characters on: `Ticker.shared` at first. With `null`, call {@link advanceAll} yourself. */
  static get ticker(): Ticker | null {
    return currentTicker();
  }

  static set ticker(ticker: Ticker | null) {
    setTicker(ticker);
  }

  /** Poses all characters that are not paused in one call, then calls their listeners. */
  static advanceAll(seconds: number): void {
    advanceAll(seconds);
  }

  get paused(): boolean {
    return this.#member.paused;
  }

  set paused(paused: boolean) {
    this.#member.paused = paused;
  }

  /** Shows a texture in place of a slot's picture, on this character alone. The texture stays yours. */
  swap(slot: string, texture: Texture, options?: SwapOptions): this {
    return this.#place('swap', slot, texture, options);
  }

  /** Adds a texture over a slot's own picture, or to an empty slot. */
  overlay(slot: string, texture: Texture, options?: SwapOptions): this {
    return this.#place('overlay', slot, texture, options);
  }

  /** Wears an outfit, whose pictures may be names in Pixi's cache. On failure nothing changes. */
  wear(outfit: Outfit): Promise<void> {
    return this.#dress((outfit as Outfit | undefined)?.items, () => this.character.wear(outfit));
  }

  /** Adds an item to the outfit, in place of any of its name. */
  putOn(item: Item): Promise<void> {
    return this.#dress([item], () => this.character.putOn(item));
  }

  /** The container that is drawn just over a slot, with its bone's transform and its alpha. Add children to it. */
  slotContainer(slot: string): Container {
    return (this.#slots ??= new SlotContainers(this, this.character)).get(slot);
  }

  /** The frontmost slot with a triangle under a point of this object's own space. */
  hitPicture({ x, y }: PointData): string | null {
    return this.character.hitPicture(x, -y);
  }

  /** The slot whose bounding box attachment holds a point of this object's own space. */
  hitBox({ x, y }: PointData): string | null {
    return this.character.hitBox(x, -y);
  }

  /** Pointer events go by its triangles, unless it has a `hitArea`. */
  override containsPoint(point: PointData): boolean {
    return this.member !== undefined && Number.isFinite(point.x + point.y) && this.hitPicture(point) !== null;
  }

  /** Never cached, since `character` does not tell of its changes. */
  override get bounds(): Bounds {
    this.updateBounds();
    return this._bounds;
  }

  override getLocalBounds(): Bounds {
    this.onPosed();
    return super.getLocalBounds();
  }

  /** Frees the character. Textures that were swapped in are left alone, whatever the options. */
  override destroy(options?: DestroyOptions): void {
    if (this.destroyed) return;
    this.#slots?.destroy(options);
    super.destroy(options);
    this.character.dispose();
    this.#wardrobe.release();
    leave(this);
  }

  override collectRenderablesSimple(set: InstructionSet, renderer: Renderer, layer: RenderLayer): void {
    const [pipe, { blendMode }] = [CharacterPipe.of(renderer), renderer.renderPipes];
    const addPart = (after?: number, through?: number): void => {
      blendMode.pushBlendMode(this, this.groupBlendMode, set);
      pipe.addPart(new Part(this, after, through), set);
      blendMode.popBlendMode(set);
    };
    const between = this.#slots?.list.filter(({ container }) => container.parent === this) ?? [];
    let after: number | undefined;
    for (const { slot, container } of between) {
      addPart(after, slot);
      container.collectRenderables(set, renderer, layer);
      after = slot;
    }
    addPart(after);
    for (const child of this.children) {
      if (!between.some(({ container }) => container === child))
        child.collectRenderables(set, renderer, layer);
    }
    this.didViewUpdate = false;
  }

  /** @internal */
  get member(): CrowdMember | undefined {
    return this.character.isDisposed ? undefined : this.#member;
  }

  /** @internal The root of a render group is tinted by the group's uniforms. */
  get packedTint(): number {
    return this.isRenderGroup ? OPAQUE_WHITE : this.groupColorAlpha;
  }

  /** @internal */
  onPosed(): void {
    // The bounds that its ancestors have cached depend on this.
    this._didViewChangeTick++;
    if (this.#slots && this.member) this.#slots.follow();
  }

  /** @internal */
  beforeWrite(): void {
    const { member } = this;
    if (!member) return;
    const isShown =
      this.isRenderGroup || (Boolean(this.parentRenderGroup) && this.globalDisplayStatus === SHOWN);
    member.hidden = !isShown;
    const { a, b, c, d, tx, ty } = this.groupTransform;
    if (isShown) member.setTransform(a, b, -c, -d, tx, ty);
    const { error } = member;
    if (error && error.message !== this.#reported) reportError(error);
    this.#reported = error?.message;
  }

  protected override updateBounds(): void {
    const [x, y, width, height] = this.member?.character.localBounds() ?? [0, 0, 0, 0];
    this._bounds.set(x, -y - height, x + width, -y);
  }

  #place(how: 'swap' | 'overlay', slot: string, texture: Texture, options: SwapOptions | undefined): this {
    const frame = frameOf(texture);
    try {
      this.character[how](slot, frame, options);
    } finally {
      frame.dispose();
    }
    this.onPosed();
    return this;
  }

  #dress(items: unknown, dress: () => Promise<void>): Promise<void> {
    // A destroyed one has let go of the wardrobe, and its character says what is wrong.
    return this.destroyed ? dress() : this.#wardrobe.lend(items, dress);
  }
}

function isOptions(given: unknown): given is CharacterViewOptions {
  return typeof given === 'object' && given !== null && 'rig' in given;
}
