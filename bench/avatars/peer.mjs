// Makes avatars with spine-canvaskit on request, so that Node's start and loading are in no timing.
// A request is "size" or "file", and then outfits, all parted by tabs. An outfit is "SKIN HAT TOOL RED GREEN BLUE".
// The answer is the bytes of all the PNG files, or the files themselves in hexadecimal.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as spine from "@esotericsoftware/spine-canvaskit";
import startCanvasKit from "canvaskit-wasm";

const SIDE = 512;
const demo = (name) => readFileSync(new URL(`../../crates/marionet/demo/${name}`, import.meta.url));
const kit = await startCanvasKit();

/** The peer takes only straight alpha, and the demo's page is premultiplied. */
function straightPage() {
  const page = kit.MakeImageFromEncoded(demo("puppet.png"));
  const info = { ...page.getImageInfo(), colorSpace: kit.ColorSpace.SRGB, alphaType: kit.AlphaType.Unpremul };
  const premultiplied = { ...info, alphaType: kit.AlphaType.Premul };
  return kit.MakeImage(premultiplied, page.readPixels(0, 0, info), 4 * info.width).encodeToBytes();
}

/** The peer reads no plist, so each trimmed frame becomes a page of a Spine atlas. */
function propsAsSpineAtlas() {
  const sheet = kit.MakeImageFromEncoded(demo("props.png"));
  const files = new Map([["props.atlas", ""]]);
  for (const [, name, entry] of `${demo("props.plist")}`.matchAll(/<key>([\w-]+\.png)<\/key>(.*?)<\/dict>/gs)) {
    const numbers = (key) => entry.split(`<key>${key}</key>`)[1].split("</string>")[0].match(/-?[\d.]+/g).map(Number);
    const [x, y, width, height] = numbers("textureRect");
    const [[wholeWidth, wholeHeight], [right, up]] = [numbers("spriteSourceSize"), numbers("spriteOffset")];
    const page = kit.MakeSurface(width, height);
    page.getCanvas().clear(kit.TRANSPARENT);
    if (entry.includes("<true/>")) page.getCanvas().concat([0, 1, 0, -1, 0, height, 0, 0, 1]);
    page.getCanvas().drawImage(sheet, -x, -y);
    files.set(name, page.makeImageSnapshot().encodeToBytes());
    const offsets = [(wholeWidth - width) / 2 + right, (wholeHeight - height) / 2 + up, wholeWidth, wholeHeight];
    const lines = [name, `size: ${width},${height}`, "filter: Linear,Linear"];
    lines.push(name, `bounds: 0,0,${width},${height}`, `offsets: ${offsets}`);
    files.set("props.atlas", `${files.get("props.atlas")}${lines.join("\n")}\n\n`);
  }
  return files;
}

const files = propsAsSpineAtlas();
files.set("puppet.png", straightPage());
files.set("puppet.atlas", `${demo("puppet.atlas")}`.replace("pma: true", "pma: false"));
files.set("puppet.json", demo("puppet.json"));
const read = async (path) => Buffer.from(files.get(path.split("/").pop()));
const props = await spine.loadTextureAtlas(kit, "demo/props.atlas", read);
const rig = await spine.loadSkeletonData("demo/puppet.json", await spine.loadTextureAtlas(kit, "demo/puppet.atlas", read), read);
const [renderer, surface] = [new spine.SkeletonRenderer(kit), kit.MakeSurface(SIDE, SIDE)];

function showing(attachment, picture) {
  attachment.region = props.findRegion(picture);
  attachment.updateRegion();
  return attachment;
}

function avatar(outfit) {
  const [skin, hat, tool, ...dye] = outfit.split(" ");
  const drawable = new spine.SkeletonDrawable(rig);
  const { skeleton } = drawable;
  skeleton.setSkinByName(skin);
  skeleton.setSlotsToSetupPose();
  for (const [slot, picture] of [
    [skeleton.findSlot("hat"), hat],
    [skeleton.findSlot("weapon"), tool],
  ]) {
    slot.setAttachment(showing(slot.getAttachment().copy(), picture));
  }
  const badge = Object.assign(new spine.RegionAttachment("badge", "badge"), { width: 42, height: 42 });
  skeleton.findSlot("badge").setAttachment(showing(badge, "badge-star.png"));
  skeleton.findSlot("cape").color.set(...dye.map((byte) => byte / 255), 1);
  drawable.animationState.setAnimation(0, "wave", false);
  drawable.update(0.5);

  const { x, y, width, height } = skeleton.getBoundsRect();
  const [canvas, zoom] = [surface.getCanvas(), SIDE / Math.max(width, height)];
  canvas.clear(kit.TRANSPARENT);
  canvas.save();
  canvas.concat([zoom, 0, SIDE / 2 - zoom * (x + width / 2), 0, zoom, SIDE / 2 - zoom * (y + height / 2), 0, 0, 1]);
  renderer.render(canvas, drawable);
  canvas.restore();
  const image = surface.makeImageSnapshot();
  const file = image.encodeToBytes();
  image.delete();
  return file;
}

for await (const request of createInterface({ input: process.stdin })) {
  const [wanted, ...outfits] = request.split("\t");
  const bytes = Buffer.concat(outfits.map(avatar));
  console.log(wanted === "file" ? bytes.toString("hex") : `${bytes.length}`);
}
