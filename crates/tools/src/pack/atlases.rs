//! Atlases as inputs.

use std::collections::{HashMap, HashSet, VecDeque};

use glam::Vec2;
use marionet_assets::{AssetFiles, Assets, Decoded, on_budget, path};
use marionet_atlas::repack::{AtlasBuilder, Loss, MeshReach, OldPage};
use marionet_atlas::{AtlasFile, AtlasFormat, every_frame, whole_pixel_region};
use marionet_codec::page::{PageFormat, gpu_bytes};
use marionet_codec::{AlphaPolicy, PixelFormat, TextureFile};
use marionet_core::{Budget, Error, ErrorKind, Filter, Image, Result};

use super::scaling::Scaling;
use super::target::{Target, has_translucent_color};
use crate::files::{Found, file_bytes};
use crate::job::{Report, map_within};
use crate::overlap::{Nested, find_nested, mesh_reach};
use crate::pages::{
    BYTES_FOR_A_PIXEL, cut_out_with_room, cutting_steps, outside_page, page_alpha, picture_pixels,
};
use crate::wording::some_names;

/// Adds the atlases, and the others of their multi-packs. Returns the paths of all their files.
pub(super) fn add_all(
    assets: &Assets,
    atlases: &[Found],
    target: &Target<'_>,
    builder: &mut AtlasBuilder,
    budget: &Budget,
    report: &mut Report,
    count: &impl Fn(),
) -> Result<HashSet<String>> {
    let (assets, mut used) = (&on_budget(assets, budget), HashSet::new());
    for named in atlases {
        let mut waiting = VecDeque::from([named.path.clone()]);
        while let Some(path) = waiting.pop_front() {
            if !used.insert(path.clone()) {
                continue;
            }
            let file = assets.read_atlas(&path)?;
            let mut warnings = Vec::new();
            for related in &file.related {
                match assets.locate(&path::beside(&path, related)) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {
                        warnings.push(format!(
                            "{related:?} of its multi-pack is missing, and so are those frames"
                        ));
                    }
                    found => waiting.push_back(found?),
                }
            }
            report.before.disk_bytes += file_bytes(assets, &path);
            let mut input =
                Input { assets, path: &path, file: &file, target, budget, nested: None, warnings };
            input.add_to(builder, &mut used, report).map_err(assets.blame(&path))?;
            let shown = assets.source().display(&path);
            // The scale is carried over, so it is no oddity here.
            let of_file = file
                .warnings
                .iter()
                .filter(|warning| !(target.is_json() && warning.contains("`meta.scale`")));
            report
                .warnings
                .extend(of_file.chain(&input.warnings).map(|warning| format!("{shown}: {warning}")));
        }
        count();
    }
    Ok(used)
}

struct Input<'a> {
    assets: &'a Assets,
    path: &'a str,
    file: &'a AtlasFile,
    target: &'a Target<'a>,
    budget: &'a Budget,
    /// By the frames' places, once it is needed.
    nested: Option<HashMap<usize, Nested>>,
    warnings: Vec<String>,
}

