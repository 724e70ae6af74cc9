//! An animation as JSON.

use std::collections::{BTreeMap, HashMap};

use marionet_spine::Word;
use marionet_spine::data::Version::{V4_0, V4_1, V4_2, V4_3};
use marionet_spine::data::{
    AnimationData, BoneChannels, BoneId, ColorChannels, ConstraintId, ConstraintKind, Cue, DeformKey,
    IkFlags, Owner, PlaceholderId, SettingChannels, SlotId, Target, Timeline,
};

use super::constraints::{add_ik_flags, add_mixes, family, mix_names};
use super::curves::{Channel, Quantity, Row, Span, Way, channels_of, rows};
use super::document::{Document, cue_values};
use super::draw_order;
use super::findings::Findings;
use super::json::{Json, Object, hex, list};
use super::rekey::BoneTimelines;
use super::skins::Wardrobe;

struct Writer<'a> {
    document: &'a Document,
    animation: &'a AnimationData,
    wardrobe: &'a Wardrobe<'a>,
    /// Each timeline's place in the animation's object, and its keys.
    timelines: Vec<(Vec<&'a str>, Vec<Object>)>,
    /// Where channels must share a curve, what their tolerances are multiplied by.
    leeway: Option<f64>,
    /// The time of the latest key so far.
    end: f32,
}

/// The timeline of 3.8 that holds these channels, and where among its own they start.
fn widened(channels: BoneChannels) -> (BoneChannels, usize) {
    use BoneChannels::*;
    match channels {
        TranslateX | TranslateY => (Translate, usize::from(channels == TranslateY)),
        ScaleX | ScaleY => (Scale, usize::from(channels == ScaleY)),
        ShearX | ShearY => (Shear, usize::from(channels == ShearY)),
        whole => (whole, 0),
    }
}

/// Where a colour timeline's channels lie among a slot's light RGBA and dark RGB.
fn color_places(channels: ColorChannels) -> &'static [usize] {
    match channels {
        ColorChannels::Rgba => &[0, 1, 2, 3],
        ColorChannels::Rgb => &[0, 1, 2],
        ColorChannels::Alpha => &[3],
        ColorChannels::Rgba2 => &[0, 1, 2, 3, 4, 5, 6],
        ColorChannels::Rgb2 => &[0, 1, 2, 4, 5, 6],
    }
}

impl Document {
    pub(super) fn animation(
        &self,
        index: usize,
        wardrobe: &Wardrobe<'_>,
        events: &HashMap<&str, &Cue>,
    ) -> Object {
        let animation = &self.rig.animations[index];
        let leeway =
            (!self.to.since(V4_0)).then_some(if self.rekeyed[index].has_exact_curves { 0.01 } else { 1.0 });
        let mut writer =
            Writer { document: self, animation, wardrobe, leeway, timelines: Vec::new(), end: 0.0 };
        writer.slots(index);
        writer.bones(index);
        writer.constraints(index);
        writer.attachments();
        let (order_keys, folders) = draw_order::keys(self, animation);
        writer.add(vec!["drawOrder"], order_keys);
        let cue_key = |cue: &Cue| {
            let time = cue.time() as f32;
            (time, cue_values(key_at(time).with("name", cue.name()), cue, events.get(cue.name()).copied()))
        };
        writer.add(vec!["events"], animation.cues().iter().map(cue_key).collect());
        writer.keep_duration();
        let mut object = Object::new();
        writer.timelines.into_iter().for_each(|(path, keys)| object.put(&path, list(keys)));
        object.listing("drawOrderFolder", folders)
    }

    /// Tells of the timelines that set more in 3.8 than they did, which shows where tracks are layered.
    pub(super) fn note_widened_timelines(&self, Findings { notes, .. }: &mut Findings) {
        for animation in self.rig.animations.iter().filter(|_| !self.to.since(V4_0)) {
            let mut keyed = BTreeMap::<_, u8>::new();
            for timeline in &animation.timelines {
                match timeline.target {
                    Target::Bone(bone, channels) if channels != BoneChannels::Rotate => {
                        let (whole, first) = widened(channels);
                        let bits = if whole == channels { 0b1111 } else { 0b11 << (2 * first) };
                        *keyed.entry((bone.index(), Some(whole).word())).or_default() |= bits;
                    }
                    Target::Color(slot, channels) => {
                        let bits = color_places(channels).iter().fold(0, |bits, place| bits | 1 << place);
                        *keyed.entry((slot.index(), "color")).or_default() |= bits & 0b1111;
                    }
                    _ => {}
                }
            }
            if keyed.values().any(|&bits| bits != 0b1111) {
                let cause = "keys x with y and colour with alpha, so animations that keyed one now hold the other at its setup value";
                notes.name(format!("{} {cause}", self.to), &animation.name);
            }
        }
    }
}

