//! An atlas file to pictures in memory.

use std::collections::HashMap;

use glam::Vec2;
use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{AtlasFile, AtlasFormat, AtlasFrame, FileKind, cut_out, identify};
use marionet_codec::{AlphaPolicy, check_memory};
use marionet_core::{Color, Error, Image, Limits, Region, Remedy, Result};

use crate::job::map_all;

/// How to unpack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnpackOptions {
    /// Whether the pages are premultiplied. By default the atlas, the page's own flag and its pixels decide.
    pub premultiplied: Option<bool>,
    /// Unpack the rest when some pages are missing.
    pub allow_missing: bool,
}

/// Each frame of a plist, JSON or Spine atlas by name, in file order: upright, untrimmed, with straight alpha.
///
/// All of them together must fit in [`Limits::unpacked_bytes`](marionet_core::Limits::unpacked_bytes).
pub fn unpack(assets: &Assets, atlas: &str, options: &UnpackOptions) -> Result<Vec<(String, Image)>> {
    let mut opened = Opened::new(assets, atlas, options)?;
    assets.limits().check_bytes(opened.unpacked_bytes()).map_err(assets.blame(atlas))?;
    let pictures = opened.each_picture(|_, picture| Ok(picture))?;
    Ok(pictures.into_iter().map(|(at, picture)| (opened.file.frames[at].name.clone(), picture)).collect())
}

/// The straight-alpha pixels of an image file, or of one frame named as `ATLAS#FRAME`.
pub fn unpack_picture(assets: &Assets, key: &str) -> Result<Image> {
    let is_file = |path: &str| assets.locate(path).is_ok();
    let mut splits = key.match_indices('#').map(|(at, _)| (&key[..at], &key[at + 1..]));
    let Some((atlas, name)) = splits.find(|(atlas, _)| !is_file(key) && is_file(atlas)) else {
        return assets.image(key);
    };
    let mut file = assets.read_atlas(atlas)?;
    let unknown = || Error::unknown_name("frame", name, file.frames.iter().map(|frame| frame.name.as_str()));
    file.frames = vec![file.frame(name).cloned().ok_or_else(unknown).map_err(assets.blame(atlas))?];
    let mut opened = Opened::from_file(assets, assets.locate(atlas)?, file, &UnpackOptions::default())?;
    Ok(opened.each_picture(|_, picture| Ok(picture))?.pop().unwrap_or_default().1)
}

/// An atlas whose pages have been found.
pub(crate) struct Opened<'a> {
    assets: &'a Assets,
    pub(crate) path: String,
    pub(crate) file: AtlasFile,
    /// The path of each page that a frame lies on. Frames on missing pages have been dropped.
    pub(crate) pages: Vec<Option<String>>,
    premultiplied: Option<bool>,
}

impl<'a> Opened<'a> {
    pub(crate) fn new(assets: &'a Assets, path: &str, options: &UnpackOptions) -> Result<Self> {
        let (path, bytes) = (assets.locate(path)?, assets.read(path)?);
        let file = AtlasFile::read(&bytes, assets.limits()).map_err(assets.blame(&path))?;
        // The reader takes any other plist for an atlas with no frames, as the engine does.
        if file.frames.is_empty() && identify(&bytes, assets.limits()) != FileKind::Atlas {
            return Err(assets.blame(&path)(FileKind::Other.mistaken_for(FileKind::Atlas)));
        }
        Self::from_file(assets, path, file, options)
    }

    fn from_file(
        assets: &'a Assets,
        path: String,
        mut file: AtlasFile,
        options: &UnpackOptions,
    ) -> Result<Self> {
        let mut is_used = vec![false; file.pages.len()];
        file.frames.iter().for_each(|frame| is_used[frame.page] = true);
        let locate = |page: usize| is_used[page].then(|| assets.locate_page(&path, &file, page)).transpose();
        let located: Vec<Result<Option<String>>> = (0..file.pages.len()).map(locate).collect();
        let missing: Vec<(&Error, &str)> = located
            .iter()
            .zip(&file.pages)
            .filter_map(|(found, page)| Some((found.as_ref().err()?, &*page.file)))
            .collect();
        let some_are_there = located.iter().any(|page| matches!(page, Ok(Some(_))));
        if let [(first, _), others @ ..] = &missing[..]
            && !(options.allow_missing && some_are_there)
        {
            let mut error = Error::clone(first);
            if !others.is_empty() {
                let names: Vec<&str> = others.iter().map(|(_, name)| *name).collect();
                error = error.with_help(format!("also missing: {}", names.join(", ")));
            }
            return Err(if some_are_there {
                error.with_help("allow missing pages to unpack the rest").with_remedy(Remedy::AllowMissing)
            } else {
                error
            });
        }
        file.warnings.extend(
            missing.iter().map(|(error, _)| format!("{}, so its frames are left out", error.message())),
        );
        let pages: Vec<Option<String>> = located.into_iter().map(|page| page.ok().flatten()).collect();
        file.frames.retain(|frame| pages[frame.page].is_some());
        Ok(Self { assets, path, file, pages, premultiplied: options.premultiplied })
    }

