import type { Color, Matrix, Point, Rect, Rgba } from './values.js';

/** How one playing of an animation goes. Times are in seconds. */
export interface PlayOptions {
  /** From 0 to 255. Higher tracks lie over lower ones. Default 0. */
  track?: number;
  loop?: boolean;
  speed?: number;
  /** The crossfade from what played before. By default, as `setFade` says. */
  fade?: number;
  easing?: 'linear' | 'smooth' | 'slow-fast' | 'fast-slow' | 'circle';
  /** The wait before it starts. In a queue it counts from the start of the one before, or if negative, from its end. */
  delay?: number;
  /** Where its clock stands. */
  time?: number;
  /** The part of the animation that is played. */
  range?: readonly [start: number, end: number];
  /** When the track empties. */
  endAfter?: number;
  /** How strongly it is applied, from 0 to 1. */
  weight?: number;
  /** Adds to lower tracks instead of replacing them. */
  additive?: boolean;
  reverse?: boolean;
  /** Keeps what played before at full strength during the fade. */
  holdPrevious?: boolean;
  shortestRotation?: boolean;
  /** How far it may have faded out and still fire events, switch attachments or change the draw order. */
  eventThreshold?: number;
  attachmentThreshold?: number;
  drawOrderThreshold?: number;
  /** The least weight at which its attachments stay. */
  weightThreshold?: number;
}

/** What a track is playing. */
export interface Playing {
  /** `null` while the track fades out. */
  animation: string | null;
  /** Seconds into the animation. */
  time: number;
  /** Seconds since it started, over all loops. */
  elapsed: number;
  loop: boolean;
  /** Whether it has reached its end at least once. */
  complete: boolean;
}

export interface TrackEvent<Kind extends string> {
  kind: Kind;
  track: number;
  /** Which playing of the animation it came from: see `lastEntry`. */
  entry: number;
  animation: string;
}

/** An event that the animator placed. */
export interface CueEvent extends TrackEvent<'event'> {
  name: string;
  time: number;
  int: number;
  float: number;
  string: string;
  audio: string | null;
  volume: number;
  balance: number;
}

/** What a skeleton reports, by kind. The words are Spine's. */
export interface SkeletonEvents {
  /** The animation became its track's current one. */
  start: TrackEvent<'start'>;
  /** Another took its place. It may still be fading out. */
  interrupt: TrackEvent<'interrupt'>;
  /** It will not be applied again. */
  end: TrackEvent<'end'>;
  /** It reached its end, or the end of a loop. */
  complete: TrackEvent<'complete'>;
  event: CueEvent;
}

/** A bone within its parent. Angles are degrees counter-clockwise, as in Spine. */
export interface BonePose {
  position: Point;
  rotation: number;
  scale: Point;
  shear: Point;
}

export interface BoneState extends BonePose {
  /** From the bone's space to the skeleton's. */
  world: Matrix;
}

/** What a slot shows. Places are in the skeleton's space. */
export interface SlotState {
  attachment: string | null;
  color: Rgba;
  /** Of its picture. */
  bounds: Rect | null;
  /** The corners of its bounding box attachment. */
  polygon: Point[];
  /** Its point attachment. */
  point: { position: Point; rotation: number } | null;
}

export interface PhysicsOptions {
  mode?: 'simulate' | 'off' | 'frozen';
  wind?: Point;
  gravity?: Point;
}

/** How a picture is placed in a slot. */
export interface Placing {
  /** Its size, against the old picture's box. `natural` is one texel to a unit. Default `contain`. */
  fit?: 'contain' | 'cover' | 'stretch' | 'natural';
  /** Towards the old picture's right and top. */
  offset?: Point;
  /** Degrees clockwise. */
  rotation?: number;
  scale?: number | Point;
  /** On a mesh, draws it whole and unbent, on the bone that weighs most. */
  rigid?: boolean;
  /** Grows a mesh to hold it, so that it bends and may be larger. */
  extend?: boolean;
  /** The bone to follow, if not the usual one. */
  bone?: string;
  /** The pixel, from its top left, that lands on the bone and that it turns about; or the frame's own anchor. */
  pivot?: Point | 'anchor';
  /** A slot to draw it just behind. */
  before?: string;
  /** Or one to draw it just in front of. */
  after?: string;
  /** The width and height that an overlay is fitted to where its slot shows no picture. */
  box?: Point;
}

export interface SwapOptions extends Placing {
  /** Replace only the attachment of this name, and not whatever the slot shows. */
  attachment?: string;
}

/** A swap or an overlay that is worn. */
export interface WornPicture {
  /** The outfit's item that has it, and its asset key there. `null` if it was put on directly. */
  item: string | null;
  picture: string | null;
  /** The one attachment that it is for. */
  attachment: string | null;
  overlay: boolean;
  placing: Placing;
  /** In pixels, untrimmed. */
  size: Point;
  /** The pixel that it turns about: its pivot, or else its centre. */
  grip: Point;
  /** From its pixels, counted from the top left, to the skeleton's space. `null` while it is not shown. */
  matrix: Matrix | null;
  /** Whether it bends with a mesh, so that `matrix` is only the nearest fit. */
  bends: boolean;
}

/** What handles do to a picture, in this order. Places are in the skeleton's space. */
export interface Adjustment {
  /** Sets its pivot to the pixel at this point. The picture stays where it is. */
  grip?: Point;
  /** Factors along its own axes, about its grip. */
  scale?: number | Point;
  /** Degrees clockwise, about its grip. */
  turn?: number;
  move?: Point;
}

/** Slots of another rig that keep their places relative to each other. The first is placed as a rigid swap. */
export interface GroupLoan extends Omit<Placing, 'extend'> {
  /** Names that both rigs have, or your `slot` with the lender's slot and attachment. */
  slots: readonly (string | { slot: string; from?: string; attachment?: string })[];
  /** The lender's. */
  skins?: readonly string[];
  /** With `false`, meshes keep their weights, on bones of the same names. Default `true`. */
  rigid?: boolean;
}

/** A loan in an outfit. */
export interface ItemLoan extends GroupLoan {
  /** The paths of the lender's skeleton, and of its atlas if that is not found beside it. */
  rig: string;
  atlas?: string;
}

/** A swap in an outfit. */
export interface ItemSwap extends SwapOptions {
  slot: string;
  /** An asset key: the name of a cached frame, the path of an image, or `ATLAS#FRAME`. */
  picture: string;
  /** Whether offset, rotation and scale move a swap on a mesh. They do by default, except in version 1. */
  place_meshes?: boolean;
}

/** One thing to wear, which is put on and taken off as a whole. */
export interface Item {
  name: string;
  skins?: readonly string[];
  borrow?: readonly ItemLoan[];
  swap?: readonly ItemSwap[];
  /** Pictures that are added over a slot's own, or to an empty slot. */
  overlay?: readonly ItemSwap[];
  /** Colours by slot. */
  dye?: Readonly<Record<string, Color>>;
  hide?: readonly string[];
  /** Slots that an earlier item hid. */
  show?: readonly string[];
}

/** Items, of which later ones win. It is plain data, and the same as an outfit file. */
export interface Outfit {
  /** By default the latest. */
  version?: 1 | 2;
  items: readonly Item[];
}

/** Where another rig's attachment is found, and what it replaces. */
export interface LoanOptions {
  /** The lender's slot. By default, the one of the same name. */
  slot?: string;
  /** The lender's skin. */
  skin?: string;
  /** Replace only the attachment of this name. */
  insteadOf?: string;
}
