// On the web, the engine's walk of the tree asks each component to draw.

import { Node, type UI, type UIRenderer } from 'cc';

import type { Mesh } from './mesh';

export function drawOnWeb(component: UIRenderer, batcher: UI, mesh: Mesh, firstIndex: number): void {
  const { meshBuffer } = mesh.data.chunk;
  for (const step of mesh.steps) {
    if (step instanceof Node) {
      if (step.isValid) for (const child of step.children) batcher.walk(child);
    } else if (step.texture.isValid) {
      const { indexCount, texture, material } = step;
      batcher.commitMiddleware(
        component,
        meshBuffer,
        firstIndex + step.firstIndex,
        indexCount,
        texture,
        material,
        true,
      );
    }
  }
}
