// Characters with no scene, crowds, shared poses and the host's textures.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Character, Crowd, Frame, releaseHostTextures, Scene, SharedPoses } from 'marionet';

import { atlasFile, skeletonFile } from '../support/files.js';
import { assertNear, demoAssets, failure, memoryAssets, VIEW } from '../support/marionet.js';

const OURS = { stride: 24, position: 0, uv: 8, color: 16, dark: 20, indexBits: 32 };
const assets = demoAssets();
await assets.loadAtlas('props.plist');
const rig = await assets.rig('puppet.json');

const floats = ({ vertexBytes }) => new Float32Array(vertexBytes.slice().buffer);
const points = (member, stride = 6) =>
  Array.from({ length: member.vertexCount }, (_, at) => [
    ...floats(member).subarray(stride * at, stride * at + 2),
  ]);

/** A rig of two pages, `a.png` and `b.png`, which are not loaded. */
function bareRig() {
  const own = memoryAssets()
    .addFile('a.json', skeletonFile(['a', 'b']))
    .addFile('a.atlas', atlasFile(['a', 'b']));
  return { own, bare: own.rigSync('a.json', { withoutPixels: true }) };
}

test('a crowd writes what a scene draws, through fades, swaps and removals', () => {
  const crowd = new Crowd(OURS);
  const pairs = Array.from({ length: 40 }, () => {
    const scene = new Scene().setCulling(false);
    return { scene, both: [scene.addSkeleton(rig), new Character(rig)] };
  });
  for (const pair of pairs) pair.member = crowd.add(pair.both[1]);
  const changes = [
    (one, at) => one.play(at % 2 ? 'walk' : 'dance', { loop: true, time: at / 40 }),
    (one, at) => at % 3 === 0 && one.play('jump', { fade: 0.3 }),
    (one, at) => at % 4 === 0 && one.setSkins('wizard', 'strings').swap('hat', assets.frame('hat-top.png')),
    (one) => one.dye('torso', 'red').hide('hair'),
  ];
  for (const change of changes) {
    pairs.splice(3, 1)[0].both[1].dispose();
    pairs.forEach(({ both }, at) => both.forEach((one) => change(one, at)));
    for (let step = 0; step < 2; step++) {
      crowd.update(0.1);
      for (const { scene, member } of pairs) {
        scene.advance(0.1);
        const list = scene.draw(VIEW);
        const drawn = ({ firstIndex, indexCount, texture, blend }) => [
          firstIndex,
          indexCount,
          texture.id,
          blend,
        ];
        assert.deepEqual(member.runs.map(drawn), list.runs.map(drawn));
        assert.deepEqual([...member.indices], [...list.indices]);
        assert.deepEqual([...member.vertexBytes], [...list.vertexBytes]);
      }
    }
  }
  assert.equal(crowd.members.length, 36);
  crowd.dispose();
  assert.throws(() => pairs[0].member.vertexCount, failure('disposed'));
});

test("a member is placed, tinted and indexed as the host's layout says", () => {
  const crowd = new Crowd({ stride: 28, position: 0, depth: 8, uv: 12, color: 20 });
  const member = crowd.add(new Character(bareRig().bare).hide('b'));
  member.setTransform(2, 0, 0, -1, 100, 0).setDepth(1, 0, 10).setTint(255, 128, 0, 255).indexBase = 1000;
  crowd.update(0);
  assert.deepEqual(points(member, 7).sort(), [
    [108, -4],
    [108, 4],
    [92, -4],
    [92, 4],
  ]);
  assert.equal(floats(member)[2], 10 + (floats(member)[0] - 100) / 2);
  assert.deepEqual([...member.vertexBytes.subarray(20, 28)], [255, 128, 0, 255, 0, 0, 0, 0]);
  assert.deepEqual(member.indices, Uint16Array.of(1000, 1001, 1002, 1002, 1003, 1000));
  assert.deepEqual([...member.slotRanges], [0, 0, 6, 0, 4, 1, 6, 0, 4, 0]);

  const { revision, vertexWords, runs } = member;
  crowd.update(0.1);
  assert.ok(member.revision === revision && member.vertexWords === vertexWords && member.runs === runs);
  member.indexBase = 0;
  member.character.unhide('b');
  crowd.write();
  assert.deepEqual(
    [member.revision, member.indices[0], member.runs.length, member.slotRanges[7]],
    [revision + 1, 0, 2, 6],
  );
});

test('a member that fails stops no other, and recovers', () => {
  const crowd = new Crowd({ stride: 8, position: 0 });
  const [bad, far, good] = [0, 1, 2].map(() => crowd.add(new Character(rig)));
  bad.setTransform(NaN, 0, 0, 1, 0, 0);
  far.indexBase = 65_530;
  crowd.update(0);
  assert.match(bad.error.message, /finite/);
  assert.match(far.error.message, /16-bit/);
  assert.deepEqual([bad.vertexCount, bad.runs, good.error], [0, [], null]);
  bad.setTransform(1, 0, 0, 1, 0, 0);
  crowd.update(0);
  assert.deepEqual([bad.error, bad.runs.length, points(bad, 2)], [null, good.runs.length, points(good, 2)]);
});

