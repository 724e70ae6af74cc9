// The two builds side by side.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { assertNear } from './support/marionet.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const node = (...args) =>
  execFileSync(process.execPath, args, { cwd: here('.'), encoding: 'utf8', maxBuffer: 1 << 28 });

test('both builds give the same poses, events, draw lists and texels', () => {
  const [native, wasm] = [[], ['--conditions=browser']].map((flags) =>
    JSON.parse(node(...flags, 'support/recording.js')),
  );
  assert.deepEqual([native.build, wasm.build, wasm.frames.length], ['native', 'wasm', 18]);
  assert.ok(wasm.events.length > 0);
  assert.deepEqual([wasm.events, wasm.textures], [native.events, native.textures]);
  native.frames.forEach(({ bones, corners, ...exact }, at) => {
    const { bones: wasmBones, corners: wasmCorners, ...wasmExact } = wasm.frames[at];
    assert.deepEqual(wasmExact, exact);
    // The two maths libraries may round a sine differently.
    assertNear([wasmBones, wasmCorners], [bones, corners], 1e-3);
  });
});

test('the web build says when it has not started, and survives a failed start', () => {
  const script = `
    import { readFileSync } from 'node:fs';
    import { init, Scene } from 'marionet/web';
    try { new Scene(); } catch (error) { console.log(error.help); }
    await init({ wasm: new Uint8Array(9) }).catch((error) => console.log(error.kind));
    await init({ wasm: readFileSync('../dist/marionet.wasm') });
    console.log(new Scene().nodeCount);`;
  assert.equal(node('--input-type=module', '--eval', script), 'call `await init()` first\nunsupported\n0\n');
});
