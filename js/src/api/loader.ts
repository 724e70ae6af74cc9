// Brings the core the files and pixels that a load lacks, until the load goes through.

import * as core from '../core/calls.js';
import { fetchList } from '../core/memory.js';
import { bytesOf, count } from './arguments.js';
import { download, type FileLimits } from './download.js';
import { blame, MarionetError } from './error.js';
import { parseUrl, platform } from './platform.js';
import type { ImageDecoder, Pixels } from './values.js';

/** Hands what has arrived to the core. */
type Delivery = () => void;

export interface LoaderOptions {
  server: URL | undefined;
  confined: boolean;
  limits: FileLimits;
  fetch: ((url: URL) => Promise<Response>) | undefined;
  decodeImage: ImageDecoder | undefined;
}

/** Downloads and decodes that one load has under way. Browsers open as many connections to a server. */
const AT_ONCE = 6;
/** An asset key such as `props.plist#hat.png`, which is first tried as the name of a file. */
const ATLAS_AND_FRAME = /\.(plist|json|atlas|txt|bytes|xml)#/i;

export class Loader {
  readonly #options: LoaderOptions;
  readonly #fetching = new Map<string, Promise<Uint8Array | undefined>>();
  readonly #decoding = new Map<string, Promise<Pixels>>();

  constructor(options: LoaderOptions) {
    this.#options = options;
  }

  /** Tries `attempt` until it lacks nothing. Loads of the same paths share their work, unless `isPrivate`. */
  async load<T>(assets: number, attempt: () => T, isPrivate = false): Promise<T> {
    const load = core.scriptLoadNew(assets);
    try {
      for (;;) {
        let failure: unknown, wants: string[];
        core.scriptLoadBegin(load);
        try {
          return attempt();
        } catch (error) {
          failure = error;
        } finally {
          wants = core.scriptLoadEnd(load);
        }
        if (wants.length === 0) throw failure;
        await deliverInOrder(wants, (path, index) => {
          const image = fetchList(1, (room, capacity) => core.scriptLoadImage(load, index, room, capacity));
          return image.byteLength > 0
            ? this.#bringPixels(load, path, new Uint8Array(image), isPrivate)
            : this.#bringFile(load, path);
        });
      }
    } finally {
      core.scriptLoadFree(load);
    }
  }

  /** The bytes at a URL, or `undefined` if there is nothing there. */
  fetch(url: URL, name: string): Promise<Uint8Array | undefined> {
    const chosen = /^(blob|data):/.test(url.protocol) ? undefined : this.#options.fetch;
    return download(name, () => (chosen ? chosen(url) : platform.fetch(url)), this.#options.limits);
  }

  async #bringFile(load: number, path: string): Promise<Delivery> {
    const bytes = await shared(this.#fetching, path, () => this.#fetchAsset(path));
    return () => core.scriptLoadBringFile(load, path, bytes !== undefined, bytes ?? new Uint8Array());
  }

  async #bringPixels(load: number, path: string, file: Uint8Array, isPrivate: boolean): Promise<Delivery> {
    const decode = () => this.#decode(load, path, file);
    const { width, height, data } = await (isPrivate ? decode() : shared(this.#decoding, path, decode));
    return () => core.scriptLoadBringPixels(load, path, width, height, bytesOf(data));
  }

  async #fetchAsset(path: string): Promise<Uint8Array | undefined> {
    const { server, confined } = this.#options;
    if (!server || ATLAS_AND_FRAME.test(path)) return undefined;
    const url = urlOf(path, server);
    if (confined && !(url.href.startsWith(server.href) && !/%2f|%5c/i.test(url.pathname))) {
      throw new MarionetError('forbidden', 'the path leads out of the folder that assets are confined to', {
        file: path,
      });
    }
    return this.fetch(url, path);
  }

  async #decode(load: number, path: string, file: Uint8Array): Promise<Pixels> {
    const { decodeImage } = this.#options;
    try {
      if (!decodeImage) return await platform.decodeImage(file, load);
      const pixels = await decodeImage(file, { upright: false });
      return {
        width: count(pixels.width, 'width'),
        height: count(pixels.height, 'height'),
        data: bytesOf(pixels.data),
      };
    } catch (error) {
      throw blame(path, 'malformed', error);
    }
  }
}

/** Brings several at a time. The first of the list to fail is the one reported, and nothing is delivered after it. */
async function deliverInOrder(
  wants: readonly string[],
  bring: (want: string, index: number) => Promise<Delivery>,
): Promise<void> {
  const underWay: Promise<Delivery>[] = [];
  for (const [index, want] of wants.entries()) {
    const arrival = bring(want, index);
    // It is awaited in its turn, or never.
    arrival.catch(() => undefined);
    underWay.push(arrival);
    if (underWay.length === AT_ONCE) (await underWay.shift())?.();
  }
  for (const arrival of underWay) (await arrival)();
}

/** A path is a file name, so `#` and a lone `%` in it are just letters. A whole URL stays as it is. */
function urlOf(path: string, server: URL): URL {
  // Tidying a path takes one of the two slashes after a scheme.
  const whole = path.replace(/^(blob:)?(https?):\/(?!\/)/i, '$1$2://');
  return parseUrl(isUrl(whole) ? whole : path.replace(/#|:|%(?![\da-f]{2})/gi, encodeURIComponent), server);
}

export function isUrl(text: string): boolean {
  return /^(https?|blob|data):/i.test(text);
}

function shared<T>(underWay: Map<string, Promise<T>>, key: string, start: () => Promise<T>): Promise<T> {
  const work = underWay.get(key) ?? start().finally(() => underWay.delete(key));
  underWay.set(key, work);
  return work;
}
