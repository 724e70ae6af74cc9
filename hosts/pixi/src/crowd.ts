// All characters, which one call poses and one call writes.

import { Crowd, type Character, type CrowdMember } from 'marionet/engine';
import { Ticker, UPDATE_PRIORITY } from 'pixi.js';

import { freeUnusedUploads } from './textures.js';

/** In bytes. Positions are in the space of the character's render group. */
export const VERTEX = { stride: 24, position: 0, uv: 8, color: 16, dark: 20 } as const;

/** What a frame asks of each character's display object. */
export interface Posed {
  /** Follows a change of pose. */
  onPosed(): void;
  /** Tells the core where Pixi has placed it. */
  beforeWrite(): void;
}

const views = new Set<Posed>();
let crowd: Crowd | undefined;
let ticker: Ticker | null = Ticker.shared;

export function join(view: Posed, character: Character): CrowdMember {
  const member = (crowd ??= new Crowd({ ...VERTEX, indexBits: 32 })).add(character);
  if (views.size === 0) startTicking();
  views.add(view);
  return member;
}

export function leave(view: Posed): void {
  views.delete(view);
  if (views.size === 0) ticker?.remove(tick);
  freeUnusedUploads();
}

export function currentTicker(): Ticker | null {
  return ticker;
}

export function setTicker(next: Ticker | null): void {
  ticker?.remove(tick);
  ticker = next;
  if (views.size > 0) startTicking();
}

export function advanceAll(seconds: number): void {
  try {
    crowd?.advance(seconds);
  } finally {
    followPoses();
  }
}

export function followPoses(): void {
  for (const view of views) view.onPosed();
}

/** Skins every character that can be seen. Pixi must have worked out this frame's transforms. */
export function writeAll(): void {
  for (const view of views) view.beforeWrite();
  crowd?.write();
  freeUnusedUploads();
}

/** Ahead of the game's own callbacks, so that they see this frame's pose and can change it. */
function startTicking(): void {
  ticker?.add(tick, undefined, UPDATE_PRIORITY.HIGH);
}

function tick({ deltaMS }: Ticker): void {
  try {
    advanceAll(deltaMS / 1000);
  } catch (error) {
    // A ticker whose callback throws asks for no more frames, and a listener's mistake should not end the game.
    reportError(error);
  }
}
