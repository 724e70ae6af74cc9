import { call } from '../api/backend.js';
import { DrawList } from '../api/draw-list.js';
import { MarionetError } from '../api/error.js';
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
  limits?: Pick<Limits, 'canvasSide' | 'canvasPixels'>;
}

/**
 * Paints a list with the CPU painter and encodes it, off the event loop. The list is copied at once, so
 * the scene is free to change or go meanwhile.
 */
export async function render(
  list: DrawList,
  { signal, ...options }: RenderOptions = {},
): Promise<Uint8Array> {
  if (!(list instanceof DrawList)) {
    throw new MarionetError('invalid-argument', 'expected a DrawList', { help: 'pass `scene.draw(view)`' });
  }
  const handle = call('cancel.new', 0) as number;
  const cancel = () => void call('cancel.cancel', handle);
  try {
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    return await (call('native.render', list.handle, { options, cancel: { handle } }) as Promise<Uint8Array>);
  } finally {
    signal?.removeEventListener('abort', cancel);
    call('free', handle);
  }
}
