//! An atlas file to pictures in memory.

use std::collections::HashSet;

use glam::Vec2;
use marionet_assets::{AssetFiles, Assets, Decoded, on_budget};
use marionet_atlas::{
    AtlasFile, AtlasFormat, AtlasFrame, FileKind, FrameIndex, every_frame, identify, unknown_frame,
    whole_pixel_region,
};
use marionet_core::{Budget, Color, Error, Image, Remedy, Result};

use crate::files::split_key;
use crate::job::{Job, map_within};
use crate::output_names::picture_path;
use crate::overlap::{Nested, find_nested};
use crate::pages::{
    BYTES_FOR_A_PIXEL, cut_out_with_room, cutting_steps, outside_page, page_alpha, picture_pixels,
};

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
/// An index is part of the name, as in `run_2`. A repeated name comes once for each of its pictures, and aliases
/// come last, each with a copy. All of them together must fit in
/// [`Limits::unpacked_bytes`](marionet_core::Limits::unpacked_bytes).
pub fn unpack(assets: &Assets, atlas: &str, options: &UnpackOptions) -> Result<Vec<(String, Image)>> {
    let budget = Job::new().budget(assets);
    let opened = Opened::new(assets, atlas, options, None, &budget)?;
    let bytes = opened.unpacked_bytes();
    let room = assets.limits().check_bytes(bytes).and_then(|()| budget.charge("its pictures", bytes));
    room.map_err(assets.blame(atlas))?;
    let (images, _) = opened.each_picture(&budget, |_, image| Ok(image))?;
    Ok(opened.pictures.into_iter().map(|picture| picture.frame.name).zip(images).collect())
}

/// The straight-alpha pixels of an image file, or of one frame named as `ATLAS#FRAME`. What is odd about them goes to
/// the [warning handler](Assets::with_warning_handler).
pub fn unpack_picture(assets: &Assets, key: &str) -> Result<Image> {
    picture_within(assets, key, &Job::new().budget(assets))
}

pub(crate) fn picture_within(assets: &Assets, key: &str, budget: &Budget) -> Result<Image> {
    let Some((atlas, name)) = split_key(assets, key) else { return on_budget(assets, budget).image(key) };
    let opened = Opened::new(assets, &atlas, &UnpackOptions::default(), Some(&name), budget)?;
    let (mut images, of_pages) = opened.each_picture(budget, |_, image| Ok(image))?;
    opened.file.warnings.iter().chain(&of_pages).for_each(|warning| assets.warn(&atlas, warning));
    Ok(images.pop().unwrap_or_default())
}

/// An atlas whose pages have been found.
pub(crate) struct Opened<'a> {
    assets: &'a Assets,
    pub(crate) path: String,
    pub(crate) file: AtlasFile,
    /// Without those on missing pages.
    pub(crate) pictures: Vec<Picture>,
    /// The path of each page that a picture lies on.
    pub(crate) pages: Vec<Option<String>>,
    premultiplied: Option<bool>,
}

/// One picture to cut out.
pub(crate) struct Picture {
    /// On whole pixels, and under the name that the picture gets.
    pub(crate) frame: AtlasFrame,
    /// Whether look-ups of its name find a later frame.
    pub(crate) is_hidden: bool,
    nested: Option<Nested>,
}

impl<'a> Opened<'a> {
    /// With all of its pictures, or `only` one.
    pub(crate) fn new(
        assets: &'a Assets,
        path: &str,
        options: &UnpackOptions,
        only: Option<&str>,
        budget: &Budget,
    ) -> Result<Self> {
        let (charged, path) = (on_budget(assets, budget), assets.locate(path)?);
        let read = || {
            if charged.is_in_creator(&path) {
                return charged.read_atlas(&path);
            }
            let bytes = charged.read(&path)?;
            let file = AtlasFile::read(&bytes, assets.limits())?;
            // The reader takes any other plist for an atlas with no frames, as the engine does.
            if file.frames.is_empty() && identify(&bytes, assets.limits()) != FileKind::Atlas {
                return Err(FileKind::Other.mistaken_for(FileKind::Atlas));
            }
            Ok(file)
        };
        let file = read().map_err(assets.blame(&path))?;
        Self::of_file(assets, &charged, (path, file), options, only, budget)
    }

