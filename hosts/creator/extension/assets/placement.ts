// Passes a node's place, colour and opacity on to the core, when they have changed.

import { Color, Mat4, type Node, type UIRenderer } from 'cc';

import type { CrowdMember } from './core.mjs';

export class Placement {
  private readonly matrix = new Mat4();
  private readonly color = new Color();
  private opacity = NaN;

  constructor(private readonly member: CrowdMember) {}

  /** Returns whether anything had changed. */
  update({ node, color }: UIRenderer): boolean {
    const { member } = this;
    const world = node.worldMatrix;
    const opacity = opacityOf(node);
    const hasMoved = Number.isNaN(this.opacity) || !this.matrix.strictEquals(world);
    const hasFaded = opacity !== this.opacity || !this.color.equals(color);
    if (hasMoved) {
      this.matrix.set(world);
      member.setTransform(world.m00, world.m01, world.m04, world.m05, world.m12, world.m13);
      member.setDepth(world.m02, world.m06, world.m14);
    }
    if (hasFaded) {
      this.opacity = opacity;
      this.color.set(color);
      member.setTint(color.r, color.g, color.b, 255 * opacity);
    }
    return hasMoved || hasFaded;
  }
}

/** The engine works this out only as it draws, which is after the posing, and on native platforms only in C++. */
function opacityOf(node: Node): number {
  let opacity = 1;
  for (let at: Node | null = node; at; at = at.parent) {
    const { localOpacity, uiComp } = at._uiProps;
    opacity *= (localOpacity * ((uiComp as Partial<UIRenderer> | null)?.color?.a ?? 255)) / 255;
  }
  return opacity;
}
