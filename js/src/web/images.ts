// Gets exact pixels out of the browser's decoders.
//
// A 2D canvas premultiplies whatever is drawn on it, which loses the colour of faint pixels and ruins
// pages that are premultiplied already. A WebGL texture gives back the bytes that went in.

import { MarionetError } from '../api/error.js';
import type { Pixels } from '../api/values.js';

const UNCHANGED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

/** One context serves all pictures, since a page may have only a few. */
let reader: WebGL2RenderingContext | null = null;

export async function decodeImage(file: Uint8Array): Promise<Pixels> {
  return readImage(new Blob([file as Uint8Array<ArrayBuffer>]));
}

export async function readImage(image: object): Promise<Pixels> {
  if (typeof createImageBitmap !== 'function') {
    throw new MarionetError('unsupported', 'this host cannot decode pictures', {
      help: 'give `Assets` the option `decodeImage`, or pass pixels',
    });
  }
  const bitmap = await createImageBitmap(image as ImageBitmapSource, UNCHANGED).catch((cause: unknown) => {
    if (image instanceof Blob)
      throw new MarionetError('malformed', 'the picture is damaged or cut short', { cause });
    throw new MarionetError('invalid-argument', 'expected a picture that has loaded and has a size', {
      cause,
    });
  });
  try {
    return throughWebGl(bitmap) ?? throughCanvas(bitmap);
  } catch (cause) {
    const help = 'a picture from another site needs CORS';
    throw new MarionetError('forbidden', "the browser will not give the picture's pixels", { help, cause });
  } finally {
    bitmap.close();
  }
}

function throughWebGl(bitmap: ImageBitmap): Pixels | undefined {
  if (!reader || reader.isContextLost()) reader = blankCanvas(1, 1).getContext('webgl2');
  const [gl, { width, height }] = [reader, bitmap];
  if (!gl || Math.max(width, height) > (gl.getParameter(gl.MAX_TEXTURE_SIZE) as number)) return undefined;
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  try {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    const data = new Uint8Array(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
    return gl.getError() === gl.NO_ERROR && !gl.isContextLost() ? { width, height, data } : undefined;
  } finally {
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
  }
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
