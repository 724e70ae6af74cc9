// Gets exact pixels out of the browser's decoders.
//
// A 2D canvas premultiplies whatever is drawn on it, which loses the colour of faint pixels and ruins
// pages that are premultiplied already. A WebGL texture gives back the bytes that went in.
//
// `createImageBitmap` decodes off the main thread, and in workers. But WebKit's premultiplies and applies
// gamma whatever it is asked, so there an `<img>` is uploaded instead.

import { MarionetError } from '../api/error.js';
import { cannotDecode } from '../api/platform.js';
import type { Pixels } from '../api/values.js';

const UNCHANGED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
/** A PNG with a gamma of 1, and its two pixels. */
const PROBE = {
  base64:
    'iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAABGdBTUEAAYagMeiWXwAAABFJREFUeNpjOJFixNDgoPAfAA4wAz4zRf3FAAAAAElFTkSuQmCC',
  pixels: [200, 100, 50, 0, 128, 64, 32, 255],
};

/** One context serves all pictures, since a page may have only a few. */
let reader: WebGL2RenderingContext | null = null;
let exactBitmaps: Promise<boolean> | undefined;

export async function decodeImage(file: Uint8Array): Promise<Pixels> {
  if (typeof Blob !== 'function') throw cannotDecode();
  const blob = new Blob([file as Uint8Array<ArrayBuffer>]);
  return ((await needsElement()) ? await throughElement(blob) : undefined) ?? throughBitmap(blob);
}

export async function readImage(image: object): Promise<Pixels> {
  if (typeof HTMLImageElement !== 'function' || !(image instanceof HTMLImageElement))
    return throughBitmap(image);
  // The bitmap is taken at once, and stands if the element has moved on to another picture.
  const { src } = image;
  const pixels = await throughBitmap(image);
  return (await needsElement()) && (await decodes(image)) && image.src === src
    ? (readElement(image) ?? pixels)
    : pixels;
}

async function needsElement(): Promise<boolean> {
  if (typeof Image !== 'function') return false;
  const probe = () => new Blob([Uint8Array.from(atob(PROBE.base64), (letter) => letter.charCodeAt(0))]);
  exactBitmaps ??= throughBitmap(probe()).then(
    ({ data }) => PROBE.pixels.every((byte, at) => data[at] === byte),
    () => false,
  );
  return !(await exactBitmaps);
}

/** `undefined` for a damaged file, and on a page whose policy allows no `blob:` images. */
async function throughElement(file: Blob): Promise<Pixels | undefined> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    return (await decodes(image)) ? readElement(image) : undefined;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** WebKit crashes when it uploads an image that has loaded but does not decode. */
function decodes(image: HTMLImageElement): Promise<boolean> {
  return image.decode().then(
    () => true,
    () => false,
  );
}

function readElement(image: HTMLImageElement): Pixels | undefined {
  const { naturalWidth, naturalHeight } = image;
  return naturalWidth > 0 && naturalHeight > 0 ? throughWebGl(image, naturalWidth, naturalHeight) : undefined;
}

async function throughBitmap(image: object): Promise<Pixels> {
  if (typeof createImageBitmap !== 'function') throw cannotDecode();
  const bitmap = await createImageBitmap(image as ImageBitmapSource, UNCHANGED).catch((cause: unknown) => {
    if (image instanceof Blob)
      throw new MarionetError('malformed', 'the picture is damaged or cut short', { cause });
    throw new MarionetError('invalid-argument', 'expected a picture that has loaded and has a size', {
      cause,
    });
  });
  try {
    return throughWebGl(bitmap, bitmap.width, bitmap.height) ?? throughCanvas(bitmap);
  } catch (cause) {
    const help = 'a picture from another site needs CORS';
    throw new MarionetError('forbidden', "the browser will not give the picture's pixels", { help, cause });
  } finally {
    bitmap.close();
  }
}

function throughWebGl(
  image: ImageBitmap | HTMLImageElement,
  width: number,
  height: number,
): Pixels | undefined {
  if (!reader || reader.isContextLost()) reader = blankCanvas(1, 1).getContext('webgl2');
  const gl = reader;
  if (!gl || Math.max(width, height) > (gl.getParameter(gl.MAX_TEXTURE_SIZE) as number)) return undefined;
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  try {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    if (image instanceof ImageBitmap || hasSize(gl, width, height)) {
      const data = new Uint8Array(width * height * 4);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
      if (gl.getError() === gl.NO_ERROR && !gl.isContextLost()) return { width, height, data };
    }
    return undefined;
  } finally {
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
  }
}

/**
 * Whether the framebuffer has this size. An SVG is uploaded at the size that it is shown at, and an image
 * from a `srcset` at its own density. WebGL cannot be asked, but it leaves alone what it is told to read
 * from outside.
 */
function hasSize(gl: WebGL2RenderingContext, width: number, height: number): boolean {
  const isInside = (x: number, y: number) =>
    [0, 255].some((filler) => {
      const pixel = new Uint8Array(4).fill(filler);
      gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return pixel.some((byte) => byte !== filler);
    });
  return isInside(width - 1, height - 1) && !isInside(width, 0) && !isInside(0, height);
}

/** Inexact, but better than nothing where there is no WebGL or the picture is too large for it. */
function throughCanvas(bitmap: ImageBitmap): Pixels {
  const context = blankCanvas(bitmap.width, bitmap.height).getContext('2d');
  if (!context) throw new Error('there is no 2D canvas of that size');
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

function blankCanvas(width: number, height: number): OffscreenCanvas {
  // Safari 16 has an `OffscreenCanvas` without WebGL, so an element comes first.
  if (typeof document !== 'object') return new OffscreenCanvas(width, height);
  return Object.assign(document.createElement('canvas'), { width, height }) as unknown as OffscreenCanvas;
}
