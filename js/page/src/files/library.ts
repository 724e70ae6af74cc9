// Every file that the page has, and what has been made of them. Nothing in it is ever replaced: each character,
// atlas and picture has a folder of its own, `@ID/`, so two files of one name never meet.

import { Assets, type AssetKind, type AssetOptions, type Outfit, type RigOptions } from 'marionet';

import { baseName, freeName, tidy } from './paths.js';

export interface StoredFile {
  readonly id: number;
  /** Shared by the files that came together. */
  readonly drop: number;
  readonly path: string;
  readonly kind: AssetKind;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** For each path that a load asked for, the id of the file that answered. */
export type Uses = ReadonlyMap<string, number>;

/** A file that has loaded, with all that it needs. */
export interface Source {
  readonly id: number;
  readonly kind: 'scene' | 'skeleton' | 'atlas' | 'picture' | 'outfit';
  /** What the user sees. No two are the same. */
  readonly name: string;
  readonly path: string;
  readonly uses: Uses;
  /** Of a skeleton. */
  readonly options?: RigOptions;
  /** Of an atlas. */
  readonly frames?: readonly string[];
  /** The one of an outfit file, or what each of a scene's skeletons wears, with the library's keys. */
  readonly outfits?: readonly Outfit[];
}

/** A file that lacks another, and is tried again after each drop. */
export interface Waiting {
  readonly file: number;
  readonly uses: Uses;
  readonly problem: string;
}

export interface Catalog {
  readonly sources: Source[];
  waiting: Waiting[];
  lastId: number;
}

const MOUNTED = /^@(\d+)\/(.*)$/s;
/** Ids up to this one are the demo's. */
const LAST_BUILT_IN = 100;

export class Library {
  readonly files = new Map<number, StoredFile>();
  readonly builtIn: readonly Source[];
  readonly #builtInFiles: ReadonlyMap<number, StoredFile>;
  catalog: Catalog = { sources: [], waiting: [], lastId: LAST_BUILT_IN };

  constructor(builtIn: readonly Source[], files: readonly StoredFile[]) {
    this.builtIn = builtIn;
    this.#builtInFiles = new Map(files.map((file) => [file.id, file]));
  }

  /** The user's own, oldest first. */
  sources(...kinds: Source['kind'][]): Source[] {
    return this.catalog.sources.filter(({ kind }) => kinds.includes(kind));
  }

  source(id: number): Source | undefined {
    return [...this.builtIn, ...this.catalog.sources].find((source) => source.id === id);
  }

  file(id: number | undefined): StoredFile | undefined {
    return id === undefined ? undefined : (this.files.get(id) ?? this.#builtInFiles.get(id));
  }

  newId(): number {
    return ++this.catalog.lastId;
  }

  addFile(fresh: Omit<StoredFile, 'id'>): StoredFile {
    const file = { ...fresh, id: this.newId() };
    this.files.set(file.id, file);
    return file;
  }

  /** Gives the source that is there already, if it has the same name and bytes. */
  addSource(fresh: Omit<Source, 'id' | 'name'>): Source {
    const all = [...this.builtIn, ...this.catalog.sources];
    const twin = all.find((source) => this.#areTwins(source, fresh));
    if (twin) return twin;
    const taken = [...all.map(({ name }) => name), ...this.builtIn.flatMap(({ frames = [] }) => frames)];
    const source = { ...fresh, id: this.newId(), name: freeName(baseName(fresh.path), taken) };
    this.catalog.sources.push(source);
    return source;
  }

  /** The ids of the files that sources of these kinds are made of. */
  usedBy(...kinds: Source['kind'][]): Set<number> {
    return new Set(this.sources(...kinds).flatMap(({ uses }) => [...uses.values()]));
  }

  /** The pictures that are no atlas's page. */
  loosePictures(): Source[] {
    const pages = this.usedBy('atlas', 'skeleton');
    return this.sources('picture').filter(({ uses, path }) => !pages.has(uses.get(path) ?? 0));
  }

  /** Frees the files that nothing uses. What came with a waiting file may yet be needed. */
  sweep(damaged: ReadonlySet<number> = new Set()): void {
    const { sources, waiting } = this.catalog;
    const idsIn = (users: readonly { uses: Uses }[]) =>
      new Set(users.flatMap(({ uses }) => [...uses.values()]));
    const [used, awaited] = [idsIn(sources), idsIn(waiting)];
    const unfinished = new Set(waiting.map(({ file }) => this.file(file)?.drop));
    for (const { id, drop } of this.files.values()) {
      const mayBeNeeded = (awaited.has(id) || unfinished.has(drop)) && !damaged.has(id);
      if (!used.has(id) && !mayBeNeeded) this.files.delete(id);
    }
  }

  /** Assets that know every source by its key, and the files of `home` by their own paths. */
  assets(home?: Source): Assets {
    return assetsOver((path) => {
      const [source, rest] = this.split(path) ?? [home, path];
      return this.file(source?.uses.get(rest));
    });
  }

  /** The source that a key names, and the rest of the key. */
  split(key: string): [Source, string] | undefined {
    const [, id, rest = ''] = MOUNTED.exec(key) ?? [];
    const source = this.source(Number(id));
    return source && [source, rest];
  }

  /** What the user calls the picture with this key. */
  nameOf(key: string): string {
    const [source, rest] = this.split(key) ?? [];
    if (!source || !rest) return key;
    return source.kind === 'atlas' ? rest.slice(source.path.length + 1) : source.name;
  }

  #areTwins(one: Source, other: Omit<Source, 'id' | 'name'>): boolean {
    if (one.kind !== other.kind || baseName(one.path) !== baseName(other.path)) return false;
    const bytesOf = ({ uses }: typeof other) =>
      [...uses.values()].flatMap((id) => this.file(id)?.bytes ?? []);
    const [mine, theirs] = [bytesOf(one), bytesOf(other)];
    return (
      JSON.stringify(one.outfits) === JSON.stringify(other.outfits) &&
      mine.length === theirs.length &&
      mine.every((bytes) => theirs.some((others) => areEqual(bytes, others)))
    );
  }
}

export function areEqual(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

/** The asset key of a source, or of a frame of an atlas. */
export function keyOf({ id, path }: Source, frame?: string): string {
  return `@${id}/${path}${frame === undefined ? '' : `#${frame}`}`;
}

/** Text that may hold keys, with the user's own paths in their place. */
export function withoutFolders(text: string): string {
  return text.replace(/@\d+\//g, '');
}

/** Assets whose files come from `find`. No request leaves the page. */
export function assetsOver(
  find: (path: string) => StoredFile | undefined,
  onWarning: AssetOptions['onWarning'] = () => undefined,
): Assets {
  const fetch = ({ pathname, search }: URL) => {
    // A file that was downloaded may have `%20` in its very name.
    const file = find(tidy(decodeURIComponent(pathname + search))) ?? find(tidy(pathname + search));
    return Promise.resolve(new Response(file?.bytes, { status: file ? 200 : 404 }));
  };
  return new Assets(new URL('/', location.href), { fetch, onWarning });
}
