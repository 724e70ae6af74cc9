// The back end over the Node-API addon.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

import { call, type Backend } from '../api/backend.js';
import { describedError, MarionetError } from '../api/error.js';
import type { Pixels } from '../api/values.js';

interface Shell {
  callNames(): string;
  call: Backend['call'];
}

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
      const url = new URL(base);
      return url.protocol === 'file:' ? { folder: fileURLToPath(url) } : { server: url };
    },
    fetch: (url) => (url.protocol === 'file:' ? fetchFile(url) : fetch(url)),
  };
}

function rethrow(error: unknown): never {
  throw error instanceof Error && error.message.startsWith('{') ? describedError(error.message) : error;
}

async function decodeImage(file: Uint8Array, options: { upright: boolean }): Promise<Pixels> {
  const reply = await (call('native.decode', 0, options, file) as Promise<Buffer>);
  const end = reply.length - 8;
  return {
    width: reply.readUInt32LE(end),
    height: reply.readUInt32LE(end + 4),
    data: reply.subarray(0, end),
  };
}

async function fetchFile(url: URL): Promise<Response> {
  return existsSync(url) ? new Response(await readFile(url)) : new Response(null, { status: 404 });
}
