// An outfit as files that work anywhere.

import { strToU8, zipSync } from 'fflate';
import type { Outfit } from 'marionet';

import { withKeys } from '../dressing/outfits.js';
import type { Library, Source } from './library.js';
import { folderOf, freeName, safeName } from './paths.js';

/** What files about a character are called: its name without folders or endings. */
export function stemOf(name: string): string {
  return (
    safeName(name.replace(/\.(json|skel|bytes|txt)(?=\.|$)/gi, '').toLowerCase()).replace(/^\.+/, '') ||
    'character'
  );
}

/** The outfit file alone if it names no other, or else a zip of it and a folder with all that it names. */
export function packOutfit(library: Library, outfit: Outfit, stem: string): File {
  const files: Record<string, Uint8Array> = {};
  const places = new Map<Source, string>();
  const top = `${stem}-pictures/`;

  /** Copies a source's files, and gives the path of the main one. */
  function place(source: Source): string {
    const name = freeName(
      source.kind === 'picture' ? source.name : safeName(source.name.replace(/\.[^.]*$/, '')),
      [...places.values()].map((path) => path.slice(top.length).split('/')[0] ?? ''),
    );
    const home = folderOf(source.path);
    const start = [...source.uses.keys()].every((path) => path.startsWith(home)) ? home.length : 0;
    const pathOf = (path: string) =>
      top + (source.kind === 'picture' ? name : `${name}/${path.slice(start)}`);
    for (const [path, id] of source.uses) files[pathOf(path)] = library.file(id)?.bytes ?? new Uint8Array();
    places.set(source, pathOf(source.path));
    return pathOf(source.path);
  }

  const portable = withKeys(outfit, (key) => {
    const [source, rest = ''] = library.split(key) ?? [];
    return source ? (places.get(source) ?? place(source)) + rest.slice(source.path.length) : key;
  });
  const [name, text] = [`${stem}.outfit.json`, `${JSON.stringify(portable, null, 2)}\n`];
  if (places.size === 0) return new File([text], name, { type: 'application/json' });
  // Pictures are compressed already.
  const zip = zipSync({ [name]: strToU8(text), ...files }, { level: 0 });
  return new File([zip], `${stem}.outfit.zip`, { type: 'application/zip' });
}

export function download(file: File): void {
  const MS_TO_START = 60_000;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MS_TO_START);
}
