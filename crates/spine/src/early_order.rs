//! The order in which constraints run up to 3.4, whose files do not state it.

use crate::data::{ConstraintData, ConstraintKind, Scheduling, depths};
use crate::draft::Draft;

impl Draft<'_> {
    /// Gives each constraint its `order` number, and stops those that its runtime would never reach.
    pub(crate) fn number_constraints(&mut self, constraints: &mut [(u32, ConstraintData)]) {
        let depths = depths(&self.rig.bones);
        let mut ranking: Vec<_> = (constraints.iter().enumerate())
            .map(|(position, (_, data))| (self.rank(&data.kind, position, &depths), position))
            .collect();
        ranking.sort_unstable_by_key(|&(rank, position)| (rank.is_none(), rank, position));
        let mut previous = None;
        for (order, (rank, position)) in (0..).zip(ranking) {
            let (number, data) = &mut constraints[position];
            let cause = match rank {
                None => Some("this version has none of its kind"),
                _ if rank == previous => Some("an earlier IK constraint ends at the same bone"),
                _ => None,
            };
            if let Some(cause) = cause {
                self.warn(format_args!("constraint {:?} never runs: {cause}", data.name));
            }
            (*number, data.runs, previous) = (order, cause.is_none(), rank);
        }
    }

    /// Lower ranks run first, and of equal ones only the first in the file.
    fn rank(&self, kind: &ConstraintKind, position: usize, depths: &[usize]) -> Option<[usize; 3]> {
        let (switches, last_first) = (&self.rig.switches, usize::MAX - position);
        Some(match (switches.scheduling, kind) {
            (Scheduling::AroundChains, ConstraintKind::Ik(_)) => [0, 0, position],
            (Scheduling::InFileOrder, ConstraintKind::Ik(_)) => [kind.leading_bone(switches)?.index(), 1, 0],
            (Scheduling::InFileOrder, _) => [kind.leading_bone(switches)?.index(), 0, last_first],
            (Scheduling::OnDemand, ConstraintKind::Ik(ik)) => [0, depths[ik.bone.index()], last_first],
            (Scheduling::OnDemand, ConstraintKind::Path(_)) => [1, 0, position],
            (Scheduling::OnDemand, ConstraintKind::Transform(_)) => [2, 0, position],
            _ => return None,
        })
    }
}
