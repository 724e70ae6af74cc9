// Runs in the page, for the tests and the benchmark: `window.stage` is the promise of these helpers.

import { Spine } from '@esotericsoftware/spine-pixi-v8';
import * as engine from 'marionet/engine';
import { CharacterView } from 'marionet-pixi';
import * as PIXI from 'pixi.js';

const [WIDTH, HEIGHT] = [400, 440];

async function start() {
  const settings = Object.fromEntries(new URLSearchParams(location.search));
  const app = new PIXI.Application();
  await app.init({
    width: WIDTH,
    height: HEIGHT,
    background: '#406080',
    autoStart: false,
    preference: settings.renderer ?? 'webgl',
    preferWebGLVersion: Number(settings.webgl ?? 2),
  });
  CharacterView.ticker = null;
  const copy = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', { willReadFrequently: true });

  const loadRig = (src, data) => PIXI.Assets.load({ src, data, parser: 'marionet' });
  const made = [];
  const FEET = { x: 170, y: 410 };

  /** The pixels of the stage, with these objects on it if any are given. */
  function shot(...objects) {
    if (objects.length > 0) {
      app.stage.removeChildren();
      app.stage.addChild(...objects);
    }
    app.render();
    copy.drawImage(app.canvas, 0, 0);
    return copy.getImageData(0, 0, WIDTH, HEIGHT).data;
  }

  return {
    PIXI,
    engine,
    CharacterView,
    app,
    loadRig,
    shot,

    async ours(skeleton = 'art/puppet.json', data = undefined) {
      made.push(new CharacterView({ rig: await loadRig(skeleton, data), ...FEET }));
      return made.at(-1);
    },

    /** Leaves the page ready for another test. */
    clear() {
      app.stage.removeChildren();
      for (const view of made.splice(0)) view.destroy();
      CharacterView.ticker = null;
    },

    /** The query gives the peer entries of its own in Pixi's cache. */
    async theirs(skeletonFile = 'art/puppet.json', atlasFile = 'art/puppet.atlas', options = {}) {
      const [skeleton, atlas] = [`${skeletonFile}?peer`, `${atlasFile}?peer`];
      const parser = skeletonFile.endsWith('.skel') ? 'spineSkeletonLoader' : undefined;
      await PIXI.Assets.load([{ src: skeleton, parser }, atlas]);
      const spine = Spine.from({ skeleton, atlas, autoUpdate: false, ...options });
      spine.position.copyFrom(FEET);
      return spine;
    },

    /** The largest difference in any channel, how many pixels differ by over 8, and how many the first has drawn. */
    compare(first, second) {
      let [largest, unlike, drawn] = [0, 0, 0];
      for (let at = 0; at < first.length; at += 4) {
        let apart = 0;
        for (let byte = at; byte < at + 3; byte++)
          apart = Math.max(apart, Math.abs(first[byte] - second[byte]));
        largest = Math.max(largest, apart);
        if (apart > 8) unlike++;
        if (first[at] !== 0x40 || first[at + 1] !== 0x60 || first[at + 2] !== 0x80) drawn++;
      }
      return { largest, unlike, drawn };
    },

    pixel: (picture, { x, y }) => [...picture.slice(4 * (Math.floor(y) * WIDTH + Math.floor(x))).slice(0, 3)],

    /** A texture of what `paint` draws on a 2D canvas. */
    painted(width, height, paint, options = {}) {
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      paint(canvas.getContext('2d'));
      return new PIXI.Texture({ source: new PIXI.CanvasSource({ resource: canvas, ...options }) });
    },

    /** How many times `act` calls a method of the WebGL context. */
    countCalls(method, act) {
      const { gl } = app.renderer;
      const real = gl[method];
      let calls = 0;
      gl[method] = (...given) => (calls++, real.apply(gl, given));
      act();
      delete gl[method];
      return calls;
    },

    /** The message of what `act` throws or rejects with. */
    async refusal(act) {
      try {
        await act();
      } catch (error) {
        return error.message;
      }
      return 'nothing was thrown';
    },
  };
}

window.stage = start();
