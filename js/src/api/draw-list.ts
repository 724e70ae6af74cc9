import { notConstructible } from './arguments.js';
import { call, callWith } from './backend.js';
import { MarionetError } from './error.js';
import { Resource } from './resource.js';
import type { Scene } from './scene.js';
import { Texture } from './texture.js';
import type { BlendFactor, BlendFunction, Color, Matrix, Point, Rect, Rgba } from './values.js';

/** A canvas and a camera. With no camera, the scene's origin is at the canvas's bottom left. */
export interface View {
  /** In points. */
  width: number;
  height: number;
  /** Pixels to a point. Default 1. */
  pixelRatio?: number;
  /** Transparent by default. Text has straight alpha; a list is the bytes that the canvas is cleared to. */
  background?: Color;
  /** Puts this point of the scene in the middle of the canvas. */
  center?: Point;
  /** Magnifies about the middle. */
  zoom?: number;
  /** Instead: shows all of this part of the scene, as large as fits. */
  fit?: Rect;
  /** Instead: the transform from the scene to the canvas, in points with y up. */
  camera?: Matrix;
}

/** Lines to add to a draw list. */
export interface DebugLines {
  wireframe?: boolean;
  bones?: boolean;
}

/** Neighbouring triangles that share a state: one draw call for a plain painter. */
export interface Run {
  readonly firstIndex: number;
  readonly indexCount: number;
  /** `null` paints the vertex colour alone. */
  readonly texture: Texture | null;
  /** The factors for colour. */
  readonly blend: BlendFunction;
  /** The factors for the canvas's alpha. */
  readonly alphaBlend: BlendFunction;
  /** Paint only these pixels, counted from the canvas's top left. */
  readonly scissor: Rect | null;
  /** The tag that nodes were given. 0 is plain. */
  readonly material: number;
}

/**
 * Where each part of a vertex lies, in bytes. With `T` the texture's sample and bytes read as 0 to 1:
 *
 *     rgb   = T.rgb × color.rgb + (mix(1, T.a, dark.a) − T.rgb) × dark.rgb
 *     alpha = T.a × color.a
 */
export const VERTEX = {
  stride: 24,
  /** Two floats, in scene space. */
  position: 0,
  /** Two floats. `v = 0` is the top row. */
  uv: 8,
  /** Four bytes. */
  color: 16,
  /** Four bytes. The colour is black unless the slot has a two-colour tint. */
  dark: 20,
} as const;

interface Info {
  width: number;
  height: number;
  background: Rgba;
  toPixels: Matrix;
  vertexCount: number;
  indexCount: number;
}

const NUMBERS_IN_A_RUN = 14;
const FACTORS: readonly BlendFactor[] = [
  'zero',
  'one',
  'src_color',
  'one_minus_src_color',
  'src_alpha',
  'one_minus_src_alpha',
  'dst_color',
  'one_minus_dst_color',
  'dst_alpha',
  'one_minus_dst_alpha',
  'src_alpha_saturate',
];
/** Every pair of factors, made once so that equal functions are the same object. */
const FUNCTIONS = FACTORS.flatMap((source) => FACTORS.map((destination) => [source, destination] as const));

/**
 * Triangles in drawing order: the only thing that a painter sees. It is good until its scene is drawn
 * again. In a browser the typed arrays are views of WebAssembly memory, so upload them before calling
 * anything else, and read the property again instead of keeping it.
 */
export class DrawList {
  readonly #scene: Scene;
  #info: Info | undefined;
  #runs: Run[] | undefined;

  /** @internal */
  constructor(scene: Scene) {
    if (!(scene instanceof Resource)) throw notConstructible();
    this.#scene = scene;
  }

  /** @internal Its scene's. */
  get handle(): number {
    const { handle, lastList } = this.#scene;
    if (lastList !== this)
      throw new MarionetError('disposed', 'the scene has been drawn again since this list was');
    return handle;
  }

  /** Of the canvas, in pixels. */
  get width(): number {
    return this.#ask().width;
  }

  get height(): number {
    return this.#ask().height;
  }

  /** The bytes that the canvas is cleared to. */
  get background(): Rgba {
    return this.#ask().background;
  }

  /** From the vertices' scene space to pixels, from the canvas's top left with y down. */
  get toPixels(): Matrix {
    return this.#ask().toPixels;
  }

  get vertexCount(): number {
    return this.#ask().vertexCount;
  }

  get triangleCount(): number {
    return this.#ask().indexCount / 3;
  }

  /** Ready for a vertex buffer: see {@link VERTEX}. */
  get vertexBytes(): Uint8Array {
    return call('list.vertices', this.handle) as Uint8Array;
  }

  /** The same bytes as floats. Each vertex has six, of which the first four are x, y, u and v. */
  get vertices(): Float32Array {
    return new Float32Array(...aligned(this.vertexBytes, 4));
  }

  /** Three for each triangle, in either winding. */
  get indices(): Uint32Array {
    return new Uint32Array(...aligned(call('list.indices', this.handle) as Uint8Array, 4));
  }

  get runs(): readonly Run[] {
    const { handle } = this;
    if (!this.#runs) {
      // Meeting a new texture is a call, which could move the memory under a view.
      const numbers = new Float64Array(...aligned(call('list.runs', handle) as Uint8Array, 8)).slice();
      this.#runs = [];
      for (let at = 0; at < numbers.length; at += NUMBERS_IN_A_RUN) this.#runs.push(readRun(numbers, at));
    }
    return this.#runs;
  }

  /** The point of the scene at a pixel of the canvas, such as the one under the mouse. */
  toScene(x: number, y: number): Point {
    return callWith('list.toScene', this.handle, x, y) as Point;
  }

  #ask(): Info {
    const { handle } = this;
    return (this.#info ??= call('list.info', handle) as Info);
  }
}

/** @internal */
export function checkList(list: unknown): void {
  if (list instanceof DrawList) return;
  throw new MarionetError('invalid-argument', 'expected a DrawList', { help: 'pass `scene.draw(view)`' });
}

/** The arguments that make a typed array over `bytes`, whose items take `size` bytes. */
function aligned(bytes: Uint8Array, size: number): [ArrayBufferLike, number, number] {
  const { buffer, byteOffset } = bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
  return [buffer, byteOffset, bytes.length / size];
}

function readRun(numbers: Float64Array, start: number): Run {
  let at = start;
  const next = () => numbers[at++] ?? 0;
  const blendFunction = () => FUNCTIONS[next() * FACTORS.length + next()] as BlendFunction;
  const [firstIndex, indexCount, textureId, stamp] = [next(), next(), next(), next()];
  return {
    firstIndex,
    indexCount,
    texture: textureId === 0 ? null : Texture.withId(textureId, stamp),
    blend: blendFunction(),
    alphaBlend: blendFunction(),
    material: next(),
    scissor: next() === 0 ? null : [next(), next(), next(), next()],
  };
}
