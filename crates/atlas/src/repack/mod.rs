//! One new atlas from loose pictures and the frames of other atlases.
//!
//! A frame keeps its name and all its numbers, and only its pixels move, as a [`Patch`]. Where it can, a patch is
//! copied from the old page with the texels round it (`moving`), so that it is filtered as before. A frame that
//! changes, or cannot stay among the frames that it overlaps, is cut out alone (`redrawing`).

mod clips;
mod moving;
mod naming;
mod redrawing;

use std::collections::{HashMap, HashSet};

use glam::{Affine2, UVec2, Vec2};
use marionet_core::{Budget, Image, Rect, Region, RegionMesh, Result, Turn};

use crate::pack::piece::Source;
use crate::pack::{add_meshes, arrange, clear_color, largest_page};
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage, PackOptions, is_nine_patch_name};
pub use clips::{SheetClip, SheetFrame};
pub use moving::OldPage;
pub use naming::Loss;

/// What the new atlas is to be.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Plist, JSON or Spine.
    pub format: AtlasFormat,
    /// How to lay it out. Its `turn` is the format's.
    pub layout: PackOptions,
    /// The texels that the page format compresses together.
    pub block: UVec2,
    /// By how much every picture is resized.
    pub scale: f32,
    /// Whether frames get their margins back, to be trimmed as `layout` says.
    pub retrim: bool,
}

/// Pixels that move as one, and the frames on them.
#[derive(Debug)]
pub struct Patch {
    image: Image,
    /// By their numbers, with regions on `image`.
    frames: Vec<(usize, Region)>,
    shape: Shape,
    may_turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// A whole picture, which is still to be trimmed.
    Loose,
    /// Cut to size.
    Cut,
    /// Copied from a page, with a rim of one texel.
    Moved,
    /// A page that stays as it is.
    Page,
}

/// Patches that may share pages, since they are sampled and stored alike.
#[derive(Debug)]
struct Group {
    kind: PageKind,
    patches: Vec<Patch>,
}

#[derive(Clone, Debug, PartialEq)]
struct PageKind {
    /// Without a file or size.
    page: AtlasPage,
    alpha: PageAlpha,
    power_of_two: bool,
    /// Whether its clear pixels have the colours that a Spine page gave them.
    is_bled: bool,
}

/// How a new page's colour relates to its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageAlpha {
    /// Whether its pixels are premultiplied.
    pub premultiplied: bool,
    /// Whether it comes from a Spine atlas with no `pma`, whose runtime may not know that key.
    pub must_not_be_stated: bool,
}

/// The new atlas. Its pages have no file names yet.
#[derive(Debug)]
pub struct Built {
    /// Its frames are in the order of adding.
    pub atlas: AtlasFile,
    /// The pixels of each page.
    pub pages: Vec<Image>,
    /// The alpha of each page.
    pub alphas: Vec<PageAlpha>,
    /// Whether any frame was trimmed here, rather than in its old atlas.
    pub was_trimmed: bool,
}

/// Gathers frames and their pixels.
#[derive(Debug)]
pub struct AtlasBuilder {
    plan: Plan,
    /// Its frames have their old regions until it is built.
    atlas: AtlasFile,
    names: HashSet<(String, Option<u32>)>,
    groups: Vec<Group>,
}

impl AtlasBuilder {
    /// Fails if the layout's options are out of range.
    pub fn new(mut plan: Plan) -> Result<Self> {
        plan.layout.turn =
            if plan.format == AtlasFormat::Spine { Turn::CounterClockwise } else { Turn::Clockwise };
        plan.layout.check()?;
        Ok(Self { atlas: AtlasFile::new(plan.format), plan, names: HashSet::new(), groups: Vec::new() })
    }

    /// A frame that has been added, by its number.
    pub fn frame(&self, number: usize) -> &AtlasFrame {
        &self.atlas.frames[number]
    }

