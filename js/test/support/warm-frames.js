// Prints how many bytes the JavaScript heap takes for a warm frame of 50 characters, and whether JSON was used.

import { Character, Crowd, Frame } from 'marionet';

import { atlasFile, skeletonFile } from './files.js';
import { memoryAssets } from './marionet.js';

const FRAMES = 4000;
const slide = { bones: { root: { translate: [{}, { time: 1, x: 10 }] } } };
const assets = memoryAssets().addFile('a.atlas', atlasFile(['a', 'hat']));
assets.addFile('a.json', skeletonFile(['a', 'hat'], {}, { animations: { slide } }));
const [rig, crowd] = [
  assets.rigSync('a.json', { withoutPixels: true }),
  new Crowd({ stride: 20, position: 0, uv: 8, color: 16 }),
];
const hat = Frame.fromHost({ texture: 'hat', width: 8, height: 8, premultiplied: true });
const members = Array.from({ length: 50 }, () =>
  crowd.add(new Character(rig).swap('hat', hat).play('slide', { loop: true })),
);
const copy = new Int32Array(100_000);

function frame(tick) {
  for (let at = 0; at < members.length; at++)
    members[at].setTransform(1, 0, 0, 1, at, tick).setTint(255, 255, 255, 255);
  crowd.update(1 / 60);
  for (let at = 0; at < members.length; at++) {
    const member = members[at];
    copy.set(member.vertexWords, member.indices.length + member.runs.length + member.bones.length);
  }
}

for (let tick = 0; tick < FRAMES; tick++) frame(tick);
let usesJson = false;
JSON.parse = JSON.stringify = () => (usesJson = true);
globalThis.gc();
const before = process.memoryUsage().heapUsed;
for (let tick = 0; tick < FRAMES; tick++) frame(tick);
console.log((process.memoryUsage().heapUsed - before) / FRAMES, usesJson);
