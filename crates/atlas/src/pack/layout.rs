//! Sharing rectangles out among pages, and searching for the smallest page that holds each share.
//!
//! No one width, order or rule suits every set, so many are tried, each in a bin just smaller than the best
//! page so far. The search is bounded by counted work, not time, so its result is the same everywhere.

use std::cmp::Reverse;

use glam::UVec2;
use marionet_core::{Budget, Result};

use super::PackOptions;
use super::max_rects::{Bin, Rule, Spot, turned};

/// Work that the search for a page may take: this much, and more for each rectangle.
const LEAST_WORK: u64 = 40_000;
const WORK_PER_RECTANGLE: u64 = 20_000;
const MOST_WIDTHS: u32 = 512;
const RULES: [Rule; 3] = [Rule::Top, Rule::ShortSide, Rule::Area];
/// Larger rectangles go first, by each of these measures in turn.
const MEASURES: [fn(UVec2) -> (u64, u32); 4] = [
    |size| (area(size), size.max_element()),
    |size| (size.max_element().into(), size.min_element()),
    |size| (size.y.into(), size.x),
    |size| (size.x.into(), size.y),
];

/// One page, and the rectangles on it by their numbers.
pub(super) struct Sheet {
    pub(super) size: UVec2,
    pub(super) spots: Vec<(usize, Spot)>,
}

/// A rectangle's number, and the shortest side of it and all after it.
type Order = Vec<(usize, u32)>;

/// The room that one picture takes.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// With extrusion and padding.
    pub(super) size: UVec2,
    pub(super) may_turn: bool,
}

/// Clear pixels across and down.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub(super) padding: UVec2,
    pub(super) border: UVec2,
}

pub(super) struct Layout<'a> {
    cells: &'a [Cell],
    spacing: Spacing,
    options: &'a PackOptions,
    largest: UVec2,
    bin: Bin,
    budget: &'a Budget,
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

pub(crate) fn largest_page(options: &PackOptions) -> UVec2 {
    allowed_within(options.max_size, options)
}

