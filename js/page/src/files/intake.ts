// Makes sense of one drop, together with the files that were waiting. Each file is recognised by its content, and
// stands or falls alone.

import { Assets, MarionetError, type AssetKind, type Outfit, type RigOptions } from 'marionet';

import { keysOf, withKeys, type KeyKind } from '../dressing/outfits.js';
import { explain, isLack, isNoPicture } from './advice.js';
import type { Incoming } from './incoming.js';
import { assetsOver, keyOf, type Library, type Source, type StoredFile } from './library.js';
import { baseName, endAlike, folderOf, safeName, tidy } from './paths.js';
import { convertToPng, readJson, readScene } from './readers.js';
import { isSpineAtlas, Search, type Reach } from './search.js';

export interface Outcome {
  /** What has loaded, but for what is only there to serve another file. */
  readonly sources: readonly Source[];
  /** Whether any of the files belonged to another, or lacks one. If not, they are pictures to wear. */
  readonly hasParts: boolean;
  readonly notes: readonly string[];
  readonly problems: readonly string[];
}

type Facts = Pick<Source, 'options' | 'frames' | 'outfits'>;
type Load = (assets: Assets, search: Search) => Promise<Facts>;

/** One way to load a file. A guess is at an atlas of another name, and its failure says little. */
interface Attempt {
  readonly reach: Reach;
  readonly load: Load;
  readonly isGuess?: boolean;
}

/** What a file needs comes before it, and what is left over after that is a loose picture. */
const ORDER: readonly AssetKind[] = ['atlas', 'skeleton', 'scene', 'outfit'];
const MEANT_AS: readonly [RegExp, AssetKind][] = [
  [/\.skel(\.bytes)?$/i, 'skeleton'],
  [/\.atlas(\.txt|\.bytes)?$/i, 'atlas'],
];
const PICTURE_NAME = /\.(png|jpe?g|webp|gif|bmp|svg|pvr|pkm|ktx2?|astc|dds|ccz)(\.gz)?$/i;
const NEAR_THEN_WIDE: readonly Reach[] = [{}, { wide: true }];

export class Intake {
  readonly #library: Library;
  readonly #opened = new Map<StoredFile, Source | undefined>();
  /** Files that are needed by another, whether or not that has loaded. */
  readonly #parts = new Set<StoredFile>();
  /** What outfits wear or borrow from. */
  readonly #worn = new Set<Source>();
  /** Files that another needs and that are at fault. They go, so that a later copy is found instead. */
  readonly #damaged = new Set<number>();
  readonly #notes = new Set<string>();
  readonly #problems = new Set<string>();
  /** Files of no known kind, such as the licence in a folder. */
  readonly #strays: string[] = [];
  /** A skeleton that is to load without the pictures that it lacks. */
  readonly #excused: number | undefined;

  constructor(library: Library, excused?: number) {
    this.#library = library;
    this.#excused = excused;
  }

