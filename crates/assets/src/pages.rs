//! Finding and loading the pages of an atlas.

use std::sync::{Arc, OnceLock};

use glam::UVec2;
use marionet_atlas::{AtlasFile, AtlasFormat};
use marionet_codec::{AlphaPolicy, PixelFormat};
use marionet_core::{Error, ErrorKind, Remedy, Result, Sampling, Texture, gather};

use crate::decoding::Role;
use crate::held::Recipe;
use crate::load::Undecoded;
use crate::source::path;
use crate::{AssetFiles, Assets};

/// All that is needed to load one page of an atlas.
#[derive(Debug)]
pub(crate) struct Page {
    pub(crate) path: String,
    recipe: Recipe,
    pixel_format: Option<PixelFormat>,
    sampling: Option<Sampling>,
    /// The size that a Spine atlas states.
    stated_size: Option<UVec2>,
    is_fitted: OnceLock<()>,
    /// Its file, if that has been read already.
    undecoded: Option<Arc<Undecoded>>,
}

impl Assets {
    pub(crate) fn page_path(&self, atlas_path: &str, atlas: &AtlasFile, page: usize) -> Result<String> {
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(atlas_path)? {
            return asset.page(atlas, page, self);
        }
        self.page_beside(atlas_path, atlas, page)
    }

    /// Looks among the files round a plain atlas file.
    pub(crate) fn page_beside(&self, atlas_path: &str, atlas: &AtlasFile, page: usize) -> Result<String> {
        let may_leave = atlas.format != AtlasFormat::Spine || self.options().trust_page_paths;
        let (tried, refused): (Vec<_>, Vec<_>) = atlas
            .page_candidates(page, atlas_path)
            .into_iter()
            .partition(|name| may_leave || !path::leaves_folder(name));
        let mut first_error = None;
        for name in &tried {
            match self.find(&path::beside(atlas_path, name)) {
                Ok(Some(found)) => return Ok(found),
                Ok(None) => {}
                Err(error) if ends_a_search(&error) => return Err(self.blame(atlas_path)(error)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let error = match (first_error, refused.first()) {
            (Some(error), _) => error,
            (None, Some(name)) => {
                Error::new(ErrorKind::Forbidden, format!("its page {name:?} lies outside its folder"))
                    .with_help("put the page beside the atlas, or turn on the option to trust page paths")
                    .with_remedy(Remedy::TrustPagePaths)
            }
            (None, None) => {
                let name = tried.first().map_or("", String::as_str);
                Error::new(ErrorKind::NotFound, format!("its page {name:?} is missing"))
                    .with_help(format!("tried {}, in any letter case", tried.join(", ")))
            }
        };
        Err(self.blame(atlas_path)(error))
    }

    /// `premultiplied` overrides what the file says.
    pub(crate) fn page_recipe(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        page: usize,
        premultiplied: Option<bool>,
    ) -> Recipe {
        let role = Role::page_of(atlas, page);
        if atlas.format != AtlasFormat::Spine && premultiplied.is_none() {
            return Recipe { role, ..self.sprite_recipe() };
        }
        let stated = &atlas.pages[page];
        let says_pma = |name: &str| path::file_name(name).to_ascii_lowercase().contains("-pma");
        let alpha = match premultiplied.or(stated.premultiplied) {
            Some(true) => AlphaPolicy::Premultiplied,
            Some(false) => AlphaPolicy::Straight,
            None if says_pma(atlas_path) || says_pma(&stated.file) => AlphaPolicy::Premultiplied,
            None => AlphaPolicy::Guess,
        };
        Recipe { alpha, role }
    }

    pub(crate) fn page(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        index: usize,
        premultiplied: Option<bool>,
    ) -> Result<Page> {
        let stated = &atlas.pages[index];
        Ok(Page {
            path: self.page_path(atlas_path, atlas, index)?,
            recipe: self.page_recipe(atlas_path, atlas, index, premultiplied),
            pixel_format: stated.pixel_format.as_deref().and_then(PixelFormat::from_name),
            sampling: matches!(atlas.format, AtlasFormat::Spine | AtlasFormat::Creator)
                .then_some(stated.sampling),
            stated_size: stated.size.filter(|_| atlas.format == AtlasFormat::Spine),
            is_fitted: OnceLock::new(),
            undecoded: None,
        })
    }

    /// Finds the pages at these places, or names all of them that are missing.
    pub(crate) fn pages(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        wanted: &[usize],
        premultiplied: Option<bool>,
    ) -> Result<Vec<Page>> {
        let found =
            gather(wanted.iter().map(|&index| match self.page(atlas_path, atlas, index, premultiplied) {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
                page => Ok(page),
            }))?;
        let missing = found.iter().zip(wanted).filter(|(page, _)| page.is_err());
        let missing: Vec<String> =
            missing.map(|(_, &index)| format!("{:?}", atlas.pages[index].file)).collect();
        if missing.len() > 1 {
            let cause = format!("its pages {} are missing", missing.join(", "));
            return Err(self.blame(atlas_path)(Error::new(ErrorKind::NotFound, cause)));
        }
        found.into_iter().collect()
    }

    pub(crate) fn load_page(&self, page: &Page) -> Result<Texture> {
        let assets = self.in_one_load();
        let load = assets.load();
        if let Some(undecoded) = &page.undecoded {
            load.seen().undecoded.insert(page.path.clone(), Arc::clone(undecoded));
        }
        let is_new =
            self.held().texture(&page.path, page.recipe).is_none_or(|held| held.data().host_id().is_some());
        let texture = assets.load_texture(&page.path, page.recipe, page.pixel_format)?;
        if let Some(sampling) = page.sampling.filter(|_| is_new) {
            texture.set_sampling(sampling);
        }
        // Such a page is looked over for padding, and many pages can name one file.
        let size = texture.size();
        if page.stated_size.is_some_and(|stated| stated != size) && page.is_fitted.set(()).is_ok() {
            load.budget.work("fitting its pages", u64::from(size.x) * u64::from(size.y) / 8)?;
        }
        Ok(texture)
    }

    /// A page is an input that no output may replace, even if it is never read.
    pub(crate) fn keep_pages(&self, atlas_path: &str, atlas: &AtlasFile) -> Result<()> {
        for index in (0..atlas.pages.len()).filter(|_| self.guard.is_some()) {
            match self.page_path(atlas_path, atlas, index) {
                Ok(found) => self.keep_input(&found),
                Err(error) if ends_a_search(&error) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Reads a page's file and keeps it with the page.
    pub(crate) fn read_page(&self, mut page: Page) -> Result<Page> {
        let load = self.load();
        let read = || {
            let file = self.read_located(&page.path)?;
            load.budget.charge("its bytes", file.len() as u64).map_err(self.blame(&page.path))?;
            Ok(Arc::new(Undecoded { file, pixel_format: page.pixel_format }))
        };
        page.undecoded = Some(load.once(|seen| &mut seen.undecoded, &page.path, read)?);
        Ok(page)
    }
}

/// Whether an error says nothing of the candidate that was tried, so that no later one may be taken.
pub(crate) fn ends_a_search(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Pending | ErrorKind::Cancelled | ErrorKind::LimitExceeded)
}