/// The largest page of an allowed shape within `size`.
fn allowed_within(size: UVec2, options: &PackOptions) -> UVec2 {
    let size = if options.square { UVec2::splat(size.min_element()) } else { size };
    let power_below = |side: u32| side.checked_ilog2().map_or(0, |power| 1 << power);
    if options.power_of_two { size.map(power_below) } else { size }
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        cells: &'a [Cell],
        spacing: Spacing,
        options: &'a PackOptions,
        budget: &'a Budget,
    ) -> Self {
        Self { cells, spacing, options, largest: largest_page(options), bin: Bin::default(), budget }
    }

    /// The smallest page of an allowed shape for cells that reach to `extent`.
    fn page_round(&self, extent: UVec2) -> UVec2 {
        let size = (extent + 2 * self.spacing.border).saturating_sub(self.spacing.padding);
        let size = if self.options.square { UVec2::splat(size.max_element()) } else { size }.max(UVec2::ONE);
        if self.options.power_of_two { size.map(u32::next_power_of_two) } else { size }
    }

    /// The last cell's padding hangs over the edge.
    fn room_on(&self, page: UVec2) -> UVec2 {
        (page + self.spacing.padding).saturating_sub(2 * self.spacing.border)
    }

    pub(super) fn fits(&self, cell: Cell) -> bool {
        let room = self.room_on(self.largest);
        cell.size.cmple(room).all() || (cell.may_turn && turned(cell.size).cmple(room).all())
    }

    /// A cell that does not [fit](Self::fits) gets a page of its own, after the others.
    pub(super) fn sheets(&mut self) -> Result<Vec<Sheet>> {
        let (mut waiting, oversize): (Vec<usize>, Vec<usize>) =
            (0..self.cells.len()).partition(|&cell| self.fits(self.cells[cell]));
        let mut is_placed = vec![false; self.cells.len()];
        let mut sheets = Vec::new();
        while !waiting.is_empty() {
            let fullest = self.fullest(&waiting)?;
            fullest.spots.iter().for_each(|&(cell, _)| is_placed[cell] = true);
            waiting.retain(|&cell| !is_placed[cell]);
            sheets.push(self.smallest(fullest)?);
        }
        sheets.extend(oversize.into_iter().map(|cell| self.sheet(vec![(cell, Spot::default())])));
        Ok(sheets)
    }

    fn sheet(&self, spots: Vec<(usize, Spot)>) -> Sheet {
        let extent =
            spots.iter().map(|&(cell, spot)| spot.end(self.cells[cell].size)).fold(UVec2::ZERO, UVec2::max);
        Sheet { size: self.page_round(extent), spots }
    }

    fn order(&self, cells: impl Iterator<Item = usize>, measure: fn(UVec2) -> (u64, u32)) -> Order {
        let mut order: Order = cells.map(|cell| (cell, 0)).collect();
        order.sort_unstable_by_key(|&(cell, _)| (Reverse(measure(self.cells[cell].size)), cell));
        let mut narrowest = u32::MAX;
        for (cell, shortest_side) in order.iter_mut().rev() {
            narrowest = narrowest.min(self.cells[*cell].size.min_element());
            *shortest_side = narrowest;
        }
        order
    }

    /// Places cells in order. One that finds no room is passed over if `may_skip`, or else ends the attempt.
    fn attempt(
        &mut self,
        order: &Order,
        page: UVec2,
        rule: Rule,
        may_skip: bool,
    ) -> Result<Vec<(usize, Spot)>> {
        let work_before = self.bin.work;
        self.bin.reset(self.room_on(page));
        let mut spots = Vec::with_capacity(order.len());
        for &(cell, narrowest) in order {
            match self.bin.insert(self.cells[cell].size, self.cells[cell].may_turn, rule, narrowest) {
                Some(spot) => spots.push((cell, spot)),
                None if may_skip => {}
                None => break,
            }
        }
        self.budget.work("laying out the pages", order.len() as u64 + (self.bin.work - work_before) / 4)?;
        Ok(spots)
    }

    /// A page of the largest size, with as much on it as could be placed.
    fn fullest(&mut self, waiting: &[usize]) -> Result<Sheet> {
        let mut best = (0, Vec::new());
        'search: for measure in MEASURES {
            let order = self.order(waiting.iter().copied(), measure);
            for rule in RULES {
                let spots = self.attempt(&order, self.largest, rule, true)?;
                let covered: u64 = spots.iter().map(|&(cell, _)| area(self.cells[cell].size)).sum();
                if covered > best.0 {
                    best = (covered, spots);
                }
                // With many pages to go, what is left over simply goes on the next.
                if best.1.len() == waiting.len() || best.1.len() * 8 < waiting.len() {
                    break 'search;
                }
            }
        }
        Ok(self.sheet(best.1))
    }

    fn smallest(&mut self, mut best: Sheet) -> Result<Sheet> {
        let orders = MEASURES.map(|measure| self.order(best.spots.iter().map(|spot| spot.0), measure));
        let needed: u64 = best.spots.iter().map(|&(cell, _)| area(self.cells[cell].size)).sum();
        let enough_work = self.bin.work + LEAST_WORK + WORK_PER_RECTANGLE * best.spots.len() as u64;
        for width in self.widths(&orders[0], needed) {
            for (rule, order) in RULES.iter().flat_map(|&rule| orders.iter().map(move |order| (rule, order)))
            {
                while self.bin.work < enough_work {
                    let height = ((area(best.size) - 1) / u64::from(width)).min(self.largest.y.into());
                    let page = allowed_within(UVec2::new(width, height as u32), self.options);
                    if area(self.room_on(page)) < needed {
                        break;
                    }
                    let spots = self.attempt(order, page, rule, false)?;
                    if spots.len() < order.len() {
                        break;
                    }
                    best = self.sheet(spots);
                }
            }
        }
        Ok(best)
    }

    /// Page widths, in an order of which any first few are a fair sample.
    fn widths(&self, by_area: &Order, needed: u64) -> Vec<u32> {
        let cells = || by_area.iter().map(|&(cell, _)| self.cells[cell]);
        let sizes = || cells().map(|cell| cell.size);
        let least_across = |cell: Cell| if cell.may_turn { cell.size.min_element() } else { cell.size.x };
        let page_width = |across: u32| self.page_round(UVec2::new(across, 0)).x.min(self.largest.x);
        let least_height = u64::from(self.room_on(self.largest).y);
        let least = cells().map(least_across).fold(needed.div_ceil(least_height) as u32, u32::max);
        let most =
            sizes().map(UVec2::max_element).fold(0, u32::saturating_add).min(self.room_on(self.largest).x);
        let square = (needed.isqrt() as u32).max(least);

        let mut across = vec![square + square / 16, least];
        // A row of the largest rectangles that fills the width exactly wastes nothing beside it.
        for side in [|size: UVec2| size.x, |size: UVec2| size.y] {
            let rows = sizes().scan(0u32, |sum, size| {
                *sum = sum.saturating_add(side(size));
                Some(*sum)
            });
            across.extend(rows.filter(|row| (least..=most).contains(row)).take(8));
        }
        let ratio = f64::from(most.max(least) - least);
        across.extend((1..MOST_WIDTHS).map(|step| {
            // Halves, then quarters, then eighths, bunched towards narrow pages.
            let share = f64::from(step.reverse_bits()) / f64::from(u32::MAX);
            least + (ratio * share * share) as u32
        }));
        across.push(most);
        let mut widths = Vec::new();
        for width in across.into_iter().map(page_width) {
            if !widths.contains(&width) {
                widths.push(width);
            }
        }
        widths
    }
}
