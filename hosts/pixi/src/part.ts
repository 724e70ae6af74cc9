// A character's slots between two slot containers, which for most is the whole character.

import type { CrowdMember } from 'marionet/engine';
import type { BLEND_MODES, Matrix } from 'pixi.js';

import { VERTEX_WORDS, type Buffers } from './buffers.js';
import { VERTEX } from './crowd.js';

/** What drawing asks of a character's display object. */
export interface Drawn {
  /** `undefined` once its character has been disposed. */
  readonly member: CrowdMember | undefined;
  /** The tint and alpha that it inherits within its render group, as Pixi packs them. */
  readonly packedTint: number;
  readonly groupBlendMode: BLEND_MODES;
  readonly roundPixels: boolean;
}

const SLOT_RANGE_NUMBERS = 5;

export class Part {
  /** Its share of the character's vertices and indices. */
  firstVertex = 0;
  vertexCount = 0;
  firstIndex = 0;
  indexCount = 0;
  /** Where they are in the buffers. */
  vertexStart = -1;
  indexStart = -1;
  /** Vertices in the buffers whose texture is stored turned. */
  turned: { start: number; end: number; turn: Matrix }[] = [];
  roundsPixels = false;
  #revision: number | undefined = -1;
  #hasIndices = false;
  #tint: number | undefined;

  /** It has the slots that are drawn after the slot `after`, up to and including `through`. */
  constructor(
    readonly view: Drawn,
    private readonly after: number | undefined,
    private readonly through: number | undefined,
  ) {}

  get isStale(): boolean {
    return this.#revision !== this.view.member?.revision || this.roundsPixels !== this.view.roundPixels;
  }

  /** Finds its share, and takes this place in the buffers. */
  place(vertexStart: number, indexStart: number): void {
    if (!this.isStale && vertexStart === this.vertexStart && indexStart === this.indexStart) return;
    const { member, roundPixels } = this.view;
    const [firstVertex, firstIndex] = this.after === undefined ? [0, 0] : endOf(member, this.after);
    const [endVertex, endIndex] = endOf(member, this.through);
    [this.firstVertex, this.vertexCount] = [firstVertex, Math.max(endVertex - firstVertex, 0)];
    [this.firstIndex, this.indexCount] = [firstIndex, Math.max(endIndex - firstIndex, 0)];
    [this.vertexStart, this.indexStart] = [vertexStart, indexStart];
    [this.#revision, this.roundsPixels, this.#hasIndices, this.#tint] = [
      member?.revision,
      roundPixels,
      false,
      undefined,
    ];
  }

  copyTo({ vertices, indices, tints }: Buffers): void {
    const { member, packedTint } = this.view;
    if (!member || this.vertexCount === 0) return;
    const [words, from, length] = [
      member.vertexWords,
      this.firstVertex * VERTEX_WORDS,
      this.vertexCount * VERTEX_WORDS,
    ];
    vertices.data.set(
      length === words.length ? words : words.subarray(from, from + length),
      this.vertexStart * VERTEX_WORDS,
    );
    vertices.isChanged = true;
    for (const { start, end, turn } of this.turned) turnUvs(vertices.data, start, end, turn);
    if (packedTint !== this.#tint) {
      tints.data.fill(packedTint, this.vertexStart, this.vertexStart + this.vertexCount);
      tints.isChanged = true;
      this.#tint = packedTint;
    }
    if (!this.#hasIndices) this.#copyIndices(member.indices, indices.data);
  }

  #copyIndices(from: Uint16Array | Uint32Array, to: Uint32Array): void {
    const { firstIndex, indexCount, indexStart } = this;
    const shift = this.vertexStart - this.firstVertex;
    for (let at = 0; at < indexCount; at++) to[indexStart + at] = (from[firstIndex + at] ?? 0) + shift;
    this.#hasIndices = true;
  }
}

/** How many vertices and indices are drawn up to the end of a slot, or in all. */
function endOf(member: CrowdMember | undefined, slot: number | undefined): [number, number] {
  if (!member || member.error) return [0, 0];
  if (slot === undefined) return [member.vertexCount, member.indexCount];
  const ranges = member.slotRanges;
  let [vertices, indices] = [0, 0];
  for (let at = 0; at < ranges.length; at += SLOT_RANGE_NUMBERS) {
    indices += ranges[at + 2] ?? 0;
    vertices += ranges[at + 4] ?? 0;
    if (ranges[at] === slot) break;
  }
  return [vertices, indices];
}

function turnUvs(words: Int32Array, start: number, end: number, { a, b, c, d, tx, ty }: Matrix): void {
  const floats = new Float32Array(words.buffer);
  for (let at = start * VERTEX_WORDS + VERTEX.uv / 4; at < end * VERTEX_WORDS; at += VERTEX_WORDS) {
    const [u, v] = [floats[at] ?? 0, floats[at + 1] ?? 0];
    floats[at] = a * u + c * v + tx;
    floats[at + 1] = b * u + d * v + ty;
  }
}
