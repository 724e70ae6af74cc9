import * as core from '../core/calls.js';
import { withBlock } from '../core/memory.js';
import { encode } from '../core/utf8.js';
import * as read from './arguments.js';
import { checkLength, type FileLimits } from './download.js';
import { blame, MarionetError } from './error.js';
import { Frame, FrameAnimation } from './frame.js';
import { releaseSoon } from './host-textures.js';
import { bound, readLimits } from './limits.js';
import { isUrl, Loader } from './loader.js';
import { isUrlObject, parseUrl, platform } from './platform.js';
import { handleOf, Resource } from './resource.js';
import { Rig, type RigOptions } from './rig.js';
import type { ImageDecoder, Limits, Pixels } from './values.js';

export interface AssetOptions {
  /** What a file may ask for. A service that takes uploads should lower these. */
  limits?: Limits;
  /** Nothing outside the base can be named, and text is never taken for a URL. For files that others upload. */
  confined?: boolean;
  /** The game's key for encrypted `CCZp` textures: 32 hex digits. */
  cczKey?: string;
  /** Whether sprites take PVR v2 files, which cannot say, to be premultiplied. */
  premultipliedPvr?: boolean;
  /**
   * Where a page's alpha is, if it is stored apart from its colour: `below` it in the same picture, or in a
   * mask whose name has a suffix, such as `suffix:_alpha`. By default the files tell.
   */
  separateAlpha?: 'auto' | 'none' | 'below' | `suffix:${string}`;
  /** Above this many bytes of textures, those that nothing uses are dropped, longest unused first. */
  cacheBytes?: number;
  /** Whether a Spine atlas may name a page outside its own folder. */
  trustPagePaths?: boolean;
  /** Whether the pages and pictures that are loaded get mipmaps, so that they do not shimmer when shown small. */
  mipmaps?: boolean;
  /** Makes the requests, so that you can add headers or a signal, or read from elsewhere. */
  fetch?: (url: URL) => Promise<Response>;
  /** Decodes pictures, for a host with no `createImageBitmap`. */
  decodeImage?: ImageDecoder;
  /** Hears what is odd about an atlas or a picture that loads all the same. By default, `console.warn`. */
  onWarning?: (warning: string) => void;
}

/** In a browser: an `ImageBitmap`, a canvas, an `<img>` or a `<video>`. */
export interface BrowserImage {
  readonly width: number;
  readonly height: number;
}

/**
 * Anything that can become a frame. Text is a URL, or else an asset key: the name of a cached frame, the
 * path of an image, or `ATLAS#FRAME`. Bytes and blobs hold an image file.
 */
export type PictureSource = string | URL | Blob | ArrayBuffer | Uint8Array | Pixels | BrowserImage;

/** A texture that your engine owns. */
export interface HostTexture {
  /** Comes back as `Texture.hostId` in draw lists. */
  hostId: number;
  width: number;
  height: number;
  /** A skeleton's pages should be: straight ones show dark seams, and boxes in screen and multiply slots. */
  premultiplied?: boolean;
}

/** What a file holds, going by its content. */
export type AssetKind =
  'texture' | 'atlas' | 'skeleton' | 'animations' | 'particles' | 'scene' | 'outfit' | 'unknown';

export interface AssetReport {
  textures: { path: string; width: number; height: number; bytes: number; users: number }[];
  /** Memory held by all textures. */
  bytes: number;
  atlases: string[];
  frames: number;
  animations: number;
  rigs: number;
}

/** Loads textures, atlases and rigs, each once. Taking one out never changes a node that uses it. */
export class Assets extends Resource {
  readonly #loader: Loader;
  readonly #confined: boolean;
  readonly #mipmaps: boolean;
  readonly #limits: FileLimits;
  readonly #onWarning: (warning: string) => void;

  /**
   * Paths start at `base`: a URL in a browser, and a folder or a URL in Node. Without one, there are only
   * the files that {@link addFile} is given.
   */
  constructor(base?: string | URL | null, options: AssetOptions = {}) {
    const { fetch, decodeImage, onWarning, ...rest } = read.checkObject(options);
    for (const [key, given] of Object.entries({ fetch, decodeImage, onWarning })) {
      if (given) read.checkFunction(given, `options.${key}`);
    }
    const { confined = false, ...settings } = read.readMembers(rest, 'options', {
      limits: readLimits,
      confined: read.flag,
      cczKey: read.text,
      premultipliedPvr: read.flag,
      separateAlpha: read.text,
      cacheBytes: bound,
      trustPagePaths: read.flag,
      mipmaps: read.flag,
    });
    const { folder, server } = locate(base);
    const origin = folder === undefined ? {} : { folder: read.text(folder, 'base'), confined };
    const root = server && asFolder(server);
    super(
      read.blaming('options', () => core.scriptAssetsNew({ ...settings, ...origin }, root !== undefined)),
      core.assetsFree,
    );
    const [unpackedBytes, memoryBytes] = core.scriptFileLimits(this.handle);
    this.#confined = confined;
    this.#mipmaps = settings.mipmaps ?? false;
    this.#limits = { unpackedBytes, memoryBytes };
    this.#onWarning = onWarning ?? ((warning) => console.warn(`marionet: ${warning}`));
    this.#loader = new Loader({ server: root, confined, limits: this.#limits, fetch, decodeImage });
  }

