// The two ways to the core: the JSB binding on native platforms, and WebAssembly everywhere else.

import { hasSimd, init, type NativeBinding } from './core.mjs';

/** What native/marionet-jsb.cpp puts on the global object. */
const globals = globalThis as { marionetNative?: NativeBinding };

export async function connect(loadWasm: (hasSimd: boolean) => Promise<ArrayBuffer>): Promise<void> {
  if (globals.marionetNative) return init({ native: globals.marionetNative });
  // `sys.Feature.WASM` says yes on iOS, which has none.
  if (typeof WebAssembly === 'undefined') {
    throw new Error('this platform has no WebAssembly, and the game was built without the native plug-in');
  }
  return init({ wasm: await loadWasm(hasSimd()) });
}
