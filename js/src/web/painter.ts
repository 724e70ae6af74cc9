import { checkObject, expected } from '../api/arguments.js';
import { checkList, VERTEX, type DrawList } from '../api/draw-list.js';
import { MarionetError } from '../api/error.js';
import type { BlendFactor } from '../api/values.js';
import { batchesOf, writeRecipes, type Batch } from './batches.js';
import { resetState } from './gl-state.js';
import { Attribute, buildShader, SLOTS, type Shader } from './shader.js';
import { Uploads } from './uploads.js';

/** Figures for one `paint`. */
export interface PaintStats {
  /** 0 while the context is lost. */
  drawCalls: number;
  triangles: number;
  /** Textures held on the GPU. */
  textures: number;
}

/** All that goes with a lost context. */
interface Objects {
  shader: Shader;
  layout: WebGLVertexArrayObject;
  vertices: WebGLBuffer;
  indices: WebGLBuffer;
  recipes: WebGLBuffer;
  uploads: Uploads;
}

const PAINTS_BETWEEN_SWEEPS = 60;
const UNITS = Int32Array.from({ length: SLOTS }, (_, slot) => slot);

/**
 * Paints draw lists on a canvas with WebGL2. Each draw call binds several textures, so a swapped part does
 * not split a batch. If the context is lost it paints nothing, and carries on once the context is back.
 */
export class WebGlPainter {
  /** For making host textures, or for drawing more on top. `paint` sets all the state that it needs. */
  readonly gl: WebGL2RenderingContext;
  readonly #canvas: HTMLCanvasElement | OffscreenCanvas;
  #objects: Objects | undefined;
  #recipes = new Uint8Array();
  #paints = 0;
  #isDisposed = false;

