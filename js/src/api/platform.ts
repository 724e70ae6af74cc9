// What differs between a browser, Node and an engine, besides the build of the core.

import { expected } from './arguments.js';
import { blame, MarionetError } from './error.js';
import type { Pixels } from './values.js';

export interface Platform {
  /** The pixels of an image file as stored, for the load with this handle. */
  decodeImage(file: Uint8Array, load: number): Promise<Pixels>;
  /** The pixels of an `ImageBitmap`, a canvas or the like. */
  readImage(image: object): Promise<Pixels>;
  /** What the base of an `Assets` stands for. */
  locate(base: string | URL): { folder?: string; server?: URL };
  fetch(url: URL): Promise<Response>;
}

/** Each entry puts in what it has of its own. */
export const platform: Platform = {
  decodeImage: () => Promise.reject(cannotDecode()),
  readImage: (image) => Promise.reject(expected('a URL, an asset key, a file or pixels', image)),
  locate(base) {
    // A worker has a location, and other hosts may have none.
    const page = typeof location === 'object' ? location.href : undefined;
    return { server: parseUrl(base, typeof document === 'object' ? document.baseURI : page) };
  },
  fetch: (url) => fetch(url),
};

export function cannotDecode(): MarionetError {
  const help = 'give `Assets` the option `decodeImage`, or use pixels or textures of your own';
  return new MarionetError('unsupported', 'this host cannot decode pictures', { help });
}

export function parseUrl(text: string | URL, base?: string | URL): URL {
  if (typeof URL !== 'function') {
    throw new MarionetError('unsupported', 'this host has no URLs', {
      help: 'give files to `Assets.addFile`',
    });
  }
  try {
    return new URL(text, base);
  } catch (error) {
    throw blame(String(text).slice(0, 200), 'invalid-argument', error);
  }
}

export const isUrlObject = (value: unknown): value is URL =>
  typeof URL === 'function' && value instanceof URL;
