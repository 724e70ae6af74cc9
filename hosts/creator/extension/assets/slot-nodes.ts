// Nodes that are drawn between a character's slots.

import { CCObject, Node, type UIRenderer } from 'cc';
import { NATIVE } from 'cc/env';

import { CROSSED, type Entity, entityLike } from './draw-native';
import { follow } from './sockets';

/** A child of the character that follows a slot's bone. The engine's walk stops at it; the character goes on. */
interface Holder {
  readonly node: Node;
  readonly bone: number;
  readonly entity: Entity | undefined;
}

export class SlotNodes {
  /** The holders' nodes, by slot. */
  readonly bySlot = new Map<number, Node>();
  private readonly holders: Holder[] = [];

  constructor(private readonly component: UIRenderer) {}

  add(slot: number, bone: number, child: Node): void {
    let node = this.bySlot.get(slot);
    if (!node?.isValid) {
      node = new Node('Marionet slot');
      node.hideFlags |= CCObject.Flags.DontSave;
      node._static = true;
      const entity = NATIVE ? entityLike(this.component.renderEntity, CROSSED) : undefined;
      entity?.setNode(node);
      this.component.node.addChild(node);
      this.bySlot.set(slot, node);
      this.holders.push({ node, bone, entity });
    }
    node.addChild(child);
  }

  follow(bones: Float32Array): void {
    for (const { node, bone } of this.holders) if (node.isValid) follow(node, bones, bone);
  }

  /** What the holders carry becomes the character's own children, to live and die with it. */
  dispose(): void {
    for (const { node, entity } of this.holders) {
      if (!node.isValid) continue;
      for (const child of node.children.slice()) child.parent = this.component.node;
      entity?.setNode(null);
      node.destroy();
    }
  }
}
