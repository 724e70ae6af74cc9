// Atlas pages, loaded through Pixi's loader and unloaded with their last user.

import { MarionetError, type Texture as CoreTexture } from 'marionet/engine';
import { Cache, Texture, type Loader, type TextureSourceOptions } from 'pixi.js';

export interface LentPage {
  texture: Texture;
  giveBack: () => void;
}

/** How many rigs use each page that was loaded for one. Pages that the game loaded first are not here. */
const users = new Map<string, number>();

export async function borrowPage(loader: Loader, url: string, page: CoreTexture): Promise<LentPage> {
  const isOurs = users.has(url) || !(url in loader.promiseCache);
  if (isOurs) users.set(url, (users.get(url) ?? 0) + 1);
  let texture: Texture | undefined;
  const giveBack = (): void => {
    const left = (users.get(url) ?? 0) - 1;
    if (!isOurs) return;
    if (left > 0) return void users.set(url, left);
    users.delete(url);
    if (texture && !isLoadedByGame(texture)) void loader.unload(url);
  };

  const data = settingsOf(page);
  try {
    const loaded: unknown = await loader.load({ src: url, data }, { strategy: 'throw' });
    if (!(loaded instanceof Texture)) throw new Error('Pixi has no loader for this kind of picture');
    texture = loaded as Texture;
  } catch (cause) {
    giveBack();
    const reason =
      String(cause instanceof Error ? cause.message : cause)
        .split('\n')
        .at(-1) ?? '';
    throw new MarionetError('io', `the page could not be loaded: ${reason}`, { file: url, cause });
  }
  // If the game loaded it as an ordinary picture, Pixi has premultiplied it a second time.
  if (
    data.alphaMode === 'premultiplied-alpha' &&
    texture.source.alphaMode === 'premultiply-alpha-on-upload'
  ) {
    if (!isOurs) return borrowPage(loader, `${url}#premultiplied`, page);
  }
  return { texture, giveBack };
}

function settingsOf(page: CoreTexture): TextureSourceOptions {
  const addressMode = (repeats: boolean) => (repeats ? 'repeat' : 'clamp-to-edge');
  return {
    alphaMode: page.alpha === 'premultiplied' ? 'premultiplied-alpha' : 'premultiply-alpha-on-upload',
    scaleMode: page.filter,
    addressModeU: addressMode(page.repeatX),
    addressModeV: addressMode(page.repeatY),
  };
}

/** Pixi counts no references, and its cache has the game's own spelling of a URL, so only the values can tell. */
function isLoadedByGame({ source }: Texture): boolean {
  const cached = (Cache as unknown as { _cache: Map<string, unknown> })._cache;
  return [...cached.values()].some((asset) => asset instanceof Texture && asset.source === source);
}
