// Small files that the tests make.

import { crc32 } from 'node:zlib';

/** EXIF data with one tag: the orientation, from 1 to 8. */
function exif(orientation) {
  return Buffer.from(
    '4d4d002a00000008' + '0001' + `0112000300000001000${orientation}0000` + '00000000',
    'hex',
  );
}

function word(number, write = 'writeUInt32BE') {
  const bytes = Buffer.alloc(4);
  bytes[write](number);
  return bytes;
}

/** The PNG with another chunk after its header. */
export function withChunk(png, tag, content) {
  const chunk = Buffer.concat([Buffer.from(tag), content]);
  return Buffer.concat([
    png.subarray(0, 33),
    word(content.length),
    chunk,
    word(crc32(chunk)),
    png.subarray(33),
  ]);
}

export const withGamma = (png, gamma) => withChunk(png, 'gAMA', word(100_000 * gamma));

/** Each gives a plain file of its format an EXIF orientation. */
export const withOrientation = {
  png: (file, orientation) => withChunk(file, 'eXIf', exif(orientation)),
  jpeg(file, orientation) {
    const segment = Buffer.concat([Buffer.from('Exif\0\0'), exif(orientation)]);
    const marker = Buffer.from([0xff, 0xe1, 0, 2 + segment.length]);
    return Buffer.concat([file.subarray(0, 2), marker, segment, file.subarray(2)]);
  },
  webp(file, orientation, { width, height }) {
    const chunk = (tag, content) =>
      Buffer.concat([Buffer.from(tag), word(content.length, 'writeUInt32LE'), content]);
    const header = chunk('VP8X', Buffer.from([0x08, 0, 0, 0, width - 1, 0, 0, height - 1, 0, 0]));
    const picture = file.subarray(file.indexOf('VP8L'));
    return chunk(
      'RIFF',
      Buffer.concat([Buffer.from('WEBP'), header, picture, chunk('EXIF', exif(orientation))]),
    );
  },
};

/** A skeleton with a slot for each of `regions`, which shows it 8 by 8. `slot` and `more` add to the file. */
export function skeletonFile(regions, slot = {}, more = {}) {
  const attachments = Object.fromEntries(regions.map((name) => [name, { [name]: { width: 8, height: 8 } }]));
  return JSON.stringify({
    skeleton: { spine: '4.2.43' },
    bones: [{ name: 'root' }],
    slots: regions.map((name) => ({ name, bone: 'root', attachment: name, ...slot })),
    skins: [{ name: 'default', attachments }],
    ...more,
  });
}

/** A Spine atlas with one page for each of `regions`, which has the region's name and is all of it. */
export function atlasFile(regions, side = 2) {
  return regions
    .map(
      (name) =>
        `${name}.png\nsize: ${side},${side}\nfilter: Linear,Linear\n${name}\nbounds: 0,0,${side},${side}\n`,
    )
    .join('\n');
}

export const sceneFile = (nodes, more) => JSON.stringify({ version: 1, size: [8, 8], nodes, ...more });
