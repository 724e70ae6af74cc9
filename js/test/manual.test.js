// Runs every JavaScript snippet of the manual and the READMEs, where `art/` holds the demo's files.
// Those of the first release run too, on the files that it had.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { startBrowser } from './support/browser.js';
import { DEMO } from './support/marionet.js';
import { decodePng, drawnPixels } from './support/pictures.js';

const RELEASED = ['readme', 'npm-readme', 'javascript'].map((name) => `releases/1/manual/${name}.md`);
const PAGES = ['README.md', 'docs/javascript.md', 'docs/javascript-engines.md', 'js/README.md', ...RELEASED];
/** What a snippet with no imports carries on from. */
const OPENING = `
  import { Assets, MarionetError, Scene } from 'marionet';
  const assets = new Assets('art');
  const scene = new Scene();
  const hero = scene.addSkeleton(await assets.rig('puppet.json'));`;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'marionet-'));
cpSync(DEMO, join(root, 'now/art'), { recursive: true });
cpSync(here('../../releases/1/art'), join(root, 'released/art'), { recursive: true });
mkdirSync(join(root, 'node_modules'));
symlinkSync(here('..'), join(root, 'node_modules/marionet'), 'junction');

const browser = await startBrowser({ '/manual/': root });
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

function runInNode(code, folder) {
  writeFileSync(join(root, folder, 'snippet.mjs'), code.startsWith('import ') ? code : OPENING + code);
  execFileSync(process.execPath, ['snippet.mjs'], { cwd: join(root, folder), stdio: 'pipe' });
}

async function runInBrowser(code, folder) {
  writeFileSync(
    join(root, folder, 'index.html'),
    `<canvas width="640" height="400"></canvas>
    <script type="importmap">{ "imports": { "marionet": "/marionet/web.js" } }</script>
    <script type="module">${code}
      const keep = () => (window.picture = document.querySelector('canvas').toDataURL());
      // A snippet with a frame loop has not painted yet.
      ${code.includes('requestAnimationFrame') ? 'requestAnimationFrame(keep)' : 'keep()'};
    </script>`,
  );
  const page = await browser.open(`manual/${folder}/`);
  const url = await (await page.waitForFunction(() => window.picture)).jsonValue();
  assert.ok(drawnPixels(decodePng(Buffer.from(url.split(',')[1], 'base64'))) > 10_000);
  assert.deepEqual(page.problems, []);
  await page.close();
}

const snippets = PAGES.flatMap((name) => {
  const text = readFileSync(here(`../../${name}`), 'utf8');
  return [...text.matchAll(/^```js\r?\n(.*?)^```/gms)].map(({ 1: code, index }) => ({
    place: `${name}, line ${text.slice(0, index).split('\n').length}`,
    code,
    folder: RELEASED.includes(name) ? 'released' : 'now',
  }));
});
assert.ok(snippets.length > PAGES.length);
for (const { place, code, folder } of snippets)
  test(place, () => (code.includes('document.') ? runInBrowser(code, folder) : runInNode(code, folder)));
