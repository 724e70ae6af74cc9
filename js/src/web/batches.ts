// Joins a list's runs into as few draw calls as the texture slots allow.

import type { Run } from '../api/draw-list.js';
import type { Texture } from '../api/texture.js';
import type { BlendFactor, BlendFunction, Rect } from '../api/values.js';
import { Recipe, SLOTS } from './shader.js';

/** One draw call. */
export interface Batch {
  readonly firstIndex: number;
  indexCount: number;
  readonly source: BlendFactor;
  readonly destination: BlendFactor;
  readonly alphaBlend: BlendFunction;
  readonly scissor: Rect | null;
  /** By slot. */
  readonly textures: Texture[];
  readonly runs: { run: Run; recipe: number }[];
}

const OVER: BlendFunction = ['one', 'one_minus_src_alpha'];

export function batchesOf(runs: readonly Run[]): Batch[] {
  const batches: Batch[] = [];
  for (const run of runs) {
    const { texture, scissor } = run;
    const [given, givenDestination] = run.blend;
    // Multiplying by alpha in the shader gives straight and premultiplied textures one blend function.
    const multiplies = given === 'src_alpha' && !givenDestination.endsWith('src_color');
    const source = multiplies ? 'one' : given;
    // Adding is laying over with no alpha, so glows do not split a batch either.
    const adds = source === 'one' && givenDestination === 'one' && run.alphaBlend[0] === 'zero';
    const [destination, alphaBlend] = adds ? [OVER[1], OVER] : [givenDestination, run.alphaBlend];

    let batch = batches.at(-1);
    const sameState =
      batch?.source === source &&
      batch.destination === destination &&
      batch.alphaBlend.every((factor, at) => factor === alphaBlend[at]) &&
      sameRect(batch.scissor, scissor);
    if (
      !batch ||
      !sameState ||
      (texture && batch.textures.length === SLOTS && !batch.textures.includes(texture))
    ) {
      batch = {
        firstIndex: run.firstIndex,
        indexCount: 0,
        source,
        destination,
        alphaBlend,
        scissor,
        textures: [],
        runs: [],
      };
      batches.push(batch);
    }
    if (texture && !batch.textures.includes(texture)) batch.textures.push(texture);
    const recipe =
      (texture ? batch.textures.indexOf(texture) : Recipe.untextured) |
      (texture?.alpha === 'multiply-after-filter' ? Recipe.multiplySample : 0) |
      (texture && texture.levelCount > 1 ? Recipe.mipmapped : 0) |
      (multiplies ? Recipe.multiplyOutput : 0) |
      (adds ? Recipe.clearAlpha : 0);
    batch.runs.push({ run, recipe });
    batch.indexCount += run.indexCount;
  }
  return batches;
}

/** Gives each vertex of the batch its run's recipe. No two runs share a vertex. */
export function writeRecipes({ runs }: Batch, indices: Uint32Array, recipes: Uint8Array): void {
  for (const { run, recipe } of runs) {
    const end = run.firstIndex + run.indexCount;
    for (let at = run.firstIndex; at < end; at++) recipes[indices[at] ?? 0] = recipe;
  }
}

function sameRect(one: Rect | null, other: Rect | null): boolean {
  return one && other ? one.every((number, at) => number === other[at]) : one === other;
}
