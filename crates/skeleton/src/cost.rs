//! What characters cost, so that a [`Budget`] can refuse too many of them, or too long a time, beforehand.
//!
//! The figures go by the rig's largest pose and its busiest animation, whichever is shown.

use marionet_core::{Budget, CancelToken, Frame, Limits, Result};

use crate::rig::{
    Animation, Attachment, BoneId, ConstraintKind, Inherit, Rig, SkinId, SlotId, Target, depths,
};
use crate::{Skeleton, Swap};

const STEPS_FOR_A_BONE: u64 = 10;
const STEPS_FOR_A_CONSTRAINT: u64 = 40;
const STEPS_FOR_A_TIMELINE: u64 = 8;
const STEPS_FOR_A_PHYSICS_STEP: f64 = 6.0;
/// For a vertex or a triangle, whichever a mesh has more of.
const STEPS_FOR_A_VERTEX: u64 = 3;
/// Cutting a mesh to a picture's edges.
const STEPS_TO_FIT_A_VERTEX: u64 = 256;
/// In the character, in a scene's list and in an export's copy of that.
const BYTES_FOR_A_VERTEX: u64 = 112;

/// What each character of one rig costs.
#[derive(Clone, Debug)]
pub(crate) struct Cost {
    bytes: u64,
    /// Steps of work to apply an animation and solve the pose.
    posing: u64,
    /// Steps for each second that passes.
    physics: u64,
    drawing: u64,
    /// By slot, the size of its largest attachment.
    vertices: Vec<usize>,
}

impl Cost {
    fn new(rig: &Rig) -> Self {
        let vertices = largest_attachments(rig);
        let [bones, slots, constraints] =
            [rig.bones.len(), rig.slots.len(), rig.constraints.len()].map(|count| count as u64);
        let drawn = total(vertices.iter().map(|&count| count as u64));
        let applying: Vec<u64> =
            rig.animations.iter().map(|animation| applying(rig, animation, &vertices)).collect();
        let (mut sliding, mut physics_rate) = (0u64, 0.0);
        for constraint in &rig.constraints {
            match &constraint.kind {
                ConstraintKind::Slider(slider) => {
                    sliding = sliding.saturating_add(applying[slider.animation.index()])
                }
                ConstraintKind::Physics(physics) => physics_rate += physics.step.recip().min(1000.0),
                _ => {}
            }
        }
        let busiest = applying.iter().copied().max().unwrap_or(0);
        let moved_bones = bones.saturating_add(constraint_work(rig, &vertices) as u64);
        Self {
            bytes: total([
                2048 + 256 * (bones + slots + constraints),
                drawn.saturating_mul(BYTES_FOR_A_VERTEX),
                rig.animations.iter().map(playing_bytes).max().unwrap_or(0),
            ]),
            posing: total([
                50 + slots + constraints * STEPS_FOR_A_CONSTRAINT,
                moved_bones.saturating_mul(STEPS_FOR_A_BONE),
                sliding,
                busiest,
            ]),
            physics: (physics_rate * STEPS_FOR_A_PHYSICS_STEP) as u64,
            drawing: total([4 * slots, drawn.saturating_mul(STEPS_FOR_A_VERTEX)]),
            vertices,
        }
    }
}

impl Rig {
    fn cost(&self) -> &Cost {
        self.cost.get_or_init(|| Cost::new(self))
    }

    /// Refuses a rig that is small as a file but makes each frame huge: meshes can be shared by any
    /// number of slots, and each constraint can move any number of bones.
    pub(crate) fn check_work(&self, limits: &Limits) -> Result<()> {
        let largest = largest_attachments(self);
        let vertices = largest.iter().fold(0, |sum, &count| count.saturating_add(sum));
        limits.check_count("vertices in one pose", vertices)?;
        limits.check_count("steps to work out one pose", constraint_work(self, &largest))
    }

    /// Charges what it takes to wear these skins.
    pub(crate) fn charge_skins(&self, skins: &[SkinId], budget: &Budget) -> Result<()> {
        if skins.is_empty() {
            return Ok(());
        }
        let listed = skins.iter().map(|skin| &self.skins[skin.index()]);
        let sizes = listed
            .map(|skin| skin.entries.len() + skin.bones.len() + skin.constraints.len() + self.skins.len());
        let tables = self.placeholders.len() + self.attachments.len();
        budget.charge("its skins", 8 * tables as u64 + 64 * self.bones.len() as u64)?;
        let sizes = sizes.chain([tables]).map(|size| size as u64);
        budget.work("its skins", total(sizes.chain([self.cost().posing.saturating_mul(4)])))
    }

    /// The size of a slot's largest attachment.
    pub(crate) fn most_vertices(&self, slot: SlotId) -> u64 {
        self.cost().vertices[slot.index()].max(4) as u64
    }

    /// How many vertices can be fitted in the time that it takes to find the setup pose.
    pub(crate) fn rest_vertices(&self) -> u64 {
        self.cost().posing.saturating_add(self.attachments.len() as u64) / STEPS_TO_FIT_A_VERTEX
    }

