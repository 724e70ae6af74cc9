// The extension in the real engine. Functions given to `inGame` run in the page: see support/page.js.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { here } from './support/compile.js';
import { skip, startGame } from './support/game.js';

const CORPUS = process.env.MARIONET_CORPUS ?? here('../../../shared/corpus');
const withoutCorpus = !existsSync(CORPUS) && "skipped: MARIONET_CORPUS does not hold Spine's examples";
/** Levels of 255 by which a picture may differ from `sp.Skeleton`'s. */
const TOLERANCE = 8;

describe('in Cocos Creator', { skip }, () => {
  let game;
  before(async () => (game = await startGame(!withoutCorpus && CORPUS)));
  after(() => game?.close());

  /** Fails if anything was logged as an error, unless the function took it out of `errors`. */
  async function inGame(run, argument) {
    const result = await game.page.evaluate(run, argument).finally(async () => {
      assert.deepEqual(
        [...(await game.page.evaluate(() => errors.splice(0))), ...game.page.problems.splice(0)],
        [],
      );
    });
    return result;
  }

  function assertAlike({ largest, drawn }, tolerance = TOLERANCE) {
    assert.ok(drawn > 2000, `only ${drawn} pixels were drawn`);
    assert.ok(largest <= tolerance, `the pictures differ by ${largest} levels`);
  }

  /** `setUp(character, root, Kind)` builds a scene once with each component. */
  function testAgainstPeer(name, setUp) {
    test(`draws as sp.Skeleton: ${name}`, async (context) => {
      const result = await inGame(`againstPeer(${setUp})`);
      context.diagnostic(`largest difference: ${result.largest}`);
      assertAlike(result);
    });
  }

  testAgainstPeer('blend modes, a mesh and a clip', (character) => {
    character({ skeletonData: figureData() }).setAnimation(0, 'swing', true);
    step(20);
  });

  testAgainstPeer('colour and opacity', (character, root) => {
    const faded = add(root);
    faded.addComponent(cc.UIOpacity).opacity = 200;
    character({ skeletonData: figureData(), color: new cc.Color(255, 180, 120, 230) }, faded);
    step(2);
  });

  testAgainstPeer('two-colour tint', (character) => {
    character({ useTint: true, skeletonData: figureData(), animation: 'glow' });
    step(20);
  });

  testAgainstPeer('a turned and mirrored node, which moves', (character) => {
    const { node } = character({ skeletonData: figureData() });
    step(2);
    node.setRotationFromEuler(0, 30, 25);
    node.setScale(-1.5, 1.25, 1);
    node.setPosition(60, -40);
  });

  testAgainstPeer('among sprites, under a mask, and on a layer that is not seen', (character, root) => {
    const skeletonData = figureData();
    addSprite(root, [250, 250, 0], -40, 0, 150);
    character({ skeletonData });
    addSprite(root, [0, 250, 250], 40, 0, 50);
    const masked = add(root, 250, 0);
    masked.addComponent(cc.UITransform).setContentSize(130, 100);
    masked.addComponent(cc.Mask);
    character({ skeletonData }, masked);
    character({ skeletonData }, add(root, -250, 100));
    character({ skeletonData }, add(root, -250, -150)).node.layer = cc.Layers.Enum.DEFAULT;
    step(2);
  });

  testAgainstPeer('skins, attachments, a crossfade, a queue and timeScale', (character) => {
    const hero = character({ skeletonData: figureData(), timeScale: 1.5 });
    hero.setSkin('green');
    hero.setAttachment('body', 'blue');
    hero.setMix('swing', 'droop', 0.5);
    hero.setAnimation(0, 'swing', false);
    hero.addAnimation(0, 'droop', true, 0.31);
    step(22);
    hero.paused = true;
    step(10);
  });

  testAgainstPeer('sockets', (character, root, Kind) => {
    const hero = character({ skeletonData: figureData() });
    hero.sockets = [new Kind.SpineSocket('root/arm/hand', addSprite(hero.node, [90, 100, 250, 6], 0, 0, 40))];
    const rider = add(hero.node);
    hero.sockets = [...hero.sockets, new Kind.SpineSocket('root/arm', rider)];
    character({ skeletonData: hero.skeletonData }, rider).node.setScale(0.5, 0.5, 1);
    hero.setAnimation(0, 'swing', true);
    step(20);
  });

  testAgainstPeer('setSlotTexture on one of two characters', (character, root) => {
    const skeletonData = figureData();
    const soft = (x, y) => [250, 3 * x, 4 * y, Math.min(x, y, 79 - x, 47 - y, 8) * 31];
    character({ skeletonData }, add(root, -200, 0)).setSlotTexture('hand', paint(80, 48, soft, true), true);
    character({ skeletonData }, add(root, 200, 0));
    step(2);
  });

  for (const [name, animation] of [
    ['spineboy', 'walk'],
    ['spineboy', 'portal'],
    ['raptor', 'walk'],
    ['stretchyman', 'sneak'],
  ]) {
    test(`draws as sp.Skeleton: ${name} ${animation}`, { skip: withoutCorpus }, async (context) => {
      const result = await inGame(
        async ([name, animation]) => {
          const skeletonData = await exampleData(name);
          return againstPeer((character) => {
            const hero = character({ skeletonData });
            hero.node.setScale(0.45, 0.45, 1);
            hero.node.setPosition(-200, -250);
            hero.setAnimation(0, animation, true);
            step(13, 0.103);
          });
        },
        [name, animation],
      );
      context.diagnostic(`largest difference: ${result.largest}`);
      assertAlike(result);
    });
  }

  test('useTint draws dark colours', async () => {
    const colors = await inGame(() =>
      [false, true].map((useTint) => {
        const hero = addCharacter(newScene(), { skeletonData: figureData(), useTint });
        hero.swap(
          'tinted',
          paint(8, 8, () => [100, 150, 200]),
        );
        return colorAt(shot(), 30, 40);
      }),
    );
    // texel × ffe080, and then + (1 − texel) × 2040c0.
    assert.deepEqual(colors, [
      [100, 132, 100],
      [119, 158, 142],
    ]);
  });

  test('a straight page draws as a premultiplied one, in every blend mode', async () => {
    const result = await inGame(() => {
      const [straight, premultiplied] = [false, true].map((premultipliedAlpha) => {
        const color = new cc.Color(255, 200, 150, 180);
        addCharacter(newScene(), {
          skeletonData: figureData(premultipliedAlpha),
          premultipliedAlpha,
          useTint: true,
          color,
        });
        return shot();
      });
      return compare(straight, premultiplied);
    });
    assertAlike(result);
  });

  test('listeners hear what those of sp.Skeleton do', async () => {
    const [ours, peers] = await inGame(() =>
      [mn.MarionetSkeleton, cc.sp.Skeleton].map((Kind) => {
        const hero = addCharacter(newScene(), { skeletonData: figureData() }, Kind);
        const heard = [];
        for (const kind of ['Start', 'Interrupt', 'End', 'Complete']) {
          hero[`set${kind}Listener`]((entry) =>
            heard.push(`${kind} ${entry.animation.name} ${entry.trackIndex}`),
          );
        }
        hero.setEventListener((_, { data, intValue, stringValue }) =>
          heard.push([data.name, intValue, stringValue]),
        );
        hero.setAnimation(0, 'swing', false);
        hero.addAnimation(0, 'droop', false, 1.1);
        step(40, 0.052);
        return heard;
      }),
    );
    assert.deepEqual(ours, peers);
    assert.equal(ours.length, 7);
  });

  test('bones and entries read and move as those of sp.Skeleton do', async () => {
    const [ours, peers] = await inGame(() =>
      [mn.MarionetSkeleton, cc.sp.Skeleton].map((Kind) => {
        const hero = addCharacter(newScene(), { skeletonData: figureData() }, Kind);
        const entry = hero.setAnimation(0, 'swing', true);
        entry.timeScale = 2;
        hero.findBone('hand').y = 25;
        step(10);
        const { a, b, c, d, worldX, worldY, parent } = hero.findBone('hand');
        const { width, height } = hero.getComponent(cc.UITransform);
        return [
          a,
          b,
          c,
          d,
          worldX,
          worldY,
          parent.rotation,
          hero.getCurrent(0).trackTime,
          entry.animation.duration,
          +(width * height > 0),
        ];
      }),
    );
    ours.forEach((value, at) => assert.ok(Math.abs(value - peers[at]) < 0.01, `${ours} against ${peers}`));
  });

  test('a sprite frame, trimmed and rotated, draws as its loose picture on a region and on a mesh', async () => {
    const result = await inGame(() => {
      // The picture is 64 × 48. Its trim is 40 × 24 at (10, 16), and that is stored turned, among red neighbours.
      const texel = (x, y) => [
        4 * x,
        250,
        5 * y,
        Math.max(Math.min(x - 10, 49 - x, y - 16, 39 - y, 5), 0) * 51,
      ];
      const isInside = (x, y) => x >= 20 && x < 44 && y >= 8 && y < 48;
      const texture = paint(64, 64, (x, y) =>
        isInside(x, y) ? texel(10 + y - 8, 16 + 43 - x) : [255, 0, 0],
      );
      const frame = new cc.SpriteFrame();
      const [rect, offset, originalSize] = [
        new cc.Rect(20, 8, 40, 24),
        new cc.Vec2(-2, -4),
        new cc.Size(64, 48),
      ];
      frame.reset({ texture, rect, offset, originalSize, isRotate: true });
      const [packed, loose, plain] = [frame, paint(64, 48, texel), null].map((picture) => {
        const hero = addCharacter(newScene(), { skeletonData: figureData() });
        if (picture) for (const slot of ['hand', 'cloth']) hero.swap(slot, picture);
        return shot();
      });
      return { ...compare(packed, loose), change: compare(packed, plain).largest };
    });
    assertAlike(result);
    assert.ok(result.change > 100);
  });

  test('a frame that the dynamic atlas has moved is drawn from its own texture', async () => {
    const result = await inGame(async () => {
      const props = await propsAtlas();
      const frame = props.getSpriteFrame('hat-top');
      const [before, moved] = [false, true].map((isMoved) => {
        if (isMoved) frame._setDynamicAtlasFrame({ texture: paint(256, 256, () => [255, 0, 0]), x: 3, y: 3 });
        addCharacter(newScene(), { skeletonData: figureData() }).swap('hand', frame);
        return shot();
      });
      return compare(before, moved);
    });
    assertAlike(result, 0);
  });

  test('a render texture is upright, and live', async () => {
    const colors = await inGame(() => {
      const root = newScene();
      const target = new cc.RenderTexture();
      target.reset({ width: 64, height: 64 });
      const camera = addCamera(root, [0, 0, 255], cc.Layers.Enum.DEFAULT);
      Object.assign(camera, { targetTexture: target, orthoHeight: 32, priority: -1 });
      addSprite(root, [255, 0, 0], 0, 32, 64).layer = cc.Layers.Enum.DEFAULT;
      addCharacter(root, { skeletonData: figureData() }).swap('hand', target);
      const first = (step(), shot());
      camera.clearColor = new cc.Color(0, 255, 0);
      return [colorAt(first, 105, 60), colorAt(first, 105, 20), colorAt(shot(), 105, 20)];
    });
    assert.deepEqual(colors, [
      [255, 0, 0],
      [0, 0, 255],
      [0, 255, 0],
    ]);
  });

  test('cached characters draw as others do, each in its own outfit, and with one call to the core', async () => {
    const { pictures, calls } = await inGame(async () => {
      const [assets, props] = [await puppetAssets(), await propsAtlas()];
      const calls = [];
      const shots = ['REALTIME', 'SHARED_CACHE', 'PRIVATE_CACHE'].map((mode) => {
        const root = newScene();
        ['hat-top', 'hat-viking', 'hat-crown'].forEach((picture, at) => {
          const settings = {
            ...assets,
            defaultAnimation: 'walk',
            defaultCacheMode: mn.AnimationCacheMode[mode],
          };
          const hero = addCharacter(add(root, 250 * at - 280, -200), settings);
          hero.character.setPhysics({ mode: 'off' });
          hero.wear(
            { items: [{ name: 'hat', swap: [{ slot: 'hat', picture: `props.plist#${picture}.png` }] }] },
            props,
          );
        });
        step(11);
        const { update, write } = mn.Crowd.prototype;
        const counted = (call) =>
          function (...given) {
            calls.push(call.name);
            call.apply(this, given);
          };
        Object.assign(mn.Crowd.prototype, { update: counted(update), write: counted(write) });
        step();
        Object.assign(mn.Crowd.prototype, { update, write });
        return shot();
      });
      return { pictures: [compare(shots[0], shots[1]), compare(shots[0], shots[2])], calls };
    });
    pictures.forEach((result) => assertAlike(result));
    assert.deepEqual(calls, ['update', 'update', 'update']);
  });

  test('baking makes dressed characters one draw call, and changes no pixel', async () => {
    const result = await inGame(async () => {
      const [root, assets, props] = [newScene(), await puppetAssets(), await propsAtlas()];
      const cape = paint(50, 70, (x, y) => [5 * x, 3 * y, 0]);
      const heroes = [-250, 100].map((x) =>
        addCharacter(add(root, x, -200), { ...assets, defaultAnimation: 'walk' }),
      );
      for (const hero of heroes) {
        hero.character.hide('glow').hide('shadow');
        hero.swap('cape', cape);
        hero.swap('weapon', props.getSpriteFrame('tool-axe'));
        hero.overlay('badge', props.getSpriteFrame('badge-star'));
      }
      step(5);
      const [callsBefore, before] = [drawCalls(), shot()];
      const baked = heroes.map((hero) => hero.bake());
      return { baked, callsBefore, calls: drawCalls(), ...compare(before, shot()) };
    });
    assert.deepEqual([result.baked, result.calls], [[true, true], 1]);
    assert.ok(result.callsBefore > 10);
    assertAlike(result, 2);
  });

  test('a node between slots follows its bone, over one slot and under the next', async () => {
    const colors = await inGame(() => {
      const hero = addCharacter(newScene(), { skeletonData: figureData() });
      hero.swap(
        'hand',
        paint(8, 8, () => [0, 0, 255]),
      );
      const plate = addSprite(hero.node, [255, 255, 0], 0, 0, 70);
      hero.addSlotNode('tinted', plate);
      const between = shot();
      plate.parent = hero.node;
      plate.setPosition(30, 40);
      return [colorAt(between, 30, 40), colorAt(between, 62, 40), colorAt(shot(), 62, 40)];
    });
    assert.deepEqual(colors, [
      [255, 255, 0],
      [0, 0, 255],
      [255, 255, 0],
    ]);
  });

  test('custom materials that differ only in a property are not joined', async () => {
    const calls = await inGame(() => {
      const [root, skeletonData] = [newScene(), figureData()];
      const heroes = [0, 1].map(() => addCharacter(root, { skeletonData }));
      const joined = drawCalls();
      for (const hero of heroes) {
        const material = new cc.Material();
        material.initialize({ effectName: 'builtin-spine' });
        hero.customMaterial = material;
      }
      return drawCalls() - joined;
    });
    assert.equal(calls, 1);
  });

  test('a character keeps its outfit through a pool and a change of scene, and a copy has its settings', async () => {
    const results = await inGame(() => {
      const settings = {
        skeletonData: figureData(),
        defaultSkin: 'green',
        defaultAnimation: 'droop',
        useTint: true,
      };
      const hero = addCharacter(newScene(), settings);
      const [plain, copy] = [shot(), cc.instantiate(hero.node)];
      hero.swap(
        'body',
        paint(8, 8, () => [0, 0, 255]),
      );
      const [dressed, pool] = [shot(), new cc.NodePool()];
      pool.put(hero.node);
      const gone = shot();
      const root = newScene();
      step(3);
      pool.get().parent = root;
      const back = shot();
      copy.parent = newScene();
      return [compare(dressed, back), compare(plain, shot()), compare(gone, gone).drawn];
    });
    results.slice(0, 2).forEach((result) => assertAlike(result, 0));
    assert.equal(results[2], 0);
  });

  test('what a listener changes shows in that frame, and one may destroy its node or throw', async () => {
    const result = await inGame(() => {
      const [root, skeletonData] = [newScene(), figureData()];
      const [thrower, doomed, dresser] = [0, 1, 2].map(() =>
        addCharacter(root, { skeletonData, defaultAnimation: 'swing' }),
      );
      thrower.setStartListener(() => {
        throw new Error('oops');
      });
      doomed.setStartListener(() => doomed.node.destroy());
      dresser.setStartListener(() =>
        dresser.swap(
          'hand',
          paint(8, 8, () => [0, 0, 255]),
        ),
      );
      const color = colorAt(shot(), 100, 40);
      step(2);
      return { color, logged: errors.splice(0), isValid: doomed.isValid };
    });
    assert.deepEqual([result.color, result.isValid, result.logged.length], [[0, 0, 255], false, 1]);
    assert.match(result.logged[0], /a listener failed: Error: oops/);
  });

  test("it holds the engine's assets for as long as it uses them", async () => {
    const states = await inGame(async () => {
      const [counted, uncounted] = [paint(4, 4, () => [9, 9, 9]).addRef(), paint(4, 4, () => [9, 9, 9])];
      const skeletonData = figureData();
      const hero = addCharacter(newScene(), { skeletonData });
      // The engine frees an asset after the frame in which its count reached zero.
      const state = async () => {
        step(2);
        await new Promise((done) => setTimeout(done, 20));
        step();
        return [counted, uncounted, skeletonData.textures[0]].map((asset) =>
          asset.isValid ? asset.refCount : 'freed',
        );
      };
      counted._uuid = 'counted';
      cc.assetManager.assets.add(counted._uuid, counted);
      hero.swap('hand', counted);
      hero.swap('body', uncounted);
      counted.decRef();
      const states = [await state()];
      hero.unswap('hand');
      states.push(await state());
      hero.node.destroy();
      return [...states, await state()];
    });
    assert.deepEqual(states, [
      [1, 1, 1],
      ['freed', 1, 1],
      ['freed', 0, 0],
    ]);
  });

  test('1,000 rounds of make, dress and destroy leave memory and textures flat', async (context) => {
    const session = await game.page.context().newCDPSession(game.page);
    await inGame(async () => {
      const [root, assets, props] = [newScene(), await puppetAssets(), await propsAtlas()];
      const counts = { Texture: 0, Buffer: 0 };
      for (const kind of Object.keys(counts)) {
        for (const [verb, change] of [
          ['create', 1],
          ['delete', -1],
        ]) {
          const call = gl[verb + kind];
          gl[verb + kind] = (...given) => ((counts[kind] += change), call.apply(gl, given));
        }
      }
      globalThis.made = [];
      globalThis.play = (rounds) => {
        // Painting is the slow part here, and allocates nothing of ours.
        gl.drawElements = gl.clear = () => {};
        for (let round = 0; round < rounds; round++) {
          const settings =
            round % 10 ? { skeletonData: figureData(true, paint(16, 8, figure.texel)) } : assets;
          const parent = Object.assign(add(root), { active: round % 7 > 0 });
          const hero = addCharacter(parent, { ...settings, defaultCacheMode: round % 3 });
          const [slot, other, animation] = round % 10 ? ['hand', 'cloth', 'swing'] : ['hat', 'cape', 'walk'];
          const texture = paint(16, 16, () => [round, 0, 0]);
          hero.setAnimation(0, animation, true);
          hero.swap(other, texture);
          hero.putOn({ name: 'hat', swap: [{ slot, picture: 'hat-top' }] }, props);
          hero.addSlotNode(slot, new cc.Node());
          made.push(...[hero, hero.character, texture].map((object) => new WeakRef(object)));
          if (round % 14 === 1) hero.bake();
          step();
          parent.destroy();
          texture.destroy();
          if (round % 10)
            [...settings.skeletonData.textures, settings.skeletonData].forEach((asset) => asset.destroy());
          step();
        }
        delete gl.drawElements;
        delete gl.clear;
        const { bufferSize, textureSize } = cc.director.root.device.memoryStatus;
        const references = [assets.textures[0], props.getTexture()].map((asset) => asset.refCount);
        return { ...counts, bufferSize, textureSize, references, wasm: mn.wasmMemoryBytes() };
      };
    });
    const warm = await inGame(() => play(210));
    const later = await inGame(() => play(1000));
    await session.send('HeapProfiler.collectGarbage');
    const alive = await inGame(() => made.filter((reference) => reference.deref()).length);
    context.diagnostic(`${JSON.stringify(later)}; ${alive} script objects are still alive`);
    assert.deepEqual(later, warm);
    assert.deepEqual(later.references, [0, 0]);
    // The engine's scratch arrays keep the last few.
    assert.ok(alive < 20, `${alive} script objects were left behind`);
  });

  const MISTAKES = [
    [
      (hero) =>
        hero.swap(
          'hnd',
          paint(4, 4, () => [0, 0, 0]),
        ),
      /no slot "hnd"[^]*"hand"/,
    ],
    [(hero) => hero.setSlotTexture('hand', null), /expected a Texture2D.*not null/],
    [(hero) => hero.setAnimation(0, 'swng', true), /no animation "swng"[^]*"swing"/],
    [(hero) => hero.setSkin('gren'), /no skin "gren"/],
    [(hero) => (hero.timeScale = NaN), /NaN/],
    [(hero) => hero.putOn({ name: 'a', swap: [{ slot: 'hand', picture: 'axe' }] }), /no picture "axe"/],
    [(hero) => hero.wear({ items: [{ name: 'a', hide: ['hnd'] }] }), /no slot "hnd"/],
    [(hero) => (hero.sockets = [new mn.MarionetSocket('root/amr', add(hero.node))]), /no bone "amr"/],
    [
      (hero) => {
        const skeletonData = Object.assign(new cc.TextAsset(), {
          name: 'cut',
          text: JSON.stringify(figure.skeleton).slice(0, 300),
        });
        const atlas = Object.assign(new cc.TextAsset(), { text: figure.atlas });
        addCharacter(hero.node, { skeletonData, atlas }).setAnimation(0, 'swing', true);
      },
      /cut: .*line 1/,
    ],
    [
      (hero) => addCharacter(hero.node, { skeletonData: Object.assign(figureData(), { textures: [] }) }),
      /no texture for page 1, "figure.png"/,
    ],
    [
      (hero) =>
        addCharacter(hero.node, {
          skeletonData: Object.assign(new cc.JsonAsset(), { json: figure.skeleton }),
        }),
      /has no atlas/,
    ],
  ];
  for (const [mistake, message] of MISTAKES) {
    test(`one clear error, and the game goes on: ${message.source}`, async () => {
      const result = await inGame(`{
        const hero = addCharacter(newScene(), { skeletonData: figureData() });
        const before = shot();
        (${mistake})(hero);
        step(3);
        ({ ...compare(before, shot()), logged: errors.splice(0) });
      }`);
      assert.equal(result.logged.length, 1, result.logged.join('\n'));
      assert.match(result.logged[0], /^\[Marionet\] hero: /);
      assert.match(result.logged[0], message);
      assertAlike(result, 0);
    });
  }

  test('the wardrobe example dresses and undresses on a click', async () => {
    await inGame(async () => {
      const root = newScene();
      globalThis.hero = addCharacter(add(root, -250, -200), await puppetAssets());
      Object.assign(add(root, 20, 100).addComponent(mn.Wardrobe), { hero, props: await propsAtlas() });
      step(2);
    });
    async function click(x, y) {
      await game.page.mouse.click(400 + x, 300 - y);
      return inGame(() => (step(10), hero.character.outfit.items.map(({ swap }) => swap[0].picture)));
    }
    assert.deepEqual(await click(20, 100), ['face-cat']);
    assert.deepEqual(await click(340, 100), ['face-cat', 'hat-pirate']);
    assert.deepEqual(await click(20, 100), ['hat-pirate']);
  });
});
