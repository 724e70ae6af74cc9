// Pictures, against the official runtime's in the same renderer.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertAlike, assertUnlike, onStage } from './support/game.js';

const PEER_LEVELS = 8;

async function playBoth({ ours, theirs, shot, compare, CharacterView, given: { file, data, animations } }) {
  const [hero, peer] = [await ours(file, data), await theirs(file, data && `art/${data.atlas}`)];
  const results = {};
  for (const animation of animations) {
    hero.character.play(animation, { loop: true });
    peer.state.setAnimation(0, animation, true);
    for (const step of [0.11, 0.23, 0.31]) {
      CharacterView.advanceAll(step);
      peer.update(step);
      results[`${animation} after ${step}`] = compare(shot(hero), shot(peer));
    }
  }
  return results;
}

for (const [name, given, query] of [
  ['the puppet', { animations: ['walk', 'dance', 'jump'] }],
  [
    'two-colour tints, blend modes, clips and draw order',
    { file: 'art/showy.json', animations: ['walk', 'shuffle'] },
  ],
  ['the same in WebGL 1', { file: 'art/showy.json', animations: ['walk'] }, '?webgl=1'],
  ['a straight page', { file: 'art/lonely.json', data: { atlas: 'straight.atlas' }, animations: ['walk'] }],
]) {
  test(`as the peer draws it: ${name}`, async () => {
    const results = await onStage(playBoth, given, { query });
    for (const [moment, result] of Object.entries(results)) assertAlike(result, PEER_LEVELS, moment);
  });
}

test('as the peer draws it: among what Pixi can do to any container', async () => {
  const results = await onStage(async ({ PIXI, ours, theirs, shot, compare }) => {
    const box = (x, y) => new PIXI.Graphics().rect(x, y, 150, 150).fill('#c04020');
    const effects = {
      tint: (object) => (object.tint = '#80c0ff'),
      alpha: (object) => (object.parent.alpha = 0.5),
      transform: (object) =>
        Object.assign(object, { rotation: 0.3, scale: { x: -0.8, y: 0.9 }, skew: { x: 0.2, y: 0 } }),
      'among sprites': (object) =>
        object.parent.addChildAt(box(50, 100), 0) && object.parent.addChild(box(150, 200)),
      mask: (object) => (object.mask = object.parent.addChild(box(100, 150))),
      'sprite mask': (object) => {
        const area = { x: 100, y: 150, width: 150, height: 150, alpha: 0.6 };
        object.mask = object.parent.addChild(new PIXI.Sprite({ texture: PIXI.Texture.WHITE, ...area }));
      },
      'as a mask': (object) => (object.parent.addChild(box(100, 150)).mask = object),
      filter: (object) => {
        object.filters = [new PIXI.ColorMatrixFilter()];
        object.filters[0].negative();
      },
      'render group': (object) =>
        Object.assign(object.parent, { isRenderGroup: true, x: 20, tint: '#ffc080' }),
      layer: (object) => {
        object.parent.addChild(box(100, 150));
        object.parent.addChild(new PIXI.RenderLayer()).attach(object);
      },
    };
    const plain = shot(await ours());
    const results = {};
    for (const [name, apply] of Object.entries(effects)) {
      const [hero, peer] = [await ours(), await theirs()];
      // Or else the peer cuts its filtered picture down to this bounding box.
      peer.skeleton.setAttachment('hitbox', null);
      peer.update(0);
      hero.character.advance(0);
      const [mine, other] = [hero, peer].map((object) => {
        shot(new PIXI.Container({ children: [object] }));
        apply(object);
        return shot();
      });
      results[name] = [compare(mine, other), compare(mine, plain)];
    }
    return results;
  });
  for (const [name, [withPeer, withPlain]] of Object.entries(results)) {
    assertAlike(withPeer, PEER_LEVELS, name);
    assertUnlike(withPlain, name);
  }
});

