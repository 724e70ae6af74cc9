// The one project and browser that all the tests share.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after } from 'node:test';

import { startBrowser } from '../../../../js/test/support/browser.js';
import { addFixtures } from './fixtures.js';
import { addStage, inCheckout, newProject, PEER } from './project.js';
import { addSheets } from './sheets.js';

export const project = newProject([PEER]);
addStage(project);
addFixtures(project);
addSheets(project);
project.copy(inCheckout('hosts/pixi/example'), '.');

const manual = readFileSync(inCheckout('docs/pixi.md'), 'utf8');
const snippets = [...manual.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
project.write('manual.js', `${snippets.join('\n')}\nwindow.finished = { app, hero };`);
project.write('manual.html', '<body><script type="module" src="manual.js"></script>');

export const browser = await startBrowser({ '/game/': await project.build('stage.html', 'index.html') });
after(() => browser.close());

/** A new page is slow to compile its shaders, so tests share one where they can. */
let shared;

/** Runs `script({ ...stage, given })`, which must raise only the `expected` uncaught errors. */
export async function onStage(script, given, { query = '', alone = query !== '', expected = [] } = {}) {
  const open = () => browser.open(`game/stage.html${query}`);
  const page = await (alone ? open() : (shared ??= open()));
  try {
    const result = await page.evaluate(script, await page.evaluateHandle(withGiven, given));
    assert.deepEqual(page.problems.splice(0), expected);
    return result;
  } finally {
    await (alone ? page.close() : page.evaluate(async () => (await window.stage).clear()));
  }
}

async function withGiven(given) {
  return { ...(await window.stage), given };
}

/** For what the page's `compare` gives. */
export function assertAlike({ largest, drawn }, levels, what = 'the picture') {
  assert.ok(drawn > 3000, `${what} has only ${drawn} pixels drawn`);
  assert.ok(largest <= levels, `${what} differs by ${largest} levels`);
}

export function assertUnlike({ unlike }, what = 'the picture') {
  assert.ok(unlike > 200, `${what} differs in only ${unlike} pixels`);
}
