//! The part of a picture that is packed.

use std::hash::{Hash, Hasher};

use glam::UVec2;
use marionet_core::{Color, Image, Turn};

use super::PackOptions;

/// A picture to place, and what may be done to it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) picture: &'a Image,
    pub(crate) may_trim: bool,
    pub(crate) may_turn: bool,
    /// Whether its outermost pixels are not its own, but those that filtering reads round it. They go in the padding.
    pub(crate) has_rim: bool,
}

/// A trimmed picture. Pieces are equal when their pixels are, wherever those lay in their pictures.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) picture: &'a Image,
    /// Of all that is drawn, the rim included.
    pub(super) corner: UVec2,
    pub(super) size: UVec2,
    pub(super) rim: u32,
    pub(super) may_turn: bool,
    digest: u64,
}

impl<'a> Piece<'a> {
    pub(super) fn new(source: &Source<'a>, options: &PackOptions) -> Self {
        let Source { picture, may_turn, .. } = *source;
        let whole = UVec2::new(picture.width(), picture.height());
        let (mut corner, mut end) = (UVec2::ZERO, whole);
        let has_room_for_rim = options.padding >= 2 && options.extrude == 0;
        if source.has_rim && !has_room_for_rim {
            (corner, end) = (UVec2::ONE, whole - 1);
        } else if source.may_trim && options.trim {
            (corner, end) = trimmed_bounds(picture, options);
        }
        let rim = u32::from(source.has_rim && has_room_for_rim);
        let mut piece = Self { picture, corner, size: end - corner, rim, may_turn, digest: 0 };
        if options.share_duplicates {
            piece.digest = piece.rows().fold(piece.size.x.into(), digest);
        }
        piece
    }

    /// Without the rim.
    pub(super) fn own_size(&self) -> UVec2 {
        self.size - 2 * self.rim
    }

    fn rows(&self) -> impl Iterator<Item = &'a [Color]> {
        let Self { picture, corner, size, .. } = *self;
        (corner.y..corner.y + size.y).map(move |y| &picture.row(y)[corner.x as usize..][..size.x as usize])
    }

    /// Copies it to `origin` on the page, and repeats its edges outwards by `extrude` pixels.
    pub(super) fn draw(&self, page: &mut Image, origin: UVec2, turn: Turn, extrude: u32) {
        if self.size.min_element() == 0 {
            return;
        }
        let size = if turn.is_quarter() { UVec2::new(self.size.y, self.size.x) } else { self.size };
        let stride = page.width() as usize;
        let [left, top, width, height, extrude] =
            [origin.x, origin.y, size.x, size.y, extrude].map(|n| n as usize);
        let pixels = &mut page.pixels_mut()[(top - extrude) * stride + left - extrude..];
        let inside = &mut pixels[extrude * stride + extrude..];
        for (y, row) in self.rows().enumerate() {
            let copy_down = |column: &mut [Color], row: &mut dyn Iterator<Item = &Color>| {
                column.iter_mut().step_by(stride).zip(row).for_each(|(to, from)| *to = *from);
            };
            match turn {
                Turn::Clockwise => copy_down(&mut inside[width - 1 - y..], &mut row.iter()),
                Turn::CounterClockwise => copy_down(&mut inside[y..], &mut row.iter().rev()),
                _ => inside[y * stride..][..width].copy_from_slice(row),
            }
        }
        let outer_width = width + 2 * extrude;
        for y in extrude..extrude + height {
            let row = &mut pixels[y * stride..][..outer_width];
            let (first, last) = (row[extrude], row[extrude + width - 1]);
            row[..extrude].fill(first);
            row[extrude + width..].fill(last);
        }
        for step in 0..extrude {
            for (from, to) in [(extrude, step), (extrude + height - 1, extrude + height + step)] {
                pixels.copy_within(from * stride..from * stride + outer_width, to * stride);
            }
        }
    }
}

impl PartialEq for Piece<'_> {
    fn eq(&self, other: &Self) -> bool {
        let facts = |piece: &Self| (piece.digest, piece.size, piece.rim, piece.may_turn);
        facts(self) == facts(other) && self.rows().eq(other.rows())
    }
}

impl Eq for Piece<'_> {}

impl Hash for Piece<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

fn digest(so_far: u64, row: &[Color]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |digest: u64, word: u64| (digest.rotate_left(23) ^ word).wrapping_mul(ODD);
    let word = |pixel: &Color| u64::from(u32::from_le_bytes(pixel.to_array()));
    let (pairs, rest) = row.as_chunks();
    pairs.iter().map(|[a, b]| word(a) | word(b) << 32).chain(rest.iter().map(word)).fold(so_far, mix)
}

/// The first and one past the last column and row that trimming leaves.
pub(crate) fn trimmed_bounds(picture: &Image, options: &PackOptions) -> (UVec2, UVec2) {
    // A clear picture keeps one pixel, because a size of zero means "not stated" in every format.
    let (corner, end) = visible_bounds(picture, options.premultiplied).unwrap_or((UVec2::ZERO, UVec2::ONE));
    let margin = UVec2::splat(options.trim_margin);
    (
        corner.saturating_sub(margin),
        end.saturating_add(margin).min(UVec2::new(picture.width(), picture.height())),
    )
}

/// The first and one past the last column and row that show anything.
fn visible_bounds(picture: &Image, premultiplied: bool) -> Option<(UVec2, UVec2)> {
    // Premultiplied colour without alpha is a glow.
    let shows = |pixel: &Color| pixel.a > 0 || (premultiplied && *pixel != Color::TRANSPARENT);
    let row_shows = |y: &u32| picture.row(*y).iter().any(shows);
    let top = (0..picture.height()).find(row_shows)?;
    let bottom = (top..picture.height()).rfind(row_shows)? + 1;
    let (mut left, mut right) = (picture.width() as usize, 0);
    for row in (top..bottom).map(|y| picture.row(y)) {
        left = row[..left].iter().position(shows).unwrap_or(left);
        right += row[right..].iter().rposition(shows).map_or(0, |last| last + 1);
    }
    Some((UVec2::new(left as u32, top), UVec2::new(right as u32, bottom)))
}
