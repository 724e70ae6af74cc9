//! Loading files, and the caches of what was loaded.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use marionet::Source;

use super::pictures::FrameHandle;
use super::prelude::*;
use crate::source::{Callbacks, Files};
use crate::textures::wait_for;

/// Loads textures, atlases and rigs, each once. Taking one out never changes what uses it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AssetsHandle {
    pub id: u32,
}
handle!(AssetsHandle, "assets", Mutex<Store>);

#[derive(Clone)]
pub struct Store {
    pub(crate) assets: mn::Assets,
    pub(crate) added: mn::MemorySource,
    warnings: Arc<Mutex<Vec<String>>>,
    #[cfg(feature = "script")]
    pub(crate) load: crate::script::CurrentLoad,
}

impl Store {
    pub(crate) fn new(
        source: impl Source + 'static,
        added: mn::MemorySource,
        options: mn::AssetOptions,
    ) -> Self {
        Self::warning_of(mn::Assets::with_options(source, options), added)
    }

    fn warning_of(assets: mn::Assets, added: mn::MemorySource) -> Self {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&warnings);
        Self {
            assets: assets.with_warning_handler(move |warning: &str| keep(&heard, warning)),
            added,
            warnings,
            #[cfg(feature = "script")]
            load: Default::default(),
        }
    }
}

fn keep(warnings: &Mutex<Vec<String>>, warning: &str) {
    /// A host need never ask for them.
    const MOST_KEPT: usize = 100;
    let mut warnings = wait_for(warnings);
    if warnings.len() < MOST_KEPT && !warnings.iter().any(|known| known == warning) {
        warnings.push(warning.into());
    }
}

impl AssetsHandle {
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut mn::Assets) -> Result<T>) -> Result<T> {
        work(&mut lock(&*self.get()?)?.assets)
    }
}

/// How much a file or a request may ask for. Each 0 stands for the default, which lies well above real use.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Limits {
    pub size: u32,
    /// Width or height of an image. Default 16,384.
    pub texture_side: u32,
    /// Pixels in one image. Default 2^27.
    pub texture_pixels: u64,
    /// Pixels in one canvas. Default 2^27.
    pub canvas_pixels: u64,
    /// Bytes in one file, as stored and once unpacked. Default 512 MiB.
    pub unpacked_bytes: u64,
    /// Bytes that one load, scene or picture may hold in all, which bounds its work too. Default 4 GiB.
    pub memory_bytes: u64,
    /// Things in one list of a file: frames, nodes, bones, keys, vertices. Default 4,000,000.
    pub count: u64,
    /// Seconds that may be stepped through at once. Default 3,600.
    pub animation_seconds: f64,
    /// Width or height of a canvas. Default 16,384.
    pub canvas_side: u32,
    /// Levels of nesting in a plist or JSON file. Default 256.
    pub nesting: u32,
}

impl Limits {
    pub(crate) fn get(self) -> Result<mn::Limits> {
        fn set<T: Default + PartialEq>(limit: &mut T, given: T) {
            if given != T::default() {
                *limit = given;
            }
        }
        let mut limits = mn::Limits::default();
        set(&mut limits.texture_side, self.texture_side);
        set(&mut limits.texture_pixels, self.texture_pixels);
        set(&mut limits.canvas_side, self.canvas_side);
        set(&mut limits.canvas_pixels, self.canvas_pixels);
        set(&mut limits.unpacked_bytes, self.unpacked_bytes);
        set(&mut limits.memory_bytes, self.memory_bytes);
        set(&mut limits.count, self.count.try_into().unwrap_or(usize::MAX));
        set(&mut limits.nesting, self.nesting as usize);
        set(&mut limits.animation_seconds, time_step(self.animation_seconds)?);
        Ok(limits)
    }
}

/// A host's own way of reading files. The callbacks run during a load, on its thread, one at a time, and must
/// not call Marionet on these assets or their clones.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FileCallbacks {
    pub size: u32,
    /// Passed to both.
    pub user: *mut c_void,
    /// Points `*bytes` at the file, which must stay there until the next callback, and returns MN_STATUS_OK.
    /// Or returns MN_STATUS_NOT_FOUND, which is usual, since names are tried in turn; MN_STATUS_PENDING, after
    /// which the load asks for all else that it can; or any other failure.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: Text,
            bytes: *mut List<u8>,
            length: *mut usize,
        ) -> Code<Status>,
    >,
    /// Called once, when the assets and all their clones have been freed. It may be NULL.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

