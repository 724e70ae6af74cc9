// All that a component has in the core and in the engine's buffers, for one skeleton.

import { type Material, Node, type UIRenderer } from 'cc';

import { BakedPage, isCopiable } from './bake';
import { bonePaths } from './bones';
import {
  Character,
  type Crowd,
  type Frame,
  type Item,
  type CrowdMember,
  type RigInfo,
  SharedPoses,
} from './core.mjs';
import { type Look, Mesh } from './mesh';
import {
  findPicture,
  frameOf,
  type Patch,
  type Picture,
  type PictureOptions,
  type Wardrobe,
} from './pictures';
import { Placement } from './placement';
import { report } from './report';
import { CACHE_FRAME_RATE, type RigSource, SharedRig } from './rigs';
import { SlotNodes } from './slot-nodes';
import { follow, type MarionetSocket } from './sockets';
import { stage } from './stage';
import { type Listeners, Tracks } from './tracks';

/** What it has only while it is enabled. */
interface Presence {
  readonly crowd: Crowd;
  readonly member: CrowdMember;
  readonly placement: Placement;
  readonly mesh: Mesh;
}

export class Actor {
  readonly character: Character;
  readonly info: RigInfo;
  readonly tracks: Tracks;
  presence: Presence | undefined;
  private readonly node: Node;
  private readonly shared: SharedRig;
  private readonly worn = new Set<Patch>();
  private readonly slotNodes: SlotNodes;
  private readonly socketBones = new Map<string, number>();
  private look: Look;
  private ownPoses: SharedPoses | undefined;
  private isFailing = false;

  constructor(
    private readonly component: UIRenderer,
    source: RigSource,
    material: Material,
    listeners: Listeners,
  ) {
    this.node = component.node;
    this.shared = SharedRig.acquire(source);
    this.info = this.shared.rig.info;
    this.character = new Character(this.shared.rig);
    this.tracks = new Tracks(this.character, this.info.animations, listeners, stage.listen);
    this.slotNodes = new SlotNodes(component);
    this.look = { material, useTint: false, baked: null, slotNodes: this.slotNodes.bySlot };
  }

  restyle(change: Partial<Look>): void {
    this.look = Object.assign({}, this.look, change);
  }

  cachePoses(how: 'shared' | 'private' | 'none'): void {
    const before = this.ownPoses;
    this.ownPoses = how === 'private' ? new SharedPoses(CACHE_FRAME_RATE) : undefined;
    this.character.sharePoses(how === 'shared' ? this.shared.sharedPoses : (this.ownPoses ?? null));
    before?.dispose();
  }

  put(how: 'swap' | 'overlay', slot: string, picture: Picture, options: PictureOptions): void {
    const { premultiplied, ...placing } = options;
    const frame = frameOf(picture, this.worn, premultiplied);
    try {
      this.character[how](slot, frame, placing);
    } finally {
      frame.dispose();
    }
  }

  /** Runs `dress` while the core knows the items' pictures by name. */
  withPictures(items: readonly Item[], wardrobe: Wardrobe, dress: () => void): void {
    const { assets } = this.shared;
    const frames = new Map<string, Frame>();
    try {
      for (const { swap = [], overlay = [] } of items) {
        for (const { picture: key } of swap.concat(overlay)) {
          if (typeof key !== 'string' || frames.has(key)) continue;
          const frame = frameOf(findPicture(wardrobe, key), this.worn);
          frames.set(key, frame);
          assets.addFrame(key, frame);
        }
      }
      dress();
    } finally {
      frames.forEach((frame, key) => {
        assets.removeFrame(key);
        frame.dispose();
      });
    }
  }

  /** Returns whether every picture could be copied. */
  bake(): boolean {
    const patches = this.shared.pages.concat(Array.from(this.worn));
    this.setBaked(BakedPage.acquire(patches));
    return patches.length === 1 || patches.every(isCopiable);
  }

  setBaked(baked: BakedPage | null): void {
    this.look.baked?.release();
    this.restyle({ baked });
  }

  addSlotNode(slotName: string, node: Node): void {
    const { rig } = this.shared;
    const slot = rig.slotIndex(slotName);
    this.slotNodes.add(slot, rig.boneIndex(this.info.slots[slot]!.bone), node);
    this.restyle({});
  }

  place(crowd: Crowd, paused: boolean): boolean {
    if (!this.presence) {
      const member = crowd.add(this.character);
      this.presence = { crowd, member, placement: new Placement(member), mesh: new Mesh() };
    }
    this.presence.member.paused = paused;
    try {
      return this.presence.placement.update(this.component);
    } catch (failure) {
      this.fail(failure);
      return false;
    }
  }

  lead(sockets: readonly MarionetSocket[]): boolean {
    if (!this.presence || sockets.length + this.slotNodes.bySlot.size === 0) return false;
    const { bones } = this.presence.member;
    for (const { path, target } of sockets) {
      const bone = path && target?.isValid ? this.socketBone(path) : -1;
      if (bone >= 0) follow(target!, bones, bone);
    }
    this.slotNodes.follow(bones);
    return true;
  }

  /** Copies this frame's geometry to the mesh. Returns its first index, or -1 if there is nothing to draw. */
  fill(): number {
    if (!this.presence) return -1;
    const { member, mesh } = this.presence;
    try {
      if (member.error) throw member.error;
      return mesh.fill(member, this.look);
    } catch (failure) {
      this.fail(failure);
      return -1;
    }
  }

  leave(): void {
    this.presence?.crowd.remove(this.presence.member);
    this.presence?.mesh.dispose();
    this.presence = undefined;
  }

  /** A component that was never active is not told that it is destroyed. */
  diesWithNode(dies: boolean): void {
    this.node[dies ? 'on' : 'off'](Node.EventType.NODE_DESTROYED, this.dispose, this);
  }

  dispose(): void {
    if (this.character.isDisposed) return;
    if (this.node.isValid) this.diesWithNode(false);
    this.leave();
    this.setBaked(null);
    this.slotNodes.dispose();
    this.character.dispose();
    this.ownPoses?.dispose();
    this.shared.release();
  }

  /** What goes wrong in one frame goes wrong in the next too, so it is reported once. */
  private fail(failure: unknown): void {
    if (!this.isFailing) report(this.node.name, failure);
    this.isFailing = true;
  }

  private socketBone(path: string): number {
    let bone = this.socketBones.get(path);
    if (bone === undefined) {
      bone = bonePaths(this.info).indexOf(path);
      try {
        if (bone < 0) bone = this.shared.rig.boneIndex(path.slice(path.lastIndexOf('/') + 1));
      } catch (failure) {
        report(this.node.name, failure);
      }
      this.socketBones.set(path, bone);
    }
    return bone;
  }
}
