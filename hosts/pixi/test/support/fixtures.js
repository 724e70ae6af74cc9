// Variations on the demo's puppet.

import { readFileSync } from 'node:fs';

import { inCheckout } from './project.js';

const demo = (name) => readFileSync(inCheckout(`crates/marionet/demo/${name}`));

/** Two-colour tints, every blend mode, a clip, and an animation that reorders and fades slots. */
function showy() {
  const puppet = JSON.parse(demo('puppet.json'));
  const slot = (name) => puppet.slots.find((slot) => slot.name === name);
  Object.assign(slot('torso'), { color: 'ffe080ff', dark: '2040c0' });
  Object.assign(slot('face'), { color: 'ffffffc0', dark: '802000' });
  slot('cape').blend = 'multiply';
  slot('scarf').blend = 'screen';
  slot('hair').blend = 'additive';
  puppet.slots.splice(puppet.slots.indexOf(slot('back-shin')), 0, {
    name: 'clip',
    bone: 'root',
    attachment: 'clip',
  });
  const vertices = [-90, 20, 90, 30, 90, 200, -90, 200];
  puppet.skins[0].attachments.clip = {
    clip: { type: 'clipping', end: 'front-thigh', vertexCount: 4, vertices },
  };
  puppet.animations.shuffle = {
    slots: { weapon: { alpha: [{ value: 1 }, { time: 1, value: 0 }] } },
    drawOrder: [{ time: 0.25, offsets: [{ slot: 'weapon', offset: -24 }] }],
  };
  return JSON.stringify(puppet);
}

export function addFixtures(project) {
  const [skeleton, atlas] = [demo('puppet.json'), String(demo('puppet.atlas'))];
  const files = {
    'art/showy.json': showy(),
    'art/showy.atlas': atlas,
    'art/straight.atlas': atlas.replace('pma: true\n', ''),
    'art/sizeless.atlas': atlas.replace(/^size: 1285,428\n/m, ''),
    'art/pageless.atlas': atlas.replace('puppet.png', 'gone.png'),
    'art/spoilt.atlas': atlas.replace('puppet.png', 'spoilt.png'),
    'art/spoilt.png': 'no picture',
    'art/cut.json': skeleton.subarray(0, 5000),
    'art/lonely.json': skeleton,
    'art/junk.skel': 'no skeleton',
    'odd names/hero 1.json': skeleton,
    'odd names/hero 1.atlas': atlas.replace('puppet.png', '英雄 100%.png'),
    'odd names/英雄 100%.png': demo('puppet.png'),
  };
  for (const [path, content] of Object.entries(files)) project.write(`public/${path}`, content);
}
