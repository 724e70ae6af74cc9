// Runs in the page: starts the engine without the editor, and gives the tests their tools.

import * as cc from 'cc';

import { registerBuiltins } from '/engine/builtins.js';
import * as mn from './extension.js';
import * as figure from './figure.js';

export { cc, figure, mn };

export const [WIDTH, HEIGHT] = [800, 600];
export const BACKGROUND = [90, 100, 110];

/** What was logged as an error. */
export const errors = [];
console.error = (format, ...rest) =>
  errors.push(format === '%s' ? rest.join(' ') : [format, ...rest].join(' '));

cc.game.once(cc.Game.EVENT_POST_SUBSYSTEM_INIT, registerBuiltins);
await cc.game.init({
  debugMode: cc.DebugMode.ERROR,
  overrideSettings: {
    rendering: { renderMode: 2 },
    screen: { exactFitScreen: false },
    splashScreen: { totalTime: 0 },
  },
});
await cc.sp.loadWasmModuleSpine?.();
await new Promise((started) => cc.game.run(started));
cc.game.pause();
cc.view.setDesignResolutionSize(WIDTH, HEIGHT, cc.ResolutionPolicy.SHOW_ALL);

export const { gl } = cc.director.root.device;

export function add(parent, x = 0, y = 0) {
  const node = new cc.Node('hero');
  node.layer = parent.layer;
  node.setPosition(x, y);
  node.parent = parent;
  return node;
}

/** Runs an empty scene, and returns its canvas node, whose origin is the middle of the screen. */
export function newScene() {
  const scene = new cc.Scene('test');
  const root = add(scene, WIDTH / 2, HEIGHT / 2);
  root.layer = cc.Layers.Enum.UI_2D;
  root.addComponent(cc.Canvas).cameraComponent = addCamera(root, BACKGROUND, root.layer);
  cc.director.runSceneImmediate(scene);
  return root;
}

export function addCamera(root, color, visibility) {
  const camera = add(root).addComponent(cc.Camera);
  camera.node.setPosition(0, 0, 1000);
  const { ORTHO } = cc.Camera.ProjectionType;
  const clearFlags = cc.Camera.ClearFlag.SOLID_COLOR;
  return Object.assign(camera, {
    projection: ORTHO,
    far: 2000,
    clearFlags,
    clearColor: new cc.Color(...color),
    visibility,
  });
}

export function step(frames = 1, seconds = 1 / 60) {
  for (let frame = 0; frame < frames; frame++) cc.director.tick(seconds);
}

