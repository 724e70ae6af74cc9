// Keeps the user's files and outfits in the browser, so that a reload loses nothing.

import { clear, createStore, delMany, entries, setMany } from 'idb-keyval';
import type { Outfit } from 'marionet';

import type { Catalog, Library, StoredFile } from './library.js';

export interface Work {
  /** The id of the source that is on stage, and the place in its cast of the character being dressed. */
  stage: number;
  actor?: number;
  /** What each character wears, by `SOURCE/PLACE`. */
  readonly outfits: Map<string, Outfit>;
}

/** A new layout needs a new name, and must go on reading this one. */
const NAME = 'marionet-dressing-room-1';

export class Storage {
  /** Why nothing can be kept, if so. */
  failure: string | undefined;
  #writes = 0;
  #hasChanges = false;
  #ownsStore = false;
  #storedFiles = new Set<number>();
  #store: ReturnType<typeof createStore> | undefined;
  readonly #onFailure: (failure: string) => void;

  constructor(onFailure: (failure: string) => void) {
    this.#onFailure = onFailure;
    window.addEventListener('beforeunload', (event) => {
      if (this.#writes > 0 || (this.failure && this.#hasChanges)) event.preventDefault();
    });
  }

  /** Fills the library with what was kept. */
  async restore(library: Library): Promise<Work | undefined> {
    try {
      const isOnlyTab = await takeLock();
      this.#store = createStore(NAME, 'kept');
      const kept = new Map(await entries<string | number, unknown>(this.#store));
      for (const [key, file] of kept) if (typeof key === 'number') library.files.set(key, file as StoredFile);
      this.#storedFiles = new Set(library.files.keys());
      library.catalog = (kept.get('catalog') as Catalog | undefined) ?? library.catalog;
      this.#ownsStore = isOnlyTab;
      if (!isOnlyTab) this.#fail('the page is open in another tab');
      return kept.get('work') as Work | undefined;
    } catch {
      this.#fail('the browser does not let the page store anything');
      return undefined;
    }
  }

  /** Only a change of outfit is worth a warning if it cannot be kept. */
  keepWork(work: Work, hasNewOutfits: boolean): void {
    this.#hasChanges ||= hasNewOutfits;
    this.#write(() => setMany([['work', work]], this.#store));
  }

  keepLibrary({ files, catalog }: Library): void {
    this.#hasChanges = true;
    const added = [...files].filter(([id]) => !this.#storedFiles.has(id));
    const removed = [...this.#storedFiles].filter((id) => !files.has(id));
    this.#storedFiles = new Set(files.keys());
    this.#write(async () => {
      await setMany([...added, ['catalog', catalog]], this.#store);
      await delMany(removed, this.#store);
    });
  }

  async forget(): Promise<void> {
    this.#hasChanges = false;
    if (this.#ownsStore) await clear(this.#store);
  }

  #write(write: () => Promise<void>): void {
    if (this.failure) return;
    this.#writes++;
    write()
      .catch(() => this.#fail('the browser has no room for it'))
      .finally(() => this.#writes--);
  }

  #fail(cause: string): void {
    this.failure = `Your work is not kept, because ${cause}. Save your outfits before you leave.`;
    this.#onFailure(this.failure);
  }
}

/** Two tabs would write over each other, so the first has the store until it closes. */
function takeLock(): Promise<boolean> {
  // A page that is being reloaded lets go a moment after the new one starts.
  const MS_TO_WAIT = 1000;
  if (!('locks' in navigator)) return Promise.resolve(true);
  return new Promise((resolve) => {
    const holdForever = () => new Promise(() => resolve(true));
    navigator.locks
      .request(NAME, { signal: AbortSignal.timeout(MS_TO_WAIT) }, holdForever)
      .catch(() => resolve(false));
  });
}
