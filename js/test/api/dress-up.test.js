import assert from 'node:assert/strict';
import { test } from 'node:test';

import { VERTEX } from 'marionet';

import {
  assertNear,
  corners,
  demoAnswer,
  failure,
  png,
  puppet,
  servedAssets,
  solid,
  textureNames,
  VIEW,
} from '../support/marionet.js';

const HELMET = {
  name: 'helmet',
  hide: ['hair'],
  swap: [{ slot: 'hat', picture: 'hat-viking.png', scale: [1.5, 1.5] }],
};

/** A puppet whose server holds back `slow.png` until `release` is called. */
async function puppetOnSlowServer() {
  let release;
  const slow = new Promise((resolve) => (release = () => resolve(png(solid(9, 9)))));
  const { assets } = servedAssets((path) => (path === 'slow.png' ? slow : demoAnswer(path)));
  return { ...(await puppet(assets)), release };
}

test('a swap shows on one skeleton only, and can be taken back', async () => {
  const { assets, scene, rig, hero } = await puppet();
  const before = corners(scene.draw(VIEW));
  hero.swap('hat', assets.frame('hat-top.png'));
  assert.deepEqual(textureNames(scene), ['props.png', 'puppet.png']);
  hero.visible = false;
  const twin = scene.addSkeleton(rig);
  assert.deepEqual(corners(scene.draw(VIEW)), before);
  twin.dispose();
  hero.set({ visible: true }).unswap('hat');
  assert.deepEqual(corners(scene.draw(VIEW)), before);
});

test('a swap takes a key, a URL, a blob or pixels, and obeys its fit', async () => {
  const { hero } = await puppet();
  const file = png(solid(30, 10));
  const area = () => {
    const [, , width, height] = hero.slot('torso').bounds;
    return [width, height].sort((a, b) => a - b);
  };
  for (const source of [
    `data:image/png;base64,${file.toString('base64')}`,
    new Blob([file]),
    solid(30, 10),
  ]) {
    await hero.unswap('torso').swap('torso', source, { fit: 'natural', scale: 2 });
    assertNear(area(), [20, 60], 1.5);
  }
  await hero.swap('torso', 'badge-star.png', { fit: 'natural' });
  assertNear(area(), [42, 42], 6);
});

test('overlays, dyes and hidden slots, and undress takes them all off', async () => {
  const { assets, scene, hero } = await puppet();
  const bytes = () => [...scene.draw(VIEW).vertexBytes];
  const [before, count] = [bytes(), scene.draw(VIEW).vertexCount];
  hero.overlay('badge', assets.frame('badge-star.png'));
  assert.equal(scene.draw(VIEW).vertexCount, count + 4);
  hero.hide('hat').hide('weapon').unhide('weapon').dye('torso', [1, 2, 3]);
  assert.equal(scene.draw(VIEW).vertexCount, count);
  assert.ok(
    bytes().some(
      (_, at, all) => at % VERTEX.stride === VERTEX.color && String(all.slice(at, at + 4)) === '1,2,3,255',
    ),
  );
  hero.undress();
  assert.deepEqual(bytes(), before);
});

test('an outfit goes on item by item, and comes back as the data of its file', async () => {
  const { assets, scene, rig, hero } = await puppet();
  await hero.wear({ items: [{ name: 'robe', skins: ['wizard'] }] });
  await hero.putOn(HELMET);
  assert.deepEqual(hero.outfit, { version: 1, items: [{ name: 'robe', skins: ['wizard'] }, HELMET] });
  const dressed = corners(scene.draw(VIEW));

  assets.addFile('guard.outfit.json', JSON.stringify(hero.outfit));
  hero.dispose();
  const guard = scene.addSkeleton(rig);
  await guard.wear('guard.outfit.json');
  assert.deepEqual(corners(scene.draw(VIEW)), dressed);
  assert.deepEqual(
    guard.takeOff('helmet').outfit.items.map(({ name }) => name),
    ['robe'],
  );
  assert.deepEqual(textureNames(scene), ['puppet.png']);
});

test('an outfit with one wrong entry changes nothing', async () => {
  const { hero } = await puppet();
  await hero.wear({ items: [HELMET] });
  const wear = (swap) => hero.wear({ items: [{ name: 'wrong', swap: [swap] }] });
  await assert.rejects(wear({ slot: 'hat', picture: 'nothing.png' }), failure('not-found', /nothing\.png/));
  await assert.rejects(
    wear({ slot: 'haat', picture: 'hat-top.png' }),
    failure('unknown-name', /did you mean "hat"/),
  );
  assert.deepEqual(hero.outfit.items, [HELMET]);
});

