// The WebGL2 painter and the browser's decoders, in Chromium.

/* global kit */

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import * as native from 'marionet';

import { startBrowser } from './support/browser.js';
import { demoAssets, memoryAssets, pixels, png, solid } from './support/marionet.js';
import { assertAlike, decodePng, drawnPixels, overBlack } from './support/pictures.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const COCOS = join(process.env.MARIONET_CORPUS ?? here('../../../shared/corpus'), 'cocos');

const browser = await startBrowser({ '/tests/': here('support'), '/cocos/': COCOS });
const page = await browser.open('tests/blank.html');
await page.waitForFunction(() => window.kit);
after(() => browser.close());
afterEach(() => assert.deepEqual(page.problems.splice(0), []));

const unpack = ({ base64, ...rest }) => ({ ...rest, data: Buffer.from(base64, 'base64') });

/** Runs one script in both builds. It gets the API and the demo's assets, and returns a draw list. */
async function paintedByBoth(script) {
  const webGl = unpack(await page.evaluate(`(${script})(kit, new kit.Assets('/demo/')).then(kit.paint)`));
  const cpu = decodePng(await native.render(await script(native, demoAssets())));
  assertAlike(webGl, overBlack(cpu));
  return { webGl, cpu };
}

test('the demo scene looks as the CPU paints it', async () => {
  await paintedByBoth(async ({ Scene }, assets) => {
    const { scene, view } = await Scene.load(assets, 'demo.scene.json');
    scene.fastForward(0.4);
    return scene.draw(view);
  });
});

test('a draw call binds several textures, so swapped parts do not split it', async () => {
  const { webGl } = await paintedByBoth(async ({ Scene }, assets) => {
    const scene = new Scene();
    for (let index = 0; index < 20; index++) {
      const frame = await assets.picture({
        width: 1,
        height: 1,
        data: new Uint8Array([index * 12, 255 - index * 12, 80, 200]),
      });
      scene.addSprite(frame, { position: [10 + index * 9, 20], scale: 15 });
      scene.addSolid(4, 30, { position: [10 + index * 9, 20], opacity: 100 });
    }
    return scene.draw({ width: 200, height: 40 });
  });
  assert.deepEqual([webGl.drawCalls, webGl.triangles], [3, 80]);
});

test('scissors, blends, a camera and a mipmapped photo look as the CPU paints them', async () => {
  const { webGl, cpu } = await paintedByBoth(async ({ Scene }, assets) => {
    const data = new Uint8Array(1024 * 1024 * 4).map((_, at) => (at % 4 === 3 || (at >> 2) % 2 ? 255 : 0));
    const scene = new Scene();
    const hero = scene.addSkeleton(await assets.rig('puppet.json'), { scissor: [-200, 60, 230, 400] });
    await hero.swap('torso', { width: 1024, height: 1024, data });
    scene.addSolid(80, 300, { blend: ['dst_color', 'zero'], color: '#80ff80' });
    scene.addSolid(300, 40, { blend: 'disable', color: 'red', opacity: 9 });
    return scene.draw({
      width: 150,
      height: 200,
      pixelRatio: 2,
      center: [0, 160],
      zoom: 0.5,
      background: '#345',
    });
  });
  assert.ok([webGl, cpu].every(({ data }) => data.every((byte, at) => at % 4 < 3 || byte === 255)));
});

test('small characters and sprites with mipmaps look as the CPU paints them', async () => {
  const { webGl } = await paintedByBoth(async ({ Scene }, assets) => {
    const data = new Uint8Array(201 * 151 * 4).map((_, at) => Math.imul(at * at, 2654435761) >>> 24);
    const [rig, noise] = [
      await assets.rig('puppet.json'),
      await assets.picture({ width: 201, height: 151, data }),
    ];
    const scene = new Scene();
    for (const [place, scale] of [0.5, 0.25, 0.125, 0.0625].entries()) {
      scene.addSkeleton(rig, { position: [60 + 110 * place, 100], scale });
      scene.addSprite(noise, { position: [60 + 110 * place, 50], scale, rotation: 90 * place });
    }
    for (const { texture } of scene.draw({ width: 440, height: 280 }).runs) texture.mipmaps = true;
    return scene.draw({ width: 440, height: 280, background: '#345' });
  });
  assert.ok(drawnPixels(webGl) > 10_000);
});