/// A key, and its time.
pub(super) type Keyed = (f32, Object);

pub(super) fn key_at(time: f32) -> Object {
    Object::new().unless("time", time, 0.0)
}

fn add_way(key: Object, way: Way) -> Object {
    match way {
        Way::Linear => key,
        Way::Stepped => key.with("curve", "stepped"),
        Way::Shared(handles) => key.numbers(&["curve", "c2", "c3", "c4"], &handles, None),
        Way::Each(handles) => key.with("curve", list(handles.into_iter().flatten())),
    }
}

impl<'a> Writer<'a> {
    fn add(&mut self, path: Vec<&'a str>, keys: Vec<Keyed>) {
        let Some(&(last, _)) = keys.last() else { return };
        self.end = self.end.max(last);
        self.timelines.push((path, keys.into_iter().map(|key| key.1).collect()));
    }

    /// Keys that hold no numbers.
    fn steps<T>(&self, timeline: &Timeline, keys: &[T], fill: impl Fn(Object, &T) -> Object) -> Vec<Keyed> {
        self.animation
            .times(timeline)
            .iter()
            .zip(keys)
            .map(|(&time, key)| (time, fill(key_at(time), key)))
            .collect()
    }

    fn curves(
        &self,
        channels: &[Channel],
        quantity: Quantity,
        fill: impl Fn(Object, &Row) -> Object,
    ) -> Vec<Keyed> {
        let rows = rows(channels, quantity, self.leeway.map(|leeway| leeway * quantity.tolerance()));
        rows.into_iter().map(|row| (row.time, add_way(fill(key_at(row.time), &row), row.way))).collect()
    }

    /// Keys that name each of their numbers.
    fn numbers(
        &self,
        channels: &[Channel],
        quantity: Quantity,
        names: &[&str],
        default: Option<f32>,
    ) -> Vec<Keyed> {
        self.curves(channels, quantity, |key, row| key.numbers(names, &row.values, default))
    }

    fn slots(&mut self, index: usize) {
        let (document, animation) = (self.document, self.animation);
        let shown = |key: Object, name: &Option<PlaceholderId>| match name {
            Some(name) => key.with("name", document.placeholder_name(*name)),
            None => key.maybe("name", (!document.to.since(V4_1)).then_some(Json::Null)),
        };
        let mut joined = BTreeMap::<SlotId, Vec<Channel>>::new();
        for timeline in &animation.timelines {
            match timeline.target {
                Target::Attachment(slot, ref keys) if !document.frame_keys[index].contains_key(&slot) => {
                    self.add(
                        vec!["slots", document.slot_name(slot), "attachment"],
                        self.steps(timeline, keys, shown),
                    );
                }
                Target::Color(slot, kind) if document.to.since(V4_0) => {
                    self.colors(slot, Some(kind).word(), &channels_of(animation, timeline));
                }
                Target::Color(slot, kind) => {
                    let data = &document.rig.slots[slot.index()];
                    let setup =
                        data.color.to_array().into_iter().chain(data.dark.unwrap_or_default().to_array());
                    let all = joined.entry(slot).or_insert_with(|| setup.map(Channel::unkeyed).collect());
                    color_places(kind)
                        .iter()
                        .zip(channels_of(animation, timeline))
                        .for_each(|(&at, own)| all[at].keys = own.keys);
                }
                _ => {}
            }
        }
        for (slot, channels) in joined {
            let (name, count) = if channels[4].keys.is_empty() { ("color", 4) } else { ("twoColor", 7) };
            self.colors(slot, name, &channels[..count]);
        }
        for (&slot, keys) in &document.frame_keys[index] {
            let keys = keys.iter().map(|(time, name)| (*time, shown(key_at(*time), name)));
            self.add(vec!["slots", document.slot_name(slot), "attachment"], keys.collect());
        }
    }

    fn colors(&mut self, slot: SlotId, name: &'a str, channels: &[Channel]) {
        let keys = self.curves(channels, Quantity::Color, |key, Row { values, .. }| match values.len() {
            1 => key.with("value", values[0]),
            3 | 4 => key.with("color", hex(values)),
            count => key.with("light", hex(&values[..count - 3])).with("dark", hex(&values[count - 3..])),
        });
        self.add(vec!["slots", self.document.slot_name(slot), name], keys);
    }

