// A game in Chromium: the real engine from CREATOR_ENGINE, with the built extension.

import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

import { startBrowser } from '../../../../js/test/support/browser.js';
import { compileScripts, here, writeBundle } from './compile.js';

const ENGINE = process.env.CREATOR_ENGINE;

/** For `node:test`. */
export const skip = !ENGINE && 'skipped: CREATOR_ENGINE does not name a built Cocos Creator engine';

const IMPORTS = {
  cc: '/engine/cc.js',
  'cc/env': '/game/env.js',
  'virtual:///prerequisite-imports/marionet': '/game/assets/marionet/index.js',
};
const PAGE = `<!doctype html><body style="margin: 0">
<div id="GameDiv" style="width: 800px; height: 600px"><div id="Cocos3dGameContainer">
<canvas id="GameCanvas" width="800" height="600"></canvas></div></div>
<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;

export const SCRIPTS = `export * from './index';
export { wasmMemoryBytes, Crowd } from './core.mjs';
export { Wardrobe } from ${JSON.stringify(here('example/Wardrobe.ts'))};`;

/** The page has the globals `cc`, `mn` (the extension) and those that page.js exports. */
export async function startGame(corpus) {
  const site = mkdtempSync(join(tmpdir(), 'marionet-creator-'));
  writeFileSync(join(site, 'index.html'), PAGE);
  writeFileSync(
    join(site, 'env.js'),
    'export const EDITOR = false, EDITOR_NOT_IN_PREVIEW = false, NATIVE = false;',
  );
  for (const name of ['page.js', 'figure.js']) copyFileSync(here(`test/support/${name}`), join(site, name));
  await compileScripts(SCRIPTS, join(site, 'extension.js'));
  writeBundle(join(site, 'assets/marionet'));

  const folders = {
    '/game/': site,
    '/engine/': resolve(ENGINE),
    ...(corpus && { '/corpus/': resolve(corpus) }),
  };
  const browser = await startBrowser(folders);
  const close = () => browser.close().finally(() => rmSync(site, { recursive: true }));
  try {
    const page = await browser.open('game/');
    const start = () =>
      page.evaluate(async () => void Object.assign(globalThis, await import('/game/page.js')));
    await start();
    return { page, close, restart: () => page.reload().then(start) };
  } catch (error) {
    await close();
    throw error;
  }
}
