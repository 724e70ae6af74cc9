// Textures that the host owns, and telling it when one is no longer used.

import * as core from '../core/calls.js';
import { checkFunction, flag, readMembers, text } from './arguments.js';

/** One of your engine's textures. */
export interface OwnTexture {
  /** Anything. It comes back as `Texture.host`. */
  texture: unknown;
  /** How it lies on the GPU. A skeleton's should be: straight ones show dark seams, and boxes in screen and multiply slots. */
  premultiplied?: boolean;
  /** Called once, when its last user has gone. */
  onRelease?: () => void;
}

/** @internal */
export interface Hosted {
  texture?: unknown;
  /** The number given to `Assets.addHostTexture`. */
  hostId?: number;
  onRelease?: () => void;
}

/** @internal The core is given the same id for all, since they are told apart by their own. */
export const ANY_HOST_ID = 1;

/** @internal */
export const OWN_TEXTURE = {
  texture: (texture: unknown) => texture,
  premultiplied: flag,
  onRelease: (given: unknown, place: string) => checkFunction(given as () => void, place),
  name: text,
};

/** @internal */
export const readOwnTexture = (given: unknown) => readMembers(given, 'texture', OWN_TEXTURE);

/** By the id of the core's texture. */
const hosted = new Map<number, Hosted>();
let tracker = 0;
let isDue = false;

/** @internal */
export const hostOf = (id: number): Hosted | undefined => hosted.get(id);

/** @internal Any that the texture stood for before is released. */
export function setHost(id: number, host: Hosted): void {
  tracker ||= core.trackerNew();
  const earlier = hosted.get(id);
  hosted.set(id, host);
  earlier?.onRelease?.();
}

/**
 * Calls `onRelease` for each of your textures that nothing uses any more. A `Crowd` does so in each frame, and it
 * also happens just after any `dispose`.
 */
export function releaseHostTextures(): void {
  while (hosted.size > 0) {
    const id = core.scriptNextFreed(tracker);
    if (id === 0) return;
    const gone = hosted.get(id);
    hosted.delete(id);
    gone?.onRelease?.();
  }
}

/** @internal */
export function releaseSoon(): void {
  if (isDue || hosted.size === 0) return;
  isDue = true;
  void Promise.resolve().then(() => {
    isDue = false;
    releaseHostTextures();
  });
}
