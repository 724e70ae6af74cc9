/** `[x, y]`. Scenes are in points, with y up. */
export type Point = readonly [x: number, y: number];

/** The corner with the lowest coordinates, and a size. */
export type Rect = readonly [x: number, y: number, width: number, height: number];

/** Takes `[x, y]` to `[a·x + c·y + e, b·x + d·y + f]`, as a canvas's `setTransform` does. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** Bytes, from 0 to 255. */
export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

/** `#rgb`, `#rrggbb`, `#rrggbbaa`, a basic name such as `white`, or three or four bytes. */
export type Color = string | Rgba | readonly [red: number, green: number, blue: number];

/** OpenGL's factors. */
export type BlendFactor =
  | 'zero'
  | 'one'
  | 'src_color'
  | 'one_minus_src_color'
  | 'src_alpha'
  | 'one_minus_src_alpha'
  | 'dst_color'
  | 'one_minus_dst_color'
  | 'dst_alpha'
  | 'one_minus_dst_alpha'
  | 'src_alpha_saturate';

/** The canvas becomes `fragment × source + canvas × destination`. */
export type BlendFunction = readonly [source: BlendFactor, destination: BlendFactor];

/** A preset, or two factors. */
export type Blend = 'premultiplied' | 'straight' | 'additive' | 'disable' | BlendFunction;

/** RGBA bytes with straight alpha, top row first. An `ImageData` is one. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray;
}

/**
 * Decodes a PNG, JPEG, WebP, GIF or BMP file as it is stored, with no colour conversion. Marionet turns photos
 * upright itself, so the file has no EXIF data and `upright` is false.
 */
export type ImageDecoder = (file: Uint8Array, options: { upright: boolean }) => Promise<Pixels>;

/** How much a file or a picture may ask for. The defaults lie well above real use. */
export interface Limits {
  /** Width or height of an image. Default 16,384. */
  textureSide?: number;
  /** Pixels in one image. Default 2²⁷. */
  texturePixels?: number;
  /** Width or height of a canvas. Default 16,384. */
  canvasSide?: number;
  /** Pixels in one canvas. Default 2²⁷. */
  canvasPixels?: number;
  /** Bytes in one file, as stored and once unpacked. Default 512 MiB. */
  unpackedBytes?: number;
  /** Bytes that one load, scene or picture may hold in all, which bounds its work too. Default 4 GiB. */
  memoryBytes?: number;
  /** Things in one list of a file: frames, nodes, bones, keys, vertices. Default 4,000,000. */
  count?: number;
  /** Levels of nesting in a plist or JSON file. Default 256. */
  nesting?: number;
  /** Seconds that `fastForward`, or a scene file's `time`, may step through. Default 3,600. */
  animationSeconds?: number;
}
