import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Assets, MarionetError, Scene } from 'marionet';

import {
  corners,
  demoAssets,
  demoFile,
  failure,
  memoryAssets,
  png,
  puppet,
  solid,
  VIEW,
} from '../support/marionet.js';

test('a wrong name says what was meant, and leaves the skeleton as it was', async () => {
  const { assets, scene, hero } = await puppet();
  const before = corners(scene.draw(VIEW));
  const hat = assets.frame('hat-top.png');
  assert.throws(() => hero.swap('wepon', hat), {
    name: 'MarionetError',
    kind: 'unknown-name',
    help: 'did you mean "weapon"?',
    isBadInput: true,
  });
  assert.throws(() => hero.play('wlak'), failure('unknown-name', /"walk"/));
  assert.throws(() => hero.setSkins('wizard', '\u{1F3A9}'), failure('unknown-name', /\u{1F3A9}/u));
  assert.throws(() => hero.bone('haed'), failure('unknown-name', /"head"/));
  assert.throws(() => assets.frame('hat-top.pgn'), failure('unknown-name', /"hat-top\.png"/));
  assert.throws(() => scene.find('nobody'), failure('unknown-name'));
  scene.advance(0.5);
  assert.deepEqual(corners(scene.draw(VIEW)), before);
});

test('a wrong argument is named, and adds or starts nothing', async () => {
  const { assets, scene, rig, hero } = await puppet();
  const hat = assets.frame('hat-top.png');
  for (const [wrong, message] of [
    [() => scene.addSprite(hat, { positon: [1, 2] }), /^options\.positon: .*\n.*"position"/],
    [() => scene.addSprite(hat, { position: [NaN, 0] }), /^options\.position\[0\]: expected a number/],
    [() => scene.addSprite(hat, { color: 'octarine' }), /not a colour/],
    [() => scene.addSprite(rig), /expected a Frame/],
    [() => scene.addSprite('hat-top.png'), /expected a Frame/],
    [() => scene.addSkeleton(hat), /expected a Rig/],
    [() => scene.addSkeleton(undefined), /"rig" is missing/],
    [() => scene.addGroup({ flipX: true }), /not a sprite/],
    [() => hero.play('walk', { looop: true }), /"loop"/],
    [() => hero.play('walk', { track: 300 }), /0 to 255/],
    [() => hero.swap('hat', hat, { fit: 'snug' }), /contain/],
    [() => hero.setPosition('1', 2), /expected a number/],
    [() => scene.advance(NaN), /time step/],
    [() => scene.advance(), /expected a number/],
    [() => scene.draw({ width: 10 }), /"height" is missing/],
    [() => new Assets(null, { cczKey: 'open sesame' }), /key/],
  ]) {
    assert.throws(wrong, failure('invalid-argument', message), String(wrong));
  }
  await assert.rejects(hero.swap('hat', null), failure('invalid-argument'));
  await assert.rejects(
    assets.picture({ width: 2, height: 2, data: new Uint8Array(3) }),
    failure('invalid-argument', /16 bytes/),
  );
  assert.throws(() => scene.fastForward(1e12), failure('limit-exceeded'));
  assert.deepEqual([scene.nodeCount, hero.playing()], [1, null]);
});

test('bad bytes name their file', async () => {
  const picture = png(solid(64, 64));
  const assets = memoryAssets()
    .addFile('empty.skel', '')
    .addFile('cut.json', demoFile('puppet.json').subarray(0, 5000))
    .addFile('cut.plist', demoFile('props.plist').subarray(0, 900))
    .addFile('cut.png', picture.subarray(0, 60))
    .addFile('text.png', 'not a picture');
  await assert.rejects(assets.rig('empty.skel'), failure('malformed', /^empty\.skel: /));
  await assert.rejects(assets.rig('cut.json'), failure('malformed', /^cut\.json: line \d+/));
  await assert.rejects(assets.loadAtlas('cut.plist'), failure('malformed', /^cut\.plist: /));
  await assert.rejects(assets.picture('cut.png'), failure('malformed', /^cut\.png: /));
  await assert.rejects(assets.picture('text.png'), failure('malformed', /^text\.png: /));
  await assert.rejects(Scene.load(assets, 'cut.json'), failure('malformed', /^cut\.json: /));
  assert.equal((await assets.picture(picture)).width, 64);
});

