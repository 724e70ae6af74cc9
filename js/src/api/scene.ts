import { checkObject, expected } from './arguments.js';
import { Assets } from './assets.js';
import { call, callWith } from './backend.js';
import { DrawList, type DebugLines, type View } from './draw-list.js';
import { MarionetError } from './error.js';
import type { Frame } from './frame.js';
import { Resource } from './resource.js';
import type { Rig } from './rig.js';
import { SceneNode, type NodeId, type NodeOptions } from './scene-node.js';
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

/** @internal */
export interface FoundNode {
  id: NodeId;
  kind: 'group' | 'sprite' | 'skeleton';
}

interface Info {
  nodeCount: number;
  duration: number;
  contentScale: number;
}

/** What `Scene.load` gives the constructor, which to everyone else takes nothing. */
let loaded: { handle: number; assets: Assets } | undefined;

/** A tree of sprites and skeletons. Points, origin at the bottom left, y up, as in Cocos2d-x. */
export class Scene extends Resource {
  /** The group that all other nodes are below. */
  readonly root: SceneNode;
  /** @internal */
  lastList: DrawList | undefined;
  /** The object for each node that has been given out, by index. */
  readonly #nodes = new Map<number, SceneNode>();
  /** What its file was loaded from. */
  readonly #assets = loaded?.assets;

  constructor() {
    super(loaded?.handle ?? (call('scene.new', 0) as number));
    this.root = this.#keep(new SceneNode(this, call('scene.root', this.handle) as NodeId));
  }

  /** Reads a scene file and all that it names. */
  static async load(assets: Assets, path: string): Promise<SceneFile> {
    if (!(assets instanceof Assets)) throw expected('an Assets', assets, 'assets');
    return assets.load(() => {
      const { handle, ...rest } = call('scene.load', assets.handle, { path }) as { handle: number } & Omit<
        SceneFile,
        'scene'
      >;
      loaded = { handle, assets };
      try {
        return { scene: new Scene(), ...rest };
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
    const id = this.#add('scene.addSkeleton', options, { rig });
    return this.#keep(new Skeleton(this, id, rig.assets));
  }

  addSprite(frame: Frame, options: SpriteOptions & SpriteShape & Placement = {}): Sprite {
    const { polygon, ninePatch, ...rest } = checkObject(options);
    return this.#keep(new Sprite(this, this.#add('scene.addSprite', rest, { frame, polygon, ninePatch })));
  }

  /** Adds a rectangle of the node's colour, with no texture. */
  addSolid(width: number, height: number, options: SpriteOptions & Placement = {}): Sprite {
    return this.#keep(new Sprite(this, this.#add('scene.addSprite', options, { size: [width, height] })));
  }

  /** Adds a node that shows nothing but its children. */
  addGroup(options: NodeOptions & Placement = {}): SceneNode {
    return this.#keep(new SceneNode(this, this.#add('scene.addGroup', options)));
  }

  /**
   * Adds a Cocos2d-x batch node, whose descendants must all be sprites on the texture of `frame`.
   * Neighbouring sprites merge into one draw call without it.
   */
  addBatch(frame: Frame, options: NodeOptions & Placement & { blend?: Blend } = {}): SceneNode {
    return this.#keep(new SceneNode(this, this.#add('scene.addBatch', options, { frame })));
  }

  /** The first node with this name. Pass `Sprite` or `Skeleton` to make sure that it is one. */
  find(name: string): SceneNode;
  find<Kind extends SceneNode>(name: string, kind: { prototype: Kind }): Kind;
  find(name: string, kind: { prototype: SceneNode } = SceneNode): SceneNode {
    if (kind !== SceneNode && !Object.prototype.isPrototypeOf.call(SceneNode, kind))
      throw expected('Sprite or Skeleton', kind, 'kind');
    const found = call('scene.find', this.handle, { name }) as FoundNode;
    const node = this.nodeFor(found);
    if (Object.prototype.isPrototypeOf.call(kind.prototype, node)) return node;
    throw new MarionetError('invalid-argument', `the node "${name}" is a ${found.kind}`);
  }

  /** The topmost visible sprite or skeleton with a triangle under a point of the scene. */
  pick(x: number, y: number): SceneNode | null {
    const found = callWith('scene.pick', this.handle, x, y) as FoundNode | null;
    return found && this.nodeFor(found);
  }

  /** Moves all skeletons and frame animations on by one frame's time, then calls their listeners. */
  advance(seconds: number): void {
    this.#report(callWith('scene.advance', this.handle, seconds, 0));
  }

  /**
   * As {@link advance}, for a long stretch of time: physics is stepped through it. It heeds the lowest limits
   * among the `Assets` that the scene and its rigs came from.
   */
  fastForward(seconds: number): void {
    this.#report(callWith('scene.fastForward', this.handle, seconds, 0));
  }

  /** The triangles to paint. Only what has changed since the last call is written again. */
  draw(view: View, debug?: DebugLines): DrawList {
    call('list.draw', this.handle, { view, debug: debug ?? {} });
    return (this.lastList = new DrawList(this));
  }

  /** The bounds of all that is visible, or `null` if nothing is. */
  bounds(): Rect | null {
    return call('scene.bounds', this.handle) as Rect | null;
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
    callWith('scene.setContentScale', this.handle, scale, 0);
  }

  /** Whether sprites that are wholly off the canvas are left out of the list. On by default. */
  setCulling(culling: boolean): this {
    callWith('scene.setCulling', this.handle, culling ? 1 : 0, 0);
    return this;
  }

  /** Frees the scene and all its nodes. */
  override dispose(): void {
    super.dispose();
    this.#nodes.clear();
  }

  /** @internal A node has one object, however it is reached. */
  nodeFor({ id, kind }: FoundNode): SceneNode {
    const known = this.#known(id);
    if (known) return known;
    if (kind === 'skeleton' && this.#assets) return this.#keep(new Skeleton(this, id, this.#assets));
    return this.#keep(kind === 'sprite' ? new Sprite(this, id) : new SceneNode(this, id));
  }

  /** @internal The objects of its descendants go when their places are used again. */
  forget(node: SceneNode): void {
    this.#nodes.delete(node.index);
  }

  /** @internal */
  own(node: SceneNode): SceneNode {
    if (node instanceof SceneNode && node.scene === this) return node;
    throw new MarionetError('invalid-argument', 'the parent must be a node of the same scene');
  }

  #add(name: string, given: Placement, named?: object): NodeId {
    const { parent, ...options } = checkObject(given);
    return this.own(parent ?? this.root).call(name, { ...named, options }) as NodeId;
  }

  #keep<Node extends SceneNode>(node: Node): Node {
    this.#nodes.set(node.index, node);
    return node;
  }

  #known([index, generation]: NodeId): SceneNode | undefined {
    const node = this.#nodes.get(index);
    return node?.generation === generation ? node : undefined;
  }

  #report(reply: unknown): void {
    if (reply === undefined) return;
    const errors: unknown[] = [];
    for (const { id, event } of reply as { id: NodeId; event: { kind: string } }[]) {
      const node = this.#known(id);
      // An earlier listener may have removed it.
      if (node?.listeners && !node.isDisposed) node.listeners.tell(event, errors);
    }
    if (errors.length > 0) throw errors[0];
  }

  #info(): Info {
    return call('scene.info', this.handle) as Info;
  }
}
