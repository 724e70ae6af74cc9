import type * as core from '../core/calls.js';
import { amount, readMembers, type Reader } from './arguments.js';

/** To the core, 0 stands for the default. */
export const bound: Reader<number> = (value, place) => Math.max(Math.floor(amount(value, place)), 1);

export const readLimits: Reader<Partial<core.Limits>> = (given, place) =>
  readMembers(given, place, {
    textureSide: bound,
    texturePixels: bound,
    canvasSide: bound,
    canvasPixels: bound,
    unpackedBytes: bound,
    memoryBytes: bound,
    count: bound,
    nesting: bound,
    animationSeconds: (value, at) => amount(value, at) || Number.MIN_VALUE,
  });
