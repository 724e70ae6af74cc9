// A picture's settings, to the core's struct and back.

import * as core from '../core/calls.js';
import * as read from './arguments.js';
import type { Placing, WornPicture } from './skeleton-values.js';
import type { Point } from './values.js';

const pivotOf: read.Reader<Point | 'anchor'> = (value, place) => {
  if (Array.isArray(value)) return read.point(value, place);
  if (typeof value === 'string' && value.toLowerCase() === 'anchor') return 'anchor';
  throw read.expected('a list of 2 numbers, or "anchor"', value, place);
};

const boxOf: read.Reader<Point> = (value, place) => {
  const size = read.point(value, place);
  if (size.every((side) => side > 0)) return size;
  throw read.expected('a width and a height above 0', value, place);
};

export function readPlacing(options: unknown): Partial<core.SwapOptions> {
  const { orNull } = read;
  const [name, flag] = [orNull(read.text), orNull(read.flag)];
  const given = read.readMembers(options, 'options', {
    attachment: name,
    fit: orNull(read.oneOf(core.FIT)),
    offset: orNull(read.point),
    rotation: orNull(read.number),
    scale: orNull(read.scale),
    rigid: flag,
    extend: flag,
    bone: name,
    pivot: orNull(pivotOf),
    before: name,
    after: name,
    box: orNull(boxOf),
  });
  const { attachment, scale, bone, pivot, before, after } = given;
  // To the core, a scale of nothing stands for 1.
  const LEAST = 2 ** -126;
  return {
    attachment,
    fit: given.fit ?? 'contain',
    offset: given.offset ?? [0, 0],
    rotation: given.rotation ?? 0,
    scale: scale?.every((axis) => axis === 0) ? [LEAST, LEAST] : (scale ?? [1, 1]),
    rigid: given.rigid ?? false,
    extend: given.extend ?? false,
    bone,
    before,
    after,
    boxSize: given.box ?? [0, 0],
    ...(pivot === 'anchor' ? { pivotKind: pivot } : pivot && { pivotKind: 'point', pivot }),
  };
}

export function wornPicture(worn: core.WornPicture, options: core.SwapOptions): WornPicture {
  const { fit, offset, rotation, scale, rigid, extend, bone, pivotKind, before, after, boxSize } = options;
  const placing: Placing = { fit, offset, rotation, scale, rigid, extend };
  if (bone !== null) placing.bone = bone;
  if (pivotKind !== 'none') placing.pivot = pivotKind === 'anchor' ? pivotKind : options.pivot;
  if (before !== null) placing.before = before;
  if (after !== null) placing.after = after;
  if (boxSize[0] > 0) placing.box = boxSize;
  return {
    item: worn.item,
    picture: worn.key,
    attachment: worn.attachment,
    overlay: worn.isOverlay,
    placing,
    size: worn.pictureSize,
    grip: worn.grip,
    matrix: worn.isShown ? worn.toSkeleton : null,
    bends: worn.bends,
  };
}
