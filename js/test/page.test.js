// The dress-up page's wardrobe and layout, and the Rust example, used as a visitor would.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { render, Scene, Skeleton } from 'marionet';

import { BLUE, DOLL, GREEN, GREY, RED, sheet, skinnedDoll, square } from './support/dolls.js';
import { assertNear, demoAssets, demoFile } from './support/marionet.js';
import { assertAlike, decodePng, difference, drawnPixels } from './support/pictures.js';
import { browser, canvasPicture, openRoom } from './support/room.js';

const numbered = (word, count) => Array.from({ length: count }, (_, at) => `${word}${at}`);

test('after a swap, the canvas matches the CPU painter', async () => {
  const room = await openRoom({ time: 0.4 });
  // The demo scene's own size, so that the CPU painter can be given the scene's own view.
  await room.page.addStyleTag({ content: '#surface { width: 720px; height: 400px }' });
  await room.press('Show all');
  assert.ok(await room.isPressed('hat-crown.png'));
  const before = await room.picture();
  await room.press('hat-viking.png');
  const swapped = await room.picture();
  assert.ok(difference(swapped, before, 30).off > 2000);

  const assets = demoAssets();
  const { scene, view } = await Scene.load(assets, 'demo.scene.json');
  scene.find('star', Skeleton).swap('hat', assets.frame('hat-viking.png'));
  scene.fastForward(0.4);
  assertAlike(swapped, decodePng(await render(scene.draw(view))));
  assert.ok(Number(await room.page.locator('#triangles').textContent()) > 0);

  await room.click([160, 200]);
  assert.ok((await room.isPressed('Wizard')) && (await room.isPressed('hat-wizard.png')));
});

test('a picture shows on the slot that the page names, or the page says why not', async () => {
  const room = await openRoom();
  await room.drop({ 'photo.png': square(GREEN, 1000) });
  await room.press('Take off');
  for (const slot of ['hitbox', 'tip', 'badge']) {
    await room.pick('#slot', slot);
    await room.press('photo.png');
    const count = await room.count(GREEN);
    assert.equal(await room.status(), `photo.png is on the slot "${slot}".`);
    assert.ok(count > 500 && count < 15_000, `${count} pixels on ${slot}`);
    await room.press('photo.png');
    assert.equal(await room.count(GREEN), 0);
  }
  await room.drop(DOLL);
  await room.pick('#slot', 'ghost');
  await room.press('photo.png');
  assert.equal(
    await room.status(),
    'photo.png does not show on "ghost": the slot is transparent at this moment.',
  );
  assert.equal(await room.count(GREEN), 0);
});

test("a slot's picture, dye and hiding leave each other alone", async () => {
  const room = await openRoom();
  await room.pick('#slot', 'hair');
  await room.drop({ 'wig.png': square([255, 255, 255, 255]) });
  await room.press('Hair dye #7fe3a0');
  const dyed = () => room.count([0x7f, 0xe3, 0xa0, 255]);
  const whole = await dyed();
  assert.ok(whole > 500);
  await room.press('Hide');
  assert.equal(await dyed(), 0);
  assert.deepEqual((await room.saveOutfit()).outfit.items.at(-1).hide, ['hair']);
  await room.press('Hide');
  assert.equal(await dyed(), whole);
  await room.press('Hair dye #7fe3a0');
  assert.equal(await dyed(), 0);
  assert.ok(await room.isPressed('wig.png'));
  await room.press('Hair dye #7fe3a0');
  await room.press('wig.png');
  assert.ok(await room.isPressed('Hair dye #7fe3a0'));
});

test('a picture can go on top of another, and each is adjusted alone', async () => {
  const room = await openRoom();
  await room.drop({ 'cap.png': square(GREEN) });
  await room.press('On top');
  await room.drop({ 'pin.png': square(BLUE) });
  await room.keys('-', '-', '-', '-');
  await room.press('More');
  await room.pick('#layer', 'cap.png');
  await room.press('Flip');
  assert.ok((await room.count(GREEN)) > 500 && (await room.count(BLUE)) > 500);
  const { pictures } = await room.saveOutfit();
  assertNear(
    pictures.filter(({ slot }) => slot === 'hat').map(({ scale }) => scale),
    [-1, 1, 0.823, 0.823],
  );
});

test('a character that needs skins stays whole', async () => {
  const room = await openRoom();
  const worn = () => room.page.locator('#skins [aria-pressed=true]').allTextContents();
  const body = ['head', 'nose', 'chest', 'arm', 'hip', 'leg'];
  await room.drop(
    skinnedDoll({
      default: ['grey', 'spear'],
      'hats/cap': ['grey', 'hat'],
      'hats/fan': ['grey', 'fan'],
      ann: ['red', ...body],
      bob: ['blue', ...body],
    }),
  );
  assert.deepEqual(await worn(), ['ann']);
  await room.press('bob');
  await room.press('hats/cap');
  await room.press('bob');
  assert.deepEqual(await worn(), ['hats/cap', 'bob']);
  await room.press('Undress');
  assert.deepEqual(await worn(), ['bob']);
  assert.ok((await room.count(BLUE)) > 5000);
  for (let round = 0; round < 3; round++) {
    await room.press('Surprise me');
    assert.match(String(await worn()), /^(ann|bob)$/);
  }

  // No one skin is a body here.
  const parts = (folder, ...slots) => ({
    [`${folder}/a`]: ['red', ...slots],
    [`${folder}/b`]: ['blue', ...slots],
  });
  await room.drop(
    skinnedDoll({
      base: ['grey', 'head', 'nose'],
      ...parts('tops', 'chest', 'arm', 'cuff'),
      ...parts('legs', 'hip', 'leg'),
      'backs/a': ['red', 'coat'],
      'backs/b': ['blue', 'dress'],
    }),
  );
  for (const action of ['Surprise me', 'Undress']) {
    await room.press(action);
    assert.match(String(await worn()), /^base,tops\/[ab],legs\/[ab],backs\/[ab]$/);
  }
});

