import * as core from '../core/calls.js';
import { currentShell, withBlock } from '../core/memory.js';
import type { Block } from '../core/shell.js';
import { count, expected, plainNumber, readMembers, required } from './arguments.js';
import { Character } from './character.js';
import { CrowdMember, OutputTable } from './crowd-member.js';
import { MarionetError } from './error.js';
import { releaseHostTextures } from './host-textures.js';
import { throwFirst } from './listeners.js';

/** Where each attribute lies in your engine's vertex, in bytes. One that is left out is not written. */
export interface VertexLayout {
  /** A multiple of 4. */
  stride: number;
  /** x and y, as two floats. */
  position?: number;
  /** z, as a float. */
  depth?: number;
  /** Two floats. `v = 0` is the top row. */
  uv?: number;
  /** Four bytes. The formula for both colours is with `VERTEX`. */
  color?: number;
  dark?: number;
  /** Default 16. */
  indexBits?: 16 | 32;
}

/**
 * Characters that are posed together, and written in your engine's vertex format, by one call a frame. Once warm, a
 * frame allocates nothing. Its memory is freed only by {@link dispose}.
 */
export class Crowd {
  readonly #members: CrowdMember[] = [];
  readonly #table: OutputTable;
  #layout: Block | undefined;

  constructor(layout: VertexLayout) {
    const attributes = { position: count, depth: count, uv: count, color: count, dark: count };
    const given = readMembers(layout, 'layout', { stride: count, indexBits: count, ...attributes });
    const [stride, indexBits] = [required(count, given.stride, 'stride', 'layout'), given.indexBits ?? 16];
    if (stride % 4 !== 0) throw expected('a multiple of 4', stride, 'layout.stride');
    const { end, ...offsets } = core.offsetsInVertexLayout();
    const fields = new Int32Array(end / 4);
    fields[0] = end;
    for (const [name, offset] of Object.entries(offsets)) {
      fields[offset / 4] = { ...given, indexBits }[name as keyof VertexLayout] ?? -1;
    }
    withBlock(end, (block) => {
      block.bytes.set(new Uint8Array(fields.buffer));
      core.skeletonsWrite(null, 0, block);
    });
    this.#layout = currentShell().lend(new Uint8Array(fields.buffer));
    this.#table = new OutputTable(stride, indexBits);
  }

  /** In no particular order. */
  get members(): readonly CrowdMember[] {
    return this.#members;
  }

  /** A character can be in one crowd at a time. */
  add(character: Character): CrowdMember {
    this.#checkAlive();
    if (!(character instanceof Character)) throw expected('a Character', character, 'character');
    if (character.member) throw new MarionetError('invalid-argument', 'the character is in a crowd already');
    const member = new CrowdMember(this, character, this.#table, this.#members.length);
    this.#members.push(member);
    return (character.member = member);
  }

  /** Frees a member's buffers. Its character carries on. Removing it again does nothing. */
  remove(member: CrowdMember): void {
    if (!(member instanceof CrowdMember) || member.crowd !== this)
      throw expected('a member of this crowd', member, 'member');
    if (member.character.member !== member) return;
    const last = this.#members.pop();
    if (last && last !== member) {
      this.#members[member.index] = last;
      last.moveTo(member.index);
    }
    member.leave();
  }

  /** Poses and writes all members, then calls their listeners. A member that fails stops no other: see its `error`. */
  update(seconds: number): void {
    this.#run(checkStep(seconds), true);
  }

  /** The first half of {@link update}, for an engine that moves its nodes before it draws. */
  advance(seconds: number): void {
    this.#run(checkStep(seconds), false);
  }

  /** The second half. */
  write(): void {
    this.#run(undefined, true);
  }

  get isDisposed(): boolean {
    return !this.#layout;
  }

  /** Removes all members, and frees its memory. */
  dispose(): void {
    for (const member of this.#members.splice(0)) member.leave();
    this.#table.free();
    this.#layout?.free();
    this.#layout = undefined;
  }

  #checkAlive(): Block {
    if (this.#layout) return this.#layout;
    throw new MarionetError('disposed', 'the crowd has been disposed');
  }

  #run(seconds: number | undefined, writes: boolean): void {
    const layout = this.#checkAlive();
    const members = this.#members;
    let failure: MarionetError | undefined;
    try {
      if (seconds === undefined) core.skeletonsWrite(this.#table.block, members.length, layout);
      else core.skeletonsUpdate(this.#table.block, members.length, writes ? layout : null, seconds);
    } catch (error) {
      failure = error as MarionetError;
    }
    let heard: Character[] | undefined;
    // Counted, since an iterator would be allocated where there is no optimising compiler.
    for (let index = 0; index < members.length; index++) {
      const member = members[index] as CrowdMember;
      if (member.takeResults(writes ? layout : undefined, failure) && seconds !== undefined)
        (heard ??= []).push(member.character);
    }
    releaseHostTextures();
    if (!heard) return;
    const errors: unknown[] = [];
    for (const character of heard) character.tellEvents(errors);
    throwFirst(errors);
  }
}

function checkStep(seconds: number): number {
  if (plainNumber(seconds) >= 0 && seconds < Infinity) return seconds;
  throw expected('a time step of 0 or more seconds', seconds);
}
