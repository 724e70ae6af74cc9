import { notConstructible } from './arguments.js';
import { call } from './backend.js';
import { MarionetError } from './error.js';

const collected = new FinalizationRegistry<number>((handle) => call('free', handle));

/**
 * Something that lives on the Rust side. It is freed by {@link dispose}, or else some time after the
 * garbage collector has taken it. Whatever else uses it, such as a sprite its frame, is not affected.
 */
export abstract class Resource {
  #handle: number;

  /** @internal */
  constructor(handle: number) {
    if (!Number.isInteger(handle)) throw notConstructible();
    this.#handle = handle;
    collected.register(this, handle, this);
  }

  /** @internal */
  get handle(): number {
    if (this.#handle === 0) throw new MarionetError('disposed', `the ${this.noun} has been disposed`);
    return this.#handle;
  }

  /** @internal What messages call it. Class names do not survive minifiers. */
  abstract get noun(): string;

  get isDisposed(): boolean {
    return this.#handle === 0;
  }

  /** Frees it now. Any later use throws, except for another `dispose`. */
  dispose(): void {
    if (this.isDisposed) return;
    collected.unregister(this);
    call('free', this.#handle);
    this.#handle = 0;
  }

  /** @internal How it travels among a call's arguments. */
  toJSON(): object {
    return { handle: this.handle };
  }
}
