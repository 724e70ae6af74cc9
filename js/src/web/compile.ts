// Finds and compiles `marionet.wasm`, and says why if that fails.

import { bytesOf, expected, isBuffer } from '../api/arguments.js';
import { isWebPage } from '../api/download.js';
import { MarionetError, type ErrorKind } from '../api/error.js';
import { isUrlObject } from '../api/platform.js';

/** A URL, or the file's bytes, or the compiled module. */
export type WasmSource = string | URL | ArrayBuffer | Uint8Array | WebAssembly.Module;

const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** It declares one type: a function that returns a vector. */
export const SIMD_MODULE = [...EMPTY_MODULE, 1, 5, 1, 0x60, 0, 1, 0x7b];
const GZIP = [0x1f, 0x8b];
const SERVE_IT = "serve this file from the package's `dist`, and pass its URL or bytes as `init({ wasm })`";

/** `beside` is where the file is unless a bundler has moved the script away from it. */
export async function compile(
  given: WasmSource | undefined,
  name: string,
  beside: () => URL,
): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== 'object') {
    throw failure('unsupported', 'this host has no WebAssembly', "a browser's lockdown mode turns it off");
  }
  if (given instanceof WebAssembly.Module) return given;
  if (isBuffer(given) || ArrayBuffer.isView(given)) return compileBytes(bytesOf(given));
  const address: unknown = given;
  if (typeof address === 'string' || isUrlObject(address)) return compileResponse(await request(address));
  if (address !== undefined) throw expected('a URL, bytes or a WebAssembly.Module', given, 'options.wasm');

  let usual;
  try {
    usual = beside();
  } catch {
    // A bundle that is not a module has no `import.meta`.
    throw failure('io', 'this bundle cannot tell where its files are', SERVE_IT);
  }
  const response = await request(usual).catch(async (error: unknown) => {
    const url = await askVite(name);
    if (url === undefined) throw error;
    return request(url);
  });
  return compileResponse(response);
}

/**
 * The development servers of Vite 6 and 7 copy a package's scripts to a cache and leave its other files
 * behind. The import is made at run time, since other bundlers would refuse it.
 */
async function askVite(name: string): Promise<string | undefined> {
  const vite = (import.meta as { env?: { DEV?: boolean; BASE_URL?: string } }).env;
  if (!vite?.DEV) return undefined;
  const address = `${vite.BASE_URL ?? '/'}@id/marionet/${name}?url`;
  try {
    return ((await import(/* @vite-ignore */ /* webpackIgnore: true */ address)) as { default: string })
      .default;
  } catch {
    return undefined;
  }
}

async function request(address: string | URL): Promise<Response> {
  const url = String(address).slice(0, 200);
  if (typeof fetch !== 'function')
    throw failure(
      'unsupported',
      'this host has no `fetch`',
      'pass the bytes as `wasm`, or use `instantiate`',
    );
  const response = await fetch(address).catch((cause: unknown) => {
    const help = url.startsWith('file:')
      ? 'a file: URL cannot be fetched; use a web server, or pass the bytes as `init({ wasm })`'
      : "check the address and the network; another site's server must allow CORS";
    throw failure('io', `${url} could not be fetched`, help, cause);
  });
  if (response.ok && !isWebPage(response)) return response;
  const answer = response.ok ? 'with a web page' : response.status;
  const help = response.status < 500 ? SERVE_IT : 'the server is failing; call `init` again later';
  throw failure('io', `the server answered ${answer} for ${url}`, help);
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  // Streaming is faster, but refuses a file that is served as any other type, and leaves no bytes to examine.
  if (response.headers.get('content-type') === 'application/wasm') {
    const module = await WebAssembly.compileStreaming(response.clone()).catch(() => undefined);
    if (module) return module;
  }
  const file = await response.arrayBuffer().catch((cause: unknown) => {
    throw failure('io', 'the download broke off', 'check the network, and call `init` again', cause);
  });
  return compileBytes(new Uint8Array(file));
}

async function compileBytes(file: Uint8Array): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(file as Uint8Array<ArrayBuffer>);
  } catch (cause) {
    throw failure('unsupported', ...(await diagnose(file)), cause);
  }
}

async function diagnose(file: Uint8Array): Promise<[reason: string, help: string]> {
  const startsWith = (bytes: number[]) => bytes.every((byte, at) => file[at] === byte);
  const compiles = (bytes: number[]) => WebAssembly.compile(new Uint8Array(bytes)).catch(() => undefined);
  if (startsWith(GZIP)) return ['it is still gzipped', 'serve it with the header `Content-Encoding: gzip`'];
  if (!startsWith(EMPTY_MODULE)) return ['it is not WebAssembly', SERVE_IT];
  if (!(await compiles(EMPTY_MODULE))) {
    return ['this page may not compile WebAssembly', "add 'wasm-unsafe-eval' to its Content Security Policy"];
  }
  if (!(await compiles(SIMD_MODULE))) {
    return [
      'this host has no WebAssembly SIMD',
      'give it the `-nosimd` file: `hasSimd()` tells which to choose',
    ];
  }
  return ['it is damaged or cut short', 'copy it again, with nothing that treats it as text'];
}

export function failure(kind: ErrorKind, reason: string, help: string, cause?: unknown): MarionetError {
  return new MarionetError(kind, reason, { help, cause });
}
