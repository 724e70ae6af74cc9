// The files that the dress-up page takes, keeps and saves.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { BLUE, DOLL, GREEN, GREY, RED, sheet, square, SWORD, YELLOW } from './support/dolls.js';
import { sceneFile } from './support/files.js';
import { assertNear, demoFile } from './support/marionet.js';
import { assertAlike, decodePng, difference, overBlack } from './support/pictures.js';
import { folderOf, marionet, openRoom, patchOf } from './support/room.js';

const demoFiles = (...names) => Object.fromEntries(names.map((name) => [name, demoFile(name)]));
const only = (files, ...names) => Object.fromEntries(names.map((name) => [name, files[name]]));
const outfitFile = (...swap) => JSON.stringify({ version: 1, items: [{ name: 'kit', swap }] });
const ownPictures = (room) =>
  room.page.locator('#own button').evaluateAll((all) => all.map(({ title }) => title));

test("the program renders a saved outfit, with the user's pictures, as the page showed it", async () => {
  const room = await openRoom();
  await room.page.addStyleTag({
    content: '#stage { width: 400px; height: 400px; position: fixed; top: 50px }',
  });
  const puppet = demoFiles('puppet.json', 'puppet.atlas', 'puppet.png');
  const scene = (more) =>
    sceneFile(
      [
        {
          name: 'Hero',
          skeleton: 'puppet.json',
          position: [200, 20],
          scale: 0.8,
          animation: 'wave',
          time: 0.4,
          ...more,
        },
      ],
      { size: [400, 400], atlases: more.swap && ['props.plist'] },
    );
  const given = { skins: ['sailor'], swap: [{ slot: 'hat', frame: 'hat-top.png', rotation: 20 }] };
  await room.drop({ ...puppet, ...demoFiles('props.plist', 'props.png'), 'set.json': scene(given) });
  const plain = await room.overBlack();

  await room.pick('#slot', 'cape');
  await room.drop({ 'a #1 100%.png': SWORD });
  await room.keys('Shift+ArrowLeft', 'Shift+ArrowLeft', 'Shift+BracketLeft', '+');
  await room.pick('#slot', 'weapon');
  await room.drop({ 'a #1 100%.png': square(YELLOW, 40) });
  await room.press('Set grip');
  await room.click((await room.patch(YELLOW)).middle);
  await room.pick('#slot', 'badge');
  await room.drop({
    'pin.svg':
      '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"><path d="M0 0h30v30z" fill="red"/></svg>',
  });
  await room.pick('#slot', 'scarf');
  await room.press('Hide');
  const shown = await room.overBlack();
  assert.ok(difference(shown, plain, 30).off > 3000);

  const { name, bytes, files } = await room.saveOutfit();
  assert.deepEqual(Object.keys(files).sort(), [
    'hero-pictures/a _1 100_ (2).png',
    'hero-pictures/a _1 100_.png',
    'hero-pictures/pin.png',
    'hero-pictures/props/props.plist',
    'hero-pictures/props/props.png',
    'hero.outfit.json',
  ]);
  assert.deepEqual(Buffer.from(files['hero-pictures/a _1 100_.png']), SWORD);
  const unpacked = Object.entries(files).map(([path, file]) => [`saved/${path}`, file]);
  const folder = folderOf({
    ...puppet,
    ...Object.fromEntries(unpacked),
    'set.json': scene({ outfit: 'saved/hero.outfit.json' }),
  });
  marionet(folder, 'render', 'set.json', '-o', 'scene.png');
  const rendered = overBlack(decodePng(readFileSync(join(folder, 'scene.png'))));
  assertAlike(rendered, shown);
  // The glow beside the head is in a saved picture too.
  const picture = overBlack(decodePng((await room.save('Save picture')).bytes));
  const colorAt = ({ width, data }) => [
    ...data.subarray(4 * (Math.floor(0.54 * width) * width + Math.floor(0.73 * width))).subarray(0, 3),
  ];
  assert.ok(colorAt(rendered)[0] > 50);
  assertNear(colorAt(picture), colorAt(rendered), 8);
  marionet(folder, 'render', 'puppet.json', '--outfit', 'saved/hero.outfit.json', '-o', 'alone.png');

  const other = await openRoom();
  await other.page.addStyleTag({
    content: '#stage { width: 400px; height: 400px; position: fixed; top: 50px }',
  });
  await other.drop({ ...puppet, 'set.json': scene({}), [name]: bytes });
  assertAlike(await other.overBlack(), shown);
});