  readonly #onLost = (event: Event) => {
    // Without this, the browser would never restore the context.
    event.preventDefault();
    this.#objects = undefined;
  };

  /** Edges are not smoothed, as in Cocos2d-x, unless `attributes` asks for `antialias`. */
  constructor(canvas: HTMLCanvasElement | OffscreenCanvas, attributes: WebGLContextAttributes = {}) {
    const gl = contextOf(canvas, {
      antialias: false,
      depth: false,
      ...checkObject(attributes, 'attributes'),
    });
    this.gl = gl;
    this.#canvas = canvas;
    canvas.addEventListener('webglcontextlost', this.#onLost);
  }

  /** Gives the canvas the list's size in pixels, clears it to the list's background and paints. */
  paint(list: DrawList): PaintStats {
    checkList(list);
    const objects = this.#ready();
    if (!objects) return { drawCalls: 0, triangles: 0, textures: 0 };
    const batches = batchesOf(list.runs);
    this.#begin(list, objects);
    this.#upload(list, batches, objects);
    for (const batch of batches) this.#draw(batch, list.height, objects.uploads);
    this.#finish(list, batches);
    if (++this.#paints % PAINTS_BETWEEN_SWEEPS === 0) objects.uploads.freeUnused();
    return { drawCalls: batches.length, triangles: list.triangleCount, textures: objects.uploads.count };
  }

  /** Says which WebGL texture a `hostId` means. Its first row must be the picture's top. */
  setHostTexture(hostId: number, texture: WebGLTexture | null): void {
    if (!Number.isInteger(hostId) || hostId < 0)
      throw expected('a whole number, 0 or more', hostId, 'hostId');
    if (texture && !((texture as unknown) instanceof WebGLTexture))
      throw expected('a WebGLTexture', texture, 'texture');
    this.#ready()?.uploads.setHostTexture(hostId, texture);
  }

  /** Frees the uploads of textures that have gone. Painting does so too, about once a second. */
  freeUnused(): void {
    this.#objects?.uploads.freeUnused();
  }

  /** Frees all that it holds on the GPU. */
  dispose(): void {
    const [gl, objects] = [this.gl, this.#objects];
    if (objects) {
      objects.uploads.freeAll();
      for (const buffer of [objects.vertices, objects.indices, objects.recipes]) gl.deleteBuffer(buffer);
      gl.deleteVertexArray(objects.layout);
      gl.deleteProgram(objects.shader.program);
    }
    this.#canvas.removeEventListener('webglcontextlost', this.#onLost);
    this.#objects = undefined;
    this.#isDisposed = true;
  }

  #ready(): Objects | undefined {
    if (this.#isDisposed) throw new MarionetError('disposed', 'the painter has been disposed');
    return this.gl.isContextLost() ? undefined : (this.#objects ??= createObjects(this.gl));
  }

  #begin({ width, height, background, toPixels }: DrawList, { shader, layout }: Objects): void {
    const [gl, canvas] = [this.gl, this.#canvas];
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    resetState(gl, shader.program);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(background[0] / 255, background[1] / 255, background[2] / 255, background[3] / 255);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.uniform1iv(shader.slots, UNITS);
    gl.uniformMatrix3x2fv(shader.toPixels, false, [...toPixels]);
    gl.uniform2f(shader.canvasSize, width, height);
    gl.bindVertexArray(layout);
  }

  #upload(list: DrawList, batches: readonly Batch[], objects: Objects): void {
    const { gl } = this;
    const { vertexCount } = list;
    gl.bindBuffer(gl.ARRAY_BUFFER, objects.vertices);
    gl.bufferData(gl.ARRAY_BUFFER, list.vertexBytes, gl.STREAM_DRAW);
    const { indices } = list;
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STREAM_DRAW);

    const mixed = batches.filter((batch) => batch.runs.length > 1);
    if (mixed.length === 0) return;
    if (this.#recipes.length < vertexCount) this.#recipes = new Uint8Array(2 * vertexCount);
    for (const batch of mixed) writeRecipes(batch, indices, this.#recipes);
    gl.bindBuffer(gl.ARRAY_BUFFER, objects.recipes);
    gl.bufferData(gl.ARRAY_BUFFER, this.#recipes, gl.STREAM_DRAW, 0, vertexCount);
  }

  #draw(batch: Batch, canvasHeight: number, uploads: Uploads): void {
    const { gl } = this;
    batch.textures.forEach((texture, slot) => {
      gl.activeTexture(gl.TEXTURE0 + slot);
      uploads.bind(texture);
    });
    const factor = (name: BlendFactor) => gl[name.toUpperCase() as Uppercase<BlendFactor>];
    gl.blendFuncSeparate(
      factor(batch.source),
      factor(batch.destination),
      factor(batch.alphaBlend[0]),
      factor(batch.alphaBlend[1]),
    );
    if (batch.scissor) {
      const [x, y, width, height] = batch.scissor;
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(x, canvasHeight - y - height, width, height);
    } else {
      gl.disable(gl.SCISSOR_TEST);
    }
    const [first, second] = batch.runs;
    if (first && !second) {
      gl.disableVertexAttribArray(Attribute.recipe);
      gl.vertexAttrib1f(Attribute.recipe, first.recipe);
    } else {
      gl.enableVertexAttribArray(Attribute.recipe);
    }
    gl.drawElements(
      gl.TRIANGLES,
      batch.indexCount,
      gl.UNSIGNED_INT,
      batch.firstIndex * Uint32Array.BYTES_PER_ELEMENT,
    );
  }

  /** An opaque background gives an opaque picture, whatever blending did to the canvas's alpha. */
  #finish({ background }: DrawList, batches: readonly Batch[]): void {
    const { gl } = this;
    const keepsOpaque = ({ alphaBlend: [source, destination] }: Batch) =>
      destination === 'one' || (source === 'one' && destination === 'one_minus_src_alpha');
    gl.disable(gl.SCISSOR_TEST);
    gl.bindVertexArray(null);
    if (background[3] < 255 || batches.every(keepsOpaque)) return;
    gl.colorMask(false, false, false, true);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.colorMask(true, true, true, true);
  }
}

function contextOf(canvas: unknown, attributes: WebGLContextAttributes): WebGL2RenderingContext {
  let gl;
  try {
    gl = (canvas as OffscreenCanvas).getContext('webgl2', attributes);
  } catch (cause) {
    const isCanvas =
      typeof (canvas as Partial<OffscreenCanvas> | null | undefined)?.getContext === 'function';
    if (!isCanvas) throw expected('a canvas', canvas, 'canvas');
    throw new MarionetError('invalid-argument', `the canvas gives no context: ${String(cause)}`, { cause });
  }
  if (gl) return gl;
  throw new MarionetError('device', 'WebGL2 is not available on this canvas', {
    help: 'the browser may lack it, or the canvas may have another kind of context already',
  });
}

function createObjects(gl: WebGL2RenderingContext): Objects {
  const layout = gl.createVertexArray();
  const [vertices, indices, recipes] = [gl.createBuffer(), gl.createBuffer(), gl.createBuffer()];
  gl.bindVertexArray(layout);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
  gl.bindBuffer(gl.ARRAY_BUFFER, vertices);
  for (const part of ['position', 'uv', 'color', 'dark'] as const) {
    const isColor = part === 'color' || part === 'dark';
    gl.enableVertexAttribArray(Attribute[part]);
    gl.vertexAttribPointer(
      Attribute[part],
      isColor ? 4 : 2,
      isColor ? gl.UNSIGNED_BYTE : gl.FLOAT,
      isColor,
      VERTEX.stride,
      VERTEX[part],
    );
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, recipes);
  gl.vertexAttribPointer(Attribute.recipe, 1, gl.UNSIGNED_BYTE, false, 0, 0);
  return { shader: buildShader(gl), layout, vertices, indices, recipes, uploads: new Uploads(gl) };
}
