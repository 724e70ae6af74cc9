// One material instance for each blend, shared so that characters batch.

import { gfx, type Material, renderer } from 'cc';

type Factors = readonly [source: string, destination: string];

const instances = new Map<Material, Map<string, Material>>();

export function materialFor(
  parent: Material,
  blend: Factors,
  alphaBlend: Factors,
  useTint: boolean,
): Material {
  let ofParent = instances.get(parent);
  if (!ofParent) {
    forgetDestroyed();
    instances.set(parent, (ofParent = new Map()));
  }
  // An effect that asks for a source factor of one, as ours does, has multiplied by alpha already.
  const premultiplies = parent.passes[0]?.blendState.targets[0]?.blendSrc === gfx.BlendFactor.ONE;
  const source = premultiplies && blend[0] === 'src_alpha' ? 'one' : blend[0];
  const factors = [source, blend[1], alphaBlend[0], alphaBlend[1]];
  const key = `${factors.join()} ${useTint}`;
  let instance = ofParent.get(key);
  if (!instance) ofParent.set(key, (instance = instantiate(parent, factors, useTint)));
  return instance;
}

function instantiate(parent: Material, factors: string[], useTint: boolean): Material {
  const [blendSrc, blendDst, blendSrcAlpha, blendDstAlpha] = factors.map(
    (name) => gfx.BlendFactor[name.toUpperCase() as keyof typeof gfx.BlendFactor],
  );
  const instance = new renderer.MaterialInstance({ parent });
  instance.overridePipelineStates({
    blendState: { targets: [{ blend: true, blendSrc, blendDst, blendSrcAlpha, blendDstAlpha }] },
  });
  instance.recompileShaders({ TWO_COLORED: useTint, USE_LOCAL: false });
  return instance;
}

function forgetDestroyed(): void {
  instances.forEach((ofParent, parent) => {
    if (parent.isValid) return;
    ofParent.forEach((instance) => instance.destroy());
    instances.delete(parent);
  });
}
