//! Finding the edges near a shape.

use std::ops::RangeInclusive;

use glam::IVec2;

use crate::lattice::bounds;

const END: u32 = u32::MAX;

/// Square cells, each with a linked list of the edges that pass through it.
pub(crate) struct EdgeGrid {
    origin: IVec2,
    /// A cell is two to this power wide.
    shift: u32,
    size: IVec2,
    heads: Vec<u32>,
    /// An edge, and the place of the next link.
    links: Vec<(u32, u32)>,
}

impl EdgeGrid {
    /// A grid that suits about `edges` edges between `min` and `max`, with cells of `least_cell` or more.
    pub(crate) fn new([min, max]: [IVec2; 2], edges: usize, least_cell: i32) -> Self {
        let extent = max - min;
        let cell = (extent.as_dvec2().element_product() / (2 * edges + 1) as f64).sqrt();
        let shift = (cell as i32).max(least_cell).ilog2();
        let size = (extent >> shift) + 1;
        let heads = vec![END; size.x as usize * size.y as usize];
        Self { origin: min, shift, size, heads, links: Vec::with_capacity(3 * edges) }
    }

    pub(crate) fn insert(&mut self, edge: u32, ends: [IVec2; 2]) {
        let area = self.cell_bounds(&ends);
        for row in area[0].y..=area[1].y {
            for cell in self.cells_in_row(&ends, area, row) {
                self.links.push((edge, self.heads[cell]));
                self.heads[cell] = self.links.len() as u32 - 1;
            }
        }
    }

    /// Shows `visit` each edge that may touch the closed `shape`, some more than once. An edge for which it
    /// returns false is gone and is not shown again.
    #[inline]
    pub(crate) fn visit(&mut self, shape: &[IVec2], mut visit: impl FnMut(u32) -> bool) {
        let area = self.cell_bounds(shape);
        for row in area[0].y..=area[1].y {
            for cell in self.cells_in_row(shape, area, row) {
                let (mut kept, mut link) = (END, self.heads[cell]);
                while link != END {
                    let (edge, next) = self.links[link as usize];
                    match (visit(edge), kept) {
                        (true, _) => kept = link,
                        (false, END) => self.heads[cell] = next,
                        (false, _) => self.links[kept as usize].1 = next,
                    }
                    link = next;
                }
            }
        }
    }

    #[inline]
    fn cell_bounds(&self, shape: &[IVec2]) -> [IVec2; 2] {
        bounds(shape).map(|corner| (corner - self.origin) >> self.shift)
    }

    #[inline]
    fn cells_in_row(&self, shape: &[IVec2], [min, max]: [IVec2; 2], row: i32) -> RangeInclusive<usize> {
        let (mut first, mut last) = (min.x, max.x);
        if (max - min).min_element() > 1 {
            let (left, right) = self.extent_in_row(shape, row);
            (first, last) = (first.max(left >> self.shift), last.min(right >> self.shift));
        }
        let start = row as usize * self.size.x as usize;
        start + first as usize..=start + last as usize
    }

    /// How far left and right the shape's edges reach within a row, with a unit to spare.
    fn extent_in_row(&self, shape: &[IVec2], row: i32) -> (i32, i32) {
        let band = [row, row + 1].map(|row| f64::from(row << self.shift));
        let (mut left, mut right) = (f64::MAX, f64::MIN);
        for (from, to) in shape.iter().zip(shape.iter().cycle().skip(1)) {
            let [from, to] = [from, to].map(|end| (end - self.origin).as_dvec2());
            if from.y.min(to.y) <= band[1] && from.y.max(to.y) >= band[0] {
                let along =
                    if from.y == to.y { [0.0, 1.0] } else { band.map(|y| (y - from.y) / (to.y - from.y)) };
                for x in along.map(|along| from.x + along.clamp(0.0, 1.0) * (to.x - from.x)) {
                    (left, right) = (left.min(x), right.max(x));
                }
            }
        }
        (left as i32 - 1, right as i32 + 1)
    }
}
