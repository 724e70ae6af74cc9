//! From a mask of pixels to the rings that cover it, by tolerance or by budget.

use glam::IVec2;

use crate::contour::{self, Ring};
use crate::lattice::{bounds, convex_hull, double_area, turn};
use crate::mask::Mask;
use crate::simplify::{Goal, simplify};

/// Outlines with more corners than this are noise, and are traced from larger cells.
const MOST_CORNERS: usize = 1 << 17;
/// A hole costs at least three vertices, which this many pixels are not worth.
const LARGEST_FILLED_HOLE: f64 = 32.0;
/// Joining islands takes quadratic time.
const MOST_ISLANDS_JOINED: usize = 512;

/// The lattice that rings lie on, whose origin is the top left of the mask.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// Lattice steps in a pixel.
    pub(crate) unit: i32,
    /// What the rings must stay within.
    pub(crate) bounds: [IVec2; 2],
}

/// A mask and where its cells lie on the lattice.
struct Cells {
    mask: Mask,
    /// Pixels across a cell.
    size: i32,
    /// How far the first cell starts before the origin, in lattice steps.
    overhang: i32,
    lattice: Lattice,
}

impl Cells {
    fn coarsen(&mut self) {
        (self.mask, self.size) = (self.mask.halved(), self.size * 2);
    }

    fn coarsen_to(&mut self, most_corners: usize) {
        while self.mask.corners() > most_corners {
            self.coarsen();
        }
    }

    /// In cells. `largest_filled` is in pixels.
    fn rings(&self, mask: Mask, largest_filled: f64) -> Vec<Ring> {
        contour::rings(mask, largest_filled / f64::from(self.size).powi(2))
    }

    /// Cells may reach beyond the bounds. Those wholly outside repeat their inner neighbours, so cutting them
    /// off leaves corners that coincide or lie in line, but no rings that touch.
    fn on_lattice(&self, mut rings: Vec<Ring>) -> Vec<Ring> {
        let Lattice { unit, bounds: [min, max] } = self.lattice;
        for ring in &mut rings {
            ring.iter_mut()
                .for_each(|corner| *corner = (*corner * self.size * unit - self.overhang).clamp(min, max));
            ring.dedup();
            if ring.first() == ring.last() {
                ring.pop();
            }
            let count = ring.len();
            let bends =
                |&at: &usize| turn(ring[(at + count - 1) % count], ring[at], ring[(at + 1) % count]) != 0;
            *ring = (0..count).filter(bends).map(|at| ring[at]).collect();
        }
        rings.retain(|ring| ring.len() >= 3);
        rings
    }
}

/// Rings that reach at least half a pixel beyond the mask, and otherwise stay about `epsilon` pixels from it.
pub(crate) fn within(mask: &Mask, lattice: Lattice, epsilon: f64, holes: bool) -> Vec<Ring> {
    let overhang = (lattice.unit + 1) / 2;
    let gap = (epsilon as usize).min(mask.width.min(mask.height));
    let mask = mask.spread((2 * overhang / lattice.unit) as usize).closed(gap);
    let mut cells = Cells { mask, size: 1, overhang, lattice };
    cells.coarsen_to(MOST_CORNERS);
    let hole = if holes { LARGEST_FILLED_HOLE.max((4.0 * epsilon).powi(2)) } else { f64::INFINITY };
    let rings = cells.on_lattice(cells.rings(cells.mask.clone(), hole));
    // Straightening a staircase of cells moves it by most of a cell, which even a small epsilon should allow.
    let (unit, stairs) = (f64::from(lattice.unit), f64::from(cells.size) - 0.75);
    let goal = Goal {
        corners: 0,
        reach: (epsilon + stairs) * unit,
        mean_gap: (epsilon / 2.0 + stairs) * unit,
        hole: hole / 2.0 * unit * unit,
    };
    simplify(&rings, lattice.bounds, lattice.unit, goal)
}

