// The core's playback, under the names of Spine's track entries and listeners.

import type { Character, CueEvent, PlayOptions, Playing } from './core.mjs';

/** An event that the animator placed. */
export interface TrackEvent {
  readonly data: { readonly name: string; readonly audioPath: string | null };
  readonly time: number;
  readonly intValue: number;
  readonly floatValue: number;
  readonly stringValue: string;
  readonly volume: number;
  readonly balance: number;
}

export interface Animation {
  readonly name: string;
  readonly duration: number;
}

export interface Listeners {
  start?: EntryListener | null;
  interrupt?: EntryListener | null;
  end?: EntryListener | null;
  dispose?: EntryListener | null;
  complete?: EntryListener | null;
  event?: EventListener | null;
}

export type EntryListener = (entry: TrackEntry) => void;
export type EventListener = (entry: TrackEntry, event: TrackEvent) => void;

const EMPTY: Animation = { name: '<empty>', duration: 0 };

/** One playing of an animation. Once it has ended, changes to it do nothing. */
export class TrackEntry {
  listener: Listeners = {};

  constructor(
    private readonly tracks: Tracks,
    private readonly id: number,
    readonly trackIndex: number,
    readonly animation: Animation,
    private readonly settings: PlayOptions,
  ) {}

  get loop(): boolean {
    return this.settings.loop ?? false;
  }
  set loop(loop: boolean) {
    this.adjust({ loop });
  }

  get timeScale(): number {
    return this.settings.speed ?? 1;
  }
  set timeScale(speed: number) {
    this.adjust({ speed });
  }

  get alpha(): number {
    return this.settings.weight ?? 1;
  }
  set alpha(weight: number) {
    this.adjust({ weight });
  }

  get delay(): number {
    return this.settings.delay ?? 0;
  }
  set delay(delay: number) {
    this.adjust({ delay });
  }

  get mixDuration(): number {
    return this.settings.fade ?? 0;
  }
  set mixDuration(fade: number) {
    this.adjust({ fade });
  }

  get trackEnd(): number {
    return this.settings.endAfter ?? Infinity;
  }
  set trackEnd(endAfter: number) {
    this.adjust({ endAfter });
  }

  get holdPrevious(): boolean {
    return this.settings.holdPrevious ?? false;
  }
  set holdPrevious(holdPrevious: boolean) {
    this.adjust({ holdPrevious });
  }

  get animationStart(): number {
    return this.settings.range?.[0] ?? 0;
  }
  set animationStart(start: number) {
    this.adjust({ range: [start, this.animationEnd] });
  }

  get animationEnd(): number {
    return this.settings.range?.[1] ?? this.animation.duration;
  }
  set animationEnd(end: number) {
    this.adjust({ range: [this.animationStart, end] });
  }

  /** Seconds since it started. Like the next two, it is known while the entry is its track's current one. */
  get trackTime(): number {
    return this.playing()?.elapsed ?? 0;
  }
  set trackTime(time: number) {
    this.adjust({ time });
  }

  getAnimationTime(): number {
    return this.playing()?.time ?? 0;
  }

  isComplete(): boolean {
    return this.playing()?.complete ?? false;
  }

  private playing(): Playing | null {
    return this.tracks.playing(this.trackIndex, this.id);
  }

  private adjust(options: PlayOptions): void {
    this.tracks.adjust(this.id, options);
    Object.assign(this.settings, options);
  }
}

export class Tracks {
  /** In the order in which they were made. */
  private readonly entries = new Map<number, { entry: TrackEntry; hasStarted: boolean }>();

  /** `run` calls a listener. */
  constructor(
    private readonly character: Character,
    private readonly animations: readonly Animation[],
    private readonly listeners: Listeners,
    private readonly run: (listener: () => void) => void,
  ) {
    character.on('start', ({ entry, track }) => this.started(entry, track));
    character.on('interrupt', ({ entry }) => this.tell('interrupt', entry));
    character.on('complete', ({ entry }) => this.tell('complete', entry));
    character.on('event', (cue) => this.tell('event', cue.entry, cue));
    character.on('end', ({ entry }) => {
      this.tell('end', entry);
      this.forget(entry);
    });
  }

  find(name: string): Animation | null {
    return this.animations.find((animation) => animation.name === name) ?? null;
  }

  play(track: number, name: string, loop: boolean): TrackEntry {
    this.character.play(name, { track, loop });
    return this.remember(track, this.find(name), { loop });
  }

  queue(track: number, name: string, loop: boolean, delay: number): TrackEntry {
    this.character.queue(name, { track, loop, delay });
    return this.remember(track, this.find(name), { loop, delay });
  }

  fadeOut(track: number, fade: number, delay?: number): TrackEntry {
    this.character.fadeOut(fade, { track, delay });
    return this.remember(track, null, { fade, delay });
  }

  current(track: number): TrackEntry | null {
    return this.entries.get(this.character.currentEntry(track) ?? 0)?.entry ?? null;
  }

  playing(track: number, id: number): Playing | null {
    const { character } = this;
    return !character.isDisposed && character.currentEntry(track) === id ? character.playing(track) : null;
  }

  adjust(id: number, options: PlayOptions): void {
    try {
      this.character.adjustEntry(id, options);
    } catch (failure) {
      if ((failure as { kind?: string }).kind !== 'disposed') throw failure;
    }
  }

  private remember(track: number, animation: Animation | null, settings: PlayOptions): TrackEntry {
    const id = this.character.lastEntry!;
    const entry = new TrackEntry(this, id, track, animation ?? EMPTY, settings);
    this.entries.set(id, { entry, hasStarted: false });
    return entry;
  }

  private started(id: number, track: number): void {
    // What was queued earlier and has not started was dropped, and the core has no event for that.
    this.entries.forEach((known, other) => {
      if (other === id) known.hasStarted = true;
      else if (other < id && !known.hasStarted && known.entry.trackIndex === track) this.forget(other);
    });
    this.tell('start', id);
  }

  private forget(id: number): void {
    this.tell('dispose', id);
    this.entries.delete(id);
  }

  private tell(kind: keyof Listeners, id: number, cue?: CueEvent): void {
    const entry = this.entries.get(id)?.entry;
    if (!entry) return;
    for (const listener of [entry.listener[kind], this.listeners[kind]]) {
      if (listener) this.run(() => listener(entry, (cue && eventOf(cue))!));
    }
  }
}

function eventOf({ name, audio, time, int, float, string, volume, balance }: CueEvent): TrackEvent {
  const data = { name, audioPath: audio };
  return { data, time, intValue: int, floatValue: float, stringValue: string, volume, balance };
}
