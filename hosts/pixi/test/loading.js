// Loading through Pixi's `Assets`, and letting go.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertAlike, browser, onStage } from './support/game.js';

test('a rig is the same wherever its files are', async () => {
  const results = await onStage(async ({ PIXI, CharacterView, ours, shot, compare }) => {
    const plain = shot(await ours());
    const blobOf = async (path) => URL.createObjectURL(await (await fetch(path)).blob());
    const page = await PIXI.Assets.load({
      src: 'art/puppet.png?own',
      data: { alphaMode: 'premultiplied-alpha' },
    });
    await PIXI.Assets.load('art/puppet.png?misloaded');
    PIXI.Assets.addBundle('cast', [{ alias: 'star', src: 'art/puppet.json?bundled', parser: 'marionet' }]);
    const { star } = await PIXI.Assets.loadBundle('cast');
    const heroes = {
      bundle: new CharacterView({ rig: star, x: 170, y: 410 }),
      'odd names': await ours('odd names/hero 1.json'),
      blobs: await ours(await blobOf('art/puppet.json'), {
        atlas: await blobOf('art/puppet.atlas'),
        pages: { 'puppet.png': page },
      }),
      'another page': await ours('art/puppet.json?2', {
        atlas: 'pageless.atlas',
        pages: { 'gone.png': 'puppet.png' },
      }),
      'an unflagged page': await ours('art/puppet.json?3', {
        atlas: 'straight.atlas',
        premultipliedAlpha: true,
      }),
      'a page of no stated size': await ours('art/puppet.json?4', { atlas: 'sizeless.atlas' }),
      'a page that the game loaded as a sprite': await ours('art/puppet.json?misloaded'),
    };
    return Object.entries(heroes).map(([name, hero]) => [name, compare(shot(hero), plain)]);
  });
  for (const [name, result] of results) assertAlike(result, 1, name);
});

test('a bad file gives one clear error, and leaves the game running', async () => {
  const cases = [
    [['art/nobody.json'], /nobody\.json: .*no such file/],
    [['art/cut.json', { atlas: 'puppet.atlas' }], /cut\.json: .*line \d+/],
    [['art/junk.skel', { atlas: 'puppet.atlas' }], /MarionetError: junk\.skel: /],
    [['art/lonely.json?1'], /lonely\.json.*atlas/s],
    [['art/puppet.json?bad1', { atlas: 'pageless.atlas' }], /gone\.png.*could not be loaded.*404/],
    [['art/puppet.json?bad2', { atlas: 'spoilt.atlas' }], /spoilt\.png.*could not be loaded.*decoded/],
    [['art/puppet.json?bad3', { atlass: 'puppet.atlas' }], /no option "atlass"/],
    [
      ['art/puppet.json?bad4', { pages: { 'pupet.png': 'puppet.png' } }],
      /no page "pupet\.png".*"puppet\.png"/s,
    ],
  ];
  const { messages, after } = await onStage(
    async ({ ours, loadRig, shot, compare, refusal, given }) => {
      const before = shot(await ours());
      const messages = [];
      for (const request of given) messages.push(await refusal(() => loadRig(...request)));
      return { messages, after: compare(shot(), before) };
    },
    cases.map(([request]) => request),
  );
  cases.forEach(([, pattern], index) => assert.match(messages[index], pattern));
  assertAlike(after, 0);
});

test("a page is shared, and goes with its last user unless it is the game's too", async () => {
  const states = await onStage(
    async ({ PIXI, ours, shot }) => {
      const { Assets } = PIXI;
      const pageAt = (path) => Assets.loader.promiseCache[new URL(path, location).href].promise;
      const isGone = async (page) => (await new Promise((done) => setTimeout(done)), page.destroyed);
      const [first, second] = [await ours(), await ours('art/showy.json')];
      const page = await pageAt('art/puppet.png');
      await Assets.unload(['art/puppet.json', 'art/showy.json']);
      first.destroy();
      await second.wear({ items: [{ name: 'robe', skins: ['wizard'] }] });
      shot(second);
      const states = { whileUsed: await isGone(page) };
      second.destroy();
      states.afterwards = await isGone(page);

      const third = await ours();
      const shared = await Assets.load('art/puppet.png');
      states.isShared = shared === (await pageAt('art/puppet.png'));
      third.destroy();
      await Assets.unload('art/puppet.json');
      return { ...states, theGames: await isGone(shared) };
    },
    undefined,
    { alone: true },
  );
  assert.deepEqual(states, { whileUsed: false, afterwards: true, isShared: true, theGames: false });
});