test("the puppets' own outfit and a loan work in the program, and bare frame names still open", async () => {
  const room = await openRoom();
  const { files } = await room.saveOutfit();
  const folder = folderOf({ ...files, ...demoFiles('puppet.json', 'puppet.atlas', 'puppet.png') });
  marionet(folder, 'render', 'puppet.json', '--outfit', 'prince.outfit.json', '-o', 'prince.png');
  await room.drop({
    'old.json': outfitFile(
      { slot: 'hat', picture: 'hat-top.png' },
      { slot: 'weapon', picture: 'props.plist#tool-axe.png' },
    ),
  });
  assert.ok((await room.isPressed('hat-top.png')) && (await room.isPressed('tool-axe.png')));
  const borrow = [{ rig: 'lender/doll.json', slots: [{ slot: 'hat', from: 'blade' }] }];
  await room.drop({
    ...DOLL,
    'loan.json': JSON.stringify({ version: 2, items: [{ name: 'loan', borrow }] }),
  });
  assert.ok((await room.isPressed('Prince')) && (await room.count(RED)) > 300);
  const lent = folderOf({
    ...(await room.saveOutfit()).files,
    ...demoFiles('puppet.json', 'puppet.atlas', 'puppet.png'),
  });
  marionet(lent, 'render', 'puppet.json', '--outfit', 'prince.outfit.json', '-o', 'prince.png');
  assert.ok(patchOf(decodePng(readFileSync(join(lent, 'prince.png'))), RED).count > 300);
  await room.press('Undress');
  assert.equal((await room.saveOutfit()).name, 'prince.outfit.json');
});

test('a drop, going back to the puppets and a reload lose nothing', async () => {
  const room = await openRoom();
  await room.drop({ 'cap.png': square(GREEN) });
  const puppets = await room.picture();
  await room.drop(DOLL);
  await room.pick('#slot', 'blade');
  await room.drop({ 'sword.png': SWORD });
  await room.keys('Shift+ArrowDown', '0');
  const doll = await room.picture();
  await room.press('Back to the puppets');
  assertAlike(await room.picture(), puppets, 0);
  await room.pick('#shows', 'doll.json');
  await room.reload();
  assertAlike(await room.picture(), doll, 0);
  assert.deepEqual(await ownPictures(room), ['cap.png', 'sword.png']);
  await room.press('Back to the puppets');
  assertAlike(await room.picture(), puppets, 0);

  // A second tab cannot keep its work, so it says so, and asks before it closes.
  const [tab] = await Promise.all([
    room.page.waitForEvent('popup'),
    room.page.evaluate(() => void open(location.href)),
  ]);
  await tab.locator('body[aria-busy=false]').waitFor();
  assert.match(await tab.getByRole('status').textContent(), /not kept.*another tab/);
  await tab.getByRole('button', { name: 'Undress' }).click();
  await tab.getByRole('button', { name: 'Undo', disabled: false }).waitFor();
  const [question] = await Promise.all([tab.waitForEvent('dialog'), tab.close({ runBeforeUnload: true })]);
  assert.equal(question.type(), 'beforeunload');
  await question.accept();

  room.page.once('dialog', (dialog) => dialog.accept());
  await Promise.all([room.page.waitForEvent('load'), room.button('Start afresh').click()]);
  await room.button('hat-crown.png', { pressed: true }).waitFor();
  assert.deepEqual(await ownPictures(room), []);
});

