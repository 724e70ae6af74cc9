// What must come out the same in Node, Chromium and WebKit.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import * as native from 'marionet';

import { startBrowser } from './support/browser.js';
import { atlasFile, skeletonFile, withGamma, withOrientation } from './support/files.js';
import { demoAssets, pixels, png, solid } from './support/marionet.js';
import { assertAlike, decodePng, overBlack } from './support/pictures.js';
import { openInWebKit } from './support/webkit.js';

const browser = await startBrowser({ '/tests/': fileURLToPath(new URL('support', import.meta.url)) });
after(() => browser.close());

const ENGINES = {
  Chromium: { open: (url) => browser.open(url) },
  WebKit: { open: openInWebKit, skip: process.platform !== 'linux' && 'WebKitGTK runs on Linux' },
};

const FAINT = pixels(64, 4, (x, y) => [200 - x, 100 + x, 50, [0, 1, 90, 255][y]]);
const unpack = ({ base64, ...rest }) => ({ ...rest, data: Buffer.from(base64, 'base64') });

/** A file of 32×16 whose quarters are red and green above, and blue and white below. */
async function quarters(format) {
  const scene = new native.Scene();
  ['blue', 'white', 'red', '#0f0'].forEach((color, at) =>
    scene.addSolid(16, 8, { color, anchor: [0, 0], position: [16 * (at % 2), 8 * (at >> 1)] }),
  );
  return native.render(scene.draw({ width: 32, height: 16 }), { format });
}

/** The size of a file as a swap's picture and as a sprite's, each with the colours of its top corners. */
async function orientations({ Assets, Scene }, file) {
  const assets = new Assets().addFile('a', new Uint8Array(file));
  assets.addFile('a.json', '{"version": 1, "size": [9, 9], "nodes": [{"name": "a", "image": "a"}]}');
  const sprite = (await Scene.load(assets, 'a.json')).scene.find('a').frame();
  return [await assets.picture('a'), await assets.picture(new Uint8Array(file)), sprite].map(
    ({ texture }) => {
      const { width, height, data } = texture.pixels();
      const color = (x) => [...'rgb'].filter((_, channel) => data[4 * x + channel] > 128).join('');
      return `${width}x${height} ${color(0)} ${color(width - 1)}`;
    },
  );
}

/** A scene that shows the skeleton `a.json` of these files, large enough to fill a view of 8 by 8. */
async function drawSkeleton({ Assets, Scene }, files, background, options) {
  const assets = new Assets(null, options ?? {});
  for (const [name, file] of Object.entries(files))
    assets.addFile(name, file.data ? new Uint8Array(file.data) : file);
  const scene = new Scene();
  scene.addSkeleton(await assets.rig('a.json'), { position: [4, 4] });
  return scene.draw({ width: 8, height: 8, background });
}

