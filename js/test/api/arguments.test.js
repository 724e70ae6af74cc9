// Every argument of every call, given every kind of wrong value.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';

import * as marionet from 'marionet';

import { failure, memoryAssets, png, puppet, solid, VIEW } from '../support/marionet.js';

const { Character, Crowd, SharedPoses } = marionet;
const { Assets, DrawList, Frame, MarionetError, Rig, Scene, SceneNode, Skeleton, Sprite, Texture } = marionet;

const loop = {};
loop.self = loop;
const transferred = new ArrayBuffer(8);
structuredClone(transferred, { transfer: [transferred] });

/** No argument or option may be one of these, but for those that ask only whether it is truthy. */
const NEVER_RIGHT = [NaN, Infinity, 1n, Symbol('odd'), new Map(), Promise.resolve(), transferred];
const SELDOM_RIGHT = [
  undefined,
  null,
  true,
  -1,
  0.5,
  1e300,
  '',
  'http://[',
  '\ud83c',
  [],
  [[]],
  {},
  loop,
  Object.create(null),
  () => {},
  { length: 2 ** 40 },
];
/** And a member that is given a number which is not finite has an `error` after its next write. */
const TAKES_ANYTHING = /\.(visible|setCulling|paused|hidden) |^CrowdMember\.set.*(NaN|Infinity)$/;

const MESH = { positions: [0, 0, 1, 0, 0, 1], texels: [0, 0, 1, 0, 0, 1], indices: [0, 1, 2] };
const ITEM = {
  name: 'a',
  skins: ['wizard'],
  swap: [{ slot: 'hat', picture: 'hat-top.png', scale: 2 }],
  dye: { cape: 'red' },
};
const LAYOUT = { stride: 12, position: 0, color: 8, indexBits: 16 };
const PLACING = { attachment: 'cap', fit: 'cover', offset: [1, 2], rotation: 3, scale: 2 };
const PLAYING = { track: 0, loop: true, speed: 1, easing: 'smooth', delay: 0, range: [0, 1], weight: 1 };