    /// As [`new`](Self::new), for an atlas that has been read. `charged` are the assets on that budget.
    pub(crate) fn of_file(
        assets: &'a Assets,
        charged: &Assets,
        (path, mut file): (String, AtlasFile),
        options: &UnpackOptions,
        only: Option<&str>,
        budget: &Budget,
    ) -> Result<Self> {
        let pictures = pictures(charged, &path, &mut file, only, budget).map_err(assets.blame(&path))?;
        let premultiplied = options.premultiplied;
        let mut opened = Self { assets, path, file, pictures, pages: Vec::new(), premultiplied };
        opened.locate_pages(charged, options.allow_missing)?;
        Ok(opened)
    }

    fn locate_pages(&mut self, assets: &Assets, allow_missing: bool) -> Result<()> {
        let used: HashSet<usize> = self.pictures.iter().map(|picture| picture.frame.page).collect();
        let mut missing: Vec<(Error, &str)> = Vec::new();
        for (page, stated) in self.file.pages.iter().enumerate() {
            let found = assets.locate_page(&self.path, &self.file, page);
            // A page is an input even if nothing on it is wanted.
            if let Some((guard, file)) =
                assets.guard().zip(found.as_ref().ok().and_then(|found| assets.source().disk_path(found)))
            {
                guard.keep(file);
            }
            let found = used.contains(&page).then_some(found).transpose();
            self.pages.push(found.unwrap_or_else(|error| {
                missing.push((error, &stated.file));
                None
            }));
        }
        let some_are_there = self.pages.iter().any(Option::is_some);
        if let [(first, _), others @ ..] = &missing[..]
            && !(allow_missing && some_are_there)
        {
            let mut error = first.clone();
            if !others.is_empty() {
                let names: Vec<&str> = others.iter().map(|(_, name)| *name).collect();
                error = error.with_help(format!("also missing: {}", names.join(", ")));
            }
            if some_are_there {
                error = error
                    .with_help("allow missing pages to unpack the rest")
                    .with_remedy(Remedy::AllowMissing);
            }
            return Err(error);
        }
        let left_out =
            missing.iter().map(|(error, _)| format!("{}, so its frames are left out", error.message()));
        self.file.warnings.extend(left_out);
        self.pictures.retain(|picture| self.pages[picture.frame.page].is_some());
        Ok(())
    }

    /// The bytes of all its pictures, once their margins are back.
    pub(crate) fn unpacked_bytes(&self) -> u64 {
        let pixels = self.pictures.iter().map(|picture| picture_pixels(&picture.frame.region));
        pixels.fold(0, u64::saturating_add).saturating_mul(4)
    }

    /// Cuts out every picture, one page at a time, and gives `take` its number and pixels on any thread.
    /// Returns the results in order, and what is odd about the pages.
    pub(crate) fn each_picture<T: Send>(
        &self,
        budget: &Budget,
        take: impl Fn(usize, Image) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, Vec<String>)> {
        let mut on_page = vec![Vec::new(); self.pages.len()];
        for (at, Picture { frame, nested, .. }) in self.pictures.iter().enumerate() {
            let size = frame.region.source_size.as_uvec2();
            self.assets.limits().check_texture(size.x, size.y).map_err(self.blame(frame))?;
            let clearing = nested.as_ref().map_or(0, |nested| nested.steps(&frame.region));
            let steps = cutting_steps(&frame.region).saturating_add(clearing);
            budget.work("its pictures", steps).map_err(self.assets.blame(&self.path))?;
            on_page[frame.page].push(at);
        }
        let (mut results, mut warnings) = (Vec::new(), Vec::new());
        for (page, places) in on_page.iter().enumerate() {
            let Some(path) = &self.pages[page] else { continue };
            let cut = self.cut_page(page, path, places, budget, &mut warnings, &take);
            results.extend(places.iter().zip(cut.map_err(self.assets.blame(&self.path))?));
        }
        results.sort_unstable_by_key(|result| result.0);
        Ok((results.into_iter().map(|result| result.1).collect(), warnings))
    }