    fn bones(&mut self, index: usize) {
        let (document, animation) = (self.document, self.animation);
        let rekeyed = &document.rekeyed[index].bones;
        let mut by_bone = BTreeMap::<BoneId, BoneTimelines>::new();
        for timeline in &animation.timelines {
            let Target::Bone(bone, kind) = timeline.target else { continue };
            let (mut channels, (whole, first)) = (channels_of(animation, timeline), widened(kind));
            if rekeyed.get(&bone).is_some_and(|new| new.iter().any(|new| new.0 == whole)) {
                continue;
            }
            if kind == BoneChannels::Rotate && document.rig.switches.rotation_goes_short_way {
                channels[0].unwind();
            }
            let own = by_bone.entry(bone).or_default();
            if document.to.since(V4_0) || kind == BoneChannels::Rotate {
                own.push((kind, channels));
                continue;
            }
            let place = own.iter().position(|joined| joined.0 == whole).unwrap_or_else(|| {
                own.push((whole, vec![Channel::unkeyed(f32::from(whole == BoneChannels::Scale)); 2]));
                own.len() - 1
            });
            own[place].1[first..]
                .iter_mut()
                .zip(channels)
                .for_each(|(joined, channel)| joined.keys = channel.keys);
        }
        rekeyed.iter().for_each(|(&bone, new)| by_bone.entry(bone).or_default().extend(new.iter().cloned()));
        for (bone, timelines) in by_bone {
            timelines.iter().for_each(|(kind, channels)| self.bone(bone, *kind, channels));
        }
        for timeline in animation.timelines.iter().filter(|_| document.to.since(V4_2)) {
            let Target::Inherit(bone, ref modes) = timeline.target else { continue };
            let keys = self.steps(timeline, modes, |key, mode| key.with("inherit", mode.word()));
            self.add(vec!["bones", document.bone_name(bone), "inherit"], keys);
        }
    }

    fn bone(&mut self, bone: BoneId, kind: BoneChannels, channels: &[Channel]) {
        let (quantity, default) = match widened(kind).0 {
            BoneChannels::Rotate => (Quantity::Rotation, 0.0),
            BoneChannels::Translate => (Quantity::Length, 0.0),
            BoneChannels::Scale => (Quantity::Factor, 1.0),
            _ => (Quantity::Shear, 0.0),
        };
        let lone = [self.document.to.spelling("angle", V4_0, "value")];
        let keys = self.numbers(
            channels,
            quantity,
            if channels.len() == 2 { &["x", "y"] } else { &lone },
            Some(default),
        );
        self.add(vec!["bones", self.document.bone_name(bone), Some(kind).word()], keys);
    }

    fn constraints(&mut self, index: usize) {
        let (document, to) = (self.document, self.document.to);
        let runs = |id: ConstraintId| document.rig.constraints[id.index()].runs;
        let stopped = &document.rekeyed[index].stopped;
        let is_kept = |id: ConstraintId| runs(id) && !stopped.contains(&id);
        for timeline in &self.animation.timelines {
            let channels = || channels_of(self.animation, timeline);
            let lone = |name: &str| {
                self.numbers(&channels(), Quantity::Factor, &[to.spelling(name, V4_0, "value")], None)
            };
            let resets = || self.animation.times(timeline).iter().map(|&time| (time, key_at(time))).collect();
            let (constraint, name, keys) = match timeline.target {
                Target::Ik(id, ref flags) if is_kept(id) => (Some(id), "", self.ik(timeline, flags)),
                Target::Setting(id, kind) if is_kept(id) => match kind {
                    SettingChannels::TransformMixes | SettingChannels::PathMixes => {
                        let (names, channels) = mix_names(to, document.mixes(id, channels()));
                        let name = if kind == SettingChannels::PathMixes { "mix" } else { "" };
                        (Some(id), name, self.numbers(&channels, Quantity::Factor, &names, None))
                    }
                    SettingChannels::PathPosition => (Some(id), "position", lone("position")),
                    SettingChannels::PathSpacing => (Some(id), "spacing", lone("spacing")),
                    SettingChannels::Physics(setting) => (Some(id), Some(setting).word(), lone("")),
                    SettingChannels::SliderTime => (Some(id), "time", lone("")),
                    SettingChannels::SliderMix => (Some(id), "mix", lone("")),
                },
                Target::GlobalPhysics(setting) if to.since(V4_2) => (None, Some(setting).word(), lone("")),
                Target::PhysicsReset(id) if id.map_or(to.since(V4_2), runs) => (id, "reset", resets()),
                _ => continue,
            };
            self.add_of_constraint(constraint, name, keys);
        }
        for &id in stopped {
            let (name, key) = match document.rig.constraints[id.index()].kind {
                ConstraintKind::Ik(_) => ("", key_at(0.0).with("mix", 0)),
                ConstraintKind::Path(_) => ("mix", add_mixes(key_at(0.0), to, &[0.0; 3])),
                _ => ("", add_mixes(key_at(0.0), to, &[0.0; 6])),
            };
            self.add_of_constraint(Some(id), name, vec![(0.0, key)]);
        }
    }