test('bones are read from memory, and a paused or hidden member is left alone', () => {
  const crowd = new Crowd(OURS);
  const [moving, paused, hidden] = [0, 1, 2].map(() => crowd.add(new Character(rig).play('dance')));
  const head = ({ bones }) => [...bones.subarray(6 * rig.boneIndex('head')).subarray(0, 6)];
  crowd.update(0);
  const [first, firstHead] = [points(moving), head(hidden)];
  [paused.paused, hidden.hidden] = [true, true];
  crowd.advance(0.3);
  assert.deepEqual(points(moving), first);
  crowd.write();
  assert.notDeepEqual(points(moving), first);
  assert.deepEqual([points(paused), points(hidden), head(paused)], [first, first, firstHead]);
  assertNear(head(hidden), moving.character.bone('head').world);
  assert.deepEqual(hidden.bones, moving.character.boneWorlds());
});

test('events name their entries, and a queued entry can be adjusted', () => {
  const [crowd, hero, seen] = [new Crowd(OURS), new Character(rig), []];
  crowd.add(hero);
  const [first, second] = [hero.play('walk').lastEntry, hero.queue('walk').lastEntry];
  hero.adjustEntry(second, { speed: 4 }).on('complete', ({ entry }) => seen.push(entry));
  assert.equal(hero.currentEntry(), first);
  for (let step = 0; step < 14; step++) crowd.update(0.1);
  assert.deepEqual(seen, [first, second]);
  assert.throws(() => hero.adjustEntry(first, { speed: 1 }), failure('disposed', /ended/));

  hero.play('walk').on('complete', () => hero.dispose());
  hero.advance(2);
  assert.deepEqual([seen.length, crowd.members], [3, []]);
});

test('shared poses are worked out once, and a swap stays with its own character', () => {
  const [crowd, poses] = [new Crowd(OURS), new SharedPoses(10)];
  const file = skeletonFile(
    ['a'],
    {},
    { animations: { slide: { bones: { root: { translate: [{}, { time: 1, x: 10 }] } } } } },
  );
  const sliding = memoryAssets()
    .addFile('a.json', file)
    .addFile('a.atlas', atlasFile(['a']))
    .rigSync('a.json', { withoutPixels: true });
  const members = [0, 1, 2].map(() => crowd.add(new Character(sliding).sharePoses(poses).play('slide')));
  members[2].character.swap('a', assets.frame('hat-top.png'));
  crowd.update(0.31);
  assert.equal(poses.count, 1);
  assertNear(Math.min(...points(members[0]).map(([x]) => x)), -1);
  assert.deepEqual(
    members.map(({ runs }) => runs[0].texture.name.split('/').at(-1)),
    ['a.png', 'a.png', 'props.png'],
  );
});

test("the host's textures come back as they were given, and are released with their last user", async () => {
  const [{ own, bare }, released] = [bareRig(), []];
  const mine = (texture) => ({ texture, premultiplied: true, onRelease: () => released.push(texture) });
  assert.deepEqual(
    bare.pages.map(({ name, isBound }) => [name, isBound]),
    [
      ['a.png', false],
      ['b.png', false],
    ],
  );
  for (const name of ['early', 'page']) bare.bindPage(bare.pages[0], mine(name));
  assert.deepEqual(released.splice(0), ['early']);

  const [crowd, hero, whole] = [
    new Crowd(OURS),
    new Character(bare),
    Frame.fromHost({ ...mine('sheet'), width: 16, height: 16 }),
  ];
  const part = whole.withRect([0, 0, 4, 2], true, { trim: [4, 0], sourceSize: [8, 8] });
  const member = crowd.add(hero.swap('b', part));
  for (const used of [whole, part]) used.dispose();
  crowd.update(0);
  assert.deepEqual(
    member.runs.map(({ texture }) => [texture.host, texture.hostId, texture.alpha]),
    [
      ['page', undefined, 'premultiplied'],
      ['sheet', undefined, 'premultiplied'],
    ],
  );
  // The top right of the picture, with the half texel over which its trimmed edges fade.
  assertNear(hero.slot('b').bounds, [0, 2, 4, 2], 0.51);
  assert.deepEqual(released, []);

  hero.unswap('b');
  crowd.update(0);
  assert.deepEqual(released.splice(0), ['sheet']);
  for (const used of [hero, bare, own]) used.dispose();
  await Promise.resolve();
  assert.deepEqual(released, ['page']);
});

test('a texture that was added to assets goes once it is removed', () => {
  const own = memoryAssets();
  const frame = own.addHostTexture('a.png', { hostId: 0, width: 2, height: 2 });
  const { texture } = frame;
  frame.dispose();
  assert.deepEqual([texture.isAlive, own.removeTexture('a.png'), texture.isAlive], [true, true, false]);
  releaseHostTextures();
});

test('an outfit of cached frames goes on at once', () => {
  const hero = new Character(rig).wearSync({ items: [{ name: 'robe', skins: ['wizard'] }] });
  hero.putOnSync({ name: 'hat', swap: [{ slot: 'hat', picture: 'hat-top.png' }] });
  assert.throws(() => hero.putOnSync({ name: 'x', hide: ['haat'] }), failure('unknown-name', /"hat"/));
  assert.deepEqual(
    hero.outfit.items.map(({ name }) => name),
    ['robe', 'hat'],
  );
});

test('names of any script and length cross to the core and back', () => {
  const scene = new Scene();
  for (const name of ['', 'é帽\u{1F3A9}', '帽'.repeat(20_000)])
    assert.equal(scene.addGroup({ name }).name, name);
  assert.equal(scene.addGroup({ name: 'a\ud83c' }).name, 'a\ufffd');
  assert.throws(() => scene.addGroup({ name: 'a\0b' }), failure('invalid-argument'));
});
