import * as core from '../core/calls.js';
import { currentShell, fetchList, writeAddress } from '../core/memory.js';
import type { Address, Block } from '../core/shell.js';
import { count, notConstructible, plainNumber } from './arguments.js';
import { blendFunction } from './blend.js';
import type { Character } from './character.js';
import type { Crowd } from './crowd.js';
import { MarionetError } from './error.js';
import { Texture } from './texture.js';
import type { BlendFunction } from './values.js';

/** Neighbouring triangles of a character that share a texture and a blend. */
export interface CharacterRun {
  readonly firstIndex: number;
  readonly indexCount: number;
  /** The vertices that those indices use, before `indexBase` is added. */
  readonly firstVertex: number;
  readonly vertexCount: number;
  readonly texture: Texture;
  /** The factors for colour. */
  readonly blend: BlendFunction;
  /** The factors that keep the canvas's alpha right. */
  readonly alphaBlend: BlendFunction;
}

const BONE_BYTES = 24;
const SLOT_RANGE_BYTES = 20;
const NO_RUNS: readonly CharacterRun[] = [];

/** @internal A crowd's array of `mn_output`. */
export class OutputTable {
  readonly at = core.offsetsInOutput();
  block: Block = currentShell().allocate(0);
  #viewed: Uint8Array | undefined;
  #view: DataView = new DataView(new ArrayBuffer(0));

  constructor(
    readonly stride: number,
    readonly indexBits: number,
  ) {}

  get view(): DataView {
    const { bytes } = this.block;
    if (bytes !== this.#viewed) this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#viewed = bytes;
    return this.#view;
  }

  /** Makes the output at `index`, which is past all others, as new. */
  start(index: number): void {
    const [size, old] = [this.at.end, this.block];
    if (old.bytes.length < size * (index + 1)) {
      this.block = currentShell().allocate(2 * size * (index + 1));
      this.block.bytes.set(old.bytes);
      old.free();
    }
    this.block.bytes.fill(0, size * index, size * (index + 1));
    this.view.setUint32(size * index, size, true);
  }

  addressOf(index: number): Address {
    const pointer = new DataView(new ArrayBuffer(8));
    writeAddress(pointer, 0, this.block, this.at.end * index);
    return { low: pointer.getInt32(0, true), high: pointer.getInt32(4, true) };
  }

  free(): void {
    this.block.free();
  }
}

type ArrayClass<View> = (new (buffer: ArrayBuffer, byteOffset: number, length: number) => View) & {
  BYTES_PER_ELEMENT: number;
};

/** A typed array over the start of a block, which is made again only when it has to be. */
class CachedView<View> {
  #viewed: Uint8Array | undefined;
  #length = 0;
  #view: View | undefined;

  constructor(readonly kind: ArrayClass<View>) {}

  over({ bytes }: Block, length: number): View {
    if (!this.#view || bytes !== this.#viewed || length !== this.#length) {
      this.#view = new this.kind(
        bytes.buffer as ArrayBuffer,
        bytes.byteOffset,
        length / this.kind.BYTES_PER_ELEMENT,
      );
      this.#viewed = bytes;
      this.#length = length;
    }
    return this.#view;
  }
}

/**
 * A character's place in a crowd: how it is to be written, and what was. The typed arrays are the same objects from
 * frame to frame while their lengths hold. But any call may move WebAssembly's memory, so read the property each time,
 * and do not write to them.
 */
export class CrowdMember {
  readonly crowd: Crowd;
  readonly character: Character;
  /** @internal Its place in the table, or -1 once it has left. */
  index: number;
  readonly #table: OutputTable;
  #vertices: Block;
  #indices: Block;
  #bones: Block | undefined;
  #slotRanges: Uint32Array | undefined;
  #runs = NO_RUNS;
  #revision = 0;
  #error: MarionetError | null = null;
  readonly #views;

