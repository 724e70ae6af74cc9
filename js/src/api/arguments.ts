// Checking arguments. Every fault names its place, such as `options.position[0]`.
//
// Numbers and flags may be text, as a form's fields are, and a name may be a number.

import * as core from '../core/calls.js';
import { MarionetError } from './error.js';
import type { Point, Rect, Rgba } from './values.js';

export type Reader<T> = (value: unknown, place: string) => T;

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

export const isAbsent = (value: unknown): value is null | undefined => value === undefined || value === null;

/** What `read` makes of the value, or `null` if it is absent. */
export function optional<T>(read: Reader<T>, value: unknown, place: string): T | null {
  return isAbsent(value) ? null : read(value, place);
}

/** A member that must be there. `place` is that of its object. */
export function required<T>(read: Reader<T>, value: unknown, key: string, place?: string): T {
  if (isAbsent(value)) throw new MarionetError('invalid-argument', `"${key}" is missing`, { place });
  return read(value, place ? `${place}.${key}` : key);
}

/** Runs a call of the core's, and lays any refusal on the argument at `place`. */
export function blaming<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof MarionetError) || error.file || error.place || error.kind === 'disposed')
      throw error;
    const kind = error.kind === 'malformed' ? 'invalid-argument' : error.kind;
    throw new MarionetError(kind, error.reason, { place, help: error.help });
  }
}

/** `given`, which must be an object of named values. */
export function checkObject<T>(given: T, place = 'options'): T & object {
  if (classOf(given) === 'Object') return given as T & object;
  throw expected('an object', given, place);
}

/** What `readers` make of an object's members, in its order. Any other key is refused, and `undefined` left out. */
export function readMembers<Readers extends Record<string, Reader<unknown>>>(
  given: unknown,
  place: string,
  readers: Readers,
): { [Key in keyof Readers]?: ReturnType<Readers[Key]> } {
  const [known, members] = [Object.keys(readers), Object.entries(checkObject(given, place))];
  const read: Record<string, unknown> = {};
  for (const [key, value] of members) {
    if (value === undefined) continue;
    if (!known.includes(key)) refuseKey(key, known, `${place}.${key}`);
    read[key] = readers[key]?.(value, `${place}.${key}`);
  }
  return read as never;
}

function refuseKey(key: string, known: string[], place: string): void {
  try {
    core.scriptRefuseName('key', key, known);
  } catch (error) {
    const { reason, help } = error as MarionetError;
    throw new MarionetError('invalid-argument', reason, { place, help });
  }
}

/** For `readMembers`: `null` is passed on. */
export const orNull =
  <T>(read: Reader<T>): Reader<T | null> =>
  (value, place) =>
    optional(read, value, place);

export function checkFunction<T>(given: T, place: string): T {
  if (typeof given === 'function') return given;
  throw expected('a function', given, place);
}

/** For calls that a frame makes. The core refuses what is not finite. */
export function plainNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  throw expected('a number', value);
}

export function number(value: unknown, place?: string): number {
  const read = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  if (typeof read === 'number' && Number.isFinite(Math.fround(read))) return read;
  throw expected('a number', value, place);
}

/** A size, a limit or a budget. */
export function amount(value: unknown, place: string): number {
  const read = number(value, place);
  if (read >= 0) return read;
  throw expected('0 or more', value, place);
}

export function whole(value: unknown, place: string, least: number, most: number): number {
  const read = number(value, place);
  if (Number.isInteger(read) && read >= least && read <= most) return read;
  throw expected(`a whole number from ${least} to ${most}`, value, place);
}

export const count: Reader<number> = (value, place) => whole(value, place, 0, 2 ** 31 - 1);
export const byte: Reader<number> = (value, place) => whole(value, place, 0, 255);

export function flag(value: unknown, place: string): boolean {
  if (typeof value === 'boolean') return value;
  const word = typeof value === 'string' ? value.toLowerCase() : '';
  if (word === 'true' || word === 'false') return word === 'true';
  if (Number.isFinite(word.trim() ? Number(word) : value)) return Number(value) !== 0;
  throw expected('true or false', value, place);
}

export function text(value: unknown, place: string): string {
  if (Number.isFinite(value)) return String(value);
  // To C, a zero would end it.
  if (typeof value === 'string' && !value.includes('\0')) return value;
  throw expected('a string', value, place);
}

/** One of `words`, in any letter case. */
export function oneOf<Word extends string>(words: readonly Word[]): Reader<Word> {
  return (value, place) => {
    const found = words.find((word) => word === text(value, place).toLowerCase());
    if (found) return found;
    throw expected(`one of ${words.join(', ')}`, value, place);
  };
}

export function list<T>(read: Reader<T>, value: unknown, place: string): T[] {
  if (Array.isArray(value)) return Array.from(value, (item, index) => read(item, `${place}[${index}]`));
  throw expected('a list', value, place);
}

export function numbers(length: number, value: unknown, place: string): number[] {
  if (Array.isArray(value) && value.length === length) return list(number, value, place);
  throw expected(`a list of ${length} numbers`, value, place);
}

export const point: Reader<Point> = (value, place) => numbers(2, value, place) as never;
export const rect: Reader<Rect> = (value, place) => numbers(4, value, place) as never;

/** One number for both axes, or one for each. */
export const scale: Reader<Point> = (value, place) =>
  Array.isArray(value) ? point(value, place) : [number(value, place), number(value, place)];

export function color(value: unknown, place: string): Rgba {
  if (!Array.isArray(value)) return blaming(place, () => core.colorParse(text(value, place)));
  if (value.length !== 3 && value.length !== 4)
    throw expected('3 or 4 whole numbers from 0 to 255', value, place);
  const [red = 0, green = 0, blue = 0, alpha = 255] = list(byte, value, place);
  return [red, green, blue, alpha];
}

export function bytesOf(data: unknown): Uint8Array {
  try {
    if (isBuffer(data)) return new Uint8Array(data);
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  } catch (cause) {
    throw new MarionetError('invalid-argument', 'the bytes have been transferred away', { cause });
  }
  throw expected('bytes: an ArrayBuffer or a typed array', data);
}

/** A mini game's file system gives buffers of another realm, which `instanceof` does not know. */
export const isBuffer = (data: unknown): data is ArrayBuffer => classOf(data) === 'ArrayBuffer';

/** An outfit or an item as the text of its file. What JSON would drop or change, such as `NaN`, is refused. */
export function outfitText(value: unknown, place: string): string {
  function keepMeaning(key: string, part: unknown): unknown {
    const isPlain = isAbsent(part) || ['String', 'Boolean', 'Array', 'Object'].includes(classOf(part));
    if (isPlain || Number.isFinite(part)) return part;
    throw expected('plain data', part, `${place}, at "${key}"`);
  }
  try {
    return JSON.stringify(checkObject(value, place), keepMeaning);
  } catch (cause) {
    if (cause instanceof MarionetError) throw cause;
    throw new MarionetError('invalid-argument', 'it is not plain data, or holds itself', { place, cause });
  }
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
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}
