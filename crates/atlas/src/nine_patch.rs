//! Android's `.9.png` pictures, whose border marks what stretches.

use std::ops::Range;

use glam::Vec2;
use marionet_core::file_name::strip_ending;
use marionet_core::{Image, Rect, Region};

use marionet_core::cut_out::{Sampler, kept_pixels};

/// A nine-patch picture without its marker border.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NinePatch {
    /// The picture inside the border.
    pub region: Region,
    /// The part that stretches, in pixels from the top left of that picture, untrimmed.
    pub center: Rect,
}

/// Whether a file or frame of this name has a marker border.
pub fn is_nine_patch_name(name: &str) -> bool {
    strip_ending(name, &[".9.png"]).is_some()
}

/// Reads the markers of the picture that `region` marks on `page`; `None` if it is too small to have any.
///
/// The first run of visible pixels in the top row marks the columns that stretch, and the first in the left
/// column the rows. Along a side with no marker, everything stretches.
pub fn nine_patch(page: &Image, region: &Region) -> Option<NinePatch> {
    let inner_size = region.source_size - 2.0;
    if !inner_size.cmpge(Vec2::ONE).all() {
        return None;
    }
    let sampler = Sampler::new(page, region);
    let (start, end) = kept_pixels(region);
    // A damaged frame can claim to be far larger than any page.
    const LONGEST_SIDE: u32 = 1 << 16;
    let marked = |axis: usize| {
        let was_kept = start[1 - axis] == 0 && end[1 - axis] > 0;
        let places = start[axis].max(1)..end[axis].min((inner_size[axis] as u32).min(LONGEST_SIDE) + 1);
        let pixel = |place| if axis == 0 { sampler.pixel(place, 0) } else { sampler.pixel(0, place) };
        let run = first_run(places, |place| was_kept && pixel(place).a > 0);
        run.map_or((0.0, inner_size[axis]), |run| ((run.start - 1) as f32, (run.end - 1) as f32))
    };
    let ((left, right), (top, bottom)) = (marked(0), marked(1));

    let kept = region.kept_rect().intersection(Rect { min: Vec2::ONE, max: inner_size + 1.0 });
    let mut inner = region.clone().trimmed(kept.min - 1.0, inner_size);
    inner.origin = kept.transformed(&region.picture_to_page()).min;
    (inner.size, inner.mesh) = (kept.size(), None);
    Some(NinePatch {
        region: inner,
        center: Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) },
    })
}

fn first_run(mut places: Range<u32>, is_marked: impl Fn(u32) -> bool) -> Option<Range<u32>> {
    let end = places.end;
    let start = places.find(|&place| is_marked(place))?;
    Some(start..places.find(|&place| !is_marked(place)).unwrap_or(end))
}
