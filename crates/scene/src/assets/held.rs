//! The textures and rigs that all clones of one `Assets` share, and which go first under a byte cap.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionet_codec::{AlphaPolicy, PixelFormat};
use marionet_core::{Image, Texture};
use marionet_skeleton::Rig;

use super::RigOptions;

/// How a file becomes a texture. The same file read in another way is another texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Recipe {
    pub(super) alpha: AlphaPolicy,
    /// Whether EXIF orientation is obeyed.
    pub(super) upright: bool,
}

#[derive(Debug)]
pub(super) struct CachedTexture {
    pub(super) texture: Texture,
    pub(super) recipe: Recipe,
    /// Not part of the key: as in Cocos2d-x, the first load decides. Kept for reloading.
    pub(super) pixel_format: Option<PixelFormat>,
    last_used: u64,
}

/// What the host gave in place of a file.
#[derive(Clone, Debug)]
pub(super) enum Supplied {
    Image(Arc<Image>),
    Texture(Texture),
}

#[derive(Debug, Default)]
pub(super) struct Held {
    pub(super) textures: BTreeMap<String, Vec<CachedTexture>>,
    pub(super) rigs: BTreeMap<String, Vec<(RigOptions, Arc<Rig>)>>,
    pub(super) supplied: BTreeMap<String, Supplied>,
    clock: u64,
}

impl Held {
    /// Whether something is held under this path, so that the source need not have the file any more.
    pub(super) fn knows(&self, path: &str) -> bool {
        self.textures.contains_key(path) || self.rigs.contains_key(path) || self.supplied.contains_key(path)
    }

    pub(super) fn texture(&mut self, path: &str, recipe: Recipe) -> Option<Texture> {
        if let Some(Supplied::Texture(texture)) = self.supplied.get(path) {
            return Some(texture.clone());
        }
        let cached = self.textures.get_mut(path)?.iter_mut().find(|cached| cached.recipe == recipe)?;
        self.clock += 1;
        cached.last_used = self.clock;
        Some(cached.texture.clone())
    }

    /// Caches the texture, unless another thread has just loaded the same one: then that one is returned.
    pub(super) fn keep_texture(
        &mut self,
        path: &str,
        recipe: Recipe,
        pixel_format: Option<PixelFormat>,
        texture: Texture,
    ) -> Texture {
        self.texture(path, recipe).unwrap_or_else(|| {
            self.clock += 1;
            let cached =
                CachedTexture { texture: texture.clone(), recipe, pixel_format, last_used: self.clock };
            self.textures.entry(path.to_owned()).or_default().push(cached);
            texture
        })
    }

    pub(super) fn rig(&self, path: &str, options: &RigOptions) -> Option<Arc<Rig>> {
        self.rigs.get(path)?.iter().find(|(used, _)| used == options).map(|(_, rig)| Arc::clone(rig))
    }

    /// As [`keep_texture`](Self::keep_texture).
    pub(super) fn keep_rig(&mut self, path: &str, options: &RigOptions, rig: Arc<Rig>) -> Arc<Rig> {
        self.rig(path, options).unwrap_or_else(|| {
            self.rigs.entry(path.to_owned()).or_default().push((options.clone(), Arc::clone(&rig)));
            rig
        })
    }

    /// Returns how many were dropped.
    pub(super) fn drop_textures(&mut self, unwanted: impl Fn(&Texture) -> bool) -> usize {
        drop_where(&mut self.textures, |cached| unwanted(&cached.texture))
    }

    pub(super) fn drop_unused_rigs(&mut self) -> usize {
        drop_where(&mut self.rigs, |(_, rig)| Arc::strong_count(rig) == 1)
    }

    /// Drops unused textures until the rest fit. Rigs hold their pages, so unused rigs go if that is not enough.
    pub(super) fn shrink_to(&mut self, cap: usize) {
        while !self.drop_oldest_unused(cap) && self.drop_unused_rigs() > 0 {}
    }

    /// Returns whether the rest fit.
    fn drop_oldest_unused(&mut self, cap: usize) -> bool {
        let cached = || self.textures.values().flatten();
        let bytes = |cached: &CachedTexture| cached.texture.data().byte_size();
        let mut total: usize = cached().map(bytes).sum();
        let unused: BTreeMap<u64, usize> = cached()
            .filter(|cached| cached.texture.holders() == 1)
            .map(|cached| (cached.last_used, bytes(cached)))
            .collect();
        let mut newest_dropped = 0;
        for (last_used, size) in unused {
            if total > cap {
                total -= size;
                newest_dropped = last_used;
            }
        }
        drop_where(&mut self.textures, |cached| {
            cached.last_used <= newest_dropped && cached.texture.holders() == 1
        });
        total <= cap
    }
}

fn drop_where<T>(cache: &mut BTreeMap<String, Vec<T>>, unwanted: impl Fn(&T) -> bool) -> usize {
    let mut dropped = 0;
    cache.retain(|_, entries| {
        dropped += entries.extract_if(.., |entry| unwanted(entry)).count();
        !entries.is_empty()
    });
    dropped
}