for (const [name, { open, skip }] of Object.entries(ENGINES)) {
  describe(name, { skip }, () => {
    let page;
    const run = (script, ...args) => page.evaluate(`(${script})(kit, ...${JSON.stringify(args)})`);
    const paint = async (script, ...args) =>
      unpack(await page.evaluate(`(${script})(kit, ...${JSON.stringify(args)}).then(kit.paint)`));
    before(async () => {
      page = await open(`${browser.url}tests/blank.html`);
      await page.evaluate(
        `new Promise(function wait(ready) { window.kit ? ready() : setTimeout(wait, 50, ready); })`,
      );
    });
    after(() => page?.close());

    test('the demo scene looks as the CPU paints it', async () => {
      const draw = async ({ Assets, Scene }, assets = new Assets('/demo/')) => {
        const { scene, view } = await Scene.load(assets, 'demo.scene.json');
        scene.fastForward(0.4);
        return scene.draw(view);
      };
      assertAlike(
        await paint(draw),
        overBlack(decodePng(await native.render(await draw(native, demoAssets())))),
      );
    });

    test('a file and an <img> give their very bytes, under no alpha and with a gamma', async () => {
      const read = async (_, file) => {
        const { decodeImage, readImage } = await import('/marionet/web/images.js');
        const src = URL.createObjectURL(new Blob([new Uint8Array(file)]));
        const image = Object.assign(new Image(9, 9), { src });
        await image.decode();
        return [[...(await decodeImage(new Uint8Array(file))).data], [...(await readImage(image)).data]];
      };
      assert.deepEqual(await run(read, [...withGamma(png(FAINT), 1)]), [[...FAINT.data], [...FAINT.data]]);
    });

    test('a page that is premultiplied already keeps its faint pixels', async () => {
      const page = pixels(16, 16, (x, y) => [Math.min(x, y), y >> 1, 0, y]);
      const files = { 'a.json': skeletonFile(['a']), 'a.png': withGamma(png(page), 1) };
      files['a.atlas'] = atlasFile(['a'], 16).replace('filter', 'pma: true\nfilter');
      const texels = `async (...args) => [...(await (${drawSkeleton})(...args)).runs[0].texture.pixels().data]`;
      assert.deepEqual(await run(texels, files), [...page.data]);
    });

    test('an SVG is read at its own size, however large it is shown', async () => {
      const read = async ({ Assets }) => {
        const svg =
          '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"><path d="M2 0h2v2H2z"/></svg>';
        const image = Object.assign(new Image(40, 20), {
          src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
        });
        await image.decode();
        const { width, data } = (await new Assets().picture(image)).texture.pixels();
        return [width, data[3], data.at(-1)];
      };
      assert.deepEqual(await run(read), [4, 0, 255]);
    });

    test('a damaged file is refused, wherever it is cut', async () => {
      const noise = png(pixels(64, 64, (x, y) => [(x * y * 31) % 256, (x * x + y) % 256, x ^ y, 255]));
      const load = ({ Assets }, file) =>
        new Assets().picture(new Uint8Array(file)).then(
          () => 'loaded',
          ({ kind }) => kind,
        );
      for (const length of [45, noise.length >> 1])
        assert.equal(await run(load, [...noise.subarray(0, length)]), 'malformed');
    });

    for (const format of ['png', 'webp', 'jpeg']) {
      test(`EXIF turns a ${format} for a swap and not for a sprite`, async () => {
        const upright = [
          '32x16 r g',
          '32x16 g r',
          '32x16 rgb b',
          '32x16 b rgb',
          '16x32 r b',
          '16x32 b r',
          '16x32 rgb g',
          '16x32 g rgb',
        ];
        const plain = await quarters(format);
        for (const [at, turned] of upright.entries()) {
          const file = [...withOrientation[format](plain, at + 1, { width: 32, height: 16 })];
          const expected = [turned, turned, upright[0]];
          assert.deepEqual(
            [await orientations(native, file), await run(orientations, file)],
            [expected, expected],
          );
        }
      });
    }

    test('a worker decodes, turns and paints', async () => {
      const inWorker = async ({ data: [module, file] }) => {
        const { Assets, init, Scene } = await import(module);
        await init();
        const frame = await new Assets().picture(new Uint8Array(file));
        const scene = new Scene();
        scene.addSprite(frame);
        return [
          frame.width,
          frame.height,
          ...frame.texture.pixels().data.subarray(0, 4),
          scene.draw({ width: 9, height: 9 }).triangleCount,
        ];
      };
      const ask = (_, script, file) =>
        new Promise((resolve) => {
          const code = `onmessage = (event) => (${script})(event).catch(String).then((reply) => postMessage(reply))`;
          const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })), {
            type: 'module',
          });
          worker.onmessage = ({ data }) => resolve(data);
          worker.postMessage([new URL('/marionet/web.js', location.href).href, file]);
        });
      const file = withOrientation.png(withGamma(png(solid(4, 2, [128, 64, 32, 255])), 1), 6);
      assert.deepEqual(await run(ask, String(inWorker), [...file]), [2, 4, 128, 64, 32, 255, 2]);
    });

    test('a straight page shows no box and no dark seam, whatever is under its clear pixels', async () => {
      for (const [blend, hidden, background] of [
        ['screen', [255, 255, 255, 0], '#404040'],
        ['multiply', [255, 255, 255, 0], '#404040'],
        ['normal', [0, 0, 0, 0], '#ffffff'],
      ]) {
        const files = { 'a.json': skeletonFile(['a'], { blend }) };
        files['a.atlas'] = atlasFile(['a']).replace('filter', 'pma: false\nfilter');
        files['a.png'] = png(pixels(2, 2, (x) => (x === 0 ? [255, 255, 255, 255] : hidden)));
        const { data } = await paint(drawSkeleton, files, background);
        const row = [0, 1, 2, 3, 4, 5, 6, 7].map((x) => data[4 * x]);
        if (blend === 'screen') assert.deepEqual([row[0], row[7]], [255, 64]);
        else
          assert.ok(
            row.every((red) => Math.abs(red - (blend === 'normal' ? 255 : 64)) <= 1),
            `${blend}: ${row}`,
          );
      }
    });

    test('alpha that is stored apart is joined to its colour', async () => {
      const mask = (x) => (x === 0 ? [255, 255, 255, 255] : [0, 0, 0, 255]);
      const rig = { 'a.json': skeletonFile(['a']), 'a.atlas': atlasFile(['a']) };
      const beside = (name) => ({ ...rig, 'a.png': png(solid(2, 2)), [name]: png(pixels(2, 2, mask)) });
      const below = { ...rig, 'a.png': png(pixels(2, 4, (x, y) => (y < 2 ? [255, 0, 0, 255] : mask(x)))) };
      for (const [files, separateAlpha, right] of [
        [beside('a_alpha.png'), 'auto', [0, 0, 255]],
        [beside('a_alpha.png'), 'none', [255, 0, 0]],
        [beside('a-cut.png'), 'suffix:-cut', [0, 0, 255]],
        [below, 'below', [0, 0, 255]],
      ]) {
        const { data } = await paint(drawSkeleton, files, 'blue', { separateAlpha });
        assert.deepEqual(
          [...data.subarray(0, 3), ...data.subarray(28, 31)],
          [255, 0, 0, ...right],
          separateAlpha,
        );
      }
    });

    test('no state that a host leaves in the context changes a picture', async () => {
      const expected = pixels(3, 3, (x, y) => [80 * x, 80 * y, 7, 255]);
      assert.deepEqual(await run(statesThatSpoil, [...expected.data]), []);
    });

    test('a painter refuses wrong arguments', async () => {
      const refusals = ({ Scene, WebGlPainter, painter }) =>
        [
          () => new WebGlPainter(),
          () => new WebGlPainter('#canvas'),
          () => new WebGlPainter(document.createElement('canvas'), null),
          () => new WebGlPainter(document.createElement('canvas'), { powerPreference: 1n }),
          () => painter.paint(),
          () => painter.paint(new Scene()),
          () => painter.setHostTexture('one', null),
          () => painter.setHostTexture(1, new Image()),
        ].map((wrong) => {
          try {
            return `${wrong} gave ${wrong()}`;
          } catch (error) {
            return error.kind ?? String(error);
          }
        });
      assert.deepEqual(await run(refusals), Array(8).fill('invalid-argument'));
    });
  });
}