    /// Whether a frame has this name.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(&(name.to_owned(), None))
    }

    /// Adds a picture of straight alpha that has its final size. It joins the pages of the first atlas, if any.
    pub fn add_picture(&mut self, name: &str, picture: Image) {
        self.names.insert((name.to_owned(), None));
        self.add_straight(AtlasFrame::new(name, 0, Region::default()), picture, Shape::Loose);
    }

    fn add_straight(&mut self, frame: AtlasFrame, picture: Image, shape: Shape) {
        if self.groups.is_empty() {
            let premultiplied = self.plan.layout.premultiplied;
            let mut page = AtlasPage { claims_premultiplied: premultiplied, ..AtlasPage::named("") };
            page.premultiplied = (self.is_for_spine() && premultiplied).then_some(true);
            page.scale = if self.plan.format == AtlasFormat::Json { self.plan.scale } else { 1.0 };
            let alpha = PageAlpha { premultiplied, must_not_be_stated: false };
            self.group(PageKind { page, alpha, power_of_two: false, is_bled: false });
        }
        let Group { kind, patches } = &mut self.groups[0];
        patches.push(Patch {
            image: if kind.alpha.premultiplied { picture.premultiplied() } else { picture },
            frames: vec![(self.atlas.frames.len(), frame.region.clone())],
            shape,
            may_turn: may_turn(&frame),
        });
        self.atlas.frames.push(frame);
    }

    fn is_for_spine(&self) -> bool {
        self.plan.format == AtlasFormat::Spine
    }

    fn group(&mut self, kind: PageKind) -> usize {
        self.groups.iter().position(|group| group.kind == kind).unwrap_or_else(|| {
            self.groups.push(Group { kind, patches: Vec::new() });
            self.groups.len() - 1
        })
    }

    /// Lays everything out.
    pub fn build(mut self, budget: &Budget) -> Result<Built> {
        let (mut pages, mut alphas) = (Vec::new(), Vec::new());
        let patches = self.groups.iter().flat_map(|group| &group.patches);
        let trimmable = patches.filter(|patch| patch.shape == Shape::Loose || self.plan.retrim);
        let trimmable: Vec<usize> = trimmable.map(|patch| patch.frames[0].0).collect();
        for Group { kind, patches } in std::mem::take(&mut self.groups) {
            let (kept, patches): (Vec<_>, Vec<_>) =
                patches.into_iter().partition(|patch| patch.shape == Shape::Page);
            let packed = self.pack(&kind, &patches, pages.len(), budget)?;
            let mut sized: Vec<_> = packed.into_iter().map(|page| (None, page)).collect();
            for Patch { image, frames, .. } in kept {
                let stated = frames.first().and_then(|(_, region)| region.page_size);
                frames
                    .into_iter()
                    .for_each(|(number, _)| self.atlas.frames[number].page = pages.len() + sized.len());
                sized.push((stated.map(|size| size.as_uvec2()), image));
            }
            for (stated, image) in sized {
                self.atlas
                    .pages
                    .push(AtlasPage { size: stated.or(Some(size_of(&image))), ..kind.page.clone() });
                alphas.push(kind.alpha);
                pages.push(image);
            }
        }
        add_meshes(&pages, &mut self.atlas.frames, &self.plan.layout, budget)?;
        if !matches!(self.plan.format, AtlasFormat::Plist { .. }) {
            self.make_frames_of_aliases(budget)?;
        }
        let mut regions = trimmable.into_iter().map(|number| &self.frame(number).region);
        let was_trimmed = regions.any(|region| region.size != region.source_size);
        Ok(Built { atlas: self.atlas, pages, alphas, was_trimmed })
    }

    /// Gives the patches' frames their new regions, on pages that are numbered from `first_page`.
    fn pack(
        &mut self,
        kind: &PageKind,
        patches: &[Patch],
        first_page: usize,
        budget: &Budget,
    ) -> Result<Vec<Image>> {
        let Plan { layout, block, .. } = &self.plan;
        let mut layout = PackOptions { premultiplied: kind.alpha.premultiplied, ..layout.clone() };
        layout.power_of_two |= kind.power_of_two;
        // At the very edge of a page, filtering would read a region's own texels where it read its rim.
        let is_moved = |patch: &Patch| patch.shape == Shape::Moved;
        let largest = patches.iter().map(|patch| size_of(&patch.image)).fold(UVec2::ZERO, UVec2::max);
        let doubles = |side: u32| layout.power_of_two && side.saturating_sub(2).next_power_of_two() < side;
        let is_cheap = (largest + 2).cmple(largest_page(&layout)).all() && !doubles(largest.max_element());
        if self.is_for_spine() && *block == UVec2::ONE && is_cheap && patches.iter().any(is_moved) {
            layout.border = layout.border.max(1);
        }
        let sources = patches.iter().map(|patch| Source {
            name: &self.atlas.frames[patch.frames[0].0].name,
            picture: &patch.image,
            may_trim: patch.shape == Shape::Loose,
            may_turn: patch.may_turn,
            has_rim: is_moved(patch),
        });
        let (mut pages, places) = arrange(&sources.collect::<Vec<_>>(), &layout, *block, budget)?;
        for (patch, (page, place)) in patches.iter().zip(places) {
            for (number, region) in &patch.frames {
                let frame = &mut self.atlas.frames[*number];
                frame.page = first_page + page;
                frame.region = match (patch.shape, place.turn) {
                    (Shape::Loose, _) => place.clone(),
                    (_, Turn::None) => carried(region, place.picture_to_page())?,
                    (_, turn) => carried(region, place.picture_to_page())?.turned(turn),
                };
            }
        }
        let is_compressed = *block != UVec2::ONE;
        let is_bled = kind.is_bled && patches.iter().all(is_moved);
        for page in pages.iter_mut().filter(|_| !kind.alpha.premultiplied) {
            budget.check_cancel()?;
            if is_compressed {
                clear_color::fill_blocks(page, *block);
            }
            if is_compressed || (layout.bleed && !is_bled) {
                clear_color::bleed(page);
            }
        }
        Ok(pages)
    }
}

/// Engines slice a turned frame wrongly, or not at all.
fn may_turn(frame: &AtlasFrame) -> bool {
    frame.split.is_none() && !is_nine_patch_name(&frame.name)
}

fn size_of(image: &Image) -> UVec2 {
    UVec2::new(image.width(), image.height())
}

/// The region once its page has been moved by `transform`. Any turn is for the caller to state.
fn carried(region: &Region, transform: Affine2) -> Result<Region> {
    let mut moved = region.clone();
    (moved.origin, moved.page_size) = (region.page_rect().transformed(&transform).min, None);
    let Some(mesh) = &region.mesh else { return Ok(moved) };
    let on_page = mesh.page_positions().iter().map(|&point| transform.transform_point2(point)).collect();
    Ok(moved.with_mesh(RegionMesh::new(mesh.positions().to_vec(), on_page, mesh.indices().to_vec())?))
}

/// The whole texels that an area touches, and at least one.
fn whole_texels(area: Rect) -> Rect {
    /// An edge this near to a texel's is on it, however it was rounded.
    const ROUNDING: f32 = 0.01;
    let min = (area.min + ROUNDING).floor();
    Rect { min, max: (area.max - ROUNDING).ceil().max(min + Vec2::ONE) }
}

/// The part of each frame's picture that a skeleton's meshes show, by the frame's number.
pub type MeshReach = HashMap<usize, Rect>;