  /** @internal */
  constructor(crowd: Crowd, character: Character, table: OutputTable, index: number) {
    if (!(table instanceof OutputTable)) throw notConstructible();
    const { handle } = character;
    [this.crowd, this.character, this.#table, this.index] = [crowd, character, table, index];
    [this.#vertices, this.#indices] = [currentShell().allocate(0), currentShell().allocate(0)];
    this.#views = {
      bytes: new CachedView<Uint8Array>(Uint8Array),
      words: new CachedView<Int32Array>(Int32Array),
      indices: new CachedView<Uint16Array | Uint32Array>(table.indexBits === 16 ? Uint16Array : Uint32Array),
      bones: new CachedView<Float32Array>(Float32Array),
    };
    table.start(index);
    this.#setWord(table.at.skeleton, handle);
    this.#point(table.at.indices, this.#indices);
    this.setTransform(1, 0, 0, 1, 0, 0).setTint(255, 255, 255, 255);
  }

  /** From the character's space, where y is up, to your engine's: `[x, y]` becomes `[a·x + c·y + tx, b·x + d·y + ty]`. */
  setTransform(a: number, b: number, c: number, d: number, tx: number, ty: number): this {
    const { view } = this.#table;
    const at = this.#offset(this.#table.at.transform);
    view.setFloat32(at, plainNumber(a), true);
    view.setFloat32(at + 4, plainNumber(b), true);
    view.setFloat32(at + 8, plainNumber(c), true);
    view.setFloat32(at + 12, plainNumber(d), true);
    view.setFloat32(at + 16, plainNumber(tx), true);
    view.setFloat32(at + 20, plainNumber(ty), true);
    return this;
  }

  /** For a layout with a `depth`: z is `perX · x + perY · y + offset`, of the character's own x and y. */
  setDepth(perX: number, perY: number, offset: number): this {
    const { view, at } = this.#table;
    view.setFloat32(this.#offset(at.depth), plainNumber(perX), true);
    view.setFloat32(this.#offset(at.depth + 4), plainNumber(perY), true);
    view.setFloat32(this.#offset(at.depthOffset), plainNumber(offset), true);
    return this;
  }

  /** Multiplies its colours. Each is from 0 to 255, with straight alpha. */
  setTint(red: number, green: number, blue: number, alpha: number): this {
    this.#setWord(
      this.#table.at.tint,
      level(red) | (level(green) << 8) | (level(blue) << 16) | (level(alpha) << 24),
    );
    return this;
  }

  /** Added to each index: the place of its first vertex in your buffer. */
  get indexBase(): number {
    return this.#word(this.#table.at.indexBase);
  }

  set indexBase(base: number) {
    this.#setWord(this.#table.at.indexBase, count(base, 'indexBase'));
  }

  /** Leaves it out of the posing. */
  get paused(): boolean {
    return this.#flag(this.#table.at.isPaused);
  }

  set paused(paused: boolean) {
    this.#table.view.setUint8(this.#offset(this.#table.at.isPaused), paused ? 1 : 0);
  }

  /** Leaves it out of the writing, but for its bones. */
  get hidden(): boolean {
    return this.#flag(this.#table.at.isHidden);
  }

  set hidden(hidden: boolean) {
    this.#table.view.setUint8(this.#offset(this.#table.at.isHidden), hidden ? 1 : 0);
  }

  /** Why it could not be posed or written last time. It has no vertices and no runs then. */
  get error(): MarionetError | null {
    return this.#error;
  }

  get vertexCount(): number {
    return this.#error ? 0 : this.#word(this.#table.at.vertexCount);
  }

  get indexCount(): number {
    return this.#error ? 0 : this.#word(this.#table.at.indexCount);
  }

  get vertexBytes(): Uint8Array {
    return this.#views.bytes.over(this.#vertices, this.vertexCount * this.#table.stride);
  }

  /** The same bytes, for copying: as floats, colours could be NaNs. */
  get vertexWords(): Int32Array {
    return this.#views.words.over(this.#vertices, this.vertexCount * this.#table.stride);
  }

  get indices(): Uint16Array | Uint32Array {
    return this.#views.indices.over(this.#indices, (this.indexCount * this.#table.indexBits) / 8);
  }

  /** Goes up whenever the indices, the runs or the slot ranges may have changed. */
  get revision(): number {
    return this.#revision;
  }

  get runs(): readonly CharacterRun[] {
    return this.#error ? NO_RUNS : this.#runs;
  }

  /**
   * Five numbers for each slot, in drawing order: its index, first index, index count, first vertex and vertex count.
   * With them you can draw your own nodes between slots.
   */
  get slotRanges(): Uint32Array {
    return (this.#slotRanges ??= this.#readSlotRanges());
  }

  /** Six numbers for each bone, by index: the matrix from its space to the character's, as of the last write. */
  get bones(): Float32Array {
    const bones = this.#bones ?? this.#startBones();
    return this.#views.bones.over(bones, bones.bytes.length);
  }

  /** @internal Whether it has events to tell. `layout` is absent if nothing was written. */
  takeResults(layout: Block | undefined, failure: MarionetError | undefined): boolean {
    const { at } = this.#table;
    if (failure && this.#word(at.status) !== 0)
      this.#fail(layout ? this.#writeAgain(layout, failure) : failure);
    else if (layout && !this.hidden) this.#error = null;
    if (this.#flag(at.isNew)) this.#readRuns();
    return this.character.listeners !== undefined && this.#flag(at.hasEvents);
  }

  /** @internal */
  moveTo(index: number): void {
    const [size, from] = [this.#table.at.end, this.#offset(0)];
    this.#table.block.bytes.copyWithin(size * index, from, from + size);
    this.index = index;
  }

  /** @internal */
  leave(): void {
    for (const block of [this.#vertices, this.#indices, this.#bones]) block?.free();
    [this.index, this.character.member, this.#bones, this.#runs, this.#error] = [
      -1,
      undefined,
      undefined,
      NO_RUNS,
      null,
    ];
  }

  #fail(error: MarionetError | null): void {
    this.#error = error;
    if (error) this.#revision++;
  }

  /** Makes room if that is what it lacked, and gives the error that is its own. */
  #writeAgain(layout: Block, failure: MarionetError): MarionetError | null {
    const { at, stride, indexBits } = this.#table;
    const [vertices, indices] = [this.#word(at.vertexCount), this.#word(at.indexCount)];
    const lacksRoom = vertices > this.#word(at.vertexCapacity) || indices > this.#word(at.indexCapacity);
    try {
      if (lacksRoom) {
        this.#vertices = this.#grow(this.#vertices, vertices, stride, at.vertices, at.vertexCapacity);
        this.#indices = this.#grow(this.#indices, indices, indexBits / 8, at.indices, at.indexCapacity);
      }
      core.skeletonsWrite(this.#table.addressOf(this.index), 1, layout);
      return lacksRoom ? null : failure;
    } catch (error) {
      return error as MarionetError;
    }
  }

  #grow(old: Block, needed: number, itemSize: number, pointer: number, capacity: number): Block {
    if (needed <= this.#word(capacity)) return old;
    const room = needed + (needed >> 1);
    const block = currentShell().allocate(room * itemSize);
    old.free();
    this.#point(pointer, block);
    this.#setWord(capacity, room);
    return block;
  }

  /** At once, since the character may change before they are asked for. */
  #readRuns(): void {
    this.#runs = Array.from({ length: this.#word(this.#table.at.runCount) }, (_, index) => {
      const { firstIndex, indexCount, firstVertex, vertexCount, ...run } = core.skeletonGetRun(
        this.character.handle,
        index,
      );
      const [blend, alphaBlend] = [blendFunction(run.blend), blendFunction(run.alphaBlend)];
      return {
        firstIndex,
        indexCount,
        firstVertex,
        vertexCount,
        texture: Texture.withId(run.texture, run.textureStamp),
        blend,
        alphaBlend,
      };
    });
    this.#slotRanges &&= this.#readSlotRanges();
    this.#revision++;
  }

  #readSlotRanges(): Uint32Array {
    const { handle } = this.character;
    return new Uint32Array(
      fetchList(SLOT_RANGE_BYTES, (room, capacity) => core.skeletonGetSlotRanges(handle, room, capacity)),
    );
  }

  #startBones(): Block {
    const [{ handle }, { at }] = [this.character, this.#table];
    const boneCount = core.skeletonGetBoneWorlds(handle, null, 0);
    this.#setWord(at.boneCapacity, boneCount);
    this.#bones = currentShell().allocate(BONE_BYTES * boneCount);
    this.#point(at.bones, this.#bones);
    core.skeletonGetBoneWorlds(handle, this.#bones, boneCount);
    return this.#bones;
  }

  #offset(field: number): number {
    if (this.index < 0) throw new MarionetError('disposed', 'the member has been removed from its crowd');
    return this.#table.at.end * this.index + field;
  }

  #word(field: number): number {
    return this.#table.view.getInt32(this.#offset(field), true);
  }

  #setWord(field: number, value: number): void {
    this.#table.view.setInt32(this.#offset(field), value, true);
  }

  #flag(field: number): boolean {
    return this.#table.view.getUint8(this.#offset(field)) !== 0;
  }

  #point(field: number, block: Block): void {
    writeAddress(this.#table.view, this.#offset(field), block);
  }
}

function level(channel: number): number {
  return Math.round(Math.min(Math.max(plainNumber(channel), 0), 255));
}
