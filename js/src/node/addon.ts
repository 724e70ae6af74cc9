// The back end over the Node-API addon.

import { createReadStream, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';

import { call, type Backend } from '../api/backend.js';
import { blame, describedError, MarionetError } from '../api/error.js';
import { parseUrl } from '../api/loader.js';
import type { Pixels } from '../api/values.js';

interface Shell {
  callNames(): string;
  call: Backend['call'];
}

/** The `code` of the errors that the addon throws, whose message is JSON. Node-API's own have other codes. */
const DESCRIBED = 'GenericFailure';

export function loadAddon(): Backend {
  const system = `${process.platform}-${process.arch}`;
  const path = fileURLToPath(new URL(`../marionet.${system}.node`, import.meta.url));
  if (!existsSync(path)) {
    throw new MarionetError('unsupported', `this copy of Marionet has no addon for ${system}`, {
      help: 'build the package on this system with `cargo xtask js`, or import "marionet/web"',
    });
  }
  const shell = createRequire(import.meta.url)(path) as Shell;
  return {
    name: 'native',
    callNames: JSON.parse(shell.callNames()) as string[],
    call(number, handle, index, generation, x, y, json, bytes) {
      try {
        const reply = shell.call(number, handle, index, generation, x, y, json, bytes);
        if (reply instanceof Promise) return reply.catch(rethrow);
        // A `Buffer`'s `slice` does not copy, so the API is given plain arrays, as in a browser.
        return reply instanceof Uint8Array
          ? new Uint8Array(reply.buffer, reply.byteOffset, reply.length)
          : reply;
      } catch (error) {
        return rethrow(error);
      }
    },
    decodeImage,
    readImage: () =>
      Promise.reject(new MarionetError('invalid-argument', 'expected a URL, an asset key, a file or pixels')),
    locate(base) {
      if (!/^(https?|file):/i.test(String(base))) return { folder: String(base) };
      const url = parseUrl(base);
      try {
        return url.protocol === 'file:' ? { folder: fileURLToPath(url) } : { server: url };
      } catch (error) {
        throw blame(url.href, 'invalid-argument', error);
      }
    },
    fetch: (url) => (url.protocol === 'file:' ? Promise.resolve(openFile(url)) : fetch(url)),
  };
}

function rethrow(error: unknown): never {
  const isDescribed = error instanceof Error && 'code' in error && error.code === DESCRIBED;
  throw isDescribed
    ? describedError(error.message)
    : new MarionetError('internal', String(error), { cause: error });
}

async function decodeImage(file: Uint8Array, load: number): Promise<Pixels> {
  const reply = await (call('native.decode', load, undefined, file) as Promise<Buffer>);
  const end = reply.length - 8;
  return {
    width: reply.readUInt32LE(end),
    height: reply.readUInt32LE(end + 4),
    data: reply.subarray(0, end),
  };
}

function openFile(url: URL): Response {
  if (!existsSync(url)) return new Response(null, { status: 404 });
  return new Response(Readable.toWeb(createReadStream(url)) as ReadableStream);
}
