import { call } from './backend.js';
import { Resource } from './resource.js';
import { Texture } from './texture.js';
import type { Rect } from './values.js';

interface Info {
  name: string;
  width: number;
  height: number;
  texture: number;
}

/**
 * A picture on a texture. A plist frame, a Spine atlas region and a loose image are all frames, so any
 * of them can be a sprite or dress a slot.
 */
export class Frame extends Resource {
  /** @internal */
  get noun(): string {
    return 'frame';
  }

  /** Its name in its atlas, or the name of a loose image. */
  get name(): string {
    return this.#info().name;
  }

  /** In pixels, before trimming. */
  get width(): number {
    return this.#info().width;
  }

  get height(): number {
    return this.#info().height;
  }

  get texture(): Texture {
    return Texture.withId(this.#info().texture);
  }

  /**
   * Another picture on the same texture. `rect` is in texels from the texture's top left and has the
   * upright size; a `rotated` picture is stored turned a quarter clockwise.
   */
  withRect(rect: Rect, rotated = false): Frame {
    return new Frame(call('frame.part', this.handle, { rect, rotated }) as number);
  }

  #info(): Info {
    return call('frame.info', this.handle) as Info;
  }
}

/** A flip-book from an animation plist, for `Sprite.play`. */
export class FrameAnimation extends Resource {
  /** @internal */
  get noun(): string {
    return 'frame animation';
  }
}
