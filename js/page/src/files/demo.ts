// The puppets: their files, what they wear and their wardrobe.

import { Assets, type AssetKind, type Outfit } from 'marionet';

import { keyOf, Library, type Source, type StoredFile } from './library.js';

/** Pictures or dyes for one slot. */
export interface Shelf {
  readonly title: string;
  readonly slot: string;
  readonly pictures: readonly string[];
  readonly dyes: readonly string[];
}

// Kept outfits hold these two.
export const DEMO = 1;
const PROPS = 2;

/** By the names of their nodes. */
export const PUPPETS = new Map([
  [
    'wizard',
    { name: 'Wizard', skins: ['wizard', 'strings'], hat: 'hat-wizard.png', weapon: 'tool-wand.png' },
  ],
  ['star', { name: 'Prince', skins: ['strings'], hat: 'hat-crown.png', weapon: 'tool-flower.png' }],
  [
    'pirate',
    { name: 'Pirate', skins: ['sailor', 'strings'], hat: 'hat-pirate.png', weapon: 'tool-sword.png' },
  ],
]);

const FILES: Record<string, AssetKind> = {
  'demo.scene.json': 'scene',
  'backdrop.png': 'texture',
  'props.plist': 'atlas',
  'props.png': 'texture',
  'puppet.json': 'skeleton',
  'puppet.atlas': 'atlas',
  'puppet.png': 'texture',
  'stage.plist': 'atlas',
  'stage.png': 'texture',
};

/** A library with nothing in it but the demo. */
export async function demoLibrary(): Promise<Library> {
  const files = await Promise.all(
    Object.entries(FILES).map(async ([path, kind], at): Promise<StoredFile> => {
      const response = await fetch(`demo/${path}`);
      if (!response.ok) throw new Error(`demo/${path}: the server answers ${response.status}`);
      return { id: at + 1, drop: 0, path, kind, bytes: new Uint8Array(await response.arrayBuffer()) };
    }),
  );
  const uses = (prefix: string) =>
    new Map(files.filter(({ path }) => path.startsWith(prefix)).map(({ path, id }) => [path, id]));
  const assets = new Assets();
  for (const { path, bytes } of files) if (path.startsWith('props.')) assets.addFile(path, bytes);
  await assets.loadAtlas('props.plist');
  const frames = assets.frameNames();
  assets.dispose();
  const sources: Source[] = [
    { id: DEMO, kind: 'scene', name: 'The puppets', path: 'demo.scene.json', uses: uses('') },
    { id: PROPS, kind: 'atlas', name: 'props.plist', path: 'props.plist', uses: uses('props.'), frames },
  ];
  return new Library(sources, files);
}

function propKeys(library: Library, prefix: string): string[] {
  const props = library.source(PROPS);
  return props?.frames?.filter((name) => name.startsWith(prefix)).map((name) => keyOf(props, name)) ?? [];
}

export function puppetOutfit(
  library: Library,
  { skins, hat, weapon }: { skins: string[]; hat: string; weapon: string },
): Outfit {
  const item = (slot: string, prop: string) => ({
    name: slot,
    swap: propKeys(library, prop).map((picture) => ({ slot, picture })),
  });
  return { items: [{ name: 'skins', skins }, item('hat', hat), item('weapon', weapon)] };
}

export function demoShelves(library: Library): Shelf[] {
  const shelf = (title: string, slot: string, prefix: string): Shelf => {
    return { title, slot, pictures: propKeys(library, prefix), dyes: [] };
  };
  const dyes = ['#ff8fb8', '#ffd75e', '#7fe3a0', '#6fc2ff', '#b48cff', '#554466'];
  return [
    shelf('Hats', 'hat', 'hat-'),
    shelf('In hand', 'weapon', 'tool-'),
    shelf('Masks', 'face', 'face-'),
    shelf('Badges', 'badge', 'badge-'),
    { title: 'Hair dye', slot: 'hair', pictures: [], dyes },
  ];
}
