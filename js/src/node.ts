// Node's entry: the native addon, and the CPU painter.

import { checkObject } from './api/arguments.js';
import { loadAddon } from './node/addon.js';

export * from './api/index.js';
export { render } from './node/render.js';
export type { RenderOptions } from './node/render.js';

/** Which build this is. */
export const build: 'wasm' | 'native' = 'native';

loadAddon();

/** The addon is ready once it is imported. This is here so that a browser's script runs unchanged. */
export const init: (options?: { wasm?: unknown }) => Promise<void> = (options = {}) =>
  Promise.resolve().then(() => void checkObject(options));
