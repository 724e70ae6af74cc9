// The Node-API addon, and what Node does in place of a browser.

import { createReadStream, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';

import { blame, MarionetError } from '../api/error.js';
import { parseUrl, platform } from '../api/platform.js';
import type { Pixels } from '../api/values.js';
import * as core from '../core/calls.js';
import { connect, currentShell } from '../core/memory.js';
import { nativeShell, type NativeBinding } from '../core/shell.js';

interface Addon extends NativeBinding {
  /** Makes a call whose one argument is a handle, on Node's thread pool. */
  callLater(number: number, handle: number): Promise<void>;
}

let addon: Addon;

export function loadAddon(): void {
  const system = `${process.platform}-${process.arch}`;
  const path = fileURLToPath(new URL(`../marionet.${system}.node`, import.meta.url));
  if (!existsSync(path)) {
    throw new MarionetError('unsupported', `this copy of Marionet has no addon for ${system}`, {
      help: 'build the package on this system with `cargo xtask js`, or import "marionet/web"',
    });
  }
  addon = createRequire(import.meta.url)(path) as Addon;
  connect(nativeShell(addon));
  Object.assign(platform, {
    decodeImage,
    locate,
    fetch: (url: URL) => (url.protocol === 'file:' ? openFile(url) : fetch(url)),
  });
}

/** Does a job off the event loop, and frees it. */
export async function runJob(job: number, signal?: AbortSignal): Promise<Pixels & { data: Buffer }> {
  const cancel = () => core.scriptJobCancel(job);
  try {
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    await addon.callLater(core.SCRIPT_JOB_RUN, job);
    const [length, width, height] = core.scriptJobResult(job, null, 0);
    const data = Buffer.allocUnsafeSlow(length);
    core.scriptJobResult(job, currentShell().lend(data), length);
    return { width, height, data };
  } finally {
    signal?.removeEventListener('abort', cancel);
    core.scriptJobFree(job);
  }
}

const decodeImage = (file: Uint8Array, load: number): Promise<Pixels> =>
  runJob(core.scriptJobDecode(load, file));

function locate(base: string | URL): { folder?: string; server?: URL } {
  if (!/^(https?|file):/i.test(String(base))) return { folder: String(base) };
  const url = parseUrl(base);
  try {
    return url.protocol === 'file:' ? { folder: fileURLToPath(url) } : { server: url };
  } catch (error) {
    throw blame(url.href, 'invalid-argument', error);
  }
}

function openFile(url: URL): Promise<Response> {
  if (!existsSync(url)) return Promise.resolve(new Response(null, { status: 404 }));
  return Promise.resolve(new Response(Readable.toWeb(createReadStream(url)) as ReadableStream));
}
