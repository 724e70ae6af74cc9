//! Spine's polygon packing nests meshes, so a region's rectangle can hold pieces of its neighbours. The atlas
//! does not say which pixels are whose; the outlines are in the skeleton.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use marionet_assets::{AssetFiles, Assets, path};
use marionet_atlas::{AtlasFile, FrameIndex, overlapped_regions};
use marionet_core::{Budget, Color, Image, Rect, Region, Remedy, Result};
use marionet_spine::data::RigData;

use crate::files::{is_skeleton_name, stem};
use crate::wording::some_names;

/// How many skeletons beside an atlas are tried, those with a name like its own first.
const MOST_SKELETONS: usize = 16;
const FINDING: &str = "telling overlapping regions apart";

/// What tells one region's pixels from those of the regions that overlap it.
#[derive(Clone, Debug)]
pub(crate) struct Nested {
    /// The other regions' areas on the page.
    neighbours: Arc<[Rect]>,
    /// Of every mesh that shows it, in its picture's pixels.
    triangles: Vec<[Vec2; 3]>,
}

/// How a skeleton shows a region.
#[derive(Default)]
struct Usage {
    /// Whether as a plain rectangle, which the packer keeps clear of others.
    is_whole: bool,
    /// Of its meshes.
    triangles: Vec<[Vec2; 3]>,
}

/// The frames that may hold pieces of others, by their places: all, or `only` one. Those that no skeleton explains get a warning.
pub(crate) fn find_nested(
    assets: &Assets,
    atlas_path: &str,
    atlas: &mut AtlasFile,
    only: Option<usize>,
    budget: &Budget,
) -> Result<HashMap<usize, Nested>> {
    let mut overlapped = overlapped_regions(atlas, budget)?;
    overlapped.retain(|(place, _)| only.is_none_or(|only| only == *place));
    if overlapped.is_empty() {
        return Ok(HashMap::new());
    }
    let mut usages = usages(assets, atlas_path, atlas, budget)?;
    let (mut nested, mut unexplained) = (HashMap::new(), Vec::new());
    for (place, neighbours) in overlapped {
        match usages.remove(&place) {
            Some(Usage { is_whole: true, .. }) => {}
            Some(Usage { triangles, .. }) => _ = nested.insert(place, Nested { neighbours, triangles }),
            None => unexplained.push(atlas.frames[place].name.as_str()),
        }
    }
    let warning = some_names(unexplained.into_iter()).map(|names| {
        format!(
            "regions overlap, and no skeleton beside it gives their outlines, so they may hold pieces of their \
             neighbours: {names}"
        )
    });
    atlas.warnings.extend(warning);
    Ok(nested)
}

/// The part of each frame's picture that the meshes of the skeletons beside its atlas show, by the frame's place.
pub(crate) fn mesh_reach(
    assets: &Assets,
    atlas_path: &str,
    atlas: &AtlasFile,
    budget: &Budget,
) -> Result<HashMap<usize, Rect>> {
    let reach =
        |(place, usage): (usize, Usage)| Some((place, Rect::around(usage.triangles.into_iter().flatten())?));
    Ok(usages(assets, atlas_path, atlas, budget)?.into_iter().filter_map(reach).collect())
}

