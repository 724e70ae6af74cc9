// Extras behind the cast, each with a pose and an outfit of its own, to see what a frame can hold.

import type { Rect } from 'marionet';

import type { Actor } from '../dressing/actor.js';
import type { Show } from './show.js';

export function anyOf<T>(items: readonly T[]): T | undefined {
  return items[Math.floor(Math.random() * items.length)];
}

/** Adds or removes extras until there are `count`, spread over `area`. They are made from the rig of `model`. */
export async function setCrowd(
  { assets, scene, upstage, shelves }: Show,
  model: Actor,
  area: Rect,
  count: number,
): Promise<void> {
  const rails = await Promise.all(
    shelves.slice(0, 2).map(async ({ slot, pictures }) => ({
      slot,
      frames: await Promise.all(pictures.map((key) => assets.picture(key))),
    })),
  );
  const extras = upstage.children.filter((node) => node.name === 'extra');
  for (const extra of extras.slice(count)) extra.dispose();

  const rig = model.skeleton.rig();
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
    extra.setSkins(...model.skins.random([], anyOf));
    const animation = anyOf(model.info.animations);
    if (animation) extra.play(animation.name, { loop: true, time: Math.random() * animation.duration });
    for (const { slot, frames } of rails) {
      const frame = anyOf(frames);
      if (frame) extra.swap(slot, frame);
    }
  }
  rig.dispose();
  for (const { frames } of rails) for (const frame of frames) frame.dispose();
}
