// The box round the chosen picture: where it is on the stage, and what dragging each of its handles does.

import type { Point, Skeleton } from 'marionet';

import { byId } from '../dom.js';
import type { Part, Studio } from '../studio.js';

type Adjustment = Parameters<Skeleton['adjustPicture']>[2];

/** Gives the change that brings the picture to follow the pointer. With `isExact`, Shift is down. */
export type Drag = (to: Point, isExact: boolean) => Adjustment;

/** Places are on the stage, in CSS pixels. */
export interface Box {
  readonly part: Part;
  /** From the skeleton's space. */
  readonly fromSkeleton: DOMMatrix;
  /** From the picture's pixels. */
  readonly fromPicture: DOMMatrix;
  /** Clockwise from the picture's top left. */
  readonly corners: readonly Point[];
  readonly grip: Point;
  /** The middle of an edge, and the knob that stands off it. It is the top edge if that leaves the knob in sight. */
  readonly stalk: readonly [Point, Point];
}

const STALK_PIXELS = 30;
/** How near a pointer must come to a handle. */
const REACH_PIXELS = { mouse: 9, touch: 22 };
const SNAP_DEGREES = 15;
/** A drag cannot scale a picture to nothing, from where no drag would bring it back. */
const LEAST_FACTOR = 0.02;

export function through(matrix: DOMMatrix, [x, y]: Point): Point {
  const point = matrix.transformPoint({ x, y });
  return [point.x, point.y];
}

export const minus = (to: Point, from: Point): Point => [to[0] - from[0], to[1] - from[1]];
export const distance = (one: Point, other: Point): number => Math.hypot(...minus(one, other));
const area = ({ a, b, c, d }: DOMMatrix): number => a * d - b * c;

/** From a skeleton's space to the stage. */
export function stageMatrix({ viewport }: Studio, skeleton: Skeleton): DOMMatrix {
  return viewport.camera.matrix.multiply(new DOMMatrix([...skeleton.toScene()]));
}

/** Nothing, unless the chosen picture is to be seen. */
export function boxOf(studio: Studio, part = studio.part): Box | undefined {
  if (!part?.worn.matrix) return undefined;
  const fromSkeleton = stageMatrix(studio, part.actor.skeleton);
  const fromPicture = fromSkeleton.multiply(new DOMMatrix([...part.worn.matrix]));
  if (!(Math.abs(area(fromPicture)) > 0)) return undefined;
  const [width, height] = part.worn.size;
  const at = (x: number, y: number) => through(fromPicture, [x * width, y * height]);
  const stalkAt = (x: number, y: number): Box['stalk'] => {
    const [edge, out] = [at(x, y), minus(at(x, y), at(0.5, 0.5))];
    const stretch = STALK_PIXELS / Math.hypot(...out);
    return [edge, [edge[0] + stretch * out[0], edge[1] + stretch * out[1]]];
  };
  const isOnStage = ([, knob]: Box['stalk']) =>
    studio.viewport.camera.size.every(
      (side, axis) => Math.abs((knob[axis] ?? 0) - side / 2) < side / 2 - REACH_PIXELS.mouse,
    );
  const stalks = [stalkAt(0.5, 0), stalkAt(1, 0.5), stalkAt(0, 0.5), stalkAt(0.5, 1)];
  return {
    part,
    fromSkeleton,
    fromPicture,
    corners: [at(0, 0), at(1, 0), at(1, 1), at(0, 1)],
    grip: through(fromPicture, part.worn.grip),
    stalk: stalks.find(isOnStage) ?? stalkAt(0.5, 0),
  };
}

export function contains({ fromPicture, part }: Box, place: Point): boolean {
  const [[x, y], [width, height]] = [through(fromPicture.inverse(), place), part.worn.size];
  return x >= 0 && x <= width && y >= 0 && y <= height;
}

export function handleAt(box: Box, place: Point, isTouch: boolean): 'move' | 'turn' | 'scale' | undefined {
  const reach = isTouch ? REACH_PIXELS.touch : REACH_PIXELS.mouse;
  const toCorner = Math.min(...box.corners.map((corner) => distance(corner, place)));
  const toKnob = distance(box.stalk[1], place);
  if (toKnob <= Math.min(reach, toCorner)) return 'turn';
  if (!contains(box, place)) return toCorner <= reach ? 'scale' : undefined;
  // The corners of a small picture must leave its middle free.
  const [first = place, , opposite = place] = box.corners;
  return toCorner <= Math.min(reach, distance(first, opposite) / 4) ? 'scale' : 'move';
}

