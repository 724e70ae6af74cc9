import * as core from '../core/calls.js';
import * as read from './arguments.js';
import { Assets } from './assets.js';
import { DrawList, readView, type DebugLines, type View } from './draw-list.js';
import { MarionetError } from './error.js';
import { Frame } from './frame.js';
import { throwFirst } from './listeners.js';
import { applyOptions } from './node-options.js';
import { handleOf, Resource } from './resource.js';
import { Rig } from './rig.js';
import { SceneNode, type NodeOptions } from './scene-node.js';
import { Skeleton } from './skeleton.js';
import { Sprite, type SpriteOptions, type SpriteShape } from './sprite.js';
import type { Blend, Rect } from './values.js';

/** Where a new node goes. */
export interface Placement {
  /** By default, the root. */
  parent?: SceneNode;
}

/** What a scene file describes. */
export interface SceneFile {
  /** The nodes, at time 0. */
  scene: Scene;
  /** The canvas and its background. */
  view: View;
  /** What was read but has no effect, each with its file and line. */
  warnings: string[];
}

/** What `Scene.load` gives the constructor, which to everyone else takes nothing. */
let loaded: { handle: number; assets: Assets } | undefined;

/** A tree of sprites and skeletons. Points, origin at the bottom left, y up, as in Cocos2d-x. */
export class Scene extends Resource {
  /** The group that all other nodes are below. */
  readonly root: SceneNode;
  /** @internal */
  lastList: DrawList | undefined;
  /** The object for each node that has been given out, by handle. */
  readonly #nodes = new Map<number, SceneNode>();
  /** @internal The skeletons that have listeners. */
  readonly watched = new Set<Skeleton>();
  /** What its file was loaded from. */
  readonly #assets = loaded?.assets;

  constructor() {
    super(loaded?.handle ?? core.sceneNew(), core.sceneFree);
    this.root = this.#keep(new SceneNode(this, core.sceneRoot(this.handle)));
  }

  /** Reads a scene file and all that it names. */
  static async load(assets: Assets, path: string): Promise<SceneFile> {
    if (!(assets instanceof Assets)) throw read.expected('an Assets', assets, 'assets');
    return assets.load(() => {
      const [{ width, height, background, warnings }, handle] = core.sceneLoad(
        assets.handle,
        read.required(read.text, path, 'path'),
      );
      loaded = { handle, assets };
      try {
        return { scene: new Scene(), view: { width, height, background }, warnings };
      } finally {
        loaded = undefined;
      }
    });
  }

  /** @internal */
  get noun(): string {
    return 'scene';
  }

