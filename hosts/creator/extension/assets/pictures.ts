// The engine's textures and sprite frames, as the core's frames.

import { RenderTexture, SpriteAtlas, SpriteFrame, Texture2D } from 'cc';

import { Frame, type SwapOptions } from './core.mjs';
import { hold, letGo } from './references';
import { Mistake } from './report';

export type Picture = Texture2D | SpriteFrame | RenderTexture;

export interface PictureOptions extends SwapOptions {
  /** Whether its colours are multiplied by its alpha. By default only a render texture's are. */
  premultiplied?: boolean;
}

/** Where an outfit's `picture` names are looked up. */
export type Wardrobe = SpriteAtlas | Readonly<Record<string, Picture>>;

/** The part of an engine texture that a core texture stands for, in texels from the top left. */
export interface Patch {
  readonly texture: Texture2D | RenderTexture;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export function wholeOf(texture: Texture2D | RenderTexture): Patch {
  return { texture, x: 0, y: 0, width: texture.width, height: texture.height };
}

/** The texture is held, and its patch is in `inUse`, until the frame's last user has gone. */
export function frameOf(picture: Picture, inUse: Set<Patch>, premultiplied?: boolean): Frame {
  const isFrame = picture instanceof SpriteFrame;
  const patch = isFrame ? patchOf(picture) : wholeOf(checkTexture(picture));
  const { texture } = patch;
  const whole = Frame.fromHost({
    texture: patch,
    width: texture.width,
    height: texture.height,
    name: picture.name,
    premultiplied: premultiplied ?? texture instanceof RenderTexture,
    onRelease() {
      inUse.delete(patch);
      letGo(texture);
    },
  });
  inUse.add(patch);
  hold(texture);
  if (!isFrame) return whole;
  try {
    const { rect, offset, originalSize } = picture;
    const left = (originalSize.width - rect.width) / 2 + offset.x;
    const top = (originalSize.height - rect.height) / 2 - offset.y;
    return whole.withRect([patch.x, patch.y, rect.width, rect.height], picture.rotated, {
      trim: [Math.floor(left), Math.floor(top)],
      sourceSize: [originalSize.width, originalSize.height],
    });
  } finally {
    whole.dispose();
  }
}

/** The dynamic atlas moves frames and is emptied between scenes, so this is where the frame came from. */
function patchOf(frame: SpriteFrame): Patch {
  if (!frame.isValid) throw new Mistake('the sprite frame has been destroyed');
  const { original, rect, rotated } = frame;
  return {
    texture: checkTexture(original?._texture ?? frame.texture),
    x: original?._x ?? rect.x,
    y: original?._y ?? rect.y,
    width: rotated ? rect.height : rect.width,
    height: rotated ? rect.width : rect.height,
  };
}

export function checkTexture(texture: unknown): Texture2D | RenderTexture {
  if (!(texture instanceof Texture2D || texture instanceof RenderTexture)) {
    const found = texture instanceof Object ? texture.constructor.name : String(texture);
    throw new Mistake(`expected a Texture2D, a SpriteFrame or a RenderTexture, not ${found}`);
  }
  if (!texture.isValid || !texture.getGFXTexture())
    throw new Mistake('the texture is empty or has been destroyed');
  return texture;
}

/** An atlas names its frames without the file that outfit keys start with, and without extensions. */
export function findPicture(wardrobe: Wardrobe, key: string): Picture {
  const name = key.slice(key.lastIndexOf('#') + 1);
  for (const candidate of [key, name, name.replace(/\.\w+$/, '')]) {
    const pictures: Readonly<Record<string, Picture | null>> =
      wardrobe instanceof SpriteAtlas ? wardrobe.spriteFrames : wardrobe;
    const found = Object.prototype.hasOwnProperty.call(pictures, candidate) && pictures[candidate];
    if (found) return found;
  }
  throw new Mistake(`the wardrobe has no picture "${key}"`);
}
