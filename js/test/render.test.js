// The addon's CPU painter.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';

import { render, Scene } from 'marionet';
import { PNG } from 'pngjs';

import { demoAssets, failure, memoryAssets, puppet, VIEW } from './support/marionet.js';

test('raw pixels have straight alpha and start at the top', async () => {
  const scene = new Scene();
  scene.addSolid(1, 1, { anchor: [0, 0], color: [255, 0, 0], opacity: 128 });
  assert.deepEqual(
    [...(await render(scene.draw({ width: 1, height: 2 }), { format: 'raw' }))],
    [0, 0, 0, 0, 255, 0, 0, 128],
  );
});

test('PNG, WebP and JPEG hold the picture', async () => {
  const { scene } = await puppet();
  const list = scene.draw({ ...VIEW, background: '#334455' });
  const [raw, png, webp, jpeg] = await Promise.all(
    ['raw', undefined, 'webp', 'jpeg'].map((format) => render(list, { format })),
  );
  assert.ok(PNG.sync.read(png).data.equals(raw));
  assert.deepEqual([String(webp.subarray(8, 12)), jpeg.readUInt16BE(0)], ['WEBP', 0xffd8]);
  const decode = async (file) => (await memoryAssets().picture(file)).texture.pixels().data;
  assert.ok(raw.equals(await decode(webp)));
  const error =
    (await decode(jpeg)).reduce((sum, byte, at) => sum + Math.abs(byte - raw[at]), 0) / raw.length;
  assert.ok(error < 3, `off by ${error} on average`);
});

test('the event loop runs during a render, and the scene may change or go', async () => {
  const { scene, view } = await Scene.load(demoAssets(), 'demo.scene.json');
  const large = { ...view, pixelRatio: 4 };
  const expected = await render(scene.draw(large));
  let [turns, picture] = [0, undefined];
  void render(scene.draw(large)).then((bytes) => (picture = bytes));
  scene.advance(0.5);
  scene.draw(view);
  scene.dispose();
  for (; !picture; turns++) await new Promise(setImmediate);
  assert.ok(turns > 10, `${turns} turns`);
  assert.ok(picture.equals(expected));
});

test('a render can be bounded and cancelled', async () => {
  const { scene } = await puppet();
  await assert.rejects(render(scene.draw(VIEW), { pixelBudget: 100 }), failure('limit-exceeded'));
  await assert.rejects(render(scene.draw(VIEW), { limits: { canvasSide: 100 } }), failure('limit-exceeded'));
  await assert.rejects(render(scene.draw({ width: 1e6, height: 1e6 })), failure('limit-exceeded'));
  await assert.rejects(render(scene.draw(VIEW), { signal: AbortSignal.abort() }), failure('cancelled'));
  await assert.rejects(render(scene.draw(VIEW), { format: 'bmp' }), failure('invalid-argument', /png/));
  await assert.rejects(render(scene), failure('invalid-argument', /DrawList/));
  assert.equal((await render(scene.draw(VIEW), { format: 'raw' })).length, 400 * 400 * 4);
});

test('worker threads each have objects of their own', async () => {
  const script = `import(${JSON.stringify(import.meta.resolve('marionet'))}).then(async ({ Scene, render }) => {
    const pixels = await render(new Scene().draw({ width: 1, height: 1, background: 'red' }), { format: 'raw' });
    require('node:worker_threads').parentPort.postMessage([...pixels]);
  });`;
  const run = () =>
    new Promise((resolve, reject) =>
      new Worker(script, { eval: true }).on('message', resolve).on('error', reject),
    );
  assert.deepEqual(await Promise.all([run(), run()]), [
    [255, 0, 0, 255],
    [255, 0, 0, 255],
  ]);
});

test('the avatar example writes a different picture for each outfit', (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'marionet-'));
  context.after(() => rmSync(folder, { recursive: true }));
  execFileSync(process.execPath, [
    fileURLToPath(new URL('../examples/avatars/main.js', import.meta.url)),
    folder,
  ]);
  const pictures = readdirSync(folder).map((name) => PNG.sync.read(readFileSync(join(folder, name))));
  assert.equal(new Set(pictures.map(({ data }) => data.toString('base64'))).size, 6);
  assert.ok(pictures.every(({ width, height }) => width === 512 && height === 512));
});
