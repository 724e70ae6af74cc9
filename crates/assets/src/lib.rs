//! Sources of files, the caches of what was loaded from them, and asset keys, for Marionet.
//!
//! [`Assets`] turns the files of a [`Source`] into textures, frames, frame animations and rigs.

mod animations;
mod atlases;
#[cfg(feature = "creator")]
mod creator;
mod decoding;
mod files;
mod frame_animation;
mod frames;
mod held;
mod load;
mod mask_names;
mod outfit_list;
mod pages;
mod parsed_atlas;
mod pictures;
mod preload;
mod report;
mod rigs;
mod search;
mod sheet;
mod source;
mod textures;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_codec::{CczKey, InputGuard, SeparateAlpha};
use marionet_core::{CancelToken, Limits, Result};

#[cfg(feature = "creator")]
pub use creator::{CreatorAsset, CreatorClip, CreatorFolder, CreatorTrack};
pub use decoding::Decoded;
use decoding::WarningHandler;
pub use files::AssetFiles;
pub use frame_animation::{AnimationFrame, FrameAnimation, frames_started};
use frames::FrameNames;
use held::Held;
use load::Load;
pub use load::{as_one_load, on_budget};
pub use outfit_list::ListedOutfit;
pub use preload::Loading;
pub use report::{AssetReport, HeldTexture};
pub use rigs::RigOptions;
use search::Listings;
pub use sheet::SpriteSheet;
pub use source::{Folder, MemorySource, Source, path};

/// How [`Assets`] reads files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AssetOptions {
    /// What a file may ask for.
    pub limits: Limits,
    /// The game's key for encrypted `CCZp` textures.
    pub ccz_key: Option<CczKey>,
    /// Whether sprites take PVR v2 files, which cannot say, to be premultiplied.
    pub premultiplied_pvr: bool,
    /// Where to find the alpha of pages and textures that have none of their own.
    pub separate_alpha: SeparateAlpha,
    /// Above this many bytes, textures and rigs that nothing uses are dropped, longest unused first.
    /// A rig counts for the size of its file.
    pub cache_bytes: Option<usize>,
    /// Whether a Spine atlas may name a page outside its own folder.
    pub trust_page_paths: bool,
    /// Whether the pages and pictures that are loaded get [mipmaps](marionet_core::Texture::set_mipmaps), so that
    /// they do not shimmer when shown small. Textures that are inserted or that the host owns stay as they are.
    pub mipmaps: bool,
}

/// What a file holds, going by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// An image or a GPU texture.
    Texture,
    /// A plist, JSON or Spine atlas.
    Atlas,
    /// A Spine skeleton, JSON or binary.
    Skeleton,
    /// A plist of frame animations, or a clip of Cocos Creator.
    Animations,
    /// A plist of a particle system, which Marionet does not play.
    Particles,
    /// A scene file.
    Scene,
    /// An outfit file.
    Outfit,
    /// Something else, or a file too damaged to tell.
    Unknown,
    /// One frame of an atlas, named as `ATLAS#FRAME`, which only the tools tell of. Or a sprite frame of Cocos
    /// Creator.
    Frame,
    /// A folder. Only the tools tell of these.
    Folder,
}

impl AssetKind {
    /// The word that `marionet inspect --json` gives as `kind`, such as `atlas`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Texture => "texture",
            Self::Atlas => "atlas",
            Self::Skeleton => "skeleton",
            Self::Animations => "animations",
            Self::Particles => "particles",
            Self::Scene => "scene",
            Self::Outfit => "outfit",
            Self::Unknown => "unknown",
            Self::Frame => "frame",
            Self::Folder => "folder",
        }
    }
}

/// Loads textures, atlases and rigs from a [`Source`], each once.
///
/// With the feature `creator`, any path may also be `FOLDER#NAME`: an asset of the Cocos Creator project, build or
/// bundle in that folder, by its path, the end of that, or its uuid. Where the source itself is such a folder, the
/// name alone will do.
///
/// Taking something out of a cache never changes a sprite or skeleton that uses it.
///
/// Each call is one load, which [`Limits::memory_bytes`] bounds with all the files that it leads to.
///
/// Calls that take `&self` may be made from many threads. A clone shares the source and the loaded
/// textures and rigs, and has its own copy of the frame and animation names. So a service keeps one
/// `Assets` and clones it for each request.
///
/// ```
/// # use marionet_core::{Color, Image};
/// # use marionet_assets::{Assets, MemorySource};
/// let files = MemorySource::new();
/// files.insert("ui.atlas", b"ui.png\nbutton\nbounds: 0, 0, 48, 16\n".as_slice());
/// let mut assets = Assets::new(files);
/// assets.insert_image("ui.png", Image::filled(64, 64, Color::WHITE));
///
/// assets.load_atlas("ui.atlas")?;
/// assert_eq!(assets.frame("button")?.size().to_array(), [48.0, 16.0]);
/// # Ok::<(), marionet_core::Error>(())
/// ```
pub struct Assets {
    shared: Arc<Shared>,
    /// These two are copied before they are changed.
    frames: Arc<FrameNames>,
    animations: Arc<BTreeMap<String, FrameAnimation>>,
    guard: Option<InputGuard>,
    cancel: CancelToken,
    on_warning: Option<WarningHandler>,
    /// The load that calls are part of. Without one, each call is a load of its own.
    load: Option<Arc<Load>>,
}

