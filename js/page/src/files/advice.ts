// Failures in the page's words. The library's own advice may name options, which the page does not have.

import { MarionetError, type ErrorKind } from 'marionet';

import { withoutFolders } from './library.js';

/** Kinds of failure that a setting or another file would mend. The advice of the others is about the file itself. */
const OWN_ADVICE: Partial<Record<ErrorKind, string>> = {
  'not-found': '',
  forbidden: '',
  'invalid-argument': '',
  'limit-exceeded': 'That is too large for this page.',
};

/** Failures that the browser's build has and the program has not, or has a flag for. */
const SPECIAL_ADVICE: readonly [RegExp, string][] = [
  [/^this build does not read/, 'Save it as PNG.'],
  [/encrypted CCZ/, 'Unpack it with the marionet program, and drop the pictures.'],
  [/not a picture in any known format|which is not supported$/, 'Save pictures as PNG, JPEG or WebP.'],
];

export function explain(error: unknown): string {
  if (!(error instanceof MarionetError)) return error instanceof Error ? error.message : String(error);
  const { file, place, reason, kind, help = '' } = error;
  const isAboutFile = kind !== 'unknown-name' || /^(did you mean|choose from)/.test(help);
  const advice =
    SPECIAL_ADVICE.find(([cause]) => cause.test(reason))?.[1] ??
    OWN_ADVICE[kind] ??
    (isAboutFile ? help : '');
  const fault = [file, place, reason].filter(Boolean).join(': ');
  const sentences = [fault, advice.charAt(0).toUpperCase() + advice.slice(1)];
  return withoutFolders(sentences.filter(Boolean).map(withStop).join(' '));
}

function withStop(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** Whether another file could mend it. */
export function isLack(error: unknown): error is MarionetError {
  return error instanceof MarionetError && ['not-found', 'forbidden', 'unknown-name'].includes(error.kind);
}

export function isNoPicture(error: unknown): boolean {
  return error instanceof MarionetError && error.kind === 'malformed';
}
