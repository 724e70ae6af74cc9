//! Sequences for versions that have none: an attachment for each frame, and keys that show them in turn.
//!
//! Attachment keys name a placeholder, whatever the skin, while each skin's attachment has a sequence of its own. So
//! each combination of frames gets a placeholder, in every skin that has the original.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use marionet_core::{Budget, Result};
use marionet_spine::data::{
    AnimationData, AttachmentData, AttachmentId, AttachmentKind, FromIndex, PlaceholderId, RigData,
    SequenceKey, SequenceMode, SlotId, Target,
};

use super::adapt::free_name;
use super::document::{AttachmentKeys, Document};
use super::findings::Findings;
use super::skins::live_entries;

/// A generous guess at what a key, or a copy of an attachment, takes until it is written.
const BYTES_FOR_A_KEY: u64 = 1024;

/// A sequence timeline.
struct Flipbook<'a> {
    owner: AttachmentId,
    times: &'a [f32],
    keys: &'a [SequenceKey],
}

/// For each placeholder, the skins that fill it and their attachments.
type Offers = HashMap<PlaceholderId, Vec<(usize, AttachmentId)>>;
/// A placeholder, and the frame that each of its [`Offers`] shows.
type Look = (PlaceholderId, Vec<usize>);

impl Document {
    pub(super) fn expand_sequences(&mut self, findings: &mut Findings, budget: &Budget) -> Result<()> {
        let (rig, to) = (&mut self.rig, self.to);
        let mut offers = Offers::new();
        for (index, skin) in rig.skins.iter().enumerate() {
            live_entries(skin)
                .into_iter()
                .for_each(|(key, id)| offers.entry(key).or_default().push((index, id)));
        }
        let (mut placeholders, animations) = (HashMap::new(), std::mem::take(&mut rig.animations));
        for (animation, frame_keys) in animations.iter().zip(&mut self.frame_keys) {
            for (slot, flipbooks) in flipbooks(animation) {
                let (mut keys, mut played) = (AttachmentKeys::new(), BTreeSet::new());
                let shown = shown_keys(rig, animation, slot);
                for time in change_times(rig, animation, &shown, &flipbooks, budget)? {
                    let key = shown[shown.partition_point(|key| key.0 <= time).saturating_sub(1)].1;
                    let key = key.map(|key| {
                        let offered = offers.get(&key).map_or(&[][..], Vec::as_slice);
                        played
                            .extend(offered.iter().map(|(_, id)| rig.attachments[id.index()].timeline_owner));
                        let frames =
                            offered.iter().map(|&(_, id)| frame_at(rig, id, &flipbooks, time)).collect();
                        *placeholders
                            .entry((key, frames))
                            .or_insert_with_key(|look| add_look(rig, look, offered))
                    });
                    if keys.last().is_none_or(|last| last.1 != key) {
                        keys.push((time, key));
                    }
                }
                for flipbook in flipbooks.iter().filter(|flipbook| !played.contains(&flipbook.owner)) {
                    let name = &rig.attachments[flipbook.owner.index()].name;
                    let cause = format!(
                        "{to} has no sequences, and keys cannot stand in for that of {name:?} in animations that do not show it"
                    );
                    findings.losses.name(cause, &animation.name);
                }
                if flipbooks.iter().any(|flipbook| played.contains(&flipbook.owner)) {
                    frame_keys.insert(slot, keys);
                }
            }
        }
        rig.animations = animations;
        for attachment in &mut rig.attachments {
            if let Some(art) = attachment.art().filter(|art| art.sequence.is_some()) {
                let cause =
                    format!("{to} has no sequences, so each keyed frame is an attachment of its own for");
                findings.notes.name(cause, &attachment.name);
                *attachment = still(attachment, art.frame(None));
            }
        }
        Ok(())
    }
}

fn flipbooks(animation: &AnimationData) -> BTreeMap<SlotId, Vec<Flipbook<'_>>> {
    let mut by_slot = BTreeMap::<_, Vec<_>>::new();
    for timeline in &animation.timelines {
        let Target::Sequence(sequence) = &timeline.target else { continue };
        let ((owner, keys), times) = (&**sequence, animation.times(timeline));
        owner.slots.iter().for_each(|&slot| {
            by_slot.entry(slot).or_default().push(Flipbook { owner: owner.attachment, times, keys })
        });
    }
    by_slot
}