/// The smallest cover that was found with at most `budget` corners, which is 4 or more.
pub(crate) fn with_budget(mask: Mask, lattice: Lattice, budget: usize, holes: bool) -> Vec<Ring> {
    let goal = Goal { corners: budget, reach: f64::INFINITY, mean_gap: f64::INFINITY, hole: f64::INFINITY };
    let hole = if holes { LARGEST_FILLED_HOLE / 2.0 } else { f64::INFINITY };
    let mut cells = Cells { mask, size: 1, overhang: 0, lattice };
    cells.coarsen_to(budget.saturating_mul(16).clamp(MOST_CORNERS / 4, MOST_CORNERS));
    let mut islands = loop {
        let mut rings = cells.rings(cells.mask.clone(), hole);
        rings.retain(|ring| double_area(ring) > 0);
        if rings.len() <= MOST_ISLANDS_JOINED.max(budget / 4) {
            break rings;
        }
        cells.coarsen();
    };
    let hull = [convex_hull(cells.on_lattice(islands.clone()).concat())];
    let [min, max] = bounds(&hull[0]);
    let mut best = vec![vec![min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)]];
    // Says whether the rings were within the budget and yet no smaller.
    let mut is_worse = |rings: &[Ring], bounds: [IVec2; 2]| {
        let rings = simplify(rings, bounds, lattice.unit, goal);
        let area = |rings: &[Ring]| rings.iter().map(|ring| double_area(ring)).sum::<i64>();
        let (fits, is_smaller) =
            (rings.iter().map(Vec::len).sum::<usize>() <= budget, area(&rings) < area(&best));
        if fits && is_smaller {
            best = rings;
        }
        fits && !is_smaller
    };

    // Fewer, larger islands leave more corners for each, so join near ones for as long as that helps.
    let mut groups = islands.len().min(budget / 3);
    islands.truncate(MOST_ISLANDS_JOINED);
    let mut links = shortest_links(&islands);
    let mut joined = cells.mask.clone();
    while groups > 0 {
        let wanted = links.len().min(groups - 1);
        for link in links.drain(wanted..) {
            let [from, to] = link.map(|corner| cells.mask.covered_cell_at(corner));
            joined.draw_line(from, to);
        }
        if is_worse(&cells.on_lattice(cells.rings(joined.clone(), hole)), lattice.bounds) {
            break;
        }
        groups = (wanted + 1) * 2 / 3;
    }
    is_worse(&hull, lattice.bounds);
    is_worse(&hull, [min, max]);
    best
}

/// Short lines that would join all the islands into one, longest first.
fn shortest_links(islands: &[Ring]) -> Vec<[IVec2; 2]> {
    let length = |offset: IVec2| offset.as_dvec2().length_squared() as u64;
    let boxes: Vec<[IVec2; 2]> = islands.iter().map(bounds).collect();
    // For each island not yet joined: itself, the nearest that is, and the gap between their boxes.
    let mut apart: Vec<(usize, usize, u64)> =
        (1..islands.len()).map(|island| (island, 0, u64::MAX)).collect();
    let (mut latest, mut links) = (0, Vec::new());
    loop {
        for (island, nearest, least) in &mut apart {
            let ([min, max], [other_min, other_max]) = (boxes[*island], boxes[latest]);
            let gap = length((min - other_max).max(other_min - max).max(IVec2::ZERO));
            if gap < *least {
                (*nearest, *least) = (latest, gap);
            }
        }
        let Some(at) = (0..apart.len()).min_by_key(|&at| apart[at].2) else { break };
        let (island, nearest, _) = apart.swap_remove(at);
        let closest = |island: usize, to: IVec2| {
            islands[island].iter().copied().min_by_key(|&corner| length(corner - to)).unwrap_or(to)
        };
        let from = closest(nearest, (boxes[island][0] + boxes[island][1]) / 2);
        links.push([from, closest(island, from)]);
        latest = island;
    }
    links.sort_unstable_by_key(|&[from, to]| {
        (std::cmp::Reverse(length(to - from)), from.x, from.y, to.x, to.y)
    });
    links
}
