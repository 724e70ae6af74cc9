// The official runtime by its leanest route: world positions alone, into a buffer that is reused. Our side
// also writes texture coordinates, colours and indices.

import { readFileSync } from 'node:fs';

export async function peerCrowd({ version, skeletonFile, atlasFile, animation, skin }, headStarts) {
  const spine = await import(`spine-core-${version}`);
  const data = readData(spine, skeletonFile, atlasFile);
  const isPosed = version !== '4.2';
  const mixes = new spine.AnimationStateData(data);

  function advance({ skeleton, state }, seconds) {
    state.update(seconds);
    state.apply(skeleton);
    skeleton.update(seconds);
    skeleton.updateWorldTransform(spine.Physics.update);
  }

  const instances = headStarts.map((seconds) => {
    const instance = { skeleton: new spine.Skeleton(data), state: new spine.AnimationState(mixes) };
    if (skin) {
      instance.skeleton.setSkin(data.findSkin(skin));
      instance.skeleton[isPosed ? 'setupPoseSlots' : 'setSlotsToSetupPose']();
    }
    instance.state.setAnimation(0, animation, true);
    advance(instance, 0);
    advance(instance, seconds);
    return instance;
  });

  const { RegionAttachment, MeshAttachment } = spine;
  const positions = new Float32Array(1 << 16);

  /** Returns how many numbers it wrote. */
  function fill(skeleton) {
    let used = 0;
    for (const slot of isPosed ? skeleton.drawOrder.appliedPose : skeleton.drawOrder) {
      const pose = isPosed ? slot.appliedPose : slot;
      const { attachment } = pose;
      if (!attachment || pose.color.a === 0 || !slot.bone.active) continue;
      if (attachment instanceof RegionAttachment) {
        if (isPosed) attachment.computeWorldVertices(slot, attachment.getOffsets(pose), positions, used, 2);
        else attachment.computeWorldVertices(slot, positions, used, 2);
        used += 8;
      } else if (attachment instanceof MeshAttachment) {
        const count = attachment.worldVerticesLength;
        if (isPosed) attachment.computeWorldVertices(skeleton, slot, 0, count, positions, used, 2);
        else attachment.computeWorldVertices(slot, 0, count, positions, used, 2);
        used += count;
      }
    }
    return used;
  }

  return {
    frame(seconds) {
      for (const instance of instances) {
        advance(instance, seconds);
        fill(instance.skeleton);
      }
    },
    pointsOf(index) {
      const length = fill(instances[index].skeleton) / 2;
      return Array.from({ length }, (_, at) => [positions[2 * at], positions[2 * at + 1]]);
    },
  };
}

function readData(spine, skeletonFile, atlasFile) {
  const atlas = new spine.TextureAtlas(readFileSync(atlasFile, 'utf8'));
  for (const page of atlas.pages) page.setTexture({ getImage: () => page, setFilters() {}, setWraps() {} });
  const [loader, bytes] = [new spine.AtlasAttachmentLoader(atlas), readFileSync(skeletonFile)];
  if (skeletonFile.endsWith('.json')) return new spine.SkeletonJson(loader).readSkeletonData(String(bytes));
  return new spine.SkeletonBinary(loader).readSkeletonData(new Uint8Array(bytes));
}
