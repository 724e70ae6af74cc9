// Each way that `init` can fail names its own cause.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { init } from 'marionet/web';

import { startBrowser } from './support/browser.js';

const WASM = readFileSync(new URL('../dist/marionet.wasm', import.meta.url));
const browser = await startBrowser();
after(() => browser.close());

/** The message that `init` fails with in a page whose requests for the WebAssembly get `answer`. */
async function failureInPage(answer, { headers, before = '' } = {}) {
  const page = await browser.open('icon.svg');
  await page.route('**/marionet.wasm', answer);
  await page.route('**/empty', (route) => route.fulfill({ contentType: 'text/html', body: '', headers }));
  await page.goto(`${browser.url}empty`);
  const message = await page.evaluate(
    `${before}; import('/marionet/web.js').then(({ init }) => init()).then(() => 'started', (error) => error.name + ': ' + error.message)`,
  );
  await page.close();
  return message;
}

const sending = (body, more) => (route) => route.fulfill({ contentType: 'application/wasm', body, ...more });

for (const [cause, answer, message, page] of [
  [
    'a missing file',
    sending('', { status: 404 }),
    /answered 404 for .*marionet\.wasm\n help: serve .*init\(\{ wasm \}\)/,
  ],
  [
    "an app's page",
    sending('<!doctype html>', { contentType: 'text/html' }),
    /with a web page .*\n help: serve/,
  ],
  ['a failing server', sending('', { status: 503 }), /503 .*\n help: the server is failing/],
  ['no network', (route) => route.abort(), /could not be fetched\n help: check the address/],
  ['another file', sending('version https://git-lfs'), /not WebAssembly/],
  ['a gzipped file', sending(gzipSync(WASM.subarray(0, 99))), /Content-Encoding: gzip/],
  ['a file cut short', sending(WASM.subarray(0, 9999)), /damaged or cut short/],
  ['another module', sending(WASM.subarray(0, 8)), /another program's/],
  [
    "the page's policy",
    sending(WASM),
    /'wasm-unsafe-eval'/,
    { headers: { 'content-security-policy': "script-src 'self'" } },
  ],
  ['no WebAssembly', sending(WASM), /has no WebAssembly\n/, { before: 'delete window.WebAssembly' }],
]) {
  test(cause, async () => {
    const found = await failureInPage(answer, page);
    assert.match(found, /^MarionetError: marionet\.wasm: /);
    assert.match(found, message);
    assert.doesNotMatch(found, /SIMD/);
  });
}

test('no SIMD', async (context) => {
  const { compile } = WebAssembly;
  context.mock.method(WebAssembly, 'compile', async (bytes) =>
    compile(bytes.includes(0x7b) ? new Uint8Array(1) : bytes),
  );
  await assert.rejects(init({ wasm: WASM }), {
    kind: 'unsupported',
    reason: 'this host has no WebAssembly SIMD',
  });
});

test('a file: URL, or what is no source at all', async () => {
  await assert.rejects(init(), { kind: 'io', help: /^a file: URL cannot be fetched/ });
  await assert.rejects(init({ wasm: 5 }), { kind: 'invalid-argument', place: 'options.wasm' });
});

test('a file that is served as another type starts all the same', async () => {
  assert.equal(await failureInPage(sending(WASM, { contentType: 'application/octet-stream' })), 'started');
});