  async take({ files, problems }: Incoming, onProgress: (path: string) => void): Promise<Outcome> {
    const library = this.#library;
    for (const problem of problems) this.#problems.add(problem);
    const fresh = await this.#store(files);
    const waiting = library.catalog.waiting.flatMap(({ file }) => library.file(file) ?? []);
    const all = [...fresh, ...waiting];
    library.catalog.waiting = [];

    const sources = new Set<Source | undefined>();
    for (const file of ORDER.flatMap((kind) => all.filter((file) => file.kind === kind))) {
      onProgress(file.path);
      sources.add(await this.#open(file));
    }
    for (const file of fresh) {
      if (this.#opened.has(file) || this.#parts.has(file)) continue;
      onProgress(file.path);
      sources.add(await this.#open(file));
    }
    const stillWaiting = library.catalog.waiting.flatMap(({ file }) => library.file(file) ?? []);
    const hasParts = fresh.some(
      (file) =>
        this.#parts.has(file) ||
        stillWaiting.some((other) => other.drop === file.drop || areKin(file, other)),
    );
    // What has waited before is listed already, and is told of again only if this drop has bearing on it.
    for (const { problem } of hasParts ? library.catalog.waiting : []) this.#problems.add(problem);
    const strays = `${this.#strays.join(', ')}: not a picture, atlas, skeleton, scene or outfit.`;
    if (this.#strays.length > 0) ([...sources].some(Boolean) ? this.#notes : this.#problems).add(strays);
    library.sweep(this.#damaged);
    return {
      sources: [...sources].flatMap((source) => (source && !this.#worn.has(source) ? source : [])),
      hasParts,
      notes: [...this.#notes],
      problems: [...this.#problems],
    };
  }

  async #store(files: Incoming['files']): Promise<StoredFile[]> {
    const [drop, stored] = [this.#library.newId(), [] as StoredFile[]];
    for (const { path, bytes } of files) {
      const assets = new Assets();
      try {
        const found = await assets.addFile(path, bytes).identify(path);
        // So that the reader which it was meant for says what is wrong with it.
        const kind = (found === 'unknown' ? MEANT_AS.find(([name]) => name.test(path))?.[1] : found) ?? found;
        stored.push(this.#library.addFile({ drop, path, kind, bytes }));
      } catch (error) {
        this.#problems.add(explain(error));
      } finally {
        assets.dispose();
      }
    }
    return stored;
  }

  async #open(file: StoredFile): Promise<Source | undefined> {
    if (!this.#opened.has(file)) {
      // Until it has loaded, so that a file which names itself ends.
      this.#opened.set(file, undefined);
      this.#opened.set(file, await this.#load(file));
    }
    return this.#opened.get(file);
  }

  async #load(file: StoredFile): Promise<Source | undefined> {
    const { path, kind } = file;
    const nearThenWide = (load: Load) => NEAR_THEN_WIDE.map((reach) => ({ reach, load }));
    switch (kind) {
      case 'atlas':
        return this.#try(
          file,
          kind,
          nearThenWide(async (assets) => {
            await assets.loadAtlas(path);
            return { frames: assets.frameNames() };
          }),
        );
      case 'skeleton':
        return this.#try(file, kind, this.#waysToLoadRig(file));
      case 'scene': {
        const load: Load = async (assets, search) => {
          const { outfits, warnings } = await readScene(assets, file);
          for (const warning of warnings) this.#notes.add(warning);
          const adopted = [];
          for (const outfit of outfits) adopted.push(await this.#adopt(outfit, file, search, ''));
          return { outfits: adopted };
        };
        return this.#try(file, kind, [
          ...nearThenWide(load),
          { reach: { wide: true, anyAtlas: true }, load },
        ]);
      }
      case 'outfit': {
        const load: Load = async () => ({ outfits: [await this.#readOutfit(file)] });
        return this.#try(file, kind, [{ reach: {}, load }]);
      }
      case 'animations':
      case 'particles':
        this.#problems.add(
          `${path}: this page does not play ${kind === 'particles' ? kind : 'animation plists'}.`,
        );
        return undefined;
      default:
        return this.#loadPicture(file);
    }
  }

  #waysToLoadRig(file: StoredFile): Attempt[] {
    const load =
      (atlas?: StoredFile): Load =>
      async (assets, search) => {
        const options: RigOptions = { allowMissing: file.id === this.#excused };
        if (atlas) options.atlas = search.take(atlas.path, atlas).path;
        const rig = await assets.rig(file.path, options);
        for (const warning of rig.info.warnings) this.#notes.add(`${file.path}: ${warning}`);
        rig.dispose();
        return { options };
      };
    const taken = this.#library.usedBy('skeleton');
    const isBeside = (atlas: StoredFile) =>
      atlas.drop === file.drop && folderOf(atlas.path) === folderOf(file.path);
    const atlases = [...this.#library.files.values()].filter(isSpineAtlas).reverse();
    const guess = (atlas: StoredFile) => ({
      reach: { wide: true },
      load: load(atlas),
      isGuess: !isBeside(atlas),
    });
    return [
      { reach: {}, load: load() },
      ...atlases.filter(isBeside).map(guess),
      { reach: { wide: true }, load: load() },
      // With pictures excused, any atlas would pass.
      ...atlases
        .filter((atlas) => !isBeside(atlas) && !taken.has(atlas.id) && file.id !== this.#excused)
        .map(guess),
    ];
  }

  async #loadPicture(file: StoredFile): Promise<Source | undefined> {
    const path = safeName(baseName(file.path));
    const load: Load = async (assets, search) => {
      search.take(path, file);
      (await assets.picture(path)).dispose();
      return {};
    };
    const { error } = await this.#attempt(file, { reach: {}, load });
    if (error === undefined)
      return this.#library.addSource({ kind: 'picture', path, uses: new Map([[path, file.id]]) });
    const isTooLarge = error instanceof MarionetError && error.kind === 'limit-exceeded';
    const bytes =
      isTooLarge || !/\.(svg|avif|heic|jxl|ico|tiff?)$/i.test(path) ? undefined : await convertToPng(file);
    if (bytes)
      return this.#open(
        this.#library.addFile({ ...file, path: file.path.replace(/\w+$/, 'png'), kind: 'texture', bytes }),
      );
    await this.#refuse(file, error);
    return undefined;
  }

  /** Says why a file that is nothing else is no picture either. Its name tells what it was meant to be. */
  async #refuse(file: StoredFile, error: unknown): Promise<void> {
    const isStray = isNoPicture(error) && !PICTURE_NAME.test(file.path);
    const fault =
      isStray && /\.json$/i.test(file.path) ? await readJson(file).then(() => undefined, explain) : undefined;
    if (isStray && fault === undefined) this.#strays.push(file.path);
    else this.#problems.add(fault ?? explain(error));
  }

  /** The first attempt to succeed makes the source. Otherwise the one that got furthest says why not. */
  async #try(
    file: StoredFile,
    kind: Source['kind'],
    attempts: readonly Attempt[],
  ): Promise<Source | undefined> {
    let furthest: { search: Search; error: unknown } | undefined;
    for (const attempt of attempts) {
      const { search, facts, error, warnings } = await this.#attempt(file, attempt);
      if (facts) {
        for (const warning of warnings) this.#notes.add(warning);
        this.#claim(file, search);
        const earlier = search.found.filter(({ drop }) => drop < file.drop).map(({ path }) => path);
        if (earlier.length > 0) this.#notes.add(`${file.path} uses ${earlier.join(', ')}, from before.`);
        return this.#library.addSource({ kind, path: file.path, uses: search.uses, ...facts });
      }
      if (attempt.isGuess) continue;
      if (!furthest || search.found.length > furthest.search.found.length) furthest = { search, error };
      if (!isLack(error)) {
        furthest = { search, error };
        break;
      }
    }
    if (furthest) this.#fail(file, furthest.search, furthest.error);
    return undefined;
  }

  async #attempt(
    file: StoredFile,
    { reach, load }: Attempt,
  ): Promise<{ search: Search; warnings: string[]; facts?: Facts; error?: unknown }> {
    const [search, warnings] = [new Search(this.#library, file, reach), [] as string[]];
    const assets = assetsOver(
      (path) => search.find(path),
      (warning) => warnings.push(warning),
    );
    try {
      return { search, warnings, facts: await load(assets, search) };
    } catch (error) {
      return { search, warnings, error };
    } finally {
      assets.dispose();
    }
  }

  /** A file waits if it lacks another, or if the fault lies in another, which can be brought again. */
  #fail(file: StoredFile, search: Search, error: unknown): void {
    this.#claim(file, search);
    const atFault = error instanceof MarionetError ? search.uses.get(error.file ?? '') : undefined;
    const isInPart = !isLack(error) && atFault !== undefined && atFault !== file.id;
    if (!isLack(error) && !isInPart) {
      this.#problems.add(explain(error));
      return;
    }
    if (isInPart) this.#damaged.add(atFault);
    const problem = `${explain(error)} ${isInPart ? 'Drop a sound copy.' : 'Drop what is missing.'}`;
    this.#library.catalog.waiting.push({ file: file.id, uses: search.uses, problem });
  }

  #claim(owner: StoredFile, { found }: Search): void {
    for (const file of found) if (file !== owner) this.#parts.add(file);
  }

  async #readOutfit(file: StoredFile): Promise<Outfit> {
    const search = new Search(this.#library, file, { wide: true });
    try {
      return await this.#adopt(await readJson<Outfit>(file), file, search, folderOf(file.path));
    } finally {
      this.#claim(file, search);
    }
  }

  /** The outfit with the library's keys in place of its own. */
  async #adopt(outfit: Outfit, file: StoredFile, search: Search, folder: string): Promise<Outfit> {
    const keys = new Map<string, string | undefined>();
    for (const [key, kind] of keysOf(outfit)) keys.set(key, await this.#keyFor(key, kind, search, folder));
    const missing = [...keys].flatMap(([key, found]) => (found === undefined ? `"${key}"` : []));
    if (missing.length > 0)
      throw new MarionetError('not-found', `it needs ${missing.join(', ')}`, { file: file.path });
    return withKeys(outfit, (key) => keys.get(key) ?? key);
  }

  async #keyFor(key: string, kind: KeyKind, search: Search, folder: string): Promise<string | undefined> {
    const open = async (path: string) => {
      const file = search.find(tidy(folder + path)) ?? search.find(tidy(path));
      return file && this.#open(file);
    };
    const worn = (source: Source, frame?: string) => {
      this.#worn.add(source);
      return keyOf(source, frame);
    };
    const whole = await open(key);
    if (whole?.kind === (kind === 'rig' ? 'skeleton' : kind)) return worn(whole);
    if (kind !== 'picture') return undefined;

    // Both a path and a frame's name may hold a `#` of their own.
    for (const { index } of key.matchAll(/#/g)) {
      const [path, frame] = [key.slice(0, index), key.slice(index + 1)];
      const atlas = (await open(path)) ?? this.#library.builtIn.find((source) => endAlike(source.path, path));
      if (atlas?.kind === 'atlas') return worn(atlas, frame);
    }
    const near = search.found.flatMap((file) => this.#opened.get(file) ?? []);
    const atlases = [...near, ...this.#library.sources('atlas').reverse(), ...this.#library.builtIn];
    const atlas = atlases.find(({ frames }) => frames?.includes(key));
    return atlas && worn(atlas, key);
  }
}

/** Whether two files start with the same word, as a skeleton and its page do. */
function areKin(one: StoredFile, other: StoredFile): boolean {
  const word = ({ path }: StoredFile) => /^\p{L}*/u.exec(baseName(path).toLowerCase())?.[0];
  return other.kind === 'skeleton' && word(one) === word(other);
}
