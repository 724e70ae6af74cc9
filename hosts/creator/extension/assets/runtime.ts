// Starts the core and loads the effect, before the first scene.

import { assetManager, type Asset, type BufferAsset, type EffectAsset, game, Material } from 'cc';
import { EDITOR } from 'cc/env';

import { connect } from './connection';
import { report } from './report';

const BUNDLE = 'marionet';

// The editor has no bundles, so these are loaded by the ids in their .meta files.
const EFFECT = 'e432ec10-931b-441a-8a2e-33631a5cd293';
const WASM = '07959c37-12d7-4165-85df-538940ddc4cd';
const WASM_WITHOUT_SIMD = 'e3c4506f-2dc3-4397-82bb-e7d0453f7a37';

let starting: Promise<void> | undefined;
let material: Material | undefined;
const waiting: (() => void)[] = [];

/** The material of our effect, or nothing until Marionet has started. */
export function builtinMaterial(): Material | undefined {
  return material;
}

/** Calls `then` now, or when Marionet has started. If it cannot start, that has been reported. */
export function whenStarted(then: () => void): void {
  if (material) then();
  else waiting.push(then);
}

/**
 * Resolves when characters can be used. The game waits for this before its first scene, so only code that runs
 * earlier, or that loads the extension's scripts later, has to.
 */
export function startMarionet(): Promise<void> {
  return (starting ??= start().catch((failure: unknown) => {
    starting = undefined;
    throw failure;
  }));
}

async function start(): Promise<void> {
  if (!EDITOR) await promised((done) => assetManager.loadBundle(BUNDLE, done));
  const [effectAsset] = await Promise.all([
    load<EffectAsset>(EFFECT),
    connect(async (hasSimd) => {
      const file = await load<BufferAsset>(hasSimd ? WASM : WASM_WITHOUT_SIMD);
      const bytes = file.buffer();
      if (!EDITOR) assetManager.releaseAsset(file);
      return bytes;
    }),
  ]);
  effectAsset.addRef();
  const made = new Material();
  made.initialize({ effectAsset });
  material = made;
  for (const then of waiting.splice(0)) then();
}

function load<Kind extends Asset>(uuid: string): Promise<Kind> {
  return promised((done) => assetManager.loadAny({ uuid }, done));
}

function promised<Result>(
  ask: (done: (failure: Error | null, result: Result) => void) => void,
): Promise<Result> {
  return new Promise((resolve, reject) =>
    ask((failure, result) => (failure ? reject(failure) : resolve(result))),
  );
}

const startOrReport = (): Promise<void> =>
  startMarionet().catch((failure) => report('cannot start', failure));

if (game.inited) void startOrReport();
else game.onPostProjectInitDelegate.add(startOrReport);
