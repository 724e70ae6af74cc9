// The chosen slot, and the settings of its chosen picture.

import type { Point, SwapOptions } from 'marionet';

import { byId, element, setEnabled, setOptions, setPressed } from '../dom.js';
import type { Actor } from '../dressing/actor.js';
import { isHidden, withHidden } from '../dressing/outfits.js';
import { withoutFolders } from '../files/library.js';
import { askForGrip, takeOff } from '../stage/keys.js';
import type { Part, Studio } from '../studio.js';

/** A number of the placing: how to read it, and what setting it changes. */
interface Field {
  read(part: Part): number;
  write(value: number, part: Part): SwapOptions;
}

const offsetOf = ({ worn }: Part): Point => worn.placing.offset ?? [0, 0];

function scaleOf({ worn }: Part): Point {
  const { scale = 1 } = worn.placing;
  return typeof scale === 'number' ? [scale, scale] : scale;
}

/** Both numbers of a pair. `unit` is what the user sees for 1. */
function pair(key: keyof SwapOptions, of: (part: Part) => Point, unit = 1): [Field, Field] {
  const field = (axis: 0 | 1): Field => ({
    read: (part) => unit * of(part)[axis],
    write: (value, part) => ({ [key]: of(part).with(axis, value / unit) }),
  });
  return [field(0), field(1)];
}

const [across, up] = pair('offset', offsetOf);
const [width, height] = pair('scale', scaleOf, 100);
const [gripX, gripY] = pair('pivot', ({ worn }) => worn.grip);
const turn: Field = { read: ({ worn }) => worn.placing.rotation ?? 0, write: (rotation) => ({ rotation }) };
const FIELDS = { across, up, turn, width, height, 'grip-x': gripX, 'grip-y': gripY };

const SHAPES: Record<string, SwapOptions> = {
  rigid: { rigid: true, extend: false },
  extend: { rigid: false, extend: true },
  'old-outline': { rigid: false, extend: false },
};

const select = (id: string) => element(`#${id}`, HTMLSelectElement);

export function wirePart(studio: Studio): void {
  const place = (change: (part: Part) => SwapOptions, step?: string) =>
    studio.run(() => {
      const { part } = studio;
      if (!part) return;
      const { actor, slot, index, worn } = part;
      actor.skeleton.placePicture(slot, index, { ...worn.placing, ...change(part) });
      actor.record(step === undefined ? {} : `${step} ${index} ${slot}`);
      studio.showsHandles = true;
    });
  const onChoice = (id: string, choose: (value: string) => void) =>
    (select(id).onchange = () => choose(select(id).value));

  onChoice('slot', (slot) =>
    studio.run(() => {
      studio.choose(studio.actor, slot);
      studio.showsHandles = true;
    }),
  );
  onChoice('layer', (index) => studio.run(() => (studio.index = Number(index))));
  onChoice('sizing', (fit) => place(() => ({ fit: fit as SwapOptions['fit'] })));
  onChoice('bone', (bone) => place(() => ({ bone: bone === '' ? undefined : bone })));
  onChoice('order', (order) => {
    const [side, slot] = order === '' ? [] : (JSON.parse(order) as [string, string]);
    place(() => ({
      before: side === 'before' ? slot : undefined,
      after: side === 'after' ? slot : undefined,
    }));
  });
  for (const [id, shape] of Object.entries(SHAPES)) byId(id).onclick = () => place(() => shape);
  for (const [id, field] of Object.entries(FIELDS)) {
    const input = element(`#${id}`, HTMLInputElement);
    input.oninput = () => {
      const value = input.valueAsNumber;
      // A size of nothing is on the way to typing 0.5.
      if (!Number.isFinite(value) || (value === 0 && [width, height].includes(field))) return;
      place((part) => field.write(value, part), id);
    };
    input.onblur = () => studio.run(() => undefined);
  }
  byId('flip').onclick = () => place((part) => width.write(-width.read(part), part));
  byId('reset').onclick = () => place(() => ({ offset: [0, 0], rotation: 0, scale: 1, pivot: undefined }));
  byId('more').onclick = () =>
    (byId('more').ariaExpanded = String(!byId('numbers').toggleAttribute('hidden')));
  byId('set-grip').onclick = () => askForGrip(studio);
  byId('take-off').onclick = () => takeOff(studio);
  byId('hide').onclick = () =>
    studio.dress((actor) =>
      actor.wear(withHidden(actor.outfit, studio.slot, !isHidden(actor.outfit, studio.slot))),
    );

  studio.onChange(() => {
    showSlot(studio);
    showPicture(studio);
  });
}

function slotNames(actor: Actor | undefined): string[] {
  return actor?.info.slots.map(({ name }) => name).sort() ?? [];
}

function showSlot({ actor, slot }: Studio): void {
  const label = (name: string) => (actor && isHidden(actor.outfit, name) ? `${name} (hidden)` : name);
  setOptions(
    select('slot'),
    slotNames(actor).map((name) => [name, label(name)]),
    slot,
  );
  setPressed(byId('hide'), actor !== undefined && isHidden(actor.outfit, slot));
  for (const id of ['slot', 'hide']) setEnabled(id, slot !== '');
}

function showPicture(studio: Studio): void {
  const { part, library, actor } = studio;
  const pictures = part?.actor.skeleton.wornPictures(part.slot) ?? [];
  const {
    rigid = false,
    extend = false,
    fit = 'contain',
    bone = '',
    before,
    after,
  } = part?.worn.placing ?? {};
  const isOnMesh = rigid || extend || (part?.worn.bends ?? false);
  for (const id of ['picture', 'numbers']) setEnabled(id, part !== undefined);
  setEnabled('shapes', isOnMesh);

  const pressed = {
    rigid,
    extend,
    'old-outline': isOnMesh && !rigid && !extend,
    'set-grip': studio.awaitsGrip,
  };
  for (const [id, isOn] of Object.entries(pressed)) setPressed(byId(id), isOn);
  byId('stage').classList.toggle('gripping', studio.awaitsGrip);

  const layers = pictures.map(
    ({ picture }, index) => [String(index), library.nameOf(picture ?? '')] as const,
  );
  setOptions(select('layer'), part ? layers : [['', 'Its own picture']], String(part?.index ?? ''));
  select('sizing').value = fit;
  const bones = actor?.info.bones.map(({ name }) => [name, name] as const) ?? [];
  setOptions(select('bone'), [['', 'the usual bone'], ...bones], bone);
  const order = (side: string, slot: string) => JSON.stringify([side, slot]);
  const beside = (side: string, words: string) =>
    slotNames(actor).map((slot) => [order(side, slot), `${words} ${slot}`] as const);
  setOptions(
    select('order'),
    [['', 'in its place'], ...beside('before', 'behind'), ...beside('after', 'in front of')],
    before === undefined ? (after === undefined ? '' : order('after', after)) : order('before', before),
  );
  for (const [id, field] of Object.entries(FIELDS)) {
    const input = element(`#${id}`, HTMLInputElement);
    if (input !== document.activeElement || studio.isHeld)
      input.value = part ? String(Math.round(10 * field.read(part)) / 10) : '';
  }
  byId('no-effect').textContent = withoutFolders(actor?.skeleton.dressWarnings.join('\n') ?? '');
}
