import { callWith } from './backend.js';
import { MarionetError } from './error.js';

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

interface Info {
  name: string;
  width: number;
  height: number;
  alpha: AlphaMode;
  filter: Filter;
  repeatX: boolean;
  repeatY: boolean;
  levelCount: number;
  generation: number;
  hostId: number | null;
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
  #info: Info;
  #stamp: number | undefined;

  private constructor(id: number, stamp: number | undefined) {
    this.id = id;
    this.#info = this.#ask();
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
      texture.#info = texture.#ask();
      texture.#stamp = stamp;
    }
    return texture;
  }

  /** For a file, its path. */
  get name(): string {
    return this.#info.name;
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
    callWith('texture.setFilter', 0, this.id, 0, { filter });
    Texture.withId(this.id);
  }

  /** Whether it repeats beyond its left and right edges, instead of clamping. */
  get repeatX(): boolean {
    return this.#info.repeatX;
  }

  get repeatY(): boolean {
    return this.#info.repeatY;
  }

  /** Mipmap levels, the full size included. Sample the single nearest one. A host's texture has none. */
  get levelCount(): number {
    return this.#info.levelCount;
  }

  /** Goes up when the pixels are reloaded: upload them again. */
  get generation(): number {
    return this.#info.generation;
  }

  /** The number given to `Assets.addHostTexture`. */
  get hostId(): number | undefined {
    return this.#info.hostId ?? undefined;
  }

  /** False once nothing uses it, when a painter should free its upload. */
  get isAlive(): boolean {
    return callWith('texture.isAlive', 0, this.id, 0) as boolean;
  }

  /** A copy of the pixels of one mipmap level. */
  pixels(level = 0): TextureLevel {
    const lent = this.lendPixels(level);
    return { ...lent, data: lent.data.slice() };
  }

  /** @internal Good until the next call. */
  lendPixels(level: number): TextureLevel {
    const data = callWith('texture.level', 0, this.id, 0, { level }) as Uint8Array | undefined;
    if (!data) {
      throw new MarionetError('invalid-argument', `it has no pixels at level ${level}`, { file: this.name });
    }
    return { width: Math.max(this.width >> level, 1), height: Math.max(this.height >> level, 1), data };
  }

  #ask(): Info {
    return callWith('texture.info', 0, this.id, 0) as Info;
  }
}

function forgetFreed(): void {
  if (known.size < sweepAt) return;
  for (const [id, texture] of known) if (!texture.isAlive) known.delete(id);
  sweepAt = 2 * known.size + 64;
}
