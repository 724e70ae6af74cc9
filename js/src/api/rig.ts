import type { Assets } from './assets.js';
import { call } from './backend.js';
import { Resource } from './resource.js';

/** How `Assets.rig` finds a skeleton's pictures. */
export interface RigOptions {
  /** The atlas. By default, the one beside the skeleton that has its name. */
  atlas?: string;
  /** Whether the pages are premultiplied. By default the atlas says, or else its pixels do. */
  premultipliedAlpha?: boolean;
  /** Draw the rest when regions or pages are missing. */
  allowMissing?: boolean;
  /**
   * Load no pages. Each becomes a host's texture with the page's file name, and its place in the atlas as
   * `hostId`, for an engine that has loaded the pages itself.
   */
  withoutPixels?: boolean;
}

export interface BoneInfo {
  readonly name: string;
  readonly parent: string | null;
  readonly length: number;
}

export interface SlotInfo {
  readonly name: string;
  readonly bone: string;
  readonly setupAttachment: string | null;
  /** The names that animations and `setAttachment` can show, in any skin. */
  readonly attachments: readonly string[];
}

export interface AnimationInfo {
  readonly name: string;
  /** Seconds. */
  readonly duration: number;
}

export interface ConstraintInfo {
  readonly name: string;
  readonly kind: string;
}

/** What is in a rig. */
export interface RigInfo {
  /** Its file. */
  readonly name: string;
  /** The Spine version that exported it. */
  readonly version: string;
  readonly bones: readonly BoneInfo[];
  readonly slots: readonly SlotInfo[];
  readonly skins: readonly string[];
  readonly animations: readonly AnimationInfo[];
  readonly constraints: readonly ConstraintInfo[];
  readonly events: readonly string[];
  /** What `allowMissing` left out. */
  readonly missingRegions: readonly string[];
  readonly warnings: readonly string[];
}

/** A Spine skeleton file with its pictures. It never changes, and any number of skeletons share it. */
export class Rig extends Resource {
  /** @internal Where its skeletons find pictures by name. */
  readonly assets: Assets;
  #info: RigInfo | undefined;

  /** @internal */
  constructor(handle: number, assets: Assets) {
    super(handle);
    this.assets = assets;
  }

  /** @internal */
  get noun(): string {
    return 'rig';
  }

  /** Its bones, slots, skins and animations. */
  get info(): RigInfo {
    const { handle } = this;
    return (this.#info ??= call('rig.info', handle) as RigInfo);
  }
}
