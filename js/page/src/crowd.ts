// Extras behind the cast, each with a pose and an outfit of its own, to see what a frame can hold.

import type { Skeleton } from 'marionet';

import type { Show } from './show.js';

export function anyOf<T>(items: readonly T[]): T | undefined {
  return items[Math.floor(Math.random() * items.length)];
}

/** Adds or removes extras until there are `count`. They are made from the rig of `model`. */
export function setCrowd(
  { assets, scene, area, upstage, shelves, accessories }: Show,
  model: Skeleton,
  count: number,
): void {
  const extras = upstage.children.filter((node) => node.name === 'extra');
  for (const extra of extras.slice(count)) extra.dispose();

  const rig = model.rig();
  const skins = rig.info.skins.filter((skin) => !accessories.includes(skin));
  const [left, bottom, width, height] = area;
  for (let index = extras.length; index < count; index++) {
    // The golden ratio spreads any number of them evenly. Later ones stand higher up and further back.
    const across = (index * 0.618034) % 1;
    const back = index / 1000;
    const size = 0.26 - 0.1 * back;
    const extra = scene.addSkeleton(rig, {
      parent: upstage,
      name: 'extra',
      position: [left + width * (0.04 + 0.92 * across), bottom + height * (0.19 + 0.55 * back)],
      scale: [Math.random() < 0.5 ? size : -size, size],
      z: -index - 1,
    });
    const [skin, animation] = [anyOf(skins), anyOf(rig.info.animations)];
    if (skin !== undefined) extra.setSkins(skin);
    if (animation) extra.play(animation.name, { loop: true, time: Math.random() * animation.duration });
    for (const { slot, pictures } of shelves.slice(0, 2)) {
      const picture = anyOf(pictures);
      if (picture !== undefined) extra.swap(slot, assets.frame(picture));
    }
  }
  rig.dispose();
}
