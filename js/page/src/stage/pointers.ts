// The mouse, pens and fingers on the stage.

import type { Point } from 'marionet';

import { byId, say } from '../dom.js';
import type { Actor } from '../dressing/actor.js';
import type { Studio } from '../studio.js';
import {
  boxOf,
  contains,
  distance,
  handleAt,
  minus,
  setGrip,
  startDrag,
  through,
  type Box,
  type Drag,
} from './handles.js';

/** What the first pointer is doing. It is also the step that a drag is undone as. */
interface Press {
  readonly from: Point;
  readonly isTouch: boolean;
  /** Without one, it pans. */
  readonly grasp: { readonly box: Box; readonly drag: Drag } | undefined;
  hasMoved: boolean;
}

/** A press that strays no further is a click. */
const CLICK_PIXELS = { mouse: 3, touch: 8 };
const WHEEL_PIXELS_TO_DOUBLE = 400;
const PIXELS_IN_A_LINE = 32;
const CURSORS = { move: 'move', turn: 'grab', scale: 'nwse-resize' };

export class Pointers {
  readonly #studio: Studio;
  readonly #surface = byId('surface');
  /** Where each pointer that is down was last. */
  readonly #places = new Map<number, Point>();
  #press: Press | undefined;

  constructor(studio: Studio) {
    this.#studio = studio;
    const surface = this.#surface;
    surface.onpointerdown = (event) => this.#down(event);
    surface.onpointermove = (event) => this.#move(event);
    surface.onpointerup = (event) => this.#up(event);
    surface.onpointercancel = ({ pointerId }) => {
      this.#places.delete(pointerId);
      this.cancel();
    };
    surface.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
  }

  /** Takes back the drag that is under way, and says whether there was one. */
  cancel(): boolean {
    const [studio, press] = [this.#studio, this.#press];
    this.#press = undefined;
    if (!press?.grasp) return false;
    const { actor } = press.grasp.box.part;
    studio.run(() => {
      studio.isHeld = false;
      actor.history.cancel(press);
      return actor.catchUp();
    });
    return true;
  }

  #down(event: PointerEvent): void {
    const [studio, from, isTouch] = [this.#studio, this.#placeOf(event), event.pointerType === 'touch'];
    if (event.button > 1) return;
    this.#surface.setPointerCapture(event.pointerId);
    this.#places.set(event.pointerId, from);
    if (this.#places.size > 1) {
      // The first finger of a pinch may have landed on the picture.
      this.cancel();
      return;
    }
    const mayGrasp = event.button === 0 && !event.altKey && !studio.awaitsGrip;
    const grasp = mayGrasp ? this.#graspAt(from, isTouch) : undefined;
    this.#press = { from, isTouch, grasp, hasMoved: false };
    studio.isHeld = grasp !== undefined;
  }

  /** A handle of the chosen picture, or else any worn picture that is under the pointer. */
  #graspAt(place: Point, isTouch: boolean): Press['grasp'] {
    const studio = this.#studio;
    let box = studio.showsHandles ? boxOf(studio) : undefined;
    let handle = box && handleAt(box, place, isTouch);
    if (!handle) {
      const { actor, slot } = this.#hit(place) ?? {};
      if (!actor || slot === undefined || actor.skeleton.wornPictures(slot).length === 0) return undefined;
      this.#choose(actor, slot, place);
      studio.showsHandles = true;
      [box, handle] = [boxOf(studio), 'move'];
    }
    return box && { box, drag: startDrag(box, handle, place) };
  }