/** Each class's object, and right arguments for each of its methods and setters. */
async function rightCalls() {
  const { assets, scene, rig, hero } = await puppet();
  const [hat, group] = [assets.frame('hat-top.png'), scene.addGroup()];
  const sprite = scene.addSprite(hat, { name: 'hat' });
  hero.overlay('badge', hat);
  const list = new Scene().draw(VIEW);
  const node = {
    name: 'a',
    position: [1, 2],
    scale: 2,
    z: 1,
    color: [1, 2, 3],
    opacity: 9,
    scissor: [0, 0, 1, 1],
    material: 1,
  };
  const [bare, crowd] = [await assets.rig('puppet.json', { withoutPixels: true }), new Crowd(LAYOUT)];
  const member = crowd.add(new Character(rig));
  const placed = { ...node, parent: group };
  return [
    [
      '',
      marionet,
      {
        init: [{}],
        ...(marionet.render && {
          render: [
            list,
            {
              format: 'jpeg',
              quality: 9,
              signal: new AbortController().signal,
              pixelBudget: 1e9,
              limits: { canvasSide: 999 },
            },
          ],
        }),
      },
    ],
    [
      '',
      { Assets: (...args) => new Assets(...args), load: (...args) => Scene.load(...args) },
      {
        Assets: [
          'http://127.0.0.1/',
          {
            limits: { count: 9, memoryBytes: 9 },
            confined: true,
            cacheBytes: 1,
            separateAlpha: 'below',
            cczKey: '0'.repeat(32),
          },
        ],
        load: [assets, 'demo.scene.json'],
      },
    ],
    [
      Assets,
      assets,
      {
        addFile: ['a.png', png(solid(1, 1))],
        removeFile: ['b.png'],
        identify: ['a.png'],
        rig: ['puppet.json', { atlas: 'puppet.atlas', allowMissing: false }],
        removeAtlas: ['stage.plist'],
        loadAtlas: ['props.plist'],
        frame: ['hat-top.png'],
        hasFrame: ['a'],
        addFrame: ['a', hat],
        removeFrame: ['a'],
        picture: [solid(1, 1)],
        addHostTexture: ['host', { hostId: 1, width: 1, height: 1, premultiplied: true }],
        rigSync: ['puppet.json', { withoutPixels: true }],
        loadAtlasSync: ['props.plist'],
        addTexture: ['b', hat],
        removeTexture: ['b'],
        reloadTexture: ['props.png'],
        loadAnimations: ['nothing'],
        animation: ['nothing'],
      },
    ],
    [Frame, hat, { withRect: [[0, 0, 1, 1], false, { trim: [0, 0], sourceSize: [2, 2] }] }],
    [
      '',
      {
        Character: (of) => new Character(of),
        Crowd: (layout) => new Crowd(layout),
        SharedPoses: (rate) => new SharedPoses(rate),
        fromHost: Frame.fromHost,
      },
      {
        Character: [rig],
        Crowd: [LAYOUT],
        SharedPoses: [30],
        fromHost: [{ width: 1, height: 1, premultiplied: true, name: 'a' }],
      },
    ],
    [
      Rig,
      bare,
      { bindPage: [bare.pages[0], { premultiplied: true }], boneIndex: ['head'], slotIndex: ['hat'] },
    ],
    [
      Crowd,
      crowd,
      { add: [new Character(rig)], remove: [crowd.add(new Character(rig))], update: [0], advance: [0] },
    ],
    [
      member.constructor,
      member,
      {
        setTransform: [1, 0, 0, 1, 0, 0],
        setDepth: [0, 0, 0],
        setTint: [1, 1, 1, 1],
        indexBase: [0],
        paused: [false],
        hidden: [false],
      },
    ],
    [Texture, hat.texture, { filter: ['linear'], mipmaps: [true], pixels: [0] }],
    [DrawList, list, { toScene: [1, 2] }],
    [
      Scene,
      scene,
      {
        addSkeleton: [rig, placed],
        addSprite: [hat, { ...placed, polygon: { epsilon: 9 }, blend: ['one', 'one'], insets: [1, 1, 1, 1] }],
        addSolid: [1, 1, placed],
        addGroup: [placed],
        addBatch: [hat, placed],
        find: ['hat', Sprite],
        pick: [1, 2],
        advance: [0],
        fastForward: [0],
        draw: [{ ...VIEW, pixelRatio: 1, background: 'red', zoom: 1 }, { bones: false }],
        contentScale: [1],
        setCulling: [true],
      },
    ],
    [
      SceneNode,
      sprite,
      {
        set: [{ ...node, name: 'hat' }],
        setPosition: [1, 2],
        setScale: [1, 2],
        x: [1],
        y: [1],
        rotation: [1],
        scaleX: [1],
        scaleY: [1],
        opacity: [1],
        z: [1],
        visible: [true],
        moveTo: [group],
        toLocal: [1, 2],
        contains: [1, 2],
      },
    ],
    [
      Sprite,
      sprite,
      {
        setFrame: [hat],
        setMesh: [MESH],
        play: [[hat], { delay: 1, loop: 2, restore: true }],
        on: ['end', () => {}],
      },
    ],
    [
      Skeleton,
      hero,
      {
        play: ['walk', PLAYING],
        queue: ['walk', PLAYING],
        adjust: [PLAYING],
        fadeOut: [1, { track: 0, delay: 0 }],
        stop: [0],
        playing: [0],
        setFade: [1, { from: 'walk', to: 'jump' }],
        speed: [1],
        advance: [0],
        fastForward: [0],
        on: ['end', () => {}],
        setSkins: ['wizard'],
        slot: ['hat'],
        setAttachment: ['hat', 'cap'],
        setSlotColor: ['hat', 'red'],
        bone: ['head'],
        setBone: ['head', { position: [1, 2], rotation: 1 }],
        pinBone: ['head', [1, 2]],
        setConstraintMix: [rig.info.constraints[0].name, 1],
        setSliderTime: ['nothing', 1],
        setPhysics: [{ mode: 'off', wind: [1, 0] }],
        pushPhysics: [1, 2],
        hitBox: [1, 2],
        hitPicture: [1, 2],
        swap: ['hat', 'hat-top.png', PLACING],
        unswap: ['hat', 'cap'],
        overlay: ['hat', hat, PLACING],
        canSwap: ['hat'],
        wornPictures: ['hat'],
        adjustPicture: ['badge', 0, { grip: [1, 2], scale: 1, turn: 3, move: [1, 2] }],
        placePicture: ['badge', 0, { rigid: true, bone: 'head', pivot: [1, 2], after: 'face', box: [3, 4] }],
        removePicture: ['badge', 0],
        removeOverlays: ['hat'],
        dye: ['hat', 'red'],
        hide: ['hat'],
        unhide: ['hat'],
        wear: [{ version: 1, items: [ITEM] }],
        putOn: [ITEM],
        wearSync: [{ items: [ITEM] }],
        putOnSync: [ITEM],
        changeSkins: ['wizard'],
        sharePoses: [null],
        currentEntry: [0],
        adjustEntry: ['nothing', { speed: 1 }],
        takeOff: ['a'],
        borrowAttachment: ['hat', rig, 'cap', { slot: 'hat', insteadOf: 'cap' }],
        borrowSlots: [rig, { slots: ['hat', { slot: 'hair', from: 'face' }], rotation: 1 }],
        borrowSkin: [rig, 'nothing'],
      },
    ],
  ];
}

