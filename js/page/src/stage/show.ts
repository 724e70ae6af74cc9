// What is on the stage: the demo's puppets, or a skeleton or scene that the user brought.

import { Scene, type Assets, type Outfit, type Rect, type SceneNode } from 'marionet';

import { Actor } from '../dressing/actor.js';
import { withSkins } from '../dressing/outfits.js';
import { Skins } from '../dressing/skins.js';
import { DEMO, demoShelves, puppetOutfit, PUPPETS, type Shelf } from '../files/demo.js';
import type { Library, Source } from '../files/library.js';
import { freeName } from '../files/paths.js';
import { skeletonsBelow } from '../files/readers.js';

export interface Show {
  readonly source: Source;
  readonly assets: Assets;
  readonly scene: Scene;
  /** A scene file's canvas. A lone skeleton has none, and is framed for whatever it plays. */
  readonly canvas: Rect | undefined;
  readonly cast: readonly Actor[];
  /** The group that a crowd joins, behind the cast. */
  readonly upstage: SceneNode;
  readonly shelves: readonly Shelf[];
}

/** `kept` gives what the character at a place of the cast wore when it was last on stage. */
export async function loadShow(
  library: Library,
  source: Source,
  kept: (place: number) => Outfit | undefined,
  onFailure: (error: unknown) => void,
): Promise<Show> {
  const [assets, isDemo] = [library.assets(source), source.id === DEMO];
  let scene: Scene | undefined;
  try {
    const staged = await (source.kind === 'scene' ? stageScene : stageSkeleton)(assets, source);
    scene = staged.scene;
    const cast: Actor[] = [];
    const skinsByRig = new Map<string, Skins>();
    const skeletons = skeletonsBelow(scene.root);
    if (isDemo) skeletons.sort((one, other) => one.x - other.x);
    for (const [place, skeleton] of skeletons.entries()) {
      const rig = skeleton.rig();
      const { info } = rig;
      const skins = skinsByRig.get(info.name) ?? new Skins(rig, isDemo ? ['strings'] : []);
      skinsByRig.set(info.name, skins);
      rig.dispose();

      const puppet = isDemo ? PUPPETS.get(skeleton.name ?? '') : undefined;
      const given = puppet ? puppetOutfit(library, puppet) : source.outfits?.[place];
      await skeleton
        .undress()
        .setSkins()
        .wear(given ?? withSkins({ items: [] }, skins.whole([])));
      const last = kept(place);
      // If the browser ran out of room, an outfit may have been kept without its pictures.
      if (last) await skeleton.wear(last).catch(onFailure);
      const wish = puppet?.name ?? skeleton.name ?? `Skeleton ${place + 1}`;
      const name = freeName(
        wish,
        cast.map((actor) => actor.name),
      );
      cast.push(new Actor(name, skeleton.advance(0), info, skins));
    }
    const upstage = isDemo ? scene.find('spotlights') : scene.addGroup({ z: -1 });
    return { ...staged, source, assets, cast, upstage, shelves: isDemo ? demoShelves(library) : [] };
  } catch (error) {
    scene?.dispose();
    assets.dispose();
    throw error;
  }
}

async function stageScene(assets: Assets, { path }: Source): Promise<Pick<Show, 'scene' | 'canvas'>> {
  const { scene, view } = await Scene.load(assets, path);
  return { scene, canvas: [0, 0, view.width, view.height] };
}

async function stageSkeleton(
  assets: Assets,
  { name, path, options }: Source,
): Promise<Pick<Show, 'scene' | 'canvas'>> {
  const rig = await assets.rig(path, options);
  const scene = new Scene();
  const skeleton = scene.addSkeleton(rig, { name });
  const { animations } = rig.info;
  const named = (pattern: RegExp) => animations.find(({ name }) => pattern.test(name));
  const first = named(/idle/i) ?? named(/walk/i) ?? animations[0];
  if (first) skeleton.play(first.name, { loop: true });
  rig.dispose();
  return { scene, canvas: undefined };
}
