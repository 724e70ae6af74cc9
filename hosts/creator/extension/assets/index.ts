export type { Bone, Slot } from './bones';
export type { Item, Outfit } from './core.mjs';
export type { Picture, PictureOptions, Wardrobe } from './pictures';
export { startMarionet } from './runtime';
export { AnimationCacheMode, MarionetSkeleton } from './skeleton';
export { MarionetSocket } from './sockets';
export type { TrackEntry, TrackEvent } from './tracks';
