// The canvas, its frame loop and the figures.

import { WebGlPainter, type DrawList, type PaintStats, type Point, type View } from 'marionet';

import { byId, element, isPressed } from './dom.js';
import type { Show } from './show.js';

/** A longer gap is a hidden tab, not a slow frame. */
const LONGEST_STEP = 0.1;
/** How much larger than fits a scene may be shown, to fill the canvas. */
const MOST_CROP = 1.2;
const MS_BETWEEN_FIGURES = 500;

export class Viewport {
  readonly canvas = element('#stage canvas', HTMLCanvasElement);
  readonly #painter = new WebGlPainter(this.canvas);
  readonly #speed = element('#speed', HTMLInputElement);
  #list: DrawList | undefined;
  #lastFrame: number | undefined;
  #tally = { since: performance.now(), frames: 0, scriptMs: 0 };

  /** Moves the show on to `now`, in milliseconds, and paints it. */
  frame(show: Show, now: number): void {
    const started = performance.now();
    const seconds = Math.min(Math.max(now - (this.#lastFrame ?? now), 0) / 1000, LONGEST_STEP);
    this.#lastFrame = now;
    show.scene.advance(isPressed(byId('pause')) ? 0 : seconds * this.#speed.valueAsNumber);
    this.#list = show.scene.draw(this.#view(show), {
      bones: isPressed(byId('bones')),
      wireframe: isPressed(byId('wireframe')),
    });
    this.#count(this.#painter.paint(this.#list), started);
  }

  /** The point of the scene under the mouse. */
  under(event: MouseEvent): Point {
    const ratio = this.canvas.width / this.canvas.clientWidth;
    return this.#list?.toScene(event.offsetX * ratio, event.offsetY * ratio) ?? [0, 0];
  }

  /** How far across the canvas an x of the scene is, from 0 to 1. */
  across(x: number): number {
    return this.#list ? (this.#list.toPixels[0] * x + this.#list.toPixels[4]) / this.#list.width : 0.5;
  }

  #view({ area, fills }: Show): View {
    const size = {
      width: this.canvas.clientWidth,
      height: this.canvas.clientHeight,
      pixelRatio: devicePixelRatio,
    };
    if (!fills) return { ...size, fit: area };
    const [left, bottom, width, height] = area;
    const zooms = [size.width / width, size.height / height];
    const zoom = Math.min(Math.max(...zooms), MOST_CROP * Math.min(...zooms));
    const middle = bottom + Math.min(size.height / zoom, height) / 2;
    return { ...size, zoom, center: [left + width / 2, middle], background: '#1c1533' };
  }

  #count({ drawCalls, triangles }: PaintStats, started: number): void {
    const [tally, now] = [this.#tally, performance.now()];
    tally.frames++;
    tally.scriptMs += now - started;
    if (now - tally.since < MS_BETWEEN_FIGURES) return;
    byId('fps').textContent = ((1000 * tally.frames) / (now - tally.since)).toFixed(0);
    byId('frame-time').textContent = (tally.scriptMs / tally.frames).toFixed(1);
    byId('draw-calls').textContent = String(drawCalls);
    byId('triangles').textContent = triangles.toLocaleString('en');
    this.#tally = { since: now, frames: 0, scriptMs: 0 };
  }
}
