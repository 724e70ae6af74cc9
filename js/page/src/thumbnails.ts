// Small pictures of frames for the wardrobe's buttons.

import { Scene, WebGlPainter, type Frame } from 'marionet';

import { make } from './dom.js';

const SIDE = 112;

let painter: WebGlPainter | undefined;

export function thumbnail(frame: Frame): HTMLCanvasElement {
  painter ??= new WebGlPainter(make('canvas', ''));
  const scene = new Scene();
  scene.addSprite(frame);
  painter.paint(scene.draw({ width: SIDE, height: SIDE, fit: scene.bounds() ?? undefined }));
  scene.dispose();
  const picture = Object.assign(make('canvas', ''), { width: SIDE, height: SIDE });
  picture.getContext('2d')?.drawImage(painter.gl.canvas, 0, 0);
  return picture;
}