test("another rig's attachment and skin can be borrowed", async () => {
  const { assets, scene, hero } = await puppet();
  const lender = await assets.rig('puppet.json', { withoutPixels: true });
  const lentRuns = () => scene.draw(VIEW).runs.filter((run) => run.texture.hostId !== undefined).length;
  hero.borrowAttachment('hat', lender, 'pinwheel', { slot: 'weapon' });
  assert.equal(lentRuns(), 1);
  hero.unswap('hat');
  assert.equal(lentRuns(), 0);
  assert.throws(() => hero.borrowSkin(lender, 'wizzard'), failure('unknown-name', /"wizard"/));
});

test('a worn picture is read back, adjusted in its item and removed', async () => {
  const { hero } = await puppet();
  const placing = { fit: 'natural', rigid: true, bone: 'head', pivot: [10, 20], before: 'face' };
  await hero.putOn({ name: 'flag', swap: [{ slot: 'cape', picture: 'hat-top.png', ...placing }] });
  const gripOf = ({ matrix: [a, b, c, d, x, y], grip: [u, v] }) => [a * u + c * v + x, b * u + d * v + y];
  const [worn] = hero.wornPictures('cape');
  assert.deepEqual([worn.item, worn.picture, worn.bends], ['flag', 'hat-top.png', false]);
  assert.deepEqual(worn.placing, { offset: [0, 0], rotation: 0, scale: [1, 1], extend: false, ...placing });
  const [x, y] = hero.bone('head').world.slice(4);
  assertNear(gripOf(worn), [x, y]);

  hero.adjustPicture('cape', 0, { move: [5, -7], turn: 20, scale: 2 });
  assertNear(gripOf(hero.wornPictures('cape')[0]), [x + 5, y - 7]);
  assert.deepEqual([hero.outfit.version, hero.outfit.items[0].swap[0].scale], [2, [2, 2]]);
  hero.placePicture('cape', 0, { extend: true, pivot: 'anchor', box: [1, 1] });
  assert.equal(hero.wornPictures('cape')[0].bends, true);
  assert.match(hero.dressWarnings.join(), /`box` changes nothing/);
  assert.deepEqual(hero.removePicture('cape', 0).outfit.items, [{ name: 'flag' }]);
  assert.deepEqual([hero.canSwap('cape'), hero.canSwap('badge')], [true, false]);
});

test('a placed swap makes the outfit version 2 only on a mesh', async () => {
  const { hero } = await puppet();
  await hero.putOn({ name: 'flag', swap: [{ slot: 'cape', picture: 'hat-top.png', rotation: 30 }] });
  assert.equal(hero.outfit.version, 2);
});

test('a group of slots is borrowed directly, or by an outfit that names its lender', async () => {
  const { rig, hero } = await puppet();
  const loan = { slots: ['face', 'hat'], scale: 2 };
  const width = () => hero.slot('hat').bounds[2];
  const plain = width();
  assertNear([hero.borrowSlots(rig, loan) && width()], [2 * plain]);
  await hero.undress().wear({ items: [{ name: 'big head', borrow: [{ rig: 'puppet.json', ...loan }] }] });
  assertNear([width()], [2 * plain]);
});

test('a slow picture does not replace what was chosen after it', async () => {
  const slowItem = { name: 'hat', swap: [{ slot: 'hat', picture: 'slow.png' }] };
  for (const [start, overtake, expected] of [
    [(hero) => hero.swap('hat', 'slow.png'), () => {}, ['puppet.png', 'slow.png']],
    [
      (hero) => hero.swap('hat', 'slow.png'),
      (hero) => hero.swap('hat', 'hat-top.png'),
      ['props.png', 'puppet.png'],
    ],
    [
      (hero) => hero.swap('hat', 'slow.png'),
      (hero) => hero.swap('weapon', 'tool-axe.png'),
      ['props.png', 'puppet.png', 'slow.png'],
    ],
    [(hero) => hero.swap('hat', 'slow.png'), (hero) => hero.unswap('hat'), ['puppet.png']],
    [(hero) => hero.overlay('hat', 'slow.png'), (hero) => hero.undress(), ['puppet.png']],
    [
      (hero) => hero.wear({ items: [slowItem] }),
      (hero) => hero.wear({ items: [HELMET] }),
      ['props.png', 'puppet.png'],
    ],
    [(hero) => hero.putOn(slowItem), (hero) => hero.takeOff('hat'), ['puppet.png']],
    [(hero) => hero.swap('hat', 'slow.png'), (hero) => hero.dispose(), []],
  ]) {
    const { scene, hero, release } = await puppetOnSlowServer();
    const slow = start(hero);
    await overtake(hero);
    release();
    await slow;
    assert.deepEqual(textureNames(scene), expected, String(overtake));
  }
});

test('an item that is put on while an outfit loads lies on top of it', async () => {
  const { hero, release } = await puppetOnSlowServer();
  const changes = [
    hero.wear({ items: [{ name: 'slow', swap: [{ slot: 'hat', picture: 'slow.png' }] }] }),
    hero.putOn(HELMET),
  ];
  release();
  await Promise.all(changes);
  assert.deepEqual(
    hero.outfit.items.map(({ name }) => name),
    ['slow', 'helmet'],
  );
});
