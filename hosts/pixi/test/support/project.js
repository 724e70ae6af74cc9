// A new Vite project in an empty folder, with what `npm pack` makes of our two packages.

import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import * as vite from 'vite';

export const PEER = '@esotericsoftware/spine-pixi-v8';

export const inCheckout = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

/** `others` are further packages, which come at the versions of our lock file. */
export function newProject(others = []) {
  const root = mkdtempSync(join(tmpdir(), 'marionet-pixi-'));
  process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  const npm = (...args) =>
    execFileSync('npm', [...args, '--loglevel=error'], {
      cwd: root,
      stdio: ['ignore', 'pipe', 'inherit'],
      shell: process.platform === 'win32',
      encoding: 'utf8',
    });
  const project = {
    root,
    write(path, content) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    },
    copy: (from, to) => cpSync(from, join(root, to), { recursive: true }),
    /** Builds these pages into `dist/`, which it returns. */
    async build(...pages) {
      const input = pages.map((page) => join(root, page));
      const build = { minify: false, chunkSizeWarningLimit: Infinity, rolldownOptions: { input } };
      await vite.build({ root, base: './', logLevel: 'error', build });
      return join(root, 'dist');
    },
    /** Starts Vite's development server. */
    async serve() {
      const server = await vite.createServer({ root, logLevel: 'warn', server: { host: '127.0.0.1' } });
      await server.listen();
      return { url: server.resolvedUrls.local[0], close: () => server.close() };
    },
  };

  const { packages } = JSON.parse(readFileSync(inCheckout('hosts/pixi/package-lock.json')));
  const locked = ['pixi.js', ...others].map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  const pack = (folder) => `./${npm('pack', inCheckout(folder)).trim().split('\n').at(-1)}`;
  project.write('package.json', '{ "type": "module" }');
  npm('install', '--prefer-offline', '--no-audit', '--no-fund', pack('js'), pack('hosts/pixi'), ...locked);
  project.copy(inCheckout('crates/marionet/demo'), 'public/art');
  project.copy(inCheckout('art/props'), 'public/props');
  return project;
}

/** Adds `stage.html`, which has both runtimes and the helpers of `stage.js`. */
export function addStage(project) {
  project.copy(inCheckout('hosts/pixi/test/support/stage.js'), 'stage.js');
  project.write('stage.html', '<script type="module" src="stage.js"></script>');
}
