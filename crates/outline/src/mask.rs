//! Which cells must be covered, 64 to a word. Every operation only adds cells.

use std::ops::Range;

use glam::IVec2;
use marionet_core::{Color, Image, PixelRect};

const WORD: usize = 64;

#[derive(Clone)]
pub(crate) struct Mask {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Words in a row. A row has at least one clear bit after its last cell.
    stride: usize,
    words: Vec<u64>,
}

impl Mask {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let stride = width / WORD + 1;
        Self { width, height, stride, words: vec![0; stride * height] }
    }

    /// The pixels of `area`, which lies in the image, whose alpha is at least `least_alpha`.
    pub(crate) fn of_visible(image: &Image, area: PixelRect, least_alpha: u8) -> Self {
        let mut mask = Self::new(area.width as usize, area.height as usize);
        for y in 0..area.height {
            let pixels = &image.row(area.y + y)[area.x as usize..][..area.width as usize];
            for (word, pixels) in mask.row_mut(y as usize).iter_mut().zip(pixels.chunks(WORD)) {
                *word = visible_bits(pixels, least_alpha);
            }
        }
        mask
    }

    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.stride]
    }

    fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[y * self.stride..][..self.stride]
    }

    /// Cells outside the mask are clear.
    #[inline]
    pub(crate) fn get(&self, cell: IVec2) -> bool {
        let (x, y) = (cell.x as usize, cell.y as usize);
        x < self.width && y < self.height && self.words[y * self.stride + x / WORD] >> (x % WORD) & 1 != 0
    }

    pub(crate) fn set(&mut self, cell: IVec2) {
        self.words[cell.y as usize * self.stride + cell.x as usize / WORD] |= 1 << (cell.x as usize % WORD);
    }

    pub(crate) fn fill(&mut self, y: usize, columns: Range<usize>) {
        let below = |end: usize, word: usize| match end.saturating_sub(word * WORD) {
            bits @ ..WORD => (1 << bits) - 1,
            _ => u64::MAX,
        };
        for word in columns.start / WORD..=columns.end / WORD {
            self.row_mut(y)[word] |= below(columns.end, word) & !below(columns.start, word);
        }
    }

    pub(crate) fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// About how many corners its outlines have.
    pub(crate) fn corners(&self) -> usize {
        let mut changes = vec![0; self.stride];
        let mut corners = 0;
        for y in 1..self.height {
            for (change, (above, below)) in changes.iter_mut().zip(self.row(y - 1).iter().zip(self.row(y))) {
                *change = above ^ below;
            }
            let bends =
                (0..self.stride).map(|word| changes[word] ^ window(&changes, (word * WORD) as isize - 1));
            corners +=
                bends.filter(|&bends| bends != 0).map(|bends| bends.count_ones() as usize).sum::<usize>();
        }
        corners
    }

    /// A mask `reach` cells wider and taller, in which each cell has spread that far right and down.
    pub(crate) fn spread(&self, reach: usize) -> Self {
        let mut spread = self.resized(self.width + reach, self.height + reach);
        spread.combine_square(reach, -1, |own, other| own | other);
        spread
    }

    /// The same with every gap filled that a clear square of `gap + 1` cells does not fit in.
    pub(crate) fn closed(&self, gap: usize) -> Self {
        let mut spread = self.spread(gap);
        spread.combine_square(gap, 1, |own, other| own & other);
        spread.resized(self.width, self.height)
    }

    /// What is cut off must be clear.
    fn resized(&self, width: usize, height: usize) -> Self {
        let mut resized = Self::new(width, height);
        let words = self.stride.min(resized.stride);
        for y in 0..height.min(self.height) {
            resized.row_mut(y)[..words].copy_from_slice(&self.row(y)[..words]);
        }
        resized
    }

    /// Combines each cell with the square that reaches from it in `direction` on both axes, in steps that double.
    fn combine_square(&mut self, reach: usize, direction: isize, combine: impl Fn(u64, u64) -> u64) {
        let mut before = self.clone();
        let mut done = 0;
        while done < reach {
            let step = (done + 1).min(reach - done);
            let shift = step as isize * direction;
            for y in 0..self.height {
                let row = self.row(y);
                for (at, word) in before.row_mut(y).iter_mut().enumerate() {
                    *word = combine(row[at], window(row, (at * WORD) as isize + shift));
                }
            }
            let rows_away = shift * self.stride as isize;
            for (at, word) in self.words.iter_mut().enumerate() {
                let other = before.words.get(at.wrapping_add_signed(rows_away));
                *word = combine(before.words[at], other.copied().unwrap_or(0));
            }
            done += step;
        }
    }

    /// A mask whose cells are twice as wide and tall.
    pub(crate) fn halved(&self) -> Self {
        let mut half = Self::new(self.width.div_ceil(2), self.height.div_ceil(2));
        for y in 0..self.height {
            for (at, &word) in self.row(y).iter().enumerate() {
                half.row_mut(y / 2)[at / 2] |= even_bits(word | word >> 1) << (at % 2 * WORD / 2);
            }
        }
        half
    }

    /// Adds a cell wherever two meet only at a corner, so that no two outlines touch.
    pub(crate) fn join_corners(&mut self) {
        for y in 1..self.height {
            let (above, below) = self.words[(y - 1) * self.stride..].split_at_mut(self.stride);
            let below = &mut below[..above.len()];
            for at in 0..above.len() {
                let overhang = above[at] & !below[at];
                if overhang != 0 {
                    let ledge = |side: isize| {
                        let start = (at * WORD) as isize + side;
                        window(below, start) & !window(above, start)
                    };
                    below[at] |= overhang & (ledge(-1) | ledge(1));
                }
            }
        }
    }

    /// A covered cell among the four round a corner, if there is one.
    pub(crate) fn covered_cell_at(&self, corner: IVec2) -> IVec2 {
        let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|back| corner - back);
        around.into_iter().find(|&cell| self.get(cell)).unwrap_or(corner)
    }

    /// Adds the cells on a straight line.
    pub(crate) fn draw_line(&mut self, from: IVec2, to: IVec2) {
        let last = IVec2::new(self.width as i32, self.height as i32) - 1;
        let steps = (to - from).abs().max_element().max(1);
        for step in 0..=steps {
            let place = from.as_dvec2().lerp(to.as_dvec2(), f64::from(step) / f64::from(steps));
            self.set(place.round().as_ivec2().min(last));
        }
    }
}

