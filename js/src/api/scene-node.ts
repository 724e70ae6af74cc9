import { notConstructible } from './arguments.js';
import { callNode } from './backend.js';
import { MarionetError } from './error.js';
import type { Listeners } from './listeners.js';
import type { FoundNode, Scene } from './scene.js';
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

/** @internal A node's index and generation. */
export type NodeId = readonly [index: number, generation: number];

/** The values that `node.number` reads. */
const NodeNumber = { x: 0, y: 1, rotation: 2, scaleX: 3, scaleY: 4, opacity: 5, z: 6, visible: 7 };

interface Info {
  name: string | null;
  skew: Point;
  anchor: Point;
  contentSize: Point;
  globalZ: number;
  color: Rgba;
}

/** A node of a scene: a group, unless it is a `Sprite` or a `Skeleton`. The scene makes and owns it. */
export class SceneNode<Options extends NodeOptions = NodeOptions> {
  readonly scene: Scene;
  /** @internal */
  readonly index: number;
  /** @internal */
  readonly generation: number;
  /** @internal */
  listeners: Listeners | undefined;

  /** @internal */
  constructor(scene: Scene, id: NodeId) {
    if (!Array.isArray(id as unknown)) throw notConstructible();
    this.scene = scene;
    [this.index, this.generation] = id;
  }

  /** Sets any number of values. For each frame's changes, the properties below are faster. */
  set(options: Options): this {
    this.call('node.set', { options });
    return this;
  }

  setPosition(x: number, y: number): this {
    callNode('node.position', this, x, y);
    return this;
  }

  setScale(x: number, y = x): this {
    callNode('node.scale', this, x, y);
    return this;
  }

  get x(): number {
    return this.#number(NodeNumber.x);
  }

  set x(x: number) {
    this.setPosition(x, this.y);
  }

  get y(): number {
    return this.#number(NodeNumber.y);
  }

  set y(y: number) {
    this.setPosition(this.x, y);
  }

  /** Degrees clockwise. */
  get rotation(): number {
    return this.#number(NodeNumber.rotation);
  }

  set rotation(degrees: number) {
    callNode('node.rotation', this, degrees, 0);
  }

  get scaleX(): number {
    return this.#number(NodeNumber.scaleX);
  }

  set scaleX(scale: number) {
    this.setScale(scale, this.scaleY);
  }

  get scaleY(): number {
    return this.#number(NodeNumber.scaleY);
  }

  set scaleY(scale: number) {
    this.setScale(this.scaleX, scale);
  }

  /** From 0 to 255. */
  get opacity(): number {
    return this.#number(NodeNumber.opacity);
  }

  set opacity(opacity: number) {
    callNode('node.opacity', this, opacity, 0);
  }

  get z(): number {
    return this.#number(NodeNumber.z);
  }

  set z(z: number) {
    callNode('node.z', this, z, 0);
  }

  get visible(): boolean {
    return this.#number(NodeNumber.visible) === 1;
  }

  set visible(visible: boolean) {
    callNode('node.visible', this, visible ? 1 : 0, 0);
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
    return this.#info().color;
  }

  /** Only the root has none. */
  get parent(): SceneNode | null {
    const parent = this.call('node.parent') as FoundNode | null;
    return parent && this.scene.nodeFor(parent);
  }

  /** In the order that they were added. */
  get children(): SceneNode[] {
    return (this.call('node.children') as FoundNode[]).map((child) => this.scene.nodeFor(child));
  }

  /** Makes it the last child of another node of the same scene. */
  moveTo(parent: SceneNode): this {
    callNode('node.reparent', this, this.scene.own(parent).index, parent.generation);
    return this;
  }

  /** The transform from its own space to scene space. */
  toScene(): Matrix {
    return this.call('node.toScene') as Matrix;
  }

  /** Where a point of the scene is in its own space, or `null` if it is scaled to nothing. */
  toLocal(x: number, y: number): Point | null {
    return callNode('node.toLocal', this, x, y) as Point | null;
  }

  /** The upright bounds of its box in scene space; for a skeleton, of its pictures. Children do not count. */
  bounds(): Rect {
    return this.call('node.bounds') as Rect;
  }

  /** Whether a point of the scene is on one of its own triangles. */
  contains(x: number, y: number): boolean {
    return callNode('node.contains', this, x, y) as boolean;
  }

  /** Whether it has been disposed, on its own or with an ancestor or its scene. */
  get isDisposed(): boolean {
    return this.scene.isDisposed || this.call('node.exists') === false;
  }

  /** Removes it and all below it from the scene. Any later use throws, except for another `dispose`. */
  dispose(): void {
    if (this.isDisposed) return;
    this.call('node.remove');
    this.scene.forget(this);
  }

  /** @internal */
  call(name: string, named?: object): unknown {
    return callNode(name, this, 0, 0, named);
  }

  /** @internal */
  checkAlive(): void {
    if (this.isDisposed) throw new MarionetError('disposed', 'the node has been removed from the scene');
  }

  #number(which: number): number {
    return callNode('node.number', this, which, 0) as number;
  }

  #info(): Info {
    return this.call('node.info') as Info;
  }
}
