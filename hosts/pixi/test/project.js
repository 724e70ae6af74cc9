// As a new user meets it: the manual's code, the example and the types.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import { decodePng, drawnPixels } from '../../../js/test/support/pictures.js';
import { browser, project } from './support/game.js';
import { inCheckout } from './support/project.js';

/** Runs in the page. At full rate, drawing in software would take a whole core. */
function slowFrames() {
  window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 500);
}

test("the manual's code runs in Vite's development server", async (context) => {
  const server = await project.serve();
  context.after(server.close);
  const page = await browser.open(`${server.url}manual.html`);
  await page.evaluate(slowFrames);
  await page.waitForFunction(() => window.finished, null, { polling: 100 });
  const picture = await page.evaluate(() => {
    const { app } = window.finished;
    app.render();
    return app.canvas.toDataURL();
  });
  assert.ok(drawnPixels(decodePng(Buffer.from(picture.split(',')[1], 'base64'))) > 20_000);
  assert.deepEqual(page.problems, []);
  await page.close();
});

test("the example's wardrobe dresses the puppet, in a Vite build", async () => {
  const page = await browser.open('game/index.html');
  await page.evaluate(slowFrames);
  const worn = async (name) => {
    await page.getByRole('button', { name }).dispatchEvent('click');
    await page.waitForFunction((text) => document.querySelector('pre').textContent.includes(text), name, {
      polling: 100,
    });
    return JSON.parse(await page.locator('pre').textContent()).items.map((item) => item.name);
  };
  assert.deepEqual(await worn('hat-pirate'), ['hat']);
  assert.deepEqual(await worn('tool-axe'), ['hat', 'weapon']);
  assert.deepEqual(page.problems, []);
  await page.close();
});

test('its types hold in a strict project', () => {
  project.write(
    'typed.ts',
    `import type { Rig } from 'marionet/engine';
    import { CharacterView, type RigData } from 'marionet-pixi';
    import { Assets, Container, Texture } from 'pixi.js';
    const data: RigData = { atlas: 'hero.atlas' };
    const rig = await Assets.load<Rig>({ src: 'hero.skel', data });
    const hero = new Container().addChild(new CharacterView({ rig, x: 1 }));
    hero.swap('hat', Texture.WHITE, { fit: 'cover' }).character.on('event', ({ name }) => name.length);
    // @ts-expect-error A name is no texture.
    hero.swap('hat', 'hat.png');`,
  );
  const flags = '--strict --noEmit --skipLibCheck --target es2022 --module preserve'.split(' ');
  const tsc = inCheckout('hosts/pixi/node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, ...flags, 'typed.ts'], { cwd: project.root, stdio: 'inherit' });
});
