import { _decorator, Node, Quat, Vec3 } from 'cc';

const { ccclass, property } = _decorator;

/** Makes a node follow a bone. The node should be a child of the character's. */
@ccclass('MarionetSocket')
export class MarionetSocket {
  @property({ tooltip: "The bone's name, or its path from the root" })
  path = '';

  @property({ type: Node })
  target: Node | null = null;

  constructor(path = '', target: Node | null = null) {
    this.path = path;
    this.target = target;
  }
}

const [rotation, position, scale] = [new Quat(), new Vec3(), new Vec3()];

/** `bones` has six numbers for each bone. A node cannot shear, so it keeps the bone's x axis and its area. */
export function follow(node: Node, bones: Float32Array, bone: number): void {
  const at = bone * 6;
  const a = bones[at]!;
  const b = bones[at + 1]!;
  const length = Math.hypot(a, b);
  const halfTurn = Math.atan2(b, a) / 2;
  rotation.set(0, 0, Math.sin(halfTurn), Math.cos(halfTurn));
  position.set(bones[at + 4], bones[at + 5], 0);
  scale.set(length, length && (a * bones[at + 3]! - b * bones[at + 2]!) / length, 1);
  node.setRTS(rotation, position, scale);
}
