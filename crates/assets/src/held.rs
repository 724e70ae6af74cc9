//! The textures, rigs and atlas files that all clones of one `Assets` share, and which go first under
//! a byte cap.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionet_codec::{AlphaPolicy, PixelFormat};
use marionet_core::{Image, Texture};
use marionet_skeleton::Rig;

use crate::RigOptions;
use crate::decoding::Role;
use crate::parsed_atlas::ParsedAtlas;

/// Measuring takes a pass over the cache. So a large one is measured only when it has grown by one part
/// in this many, or has passed its cap, and then makes that much room.
const SLACK: usize = 64;

/// How a file becomes a texture. The same file read in another way is another texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) alpha: AlphaPolicy,
    pub(crate) role: Role,
}

#[derive(Clone, Debug)]
pub(crate) struct CachedTexture {
    pub(crate) texture: Texture,
    pub(crate) recipe: Recipe,
    /// Not part of the key: as in Cocos2d-x, the first load decides. Kept for reloading.
    pub(crate) pixel_format: Option<PixelFormat>,
    /// Whether its lower half could be its alpha, which each atlas has to settle for itself.
    pub(crate) may_be_stacked: bool,
}

impl CachedTexture {
    fn serves(&self, wanted: Recipe) -> bool {
        self.recipe.alpha == wanted.alpha
            && match (self.recipe.role, wanted.role) {
                (Role::Page(_), Role::Loose) => true,
                (Role::Page(_) | Role::Loose, Role::Page(_)) if !self.may_be_stacked => true,
                (own, wanted) => own == wanted,
            }
    }
}

/// One thing that was made of a file.
#[derive(Debug)]
pub(crate) enum Asset {
    Texture(CachedTexture),
    Rig(CachedRig),
    Atlas(KeptAtlas),
}

#[derive(Clone, Debug)]
pub(crate) struct CachedRig {
    pub(crate) rig: Arc<Rig>,
    pub(crate) options: RigOptions,
    pub(crate) file_size: usize,
    /// What reading it was charged.
    pub(crate) bytes: u64,
}

/// Saves parsing the file for each `ATLAS#FRAME`. It holds for as long as the file has these bytes.
#[derive(Debug)]
pub(crate) struct KeptAtlas {
    pub(crate) atlas: Arc<ParsedAtlas>,
    pub(crate) file: Vec<u8>,
    /// The source's [revision](crate::Source::revision) of these bytes.
    pub(crate) revision: Option<u64>,
}

impl Asset {
    pub(crate) fn texture(&self) -> Option<&CachedTexture> {
        if let Self::Texture(cached) = self { Some(cached) } else { None }
    }

    pub(crate) fn is_texture(&self) -> bool {
        self.texture().is_some()
    }

    pub(crate) fn is_rig(&self) -> bool {
        matches!(self, Self::Rig(_))
    }

    pub(crate) fn is_atlas(&self) -> bool {
        matches!(self, Self::Atlas(_))
    }

    /// Whether only the cache holds it.
    pub(crate) fn is_unused(&self) -> bool {
        match self {
            Self::Texture(cached) => marionet_core::texture_holders(&cached.texture) == 1,
            Self::Rig(cached) => Arc::strong_count(&cached.rig) == 1,
            Self::Atlas(_) => true,
        }
    }

    /// What it counts for under the cap.
    fn bytes(&self) -> usize {
        match self {
            Self::Texture(cached) => cached.texture.data().byte_size(),
            Self::Rig(cached) => cached.file_size,
            Self::Atlas(kept) => kept.file.len(),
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
    /// What all assets counted for when they were last measured, and what has been added since.
    measured: usize,
    added: usize,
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
            Some(asset.texture().filter(|cached| cached.serves(recipe))?.texture.clone())
        })
    }

    pub(crate) fn rig(&mut self, path: &str, wanted: &RigOptions) -> Option<CachedRig> {
        self.take_up(path, |asset| match asset {
            Asset::Rig(cached) if cached.options == *wanted => Some(cached.clone()),
            _ => None,
        })
    }

    pub(crate) fn atlas(
        &mut self,
        path: &str,
        is_current: impl Fn(&mut KeptAtlas) -> bool,
    ) -> Option<Arc<ParsedAtlas>> {
        self.take_up(path, |asset| match asset {
            Asset::Atlas(kept) => is_current(kept).then(|| Arc::clone(&kept.atlas)),
            _ => None,
        })
    }

    /// The first answer of `pick` among what was made of a file. That asset counts as just used.
    fn take_up<T>(&mut self, path: &str, mut pick: impl FnMut(&mut Asset) -> Option<T>) -> Option<T> {
        self.clock += 1;
        self.by_path.get_mut(path)?.iter_mut().find_map(|cached| {
            let picked = pick(&mut cached.asset)?;
            cached.last_used = self.clock;
            Some(picked)
        })
    }

    /// Caches the asset, and drops unused ones until all fit under the cap.
    pub(crate) fn keep(&mut self, path: &str, asset: Asset) {
        self.clock += 1;
        self.added = self.added.saturating_add(asset.bytes());
        self.by_path.entry(path.to_owned()).or_default().push(Cached { asset, last_used: self.clock });
        let Some(cap) = self.cap else { return };
        let has_passed_cap = self.measured <= cap && self.measured.saturating_add(self.added) > cap;
        if has_passed_cap || self.added >= self.measured / SLACK || self.by_path.len() <= SLACK {
            self.shrink_to(cap);
        }
    }

    fn shrink_to(&mut self, cap: usize) {
        (self.measured, self.added) = (self.all().map(|(_, asset)| asset.bytes()).sum(), 0);
        if self.measured <= cap {
            return;
        }
        let goal = if self.by_path.len() > SLACK { cap - cap / SLACK } else { cap };
        // Again after each round, since a rig that goes leaves its pages unused.
        while self.measured > goal {
            let unused = self.by_path.values().flatten().filter(|cached| cached.asset.is_unused());
            let mut unused: Vec<_> = unused.map(|cached| (cached.last_used, cached.asset.bytes())).collect();
            unused.sort_unstable();
            let last_to_go = unused.iter().find(|(_, bytes)| {
                self.measured = self.measured.saturating_sub(*bytes);
                self.measured <= goal
            });
            let Some(&(newest, _)) = last_to_go.or(unused.last()) else { return };
            let is_listed = |time| unused.binary_search_by_key(&time, |(last_used, _)| *last_used).is_ok();
            self.drop_where(&|cached| cached.last_used <= newest && is_listed(cached.last_used));
        }
    }

    /// Returns how many were dropped.
    pub(crate) fn remove(&mut self, unwanted: impl Fn(&Asset) -> bool) -> usize {
        self.drop_where(&|cached| unwanted(&cached.asset))
    }

    /// As [`remove`](Self::remove), among what was made of one file.
    pub(crate) fn remove_at(&mut self, path: &str, unwanted: impl Fn(&Asset) -> bool) -> usize {
        let Some(made) = self.by_path.get_mut(path) else { return 0 };
        let dropped = made.extract_if(.., |cached| unwanted(&cached.asset)).count();
        if made.is_empty() {
            self.by_path.remove(path);
        }
        dropped
    }

    fn drop_where(&mut self, unwanted: &dyn Fn(&Cached) -> bool) -> usize {
        let mut dropped = 0;
        self.by_path.retain(|_, made| {
            dropped += made.extract_if(.., |cached| unwanted(cached)).count();
            !made.is_empty()
        });
        dropped
    }
}