/** Copies of `right` with `wrong` in the place of one of its parts, at any depth, and where that is. */
function* spoiled(right, wrong) {
  if (!Array.isArray(right) && right?.constructor !== Object) return;
  for (const [key, part] of Object.entries(right)) {
    const replace = (value) =>
      Object.assign(Array.isArray(right) ? [...right] : { ...right }, { [key]: value });
    yield [`.${key}`, replace(wrong)];
    for (const [place, inner] of spoiled(part, wrong)) yield [`.${key}${place}`, replace(inner)];
  }
}

test('a wrong argument throws a MarionetError that blames the caller, in every call', async () => {
  const faults = [];
  for (const [kind, object, calls] of await rightCalls()) {
    for (const [name, right] of Object.entries(calls)) {
      const call = async (args) =>
        typeof object[name] === 'function' ? object[name](...args) : (object[name] = args[0]);
      if (!right.some((value) => value === 'nothing')) await call(right);
      for (const wrong of [...NEVER_RIGHT, ...SELDOM_RIGHT]) {
        for (const [place, args] of spoiled(right, wrong)) {
          const label = `${kind.name ?? ''}.${name} ${place} = ${inspect(wrong)}`;
          const error = await call(args).then(
            () => undefined,
            (error) => error,
          );
          const mayPass = !NEVER_RIGHT.includes(wrong) || TAKES_ANYTHING.test(label);
          const isRight = error ? error instanceof MarionetError && error.isBadInput : mayPass;
          if (!isRight) faults.push(`${label}: ${error ?? 'was taken'}`);
        }
      }
    }
  }
  assert.deepEqual(faults, []);
});

test('that list has every method and setter that takes an argument', async () => {
  const INTERNAL = 'constructor load nodeFor forget own started place dress takeResults moveTo'.split(' ');
  for (const [{ prototype }, , calls] of await rightCalls()) {
    for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype ?? {}))) {
      const takesOne = set || /^[^(]*\([^)]/.test(value ?? '');
      assert.ok(!takesOne || name in calls || INTERNAL.includes(name), name);
    }
  }
});

test('the error names the argument and what was found', async () => {
  const { hero } = await puppet();
  assert.throws(() => hero.set({ opacity: 1n }), { message: 'options.opacity: expected a number, found 1n' });
  assert.throws(() => hero.stop(NaN), { message: 'track: expected a number, found NaN' });
  assert.throws(() => hero.on('end'), { message: 'listener: expected a function, found undefined' });
  assert.throws(() => memoryAssets({ limits: { count: -1 } }), {
    message: 'options.limits.count: expected 0 or more, found -1',
  });
  assert.throws(() => memoryAssets({ fetch: 'GET' }), failure('invalid-argument', /^options\.fetch/));
  assert.throws(
    () => memoryAssets({ decodeImage: {} }),
    failure('invalid-argument', /^options\.decodeImage/),
  );
  await assert.rejects(hero.putOn(null), { message: 'item: expected an object, found null' });
  await assert.rejects(hero.wear({ items: [{ name: 'a', hide: 5 }] }), {
    kind: 'invalid-argument',
    place: 'items[0].hide',
  });
  for (const Class of [Frame, Rig, DrawList, SceneNode, Skeleton])
    assert.throws(() => new Class(), failure('invalid-argument', /`new`/));
});

test('numbers may be text, names may be numbers, and options apply in their order', () => {
  const scene = new Scene();
  const node = scene.addGroup({ name: 7, rotation: ' 0.1 ', visible: 0, anchor: [0.1, 0] });
  assert.deepEqual(
    [node.name, node.rotation, node.visible, node.anchor],
    ['7', Math.fround(0.1), false, [0.1, 0]],
  );
  const [fit, zoom] = [{ fit: [0, 0, 1, 1] }, { zoom: 2 }];
  const scale = (...parts) => scene.draw(Object.assign({ width: 8, height: 8 }, ...parts)).toPixels[0];
  assert.deepEqual([scale(fit, zoom), scale(zoom, fit)], [2, 8]);
});
