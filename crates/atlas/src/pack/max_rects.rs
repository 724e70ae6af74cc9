//! MaxRects: a bin whose free space is kept as all its largest rectangles, which may overlap.

use glam::UVec2;

/// How to choose among the free rectangles that a picture fits in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    /// Where its bottom edge is highest.
    Top,
    /// Where it leaves the narrowest strip beside it.
    ShortSide,
    /// In the smallest.
    Area,
}

/// Where a rectangle went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spot {
    pub(super) corner: UVec2,
    pub(super) is_turned: bool,
}

impl Spot {
    /// The far corner of a rectangle of this upright size.
    pub(super) fn end(self, size: UVec2) -> UVec2 {
        self.corner + if self.is_turned { turned(size) } else { size }
    }
}

pub(super) fn turned(size: UVec2) -> UVec2 {
    UVec2::new(size.y, size.x)
}

#[derive(Clone, Copy, PartialEq)]
struct Space {
    min: UVec2,
    max: UVec2,
}

impl Space {
    #[inline]
    fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }
}

#[derive(Default)]
pub(super) struct Bin {
    free: Vec<Space>,
    /// What is left of the spaces that the last rectangle cut into.
    pieces: Vec<Space>,
    /// The other spaces that it touched. Only they can hold a piece.
    beside: Vec<Space>,
    /// Spaces looked at so far: a measure of time that is the same on every machine.
    pub(super) work: u64,
}

impl Bin {
    pub(super) fn reset(&mut self, size: UVec2) {
        self.free.clear();
        self.free.push(Space { min: UVec2::ZERO, max: size });
    }

    /// Spaces narrower than `narrowest`, which nothing still to come fits in, are forgotten.
    pub(super) fn insert(&mut self, size: UVec2, may_turn: bool, rule: Rule, narrowest: u32) -> Option<Spot> {
        const WORK_BESIDES_THE_SEARCH: u64 = 32;
        self.work += self.free.len() as u64 + WORK_BESIDES_THE_SEARCH;
        let mut best = (u64::MAX, None);
        for space in &self.free {
            let room = space.max - space.min;
            for (size, is_turned) in [(size, false), (turned(size), true)] {
                if size.cmple(room).all() && (may_turn || !is_turned) {
                    let spare = room - size;
                    let (first, second) = match rule {
                        Rule::Top => (space.min.y + size.y, space.min.x),
                        Rule::ShortSide => (spare.min_element(), spare.max_element()),
                        Rule::Area => (room.x.saturating_mul(room.y), spare.min_element()),
                    };
                    let score = u64::from(first) << 32 | u64::from(second);
                    if score < best.0 {
                        best = (score, Some(Spot { corner: space.min, is_turned }));
                    }
                }
            }
        }
        let spot = best.1?;
        self.take(Space { min: spot.corner, max: spot.end(size) }, narrowest);
        Some(spot)
    }

    fn take(&mut self, used: Space, narrowest: u32) {
        self.pieces.clear();
        self.beside.clear();
        let mut at = 0;
        while let Some(&space) = self.free.get(at) {
            if (space.min.cmpgt(used.max) | space.max.cmplt(used.min)).any() {
                at += 1;
            } else if (space.min.cmpeq(used.max) | space.max.cmpeq(used.min)).any() {
                self.beside.push(space);
                at += 1;
            } else {
                self.free.swap_remove(at);
                let pieces = [
                    Space { max: space.max.with_x(used.min.x), ..space },
                    Space { max: space.max.with_y(used.min.y), ..space },
                    Space { min: space.min.with_x(used.max.x), ..space },
                    Space { min: space.min.with_y(used.max.y), ..space },
                ];
                self.pieces
                    .extend(pieces.iter().filter(|piece| piece.max.cmpge(piece.min + narrowest).all()));
            }
        }
        for (at, piece) in self.pieces.iter().enumerate() {
            let (earlier, later) = (&self.pieces[..at], &self.pieces[at + 1..]);
            let is_within = earlier.iter().chain(&self.beside).any(|other| other.holds(piece))
                || later.iter().any(|other| other.holds(piece) && other != piece);
            if !is_within {
                self.free.push(*piece);
            }
        }
    }
}
