// How much room a character needs.

import { Scene, type Rect } from 'marionet';

import type { Actor } from '../dressing/actor.js';

const SAMPLES_A_SECOND = 30;
const MOST_SAMPLES = 150;
const MARGIN = 0.08;

/** The bounds of one whole pass of what it is playing, in what it wears, with a margin. A double does the moving. */
export async function reachOf({ skeleton, outfit, info }: Actor): Promise<Rect> {
  const [scene, rig] = [new Scene(), skeleton.rig()];
  try {
    const double = scene.addSkeleton(rig);
    await double.wear(outfit);
    const playing = skeleton.playing()?.animation;
    const animation = info.animations.find(({ name }) => name === playing);
    if (animation) double.play(animation.name);
    const seconds = animation?.duration ?? 0;
    const samples = Math.min(Math.ceil(seconds * SAMPLES_A_SECOND), MOST_SAMPLES);
    let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let sample = 0; sample <= samples; sample++) {
      const bounds = double.advance(sample === 0 ? 0 : seconds / samples).localBounds();
      if (!bounds) continue;
      const [x, y, width, height] = bounds;
      [left, bottom] = [Math.min(left, x), Math.min(bottom, y)];
      [right, top] = [Math.max(right, x + width), Math.max(top, y + height)];
    }
    if (!(left < right && bottom < top)) return [-100, -100, 200, 200];
    const [across, up] = [MARGIN * (right - left), MARGIN * (top - bottom)];
    return [left - across, bottom - up, right - left + 2 * across, top - bottom + 2 * up];
  } finally {
    scene.dispose();
    rig.dispose();
  }
}