/// The 64 bits of a row from bit `start` on. Bits outside the row are clear.
#[inline]
fn window(row: &[u64], start: isize) -> u64 {
    let word = |at: isize| row.get(at as usize).copied().unwrap_or(0);
    let (at, shift) = (start.div_euclid(WORD as isize), start.rem_euclid(WORD as isize));
    word(at) >> shift | (word(at + 1) << 1) << (WORD as isize - 1 - shift)
}

/// Bits 0, 2, 4 and so on, side by side.
fn even_bits(word: u64) -> u64 {
    const KEPT: [u64; 5] = [
        0x3333_3333_3333_3333,
        0x0F0F_0F0F_0F0F_0F0F,
        0x00FF_00FF_00FF_00FF,
        0x0000_FFFF_0000_FFFF,
        0xFFFF_FFFF,
    ];
    KEPT.iter()
        .zip(0..)
        .fold(word & 0x5555_5555_5555_5555, |bits, (kept, level)| (bits | bits >> (1 << level)) & kept)
}

/// A bit for each of up to 64 pixels. The comparisons vectorise, and one product gathers eight flags.
#[inline]
fn visible_bits(pixels: &[Color], least_alpha: u8) -> u64 {
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; WORD];
    for (flag, pixel) in flags.iter_mut().zip(bytemuck::cast_slice::<_, [u8; 4]>(pixels)) {
        *flag = u8::from(u32::from_le_bytes(*pixel) >= u32::from(least_alpha) << 24);
    }
    let gathered = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(GATHER) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | gathered(flags))
}
