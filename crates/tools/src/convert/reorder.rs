//! An order of constraints in which 3.8 forgets none.
//!
//! When a constraint moves a bone, 3.x computes the bones below it from their animated values, and so undoes what earlier
//! constraints did to them. From 4.0 that is carried along. Running those constraints later mostly comes to the same.

use marionet_spine::data::{BoneId, ConstraintId, ConstraintKind, RigData};

/// The bones that it moves. Physics acts on top of all else, and a slider's bones are its animation's.
pub(super) fn moved_bones(kind: &ConstraintKind) -> Vec<BoneId> {
    match kind {
        ConstraintKind::Ik(ik) => [ik.bone].into_iter().chain(ik.child).collect(),
        ConstraintKind::Transform(fixed) => fixed.bones.to_vec(),
        ConstraintKind::Mapped(mapped) => mapped.bones.to_vec(),
        ConstraintKind::Path(path) => path.bones.to_vec(),
        ConstraintKind::Physics(_) | ConstraintKind::Slider(_) => Vec::new(),
    }
}

fn followed_bones(rig: &RigData, kind: &ConstraintKind) -> Vec<BoneId> {
    match kind {
        ConstraintKind::Ik(ik) => vec![ik.target],
        ConstraintKind::Transform(fixed) => vec![fixed.target],
        ConstraintKind::Path(path) => {
            let entries = rig.skins.iter().flat_map(|skin| &skin.entries);
            let offered = entries.filter(|(key, _)| rig.placeholders[key.index()].slot == path.slot);
            let shapes = offered.filter_map(|(_, id)| rig.attachments[id.index()].vertices());
            shapes.flat_map(|shape| shape.bones()).chain([rig.slots[path.slot.index()].bone]).collect()
        }
        _ => Vec::new(),
    }
}

/// The work grows with the cube of their number. Real rigs have tens.
const MOST_CONSTRAINTS: usize = 256;

/// `order`, with each constraint that would be undone put after the last that undoes it, and those that build on it too.
pub(super) fn unforgetful(rig: &RigData, order: &[ConstraintId]) -> Vec<ConstraintId> {
    if rig.constraints.len() > MOST_CONSTRAINTS {
        return order.to_vec();
    }
    let kinds = || rig.constraints.iter().map(|data| &data.kind);
    let moved: Vec<Vec<BoneId>> = kinds().map(moved_bones).collect();
    let used: Vec<Vec<BoneId>> =
        kinds().map(|kind| [moved_bones(kind), followed_bones(rig, kind)].concat()).collect();
    let affected: Vec<Vec<bool>> = moved.iter().map(|bones| at_or_below(rig, bones)).collect();
    let builds_on = |later: ConstraintId, earlier: ConstraintId| {
        used[later.index()].iter().any(|bone| affected[earlier.index()][bone.index()])
    };
    let undoes = |later: ConstraintId, earlier: ConstraintId| {
        let mut parents = moved[earlier.index()].iter().filter_map(|bone| rig.bones[bone.index()].parent);
        parents.any(|parent| affected[later.index()][parent.index()]) && !builds_on(later, earlier)
    };
    let mut new = order.to_vec();
    for first in (0..new.len()).rev() {
        let Some(last) = (first + 1..new.len()).rfind(|&later| undoes(new[later], new[first])) else {
            continue;
        };
        let (mut delayed, mut others) = (vec![new[first]], Vec::new());
        for &id in &new[first + 1..=last] {
            if delayed.iter().any(|&earlier| builds_on(id, earlier)) {
                delayed.push(id)
            } else {
                others.push(id)
            }
        }
        if others.last() == Some(&new[last]) {
            new[first..=last].copy_from_slice(&[others, delayed].concat());
        }
    }
    new
}

fn at_or_below(rig: &RigData, bones: &[BoneId]) -> Vec<bool> {
    let mut marks = vec![false; rig.bones.len()];
    bones.iter().for_each(|bone| marks[bone.index()] = true);
    for (index, bone) in rig.bones.iter().enumerate() {
        marks[index] |= bone.parent.is_some_and(|parent| marks[parent.index()]);
    }
    marks
}
