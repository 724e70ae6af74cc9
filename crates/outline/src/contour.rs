//! The exact outlines of a mask's cells.

use glam::IVec2;

use crate::lattice::double_area;
use crate::mask::Mask;

/// The corners of a closed outline, with the covered side on the right.
pub(crate) type Ring = Vec<IVec2>;

/// The rings round every island and every hole of more than `largest_filled` cells, none touching another.
pub(crate) fn rings(mut mask: Mask, largest_filled: f64) -> Vec<Ring> {
    mask.join_corners();
    // The cells whose top edge a ring has passed along.
    let mut walked = Mask::new(mask.width, mask.height + 1);
    let mut rings = Vec::new();
    for y in 0..mask.height {
        for word in 0..mask.row(y).len() {
            loop {
                let above = if y == 0 { 0 } else { mask.row(y - 1)[word] };
                let edges = (mask.row(y)[word] ^ above) & !walked.row(y)[word];
                if edges == 0 {
                    break;
                }
                let cell = IVec2::new((word * 64) as i32 + edges.trailing_zeros() as i32, y as i32);
                let ring = walk(&mask, cell, &mut walked);
                // A hole is met at its top, before any island in it, so filling it does away with those.
                if (-2.0 * largest_filled..0.0).contains(&(double_area(&ring) as f64 + 0.5)) {
                    fill(&mut mask, &ring);
                } else {
                    rings.push(ring);
                }
            }
        }
    }
    rings
}

/// The ring that passes along the top of `cell`.
fn walk(mask: &Mask, cell: IVec2, walked: &mut Mask) -> Ring {
    let start = if mask.get(cell) { (cell, IVec2::X) } else { (cell + IVec2::X, IVec2::NEG_X) };
    let (mut place, mut heading) = start;
    let mut ring = Ring::new();
    loop {
        if heading.y == 0 {
            walked.set(place.min(place + heading));
        }
        place += heading;
        let right = heading.perp();
        let is_covered_ahead = |side: IVec2| mask.get(place + (heading + side).min(IVec2::ZERO));
        let onward = match (is_covered_ahead(-right), is_covered_ahead(right)) {
            (true, _) => -right,
            (false, true) => heading,
            (false, false) => right,
        };
        if onward != heading {
            ring.push(place);
        }
        heading = onward;
        if (place, heading) == start {
            return ring;
        }
    }
}

fn fill(mask: &mut Mask, ring: &Ring) {
    let mut crossings = Vec::new();
    for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        crossings.extend((from.y.min(to.y)..from.y.max(to.y)).map(|y| IVec2::new(from.x, y)));
    }
    crossings.sort_unstable_by_key(|crossing| (crossing.y, crossing.x));
    for [start, end] in crossings.as_chunks().0 {
        mask.fill(start.y as usize, start.x as usize..end.x as usize);
    }
}
