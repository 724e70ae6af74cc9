//! A rig compiled for the evaluator: flat tables, with the version's rules worked into them.
//!
//! Each part is made when it is first needed, so loading pays for none: the [`Program`] for the first
//! character, a [`Plan`] for each choice of skins, and a [`Clip`] for each animation that is played.

mod claims;
mod clip;
mod constraints;
mod curves;
mod numbers;
mod plan;
mod schedule;
mod tree;

use glam::{Vec2, Vec4};

pub(crate) use claims::{Claims, properties};
pub(crate) use clip::{Action, Channel, Clip};
pub(crate) use constraints::*;
pub(crate) use curves::{BERNSTEIN, Cursors, Key, Moment, Sample, Sampler};
pub(crate) use numbers::{Changes, Numbers, Row};
pub(crate) use plan::{Plan, RecentPlans};
pub(crate) use schedule::Schedule;
pub(crate) use tree::{Link, Tree};

use super::{Animation, AnimationData, BoneData, ConstraintKind, Rig};
use crate::lanes::{Vector, X1, local_matrix};

/// What all characters of a rig have in common, whatever they wear and play.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) setup: Numbers,
    pub(crate) rests: Box<[Rest]>,
    pub(crate) tree: Tree,
    /// In the order in which they run.
    pub(crate) constraints: Box<[Constraint]>,
    /// For each, whether its setup mixes make it do nothing. Rigs keep many for a few animations to turn on.
    pub(crate) idle_at_setup: Box<[bool]>,
    /// How many of them are physics.
    pub(crate) bodies: usize,
    /// What a track plays while it fades out.
    pub(super) empty_animation: Animation,
}

/// A bone's setup transform. Most bones are only moved or carried along, and then need no sines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest {
    pub(crate) matrix: Vec4,
    pub(crate) position: Vec2,
}

impl Program {
    pub(super) fn new(rig: &Rig) -> Self {
        let mut bodies = 0;
        let constraints = rig.constraints.iter().map(|data| {
            let constraint = Constraint::new(rig, &data.kind, bodies);
            bodies += usize::from(matches!(data.kind, ConstraintKind::Physics(_)));
            constraint
        });
        let (constraints, setup): (Box<[_]>, _) = (constraints.collect(), Numbers::setup(rig));
        Self {
            idle_at_setup: constraints
                .iter()
                .zip(&setup.constraints)
                .map(|(constraint, row)| constraint.is_idle(row))
                .collect(),
            setup,
            rests: rig.bones.iter().map(Rest::new).collect(),
            tree: Tree::new(&rig.bones),
            constraints,
            bodies,
            empty_animation: Animation::new(AnimationData::empty("<empty>")),
        }
    }
}

impl Rest {
    fn new(BoneData { setup, .. }: &BoneData) -> Self {
        let matrix = local_matrix(X1(setup.rotation), Vector::splat(setup.shear), Vector::splat(setup.scale));
        Self { matrix: matrix.0.0, position: setup.position }
    }
}