    /// The vertices that `picture` may have once it is cut to fit a slot's largest attachment.
    pub(crate) fn fitted_vertices(&self, slot: SlotId, picture: &Frame) -> u64 {
        let triangles = picture.region().mesh.as_ref().map_or(1, |mesh| mesh.indices().len() / 3);
        let own = self.most_vertices(slot);
        // Each triangle of the one is tried against each of the other, but most pairs miss.
        own.saturating_add((triangles as u64).saturating_mul(own.div_ceil(16).max(4)))
    }
}

/// Charges the pictures that swaps and overlays add.
pub(crate) fn charge_fitting(vertices: u64, budget: &Budget) -> Result<()> {
    budget.charge("its pictures", vertices.saturating_mul(BYTES_FOR_A_VERTEX))?;
    budget.work("fitting its pictures", vertices.saturating_mul(STEPS_TO_FIT_A_VERTEX))
}

/// Charges one more character of this rig with these skins, before it is made, posed and drawn.
pub fn charge_character<'a>(
    rig: &Rig,
    skins: impl IntoIterator<Item = &'a str>,
    budget: &Budget,
) -> Result<()> {
    let cost = rig.cost();
    budget.charge("its characters", cost.bytes)?;
    budget.work("its characters", total([cost.posing.saturating_mul(2), cost.drawing]))?;
    let skins: Vec<SkinId> = skins.into_iter().filter_map(|name| rig.find(name).ok()).collect();
    rig.charge_skins(&skins, budget)
}

/// Charges the work of making a character, posing it and drawing it once. It is dropped afterwards.
pub fn charge_visit(rig: &Rig, budget: &Budget) -> Result<()> {
    let cost = rig.cost();
    budget.work(
        "its characters",
        total([cost.posing.saturating_mul(4), cost.drawing, rig.attachments.len() as u64]),
    )
}

/// Charges a swap or an overlay on a slot. One that the rig lacks costs nothing.
pub fn charge_swap(rig: &Rig, slot: &str, swap: &Swap, budget: &Budget) -> Result<()> {
    charge_fitting(
        rig.find(slot).map_or(0, |slot| rig.placed_vertices(slot, swap.picture(), swap.placing())),
        budget,
    )
}

/// Charges going through every picture that a character can show, each with the outfit's changes on it.
pub fn charge_inventory(skeleton: &Skeleton, budget: &Budget) -> Result<()> {
    const BYTES_FOR_A_PICTURE: u64 = 256;
    let rig = &*skeleton.rig;
    let mut pictures = vec![1u64; rig.slots.len()];
    for &(placeholder, attachment) in rig.skins.iter().flat_map(|skin| &skin.entries) {
        let frames = rig.attachments[attachment.index()].art().map_or(1, |art| art.frame_count());
        pictures[rig.placeholders[placeholder.index()].slot.index()] += u64::from(frames);
    }
    let timelines = total(rig.animations.iter().map(|animation| animation.timelines.len() as u64));
    let own =
        pictures.iter().zip(&rig.cost().vertices).map(|(&count, &vertices)| (count, vertices as u64 / 8));
    // A dye is checked against every timeline.
    let changed =
        skeleton.outfit_changes().map(|(slot, vertices)| (pictures[slot.index()], vertices + timelines / 64));
    own.chain(changed).try_for_each(|(count, vertices)| {
        budget.charge("its pictures", count.saturating_mul(BYTES_FOR_A_PICTURE))?;
        budget.work("fitting its pictures", count.saturating_mul(100 + vertices.saturating_mul(8)))
    })
}

/// Steps of work to [advance](Skeleton::advance) by `seconds`, and then to draw.
pub fn frame_work(skeleton: &Skeleton, seconds: f64) -> u64 {
    let cost = skeleton.rig.cost();
    let outfit = skeleton.outfit_vertices().saturating_mul(STEPS_FOR_A_VERTEX);
    // What clips cost is known only once they have been cut.
    let drawing = cost.drawing.saturating_add(outfit).max(skeleton.retained.last_cost() / 8);
    total([cost.posing, (cost.physics as f64 * seconds) as u64, drawing])
}

/// Steps of work to [advance](Skeleton::advance) by `seconds`.
pub fn advance_work(skeleton: &Skeleton, seconds: f64) -> u64 {
    let cost = skeleton.rig.cost();
    cost.posing.saturating_add((cost.physics as f64 * seconds) as u64)
}

/// Steps of work to [fast-forward](Skeleton::fast_forward) by `seconds`.
pub fn fast_forward_work(skeleton: &Skeleton, seconds: f64) -> u64 {
    let (cost, poses) = (skeleton.rig.cost(), skeleton.fast_forward_steps(seconds).size_hint().0);
    total([cost.posing.saturating_mul(poses as u64), (cost.physics as f64 * seconds) as u64])
}

/// As [`Skeleton::fast_forward`], but stops part of the way if `budget` is cancelled. It charges nothing.
pub fn fast_forward_until_cancelled(skeleton: &mut Skeleton, seconds: f64, budget: &Budget) -> Result<()> {
    skeleton
        .fast_forward_steps(seconds)
        .try_for_each(|step| budget.check_cancel().map(|()| skeleton.advance(step)))
}

