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
  // A still stage is painted only once, and must stay readable.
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
    this.invalidate();
    if (this.#painter.gl.isContextLost()) throw new Error('The browser has lost the picture. Try again.');
    const pixels = readPixels(this.#painter.gl);
    const canvas = new OffscreenCanvas(pixels.width, pixels.height);
    canvas.getContext('2d')?.putImageData(pixels, 0, 0);
    return canvas.convertToBlob();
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

/** With straight alpha. A glow has colour but no alpha, and the canvas's own `toBlob` would lose it. */
function readPixels(gl: WebGL2RenderingContext): ImageData {
  const picture = new ImageData(gl.drawingBufferWidth, gl.drawingBufferHeight);
  const { width, height, data } = picture;
  const upsideDown = new Uint8Array(data.length);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, upsideDown);
  for (let row = 0; row < height; row++)
    data.set(upsideDown.subarray(4 * width * row, 4 * width * (row + 1)), 4 * width * (height - 1 - row));
  for (let at = 0; at < data.length; at += 4) {
    const alpha = Math.max(data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0, data[at + 3] ?? 0);
    for (let channel = at; channel < at + 3; channel++) data[channel] = (255 * (data[channel] ?? 0)) / alpha;
    data[at + 3] = alpha;
  }
  return picture;
}
