// The characters of one render group, and their draw calls.
//
// Pixi's own batcher packs each vertex in JavaScript, and rebuilds the whole render group whenever a character's
// triangles change. Here the instructions name only characters, and draw calls are worked out when they are run.

import type { CharacterRun } from 'marionet/engine';
import {
  Batch,
  type Batcher,
  type BLEND_MODES,
  type Instruction,
  type InstructionSet,
  type Shader,
} from 'pixi.js';

import { Buffers } from './buffers.js';
import type { Part } from './part.js';
import { surfaceOf } from './textures.js';

export const PIPE = 'marionet';

/** Characters that are drawn one after another, with nothing of Pixi's between them. */
export interface Stretch extends Instruction {
  group: Group;
  parts: Part[];
  batches: Batch[];
}

export class Group {
  /** The frame that its buffers were last filled for. */
  #frame = -1;
  readonly #buffers = new Buffers();
  readonly #batcher: Pick<Batcher, 'geometry' | 'shader' | 'maxTextures'>;
  #stretches: Stretch[] = [];
  /** Where the first stretch is among the instructions. */
  #firstPlace = 0;

  constructor(shader: Shader, maxTextures: number) {
    this.#batcher = { geometry: this.#buffers.geometry, shader, maxTextures };
  }

  add(part: Part, set: InstructionSet): void {
    const { instructions, instructionSize } = set;
    // Pixi tells no pipe that it has started the instructions afresh.
    if (this.#firstPlace >= instructionSize || instructions[this.#firstPlace] !== this.#stretches[0]) {
      [this.#stretches, this.#firstPlace] = [[], instructionSize];
    }
    const last = this.#stretches.at(-1);
    if (last && last === instructions[instructionSize - 1]) return void last.parts.push(part);
    const stretch: Stretch = {
      renderPipeId: PIPE,
      canBundle: false,
      group: this,
      parts: [part],
      batches: [],
    };
    this.#stretches.push(stretch);
    set.add(stretch);
  }

  /** Uploads what the core has written, once a frame. */
  fill(frame: number, roundsAll: boolean): void {
    if (frame === this.#frame) return;
    this.#frame = frame;
    if (this.#stretches.some(isStale)) this.#layOut(roundsAll);
    for (const { parts } of this.#stretches) for (const part of parts) part.copyTo(this.#buffers);
    this.#buffers.upload();
  }

  destroy(): void {
    this.#buffers.geometry.destroy(true);
  }

  #layOut(roundsAll: boolean): void {
    let [vertexCount, indexCount] = [0, 0];
    for (const part of this.#stretches.flatMap(({ parts }) => parts)) {
      part.place(vertexCount, indexCount);
      vertexCount += part.vertexCount;
      indexCount += part.indexCount;
    }
    this.#buffers.resize(vertexCount, indexCount);
    for (const stretch of this.#stretches) {
      stretch.batches = [];
      for (const part of stretch.parts) {
        part.turned = [];
        for (const run of part.view.member?.runs ?? []) this.#addRun(stretch.batches, part, run, roundsAll);
      }
    }
  }

  /** Adds as much of the run as lies in the part. */
  #addRun(batches: Batch[], part: Part, run: CharacterRun, roundsAll: boolean): void {
    const firstIndex = Math.max(run.firstIndex - part.firstIndex, 0);
    const size = Math.min(run.firstIndex + run.indexCount - part.firstIndex, part.indexCount) - firstIndex;
    const surface = size > 0 && surfaceOf(run.texture);
    if (!surface) return;
    const { source, turn } = surface;
    const blendMode = blendModeOf(run) ?? part.view.groupBlendMode;

    let batch = batches.at(-1);
    const hasRoom = ({ textures: { ids, count } }: Batch) =>
      source.uid in ids || count < this.#batcher.maxTextures;
    if (
      batch?.blendMode !== blendMode ||
      batch.start + batch.size !== part.indexStart + firstIndex ||
      !hasRoom(batch)
    ) {
      batch = this.#newBatch(part.indexStart + firstIndex, blendMode, batches.length === 0);
      batches.push(batch);
    }
    batch.size += size;
    const { textures } = batch;
    const id = (textures.ids[source.uid] ??= textures.count++);
    textures.textures[id] = source;

    const start = part.vertexStart + Math.max(run.firstVertex - part.firstVertex, 0);
    const end =
      part.vertexStart + Math.min(run.firstVertex + run.vertexCount - part.firstVertex, part.vertexCount);
    this.#buffers.textureIds.data.fill((id << 16) | Number(roundsAll || part.roundsPixels), start, end);
    if (turn) part.turned.push({ start, end, turn });
  }

  #newBatch(start: number, blendMode: BLEND_MODES, isFirst: boolean): Batch {
    const batch = new Batch();
    batch.action = isFirst ? 'startBatch' : 'renderBatch';
    batch.topology = 'triangle-list';
    batch.start = start;
    batch.blendMode = blendMode;
    // Drawing asks a batcher for no more than this.
    batch.batcher = this.#batcher as Batcher;
    return batch;
  }
}

function isStale({ parts, batches }: Stretch): boolean {
  return (
    parts.some((part) => part.isStale) ||
    batches.some(({ textures }) => textures.textures.some((source) => source.destroyed))
  );
}

/** `undefined` for a normal slot, which blends as its display object does. */
function blendModeOf({ blend: [source, destination] }: CharacterRun): BLEND_MODES | undefined {
  if (source === 'dst_color') return 'multiply';
  if (destination === 'one_minus_src_color') return 'screen';
  return destination === 'one' ? 'add' : undefined;
}
