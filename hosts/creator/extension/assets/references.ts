// One reference to each engine asset that characters use.

import type { Asset } from 'cc';

const holds = new Map<Asset, { count: number; wasCounted: boolean }>();

export function hold(asset: Asset): void {
  const held = holds.get(asset);
  if (held) {
    held.count++;
  } else {
    holds.set(asset, { count: 1, wasCounted: asset.refCount > 0 });
    asset.addRef();
  }
}

/** An asset that nobody counted when it was taken is its maker's to destroy, so it is left alive. */
export function letGo(asset: Asset): void {
  const held = holds.get(asset);
  if (!held || --held.count > 0) return;
  holds.delete(asset);
  if (asset.isValid) asset.decRef(held.wasCounted);
}