test('the browser gives the very bytes of a file, even under faint alpha', async () => {
  const faint = pixels(64, 4, (x, y) => [x * 4, 255 - x, 7, y]);
  const rig = {
    skeleton: { spine: '4.2.43' },
    bones: [{ name: 'b' }],
    slots: [{ name: 's', bone: 'b', attachment: 'a' }],
    skins: [{ name: 'default', attachments: { s: { a: { width: 9, height: 9 } } } }],
  };
  const texels = await page.evaluate(
    async ([file, rig]) => {
      const assets = new kit.Assets().addFile('a.png', new Uint8Array(file)).addFile('a.json', rig);
      assets.addFile('a.atlas', 'a.png\nsize: 64,4\na\nbounds: 0,0,64,4\n');
      const scene = new kit.Scene();
      scene.addSkeleton(await assets.rig('a.json', { premultipliedAlpha: false }));
      return [...scene.draw({ width: 9, height: 9 }).runs[0].texture.pixels().data];
    },
    [[...png(faint)], JSON.stringify(rig)],
  );
  const premultiplied = faint.data.map((byte, at) =>
    at % 4 === 3 ? byte : (byte * (faint.data[at | 3] + 1)) >> 8,
  );
  assert.deepEqual(texels, [...premultiplied]);
});

test('a photo is turned upright for a swap and not for a sprite, as natively', async () => {
  const jpeg = await native.render(new native.Scene().draw({ width: 16, height: 8, background: 'red' }), {
    format: 'jpeg',
  });
  const turned = Buffer.from(
    'ffe10022' + '457869660000' + '4d4d002a00000008' + '0001' + '011200030000000100060000' + '00000000',
    'hex',
  );
  const photo = [...jpeg.subarray(0, 2), ...turned, ...jpeg.subarray(2)];
  const sizes = async ({ Assets, Scene }, photo) => {
    const assets = new Assets().addFile('a.jpg', new Uint8Array(photo));
    assets.addFile('a.json', '{"version": 1, "size": [9, 9], "nodes": [{"name": "a", "image": "a.jpg"}]}');
    const { width, height } = await assets.picture('a.jpg');
    return [width, height, ...(await Scene.load(assets, 'a.json')).scene.find('a').contentSize];
  };
  assert.deepEqual(await sizes(native, photo), [8, 16, 16, 8]);
  assert.deepEqual(await page.evaluate(`(${sizes})(kit, ${JSON.stringify(photo)})`), [8, 16, 16, 8]);
});

test('a swap takes a URL, a Blob, an ImageBitmap or a canvas, and refuses a damaged file', async () => {
  const file = png(solid(8, 8, [0, 255, 0, 255]));
  const { centres, refusal } = await page.evaluate(
    async (file) => {
      const blob = new Blob([new Uint8Array(file)]);
      const bitmap = await createImageBitmap(blob);
      const canvases = [
        Object.assign(document.createElement('canvas'), { width: 8, height: 8 }),
        new OffscreenCanvas(8, 8),
      ];
      for (const canvas of canvases) canvas.getContext('2d').drawImage(bitmap, 0, 0);
      const scene = new kit.Scene();
      const hero = scene.addSkeleton(await new kit.Assets('/demo').rig('puppet.json'));
      const centres = [];
      for (const source of [URL.createObjectURL(blob), blob, bitmap, ...canvases]) {
        await hero.undress().swap('hat', source);
        centres.push(kit.paint(scene.draw({ width: 1, height: 1, fit: hero.slot('hat').bounds })).base64);
      }
      return {
        centres,
        refusal: await hero
          .swap('hat', new File([blob.slice(0, 45)], 'cut.png'))
          .catch(({ kind, file }) => [kind, file]),
      };
    },
    [...file],
  );
  assert.deepEqual(centres, Array(5).fill(btoa('\0\xff\0\xff')));
  assert.deepEqual(refusal, ['malformed', 'cut.png']);
  await assert.rejects(memoryAssets().picture(file.subarray(0, 45)), { kind: 'malformed' });
});

