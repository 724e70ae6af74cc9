// Reads a skeleton's assets once, for all the characters that use them.

import { type Asset, BufferAsset, JsonAsset, TextAsset, type Texture2D, warn } from 'cc';

import { Assets, type Rig, SharedPoses } from './core.mjs';
import { checkTexture, type Patch, wholeOf } from './pictures';
import { hold, letGo } from './references';
import { Mistake } from './report';

/** As in the engine's own cache modes. */
export const CACHE_FRAME_RATE = 60;

export interface RigSource {
  readonly skeleton: Asset;
  readonly atlas: Asset | null;
  readonly textures: readonly Texture2D[];
  readonly premultiplied: boolean;
}

/** What we read of an `sp.SkeletonData`. Its class exists only with the engine's Spine module. */
interface SkeletonData extends Asset {
  readonly skeletonJson: object | null;
  readonly atlasText: string;
  _nativeAsset: unknown;
  readonly textures: Texture2D[];
  readonly textureNames: string[];
}

const loaded: SharedRig[] = [];

export class SharedRig {
  readonly assets = new Assets();
  readonly rig: Rig;
  readonly pages: Patch[] = [];
  private poses: SharedPoses | undefined;
  private users = 0;

  /** Each call needs one `release`. */
  static acquire(source: RigSource): SharedRig {
    let shared = loaded.find((other) => isSame(other.source, source));
    if (!shared) {
      loaded.push((shared = new SharedRig(source)));
      shared.engineAssets().forEach(hold);
    }
    shared.users++;
    return shared;
  }

  /** Frees the rigs that lost their last user. Doing so once a frame lets a new scene take over the old one's. */
  static sweep(): void {
    for (let index = loaded.length - 1; index >= 0; index--) {
      const shared = loaded[index]!;
      if (shared.users > 0) continue;
      loaded.splice(index, 1);
      shared.poses?.dispose();
      shared.rig.dispose();
      shared.assets.dispose();
      shared.engineAssets().forEach(letGo);
    }
  }

  private constructor(private readonly source: RigSource) {
    let rig: Rig | undefined;
    try {
      this.rig = rig = this.read();
      this.bindPages();
    } catch (failure) {
      rig?.dispose();
      this.assets.dispose();
      throw failure;
    }
    for (const warning of rig.info.warnings) warn('%s', `[Marionet] ${rig.info.name}: ${warning}`);
  }

  get sharedPoses(): SharedPoses {
    return (this.poses ??= new SharedPoses(CACHE_FRAME_RATE));
  }

  release(): void {
    this.users--;
  }

  private read(): Rig {
    const { skeleton, atlas, premultiplied } = this.source;
    const name = skeleton.name || 'skeleton';
    const atlasName = `${atlas?.name || name}.atlas`;
    const atlasText = atlas ? contentOf(atlas) : isSkeletonData(skeleton) && skeleton.atlasText;
    if (!atlasText) throw new Mistake(`${name} has no atlas: set the component's atlas and textures`);
    this.assets.addFile(name, contentOf(skeleton)).addFile(atlasName, atlasText);
    const options = { atlas: atlasName, withoutPixels: true, premultipliedAlpha: premultiplied };
    const rig = this.assets.rigSync(name, options);
    this.assets.removeFile(name);
    return rig;
  }

  private bindPages(): void {
    const { skeleton, textures, premultiplied } = this.source;
    const data = textures.length === 0 && isSkeletonData(skeleton) ? skeleton : undefined;
    this.rig.pages.forEach((page, index) => {
      const found = data
        ? (data.textures[data.textureNames.indexOf(page.name)] ?? data.textures[index])
        : textures[index];
      if (!found)
        throw new Mistake(`${this.rig.info.name} has no texture for page ${index + 1}, "${page.name}"`);
      const patch = wholeOf(checkTexture(found));
      this.rig.bindPage(page, { texture: patch, premultiplied });
      this.pages.push(patch);
    });
  }

  private engineAssets(): Asset[] {
    return [this.source.skeleton, ...this.pages.map(({ texture }) => texture)];
  }
}

function isSame(one: RigSource, other: RigSource): boolean {
  return (
    one.skeleton === other.skeleton &&
    one.atlas === other.atlas &&
    one.premultiplied === other.premultiplied &&
    one.textures.length === other.textures.length &&
    one.textures.every((texture, index) => texture === other.textures[index])
  );
}

function isSkeletonData(asset: Asset): asset is SkeletonData {
  return 'atlasText' in asset;
}

function contentOf(asset: Asset): string | ArrayBuffer | Uint8Array {
  if (!asset.isValid) throw new Mistake('the skeleton or its atlas has been destroyed');
  if (asset instanceof TextAsset) return asset.text;
  if (asset instanceof BufferAsset) return asset.buffer();
  if (asset instanceof JsonAsset) return JSON.stringify(asset.json);
  if (isSkeletonData(asset) && asset.skeletonJson) return JSON.stringify(asset.skeletonJson);
  const file: unknown = isSkeletonData(asset) ? asset._nativeAsset : asset.nativeAsset;
  if (typeof file === 'string' || file instanceof ArrayBuffer || file instanceof Uint8Array) return file;
  throw new Mistake(`${asset.name || 'the asset'} holds no Spine file`);
}
