//! From a picture file to its pixels, with the alpha that is stored apart from them.

use std::sync::Arc;

use marionet_atlas::{AtlasFile, AtlasFormat};
use marionet_codec::{PageLayout, SeparateAlpha, TextureFile, Verdict, decode_with};
use marionet_core::{ErrorKind, Image, Result};

use crate::held::Supplied;
use crate::mask_names::{self, Hint};
use crate::pages::ends_a_search;
use crate::source::path;
use crate::{AssetFiles, Assets};

const OPTION: &str = "`separate_alpha` (`--separate-alpha`)";

pub(crate) type WarningHandler = Arc<dyn Fn(&str) + Send + Sync>;

/// What a picture is decoded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Loose,
    Page(PageLayout),
    /// It may be a photo, or come from outside the game.
    Swap,
}

impl Role {
    pub(crate) fn page_of(atlas: &AtlasFile, page: usize) -> Self {
        let stated = &atlas.pages[page];
        let is_relative = atlas.format == AtlasFormat::Spine;
        Self::Page(PageLayout { size: stated.size, rows_used: stated.rows_used, is_relative })
    }

    fn layout(self) -> Option<PageLayout> {
        if let Self::Page(layout) = self { Some(layout) } else { None }
    }
}

/// A file's pixels as stored, joined with any alpha that is stored apart.
#[derive(Debug)]
pub struct Decoded {
    /// The pixels.
    pub file: TextureFile,
    /// The path of the mask that gave them their alpha.
    pub mask: Option<String>,
    /// Whether their alpha lay below them.
    pub had_alpha_below: bool,
    /// Why they may lack an alpha that they should have. It does not name the file.
    pub warning: Option<String>,
}

impl Decoded {
    pub(crate) fn whole(file: TextureFile, warning: Option<String>) -> Self {
        Self { file, mask: None, had_alpha_below: false, warning }
    }

    fn masked(file: TextureFile, mask: TextureFile, path: String) -> Self {
        Self { mask: Some(path), ..Self::whole(file.with_alpha_companion(mask), None) }
    }

    pub(crate) fn stacked(file: TextureFile, role: Role) -> Self {
        Self { had_alpha_below: true, ..Self::whole(file.with_alpha_below(role.layout()), None) }
    }
}

