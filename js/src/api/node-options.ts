// Applying the options of a node, in the order that they were given.

import * as core from '../core/calls.js';
import * as read from './arguments.js';
import { readBlend } from './blend.js';

type Setter = (node: number) => void;

/** Reads an option, and gives what applies it. */
const option =
  <T>(reader: read.Reader<T>, set: (node: number, value: T) => void): read.Reader<Setter> =>
  (given, place) => {
    const value = reader(given, place);
    return (node) => read.blaming(place, () => set(node, value));
  };

const pair = (reader: typeof read.point, set: typeof core.nodeSetPosition) =>
  option(reader, (node, [x, y]) => set(node, x, y));
const spriteFlag = (which: core.SpriteFlag) =>
  option(read.flag, (node, isOn) => core.spriteSetFlag(node, which, isOn));

const OPTIONS = {
  name: option(read.text, core.nodeSetName),
  position: pair(read.point, core.nodeSetPosition),
  rotation: option(read.number, core.nodeSetRotation),
  scale: pair(read.scale, core.nodeSetScale),
  skew: pair(read.point, core.nodeSetSkew),
  anchor: pair(read.point, core.nodeSetAnchor),
  contentSize: pair(read.point, core.nodeSetContentSize),
  z: option((value, place) => read.whole(value, place, -(2 ** 31), 2 ** 31 - 1), core.nodeSetZ),
  globalZ: option(read.number, core.nodeSetGlobalZ),
  visible: option(read.flag, core.nodeSetVisible),
  color: option(read.color, core.nodeSetColor),
  opacity: option(read.number, (node, opacity) => core.nodeSetOpacity(node, Math.round(opacity))),
  cascadeColor: option(read.flag, core.nodeSetCascadeColor),
  cascadeOpacity: option(read.flag, core.nodeSetCascadeOpacity),
  scissor: option(read.orNull(read.rect), (node, area) =>
    core.nodeSetScissor(node, area !== null, area ?? [0, 0, 0, 0]),
  ),
  material: option(read.orNull(read.count), (node, tag) =>
    core.nodeSetMaterial(node, tag !== null, tag ?? 0),
  ),
  bone: option(read.orNull(read.text), core.nodeFollowBone),
  slot: option(read.orNull(read.text), core.nodeDrawAtSlot),
  blend: option(readBlend, core.nodeSetBlend),
  flipX: spriteFlag('flip-x'),
  flipY: spriteFlag('flip-y'),
  stretch: spriteFlag('stretch'),
  centerRect: option(read.rect, core.spriteSetCenterRect),
  insets: option(read.rect, (node, insets) => core.spriteSetInsets(node, ...insets)),
  texelStretch: spriteFlag('texel-stretch'),
  opacityModifyRgb: spriteFlag('opacity-modify-rgb'),
};

export function applyOptions(node: number, options: unknown): void {
  for (const set of Object.values(read.readMembers(options, 'options', OPTIONS))) set(node);
}
