// Copies the textures that a character wears to one page. The core cannot: it never has their pixels.

import { director, gfx, Texture2D } from 'cc';

import { pack } from './packing';
import type { Patch } from './pictures';
import { Mistake } from './report';

/** Texels round each patch, so that filtering meets what it met on the patch's own texture. */
const MARGIN = 2;
const MAX_SIDE = 4096;

/** From a texture's coordinates to another's: multiply, then add. */
export type UvMap = readonly [uScale: number, vScale: number, u: number, v: number];

const pages = new Map<string, BakedPage>();

export class BakedPage {
  readonly texture = new Texture2D('Marionet bake');
  private readonly maps = new Map<string, UvMap>();
  private users = 0;

  /** Characters that wear the same share a page. Each call that gives one needs one `release`. */
  static acquire(worn: readonly Patch[]): BakedPage | null {
    const patches = new Map<string, Patch>();
    for (const patch of worn) if (isCopiable(patch)) patches.set(keyOf(patch), patch);
    if (patches.size < 2) return null;
    const key = Array.from(patches.keys()).sort().join();
    const page = pages.get(key) ?? new BakedPage(key, Array.from(patches.values()));
    pages.set(key, page);
    page.users++;
    return page;
  }

  private constructor(
    private readonly key: string,
    patches: Patch[],
  ) {
    const maxSide = Math.min(MAX_SIDE, director.root!.device.capabilities.maxTextureSize);
    const boxes = patches.map(({ width, height }) => ({
      width: width + 2 * MARGIN,
      height: height + 2 * MARGIN,
    }));
    const packing = pack(boxes, maxSide);
    if (!packing) throw new Mistake(`its pictures do not fit on one page of ${maxSide} × ${maxSide}`);
    const { width, height, places } = packing;
    const pixels = new Uint32Array(width * height);
    patches.forEach((patch, index) => {
      const { x, y } = places[index]!;
      copy(patch, pixels.subarray(y * width + x), width);
      this.maps.set(keyOf(patch), [
        patch.texture.width / width,
        patch.texture.height / height,
        (x + MARGIN - patch.x) / width,
        (y + MARGIN - patch.y) / height,
      ]);
    });
    const { Filter, PixelFormat, WrapMode } = Texture2D;
    const isSharp = patches[0]!.texture.getSamplerInfo().magFilter === gfx.Filter.POINT;
    this.texture.reset({ width, height, format: PixelFormat.RGBA8888 });
    this.texture.setWrapMode(WrapMode.CLAMP_TO_EDGE, WrapMode.CLAMP_TO_EDGE);
    if (isSharp) this.texture.setFilters(Filter.NEAREST, Filter.NEAREST);
    this.texture.uploadData(new Uint8Array(pixels.buffer));
  }

  mapOf(patch: Patch): UvMap | undefined {
    return this.maps.get(keyOf(patch));
  }

  release(): void {
    if (--this.users > 0) return;
    pages.delete(this.key);
    this.texture.destroy();
  }
}

/** A render texture changes, and a compressed one cannot be read back. */
export function isCopiable({ texture }: Patch): boolean {
  return texture instanceof Texture2D && texture.getGFXTexture()?.format === gfx.Format.RGBA8;
}

function keyOf({ texture, x, y, width, height }: Patch): string {
  return `${texture.getId()} ${x} ${y} ${width} ${height}`;
}

/** Writes the patch and its margin. Beyond the texture, its edge repeats. */
function copy({ texture, x, y, width, height }: Patch, page: Uint32Array, pageWidth: number): void {
  const region = new gfx.BufferTextureCopy();
  const { texOffset: start, texExtent: size } = region;
  start.x = Math.max(x - MARGIN, 0);
  start.y = Math.max(y - MARGIN, 0);
  size.width = Math.min(x + width + MARGIN, texture.width) - start.x;
  size.height = Math.min(y + height + MARGIN, texture.height) - start.y;
  const read = new Uint32Array(size.width * size.height);
  director.root!.device.copyTextureToBuffers(
    texture.getGFXTexture()!,
    [new Uint8Array(read.buffer)],
    [region],
  );

  const within = (place: number, length: number): number => Math.min(Math.max(place, 0), length - 1);
  for (let row = 0; row < height + 2 * MARGIN; row++) {
    const from = within(y - MARGIN + row - start.y, size.height) * size.width;
    for (let column = 0; column < width + 2 * MARGIN; column++) {
      page[row * pageWidth + column] = read[from + within(x - MARGIN + column - start.x, size.width)]!;
    }
  }
}