  #move(event: PointerEvent): void {
    const [studio, press, to] = [this.#studio, this.#press, this.#placeOf(event)];
    const last = this.#places.get(event.pointerId);
    if (!last) {
      this.#hover(to);
      return;
    }
    if (press) {
      press.hasMoved ||= distance(to, press.from) > (press.isTouch ? CLICK_PIXELS.touch : CLICK_PIXELS.mouse);
      if (!press.hasMoved) return;
    }
    this.#places.set(event.pointerId, to);
    const { camera } = studio.viewport;
    const [, other] = [...this.#places].find(([id]) => id !== event.pointerId) ?? [];
    if (press?.grasp) {
      const [{ actor, slot, index }, change] = [press.grasp.box.part, press.grasp.drag(to, event.shiftKey)];
      studio.run(() => {
        actor.skeleton.adjustPicture(slot, index, change);
        actor.record(press);
      });
    } else if (other) {
      const [across, down] = minus(to, last);
      camera.zoomBy(Math.max(distance(to, other), 1) / Math.max(distance(last, other), 1), [
        (last[0] + other[0]) / 2,
        (last[1] + other[1]) / 2,
      ]);
      camera.panBy([across / 2, down / 2]);
    } else if (press) {
      camera.panBy(minus(to, last));
    }
    studio.viewport.invalidate();
  }

  #up(event: PointerEvent): void {
    const [studio, press] = [this.#studio, this.#press];
    if (!this.#places.delete(event.pointerId)) return;
    this.#press = undefined;
    studio.run(() => {
      studio.isHeld = false;
      if (!press || press.hasMoved || event.button !== 0) return;
      if (studio.awaitsGrip || event.altKey) this.#grip(press.from);
      else this.#click(press.from);
    });
  }

  #grip(place: Point): void {
    const studio = this.#studio;
    const box = boxOf(studio);
    if (!box || !contains(box, place)) {
      say('The grip is a point of the chosen picture: click inside its box.');
      return;
    }
    setGrip(box, place);
    [studio.awaitsGrip, studio.showsHandles] = [false, true];
    say('That point is on the bone. For another bone, see Follows under More.');
  }

  #click(place: Point): void {
    const [studio, hit] = [this.#studio, this.#hit(place)];
    const box = studio.showsHandles ? boxOf(studio) : undefined;
    const isOnHandle = box && ['turn', 'scale'].includes(handleAt(box, place, false) ?? '');
    if (isOnHandle) return;
    if (hit) this.#choose(hit.actor, hit.slot, place);
    studio.showsHandles = hit !== undefined;
  }

  /** Of a slot's pictures, the topmost one at a place. */
  #choose(actor: Actor, slot: string, place: Point): void {
    const studio = this.#studio;
    studio.choose(actor, slot);
    const layers = actor.skeleton.wornPictures(slot).map((worn, index) => ({ actor, slot, index, worn }));
    const under = layers.filter((part) => {
      const box = boxOf(studio, part);
      return box !== undefined && contains(box, place);
    });
    studio.index = (under.findLast(({ worn }) => worn.overlay) ?? under.at(-1) ?? studio).index;
  }

  #hit(place: Point): { actor: Actor; slot: string } | undefined {
    const { show, viewport } = this.#studio;
    const inScene = through(viewport.camera.matrix.inverse(), place);
    const top = show.scene.pick(...inScene);
    const actor =
      show.cast.find(({ skeleton }) => skeleton === top) ??
      show.cast.findLast(({ skeleton }) => skeleton.contains(...inScene));
    const local = actor?.skeleton.toLocal(...inScene);
    const slot = local && actor?.skeleton.hitPicture(...local);
    return actor && typeof slot === 'string' ? { actor, slot } : undefined;
  }

  #hover(place: Point): void {
    const box = this.#studio.showsHandles ? boxOf(this.#studio) : undefined;
    const handle = box && handleAt(box, place, false);
    this.#surface.style.cursor = handle ? CURSORS[handle] : '';
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    if (this.#press?.grasp) return;
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_IN_A_LINE) * (event.ctrlKey ? 4 : 1);
    this.#studio.viewport.camera.zoomBy(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), this.#placeOf(event));
    this.#studio.viewport.invalidate();
  }

  #placeOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
}
