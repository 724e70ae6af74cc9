import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { Scene } from 'marionet';

import {
  demoAnswer,
  demoAssets,
  demoFile,
  failure,
  memoryAssets,
  pixels,
  png,
  servedAssets,
  solid,
  VIEW,
} from '../support/marionet.js';

test('a rig fetches its skeleton, atlas and page, each once', async () => {
  const { assets, requests } = servedAssets(demoAnswer);
  const [rig] = await Promise.all([assets.rig('puppet.json'), assets.rig('puppet.json')]);
  await assets.rig('puppet.json');
  assert.deepEqual(requests, ['/art/puppet.json', '/art/puppet.atlas', '/art/puppet.png']);
  assert.match(rig.info.version, /^4\.2/);
  assert.deepEqual(
    rig.info.animations.find(({ name }) => name === 'walk'),
    { name: 'walk', duration: 1 },
  );
  assert.deepEqual(rig.info.slots.find(({ name }) => name === 'hat').attachments, ['cap']);
  assert.equal(rig.info.bones[0].parent, null);
  assert.ok(rig.info.skins.includes('wizard') && rig.info.events.includes('footstep'));
});

test('a whole URL, a query and awkward letters reach the server as they should', async () => {
  const { assets, requests } = servedAssets((path) => demoAnswer(path.split('/').at(-1)) ?? png(solid(1, 1)));
  await assets.rig('http://127.0.0.1/cdn/puppet.json?v=3');
  await assets.picture('帽子 #1 100%.png');
  assert.deepEqual(requests, [
    '/cdn/puppet.json?v=3',
    '/cdn/puppet.atlas',
    '/cdn/puppet.png',
    '/art/%E5%B8%BD%E5%AD%90%20%231%20100%25.png',
  ]);
});

test("a single-page app's answer to an unknown path counts as no file", async () => {
  const page = () => new Response('<!doctype html>', { headers: { 'content-type': 'text/html' } });
  const { assets } = servedAssets(
    (path) => demoAnswer(path.replace('puppet-pro.json', 'puppet.json')) ?? page(),
  );
  assert.ok((await assets.rig('puppet-pro.json')).info.slots.length > 10);
  await assert.rejects(assets.rig('nobody.json'), failure('not-found', /^nobody\.json: no such file/));
});

test('a failing server is named, and the load can be tried again', async () => {
  let isDown = true;
  const { assets } = servedAssets((path) =>
    isDown && path === 'props.png' ? new Response('', { status: 503 }) : demoAnswer(path),
  );
  await assert.rejects(assets.loadAtlas('props.plist'), failure('io', /^props\.png: .*503/));
  assert.deepEqual(assets.frameNames(), []);
  isDown = false;
  await assets.loadAtlas('props.plist');
  assert.ok(assets.hasFrame('hat-top.png'));
});

test('confined assets ask for nothing outside their folder', async () => {
  const { assets, requests } = servedAssets(() => png(solid(1, 1)), { confined: true });
  for (const path of ['../other.png', '/other.png', 'http://127.0.0.1/other.png', '%2e%2e/other.png']) {
    await assert.rejects(assets.picture(path), failure('forbidden'), path);
  }
  assert.deepEqual(requests, []);
  await assert.rejects(demoAssets({ confined: true }).identify('../Cargo.toml'), failure('forbidden'));
});

test('files given as bytes load whatever their letter case, and are told by content', async () => {
  const assets = memoryAssets();
  assets.addFile('Hero/PUPPET.bin', demoFile('puppet.json')).addFile('hero/x', '{"version": 1, "items": []}');
  assets
    .addFile('Hero/only.atlas', String(demoFile('puppet.atlas')))
    .addFile('Hero/Puppet.PNG', demoFile('puppet.png'));
  assert.deepEqual((await assets.rig('Hero/puppet.bin')).info.missingRegions, []);
  const kinds = await Promise.all(
    ['Hero/PUPPET.bin', 'Hero/only.atlas', 'Hero/Puppet.PNG', 'hero/x'].map((path) => assets.identify(path)),
  );
  assert.deepEqual(kinds, ['skeleton', 'atlas', 'texture', 'outfit']);
});

test('a picture comes from a key, a URL, a blob, bytes or pixels, premultiplied as in Cocos2d-x', async () => {
  const given = pixels(2, 1, (x) => (x === 0 ? [200, 100, 50, 128] : [9, 9, 9, 0]));
  const file = png(given);
  const assets = memoryAssets().addFile('dot.png', file).addFile('dot.png.gz', gzipSync(file));
  const url = `data:image/png;base64,${file.toString('base64')}`;
  for (const source of [
    'dot.png',
    'dot.png.gz',
    url,
    new URL(url),
    new Blob([file]),
    file,
    new Uint8Array(file).buffer,
    given,
  ]) {
    const { texture, width, height } = await assets.picture(source);
    assert.deepEqual([width, height, texture.alpha], [2, 1, 'premultiplied']);
    assert.deepEqual([...texture.pixels().data], [100, 50, 25, 128, 0, 0, 0, 0]);
  }
});

test("blobs that load at the same time do not get each other's pixels", async () => {
  const assets = memoryAssets();
  const frames = await Promise.all(
    [1, 2, 3].map((width) => assets.picture(new Blob([png(solid(width, 1))]))),
  );
  assert.deepEqual(
    frames.map((frame) => frame.width),
    [1, 2, 3],
  );
});

