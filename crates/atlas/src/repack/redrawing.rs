//! Frames that are cut out alone: resized, trimmed anew, or parted from the frames that they overlap.

use glam::Vec2;
use marionet_core::{Budget, Image, PixelRect, Rect, Region, RegionMesh, Result};

use super::{AtlasBuilder, OldPage, Patch, Shape, may_turn, size_of, whole_texels};
use crate::pack::piece::trimmed_bounds;
use crate::{PackOptions, is_nine_patch_name};

impl AtlasBuilder {
    /// The patch of a frame of `page`, from its whole picture at the new size.
    pub fn redrawn(
        &self,
        page: &OldPage<'_>,
        number: usize,
        picture: &Image,
        budget: &Budget,
    ) -> Result<Patch> {
        let (frame, layout) = (self.frame(number), &self.plan.layout);
        let old = crate::whole_pixel_region(frame);
        let whole = Rect { min: Vec2::ZERO, max: size_of(picture).as_vec2() };
        let scale = whole.max / old.source_size.max(Vec2::ONE);
        let scaled = |area: Rect| Rect { min: area.min * scale, max: area.max * scale };
        let is_resized_nine_patch = self.plan.scale != 1.0 && is_nine_patch_name(&frame.name);
        let mut kept = match (self.plan.retrim, layout.trim) {
            _ if is_resized_nine_patch => whole,
            (false, _) => whole_texels(scaled(old.kept_rect())),
            (true, false) => whole,
            (true, true) => {
                let (min, max) = trimmed_bounds(
                    picture,
                    &PackOptions { premultiplied: page.premultiplied, ..layout.clone() },
                );
                Rect { min: min.as_vec2(), max: max.as_vec2() }
            }
        };
        // A plist's vertices are whole numbers.
        let place = |&point: &Vec2| if self.plan.scale == 1.0 { point } else { (point * scale).round() };
        let mesh = old.mesh.as_ref().filter(|_| !self.is_for_spine());
        let positions: Vec<Vec2> = mesh.iter().flat_map(|mesh| mesh.positions()).map(place).collect();
        let reaches = Rect::around(positions.iter().copied())
            .into_iter()
            .chain(page.reach.get(&number).copied().map(scaled));
        let within = |reach: Rect| Rect {
            min: reach.min.clamp(Vec2::ZERO, whole.max - 1.0),
            max: reach.max.min(whole.max),
        };
        let area = reaches.map(within).map(whole_texels).fold(kept, Rect::union);
        if self.plan.retrim {
            kept = area;
        }

        let (corner, size) = (area.min.as_uvec2(), area.size().as_uvec2());
        budget.charge("its frames", 4 * u64::from(size.x) * u64::from(size.y))?;
        let origin = kept.min - area.min;
        let mut region =
            Region::new(origin.x, origin.y, kept.size().x, kept.size().y).trimmed(kept.min, whole.max);
        if !self.plan.retrim && self.plan.scale == 1.0 {
            (region.trim, region.source_size) = (frame.region.trim, frame.region.source_size);
        }
        region.anchor = old.anchor;
        if let Some(mesh) = mesh {
            let on_patch = positions.iter().map(|&point| point - area.min).collect();
            region = region.with_mesh(RegionMesh::new(positions, on_patch, mesh.indices().to_vec())?);
        }
        let image = picture.crop(PixelRect::new(corner.x, corner.y, size.x, size.y));
        Ok(Patch { image, frames: vec![(number, region)], shape: Shape::Cut, may_turn: may_turn(frame) })
    }
}
