import * as core from '../core/calls.js';
import * as read from './arguments.js';
import { ANY_HOST_ID, OWN_TEXTURE, setHost, type Hosted, type OwnTexture } from './host-textures.js';
import { Resource } from './resource.js';
import { Texture } from './texture.js';
import type { Point, Rect } from './values.js';

/** The clear margins that were cut off a picture when it was packed. */
export interface Trim {
  /** The left and top margins. */
  trim?: Point;
  /** The size before trimming. */
  sourceSize?: Point;
  /** For sprites and `pivot: 'anchor'`: a fraction of the untrimmed picture from its bottom left. */
  anchor?: Point;
}

/**
 * A picture on a texture. A plist frame, a Spine atlas region and a loose image are all frames, so any
 * of them can be a sprite or dress a slot.
 */
export class Frame extends Resource {
  /** @internal */
  constructor(handle: number) {
    super(handle, core.frameFree);
  }

  /** The whole of a texture that your engine owns. `name` is for messages. */
  static fromHost(texture: OwnTexture & { width: number; height: number; name?: string }): Frame {
    const { name, ...given } = read.readMembers(texture, 'texture', {
      ...OWN_TEXTURE,
      width: read.count,
      height: read.count,
    });
    return Frame.ofHost(name ?? "<the host's texture>", given);
  }

  /** @internal */
  static ofHost(
    name: string,
    {
      width,
      height,
      premultiplied,
      ...host
    }: Hosted & { width?: number; height?: number; premultiplied?: boolean },
  ): Frame {
    const side = (pixels: unknown, key: string) => read.required(read.count, pixels, key, 'texture');
    const alpha = premultiplied ? 'premultiplied' : 'straight';
    const frame = new Frame(
      core.frameFromHostTexture(name, ANY_HOST_ID, side(width, 'width'), side(height, 'height'), alpha),
    );
    setHost(frame.#info().texture, host);
    return frame;
  }

  /** @internal */
  get noun(): string {
    return 'frame';
  }

  /** Its name in its atlas, or the name of a loose image. */
  get name(): string {
    return this.#info().name ?? '';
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
  withRect(rect: Rect, rotated = false, trim: Trim = {}): Frame {
    const readers = { trim: read.point, sourceSize: read.point, anchor: read.point };
    const margins = read.readMembers(trim, 'trim', readers);
    const turn = read.flag(rotated, 'rotated') ? 'clockwise' : 'none';
    const region = { rect: read.rect(rect, 'rect'), turn, hasAnchor: !!margins.anchor, ...margins } as const;
    return new Frame(core.frameFromRegion(this.handle, region));
  }

  #info(): core.FrameInfo {
    return core.frameGetInfo(this.handle);
  }
}

/** A flip-book from an animation plist, for `Sprite.play`. */
export class FrameAnimation extends Resource {
  /** @internal */
  constructor(handle: number) {
    super(handle, core.flipBookFree);
  }

  /** @internal */
  get noun(): string {
    return 'frame animation';
  }
}
