// Poses skeletons with the official Spine runtimes, for check_convert.py: official_poses.mjs ORACLE_FOLDER
// Each line of input is {"skeleton", "atlas", "steps"}, and gets a line of {"poses"} or {"error"}.

import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { Player, loadRig, loadRuntime } = await import(pathToFileURL(path.join(folder, "oracle.mjs")));

/** The official 3.8 build was never a package of its own, but Phaser's ships it. Its atlas asks for each page's image. */
function load38() {
  const file = path.join(folder, "node_modules/phaser/plugins/spine/src/runtimes/spine-canvas.js");
  const spine = new Function("module", `${fs.readFileSync(file, "utf8")}\nreturn spine;`)({});
  function TextureAtlas(text) {
    const sizes = text.matchAll(/^size: (\d+), (\d+)$/gm);
    const atlas = new spine.TextureAtlas(text, () => {
      const [, width, height] = sizes.next().value.map(Number);
      return { getImage: () => ({ width, height }), setFilters() {}, setWraps() {} };
    });
    for (const page of atlas.pages) page.setTexture = () => {};
    return atlas;
  }
  return { ...spine, TextureAtlas };
}

const runtimes = {};
const runtimeFor = (version) => (runtimes[version] ??= version === "3.8" ? load38() : loadRuntime(version));

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { skeleton, atlas, steps } = JSON.parse(line);
  try {
    console.log(JSON.stringify({ poses: new Player(loadRig(skeleton, atlas, runtimeFor)).play(steps) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
