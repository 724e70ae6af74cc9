import { expected, notConstructible, required } from './arguments.js';
import { MarionetError } from './error.js';
import { releaseSoon } from './host-textures.js';

interface Held {
  handle: number;
  free: (handle: number) => void;
}

/** Mini games have none, so there only `dispose` frees. */
const collected = typeof FinalizationRegistry === 'function' ? new FinalizationRegistry(free) : undefined;

function free(held: Held): void {
  held.free(held.handle);
  held.handle = 0;
  releaseSoon();
}

/**
 * Something that lives in the core. It is freed by {@link dispose}, or else some time after the garbage collector
 * has taken it. Whatever else uses it, such as a sprite its frame, is not affected.
 */
export abstract class Resource {
  readonly #held: Held;

  /** @internal */
  constructor(handle: number, freeHandle: (handle: number) => void) {
    if (!Number.isInteger(handle)) throw notConstructible();
    this.#held = { handle, free: freeHandle };
    collected?.register(this, this.#held, this);
  }

  /** @internal */
  get handle(): number {
    if (this.isDisposed) throw new MarionetError('disposed', `the ${this.noun} has been disposed`);
    return this.#held.handle;
  }

  /** @internal What messages call it. Class names do not survive minifiers. */
  abstract get noun(): string;

  get isDisposed(): boolean {
    return this.#held.handle === 0;
  }

  /** Frees it now. Any later use throws, except for another `dispose`. */
  dispose(): void {
    if (this.isDisposed) return;
    collected?.unregister(this);
    free(this.#held);
  }
}

/** @internal The handle of the argument called `key`, which must be of this class. `wanted` names that. */
export function handleOf(
  kind: abstract new (...args: never[]) => Resource,
  wanted: string,
  value: unknown,
  key: string,
): number {
  if (value instanceof kind) return value.handle;
  throw required((found, place) => expected(wanted, found, place), value, key);
}
