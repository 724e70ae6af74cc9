// Sprite sheets that `marionet pack` writes.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { inCheckout } from './project.js';

const target = process.env.CARGO_TARGET_DIR ?? inCheckout('target');
const program = process.env.MARIONET_PROGRAM ?? join(target, 'debug/marionet');

export function addSheets(project) {
  const run = (words) => execFileSync(program, words.split(' '), { cwd: join(project.root, 'public') });
  const panel = {
    frame: { x: 20, y: 20, w: 30, h: 40 },
    anchor: { x: 0.25, y: 0.875 },
    borders: { left: 1, top: 2, right: 3, bottom: 4 },
  };
  const corner = { frame: { x: 60, y: 20, w: 8, h: 8 }, pivot: { x: 0.5, y: 0.5 } };
  const animations = { blink: ['corner', 'panel', 'corner'] };
  project.write(
    'public/art/ui.json',
    JSON.stringify({ frames: { panel, corner }, animations, meta: { image: 'props.png' } }),
  );
  run('unpack art/props.plist -o sheets/loose');
  run('pack sheets/loose -o sheets/props.json --max-size 300 --quick');
  run('pack art/ui.json -o sheets/ui.json --page-format webp');
  run('pack art/ui.json -o sheets/half.json --scale 0.5');
  run('pack art/puppet.atlas -o sheets/puppet.atlas --max-size 512 --quick');
}
