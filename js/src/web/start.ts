// What `init` does, in a browser or an engine.

import { checkFunction, checkObject } from '../api/arguments.js';
import { MarionetError } from '../api/error.js';
import { platform } from '../api/platform.js';
import { connect, isConnected } from '../core/memory.js';
import { nativeShell, type NativeBinding } from '../core/shell.js';
import { compile, failure, SIMD_MODULE, type WasmSource } from './compile.js';
import { decodeImage, readImage } from './images.js';
import { wasmShell, type Instantiate } from './wasm.js';

/** Where the core comes from, if not from the file beside this module. Give at most one. */
export interface InitOptions {
  /** The WebAssembly's URL, bytes or compiled module. */
  wasm?: WasmSource;
  /** Starts the WebAssembly in the host's own way, such as `(imports) => WXWebAssembly.instantiate(path, imports)`. */
  instantiate?: Instantiate;
  /** A binding of the native library, where there is no WebAssembly. */
  native?: NativeBinding;
}

type Build = 'marionet' | 'engine';

let started: { build: Build; done: Promise<void> } | undefined;
let memory: WebAssembly.Memory | undefined;

/** Whether this host runs the builds with SIMD. If not, such as before iOS 16.4, it needs the `-nosimd` files. */
export function hasSimd(): boolean {
  try {
    return WebAssembly.validate(new Uint8Array(SIMD_MODULE));
  } catch {
    return false;
  }
}

/** The size of the WebAssembly memory in bytes. It grows to the most that was ever in use. */
export function wasmMemoryBytes(): number {
  return memory?.buffer.byteLength ?? 0;
}

/** @internal `beside` gives the usual place of a build's file. */
export async function start(
  options: InitOptions,
  build: Build,
  beside: (simd: boolean) => URL,
): Promise<void> {
  const { wasm, instantiate, native } = checkObject(options);
  if ([wasm, instantiate, native].filter(Boolean).length > 1) {
    throw new MarionetError('invalid-argument', 'give only one of `wasm`, `instantiate` and `native`');
  }
  // The full builds do all that the engine's does, but not the other way round.
  if (build === 'engine' && !started && isConnected()) return;
  if (build === 'marionet' && started?.build === 'engine') {
    throw new MarionetError('invalid-argument', 'the engine build is in use already', {
      help: 'call the `init` of "marionet" first',
    });
  }
  started ??= {
    build,
    done: connectTo(options, build, beside).catch((error: unknown) => {
      // So that a failed download can be tried again.
      started = undefined;
      throw error;
    }),
  };
  return started.done;
}

async function connectTo(
  { wasm, instantiate, native }: InitOptions,
  build: Build,
  beside: (simd: boolean) => URL,
): Promise<void> {
  if (!isConnected()) Object.assign(platform, { decodeImage, readImage });
  if (native) {
    for (const name of ['call', 'addressOf'] as const)
      checkFunction((native as unknown as Record<string, unknown>)[name], `options.native.${name}`);
    connect(nativeShell(native));
    return;
  }
  const name = `${build}${instantiate || wasm || hasSimd() || typeof WebAssembly !== 'object' ? '' : '-nosimd'}.wasm`;
  try {
    const usual = async (imports: WebAssembly.Imports) => {
      // First, since it is what says that a host has no WebAssembly.
      const module = await compile(wasm ?? undefined, name, () => beside(hasSimd()));
      return WebAssembly.instantiate(module, imports);
    };
    const shell = await wasmShell(instantiate ? checkFunction(instantiate, 'options.instantiate') : usual);
    connect(shell);
    memory = shell.memory;
  } catch (cause) {
    const help = instantiate
      ? 'check the path, and that a host without SIMD gets a `-nosimd` file'
      : 'the host may be out of memory';
    const error =
      cause instanceof MarionetError
        ? cause
        : failure('device', `it could not be started: ${String(cause)}`, help, cause);
    throw error.place
      ? error
      : new MarionetError(error.kind, error.reason, { file: name, help: error.help, cause: error.cause });
  }
}
