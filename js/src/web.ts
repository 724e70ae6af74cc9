// The browser's entry: WebAssembly, and a WebGL2 painter.

import { checkObject } from './api/arguments.js';
import { connect } from './api/backend.js';
import { compile, type WasmSource } from './web/compile.js';
import { startWasm } from './web/wasm.js';

export * from './api/index.js';
export { WebGlPainter } from './web/painter.js';
export type { PaintStats } from './web/painter.js';

/** Which build this is. */
export const build: 'wasm' | 'native' = 'wasm';

let starting: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;

/**
 * Loads the WebAssembly. Call it once before anything else; more calls do no harm. `wasm` says where
 * `marionet.wasm` is, if not beside this module.
 */
export async function init(options: { wasm?: WasmSource } = {}): Promise<void> {
  const { wasm } = checkObject(options);
  starting ??= compile(wasm ?? undefined, besideThisModule)
    .then(startWasm)
    .then((started) => {
      connect(started);
      memory = started.memory;
    })
    .catch((error: unknown) => {
      // So that a failed download can be tried again.
      starting = undefined;
      throw error;
    });
  return starting;
}

/** Bundlers know this expression, and copy the file. */
function besideThisModule(): URL | undefined {
  try {
    return new URL('./marionet.wasm', import.meta.url);
  } catch {
    // A bundle that is not a module has no `import.meta`.
    return undefined;
  }
}

/** The size of the WebAssembly memory in bytes. It grows to the most that was ever in use. */
export function wasmMemoryBytes(): number {
  return memory?.buffer.byteLength ?? 0;
}
