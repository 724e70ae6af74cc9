// Plugs characters into a renderer.

import { ExtensionType, RendererType, type InstructionSet, type Renderer, type Shader } from 'pixi.js';

import { followPoses, writeAll } from './crowd.js';
import { Group, PIPE, type Stretch } from './group.js';
import type { Part } from './part.js';
import { characterShader } from './shader.js';

export class CharacterPipe {
  static readonly extension = {
    type: [ExtensionType.WebGLPipes, ExtensionType.WebGPUPipes, ExtensionType.CanvasPipes],
    name: PIPE,
  };

  readonly #renderer: Renderer;
  readonly #groups = new WeakMap<InstructionSet, Group>();
  #shader: Shader | undefined;
  #frame = 0;
  #isWritten = false;
  #hasWarned = false;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    renderer.runners.prerender.add(this);
  }

  /** Adds the pipe to a renderer that started before this package was imported. */
  static of(renderer: Renderer): CharacterPipe {
    const pipes = renderer.renderPipes as unknown as Record<string, CharacterPipe | undefined>;
    return (pipes[PIPE] ??= new CharacterPipe(renderer));
  }

  prerender(): void {
    this.#frame++;
    this.#isWritten = false;
    followPoses();
  }

  addPart(part: Part, set: InstructionSet): void {
    const { type, renderPipes } = this.#renderer;
    if (!(type & RendererType.BOTH)) {
      this.#warnOfCanvas();
      return;
    }
    renderPipes.batch.break(set);
    let group = this.#groups.get(set);
    if (!group) {
      const { maxBatchableTextures } = this.#renderer.limits;
      group = new Group((this.#shader ??= characterShader(maxBatchableTextures)), maxBatchableTextures);
      this.#groups.set(set, group);
    }
    group.add(part, set);
  }

  /** No change to a character needs new instructions. */
  validateRenderable(): boolean {
    return false;
  }

  updateRenderable(): void {
    // All characters are read together, in `execute`.
  }

  execute(stretch: Stretch): void {
    // Only now does Pixi know the transforms of all its render groups.
    if (!this.#isWritten) writeAll();
    this.#isWritten = true;
    stretch.group.fill(this.#frame, this.#renderer.roundPixels);
    for (const batch of stretch.batches) this.#renderer.renderPipes.batch.execute(batch);
  }

  destroyInstructionSet(set: InstructionSet): void {
    this.#groups.get(set)?.destroy();
    this.#groups.delete(set);
  }

  destroy(): void {
    this.#shader?.destroy();
  }

  #warnOfCanvas(): void {
    if (!this.#hasWarned)
      console.error('marionet: characters need WebGL or WebGPU, and this renderer has a 2D canvas');
    this.#hasWarned = true;
  }
}
