//! Sources of files, the caches of what was loaded from them, and asset keys, for Marionet.
//!
//! [`Assets`] turns the files of a [`Source`] into textures, frames, frame animations and rigs.

mod animations;
mod atlases;
mod frame_animation;
mod frames;
mod held;
mod outfit_list;
mod pictures;
mod preload;
mod report;
mod rigs;
mod source;
mod textures;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_codec::{CczKey, InputGuard, SeparateAlpha};
use marionet_core::{Error, Limits, Result};

pub use frame_animation::{AnimationFrame, FrameAnimation, frames_started};
use frames::FrameNames;
use held::Held;
pub use outfit_list::ListedOutfit;
pub use preload::Loading;
pub use report::{AssetReport, HeldTexture};
pub use rigs::RigOptions;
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
    /// A plist of frame animations.
    Animations,
    /// A plist of a particle system, which Marionet does not play.
    Particles,
    /// A scene file.
    Scene,
    /// An outfit file.
    Outfit,
    /// Something else, or a file too damaged to tell.
    Unknown,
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
        }
    }
}

/// Loads textures, atlases and rigs from a [`Source`], each once.
///
/// Taking something out of a cache never changes a sprite or skeleton that uses it.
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
#[derive(Clone)]
pub struct Assets {
    shared: Arc<Shared>,
    frames: FrameNames,
    animations: BTreeMap<String, FrameAnimation>,
    guard: Option<InputGuard>,
}

struct Shared {
    source: Box<dyn Source>,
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
        let held = Mutex::new(Held::new(options.cache_bytes));
        let shared = Shared { source: Box::new(source), options, held };
        Self {
            shared: Arc::new(shared),
            frames: FrameNames::default(),
            animations: BTreeMap::new(),
            guard: None,
        }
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

    /// The path of the file that `path` means, allowing for backslashes and another letter case.
    #[doc(hidden)]
    pub fn locate(&self, path: &str) -> Result<String> {
        self.find(path)?.ok_or_else(|| source::not_found(self.source(), path))
    }

    /// The bytes of a file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.read_located(&self.locate(path)?)
    }

    /// Every read goes through here, or the guard would miss it.
    fn read_located(&self, path: &str) -> Result<Vec<u8>> {
        self.keep_input(path);
        self.source().read(path, self.limits())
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
        let bytes = self.read(path)?;
        Ok(match marionet_atlas::identify(&bytes, self.limits()) {
            FileKind::Atlas => AssetKind::Atlas,
            FileKind::AnimationPlist => AssetKind::Animations,
            FileKind::ParticlePlist => AssetKind::Particles,
            FileKind::Skeleton => AssetKind::Skeleton,
            FileKind::Scene => AssetKind::Scene,
            FileKind::Outfit => AssetKind::Outfit,
            _ if marionet_skeleton::Rig::recognizes(&bytes) => AssetKind::Skeleton,
            _ if marionet_codec::sniff(&bytes).is_some() => AssetKind::Texture,
            _ => AssetKind::Unknown,
        })
    }

    #[doc(hidden)]
    pub fn source(&self) -> &dyn Source {
        &*self.shared.source
    }

    /// Names the file in an error, as the source shows it.
    #[doc(hidden)]
    pub fn blame<'a>(&'a self, path: &'a str) -> impl Fn(Error) -> Error + 'a {
        move |error| error.in_file(self.source().display(path))
    }

    #[doc(hidden)]
    pub fn limits(&self) -> &Limits {
        &self.shared.options.limits
    }

    /// As [`locate`](Self::locate), with `None` for a file that is not there.
    fn find(&self, path: &str) -> Result<Option<String>> {
        let tidy = path::tidy(path);
        if self.held().knows(&tidy) { Ok(Some(tidy)) } else { source::find(self.source(), &tidy) }
    }

    /// As [`find`](Self::find), but only in the letter case given, which needs no folder to be listed.
    fn find_as_written(&self, path: &str) -> Result<Option<String>> {
        let tidy = path::tidy(path);
        let is_held = self.held().knows(&tidy);
        Ok((is_held || self.source().contains(&tidy)?).then_some(tidy))
    }

    /// The lock is never held while a file is read or decoded.
    fn held(&self) -> MutexGuard<'_, Held> {
        self.shared.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.report()).finish()
    }
}