test('a compressed texture and its alpha companion are decoded without the host', async () => {
  const pkm = (block) =>
    Buffer.concat([Buffer.from('PKM 10\0\0\0\x04\0\x04\0\x04\0\x04', 'latin1'), Buffer.from(block)]);
  const files = {
    'a.pkm': pkm([0xf0, 0, 0, 2, 0, 0, 0, 0]),
    'a.pkm@alpha': pkm([0x80, 0, 0, 2, 0, 0, 0, 0]),
  };
  const { texture } = await servedAssets((path) => files[path], { decodeImage: assert.fail }).assets.picture(
    'a.pkm',
  );
  assert.equal(texture.alpha, 'multiply-after-filter');
  assert.deepEqual([...texture.pixels().data.subarray(0, 4)], [249, 2, 2, 134]);
});

test('ATLAS#FRAME needs no loaded atlas, and fetches it once', async () => {
  const { assets, requests } = servedAssets(demoAnswer);
  const [hat, axe] = [
    await assets.picture('props.plist#hat-top.png'),
    await assets.picture('props.plist#tool-axe.png'),
  ];
  assert.deepEqual([hat.name, hat.width, hat.height], ['hat-top.png', 270, 210]);
  assert.equal(hat.texture, axe.texture);
  assert.deepEqual(requests, ['/art/props.plist', '/art/props.png']);
});

test("a host's textures are drawn by their ids, and no page is fetched", async () => {
  const { assets, requests } = servedAssets(demoAnswer);
  assets.addHostTexture('props.png', { hostId: 77, width: 1024, height: 512, premultiplied: true });
  const scene = new Scene();
  const hero = scene.addSkeleton(await assets.rig('puppet.json', { withoutPixels: true }));
  await hero.swap('hat', 'props.plist#hat-top.png');
  const textures = new Set(scene.draw(VIEW).runs.map((run) => run.texture));
  assert.deepEqual(
    [...textures].map(({ name, hostId, levelCount }) => [name, hostId, levelCount]),
    [
      ['puppet.png', 0, 0],
      ['props.png', 77, 0],
    ],
  );
  assert.ok(!requests.some((path) => path.endsWith('.png')), requests.join());
});

test('a reloaded texture keeps its users and changes its generation', async () => {
  const assets = memoryAssets().addFile('dot.png', png(solid(1, 1)));
  const scene = new Scene();
  scene.addSprite(await assets.picture('dot.png'));
  const { texture } = scene.draw({ width: 1, height: 1 }).runs[0];
  await assets.addFile('dot.png', png(solid(1, 1, [0, 0, 255, 255]))).reloadTexture('dot.png');
  assert.equal(scene.draw({ width: 1, height: 1 }).runs[0].texture, texture);
  assert.deepEqual([texture.generation, ...texture.pixels().data], [1, 0, 0, 255, 255]);
});

test('removeUnused frees a texture only once its last user has gone', async () => {
  const assets = demoAssets();
  await assets.loadAtlas('props.plist');
  const frame = assets.frame('hat-top.png');
  const { texture } = frame;
  assets.removeUnused();
  assert.deepEqual([assets.frameNames(), texture.isAlive], [['hat-top.png'], true]);
  assert.equal(assets.report().bytes, texture.width * texture.height * 4);
  frame.dispose();
  assets.removeUnused();
  assert.deepEqual([assets.report().bytes, texture.isAlive], [0, false]);
});

test('a scene of several pages loads under a cache cap smaller than any of them', async () => {
  const { scene, view, warnings } = await Scene.load(demoAssets({ cacheBytes: 1 }), 'demo.scene.json');
  assert.deepEqual([view.width, view.height, warnings], [720, 400, []]);
  assert.equal(new Set(scene.draw(view).runs.map((run) => run.texture)).size, 4);
});

test('what is odd about an atlas is told once, and a load goes on', async () => {
  const warnings = [];
  const assets = memoryAssets({ onWarning: (warning) => warnings.push(warning) });
  const plist = String(demoFile('props.plist')).replaceAll('props.png', 'lost.png');
  assets.addFile('props.plist', plist).addFile('props.png', demoFile('props.png'));
  for (let load = 0; load < 2; load++) await assets.loadAtlas('props.plist');
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /^props\.plist: .*"lost\.png" is missing/);
});

test("a sheet's own animations play with their durations", async () => {
  const frame = (x, duration) => ({ frame: { x, y: 0, w: 2, h: 2 }, duration });
  const meta = { image: 'a.png', frameTags: [{ name: 'blink', from: 0, to: 1, direction: 'forward' }] };
  const sheet = JSON.stringify({ frames: { open: frame(0, 300), shut: frame(2, 100) }, meta });
  const { assets } = servedAssets((path) => ({ 'a.json': sheet, 'a.png': png(solid(4, 2)) })[path], {
    onWarning: assert.fail,
    separateAlpha: 'none',
  });
  await assets.loadAnimations('a.json');
  const scene = new Scene();
  const sprite = scene.addSprite(assets.frame('open')).play(assets.animation('blink'));
  const shown = [0.25, 0.1].map((seconds) => (scene.advance(seconds), sprite.frame().name));
  assert.deepEqual(shown, ['open', 'shut']);
});

test('mipmaps are made for all that is loaded, or for one texture', async () => {
  const stripes = pixels(4, 2, (x) => (x % 2 ? [200, 200, 200, 255] : [0, 0, 0, 255]));
  const assets = memoryAssets({ mipmaps: true }).addFile('a.png', png(stripes));
  for (const source of ['a.png', png(stripes), stripes]) {
    const { texture } = await assets.picture(source);
    assert.deepEqual([texture.mipmaps, texture.levelCount], [true, 3]);
    assert.deepEqual([...texture.pixels(2).data], [100, 100, 100, 255]);
  }
  const { texture } = await memoryAssets().picture(stripes);
  assert.deepEqual([texture.mipmaps, texture.levelCount], [false, 1]);
  texture.mipmaps = true;
  assert.deepEqual([texture.levelCount, texture.generation], [3, 1]);
});
