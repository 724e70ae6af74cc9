// All that the two builds have in common.

export { Assets } from './assets.js';
export type {
  AssetKind,
  AssetOptions,
  AssetReport,
  BrowserImage,
  HostTexture,
  PictureSource,
} from './assets.js';
export { DrawList, VERTEX } from './draw-list.js';
export type { DebugLines, Run, View } from './draw-list.js';
export { MarionetError } from './error.js';
export type { ErrorKind } from './error.js';
export { Frame, FrameAnimation } from './frame.js';
export { Rig } from './rig.js';
export type { AnimationInfo, BoneInfo, ConstraintInfo, RigInfo, RigOptions, SlotInfo } from './rig.js';
export { Scene } from './scene.js';
export type { Placement, SceneFile } from './scene.js';
export { SceneNode } from './scene-node.js';
export type { NodeOptions } from './scene-node.js';
export { Skeleton } from './skeleton.js';
export type * from './skeleton-values.js';
export { Sprite } from './sprite.js';
export type {
  FlipBookOptions,
  SpriteEvents,
  SpriteMesh,
  SpriteOptions,
  SpriteShape,
  TraceOptions,
} from './sprite.js';
export { Texture } from './texture.js';
export type { AlphaMode, Filter, TextureLevel } from './texture.js';
export type * from './values.js';
