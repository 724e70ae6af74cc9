// Brings the Rust side the files and pixels that a load lacks, until the load goes through.

import { bytesOf } from './arguments.js';
import { backend, call, callWith } from './backend.js';
import { download, type FileLimits } from './download.js';
import { blame, MarionetError } from './error.js';
import type { ImageDecoder, Pixels } from './values.js';

/** A file to fetch, or an image to decode. */
interface Want {
  path: string;
  isImage: boolean;
}

/** Hands what has arrived to the Rust side. */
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
    const load = call('load.new', assets) as number;
    try {
      for (;;) {
        let failure: unknown, wants: Want[];
        call('load.begin', load);
        try {
          return attempt();
        } catch (error) {
          failure = error;
        } finally {
          wants = call('load.end', load) as Want[];
        }
        if (wants.length === 0) throw failure;
        await deliverInOrder(wants, ({ path, isImage }, index) =>
          isImage ? this.#bringPixels(load, index, path, isPrivate) : this.#bringFile(load, path),
        );
      }
    } finally {
      call('free', load);
    }
  }

  /** The bytes at a URL, or `undefined` if there is nothing there. */
  fetch(url: URL, name: string): Promise<Uint8Array | undefined> {
    const chosen = /^(blob|data):/.test(url.protocol) ? undefined : this.#options.fetch;
    return download(name, () => (chosen ? chosen(url) : backend().fetch(url)), this.#options.limits);
  }

  async #bringFile(load: number, path: string): Promise<Delivery> {
    const bytes = await shared(this.#fetching, path, () => this.#fetchAsset(path));
    return () => call('load.bringFile', load, { path, found: bytes !== undefined }, bytes);
  }

  async #bringPixels(load: number, index: number, path: string, isPrivate: boolean): Promise<Delivery> {
    const decode = () => this.#decode(load, path, callWith('load.takeImage', load, index, 0) as Uint8Array);
    const { width, height, data } = await (isPrivate ? decode() : shared(this.#decoding, path, decode));
    return () => call('load.bringPixels', load, { path, width, height }, bytesOf(data));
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

  async #decode(load: number, path: string, lent: Uint8Array): Promise<Pixels> {
    const [{ decodeImage }, file] = [this.#options, lent.slice()];
    try {
      if (!decodeImage) return await backend().decodeImage(file, load);
      const pixels = await decodeImage(file, { upright: false });
      return { width: pixels.width, height: pixels.height, data: bytesOf(pixels.data) };
    } catch (error) {
      throw blame(path, 'malformed', error);
    }
  }
}

/** Brings several at a time. The first of the list to fail is the one reported, and nothing is delivered after it. */
async function deliverInOrder(
  wants: readonly Want[],
  bring: (want: Want, index: number) => Promise<Delivery>,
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

export function parseUrl(text: string | URL, base?: string | URL): URL {
  try {
    return new URL(text, base);
  } catch (error) {
    throw blame(String(text).slice(0, 200), 'invalid-argument', error);
  }
}

export function isUrl(text: string): boolean {
  return /^(https?|blob|data):/i.test(text);
}

function shared<T>(underWay: Map<string, Promise<T>>, key: string, start: () => Promise<T>): Promise<T> {
  const work = underWay.get(key) ?? start().finally(() => underWay.delete(key));
  underWay.set(key, work);
  return work;
}
