// The package as this process's conditions resolve it: the addon, or with `--conditions=browser` the WebAssembly.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';

import { Assets, build, init, MarionetError, Scene } from 'marionet';
import { PNG } from 'pngjs';

export const DEMO = new URL('../../../crates/marionet/demo/', import.meta.url);
export const VIEW = { width: 400, height: 400, center: [0, 180] };

await init({ wasm: readFileSync(new URL('../../dist/marionet.wasm', import.meta.url)) });

export const demoFile = (name) => readFileSync(new URL(name, DEMO));

/** Node has none of a browser's decoders, so the WebAssembly is given one. */
const HOST = build === 'wasm' ? { decodeImage: async (file) => PNG.sync.read(Buffer.from(file)) } : {};

export function memoryAssets(options) {
  return new Assets(null, { ...HOST, ...options });
}

/** The addon reads the folder itself; the WebAssembly fetches. */
export function demoAssets(options) {
  const fetch = async (url) =>
    existsSync(url) && !url.pathname.endsWith('/')
      ? new Response(readFileSync(url))
      : new Response(null, { status: 404 });
  return new Assets(DEMO, { ...HOST, fetch, ...options });
}

/** Assets on a pretend server, whose `answer` gets each path. `requests` lists them. */
export function servedAssets(answer, options) {
  const requests = [];
  const fetch = async (url) => {
    requests.push(url.pathname + url.search);
    const given = await answer(decodeURIComponent(url.pathname).replace('/art/', ''));
    return given instanceof Response ? given : new Response(given, { status: given ? 200 : 404 });
  };
  return { assets: new Assets('http://127.0.0.1/art', { ...HOST, fetch, ...options }), requests };
}

export const demoAnswer = (path) => (existsSync(new URL(path, DEMO)) ? demoFile(path) : undefined);

export async function puppet(assets = demoAssets()) {
  await assets.loadAtlas('props.plist');
  const [scene, rig] = [new Scene(), await assets.rig('puppet.json')];
  return { assets, scene, rig, hero: scene.addSkeleton(rig) };
}

export function pixels(width, height, colorAt) {
  const data = new Uint8Array(width * height * 4);
  for (let at = 0; at < width * height; at++) data.set(colorAt(at % width, Math.floor(at / width)), at * 4);
  return { width, height, data };
}

export const solid = (width, height, color = [255, 0, 0, 255]) => pixels(width, height, () => color);
export const png = ({ width, height, data }) => PNG.sync.write({ width, height, data: Buffer.from(data) });

/** Each vertex as `[x, y, u, v]`. */
export function corners(list) {
  const { vertices } = list;
  return Array.from({ length: list.vertexCount }, (_, at) => [...vertices.subarray(6 * at, 6 * at + 4)]);
}

export function textureNames(scene) {
  return [...new Set(scene.draw(VIEW).runs.map((run) => run.texture.name.split('/').at(-1)))].sort();
}

export function assertNear(actual, expected, tolerance = 1e-3) {
  const [got, wanted] = [actual, expected].map((numbers) => [numbers].flat(Infinity));
  const isNear =
    got.length === wanted.length && got.every((number, at) => Math.abs(number - wanted[at]) <= tolerance);
  assert.ok(isNear, `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
}

/** For `assert.throws` and `assert.rejects`. */
export function failure(kind, message = /./) {
  return (error) => {
    assert.ok(error instanceof MarionetError && error instanceof Error, error);
    assert.equal(error.kind, kind, error.message);
    assert.match(error.message, message);
    return true;
  };
}