/** A move by a distance on the stage. */
export function moveBy({ fromSkeleton }: Box, by: Point): Adjustment {
  const toSkeleton = fromSkeleton.inverse();
  return { move: minus(through(toSkeleton, by), through(toSkeleton, [0, 0])) };
}

/** A turn by degrees clockwise on the stage. The stage's y is down, so only a mirrored skeleton has a positive area. */
export function turnBy({ fromSkeleton }: Box, degrees: number): Adjustment {
  return { turn: area(fromSkeleton) < 0 ? degrees : -degrees };
}

export function startDrag(box: Box, handle: 'move' | 'turn' | 'scale', from: Point): Drag {
  return { move: moving, turn: turning, scale: scaling }[handle](box, from);
}

function moving(box: Box, from: Point): Drag {
  let last = from;
  return (to) => {
    const by = minus(to, last);
    last = to;
    return moveBy(box, by);
  };
}

function turning(box: Box, from: Point): Drag {
  const bearing = (place: Point) => {
    const [across, down] = minus(place, box.grip);
    return (Math.atan2(down, across) * 180) / Math.PI;
  };
  let turned = 0;
  return (to, isExact) => {
    const free = bearing(to) - bearing(from);
    const wanted = isExact ? SNAP_DEGREES * Math.round(free / SNAP_DEGREES) : free;
    const by = wanted - turned;
    turned = wanted;
    return turnBy(box, by - 360 * Math.round(by / 360));
  };
}

function scaling({ fromPicture, part }: Box, from: Point): Drag {
  const toPicture = fromPicture.inverse();
  const arm = (place: Point) => minus(through(toPicture, place), part.worn.grip);
  const [startX, startY] = arm(from);
  // A corner that is in line with the grip says nothing of that axis.
  const ratio = (now: number, start: number) =>
    Math.abs(start) < 1 ? 1 : Math.max(now / start, LEAST_FACTOR);
  let scaled: Point = [1, 1];
  return (to, isExact) => {
    const [x, y] = arm(to);
    const both = ratio(x * startX + y * startY, startX ** 2 + startY ** 2);
    const wanted: Point = isExact ? [ratio(x, startX), ratio(y, startY)] : [both, both];
    const scale: Point = [wanted[0] / scaled[0], wanted[1] / scaled[1]];
    scaled = wanted;
    return { scale };
  };
}

/** Makes the pixel at a place of the stage the picture's grip, which goes to the bone. */
export function setGrip({ part, fromSkeleton }: Box, place: Point): void {
  const { actor, slot, index } = part;
  actor.skeleton.adjustPicture(slot, index, { grip: through(fromSkeleton.inverse(), place) });
  const placing = actor.skeleton.wornPictures(slot)[index]?.placing;
  actor.skeleton.placePicture(slot, index, { ...placing, offset: [0, 0] });
  actor.record();
}

/** Draws the box, or round a chosen slot with no picture of the user's, its bounds. */
export function drawHandles(studio: Studio): void {
  const box = studio.showsHandles ? boxOf(studio) : undefined;
  const set = (id: string, name: string, value: string) =>
    document.getElementById(id)?.setAttribute(name, value);
  const put = (id: string, place: Point) => set(id, 'transform', `translate(${place.join()})`);
  byId('stage').classList.toggle('handling', box !== undefined);
  set('box', 'points', (box?.corners ?? slotCorners(studio)).join(' '));
  if (!box) return;
  box.corners.forEach((corner, at) => put(`corner-${at}`, corner));
  set('stalk', 'points', box.stalk.join(' '));
  put('knob', box.stalk[1]);
  put('grip', box.grip);
}

function slotCorners(studio: Studio): Point[] {
  const { actor, slot, showsHandles } = studio;
  const bounds = showsHandles && slot !== '' ? actor?.skeleton.slot(slot).bounds : null;
  if (!actor || !bounds) return [];
  const [[x, y, width, height], matrix] = [bounds, stageMatrix(studio, actor.skeleton)];
  const at = (across: number, up: number) => through(matrix, [x + across * width, y + up * height]);
  return [at(0, 0), at(1, 0), at(1, 1), at(0, 1)];
}
