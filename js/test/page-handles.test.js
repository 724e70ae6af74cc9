// The dress-up page's stage, under a mouse, fingers and a keyboard.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { BLUE, DOLL, GREEN, GREY, RED, SWORD } from './support/dolls.js';
import { assertNear } from './support/marionet.js';
import { decodePng } from './support/pictures.js';
import { openRoom, patchOf } from './support/room.js';

const plus = ([x, y], [across, down]) => [x + across, y + down];
const minus = ([x, y], [across, down]) => [x - across, y - down];
/** Turned clockwise on the screen, and scaled, about a point. */
function about(center, place, degrees, scale = 1) {
  const [[x, y], angle] = [minus(place, center), (degrees * Math.PI) / 180];
  const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
  return plus(center, [x * cos - y * sin, x * sin + y * cos]);
}

/** The doll in a scene whose points are the stage's pixels, with the sword on its mesh. */
async function armedDoll(node, options) {
  const room = await openRoom(options);
  await room.page.addStyleTag({ content: '#surface { width: 440px; height: 400px }' });
  const nodes = [{ skeleton: 'doll.json', animation: 'flex', ...node }];
  await room.drop({ ...DOLL, 'set.json': JSON.stringify({ version: 1, size: [440, 400], nodes }) });
  await room.click((await room.patch(RED)).middle);
  await room.drop({ 'sword.png': SWORD });
  /** The middles of the blade and the hilt. */
  const sword = async () => {
    const picture = await room.picture();
    return [GREEN, BLUE].map((color) => patchOf(picture, color).middle);
  };
  return { room, sword };
}

for (const [name, node, bone] of [
  ['a character', { position: [100, 100] }, [210, 200]],
  ['a mirrored character', { position: [320, 100], scale: [-1, 1] }, [210, 200]],
]) {
  test(`the mouse moves, turns, scales and grips a picture on ${name}`, async () => {
    const { room, sword } = await armedDoll(node);
    assert.ok(await room.isPressed('Rigid'));
    let before = await sword();
    const expect = async (move) => {
      const expected = before.map(move);
      before = await sword();
      assertNear(before, expected, 1.5);
    };
    await room.drag(before[0], plus(before[0], [40, -25]));
    await expect((place) => plus(place, [40, -25]));

    const [grip, knob] = [await room.handle('#grip'), await room.handle('#knob')];
    await room.drag(knob, about(grip, knob, 70));
    await expect((place) => about(grip, place, 70));
    const corner = await room.handle('#corner-1');
    await room.drag(corner, about(grip, corner, 0, 1.5));
    await expect((place) => about(grip, place, 0, 1.5));

    await room.press('Set grip');
    const hilt = before[1];
    await room.click(hilt);
    await expect((place) => plus(place, minus(bone, hilt)));
    await room.page.keyboard.down('Shift');
    const turned = await room.handle('#knob');
    await room.drag(turned, about(bone, turned, -41));
    await room.page.keyboard.up('Shift');
    await expect((place) => about(bone, place, -45));
    assertNear((await room.saveOutfit()).pictures[0].pivot, [20, 105], 1.5);

    await room.drag(before[0], plus(before[0], [30, 30]), () => room.keys('Escape'));
    await expect((place) => place);
    await room.keys('Control+z');
    await expect((place) => about(bone, place, 45));
    await room.press('Redo');
    await expect((place) => about(bone, place, -45));
  });
}

