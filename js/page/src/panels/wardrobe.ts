// The buttons that choose a character, and its skins, clothes and outfits.

import { byId, chip, element, isPressed, make, say, setPressed } from '../dom.js';
import type { Actor } from '../dressing/actor.js';
import { dyeOf, skinsOf, withDye, withSkins } from '../dressing/outfits.js';
import { explain } from '../files/advice.js';
import type { Shelf } from '../files/demo.js';
import { keyOf, type Source } from '../files/library.js';
import type { Studio } from '../studio.js';
import { Thumbnails } from './thumbnails.js';

export class Wardrobe {
  readonly #studio: Studio;
  readonly #thumbnails: Thumbnails;
  readonly #filter = element('#filter', HTMLInputElement);
  /** How each button tells whether it is pressed. */
  readonly #isOn = new WeakMap<Element, (actor: Actor) => boolean>();
  /** What each part of the panel was last made from. */
  readonly #madeFrom = new Map<string, unknown>();
  /** The element of each of the user's pictures and atlases. */
  readonly #own = new Map<Source, HTMLElement>();
  /** The keys that each slot wears, looked up once for all the buttons. */
  #worn = new Map<string, (string | null)[]>();

  constructor(studio: Studio) {
    this.#studio = studio;
    this.#thumbnails = new Thumbnails(studio.library.assets());
    this.#filter.oninput = () => this.#refresh();
    byId('on-top').onclick = () => setPressed(byId('on-top'), !this.addsOnTop);
    studio.onChange(() => this.#refresh());
  }

  get addsOnTop(): boolean {
    return isPressed(byId('on-top'));
  }

  /** Opens a picture's or an atlas's place in the wardrobe, and scrolls to it. */
  reveal(source: Source): void {
    this.#filter.value = '';
    this.#refresh();
    const place = this.#own.get(source);
    if (place instanceof HTMLDetailsElement) place.open = true;
    (place?.querySelector('summary') ?? place)?.scrollIntoView({
      block: place instanceof HTMLDetailsElement ? 'start' : 'nearest',
    });
  }

  /** Gives a sentence on how it went. Skins that the character needs are kept if the outfit has none. */
  async wearOutfit(actor: Actor, { name, outfits }: Source): Promise<string> {
    const [before, step] = [skinsOf(actor.outfit), {}];
    try {
      await actor.wear(outfits?.[0] ?? { items: [] }, step);
    } catch (error) {
      throw new Error(`${name} does not fit ${actor.name}: ${explain(error)}`, { cause: error });
    }
    const skins = actor.skins.undressed(before);
    if (skinsOf(actor.outfit).length === 0) await actor.wear(withSkins(actor.outfit, skins), step);
    this.#studio.choose(actor);
    return `${actor.name} wears ${name}.`;
  }

  #refresh(): void {
    const { show, actor, library, slot } = this.#studio;
    const outfits = library.sources('outfit');
    this.#fill('cast', show, () => show.cast.map((member) => this.#tab(member)));
    this.#fill('shelves', show, () => show.shelves.map((shelf) => this.#shelf(shelf)));
    this.#fill('skins', actor?.skins, () => (actor ? this.#skins(actor) : []));
    this.#fill('outfits', outfits.length, () => outfits.map((source) => this.#outfit(source)));
    this.#listOwn();
    byId('own-slot').textContent = actor ? ` go on "${slot}"` : '';
    this.#worn = new Map();
    for (const button of actor ? document.querySelectorAll<HTMLElement>('aside button') : []) {
      const isOn = this.#isOn.get(button);
      if (actor && isOn) setPressed(button, isOn(actor));
    }
  }

  #fill(id: string, from: unknown, children: () => HTMLElement[]): void {
    if (this.#madeFrom.has(id) && this.#madeFrom.get(id) === from) return;
    this.#madeFrom.set(id, from);
    byId(id).replaceChildren(...children());
  }

