// Marionet's WebAssembly, used as a game would: one scene, advanced and drawn.

import { readFileSync } from 'node:fs';

import { Assets, init, Scene } from '../dist/web.js';

const VIEW = { width: 1920, height: 1080 };

export async function ourCrowd({ skeletonFile, atlasFile, animation, skin }, headStarts) {
  await init({ wasm: readFileSync(new URL('../dist/marionet.wasm', import.meta.url)) });
  const assets = new Assets()
    .addFile('rig', readFileSync(skeletonFile))
    .addFile('rig.atlas', readFileSync(atlasFile));
  const rig = await assets.rig('rig', { withoutPixels: true });

  const scene = new Scene();
  const instances = headStarts.map(() => scene.addSkeleton(rig));
  for (const instance of instances)
    (skin ? instance.setSkins(skin) : instance).play(animation, { loop: true });
  scene.advance(0);
  instances.forEach((instance, index) => instance.advance(headStarts[index]));

  return {
    frame(seconds) {
      scene.advance(seconds);
      return scene.draw(VIEW).vertices;
    },
    pointsOf(index) {
      instances.forEach((instance, at) => (instance.visible = at === index));
      const { vertices, vertexCount } = scene.draw(VIEW);
      const points = Array.from({ length: vertexCount }, (_, at) => [vertices[6 * at], vertices[6 * at + 1]]);
      for (const instance of instances) instance.visible = true;
      return points;
    },
  };
}
