import * as core from '../core/calls.js';
import type { Assets } from './assets.js';
import type { CrowdMember } from './crowd-member.js';
import { throwFirst } from './listeners.js';
import { handleOf, Resource } from './resource.js';
import { Rig } from './rig.js';
import { addSkeletonMethods, type SkeletonMethods } from './skeleton-methods.js';

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- `addSkeletonMethods` supplies them. */

// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Character extends SkeletonMethods {}

/**
 * A skeleton that needs no `Scene`, for an engine that places and paints it: see `Crowd`. Its listeners are called
 * at the end of each advance.
 */
export class Character extends Resource {
  /** @internal */
  readonly assets: Assets;
  /** @internal */
  member: CrowdMember | undefined;

  constructor(rig: Rig) {
    super(core.skeletonNew(handleOf(Rig, 'a Rig', rig, 'rig')), core.skeletonFree);
    this.assets = rig.assets;
  }

  /** @internal */
  get noun(): string {
    return 'character';
  }

  /** @internal */
  startListening(): void {
    // Whatever advances it asks whether it has listeners.
  }

  /** @internal */
  afterStep(): void {
    if (!this.listeners || !core.scriptHasEvents(this.handle)) return;
    const errors: unknown[] = [];
    this.tellEvents(errors);
    throwFirst(errors);
  }

  /** @internal */
  tellEvents(errors: unknown[]): void {
    // An earlier listener may have disposed it.
    for (const event of this.isDisposed ? [] : this.takeEvents()) {
      if (!this.isDisposed) this.listeners?.tell(event, errors);
    }
  }

  /** Frees it now, and takes it out of its crowd. */
  override dispose(): void {
    this.member?.crowd.remove(this.member);
    super.dispose();
  }
}
addSkeletonMethods(Character);
