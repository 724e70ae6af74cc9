// What `marionet pack` writes, through Pixi's own loader.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { assertAlike, onStage, project } from './support/game.js';

test('each frame of a packed multi-pack draws as its picture does', async () => {
  const names = readdirSync(join(project.root, 'public/sheets/loose'));
  const { frames, pages } = await onStage(async ({ PIXI, shot, compare, given }) => {
    const sheet = await PIXI.Assets.load('sheets/props.json');
    const frames = [];
    for (const name of given) {
      const [packed, loose] = [PIXI.Assets.get(name), await PIXI.Assets.load(`sheets/loose/${name}`)];
      const [ours, theirs] = [packed, loose].map((texture) => shot(new PIXI.Sprite(texture)));
      frames.push({
        name,
        turned: packed.rotate !== 0,
        trimmed: Boolean(packed.trim),
        ...compare(ours, theirs),
      });
    }
    return { frames, pages: 1 + sheet.linkedSheets.length };
  }, names);
  assert.ok(pages > 1 && frames.some(({ turned, trimmed }) => turned && trimmed));
  for (const { name, largest, drawn } of frames) {
    assert.ok(drawn > 100 && largest <= 1, `${name} has ${drawn} pixels, and differs by ${largest} levels`);
  }
});

test('a repacked sheet keeps its anchors, borders and animations, and a variant its size', async () => {
  const [old, repacked, half] = await onStage(async ({ PIXI }) => {
    const facts = [];
    for (const src of ['art/ui.json', 'sheets/ui.json', 'sheets/half.json']) {
      const { textures, animations, resolution } = await PIXI.Assets.load(src);
      const { width, height, defaultAnchor, defaultBorders } = textures.panel;
      const blink = animations.blink.map((texture) => texture.label);
      const cornerAnchor = textures.corner.defaultAnchor ?? null;
      facts.push({ width, height, defaultAnchor, defaultBorders, cornerAnchor, blink, resolution });
      await PIXI.Assets.unload(src);
    }
    return facts;
  });
  assert.deepEqual(old.defaultAnchor, { x: 0.25, y: 0.875 });
  assert.deepEqual(repacked, old);
  assert.deepEqual(half, {
    ...old,
    resolution: 0.5,
    defaultBorders: { left: 1, top: 1, right: 2, bottom: 2 },
  });
});

test('the official Spine runtime draws the same from a repacked atlas', async () => {
  const result = await onStage(async ({ theirs, shot, compare }) => {
    const pictures = [];
    for (const atlas of ['art/puppet.atlas', 'sheets/puppet.atlas']) {
      const spine = await theirs('art/puppet.json', atlas);
      spine.state.setAnimation(0, 'walk');
      spine.update(0.3);
      pictures.push(shot(spine));
    }
    return compare(...pictures);
  });
  // The same texels are blended by weights that WebGL rounds to eight bits, from other coordinates.
  assertAlike(result, 4);
});
