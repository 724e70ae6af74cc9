//! Cutting a rig's data down to what the target version has, and naming what that costs.

use std::collections::{HashMap, HashSet};

use marionet_spine::data::Version::{V4_0, V4_2, V4_3};
use marionet_spine::data::{
    AttachmentKind, ConstraintKind, Ik, Inherit, Layout, Mapped, Mapping, Name, Property, RigData, ScaleY,
    SettingChannels, SpacingMode, Target, Transform, Vertices,
};

use super::constraints::family;
use super::curves::channels_of;
use super::document::Document;
use super::findings::Findings;
use super::release::Release;
use super::skins::rigid_points;

const PROPERTIES: [Property; 6] =
    [Property::Rotate, Property::X, Property::Y, Property::ScaleX, Property::ScaleY, Property::ShearY];

impl Document {
    pub(super) fn adapt(&mut self, findings: &mut Findings) {
        tell_names_apart(&mut self.rig, findings);
        let flips_are_inherited = self.rig.switches.bones_never_skew;
        for bone in &mut self.rig.bones {
            bone.setup.inherit = match bone.setup.inherit {
                Inherit::EarlyNoScale => Inherit::NoScale,
                Inherit::RotationAlone if flips_are_inherited => Inherit::NoScale,
                Inherit::EarlyNoScaleOrReflection | Inherit::RotationAlone => Inherit::NoScaleOrReflection,
                Inherit::ScaleAlone => Inherit::NoRotationOrReflection,
                Inherit::Neither => Inherit::OnlyTranslation,
                mode => mode,
            };
        }
        self.adapt_constraints(findings);
        self.adapt_mixes(findings);
        if !self.to.since(V4_3) {
            self.adapt_clips(findings);
        }
    }

    /// A constraint that is left out is one that no longer `runs`.
    fn adapt_constraints(&mut self, Findings { losses, notes }: &mut Findings) {
        let to = self.to;
        for (data, driven) in self.rig.constraints.iter_mut().zip(&mut self.driven) {
            if !data.runs {
                notes.name("constraints that never run are left out", &data.name);
                continue;
            }
            if let ConstraintKind::Ik(Ik { bone, child: Some(child), .. }) = data.kind
                && self.rig.switches.bones_never_skew
                && self.rig.bones[child.index()].parent != Some(bone)
            {
                losses.name(format!("{to} has no IK constraints whose chain skips bones"), &data.name);
                data.runs = false;
                continue;
            }
            if let ConstraintKind::Mapped(mapped) = &data.kind {
                *driven =
                    PROPERTIES.map(|property| mapped.mappings.iter().any(|mapping| mapping.to == property));
            }
            if let Some(feature) = adapt_constraint(&mut data.kind, to) {
                losses.name(format!("{to} has no {feature}"), &data.name);
            }
            data.runs = match &data.kind {
                ConstraintKind::Mapped(_) | ConstraintKind::Slider(_) => to.since(V4_3),
                ConstraintKind::Physics(_) => to.since(V4_2),
                ConstraintKind::Path(path) => {
                    path.spacing_mode != SpacingMode::Proportional || to.since(V4_0)
                }
                _ => true,
            };
        }
    }

    fn adapt_mixes(&mut self, Findings { losses, .. }: &mut Findings) {
        let to = self.to;
        // Each constraint's mixes at the keys of each of its timelines.
        let mut keyed = vec![Vec::<Vec<Vec<f32>>>::new(); self.rig.constraints.len()];
        for animation in &self.rig.animations {
            for timeline in &animation.timelines {
                if let Target::Setting(id, SettingChannels::TransformMixes | SettingChannels::PathMixes) =
                    timeline.target
                {
                    let channels = self.mixes(id, channels_of(animation, timeline));
                    let at = |key: usize| channels.iter().map(|channel| channel.keys[key].value).collect();
                    keyed[id.index()].push((0..channels[0].keys.len()).map(at).collect());
                }
            }
        }
        let has_two = |mixes: &[f32]| !to.since(V4_0) && mixes[1..].as_chunks().0.iter().any(|[x, y]| x != y);
        let changes_shear = |keys: &Vec<Vec<f32>>| keys.iter().any(|mixes| mixes.get(5) != keys[0].get(5));
        for (data, timelines) in self.rig.constraints.iter_mut().zip(keyed).filter(|(data, _)| data.runs) {
            // One that would be wrong even at rest is better gone.
            data.runs = match &data.kind {
                ConstraintKind::Transform(transform) => !has_two(&transform.mixes),
                ConstraintKind::Path(path) => !has_two(&path.mixes),
                _ => continue,
            };
            if !data.runs || timelines.iter().flatten().any(|mixes| has_two(mixes)) {
                losses.name(format!("{to} has one mix for x and y, which differ in constraints"), &data.name);
            }
            if to.since(V4_0) && !to.since(V4_3) && timelines.iter().any(changes_shear) {
                let cause =
                    "keeps to the first key's shear mix when it reads JSON, so it misplays constraints";
                losses.name(format!("the JavaScript runtime of {to} {cause}"), &data.name);
            }
        }
    }

