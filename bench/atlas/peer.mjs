// Packs with free-tex-packer-core on request, so that Node's start is in no timing.
// A request is a line "PACKER<tab>FOLDER" and its answer a line with the area of the pages.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import peer from "free-tex-packer-core";

const loaded = new Map();

function pictures(folder) {
  if (!loaded.has(folder)) {
    loaded.set(folder, readdirSync(folder).map((path) => ({ path, contents: readFileSync(join(folder, path)) })));
  }
  return loaded.get(folder);
}

for await (const request of createInterface({ input: process.stdin })) {
  const [packer, folder] = request.split("\t");
  const options = { packer, exporter: "Cocos2d", width: 2048, height: 2048, padding: 0 };
  const pages = (await peer.packAsync(pictures(folder), options)).filter((file) => file.name.endsWith(".png"));
  // A PNG's width and height are at bytes 16 and 20.
  console.log(pages.reduce((area, { buffer }) => area + buffer.readUInt32BE(16) * buffer.readUInt32BE(20), 0));
}
