// Small pictures of frames for the wardrobe's buttons, each made when it scrolls into sight.

import { Scene, WebGlPainter, type Assets, type Frame } from 'marionet';

import { make, say } from '../dom.js';
import { explain } from '../files/advice.js';

const SIDE = 112;

export class Thumbnails {
  readonly #assets: Assets;
  readonly #painter = new WebGlPainter(make('canvas', ''));
  readonly #keys = new WeakMap<Element, string>();
  readonly #watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      this.#watcher.unobserve(target);
      this.#queue = this.#queue
        .then(() => this.#fill(target))
        .catch((error: unknown) => say(explain(error), true));
    }
  });
  #queue: Promise<void> = Promise.resolve();

  constructor(assets: Assets) {
    this.#assets = assets;
  }

  add(button: HTMLElement, key: string): void {
    this.#keys.set(button, key);
    this.#watcher.observe(button);
  }

  async #fill(button: Element): Promise<void> {
    const frame = await this.#assets.picture(this.#keys.get(button) ?? '');
    button.prepend(this.#paint(frame));
    frame.dispose();
  }

  #paint(frame: Frame): HTMLCanvasElement {
    const scene = new Scene();
    scene.addSprite(frame);
    this.#painter.paint(scene.draw({ width: SIDE, height: SIDE, fit: scene.bounds() ?? undefined }));
    scene.dispose();
    const picture = Object.assign(make('canvas', ''), { width: SIDE, height: SIDE });
    picture.getContext('2d')?.drawImage(this.#painter.gl.canvas, 0, 0);
    return picture;
  }
}
