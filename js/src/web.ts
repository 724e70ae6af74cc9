// The browser's entry: WebAssembly, and a WebGL2 painter.

import { start, type InitOptions } from './web/start.js';

export * from './api/index.js';
export type { NativeBinding } from './core/shell.js';
export { WebGlPainter } from './web/painter.js';
export type { PaintStats } from './web/painter.js';
export { hasSimd, wasmMemoryBytes } from './web/start.js';
export type { InitOptions } from './web/start.js';

/** Which build this is. */
export const build: 'wasm' | 'native' = 'wasm';

/** Loads the WebAssembly. Call it once before anything else; more calls do no harm. */
export function init(options: InitOptions = {}): Promise<void> {
  // Bundlers know these expressions, and copy the files.
  return start(options, 'marionet', (simd) =>
    simd ? new URL('./marionet.wasm', import.meta.url) : new URL('./marionet-nosimd.wasm', import.meta.url),
  );
}
