// Changes to an outfit. Each touches one aspect of one slot, whichever items hold it, and leaves the rest.

import type { Color, Item, ItemSwap, Outfit } from 'marionet';

import { freeName } from '../files/paths.js';

const SKINS = 'skins';

export function skinsOf({ items }: Outfit): string[] {
  return items.flatMap((item) => item.skins ?? []);
}

export function withSkins(outfit: Outfit, skins: readonly string[]): Outfit {
  const { items } = edited(outfit, (item) => ({ ...item, skins: [] }));
  return skins.length === 0 ? { items } : { items: [{ name: nameAmong(items, SKINS), skins }, ...items] };
}

export function dyeOf({ items }: Outfit, slot: string): Color | undefined {
  return items.findLast(({ dye = {} }) => Object.hasOwn(dye, slot))?.dye?.[slot];
}

export function withDye(outfit: Outfit, slot: string, color: Color | undefined): Outfit {
  const undyed = edited(outfit, (item) => ({
    ...item,
    dye: Object.fromEntries(Object.entries(item.dye ?? {}).filter(([name]) => name !== slot)),
  }));
  return color === undefined ? undyed : withItem(undyed, { name: `${slot} dye`, dye: { [slot]: color } });
}

export function isHidden({ items }: Outfit, slot: string): boolean {
  const last = items.findLast(({ hide = [], show = [] }) => hide.includes(slot) || show.includes(slot));
  return last !== undefined && !last.show?.includes(slot);
}

export function withHidden(outfit: Outfit, slot: string, hidden: boolean): Outfit {
  const others = (slots: readonly string[] = []) => slots.filter((name) => name !== slot);
  const shown = edited(outfit, (item) => ({ ...item, hide: others(item.hide), show: others(item.show) }));
  return hidden ? withItem(shown, { name: `${slot} hidden`, hide: [slot] }) : shown;
}

/** Without the slot's swaps, or its overlays. */
export function withoutPictures(outfit: Outfit, slot: string, list: 'swap' | 'overlay'): Outfit {
  return edited(outfit, (item) => ({ ...item, [list]: item[list]?.filter((entry) => entry.slot !== slot) }));
}

export function withPicture(outfit: Outfit, list: 'swap' | 'overlay', entry: ItemSwap): Outfit {
  return withItem(outfit, { name: entry.slot, [list]: [entry] });
}

export function withItem({ items }: Outfit, item: Item): Outfit {
  return { items: [...items, { ...item, name: nameAmong(items, item.name) }] };
}

/** What a key of an outfit names. */
export type KeyKind = 'picture' | 'rig' | 'atlas';

/**
 * With every key that names a file replaced. The outfit may be any JSON: what has the wrong shape is left for the
 * library to refuse.
 */
export function withKeys(outfit: Outfit, rename: (key: string, kind: KeyKind) => string): Outfit {
  const KINDS = {
    picture: 'picture',
    image: 'picture',
    frame: 'picture',
    rig: 'rig',
    atlas: 'atlas',
  } as const;
  const copy = structuredClone(outfit);
  const lists = ['swap', 'overlay', 'borrow'];
  const entries = objectsIn(copy.items).flatMap((item) => lists.flatMap((list) => objectsIn(item[list])));
  for (const entry of entries) {
    for (const [member, kind] of Object.entries(KINDS)) {
      const key = entry[member];
      if (typeof key === 'string') entry[member] = rename(key, kind);
    }
  }
  return copy;
}

export function keysOf(outfit: Outfit): Map<string, KeyKind> {
  const keys = new Map<string, KeyKind>();
  withKeys(outfit, (key, kind) => (keys.set(key, kind), key));
  return keys;
}

function objectsIn(list: unknown): Record<string, unknown>[] {
  const isObject = (value: unknown): value is Record<string, unknown> => value instanceof Object;
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** Empty lists go, and so do items with nothing left in them. */
function edited({ items }: Outfit, edit: (item: Item) => Item): Outfit {
  const isSomething = ([key, value]: [string, unknown]) =>
    key === 'name' || (value instanceof Object && Object.keys(value).length > 0);
  const members = items.map((item) => Object.entries(edit(item)).filter(isSomething));
  return {
    items: members
      .filter(({ length }) => length > 1)
      .map((kept) => Object.fromEntries(kept) as unknown as Item),
  };
}

function nameAmong(items: readonly Item[], wish: string): string {
  return freeName(
    wish,
    items.map(({ name }) => name),
  );
}