impl Input<'_> {
    fn add_to(
        &mut self,
        builder: &mut AtlasBuilder,
        used: &mut HashSet<String>,
        report: &mut Report,
    ) -> Result<()> {
        let (assets, file) = (self.assets, self.file);
        let frames = every_frame(file);
        if frames.is_empty() {
            return Err(Error::malformed("the atlas has no frames"));
        }
        frames.iter().try_for_each(|frame| self.target.check_name(&frame.name))?;
        let (first, losses) = builder.add_atlas(file, self.budget)?;
        report.pictures += frames.len();
        self.warnings.extend(losses.iter().filter_map(|Loss { what, names }| {
            Some(format!("{what} {}", some_names(names.iter().map(String::as_str))?))
        }));
        // A Spine atlas hides no frame, so a frame's place is also its place among every frame.
        let mut reach = MeshReach::new();
        if file.format == AtlasFormat::Spine && self.target.is_spine() {
            let reaches = mesh_reach(assets, self.path, file, self.budget)?;
            reach.extend(reaches.into_iter().map(|(place, area)| (first + place, area)));
        }
        let mut on_page = vec![Vec::new(); file.pages.len()];
        frames.iter().zip(first..).for_each(|(frame, number)| on_page[frame.page].push(number));
        for (place, numbers) in on_page.iter().enumerate() {
            let found = assets.locate_page(self.path, file, place);
            if numbers.is_empty() {
                // A page is an input even if nothing lies on it.
                let on_disk = found.ok().and_then(|found| assets.source().disk_path(&found));
                assets.guard().zip(on_disk).into_iter().for_each(|(guard, page)| guard.keep(page));
                continue;
            }
            let found = found?;
            let Decoded { file: decoded, mask, had_alpha_below, warning } =
                assets.examine(&found, Some((file, place)))?;
            self.warnings.extend(warning.map(|warning| format!("page {found}: {warning}")));
            self.warnings
                .extend(outside_page(numbers.iter().map(|&number| builder.frame(number)), decoded.image()));
            let reduce_to = file.pages[place].pixel_format.as_deref().and_then(PixelFormat::from_name);
            let reduce_to =
                reduce_to.filter(|_| decoded.blocks().is_none() && mask.is_none() && !had_alpha_below);
            report.before.gpu_bytes += if used.contains(&found) { 0 } else { gpu_bytes(&decoded, reduce_to) };
            for part in mask.into_iter().chain([found]).filter(|part| used.insert(part.clone())) {
                report.before.disk_bytes += file_bytes(assets, &part);
            }
            self.budget.work("its pages", decoded.image().pixels().len() as u64)?;
            let _held = self.budget.reserve("its page", decoded.image().as_bytes().len() as u64)?;
            let (image, was_premultiplied, premultiplied) = self.pixels(decoded, place);
            let is_reducible = reduce_to.is_some() && self.target.traits.pixel_format.is_none();
            let (atlas, frames, reach) = (file, numbers, &reach);
            let page = OldPage {
                atlas,
                place,
                frames,
                image,
                premultiplied,
                was_premultiplied,
                is_reducible,
                reach,
            };
            self.add_page(builder, page, first)?;
        }
        Ok(())
    }

    /// A page's pixels with the alpha that the new page is to have, and whether they were and are premultiplied.
    fn pixels(&self, decoded: TextureFile, place: usize) -> (Image, bool, bool) {
        let policy = page_alpha(self.assets, self.path, self.file, place, None);
        let (is_from_spine, target) = (self.file.format == AtlasFormat::Spine, self.target);
        let is_flagged = decoded.header().premultiplied() == Some(true);
        // Hard edges are the same either way, and a Spine atlas that does not say is usually straight.
        let is_moot =
            is_from_spine && policy == AlphaPolicy::Guess && !has_translucent_color(decoded.image());
        let was = !is_moot && decoded.is_premultiplied(policy);
        let can_say_so = match target.options.page_format {
            _ if target.is_spine() => is_from_spine,
            PageFormat::PvrCcz(_) => !target.is_json(),
            // The game has a setting for such pages, and the atlas's `premultiplyAlpha` is carried over.
            _ => {
                target.traits.is_premultiplied_on_loading
                    && !is_from_spine
                    && !is_flagged
                    && policy == AlphaPolicy::Guess
            }
        };
        let is = target.options.layout.premultiplied || (was && can_say_so);
        let image = match (was, is) {
            (true, true) => decoded.into_texture(policy, None).levels()[0].clone(),
            (false, true) => decoded.into_image().premultiplied(),
            (_, false) => decoded.into_straight_image(policy),
        };
        (image, was, is)
    }

    fn add_page(&mut self, builder: &mut AtlasBuilder, mut page: OldPage<'_>, first: usize) -> Result<()> {
        let (limits, budget, stated) = (self.assets.limits(), self.budget, &self.file.pages[page.place]);
        let Some(others) = builder.add_page(&mut page, limits, budget)? else {
            self.warnings.push(format!("page {} repeats or was resized, so its layout is kept", stated.file));
            return Ok(());
        };
        if stated.sampling.repeat_x || stated.sampling.repeat_y {
            self.warnings
                .push(format!("page {} repeats, which its frames do not once they have moved", stated.file));
        }
        if !others.is_empty() && self.nested.is_none() {
            let mut file = self.file.clone();
            file.warnings.clear();
            self.nested = Some(find_nested(self.assets, self.path, &mut file, None, budget)?);
            self.warnings.append(&mut file.warnings);
        }
        let nearest = stated.sampling.filter == Filter::Nearest;
        let scaling =
            Scaling { scale: self.target.options.scale, premultiplied: page.premultiplied, nearest };
        let largest =
            others.iter().map(|&number| picture_pixels(&builder.frame(number).region)).max().unwrap_or(0);
        let patches = map_within(&others, budget, largest.saturating_mul(BYTES_FOR_A_PIXEL), |&number| {
            let frame = builder.frame(number);
            let redraw = || {
                let mut region = whole_pixel_region(frame);
                region.source_size = region.source_size.max(Vec2::ONE);
                let nested = self.nested.as_ref().and_then(|nested| nested.get(&(number - first)));
                let clearing = nested.map_or(0, |nested| nested.steps(&region));
                budget.work("its frames", cutting_steps(&region).saturating_add(clearing))?;
                let mut picture = cut_out_with_room(&page.image, &region, limits)?;
                nested.inspect(|nested| nested.clear_neighbours(&mut picture, &region));
                builder.redrawn(&page, number, &scaling.apply(&frame.name, picture, limits, budget)?, budget)
            };
            redraw().map_err(|error| error.at(format!("frame {:?}", frame.name)))
        })?;
        builder.add_patches(&page, patches);
        Ok(())
    }
}