    fn cut_page<T: Send>(
        &self,
        page: usize,
        path: &str,
        places: &[usize],
        budget: &Budget,
        warnings: &mut Vec<String>,
        take: &(impl Fn(usize, Image) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let image = self.straight_page(page, path, budget, warnings)?;
        let _held = budget.reserve("its page", image.as_bytes().len() as u64)?;
        let mut frames: Vec<(usize, AtlasFrame)> =
            places.iter().map(|&at| (at, self.pictures[at].frame.clone())).collect();
        if self.file.is_padded(page, &image) {
            frames.iter_mut().for_each(|(_, frame)| frame.region.page_size = None);
        }
        warnings.extend(outside_page(frames.iter().map(|(_, frame)| frame), &image));
        let largest = frames.iter().map(|(_, frame)| picture_pixels(&frame.region)).max().unwrap_or(0);
        map_within(&frames, budget, largest.saturating_mul(BYTES_FOR_A_PIXEL), |(at, frame)| {
            let mut picture =
                cut_out_with_room(&image, &frame.region, self.assets.limits()).map_err(self.blame(frame))?;
            if let Some(nested) = &self.pictures[*at].nested {
                nested.clear_neighbours(&mut picture, &frame.region);
            }
            take(*at, picture)
        })
    }

    fn straight_page(
        &self,
        page: usize,
        path: &str,
        budget: &Budget,
        warnings: &mut Vec<String>,
    ) -> Result<Image> {
        let policy = page_alpha(self.assets, &self.path, &self.file, page, self.premultiplied);
        let Decoded { file: decoded, warning, .. } =
            on_budget(self.assets, budget).examine(path, Some((&self.file, page)))?;
        warnings.extend(warning.map(|warning| format!("page {path}: {warning}")));
        budget.work("its pages", decoded.image().pixels().len() as u64 / 2)?;
        if self.premultiplied == Some(true) && !decoded.is_premultiplied(policy) {
            warnings
                .push(format!("{path} is not taken as premultiplied, because it has colour under alpha 0"));
        }
        let mut image = decoded.into_straight_image(policy);
        if self.file.format == AtlasFormat::Spine {
            // Spine's packer bleeds colour into clear pixels, where the pictures had none.
            let clear = image.pixels_mut().iter_mut().filter(|pixel| pixel.a == 0);
            clear.for_each(|pixel| *pixel = Color::TRANSPARENT);
        }
        Ok(image)
    }

    fn blame(&self, frame: &AtlasFrame) -> impl Fn(Error) -> Error {
        move |error| self.assets.blame(&self.path)(error.at(format!("frame {:?}", frame.name)))
    }
}

/// Every frame and every alias that a look-up accepts, or `only` the frame of that name.
fn pictures(
    assets: &Assets,
    path: &str,
    file: &mut AtlasFile,
    only: Option<&str>,
    budget: &Budget,
) -> Result<Vec<Picture>> {
    let index = FrameIndex::new(&file.frames);
    let find = |name| index.frame(name).map(|place| (name, place)).ok_or_else(|| unknown_frame(file, name));
    let only = only.map(find).transpose()?;
    let mut nested = find_nested(assets, path, file, only.map(|(_, place)| place), budget)?;
    // Aliases are taken out first, or each of a frame's would be copied for each.
    let aliases: Vec<Vec<String>> =
        file.frames.iter_mut().map(|frame| std::mem::take(&mut frame.aliases)).collect();
    let mut picture = |name: &str, frame: &AtlasFrame, place: Option<usize>| {
        budget.charge("its frames", 4 * (size_of::<Picture>() + name.len()) as u64)?;
        let mut cut = frame.clone();
        (cut.name, cut.region) = (name.to_owned(), whole_pixel_region(frame));
        // No image file can be empty.
        cut.region.source_size = cut.region.source_size.max(Vec2::ONE);
        Ok(Picture {
            frame: cut,
            is_hidden: place.is_none(),
            nested: place.and_then(|place| nested.remove(&place)),
        })
    };
    if let Some((name, place)) = only {
        return Ok(vec![picture(name, &file.frames[place], Some(place))?]);
    }
    let (mut pictures, mut places) = (Vec::new(), (0..file.frames.len()).peekable());
    for frame in every_frame(file) {
        let place = places.next_if(|&place| std::ptr::eq(&file.frames[place], frame));
        pictures.push(picture(&frame.numbered_name(), frame, place)?);
    }
    let mut given: HashSet<&str> = file.frames.iter().map(|frame| frame.name.as_str()).collect();
    for alias in aliases.iter().flatten().filter(|alias| !alias.is_empty() && given.insert(alias)) {
        // `hat` as an alias of `hat.png` has its file already.
        let is_apart = |&place: &usize| picture_path(alias) != picture_path(&file.frames[place].name);
        if let Some(place) = index.frame(alias).filter(is_apart) {
            pictures.push(picture(alias, &file.frames[place], Some(place))?);
        }
    }
    Ok(pictures)
}
