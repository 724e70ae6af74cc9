//! Sorting characters into batches that share a rig.

use std::any::Any;
use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::Affine2;

use super::{Root, Scratch, Solution, apart, solve};
use crate::lanes::{self, Job, Lanes, MOST_LANES};
use crate::pose::{Physics, Pose};
use crate::rig::{Plan, Rig};

/// What the solver needs of one character.
pub(crate) struct Member<'a> {
    pub(super) rig: &'a Rig,
    pub(super) plan: &'a Plan,
    pub(super) animated: &'a Pose,
    pub(super) root: &'a Root,
    /// Cells, because the lanes that a batch leaves empty repeat its first member.
    pub(super) worlds: &'a [Cell<Affine2>],
    /// The copy of the pose that sliders edit, if there are any.
    pub(super) working: Option<&'a mut Pose>,
    pub(super) physics: &'a mut Physics,
}

/// How many rigs can have a batch filling at once. Characters of more rigs than this, thoroughly mixed,
/// are solved in smaller batches.
const OPEN_BATCHES: usize = 16;

impl<'a> Member<'a> {
    #[inline]
    pub(crate) fn new(
        rig: &'a Rig,
        plan: &'a Plan,
        animated: &'a Pose,
        root: &'a Root,
        solution: &'a mut Solution,
        physics: &'a mut Physics,
    ) -> Self {
        let mut working = plan.has_sliders.then_some(&mut solution.working);
        working.iter_mut().for_each(|working| working.copy_from(animated));
        let worlds = Cell::from_mut(&mut solution.worlds[..]).as_slice_of_cells();
        Self { rig, plan, animated, root, worlds, working, physics }
    }

    /// The pose as the sliders so far have left it.
    #[inline(always)]
    pub(super) fn shown(&self) -> &Pose {
        self.working.as_deref().unwrap_or(self.animated)
    }
}

pub(crate) fn solve_one(member: Member<'_>) {
    solve_batch(&mut [member]);
}

/// Solves each batch as soon as it is full, while its members' poses are still in the cache.
pub(crate) fn solve_all(members: &mut dyn Iterator<Item = Member<'_>>) {
    let width = lanes::widest();
    let mut open = ArrayVec::<ArrayVec<Member<'_>, MOST_LANES>, OPEN_BATCHES>::new();
    for member in members {
        let found = open.iter().position(|batch| batch[0].rig.shares_program_with(member.rig));
        if found.is_none() {
            if open.is_full() {
                solve_batch(&mut open.remove(0));
            }
            open.push(ArrayVec::new());
        }
        let place = found.unwrap_or(open.len() - 1);
        open[place].push(member);
        if open[place].len() == width {
            solve_batch(&mut open[place]);
            open.remove(place);
        }
    }
    open.iter_mut().for_each(|batch| solve_batch(batch));
}

fn solve_batch(members: &mut [Member<'_>]) {
    lanes::run(members.len(), Batch(members));
}

struct Batch<'a, 'm>(&'a mut [Member<'m>]);

impl Job for Batch<'_, '_> {
    fn run<L: Lanes>(self) {
        thread_local! {
            /// By the logarithm of the width. In each character it would take more memory than its pose.
            static SCRATCH: [Cell<Option<Box<dyn Any>>>; 4] = const { [const { Cell::new(None) }; 4] };
        }
        let place = L::WIDTH.ilog2() as usize;
        let kept = SCRATCH.try_with(|kept| kept[place].take()).ok().flatten();
        let mut scratch: Box<Scratch<L>> = kept.and_then(|kept| kept.downcast().ok()).unwrap_or_default();
        apart!(solve(self.0, &mut scratch));
        // A thread that is ending has nowhere to keep it.
        let _ = SCRATCH.try_with(|kept| kept[place].set(Some(scratch)));
    }
}
