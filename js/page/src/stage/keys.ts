// The keyboard, and the buttons on the stage that do the same.

import type { Point } from 'marionet';

import { byId, say, setEnabled } from '../dom.js';
import type { Studio } from '../studio.js';
import { boxOf, moveBy, turnBy, type Box } from './handles.js';
import type { Pointers } from './pointers.js';

const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
// With Shift, the same keys give the second of each pair.
const TURNS: Partial<Record<string, number>> = { '[': -1, '{': -15, ']': 1, '}': 15 };
const SIZES: Partial<Record<string, number>> = { '-': -1, _: -1, '=': 1, '+': 1 };
const PAN_PIXELS = 30;
const ZOOM_STEP = 1.25;
const SCALE_STEP = 1.05;

export function askForGrip(studio: Studio): void {
  studio.run(() => {
    studio.awaitsGrip = !studio.awaitsGrip && boxOf(studio) !== undefined;
    studio.showsHandles = true;
    say(studio.awaitsGrip ? 'Click the point of the picture that belongs on the bone.' : '');
  });
}

export function takeOff(studio: Studio): void {
  studio.dress((actor) => {
    const { part } = studio;
    if (part) actor.skeleton.removePicture(part.slot, part.index);
    actor.record();
  });
}

export function wireKeys(studio: Studio, pointers: Pointers): void {
  const { camera } = studio.viewport;
  const travel = (way: 'undo' | 'redo') =>
    studio.run(() => {
      studio.actor?.history[way]();
      return studio.actor?.catchUp();
    });
  const fit = () =>
    studio.run(() => {
      camera.fit();
      return studio.reframe();
    });
  byId('undo').onclick = () => travel('undo');
  byId('redo').onclick = () => travel('redo');
  byId('zoom-out').onclick = () => studio.run(() => camera.zoomBy(1 / ZOOM_STEP));
  byId('zoom-in').onclick = () => studio.run(() => camera.zoomBy(ZOOM_STEP));
  byId('fit').onclick = fit;
  studio.onChange(() => {
    setEnabled('undo', studio.actor?.history.canUndo ?? false);
    setEnabled('redo', studio.actor?.history.canRedo ?? false);
  });

  /** Adjusts the picture that has handles, or else moves the camera. A run of one kind of key is one step. */
  const nudge = (kind: string, adjust: (box: Box) => ReturnType<typeof moveBy>, otherwise?: () => void) =>
    studio.run(() => {
      const box = studio.showsHandles ? boxOf(studio) : undefined;
      if (!box) return otherwise?.();
      const { actor, slot, index } = box.part;
      actor.skeleton.adjustPicture(slot, index, adjust(box));
      actor.record(`${kind} ${index} ${slot}`);
    });

  /** Says whether the key is the page's. */
  function press({ key, shiftKey }: KeyboardEvent): boolean {
    const [arrow, turn, size] = [ARROWS[key], TURNS[key], SIZES[key]];
    if (arrow) {
      const by = (pixels: number): Point => [pixels * arrow[0], pixels * arrow[1]];
      nudge(
        'move',
        (box) => moveBy(box, by(shiftKey ? 10 : 1)),
        () => camera.panBy(by(-PAN_PIXELS)),
      );
    } else if (turn) nudge('turn', (box) => turnBy(box, turn));
    else if (size)
      nudge(
        'scale',
        () => ({ scale: SCALE_STEP ** size }),
        () => camera.zoomBy(ZOOM_STEP ** size),
      );
    else if (key === '0') fit();
    else if (key.toLowerCase() === 'g') askForGrip(studio);
    else if ((key === 'Delete' || key === 'Backspace') && studio.showsHandles) takeOff(studio);
    else return false;
    return true;
  }

  function escape(): void {
    if (pointers.cancel()) return;
    studio.run(() => {
      studio.showsHandles &&= studio.awaitsGrip;
      studio.awaitsGrip = false;
      say('');
    });
  }

  window.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (key === 'Escape') escape();
    const isTyping = target instanceof HTMLInputElement && ['number', 'search'].includes(target.type);
    if (isTyping || studio.isHeld) return;
    // Some layouts need AltGr for brackets, which counts as Ctrl and Alt.
    if ((event.ctrlKey || event.metaKey) && !event.altKey) {
      const way = { z: event.shiftKey ? 'redo' : 'undo', y: 'redo' } as const;
      const letter = key.toLowerCase();
      if (letter !== 'z' && letter !== 'y') return;
      travel(way[letter]);
      event.preventDefault();
      return;
    }
    // Sliders and menus have their own use for keys, and without handles the arrows scroll the panels.
    const isFree = !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement);
    const isForStage = target === byId('surface') || (isFree && studio.showsHandles);
    if (isForStage && !(event.altKey && key in ARROWS) && press(event)) event.preventDefault();
  });
}