/// How assets find and read files. With no folder and no callbacks, there are only the files that are added.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AssetOptions {
    pub size: u32,
    /// Nothing outside `folder` can be named. For files that others upload.
    pub confined: Flag,
    /// Whether sprites take PVR v2 files, which cannot say, to be premultiplied.
    pub premultiplied_pvr: Flag,
    /// Whether a Spine atlas may name a page outside its own folder.
    pub trust_page_paths: Flag,
    /// Above this many bytes, textures and rigs that nothing uses are dropped. 0 keeps them all.
    pub cache_bytes: u64,
    /// The folder on disk that paths start at.
    pub folder: Text,
    /// Instead of a folder.
    pub callbacks: Options<FileCallbacks>,
    pub limits: Options<Limits>,
    /// The game's key for encrypted CCZ textures: 32 hex digits.
    pub ccz_key: Text,
    /// Where alpha that is stored apart is: "auto" (the default), "none", "below" or as in "suffix:_alpha".
    pub separate_alpha: Text,
    /// Whether the pages and pictures that are loaded get mipmaps: see `mn_texture_set_mipmaps`.
    pub mipmaps: Flag,
}

impl AssetOptions {
    pub(crate) fn get(self) -> Result<(Files, mn::AssetOptions)> {
        let mut options = mn::AssetOptions::default();
        options.limits = self.limits.get()?.get()?;
        options.ccz_key = self.ccz_key.optional("key")?.map(str::parse).transpose()?;
        options.separate_alpha = self.separate_alpha.optional("place of alpha")?.unwrap_or("auto").parse()?;
        options.premultiplied_pvr = self.premultiplied_pvr.get();
        options.trust_page_paths = self.trust_page_paths.get();
        options.mipmaps = self.mipmaps.get();
        options.cache_bytes =
            (self.cache_bytes > 0).then(|| self.cache_bytes.try_into().unwrap_or(usize::MAX));
        let origin: Option<Arc<dyn Source>> =
            match (self.folder.optional("folder")?, self.callbacks.is_null()) {
                (None, _) if self.confined.get() => {
                    return Err(Error::invalid_argument("only a folder can be confined"));
                }
                (None, true) => None,
                (None, false) => Some(Arc::new(Callbacks::new(self.callbacks.get()?, &options.limits)?)),
                (Some(_), false) => {
                    return Err(Error::invalid_argument("give a folder or callbacks, not both"));
                }
                (Some(_), _) if !cfg!(feature = "folders") => {
                    return Err(Error::unsupported("this build reads no folders"));
                }
                (Some(folder), _) if self.confined.get() => Some(Arc::new(mn::Folder::confined(folder))),
                (Some(folder), _) => Some(Arc::new(mn::Folder::new(folder))),
            };
        Ok((Files { added: mn::MemorySource::new(), origin }, options))
    }
}

/// What assets hold.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AssetReport {
    pub size: u32,
    pub texture_count: u32,
    /// Memory held by all textures.
    pub bytes: u64,
    pub frame_count: u32,
    pub animation_count: u32,
    pub rig_count: u32,
}

/// Makes assets. If this fails, no callback is called.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_new(options: Options<AssetOptions>, assets: Out<AssetsHandle>) -> Status {
    call(|| {
        assets.hand_over(|| {
            let (files, options) = options.get()?.get()?;
            Ok(Mutex::new(Store::new(files.clone(), files.added, options)))
        })
    })
}

/// Assets for another thread, which share files, textures and rigs, and have their own frame names.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_clone(assets: AssetsHandle, clone: Out<AssetsHandle>) -> Status {
    call(|| {
        clone.hand_over(|| {
            let Store { assets, added, .. } = lock(&*assets.get()?)?.clone();
            Ok(Mutex::new(Store::warning_of(assets, added)))
        })
    })
}

/// Frees assets. What was loaded from them carries on.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_free(assets: AssetsHandle) -> Status {
    call(|| assets.free())
}

/// Makes `path` mean a copy of these bytes, whatever the folder or the callbacks have there.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_add_file(
    assets: AssetsHandle,
    path: Text,
    bytes: List<u8>,
    length: usize,
) -> Status {
    call(|| {
        lock(&*assets.get()?)?.added.insert(path.get("path")?, bytes.get("file", length)?.to_vec());
        Ok(())
    })
}

/// Frees an added file's bytes. What was loaded from it stays loaded.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_remove_file(assets: AssetsHandle, path: Text, was_there: Out<Flag>) -> Status {
    call(|| was_there.set(lock(&*assets.get()?)?.added.remove(path.get("path")?)))
}

/// Makes `path` mean the texture of `frame`, for atlases, rigs and pictures alike. No file is read for it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_add_texture(assets: AssetsHandle, path: Text, frame: FrameHandle) -> Status {
    call(|| {
        assets.with(|assets| {
            assets.insert_texture(path.get("path")?, frame.get()?.texture().clone());
            Ok(())
        })
    })
}