    fn adapt_clips(&mut self, Findings { losses, .. }: &mut Findings) {
        let (rig, to) = (&mut self.rig, self.to);
        let timelines = rig.animations.iter().flat_map(|animation| &animation.timelines);
        let deformed: HashSet<_> = timelines
            .filter_map(|timeline| {
                if let Target::Deform(keys) = &timeline.target { Some(keys.0.attachment) } else { None }
            })
            .collect();
        for skin in &mut rig.skins {
            skin.entries.retain(|(_, id)| {
                let attachment = &rig.attachments[id.index()];
                let AttachmentKind::Clipping(clip) = &attachment.kind else { return true };
                if clip.inverse {
                    losses.name(format!("{to} has no inverse clips"), &attachment.name);
                } else if clip.convex && (deformed.contains(id) || !stays_convex(&clip.vertices)) {
                    losses.name(format!("{to} cannot clip to the convex hull of clips"), &attachment.name);
                }
                !clip.inverse
            });
        }
    }
}

/// Returns the feature that is lost.
fn adapt_constraint(kind: &mut ConstraintKind, to: Release) -> Option<&'static str> {
    match kind {
        ConstraintKind::Transform(fixed) if to.since(V4_3) => *kind = ConstraintKind::Mapped(mapped(fixed)),
        _ if to.since(V4_3) => {}
        ConstraintKind::Mapped(mapped) => match fixed(mapped) {
            Some(fixed) => *kind = ConstraintKind::Transform(fixed),
            None => return Some("transform constraints that map or clamp properties"),
        },
        ConstraintKind::Slider(_) => return Some("sliders"),
        ConstraintKind::Physics(_) if !to.since(V4_2) => return Some("physics constraints"),
        ConstraintKind::Physics(physics) if physics.scale_y != ScaleY::None && physics.scale_x > 0.0 => {
            return Some("physics constraints that scale y");
        }
        ConstraintKind::Ik(ik) if ik.scale_y == ScaleY::Volume => {
            return Some("IK constraints that keep a volume");
        }
        ConstraintKind::Path(path) if path.spacing_mode == SpacingMode::Proportional && !to.since(V4_0) => {
            return Some("path constraints with proportional spacing");
        }
        _ => {}
    }
    None
}

/// The nearest constraint of 4.3. Their maths differ in corners, which posing both finds.
fn mapped(fixed: &Transform) -> Mapped {
    let same = |property| Mapping {
        from: property,
        from_offset: 0.0,
        to: property,
        to_offset: 0.0,
        to_max: 1.0,
        scale: 1.0,
    };
    Mapped {
        bones: fixed.bones.clone(),
        source: fixed.target,
        offsets: fixed.offsets,
        mixes: fixed.mixes,
        local_source: fixed.local,
        local_target: fixed.local,
        additive: fixed.relative,
        clamp: false,
        mappings: PROPERTIES.map(same).into(),
    }
}

fn fixed(mapped: &Mapped) -> Option<Transform> {
    let copies = |mapping: &Mapping| {
        mapping.from == mapping.to && mapping.scale == 1.0 && mapping.from_offset == mapping.to_offset
    };
    let is_plain =
        !mapped.clamp && mapped.local_source == mapped.local_target && mapped.mappings.iter().all(copies);
    is_plain.then(|| Transform {
        bones: mapped.bones.clone(),
        target: mapped.source,
        offsets: mapped.offsets,
        mixes: mapped.mixes,
        local: mapped.local_source,
        relative: mapped.additive,
    })
}

fn stays_convex(vertices: &Vertices) -> bool {
    let points = rigid_points(vertices);
    let corners = || points.iter().cycle();
    let turns = corners().zip(corners().skip(1)).zip(corners().skip(2)).take(points.len());
    let turns: Vec<f32> = turns.map(|((&a, &b), &c)| (b - a).perp_dot(c - b)).collect();
    matches!(vertices.layout(), Layout::Rigid(_))
        && (turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0))
}

/// A binary file can use a name twice, since it refers to things by number.
fn tell_names_apart(rig: &mut RigData, findings: &mut Findings) {
    let mut renamed = |things: &str, taken: &mut HashSet<String>, name: &str| {
        let free = free_name(name, |name| !taken.contains(name));
        if free != name {
            findings
                .losses
                .name(format!("JSON needs a name of its own for each, so some {things} are renamed"), &free);
        }
        taken.insert(free.clone());
        free
    };
    let [mut bones, mut slots, mut skins, mut animations] = [(); 4].map(|()| HashSet::new());
    let mut rename = |things: &str, taken: &mut HashSet<String>, name: &mut Name| {
        *name = renamed(things, taken, name).into()
    };
    rig.bones.iter_mut().for_each(|bone| rename("bones", &mut bones, &mut bone.name));
    rig.slots.iter_mut().for_each(|slot| rename("slots", &mut slots, &mut slot.name));
    rig.skins.iter_mut().for_each(|skin| rename("skins", &mut skins, &mut skin.name));
    let mut families = HashMap::new();
    for data in &mut rig.constraints {
        rename("constraints", families.entry(family(&data.kind)).or_default(), &mut data.name);
    }
    for animation in &mut rig.animations {
        animation.name = renamed("animations", &mut animations, &animation.name).into();
    }
}

/// `wanted`, or else the first of `wanted~2`, `wanted~3` and so on that is free.
pub(super) fn free_name(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let numbered = (2..=u64::MAX).map(|number| format!("{wanted}~{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| is_free(name)).unwrap_or_default()
}
