// Poses every enabled character in one call, just before the engine draws.

import { Director, director, System } from 'cc';
import { EDITOR_NOT_IN_PREVIEW, NATIVE } from 'cc/env';

import { Crowd } from './core.mjs';
import { LAYOUT, startFrame } from './mesh';
import { report } from './report';
import { SharedRig } from './rigs';

/** An enabled component, as the frame sees it. */
export interface Performer {
  /** Joins the crowd if it has not, and passes on the node's state. Returns whether anything changed. */
  place(crowd: Crowd): boolean;
  /** Moves the nodes that follow bones. Returns whether there are any. */
  lead(): boolean;
  drawNatively(): void;
}

class Stage extends System {
  readonly performers = new Set<Performer>();
  private crowd: Crowd | undefined;
  private seconds = 0;
  private hasListened = false;

  /** The engine calls this unless the game is paused. */
  override postUpdate(seconds: number): void {
    this.seconds = EDITOR_NOT_IN_PREVIEW ? 0 : seconds;
  }

  open(): void {
    if (this.crowd) return;
    const crowd = (this.crowd = new Crowd(LAYOUT));
    director.registerSystem('marionet', this, System.Priority.LOW);
    director.on(Director.EVENT_BEFORE_DRAW, () => this.frame(crowd));
  }

  /** Runs a game's listener. What it changes shows in the same frame, and what it throws stops no other. */
  readonly listen = (listener: () => void): void => {
    this.hasListened = true;
    try {
      listener();
    } catch (failure) {
      report('a listener failed', failure instanceof Error ? failure.stack : failure);
    }
  };

  private frame(crowd: Crowd): void {
    this.hasListened = false;
    this.place(crowd);
    crowd.update(this.seconds);
    this.seconds = 0;

    let hasLed = false;
    this.performers.forEach((performer) => (hasLed = performer.lead() || hasLed));
    // A character may hang on another's bone.
    if ((hasLed || this.hasListened) && (this.place(crowd) || this.hasListened)) crowd.write();

    startFrame();
    if (NATIVE) this.performers.forEach((performer) => performer.drawNatively());
    SharedRig.sweep();
  }

  private place(crowd: Crowd): boolean {
    let hasChanged = false;
    this.performers.forEach((performer) => (hasChanged = performer.place(crowd) || hasChanged));
    return hasChanged;
  }
}

export const stage = new Stage();
