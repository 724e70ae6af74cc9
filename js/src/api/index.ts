// All that the browser's entry and Node's have in common.

export { DrawList, VERTEX } from './draw-list.js';
export type { DebugLines, Run, View } from './draw-list.js';
export * from './engine.js';
export { FrameAnimation } from './frame.js';
export { Scene } from './scene.js';
export type { Placement, SceneFile } from './scene.js';
export { SceneNode } from './scene-node.js';
export type { NodeOptions } from './scene-node.js';
export { Skeleton } from './skeleton.js';
export { Sprite } from './sprite.js';
export type {
  FlipBookOptions,
  SpriteEvents,
  SpriteMesh,
  SpriteOptions,
  SpriteShape,
  TraceOptions,
} from './sprite.js';
