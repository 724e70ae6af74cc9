import * as core from '../core/calls.js';
import { bytesAt } from '../core/memory.js';
import * as read from './arguments.js';
import { blendFunction } from './blend.js';
import { MarionetError } from './error.js';
import { Resource } from './resource.js';
import type { Scene } from './scene.js';
import { Texture } from './texture.js';
import type { BlendFunction, Color, Matrix, Point, Rect, Rgba } from './values.js';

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

/**
 * Triangles in drawing order: the only thing that a painter sees. It is good until its scene is drawn
 * again. In a browser the typed arrays are views of WebAssembly memory, so upload them before calling
 * anything else, and read the property again instead of keeping it.
 */
export class DrawList {
  readonly #scene: Scene;
  #info: core.DrawList | undefined;
  #runs: Run[] | undefined;

  /** @internal */
  constructor(scene: Scene) {
    if (!(scene instanceof Resource)) throw read.notConstructible();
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
    const { vertices, vertexCount } = core.sceneGetList(this.handle);
    return bytesAt(vertices, VERTEX.stride * vertexCount);
  }

  /** The same bytes as floats. Each vertex has six, of which the first four are x, y, u and v. */
  get vertices(): Float32Array {
    const { buffer, byteOffset, length } = this.vertexBytes;
    return new Float32Array(buffer, byteOffset, length / 4);
  }

  /** Three for each triangle, in either winding. */
  get indices(): Uint32Array {
    const { indices, indexCount } = core.sceneGetList(this.handle);
    const { buffer, byteOffset } = bytesAt(indices, 4 * indexCount);
    return new Uint32Array(buffer, byteOffset, indexCount);
  }

  get runs(): readonly Run[] {
    const { runCount } = this.#ask();
    return (this.#runs ??= Array.from({ length: runCount }, (_, index) => readRun(this.handle, index)));
  }

  /** The point of the scene at a pixel of the canvas, such as the one under the mouse. */
  toScene(x: number, y: number): Point {
    const [a, b, c, d, left, top] = this.toPixels;
    const [across, down, area] = [
      read.number(read.plainNumber(x)) - left,
      read.number(read.plainNumber(y)) - top,
      a * d - b * c,
    ];
    return [(d * across - c * down) / area + 0, (a * down - b * across) / area + 0];
  }

  #ask(): core.DrawList {
    const { handle } = this;
    return (this.#info ??= core.sceneGetList(handle));
  }
}

/** @internal */
export function checkList(list: unknown): void {
  if (list instanceof DrawList) return;
  throw new MarionetError('invalid-argument', 'expected a DrawList', { help: 'pass `scene.draw(view)`' });
}

function readRun(scene: number, index: number): Run {
  const run = core.sceneGetRun(scene, index);
  return {
    firstIndex: run.firstIndex,
    indexCount: run.indexCount,
    texture: run.texture === 0 ? null : Texture.withId(run.texture, run.textureStamp),
    blend: blendFunction(run.blend),
    alphaBlend: blendFunction(run.alphaBlend),
    material: run.material,
    scissor: run.hasScissor ? run.scissor : null,
  };
}

const VIEW = {
  width: read.orNull(read.amount),
  height: read.orNull(read.amount),
  pixelRatio: read.orNull((value, place) => {
    if (read.number(value, place) > 0) return Number(value);
    throw read.expected('a number above 0', value, place);
  }),
  background: read.orNull((value, place): Rgba => {
    const [red, green, blue, alpha] = read.color(value, place);
    const scale = (channel: number) => (Array.isArray(value) ? channel : (channel * (alpha + 1)) >> 8);
    return [scale(red), scale(green), scale(blue), alpha];
  }),
  camera: read.orNull((value, place) => read.numbers(6, value, place) as unknown as Matrix),
  center: read.orNull(read.point),
  zoom: read.orNull(read.number),
  fit: read.orNull(read.rect),
};

/** @internal */
export function readView(view: unknown, debug: unknown): Partial<core.View> {
  const given = read.readMembers(view, 'view', VIEW);
  const lines = read.readMembers(debug ?? {}, 'debug', { wireframe: read.flag, bones: read.flag });
  const side = (key: 'width' | 'height') => Math.round(read.required(read.amount, given[key], key, 'view'));
  const [width, height, { center, zoom, fit }] = [side('width'), side('height'), given];
  // The last of the ways to give a camera wins.
  let camera: Matrix | undefined;
  for (const [key, value] of Object.entries(given)) {
    if (value === null) continue;
    if (key === 'camera') camera = value as Matrix;
    if (key === 'fit' && fit) camera = core.cameraFitting(width, height, fit);
    if (key === 'center' || key === 'zoom')
      camera = core.cameraLookingAt(width, height, center ?? [width / 2, height / 2], zoom ?? 1);
  }
  const [pixelRatio, background] = [given.pixelRatio ?? undefined, given.background ?? undefined];
  return {
    width,
    height,
    pixelRatio,
    background,
    camera,
    hasCamera: camera !== undefined,
    showsWireframe: lines.wireframe,
    showsBones: lines.bones,
  };
}
