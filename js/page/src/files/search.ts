// Finds the files that one file asks for, and notes which they were.

import type { Library, StoredFile } from './library.js';
import { endAlike, folderOf } from './paths.js';

export interface Reach {
  /** Whether files of other drops count. */
  readonly wide?: boolean;
  /** Whether the only Spine atlas of a folder stands for one of any name, as it does on a disk. */
  readonly anyAtlas?: boolean;
}

export function isSpineAtlas({ kind, path }: StoredFile): boolean {
  return kind === 'atlas' && /\.atlas(\.txt|\.bytes)?$/i.test(path);
}

export class Search {
  readonly uses = new Map<string, number>();
  /** The files that it found, in order. */
  readonly found: StoredFile[] = [];
  readonly #files: readonly StoredFile[];
  /** The ids of the files of each atlas and skeleton that has loaded. */
  readonly #owners: readonly ReadonlySet<number>[];
  readonly #home: StoredFile;
  readonly #reach: Reach;

  constructor(library: Library, home: StoredFile, reach: Reach) {
    const all = [...library.files.values()].reverse();
    this.#files = reach.wide ? all : all.filter(({ drop }) => drop === home.drop);
    this.#owners = library.sources('atlas', 'skeleton').map(({ uses }) => new Set(uses.values()));
    this.#home = home;
    this.#reach = reach;
    this.take(home.path, home);
  }

  take(path: string, file: StoredFile): StoredFile {
    this.uses.set(path, file.id);
    if (!this.found.includes(file)) this.found.push(file);
    return file;
  }

  /** From the file's own drop, or else one that has given it something, or else the latest. */
  find(path: string): StoredFile | undefined {
    const known = this.found.find(({ id }) => id === this.uses.get(path));
    if (known) return known;
    const isNear = (file: StoredFile) => this.found.some(({ drop }) => drop === file.drop);
    const ownersOf = ({ id }: StoredFile) => this.#owners.filter((files) => files.has(id));
    const isKnownPart = (file: StoredFile) =>
      ownersOf(file).some((files) => this.found.some(({ id }) => files.has(id)));
    // Half of all pages are called `skeleton.png`, so one that has its atlas is not given to another.
    const isFree = (file: StoredFile) =>
      isNear(file) || isKnownPart(file) || file.kind !== 'texture' || ownersOf(file).length === 0;
    const rank = (file: StoredFile) =>
      [file.drop === this.#home.drop, isKnownPart(file), isNear(file), file.path === path].reduce(
        (sum, holds) => 2 * sum + Number(holds),
        0,
      );
    const [best = this.#onlyAtlas(path)] = this.#files
      .filter((file) => endAlike(file.path, path) && isFree(file))
      .sort((one, other) => rank(other) - rank(one));
    return best && this.take(path, best);
  }

  #onlyAtlas(path: string): StoredFile | undefined {
    if (!this.#reach.anyAtlas || !path.endsWith('.atlas')) return undefined;
    const [only, second] = this.#files.filter(
      (file) => isSpineAtlas(file) && file.drop === this.#home.drop && folderOf(file.path) === folderOf(path),
    );
    return second ? undefined : only;
  }
}
