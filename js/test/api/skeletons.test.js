import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Scene } from 'marionet';

import { assertNear, corners, failure, memoryAssets, puppet, VIEW } from '../support/marionet.js';

/** An arm 10 long that turns a quarter, or slides 8, in a second. */
async function arm() {
  const file = {
    skeleton: { spine: '4.2.43' },
    bones: [
      { name: 'root' },
      { name: 'arm', parent: 'root', length: 10 },
      { name: 'hand', parent: 'arm', x: 10 },
    ],
    events: { tap: { int: 3, string: 'left' } },
    animations: {
      turn: {
        bones: { arm: { rotate: [{}, { time: 1, value: 90 }] } },
        events: [{ time: 0.5, name: 'tap', float: 0.25 }],
      },
      slide: { bones: { arm: { translate: [{}, { time: 1, x: 8 }] } } },
    },
  };
  const scene = new Scene();
  const skeleton = scene.addSkeleton(
    await memoryAssets().addFile('arm.json', JSON.stringify(file)).rig('arm.json'),
  );
  return { scene, skeleton, hand: () => skeleton.bone('hand').world.slice(4) };
}

test('an animation poses the bones', async () => {
  const { scene, skeleton, hand } = await arm();
  skeleton.play('turn', { loop: true, speed: 2 });
  scene.advance(0.75);
  assertNear(hand(), [Math.sqrt(50), Math.sqrt(50)]);
  assert.deepEqual(skeleton.playing(), {
    animation: 'turn',
    time: 0.5,
    elapsed: 1.5,
    loop: true,
    complete: true,
  });
  skeleton.stop().resetPose().setBone('arm', { rotation: 180, scale: 2 });
  assertNear(hand(), [-20, 0]);
  assert.equal(skeleton.playing(), null);
});

test('tracks layer, with weights and crossfades', async () => {
  const { scene, skeleton } = await arm();
  skeleton.play('turn').play('slide', { track: 1, weight: 0.5 });
  scene.advance(1);
  assertNear([skeleton.bone('arm').rotation, skeleton.bone('arm').position], [90, 4, 0]);
  skeleton.adjust({ track: 1, weight: 1 }).fadeOut(1);
  scene.advance(0.5);
  assertNear([skeleton.bone('arm').rotation, skeleton.bone('arm').position], [45, 8, 0]);
  skeleton.speed = 0;
  scene.advance(9);
  assertNear(skeleton.bone('arm').rotation, 45);
});

test('events arrive in order, and a listener may play or dispose', async () => {
  const { scene, skeleton } = await arm();
  const seen = [];
  for (const kind of ['start', 'interrupt', 'end', 'complete'])
    skeleton.on(kind, (event) => seen.push(`${event.kind} ${event.animation}`));
  const stop = skeleton.on('event', ({ name, time, int, float, string }) =>
    seen.push([name, time, int, float, string]),
  );
  skeleton.play('turn').queue('slide');
  for (let step = 0; step < 7; step++) scene.advance(0.25);
  assert.deepEqual(seen, [
    'start turn',
    ['tap', 0.5, 3, 0.25, 'left'],
    'complete turn',
    'interrupt turn',
    'start slide',
    'end turn',
  ]);

  stop();
  seen.length = 0;
  skeleton.on('interrupt', () => skeleton.dispose());
  skeleton.play('turn');
  scene.advance(0.6);
  assert.deepEqual([seen, scene.nodeCount], [['interrupt slide'], 0]);
});

test('a listener that throws keeps no event from the others', async () => {
  const { scene, skeleton } = await arm();
  let completed = 0;
  skeleton.play('turn').on('start', () => assert.fail('from the listener'));
  skeleton.on('complete', () => completed++);
  assert.throws(() => scene.advance(1), /from the listener/);
  assert.equal(completed, 1);
  assert.throws(() => skeleton.on('finish', () => {}), failure('unknown-name', /"complete"/));
});

test('skins, attachments and slots', async () => {
  const { scene, hero } = await puppet();
  const plain = corners(scene.draw(VIEW));
  assert.deepEqual(hero.setSkins('wizard', 'strings').skins, ['wizard', 'strings']);
  assert.ok(scene.draw(VIEW).vertexCount > plain.length);
  assert.deepEqual(corners((hero.setSkins(), scene.draw(VIEW))), plain);

  const { attachment, color } = hero
    .setAttachment('face', 'laugh')
    .setSlotColor('face', '#ff000080')
    .slot('face');
  assert.deepEqual([attachment, color], ['laugh', [255, 0, 0, 128]]);
  assert.equal(hero.setAttachment('hat', null).slot('hat').bounds, null);
  assert.ok(hero.drawOrder().indexOf('hat') > hero.drawOrder().indexOf('torso'));
});

test('boxes and pictures are hit, and a sprite rides a bone', async () => {
  const { assets, scene, hero } = await puppet();
  const [x, y, width, height] = hero.slot('hat').bounds;
  assert.equal(hero.hitPicture(x + width / 2, y + height / 2), 'hat');
  assert.deepEqual([hero.hitBox(0, 120), hero.hitBox(900, 120)], ['hitbox', null]);
  assert.ok(hero.slot('hitbox').polygon.length >= 3);

  const badge = scene.addSprite(assets.frame('badge-star.png'), {
    parent: hero,
    bone: 'head',
    slot: 'hair',
    anchor: [0, 0],
  });
  hero.play('dance');
  scene.advance(0.3);
  assertNear(badge.toScene(), hero.bone('head').world);
  hero.pinBone('front-foot-target', [30, 40]);
  scene.advance(0.1);
  assertNear(hero.bone('front-foot-target').world.slice(4), [30, 40]);
});

test('debug lines are added to one list only', async () => {
  const { scene } = await puppet();
  const counts = [undefined, { bones: true }, { wireframe: true }, {}].map(
    (debug) => scene.draw(VIEW, debug).triangleCount,
  );
  assert.ok(counts[1] > counts[0] && counts[2] > counts[0] && counts[3] === counts[0], counts.join());
});
