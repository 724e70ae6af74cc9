// Brings the Rust side the files and pixels that a load stops for, until the load goes through.

import { backend, call } from './backend.js';
import { blame, MarionetError } from './error.js';
import type { ImageDecoder, Pixels } from './values.js';

type Want =
  { kind: 'file'; path: string; mostBytes: number } | { kind: 'pixels'; path: string; upright: boolean };

export interface LoaderOptions {
  server: URL | undefined;
  confined: boolean;
  fetch: ((url: URL) => Promise<Response>) | undefined;
  decodeImage: ImageDecoder | undefined;
}

/** Storage buckets answer 403 for a file that they do not have. */
const ABSENT = [403, 404, 410];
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
        let failure: unknown, want: Want | undefined;
        call('load.begin', load);
        try {
          return attempt();
        } catch (error) {
          failure = error;
        } finally {
          want = call('load.end', load) as Want | undefined;
        }
        if (!want) throw failure;
        const { path } = want;
        if (want.kind === 'file') {
          const { mostBytes } = want;
          const bytes = await shared(this.#fetching, path, () => this.#fetchAsset(path, mostBytes));
          call('load.bringFile', load, { found: bytes !== undefined }, bytes);
        } else {
          const { upright } = want;
          const decode = () => this.#decode(path, call('load.wantedImage', load) as Uint8Array, upright);
          const pixels = await (isPrivate
            ? decode()
            : shared(this.#decoding, `${String(upright)} ${path}`, decode));
          call(
            'load.bringPixels',
            load,
            { width: pixels.width, height: pixels.height },
            bytesOf(pixels.data),
          );
        }
      }
    } finally {
      call('free', load);
    }
  }

  /** The bytes at a URL, or `undefined` if there is nothing there. */
  async fetch(url: URL, name: string, mostBytes = Infinity): Promise<Uint8Array | undefined> {
    try {
      const chosen = /^(blob|data):/.test(url.protocol) ? undefined : this.#options.fetch;
      const response = await (chosen ? chosen(url) : backend().fetch(url));
      // The servers of single-page apps answer any unknown path with their page.
      const isAbsent = response.ok
        ? response.headers.get('content-type')?.startsWith('text/html')
        : ABSENT.includes(response.status);
      const length = Number(response.headers.get('content-length'));
      if (response.ok && !isAbsent && !(length > mostBytes))
        return new Uint8Array(await response.arrayBuffer());
      await response.body?.cancel();
      if (isAbsent) return undefined;
      if (!response.ok)
        throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
      throw new MarionetError(
        'limit-exceeded',
        `${length} bytes is over the limit \`unpackedBytes\` of ${mostBytes}`,
      );
    } catch (error) {
      throw blame(name, 'io', error);
    }
  }

  async #fetchAsset(path: string, mostBytes: number): Promise<Uint8Array | undefined> {
    const { server, confined } = this.#options;
    if (!server || ATLAS_AND_FRAME.test(path)) return undefined;
    const url = urlOf(path, server);
    if (confined && !(url.href.startsWith(server.href) && !/%2f|%5c/i.test(url.pathname))) {
      throw new MarionetError('forbidden', 'the path leads out of the folder that assets are confined to', {
        file: path,
      });
    }
    return this.fetch(url, path, mostBytes);
  }

  async #decode(path: string, lent: Uint8Array, upright: boolean): Promise<Pixels> {
    try {
      return await (this.#options.decodeImage ?? backend().decodeImage)(lent.slice(), { upright });
    } catch (error) {
      throw blame(path, 'malformed', error);
    }
  }
}

/** A path is a file name, so `#` and a lone `%` in it are just letters. A whole URL stays as it is. */
function urlOf(path: string, server: URL): URL {
  // Tidying a path takes one of the two slashes after a scheme.
  const whole = path.replace(/^(blob:)?(https?):\/(?!\/)/i, '$1$2://');
  try {
    return new URL(isUrl(whole) ? whole : path.replace(/#|:|%(?![\da-f]{2})/gi, encodeURIComponent), server);
  } catch (error) {
    throw blame(path, 'invalid-argument', error);
  }
}

export function isUrl(text: string): boolean {
  return /^(https?|blob|data):/i.test(text);
}

export function bytesOf(data: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw new MarionetError('invalid-argument', 'expected bytes: an ArrayBuffer or a typed array');
}

function shared<T>(underWay: Map<string, Promise<T>>, key: string, start: () => Promise<T>): Promise<T> {
  const work = underWay.get(key) ?? start().finally(() => underWay.delete(key));
  underWay.set(key, work);
  return work;
}
