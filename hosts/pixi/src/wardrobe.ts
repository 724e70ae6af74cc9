// Lets outfits name the textures in Pixi's cache.

import { MarionetError, Rig, type Assets, type Item } from 'marionet/engine';
import { Cache, Spritesheet, Texture } from 'pixi.js';

import { frameOf } from './textures.js';

const wardrobes = new WeakMap<Rig, Wardrobe>();

/** Where the characters of one rig find pictures by name. It lasts until the rig and all of them have gone. */
export class Wardrobe {
  readonly #assets: Assets;
  readonly #lent = new Set<string>();
  #users = 1;
  #dressing = 0;

  private constructor(assets: Assets) {
    this.#assets = assets;
  }

  static open(rig: Rig, assets: Assets): void {
    wardrobes.set(rig, new Wardrobe(assets));
  }

  static of(rig: Rig): Wardrobe {
    const found = rig instanceof Rig && wardrobes.get(rig);
    if (found) return found;
    const help = "load a JSON skeleton with `await Assets.load({ src, parser: 'marionet' })`";
    throw new MarionetError('invalid-argument', "expected a rig from Pixi's Assets", { help });
  }

  hold(): this {
    this.#users++;
    return this;
  }

  release(): void {
    if (--this.#users === 0) this.#assets.dispose();
    else if (this.#dressing === 0) this.#assets.removeUnused();
  }

  /** While `dress` is under way, those of the items' pictures that Pixi has are frames of their names. */
  async lend(items: unknown, dress: () => Promise<void>): Promise<void> {
    this.hold().#dressing++;
    try {
      for (const key of pictureKeys(items)) this.#lendPicture(key);
      await dress();
    } finally {
      if (--this.#dressing === 0) {
        for (const key of this.#lent) this.#assets.removeFrame(key);
        this.#lent.clear();
      }
      this.release();
    }
  }

  #lendPicture(key: string): void {
    const texture = cachedTexture(key);
    if (!texture) return;
    const frame = frameOf(texture);
    this.#assets.addFrame(key, frame);
    this.#lent.add(key);
    frame.dispose();
  }
}

/** Whatever is out of shape is passed over, for the core to report with its place. */
function pictureKeys(items: unknown): string[] {
  const listed = <T>(list: unknown): (T | null)[] => (Array.isArray(list) ? (list as T[]) : []);
  return listed<Item>(items)
    .flatMap((item) => [item?.swap, item?.overlay].flatMap(listed<{ picture: unknown }>))
    .map((swap) => swap?.picture)
    .filter((key) => typeof key === 'string');
}

/** `key` is a texture's name, or `SHEET#FRAME`. */
function cachedTexture(key: string): Texture | undefined {
  const cached = (name: string): unknown => Cache.has(name) && Cache.get(name);
  const [, sheetName = '', frame = ''] = /^(.*?)#(.*)$/.exec(key) ?? [];
  const sheet = cached(sheetName);
  const found = cached(key) || (sheet instanceof Spritesheet && (sheet as Spritesheet).textures[frame]);
  return found instanceof Texture ? (found as Texture) : undefined;
}
