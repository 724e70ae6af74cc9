// A character, and a shelf of things for it to wear. Tap one to put it on, and again to take it off.

import { _decorator, Component, Node, Sprite, SpriteAtlas, type SpriteFrame, UITransform } from 'cc';
import { MarionetSkeleton } from 'db://marionet/index';

const { ccclass, property } = _decorator;

/** The slot that a frame goes on, by the first word of its name. */
const SLOTS: Record<string, string> = { hat: 'hat', face: 'face', tool: 'weapon' };
const COLUMNS = 5;
const CELL = 80;

@ccclass('Wardrobe')
export class Wardrobe extends Component {
  @property({ type: MarionetSkeleton }) hero: MarionetSkeleton | null = null;
  @property({ type: SpriteAtlas }) props: SpriteAtlas | null = null;

  /** Frames' names, by slot. */
  private readonly worn = new Map<string, string>();

  override start(): void {
    const { hero, props } = this;
    if (!hero || !props) return;
    hero.setMix('idle', 'jump', 0.1);
    hero.setMix('jump', 'idle', 0.2);
    hero.setAnimation(0, 'idle', true);

    for (const name of Object.keys(props.spriteFrames)) {
      const slot = SLOTS[name.split('-')[0]!];
      if (!slot) continue;
      const button = this.shelve(name, props.getSpriteFrame(name)!);
      button.on(Node.EventType.TOUCH_END, () => this.toggle(hero, slot, name, props));
    }
  }

  private shelve(name: string, frame: SpriteFrame): Node {
    const place = this.node.children.length;
    const button = new Node(name);
    button.layer = this.node.layer;
    button.addComponent(Sprite).spriteFrame = frame;
    const { width, height } = button.getComponent(UITransform)!;
    const scale = (0.9 * CELL) / Math.max(width, height);
    button.setScale(scale, scale, 1);
    button.setPosition((place % COLUMNS) * CELL, -Math.floor(place / COLUMNS) * CELL);
    this.node.addChild(button);
    return button;
  }

  private toggle(hero: MarionetSkeleton, slot: string, picture: string, props: SpriteAtlas): void {
    if (this.worn.get(slot) === picture) {
      hero.takeOff(slot);
      this.worn.delete(slot);
    } else {
      hero.putOn({ name: slot, swap: [{ slot, picture }] }, props);
      this.worn.set(slot, picture);
    }
    hero.bake();
    hero.setAnimation(0, 'jump', false);
    hero.addAnimation(0, 'idle', true);
  }
}
