// Between Pixi's textures and Marionet's.

import { Frame, MarionetError, type Texture as CoreTexture } from 'marionet/engine';
import { BufferImageSource, groupD8, Matrix, Texture, type Rectangle, type TextureSource } from 'pixi.js';

/** What a run is painted with. */
export interface Surface {
  source: TextureSource;
  /** From the core's texture coordinates to the source's, for a texture that is stored turned or mirrored. */
  turn?: Matrix;
}

/** The textures whose pixels Marionet loaded itself. */
const uploads = new Map<CoreTexture, Surface>();

export function isPremultiplied(source: TextureSource): boolean {
  return source.alphaMode !== 'no-premultiply-alpha';
}

/**
 * A frame on the texture's own source; no pixel is copied. The core is told of the source as it would lie with the
 * picture upright, in Pixi's units and not in pixels.
 */
export function frameOf(texture: Texture): Frame {
  checkUsable(texture);
  const { source, frame, orig, rotate, uvs } = texture;
  const trim = texture.trim as Rectangle | null | undefined;
  const turn = rotate ? turnOf(texture) : undefined;
  const upright = ({ width, height }: { width: number; height: number }): [number, number] =>
    groupD8.isVertical(rotate) ? [height, width] : [width, height];
  const [[across, down], [frameAcross, frameDown]] = [upright(source), upright(frame)];
  const [width, height] = [Math.ceil(across), Math.ceil(down)];
  const corner = (turn ?? Matrix.IDENTITY).applyInverse({ x: uvs.x0, y: uvs.y0 });
  const size = [(frameAcross * width) / across, (frameDown * height) / down] as const;

  const surface: Surface = { source, turn };
  const name = texture.label ?? source.label;
  const whole = Frame.fromHost({
    texture: surface,
    width,
    height,
    name,
    premultiplied: isPremultiplied(source),
  });
  try {
    const margins = trim && ({ trim: [trim.x, trim.y], sourceSize: [orig.width, orig.height] } as const);
    const { defaultAnchor } = texture;
    const anchor = defaultAnchor && ([defaultAnchor.x, 1 - defaultAnchor.y] as const);
    return whole.withRect([corner.x * width, corner.y * height, ...size], false, { ...margins, anchor });
  } finally {
    whole.dispose();
  }
}

function checkUsable(texture: Texture): void {
  if (!(texture instanceof Texture)) {
    const help = 'load it first, with `await Assets.load(...)`';
    throw new MarionetError('invalid-argument', `expected a Pixi Texture, not ${typeof texture}`, { help });
  }
  const file = texture.label;
  if (texture.destroyed || texture.source.destroyed)
    throw new MarionetError('disposed', 'the texture has been destroyed', { file });
  if (texture.rotate % 2)
    throw new MarionetError('unsupported', 'the texture is turned by an eighth of a circle', { file });
}

/** The quarter turns and mirroring about the source's middle that take the upright picture to the stored one. */
function turnOf({ uvs: { x0, y0, x1, y1, x3, y3 } }: Texture): Matrix {
  const { sign } = Math;
  const turn = new Matrix(sign(x1 - x0), sign(y1 - y0), sign(x3 - x0), sign(y3 - y0));
  return turn.translate((1 - turn.a - turn.c) / 2, (1 - turn.b - turn.d) / 2);
}

/** `undefined` if the game has destroyed it. */
export function surfaceOf(texture: CoreTexture): Surface | undefined {
  const surface = (texture.host as Surface | undefined) ?? uploads.get(texture) ?? upload(texture);
  return surface?.source.destroyed ? undefined : surface;
}

function upload(texture: CoreTexture): Surface | undefined {
  if (texture.levelCount === 0) return undefined;
  const { width, height, data } = texture.pixels();
  const source = new BufferImageSource({
    resource: data,
    width,
    height,
    label: texture.name,
    format: 'rgba8unorm',
    scaleMode: texture.filter,
    // Either way the bytes go up as they are, and the vertices say which they are.
    alphaMode: texture.alpha === 'premultiplied' ? 'premultiplied-alpha' : 'no-premultiply-alpha',
  });
  uploads.set(texture, { source });
  return { source };
}

export function freeUnusedUploads(): void {
  for (const [texture, { source }] of uploads) {
    if (texture.isAlive) continue;
    uploads.delete(texture);
    source.destroy();
  }
}
