import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Scene, Skeleton, Sprite, VERTEX } from 'marionet';

import {
  assertNear,
  corners,
  demoAssets,
  failure,
  memoryAssets,
  pixels,
  png,
  solid,
} from '../support/marionet.js';

const CANVAS = { width: 200, height: 100 };
const assets = memoryAssets();
const tile = await assets.picture(solid(40, 20));
const distinct = (list, part) =>
  [...new Set(corners(list).map((corner) => corner[part]))].sort((a, b) => a - b);

test('a sprite is one quad about its anchor', () => {
  const scene = new Scene();
  scene.addSprite(tile, { position: [100, 50], color: '#ff8000', opacity: 128 });
  const list = scene.draw(CANVAS);
  assert.deepEqual(corners(list), [
    [80, 40, 0, 1],
    [80, 60, 0, 0],
    [120, 60, 1, 0],
    [120, 40, 1, 1],
  ]);
  assert.deepEqual([...list.indices], [0, 1, 2, 2, 3, 0]);
  assert.deepEqual([...list.vertexBytes.subarray(VERTEX.color, VERTEX.dark)], [128, 64, 0, 128]);
  const over = ['one', 'one_minus_src_alpha'];
  assert.deepEqual(list.runs, [
    {
      firstIndex: 0,
      indexCount: 6,
      texture: tile.texture,
      blend: over,
      alphaBlend: over,
      material: 0,
      scissor: null,
    },
  ]);
});

test('properties read back what was set, and move the triangles', () => {
  const scene = new Scene();
  const sprite = scene.addSprite(tile, { name: 'tile', anchor: [0, 0], globalZ: 2 });
  const values = { x: 10, y: 90, rotation: 90, scaleX: 2, scaleY: 0.5, opacity: 7, z: -3, visible: true };
  Object.assign(sprite, values);
  for (const [key, value] of Object.entries(values)) assert.equal(sprite[key], value, key);
  assert.deepEqual(
    [sprite.name, sprite.anchor, sprite.contentSize, sprite.globalZ],
    ['tile', [0, 0], [40, 20], 2],
  );
  assertNear(sprite.bounds(), [10, 10, 10, 80]);
  assertNear(sprite.toLocal(20, 10), [40, 20]);
  assert.deepEqual([scene.pick(15, 50), scene.pick(25, 50), sprite.contains(15, 50)], [sprite, null, true]);
  sprite.visible = false;
  assert.deepEqual([scene.draw(CANVAS).triangleCount, scene.bounds()], [0, null]);
});

test('nine-slices keep their borders', async () => {
  const border = (x, y) => (x === 0 && y >= 4 && y < 8) || (y === 0 && x >= 3 && x < 10);
  const patch = await assets.picture(
    pixels(12, 12, (x, y) => (border(x, y) ? [0, 0, 0, 255] : [0, 0, 0, 0])),
  );
  for (const [frame, options, columns] of [
    [tile, { insets: [4, 2, 6, 2] }, [0, 4, 94, 100]],
    [tile, { centerRect: [0.25, 0.25, 0.5, 0.5] }, [0, 10, 90, 100]],
    [patch, { ninePatch: true }, [0, 2, 99, 100]],
    [tile, { stretch: false }, [30, 70]],
  ]) {
    const scene = new Scene();
    scene.addSprite(frame, { anchor: [0, 0], contentSize: [100, 60], ...options });
    assertNear(distinct(scene.draw(CANVAS), 0), columns);
  }
});

test('flips, parts of a texture, meshes and traced polygons', async () => {
  const draw = (frame, options, change = () => {}) => {
    const scene = new Scene();
    change(scene.addSprite(frame, { anchor: [0, 0], ...options }));
    return scene.draw(CANVAS);
  };
  assert.deepEqual(
    corners(draw(tile, { flipX: true })).find(([x, y]) => x === 0 && y === 0),
    [0, 0, 1, 1],
  );
  assert.deepEqual(distinct(draw(tile.withRect([10, 0, 20, 20])), 2), [0.25, 0.75]);
  const triangle = {
    positions: [0, 0, 40, 0, 0, 20],
    texels: new Float32Array([0, 0, 20, 0, 0, 20]),
    indices: [0, 1, 2],
  };
  assert.deepEqual(corners(draw(tile, {}, (sprite) => sprite.setMesh(triangle))), [
    [0, 20, 0, 0],
    [40, 20, 0.5, 0],
    [0, 0, 0, 1],
  ]);
  const disc = await assets.picture(
    pixels(64, 64, (x, y) => [9, 9, 9, Math.hypot(x - 32, y - 32) < 16 ? 255 : 0]),
  );
  const traced = corners(draw(disc, { polygon: { maxVertices: 8 } }));
  assert.ok(
    traced.length > 4 && traced.length <= 8 && traced.every(([x, y]) => Math.hypot(x - 32, y - 32) < 20),
    traced.join(' '),
  );
});

