//! Taking corners off rings, cheapest first.
//!
//! Every step adds area and is refused if two edges would touch, so at any moment the rings cover all that
//! they first did and can be triangulated.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use crate::contour::Ring;
use crate::edge_grid::EdgeGrid;
use crate::growth::{Growth, distance};
use crate::lattice::{double_area, folds, segments_touch, triangle_holds, turn};

/// When to stop. Lengths and areas are in lattice units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Stop at this many corners.
    pub(crate) corners: usize,
    /// How far one step may move a ring.
    pub(crate) reach: f64,
    /// How wide the empty strip inside an edge may be on average.
    pub(crate) mean_gap: f64,
    /// The area of the largest hole that may be filled.
    pub(crate) hole: f64,
}

/// A corner, and the edge that leaves it.
#[derive(Clone, Copy)]
struct Corner {
    place: IVec2,
    previous: u32,
    next: u32,
    ring: u32,
    /// Twice the empty area that its edge has taken in.
    slack: f32,
    /// Its cheapest step, which is in the queue with `cost`.
    plan: Option<Growth>,
    cost: u32,
    span_is_blocked: bool,
    meet_is_blocked: bool,
    needs_plan: bool,
    is_gone: bool,
}

struct RingState {
    corners: usize,
    double_area: i64,
}

struct Simplifier {
    corners: Vec<Corner>,
    rings: Vec<RingState>,
    remaining: usize,
    grid: EdgeGrid,
    /// The bits of a cost, which sort as it does, above a corner's number.
    queue: BinaryHeap<Reverse<u64>>,
    unplanned: Vec<u32>,
    /// Corners of other rings that the step in hand covers.
    swallowed: Vec<u32>,
    bounds: [IVec2; 2],
    goal: Goal,
}

/// The rings with as few corners as `goal` allows, all within `bounds`. `unit` is a pixel's width.
pub(crate) fn simplify(rings: &[Ring], bounds: [IVec2; 2], unit: i32, goal: Goal) -> Vec<Ring> {
    let mut simplifier = Simplifier::new(rings, bounds, unit, goal);
    while simplifier.remaining > goal.corners && simplifier.take_batch() {}
    simplifier.into_rings()
}

impl Simplifier {
    fn new(rings: &[Ring], bounds: [IVec2; 2], unit: i32, goal: Goal) -> Self {
        let remaining = rings.iter().map(Vec::len).sum();
        let mut grid = EdgeGrid::new(bounds, remaining, 4 * unit);
        let mut corners = Vec::with_capacity(remaining);
        for (ring, places) in rings.iter().enumerate() {
            let (first, count) = (corners.len(), places.len());
            for (at, &place) in places.iter().enumerate() {
                let (previous, next) = (at.checked_sub(1).unwrap_or(count - 1), (at + 1) % count);
                grid.insert(corners.len() as u32, [place, places[next]]);
                corners.push(Corner {
                    place,
                    previous: (first + previous) as u32,
                    next: (first + next) as u32,
                    ring: ring as u32,
                    slack: 0.0,
                    plan: None,
                    cost: 0,
                    span_is_blocked: false,
                    meet_is_blocked: false,
                    needs_plan: true,
                    is_gone: false,
                });
            }
        }
        let rings =
            rings.iter().map(|ring| RingState { corners: ring.len(), double_area: double_area(ring) });
        let (queue, unplanned) = (BinaryHeap::new(), (0..remaining as u32).collect());
        Self {
            corners,
            rings: rings.collect(),
            remaining,
            grid,
            queue,
            unplanned,
            swallowed: Vec::new(),
            bounds,
            goal,
        }
    }

