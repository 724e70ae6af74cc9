// One character being dressed. All that it wears is its outfit, so that is what is undone, kept and saved.

import type { Outfit, RigInfo, Skeleton, SwapOptions, WornPicture } from 'marionet';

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

  /** Puts a picture in place of the slot's own, or on an empty slot. On a mesh it starts whole. */
  async putOn(slot: string, picture: string, step: Step = {}): Promise<void> {
    const list = this.skeleton.canSwap(slot) ? 'swap' : 'overlay';
    await this.#add(withoutPictures(this.outfit, slot, list), list, slot, picture, {}, step);
  }

  /** Turns a swap into an overlay, or back. */
  async setOverlay(slot: string, index: number, overlay: boolean): Promise<void> {
    const [worn, step] = [this.skeleton.wornPictures(slot)[index], {}];
    if (!worn?.picture) return;
    const { outfit } = this.skeleton.removePicture(slot, index);
    const { fit, offset, rotation, scale, pivot, before, after } = worn.placing;
    const placing = {
      fit,
      offset,
      rotation,
      scale,
      pivot,
      before,
      after,
      attachment: worn.attachment ?? undefined,
    };
    const rest = overlay ? outfit : withoutPictures(outfit, slot, 'swap');
    await this.#add(rest, overlay ? 'overlay' : 'swap', slot, worn.picture, placing, step);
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

  async #add(
    outfit: Outfit,
    list: 'swap' | 'overlay',
    slot: string,
    picture: string,
    placing: SwapOptions,
    step: Step,
  ): Promise<void> {
    const { skeleton } = this;
    const [, , width, height] = skeleton.localBounds() ?? [0, 0, 0, 0];
    await this.wear(withPicture(withHidden(outfit, slot, false), list, { slot, picture, ...placing }), step);
    const index = this.latest(slot);
    const worn = skeleton.wornPictures(slot)[index];
    if (!worn) return;
    const side = Math.round(LOOSE_SHARE * Math.max(width, height));
    const place = (settings: SwapOptions) =>
      skeleton.placePicture(slot, index, { ...worn.placing, ...settings });
    if (list === 'swap' && (worn.bends || !worn.matrix)) {
      // Of a slot that shows nothing now, only a warning tells that it has no mesh.
      const warnings = skeleton.dressWarnings.length;
      if (place({ rigid: true }).dressWarnings.length > warnings) place({});
    } else if (!skeleton.canSwap(slot) && side > 0 && Math.max(...worn.size) > side) {
      place({ box: [side, side] });
    }
    this.record(step);
  }
}
