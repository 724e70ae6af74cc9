// The entry for game engines: skeletons, atlases and dress-up on the engine's own textures.

import { start, type InitOptions } from './web/start.js';

export * from './api/engine.js';
export { hasSimd, wasmMemoryBytes } from './web/start.js';
export type { InitOptions } from './web/start.js';
export type { NativeBinding } from './core/shell.js';

/** Starts the core. Call it once before anything else; more calls do no harm. */
export function init(options: InitOptions = {}): Promise<void> {
  // Bundlers know these expressions, and copy the files.
  return start(options, 'engine', (simd) =>
    simd ? new URL('./engine.wasm', import.meta.url) : new URL('./engine-nosimd.wasm', import.meta.url),
  );
}