/// How the skeletons that fit the atlas show its frames, by their places.
fn usages(
    assets: &Assets,
    atlas_path: &str,
    atlas: &AtlasFile,
    budget: &Budget,
) -> Result<HashMap<usize, Usage>> {
    let own = stem(path::file_name(atlas_path)).to_lowercase().replace("-pma", "");
    let is_related = |name: &str| name.to_lowercase().starts_with(&own);
    let mut names = match assets.is_in_creator(atlas_path) {
        true => [".json", ".skel"].map(|ending| stem(path::file_name(atlas_path)).to_owned() + ending).into(),
        false => assets.source().list(path::folder(atlas_path)),
    };
    budget.work(FINDING, 256 * names.len() as u64)?;
    names.retain(|name| is_skeleton_name(name));
    names.sort_by_cached_key(|name| (!is_related(name), name.len(), name.clone()));

    let (index, mut usages) = (FrameIndex::new(&atlas.frames), HashMap::new());
    for name in names.iter().take(MOST_SKELETONS) {
        if !is_related(name) && !usages.is_empty() {
            break;
        }
        // Its memory is free again before the next is read.
        let mut limits = assets.limits().clone();
        limits.memory_bytes = budget.bytes_left().min(budget.steps_left());
        let reading = Budget::new(&limits);
        let bytes = assets.read(&path::beside(atlas_path, name));
        let rig = bytes.and_then(|bytes| marionet_spine::read(&bytes, assets.limits(), &reading));
        budget.work(FINDING, limits.memory_bytes - reading.steps_left())?;
        match rig {
            Ok(rig) => add_usages(&rig, atlas, &index, &mut usages, budget)?,
            Err(error) if error.remedy() == Some(Remedy::RaiseLimit) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(usages)
}

fn add_usages(
    rig: &RigData,
    atlas: &AtlasFile,
    index: &FrameIndex,
    usages: &mut HashMap<usize, Usage>,
    budget: &Budget,
) -> Result<()> {
    let shown = rig.attachments.iter().flat_map(|attachment| {
        attachment.region_names().map(|name| Some((index.region(&name)?, attachment.mesh())))
    });
    let shown: Vec<_> = shown.collect();
    // Another character's skeleton may have a "head" too. One whose skins are spread over atlases lacks some.
    if 2 * shown.iter().flatten().count() <= shown.len() {
        return Ok(());
    }
    for (place, mesh) in shown.into_iter().flatten() {
        let usage = usages.entry(place).or_default();
        let Some(mesh) = mesh else {
            usage.is_whole = true;
            continue;
        };
        let region = &atlas.frames[place].region;
        let (corner, size) = match rig.switches.meshes_ignore_trim {
            true => (region.trim, region.size),
            false => (Vec2::ZERO, region.source_size),
        };
        let corners = mesh.triangles.as_chunks::<3>().0;
        budget.charge(FINDING, 2 * (corners.len() * size_of::<[Vec2; 3]>()) as u64)?;
        usage
            .triangles
            .extend(corners.iter().map(|three| three.map(|at| corner + mesh.uvs()[at as usize] * size)));
    }
    Ok(())
}

impl Nested {
    /// About what [`clear_neighbours`](Self::clear_neighbours) costs.
    pub(crate) fn steps(&self, region: &Region) -> u64 {
        let touched = self.triangles.iter().filter_map(|triangle| Rect::around(*triangle));
        let areas = touched
            .chain(self.neighbours.iter().copied())
            .map(|area| area.size().min(region.source_size.max(region.page_rect().size())));
        areas.map(|size| f64::from((size.x / 4.0 + 8.0) * (size.y + 1.0))).sum::<f64>() as u64
    }

    /// Clears the pixels that lie in a neighbour's rectangle and that none of its own triangles touches.
    pub(crate) fn clear_neighbours(&self, picture: &mut Image, region: &Region) {
        let size = UVec2::new(picture.width(), picture.height());
        let mut is_foreign = vec![false; picture.pixels().len()];
        let mut mark = |y: u32, [from, to]: [f32; 2], foreign: bool| {
            let (start, end) = ((from as u32).min(size.x) as usize, (to as u32).min(size.x) as usize);
            is_foreign[y as usize * size.x as usize..][start..end.max(start)].fill(foreign);
        };
        let page_to_picture = region.picture_to_page().inverse();
        for area in self.neighbours.iter().map(|area| area.transformed(&page_to_picture)) {
            let (min, max) = (area.min.round(), area.max.round());
            (min.y as u32..(max.y as u32).min(size.y)).for_each(|y| mark(y, [min.x, max.x], true));
        }
        for &triangle in &self.triangles {
            let Some(Rect { min, max }) = Rect::around(triangle) else { continue };
            for y in (min.y - TOUCH) as u32..((max.y + TOUCH + 1.0) as u32).min(size.y) {
                let [left, right] = reach_in_row(triangle, y as f32);
                mark(y, [left - TOUCH, right + TOUCH + 1.0], false);
            }
        }
        let foreign = picture.pixels_mut().iter_mut().zip(is_foreign).filter(|(_, is_foreign)| *is_foreign);
        foreign.for_each(|(pixel, _)| *pixel = Color::TRANSPARENT);
    }
}

/// A pixel this near to a triangle touches it, so that one on the outline is kept however the UVs were rounded.
const TOUCH: f32 = 0.05;

/// The least and greatest x of a triangle between the heights `top` and `top + 1`.
fn reach_in_row([a, b, c]: [Vec2; 3], top: f32) -> [f32; 2] {
    let (low, high) = (top - TOUCH, top + 1.0 + TOUCH);
    let corners =
        [a, b, c].into_iter().filter(|corner| (low..=high).contains(&corner.y)).map(|corner| corner.x);
    let crossings = [(a, b), (b, c), (c, a)].into_iter().flat_map(|(from, to)| {
        let along = [low, high].map(|y| (y - from.y) / (to.y - from.y));
        along.into_iter().filter(|along| (0.0..=1.0).contains(along)).map(move |along| from.lerp(to, along).x)
    });
    corners.chain(crossings).fold([f32::MAX, f32::MIN], |[left, right], x| [left.min(x), right.max(x)])
}
