import * as core from '../core/calls.js';
import { fetchList } from '../core/memory.js';
import { notConstructible, number, plainNumber } from './arguments.js';
import { MarionetError } from './error.js';
import { releaseSoon } from './host-textures.js';
import type { Listeners } from './listeners.js';
import { applyOptions } from './node-options.js';
import type { Scene } from './scene.js';
import type { Color, Matrix, Point, Rect, Rgba } from './values.js';

/** What every node has, as in Cocos2d-x. */
export interface NodeOptions {
  /** A label for `Scene.find`. */
  name?: string;
  /** Where the anchor lies, in points from the bottom left of the parent's box. */
  position?: Point;
  /** Degrees clockwise about the anchor. */
  rotation?: number;
  scale?: number | Point;
  /** Degrees. */
  skew?: Point;
  /** The point that is placed and turned about, as a fraction of the content size. */
  anchor?: Point;
  /** The size of the node's box in points. A sprite stretches to fill it. */
  contentSize?: Point;
  /** The order among siblings. Below zero draws before the parent. */
  z?: number;
  /** The order across the whole scene, which comes before the tree's. */
  globalZ?: number;
  visible?: boolean;
  /** The tint. Its alpha is not used. */
  color?: Color;
  /** From 0 to 255. */
  opacity?: number;
  /** Whether the children are tinted by this node's colour. */
  cascadeColor?: boolean;
  /** Whether the children fade with this node's opacity. */
  cascadeOpacity?: boolean;
  /** Paints the node and all below it only inside this rectangle of its own space. */
  scissor?: Rect | null;
  /** A tag for your own painter, which gets it with each run. `null` takes the parent's. */
  material?: number | null;
  /** Places the node on this bone of its parent, which must be a skeleton. */
  bone?: string | null;
  /** Draws the node just after this slot of its parent, which must be a skeleton. */
  slot?: string | null;
}

/** A node of a scene: a group, unless it is a `Sprite` or a `Skeleton`. The scene makes and owns it. */
export class SceneNode<Options extends NodeOptions = NodeOptions> {
  readonly scene: Scene;
  /** @internal */
  listeners: Listeners | undefined;
  /** 0 once it has been removed. */
  #handle: number;

  /** @internal */
  constructor(scene: Scene, handle: number) {
    if (!Number.isInteger(handle)) throw notConstructible();
    this.scene = scene;
    this.#handle = handle;
  }

  /** @internal */
  get handle(): number {
    if (!this.isDisposed) return this.#handle;
    const reason = this.scene.isDisposed
      ? 'the scene has been disposed'
      : 'the node has been removed from the scene';
    throw new MarionetError('disposed', reason);
  }

  /** Sets any number of values. For each frame's changes, the properties below are faster. */
  set(options: Options): this {
    applyOptions(this.handle, options);
    return this;
  }

  setPosition(x: number, y: number): this {
    core.nodeSetPosition(this.handle, plainNumber(x), plainNumber(y));
    return this;
  }

  setScale(x: number, y = x): this {
    core.nodeSetScale(this.handle, plainNumber(x), plainNumber(y));
    return this;
  }

  get x(): number {
    return this.#number('x');
  }

  set x(x: number) {
    this.setPosition(x, this.y);
  }

  get y(): number {
    return this.#number('y');
  }

  set y(y: number) {
    this.setPosition(this.x, y);
  }

  /** Degrees clockwise. */
  get rotation(): number {
    return this.#number('rotation');
  }

  set rotation(degrees: number) {
    core.nodeSetRotation(this.handle, plainNumber(degrees));
  }

  get scaleX(): number {
    return this.#number('scale-x');
  }

  set scaleX(scale: number) {
    this.setScale(scale, this.scaleY);
  }

  get scaleY(): number {
    return this.#number('scale-y');
  }

  set scaleY(scale: number) {
    this.setScale(this.scaleX, scale);
  }

  /** From 0 to 255. */
  get opacity(): number {
    return this.#number('opacity');
  }

  set opacity(opacity: number) {
    core.nodeSetOpacity(this.handle, Math.round(number(plainNumber(opacity))));
  }

  get z(): number {
    return this.#number('z');
  }

  set z(z: number) {
    core.nodeSetZ(this.handle, number(plainNumber(z)));
  }

  get visible(): boolean {
    return this.#number('visible') === 1;
  }

  set visible(visible: boolean) {
    core.nodeSetVisible(this.handle, visible);
  }

  get name(): string | null {
    return this.#info().name;
  }

  get skew(): Point {
    return this.#info().skew;
  }

  get anchor(): Point {
    return this.#info().anchor;
  }

  get contentSize(): Point {
    return this.#info().contentSize;
  }

  get globalZ(): number {
    return this.#info().globalZ;
  }

  get color(): Rgba {
    const [red, green, blue] = this.#info().color;
    return [red, green, blue, 255];
  }

  /** Only the root has none. */
  get parent(): SceneNode | null {
    const parent = core.nodeGetParent(this.handle);
    return parent === 0 ? null : this.scene.nodeFor(parent);
  }

  /** In the order that they were added. */
  get children(): SceneNode[] {
    return Array.from(childrenOf(this.handle), (child) => this.scene.nodeFor(child));
  }

  /** Makes it the last child of another node of the same scene. */
  moveTo(parent: SceneNode): this {
    core.nodeMoveTo(this.handle, this.scene.own(parent).handle);
    return this;
  }

  /** The transform from its own space to scene space. */
  toScene(): Matrix {
    return core.nodeToScene(this.handle);
  }

  /** Where a point of the scene is in its own space, or `null` if it is scaled to nothing. */
  toLocal(x: number, y: number): Point | null {
    const [point, exists] = core.nodeToLocal(this.handle, [plainNumber(x), plainNumber(y)]);
    return exists ? point : null;
  }

  /** The upright bounds of its box in scene space; for a skeleton, of its pictures. Children do not count. */
  bounds(): Rect {
    return core.nodeGetBounds(this.handle);
  }

  /** Whether a point of the scene is on one of its own triangles. */
  contains(x: number, y: number): boolean {
    return core.nodeContains(this.handle, [plainNumber(x), plainNumber(y)]);
  }

  /** Whether it has been disposed, on its own or with an ancestor or its scene. */
  get isDisposed(): boolean {
    return this.#handle === 0 || this.scene.isDisposed;
  }

  /** Removes it and all below it from the scene. Any later use throws, except for another `dispose`. */
  dispose(): void {
    if (this.isDisposed) return;
    const gone = [this.#handle];
    for (const handle of gone) for (const child of childrenOf(handle)) gone.push(child);
    core.nodeRemove(this.#handle);
    for (const handle of gone) {
      const node = this.scene.forget(handle);
      if (node) node.#handle = 0;
    }
    releaseSoon();
  }

  #number(which: core.NodeNumber): number {
    return core.scriptNodeNumber(this.handle, which);
  }

  #info(): core.NodeInfo {
    return core.nodeGetInfo(this.handle);
  }
}

function childrenOf(node: number): Uint32Array {
  return new Uint32Array(fetchList(4, (room, capacity) => core.nodeGetChildren(node, room, capacity)));
}