    /// The bytes of all its pictures, once their margins are back.
    pub(crate) fn unpacked_bytes(&self) -> u64 {
        let pixels = |frame: &AtlasFrame| frame.whole_pixel_region().source_size.as_dvec2().element_product();
        (4.0 * self.file.frames.iter().map(pixels).sum::<f64>()) as u64
    }

    /// The name of each frame's file. Spine's packer splits `run_3.png` into a name and an index.
    pub(crate) fn file_names(&self) -> Vec<String> {
        let mut uses = HashMap::new();
        self.file.frames.iter().for_each(|frame| *uses.entry(&frame.name).or_insert(0) += 1);
        let name = |frame: &AtlasFrame| match frame.index.filter(|_| uses[&frame.name] > 1) {
            Some(index) => format!("{}_{index}", frame.name),
            None => frame.name.clone(),
        };
        self.file.frames.iter().map(name).collect()
    }

    /// Cuts out every frame, one page at a time, and gives `take` its number and picture on any thread.
    /// The results are in the order of the frames.
    pub(crate) fn each_picture<T: Send>(
        &mut self,
        take: impl Fn(usize, Image) -> Result<T> + Sync,
    ) -> Result<Vec<(usize, T)>> {
        let mut on_page = vec![Vec::new(); self.pages.len()];
        self.file.frames.iter().enumerate().for_each(|(at, frame)| on_page[frame.page].push(at));
        let mut results = Vec::new();
        for (page, frames) in on_page.iter().enumerate() {
            let Some(image) = self.straight_page(page)? else { continue };
            let cut = |&at: &usize| {
                let frame = &self.file.frames[at];
                let mut region = frame.whole_pixel_region();
                // No image file can be empty.
                region.source_size = region.source_size.max(Vec2::ONE);
                let blame =
                    |error: Error| self.assets.blame(&self.path)(error.at(format!("frame {:?}", frame.name)));
                Ok((at, take(at, cut_out_with_room(&image, &region, self.assets.limits()).map_err(blame)?)?))
            };
            results.extend(map_all(frames, cut).into_iter().collect::<Result<Vec<_>>>()?);
            self.file.warnings.extend(outside_page(&self.file, page, &image));
        }
        results.sort_unstable_by_key(|result| result.0);
        Ok(results)
    }

    fn straight_page(&mut self, page: usize) -> Result<Option<Image>> {
        let Some(path) = &self.pages[page] else { return Ok(None) };
        let policy = page_alpha(self.assets, &self.path, &self.file, page, self.premultiplied);
        let decoded = self.assets.examine(path, Some((&self.file, page)))?;
        self.file.warnings.extend(decoded.warning.map(|warning| format!("page {path}: {warning}")));
        let mut image = decoded.file.into_straight_image(policy);
        self.file.fit_page(page, &image);
        if self.file.format == AtlasFormat::Spine {
            // Spine's packer bleeds colour into clear pixels, where the pictures had none.
            image
                .pixels_mut()
                .iter_mut()
                .filter(|pixel| pixel.a == 0)
                .for_each(|pixel| *pixel = Color::TRANSPARENT);
        }
        Ok(Some(image))
    }
}

/// As [`cut_out`], but fails unless there is memory for the picture and for a copy to work on.
pub(crate) fn cut_out_with_room(page: &Image, region: &Region, limits: &Limits) -> Result<Image> {
    let size = region.source_size.round().as_uvec2();
    limits.check_texture(size.x, size.y)?;
    check_memory(size, 8)?;
    cut_out(page, region, limits)
}

/// How a page's colour relates to its alpha. A plist's claim, which engines ignore and so nobody keeps true,
/// counts only if the pixels bear it out.
pub(crate) fn page_alpha(
    assets: &Assets,
    path: &str,
    file: &AtlasFile,
    page: usize,
    given: Option<bool>,
) -> AlphaPolicy {
    if given.is_none() && file.format != AtlasFormat::Spine && file.pages[page].claims_premultiplied {
        return AlphaPolicy::Guess;
    }
    assets.page_alpha(path, file, page, given)
}

/// A warning that names the frames which reach outside their page's real image, if any do.
pub(crate) fn outside_page(file: &AtlasFile, page: usize, image: &Image) -> Option<String> {
    let real = Vec2::new(image.width() as f32, image.height() as f32);
    let leaves = |frame: &&AtlasFrame| {
        let area = frame.region.page_rect();
        // The reader has warned of a region that leaves the size which it is measured against.
        frame.page == page
            && frame.region.page_size.is_none()
            && (area.min.min_element() < 0.0 || area.max.cmpgt(real).any())
    };
    let names = some_names(file.frames.iter().filter(leaves).map(|frame| frame.name.as_str()))?;
    Some(format!("frames reach outside the {}×{} page: {names}", image.width(), image.height()))
}

/// The first few names and how many more there are, or `None` if there are none.
pub(crate) fn some_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    const SHOWN: usize = 8;
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| format!("{name:?}")).collect();
    let more = Some(names.count()).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    (!shown.is_empty()).then(|| shown.join(", ") + &more.unwrap_or_default())
}
