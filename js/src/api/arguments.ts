// Checks on arguments that TypeScript itself uses. The Rust side checks the rest.

import { MarionetError } from './error.js';

/** The error for an argument that is not what was `wanted`, such as "a Frame". */
export function expected(wanted: string, found: unknown, place?: string): MarionetError {
  return new MarionetError('invalid-argument', `expected ${wanted}, found ${describe(found)}`, { place });
}

/** The error for `new` on a class whose objects only Marionet makes. */
export function notConstructible(): MarionetError {
  return new MarionetError('invalid-argument', 'this class is not made with `new`', {
    help: 'its objects come from the methods of `Assets` and `Scene`',
  });
}

/** `given`, which must be an object of named values. */
export function checkObject<T extends object>(given: T, place = 'options'): T {
  if (classOf(given) === 'Object') return given;
  throw expected('an object', given, place);
}

export function checkFunction(given: unknown, place: string): void {
  if (typeof given !== 'function') throw expected('a function', given, place);
}

export function bytesOf(data: ArrayBuffer | ArrayBufferView): Uint8Array {
  try {
    if (data instanceof ArrayBuffer) return new Uint8Array(data);
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  } catch (cause) {
    throw new MarionetError('invalid-argument', 'the bytes have been transferred away', { cause });
  }
  throw expected('bytes: an ArrayBuffer or a typed array', data);
}

/** Arguments as JSON. What JSON would drop or change, such as `NaN`, is named, for the Rust side to refuse. */
export function encode(value: unknown): string {
  try {
    return JSON.stringify(value ?? null, keepMeaning);
  } catch (cause) {
    if (cause instanceof MarionetError) throw cause;
    const reason = cause instanceof Error ? cause.message.split('\n', 1).join() : describe(cause);
    throw new MarionetError('invalid-argument', `the arguments are not plain data: ${reason}`, { cause });
  }
}

function keepMeaning(_key: string, value: unknown): unknown {
  if (value === undefined || value === null || typeof value === 'boolean') return value;
  // Half of a surrogate pair is not Unicode.
  if (typeof value === 'string') return value.replace(/\p{Surrogate}/gu, '\ufffd');
  const isPlain = Number.isFinite(value) || Array.isArray(value) || classOf(value) === 'Object';
  return isPlain ? value : { $foreign: describe(value) };
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'a list';
  return classOf(value) === 'Object' ? 'an object' : `an instance of ${classOf(value)}`;
}

/** The built-in class, which is `Object` for all that a script defines. */
function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}