  addSkeleton(rig: Rig, options: NodeOptions & Placement = {}): Skeleton {
    const id = this.#add(options, (parent) =>
      core.nodeAddSkeleton(parent, handleOf(Rig, 'a Rig', rig, 'rig')),
    );
    return this.#keep(new Skeleton(this, id, rig.assets));
  }

  addSprite(frame: Frame, options: SpriteOptions & SpriteShape & Placement = {}): Sprite {
    const { polygon, ninePatch, ...rest } = read.checkObject(options);
    return this.#keep(
      new Sprite(
        this,
        this.#add(rest, (parent) => addShape(parent, frame, polygon, ninePatch)),
      ),
    );
  }

  /** Adds a rectangle of the node's colour, with no texture. */
  addSolid(width: number, height: number, options: SpriteOptions & Placement = {}): Sprite {
    return this.#keep(
      new Sprite(
        this,
        this.#add(options, (parent) =>
          core.nodeAddSolid(parent, read.number(width, 'width'), read.number(height, 'height')),
        ),
      ),
    );
  }

  /** Adds a node that shows nothing but its children. */
  addGroup(options: NodeOptions & Placement = {}): SceneNode {
    return this.#keep(new SceneNode(this, this.#add(options, core.nodeAddGroup)));
  }

  /**
   * Adds a Cocos2d-x batch node, whose descendants must all be sprites on the texture of `frame`.
   * Neighbouring sprites merge into one draw call without it.
   */
  addBatch(frame: Frame, options: NodeOptions & Placement & { blend?: Blend } = {}): SceneNode {
    return this.#keep(
      new SceneNode(
        this,
        this.#add(options, (parent) => core.nodeAddBatch(parent, handleOf(Frame, 'a Frame', frame, 'frame'))),
      ),
    );
  }

  /** The first node with this name. Pass `Sprite` or `Skeleton` to make sure that it is one. */
  find(name: string): SceneNode;
  find<Kind extends SceneNode>(name: string, kind: { prototype: Kind }): Kind;
  find(name: string, kind: { prototype: SceneNode } = SceneNode): SceneNode {
    if (kind !== SceneNode && !Object.prototype.isPrototypeOf.call(SceneNode, kind))
      throw read.expected('Sprite or Skeleton', kind, 'kind');
    const node = this.nodeFor(core.sceneFind(this.handle, read.required(read.text, name, 'name')));
    if (Object.prototype.isPrototypeOf.call(kind.prototype, node)) return node;
    throw new MarionetError(
      'invalid-argument',
      `the node "${name}" is a ${core.nodeGetInfo(node.handle).kind}`,
    );
  }

  /** The topmost visible sprite or skeleton with a triangle under a point of the scene. */
  pick(x: number, y: number): SceneNode | null {
    const found = core.scenePick(this.handle, [read.plainNumber(x), read.plainNumber(y)]);
    return found === 0 ? null : this.nodeFor(found);
  }

  /** Moves all skeletons and frame animations on by one frame's time, then calls their listeners. */
  advance(seconds: number): void {
    this.#report(core.sceneAdvance(this.handle, read.plainNumber(seconds)));
  }

  /**
   * As {@link advance}, for a long stretch of time: physics is stepped through it. It heeds the lowest limits
   * among the `Assets` that the scene and its rigs came from.
   */
  fastForward(seconds: number): void {
    this.#report(core.sceneFastForward(this.handle, read.plainNumber(seconds)));
  }

  /** The triangles to paint. Only what has changed since the last call is written again. */
  draw(view: View, debug?: DebugLines): DrawList {
    const [{ handle }, settings] = [this, readView(view, debug)];
    // A draw that is refused ends the last list too.
    this.lastList = undefined;
    core.sceneDraw(handle, settings);
    return (this.lastList = new DrawList(this));
  }

  /** The bounds of all that is visible, or `null` if nothing is. */
  bounds(): Rect | null {
    const [bounds, showsAny] = core.sceneGetBounds(this.handle);
    return showsAny ? bounds : null;
  }

  /** Nodes besides the root. */
  get nodeCount(): number {
    return this.#info().nodeCount;
  }

  /** Seconds that one loop of the longest playing animation takes. */
  get duration(): number {
    return this.#info().duration;
  }

  /** Texture pixels to a point, for all sprites: 2 for double-resolution art. */
  get contentScale(): number {
    return this.#info().contentScale;
  }

  set contentScale(scale: number) {
    core.sceneSetContentScale(this.handle, read.plainNumber(scale));
  }

  /** Whether sprites that are wholly off the canvas are left out of the list. On by default. */
  setCulling(culling: boolean): this {
    core.sceneSetCulling(this.handle, culling);
    return this;
  }

  /** Frees the scene and all its nodes. */
  override dispose(): void {
    super.dispose();
    this.#nodes.clear();
    this.watched.clear();
  }

  /** @internal A node has one object, however it is reached. */
  nodeFor(handle: number): SceneNode {
    const known = this.#nodes.get(handle);
    if (known) return known;
    const { kind } = core.nodeGetInfo(handle);
    if (kind === 'skeleton' && this.#assets) return this.#keep(new Skeleton(this, handle, this.#assets));
    return this.#keep(kind === 'sprite' ? new Sprite(this, handle) : new SceneNode(this, handle));
  }

  /** @internal Gives the object that a removed node had. */
  forget(handle: number): SceneNode | undefined {
    const node = this.#nodes.get(handle);
    this.#nodes.delete(handle);
    this.watched.delete(node as Skeleton);
    return node;
  }

  /** @internal */
  own(node: SceneNode): SceneNode {
    if (node instanceof SceneNode && node.scene === this) return node;
    throw new MarionetError('invalid-argument', 'the parent must be a node of the same scene');
  }

  /** Adds a node, unless its options are wrong. */
  #add(given: Placement, add: (parent: number) => number): number {
    const { parent, ...options } = read.checkObject(given);
    const node = add(this.own(parent ?? this.root).handle);
    try {
      applyOptions(node, options);
    } catch (error) {
      core.nodeRemove(node);
      throw error;
    }
    return node;
  }

  #keep<Node extends SceneNode>(node: Node): Node {
    this.#nodes.set(node.handle, node);
    return node;
  }

  /** All events are taken before any is told, since a listener may change the scene. */
  #report(frameEventCount: number): void {
    if (frameEventCount === 0 && this.watched.size === 0) return;
    const events: [SceneNode | undefined, { kind: string }][] = [];
    for (let index = 0; index < frameEventCount; index++) {
      const event = core.sceneGetFrameEvent(this.handle, index);
      events.push([this.#nodes.get(event.node), frameEvent(event)]);
    }
    for (const skeleton of this.watched)
      for (const event of skeleton.takeEvents()) events.push([skeleton, event]);
    const errors: unknown[] = [];
    for (const [node, event] of events) if (node && !node.isDisposed) node.listeners?.tell(event, errors);
    throwFirst(errors);
  }

  #info(): core.SceneInfo {
    return core.sceneGetInfo(this.handle);
  }
}

function addShape(parent: number, frame: unknown, polygon: unknown, ninePatch: unknown): number {
  const [picture, place] = [handleOf(Frame, 'a Frame', frame, 'frame'), 'options.polygon'];
  if (read.classOf(polygon) === 'Object') {
    const given = read.readMembers(polygon, place, {
      epsilon: read.amount,
      threshold: read.number,
      maxVertices: read.count,
    });
    // To the core, what is below 0 stands for the default.
    return core.nodeAddPolygon(parent, picture, { epsilon: -1, threshold: -1, ...given });
  }
  if (read.optional(read.flag, polygon, place)) return core.nodeAddPolygon(parent, picture, null);
  const isPatch = read.optional(read.flag, ninePatch, 'options.ninePatch');
  return isPatch ? core.nodeAddNinePatch(parent, picture) : core.nodeAddSprite(parent, picture);
}

function frameEvent({
  animation,
  frame,
  notification,
}: core.FrameEvent): { kind: string } & Record<string, unknown> {
  if (frame === null) return { kind: 'end', animation };
  const pairs = Array.from({ length: notification.length / 2 }, (_, at) =>
    notification.slice(2 * at, 2 * at + 2),
  );
  return { kind: 'frame', animation, frame, notification: Object.fromEntries(pairs) };
}
