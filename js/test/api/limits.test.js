// Small inputs that could cost much.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Scene } from 'marionet';

import { atlasFile, sceneFile, skeletonFile } from '../support/files.js';
import { failure, memoryAssets, pixels, png, servedAssets, solid } from '../support/marionet.js';

const DOT = png(pixels(2, 2, (x) => [255, 0, 0, 255 * x]));
const KIB = 1024;
const names = (count) => Array.from({ length: count }, (_, at) => `n${at}`);
const filesOf = (names, ending, make) => Object.fromEntries(names.map((name) => [name + ending, make(name)]));
const dots = (names) => filesOf(names, '.png', () => DOT);
const swaps = (keys) => keys.map((picture) => ({ name: picture, swap: [{ slot: 'a', picture }] }));

function holding(files, options) {
  const assets = memoryAssets(options);
  for (const [name, file] of Object.entries(files)) assets.addFile(name, file);
  return assets;
}

/** How many times loads start while `work` runs. */
async function countTries(assets, work) {
  const load = assets.load.bind(assets);
  let tries = 0;
  assets.load = (attempt) => load(() => (tries++, attempt()));
  await work(assets);
  return tries;
}

const HERO = { 'hero.json': skeletonFile(['a']), 'hero.atlas': atlasFile(['a']), 'a.png': DOT };
const loadScene = (assets) => Scene.load(assets, 'scene.json');
const wear = async (assets) => new Scene().addSkeleton(await assets.rig('hero.json')).wear('outfit.json');
const outfitFile = (keys) => JSON.stringify({ version: 1, items: swaps(keys) });
const sheets = (all) => filesOf(all, '.atlas', (name) => atlasFile([name]));

/** For each kind of load: its files besides a picture for each name, and the load. */
const LOADS = {
  'a scene of images': [
    (all) => ({ 'scene.json': sceneFile(all.map((name) => ({ image: `${name}.png` }))) }),
    loadScene,
  ],
  'a scene of nested images': [
    (all) => ({
      'scene.json': sceneFile(all.reduce((children, name) => [{ image: `${name}.png`, children }], [])),
    }),
    loadScene,
  ],
  'a scene of atlases': [
    (all) => ({
      ...sheets(all),
      'scene.json': sceneFile(
        all.map((frame) => ({ frame })),
        { atlases: Object.keys(sheets(all)) },
      ),
    }),
    loadScene,
  ],
  'a scene of skeletons': [
    (all) => ({
      ...sheets(all),
      ...filesOf(all, '.json', (name) => skeletonFile([name])),
      'scene.json': sceneFile(all.map((name) => ({ skeleton: `${name}.json` }))),
    }),
    loadScene,
  ],
  "a scene's swaps": [
    (all) => ({
      ...HERO,
      'scene.json': sceneFile([
        { skeleton: 'hero.json', swap: all.map((name) => ({ slot: 'a', image: `${name}.png` })) },
      ]),
    }),
    loadScene,
  ],
  'an atlas of many pages': [
    (all) => ({ 'all.atlas': atlasFile(all) }),
    (assets) => assets.loadAtlas('all.atlas'),
  ],
  'a rig of many pages': [
    (all) => ({ 'all.atlas': atlasFile(all), 'all.json': skeletonFile(all) }),
    (assets) => assets.rig('all.json'),
  ],
  'a rig that may lack pages': [
    (all) => ({ 'all.atlas': atlasFile(all), 'all.json': skeletonFile(all) }),
    (assets) => assets.rig('all.json', { allowMissing: true }),
  ],
  'an outfit of images': [
    (all) => ({ ...HERO, 'outfit.json': outfitFile(all.map((name) => `${name}.png`)) }),
    wear,
  ],
  'an outfit of frames': [
    (all) => ({
      ...HERO,
      'all.atlas': atlasFile(all),
      'outfit.json': outfitFile(all.map((name) => `all.atlas#${name}`)),
    }),
    wear,
  ],
};

for (const [kind, [make, load]] of Object.entries(LOADS)) {
  test(`${kind} takes as many tries for 60 files as for 3`, async () => {
    const serving = (files, options) => servedAssets((path) => files[path], options).assets;
    for (const [source, options] of [[holding], [serving], [serving, { cacheBytes: 1 }]]) {
      const tries = [];
      for (const all of [names(3), names(60)]) {
        const assets = source({ ...dots(all), ...make(all) }, options);
        tries.push(await countTries(assets, load));
        assert.ok(assets.report().textures.length >= (options ? 1 : all.length));
      }
      assert.ok(tries[0] > 1);
      assert.equal(tries[1], tries[0], `${source.name} ${JSON.stringify(options)}`);
    }
  });
}

test('a load fetches several files at once, each once, and reports the first that fails', async () => {
  const all = names(40);
  const files = {
    ...dots(all),
    'scene.json': sceneFile([...all, ...all].map((name) => ({ image: `${name}.png` }))),
  };
  let [open, mostOpen] = [0, 0];
  const { assets, requests } = servedAssets(async (path) => {
    mostOpen = Math.max(mostOpen, ++open);
    await new Promise(setImmediate);
    open--;
    return files[path];
  });
  assert.equal((await loadScene(assets)).scene.nodeCount, 80);
  assert.deepEqual([requests.length, mostOpen], [41, 6]);

  const failing = servedAssets((path) =>
    /^n[79]/.test(path) ? new Response('', { status: 500 }) : files[path],
  );
  await assert.rejects(loadScene(failing.assets), failure('io', /^n7\.png/));
  const lacking = servedAssets((path) => (/^n[79]/.test(path) ? undefined : files[path]));
  await assert.rejects(loadScene(lacking.assets), failure('not-found', /^n7\.png/));
});

