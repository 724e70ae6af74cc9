import * as read from '../api/arguments.js';
import { checkList, type DrawList } from '../api/draw-list.js';
import { readLimits } from '../api/limits.js';
import type { Limits } from '../api/values.js';
import * as core from '../core/calls.js';
import { runJob } from './addon.js';

export interface RenderOptions {
  /** `webp` is lossless. `raw` is RGBA bytes with straight alpha, top row first. Default `png`. */
  format?: 'png' | 'webp' | 'jpeg' | 'raw';
  /** For `jpeg`, from 1 to 100. Default 90. */
  quality?: number;
  /** Stops the work, which then fails with the kind `cancelled`. */
  signal?: AbortSignal;
  /** Refuses a list whose triangles cover more pixels than this, overlaps counted, before painting. */
  pixelBudget?: number;
  limits?: Pick<Limits, 'canvasSide' | 'canvasPixels' | 'memoryBytes'>;
}

/**
 * Paints a list with the CPU painter and encodes it, off the event loop. The list is copied at once, so
 * the scene is free to change or go meanwhile.
 */
export async function render(list: DrawList, given: RenderOptions = {}): Promise<Uint8Array> {
  checkList(list);
  const { signal, ...options } = read.checkObject(given);
  if (!isSignalOrNothing(signal)) throw read.expected('an AbortSignal', signal, 'options.signal');
  const readers = {
    format: read.oneOf(core.ENCODING),
    quality: read.orNull(read.byte),
    pixelBudget: read.amount,
    limits: readLimits,
  };
  const {
    format = 'png',
    quality,
    pixelBudget = 2 ** 63,
    limits,
  } = read.readMembers(options, 'options', readers);
  const job = core.scriptJobRender(list.handle, format, quality ?? 90, pixelBudget, limits ?? null);
  if (!read.isAbsent(quality) && format !== 'jpeg') warnOfQuality(format);
  return (await runJob(job, signal)).data;
}

/** Test environments and older libraries have classes of their own for signals. */
function isSignalOrNothing(signal: Partial<AbortSignal> | null | undefined): boolean {
  if (signal === undefined || signal === null) return true;
  return typeof signal.addEventListener === 'function' && typeof signal.removeEventListener === 'function';
}

let hasWarned = false;

function warnOfQuality(format: string): void {
  if (hasWarned) return;
  hasWarned = true;
  process.emitWarning(`\`quality\` has no effect on ${format}, which is lossless`, 'MarionetWarning');
}
