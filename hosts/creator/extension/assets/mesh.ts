// A character's room in the engine's 2D buffers, and what to draw from it.

import {
  director,
  type Material,
  type Node,
  RenderData,
  RenderTexture,
  type Texture2D,
  UIVertexFormat,
} from 'cc';
import { NATIVE } from 'cc/env';

import type { BakedPage, UvMap } from './bake';
import type { CrowdMember } from './core.mjs';
import { materialFor } from './materials';
import type { Patch } from './pictures';
import { Mistake } from './report';

/** The engine's `vfmtPosUvTwoColor4B`. */
export const LAYOUT = {
  stride: 28,
  position: 0,
  depth: 8,
  uv: 12,
  color: 20,
  dark: 24,
  indexBits: 16,
} as const;
const WORDS = LAYOUT.stride / 4;
const UV_WORD = LAYOUT.uv / 4;

/** The most that the engine lets one buffer have. */
const MAX_VERTICES = 65535;
/** The engine's own keys are strides. */
const ACCESSOR_KEY = 0x4d617269;
const NUMBERS_PER_SLOT = 5;
const UPSIDE_DOWN: UvMap = [1, -1, 0, 1];
const GAP = new Uint16Array(2);

type Accessor = ReturnType<typeof RenderData.createStaticVBAccessor>;
let accessor: Accessor | undefined;
let lastParent: Material | undefined;

export interface Batch {
  readonly texture: Texture2D | RenderTexture;
  readonly material: Material;
  readonly firstIndex: number;
  readonly indexCount: number;
}

/** How a character is drawn. A change makes a new one. */
export interface Look {
  readonly material: Material;
  readonly useTint: boolean;
  readonly baked: BakedPage | null;
  /** What is drawn just in front of a slot, by the slot's index. */
  readonly slotNodes: ReadonlyMap<number, Node>;
}

/** Native code empties the index buffers after each frame, but does not tell their script objects. */
export function startFrame(): void {
  if (NATIVE) accessor?.reset();
}

export class Mesh {
  readonly data = RenderData.add(UIVertexFormat.vfmtPosUvTwoColor4B, sharedAccessor());
  /** From back to front. */
  steps: (Batch | Node)[] = [];
  private words: Int32Array = new Int32Array(0);
  private indices = new Uint16Array(0);
  private remaps: { start: number; end: number; map: UvMap }[] = [];
  private revision = -1;
  private look: Look | undefined;

  /** Takes this frame's geometry, and returns where its indices start in the engine's buffer. */
  fill(member: CrowdMember, look: Look): number {
    if (member.revision !== this.revision || look !== this.look) this.plan(member, look);
    const { bufferId, meshBuffer, vb } = this.data.chunk;
    // As floats, colours could be NaNs, which a copy may change.
    this.words.set(member.vertexWords);
    for (const { start, end, map } of this.remaps) {
      for (let at = start; at < end; at += WORDS) {
        vb[at] = vb[at]! * map[0] + map[2];
        vb[at + 1] = vb[at + 1]! * map[1] + map[3];
      }
    }
    // The engine joins neighbouring indices even if their materials' properties differ.
    if (look.material !== lastParent) this.data.accessor.appendIndices(bufferId, GAP);
    lastParent = look.material;
    const firstIndex = meshBuffer.indexOffset;
    this.data.accessor.appendIndices(bufferId, this.indices);
    meshBuffer.setDirty();
    return firstIndex;
  }

  dispose(): void {
    RenderData.remove(this.data);
  }

  private plan(member: CrowdMember, look: Look): void {
    this.makeRoom(member.vertexCount);
    const [base, own] = [this.data.chunk.vertexOffset, member.indices];
    if (this.indices.length !== member.indexCount) this.indices = new Uint16Array(member.indexCount);
    for (let index = 0; index < this.indices.length; index++) this.indices[index] = own[index]! + base;

    const stops = stopsOf(member, look.slotNodes);
    const isFlipped = director.root!.device.capabilities.screenSpaceSignY > 0;
    this.steps = [];
    this.remaps = [];
    for (const run of member.runs) {
      const patch = run.texture.host as Patch;
      const bakedMap = look.baked?.mapOf(patch);
      const texture = bakedMap ? look.baked!.texture : patch.texture;
      const map = texture instanceof RenderTexture && isFlipped ? UPSIDE_DOWN : bakedMap;
      const start = run.firstVertex * WORDS + UV_WORD;
      if (map) this.remaps.push({ start, end: start + run.vertexCount * WORDS, map });

      const material = materialFor(look.material, run.blend, run.alphaBlend, look.useTint);
      const end = run.firstIndex + run.indexCount;
      for (let firstIndex = run.firstIndex; firstIndex < end;) {
        while (stops[0] && stops[0].index <= firstIndex) this.steps.push(stops.shift()!.node);
        const until = Math.min(end, stops[0]?.index ?? end);
        this.steps.push({ texture, material, firstIndex, indexCount: until - firstIndex });
        firstIndex = until;
      }
    }
    for (const { node } of stops) this.steps.push(node);
    this.revision = member.revision;
    this.look = look;
  }

  private makeRoom(vertexCount: number): void {
    const { data } = this;
    if (data.chunk && vertexCount <= data.vertexCount) return;
    if (vertexCount > MAX_VERTICES) {
      throw new Mistake(`it has ${vertexCount} vertices, and the engine draws up to ${MAX_VERTICES} at once`);
    }
    // Spare room is uploaded too, so only a character that has grown before gets some.
    const room = data.chunk ? Math.ceil(vertexCount * 1.125) : Math.max(vertexCount, 1);
    data.resize(Math.min(room, MAX_VERTICES), 0);
    const { vb } = data.chunk;
    this.words = new Int32Array(vb.buffer, vb.byteOffset, vb.length);
  }
}

/** The indices at which nodes are drawn, in order. */
function stopsOf(member: CrowdMember, slotNodes: Look['slotNodes']): { index: number; node: Node }[] {
  const stops = [];
  const ranges = slotNodes.size > 0 ? member.slotRanges : [];
  for (let at = 0; at < ranges.length; at += NUMBERS_PER_SLOT) {
    const node = slotNodes.get(ranges[at]!);
    if (node) stops.push({ index: ranges[at + 1]! + ranges[at + 2]!, node });
  }
  return stops;
}

function sharedAccessor(): Accessor {
  if (!accessor) {
    accessor = RenderData.createStaticVBAccessor(UIVertexFormat.vfmtPosUvTwoColor4B, MAX_VERTICES);
    director.root!.batcher2D.registerBufferAccessor(ACCESSOR_KEY, accessor);
  }
  return accessor;
}
