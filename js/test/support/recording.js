// Plays the demo through fades, swaps and outfits, and prints every pose and draw list as JSON.

import { createHash } from 'node:crypto';

import { build, Scene, Skeleton } from 'marionet';

import { corners, demoAssets, pixels } from './marionet.js';

const assets = demoAssets();
const { scene, view } = await Scene.load(assets, 'demo.scene.json');
const [star, wizard] = ['star', 'wizard'].map((name) => scene.find(name, Skeleton));
const stripes = await assets.picture(
  pixels(900, 700, (x, y) => [x % 256, y % 256, 99, x % 7 === 0 ? 90 : 255]),
);
const events = [];
wizard.on('event', (event) => events.push(event));

const changes = [
  () => star.play('jump', { fade: 0.3 }).queue('walk', { loop: true, fade: 0.2 }),
  () => wizard.play('wave', { track: 1, weight: 0.6 }),
  () => star.swap('cape', stripes).swap('torso', stripes, { fit: 'cover', rotation: 10 }),
  () =>
    wizard.wear({
      items: [
        { name: 'a', dye: { cape: '#3080ff' }, overlay: [{ slot: 'badge', picture: 'badge-star.png' }] },
      ],
    }),
  () =>
    scene.addSprite(assets.frame('hat-top.png'), { parent: star, bone: 'head', polygon: true, skew: [5, 0] }),
  () =>
    scene.addSprite(assets.frame('face-cat.png'), {
      insets: [9, 9, 9, 9],
      contentSize: [300, 90],
      rotation: 33,
    }),
];

const frames = [];
for (const change of changes) {
  await change();
  for (let step = 0; step < 3; step++) {
    scene.advance(0.11);
    const list = scene.draw(view);
    frames.push({
      bones: star.rig().info.bones.map(({ name }) => star.bone(name).world),
      corners: corners(list),
      colors: [...list.vertexBytes].filter((_, at) => at % 24 >= 16),
      indices: [...list.indices],
      runs: list.runs.map(({ texture, ...run }) => ({
        ...run,
        texture: [texture.width, texture.alpha, texture.levelCount],
      })),
    });
  }
}
const digest = ({ data }) => createHash('sha1').update(data).digest('hex');
const textures = [...new Set(scene.draw(view).runs.map((run) => run.texture))].map((texture) =>
  digest(texture.pixels()),
);
process.stdout.write(JSON.stringify({ build, frames, events, textures }));
