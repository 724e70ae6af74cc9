// Comparing pictures.

import assert from 'node:assert/strict';

import { PNG } from 'pngjs';

export const decodePng = (bytes) => PNG.sync.read(Buffer.from(bytes));

/** Straight-alpha pixels as they look over black. */
export function overBlack({ width, height, data }) {
  return {
    width,
    height,
    data: data.map((byte, at) => (at % 4 === 3 ? 255 : Math.round((byte * data[at | 3]) / 255))),
  };
}

/** How many pixels have a colour that is off by more than `levels`, and how many are not the commonest colour. */
export function difference(actual, expected, levels) {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height]);
  const counts = new Map();
  let [off, commonest] = [0, 0];
  for (let at = 0; at < expected.data.length; at += 4) {
    if (
      [0, 1, 2].some((channel) => Math.abs(actual.data[at + channel] - expected.data[at + channel]) > levels)
    )
      off++;
    const color = (expected.data[at] << 16) | (expected.data[at + 1] << 8) | expected.data[at + 2];
    counts.set(color, (counts.get(color) ?? 0) + 1);
    commonest = Math.max(commonest, counts.get(color));
  }
  return { off, drawn: expected.width * expected.height - commonest };
}

/** At most 0.3% of the drawn pixels, or 4, may be off by more than `levels`. */
export function assertAlike(actual, expected, levels = 4) {
  const { off, drawn } = difference(actual, expected, levels);
  assert.ok(
    off <= Math.max(4, 0.003 * drawn),
    `${off} of ${drawn} drawn pixels are off by more than ${levels}`,
  );
}

/** How many pixels are not the commonest colour. */
export const drawnPixels = (picture) => difference(picture, picture, 0).drawn;
