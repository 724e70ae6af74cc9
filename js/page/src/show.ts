// What is on the stage: the demo's puppets, or a skeleton or scene that the user brought.

import { Assets, Scene, Skeleton, type Item, type Rect, type SceneNode } from 'marionet';

export interface Show {
  readonly assets: Assets;
  readonly scene: Scene;
  /** The part of the scene to look at. */
  readonly area: Rect;
  /** Whether the area fills the canvas, with its edges cut off, or fits inside it. */
  readonly fills: boolean;
  readonly cast: readonly Actor[];
  /** The group that a crowd joins, behind the cast. */
  readonly upstage: SceneNode;
  readonly shelves: readonly Shelf[];
  /** Skins that go with any other. */
  readonly accessories: readonly string[];
}

export interface Actor {
  readonly name: string;
  readonly skeleton: Skeleton;
}

/** Pictures or dyes for one slot. */
export interface Shelf {
  readonly title: string;
  readonly slot: string;
  readonly pictures: readonly string[];
  readonly dyes: readonly string[];
}

/** An item is named after its slot, so that putting on one hat takes off the other. */
export function pictureItem(skeleton: Skeleton, slot: string, picture: string): Item {
  // A swap leaves an empty slot empty.
  return { name: slot, [skeleton.slot(slot).attachment === null ? 'overlay' : 'swap']: [{ slot, picture }] };
}

const PUPPETS = [
  {
    node: 'wizard',
    name: 'Wizard',
    skins: ['wizard', 'strings'],
    hat: 'hat-wizard.png',
    weapon: 'tool-wand.png',
  },
  { node: 'star', name: 'Prince', skins: ['strings'], hat: 'hat-crown.png', weapon: 'tool-flower.png' },
  {
    node: 'pirate',
    name: 'Pirate',
    skins: ['sailor', 'strings'],
    hat: 'hat-pirate.png',
    weapon: 'tool-sword.png',
  },
];

export async function demoShow(): Promise<Show> {
  const assets = new Assets('demo/');
  await Promise.all([
    assets.rig('puppet.json'),
    assets.loadAtlas('props.plist'),
    assets.loadAtlas('stage.plist'),
  ]);
  const { scene, view } = await Scene.load(assets, 'demo.scene.json');
  const cast = [];
  for (const { node, name, skins, hat, weapon } of PUPPETS) {
    // As an outfit, what a puppet wears can be read back and saved.
    const skeleton = scene.find(node, Skeleton).undress().setSkins();
    const items = [
      { name: 'skins', skins },
      pictureItem(skeleton, 'hat', hat),
      pictureItem(skeleton, 'weapon', weapon),
    ];
    await skeleton.wear({ items });
    cast.push({ name, skeleton });
  }
  const shelf = (title: string, slot: string, prefix: string): Shelf => {
    return { title, slot, pictures: assets.frameNames().filter((name) => name.startsWith(prefix)), dyes: [] };
  };
  const shelves = [
    shelf('Hats', 'hat', 'hat-'),
    shelf('In hand', 'weapon', 'tool-'),
    shelf('Masks', 'face', 'face-'),
    shelf('Badges', 'badge', 'badge-'),
    {
      title: 'Hair dye',
      slot: 'hair',
      pictures: [],
      dyes: ['#ff8fb8', '#ffd75e', '#7fe3a0', '#6fc2ff', '#b48cff', '#554466'],
    },
  ];
  const area = [0, 0, view.width, view.height] as const;
  return {
    assets,
    scene,
    area,
    fills: true,
    cast,
    upstage: scene.find('spotlights'),
    shelves,
    accessories: ['strings'],
  };
}

export async function skeletonShow(assets: Assets, path: string): Promise<Show> {
  const rig = await assets.rig(path);
  const { skins, animations } = rig.info;
  const scene = new Scene();
  const upstage = scene.addGroup();
  const skeleton = scene.addSkeleton(rig);
  rig.dispose();
  // Many characters have next to nothing in their default skin.
  const named = skins.filter((skin) => skin !== 'default');
  const skin = named.find((name) => name.includes('full')) ?? named[0];
  if (skin !== undefined) await skeleton.putOn({ name: 'skins', skins: [skin] });
  const first = animations.find(({ name }) => /idle|walk/i.test(name)) ?? animations[0];
  if (first) skeleton.play(first.name, { loop: true });
  const area = reach(scene, first?.duration ?? 0);
  return {
    assets,
    scene,
    area,
    fills: false,
    cast: [{ name: path, skeleton }],
    upstage,
    shelves: [],
    accessories: [],
  };
}

export async function sceneShow(assets: Assets, path: string): Promise<Show> {
  const { scene, view } = await Scene.load(assets, path);
  const nodes = [scene.root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  const skeletons = nodes.filter((node) => node instanceof Skeleton);
  const cast = skeletons.map((skeleton, index) => ({
    name: skeleton.name ?? `Skeleton ${index + 1}`,
    skeleton,
  }));
  const area = [0, 0, view.width, view.height] as const;
  return { assets, scene, area, fills: false, cast, upstage: scene.addGroup(), shelves: [], accessories: [] };
}

/** The bounds of one loop of whatever is playing, with a margin. */
function reach(scene: Scene, seconds: number): Rect {
  const [SAMPLES, MARGIN] = [16, 0.12];
  let [left, bottom, right, top] = [-1, -1, 1, 1];
  for (let sample = 0; sample < SAMPLES; sample++) {
    scene.advance(seconds / SAMPLES);
    const [x, y, width, height] = scene.bounds() ?? [0, 0, 0, 0];
    [left, bottom, right, top] = [
      Math.min(left, x),
      Math.min(bottom, y),
      Math.max(right, x + width),
      Math.max(top, y + height),
    ];
  }
  const margin = MARGIN * (top - bottom);
  return [left - margin, bottom - margin, right - left + 2 * margin, top - bottom + 2 * margin];
}
