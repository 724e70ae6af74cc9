//! The bones of a batch, in lanes.
//!
//! Moving numbers between characters and lanes costs as much as the sums on them. So nothing is fetched until
//! it is needed, and a bone that no member has changed takes its transform from the rig.

use std::cell::Cell;

use glam::{Affine2, Vec4, Vec4Swizzles};

use super::Member;
use crate::lanes::{Affine, LaneSet, Lanes, MOST_LANES, Matrix, Real, Vector, local_matrix};
use crate::math::{from_lanes, lanes, twice};
use crate::rig::{BoneId, Changes, Link, Rest, Row};

/// What the solver adds to a bone's [`Changes`]: that some member has pinned it,
pub(super) const PINNED: Changes = Changes(1 << 5);
/// that its local values have been edited and are in [`Bones::locals`],
const HAS_LOCAL: Changes = Changes(1 << 6);
/// and that its world transform is in [`Bones::worlds`].
pub(super) const HAS_WORLD: Changes = Changes(1 << 7);

/// A bone whose size passes this has blown up.
const LARGEST: f32 = 1e18;

/// A bone's values relative to its parent. Angles are degrees, counter-clockwise.
#[derive(Clone, Copy)]
pub(super) struct Local<L> {
    pub(super) scale: Vector<L>,
    pub(super) shear: Vector<L>,
    pub(super) position: Vector<L>,
    pub(super) rotation: L,
}

/// The lanes in which a bone's two descriptions can be trusted.
#[derive(Clone, Copy, Default)]
pub(super) struct Freshness {
    pub(super) world_is_current: LaneSet,
    pub(super) local_is_outdated: LaneSet,
    /// Those in which a walk down from an edited ancestor has come this far.
    pub(super) detaching: LaneSet,
}

pub(super) struct Storage<L: Lanes> {
    changes: Vec<Changes>,
    freshness: Vec<Freshness>,
    locals: Vec<Local<L>>,
    worlds: Vec<Affine<L>>,
}

pub(super) struct Bones<'a, L: Lanes> {
    all: LaneSet,
    /// By lane.
    animated: [&'a [Row]; MOST_LANES],
    stored: [&'a [Cell<Affine2>]; MOST_LANES],
    rests: &'a [Rest],
    /// Of any member, for each bone and then each constraint.
    pub(super) changes: &'a mut [Changes],
    pub(super) freshness: &'a mut [Freshness],
    locals: &'a mut [Local<L>],
    worlds: &'a mut [Affine<L>],
}

impl<L: Lanes> Local<L> {
    #[inline(always)]
    pub(super) fn gather<'a>(row_of: impl Fn(usize) -> &'a Row) -> Self {
        let [scale, shear] = Matrix(L::gather(|lane| row_of(lane).four(Row::SCALE))).axes();
        let [x, y, rotation, _] = L::unpack(L::gather(|lane| row_of(lane).four(Row::POSITION)));
        Self { scale, shear, position: Vector::new(x, y), rotation }
    }

    /// One lane's values, in the order of a [`Row`].
    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> [f32; 7] {
        let Self { scale, shear, position, rotation } = *self;
        [scale.x, scale.y, shear.x, shear.y, position.x, position.y, rotation].map(|number| number.lane(lane))
    }

    #[inline(always)]
    pub(super) fn select(mask: L::Mask, if_set: Self, otherwise: Self) -> Self {
        Self {
            scale: Vector::select(mask, if_set.scale, otherwise.scale),
            shear: Vector::select(mask, if_set.shear, otherwise.shear),
            position: Vector::select(mask, if_set.position, otherwise.position),
            rotation: L::select(mask, if_set.rotation, otherwise.rotation),
        }
    }

    /// From the bone's space to its parent's.
    #[inline(always)]
    pub(super) fn transform(&self) -> Affine<L> {
        Affine { matrix: local_matrix(self.rotation, self.shear, self.scale), origin: self.position }
    }
}

impl<L: Lanes> Default for Storage<L> {
    fn default() -> Self {
        Self { changes: Vec::new(), freshness: Vec::new(), locals: Vec::new(), worlds: Vec::new() }
    }
}