/// What the slot shows from time 0 on.
fn shown_keys(rig: &RigData, animation: &AnimationData, slot: SlotId) -> AttachmentKeys {
    let keyed = animation.timelines.iter().rev().find_map(|timeline| match &timeline.target {
        Target::Attachment(keyed, keys) if *keyed == slot => {
            Some(animation.times(timeline).iter().copied().zip(keys.iter().copied()))
        }
        _ => None,
    });
    [(f32::MIN, rig.slots[slot.index()].attachment)].into_iter().chain(keyed.into_iter().flatten()).collect()
}

/// When the slot's picture may change, in order.
fn change_times(
    rig: &RigData,
    animation: &AnimationData,
    shown: &AttachmentKeys,
    flipbooks: &[Flipbook<'_>],
    budget: &Budget,
) -> Result<Vec<f32>> {
    let mut times: Vec<f32> = shown[1..].iter().map(|key| key.0).collect();
    for flipbook in flipbooks {
        for (index, (&start, key)) in flipbook.times.iter().zip(flipbook.keys).enumerate() {
            let end = flipbook.times.get(index + 1).copied().unwrap_or(animation.duration);
            let moves = key.mode != SequenceMode::Hold && key.delay > 0.0;
            let steps = if moves { f64::from(end - start) / f64::from(key.delay) + 1.0 } else { 0.0 } as u32;
            budget.charge(
                "the keys of its sequences",
                (u64::from(steps) + 1) * BYTES_FOR_A_KEY * rig.skins.len() as u64,
            )?;
            // Runtimes turn to a frame a hair early, so that rounding does not make them late.
            let turn = |step: u32| {
                ((f64::from(start) + (f64::from(step) - 1e-5) * f64::from(key.delay)) as f32).next_up()
            };
            times.push(start);
            times.extend((1..=steps).map(turn).filter(|&time| time <= end));
        }
    }
    times.sort_unstable_by(f32::total_cmp);
    Ok(times)
}

fn frame_at(rig: &RigData, id: AttachmentId, flipbooks: &[Flipbook<'_>], time: f32) -> usize {
    let shown = &rig.attachments[id.index()];
    let keyed =
        flipbooks.iter().rfind(|flipbook| flipbook.owner == shown.timeline_owner).and_then(|flipbook| {
            let key = flipbook.times.partition_point(|&start| start <= time).checked_sub(1)?;
            let counted = if rig.switches.sequence_length_is_shown_attachments { id } else { flipbook.owner };
            let count = rig.attachments[counted.index()].art()?.frame_count();
            Some(flipbook.keys[key].frame(f64::from(time) - f64::from(flipbook.times[key]), count))
        });
    shown.art().map_or(0, |art| art.frame(keyed))
}

/// The placeholder that shows a look. The original one shows the setup frames.
fn add_look(
    rig: &mut RigData,
    (original, frames): &Look,
    offered: &[(usize, AttachmentId)],
) -> PlaceholderId {
    let setup_frame = |id: AttachmentId| rig.attachments[id.index()].art().map_or(0, |art| art.frame(None));
    let Some((_, frame)) = offered.iter().zip(frames).find(|&(&(_, id), &frame)| frame != setup_frame(id))
    else {
        return *original;
    };
    let placeholder = &rig.placeholders[original.index()];
    let slot = placeholder.slot;
    let name = free_name(&format!("{}#{frame}", placeholder.name), |name| {
        rig.placeholders.find(slot, name).is_none()
    });
    let key = rig.placeholders.intern(slot, &name);
    for (&(skin, id), &frame) in offered.iter().zip(frames) {
        rig.skins[skin].entries.push((key, AttachmentId::new(rig.attachments.len())));
        rig.attachments.push(still(&rig.attachments[id.index()], frame));
    }
    key
}

/// An attachment that shows one frame for good. A mesh goes on following the same deform keys.
fn still(attachment: &AttachmentData, frame: usize) -> AttachmentData {
    let mut still = attachment.clone();
    if let AttachmentKind::Region { art, .. } | AttachmentKind::Mesh { art, .. } = &mut still.kind {
        (art.path, art.sequence) = (attachment.region_names().nth(frame).map(|name| (*name).into()), None);
    }
    still
}