test('files that belong together are combined, in any order', async () => {
  const room = await openRoom();
  const waiting = () => room.page.locator('#waiting p').allTextContents();
  await room.drop(only(DOLL, 'doll.json'));
  assert.deepEqual(await waiting(), ['doll.json: there is no atlas beside it. Drop what is missing.']);
  await room.drop({ 'Another name.atlas': DOLL['doll.atlas'] });
  await room.drop(only(DOLL, 'body.png'));
  assert.match(await room.status(), /"blade.png" is missing/);
  assert.ok(await room.isPressed('hat-crown.png'));
  await room.reload();
  await room.drop({ 'BLADE.PNG': DOLL['blade.png'] });
  assert.ok((await room.count(GREY)) > 5000 && (await room.count(RED)) > 1000);
  assert.deepEqual([await waiting(), await ownPictures(room)], [[], []]);

  const kit = outfitFile(
    { slot: 'body', picture: 'art/coat.png' },
    { slot: 'blade', picture: 'gems.atlas#opal' },
  );
  await room.drop({ 'kit.json': Buffer.from(`\ufeff${kit}`, 'utf16le') });
  assert.match(await room.status(), /kit\.json: it needs "art\/coat.png", "gems.atlas#opal"/);
  await room.drop({ 'coat.png': square(BLUE) });
  assert.equal(await room.count(BLUE), 0);
  const gems = sheet('gems', ['opal'], YELLOW);
  await room.drop({
    'gems.atlas': gems['gems.atlas'].replace('gems.png', 'my%20gems.png'),
    'my%20gems.png': gems['gems.png'],
  });
  assert.ok((await room.count(BLUE)) > 5000 && (await room.count(YELLOW)) > 1000);

  // Two characters in folders, with files of the same names, and a plist and an outfit for the first.
  const inFolder = (folder, files) =>
    Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]);
  await room.drop({
    ...Object.fromEntries([
      ...inFolder('one', { ...DOLL, 'body.png': square(GREEN), '._doll.json': 'litter' }),
      ...inFolder('two/deep', { ...DOLL, 'body.png': square(BLUE) }),
    ]),
    ...demoFiles('stage.plist', 'stage.png'),
    'kit.json': outfitFile({ slot: 'blade', picture: 'gem.png' }),
    'gem.png': square(YELLOW),
  });
  assert.ok((await room.count(GREEN)) > 5000 && (await room.count(YELLOW)) > 1000);
  await room.pick('#shows', 'doll (3).json');
  assert.ok((await room.count(BLUE)) > 5000);
  await room.page.getByText('stage.plist').click();
  await room.press('moon.png');
  assert.ok(await room.isPressed('moon.png'));
});

test('an unusable file spoils no other, and messages advise only what the page can do', async () => {
  const room = await openRoom();
  const encrypted = Buffer.concat([
    Buffer.from('CCZp'),
    Buffer.alloc(8),
    Buffer.from([0, 0, 1, 0]),
    Buffer.alloc(64, 7),
  ]);
  await room.drop({
    'notes.txt': 'no picture',
    'typo.json': '{ "a": 1,, }',
    'cut.png': SWORD.subarray(0, 20),
    'secret.pvr.ccz': encrypted,
    'scan.tif': Buffer.from('II*\0\x08\0\0\0\0\0\0\0\0\0\0\0', 'latin1'),
    'torn.zip': 'PK\x03\x04',
    'good.png': square(GREEN),
  });
  const lines = (await room.status()).split('\n');
  assert.deepEqual(lines.map((line) => line.split(/:| is on/)[0]).sort(), [
    'cut.png',
    'good.png',
    'notes.txt',
    'scan.tif',
    'secret.pvr.ccz',
    'torn.zip',
    'typo.json',
  ]);
  assert.ok((await room.count(GREEN)) > 500);

  await room.drop({ ...DOLL, 'doll.atlas': DOLL['doll.atlas'].replace('\nblade\n', '\nother\n') });
  lines.push(await room.status());
  assert.match(lines.at(-1), /doll\.json.*"blade"/);
  assert.doesNotMatch(lines.join('\n'), /help:|--|option|Cargo|CczKey|allow|say which|@\d/);
  await room.press('Show it anyway');
  assert.ok((await room.count(GREY)) > 5000);

  await room.drop({ ...sheet('gems', ['opal'], BLUE), 'gems.png': SWORD.subarray(0, 20) });
  assert.match(await room.status(), /^gems\.png: .* Drop a sound copy\.$/);
  await room.drop({ 'gems.png': square(BLUE) });
  await room.press('opal');
  assert.ok((await room.count(BLUE)) > 1000);
});

test('a name that is taken replaces nothing', async () => {
  const room = await openRoom();
  const crowned = await room.picture();
  await room.drop({ 'hat-crown.png': square(GREEN) });
  await room.drop({ 'hat-crown.png': square(BLUE) });
  assert.equal(await room.status(), 'hat-crown (3).png is on the slot "hat".');
  await room.drop({ 'hat-crown.png': square(GREEN) });
  assert.deepEqual(await ownPictures(room), ['hat-crown (2).png', 'hat-crown (3).png']);
  assert.ok((await room.count(GREEN)) > 500);
  await room.press('hat-crown.png');
  assertAlike(await room.picture(), crowned, 0);

  await room.drop(sheet('props', ['gem'], YELLOW));
  await room.drop(sheet('props', ['gem'], BLUE));
  await room.button('gem').first().click();
  await room.keys('Escape');
  assert.ok((await room.count(YELLOW)) > 500);
  // Nor is a page given to a second atlas that names it.
  await room.drop({ 'more.atlas': sheet('props', ['ruby'])['props.atlas'] });
  assert.match(await room.status(), /"props.png" is missing/);
});