test('runs carry blend, scissor and material, and the view reaches the list', () => {
  const scene = new Scene();
  const parent = scene.addGroup({ scissor: [10, 10, 30, 20], material: 5 });
  scene.addSolid(50, 50, { parent, blend: ['dst_color', 'zero'] });
  const list = scene.draw({ ...CANVAS, pixelRatio: 2, background: '#ff000080' });
  const [{ texture, blend, scissor, material }] = list.runs;
  assert.deepEqual(
    { texture, blend, scissor, material },
    { texture: null, blend: ['dst_color', 'zero'], scissor: [20, 140, 60, 40], material: 5 },
  );
  assert.deepEqual([list.width, list.height, list.background], [400, 200, [128, 0, 0, 128]]);
  assertNear(list.toPixels, [2, 0, 0, -2, 0, 200]);
  assertNear(scene.draw({ ...CANVAS, center: [7, 9], zoom: 4 }).toScene(104, 50), [8, 9]);
  assertNear(scene.draw({ ...CANVAS, fit: [0, 0, 10, 10] }).toScene(50, 0), [0, 10]);
});

test('every blend factor comes back under its own name', () => {
  const plain = ['src_color', 'src_alpha', 'dst_color', 'dst_alpha'];
  const factors = [
    'zero',
    'one',
    'src_alpha_saturate',
    ...plain,
    ...plain.map((name) => `one_minus_${name}`),
  ];
  const scene = new Scene();
  for (const factor of factors) scene.addSolid(9, 9, { blend: [factor, 'one'] });
  assert.deepEqual(
    scene.draw(CANVAS).runs.map((run) => run.blend[0]),
    factors,
  );
});

test('the tree can be walked and rearranged, and a node is always the same object', async () => {
  const scene = new Scene();
  const [left, right] = [scene.addGroup(), scene.addBatch(tile, { position: [50, 0] })];
  const sprite = scene.addSprite(tile, { parent: left, name: 'tile' }).moveTo(right);
  assert.ok(sprite.parent === right && right.children[0] === sprite && scene.find('tile', Sprite) === sprite);
  assert.deepEqual([left.children, scene.root.parent, scene.nodeCount], [[], null, 3]);
  assertNear(sprite.toScene(), [1, 0, 0, 1, 30, -10]);
  assert.throws(() => scene.addSolid(1, 1, { parent: right }), failure('invalid-argument', /batch node/));
  assert.throws(() => sprite.moveTo(new Scene().root), failure('invalid-argument', /same scene/));

  const file = await Scene.load(demoAssets(), 'demo.scene.json');
  assert.equal(file.scene.find('wizard', Skeleton).playing().animation, 'walk');
  assert.throws(() => file.scene.find('backdrop', Skeleton), failure('invalid-argument', /is a sprite/));
});

test('a list of frames plays, and reports its end', async () => {
  const frames = await Promise.all([1, 2, 3].map((width) => assets.picture(solid(width, 1))));
  const scene = new Scene();
  const sprite = scene.addSprite(tile).play(frames, { delay: 0.1, loop: 2, restore: true });
  const seen = [];
  sprite.on('end', ({ kind }) => seen.push(kind));
  for (let step = 0; step < 6; step++) {
    seen.push(sprite.frame().width);
    scene.advance(0.1);
  }
  assert.deepEqual([...seen, sprite.frame().width], [1, 2, 3, 1, 2, 3, 'end', 40]);
});

test('an animation plist plays, and reports its notifications', async () => {
  const dict = (members) =>
    `<dict>${Object.entries(members)
      .map(([key, value]) => `<key>${key}</key>${value}`)
      .join('')}</dict>`;
  const step = (name, more) =>
    dict({ spriteframe: `<string>${name}</string>`, delayUnits: '<real>1</real>', ...more });
  const frames = `<array>${step('a')}${step('b', { notification: dict({ sound: '<string>tick</string>' }) })}${step('lost')}</array>`;
  const blink = dict({ delayPerUnit: '<real>0.5</real>', loops: '<integer>1</integer>', frames });
  const plist = `<plist>${dict({ animations: dict({ blink }), properties: dict({ format: '<integer>2</integer>' }) })}</plist>`;
  const own = memoryAssets()
    .addFile('blink.plist', plist)
    .addFile('b.png', png(solid(2, 2)));
  own.addFrame('a', tile).addFrame('b', await own.picture('b.png'));
  assert.deepEqual([await own.loadAnimations('blink.plist'), own.animationNames()], [['lost'], ['blink']]);

  const [scene, events] = [new Scene(), []];
  scene
    .addSprite(tile)
    .play(own.animation('blink'))
    .on('frame', (event) => events.push(event));
  scene.advance(0.6);
  assert.deepEqual(events, [
    { kind: 'frame', animation: 'blink', frame: 'b.png', notification: { sound: 'tick' } },
  ]);
});
