import { checkObject, expected } from './arguments.js';
import { callNode } from './backend.js';
import { Frame, type FrameAnimation } from './frame.js';
import { Listeners } from './listeners.js';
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
    const handle = this.call('sprite.frame') as number | undefined;
    return handle === undefined ? null : new Frame(handle);
  }

  /** Shows another frame. The content size becomes that frame's; flips and slices stay. */
  setFrame(frame: Frame): this {
    if (!(frame instanceof Frame)) throw expected('a Frame', frame);
    callNode('sprite.setFrame', this, frame.handle, 0);
    return this;
  }

  /** Draws the sprite as this mesh, in a box of its frame's size. */
  setMesh(mesh: SpriteMesh): this {
    const { positions, texels, indices } = checkObject(mesh, 'mesh');
    this.call('sprite.setMesh', {
      mesh: { positions: asList(positions), texels: asList(texels), indices: asList(indices) },
    });
    return this;
  }

  /** Starts a frame animation, in place of any that is playing. Its first frame shows at once. */
  play(animation: FrameAnimation | readonly Frame[], options: FlipBookOptions = {}): this {
    this.call('sprite.play', { animation, options });
    return this;
  }

  /** Stops any frame animation where it is. */
  stop(): this {
    this.call('sprite.stop');
    return this;
  }

  /** Listeners are called at the end of `Scene.advance`. Returns a function that removes this one. */
  on<Kind extends keyof SpriteEvents>(kind: Kind, listener: (event: SpriteEvents[Kind]) => void): () => void {
    this.checkAlive();
    return (this.listeners ??= new Listeners(['frame', 'end'])).add(kind, listener);
  }
}

/** What is not like a list is passed on, for the Rust side to name. */
function asList(numbers: unknown): unknown {
  const length: unknown = typeof numbers === 'object' && (numbers as ArrayLike<number> | null)?.length;
  return typeof length === 'number' && length <= MOST_NUMBERS
    ? Array.from(numbers as ArrayLike<number>)
    : numbers;
}
