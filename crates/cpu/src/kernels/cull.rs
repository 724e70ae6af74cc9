//! The first stage: dropping the stamps that would not show.
//!
//! It goes from the front to the back, and notes which pixels an opaque stamp will cover. What it drops could not
//! have changed a byte, so the picture does not depend on how many stamps it sees at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::lanes::Lanes;
use super::stamps::Stamp;
use crate::mask::{CELL_BITS, Mask, NEVER};

/// Stamps whose cells of the mask are found together.
const CHUNK: usize = 64;

/// What a mask must say of a shape's stamp.
#[derive(Clone, Copy)]
pub(super) struct Squares {
    /// At most this, and the stamp is clear.
    clear: i8,
    /// At least this, and it hides what is behind it.
    opaque: i8,
}

impl Squares {
    #[inline(always)]
    pub(super) fn new(reach: f64, can_hide: bool) -> Self {
        let side = Mask::side_for(reach);
        Self { clear: -side, opaque: if can_hide { side } else { NEVER } }
    }
}

/// Moves the stamps that show to the end of `stamps`, in order, and gives where they start.
///
/// `hidden` has a bit for each pixel of each tile that an opaque stamp further forward covers. `squares` has an
/// entry for each face.
#[inline(always)]
pub(super) fn cull<L: Lanes>(
    stamps: &mut [Stamp],
    squares: &[Squares],
    mask: Option<Mask<'_>>,
    hidden: &mut [u16],
) -> usize {
    let Some(mask) = mask else {
        return keep(stamps, 0..stamps.len(), stamps.len(), |_, stamp| {
            stamp.coverage & !hidden[stamp.tile as usize]
        });
    };
    let last = L::splat_words([mask.last[0] << 16, mask.last[1] << 16, 0, 0]);
    let strides = L::splat_words([1, mask.cells_across, 0, 0]);
    let (mut cells, mut kept) = ([[0u32; 4]; CHUNK], stamps.len());
    for start in (0..stamps.len()).step_by(CHUNK).rev() {
        let chunk = start..stamps.len().min(start + CHUNK);
        L::map_blocks(
            &stamps[chunk.clone()],
            &mut cells,
            #[inline(always)]
            |stamps| {
                let terms =
                    stamps.clamp32(L::zeroed(), last).shift_right32::<{ 16 + CELL_BITS }>().mul32(strides);
                terms.add32(terms.shuffle32([1, 0, 3, 2]))
            },
        );
        kept = keep(
            stamps,
            chunk,
            kept,
            #[inline(always)]
            |number, stamp| {
                let (square, needed) =
                    (mask.cells[cells[number][0] as usize], squares[usize::from(stamp.face)]);
                let hidden = &mut hidden[stamp.tile as usize];
                let shown = select_unpredictable(square <= needed.clear, 0, stamp.coverage & !*hidden);
                *hidden |= select_unpredictable(square >= needed.opaque, shown, 0);
                shown
            },
        );
    }
    kept
}

/// Goes back through `range`, and gives each stamp the coverage that `shown` says for it and its number in the
/// range. Those that have any are moved up to `kept`. Gives where they start.
#[inline(always)]
#[expect(unsafe_code, reason = "bounds checks would be a fifth of the loop")]
fn keep(
    stamps: &mut [Stamp],
    range: Range<usize>,
    kept: usize,
    mut shown: impl FnMut(usize, &Stamp) -> u16,
) -> usize {
    assert!(range.start <= range.end && range.end <= kept && kept <= stamps.len());
    let first = stamps.as_mut_ptr();
    // SAFETY: `to` starts at or after the end of the range, and moves back by at most one for each stamp of it.
    unsafe {
        let mut to = first.add(kept);
        for number in (0..range.len()).rev() {
            let from = first.add(range.start + number);
            let coverage = shown(number, &*from);
            let slot = to.sub(1);
            from.copy_to(slot, 1);
            (*slot).coverage = coverage;
            to = select_unpredictable(coverage == 0, to, slot);
        }
        to.offset_from_unsigned(first)
    }
}