impl Skeleton {
    /// As [`fast_forward`](Self::fast_forward), for a time or a rig that others chose.
    ///
    /// # Errors
    ///
    /// If the time is over [`Limits::animation_seconds`], or stepping through it is more work than
    /// [`Limits::memory_bytes`] allows; nothing has moved then. If `cancel` is cancelled, it stops part of the way.
    pub fn fast_forward_within(&mut self, seconds: f64, limits: &Limits, cancel: &CancelToken) -> Result<()> {
        limits.check_seconds(seconds)?;
        let budget = Budget::with_cancel(limits, cancel.clone());
        budget.work("stepping through that time", fast_forward_work(self, seconds))?;
        fast_forward_until_cancelled(self, seconds, &budget)
    }
}

fn total(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::saturating_add)
}

/// Steps to apply an animation once.
fn applying(rig: &Rig, animation: &Animation, slot_vertices: &[usize]) -> u64 {
    total(animation.timelines.iter().map(|timeline| {
        let more = match &timeline.target {
            Target::Deform(deform) => deform
                .0
                .slots
                .iter()
                .map(|slot| 1 + slot_vertices[slot.index()] / 4)
                .fold(0, usize::saturating_add),
            Target::Sequence(sequence) => sequence.0.slots.len(),
            Target::DrawOrder(_) | Target::Folder(_) => rig.slots.len(),
            Target::GlobalPhysics(_) | Target::PhysicsReset(None) => rig.constraints.len(),
            // A loop that is shorter than a frame fires them all in each.
            Target::Events(cues) => 4 * cues.len(),
            _ => 0,
        };
        STEPS_FOR_A_TIMELINE.saturating_add(more as u64)
    }))
}

/// What a track remembers of each timeline, and the events of one pass.
fn playing_bytes(animation: &Animation) -> u64 {
    total(animation.timelines.iter().map(|timeline| match &timeline.target {
        Target::Events(cues) => 128 * cues.len() as u64,
        _ => 16,
    }))
}

/// By slot, the most vertices or triangles that any skin gives it.
fn largest_attachments(rig: &Rig) -> Vec<usize> {
    let size = |attachment: &Attachment| {
        let triangles = attachment.mesh().map_or(0, |mesh| mesh.triangles.len() / 3);
        attachment
            .vertices()
            .map_or(4, |vertices| vertices.count().max(vertices.delta_count() / 2))
            .max(triangles)
    };
    let mut largest = vec![0; rig.slots.len()];
    for &(placeholder, attachment) in rig.skins.iter().flat_map(|skin| &skin.entries) {
        let slot = &mut largest[rig.placeholders[placeholder.index()].slot.index()];
        *slot = size(&rig.attachments[attachment.index()]).max(*slot);
    }
    largest
}

/// An upper bound on the bones, vertices and timelines that constraints visit in one pass.
fn constraint_work(rig: &Rig, slot_vertices: &[usize]) -> usize {
    // Up to 3.4, IK and the bones that inherit only in part look at each of their ancestors.
    let depths = if rig.switches.ik_starts_afresh { depths(&rig.bones) } else { Vec::new() };
    let above = |bone: BoneId| depths.get(bone.index()).copied().unwrap_or(0);
    let mut family = vec![1usize; rig.bones.len()];
    let mut inheriting = 0usize;
    for ((data, &depth), size) in rig.bones.iter().zip(&depths).zip(&mut family) {
        if matches!(data.setup.inherit, Inherit::RotationAlone | Inherit::ScaleAlone)
            && !rig.switches.bones_never_skew
        {
            *size += depth;
            inheriting = inheriting.saturating_add(depth);
        }
    }
    for (index, data) in rig.bones.iter().enumerate().rev() {
        if let Some(parent) = data.parent {
            family[parent.index()] = family[parent.index()].saturating_add(family[index]);
        }
    }
    let below = |bones: &mut dyn Iterator<Item = BoneId>| {
        bones.fold(0usize, |sum, bone| sum.saturating_add(family[bone.index()]))
    };
    let work = rig.constraints.iter().map(|data| match &data.kind {
        ConstraintKind::Ik(ik) => family[ik.bone.index()].saturating_add(above(ik.child.unwrap_or(ik.bone))),
        ConstraintKind::Physics(physics) => family[physics.bone.index()],
        ConstraintKind::Transform(transform) => below(&mut transform.bones.iter().copied()),
        ConstraintKind::Mapped(mapped) => below(&mut mapped.bones.iter().copied())
            .saturating_add(mapped.bones.len().saturating_mul(mapped.mappings.len())),
        ConstraintKind::Path(path) => {
            below(&mut path.bones.iter().copied()).saturating_add(slot_vertices[path.slot.index()])
        }
        ConstraintKind::Slider(slider) => {
            rig.bones.len() + rig.animations[slider.animation.index()].timelines.len()
        }
    });
    work.fold(inheriting, usize::saturating_add)
}
