// The scripts' native route, against Node's addon, which has the JSB binding's two functions.

import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { compileScripts, here } from './support/compile.js';
import * as figure from './support/figure.js';

const folder = mkdtempSync(join(tmpdir(), 'marionet-creator-'));
after(() => rmSync(folder, { recursive: true }));

const env = join(folder, 'env.js');
writeFileSync(env, 'export const EDITOR = false, EDITOR_NOT_IN_PREVIEW = false, NATIVE = true;');
const alias = { cc: here('test/support/native-engine.js'), 'cc/env': env };
await compileScripts("export * from './index'; export * as cc from 'cc';", join(folder, 'game.mjs'), {
  alias,
});

const { call, addressOf } = createRequire(import.meta.url)(
  here(`../../js/dist/marionet.${process.platform}-${process.arch}.node`),
);
globalThis.marionetNative = { call, addressOf };
// As on iOS.
delete globalThis.WebAssembly;
const { cc, MarionetSkeleton, startMarionet } = await import(pathToFileURL(join(folder, 'game.mjs')));
await startMarionet();

const assets = {
  skeletonData: new cc.TextAsset({ name: 'figure', text: JSON.stringify(figure.skeleton) }),
  atlas: new cc.TextAsset({ text: figure.atlas }),
  textures: [new cc.Texture2D({ name: 'page', width: 256, height: 128 })],
};

function addHero(context) {
  const hero = Object.assign(new MarionetSkeleton(), assets);
  hero.onEnable();
  context.after(() => (hero.onDisable(), hero.onDestroy(), assert.deepEqual(cc.logged, [])));
  return hero;
}

const infosOf = (hero) => hero.renderEntity.renderDrawInfoArr.map((info) => info.given);

/** The middle of the box round a draw info's triangles. */
function middleOf({ IndexOffset, IBCount }) {
  const indices = Array.from(cc.meshBuffer.iData.subarray(IndexOffset, IndexOffset + IBCount));
  return [0, 1].map((axis) => {
    const places = indices.map((index) => cc.meshBuffer.vData[7 * index + axis]);
    return Math.round((Math.min(...places) + Math.max(...places)) / 2);
  });
}

test('each run becomes a draw info whose indices find its vertices', (context) => {
  const [first, second] = [addHero(context), addHero(context)];
  const axe = new cc.Texture2D({ name: 'axe', width: 8, height: 8 });
  second.swap('hand', axe);
  second.setAnimation(0, 'swing', true);
  second.node.worldMatrix.m12 = 1000;
  cc.director.tick(0.25);
  cc.director.tick(0.25);

  assert.equal(first.renderEntity.type, 1);
  assert.deepEqual(
    infosOf(second).map(
      ({ DrawInfoType, Texture, Material: { blend } }) =>
        `${DrawInfoType} ${Texture} ${blend.blendSrc} ${blend.blendDst}`,
    ),
    [
      '2 page ONE ONE_MINUS_SRC_ALPHA',
      '2 page ONE ONE',
      '2 page DST_COLOR ONE_MINUS_SRC_ALPHA',
      '2 page ONE ONE_MINUS_SRC_COLOR',
      '2 axe ONE ONE_MINUS_SRC_ALPHA',
      '2 page ONE ONE_MINUS_SRC_ALPHA',
    ],
  );
  assert.equal(infosOf(first)[0].IndexOffset, 0);
  assert.deepEqual(middleOf(infosOf(first)[1]), [-70, -50]);
  // The arm is at (30, 40), 60 long and turned by 50°.
  assert.deepEqual(middleOf(infosOf(second)[4]), [1069, 86]);

  second.unswap('hand');
  cc.director.tick(0);
  assert.deepEqual([infosOf(second).length, axe.refCount], [5, 0]);
  second.onDisable();
  assert.deepEqual(infosOf(second), []);
});

test('a node between slots is a draw info too, under a holder that the walk does not enter', (context) => {
  const [hero, plate] = [addHero(context), new cc.Node('plate')];
  hero.addSlotNode('body', plate);
  cc.director.tick(0);
  const [body, node, rest] = infosOf(hero);
  assert.deepEqual([body.IBCount, node.DrawInfoType, node.SubNode, rest.IndexOffset], [6, 3, plate, 6]);
  assert.equal(hero.node.children[0].entity.type, 2);
});

test('entries have their own listeners, and one that is dropped from the queue is disposed', (context) => {
  const [hero, heard] = [addHero(context), []];
  hero.setDisposeListener((entry) => heard.push(`dispose ${entry.animation.name}`));
  const swing = hero.setAnimation(0, 'swing', false);
  hero.setTrackEventListener(swing, (_, event) => heard.push(`${event.data.name} ${event.intValue}`));
  hero.addAnimation(0, 'droop', false);
  cc.director.tick(0.3);
  assert.deepEqual(
    [hero.getCurrent(0), swing.trackTime.toFixed(2), hero.animation],
    [swing, '0.30', 'swing'],
  );

  hero.setEmptyAnimation(0, 0);
  for (let frame = 0; frame < 3; frame++) cc.director.tick(0.1);
  swing.timeScale = 2;
  assert.deepEqual(heard.slice(0, 3), ['ping 7', 'dispose droop', 'dispose swing']);
});
