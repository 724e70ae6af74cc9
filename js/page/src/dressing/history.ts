// Undo and redo.

/** Changes with the same one of these are one step, such as all of one drag. */
export type Step = object | string;

export class History<State> {
  #now: State;
  readonly #past: State[] = [];
  #future: State[] = [];
  /** What could be redone before the last step, in case that is cancelled. */
  #formerFuture: State[] = [];
  #step: Step | undefined;

  constructor(first: State) {
    this.#now = first;
  }

  get now(): State {
    return this.#now;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  record(state: State, step: Step): void {
    if (step !== this.#step) {
      this.#past.push(this.#now);
      [this.#formerFuture, this.#future, this.#step] = [this.#future, [], step];
    }
    this.#now = state;
  }

  /** Takes a step back as if it had never been made, if it is the last. */
  cancel(step: Step): void {
    if (step !== this.#step) return;
    this.undo();
    this.#future = this.#formerFuture;
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  #move(from: State[], to: State[]): void {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.#now);
    [this.#now, this.#step] = [state, undefined];
  }
}
