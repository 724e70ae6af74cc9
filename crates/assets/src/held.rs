//! The textures, rigs and atlas files that all clones of one `Assets` share, and which go first under
//! a byte cap.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionet_atlas::AtlasFile;
use marionet_codec::{AlphaPolicy, PixelFormat};
use marionet_core::{Image, Texture};
use marionet_skeleton::Rig;

use crate::RigOptions;

/// How a file becomes a texture. The same file read in another way is another texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) alpha: AlphaPolicy,
    /// Whether EXIF orientation is obeyed.
    pub(crate) upright: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct CachedTexture {
    pub(crate) texture: Texture,
    pub(crate) recipe: Recipe,
    /// Not part of the key: as in Cocos2d-x, the first load decides. Kept for reloading.
    pub(crate) pixel_format: Option<PixelFormat>,
}

/// One thing that was made of a file.
#[derive(Debug)]
pub(crate) enum Asset {
    Texture(CachedTexture),
    Rig {
        rig: Arc<Rig>,
        options: RigOptions,
        file_size: usize,
    },
    /// Saves parsing the file for each `ATLAS#FRAME`. It holds for as long as the file has these bytes.
    Atlas {
        atlas: Arc<AtlasFile>,
        file: Vec<u8>,
    },
}

impl Asset {
    pub(crate) fn texture(&self) -> Option<&CachedTexture> {
        if let Self::Texture(cached) = self { Some(cached) } else { None }
    }

    pub(crate) fn is_texture(&self) -> bool {
        self.texture().is_some()
    }

    pub(crate) fn is_rig(&self) -> bool {
        matches!(self, Self::Rig { .. })
    }

    pub(crate) fn is_atlas(&self) -> bool {
        matches!(self, Self::Atlas { .. })
    }

    /// Whether only the cache holds it.
    pub(crate) fn is_unused(&self) -> bool {
        match self {
            Self::Texture(cached) => marionet_core::texture_holders(&cached.texture) == 1,
            Self::Rig { rig, .. } => Arc::strong_count(rig) == 1,
            Self::Atlas { .. } => true,
        }
    }

    /// What it counts for under the cap.
    fn bytes(&self) -> usize {
        match self {
            Self::Texture(cached) => cached.texture.bytes_with_copies(),
            Self::Rig { file_size, .. } => *file_size,
            Self::Atlas { file, .. } => file.len(),
        }
    }
}

#[derive(Debug)]
struct Cached {
    asset: Asset,
    last_used: u64,
}

/// What the host gave in place of a file.
#[derive(Clone, Debug)]
pub(crate) enum Supplied {
    Image(Arc<Image>),
    Texture(Texture),
}

#[derive(Debug, Default)]
pub(crate) struct Held {
    by_path: BTreeMap<String, Vec<Cached>>,
    pub(crate) supplied: BTreeMap<String, Supplied>,
    cap: Option<usize>,
    clock: u64,
}

impl Held {
    pub(crate) fn new(cap: Option<usize>) -> Self {
        Self { cap, ..Self::default() }
    }

    /// Whether something is held under this path, so that the source need not have the file any more.
    pub(crate) fn knows(&self, path: &str) -> bool {
        self.at(path).any(|asset| !asset.is_atlas()) || self.supplied.contains_key(path)
    }

    /// All that was made of one file.
    pub(crate) fn at(&self, path: &str) -> impl Iterator<Item = &Asset> {
        self.by_path.get(path).into_iter().flatten().map(|cached| &cached.asset)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&String, &Asset)> {
        self.by_path.iter().flat_map(|(path, made)| made.iter().map(move |cached| (path, &cached.asset)))
    }

    pub(crate) fn texture(&mut self, path: &str, recipe: Recipe) -> Option<Texture> {
        if let Some(Supplied::Texture(texture)) = self.supplied.get(path) {
            return Some(texture.clone());
        }
        self.take_up(path, |asset| {
            Some(asset.texture().filter(|cached| cached.recipe == recipe)?.texture.clone())
        })
    }

    pub(crate) fn rig(&mut self, path: &str, wanted: &RigOptions) -> Option<Arc<Rig>> {
        self.take_up(path, |asset| match asset {
            Asset::Rig { rig, options, .. } if options == wanted => Some(Arc::clone(rig)),
            _ => None,
        })
    }

    pub(crate) fn atlas(&mut self, path: &str, bytes: &[u8]) -> Option<Arc<AtlasFile>> {
        self.take_up(path, |asset| match asset {
            Asset::Atlas { atlas, file } if file == bytes => Some(Arc::clone(atlas)),
            _ => None,
        })
    }

    /// The first answer of `pick` among what was made of a file. That asset counts as just used.
    fn take_up<T>(&mut self, path: &str, pick: impl Fn(&Asset) -> Option<T>) -> Option<T> {
        self.clock += 1;
        self.by_path.get_mut(path)?.iter_mut().find_map(|cached| {
            let picked = pick(&cached.asset)?;
            cached.last_used = self.clock;
            Some(picked)
        })
    }

    /// Caches the asset, and drops unused ones until all fit under the cap.
    pub(crate) fn keep(&mut self, path: &str, asset: Asset) {
        self.clock += 1;
        self.by_path.entry(path.to_owned()).or_default().push(Cached { asset, last_used: self.clock });
        // One at a time, since a rig that goes leaves its pages unused.
        while let Some(oldest) = self.next_to_go() {
            self.drop_where(&|_, cached| cached.last_used == oldest);
        }
    }

    /// If the cap is passed, the time at which the longest unused asset was last used.
    fn next_to_go(&self) -> Option<u64> {
        let (cap, all) = (self.cap?, || self.by_path.values().flatten());
        if all().map(|cached| cached.asset.bytes()).sum::<usize>() <= cap {
            return None;
        }
        all().filter(|cached| cached.asset.is_unused()).map(|cached| cached.last_used).min()
    }

    /// `unwanted` is given each path and asset. Returns how many were dropped.
    pub(crate) fn remove(&mut self, unwanted: &dyn Fn(&str, &Asset) -> bool) -> usize {
        self.drop_where(&|path, cached| unwanted(path, &cached.asset))
    }

    fn drop_where(&mut self, unwanted: &dyn Fn(&str, &Cached) -> bool) -> usize {
        let mut dropped = 0;
        self.by_path.retain(|path, made| {
            dropped += made.extract_if(.., |cached| unwanted(path, cached)).count();
            !made.is_empty()
        });
        dropped
    }
}
