// The page's state: what is on stage, who is being dressed and which part is chosen. Panels change it through
// `run`, and show it when told.

import type { SlotState, WornPicture } from 'marionet';

import { say } from './dom.js';
import type { Actor } from './dressing/actor.js';
import { explain } from './files/advice.js';
import { DEMO } from './files/demo.js';
import type { Library, Source } from './files/library.js';
import type { Storage, Work } from './files/storage.js';
import { reachOf } from './stage/reach.js';
import { loadShow, type Show } from './stage/show.js';
import { Viewport } from './stage/viewport.js';

/** The chosen picture of the chosen slot. */
export interface Part {
  readonly actor: Actor;
  readonly slot: string;
  readonly index: number;
  readonly worn: WornPicture;
}

const failed = (error: unknown) => say(explain(error), true);

const isSeen = ({ bounds, color }: SlotState) => bounds !== null && color[3] > 0;

export class Studio {
  readonly library: Library;
  readonly storage: Storage;
  readonly viewport = new Viewport();
  show: Show;
  actor: Actor | undefined;
  slot = '';
  /** The place of the chosen picture among the slot's. */
  index = 0;
  showsHandles = false;
  /** Whether the next click on the stage sets the grip. */
  awaitsGrip = false;
  /** Playback holds still under a drag. */
  isHeld = false;
  readonly #work: Work;
  readonly #listeners: (() => void)[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  /** Opens with what was on stage last time. */
  static async open(library: Library, storage: Storage): Promise<Studio> {
    const work: Work = (await storage.restore(library)) ?? { stage: DEMO, outfits: new Map() };
    const load = (id: number) => {
      const source = library.source(id);
      if (!source) throw new Error('What was on stage is no longer there.');
      return loadShow(library, source, (place) => work.outfits.get(`${id}/${place}`), failed);
    };
    const show = await load(work.stage).catch((error: unknown) => {
      failed(error);
      return load(DEMO);
    });
    const studio = new Studio(library, storage, work, show);
    await studio.#enter(work.actor);
    return studio;
  }

  private constructor(library: Library, storage: Storage, work: Work, show: Show) {
    this.library = library;
    this.storage = storage;
    this.#work = work;
    this.show = show;
  }

  get part(): Part | undefined {
    const { actor, slot } = this;
    const pictures = slot === '' ? [] : (actor?.skeleton.wornPictures(slot) ?? []);
    const index = Math.min(this.index, pictures.length - 1);
    const worn = pictures[index];
    return actor && worn && { actor, slot, index, worn };
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** Makes a change after those that are under way, shows its result or its failure, and keeps it. */
  run(change: () => unknown): void {
    this.#waiting++;
    document.body.ariaBusy = 'true';

    this.#queue = this.#queue
      .then(change)
      .catch(failed)
      .then(() => this.#settle())
      .catch(failed)
      .finally(() => (document.body.ariaBusy = String(--this.#waiting > 0)));
  }

  /** The same for a change of what the chosen character wears or plays, which it is then framed for. */
  dress(change: (actor: Actor) => unknown): void {
    this.run(async () => {
      if (!this.actor) return;
      await change(this.actor);
      await this.reframe();
    });
  }

  async present(source: Source): Promise<void> {
    const { scene, assets } = this.show;
    this.#keep();
    const kept = (place: number) => this.#work.outfits.get(`${source.id}/${place}`);
    this.show = await loadShow(this.library, source, kept, failed);
    this.actor = undefined;
    scene.dispose();
    assets.dispose();
    await this.#enter();
  }

  choose(actor: Actor | undefined, slot = this.slot): void {
    const names = actor?.info.slots.map(({ name }) => name) ?? [];
    const usual = () =>
      names.find((name) => /^(hat|head)$/i.test(name) && actor?.skeleton.canSwap(name)) ??
      actor?.skeleton.drawOrder().findLast((name) => isSeen(actor.skeleton.slot(name)));
    this.actor = actor;
    this.slot = names.includes(slot) ? slot : (usual() ?? names[0] ?? '');
    this.index = actor && this.slot !== '' ? Math.max(actor.latest(this.slot), 0) : 0;
    this.awaitsGrip = false;
  }

  /** Puts a picture on a slot and chooses it. Gives a sentence on how it went. */
  async putOn(actor: Actor, slot: string, picture: string, isOnTop: boolean): Promise<string> {
    await actor.putOn(slot, picture, isOnTop);
    this.choose(actor, slot);
    this.showsHandles = true;
    const cause = this.part && actor.whyUnseen(slot, this.part.worn);
    const name = this.library.nameOf(picture);
    return cause ? `${name} does not show on "${slot}": ${cause}.` : `${name} is on the slot "${slot}".`;
  }

  async reframe(): Promise<void> {
    const { camera } = this.viewport;
    camera.area = this.show.canvas ?? (this.actor ? await reachOf(this.actor) : camera.area);
  }

  async #enter(place = Math.floor(this.show.cast.length / 2)): Promise<void> {
    const { cast, source } = this.show;
    this.choose(cast[place] ?? cast[0], '');
    this.showsHandles = false;
    this.viewport.camera.fills = source.id === DEMO;
    this.viewport.camera.fit();
    await this.reframe();
  }

  #settle(): void {
    if (!this.isHeld) this.#keep();
    this.viewport.invalidate();
    for (const listener of this.#listeners) listener();
  }

  #keep(): void {
    const [work, { source, cast }] = [this.#work, this.show];
    const place = cast.findIndex((actor) => actor === this.actor);
    const changed = [...cast.entries()].filter(
      ([at, { outfit, history }]) =>
        work.outfits.get(`${source.id}/${at}`) !== outfit && (history.canUndo || history.canRedo),
    );
    if (changed.length === 0 && work.stage === source.id && work.actor === place) return;
    for (const [at, { outfit }] of changed) work.outfits.set(`${source.id}/${at}`, outfit);
    Object.assign(work, { stage: source.id, actor: place });
    this.storage.keepWork(work, changed.length > 0);
  }
}