test("a host's own WebGL texture is painted, and uploads are freed with their textures", async () => {
  const outcome = await page.evaluate(async () => {
    const [assets, scene, view] = [new kit.Assets(), new kit.Scene(), { width: 1, height: 1 }];
    const painter = new kit.WebGlPainter(new OffscreenCanvas(1, 1));
    const frame = await assets.picture(new ImageData(2, 2));
    const sprite = scene.addSprite(frame);
    const held = [painter.paint(scene.draw(view)).textures];
    for (const used of [frame, sprite]) used.dispose();
    scene.draw(view);
    painter.freeUnused();
    held.push(painter.paint(scene.draw(view)).textures);
    painter.dispose();

    const { gl } = kit.painter;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA,
      1,
      1,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      new Uint8Array([1, 2, 3, 255]),
    );
    scene.addSprite(assets.addHostTexture('mine', { hostId: 7, width: 1, height: 1 }), { anchor: [0, 0] });
    const kinds = [];
    for (const unready of [painter, kit.painter])
      await Promise.try(() => unready.paint(scene.draw(view))).catch(({ kind }) => kinds.push(kind));
    kit.painter.setHostTexture(7, texture);
    return { held, kinds, pixel: kit.paint(scene.draw(view)).base64 };
  });
  assert.deepEqual(outcome, {
    held: [1, 0],
    kinds: ['disposed', 'invalid-argument'],
    pixel: btoa('\x01\x02\x03\xff'),
  });
});

test('painting carries on after a lost context', async () => {
  const [before, whileLost, restored] = await page.evaluate(async () => {
    const { scene, view } = await kit.Scene.load(new kit.Assets('/demo/'), 'demo.scene.json');
    const { gl } = kit.painter;
    const control = gl.getExtension('WEBGL_lose_context');
    const after = (event, act) =>
      new Promise(
        (resolve) => (gl.canvas.addEventListener(event, () => setTimeout(resolve), { once: true }), act()),
      );
    const before = kit.paint(scene.draw(view));
    await after('webglcontextlost', () => control.loseContext());
    const whileLost = kit.painter.paint(scene.draw(view));
    await after('webglcontextrestored', () => control.restoreContext());
    return [before, whileLost, kit.paint(scene.draw(view))];
  });
  assert.equal(whileLost.drawCalls, 0);
  assert.ok(drawnPixels(unpack(before)) > 100_000);
  assert.ok(restored.base64 === before.base64);
});

test(
  'the pictures of the Cocos2d-x corpus',
  { skip: !existsSync(COCOS) && 'no corpus: set MARIONET_CORPUS' },
  async (context) => {
    const scenes = readdirSync(join(COCOS, 'scenes')).filter((name) => name.endsWith('.scene.json'));
    assert.ok(scenes.length > 0);
    for (const name of scenes) {
      await context.test(name, async () => {
        const painted = await page.evaluate(async (name) => {
          const assets = new kit.Assets('/cocos/');
          const { scene, view } = await kit.Scene.load(assets, `scenes/${name}`);
          const painted = kit.paint(scene.draw(view));
          for (const used of [scene, assets]) used.dispose();
          return painted;
        }, name);
        // Decoders of these formats may rightly differ.
        const isLoose = /pvrtc|\.jp|webp/.test(readFileSync(join(COCOS, 'scenes', name), 'utf8'));
        assertAlike(
          unpack(painted),
          decodePng(readFileSync(join(COCOS, 'expected', name.replace('.scene.json', '.png')))),
          isLoose ? 12 : 4,
        );
      });
    }
  },
);
