// The buttons that choose an actor, and its animation, skins and clothes.

import type { Frame, Item, RigInfo, Skeleton } from 'marionet';

import { anyOf } from './crowd.js';
import { byId, element, make, reporting, setPressed } from './dom.js';
import { pictureItem, type Actor, type Shelf, type Show } from './show.js';
import { thumbnail } from './thumbnails.js';

const FADE_SECONDS = 0.25;

export class Wardrobe {
  readonly show: Show;
  actor: Actor | undefined;
  readonly slot = element('#slot', HTMLSelectElement);
  /** How each button tells whether it is pressed. */
  readonly #buttons = new Map<HTMLElement, (skeleton: Skeleton, worn: readonly Item[]) => boolean>();
  #info: RigInfo | undefined;

  constructor(show: Show) {
    this.show = show;
    const tabs = show.cast.map((actor) =>
      this.#button(
        actor.name,
        '',
        actor.name,
        () => this.actor === actor,
        () => this.choose(actor),
      ),
    );
    byId('cast').replaceChildren(...tabs);
    byId('shelves').replaceChildren(...show.shelves.map((shelf) => this.#shelf(shelf)));
    for (const id of ['own', 'animations', 'skins', 'slot']) byId(id).replaceChildren();
    element('#shuffle', HTMLButtonElement).disabled = !show.cast[0];
    this.slot.onchange = () => this.refresh();
    const middle = show.cast[Math.floor(show.cast.length / 2)];
    if (middle) this.choose(middle);
  }

  choose(actor: Actor): void {
    this.actor = actor;
    const rig = actor.skeleton.rig();
    if (rig.info.name !== this.#info?.name) this.#list(rig.info);
    rig.dispose();
    this.refresh();
  }

  refresh(): void {
    const skeleton = this.actor?.skeleton;
    if (!skeleton) return;
    const { items } = skeleton.outfit;
    for (const [button, isOn] of this.#buttons) setPressed(button, isOn(skeleton, items));
  }

  /** Puts a picture on the user's own shelf, from where it goes on the chosen slot. */
  addOwn(name: string, frame: Frame): HTMLElement {
    this.show.assets.addFrame(name, frame);
    const button = this.#pictureButton(() => this.slot.value, name);
    [...byId('own').children].find((old) => old.ariaLabel === name)?.remove();
    return byId('own').appendChild(button);
  }

  async wearOwn(picture: string): Promise<void> {
    await this.actor?.skeleton.putOn(pictureItem(this.actor.skeleton, this.slot.value, picture));
  }

  async shuffle(): Promise<void> {
    const skeleton = this.actor?.skeleton;
    if (!skeleton) return;
    const { shelves, accessories } = this.show;
    const skin = anyOf(this.#info?.skins.filter((name) => !accessories.includes(name)) ?? []);
    const kept = wornSkins(skeleton.outfit.items).filter((name) => accessories.includes(name));
    const items: Item[] = [{ name: 'skins', skins: skin === undefined ? kept : [skin, ...kept] }];
    shelves.forEach(({ slot, pictures, dyes }, index) => {
      if (index >= 2 && Math.random() < 0.7) return;
      const [picture, dye] = [anyOf(pictures), anyOf(dyes)];
      if (picture !== undefined) items.push(pictureItem(skeleton, slot, picture));
      if (dye !== undefined) items.push({ name: slot, dye: { [slot]: dye } });
    });
    await skeleton.wear({ items });
  }

  #list(info: RigInfo): void {
    this.#info = info;
    const animations = info.animations.map(({ name }) =>
      this.#button(
        name,
        'chip',
        name,
        (skeleton) => skeleton.playing()?.animation === name,
        (skeleton) => skeleton.play(name, { loop: true, fade: FADE_SECONDS }),
      ),
    );
    byId('animations').replaceChildren(...animations);
    byId('skins').replaceChildren(...info.skins.map((skin) => this.#skinButton(skin)));
    const drawn = info.slots.map(({ name }) => name).sort();
    this.slot.replaceChildren(...drawn.map((name) => new Option(name, name)));
    this.slot.value = drawn.find((name) => /^(hat|head)$/i.test(name)) ?? drawn[0] ?? '';
  }

  /** A skin takes the place of those in its folder, such as `hair/`, and goes with the rest. */
  #skinButton(skin: string): HTMLElement {
    const { accessories } = this.show;
    const kind = (name: string) =>
      accessories.includes(name) ? name : name.slice(0, name.lastIndexOf('/') + 1);
    const isOn = (_: Skeleton, worn: readonly Item[]) =>
      skin === 'default'
        ? !wornSkins(worn).some((name) => name !== skin && kind(name) === '')
        : wornSkins(worn).includes(skin);
    return this.#button(skin, 'chip', skin, isOn, (skeleton, wasOn) => {
      const others = wornSkins(skeleton.outfit.items).filter((name) => kind(name) !== kind(skin));
      return skeleton.putOn({
        name: 'skins',
        skins: wasOn || skin === 'default' ? others : [...others, skin],
      });
    });
  }

  #shelf({ title, slot, pictures, dyes }: Shelf): HTMLElement {
    const swatches = dyes.map((dye) => {
      const isOn = (_: Skeleton, worn: readonly Item[]) =>
        worn.some((item) => String(item.dye?.[slot]).startsWith(dye));
      const swatch = this.#button(`${title} ${dye}`, '', '', isOn, (skeleton, wasOn) =>
        wasOn ? skeleton.takeOff(slot) : skeleton.putOn({ name: slot, dye: { [slot]: dye } }),
      );
      swatch.style.background = dye;
      return swatch;
    });
    const buttons = pictures.map((picture) => this.#pictureButton(() => slot, picture));
    return make(
      'section',
      '',
      make('h2', '', title),
      make('div', dyes[0] ? 'swatches' : 'shelf', ...buttons, ...swatches),
    );
  }

  #pictureButton(slot: () => string, picture: string): HTMLElement {
    const frame = this.show.assets.frame(picture);
    const isOn = (_: Skeleton, worn: readonly Item[]) =>
      worn.some((item) => item.name === slot() && (item.swap ?? item.overlay)?.[0]?.picture === picture);
    const button = this.#button(picture, '', thumbnail(frame), isOn, (skeleton, wasOn) =>
      wasOn ? skeleton.takeOff(slot()) : skeleton.putOn(pictureItem(skeleton, slot(), picture)),
    );
    frame.dispose();
    return button;
  }

  #button(
    label: string,
    className: string,
    content: Node | string,
    isOn: (skeleton: Skeleton, worn: readonly Item[]) => boolean,
    press: (skeleton: Skeleton, wasOn: boolean) => unknown,
  ): HTMLElement {
    const button = Object.assign(make('button', className, content), { title: label, ariaLabel: label });
    button.onclick = reporting(async () => {
      const skeleton = this.actor?.skeleton;
      if (skeleton) await press(skeleton, isOn(skeleton, skeleton.outfit.items));
      this.refresh();
    });
    this.#buttons.set(button, isOn);
    return button;
  }
}

function wornSkins(worn: readonly Item[]): readonly string[] {
  return worn.flatMap((item) => item.skins ?? []);
}
