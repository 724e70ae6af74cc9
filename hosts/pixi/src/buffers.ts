// The GPU buffers of one render group's characters.

import { Buffer, BufferUsage, Geometry } from 'pixi.js';

import { VERTEX } from './crowd.js';

export const VERTEX_WORDS = VERTEX.stride / 4;

/** A buffer of 32-bit words, which is uploaded only after a change. */
class Words<Data extends Int32Array | Uint32Array> {
  readonly buffer: Buffer;
  data: Data;
  isChanged = false;
  #length = 0;

  constructor(
    private readonly kind: new (length: number) => Data,
    usage: BufferUsage,
  ) {
    this.data = new kind(VERTEX_WORDS);
    this.buffer = new Buffer({ data: this.data, usage: usage | BufferUsage.COPY_DST, label: 'marionet' });
  }

  /** Keeps what it holds. */
  resize(length: number): void {
    if (length > this.data.length) {
      const old = this.data;
      this.data = new this.kind(length + (length >> 1));
      this.data.set(old);
    }
    this.#length = length;
    this.isChanged = true;
  }

  upload(): void {
    if (this.isChanged && this.#length > 0) this.buffer.setDataWithSize(this.data, this.#length, true);
    this.isChanged = false;
  }
}

/** What the core writes is kept apart from what Pixi adds, so that a frame only copies blocks of memory. */
export class Buffers {
  readonly vertices = new Words(Int32Array, BufferUsage.VERTEX);
  /** Each vertex's place among its batch's textures, over the flag for `roundPixels`. */
  readonly textureIds = new Words(Int32Array, BufferUsage.VERTEX);
  readonly tints = new Words(Int32Array, BufferUsage.VERTEX);
  readonly indices = new Words(Uint32Array, BufferUsage.INDEX);
  readonly geometry: Geometry;

  constructor() {
    const [{ buffer }, { stride }] = [this.vertices, VERTEX];
    this.geometry = new Geometry({
      attributes: {
        aPosition: { buffer, stride, offset: VERTEX.position, format: 'float32x2' },
        aUV: { buffer, stride, offset: VERTEX.uv, format: 'float32x2' },
        aLight: { buffer, stride, offset: VERTEX.color, format: 'unorm8x4' },
        aDark: { buffer, stride, offset: VERTEX.dark, format: 'unorm8x4' },
        aTextureIdAndRound: { buffer: this.textureIds.buffer, stride: 4, offset: 0, format: 'uint16x2' },
        aTint: { buffer: this.tints.buffer, stride: 4, offset: 0, format: 'unorm8x4' },
      },
      indexBuffer: this.indices.buffer,
    });
  }

  resize(vertexCount: number, indexCount: number): void {
    this.vertices.resize(vertexCount * VERTEX_WORDS);
    this.textureIds.resize(vertexCount);
    this.tints.resize(vertexCount);
    this.indices.resize(indexCount);
  }

  upload(): void {
    for (const words of [this.vertices, this.textureIds, this.tints, this.indices]) words.upload();
  }
}