impl<L: Lanes> Storage<L> {
    #[inline(always)]
    pub(super) fn load<'a, 'm: 'a>(&'a mut self, members: &[Member<'m>], all: LaneSet) -> Bones<'a, L> {
        let first = &members[0];
        let rests = &first.rig.program().rests[..];
        let count = rests.len();
        if self.worlds.len() < count {
            let (zero, row) = (Vector::new(0.0, 0.0), Row::default());
            self.locals.resize(count, Local::gather(|_| &row));
            self.worlds.resize(count, Affine { matrix: Matrix::diagonal(zero), origin: zero });
        }
        self.freshness.clear();
        self.freshness.resize(count, Freshness::default());
        self.changes.clone_from(&first.animated.numbers.changes);
        members[1..]
            .iter()
            .for_each(|member| Changes::merge(&mut self.changes, &member.animated.numbers.changes));
        for (bone, _) in members.iter().flat_map(|member| &member.root.pins) {
            self.changes[bone.index()] |= PINNED;
        }
        let member = |lane: usize| members.get(lane).filter(|_| lane < L::WIDTH).unwrap_or(first);
        Bones {
            all,
            animated: std::array::from_fn(|lane| &member(lane).animated.numbers.bones[..]),
            stored: std::array::from_fn(|lane| member(lane).worlds),
            rests,
            changes: &mut self.changes,
            freshness: &mut self.freshness,
            locals: &mut self.locals[..count],
            worlds: &mut self.worlds[..count],
        }
    }
}

impl<L: Lanes> Bones<'_, L> {
    #[inline(always)]
    pub(super) fn has(&self, bone: BoneId, any_of: Changes) -> bool {
        self.changes[bone.index()].has_any(any_of)
    }

    #[inline(always)]
    pub(super) fn constraint_changes(&self, constraint: usize) -> Changes {
        self.changes[self.rests.len() + constraint]
    }

    /// As animations and the game left it.
    #[inline(always)]
    pub(super) fn animated(&self, bone: BoneId) -> Local<L> {
        Local::gather(|lane| &self.animated[lane][bone.index()])
    }

    /// As the constraints so far have left it.
    #[inline(always)]
    pub(super) fn local(&self, bone: BoneId) -> Local<L> {
        if self.has(bone, HAS_LOCAL) { self.locals[bone.index()] } else { self.animated(bone) }
    }

    #[inline(always)]
    pub(super) fn put_local(&mut self, bone: BoneId, lanes: LaneSet, local: Local<L>) {
        let local = if L::WIDTH == 1 || lanes == self.all {
            local
        } else {
            Local::select(lanes.mask(), local, self.local(bone))
        };
        self.locals[bone.index()] = local;
        self.changes[bone.index()] |= HAS_LOCAL;
    }

    /// Undoes what constraints have done to a bone's local values.
    #[inline(always)]
    pub(super) fn forget_local(&mut self, bone: BoneId, lanes: LaneSet) {
        if lanes == self.all {
            self.changes[bone.index()].0 &= !HAS_LOCAL.0;
        } else if self.has(bone, HAS_LOCAL) {
            self.put_local(bone, lanes, self.animated(bone));
        }
    }

    /// What was last put there: for a bone that this pass has not reached, in an earlier one.
    #[inline(always)]
    pub(super) fn world(&mut self, bone: BoneId) -> Affine<L> {
        if !self.has(bone, HAS_WORLD) {
            super::apart!(self.fetch_world(bone.index()));
        }
        self.worlds[bone.index()]
    }

    #[inline(always)]
    fn fetch_world(&mut self, at: usize) {
        let matrix = Matrix(L::gather(|lane| lanes(self.stored[lane][at].get().matrix2)));
        let origin = Matrix(L::gather(|lane| twice(self.stored[lane][at].get().translation))).x_axis();
        self.worlds[at] = Affine { matrix, origin };
        self.changes[at] |= HAS_WORLD;
    }