impl Assets {
    /// Calls `handler` when a picture is decoded but may be wrong, as when it is unclear whether its alpha is
    /// [stored apart](SeparateAlpha). The text names the file. Later clones call it too, from any thread.
    #[must_use]
    pub fn with_warning_handler(self, handler: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Some(Arc::new(handler)), ..self }
    }

    /// Passes on the warning, and gives the pixels.
    pub(crate) fn accept(&self, path: &str, decoded: Decoded) -> TextureFile {
        decoded.warning.inspect(|warning| self.warn(path, warning));
        decoded.file
    }

    /// `path` has been located.
    pub(crate) fn decode_located(&self, path: &str, role: Role) -> Result<Decoded> {
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(path)? {
            return asset.decode(role, &self.in_one_load());
        }
        self.decode_file(path, role)
    }

    /// A plain file, whose alpha may have to be looked for.
    pub(crate) fn decode_file(&self, path: &str, role: Role) -> Result<Decoded> {
        let assets = self.in_one_load();
        let file = assets.decode_alone(path, role)?;
        // A mask, or the two halves, are held beside the pixels.
        let pixels = file.image().as_bytes().len() as u64;
        let hold = || assets.load().budget.reserve("joining its alpha", pixels).map_err(self.blame(path));
        match &self.options().separate_alpha {
            SeparateAlpha::Suffix(suffix) => {
                hold().and_then(|_held| assets.with_named_mask(path, file, suffix, role))
            }
            SeparateAlpha::Auto if file.is_opaque() => {
                hold().and_then(|_held| assets.with_found_alpha(path, file, role))
            }
            _ => Ok(self.with_own_alpha(file, role)),
        }
    }

    /// Bytes that lie in no folder, and so have no mask. `name` is for messages.
    pub(crate) fn decode_swap_bytes(&self, name: &str, bytes: &[u8]) -> Result<TextureFile> {
        let file = self.decode_bytes(name, bytes, Role::Swap).map_err(|error| error.in_file(name))?;
        Ok(self.accept(name, self.with_own_alpha(file, Role::Swap)))
    }

    pub(crate) fn decode_alone(&self, path: &str, role: Role) -> Result<TextureFile> {
        let supplied = self.held().supplied.get(path).cloned();
        if let Some(Supplied::Image(image)) = supplied {
            return Ok(TextureFile::from_image(Image::clone(&image)));
        }
        self.decode_bytes(path, &self.read_located(path)?, role).map_err(self.blame(path))
    }

    fn decode_bytes(&self, path: &str, bytes: &[u8], role: Role) -> Result<TextureFile> {
        let mut options = self.decode_options();
        options.obey_orientation = role == Role::Swap;
        options.budget = Some(self.load().budget.clone());
        decode_with(bytes, &options, |file, size| self.source().decode_image(path, file, size))
    }

    /// With the alpha in its own lower half, if the option or the pixels say that it is there.
    fn with_own_alpha(&self, file: TextureFile, role: Role) -> Decoded {
        let warning = match self.options().separate_alpha {
            SeparateAlpha::Below if role == Role::Swap && !(file.is_opaque() && file.is_grey_below()) => None,
            SeparateAlpha::Below if !file.is_opaque() => {
                Some("it has alpha of its own, so none is taken from its lower half".to_owned())
            }
            SeparateAlpha::Below if file.image().height() % 2 == 1 => {
                Some("its height is odd, so no alpha is taken from its lower half".to_owned())
            }
            SeparateAlpha::Below => return Decoded::stacked(file, role),
            SeparateAlpha::Auto if file.is_opaque() => match file.has_alpha_below(role.layout()) {
                Verdict::Yes => return Decoded::stacked(file, role),
                Verdict::Unsure => {
                    Some(format!("its lower half may be its alpha; set {OPTION} to `below` or `none`"))
                }
                Verdict::No => None,
            },
            _ => None,
        };
        Decoded::whole(file, warning)
    }

    fn with_named_mask(&self, path: &str, file: TextureFile, suffix: &str, role: Role) -> Result<Decoded> {
        for name in mask_names::with_suffix(path, suffix) {
            if let Some(found) = self.find(&name)? {
                return Ok(Decoded::masked(file, self.decode_alone(&found, role)?, found));
            }
        }
        // The mask may be in another format than the colour.
        let listed =
            self.masks_beside(path, |ending| mask_names::is_suffix(ending, suffix).then_some(Hint::Alpha))?;
        if let Some((_, found)) = listed.into_iter().next() {
            return Ok(Decoded::masked(file, self.decode_alone(&found, role)?, found));
        }
        let is_missed = role != Role::Swap && file.is_opaque() && !mask_names::has_suffix(path, suffix);
        Ok(Decoded::whole(
            file,
            is_missed.then(|| format!("it is opaque, and has no mask that ends in {suffix:?}")),
        ))
    }

    fn with_found_alpha(&self, path: &str, file: TextureFile, role: Role) -> Result<Decoded> {
        // Cocos2d-x takes this one unseen.
        if file.takes_alpha_companion()
            && let Some(found) = self.find(&format!("{path}@alpha"))?
        {
            return Ok(Decoded::masked(file, self.decode_alone(&found, role)?, found));
        }
        let mut doubt = None;
        for (hint, found) in self.likely_masks(path, role)? {
            let name = path::file_name(&found);
            match self
                .decode_alone(&found, role)
                .map(|mask| (file.is_masked_by(&mask, hint == Hint::Alpha), mask))
            {
                Ok((Verdict::Yes, mask)) => return Ok(Decoded::masked(file, mask, found)),
                Ok((Verdict::Unsure, _)) => {
                    let suffix = mask_names::suffix_of(path::file_name(path), name);
                    doubt =
                        Some(format!("{name} may be its alpha; set {OPTION} to `suffix:{suffix}` or `none`"));
                }
                Err(error) if matches!(error.kind(), ErrorKind::Pending | ErrorKind::Cancelled) => {
                    return Err(error);
                }
                Err(error) if hint == Hint::Alpha && ends_a_search(&error) => return Err(error),
                Err(error) if hint == Hint::Alpha => {
                    doubt = Some(format!("{name} may be its alpha, but cannot be read: {}", error.message()));
                }
                Ok((Verdict::No, _)) | Err(_) => {}
            }
        }
        let decoded = self.with_own_alpha(file, role);
        Ok(Decoded { warning: decoded.warning.or(doubt.filter(|_| !decoded.had_alpha_below)), ..decoded })
    }

    /// The files beside a picture whose names suggest its mask, likeliest first.
    fn likely_masks(&self, path: &str, role: Role) -> Result<Vec<(Hint, String)>> {
        let mut masks = self.masks_beside(path, mask_names::hint)?;
        // Each guess costs a server a request, which is worth it for a page: few are rightly opaque.
        if role.layout().is_some() && self.listing(&self.load(), path::folder(path))?.names().is_empty() {
            for [guess, _] in mask_names::USUAL_SUFFIXES.map(|suffix| mask_names::with_suffix(path, suffix)) {
                match self.find_as_written(&guess) {
                    Ok(Some(found)) => masks.push((Hint::Alpha, found)),
                    Err(error) if ends_a_search(&error) => return Err(error),
                    // Some servers forbid what they do not have.
                    Ok(None) | Err(_) => {}
                }
            }
        }
        Ok(masks)
    }

    /// The listed files that are named as the picture is, with an ending for which `hint` has an answer.
    fn masks_beside(&self, path: &str, hint: impl Fn(&str) -> Option<Hint>) -> Result<Vec<(Hint, String)>> {
        const MOST_TRIED: usize = 4;
        let (load, own) = (self.load(), path::file_name(path).to_lowercase());
        let listing = self.listing(&load, path::folder(path))?;
        let mut masks = Vec::new();
        for name in listing.starting_with(mask_names::shared_start(&own)) {
            load.budget.work("looking for its mask", 8 * name.len() as u64)?;
            let lower = name.to_lowercase();
            if let Some(hint) = mask_names::endings(&own, &lower).find_map(&hint) {
                masks.push((hint, mask_names::split(&lower).1 != mask_names::split(&own).1, name));
            }
        }
        masks.sort_unstable();
        Ok(masks
            .into_iter()
            .take(MOST_TRIED)
            .map(|(hint, _, name)| (hint, path::beside(path, name)))
            .collect())
    }
}
