import type { Assets } from './assets.js';
import { SceneNode } from './scene-node.js';
import type { Scene } from './scene.js';
import { addSkeletonMethods, type SkeletonMethods } from './skeleton-methods.js';

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- `addSkeletonMethods` supplies them. */

// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Skeleton extends SkeletonMethods {}

/** A character in a scene. The core knows its node and its skeleton by the same number. */
export class Skeleton extends SceneNode {
  /** @internal */
  readonly assets: Assets;

  /** @internal */
  constructor(scene: Scene, handle: number, assets: Assets) {
    super(scene, handle);
    this.assets = assets;
  }

  /** @internal */
  afterStep(): void {
    // Its events wait for the scene's next step.
  }

  /** @internal */
  startListening(): void {
    this.scene.watched.add(this);
  }
}
addSkeletonMethods(Skeleton);
