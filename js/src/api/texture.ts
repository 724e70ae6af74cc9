import * as core from '../core/calls.js';
import { fetchList } from '../core/memory.js';
import { count, flag, oneOf } from './arguments.js';
import { hostOf } from './host-textures.js';

/**
 * How a texture's colour relates to its alpha. With `multiply-after-filter` (ETC1 with `@alpha`) it is
 * stored straight, and a painter multiplies each sample by its alpha.
 */
export type AlphaMode = 'straight' | 'premultiplied' | 'multiply-after-filter';

/** How a texture is read between texel centres. */
export type Filter = 'linear' | 'nearest';

/** One mipmap level: RGBA bytes, top row first, with alpha as {@link Texture.alpha} says. */
export interface TextureLevel {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

const known = new Map<number, Texture>();
let sweepAt = 0;

/**
 * What frames are on and runs are painted with. There is one object for each texture, so it can key a
 * `Map`. It does not keep the pixels alive: frames, rigs, sprites and the asset cache do.
 */
export class Texture {
  /** A number that no other texture has had. */
  readonly id: number;
  #info: core.TextureInfo;
  #stamp: number | undefined;

  private constructor(id: number, stamp: number | undefined) {
    this.id = id;
    this.#info = core.textureGetInfo(id);
    this.#stamp = stamp;
  }

  /** @internal `stamp` changes whenever the texture does; without one it is asked about again. */
  static withId(id: number, stamp?: number): Texture {
    let texture = known.get(id);
    if (!texture) {
      forgetFreed();
      texture = new Texture(id, stamp);
      known.set(id, texture);
    } else if (stamp === undefined || stamp !== texture.#stamp) {
      texture.#info = core.textureGetInfo(id);
      texture.#stamp = stamp;
    }
    return texture;
  }

  /** For a file, its path. */
  get name(): string {
    return this.#info.name ?? '';
  }

  get width(): number {
    return this.#info.width;
  }

  get height(): number {
    return this.#info.height;
  }

  get alpha(): AlphaMode {
    return this.#info.alpha;
  }

  /** Setting it changes every picture on the texture. */
  get filter(): Filter {
    return this.#info.filter;
  }

  set filter(filter: Filter) {
    core.textureSetFilter(this.id, oneOf(core.FILTER)(filter, 'filter'));
    Texture.withId(this.id);
  }

  /**
   * Whether mipmaps are made of its pixels, so that it does not shimmer when shown small. Levels that came with its
   * file stay as they are. Turning it on for a host's texture throws.
   */
  get mipmaps(): boolean {
    return this.#info.mipmaps;
  }

  set mipmaps(isOn: boolean) {
    core.textureSetMipmaps(this.id, flag(isOn, 'mipmaps'));
    Texture.withId(this.id);
  }

  /** Whether it repeats beyond its left and right edges, instead of clamping. */
  get repeatX(): boolean {
    return this.#info.repeatsX;
  }

  get repeatY(): boolean {
    return this.#info.repeatsY;
  }

  /** Mipmap levels, the full size included. Sample the single nearest one. A host's texture has none. */
  get levelCount(): number {
    return this.#info.levelCount;
  }

  /** Goes up when the pixels are reloaded or `mipmaps` changes: upload them again. */
  get generation(): number {
    return this.#info.generation;
  }

  /**
   * The number given to `Assets.addHostTexture`. For a page that was loaded `withoutPixels` and is not bound, its
   * place in the atlas.
   */
  get hostId(): number | undefined {
    return this.isBound ? hostOf(this.id)?.hostId : this.#info.unboundPage;
  }

  /** Your own texture, as given to `Frame.fromHost` or `Rig.bindPage`. */
  get host(): unknown {
    return hostOf(this.id)?.texture;
  }

  /** False for a page that was loaded `withoutPixels`, until `Rig.bindPage`. */
  get isBound(): boolean {
    return this.#info.unboundPage < 0;
  }

  /** False once nothing uses it, when a painter should free its upload. */
  get isAlive(): boolean {
    return core.scriptTextureIsAlive(this.id);
  }

  /** A copy of the pixels of one mipmap level. */
  pixels(level = 0): TextureLevel {
    const index = count(level, 'level');
    const data = new Uint8Array(
      fetchList(1, (room, capacity) => core.textureReadPixels(this.id, index, room, capacity)),
    );
    return { width: Math.max(this.width >> index, 1), height: Math.max(this.height >> index, 1), data };
  }
}

function forgetFreed(): void {
  if (known.size < sweepAt) return;
  for (const [id, texture] of known) if (!texture.isAlive) known.delete(id);
  sweepAt = 2 * known.size + 64;
}
