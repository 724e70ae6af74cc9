// The options of `play`, which are all read before any is applied, so that a wrong one changes nothing.

import * as core from '../core/calls.js';
import { byte, flag, number, oneOf, optional, point, readMembers, type Reader } from './arguments.js';

const bit: Reader<number> = (value, place) => Number(flag(value, place));

const READERS = {
  track: (value: unknown, place: string) => optional(byte, value, place) ?? 0,
  loop: bit,
  speed: number,
  fade: number,
  easing: (value: unknown, place: string) => core.EASING.indexOf(oneOf(core.EASING)(value, place)),
  delay: number,
  time: number,
  range: point,
  endAfter: number,
  weight: number,
  additive: bit,
  reverse: bit,
  holdPrevious: bit,
  shortestRotation: bit,
  eventThreshold: number,
  attachmentThreshold: number,
  drawOrderThreshold: number,
  weightThreshold: number,
};

export const readSettings = (options: unknown) => readMembers(options, 'options', READERS);

export function applySettings(
  skeleton: number,
  entry: number,
  settings: Omit<ReturnType<typeof readSettings>, 'track'>,
): void {
  for (const [key, value] of Object.entries(settings)) {
    const setting = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`) as core.EntrySetting;
    if (typeof value === 'number') core.skeletonSetEntry(skeleton, entry, setting, value);
    else core.skeletonSetEntryRange(skeleton, entry, ...value);
  }
}
