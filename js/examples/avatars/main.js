// Renders an avatar for each outfit of a list: node examples/avatars/main.js [OUT_FOLDER] [OUTFITS.json]

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';

import { Assets, render, Scene } from 'marionet';

const [folder = 'avatars', list = new URL('outfits.json', import.meta.url)] = process.argv.slice(2);

const assets = new Assets(new URL('../../../crates/marionet/demo/', import.meta.url), { confined: true });
const [rig] = await Promise.all([assets.rig('puppet.json'), assets.loadAtlas('props.plist')]);

/** @param {import('marionet').Outfit} outfit */
async function avatar(outfit) {
  const scene = new Scene();
  try {
    await scene.addSkeleton(rig).play('wave').wear(outfit);
    scene.fastForward(0.6);
    return await render(scene.draw({ width: 512, height: 512, fit: [-190, -20, 400, 400] }), {
      format: 'png',
    });
  } finally {
    scene.dispose();
  }
}

/** @type {Record<string, import('marionet').Outfit>} */
const outfits = JSON.parse(await readFile(list, 'utf8'));
await mkdir(folder, { recursive: true });
// Rendering is off the event loop, so these run side by side.
const written = Object.entries(outfits).map(async ([name, outfit]) => {
  const path = join(folder, `${basename(name)}.png`);
  await writeFile(path, await avatar(outfit));
  console.log(path);
});
await Promise.all(written);
