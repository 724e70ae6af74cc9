// Loads a skeleton with its atlas and pages through Pixi's `Assets`.

import { Assets, init, MarionetError, type Rig, type Texture as CoreTexture } from 'marionet/engine';
import {
  checkExtension,
  DOMAdapter,
  ExtensionType,
  LoaderParserPriority,
  Texture,
  type Loader,
  type LoaderParser,
} from 'pixi.js';

import { borrowPage, type LentPage } from './pages.js';
import { isPremultiplied, type Surface } from './textures.js';
import { Wardrobe } from './wardrobe.js';

/** The `data` of a skeleton in `Assets.load` or a manifest. URLs start at the skeleton's. */
export interface RigData {
  /** By default, the atlas beside the skeleton that has its name. */
  atlas?: string;
  /** Other URLs for pages, or textures that you own, by the names that the atlas gives them. */
  pages?: Record<string, string | Texture>;
  /** Whether the page files are premultiplied. By default the atlas says, which it cannot before Spine 4.0. */
  premultipliedAlpha?: boolean;
  /** Draw the rest when the atlas lacks regions. */
  allowMissing?: boolean;
}

const OPTIONS = ['atlas', 'pages', 'premultipliedAlpha', 'allowMissing'];

export const rigLoader: LoaderParser<Rig, RigData> = {
  extension: { type: ExtensionType.LoadParser, priority: LoaderParserPriority.Normal, name: 'marionet' },
  id: 'marionet',
  test: (url) => checkExtension(url, '.skel'),
  load: (url, asset, loader) => loadRig(new URL(url), asset?.data ?? {}, loader as Loader),
  unload(rig) {
    Wardrobe.of(rig).release();
    rig.dispose();
  },
};

async function loadRig(url: URL, data: RigData, loader: Loader): Promise<Rig> {
  const { atlas, pages = {}, premultipliedAlpha, allowMissing } = data;
  checkNames('option', Object.keys(data), OPTIONS);
  await init();

  // Bundlers rename and inline files, so the two that are named outright are fetched from just where they are.
  const atlasUrl = atlas === undefined ? undefined : beside(url, atlas);
  const folder = new URL('.', hasFolder(url) ? url : DOMAdapter.get().getBaseUrl());
  const [skeletonName, atlasName] = [nameOf(url, 'skeleton'), atlasUrl && nameOf(atlasUrl, 'skeleton.atlas')];
  const named = new Map([
    [skeletonName, url],
    [atlasName, atlasUrl],
  ]);
  const assets = new Assets(folder, {
    fetch: (wanted) =>
      DOMAdapter.get().fetch(
        (named.get(wanted.href.slice(folder.href.length)) ?? beside(url, wanted.href)).href,
      ),
  });

  let rig: Rig | undefined;
  try {
    rig = await assets.rig(skeletonName, {
      atlas: atlasName,
      premultipliedAlpha,
      allowMissing,
      withoutPixels: true,
    });
    checkNames(
      'page',
      Object.keys(pages),
      rig.pages.map(({ name }) => name),
    );
    await bindPages(rig, (page) => {
      const given = Object.hasOwn(pages, page.name) ? pages[page.name] : undefined;
      if (given instanceof Texture) return Promise.resolve({ texture: given, giveBack: () => undefined });
      const from =
        given === undefined
          ? beside(atlasUrl ?? url, page.name.replace(/[#?:%]/g, encodeURIComponent))
          : beside(url, given);
      return borrowPage(loader, from.href, page);
    });
  } catch (error) {
    rig?.dispose();
    assets.dispose();
    throw error;
  }
  for (const warning of rig.info.warnings) console.warn(`marionet: ${warning}`);
  Wardrobe.open(rig, assets);
  return rig;
}

/** Waits for all, so that a page which arrives after another has failed is still given back. */
async function bindPages(rig: Rig, borrow: (page: CoreTexture) => Promise<LentPage>): Promise<void> {
  const bind = async (page: CoreTexture): Promise<void> => {
    const { texture, giveBack } = await borrow(page);
    const surface: Surface = { source: texture.source };
    rig.bindPage(page, {
      texture: surface,
      premultiplied: isPremultiplied(surface.source),
      onRelease: giveBack,
    });
  };
  const results = await Promise.allSettled(rig.pages.filter((page) => !page.isBound).map(bind));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

function checkNames(noun: string, given: string[], known: string[]): void {
  const stray = given.find((name) => !known.includes(name));
  if (stray === undefined) return;
  const help = `choose from ${known.map((name) => `"${name}"`).join(', ')}`;
  throw new MarionetError('unknown-name', `there is no ${noun} "${stray}"`, { help });
}

function hasFolder(url: URL): boolean {
  return !['data:', 'blob:'].includes(url.protocol);
}

function nameOf(url: URL, fallback: string): string {
  return (hasFolder(url) && url.pathname.split('/').at(-1)) || fallback;
}

/** A file on the same server inherits a query such as `?v=3`, as a Pixi sprite sheet's image does. */
function beside(origin: URL, path: string): URL {
  const url = new URL(path, hasFolder(origin) ? origin : DOMAdapter.get().getBaseUrl());
  if (hasFolder(url) && url.origin === origin.origin) url.search ||= origin.search;
  return url;
}