test('a key full of # makes few requests', async () => {
  const { assets, requests } = servedAssets(() => undefined);
  await assert.rejects(assets.picture('a/#'.repeat(600)), (error) => error.isBadInput);
  assert.ok(requests.length < 40, `${requests.length} requests`);
});

test('a download stops at the limit, whatever length it states', async () => {
  for (const [limit, headers, load] of [
    ['unpackedBytes', {}, (assets) => assets.rig('a.json')],
    ['unpackedBytes', { 'content-length': '9' }, (assets) => assets.loadAtlas('a.plist')],
    ['unpackedBytes', {}, (assets) => assets.picture('http://127.0.0.1/a.png')],
    ['memoryBytes', {}, (assets) => assets.picture(new URL('http://127.0.0.1/a.png'))],
  ]) {
    let [sent, isCancelled] = [0, false];
    const endless = new ReadableStream({
      pull: (stream) => (sent++ < 999 ? stream.enqueue(new Uint8Array(KIB)) : stream.close()),
      cancel: () => (isCancelled = true),
    });
    const { assets } = servedAssets(() => new Response(endless, { headers }), {
      limits: { [limit]: 8 * KIB },
    });
    await assert.rejects(load(assets), failure('limit-exceeded', new RegExp(`a\\.\\w+: .*${limit}`)));
    assert.ok(isCancelled && sent < 12, `${sent} KiB`);
  }
  const blob = Object.assign(new Blob([DOT]), { arrayBuffer: assert.fail });
  await assert.rejects(
    memoryAssets({ limits: { unpackedBytes: 9 } }).picture(blob),
    failure('limit-exceeded'),
  );
});

test('memoryBytes bounds all the pages and files of a load, before any page is decoded', async () => {
  const all = names(40);
  const limits = { memoryBytes: 1024 * KIB };
  const page = png(solid(128, 128));
  const files = { ...filesOf(all, '.png', () => page), 'all.atlas': atlasFile(all, 128) };
  let decodes = 0;
  const decodeImage = async () => (decodes++, solid(128, 128));
  await assert.rejects(
    holding(files, { limits, decodeImage }).loadAtlas('all.atlas'),
    failure('limit-exceeded', /memory_bytes/),
  );
  assert.equal(decodes, 0);
  await holding(files, { limits: { memoryBytes: 16 * limits.memoryBytes }, decodeImage }).loadAtlas(
    'all.atlas',
  );
  assert.equal(decodes, 40);

  const large = servedAssets((path) => (path === 'all.atlas' ? files[path] : new Uint8Array(200 * KIB)), {
    limits,
  });
  await assert.rejects(large.assets.loadAtlas('all.atlas'), failure('limit-exceeded', /memory_bytes/));
  assert.ok(large.requests.length < 15);
});

test('fastForward heeds the animationSeconds of the assets that a scene draws on', async () => {
  const files = { ...HERO, 'scene.json': sceneFile([]) };
  for (const animationSeconds of [30, 7200]) {
    const assets = holding(files, { limits: { animationSeconds } });
    const [scene, other] = [new Scene(), new Scene()];
    const hero = scene.addSkeleton(await assets.rig('hero.json'));
    other.addSkeleton(hero.rig());
    for (const stepped of [scene, hero, other, (await loadScene(assets)).scene]) {
      stepped.fastForward(animationSeconds);
      assert.throws(
        () => stepped.fastForward(animationSeconds + 1),
        failure('limit-exceeded', /animation_seconds/),
      );
    }
  }
});

test('a clip that would cut a mesh into too many pieces is refused, and the scene carries on', async () => {
  const teeth = Array.from({ length: 300 }, (_, at) => [at, 0, at + 0.5, 200]).flat();
  const vertices = [...teeth, 300, 0, 300, -5, 0, -5];
  const clip = { type: 'clipping', end: 'a', vertexCount: vertices.length / 2, vertices };
  const triangles = Array(3000).fill([0, 1, 2]).flat();
  const mesh = {
    type: 'mesh',
    uvs: [0, 0, 1, 0, 1, 1],
    vertices: [0, 50, 300, 50, 300, 60],
    triangles,
    hull: 3,
  };
  const skins = [{ name: 'default', attachments: { clip: { clip }, a: { a: mesh } } }];
  const assets = holding(
    { ...HERO, 'hero.json': skeletonFile(['clip', 'a'], {}, { skins }) },
    { limits: { memoryBytes: 4096 * KIB } },
  );
  const scene = new Scene();
  await assert.rejects(async () => {
    scene.addSkeleton(await assets.rig('hero.json'));
    scene.draw({ width: 300, height: 200 });
  }, failure('limit-exceeded'));
  scene.root.children[0]?.dispose();
  scene.addSolid(9, 9);
  assert.equal(scene.draw({ width: 9, height: 9 }).triangleCount, 2);
});
