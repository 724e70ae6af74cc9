//! Finding what changed between two frames.

use marionet_core::{Color, Image, PixelRect};

/// Unchanged pixels are left out only in runs this long. Shorter gaps cost more than they save.
const SHORTEST_GAP: usize = 8;

/// The part of a frame that has to be stored.
pub(super) struct Patch {
    pub(super) area: PixelRect,
    pub(super) pixels: Image,
    /// Whether it is laid over the frame before, with unchanged pixels clear, instead of replacing its area.
    pub(super) blends: bool,
}

impl Patch {
    /// The patch's corner lies at multiples of `alignment`.
    pub(super) fn new(before: Option<&Image>, frame: &Image, alignment: u32) -> Self {
        let mut patch = Self::replacing(before, frame, alignment);
        if let Some(old) = before.map(|before| before.crop(patch.area))
            && gains_by_blending(old.pixels(), patch.pixels.pixels())
        {
            leave_out_unchanged(old.pixels(), patch.pixels.pixels_mut(), Color::TRANSPARENT);
            patch.blends = true;
        }
        patch
    }

    /// One that never blends. A lossy encoder would smear the clear pixels into seams.
    pub(super) fn replacing(before: Option<&Image>, frame: &Image, alignment: u32) -> Self {
        let Some(before) = before else {
            let area = PixelRect::new(0, 0, frame.width(), frame.height());
            return Self { area, pixels: frame.clone(), blends: false };
        };
        let changed = area_where(before.pixels(), frame.pixels(), frame.width(), |old, new| old != new);
        let changed = changed.unwrap_or(ONE_PIXEL);
        let corner =
            PixelRect::new(changed.x - changed.x % alignment, changed.y - changed.y % alignment, 1, 1);
        let area = union(changed, corner);
        Self { area, pixels: frame.crop(area), blends: false }
    }
}

/// What stands for a frame in which nothing changed, as no format has empty frames.
pub(super) const ONE_PIXEL: PixelRect = PixelRect::new(0, 0, 1, 1);

/// Only opaque pixels come through blending unchanged, and only detail is worth leaving out.
fn gains_by_blending(old: &[Color], new: &[Color]) -> bool {
    let still_detail = old.windows(3).zip(new.windows(3)).filter(|(old, new)| old == new && new[0] != new[1]);
    let changed = old.iter().zip(new).filter(|(old, new)| old != new);
    new.iter().all(|pixel| pixel.a == 255) && still_detail.count() > changed.count() / 16
}

/// Replaces the longer runs of `new` that equal `old` with `clear`.
pub(super) fn leave_out_unchanged<T: Copy + PartialEq>(old: &[T], new: &mut [T], clear: T) {
    let mut start = 0;
    while start < new.len() {
        let same = old[start..].iter().zip(&new[start..]).take_while(|(old, new)| old == new).count();
        if same >= SHORTEST_GAP {
            new[start..start + same].fill(clear);
        }
        start += same + 1;
    }
}

/// The smallest area that holds every pair of pixels that passes `test`. Equal pixels must not pass.
pub(super) fn area_where<T: Copy + PartialEq>(
    old: &[T],
    new: &[T],
    width: u32,
    test: impl Fn(T, T) -> bool,
) -> Option<PixelRect> {
    let rows = old.chunks(width as usize).zip(new.chunks(width as usize));
    let spans = (0..).zip(rows).filter_map(|(y, (old, new))| {
        let passes = |(&old, &new): (&T, &T)| test(old, new);
        let left = old.iter().zip(new).position(passes)?;
        let right = old.iter().zip(new).rposition(passes)?;
        Some(PixelRect::new(left as u32, y, (right - left + 1) as u32, 1))
    });
    spans.reduce(union)
}

pub(super) fn union(a: PixelRect, b: PixelRect) -> PixelRect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    PixelRect::new(x, y, (a.x + a.width).max(b.x + b.width) - x, (a.y + a.height).max(b.y + b.height) - y)
}
