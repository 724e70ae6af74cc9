import { checkObject, expected } from '../api/arguments.js';
import { call } from '../api/backend.js';
import { checkList, type DrawList } from '../api/draw-list.js';
import type { Limits } from '../api/values.js';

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
  const { signal, ...options } = checkObject(given);
  if (!isSignalOrNothing(signal)) throw expected('an AbortSignal', signal, 'options.signal');
  const handle = call('cancel.new', 0) as number;
  const cancel = () => void call('cancel.cancel', handle);
  try {
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const picture = call('native.render', list.handle, {
      options,
      cancel: { handle },
    }) as Promise<Uint8Array>;
    warnOfQuality(options);
    return await picture;
  } finally {
    signal?.removeEventListener('abort', cancel);
    call('free', handle);
  }
}

/** Test environments and older libraries have classes of their own for signals. */
function isSignalOrNothing(signal: Partial<AbortSignal> | null | undefined): boolean {
  if (signal === undefined || signal === null) return true;
  return typeof signal.addEventListener === 'function' && typeof signal.removeEventListener === 'function';
}

let hasWarned = false;

function warnOfQuality({ format = 'png', quality }: RenderOptions): void {
  if (hasWarned || typeof quality !== 'number' || /^jpeg$/i.test(format)) return;
  hasWarned = true;
  process.emitWarning(`\`quality\` has no effect on ${format}, which is lossless`, 'MarionetWarning');
}
