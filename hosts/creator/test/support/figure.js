// A small Spine 3.8 skeleton, which `sp.Skeleton` can read too. It has each blend mode, a dark colour, a mesh, a
// clip, a skin and an event.

const region = (path, more) => ({ [path]: { width: 64, height: 64, ...more } });
const BLENDS = ['additive', 'multiply', 'screen'];
const turns = (...angles) => ({ rotate: angles.map((angle, index) => ({ time: index / 2, angle })) });

const cloth = {
  type: 'mesh',
  path: 'blue',
  uvs: [0, 0, 1, 0, 1, 1, 0, 1],
  triangles: [0, 1, 2, 0, 2, 3],
  vertices: [-120, 90, -40, 110, -30, 20, -130, 10],
  hull: 4,
  width: 64,
  height: 64,
};

export const skeleton = {
  skeleton: { hash: 'figure', spine: '3.8.99', x: -130, y: -100, width: 260, height: 220 },
  bones: [
    { name: 'root' },
    { name: 'arm', parent: 'root', x: 30, y: 40, length: 60 },
    { name: 'hand', parent: 'arm', x: 60 },
  ],
  slots: [
    { name: 'body', bone: 'root', attachment: 'red' },
    { name: 'cloth', bone: 'root', attachment: 'cloth' },
    { name: 'tinted', bone: 'arm', attachment: 'green', color: 'ffe080ff', dark: '2040c0' },
    ...BLENDS.map((blend) => ({ name: blend, bone: 'root', attachment: 'green', blend })),
    { name: 'hand', bone: 'hand', attachment: 'blue' },
    { name: 'clip', bone: 'root', attachment: 'clip' },
    { name: 'clipped', bone: 'arm', attachment: 'red' },
  ],
  skins: [
    {
      name: 'default',
      attachments: {
        body: { ...region('red', { scaleX: 3, scaleY: 2 }), ...region('blue') },
        cloth: { cloth },
        tinted: region('green'),
        ...Object.fromEntries(
          BLENDS.map((blend, at) => [blend, region('green', { x: 70 * at - 70, y: -50 })]),
        ),
        hand: region('blue'),
        clip: {
          clip: { type: 'clipping', end: 'clipped', vertexCount: 3, vertices: [-40, 90, 60, 90, 10, 190] },
        },
        clipped: region('red', { y: 80 }),
      },
    },
    { name: 'green', attachments: { hand: { blue: { path: 'green', width: 64, height: 64 } } } },
  ],
  events: { ping: { int: 7, string: 'hello' } },
  animations: {
    swing: { bones: { arm: turns(0, 50, 0) }, events: [{ time: 0.25, name: 'ping' }] },
    glow: {
      slots: {
        tinted: {
          twoColor: [
            { light: 'ffe080ff', dark: '2040c0' },
            { time: 1, light: '80ffffff', dark: 'c00000' },
          ],
        },
      },
    },
    droop: { bones: { arm: turns(-20, -70) } },
  },
};

const COLORS = { red: [220, 60, 40], green: [70, 200, 90], blue: [60, 90, 230] };

export const atlas = `\nfigure.png\nsize: 256,128\nformat: RGBA8888\nfilter: Linear,Linear\nrepeat: none\n${Object.keys(
  COLORS,
)
  .map(
    (name, at) =>
      `${name}\n  rotate: false\n  xy: ${2 + 68 * at}, 2\n  size: 64, 64\n  orig: 64, 64\n  offset: 0, 0\n  index: -1\n`,
  )
  .join('')}`;

/** The page's straight colour at a texel: three soft discs that darken downwards. */
export function texel(x, y) {
  const at = Math.floor(x / 68);
  const alpha = Math.min(Math.max((31 - Math.hypot(x - 68 * at - 33.5, y - 33.5)) / 6, 0), 1);
  return [...(Object.values(COLORS)[at] ?? [0, 0, 0]).map((level) => level * (1 - y / 160)), 255 * alpha];
}
