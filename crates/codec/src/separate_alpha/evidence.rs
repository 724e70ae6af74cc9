//! Judging whether some pixels are the alpha of others.

use glam::{DVec3, UVec2};
use marionet_core::{Color, Image};

use crate::TextureFile;
use crate::header::Storage;

/// How far lossy compression may move a channel.
const NOISE: u8 = 32;

/// Whether alpha lies in the place that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It does not.
    No,
    /// The files do not tell.
    Unsure,
    /// It does.
    Yes,
}

/// What an atlas says about one of its pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageLayout {
    /// The size that it states.
    pub size: Option<UVec2>,
    /// How many rows from the top its frames reach.
    pub rows_used: u32,
    /// Whether the frames are fractions of the stated size, as Spine's are, and not pixels of the image.
    pub is_relative: bool,
}

impl PageLayout {
    fn leaves_lower_half_free(self, half: UVec2) -> bool {
        if self.is_relative && self.size.is_some() {
            self.states_half(half)
        } else {
            self.rows_used <= half.y
        }
    }

    /// Whether `half` is the stated size, padded or, if frames are relative, scaled.
    fn states_half(self, half: UVec2) -> bool {
        self.is_padded_to(half)
            || self.is_relative && self.size.is_some_and(|stated| same_shape(stated, half))
    }

    /// Whether `half` is the stated size, perhaps padded to whole blocks or as Cocos Creator pads it.
    pub(super) fn is_padded_to(self, half: UVec2) -> bool {
        self.size.filter(|stated| stated.cmple(half).all()).is_some_and(|stated| {
            let whole = stated.max(UVec2::ONE).map(u32::next_power_of_two);
            let creators = whole.y.max(whole.x / 2);
            half.y == creators && half.x <= 2 * creators || (half - stated).max_element() < 4
        })
    }
}

impl TextureFile {
    /// Whether it has no transparency of its own.
    pub fn is_opaque(&self) -> bool {
        // Some block encoders fall just short of 255.
        let least = if self.header.storage == Storage::Blocks { 250 } else { 255 };
        !self.has_separate_alpha && self.image.pixels().iter().all(|pixel| pixel.a >= least)
    }

    /// Whether the lower half of this opaque picture is the alpha of the upper. `page` is `None` for a loose one.
    pub fn has_alpha_below(&self, page: Option<PageLayout>) -> Verdict {
        let (size, half) = (self.header.size, self.header.size / UVec2::new(1, 2));
        let is_compressed = self.header.storage == Storage::Blocks;
        let may_be_stacked = page.map_or(is_compressed, |page| page.leaves_lower_half_free(half));
        if size.y % 2 == 1 || !may_be_stacked {
            return Verdict::No;
        }
        let shades = self.shades_below();
        if !shades.is_grey() {
            return Verdict::No;
        }
        let is_as_creator_builds = is_compressed && half.y.is_power_of_two() && size.x <= size.y;
        let atlas_tells = page.is_some_and(|page| match page.size {
            // A square that is twice the stated size may also be a page that was enlarged.
            Some(stated) if page.is_relative && same_shape(stated, size) => {
                let rows = self.image.pixels().chunks(size.x as usize);
                Shades::of(rows.flat_map(|row| row.iter().skip(stated.x as usize + 4)).copied()).is_flat()
            }
            // One flat grey is more likely to be padding, unless it leaves the picture opaque.
            Some(_) if page.states_half(half) => {
                !shades.is_flat() || shades.darkest > 255 - NOISE || is_as_creator_builds
            }
            stated => is_as_creator_builds && stated != Some(size) && !shades.is_flat(),
        });
        if atlas_tells {
            return Verdict::Yes;
        }
        let (upper, lower) = self.image.pixels().split_at(self.image.pixels().len() / 2);
        let has_color = Shades::of(upper.iter().copied()).has_color();
        let with_alpha = upper.iter().zip(lower).map(|(&color, mask)| (color, mask.r));
        match (has_color, outlines(with_alpha, 4)) {
            (true, true) => Verdict::Yes,
            (false, true) => Verdict::Unsure,
            (true, false) if shades.darkest < NOISE && is_as_creator_builds => Verdict::Unsure,
            _ => Verdict::No,
        }
    }

    /// Whether the lower half is in shades of grey, as a mask is.
    pub fn is_grey_below(&self) -> bool {
        let shades = self.shades_below();
        shades.is_grey() && !shades.is_flat()
    }