test('a picture that claims a huge size is refused before anything decodes it', async () => {
  const file = png(solid(1, 1));
  file.writeUInt32BE(60_000, 16);
  await assert.rejects(
    memoryAssets({ decodeImage: assert.fail }).picture(file),
    failure('limit-exceeded', /60000×1/),
  );
  await assert.rejects(
    demoAssets({ limits: { textureSide: 64 } }).rig('puppet.json'),
    failure('limit-exceeded', /puppet\.png/),
  );
  await assert.rejects(
    demoAssets({ limits: { unpackedBytes: 99 } }).rig('puppet.json'),
    failure('limit-exceeded', /puppet\.json/),
  );
});

test('damaged skeletons load and draw, or fail as bad input', async () => {
  const [clean, outcomes] = [demoFile('puppet.json'), new Set()];
  let seed = 1;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  for (let round = 0; round < 150; round++) {
    const damaged = Buffer.from(clean);
    damaged[random(damaged.length)] = '0-9e"[}x'.charCodeAt(random(8));
    const assets = memoryAssets().addFile('a.json', damaged).addFile('a.atlas', demoFile('puppet.atlas'));
    const scene = new Scene();
    try {
      scene.addSkeleton(await assets.rig('a.json', { withoutPixels: true })).play('walk');
      scene.advance(0.3);
      outcomes.add(scene.draw(VIEW).triangleCount > 0 ? 'drawn' : 'empty');
    } catch (error) {
      assert.ok(error instanceof MarionetError && error.isBadInput, error);
      outcomes.add('refused');
    }
    for (const used of [assets, scene]) used.dispose();
  }
  assert.ok(outcomes.has('drawn') && outcomes.has('refused'));
});

test('whatever is disposed throws when used, and its users carry on', async () => {
  const { assets, scene, rig, hero } = await puppet();
  const hat = assets.frame('hat-top.png');
  const group = scene.addGroup();
  const child = scene.addSprite(hat, { parent: group });
  group.dispose();
  // Its place is taken at once, and the old handle must not reach the newcomer.
  const newcomers = [scene.addGroup(), scene.addGroup()];
  assert.throws(() => child.setPosition(5, 5), failure('disposed'));
  assert.deepEqual([child.isDisposed, ...newcomers.map((node) => node.x)], [true, 0, 0]);

  hero.swap('hat', hat);
  const oldList = scene.draw(VIEW);
  const before = corners(oldList);
  for (const used of [hat, rig, assets, child, hat, rig, assets]) used.dispose();
  assert.throws(() => hat.width, failure('disposed', /the frame/));
  assert.throws(() => scene.addSprite(hat), failure('disposed', /the frame/));
  assert.throws(() => scene.addSkeleton(rig), failure('disposed', /the rig/));
  await assert.rejects(assets.rig('puppet.json'), failure('disposed'));
  assert.deepEqual(corners(scene.draw(VIEW)), before);
  assert.throws(() => oldList.vertices, failure('disposed', /drawn again/));

  scene.dispose();
  for (const use of [
    () => hero.play('walk'),
    () => hero.x,
    () => hero.on('end', () => {}),
    () => scene.draw(VIEW),
  ]) {
    assert.throws(use, failure('disposed'));
  }
  await assert.rejects(hero.wear({ items: [] }), failure('disposed'));
  hero.dispose();
  assert.ok((await puppet()).scene.draw(VIEW).triangleCount > 0);
});
