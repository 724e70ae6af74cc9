// What `npm pack` makes, installed in an empty folder.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { build } from 'vite';

import { startBrowser } from './support/browser.js';
import { DEMO } from './support/marionet.js';
import { assertAlike, decodePng, drawnPixels } from './support/pictures.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'marionet-'));
const run = (program, ...args) =>
  execFileSync(program, args, {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
    shell: process.platform === 'win32',
  });

const FILES = {
  'package.json': '{ "type": "module" }',
  'game.js': `
    import { Assets, init, Scene } from 'marionet';
    await init();
    export async function draw(base) {
      const assets = new Assets(base);
      const scene = new Scene();
      const hero = scene.addSkeleton(await assets.rig('puppet.json'), { position: [160, 20] });
      await hero.play('walk').swap('hat', 'props.plist#hat-pirate.png');
      scene.advance(0.25);
      return scene.draw({ width: 320, height: 400, background: '#234' });
    }`,
  'server.js': `
    import { render } from 'marionet';
    import { draw } from './game.js';
    process.stdout.write(await render(await draw('public/art')));`,
  'index.html': `<canvas></canvas><script type="module">
    import { WebGlPainter } from 'marionet';
    import { draw } from './game.js';
    const canvas = document.querySelector('canvas');
    new WebGlPainter(canvas).paint(await draw('art'));
    window.picture = canvas.toDataURL();
    </script>`,
  'typed.ts': `
    import { Assets, Scene, Skeleton, WebGlPainter, type View } from 'marionet';
    const { scene } = await Scene.load(new Assets('art'), 'demo.scene.json');
    const view: View = { width: 9, height: 9 };
    const hero = scene.find('star', Skeleton);
    hero.on('event', (event) => event.name.length);
    await hero.swap('hat', document.createElement('canvas'), { fit: 'cover' });
    // @ts-expect-error There is no such option.
    hero.play('walk', { looop: true });
    new WebGlPainter(document.createElement('canvas')).paint(scene.draw(view));`,
};

for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
cpSync(DEMO, join(root, 'public/art'), { recursive: true });
const tarball = String(run('npm', 'pack', '--silent', here('..'))).trim();
run('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`);

const VITES = await Promise.all(['vite', 'vite7', 'vite6'].map((name) => import(name)));
const browser = await startBrowser({ '/built/': join(root, 'dist') });
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

const fromNode = () => decodePng(run(process.execPath, 'server.js'));

async function assertPaintsAsNode(address) {
  const page = await browser.open(address);
  const url = await (await page.waitForFunction(() => window.picture)).jsonValue();
  assertAlike(decodePng(Buffer.from(url.split(',')[1], 'base64')), fromNode());
  assert.deepEqual(page.problems, []);
}

test('it renders from Node', () => {
  const picture = fromNode();
  assert.ok(drawnPixels(picture) > 20_000);
});

for (const [{ createServer, version }, settings] of [
  ...VITES.map((vite) => [vite]),
  [VITES[1], { base: '/game/', cacheDir: '.cache' }],
]) {
  const name = `the same script paints the same in the development server of Vite ${version}`;
  test(settings ? `${name}, with a base and a cache folder` : name, async (context) => {
    rmSync(join(root, 'node_modules/.vite'), { recursive: true, force: true });
    const server = await createServer({
      root,
      logLevel: 'warn',
      server: { host: '127.0.0.1', port: 0 },
      ...settings,
    });
    context.after(() => server.close());
    await server.listen();
    await assertPaintsAsNode(server.resolvedUrls.local[0]);
  });
}

test('and in a Vite build', async () => {
  await build({ root, base: './', logLevel: 'warn' });
  await assertPaintsAsNode('built/');
});

test('its types hold in a strict browser project', () => {
  const flags = '--strict --noEmit --target es2022 --module preserve --lib es2022,dom'.split(' ');
  execFileSync(process.execPath, [here('../node_modules/typescript/bin/tsc'), ...flags, 'typed.ts'], {
    cwd: root,
    stdio: 'inherit',
  });
});
