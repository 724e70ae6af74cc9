//! A rig while it is being read: the steps and checks that JSON and binary files share.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec4};
use marionet_core::{Budget, Error, Limits, Result};

use crate::data::{
    AnimationBuilder, AnimationData, AnimationId, Art, AttachmentData, AttachmentId, AttachmentKind, BoneId,
    ConstraintData, ConstraintId, ConstraintKind, DeformKey, FromIndex, Influence, KeyValue, Mesh, OrderKey,
    Owner, PhysicsSetting, PlaceholderId, RigData, Sequence, SettingChannels, Skin, SkinId, SlotData, SlotId,
    Target, Timeline, Triangles, Version, Vertices, order_key,
};
use crate::fault::{ensure, fault};
use crate::links::Link;
use crate::meter::Meter;
use crate::words::Family;

/// The editor stores steps per second in a byte. Far more would stall the simulation.
const MAX_PHYSICS_FPS: f32 = 1000.0;
const MAX_SEQUENCE_DIGITS: u32 = 64;
/// A generous guess at the memory that each frame of a sequence takes once an atlas is bound.
const BYTES_PER_FRAME: usize = 1024;
const BYTES_PER_PLACEHOLDER: usize = 96;
const MAX_WARNINGS: usize = 20;

#[derive(Debug)]
pub(crate) struct Draft<'l> {
    pub(crate) rig: RigData,
    pub(crate) version: Version,
    pub(crate) limits: &'l Limits,
    pub(crate) meter: Meter<'l>,
    pub(crate) animation: AnimationBuilder,
    pub(crate) links: Vec<Link>,
    /// What links hold until they are resolved.
    pub(crate) no_shape: Option<Arc<Mesh>>,
    /// Each mesh with each slot in which a linked mesh follows its timelines. Sorted.
    pub(crate) followers: Vec<(AttachmentId, SlotId)>,
    /// For each [`Family`], its constraints in file order.
    families: [Vec<ConstraintId>; 5],
    /// For each skin, its entries sorted, each with its placeholder above its attachment.
    entries: Vec<Vec<u64>>,
}

impl<'l> Draft<'l> {
    pub(crate) fn new(version_text: &str, version: Version, limits: &'l Limits, budget: &'l Budget) -> Self {
        let mut rig = RigData::empty(version_text, version);
        rig.warnings.extend(crate::detect::version_warning(version_text));
        Self {
            rig,
            version,
            limits,
            meter: Meter::new(limits, budget),
            animation: AnimationBuilder::default(),
            links: Vec::new(),
            no_shape: None,
            followers: Vec::new(),
            families: Default::default(),
            entries: Vec::new(),
        }
    }

