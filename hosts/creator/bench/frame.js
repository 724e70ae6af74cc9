// `host-creator` and `host-creator-cached`: the main thread's CPU time for a whole frame of 200 characters.

import { execFileSync } from 'node:child_process';

import { readOptions, report } from '../../../js/bench/report.mjs';
import { here } from '../test/support/compile.js';
import { skip, startGame } from '../test/support/game.js';

const WORKLOADS = { 'host-creator': 'REALTIME', 'host-creator-cached': 'SHARED_CACHE' };
const PEER = 'sp.Skeleton';
const TOLERANCE = 8;
/** Pixels that may differ by more. The peer's cache differs from its own real time in a few, by up to 18 levels. */
const STRAYS = { REALTIME: 0, SHARED_CACHE: 5 };
const [WARM_UP_FRAMES, ROUND_FRAMES] = [120, 20];
const options = readOptions();

/** In the page. Makes a crowd of each kind, and compares one character's picture. */
async function prepare([name, mode, tolerance]) {
  const skeletonData = name === 'figure' ? figureData() : await exampleData(name);
  const animation = name === 'figure' ? 'swing' : 'walk';
  const walker = (parent, Kind, cacheMode) => {
    const hero = addCharacter(parent, { skeletonData }, Kind);
    hero.setAnimationCacheMode(Kind.AnimationCacheMode[cacheMode]);
    hero.setAnimation(0, animation, true);
    hero.node.setScale(0.45, 0.45, 1);
    return hero;
  };
  // A cache shows whole frames, and the two may round a time to different ones, so neighbours are tried too.
  const picture = (Kind, frames) => {
    walker(add(newScene(), 0, -250), Kind, mode);
    step(frames, 1 / 60 + 1e-6);
    return shot();
  };
  const ours = picture(mn.MarionetSkeleton, 20);
  const tried = (mode === 'REALTIME' ? [20] : [19, 20, 21]).map((frames) => {
    const theirs = picture(cc.sp.Skeleton, frames);
    const isOff = (at) => Math.abs(ours[at] - theirs[at]) > tolerance;
    let strays = 0;
    for (let at = 0; at < ours.length; at += 4) strays += isOff(at) || isOff(at + 1) || isOff(at + 2);
    return { ...compare(ours, theirs), strays };
  });

  gl.drawElements = gl.clear = () => {};
  const root = newScene();
  globalThis.crowds = [mn.MarionetSkeleton, cc.sp.Skeleton].map((Kind) => {
    const crowd = add(root);
    for (let index = 0; index < 200; index++) {
      const hero = walker(add(crowd, (index % 20) * 36 - 350, Math.floor(index / 20) * 40 - 280), Kind, mode);
      hero.updateAnimation(((index * 37) % 251) / 60);
    }
    crowd.active = false;
    return crowd;
  });
  return tried.sort((one, other) => one.strays - other.strays)[0];
}

async function measure({ page }, session, name, mode) {
  const { largest, drawn, strays } = await page.evaluate(prepare, [name, mode, TOLERANCE]);
  if (strays > STRAYS[mode] || drawn < 2000)
    throw new Error(`${name}: ${strays} pixels differ, by up to ${largest} levels`);
  const cpuMs = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * metrics.find((metric) => metric.name === 'ThreadTime').value;
  };
  async function time(side, frames) {
    await page.evaluate((side) => {
      crowds.forEach((crowd, index) => (crowd.active = index === side));
      step(5);
    }, side);
    const start = await cpuMs();
    await page.evaluate((frames) => step(frames), frames);
    return ((await cpuMs()) - start) / frames;
  }
  for (const side of [0, 1]) await time(side, WARM_UP_FRAMES);
  const rounds = [];
  while (rounds.length < (options.quick ? 5 : 15))
    rounds.push([await time(0, ROUND_FRAMES), await time(1, ROUND_FRAMES)]);
  return [0, 1].map((side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[rounds.length >> 1]);
}

const matches = (workload) => (pattern) =>
  pattern.endsWith('*') ? workload.startsWith(pattern.slice(0, -1)) : pattern === workload;
const chosen = Object.keys(WORKLOADS).filter((workload) => options.only?.some(matches(workload)) ?? true);

if (skip) {
  for (const workload of chosen) console.error(`${workload} ${skip}`);
} else if (chosen.length > 0) {
  execFileSync(process.execPath, [here('build.js')], { stdio: 'inherit' });
  const game = await startGame(options.corpus);
  try {
    const session = await game.page.context().newCDPSession(game.page);
    await session.send('Performance.enable');
    const names = options.corpus ? ['spineboy', 'raptor'] : ['figure'];
    const cases = chosen.flatMap((workload) => names.map((name) => ({ workload, name })));
    for (const [index, { workload, name }] of cases.entries()) {
      // The engine's buffers only grow.
      if (index > 0) await game.restart();
      const [oursMs, peerMs] = await measure(game, session, name, WORKLOADS[workload]);
      report({ workload, name: `200 × ${name}`, peer: PEER, oursMs, peerMs }, options);
    }
  } finally {
    await game.close();
  }
}
