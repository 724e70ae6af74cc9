/** What sort of thing went wrong. Later releases may add kinds. */
export type ErrorKind =
  | 'not-found'
  | 'malformed'
  | 'unsupported'
  | 'unknown-name'
  | 'limit-exceeded'
  | 'forbidden'
  | 'invalid-argument'
  | 'disposed'
  | 'cancelled'
  | 'io'
  | 'device'
  | 'internal';

/** Where a failure lies, and what to do about it. */
export interface ErrorDetails {
  file?: string | null;
  place?: string | null;
  help?: string | null;
  cause?: unknown;
}

const NOT_THE_REQUESTS_FAULT: readonly ErrorKind[] = ['cancelled', 'io', 'device', 'internal'];

/** Why a call failed. The message reads `file: place: reason`, with any advice on a second line. */
export class MarionetError extends Error {
  override readonly name = 'MarionetError';
  readonly kind: ErrorKind;
  /** What is wrong, without file, place or advice. */
  readonly reason: string;
  /** The file at fault. */
  readonly file: string | undefined;
  /** Where in the file, or which argument. */
  readonly place: string | undefined;
  /** What to do about it. */
  readonly help: string | undefined;

  constructor(kind: ErrorKind, reason: string, { file, place, help, cause }: ErrorDetails = {}) {
    const message = [file, place, reason].filter(Boolean).join(': ') + (help ? `\n help: ${help}` : '');
    super(message, cause === undefined ? {} : { cause });
    this.kind = kind;
    this.reason = reason;
    this.file = file ?? undefined;
    this.place = place ?? undefined;
    this.help = help ?? undefined;
  }

  /** Whether the request is to blame, and not the machine or Marionet: a 4xx rather than a 5xx. */
  get isBadInput(): boolean {
    return !NOT_THE_REQUESTS_FAULT.includes(this.kind);
  }
}

/** @internal What the host threw over a file, as one of our errors that names the file. */
export function blame(file: string, kind: ErrorKind, cause: unknown): MarionetError {
  if (cause instanceof MarionetError) {
    const { place, help } = cause;
    return new MarionetError(cause.kind, cause.reason, { file: cause.file ?? file, place, help });
  }
  return new MarionetError(kind, cause instanceof Error ? cause.message : String(cause), { file, cause });
}
