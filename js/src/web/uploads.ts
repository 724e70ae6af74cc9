// The painter's copies of textures on the GPU.

import { MarionetError } from '../api/error.js';
import type { Texture } from '../api/texture.js';
import { resetUnpacking } from './gl-state.js';

interface Upload {
  readonly name: WebGLTexture;
  readonly generation: number;
  /** What its parameters were last set for. */
  sampling: string;
}

export class Uploads {
  readonly #gl: WebGL2RenderingContext;
  readonly #uploads = new Map<Texture, Upload>();
  readonly #hostTextures = new Map<number, WebGLTexture>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  get count(): number {
    return this.#uploads.size;
  }

  setHostTexture(hostId: number, texture: WebGLTexture | null): void {
    if (texture) this.#hostTextures.set(hostId, texture);
    else this.#hostTextures.delete(hostId);
  }

  /** Binds a texture to the active unit, uploading it if need be. */
  bind(texture: Texture): void {
    const gl = this.#gl;
    if (texture.levelCount === 0) {
      const { host, hostId } = texture;
      const given = host instanceof WebGLTexture ? host : this.#hostTextures.get(hostId ?? -1);
      const help =
        hostId === undefined
          ? 'this painter needs a WebGLTexture'
          : `call \`painter.setHostTexture(${hostId}, ...)\` first, and again after a lost context`;
      if (!given)
        throw new MarionetError('invalid-argument', "the host's texture has not been given", {
          file: texture.name,
          help,
        });
      gl.bindTexture(gl.TEXTURE_2D, given);
      return;
    }
    let upload = this.#uploads.get(texture);
    if (upload?.generation !== texture.generation) {
      this.#free(texture);
      upload = this.#upload(texture);
      this.#uploads.set(texture, upload);
    }
    gl.bindTexture(gl.TEXTURE_2D, upload.name);
    const sampling = `${texture.filter} ${String(texture.repeatX)} ${String(texture.repeatY)}`;
    if (upload.sampling !== sampling) this.#setSampling(texture);
    upload.sampling = sampling;
  }

  /** Frees the uploads of textures that have gone. */
  freeUnused(): void {
    for (const texture of this.#uploads.keys()) if (!texture.isAlive) this.#free(texture);
  }

  freeAll(): void {
    for (const texture of this.#uploads.keys()) this.#free(texture);
  }

  #free(texture: Texture): void {
    this.#gl.deleteTexture(this.#uploads.get(texture)?.name ?? null);
    this.#uploads.delete(texture);
  }

  #upload(texture: Texture): Upload {
    const gl = this.#gl;
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE) as number | null;
    if (most !== null && Math.max(texture.width, texture.height) > most) {
      const reason = `${texture.width}×${texture.height} is more than this GPU's ${most} pixels a side`;
      throw new MarionetError('limit-exceeded', reason, { file: texture.name });
    }
    const name = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, name);
    resetUnpacking(gl);
    gl.texStorage2D(gl.TEXTURE_2D, texture.levelCount, gl.RGBA8, texture.width, texture.height);
    for (let level = 0; level < texture.levelCount; level++) {
      const { width, height, data } = texture.pixels(level);
      gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
    }
    return { name, generation: texture.generation, sampling: '' };
  }

  #setSampling({ filter, repeatX, repeatY, levelCount }: Texture): void {
    const gl = this.#gl;
    const [plain, mipmapped] =
      filter === 'nearest' ? [gl.NEAREST, gl.NEAREST_MIPMAP_NEAREST] : [gl.LINEAR, gl.LINEAR_MIPMAP_NEAREST];
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, plain);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, levelCount > 1 ? mipmapped : plain);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, repeatX ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, repeatY ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
}