    /// Takes steps of about the least cost, and says whether there were any. Planning once for each batch,
    /// and not after each step, saves most of the work.
    fn take_batch(&mut self) -> bool {
        while let Some(corner) = self.unplanned.pop() {
            self.plan(corner);
        }
        let split = |Reverse(entry): Reverse<u64>| ((entry >> 32) as u32, entry as u32);
        let Some((least, _)) = self.queue.peek().copied().map(split) else { return false };
        let most = (f32::from_bits(least) * 1.25).to_bits();
        let enough = self.remaining - (self.remaining - self.goal.corners).div_ceil(8);
        while self.remaining > enough
            && let Some((cost, at)) = self.queue.peek().copied().map(split).filter(|entry| entry.0 <= most)
        {
            self.queue.pop();
            let corner = &mut self.corners[at as usize];
            if !corner.is_gone
                && corner.cost == cost
                && let Some(growth) = corner.plan.take()
            {
                self.attempt(at, growth);
            }
        }
        true
    }

    /// The corner before `b`, `b` and the two after it.
    #[inline]
    fn around(&self, b: u32) -> ([u32; 4], [IVec2; 4]) {
        let Corner { previous, next, .. } = self.corners[b as usize];
        let numbers = [previous, b, next, self.corners[next as usize].next];
        (numbers, numbers.map(|at| self.corners[at as usize].place))
    }

    /// Twice the empty area inside the edges that `growth` replaces.
    fn slack(&self, [a, b, c, _]: [u32; 4], growth: Growth) -> f64 {
        let slack = |at: u32| f64::from(self.corners[at as usize].slack);
        slack(a) + slack(b) + if growth == Growth::Span { 0.0 } else { slack(c) }
    }

    fn plan(&mut self, at: u32) {
        let corner = self.corners[at as usize];
        if corner.is_gone {
            return;
        }
        let (numbers, places) = self.around(at);
        let ring = &self.rings[corner.ring as usize];
        let priced = |growth: Growth| {
            let added = growth.double_area(places);
            let is_allowed = (self.slack(numbers, growth) + added as f64)
                <= 2.0 * self.goal.mean_gap * growth.new_length(places)
                && growth.reach(places) <= self.goal.reach;
            // A hole must not be turned inside out.
            let keeps_sign = ring.double_area > 0 || ring.double_area + added < 0;
            ((is_allowed || added == 0) && keeps_sign).then_some((added as f32, growth))
        };
        let best = if ring.corners == 3 {
            let is_small_hole = ring.double_area < 0 && -ring.double_area as f64 <= 2.0 * self.goal.hole;
            is_small_hole.then_some((-ring.double_area as f32 / 3.0, Growth::Fill))
        } else {
            let is_dent = !corner.span_is_blocked && turn(places[0], places[1], places[2]) <= 0;
            let span = is_dent.then(|| priced(Growth::Span)).flatten();
            let meet =
                (!corner.meet_is_blocked).then(|| priced(Growth::meeting(places, self.bounds)?)).flatten();
            meet.filter(|meet| span.is_none_or(|span| meet.0 < span.0)).or(span)
        };
        let corner = &mut self.corners[at as usize];
        (corner.plan, corner.needs_plan) = (best.map(|best| best.1), false);
        if let Some((cost, _)) = best {
            corner.cost = cost.to_bits();
            self.queue.push(Reverse(u64::from(corner.cost) << 32 | u64::from(at)));
        }
    }

    fn unplan(&mut self, at: u32) -> &mut Corner {
        let corner = &mut self.corners[at as usize];
        if !std::mem::replace(&mut corner.needs_plan, true) {
            self.unplanned.push(at);
        }
        corner.plan = None;
        corner
    }

    fn attempt(&mut self, at: u32, growth: Growth) {
        let (numbers, places) = self.around(at);
        let ring = &self.rings[self.corners[at as usize].ring as usize];
        // Steps elsewhere on the ring may have shrunk it since this one was planned.
        let is_stale = growth != Growth::Fill
            && (ring.corners == 3
                || (ring.double_area < 0 && ring.double_area + growth.double_area(places) >= 0));
        if is_stale {
            self.unplan(at);
        } else if self.is_clear(numbers, places, growth) {
            while let Some(corner) = self.swallowed.pop() {
                self.remove_ring(corner);
            }
            if growth == Growth::Fill { self.remove_ring(at) } else { self.grow(numbers, places, growth) }
        } else if growth == Growth::Span {
            self.unplan(at).span_is_blocked = true;
        } else {
            self.unplan(at).meet_is_blocked = true;
        }
    }

