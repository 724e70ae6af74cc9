//! Posing up to 3.5, where it differs from 3.6 by more than a setting.
//!
//! Later rigs never come here: the way in is an inherit mode or a kind of constraint that they do not have.
//! These runtimes could flip a skeleton but not scale it. So where they leave out or misuse its flips, the size of
//! its scale still applies.

mod ik;
mod inherit;
mod skewless;

pub(super) use skewless::Stance;

use super::Solver;
use crate::lanes::{Lanes, Vector};
use crate::rig::BoneId;

impl<'m, L: Lanes> Solver<'_, 'm, L> {
    /// The parent first.
    #[inline(always)]
    fn ancestors(&self, bone: BoneId) -> impl Iterator<Item = BoneId> + use<'m, L> {
        let tree = &self.program.tree;
        std::iter::successors(tree.parent(bone), |&bone| tree.parent(bone))
    }

    /// A vector of the world, as it would be if the skeleton were only flipped.
    #[inline(always)]
    fn at_unit_size(&self, vector: Vector<L>) -> Vector<L> {
        vector.scaled(self.unscale.abs())
    }
}
