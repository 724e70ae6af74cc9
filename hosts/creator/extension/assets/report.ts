import { error } from 'cc';

/** A mistake in what the host was given. The core's own are `MarionetError`s. */
export class Mistake extends Error {}

/** Logs a failure and lets the game go on, as the engine's own components do. */
export function report(subject: string, failure: unknown): void {
  error('%s', `[Marionet] ${subject}: ${failure instanceof Error ? failure.message : String(failure)}`);
}
