// `marionet/engine`, and the builds without SIMD, in hosts that have as little as a mini game.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createContext, runInContext } from 'node:vm';

import { buildSync } from 'esbuild';

import { assertNear, demoFile } from './support/marionet.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const wasmFile = (name) => readFileSync(here(`../dist/${name}.wasm`));

function bundle(entry) {
  const options = {
    bundle: true,
    minify: true,
    write: false,
    globalName: 'marionet',
    target: 'es2020',
    logLevel: 'error',
  };
  return buildSync({ entryPoints: [here(`../dist/${entry}.js`)], ...options }).outputFiles[0].text;
}
const SCRIPTS = { engine: bundle('engine'), marionet: bundle('web') };

/** A realm of the bare language, without even the parts that some hosts lack. */
function miniGame(script, given) {
  const files = Object.fromEntries(
    ['puppet.json', 'puppet.atlas'].map((name) => [name, new Uint8Array(demoFile(name)).buffer]),
  );
  const context = createContext({ files, ...given });
  runInContext(
    'delete globalThis.FinalizationRegistry; delete globalThis.WebAssembly; delete globalThis.WeakRef',
    context,
  );
  const missing = runInContext(
    '[typeof fetch, typeof URL, typeof Blob, typeof TextEncoder, typeof TextDecoder]',
    context,
  );
  assert.deepEqual([...new Set(missing)], ['undefined']);
  runInContext(script, context);
  return (work) => runInContext(`(${work})(marionet, globalThis)`, context);
}

/** As `WXWebAssembly` on iOS: it takes a path, and its exports have no globals. */
const instantiating = (name) => async (imports) => {
  const { instance } = await WebAssembly.instantiate(wasmFile(name), imports);
  const kept = Object.entries(instance.exports).filter(([, value]) => !(value instanceof WebAssembly.Global));
  return { instance: { exports: Object.fromEntries(kept) } };
};

async function play({ Assets, Character, Crowd, Frame, init }, { files, instantiate, native }) {
  await init({ instantiate, native });
  const assets = new Assets();
  for (const name of Object.keys(files)) assets.addFile(name, files[name]);
  const rig = await assets.rig('puppet.json', { withoutPixels: true });
  rig.bindPage(rig.pages[0], { texture: 'page', premultiplied: true });
  assets.addFrame('帽', Frame.fromHost({ texture: 'hat', width: 30, height: 20, premultiplied: true }));
  assets.addFile(
    'a.json',
    '{"version": 1, "items": [{"name": "é", "swap": [{"slot": "hat", "picture": "帽"}]}]}',
  );
  const crowd = new Crowd({ stride: 8, position: 0 });
  const members = [0, 1, 2, 3, 4].map((at) => crowd.add(new Character(rig).play('walk', { time: at / 5 })));
  const hero = members[2].character;
  await hero.wear('a.json');
  await hero.swap('weapon', { width: 1, height: 1, data: new Uint8Array(4) });
  crowd.update(0.1);
  const refusal = await hero.swap('wepon', '帽').catch(({ help }) => help);
  const hosts = [...new Set(members[2].runs.map(({ texture }) => texture.host ?? 'pixels'))].sort();
  const points = [...new Float32Array(members[2].vertexBytes.slice().buffer)];
  return JSON.stringify({ facts: [refusal, hosts, hero.outfit.items[0].name], points });
}

const addon = createRequire(import.meta.url)(
  here(`../dist/marionet.${process.platform}-${process.arch}.node`),
);
const natively = JSON.parse(await miniGame(SCRIPTS.engine, { native: addon })(play));

test('it starts on a native binding, where there is no WebAssembly', () => {
  assert.deepEqual(natively.facts, ['did you mean "weapon"?', ['hat', 'page', 'pixels'], 'é']);
  assert.ok(natively.points.length > 100);
});

for (const name of ['engine', 'engine-nosimd', 'marionet', 'marionet-nosimd']) {
  const script = SCRIPTS[name.replace('-nosimd', '')];

  test(`${name}.wasm starts in a mini game, and poses as the addon does`, async () => {
    const { facts, points } = JSON.parse(await miniGame(script, { instantiate: instantiating(name) })(play));
    assert.deepEqual(facts, natively.facts);
    assertNear(points, natively.points);
  });

  test(`${name}.wasm ${name.endsWith('nosimd') ? 'has no' : 'has'} vector instructions`, () => {
    const features = WebAssembly.Module.customSections(
      new WebAssembly.Module(wasmFile(name)),
      'target_features',
    );
    assert.equal(Buffer.from(features[0]).includes('+\x07simd128'), !name.endsWith('nosimd'));
  });
}

test('the engine build names what it lacks', async () => {
  const lacking = async ({ Assets, init }, { instantiate }) => {
    await init({ instantiate });
    return new Assets().loadAnimations('a.plist').catch(({ kind, help }) => `${kind}: ${help}`);
  };
  assert.match(
    await miniGame(SCRIPTS.engine, { instantiate: instantiating('engine') })(lacking),
    /^unsupported: import "marionet"/,
  );
});

test('the stack is put back after each of many traps', async () => {
  const guard = (number, slots) => {
    try {
      return wasm.mn_script_call(number, slots);
    } catch {
      return wasm.explain_trap();
    }
  };
  const wasm = (await WebAssembly.instantiate(wasmFile('engine'), { marionet: { guard } })).instance.exports;
  const [INTERNAL, ERROR_GET_INFO] = [12, 0];
  const [slots, info] = [wasm.allocate(8), wasm.allocate(64)];
  const point = (to) => new DataView(wasm.memory.buffer).setUint32(slots, to, true);
  // A struct past the end of memory.
  point(0xfffffff0);
  for (let trap = 0; trap < 30_000; trap++) assert.equal(wasm.enter(ERROR_GET_INFO, slots), INTERNAL);
  new DataView(wasm.memory.buffer).setUint32(info, 24, true);
  point(info);
  assert.equal(wasm.enter(ERROR_GET_INFO, slots), 0);
});

test('a warm frame of a crowd uses no JSON and allocates no objects', () => {
  for (const conditions of [[], ['--conditions=browser']]) {
    const flags = ['--expose-gc', '--min-semi-space-size=32', ...conditions];
    const [bytes, usesJson] = execFileSync(process.execPath, [...flags, here('support/warm-frames.js')], {
      encoding: 'utf8',
    })
      .trim()
      .split(' ');
    // The smallest object takes 16. The compiler takes a little as it goes.
    assert.ok(Number(bytes) < 12 && usesJson === 'false', `${bytes} bytes a frame`);
  }
});
