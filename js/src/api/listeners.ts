import { checkFunction, expected } from './arguments.js';
import { MarionetError } from './error.js';

/** The listeners of one node, by the kind of event. */
export class Listeners {
  readonly #byKind: ReadonlyMap<string, Set<(event: never) => void>>;

  constructor(kinds: readonly string[]) {
    this.#byKind = new Map(kinds.map((kind) => [kind, new Set()]));
  }

  /** Returns a function that removes the listener. */
  add(kind: string, listener: (event: never) => void): () => void {
    if (typeof kind !== 'string') throw expected('a kind of event', kind);
    const listeners = this.#byKind.get(kind);
    if (!listeners) {
      const help = `choose from ${Array.from(this.#byKind.keys(), (known) => `"${known}"`).join(', ')}`;
      throw new MarionetError('unknown-name', `there is no kind of event "${kind}"`, { help });
    }
    checkFunction(listener, 'listener');
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /** One that throws does not keep the event from the rest: its error goes into `errors`. */
  tell(event: { kind: string }, errors: unknown[]): void {
    for (const listener of Array.from(this.#byKind.get(event.kind) ?? [])) {
      try {
        listener(event as never);
      } catch (error) {
        errors.push(error);
      }
    }
  }
}

/** For the errors of listeners, once all have been called. */
export function throwFirst(errors: readonly unknown[]): void {
  if (errors.length > 0) throw errors[0];
}
