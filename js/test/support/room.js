// The dress-up page, used through real input events and judged by what it shows.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, afterEach } from 'node:test';

import { unzipSync } from 'fflate';

import { startBrowser } from './browser.js';
import { decodePng } from './pictures.js';

export const browser = await startBrowser();
const scratch = mkdtempSync(join(tmpdir(), 'marionet-'));
const pages = [];

afterEach(async () => {
  const used = pages.splice(0);
  await Promise.all(used.map((page) => page.context().close()));
  assert.deepEqual(
    used.flatMap(({ problems }) => problems),
    [],
  );
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Writes files, given by their paths, to a new folder. */
export function folderOf(files) {
  const folder = mkdtempSync(join(scratch, 'files-'));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** Runs the `marionet` program in a folder. */
export function marionet(folder, ...args) {
  const program = process.env.MARIONET_PROGRAM;
  assert.ok(program, 'set MARIONET_PROGRAM to the marionet program, or run `cargo xtask test-js`');
  execFileSync(program, args, { cwd: folder, stdio: 'pipe' });
}

/** The canvas just after its next frame has been painted. */
export async function canvasPicture(page) {
  const url = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.querySelector('canvas').toDataURL();
  });
  return decodePng(Buffer.from(url.split(',')[1], 'base64'));
}

/** How many pixels have just this colour, or with none any that is not clear, with their middle and bounds. */
export function patchOf({ width, data }, color) {
  const patch = { count: 0, x: 0, y: 0, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  const wanted = color && Buffer.from(color).readUInt32BE();
  for (let at = 0; at < data.length / 4; at++) {
    if (color ? data.readUInt32BE(4 * at) !== wanted : data[4 * at + 3] === 0) continue;
    const [x, y] = [(at % width) + 0.5, Math.floor(at / width) + 0.5];
    patch.count++;
    [patch.x, patch.left, patch.right] = [patch.x + x, Math.min(patch.left, x), Math.max(patch.right, x)];
    [patch.y, patch.top, patch.bottom] = [patch.y + y, Math.min(patch.top, y), Math.max(patch.bottom, y)];
  }
  return { ...patch, middle: [patch.x / patch.count, patch.y / patch.count] };
}

/** A fresh visitor's page, paused. It closes when the test ends. Places are in pixels from the stage's top left. */
export async function openRoom({ time = 0, ...options } = {}) {
  // Without a GPU, each frame of a button's transition is dear.
  const screen = { viewport: { width: 900, height: 500 }, reducedMotion: 'reduce' };
  const page = await browser.open(`?time=${time}`, { ...screen, ...options });
  page.setDefaultTimeout(30_000);
  pages.push(page);
  const input = await page.context().newCDPSession(page);
  const settle = () =>
    page.waitForFunction(async () => {
      await new Promise(requestAnimationFrame);
      while (document.body.ariaBusy !== 'false') await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return true;
    });
  const onPage = async (places) => {
    const { x, y } = await page.locator('#surface').boundingBox();
    return places.map(([across, down]) => ({ x: x + across, y: y + down }));
  };
  /** An action that waits for the page to finish. */
  const act =
    (action) =>
    async (...given) => {
      await action(...given);
      await settle();
    };
  const button = (name, more) => page.getByRole('button', { name, exact: true, ...more });
  await settle();

  const room = {
    page,
    button,
    press: act((name) => button(name).click()),
    pick: act((menu, label) => page.locator(menu).selectOption({ label })),
    keys: act(async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    }),
    reload: act(() => page.reload()),
    isPressed: async (name) => (await button(name).getAttribute('aria-pressed')) === 'true',
    status: () => page.getByRole('status').textContent(),
    picture: () => canvasPicture(page),
    /** The canvas as it looks over black. Unlike a PNG of it, this has its glows. */
    async overBlack() {
      const shot = await page.locator('#surface').screenshot({
        style:
          '#stage { background: #000 !important; border-radius: 0 !important } #surface { outline: 0 } #stage :not(#surface, canvas) { display: none !important }',
      });
      return decodePng(shot);
    },
    patch: async (color) => patchOf(await canvasPicture(page), color),
    count: async (color) => (await room.patch(color)).count,

    /** Drags files from the disk. Those in a folder come as that folder. */
    drop: act(async (files) => {
      const folder = folderOf(files);
      const tops = new Set(Object.keys(files).map((path) => join(folder, path.split('/')[0])));
      const data = { items: [], files: [...tops], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await input.send('Input.dispatchDragEvent', { type, x: 100, y: 150, data });
    }),
    choose: act((files) => {
      const folder = folderOf(files);
      return page.setInputFiles(
        '#files',
        Object.keys(files).map((path) => join(folder, path)),
      );
    }),

    /** The middle of a handle. */
    async handle(id) {
      const { e, f } = await page.locator(id).evaluate((handle) => {
        const { e, f } = handle.getCTM();
        return { e, f };
      });
      return [e, f];
    },
    click: act(async (place) => {
      const [{ x, y }] = await onPage([place]);
      await page.mouse.click(x, y);
    }),
    /** `meanwhile` runs before the button comes up. */
    drag: act(async (from, to, meanwhile) => {
      const [start, end] = await onPage([from, to]);
      await page.mouse.move(start.x, start.y);
      await page.mouse.down();
      await page.mouse.move(end.x, end.y, { steps: 3 });
      await meanwhile?.();
      await page.mouse.up();
    }),
    wheel: act(async (place, pixels) => {
      const [{ x, y }] = await onPage([place]);
      await page.mouse.move(x, y);
      await page.mouse.wheel(0, pixels);
    }),
    /** Each argument gives the places of all the fingers at one moment. */
    touch: act(async (...moments) => {
      for (const [at, places] of moments.entries()) {
        const touchPoints = (await onPage(places)).map((point, id) => ({ ...point, id }));
        await input.send('Input.dispatchTouchEvent', { type: at ? 'touchMove' : 'touchStart', touchPoints });
      }
      await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }),

    /** The name and bytes of what a button downloads. */
    async save(name) {
      const [download] = await Promise.all([page.waitForEvent('download'), room.press(name)]);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    },
    /** The saved outfit, and all the files that came with it. */
    async saveOutfit() {
      const { name, bytes } = await room.save('Save outfit');
      const files = name.endsWith('.zip') ? unzipSync(bytes) : { [name]: bytes };
      const outfit = JSON.parse(Buffer.from(files[name.replace(/zip$/, 'json')]));
      const pictures = outfit.items.flatMap(({ swap = [], overlay = [] }) => [...swap, ...overlay]);
      return { name, bytes, files, outfit, pictures };
    },
  };
  return room;
}