    /// `lanes` is not empty, as for [`put_local`](Self::put_local).
    #[inline(always)]
    pub(super) fn put_world(&mut self, bone: BoneId, lanes: LaneSet, world: Affine<L>) {
        let world = if L::WIDTH == 1 || lanes == self.all {
            world
        } else {
            Affine::select(lanes.mask(), world, self.world(bone))
        };
        self.worlds[bone.index()] = world;
        self.changes[bone.index()] |= HAS_WORLD;
    }

    /// The transform of a bone's local values.
    #[inline(always)]
    pub(super) fn relative(&self, bone: BoneId) -> Affine<L> {
        let (at, changes) = (bone.index(), self.changes[bone.index()]);
        if changes.has_any(HAS_LOCAL) {
            self.locals[at].transform()
        } else {
            animated_transform(&self.animated, &self.rests[at], at, changes)
        }
    }

    /// Computes bones in all lanes, as long as they are plain children of computed parents and have none of
    /// the `unusual` changes. Returns how many that was.
    #[inline(always)]
    pub(super) fn compute_plain(&mut self, links: &[Link], unusual: Changes) -> usize {
        let unusual = unusual | Changes::INHERIT | PINNED | HAS_LOCAL;
        // Slices that are known to be equally long need only one check.
        let (count, all) = (self.worlds.len(), self.all);
        let (worlds, changes, freshness) =
            (&mut *self.worlds, &mut self.changes[..count], &mut self.freshness[..count]);
        let (rests, mut animated) = (&self.rests[..count], self.animated);
        animated.iter_mut().take(L::WIDTH).for_each(|rows| *rows = &rows[..count]);
        for (done, link) in links.iter().enumerate() {
            let (at, parent) = (link.bone.index(), link.parent as usize);
            let own = changes[at];
            if own.has_any(unusual) || !changes[parent].has_any(HAS_WORLD) {
                return done;
            }
            worlds[at] = worlds[parent] * animated_transform(&animated, &rests[at], at, own);
            changes[at] = own | HAS_WORLD;
            freshness[at].world_is_current = all;
        }
        links.len()
    }

    /// Hands the world transforms to the members.
    #[inline(always)]
    pub(super) fn store(&self) {
        let (count, mut stored, mut size) = (self.worlds.len(), self.stored, L::Four::from(0.0));
        stored.iter_mut().take(L::WIDTH).for_each(|worlds| *worlds = &worlds[..count]);
        let (worlds, changes) = (&*self.worlds, &self.changes[..count]);
        for at in 0..count {
            if !changes[at].has_any(HAS_WORLD) {
                std::hint::cold_path();
                continue;
            }
            let world = worlds[at];
            size = size + (world.matrix.0.abs() + world.origin.twice().abs());
            let (matrices, origins) = (L::scatter(world.matrix.0), L::scatter(world.origin.twice()));
            // Downwards, so that the first member has the last word over the lanes that repeat it.
            for lane in (0..L::WIDTH).rev() {
                stored[lane][at]
                    .set(Affine2::from_mat2_translation(from_lanes(matrices[lane]), origins[lane].xy()));
            }
        }
        let [a, b, c, d] = L::unpack(size);
        self.all
            .with(!(a + b + c + d).below(LARGEST))
            .iter()
            .for_each(|lane| collapse_runaways(self.stored[lane]));
    }
}

#[inline(always)]
fn animated_transform<L: Lanes>(
    animated: &[&[Row]; MOST_LANES],
    rest: &Rest,
    at: usize,
    changes: Changes,
) -> Affine<L> {
    if changes.has_any(Changes::TURNED) {
        return Local::gather(|lane| &animated[lane][at]).transform();
    }
    let origin = match changes.has_any(Changes::MOVED) {
        true => Local::gather(|lane| &animated[lane][at]).position,
        false => Vector::splat(rest.position),
    };
    Affine { matrix: Matrix(L::spread(rest.matrix)), origin }
}

/// Zeroes any bone that has blown up, so that all that is worked out from it is finite.
#[cold]
fn collapse_runaways(worlds: &[Cell<Affine2>]) {
    for world in worlds {
        let size = lanes(world.get().matrix2).abs() + twice(world.get().translation).abs();
        if !size.cmplt(Vec4::splat(LARGEST)).all() {
            world.set(Affine2::ZERO);
        }
    }
}
