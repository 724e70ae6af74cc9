// The back end over WebAssembly. `rust/wasm` has the exports.

import type { Backend, Reply } from '../api/backend.js';
import { describedError, MarionetError } from '../api/error.js';
import { parseUrl } from '../api/loader.js';
import { failure } from './compile.js';
import { decodeImage, readImage } from './images.js';

interface Exports {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  start(): number;
  reserve_json(length: number): number;
  reserve_bytes(length: number): number;
  call(
    number: number,
    handle: number,
    index: number,
    generation: number,
    x: number,
    y: number,
    jsonLength: number,
  ): number;
  explain_trap(): number;
  reply_number(): number;
  reply_start(): number;
  reply_length(): number;
}

const ReplyKind = { nothing: 0, number: 1, json: 2, bytes: 3, failure: 4 };
/** The most bytes of UTF-8 that one unit of a JavaScript string takes. */
const BYTES_IN_A_UNIT = 3;

/** @internal */
export async function startWasm(
  module: WebAssembly.Module,
): Promise<Backend & { memory: WebAssembly.Memory }> {
  const wasm = await instantiate(module);
  const { memory } = wasm;
  const stackTop: unknown = wasm.__stack_pointer.value;
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

  // Addresses above 2 GiB come back negative.
  const view = (start: number, length: number) => new Uint8Array(memory.buffer, start >>> 0, length >>> 0);

  function room(start: number, length: number): Uint8Array {
    if (start === 0) throw new MarionetError('limit-exceeded', `there is no memory for ${length} bytes`);
    return view(start, length);
  }

  function write(json: string): number {
    const most = json.length * BYTES_IN_A_UNIT;
    return encoder.encodeInto(json, room(wasm.reserve_json(most), most)).written;
  }

  function read(kind: number): Reply {
    if (kind === ReplyKind.nothing) return undefined;
    if (kind === ReplyKind.number) return wasm.reply_number();
    const bytes = view(wasm.reply_start(), wasm.reply_length());
    if (kind === ReplyKind.failure) throw describedError(decoder.decode(bytes));
    return kind === ReplyKind.json ? decoder.decode(bytes) : bytes;
  }

  return {
    name: 'wasm',
    memory,
    callNames: JSON.parse(read(wasm.start()) as string) as string[],
    call(number, handle, index, generation, x, y, json, bytes) {
      // A draw list or other view of this memory would be cut loose if making room grew it.
      const input = bytes?.buffer === memory.buffer ? bytes.slice() : bytes;
      const jsonLength = json === undefined ? 0 : write(json);
      if (input) room(wasm.reserve_bytes(input.length), input.length).set(input);
      let kind;
      try {
        kind = wasm.call(number, handle, index, generation, x, y, jsonLength);
      } catch {
        // A trap leaves the Rust stack as deep as it was.
        wasm.__stack_pointer.value = stackTop;
        kind = wasm.explain_trap();
      }
      return read(kind);
    },
    decodeImage,
    readImage,
    locate: (base) => ({
      server: parseUrl(base, typeof document === 'object' ? document.baseURI : pageUrl()),
    }),
    fetch: (url) => fetch(url),
  };
}

/** A worker has a location, and other hosts may have none. */
function pageUrl(): string | undefined {
  return typeof location === 'object' ? location.href : undefined;
}

async function instantiate(module: WebAssembly.Module): Promise<Exports> {
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === 'explain_trap')) {
    const help = 'use the "marionet/marionet.wasm" of the package that this script came from';
    throw failure('unsupported', "it is another program's WebAssembly", help);
  }
  const instance = await WebAssembly.instantiate(module).catch((cause: unknown) => {
    throw failure(
      'device',
      `it could not be started: ${String(cause)}`,
      'the host may be out of memory',
      cause,
    );
  });
  return instance.exports as unknown as Exports;
}
