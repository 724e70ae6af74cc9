//! The texture cache.

use std::sync::Arc;

use marionet_codec::{AlphaPolicy, PixelFormat};
use marionet_core::{Image, Result, Texture, TextureData, mipmapped_texture};

use crate::decoding::Role;
use crate::held::{Asset, CachedTexture, Recipe, Supplied};
use crate::source::path;
use crate::{AssetFiles, Assets};

impl Assets {
    /// The texture of an image file, with alpha handled as Cocos2d-x does for sprites.
    pub fn texture(&self, path: &str) -> Result<Texture> {
        let assets = self.in_one_load();
        assets.load_texture(&assets.locate(path)?, self.sprite_recipe(), None)
    }

    /// The pixels of an image file with straight alpha. They are not cached.
    pub fn image(&self, path: &str) -> Result<Image> {
        Ok(self.decode(path)?.into_straight_image(self.sprite_recipe().alpha))
    }

    /// Supplies the pixels of the image file at `path`, for a host that decodes images itself.
    /// They are treated as a PNG's would be, and no file need exist.
    pub fn insert_image(&self, path: &str, image: Image) {
        self.held().supplied.insert(path::tidy(path), Supplied::Image(Arc::new(image)));
    }

    /// Makes `path` mean this texture, for sprites, atlases and skeletons alike. No file need exist.
    pub fn insert_texture(&self, path: &str, texture: Texture) {
        self.held().supplied.insert(path::tidy(path), Supplied::Texture(texture));
    }

    /// Reads the file again into the same texture, so that its users see the new pixels.
    /// A file that was not cached is loaded. On failure the old pixels stay.
    pub fn reload_texture(&self, path: &str) -> Result<Texture> {
        let path = self.locate(path)?;
        let cached: Vec<_> = self.held().at(&path).filter_map(Asset::texture).cloned().collect();
        for CachedTexture { texture, recipe, pixel_format, .. } in &cached {
            texture.replace(self.texture_data(&path, *recipe, *pixel_format)?.0);
        }
        cached.into_iter().next().map_or_else(|| self.texture(&path), |cached| Ok(cached.texture))
    }

    /// Forgets a file's texture even if it is in use; the next load makes a second copy.
    /// Returns whether there was one.
    pub fn remove_texture(&self, path: &str) -> bool {
        let Ok(Some(path)) = self.find(path) else { return false };
        let mut held = self.held();
        (held.remove_at(&path, Asset::is_texture) > 0) | held.supplied.remove(&path).is_some()
    }

    /// Forgets every texture, in use or not.
    pub fn remove_all_textures(&self) {
        let mut held = self.held();
        held.remove(Asset::is_texture);
        held.supplied.clear();
    }

    /// Frees the textures that only the cache holds, and returns how many. Cached frames and rigs are
    /// holders too: see [`remove_unused`](Self::remove_unused).
    pub fn remove_unused_textures(&self) -> usize {
        self.held().remove(|asset| asset.is_texture() && asset.is_unused())
    }

    /// Frees the rigs, frames and textures that nothing outside the caches uses. What was read of Cocos Creator's
    /// folders goes too, so that they are read again.
    pub fn remove_unused(&mut self) {
        self.remove_unused_rigs();
        self.remove_unused_frames();
        self.held().remove(Asset::is_unused);
        #[cfg(feature = "creator")]
        self.shared.listings.catalogs.clear();
    }

    pub(crate) fn sprite_recipe(&self) -> Recipe {
        let alpha = if self.options().premultiplied_pvr {
            AlphaPolicy::CocosPremultipliedPvr
        } else {
            AlphaPolicy::Cocos
        };
        Recipe { alpha, role: Role::Loose }
    }

    pub(crate) fn new_texture(&self, name: impl Into<String>, data: TextureData) -> Texture {
        if self.options().mipmaps { mipmapped_texture(name, data) } else { Texture::new(name, data) }
    }

    /// `path` has been located.
    pub(crate) fn load_texture(
        &self,
        path: &str,
        recipe: Recipe,
        pixel_format: Option<PixelFormat>,
    ) -> Result<Texture> {
        let load = self.load();
        let cached = self.held().texture(path, recipe);
        if let Some(texture) = cached {
            return load.charge_texture(&texture).map(|()| texture).map_err(self.blame(path));
        }
        // As in Cocos2d-x the first load decides, and an atlas that names the file has come first.
        let pixel_format = load.seen().undecoded.get(path).map_or(pixel_format, |page| page.pixel_format);
        let (data, may_be_stacked) = self.texture_data(path, recipe, pixel_format)?;
        let texture = self.new_texture(self.source().display(path), data);
        load.charge_texture(&texture).map_err(self.blame(path))?;
        let mut held = self.held();
        // Another thread may have loaded it meanwhile.
        Ok(held.texture(path, recipe).unwrap_or_else(|| {
            held.keep(
                path,
                Asset::Texture(CachedTexture {
                    texture: texture.clone(),
                    recipe,
                    pixel_format,
                    may_be_stacked,
                }),
            );
            texture
        }))
    }

    /// Also tells whether another page's layout might have parted the file otherwise.
    fn texture_data(
        &self,
        path: &str,
        recipe: Recipe,
        pixel_format: Option<PixelFormat>,
    ) -> Result<(TextureData, bool)> {
        let decoded = self.decode_located(path, recipe.role)?;
        let may_be_stacked =
            decoded.had_alpha_below || decoded.file.is_opaque() && decoded.file.is_grey_below();
        Ok((self.accept(path, decoded).into_texture(recipe.alpha, pixel_format), may_be_stacked))
    }
}