    #[cold]
    pub(crate) fn warn(&mut self, warning: fmt::Arguments<'_>) {
        let warnings = &mut self.rig.warnings;
        if warnings.len() < MAX_WARNINGS {
            let warning = warning.to_string();
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }

    /// The editor exports a clip even if its end is a slot of another skeleton in the project.
    pub(crate) fn warn_of_endless_clip(&mut self, key: PlaceholderId, end: &dyn fmt::Debug) {
        let clip = self.rig.placeholders[key.index()].name.clone();
        self.warn(format_args!(
            "clip {clip:?} ends at slot {end:?}, which is not in this skeleton; it runs to the last slot"
        ));
    }

    /// Accounts for `count` records in a list that grows, with what a `Rig` derives from each.
    #[inline]
    pub(crate) fn make_room<T>(&mut self, count: usize) -> Result<()> {
        self.meter.take(count, 3 * size_of::<T>())
    }

    #[inline]
    pub(crate) fn placeholder(&mut self, slot: SlotId, name: &str) -> Result<PlaceholderId> {
        // A new name shifts part of its slot's sorted list, which a flood of names makes quadratic.
        let shifted = size_of_val(self.rig.placeholders.of_slot(slot));
        self.rig.placeholders.try_intern(slot, name, || {
            self.meter.expand(1, BYTES_PER_PLACEHOLDER + name.len())?;
            if shifted > 1024 { self.meter.shift(shifted) } else { Ok(()) }
        })
    }

    pub(crate) fn reserve_slots(&mut self, count: usize) -> Result<()> {
        self.make_room::<SlotData>(count)?;
        self.rig.slots.reserve_exact(count);
        self.rig.placeholders.reserve(count);
        Ok(())
    }

    pub(crate) fn add_skin(&mut self, skin: Skin) -> Result<()> {
        self.make_room::<Skin>(1).map(|()| self.rig.skins.push(skin))
    }

    /// Accounts for the vertices of an attachment, with their texture coordinates.
    pub(crate) fn rigid(&mut self, coordinates: &[f32]) -> Result<Vertices> {
        self.meter.take(coordinates.len() + 8, 2 * size_of::<f32>()).map(|()| Vertices::rigid(coordinates))
    }

    /// Weighted vertices from one list: for each, a count, then so many of bone, x, y and weight.
    pub(crate) fn weighted(&mut self, numbers: &[f32], count: usize) -> Result<Vertices> {
        let mismatch = || fault!("{} numbers do not make {count} vertices, plain or weighted", numbers.len());
        let bones = self.rig.bones.len();
        self.meter.take(numbers.len() / 4 + 1, Vertices::BYTES_FOR_A_PULL)?;
        let (mut pulls, mut rest, mut vertex) =
            (Vec::with_capacity(numbers.len().saturating_sub(count) / 4), numbers, 0);
        while let Some((&influences, after)) = rest.split_first() {
            let split =
                whole_number(influences).and_then(|count| after.split_at_checked(count.saturating_mul(4)));
            let (influences, after) = split.ok_or_else(mismatch)?;
            for &[bone, x, y, weight] in influences.as_chunks().0 {
                let index = whole_number(bone).filter(|&index| index < bones);
                let bone = BoneId::new(
                    index.ok_or_else(|| fault!("bone {bone} is out of range: there are {bones}"))?,
                );
                pulls.push((vertex, Influence { bone, position: Vec2::new(x, y), weight }));
            }
            (rest, vertex) = (after, vertex + 1);
        }
        if vertex as usize == count { Ok(Vertices::pulled(count, pulls.into())) } else { Err(mismatch()) }
    }

    /// Starts a timeline of `count` keys.
    #[inline]
    pub(crate) fn start_timeline(&mut self, count: usize, channels: usize) -> Result<()> {
        self.animation.start(channels);
        self.make_room::<Timeline>(1)?;
        self.meter.take(count, 2 * (size_of::<f32>() + channels * size_of::<KeyValue>()))
    }

    pub(crate) fn finish_animation(&mut self, name: &str) -> Result<AnimationData> {
        self.make_room::<AnimationData>(1).map(|()| self.animation.finish(name))
    }

    /// Takes all constraints, each with its `order` number, grouped by family if those are real.
    pub(crate) fn set_constraints(&mut self, mut constraints: Vec<(u32, ConstraintData)>) {
        if self.version < Version::V3_5 {
            self.number_constraints(&mut constraints);
        }
        let count = constraints.len();
        let mut ranking: Vec<(u32, u32)> = (0..).zip(&constraints).map(|(at, entry)| (entry.0, at)).collect();
        ranking.sort_unstable();
        let mut ids = vec![ConstraintId(0); count];
        for (rank, &(_, at)) in ranking.iter().enumerate() {
            ids[at as usize] = ConstraintId::new(rank);
        }
        for ((_, constraint), id) in constraints.iter().zip(ids) {
            self.families[family_of(constraint) as usize].push(id);
        }
        let mut waiting: Vec<_> = constraints.into_iter().map(|entry| Some(entry.1)).collect();
        let mut previous_order = None;
        for (order, at) in ranking {
            let Some(mut constraint) = waiting[at as usize].take() else { continue };
            if order as usize >= count || previous_order.replace(order) == Some(order) {
                constraint.runs = false;
                let name = &constraint.name;
                self.warn(format_args!(
                    "constraint {name:?} never runs: its order, {order}, is repeated or too high"
                ));
            }
            self.rig.constraints.push(constraint);
        }
    }

    pub(crate) fn family(&self, family: Family) -> &[ConstraintId] {
        &self.families[family as usize]
    }

    pub(crate) fn set_slider_animation(&mut self, slider: ConstraintId, animation: AnimationId) {
        if let ConstraintKind::Slider(slider) = &mut self.rig.constraints[slider.index()].kind {
            slider.animation = animation;
        }
    }

    /// Adds an attachment to the last skin.
    #[inline(always)]
    pub(crate) fn add_attachment(
        &mut self,
        key: PlaceholderId,
        name: &str,
        kind: AttachmentKind,
    ) -> Result<()> {
        let id = AttachmentId::new(self.rig.attachments.len());
        self.limits.check_count("attachments", id.index() + 1)?;
        let attachment = AttachmentData { name: name.into(), timeline_owner: id, kind };
        self.expand_pictures(&attachment)?;
        self.rig.attachments.push(attachment);
        if let Some(skin) = self.rig.skins.last_mut() {
            skin.entries.push((key, id));
        }
        Ok(())
    }

    /// Call it once all skins are read, and before [`attachment`](Self::attachment).
    pub(crate) fn finish_skins(&mut self) -> Result<()> {
        for skin in &self.rig.skins {
            let mut entries: Vec<_> = skin
                .entries
                .iter()
                .map(|(key, attachment)| u64::from(key.0) << 32 | u64::from(attachment.0))
                .collect();
            entries.sort_unstable();
            self.entries.push(entries);
        }
        self.resolve_links()
    }

    /// Binding an atlas makes a name and texture coordinates for each frame.
    #[inline(always)]
    fn expand_pictures(&mut self, attachment: &AttachmentData) -> Result<()> {
        let art = attachment.art();
        let names = attachment.name.len() + art.and_then(|art| art.path.as_deref()).map_or(0, str::len);
        let uvs = attachment.vertices().map_or(0, |vertices| vertices.count() * size_of::<Vec2>());
        self.meter.expand(art.map_or(1, Art::frame_count) as usize, BYTES_PER_FRAME + names + uvs)
    }

    /// What `skin` itself holds under `name` for `slot`.
    pub(crate) fn attachment(&self, skin: SkinId, slot: SlotId, name: &str) -> Result<AttachmentId> {
        let entries = &self.entries[skin.index()];
        let found = self.rig.placeholders.find(slot, name).and_then(|key| {
            let key_of = |entry: &u64| (entry >> 32) as u32;
            let last = entries[..entries.partition_point(|entry| key_of(entry) <= key.0)].last()?;
            (key_of(last) == key.0).then_some(AttachmentId(*last as u32))
        });
        found.ok_or_else(|| {
            let (skin, slot) = (&self.rig.skins[skin.index()].name, &self.rig.slots[slot.index()].name);
            fault!("skin {skin:?} has no attachment {name:?} for slot {slot:?}")
        })
    }

    /// Where a deform or sequence timeline acts.
    pub(crate) fn owner(&mut self, skin: SkinId, slot: SlotId, name: &str) -> Result<Owner> {
        let attachment = self.attachment(skin, slot, name)?;
        let first = self.followers.partition_point(|follower| follower.0 < attachment);
        let followers = self.followers[first..].iter().take_while(|follower| follower.0 == attachment);
        let others = followers.map(|follower| follower.1).filter(|&other| other != slot);
        let slots: Box<[SlotId]> = [slot].into_iter().chain(others).collect();
        self.meter.expand(1, size_of_val(&*slots) + 2 * size_of::<Owner>())?;
        Ok(Owner { attachment, slots })
    }

    pub(crate) fn deform_key(&mut self, owner: &Owner, offset: usize, deltas: &[f32]) -> Result<DeformKey> {
        let AttachmentData { name, .. } = &self.rig.attachments[owner.attachment.index()];
        let vertices = self.rig.attachments[owner.attachment.index()].vertices();
        let vertices = vertices.ok_or_else(|| fault!("attachment {name:?} has no vertices to deform"))?;
        if deltas.is_empty() {
            return Ok(DeformKey::default());
        }
        let end = offset.saturating_add(deltas.len());
        ensure!(
            end <= vertices.delta_count(),
            "a deform key has more numbers than its attachment has vertices"
        );
        vertices.deform_key(offset..end, deltas, |bytes| self.meter.expand(1, bytes))
    }

    pub(crate) fn check_has_frames(&self, owner: &Owner) -> Result<()> {
        let attachment = &self.rig.attachments[owner.attachment.index()];
        ensure!(attachment.art().is_some(), "attachment {:?} has no picture to sequence", attachment.name);
        Ok(())
    }

    pub(crate) fn all_slots(&self) -> Vec<SlotId> {
        (0..self.rig.slots.len()).map(SlotId::new).collect()
    }

    pub(crate) fn order_key(&mut self, slots: &[SlotId], moves: &[(usize, i32)]) -> Result<OrderKey> {
        self.meter.expand(usize::from(!moves.is_empty()), size_of_val(slots))?;
        order_key(slots, moves).map_err(Error::malformed)
    }

    /// Ends the timeline being read.
    #[inline(always)]
    pub(crate) fn add_timeline(&mut self, target: Target) -> Result<()> {
        self.animation.end(target).map_err(Error::malformed)
    }
}

pub(crate) fn family_of(constraint: &ConstraintData) -> Family {
    match constraint.kind {
        ConstraintKind::Ik(_) => Family::Ik,
        ConstraintKind::Transform(_) | ConstraintKind::Mapped(_) => Family::Transform,
        ConstraintKind::Path(_) => Family::Path,
        ConstraintKind::Physics(_) => Family::Physics,
        ConstraintKind::Slider(_) => Family::Slider,
    }
}

/// An IK constraint's first bone, and its second if it has one.
pub(crate) fn ik_chain(bones: &[BoneId]) -> Result<(BoneId, Option<BoneId>)> {
    match *bones {
        [bone] => Ok((bone, None)),
        [upper, lower] => Ok((upper, Some(lower))),
        _ => Err(fault!("an IK constraint takes one or two bones, not {}", bones.len())),
    }
}

/// Seconds per step.
pub(crate) fn physics_step(fps: f32, mass: f32) -> Result<f64> {
    ensure!((1.0..=MAX_PHYSICS_FPS).contains(&fps), "physics fps must be 1 to {MAX_PHYSICS_FPS}, not {fps}");
    ensure!(mass.is_normal(), "a physics constraint cannot have a mass of {mass}");
    Ok(1.0 / f64::from(fps))
}

/// No `constraint` stands for all of them, and no `setting` for a reset.
pub(crate) fn physics_target(constraint: Option<ConstraintId>, setting: Option<PhysicsSetting>) -> Target {
    match (constraint, setting) {
        (_, None) => Target::PhysicsReset(constraint),
        (None, Some(setting)) => Target::GlobalPhysics(setting),
        (Some(constraint), Some(setting)) => Target::Setting(constraint, SettingChannels::Physics(setting)),
    }
}

pub(crate) fn checked_sequence(sequence: Sequence, limits: &Limits) -> Result<Sequence> {
    ensure!(sequence.count > 0, "a sequence needs at least one frame");
    limits.check_count("frames in a sequence", sequence.count as usize)?;
    ensure!(sequence.digits <= MAX_SEQUENCE_DIGITS, "a frame number cannot have {} digits", sequence.digits);
    Ok(sequence)
}

/// `uvs` holds two numbers for each of the vertices.
pub(crate) fn mesh(art: Art, vertices: Vertices, uvs: &[f32], triangles: &[u32]) -> Result<AttachmentKind> {
    let count = vertices.count();
    ensure!(triangles.len().is_multiple_of(3), "{} vertex numbers are not whole triangles", triangles.len());
    let triangles = Triangles::new(triangles, count)
        .ok_or_else(|| fault!("a triangle's vertex number is out of range: there are {count} vertices"))?;
    let uvs = uvs.as_chunks().0.iter().copied().map(Vec2::from_array);
    Ok(AttachmentKind::Mesh { art, mesh: Arc::new(Mesh::new(vertices, uvs, triangles)) })
}

#[inline]
pub(crate) fn whole_number(number: f32) -> Option<usize> {
    // Adding 2²³ rounds, and leaves the whole part in the lowest bits.
    const ROUNDER: f32 = 8_388_608.0;
    let rounded = number + ROUNDER;
    let whole = rounded.to_bits().wrapping_sub(ROUNDER.to_bits());
    (rounded - ROUNDER == number && whole < 1 << 23).then_some(whole as usize)
}

pub(crate) fn check_folder(slots: &[SlotId]) -> Result<()> {
    let mut sorted = slots.to_vec();
    sorted.sort_unstable();
    ensure!(sorted.is_sorted_by(|a, b| a < b), "a draw order folder lists a slot twice");
    Ok(())
}

/// Bytes as fractions of 255.
#[inline]
pub(crate) fn unit_color(bytes: [u8; 4]) -> Vec4 {
    Vec4::from_array(bytes.map(f32::from)) / 255.0
}
