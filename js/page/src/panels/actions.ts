// The buttons that act on a whole character: Surprise me, Undress and the two that save.

import { byId, say, setEnabled } from '../dom.js';
import type { Actor } from '../dressing/actor.js';
import { skinsOf, withDye, withPicture, withSkins } from '../dressing/outfits.js';
import type { Shelf } from '../files/demo.js';
import { download, packOutfit, stemOf } from '../files/saving.js';
import { anyOf } from '../stage/crowd.js';
import type { Studio } from '../studio.js';

/** How often a shelf after the first two is left alone. */
const PLAIN_SHARE = 0.7;

export function wireActions(studio: Studio): void {
  byId('shuffle').onclick = () => studio.dress((actor) => shuffle(actor, studio.show.shelves));
  byId('undress').onclick = () =>
    studio.dress((actor) =>
      actor.wear(withSkins({ items: [] }, actor.skins.undressed(skinsOf(actor.outfit)))),
    );
  byId('save').onclick = () =>
    studio.run(() => {
      const { actor, library } = studio;
      if (!actor) return;
      const file = packOutfit(library, actor.outfit, stemOf(actor.name));
      download(file);
      const contents = 'Unpack it whole, or drop it here again.';
      say(`Saved ${file.name}. ${file.type === 'application/zip' ? contents : ''}`.trim());
    });
  byId('save-picture').onclick = () =>
    studio.run(async () => {
      const { actor, show, viewport } = studio;
      const name = `${stemOf(actor?.name ?? show.source.name)}.png`;
      download(new File([await viewport.picture(show.scene)], name, { type: 'image/png' }));
      say(`Saved ${name}.`);
    });
  studio.onChange(() => {
    const { actor, show } = studio;
    setEnabled('shuffle', actor !== undefined && actor.skins.names.length + show.shelves.length > 0);
    for (const id of ['undress', 'save']) setEnabled(id, actor !== undefined);
  });
}

function shuffle(actor: Actor, shelves: readonly Shelf[]): Promise<void> {
  let outfit = withSkins({ items: [] }, actor.skins.random(skinsOf(actor.outfit), anyOf));
  for (const [index, { slot, pictures, dyes }] of shelves.entries()) {
    if (index >= 2 && Math.random() < PLAIN_SHARE) continue;
    const [picture, dye] = [anyOf(pictures), anyOf(dyes)];
    const list = actor.skeleton.canSwap(slot) ? 'swap' : 'overlay';
    if (picture !== undefined) outfit = withPicture(outfit, list, { slot, picture });
    if (dye !== undefined) outfit = withDye(outfit, slot, dye);
  }
  return actor.wear(outfit);
}