struct Shared {
    source: Arc<dyn Source>,
    listings: Arc<Listings>,
    options: AssetOptions,
    held: Mutex<Held>,
}

impl Assets {
    /// Assets whose paths start at a folder on disk.
    pub fn from_dir(folder: impl Into<PathBuf>) -> Self {
        Self::new(Folder::new(folder))
    }

    /// Assets from any source, with the default options.
    pub fn new(source: impl Source + 'static) -> Self {
        Self::with_options(source, AssetOptions::default())
    }

    /// Assets from any source.
    pub fn with_options(source: impl Source + 'static, options: AssetOptions) -> Self {
        Self::empty(Arc::new(source), Arc::default(), options)
    }

    fn empty(source: Arc<dyn Source>, listings: Arc<Listings>, options: AssetOptions) -> Self {
        let held = Mutex::new(Held::new(options.cache_bytes));
        let shared = Arc::new(Shared { source, listings, options, held });
        let (frames, animations, guard, cancel, on_warning, load) = Default::default();
        Self { shared, frames, animations, guard, cancel, on_warning, load }
    }

    /// Assets with the same source, options, guard, cancel token and warning handler, and nothing loaded. What they load is
    /// freed with them, and folders that these have listed need not be listed again.
    #[must_use]
    pub fn with_empty_caches(&self) -> Self {
        let Shared { source, listings, options, .. } = &*self.shared;
        let empty = Self::empty(Arc::clone(source), Arc::clone(listings), options.clone());
        Self {
            guard: self.guard.clone(),
            cancel: self.cancel.clone(),
            on_warning: self.on_warning.clone(),
            ..empty
        }
    }

    /// Makes loads fail soon with [`ErrorKind::Cancelled`](marionet_core::ErrorKind::Cancelled) once `cancel`
    /// is cancelled. Give it to a request's clone, and other requests go on.
    #[must_use]
    pub fn with_cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Tells `guard` of every file on disk that is read from now on, by clones too, so that
    /// [`OutputFiles`](marionet_codec::OutputFiles) will not replace it.
    #[must_use]
    pub fn with_guard(self, guard: InputGuard) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// The guard that was [given](Self::with_guard).
    pub fn guard(&self) -> Option<&InputGuard> {
        self.guard.as_ref()
    }

    /// The options that it was made with.
    pub fn options(&self) -> &AssetOptions {
        &self.shared.options
    }

    fn keep_input(&self, path: &str) {
        if let Some(guard) = &self.guard
            && let Some(file) = self.source().disk_path(path)
        {
            guard.keep(file);
        }
    }

    /// What a file holds, whatever its extension says.
    pub fn identify(&self, path: &str) -> Result<AssetKind> {
        use marionet_atlas::FileKind;
        let path = &self.locate(path)?;
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(path)? {
            return Ok(asset.kind());
        }
        let bytes = self.read_located(path)?;
        Ok(match marionet_atlas::identify(&bytes, self.limits()) {
            FileKind::Atlas => AssetKind::Atlas,
            FileKind::AnimationPlist => AssetKind::Animations,
            FileKind::ParticlePlist => AssetKind::Particles,
            FileKind::Skeleton => AssetKind::Skeleton,
            FileKind::Scene => AssetKind::Scene,
            FileKind::Outfit => AssetKind::Outfit,
            _ if marionet_skeleton::Rig::recognizes(&bytes) => AssetKind::Skeleton,
            _ if marionet_codec::is_picture(&bytes) => AssetKind::Texture,
            _ => AssetKind::Unknown,
        })
    }

    /// Where its files come from.
    pub fn source(&self) -> &dyn Source {
        &*self.shared.source
    }

    /// The limits among its [`options`](Self::options).
    pub fn limits(&self) -> &Limits {
        &self.shared.options.limits
    }

    /// A handle to the very same caches and names.
    fn share(&self, load: Option<Arc<Load>>) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            frames: Arc::clone(&self.frames),
            animations: Arc::clone(&self.animations),
            guard: self.guard.clone(),
            cancel: self.cancel.clone(),
            on_warning: self.on_warning.clone(),
            load,
        }
    }

    /// The lock is never held while a file is read or decoded.
    fn held(&self) -> MutexGuard<'_, Held> {
        self.shared.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Assets {
    fn clone(&self) -> Self {
        // A lazy frame that a request's clone loads must not stay in use through the original.
        Self { frames: Arc::new(FrameNames::clone(&self.frames)), ..self.share(self.load.clone()) }
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.report()).finish()
    }
}
