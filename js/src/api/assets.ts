import { bytesOf, checkFunction, checkObject, expected } from './arguments.js';
import { backend, call } from './backend.js';
import { checkLength, type FileLimits } from './download.js';
import { blame, MarionetError } from './error.js';
import { Frame, FrameAnimation } from './frame.js';
import { isUrl, Loader, parseUrl } from './loader.js';
import { Resource } from './resource.js';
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
  /** Makes the requests, so that you can add headers or a signal, or read from elsewhere. */
  fetch?: (url: URL) => Promise<Response>;
  /** Decodes pictures, for a host with no `createImageBitmap`. */
  decodeImage?: ImageDecoder;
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
  readonly #limits: FileLimits;

  /**
   * Paths start at `base`: a URL in a browser, and a folder or a URL in Node. Without one, there are only
   * the files that {@link addFile} is given.
   */
  constructor(base?: string | URL | null, options: AssetOptions = {}) {
    const { fetch, decodeImage, ...rest } = checkObject(options);
    if (fetch) checkFunction(fetch, 'options.fetch');
    if (decodeImage) checkFunction(decodeImage, 'options.decodeImage');
    const origin = locate(base);
    super(call('assets.new', 0, { ...origin, options: rest }) as number);
    const server = origin.server && asFolder(origin.server);
    this.#confined = options.confined ?? false;
    this.#limits = call('assets.limits', this.handle) as FileLimits;
    this.#loader = new Loader({ server, confined: this.#confined, limits: this.#limits, fetch, decodeImage });
  }

  /** @internal */
  get noun(): string {
    return 'asset cache';
  }

  /** Makes `path` mean these bytes, whatever the base has there. */
  addFile(path: string, bytes: ArrayBuffer | Uint8Array | string): this {
    call(
      'assets.addFile',
      this.handle,
      { path },
      typeof bytes === 'string' ? new TextEncoder().encode(bytes) : bytesOf(bytes),
    );
    return this;
  }

  /** Frees a file's bytes, and says whether it was there. What was loaded from it stays loaded. */
  removeFile(path: string): boolean {
    return call('assets.removeFile', this.handle, { path }) as boolean;
  }

  /** What a file holds, whatever its extension says. */
  identify(path: string): Promise<AssetKind> {
    return this.load(() => call('assets.identify', this.handle, { path }) as AssetKind);
  }

  /** A Spine skeleton of any version from 3.6 to 4.3, JSON or binary, with its atlas and pages. */
  rig(path: string, options: RigOptions = {}): Promise<Rig> {
    return this.load(() => new Rig(call('rig.load', this.handle, { path, options }) as number, this));
  }

  /** Loads a plist, JSON or Spine atlas and its pages, and caches its frames by name. */
  async loadAtlas(path: string): Promise<void> {
    await this.load(() => call('assets.loadAtlas', this.handle, { path }));
  }

  /** Forgets the frame names that an atlas lists, and returns how many. */
  removeAtlas(path: string): Promise<number> {
    return this.load(() => call('assets.removeAtlas', this.handle, { path }) as number);
  }

  /** The cached frame with this name or alias. */
  frame(name: string): Frame {
    return new Frame(call('frame.cached', this.handle, { name }) as number);
  }

  hasFrame(name: string): boolean {
    return call('assets.hasFrame', this.handle, { name }) as boolean;
  }

  /** Sorted. */
  frameNames(): string[] {
    return call('assets.frameNames', this.handle) as string[];
  }

  /** Caches a frame, in place of any of that name. Outfits can then name it. */
  addFrame(name: string, frame: Frame): this {
    call('frame.cache', this.handle, { name, frame });
    return this;
  }

  /** Forgets a frame, and says whether there was one. */
  removeFrame(name: string): boolean {
    return call('assets.removeFrame', this.handle, { name }) as boolean;
  }

  /** Any picture as a frame. Only what an asset key names is cached; the rest is freed with its last user. */
  async picture(source: PictureSource): Promise<Frame> {
    const frame = (name: string, named: object, bytes?: Uint8Array) =>
      new Frame(call(name, this.handle, named, bytes) as number);
    const fromFile = (name: string, bytes: Uint8Array) =>
      this.#loader.load(this.handle, () => frame('frame.fromFile', { name }, bytes), true);

    if (source instanceof URL || (typeof source === 'string' && isUrl(source) && !this.#confined)) {
      const url = parseUrl(source);
      const name = url.protocol === 'data:' ? '<data URL>' : url.href;
      const bytes = await this.#loader.fetch(url, name);
      if (!bytes) throw new MarionetError('not-found', 'no such file', { file: name });
      return fromFile(name, bytes);
    }
    if (typeof source === 'string') return this.load(() => frame('frame.byKey', { key: source }));
    if (source instanceof Blob) {
      const name = 'name' in source ? String(source.name) : '<blob>';
      checkLength(name, source.size, this.#limits);
      const file = await source.arrayBuffer().catch((error: unknown) => {
        throw blame(name, 'io', error);
      });
      return fromFile(name, bytesOf(file));
    }
    if (source instanceof ArrayBuffer || ArrayBuffer.isView(source))
      return fromFile('<bytes>', bytesOf(source));
    const { width, height, data } = isPixels(source) ? source : await backend().readImage(source);
    return frame('frame.fromPixels', { name: '<pixels>', width, height }, bytesOf(data));
  }

  /**
   * Makes `path` mean a texture that your engine owns, for atlases, rigs and pictures alike. No file is
   * fetched for it. Returns the whole texture as a frame.
   */
  addHostTexture(path: string, texture: HostTexture): Frame {
    return new Frame(call('frame.external', this.handle, { path, texture }) as number);
  }

  /** Reads an image file again into the same texture, so that all its users show the new pixels. */
  async reloadTexture(path: string): Promise<void> {
    await this.load(() => call('assets.reloadTexture', this.handle, { path }));
  }

  /** Loads an animation plist and its sheets. Returns the frames that no atlas has, which are left out. */
  loadAnimations(path: string): Promise<string[]> {
    return this.load(() => call('assets.loadAnimations', this.handle, { path }) as string[]);
  }

  /** The cached frame animation of this name. */
  animation(name: string): FrameAnimation {
    return new FrameAnimation(call('animation.cached', this.handle, { name }) as number);
  }

  /** Sorted. */
  animationNames(): string[] {
    return call('assets.animationNames', this.handle) as string[];
  }

  /** Frees the rigs, frames and textures that nothing uses. An undisposed `Frame` or `Rig` is a user. */
  removeUnused(): void {
    call('assets.removeUnused', this.handle);
  }

  /** What is held, and how many bytes it takes. */
  report(): AssetReport {
    return call('assets.report', this.handle) as AssetReport;
  }

  /** @internal Runs a call that may need files. If all are at hand, it has run when this returns. */
  async load<T>(attempt: () => T): Promise<T> {
    return this.#loader.load(this.handle, attempt);
  }
}

function locate(base: unknown): { folder?: string; server?: URL } {
  if (typeof base === 'string' || base instanceof URL) return backend().locate(base);
  if (base === undefined || base === null) return {};
  throw expected('a folder or a URL', base, 'base');
}

function asFolder(url: URL): URL {
  return parseUrl(url.pathname.endsWith('/') ? url.pathname : `${url.pathname}/`, url);
}

function isPixels(source: unknown): source is Pixels {
  if (typeof source !== 'object' || source === null) throw expected('a picture', source);
  return 'data' in source;
}
