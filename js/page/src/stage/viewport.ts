// The canvas and the figures.

import { WebGlPainter, type PaintStats, type Scene } from 'marionet';

import { byId, element, isPressed } from '../dom.js';
import { Camera } from './camera.js';

const MS_BETWEEN_FIGURES = 500;
/** The longer side of a saved picture, in pixels. */
const PICTURE_SIDE = 2048;

export class Viewport {
  readonly camera = new Camera();
  readonly #canvas = element('#stage canvas', HTMLCanvasElement);
  // A still stage is painted once, and the browser's own "Save image" should find it there.
  readonly #painter = new WebGlPainter(this.#canvas, { preserveDrawingBuffer: true });
  #isStale = true;
  #tally = { since: performance.now(), frames: 0, scriptMs: 0 };

  constructor() {
    const measure = () => {
      this.camera.size = [Math.max(this.#canvas.clientWidth, 1), Math.max(this.#canvas.clientHeight, 1)];
      this.invalidate();
    };
    measure();
    new ResizeObserver(measure).observe(this.#canvas);
    this.#canvas.addEventListener('webglcontextrestored', () => this.invalidate());
  }

  invalidate(): void {
    this.#isStale = true;
  }

  /** Moves the scene on and paints it, unless nothing has changed. Says whether it did. */
  frame(scene: Scene, seconds: number): boolean {
    const started = performance.now();
    if (seconds === 0 && !this.#isStale) return false;
    this.#isStale = false;
    scene.advance(seconds);
    const lines = { bones: isPressed(byId('bones')), wireframe: isPressed(byId('wireframe')) };
    const stats = this.#painter.paint(
      scene.draw({ ...this.camera.view, pixelRatio: devicePixelRatio }, lines),
    );
    this.#count(stats, started, seconds > 0);
    return true;
  }

  /** What the stage shows, as a PNG with no background and no lines or handles. */
  async picture(scene: Scene): Promise<Blob> {
    const pixelRatio = PICTURE_SIDE / Math.max(...this.camera.size);
    this.#painter.paint(scene.draw({ ...this.camera.view, pixelRatio }));
    const encoding = new Promise<Blob | null>((resolve) => this.#canvas.toBlob(resolve));
    this.invalidate();
    const png = await encoding;
    if (!png || this.#painter.gl.isContextLost()) throw new Error('The browser could not make the picture.');
    return png;
  }

  #count({ drawCalls, triangles }: PaintStats, started: number, isMoving: boolean): void {
    const [tally, now] = [this.#tally, performance.now()];
    tally.frames++;
    tally.scriptMs += now - started;
    if (isMoving && now - tally.since < MS_BETWEEN_FIGURES) return;
    byId('fps').textContent = isMoving ? ((1000 * tally.frames) / (now - tally.since)).toFixed(0) : '–';
    byId('frame-time').textContent = (tally.scriptMs / tally.frames).toFixed(1);
    byId('draw-calls').textContent = String(drawCalls);
    byId('triangles').textContent = triangles.toLocaleString('en');
    this.#tally = { since: now, frames: 0, scriptMs: 0 };
  }
}
