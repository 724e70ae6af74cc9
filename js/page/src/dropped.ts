// Makes sense of the files that the user brings. Each is recognised by its content.

import { Assets, MarionetError, type AssetKind, type Frame, type Outfit } from 'marionet';

import { sceneShow, skeletonShow, type Show } from './show.js';
import type { Wardrobe } from './wardrobe.js';

const MOST_THUMBNAILS = 240;

/** A show to put on instead, or else what became of the files in the present one. */
export async function openFiles(files: readonly File[], wardrobe: Wardrobe): Promise<Show | string> {
  const assets = new Assets();
  const kinds = new Map<File, AssetKind>();
  for (const file of files)
    kinds.set(file, await assets.addFile(file.name, await file.arrayBuffer()).identify(file.name));
  const ofKind = (kind: AssetKind) => files.filter((file) => kinds.get(file) === kind);
  const [[scene], [skeleton], [outfit], atlases] = [
    ofKind('scene'),
    ofKind('skeleton'),
    ofKind('outfit'),
    ofKind('atlas'),
  ];

  let show: Show | undefined;
  try {
    if (scene) return (show = await sceneShow(assets, scene.name));
    if (skeleton) return (show = await skeletonShow(assets, skeleton.name));
    if (outfit) {
      await wardrobe.actor?.skeleton.wear(JSON.parse(await outfit.text()) as Outfit);
      return `Wearing ${outfit.name}.`;
    }
    for (const atlas of atlases) await assets.loadAtlas(atlas.name);
    if (!atlases[0]) for (const file of files) assets.addFrame(file.name, await picture(assets, file));
    return await shelve(assets, wardrobe);
  } finally {
    if (!show) assets.dispose();
  }
}

/** The browser also knows formats that Marionet does not, such as SVG and AVIF. */
async function picture(assets: Assets, file: File): Promise<Frame> {
  try {
    return await assets.picture(file);
  } catch (error) {
    if (error instanceof MarionetError && error.kind === 'limit-exceeded') throw error;
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    try {
      await image.decode();
      return await assets.picture(image);
    } catch {
      throw error;
    } finally {
      URL.revokeObjectURL(image.src);
    }
  }
}

async function shelve(assets: Assets, wardrobe: Wardrobe): Promise<string> {
  const all = assets.frameNames();
  const names = all.slice(0, MOST_THUMBNAILS);
  const buttons = names.map((name) => {
    const frame = assets.frame(name);
    const button = wardrobe.addOwn(name, frame);
    frame.dispose();
    return button;
  });
  if (names[0] === undefined) return 'There are no pictures in that.';
  buttons[0]?.scrollIntoView({ block: 'nearest' });
  await wardrobe.wearOwn(names[0]);
  const count = names.length < all.length ? `the first ${names.length} of ${all.length}` : names.length;
  return (
    `${names[0]} is on the slot "${wardrobe.slot.value}".` +
    (names[1] ? ` The wardrobe has ${count} new pictures.` : '')
  );
}
