import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import * as marionet from 'marionet';

import { memoryAssets, puppet, solid, VIEW } from '../support/marionet.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const MIB = 1 << 20;

function usage() {
  collectGarbage();
  const { heapUsed, heapTotal, rss } = process.memoryUsage();
  return { script: heapUsed, core: marionet.wasmMemoryBytes?.() ?? rss - heapTotal };
}

test('making and disposing 10,000 skeletons leaves memory flat', async () => {
  const { assets, scene, rig } = await puppet();
  const churn = (count) => {
    for (let made = 0; made < count; made++) {
      const own = made % 2 === 0 ? scene : new marionet.Scene();
      const hat = assets.frame('hat-top.png');
      const skeleton = own.addSkeleton(rig).setSkins('wizard').play('walk', { loop: true }).swap('hat', hat);
      skeleton.on('event', () => {});
      own.advance(0.1);
      assert.ok(own.draw(VIEW).runs.length > 1);
      for (const used of [hat, own === scene ? skeleton : own]) used.dispose();
    }
  };
  // As many again first, so that the JavaScript heap and the compiler have settled.
  churn(10_000);
  // Leaking the skeletons would take over 50 MiB in every round. The addon's figure is the whole
  // process's, which can jump in one.
  const allowed = marionet.build === 'wasm' ? 0 : 8 * MIB;
  let before, after;
  for (let round = 0; round < (marionet.build === 'wasm' ? 1 : 3); round++) {
    before = usage();
    churn(10_000);
    after = usage();
    if (after.core - before.core <= allowed) break;
  }
  assert.ok(after.core - before.core <= allowed, `${before.core} became ${after.core}`);
  assert.ok(after.script - before.script < MIB / 2, `${before.script} became ${after.script}`);
});

test('a frame that is dropped without dispose is freed after garbage collection', async () => {
  const assets = memoryAssets();
  const texture = await assets.picture(solid(8, 8)).then((frame) => frame.texture);
  for (let tries = 0; tries < 50 && texture.isAlive; tries++) await setImmediate(collectGarbage());
  assert.equal(texture.isAlive, false);
});
