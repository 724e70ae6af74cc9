// Headless Chromium, and pages on the project's own server.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

import { serve } from '../../server/server.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? [...onPath, MAC_CHROME].find(existsSync);
  if (found) return found;
  throw new Error(
    'the browser tests need Chromium or Chrome: put it on the PATH, or set CHROMIUM to its path',
  );
}

/** `folders` is as for `serve`. */
export async function startBrowser(folders) {
  // Chromium's own software WebGL snaps vertices to 1/16 pixel, where GPUs and Mesa's have 1/256.
  const onMesa = process.platform === 'linux' ? ['--use-angle=gl-egl'] : [];
  const args = [...onMesa, '--ignore-gpu-blocklist', '--disable-quic'];
  const env = { ...process.env, LIBGL_ALWAYS_SOFTWARE: '1' };
  const browser = await chromium.launch({ executablePath: findChromium(), args, env });
  const server = await serve({ folders });
  return {
    url: server.url,
    /** The page's `problems` lists its uncaught errors and WebGL's complaints. */
    async open(address, options = {}) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
      page.setDefaultTimeout(120_000);
      page.problems = [];
      page.on('pageerror', (error) => page.problems.push(error.message));
      page.on(
        'console',
        (message) =>
          /INVALID_(VALUE|ENUM|OPERATION)/.test(message.text()) && page.problems.push(message.text()),
      );
      await page.goto(new URL(address, server.url).href);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
