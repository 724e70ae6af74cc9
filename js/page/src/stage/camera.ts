// What part of the scene the stage shows: all of an area, until the user zooms or pans.

import type { Point, Rect, View } from 'marionet';

interface Aim {
  readonly center: Point;
  readonly zoom: number;
}

/** How much larger than fits an area may be shown, to fill the stage. */
const MOST_CROP = 1.2;
/** Against the zoom that fits. */
const [LEAST_ZOOM, MOST_ZOOM] = [1 / 8, 32];

/** Places on the stage are in CSS pixels from its top left. */
export class Camera {
  area: Rect = [0, 0, 1, 1];
  /** Whether the area fills the stage, with its edges cut off, or fits inside it. */
  fills = false;
  size: Point = [1, 1];
  #chosen: Aim | undefined;

  get view(): View {
    return { width: this.size[0], height: this.size[1], ...this.#aim };
  }

  /** From the scene to the stage. */
  get matrix(): DOMMatrix {
    const [{ center, zoom }, [width, height]] = [this.#aim, this.size];
    return new DOMMatrix([zoom, 0, 0, -zoom, width / 2 - zoom * center[0], height / 2 + zoom * center[1]]);
  }

  fit(): void {
    this.#chosen = undefined;
  }

  panBy([across, down]: Point): void {
    const { center, zoom } = this.#aim;
    this.#chosen = { center: [center[0] - across / zoom, center[1] + down / zoom], zoom };
  }

  /** What is at `place` stays there. */
  zoomBy(factor: number, place: Point = [this.size[0] / 2, this.size[1] / 2]): void {
    const [{ center, zoom: before }, fitting] = [this.#aim, this.#fitting.zoom];
    const [least, most] = [Math.min(LEAST_ZOOM * fitting, before), Math.max(MOST_ZOOM * fitting, before)];
    const zoom = Math.min(Math.max(before * factor, least), most);
    const [across, down] = [place[0] - this.size[0] / 2, place[1] - this.size[1] / 2];
    const shift = 1 / before - 1 / zoom;
    this.#chosen = { center: [center[0] + across * shift, center[1] - down * shift], zoom };
  }

  get #aim(): Aim {
    return this.#chosen ?? this.#fitting;
  }

  get #fitting(): Aim {
    const [left, bottom, width, height] = this.area;
    const zooms = [this.size[0] / width, this.size[1] / height];
    const zoom = Math.min(Math.max(...zooms), (this.fills ? MOST_CROP : 1) * Math.min(...zooms));
    return { zoom, center: [left + width / 2, bottom + Math.min(this.size[1] / zoom, height) / 2] };
  }
}