test('1,000 rounds of make, dress and destroy leave memory and texture counts flat', async (context) => {
  const page = await browser.open('game/stage.html');
  await page.evaluate(async () => {
    const { PIXI, engine, app, CharacterView, loadRig, painted } = await window.stage;
    app.renderer.resize(32, 32);
    const { gl } = app.renderer;
    const live = { Texture: new Set(), Buffer: new Set(), VertexArray: new Set() };
    for (const [kind, objects] of Object.entries(live)) {
      const [create, remove] = [gl[`create${kind}`].bind(gl), gl[`delete${kind}`].bind(gl)];
      gl[`create${kind}`] = () => {
        const object = create();
        objects.add(object);
        return object;
      };
      gl[`delete${kind}`] = (object) => (objects.delete(object), remove(object));
    }
    const made = [];
    window.rounds = async (count) => {
      for (let round = 1; round <= count; round++) {
        const hero = app.stage.addChild(
          new CharacterView({
            rig: await loadRig('art/puppet.json'),
            scale: 0.05,
            y: 30,
            isRenderGroup: round % 2 === 0,
          }),
        );
        const hat = painted(8, 8, (pen) => pen.fillRect(0, 0, 8, 8));
        made.push(new WeakRef(hat.source), new WeakRef(hero));
        PIXI.Cache.set('badge', hat);
        await hero.swap('hat', hat).wear({
          items: [{ name: 'pin', skins: ['sailor'], overlay: [{ slot: 'badge', picture: 'badge' }] }],
        });
        hero.slotContainer('weapon').addChild(new PIXI.Sprite(PIXI.Texture.WHITE));
        hero.character.play('walk').on('event', () => hero);
        CharacterView.advanceAll(0.1);
        app.render();
        hero.destroy({ children: true });
        PIXI.Cache.remove('badge');
        hat.destroy(true);
        if (round % 50 === 0) await PIXI.Assets.unload('art/puppet.json');
      }
      await new Promise((done) => setTimeout(done));
      app.render();
    };
    window.counts = () => ({
      ...Object.fromEntries(Object.entries(live).map(([kind, { size }]) => [kind, size])),
      wasm: engine.wasmMemoryBytes(),
      held: made.splice(0).filter((object) => object.deref()).length,
    });
  });
  const devtools = await page.context().newCDPSession(page);
  const after = async (rounds) => {
    await page.evaluate((count) => window.rounds(count), rounds);
    await devtools.send('HeapProfiler.collectGarbage');
    return page.evaluate(() => window.counts());
  };
  const { held: heldBefore, wasm: wasmBefore, ...before } = await after(100);
  // The heap's size would count the optimiser's code too. This counts the objects that are made and stay alive.
  await devtools.send('HeapProfiler.startSampling', { samplingInterval: 2048 });
  const { held, wasm, ...counts } = await after(1000);
  const bytesOf = ({ selfSize, children }) => children.reduce((sum, child) => sum + bytesOf(child), selfSize);
  const kept = bytesOf((await devtools.send('HeapProfiler.stopSampling')).profile.head);
  context.diagnostic(`${kept} bytes of objects were kept, and the WebAssembly grew by ${wasm - wasmBefore}`);

  assert.deepEqual(counts, before);
  assert.ok(held <= heldBefore + 2, `${held} characters and swapped textures are still held`);
  // The allocator may take a page or two of 64 KiB to settle. One character is 15 KiB.
  assert.ok(wasm - wasmBefore <= 2 ** 17);
  // Pixi keeps a key for each GPU object that it has freed, until it next tidies up.
  assert.ok(kept < 500_000);
  assert.deepEqual(page.problems, []);
  await page.close();
});
