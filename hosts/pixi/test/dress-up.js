// Swaps and outfits from Pixi's textures.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertAlike, assertUnlike, onStage } from './support/game.js';

test('a texture looks as a sprite of it does, however it is stored', async () => {
  const results = await onStage(async ({ PIXI, ours, shot, compare, painted }) => {
    const paint = (pen) => {
      for (let cell = 0; cell < 64; cell++) {
        pen.fillStyle = `hsl(${cell * 47} 80% 50% / ${cell % 5 ? 1 : 0.5})`;
        pen.fillRect(32 * (cell % 8), 24 * (cell >> 3), 32, 24);
      }
    };
    const sheet = (options) => painted(256, 192, paint, options).source;
    const { Rectangle: Box, Texture, groupD8 } = PIXI;
    const part = (source, rotate) => {
      const [width, height] = groupD8.isVertical(rotate) ? [60, 80] : [80, 60];
      const [frame, orig, trim] = [
        new Box(20, 10, 80, 60),
        new Box(0, 0, 120, 100),
        new Box(7, 13, width, height),
      ];
      return new Texture({ source, frame, orig, trim, rotate });
    };
    const textures = {
      whole: new Texture({ source: sheet() }),
      straight: part(sheet({ alphaMode: 'no-premultiply-alpha' }), 0),
      'at twice the resolution': part(
        new PIXI.ImageSource({ resource: await createImageBitmap(sheet().resource), resolution: 2 }),
        2,
      ),
      ...Object.fromEntries([0, 2, 4, 6, 8, 10, 12, 14].map((turn) => [`turn ${turn}`, part(sheet(), turn)])),
    };
    const results = {};
    for (const [name, texture] of Object.entries(textures)) {
      const [worn, held] = [await ours(), await ours()];
      worn.overlay('badge', texture, { fit: 'natural' });
      held.slotContainer('badge').addChild(new PIXI.Sprite({ texture, anchor: 0.5 }));
      results[name] = compare(shot(worn), shot(held));
    }
    return { results, bare: compare(shot(), shot(await ours())) };
  });
  for (const [name, result] of Object.entries(results.results)) assertAlike(result, 8, name);
  assertUnlike(results.bare);
});

test('regions and meshes take a turned texture or a render texture, on one character alone', async () => {
  const results = await onStage(async ({ PIXI, app, ours, shot, compare, painted }) => {
    const flag = (pen) => {
      for (const [place, fillStyle] of ['red', 'lime', 'blue', 'white'].entries()) {
        Object.assign(pen, { fillStyle }).fillRect(40 * (place % 2), 30 * (place >> 1), 40, 30);
      }
    };
    const upright = painted(80, 60, flag);
    const { source } = painted(60, 80, (pen) => (pen.setTransform(0, 1, -1, 0, 60, 0), flag(pen)));
    const [frame, orig] = [new PIXI.Rectangle(0, 0, 60, 80), new PIXI.Rectangle(0, 0, 80, 60)];
    const turned = new PIXI.Texture({ source, frame, orig, rotate: 2 });
    const rendered = app.renderer.generateTexture(new PIXI.Sprite(upright));
    const [hero, other] = [await ours(), await ours()];
    const bare = shot(other);
    const [first, ...rest] = [upright, turned, rendered].map((texture) =>
      shot(hero.swap('hat', texture).swap('cape', texture)),
    );
    const untouched = compare(shot(other), bare);
    hero.character.undress();
    return {
      dressed: compare(first, bare),
      same: [...rest.map((picture) => compare(picture, first)), untouched, compare(shot(hero), bare)],
    };
  });
  assertUnlike(results.dressed);
  for (const result of results.same) assertAlike(result, 2);
});

test('outfits name what Pixi has loaded, and other files beside the skeleton', async () => {
  const { same, changed, outfit } = await onStage(async ({ PIXI, ours, shot, compare }) => {
    const hat = await PIXI.Assets.load({ alias: 'top hat', src: 'props/hat-top.svg' });
    const axe = await PIXI.Assets.load('props/tool-axe.svg');
    const frames = { axe: { frame: { x: 0, y: 0, w: axe.width, h: axe.height } } };
    const sheet = new PIXI.Spritesheet(axe, { frames, meta: { scale: 1 } });
    await sheet.parse();
    PIXI.Cache.set('tools.json', sheet);

    const [worn, swapped] = [await ours(), await ours()];
    await worn.wear({ items: [{ name: 'hat', swap: [{ slot: 'hat', picture: 'top hat' }] }] });
    await worn.putOn({ name: 'axe', swap: [{ slot: 'weapon', picture: 'tools.json#axe' }] });
    const same = [compare(shot(worn), shot(swapped.swap('hat', hat).swap('weapon', axe)))];
    worn.character.takeOff('axe');
    swapped.character.unswap('weapon');
    same.push(compare(shot(worn), shot(swapped)));
    await worn.putOn({ name: 'hat', swap: [{ slot: 'hat', picture: 'props.plist#hat-pirate.png' }] });
    swapped.character.hide('hat');
    return { same, changed: compare(shot(worn), shot(swapped)), outfit: worn.character.outfit };
  });
  for (const result of same) assertAlike(result, 0);
  assertUnlike(changed);
  assert.deepEqual(
    outfit.items.map(({ name }) => name),
    ['hat'],
  );
});

test('a mistake gives one clear error, and changes nothing', async () => {
  const { messages, after } = await onStage(async ({ PIXI, CharacterView, ours, shot, compare, refusal }) => {
    const hero = await ours();
    const before = shot(hero);
    const gone = PIXI.RenderTexture.create({ width: 4, height: 4 });
    gone.destroy(true);
    const json = await PIXI.Assets.load('art/showy.json?plain');
    const destroyed = await ours();
    destroyed.destroy();
    const messages = [];
    for (const act of [
      () => hero.swap('wepon', PIXI.Texture.WHITE),
      () => hero.slotContainer('wepon'),
      () => hero.swap('hat', 'hat.png'),
      () => hero.swap('hat', gone),
      () => hero.wear({ items: [{ name: 'hat', swap: [{ slot: 'hat', picture: 'no-such.png' }] }] }),
      () => hero.wear({ items: [{ name: 'hat', swap: 7 }] }),
      () => new CharacterView(json),
      () => destroyed.swap('hat', PIXI.Texture.WHITE),
    ]) {
      messages.push(await refusal(act));
    }
    return { messages, after: compare(shot(), before) };
  });
  const patterns = [
    /"wepon".*did you mean "weapon"/s,
    /"wepon".*did you mean "weapon"/s,
    /expected a Pixi Texture/,
    /has been destroyed/,
    /no-such\.png/,
    /swap/,
    /parser: 'marionet'/,
    /disposed/,
  ];
  patterns.forEach((pattern, index) => assert.match(messages[index], pattern));
  assertAlike(after, 0);
});

test('a texture that is destroyed while it is worn leaves its slot empty', async () => {
  const result = await onStage(async ({ ours, shot, compare, painted }) => {
    const [hero, hatless] = [await ours(), await ours()];
    const hat = painted(8, 8, (pen) => pen.fillRect(0, 0, 8, 8));
    shot(hero.swap('hat', hat));
    hat.destroy(true);
    hatless.character.hide('hat');
    return compare(shot(), shot(hatless));
  });
  assertAlike(result, 0);
});
