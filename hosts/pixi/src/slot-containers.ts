// The containers that are drawn between a character's slots.

import type { Character, Rig } from 'marionet/engine';
import { Container, Matrix, type DestroyOptions } from 'pixi.js';

interface SlotContainer {
  name: string;
  slot: number;
  bone: number;
  container: Container;
}

const matrix = new Matrix();

export class SlotContainers {
  /** From back to front. */
  list: SlotContainer[] = [];

  constructor(
    private readonly owner: Container,
    private readonly character: Character,
  ) {}

  get(name: string): Container {
    const found = this.list.find((entry) => entry.name === name && entry.container.parent === this.owner);
    if (found) return found.container;
    const rig = this.character.rig();
    try {
      const entry = { name, ...indicesOf(rig, name), container: new Container({ label: name }) };
      this.list.push(entry);
      this.owner.addChild(entry.container);
      this.follow();
      return entry.container;
    } finally {
      rig.dispose();
    }
  }

  /** Gives each its bone's transform, its slot's alpha and its place in the draw order. */
  follow(): void {
    this.list = this.list.filter(({ container }) => container.parent === this.owner);
    if (this.list.length === 0) return;
    const worlds = this.character.boneWorlds();
    for (const { name, bone, container } of this.list) {
      const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = worlds.subarray(6 * bone, 6 * bone + 6);
      // Y is down both inside the container and around it.
      container.setFromMatrix(matrix.set(a, -b, -c, d, x, -y));
      container.alpha = this.character.slot(name).color[3] / 255;
    }
    if (this.list.length > 1) this.#sort();
  }

  destroy(options: DestroyOptions | undefined): void {
    for (const { container } of this.list.splice(0))
      if (container.parent === this.owner) container.destroy(options);
  }

  #sort(): void {
    const order = this.character.drawOrder();
    const sorted = [...this.list].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
    if (sorted.every((entry, place) => entry === this.list[place])) return;
    this.list = sorted;
    // Pixi then builds its instructions again, and hit tests go by the order of children.
    sorted.forEach(({ container }, place) => this.owner.addChildAt(container, place));
  }
}

function indicesOf(rig: Rig, name: string): { slot: number; bone: number } {
  const slot = rig.slotIndex(name);
  return { slot, bone: rig.boneIndex(rig.info.slots[slot]?.bone ?? '') };
}