    /// No constraint stands for all physics, and an empty name for a constraint's only timeline.
    fn add_of_constraint(&mut self, constraint: Option<ConstraintId>, name: &'a str, keys: Vec<Keyed>) {
        let data = constraint.map(|id| &self.document.rig.constraints[id.index()]);
        let mut path = data.map_or(vec!["physics", ""], |data| vec![family(&data.kind), &data.name]);
        path.extend(Some(name).filter(|name| !name.is_empty()));
        self.add(path, keys);
    }

    fn ik(&self, timeline: &Timeline, flags: &[IkFlags]) -> Vec<Keyed> {
        let times = self.animation.times(timeline);
        self.curves(&channels_of(self.animation, timeline), Quantity::Factor, |key, row| {
            let key = key.unless("mix", row.values[0], 1.0).unless("softness", row.values[1], 0.0);
            add_ik_flags(key, flags[times.partition_point(|&time| time <= row.time).saturating_sub(1)])
        })
    }

    fn attachments(&mut self) {
        let is_nested = self.document.to.since(V4_1);
        for timeline in &self.animation.timelines {
            let (owner, name, keys) = match &timeline.target {
                Target::Deform(deform) => (&deform.0, "deform", self.deform(timeline, &deform.0, &deform.1)),
                Target::Sequence(sequence) if is_nested => {
                    let keys = self.steps(timeline, &sequence.1, |object, key| {
                        object.with("mode", key.mode.word()).with("index", key.index).with("delay", key.delay)
                    });
                    (&sequence.0, "sequence", keys)
                }
                _ => continue,
            };
            for [skin, slot, key] in self.wardrobe.timeline_addresses(owner.attachment) {
                let path = if is_nested {
                    vec!["attachments", skin, slot, key, name]
                } else {
                    vec![name, skin, slot, key]
                };
                self.add(path, keys.clone());
            }
        }
    }

    fn deform(&self, timeline: &Timeline, owner: &Owner, keys: &[DeformKey]) -> Vec<Keyed> {
        let Some(vertices) = self.document.rig.attachments[owner.attachment.index()].vertices() else {
            return Vec::new();
        };
        let timing = channels_of(self.animation, timeline).swap_remove(0).keys;
        let written = |(index, deform): (usize, &DeformKey)| {
            // Weighted deltas were kept times their weights, and come back with noise in their last digits.
            let tidy = |delta: f32| ((f64::from(delta) * 1e5).round() / 1e5) as f32;
            let deltas: Vec<[f32; 2]> =
                vertices.deltas(deform).iter().map(|delta| delta.to_array().map(tidy)).collect();
            let moves = |delta: &[f32; 2]| *delta != [0.0; 2];
            let run = deltas.iter().position(moves).unwrap_or(0)
                ..deltas.iter().rposition(moves).map_or(0, |last| last + 1);
            let (own, next) = (timing[index], timing.get(index + 1));
            let span = next.map(|next| Span::new([own.time, next.time], [0.0, 1.0], own.curve));
            let key = key_at(own.time).unless("offset", 2 * run.start as u32, 0);
            let key = key.listing("vertices", deltas[run].iter().flatten().copied());
            (own.time, add_way(key, span.map_or(Way::Linear, |span| span.way(!self.document.to.since(V4_0)))))
        };
        keys.iter().enumerate().map(written).collect()
    }

    /// An animation lasts until its last key, which may have been in a timeline that is gone.
    fn keep_duration(&mut self) {
        let (duration, timelines) = (self.animation.duration, &self.animation.timelines);
        let ends_in_folder = |timeline: &Timeline| {
            matches!(timeline.target, Target::Folder(_))
                && self.animation.times(timeline).last() == Some(&duration)
        };
        if self.end >= duration || (self.document.to.since(V4_3) && timelines.iter().any(ends_in_folder)) {
            return;
        }
        match self.timelines.iter_mut().find(|(path, _)| ["slots", "bones", "drawOrder"].contains(&path[0])) {
            Some((_, keys)) => keys.extend(keys.last().cloned().map(|key| key.with("time", duration))),
            None => self.add(vec!["drawOrder"], vec![(duration, key_at(duration))]),
        }
    }
}
