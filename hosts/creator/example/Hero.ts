import { _decorator, Component, Texture2D } from 'cc';
import { MarionetSkeleton } from 'db://marionet/index';

@_decorator.ccclass('Hero')
export class Hero extends Component {
  @_decorator.property({ type: Texture2D }) axe: Texture2D | null = null;

  override start(): void {
    const hero = this.getComponent(MarionetSkeleton)!;
    hero.setAnimation(0, 'walk', true);
    hero.swap('weapon', this.axe!);
  }
}
