// The browser's entry: WebAssembly, and a WebGL2 painter.

import { connect } from './api/backend.js';
import { startWasm, type WasmSource } from './web/wasm.js';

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
export function init({ wasm }: { wasm?: WasmSource } = {}): Promise<void> {
  starting ??= startWasm(wasm ?? new URL('./marionet.wasm', import.meta.url))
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

/** The size of the WebAssembly memory in bytes. It grows to the most that was ever in use. */
export function wasmMemoryBytes(): number {
  return memory?.buffer.byteLength ?? 0;
}
