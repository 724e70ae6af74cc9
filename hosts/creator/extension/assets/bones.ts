// Bones and slots under Spine's names. They hold no state, so they are always current.

import type { BoneInfo, BonePose, BoneState, Character, RigInfo, SlotInfo } from './core.mjs';

export function findBone(character: Character, rig: RigInfo, name: string | null): Bone | null {
  const data = rig.bones.find((bone) => bone.name === name);
  return data ? new Bone(character, rig, data) : null;
}

export function findSlot(character: Character, rig: RigInfo, name: string): Slot | null {
  const data = rig.slots.find((slot) => slot.name === name);
  return data ? new Slot(character, rig, data) : null;
}

/** Each bone's path from the root, such as `root/hip/head`, by index. */
export function bonePaths(rig: RigInfo): string[] {
  const paths = new Map<string | null, string>();
  for (const { name, parent } of rig.bones) paths.set(name, parent ? `${paths.get(parent)}/${name}` : name);
  return Array.from(paths.values());
}

/** World values are in the node's space. What an animation keys is overwritten when it is next applied. */
export class Bone {
  constructor(
    private readonly character: Character,
    private readonly rig: RigInfo,
    readonly data: BoneInfo,
  ) {}

  get parent(): Bone | null {
    return findBone(this.character, this.rig, this.data.parent);
  }

  get x(): number {
    return this.state.position[0];
  }
  set x(x: number) {
    this.move({ position: [x, this.y] });
  }

  get y(): number {
    return this.state.position[1];
  }
  set y(y: number) {
    this.move({ position: [this.x, y] });
  }

  get rotation(): number {
    return this.state.rotation;
  }
  set rotation(rotation: number) {
    this.move({ rotation });
  }

  get scaleX(): number {
    return this.state.scale[0];
  }
  set scaleX(scaleX: number) {
    this.move({ scale: [scaleX, this.scaleY] });
  }

  get scaleY(): number {
    return this.state.scale[1];
  }
  set scaleY(scaleY: number) {
    this.move({ scale: [this.scaleX, scaleY] });
  }

  get a(): number {
    return this.state.world[0];
  }
  get b(): number {
    return this.state.world[2];
  }
  get c(): number {
    return this.state.world[1];
  }
  get d(): number {
    return this.state.world[3];
  }
  get worldX(): number {
    return this.state.world[4];
  }
  get worldY(): number {
    return this.state.world[5];
  }

  private get state(): BoneState {
    return this.character.bone(this.data.name);
  }

  private move(pose: Partial<BonePose>): void {
    this.character.setBone(this.data.name, pose);
  }
}

export class Slot {
  constructor(
    private readonly character: Character,
    private readonly rig: RigInfo,
    readonly data: SlotInfo,
  ) {}

  get bone(): Bone {
    return findBone(this.character, this.rig, this.data.bone)!;
  }

  getAttachment(): { readonly name: string } | null {
    const name = this.character.slot(this.data.name).attachment;
    return name === null ? null : { name };
  }
}
