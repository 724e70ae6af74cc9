// `pose-wasm`: update, apply, world transforms and vertices for 100 instances at different times.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { readOptions, report } from './report.mjs';

const WORKLOAD = 'pose-wasm';
const PEER = '@esotericsoftware/spine-core';
const INSTANCES = 100;
/** One frame. It is not 1/60, the physics step, where rounding would give the sides different numbers of steps. */
const FRAME = 17 / 1024;
/** Skeleton units by which the two sides' vertices may differ. */
const TOLERANCE = 0.25;
const ROUND_MS = 20;
/** Long enough for both compilers to reach their top tier. */
const WARM_UP_MS = 1000;

const EXAMPLES = [
  ['spineboy', 'run'],
  ['raptor', 'walk'],
  ['mix-and-match', 'walk', 'full-skins/girl'],
  ['tank', 'drive'],
  ['celestial-circus', 'swing'],
];

const options = readOptions({ 'no-build': { type: 'boolean' } });
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function subjects() {
  if (options.corpus === undefined) {
    const [skeletonFile, atlasFile] = ['json', 'atlas'].map((end) =>
      here(`../../crates/marionet/demo/puppet.${end}`),
    );
    return [{ name: 'puppet walk', version: '4.2', skeletonFile, atlasFile, animation: 'walk' }];
  }
  return ['4.2', '4.3'].flatMap((version) =>
    EXAMPLES.map(([name, animation, skin]) => {
      const file = (end) => join(options.corpus, 'spine', version, name, name + end);
      const skeletonFile = existsSync(file('-pro.skel')) ? file('-pro.skel') : file('-pro.json');
      return {
        name: `${name} ${animation} ${version}`,
        version,
        skeletonFile,
        atlasFile: file('-pma.atlas'),
        animation,
        skin,
      };
    }),
  );
}

/** Standard output is kept for the results. */
function build() {
  const run = (program, ...args) =>
    execFileSync(program, args, {
      cwd: here('.'),
      stdio: ['ignore', 2, 2],
      shell: process.platform === 'win32',
    });
  if (!existsSync(here('node_modules'))) run('npm', 'ci', '--no-audit', '--no-fund');
  if (!options['no-build']) run('cargo', 'xtask', 'js', '--web', '--simd-only');
}

/** Each vertex of either side must have a twin on the other. Their order is free. */
function checkSame(name, ours, theirs) {
  const isNear = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])) <= TOLERANCE;
  const stray = (from, among) => from.find((a) => !among.some((b) => isNear(a, b)));
  const lonely = stray(ours, theirs) ?? stray(theirs, ours);
  if (ours.length === 0) throw new Error(`${name}: nothing was drawn`);
  if (lonely) throw new Error(`${name}: only one side has a vertex at ${lonely}`);
}

function now() {
  if (!options['cpu-time']) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Gives a function that runs a round of frames and returns the milliseconds of one. */
function warmedUp(crowd) {
  const round = (frames) => {
    const start = now();
    for (let done = 0; done < frames; done++) crowd.frame(FRAME);
    return (now() - start) / frames;
  };
  let frameMs = 0;
  for (const end = now() + WARM_UP_MS; now() < end;) frameMs = round(10);
  return () => round(Math.ceil(ROUND_MS / Math.max(frameMs, 0.01)));
}

const matches = (pattern) =>
  pattern.endsWith('*') ? WORKLOAD.startsWith(pattern.slice(0, -1)) : pattern === WORKLOAD;
if (options.only?.some(matches) ?? true) {
  build();
  const [{ ourCrowd }, { peerCrowd }] = await Promise.all([import('./ours.mjs'), import('./peer.mjs')]);
  const headStarts = Array.from({ length: INSTANCES }, (_, index) => FRAME * ((index * 37) % 251));
  for (const subject of subjects()) {
    const sides = [await ourCrowd(subject, headStarts), await peerCrowd(subject, headStarts)];
    for (const side of [...sides, ...sides, ...sides]) side.frame(FRAME);
    for (const index of headStarts.keys())
      checkSame(subject.name, ...sides.map((side) => side.pointsOf(index)));

    const timers = sides.map(warmedUp);
    const rounds = Array.from({ length: options.quick ? 5 : 21 }, () => timers.map((timer) => timer()));
    const median = (side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[rounds.length >> 1];
    report(
      { workload: WORKLOAD, name: subject.name, peer: PEER, oursMs: median(0), peerMs: median(1) },
      options,
    );
  }
}