test('each animation is framed whole, and shows at once while paused', async () => {
  const room = await openRoom();
  await room.drop(DOLL);
  const shape = async () => {
    const { left, right, top, bottom } = await room.patch(GREY);
    return Math.round((bottom - top) / (right - left));
  };
  assert.equal(await shape(), 2);
  await room.press('kneel');
  assert.equal(await shape(), 1);
  await room.press('jump');
  const start = await room.patch(GREY);
  await room.page.locator('#time').focus();
  await room.keys('End');
  const end = await room.patch(GREY);
  assert.equal(await shape(), 2);
  assert.ok(end.top > 5 && end.bottom < start.top && Math.abs(end.count / start.count - 1) < 0.05);
});

test("a visitor's names stay text", async () => {
  const room = await openRoom();
  const markup = '<img src=x onerror=window.ran=1>';
  const file = ['"dance"', '"sailor"', '"badge"'].reduce(
    (text, name) => text.replaceAll(name, `"${markup}${name.slice(1)}`),
    String(demoFile('puppet.json')),
  );
  await room.choose({
    'mine.json': file,
    'puppet.atlas': demoFile('puppet.atlas'),
    'puppet.png': demoFile('puppet.png'),
  });
  await room.press(`${markup}dance`);
  assert.ok(await room.isPressed(`${markup}dance`));
  assert.ok((await room.count()) > 10_000);
  await room.choose({ 'a.json': file.replace('"parent": "root"', `"parent": "${markup}"`) });
  assert.ok((await room.status()).includes(markup));
  assert.deepEqual(
    await room.page.evaluate(() => [document.querySelectorAll('img[src=x]').length, window.ran]),
    [0, undefined],
  );
});

test('at every size, each control can be reached and read, however long the lists', async () => {
  const room = await openRoom();
  const skins = Object.fromEntries(
    numbered('a-rather-long-name-', 60).map((name) => [name, ['red', 'head']]),
  );
  const nodes = numbered('dancer ', 20).map((name) => ({ name, skeleton: 'skinned.json' }));
  await room.drop({
    ...skinnedDoll({ default: ['grey', 'head'], ...skins }),
    ...sheet('many', numbered('frame', 300), GREEN),
    'troupe.json': JSON.stringify({ version: 1, size: [20, 20], nodes }),
  });
  await room.press('dancer 19');
  await room.page.getByText('many.atlas').click();
  await room.press('frame99');
  await room.press('More');
  assert.ok((await room.count(GREEN)) > 100 && (await room.count(RED)) === 0);
  assert.equal(await room.page.locator('details[open] button').count(), 300);

  for (const [width, height] of [
    [1280, 720],
    [844, 390],
    [390, 844],
    [320, 568],
  ]) {
    await room.page.setViewportSize({ width, height });
    const faults = await room.page.evaluate(() => {
      const controls = document.querySelectorAll('button, select, input, summary');
      const faulty = [...controls].filter((control) => {
        if (!control.checkVisibility() || control.matches(':disabled')) return false;
        control.scrollIntoView({ block: 'nearest' });
        const { x, y, width, height } = control.getBoundingClientRect();
        const isCut =
          control.matches('button') &&
          control.textContent.trim() !== '' &&
          control.scrollWidth > control.clientWidth;
        return isCut || !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
      const { scrollWidth, scrollHeight } = document.documentElement;
      const spills = scrollWidth > innerWidth || scrollHeight > innerHeight;
      return [
        ...faulty.map((control) => control.id || control.ariaLabel || control.textContent),
        ...(spills ? ['the page'] : []),
      ];
    });
    assert.deepEqual(faults, [], `at ${width} by ${height}`);
  }
  await room.page.getByRole('searchbox').fill('frame29');
  assert.equal(await room.page.locator('details button:visible').count(), 11);
});

test('the Rust example fetches a skeleton, then its page, and paints', async () => {
  const example = await browser.open('rust/');
  await example.getByText('Loaded, posed and painted in Rust.').waitFor();
  const fetched = await example.evaluate(() =>
    performance.getEntriesByType('resource').map(({ name }) => name.split('/demo/')[1]),
  );
  assert.deepEqual(fetched.filter(Boolean), ['puppet.json', 'puppet.atlas', 'puppet.png']);
  const picture = await canvasPicture(example);
  assert.ok(drawnPixels(picture) > 20_000);
  assert.deepEqual(example.problems, []);
});