/** Draws a frame in which no time passes. The bottom row comes first. */
export function shot() {
  step(1, 0);
  const pixels = new Uint8Array(WIDTH * HEIGHT * 4);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

export function colorAt(pixels, x, y) {
  const at = 4 * ((HEIGHT / 2 + Math.round(y)) * WIDTH + WIDTH / 2 + Math.round(x));
  return Array.from(pixels.subarray(at, at + 3));
}

/** The largest difference of a channel, and how many pixels of the first picture are not background. */
export function compare(one, other) {
  let [largest, drawn] = [0, 0];
  for (let at = 0; at < one.length; at += 4) {
    if (one[at] !== BACKGROUND[0] || one[at + 2] !== BACKGROUND[2]) drawn++;
    for (let channel = at; channel < at + 3; channel++) {
      largest = Math.max(largest, Math.abs(one[channel] - other[channel]));
    }
  }
  return { largest, drawn };
}

export const drawCalls = () => (step(1, 0), cc.director.root.device.numDrawCalls);

/** `texel(x, y)` gives straight red, green, blue and alpha. */
export function paint(width, height, texel, premultiply = false) {
  const bytes = new Uint8ClampedArray(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    const [red, green, blue, alpha = 255] = texel(at % width, Math.floor(at / width));
    const share = premultiply ? alpha / 255 : 1;
    bytes.set([red * share, green * share, blue * share, alpha], 4 * at);
  }
  const texture = new cc.Texture2D();
  texture.reset({ width, height, format: cc.Texture2D.PixelFormat.RGBA8888 });
  texture.uploadData(new Uint8Array(bytes.buffer));
  return clamped(texture);
}

function clamped(texture) {
  texture.setWrapMode(cc.Texture2D.WrapMode.CLAMP_TO_EDGE, cc.Texture2D.WrapMode.CLAMP_TO_EDGE);
  return texture;
}

export async function loadTexture(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  return clamped(Object.assign(new cc.Texture2D(), { image: new cc.ImageAsset(image) }));
}

export const textOf = async (url) => (await fetch(url)).text();

export function addSprite(parent, color, x, y, size) {
  const sprite = add(parent, x, y).addComponent(cc.Sprite);
  const texture = paint(size, size, () => color);
  sprite.spriteFrame = Object.assign(new cc.SpriteFrame(), { texture, packable: false });
  return sprite.node;
}

let made = 0;

function skeletonData(name, content, atlasText, pages) {
  const data = Object.assign(new cc.sp.SkeletonData(), { name, _uuid: `skeleton-${made++}`, atlasText });
  return Object.assign(data, content, { textures: Object.values(pages), textureNames: Object.keys(pages) });
}

export function figureData(premultiply = true, page = paint(256, 128, figure.texel, premultiply)) {
  const pages = { 'figure.png': page };
  return skeletonData('figure', { skeletonJson: figure.skeleton }, figure.atlas, pages);
}

/** One of Spine's examples, from its binary file. */
export async function exampleData(name) {
  const stem = `/corpus/spine/3.8/${name}/${name}`;
  const _nativeAsset = await (await fetch(`${stem}-pro.skel`)).arrayBuffer();
  const pages = { [`${name}-pma.png`]: await loadTexture(`${stem}-pma.png`) };
  return skeletonData(name, { _nativeAsset }, await textOf(`${stem}-pma.atlas`), pages);
}

/** The demo's Spine 4.2 character, as plain assets. */
export async function puppetAssets() {
  const text = async (name) =>
    Object.assign(new cc.TextAsset(), { name, text: await textOf(`/demo/${name}`) });
  const textures = [await loadTexture('/demo/puppet.png')];
  return { skeletonData: await text('puppet.json'), atlas: await text('puppet.atlas'), textures };
}

/** The demo's props, read by the engine's own plist parser. */
export async function propsAtlas() {
  const [atlas, texture] = [new cc.SpriteAtlas(), await loadTexture('/demo/props.png')];
  const numbers = (text) => text.match(/-?[\d.]+/g).map(Number);
  const text = await textOf('/demo/props.plist');
  const plist = await new Promise((done) =>
    cc.assetManager.parser.parsePlist(text, {}, (_, read) => done(read)),
  );
  for (const [name, frame] of Object.entries(plist.frames)) {
    const made = (atlas.spriteFrames[name.replace('.png', '')] = new cc.SpriteFrame());
    made.reset({
      texture,
      rect: new cc.Rect(...numbers(frame.textureRect)),
      offset: new cc.Vec2(...numbers(frame.spriteOffset)),
      originalSize: new cc.Size(...numbers(frame.spriteSourceSize)),
      isRotate: frame.textureRotated,
    });
  }
  return atlas;
}

/** `Kind` is ours, or `sp.Skeleton`. */
export function addCharacter(parent, settings, Kind = mn.MarionetSkeleton) {
  return Object.assign(add(parent).addComponent(Kind), settings);
}

/** Sets up the same scene with each component, and compares the pictures. */
export function againstPeer(setUp) {
  const [ours, peers] = [mn.MarionetSkeleton, cc.sp.Skeleton].map((Kind) => {
    const root = newScene();
    setUp((settings, parent = root) => addCharacter(parent, settings, Kind), root, Kind);
    return shot();
  });
  return compare(ours, peers);
}
