// All that needs no scene.

export { Assets } from './assets.js';
export type {
  AssetKind,
  AssetOptions,
  AssetReport,
  BrowserImage,
  HostTexture,
  PictureSource,
} from './assets.js';
export { Character } from './character.js';
export { Crowd } from './crowd.js';
export type { VertexLayout } from './crowd.js';
export type { CharacterRun, CrowdMember } from './crowd-member.js';
export { MarionetError } from './error.js';
export type { ErrorDetails, ErrorKind } from './error.js';
export { Frame } from './frame.js';
export type { Trim } from './frame.js';
export { releaseHostTextures } from './host-textures.js';
export type { OwnTexture } from './host-textures.js';
export { Rig } from './rig.js';
export type { AnimationInfo, BoneInfo, ConstraintInfo, RigInfo, RigOptions, SlotInfo } from './rig.js';
export { SharedPoses } from './shared-poses.js';
export type * from './skeleton-values.js';
export { Texture } from './texture.js';
export type { AlphaMode, Filter, TextureLevel } from './texture.js';
export type * from './values.js';
