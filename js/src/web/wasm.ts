// The shell over WebAssembly. `rust/wasm` has the exports.

import { MarionetError } from '../api/error.js';
import type { Block, Shell } from '../core/shell.js';
import { failure } from './compile.js';

/** Gives an instance, an object with one as `instance`, or its exports. */
export type Instantiate = (imports: WebAssembly.Imports) => object | Promise<object>;

interface Exports {
  memory: WebAssembly.Memory;
  start(): void;
  enter(number: number, slots: number): number;
  mn_script_call(number: number, slots: number): number;
  explain_trap(): number;
  allocate(length: number): number;
  release(start: number, length: number): void;
}

class WasmBlock implements Block {
  readonly high = 0;
  readonly low: number;
  #bytes = new Uint8Array();
  #length: number;
  #buffer: ArrayBuffer | undefined;

  constructor(
    readonly wasm: Exports,
    readonly heap: { buffer: ArrayBuffer },
    length: number,
  ) {
    this.low = length < 2 ** 31 ? wasm.allocate(length) : 0;
    if (this.low === 0) throw new MarionetError('limit-exceeded', `there is no memory for ${length} bytes`);
    heap.buffer = wasm.memory.buffer;
    this.#length = length;
  }

  get bytes(): Uint8Array {
    if (this.#buffer !== this.heap.buffer) {
      this.#buffer = this.heap.buffer;
      // Addresses above 2 GiB are negative.
      this.#bytes = new Uint8Array(this.#buffer, this.low >>> 0, this.#length);
    }
    return this.#bytes;
  }

  free(): void {
    this.wasm.release(this.low, this.#length);
    this.#length = 0;
    this.#buffer = undefined;
  }
}

/** @internal */
export async function wasmShell(instantiate: Instantiate): Promise<Shell & { memory: WebAssembly.Memory }> {
  // A trap leaves the Rust stack as deep as it was. Caught here, inside `enter`, that function's return puts it back.
  function guard(number: number, slots: number): number {
    try {
      return wasm.mn_script_call(number, slots);
    } catch {
      return wasm.explain_trap();
    }
  }
  const wasm = exportsOf(await instantiate({ marionet: { guard } }));
  const { memory } = wasm;
  wasm.start();
  /** The memory's buffer as of the last call, since asking for it is slow. */
  const heap = { buffer: memory.buffer };
  return {
    name: 'wasm',
    memory,
    call(number, low) {
      const status = wasm.enter(number, low);
      heap.buffer = memory.buffer;
      return status;
    },
    allocate: (length) => new WasmBlock(wasm, heap, length),
    lend(given) {
      // A draw list or other view of this memory would be cut loose if making room grew it.
      const bytes = given.buffer === heap.buffer ? given.slice() : given;
      const block = new WasmBlock(wasm, heap, bytes.length);
      block.bytes.set(bytes);
      return block;
    },
    view: ({ low }, length) => new Uint8Array(heap.buffer, length === 0 ? 0 : low >>> 0, length),
  };
}

function exportsOf(started: unknown): Exports {
  type Holder = Partial<Exports> & { instance?: Holder; exports?: Holder };
  const instance = (started as Holder | undefined)?.instance ?? (started as Holder | undefined);
  const wasm = instance?.exports ?? instance;
  if (wasm?.mn_script_call && wasm.enter) return wasm as Exports;
  throw failure(
    'unsupported',
    "it is another program's WebAssembly",
    'use a file of the package that this script came from',
  );
}
