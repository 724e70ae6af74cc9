// Blend factors, between the API's words and the core's.

import * as core from '../core/calls.js';
import { blaming, expected, list, oneOf, text } from './arguments.js';
import type { BlendFactor, BlendFunction } from './values.js';

const FACTORS = core.BLEND_FACTOR.map((word) => word.replace(/-/g, '_') as BlendFactor);
/** Every pair of factors, made once so that equal functions are the same object. */
const FUNCTIONS = FACTORS.map((source) => FACTORS.map((destination) => [source, destination] as const));

export function blendFunction([source, destination]: core.Blend): BlendFunction {
  return FUNCTIONS[core.BLEND_FACTOR.indexOf(source)]?.[
    core.BLEND_FACTOR.indexOf(destination)
  ] as BlendFunction;
}

/** A preset's name, or two factors. */
export function readBlend(value: unknown, place: string): core.Blend {
  if (!Array.isArray(value)) return blaming(place, () => core.blendParse(text(value, place)));
  if (value.length !== 2) throw expected('a preset or two blend factors', value, place);
  return list(oneOf(FACTORS), value, place).map(
    (factor) => core.BLEND_FACTOR[FACTORS.indexOf(factor)],
  ) as never;
}
