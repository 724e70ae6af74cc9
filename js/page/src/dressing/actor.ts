// One character being dressed. All that it wears is its outfit, so that is what is undone, kept and saved.

import type { Outfit, Placing, RigInfo, Skeleton, WornPicture } from 'marionet';

import { History, type Step } from './history.js';
import { isHidden, withHidden, withoutPictures, withPicture } from './outfits.js';
import type { Skins } from './skins.js';

/** A picture on an empty slot starts no larger than this share of the character. */
const LOOSE_SHARE = 0.3;

export class Actor {
  readonly name: string;
  readonly skeleton: Skeleton;
  readonly info: RigInfo;
  readonly skins: Skins;
  readonly history: History<Outfit>;

  /** The skeleton wears its first outfit already. */
  constructor(name: string, skeleton: Skeleton, info: RigInfo, skins: Skins) {
    this.name = name;
    this.skeleton = skeleton;
    this.info = info;
    this.skins = skins;
    this.history = new History(skeleton.outfit);
  }

  get outfit(): Outfit {
    return this.history.now;
  }

  async wear(outfit: Outfit, step: Step = {}): Promise<void> {
    await this.skeleton.wear(outfit);
    this.record(step);
  }

  /** Notes a change that has been made to the skeleton. */
  record(step: Step = {}): void {
    const { outfit } = this.skeleton.advance(0);
    if (JSON.stringify(outfit) !== JSON.stringify(this.outfit)) this.history.record(outfit, step);
  }

  /** Wears what the history has moved to. */
  async catchUp(): Promise<void> {
    await this.skeleton.wear(this.outfit);
    this.skeleton.advance(0);
  }

  /** Puts a picture in place of what the slot shows, or on top of it. On a mesh it starts whole. */
  async putOn(slot: string, picture: string, isOnTop: boolean): Promise<void> {
    const [{ skeleton }, step] = [this, {}];
    const [, , width, height] = skeleton.localBounds() ?? [0, 0, 0, 0];
    const list = skeleton.canSwap(slot) && !isOnTop ? 'swap' : 'overlay';
    const rest = isOnTop ? this.outfit : withoutPictures(this.outfit, slot, list);
    await this.wear(withPicture(withHidden(rest, slot, false), list, { slot, picture }), step);
    this.#suit(slot, Math.round(LOOSE_SHARE * Math.max(width, height)));
    this.record(step);
  }

  /** The place among the slot's pictures of the one that was put on last. */
  latest(slot: string): number {
    const item = this.outfit.items.findLast(({ swap = [], overlay = [] }) =>
      [...swap, ...overlay].some((entry) => entry.slot === slot),
    );
    return this.skeleton.wornPictures(slot).findLastIndex((worn) => worn.item === item?.name);
  }

  /** Why a picture cannot be seen at this moment, if so. */
  whyUnseen(slot: string, { matrix }: WornPicture): string | undefined {
    if (isHidden(this.outfit, slot)) return 'the slot is hidden';
    const { attachment, color } = this.skeleton.slot(slot);
    if (!matrix)
      return attachment === null ? 'the slot is empty at this moment' : 'the slot draws no picture';
    return color[3] === 0 ? 'the slot is transparent at this moment' : undefined;
  }

  /** Gives the latest picture the settings that its slot calls for. `side` is the most that a loose one may measure. */
  #suit(slot: string, side: number): void {
    const [{ skeleton }, index] = [this, this.latest(slot)];
    const worn = skeleton.wornPictures(slot)[index];
    if (!worn) return;
    const place = (settings: Placing) => skeleton.placePicture(slot, index, { ...worn.placing, ...settings });
    if (!skeleton.canSwap(slot)) {
      if (side > 0 && Math.max(...worn.size) > side) place({ box: [side, side] });
    } else if (worn.bends || !worn.matrix) {
      // Of a slot that shows nothing now, only a warning tells that it has no mesh.
      const warnings = skeleton.dressWarnings.length;
      if (place({ rigid: true }).dressWarnings.length > warnings) place({});
    }
  }
}