test('it draws the same as a render group, cached, rounded, in a texture and after the context was lost', async () => {
  const results = await onStage(
    async ({ PIXI, app, ours, shot, compare }) => {
      const hero = Object.assign(await ours(), { tint: '#ffc080' });
      hero.character.hide('glow');
      const plain = shot(hero);
      const results = {};
      const target = PIXI.RenderTexture.create({ width: 400, height: 440 });
      app.renderer.render({ container: app.stage, target });
      results.texture = compare(shot(new PIXI.Sprite(target)), plain);
      hero.isRenderGroup = true;
      results.group = compare(shot(hero), plain);
      hero.isRenderGroup = false;
      const holder = new PIXI.Container({ children: [hero] });
      holder.cacheAsTexture(true);
      results.cached = compare(shot(holder), plain);

      shot(hero);
      const loser = app.renderer.gl.getExtension('WEBGL_lose_context');
      for (const [act, event] of [
        ['loseContext', 'webglcontextlost'],
        ['restoreContext', 'webglcontextrestored'],
      ]) {
        loser[act]();
        await new Promise((done) => app.canvas.addEventListener(event, () => setTimeout(done)));
      }
      results.restored = compare(shot(), plain);
      hero.roundPixels = true;
      return { ...results, rounded: compare(shot(), plain) };
    },
    undefined,
    { alone: true },
  );
  const { rounded, ...same } = results;
  for (const [name, result] of Object.entries(same)) assertAlike(result, 4, name);
  assertUnlike(rounded);
});

test('a crowd in many textures draws as its members do alone, in few calls and with no rebuilding', async () => {
  const { together, calls, rebuilds } = await onStage(async (stage) => {
    const { PIXI, app, ours, shot, compare, painted, countCalls, CharacterView } = stage;
    const crowd = [];
    for (let index = 0; index < 40; index++) {
      const hero = Object.assign(await ours(), {
        x: 30 + 45 * (index % 8),
        y: 90 + 80 * (index >> 3),
        scale: 0.25,
      });
      const hat = painted(8, 8, (pen) =>
        Object.assign(pen, { fillStyle: `hsl(${9 * index} 90% 50%)` }).fillRect(0, 0, 8, 8),
      );
      hero
        .swap('hat', hat)
        .character.hide('glow')
        .play('dance', { loop: true, time: index / 9 });
      crowd.push(hero);
    }
    shot(...crowd);
    const { batch } = app.renderer.renderPipes;
    const { buildStart } = batch;
    let rebuilds = 0;
    batch.buildStart = (set) => (rebuilds++, buildStart.call(batch, set));
    for (const index of [3, 20, 7]) {
      crowd[index].character.hide('cape');
      crowd[index + 1].alpha = 0.5;
      CharacterView.advanceAll(0.2);
      shot();
    }
    let picture;
    const result = { calls: countCalls('drawElements', () => (picture = shot())), rebuilds };
    delete batch.buildStart;
    const apart = crowd.map((hero) => new PIXI.Container({ children: [hero], isRenderGroup: true }));
    return { ...result, together: compare(picture, shot(...apart)) };
  });
  assertAlike(together, 1);
  assert.ok(calls >= 2 && calls <= 6, `${calls} draw calls`);
  assert.equal(rebuilds, 0);
});

test('its blend mode is that of its normal slots', async () => {
  const [normal, added] = await onStage(async ({ ours, shot, pixel }) => {
    const hero = await ours();
    const chest = { x: 170, y: 290 };
    const normal = pixel(shot(hero), chest);
    hero.character.drawOrder().forEach((slot) => slot === 'torso' || hero.character.hide(slot));
    hero.blendMode = 'add';
    return [normal, pixel(shot(), chest)];
  });
  assert.deepEqual(
    added,
    [0x40, 0x60, 0x80].map((behind, channel) => Math.min(behind + normal[channel], 255)),
  );
});