test('the keyboard does the same, and a picture is rigid, extended or cut to the outline', async () => {
  const { room, sword } = await armedDoll({ position: [100, 100] });
  const [start, grip] = [await sword(), await room.handle('#grip')];
  await room.keys('Shift+BracketRight', ']', '+', '+', 'Shift+ArrowRight', 'ArrowUp', 'ArrowUp');
  assertNear(
    await sword(),
    start.map((place) => plus(about(grip, place, 16, 1.05 ** 2), [10, -2])),
    1,
  );
  await room.press('More');
  await room.press('Reset');
  const size = await room.count(GREEN);
  for (const label of ['Width %', 'Height %']) await room.page.getByLabel(label).fill('200');
  await room.keys('Tab');
  assertNear((await room.count(GREEN)) / size, 4, 0.3);

  /** How far the blade moves when the hand bends the mesh's tip. */
  const bending = async () => {
    await room.page.locator('#time').focus();
    await room.keys('End');
    const [bent] = await sword();
    await room.keys('Home');
    return Math.hypot(...minus(bent, (await sword())[0]));
  };
  assert.ok((await bending()) < 0.5);
  await room.press('Extend');
  const extended = await room.count(GREEN);
  assert.ok((await bending()) > 5);
  await room.press('Old outline');
  // The diamond covers 2,700 pixels.
  assert.ok(extended > 5000 && (await room.count(GREEN)) <= 2700);

  await room.press('Rigid');
  await room.page.getByLabel('Across').fill('-40');
  await room.keys('Tab');
  const inFront = await room.count(GREEN);
  await room.pick('#order', 'behind body');
  assert.ok((await room.count(GREEN)) < 0.7 * inFront);
  await room.page.locator('#surface').focus();
  await room.keys('Delete');
  assert.ok((await room.count(GREEN)) === 0 && (await room.count(RED)) > 2000);
});

test('fingers drag the handles, pan and pinch', async () => {
  const { room, sword } = await armedDoll({ position: [100, 100] }, { hasTouch: true });
  const start = await sword();
  await room.touch([start[0]], [plus(start[0], [15, 0])], [plus(start[0], [30, -20])]);
  const moved = await sword();
  assertNear(moved, [plus(start[0], [30, -20]), plus(start[1], [30, -20])], 1.5);
  // A finger is less exact than a mouse.
  const [grip, knob] = [await room.handle('#grip'), plus(await room.handle('#knob'), [-10, -10])];
  await room.touch([knob], [about(grip, knob, 30)], [about(grip, knob, 60)]);
  const turned = await sword();
  assertNear(turned, [about(grip, moved[0], 60), about(grip, moved[1], 60)], 1.5);

  // The first finger lands on the picture, which stays where it is on the character.
  const center = plus(turned[0], [0, 60]);
  const fingers = (spread) => [plus(center, [0, -spread]), plus(center, [0, spread])];
  await room.touch(fingers(60), fingers(45), fingers(30));
  const pinched = await sword();
  assertNear(pinched, [about(center, turned[0], 0, 0.5), about(center, turned[1], 0, 0.5)], 1.5);
  await room.touch([[30, 350]], [[50, 350]], [[70, 360]]);
  assertNear((await sword())[0], plus(pinched[0], [40, 10]), 1.5);
});

test('the stage zooms and pans, and Save picture gives what it shows', async () => {
  const { room } = await armedDoll({ position: [100, 100] });
  const body = async () => (await room.patch(GREY)).middle;
  assertNear(await body(), [100, 200], 0.6);
  await room.wheel([200, 300], 400);
  assertNear(await body(), [150, 250], 0.6);
  await room.drag([30, 350], [60, 330]);
  assertNear(await body(), [180, 230], 0.6);

  const { name, bytes } = await room.save('Save picture');
  const [saved, scale] = [decodePng(bytes), 2048 / 440];
  assert.deepEqual([name, saved.width, saved.data[3]], ['skeleton 1.png', 2048, 0]);
  assertNear(patchOf(saved, GREY).middle, [180 * scale, 230 * scale], 2);
  assertNear(patchOf(saved, GREY).count / (50 * 100 * scale ** 2), 1, 0.02);

  await room.page.locator('#surface').focus();
  await room.keys('Escape', '0', 'ArrowLeft');
  assertNear(await body(), [130, 200], 0.6);
  await room.press('Show all');
  await room.press('Zoom out');
  assertNear(await body(), [124, 200], 0.6);
});