  /** @internal */
  get noun(): string {
    return 'asset cache';
  }

  /** Makes `path` mean these bytes, whatever the base has there. */
  addFile(path: string, bytes: ArrayBuffer | Uint8Array | string): this {
    core.assetsAddFile(
      this.handle,
      pathOf(path),
      typeof bytes === 'string' ? encode(bytes) : read.bytesOf(bytes),
    );
    return this;
  }

  /** Frees a file's bytes, and says whether it was there. What was loaded from it stays loaded. */
  removeFile(path: string): boolean {
    return core.assetsRemoveFile(this.handle, pathOf(path));
  }

  /** What a file holds, whatever its extension says. */
  identify(path: string): Promise<AssetKind> {
    return this.load(() => core.assetsIdentify(this.handle, pathOf(path)) as AssetKind);
  }

  /** A Spine skeleton of any version from 2.1 to 4.3, JSON or binary, with its atlas and pages. */
  rig(path: string, options: RigOptions = {}): Promise<Rig> {
    return this.load(() => this.#rig(path, options));
  }

  /** The same at once, where all is at hand: the files have been added, and the pages are your own or left out. */
  rigSync(path: string, options: RigOptions = {}): Rig {
    return this.#warning(() => this.#rig(path, options));
  }

  /** Loads a plist, JSON or Spine atlas and its pages, and caches its frames by name. */
  async loadAtlas(path: string): Promise<void> {
    await this.load(() => core.assetsLoadAtlas(this.handle, pathOf(path)));
  }

  /** The same at once, as for {@link rigSync}. */
  loadAtlasSync(path: string): this {
    this.#warning(() => core.assetsLoadAtlas(this.handle, pathOf(path)));
    return this;
  }

  /** Forgets the frame names that an atlas lists, and returns how many. */
  removeAtlas(path: string): Promise<number> {
    return this.load(() => core.assetsRemoveAtlas(this.handle, pathOf(path)));
  }

  /** The cached frame with this name or alias. */
  frame(name: string): Frame {
    return new Frame(core.assetsFrame(this.handle, nameOf(name)));
  }

  hasFrame(name: string): boolean {
    return core.assetsHasFrame(this.handle, nameOf(name));
  }

  /** Sorted. */
  frameNames(): string[] {
    return core.assetsFrameNames(this.handle);
  }

  /** Caches a frame, in place of any of that name. Outfits can then name it. */
  addFrame(name: string, frame: Frame): this {
    core.assetsAddFrame(this.handle, nameOf(name), handleOf(Frame, 'a Frame', frame, 'frame'));
    return this;
  }

  /** Forgets a frame, and says whether there was one. */
  removeFrame(name: string): boolean {
    releaseSoon();
    return core.assetsRemoveFrame(this.handle, nameOf(name));
  }

  /** Any picture as a frame. Only what an asset key names is cached; the rest is freed with its last user. */
  async picture(source: PictureSource): Promise<Frame> {
    const fromFile = (name: string, bytes: Uint8Array) =>
      this.load(() => new Frame(core.assetsDecodePicture(this.handle, name, bytes)), true);

    if (isUrlObject(source) || (typeof source === 'string' && isUrl(source) && !this.#confined)) {
      const url = parseUrl(source);
      const name = url.protocol === 'data:' ? '<data URL>' : url.href;
      const bytes = await this.#loader.fetch(url, name);
      if (!bytes) throw new MarionetError('not-found', 'no such file', { file: name });
      return fromFile(name, bytes);
    }
    if (typeof source === 'string')
      return this.load(() => new Frame(core.assetsPicture(this.handle, read.text(source, 'key'))));
    if (typeof Blob === 'function' && source instanceof Blob) {
      const name = 'name' in source ? String(source.name) : '<blob>';
      checkLength(name, source.size, this.#limits);
      const file = await source.arrayBuffer().catch((error: unknown) => {
        throw blame(name, 'io', error);
      });
      return fromFile(name, read.bytesOf(file));
    }
    if (read.isBuffer(source) || ArrayBuffer.isView(source)) return fromFile('<bytes>', read.bytesOf(source));
    const { width, height, data } = isPixels(source) ? source : await platform.readImage(source);
    const size = [read.count(width, 'width'), read.count(height, 'height')] as const;
    core.scriptCheckTexture(this.handle, ...size);
    const frame = new Frame(core.frameFromPixels('<pixels>', ...size, read.bytesOf(data)));
    if (this.#mipmaps) frame.texture.mipmaps = true;
    return frame;
  }

  /**
   * Makes `path` mean a texture that your engine owns, for atlases, rigs and pictures alike. No file is
   * fetched for it. Returns the whole texture as a frame.
   */
  addHostTexture(path: string, texture: HostTexture): Frame {
    const hostId: read.Reader<number> = (id, place) => read.whole(id, place, 0, Number.MAX_SAFE_INTEGER);
    const given = read.readMembers(texture, 'texture', {
      hostId,
      width: read.count,
      height: read.count,
      premultiplied: read.orNull(read.flag),
    });
    read.required(hostId, given.hostId, 'hostId', 'texture');
    const [{ handle }, frame] = [
      this,
      Frame.ofHost(pathOf(path), { ...given, premultiplied: given.premultiplied ?? false }),
    ];
    core.assetsAddTexture(handle, pathOf(path), frame.handle);
    return frame;
  }

  /** Makes `path` mean the texture of a frame, such as one from `Frame.fromHost`. No file is fetched for it. */
  addTexture(path: string, frame: Frame): this {
    core.assetsAddTexture(this.handle, pathOf(path), handleOf(Frame, 'a Frame', frame, 'frame'));
    return this;
  }

  /** Forgets the texture at `path`, added or loaded, and says whether there was one. It goes with its last user. */
  removeTexture(path: string): boolean {
    releaseSoon();
    return core.assetsRemoveTexture(this.handle, pathOf(path));
  }

  /** Reads an image file again into the same texture, so that all its users show the new pixels. */
  async reloadTexture(path: string): Promise<void> {
    await this.load(() => core.assetsReloadTexture(this.handle, pathOf(path)));
  }

  /** Loads an animation plist and its sheets, or a sheet with animations. Returns the frames that no atlas has. */
  loadAnimations(path: string): Promise<string[]> {
    return this.load(() => core.assetsLoadFlipBooks(this.handle, pathOf(path)));
  }

  /** The cached frame animation of this name. */
  animation(name: string): FrameAnimation {
    return new FrameAnimation(core.assetsFlipBook(this.handle, nameOf(name)));
  }

  /** Sorted. */
  animationNames(): string[] {
    return core.assetsFlipBookNames(this.handle);
  }

  /** Frees the rigs, frames and textures that nothing uses. An undisposed `Frame` or `Rig` is a user. */
  removeUnused(): void {
    core.assetsRemoveUnused(this.handle);
    releaseSoon();
  }

  /** What is held, and how many bytes it takes. */
  report(): AssetReport {
    const { textureCount, bytes, frameCount, animationCount, rigCount } = core.assetsReport(this.handle);
    return withBlock(32 * textureCount, (block) => {
      const [paths, atlases] = core.scriptReport(this.handle, block, 4 * textureCount);
      const numbers = new Float64Array(block.bytes.slice().buffer);
      const textures = paths.map((path, at) => {
        const [width = 0, height = 0, bytes = 0, users = 0] = numbers.subarray(4 * at, 4 * at + 4);
        return { path, width, height, bytes, users };
      });
      return { textures, bytes, atlases, frames: frameCount, animations: animationCount, rigs: rigCount };
    });
  }

  /** @internal Runs a call that may need files. If all are at hand, it has run when this returns. */
  async load<T>(attempt: () => T, isPrivate = false): Promise<T> {
    const loaded = await this.#loader.load(this.handle, attempt, isPrivate);
    return this.#warning(() => loaded);
  }

  /** Does some loading, and passes on what was odd about it. */
  #warning<T>(work: () => T): T {
    const loaded = work();
    if (!this.isDisposed)
      for (const warning of core.assetsTakeWarnings(this.handle)) this.#onWarning(warning);
    return loaded;
  }

  #rig(path: string, options: RigOptions): Rig {
    const { flag } = read;
    const readers = { atlas: read.text, premultipliedAlpha: flag, allowMissing: flag, withoutPixels: flag };
    const { premultipliedAlpha, ...rest } = read.readMembers(options, 'options', readers);
    const pageAlpha =
      premultipliedAlpha === undefined ? 'auto' : premultipliedAlpha ? 'premultiplied' : 'straight';
    return new Rig(core.rigLoad(this.handle, pathOf(path), { ...rest, pageAlpha }), this);
  }
}

const pathOf = (path: unknown): string => read.required(read.text, path, 'path');
const nameOf = (name: unknown): string => read.required(read.text, name, 'name');

function locate(base: unknown): { folder?: string; server?: URL } {
  if (typeof base === 'string' || isUrlObject(base)) return platform.locate(base);
  if (base === undefined || base === null) return {};
  throw read.expected('a folder or a URL', base, 'base');
}

function asFolder(url: URL): URL {
  return parseUrl(url.pathname.endsWith('/') ? url.pathname : `${url.pathname}/`, url);
}

function isPixels(source: unknown): source is Pixels {
  if (typeof source !== 'object' || source === null) throw read.expected('a picture', source);
  return 'data' in source;
}
