// Passing arguments to the core and reading its results, for the generated functions of `calls.ts`.
//
// One block of scratch memory serves every call. It starts with eight bytes for each argument, and the structs and
// strings that those point to follow. Offsets here are from its start.

import { MarionetError, type ErrorKind } from '../api/error.js';
import * as calls from './calls.js';
import type { Address, Block, Shell } from './shell.js';
import { BYTES_IN_A_UNIT, decode, encodeInto } from './utf8.js';

export type { Address };

/** Where the arguments go for the calls that are made while another's results are read. */
const SIDE_SLOTS = 96;
const SLOTS_END = 128;
const SCRATCH_BYTES = 16_384;
/** Strings get blocks of their own past this, so that a call's structs always fit. */
const TEXT_END = SCRATCH_BYTES - 2048;
const FINGERPRINT_CALL = 0x3fffffff;

let shell: Shell | undefined;
let scratch: Block;
let bytes: Uint8Array;
let view: DataView;
let used = 0;
/** What did not fit the scratch memory. */
const overflow: Block[] = [];

/** Whether pointers have 64 bits. */
export let isWide = false;

export function connect(chosen: Shell): void {
  if (shell) {
    throw new MarionetError('invalid-argument', `the ${shell.name} build is in use already`, {
      help: 'import only one of "marionet/web", "marionet/node" and "marionet/engine" in a program',
    });
  }
  if (chosen.call(FINGERPRINT_CALL, 0, 0) !== calls.FINGERPRINT) {
    throw new MarionetError(
      'unsupported',
      `the ${chosen.name} build is of another version than this script`,
      {
        help: 'take both from one copy of the package',
      },
    );
  }
  isWide = chosen.call(FINGERPRINT_CALL - 1, 0, 0) === 8;
  scratch = chosen.allocate(SCRATCH_BYTES);
  shell = chosen;
}

export const isConnected = (): boolean => shell !== undefined;

export function currentShell(): Shell {
  if (shell) return shell;
  throw new MarionetError('invalid-argument', 'Marionet has not started', {
    help: 'call `await init()` first',
  });
}