/// Forgets the texture at `path`, added or loaded. It is freed with its last user.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_remove_texture(assets: AssetsHandle, path: Text, was_there: Out<Flag>) -> Status {
    call(|| assets.with(|assets| was_there.set(assets.remove_texture(path.get("path")?))))
}

/// Reads an image file again into the same texture, so that all its users show the new pixels.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_reload_texture(assets: AssetsHandle, path: Text) -> Status {
    call(|| assets.with(|assets| assets.reload_texture(path.get("path")?).map(drop)))
}

/// What a file holds, going by its content: "texture", "atlas", "skeleton", "animations", "particles", "scene",
/// "outfit" or "unknown". Later releases may add more.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_identify(assets: AssetsHandle, path: Text, kind: Out<Text>) -> Status {
    call(|| assets.with(|assets| kind.set(Text::lend(assets.identify(path.get("path")?)?.name()))))
}

/// Loads a plist, JSON or Spine atlas and its pages, and caches its frames by name.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_load_atlas(assets: AssetsHandle, path: Text) -> Status {
    call(|| {
        let (store, path) = (assets.get()?, path.get("path")?);
        let Store { assets, warnings, .. } = &mut *lock(&store)?;
        if !assets.is_atlas_loaded(path) {
            assets.load_atlas(path)?;
            assets
                .atlas_warnings(path)?
                .iter()
                .for_each(|warning| keep(warnings, &format!("{path}: {warning}")));
        }
        Ok(())
    })
}

/// Forgets the frame names that an atlas lists, and tells how many.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_remove_atlas(assets: AssetsHandle, path: Text, count: Out<usize>) -> Status {
    call(|| assets.with(|assets| count.set(assets.remove_atlas(path.get("path")?)?)))
}

/// The picture that an asset key names: a cached frame's name, an image's path, or "ATLAS#FRAME".
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_picture(assets: AssetsHandle, key: Text, frame: Out<FrameHandle>) -> Status {
    call(|| frame.hand_over(|| assets.with(|assets| assets.picture(key.get("key")?))))
}

/// Decodes an image file's bytes, turning a photo upright. Nothing is cached. `name` is for messages.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_decode_picture(
    assets: AssetsHandle,
    name: Text,
    bytes: List<u8>,
    length: usize,
    frame: Out<FrameHandle>,
) -> Status {
    call(|| {
        frame.hand_over(|| {
            assets.with(|assets| assets.decode_picture(name.get("name")?, bytes.get("file", length)?))
        })
    })
}

/// The cached frame with this name or alias.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_frame(assets: AssetsHandle, name: Text, frame: Out<FrameHandle>) -> Status {
    call(|| frame.hand_over(|| assets.with(|assets| assets.frame(name.get("name")?))))
}

/// Whether a cached frame has this name or alias.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_has_frame(assets: AssetsHandle, name: Text, has_it: Out<Flag>) -> Status {
    call(|| assets.with(|assets| has_it.set(assets.has_frame(name.get("name")?))))
}

/// The names of the cached frames, sorted.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_frame_names(assets: AssetsHandle, names: Out<TextList>) -> Status {
    call(|| assets.with(|assets| names.set(TextList::lend(assets.frame_names()))))
}

/// Caches a frame, in place of any of that name. Outfits can then name it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_add_frame(assets: AssetsHandle, name: Text, frame: FrameHandle) -> Status {
    call(|| {
        assets.with(|assets| {
            assets.add_frame(name.get("name")?, &*frame.get()?);
            Ok(())
        })
    })
}

/// Forgets a cached frame.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_remove_frame(assets: AssetsHandle, name: Text, was_there: Out<Flag>) -> Status {
    call(|| assets.with(|assets| was_there.set(assets.remove_frame(name.get("name")?))))
}

/// Frees the rigs, frames and loaded textures that nothing uses. A handle that has not been freed is a user.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_remove_unused(assets: AssetsHandle) -> Status {
    call(|| {
        assets.with(|assets| {
            assets.remove_unused();
            Ok(())
        })
    })
}

/// Counts what is held.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_report(assets: AssetsHandle, report: Info<AssetReport>) -> Status {
    call(|| {
        let held = assets.with(|assets| Ok(assets.report()))?;
        report.set(AssetReport {
            size: 0,
            texture_count: held.textures.len() as u32,
            bytes: held.bytes as u64,
            frame_count: held.frames as u32,
            animation_count: held.animations as u32,
            rig_count: held.rigs as u32,
        })
    })
}

/// What was odd about the atlases and pictures that have loaded since the last call, up to 100 sentences.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_take_warnings(assets: AssetsHandle, warnings: Out<TextList>) -> Status {
    call(|| {
        let taken = std::mem::take(&mut *wait_for(&lock(&*assets.get()?)?.warnings));
        warnings.set(TextList::lend(&taken))
    })
}