    /// Whether the new edges touch no others. Notes the rings that would lie inside.
    fn is_clear(&mut self, numbers: [u32; 4], places: [IVec2; 4], growth: Growth) -> bool {
        let ([a, b, c, d], [at_a, at_b, at_c, at_d]) = (numbers, places);
        // The new edges as the numbers and places of their ends; a new corner takes the number of `b`.
        let (shape, new_edges, replaced): (&[IVec2], &[_], _) = match growth {
            Growth::Span => (&places[..3], &[([a, c], [at_a, at_c])], [a, b, b]),
            Growth::Fill => (&places[..3], &[], [a, b, c]),
            Growth::Meet(point) => (
                &[at_a, at_b, at_c, at_d, point],
                &[([a, b], [at_a, point]), ([b, d], [point, at_d])],
                [a, b, c],
            ),
        };
        let (corners, ring, added) = (&self.corners, self.corners[b as usize].ring, growth.triangles(places));
        let mut is_clear = true;
        self.swallowed.clear();
        self.grid.visit(shape, |start| {
            let corner = &corners[start as usize];
            if corner.is_gone || replaced.contains(&start) {
                return !corner.is_gone;
            }
            let edge = [corner.place, corners[corner.next as usize].place];
            is_clear &=
                !new_edges.iter().any(|&([from, to], ends)| match (corner.next == from, start == to) {
                    (true, _) => folds(ends[0], ends[1], edge[0]),
                    (_, true) => folds(ends[1], ends[0], edge[1]),
                    _ => segments_touch(ends, edge),
                });
            if corner.ring != ring && added.iter().any(|&triangle| triangle_holds(triangle, corner.place)) {
                self.swallowed.push(start);
            }
            true
        });
        is_clear
    }

    fn grow(&mut self, numbers: [u32; 4], places: [IVec2; 4], growth: Growth) {
        let [a, b, c, d] = numbers;
        let added = growth.double_area(places);
        let slack_per_length = (self.slack(numbers, growth) + added as f64) / growth.new_length(places);
        let ring = &mut self.rings[self.corners[b as usize].ring as usize];
        (ring.corners, ring.double_area) = (ring.corners - 1, ring.double_area + added);
        self.remaining -= 1;
        let (gone, chain): (u32, &[u32]) = match growth {
            Growth::Meet(point) => {
                self.corners[b as usize].place = point;
                (c, &[a, b, d])
            }
            _ => (b, &[a, c]),
        };
        self.corners[gone as usize].is_gone = true;
        for (&from, &to) in chain.iter().zip(&chain[1..]) {
            let ends = [from, to].map(|at| self.corners[at as usize].place);
            self.grid.insert(from, ends);
            self.corners[to as usize].previous = from;
            self.corners[from as usize].next = to;
            self.corners[from as usize].slack = (slack_per_length * distance(ends[0], ends[1])) as f32;
        }
        for &at in [self.corners[a as usize].previous].iter().chain(chain) {
            let corner = self.unplan(at);
            (corner.span_is_blocked, corner.meet_is_blocked) = (false, false);
        }
    }

    fn remove_ring(&mut self, mut at: u32) {
        while !std::mem::replace(&mut self.corners[at as usize].is_gone, true) {
            at = self.corners[at as usize].next;
            self.remaining -= 1;
        }
    }

    fn into_rings(mut self) -> Vec<Ring> {
        let mut rings = Vec::new();
        for mut at in 0..self.corners.len() {
            let mut ring = Ring::new();
            while !std::mem::replace(&mut self.corners[at].is_gone, true) {
                ring.push(self.corners[at].place);
                at = self.corners[at].next as usize;
            }
            rings.extend((!ring.is_empty()).then_some(ring));
        }
        rings
    }
}