/** WebAssembly's memory may have grown. */
function refresh(): void {
  if (bytes === scratch.bytes) return;
  bytes = scratch.bytes;
  view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function freeOverflow(): void {
  while (overflow.length > 0) overflow.pop()?.free();
}

export function begin(): void {
  currentShell();
  freeOverflow();
  refresh();
  used = SLOTS_END;
}

export function invoke(number: number): void {
  const status = currentShell().call(number, scratch.low, scratch.high);
  freeOverflow();
  refresh();
  if (status !== 0) throw lastError();
}

function lastError(): MarionetError {
  const { status, reason, file, place, help } = calls.errorGetInfo();
  const kind = status === 'stale-handle' ? 'disposed' : (status as ErrorKind);
  return new MarionetError(kind, reason ?? '', { file, place, help });
}

export const getU8 = (at: number): number => view.getUint8(at);
export const getU32 = (at: number): number => view.getUint32(at, true);
export const getI32 = (at: number): number => view.getInt32(at, true);
export const getU64 = (at: number): number => getU32(at) + 2 ** 32 * getU32(at + 4);
export const getF64 = (at: number): number => view.getFloat64(at, true);

/** With the fewest digits that give the same float, so that 0.1 comes back as it went in. */
export function getF32(at: number): number {
  const exact = view.getFloat32(at, true);
  for (let digits = 6; digits < 10 && exact % 1 !== 0; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
  return exact;
}

export const setU8 = (at: number, value: number): void => view.setUint8(at, value);
export const setU32 = (at: number, value: number): void =>
  view.setUint32(at, Math.min(value, 2 ** 32 - 1), true);
export const setI32 = (at: number, value: number): void => view.setInt32(at, value, true);
export const setF32 = (at: number, value: number): void => view.setFloat32(at, value, true);
export const setF64 = (at: number, value: number): void => view.setFloat64(at, value, true);

export function setU64(at: number, value: number): void {
  setU32(at, value % 2 ** 32);
  setU32(at + 4, value / 2 ** 32);
}

/** Writes the address that lies `offset` bytes after `start`. */
export function writeAddress(to: DataView, at: number, start: Address | null, offset = 0): void {
  const low = start?.low ?? 0;
  const sum = (low + offset) | 0;
  to.setInt32(at, sum, true);
  if (isWide) to.setInt32(at + 4, (start?.high ?? 0) + (low < 0 && sum >= 0 ? 1 : 0), true);
}

export function setAddress(at: number, address: Address | null): void {
  writeAddress(view, at, address);
}

export function getAddress(at: number): Address {
  return readAddress(view, at);
}

function readAddress(from: DataView, at: number): Address {
  return { low: from.getInt32(at, true), high: isWide ? from.getInt32(at + 4, true) : 0 };
}

/** Points the pointer at `at` to zeroed scratch memory, and returns where that is. */
export function pointToRoom(at: number, length: number): number {
  const start = used;
  used += (length + 7) & ~7;
  for (let word = start; word < used; word += 4) view.setInt32(word, 0);
  writeAddress(view, at, scratch, start);
  return start;
}

/** The same for a struct that starts with its size. */
export function pointToStruct(at: number, size: number): number {
  const start = pointToRoom(at, size);
  setU32(start, size);
  return start;
}

function keep(block: Block): Block {
  overflow.push(block);
  refresh();
  return block;
}

/** A block with the string and its zero byte. */
function textBlock(text: string): Block {
  const block = keep(currentShell().allocate(BYTES_IN_A_UNIT * text.length + 1));
  encodeInto(text, block.bytes, 0);
  return block;
}

export function setText(at: number, text: string | null): void {
  const most = BYTES_IN_A_UNIT * (text?.length ?? 0) + 1;
  if (text === null) setAddress(at, null);
  else if (used + most > TEXT_END) setAddress(at, textBlock(text));
  else encodeInto(text, bytes, pointToRoom(at, most));
}

/** Sets a list and, in the next slot, its count. */
export function setTexts(at: number, texts: readonly string[]): void {
  const [width, blocks] = [isWide ? 8 : 4, texts.map(textBlock)];
  const table = keep(currentShell().allocate(width * texts.length));
  const entries = new DataView(table.bytes.buffer, table.bytes.byteOffset, table.bytes.length);
  blocks.forEach((block, index) => writeAddress(entries, width * index, block));
  setAddress(at, table);
  setF64(at + 8, texts.length);
}

export function setBytes(at: number, given: Uint8Array): void {
  setList(at, given, 1);
}

export function setList(at: number, list: ArrayBufferView, itemSize: number): void {
  const { buffer, byteOffset, byteLength } = list;
  setAddress(at, keep(currentShell().lend(new Uint8Array(buffer, byteOffset, byteLength))));
  setF64(at + 8, byteLength / itemSize);
}

function callAside(number: number): void {
  currentShell().call(number, (scratch.low + SIDE_SLOTS) | 0, scratch.high + carry());
  refresh();
}

const carry = (): number => (scratch.low < 0 && scratch.low + SIDE_SLOTS >= 0 ? 1 : 0);

/** The core's bytes at an address: in WebAssembly a view, good until the next call, and natively a copy. */
export function bytesAt(address: Address, length: number): Uint8Array {
  const current = currentShell();
  if (current.view) return current.view(address, length);
  const copy = current.allocate(length);
  setAddress(SIDE_SLOTS, address);
  setAddress(SIDE_SLOTS + 8, copy);
  setF64(SIDE_SLOTS + 16, length);
  callAside(calls.SCRIPT_COPY);
  return copy.bytes;
}

function textAt(address: Address): string | null {
  if (address.low === 0 && address.high === 0) return null;
  setAddress(SIDE_SLOTS, address);
  writeAddress(view, SIDE_SLOTS + 8, scratch, SIDE_SLOTS + 24);
  callAside(calls.SCRIPT_TEXT_LENGTH);
  const length = getU32(SIDE_SLOTS + 24);
  return length === 0 ? '' : decode(bytesAt(address, length));
}

export const getText = (at: number): string | null => textAt(getAddress(at));

export function getTexts(at: number): string[] {
  const width = isWide ? 8 : 4;
  const count = getU32(at + width);
  const table = new DataView(bytesAt(getAddress(at), width * count).slice().buffer);
  return Array.from({ length: count }, (_, index) => textAt(readAddress(table, width * index)) ?? '');
}

/** Lends `use` a block, and frees it afterwards. */
export function withBlock<T>(length: number, use: (block: Block) => T): T {
  const block = currentShell().allocate(length);
  try {
    return use(block);
  } finally {
    block.free();
  }
}

/** The bytes of a list, from a call that fills a buffer and returns the count. */
export function fetchList(
  itemSize: number,
  fill: (room: Address | null, capacity: number) => number,
): ArrayBuffer {
  const count = fill(null, 0);
  return withBlock(itemSize * count, (block) => {
    fill(block, count);
    return (currentShell().view ? block.bytes.slice() : block.bytes).buffer as ArrayBuffer;
  });
}
