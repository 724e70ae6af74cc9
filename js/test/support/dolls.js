// Small characters and pictures in flat colours, so that a test can count where each part is.

import { atlasFile } from './files.js';
import { pixels, png, solid } from './marionet.js';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const YELLOW = [255, 255, 0, 255];
export const GREY = [128, 128, 128, 255];

export const square = (color, side = 8) => png(solid(side, side, color));

/** A green blade on a blue hilt. */
export const SWORD = png(pixels(40, 120, (x, y) => (y < 90 ? GREEN : BLUE)));

const moves = (bone, kind, last) => ({ bones: { [bone]: { [kind]: [{}, { time: 1, ...last }] } } });

/** A grey body, and a red diamond of a mesh on an arm that is turned and scaled. The hand bends the mesh's tip. */
export const DOLL = {
  'doll.json': JSON.stringify({
    skeleton: { spine: '4.2.43' },
    bones: [
      { name: 'root' },
      { name: 'arm', parent: 'root', x: 110, y: 100, rotation: 30, scaleX: 1.5, scaleY: 1.5 },
      { name: 'hand', parent: 'arm' },
    ],
    slots: [
      { name: 'body', bone: 'root', attachment: 'body' },
      { name: 'blade', bone: 'arm', attachment: 'blade' },
      { name: 'ghost', bone: 'root', attachment: 'body', color: 'ffffff00' },
    ],
    skins: [
      {
        name: 'default',
        attachments: {
          body: { body: { y: 100, width: 100, height: 200 } },
          ghost: { body: { y: 100, width: 10, height: 10 } },
          blade: {
            blade: {
              type: 'mesh',
              uvs: [0.5, 0, 1, 0.5, 0.5, 1, 0, 0.5],
              triangles: [0, 1, 3, 1, 2, 3],
              vertices: [1, 2, 0, 30, 1, 1, 1, 20, 0, 1, 1, 1, 0, -30, 1, 1, 1, -20, 0, 1],
              hull: 4,
              width: 40,
              height: 60,
            },
          },
        },
      },
    ],
    animations: {
      idle: moves('root', 'translate', { y: 1 }),
      jump: moves('root', 'translate', { y: 600 }),
      flex: moves('hand', 'rotate', { value: 40 }),
      kneel: { bones: { root: { scale: [{ y: 0.5 }] } } },
    },
  }),
  'doll.atlas': atlasFile(['body', 'blade'], 8),
  'body.png': square(GREY),
  'blade.png': square(RED),
};

/** A row of squares. `skins` gives the slots that each skin fills, and its region: `grey`, `red` or `blue`. */
export function skinnedDoll(skins) {
  const slots = [...new Set(Object.values(skins).flatMap(([, ...filled]) => filled))];
  const place = (path, slot) => [
    slot,
    { part: { path, x: 12 * slots.indexOf(slot), width: 10, height: 10 } },
  ];
  return {
    'skinned.json': JSON.stringify({
      skeleton: { spine: '4.2.43' },
      bones: [{ name: 'root' }],
      slots: slots.map((name) => ({ name, bone: 'root', attachment: 'part' })),
      skins: Object.entries(skins).map(([name, [path, ...filled]]) => ({
        name,
        attachments: Object.fromEntries(filled.map((slot) => place(path, slot))),
      })),
    }),
    'skinned.atlas': atlasFile(['grey', 'red', 'blue'], 8),
    'grey.png': square(GREY),
    'red.png': square(RED),
    'blue.png': square(BLUE),
  };
}

/** An atlas whose frames are all the whole of its one page. */
export function sheet(name, frames, color) {
  const regions = frames.map((frame) => `${frame}\nbounds: 0,0,8,8\n`).join('');
  return { [`${name}.atlas`]: `${name}.png\nsize: 8,8\n${regions}`, [`${name}.png`]: square(color) };
}
