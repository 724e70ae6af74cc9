// The dress-up page and the Rust example, used as a visitor would.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, afterEach, test } from 'node:test';

import { render, Scene, Skeleton } from 'marionet';

import { startBrowser } from './support/browser.js';
import { demoAssets, demoFile, png, solid } from './support/marionet.js';
import { assertAlike, decodePng, difference, drawnPixels } from './support/pictures.js';

const browser = await startBrowser();
const page = await browser.open('?time=0.4');
after(() => browser.close());
afterEach(() => assert.deepEqual(page.problems.splice(0), []));

// The demo scene's own size, so that the CPU painter can be given the scene's own view.
await page.addStyleTag({ content: '#stage { flex: none; width: 720px; height: 400px }' });

/** The canvas just after its next frame has been painted. */
async function canvasPicture(on = page) {
  const url = await on.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.querySelector('#stage canvas, body > canvas').toDataURL();
  });
  return decodePng(Buffer.from(url.split(',')[1], 'base64'));
}

const press = (name) => page.getByRole('button', { name, exact: true }).dispatchEvent('click');
const choose = (files) =>
  page.setInputFiles(
    '#files',
    Object.entries(files).map(([name, bytes]) => ({ name, mimeType: '', buffer: Buffer.from(bytes) })),
  );
const status = (text) => page.getByRole('status').filter({ hasText: text }).waitFor();
const pressed = (name) => page.getByRole('button', { name, exact: true, pressed: true }).waitFor();
const countGreen = ({ data }) =>
  data.filter((_, at) => at % 4 === 0 && data.readUInt32BE(at) === 0x00ff00ff).length;

test('after a swap, the canvas matches the CPU painter', async () => {
  await pressed('hat-crown.png');
  const before = await canvasPicture();
  await page.getByRole('button', { name: 'hat-viking.png' }).click();
  await pressed('hat-viking.png');
  const swapped = await canvasPicture();
  assert.ok(difference(swapped, before, 30).off > 2000);

  const assets = demoAssets();
  const { scene, view } = await Scene.load(assets, 'demo.scene.json');
  scene.find('star', Skeleton).swap('hat', assets.frame('hat-viking.png'));
  scene.fastForward(0.4);
  assertAlike(swapped, decodePng(await render(scene.draw(view))));
  await page.waitForFunction(() =>
    ['#draw-calls', '#triangles'].every((id) => Number(document.querySelector(id).textContent) > 0),
  );
});

test('a click chooses a puppet, whose outfit can be saved', async () => {
  await page.locator('#stage canvas').click({ position: { x: 160, y: 200 } });
  await pressed('Wizard');
  await press('tool-axe.png');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save outfit')]);
  const { items } = JSON.parse(readFileSync(await download.path(), 'utf8'));
  assert.deepEqual(
    items.flatMap((item) => item.swap ?? []).map(({ picture }) => picture),
    ['hat-wizard.png', 'tool-axe.png'],
  );
});

test('a dropped picture is worn, and a damaged one is reported', async () => {
  assert.equal(countGreen(await canvasPicture()), 0);
  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], 'green.png'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [...png(solid(50, 50, [0, 255, 0, 255]))],
  );
  await status('green.png is on the slot "hat"');
  assert.ok(countGreen(await canvasPicture()) > 5000);
  await choose({ 'broken.png': 'no picture' });
  await status(/^broken\.png: /);
});

test("a plist's frames join the wardrobe", async () => {
  await choose({ 'stage.plist': demoFile('stage.plist') });
  await status(/stage\.png.* is missing/);
  await choose({ 'stage.plist': demoFile('stage.plist'), 'stage.png': demoFile('stage.png') });
  await status('new pictures');
  await press('moon.png');
  await pressed('moon.png');
});

test("a visitor's own skeleton plays, and its names stay text", async () => {
  const markup = '<img src=x onerror=window.ran=1>';
  const file = ['"dance"', '"sailor"', '"badge"'].reduce(
    (text, name) => text.replaceAll(name, `"${markup}${name.slice(1)}`),
    String(demoFile('puppet.json')),
  );
  await choose({
    '<b>mine.json': file,
    'puppet.atlas': demoFile('puppet.atlas'),
    'puppet.png': demoFile('puppet.png'),
  });
  await status('Loaded');
  await press(`${markup}dance`);
  await pressed(`${markup}dance`);
  await pressed('<b>mine.json');
  assert.ok((await canvasPicture()).data.filter((byte, at) => at % 4 === 3 && byte === 255).length > 10_000);
  await choose({
    'a.json': file.replace('"parent": "root"', `"parent": "${markup}"`),
    'puppet.atlas': demoFile('puppet.atlas'),
  });
  await status(markup);
  assert.deepEqual(
    await page.evaluate(() => [document.querySelectorAll('img[src=x], b').length, window.ran]),
    [0, undefined],
  );
  await press('Back to the puppets');
  await pressed('Prince');
  await page.close();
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
