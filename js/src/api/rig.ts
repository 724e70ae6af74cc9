import * as core from '../core/calls.js';
import { fetchList } from '../core/memory.js';
import { expected, required, text } from './arguments.js';
import type { Assets } from './assets.js';
import { ANY_HOST_ID, readOwnTexture, setHost, type OwnTexture } from './host-textures.js';
import { Resource } from './resource.js';
import { Texture } from './texture.js';

/** How `Assets.rig` finds a skeleton's pictures. */
export interface RigOptions {
  /** The atlas. By default, the one beside the skeleton that has its name. */
  atlas?: string;
  /** Whether the pages are premultiplied. By default the atlas says, or else its pixels do. */
  premultipliedAlpha?: boolean;
  /** Draw the rest when regions or pages are missing. */
  allowMissing?: boolean;
  /**
   * Load no pages, for an engine that loads them itself: see `Rig.pages`. Until it is bound, each has its place in
   * the atlas as `hostId`.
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
    super(handle, core.rigFree);
    this.assets = assets;
  }

  /** @internal */
  get noun(): string {
    return 'rig';
  }

  /** Its bones, slots, skins and animations. */
  get info(): RigInfo {
    const { handle } = this;
    return (this.#info ??= readInfo(handle));
  }

  /** The textures that its pictures lie on. One that was not loaded has the name that the atlas gives it. */
  get pages(): Texture[] {
    const ids = new Uint32Array(
      fetchList(8, (room, capacity) => core.rigGetPages(this.handle, room, capacity)),
    );
    return Array.from({ length: ids.length / 2 }, (_, at) =>
      Texture.withId((ids[2 * at] ?? 0) + 2 ** 32 * (ids[2 * at + 1] ?? 0)),
    );
  }

  /**
   * Makes a page that was loaded `withoutPixels` stand for a texture of yours, which may be a scaled copy. It holds for
   * all who share the rig, and any texture that was bound before is released.
   */
  bindPage(page: Texture, texture: OwnTexture): this {
    const { premultiplied, ...host } = readOwnTexture(texture);
    if (!this.pages.includes(page)) throw expected('one of its pages', page, 'page');
    core.textureBind(page.id, ANY_HOST_ID, premultiplied ? 'premultiplied' : 'straight');
    setHost(Texture.withId(page.id).id, host);
    return this;
  }

  /** A bone's place in `info.bones`, and among a skeleton's matrices. */
  boneIndex(name: string): number {
    return core.rigFindBone(this.handle, required(text, name, 'name'));
  }

  /** A slot's place in `info.slots`. */
  slotIndex(name: string): number {
    return core.rigFindSlot(this.handle, required(text, name, 'name'));
  }
}

function readInfo(rig: number): RigInfo {
  const names = (list: core.RigList) => core.rigGetNames(rig, list);
  const [{ name, version }, bones] = [core.rigGetInfo(rig), names('bones')];
  return {
    name: name ?? '',
    version: version ?? '',
    bones: bones.map((name, index) => {
      const { parent, length } = core.rigGetBone(rig, index);
      return { name, parent: bones[parent] ?? null, length };
    }),
    slots: names('slots').map((name, index) => {
      const { bone, setupAttachment, attachments } = core.rigGetSlot(rig, index);
      return { name, bone: bones[bone] ?? '', setupAttachment, attachments };
    }),
    skins: names('skins'),
    animations: names('animations').map((name, index) => ({
      name,
      duration: core.rigGetAnimation(rig, index).duration,
    })),
    constraints: names('constraints').map((name, index) => ({
      name,
      kind: core.rigGetConstraint(rig, index).kind ?? '',
    })),
    events: names('events'),
    missingRegions: names('missing-regions'),
    warnings: names('warnings'),
  };
}
