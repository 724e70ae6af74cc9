// Loads one file in the library's sight, to learn whether it is whole and what it holds.

import { MarionetError, Scene, Skeleton, type Assets, type Outfit, type SceneNode } from 'marionet';

import { withItem, withKeys, withSkins, skinsOf } from '../dressing/outfits.js';
import type { StoredFile } from './library.js';
import { folderOf } from './paths.js';

/** As a scene file lists them: each node, then its children. */
export function skeletonsBelow(node: SceneNode): Skeleton[] {
  return [...(node instanceof Skeleton ? [node] : []), ...node.children.flatMap(skeletonsBelow)];
}

export async function readJson<Content>({ path, bytes }: StoredFile): Promise<Content> {
  // Unlike `Blob.text`, this heeds the mark of UTF-16.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(new Blob([bytes]));
  });
  try {
    return JSON.parse(reader.result as string) as Content;
  } catch (cause) {
    throw new MarionetError('malformed', `this is not valid JSON: ${(cause as Error).message}`, {
      file: path,
    });
  }
}

interface SceneJson {
  version?: Outfit['version'];
  nodes?: NodeJson[];
}

interface NodeJson {
  skeleton?: string;
  swap?: { slot: string; picture: string; image?: string }[];
  children?: NodeJson[];
}

/** All that each skeleton of a scene wears, as outfits whose paths start at the top of the drop. */
export async function readScene(
  assets: Assets,
  file: StoredFile,
): Promise<{ outfits: Outfit[]; warnings: string[] }> {
  const { scene, warnings } = await Scene.load(assets, file.path);
  try {
    // A node's `swap` is no part of its outfit, so only the file tells which pictures those are.
    const { version, nodes = [] } = await readJson<SceneJson>(file);
    const flat = (node: NodeJson): NodeJson[] => [node, ...(node.children ?? []).flatMap(flat)];
    const written = nodes.flatMap(flat).filter(({ skeleton }) => skeleton !== undefined);
    const outfits = [];
    for (const [place, skeleton] of skeletonsBelow(scene.root).entries()) {
      const worn = skeleton.outfit;
      let outfit = withSkins(worn, [...skeleton.undress().skins, ...skinsOf(worn)]);
      const swap = written[place]?.swap ?? [];
      const fromTop = (key: string) => (assets.hasFrame(key) ? key : folderOf(file.path) + key);
      await skeleton.wear(withKeys({ version, items: [{ name: 'swaps', swap }] }, fromTop));
      for (const item of swap.length > 0 ? skeleton.outfit.items : []) outfit = withItem(outfit, item);
      outfits.push(outfit);
    }
    return { outfits, warnings };
  } finally {
    scene.dispose();
  }
}

/** A picture that only the browser can read, such as SVG or AVIF, as a PNG that works anywhere. */
export async function convertToPng({
  path,
  bytes,
}: StoredFile): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const type = /\.svg$/i.test(path) ? 'image/svg+xml' : '';
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([bytes], { type })) });
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height);
    canvas.getContext('2d')?.drawImage(image, 0, 0, image.width, image.height);
    return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  } catch {
    return undefined;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