/** Paints 3 by 3 pixels after each of a host's leftovers, and lists those after which they came out wrong. */
async function statesThatSpoil({ Assets, Scene, WebGlPainter }, bytes) {
  const stores = {
    ALIGNMENT: 8,
    ROW_LENGTH: 9,
    SKIP_ROWS: 1,
    SKIP_PIXELS: 1,
    FLIP_Y_WEBGL: 1,
    PREMULTIPLY_ALPHA_WEBGL: 1,
  };
  const features = [
    'RASTERIZER_DISCARD',
    'SCISSOR_TEST',
    'CULL_FACE',
    'DEPTH_TEST',
    'STENCIL_TEST',
    'SAMPLE_COVERAGE',
  ];
  const leftovers = {
    ...Object.fromEntries(
      Object.entries(stores).map(([name, value]) => [
        name,
        (gl) => gl.pixelStorei(gl[`UNPACK_${name}`], value),
      ]),
    ),
    ...Object.fromEntries(features.map((name) => [name, (gl) => gl.enable(gl[name])])),
    'unpack buffer': (gl) => gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer()),
    framebuffer: (gl) => gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer()),
    'draw buffers': (gl) => gl.drawBuffers([gl.NONE]),
    'colour mask': (gl) => gl.colorMask(false, false, false, false),
    'blend equation': (gl) => gl.blendEquation(gl.FUNC_REVERSE_SUBTRACT),
    viewport: (gl) => gl.viewport(0, 0, 1, 1),
    sampler(gl) {
      const sampler = gl.createSampler();
      gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
      gl.samplerParameterf(sampler, gl.TEXTURE_MIN_LOD, 1);
      gl.bindSampler(0, sampler);
    },
    'integer texture'(gl) {
      gl.activeTexture(gl.TEXTURE3);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8UI, 1, 1);
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    },
    'clip control'(gl) {
      const clip = gl.getExtension('EXT_clip_control');
      clip?.clipControlEXT(clip.UPPER_LEFT_EXT, clip.ZERO_TO_ONE_EXT);
    },
    'clip distance'(gl) {
      const clip = gl.getExtension('WEBGL_clip_cull_distance');
      if (clip) gl.enable(clip.CLIP_DISTANCE0_WEBGL);
    },
    'transform feedback'(gl) {
      const program = gl.createProgram();
      for (const [kind, body] of [
        [gl.VERTEX_SHADER, 'gl_Position = vec4(0);'],
        [gl.FRAGMENT_SHADER, ''],
      ]) {
        const shader = gl.createShader(kind);
        gl.shaderSource(shader, `#version 300 es\nvoid main() { ${body} }`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.transformFeedbackVaryings(program, ['gl_Position'], gl.INTERLEAVED_ATTRIBS);
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
      gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 256, gl.STREAM_READ);
      gl.beginTransformFeedback(gl.POINTS);
    },
  };
  const canvas = Object.assign(document.createElement('canvas'), { width: 3, height: 3 });
  const painter = new WebGlPainter(canvas, { antialias: true, depth: true, stencil: true });
  const { gl } = painter;
  // What the features above test against.
  gl.scissor(0, 0, 1, 1);
  gl.cullFace(gl.FRONT_AND_BACK);
  gl.depthFunc(gl.NEVER);
  gl.stencilFunc(gl.NEVER, 0, 0);
  gl.sampleCoverage(0, false);
  const spoiling = [];
  for (const [name, leave] of Object.entries(leftovers)) {
    const scene = new Scene();
    scene.addSprite(await new Assets().picture({ width: 3, height: 3, data: new Uint8Array(bytes) }), {
      anchor: [0, 0],
      flipY: true,
    });
    leave(gl);
    if (gl.getError() !== gl.NO_ERROR) spoiling.push(`${name} was not set`);
    painter.paint(scene.draw({ width: 3, height: 3 }));
    const painted = new Uint8Array(bytes.length);
    gl.readPixels(0, 0, 3, 3, gl.RGBA, gl.UNSIGNED_BYTE, painted);
    if (bytes.some((byte, at) => Math.abs(byte - painted[at]) > 1)) spoiling.push(name);
    while (gl.getError() !== gl.NO_ERROR);
  }
  return spoiling;
}