    fn shades_below(&self) -> Shades {
        // PVRTC blends each half's edge with the other half.
        let seam = if self.header.pixel_format.starts_with("PVRTC") { 2 } else { 0 };
        let rows = self.image.height() / 2 + seam..self.image.height().saturating_sub(seam);
        Shades::of(rows.flat_map(|y| self.image.row(y)).copied())
    }

    /// Whether `mask` is the alpha of this opaque picture. A name that says so leaves only its looks to check.
    pub fn is_masked_by(&self, mask: &Self, name_says_alpha: bool) -> Verdict {
        let (size, mask_size) = (self.header.size, mask.header.size);
        let alpha_of = alpha_channel(&mask.image);
        let shades = Shades::of(mask.image.pixels().iter().map(|&pixel| match pixel {
            Color { g: ..NOISE, b: ..NOISE, .. } | Color { a: 0, .. } => [alpha_of(pixel); 3].into(),
            _ => pixel,
        }));
        let with_alpha = (0..size.y).flat_map(|y| {
            let row = mask.image.row((u64::from(y) * u64::from(mask_size.y) / u64::from(size.y)) as u32);
            let under =
                move |x: u64| alpha_of(row[(x * u64::from(mask_size.x) / u64::from(size.x)) as usize]);
            (0..).zip(self.image.row(y)).map(move |(x, &color)| (color, under(x)))
        });
        match (name_says_alpha, same_shape(size, mask_size)) {
            _ if !shades.is_grey() => Verdict::No,
            (true, true) => Verdict::Yes,
            (true, false) => Verdict::Unsure,
            // A mask that says where to tint leaves out part of the subject.
            (false, true) if outlines(with_alpha, 16) => Verdict::Yes,
            (false, true) if shades.darkest < NOISE => Verdict::Unsure,
            (false, _) => Verdict::No,
        }
    }
}

/// Reads a mask's red, unless that is the same wherever it shows and its own alpha does the shaping.
pub(super) fn alpha_channel(mask: &Image) -> fn(Color) -> u8 {
    let mut reds = mask.pixels().iter().filter(|pixel| pixel.a > 0).map(|pixel| pixel.r);
    let first = reds.next();
    let is_shaped = reds.all(|red| Some(red) == first) && mask.pixels().iter().any(|pixel| pixel.a < 250);
    if is_shaped { |pixel| pixel.a } else { |pixel| pixel.r }
}

/// Whether one is the other scaled, allowing for rounding.
fn same_shape(a: UVec2, b: UVec2) -> bool {
    let (a, b) = (a.as_dvec2(), b.as_dvec2());
    a.perp_dot(b).abs() < a.max(b).max_element()
}

struct Shades {
    /// Pixels that are not black.
    lit: u64,
    /// Those of them that are not grey.
    tinted: u64,
    darkest: u8,
    brightest: u8,
}

impl Shades {
    fn of(pixels: impl Iterator<Item = Color>) -> Self {
        let mut shades = Self { lit: 0, tinted: 0, darkest: 255, brightest: 0 };
        for Color { r, g, b, .. } in pixels {
            let (low, high) = (r.min(g).min(b), r.max(g).max(b));
            shades.lit += u64::from(high > NOISE);
            shades.tinted += u64::from(high - low > NOISE);
            (shades.darkest, shades.brightest) = (shades.darkest.min(high), shades.brightest.max(high));
        }
        shades
    }

    fn has_color(&self) -> bool {
        self.tinted > self.lit / 32
    }

    /// Black alone is not.
    fn is_grey(&self) -> bool {
        self.lit > 0 && !self.has_color()
    }

    fn is_flat(&self) -> bool {
        self.brightest.saturating_sub(self.darkest) <= NOISE
    }
}

/// Whether the alphas trace the picture: it has one background colour where they are clear, and mostly others
/// where they are not. Fewer than `one_in` so many clear pixels may have another colour.
fn outlines(pixels: impl Iterator<Item = (Color, u8)> + Clone, one_in: usize) -> bool {
    let channels = |color: Color| DVec3::new(color.r.into(), color.g.into(), color.b.into());
    let clear = pixels.clone().filter(|(_, alpha)| *alpha < NOISE / 2).map(|(color, _)| channels(color));
    let solid = pixels.filter(|(_, alpha)| *alpha > 127).map(|(color, _)| channels(color));
    let (clear_count, solid_count) = (clear.clone().count(), solid.clone().count());
    let background = clear.clone().sum::<DVec3>() / clear_count.max(1) as f64;
    let is_background = |color: &DVec3| (color - background).abs().max_element() <= NOISE.into();
    clear.filter(is_background).count() * one_in > clear_count * (one_in - 1)
        && solid.filter(is_background).count() * 2 < solid_count
}