  #tab(actor: Actor): HTMLElement {
    const tab = make('button', '', actor.name);
    tab.onclick = () => this.#studio.run(() => this.#studio.choose(actor));
    this.#isOn.set(tab, (chosen) => chosen === actor);
    return tab;
  }

  /** A row for each folder of skins. */
  #skins({ skins }: Actor): HTMLElement[] {
    const rows = new Map<string, HTMLElement>();
    for (const skin of skins.names) {
      const button = chip(skin, () =>
        this.#studio.dress(async (actor) => {
          const before = skinsOf(actor.outfit);
          const after = skins.toggled(before, skin);
          const stays = before.includes(skin) && after.includes(skin);
          say(stays ? `${actor.name} is not whole without a skin. Choose another to take its place.` : '');
          await actor.wear(withSkins(actor.outfit, after));
        }),
      );
      this.#isOn.set(button, ({ outfit }) => skinsOf(outfit).includes(skin));
      const folder = skin.slice(0, skin.lastIndexOf('/') + 1);
      const row = rows.get(folder) ?? make('div', 'chips');
      rows.set(folder, row);
      row.append(button);
    }
    return [...rows.values()];
  }

  #outfit(source: Source): HTMLElement {
    return chip(source.name, () =>
      this.#studio.dress(async (actor) => say(await this.wearOutfit(actor, source))),
    );
  }

  #shelf({ title, slot, pictures, dyes }: Shelf): HTMLElement {
    const swatches = dyes.map((dye) => {
      const isOn = ({ outfit }: Actor) => String(dyeOf(outfit, slot)).startsWith(dye);
      const swatch = Object.assign(make('button', ''), { ariaLabel: `${title} ${dye}` });
      swatch.style.background = dye;
      swatch.onclick = () =>
        this.#studio.dress((actor) => actor.wear(withDye(actor.outfit, slot, isOn(actor) ? undefined : dye)));
      this.#isOn.set(swatch, isOn);
      return swatch;
    });
    const buttons = pictures.map((picture) => this.#picture(picture, slot));
    const row = make('div', dyes[0] ? 'swatches' : 'shelf', ...buttons, ...swatches);
    return make('section', '', make('h2', '', title), row);
  }

  #listOwn(): void {
    const { library } = this.#studio;
    const sources = new Set([...library.loosePictures(), ...library.sources('atlas')]);
    for (const [source, place] of this.#own) if (!sources.has(source)) place.remove();
    const words = this.#filter.value.trim().toLowerCase();
    const matches = (name: string | null) => name?.toLowerCase().includes(words) ?? false;
    const isNewSearch = this.#madeFrom.get('filter') !== words;
    this.#madeFrom.set('filter', words);
    for (const source of sources) {
      const place = this.#own.get(source) ?? this.#addOwn(source);
      place.hidden = !(source.frames ?? [source.name]).some(matches) && words !== '';
      if (!(place instanceof HTMLDetailsElement)) continue;
      if (isNewSearch && words !== '') place.open = !place.hidden;
      if (place.open && place.children.length === 1) place.append(this.#frames(source));
      for (const button of place.querySelectorAll('button')) button.hidden = !matches(button.ariaLabel);
    }
    byId('own').classList.toggle('bare', sources.size === 0);
  }

  #addOwn(source: Source): HTMLElement {
    const { name, frames } = source;
    const place = frames
      ? make('details', '', make('summary', '', `${name} `, make('small', '', `(${frames.length})`)))
      : this.#picture(keyOf(source));
    // An atlas's buttons are made when it is first opened.
    place.ontoggle = () => this.#refresh();
    this.#own.set(source, place);
    return byId(frames ? 'atlases' : 'own').appendChild(place);
  }

  #frames(atlas: Source): HTMLElement {
    const shelf = make('div', 'shelf');
    for (const frame of atlas.frames ?? []) shelf.append(this.#picture(keyOf(atlas, frame)));
    return shelf;
  }

  /** The user's own have no slot, and go on the chosen one. */
  #picture(key: string, ownSlot?: string): HTMLElement {
    const studio = this.#studio;
    const slot = () => ownSlot ?? studio.slot;
    const name = studio.library.nameOf(key);
    const button = Object.assign(make('button', ''), { title: name, ariaLabel: name });
    const keysOn = ({ skeleton }: Actor) =>
      slot() === '' ? [] : skeleton.wornPictures(slot()).map(({ picture }) => picture);
    button.onclick = () =>
      studio.dress(async (actor) => {
        const index = keysOn(actor).lastIndexOf(key);
        if (index >= 0) actor.skeleton.removePicture(slot(), index);
        say(
          index >= 0 ? '' : await studio.putOn(actor, slot(), key, ownSlot === undefined && this.addsOnTop),
        );
        actor.record();
      });
    this.#isOn.set(button, (actor) => {
      const keys = this.#worn.get(slot()) ?? keysOn(actor);
      this.#worn.set(slot(), keys);
      return keys.includes(key);
    });
    this.#thumbnails.add(button, key);
    return button;
  }
}
