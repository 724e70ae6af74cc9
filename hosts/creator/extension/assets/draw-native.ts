// On native platforms the walk is C++, and reads a list of draw infos from each component's render entity.
// The engine exports neither class, so both come from an instance's constructor.

import { Node, RenderData, type UIRenderer } from 'cc';

import type { Mesh } from './mesh';

export type Entity = UIRenderer['renderEntity'];
type DrawInfo = RenderData['renderDrawInfo'];

/** The engine's `RenderEntityType`. The walk does not enter the children of a crossed entity's node. */
export const DYNAMIC = 1;
export const CROSSED = 2;
/** The engine's `RenderDrawInfoType`. */
const MIDDLEWARE = 2;
const SUB_NODE = 3;

export function entityLike(entity: Entity, type: typeof DYNAMIC | typeof CROSSED): Entity {
  return new (entity.constructor as new (type: number) => Entity)(type);
}

export class NativeDrawing {
  /** Native code keeps bare pointers to these, so none is dropped before the component is. */
  private readonly infos: DrawInfo[] = [];

  constructor(private readonly component: UIRenderer) {}

  draw(mesh: Mesh, firstIndex: number): void {
    let count = 0;
    for (const step of mesh.steps) {
      if (step instanceof Node) {
        for (const child of step.isValid ? step.children : []) {
          const info = this.info(count++);
          info.setDrawInfoType(SUB_NODE);
          info.setSubNode(child);
        }
      } else if (step.texture.isValid) {
        const info = this.info(count++);
        info.setDrawInfoType(MIDDLEWARE);
        info.setAccAndBuffer(mesh.data.accessor.id, mesh.data.chunk.bufferId);
        info.setMaterial(step.material);
        info.setTexture(step.texture.getGFXTexture());
        info.setSampler(step.texture.getGFXSampler());
        info.setIndexOffset(firstIndex + step.firstIndex);
        // Joining batches changes this, so it is set in every frame.
        info.setIBCount(step.indexCount);
      }
    }
    this.keep(count);
  }

  /** Leaves the entity its first `count` draw infos. */
  keep(count: number): void {
    const entity = this.component.renderEntity;
    while (entity.renderDrawInfoArr.length > count) entity.removeDynamicRenderDrawInfo();
  }

  private info(index: number): DrawInfo {
    const entity = this.component.renderEntity;
    let info = this.infos[index];
    if (!info) {
      // This makes a draw info, and adds it to the entity.
      const maker = RenderData.add();
      maker.initRenderDrawInfo(this.component, MIDDLEWARE);
      this.infos.push((info = maker.renderDrawInfo));
    } else if (index === entity.renderDrawInfoArr.length) {
      entity.addDynamicRenderDrawInfo(info);
    }
    return info;
  }
}
