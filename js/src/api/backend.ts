// The one seam between the API and a build of the Rust core. `rust/bridge` is the other side of it.

import { encode, expected } from './arguments.js';
import { MarionetError } from './error.js';
import type { Pixels } from './values.js';

/** A string is JSON. Bytes may be a view of WebAssembly memory, good until the next call. */
export type Reply = undefined | number | string | Uint8Array | Promise<Uint8Array>;

export interface Backend {
  readonly name: 'wasm' | 'native';
  readonly callNames: readonly string[];
  call(
    number: number,
    handle: number,
    index: number,
    generation: number,
    x: number,
    y: number,
    json?: string,
    bytes?: Uint8Array,
  ): Reply;
  /** The pixels of an image file as stored, for the load with this handle. */
  decodeImage(file: Uint8Array, load: number): Promise<Pixels>;
  /** The pixels of an `ImageBitmap`, a canvas or the like. */
  readImage(image: object): Promise<Pixels>;
  /** What the base of an `Assets` stands for. */
  locate(base: string | URL): { folder: string } | { server: URL };
  fetch(url: URL): Promise<Response>;
}

/** Where a node is: its scene's handle, and its index and generation there. */
export interface NodeAddress {
  readonly scene: { readonly handle: number };
  readonly index: number;
  readonly generation: number;
}

let connected: Backend | undefined;
const numbers = new Map<string, number>();

export function connect(chosen: Backend): void {
  if (connected) {
    throw new MarionetError('invalid-argument', `the ${connected.name} build is in use already`, {
      help: 'import either "marionet/web" or "marionet/node" in one program, not both',
    });
  }
  chosen.callNames.forEach((name, number) => numbers.set(name, number));
  connected = chosen;
}

export function backend(): Backend {
  if (connected) return connected;
  throw new MarionetError('invalid-argument', 'Marionet has not started', {
    help: 'call `await init()` first',
  });
}

function numberOf(name: string): number {
  return numbers.get(name) ?? numbers.size;
}

function parse(reply: Reply): unknown {
  return typeof reply === 'string' ? JSON.parse(reply) : reply;
}

/** A call with named arguments. A `Resource` among them stands for its handle. */
export function call(name: string, handle: number, named?: object, bytes?: Uint8Array): unknown {
  return parse(backend().call(numberOf(name), handle, 0, 0, 0, 0, named && encode(named), bytes));
}

/** A call with plain numbers. */
export function callWith(name: string, handle: number, x: number, y: number, named?: object): unknown {
  checkNumbers(x, y);
  return parse(backend().call(numberOf(name), handle, 0, 0, x, y, named && encode(named)));
}

export function callNode(name: string, node: NodeAddress, x: number, y: number, named?: object): unknown {
  checkNumbers(x, y);
  const { scene, index, generation } = node;
  return parse(backend().call(numberOf(name), scene.handle, index, generation, x, y, named && encode(named)));
}

/** WebAssembly would take anything for a number, and Node-API would not. */
function checkNumbers(x: unknown, y: unknown): void {
  if (typeof x !== 'number') throw expected('a number', x);
  if (typeof y !== 'number') throw expected('a number', y);
}
