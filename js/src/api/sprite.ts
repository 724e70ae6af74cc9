import * as core from '../core/calls.js';
import * as read from './arguments.js';
import { MarionetError } from './error.js';
import { Frame, FrameAnimation } from './frame.js';
import { Listeners } from './listeners.js';
import { handleOf } from './resource.js';
import { SceneNode, type NodeOptions } from './scene-node.js';
import type { Blend, Rect } from './values.js';

export interface SpriteOptions extends NodeOptions {
  /** Mirrors the picture within its box. */
  flipX?: boolean;
  flipY?: boolean;
  /** Whether the picture fills a content size other than its own (the default), or stays in the middle. */
  stretch?: boolean;
  /** Makes a nine-slice as Cocos2d-x does: fractions of the trimmed picture, from its top left. */
  centerRect?: Rect;
  /** Makes a nine-slice with borders in points of the untrimmed picture. */
  insets?: readonly [left: number, top: number, right: number, bottom: number];
  /** Pulls the picture in by half a texel, so that its neighbours in the atlas cannot bleed in. */
  texelStretch?: boolean;
  /** By default, normal blending for the texture's alpha mode. */
  blend?: Blend;
  /** Whether opacity also scales the colour: by default, for a premultiplied texture. */
  opacityModifyRgb?: boolean;
}

/** How closely a polygon follows a picture. */
export interface TraceOptions {
  /** About how far, in pixels, the outline may stray outwards. Default 2. */
  epsilon?: number;
  /** In place of `epsilon`: use at most this many vertices. */
  maxVertices?: number;
  /** A pixel is visible when its alpha byte is above this. Default 0.05. */
  threshold?: number;
}

/** What is decided when a sprite is made. */
export interface SpriteShape {
  /** Draws just the visible pixels, as a traced mesh. A polygon frame needs no option. */
  polygon?: boolean | TraceOptions;
  /** Takes the picture for a `.9.png`, whose one-pixel border marks the centre. */
  ninePatch?: boolean;
}

/** Triangles over a sprite's texture. Both lists hold x and y for each vertex, in pixels from the top left. */
export interface SpriteMesh {
  /** In the picture. */
  positions: ArrayLike<number>;
  /** On the texture. */
  texels: ArrayLike<number>;
  indices: ArrayLike<number>;
}

export interface FlipBookOptions {
  /** Seconds for each frame. A list of frames needs it. */
  delay?: number;
  /** For ever, or this many passes. */
  loop?: boolean | number;
  /** Whether the sprite gets its earlier frame back at the end. */
  restore?: boolean;
}

/** What a frame animation reports, by kind. */
export interface SpriteEvents {
  /** A frame with a notification was reached. */
  frame: { kind: 'frame'; animation: string; frame: string; notification: Record<string, string> };
  /** The last pass is over. */
  end: { kind: 'end'; animation: string };
}

/** More than a mesh can hold, and few enough that a wrong `length` cannot use up the memory. */
const MOST_NUMBERS = 2 ** 24;

/** A picture in a scene: a quad, a nine-slice or a mesh. */
export class Sprite extends SceneNode<SpriteOptions> {
  /** The frame that it shows, or `null` for a solid sprite. */
  frame(): Frame | null {
    const handle = core.spriteGetFrame(this.handle);
    return handle === 0 ? null : new Frame(handle);
  }

  /** Shows another frame. The content size becomes that frame's; flips and slices stay. */
  setFrame(frame: Frame): this {
    core.spriteSetFrame(this.handle, handleOf(Frame, 'a Frame', frame, 'frame'));
    return this;
  }

  /** Draws the sprite as this mesh, in a box of its frame's size. */
  setMesh(mesh: SpriteMesh): this {
    const { positions, texels, indices } = read.checkObject(mesh, 'mesh');
    const points = [pointsOf(positions, 'mesh.positions'), pointsOf(texels, 'mesh.texels')] as const;
    const corners = Uint32Array.from(read.list(read.count, asList(indices), 'mesh.indices'));
    read.blaming('mesh', () => core.spriteSetMesh(this.handle, ...points, corners));
    return this;
  }

  /** Starts a frame animation, in place of any that is playing. Its first frame shows at once. */
  play(animation: FrameAnimation | readonly Frame[], options: FlipBookOptions = {}): this {
    const loop = (given: unknown, place: string) =>
      typeof given === 'number' ? read.count(given, place) : read.flag(given, place) ? -1 : 1;
    const given = read.readMembers(options, 'options', {
      delay: read.orNull(read.number),
      loop,
      restore: read.flag,
    });
    const book = animation instanceof FrameAnimation ? animation : flipBookOf(animation, given.delay);
    try {
      const [setsLoops, setsRestore] = [given.loop !== undefined, given.restore !== undefined];
      core.spritePlay(this.handle, book.handle, {
        loops: given.loop,
        setsLoops,
        restore: given.restore,
        setsRestore,
      });
    } finally {
      if (book !== animation) book.dispose();
    }
    return this;
  }

  /** Stops any frame animation where it is. */
  stop(): this {
    core.spriteStop(this.handle);
    return this;
  }

  /** Listeners are called at the end of `Scene.advance`. Returns a function that removes this one. */
  on<Kind extends keyof SpriteEvents>(kind: Kind, listener: (event: SpriteEvents[Kind]) => void): () => void {
    if (this.isDisposed) throw new MarionetError('disposed', 'the node has been removed from the scene');
    return (this.listeners ??= new Listeners(['frame', 'end'])).add(kind, listener);
  }
}

function flipBookOf(frames: unknown, delay: unknown): FrameAnimation {
  if (!Array.isArray(frames))
    throw read.expected('a FrameAnimation or a list of frames', frames, 'animation');
  const handles = read.list((frame, place) => handleOf(Frame, 'a Frame', frame, place), frames, 'animation');
  return new FrameAnimation(
    core.flipBookNew(Uint32Array.from(handles), read.required(read.number, delay, 'delay', 'options')),
  );
}

function pointsOf(numbers: unknown, place: string): Float32Array {
  const points = Float32Array.from(read.list(read.number, asList(numbers), place));
  if (points.length % 2 === 0) return points;
  throw read.expected('an x and a y for each vertex', numbers, place);
}

/** What is not like a list is passed on, to be named in the error. */
function asList(numbers: unknown): unknown {
  const length: unknown = typeof numbers === 'object' && (numbers as ArrayLike<number> | null)?.length;
  return typeof length === 'number' && length <= MOST_NUMBERS
    ? Array.from(numbers as ArrayLike<number>)
    : numbers;
}
