//! Constraints in JSON: one list from 4.3, and a list for each family before.

use crate::tape::Value;
use marionet_core::Result;

use super::{Reader, require_either};
use crate::data::{
    AnimationId, ConstraintData, ConstraintId, ConstraintKind, Ik, IkFlags, Mapped, Mapping, PathConstraint,
    Physics, PhysicsSetting, PositionMode, Properties, Property, RotateMode, ScaleY, Slider, SliderDriver,
    SpacingMode, Transform, Version,
};
use crate::draft::{ik_chain, physics_step};
use crate::fault::fault;
use crate::words::{
    FAMILIES, Family, POSITION_MODES, PROPERTIES, ROTATE_MODES, SCALE_Y_MODES, SPACING_MODES,
};

impl<'t> Reader<'t> {
    pub(super) fn constraints(&mut self, root: Value<'t>) -> Result<()> {
        let mut all = Vec::new();
        if let Some(list) = root.get("constraints") {
            for (order, object) in (0..).zip(list.items()?) {
                all.push((order, self.constraint(object, object.require("type")?.word(FAMILIES)?)?));
            }
        } else {
            for &(group, family) in &FAMILIES[..Family::Slider as usize] {
                for object in root.items_of(group)? {
                    all.push((object.object()?.count_or("order", 0)?, self.constraint(object, family)?));
                }
            }
        }
        self.draft.set_constraints(all);
        Ok(())
    }

    /// The constraint of `family` that is called `name`.
    pub(super) fn find_constraint(
        &self,
        family: Family,
        name: &str,
        place: Value<'_>,
    ) -> Result<ConstraintId> {
        let position = self.constraints[family as usize].find(name, place)?;
        Ok(self.draft.family(family)[position as usize])
    }

    fn constraint(&mut self, object: Value<'t>, family: Family) -> Result<ConstraintData> {
        let name = object.require("name")?.text()?;
        self.draft.make_room::<ConstraintData>(1)?;
        self.constraints[family as usize].push(name);
        let kind = match family {
            Family::Ik => self.ik(object).map(ConstraintKind::Ik),
            Family::Transform if object.get("target").is_some() => {
                self.transform(object).map(ConstraintKind::Transform)
            }
            Family::Transform if self.draft.version < Version::V4_3 => Err(fault!("\"target\" is missing")),
            Family::Transform => self.mapped(object).map(ConstraintKind::Mapped),
            Family::Path => self.path(object).map(ConstraintKind::Path),
            Family::Physics => self.physics(object).map(ConstraintKind::Physics),
            Family::Slider => self.slider(object).map(ConstraintKind::Slider),
        };
        let skin_required = self.needs_skin(object)?;
        Ok(ConstraintData { name: name.into(), skin_required, runs: true, kind: object.check(kind)? })
    }

    fn ik(&self, object: Value<'_>) -> Result<Ik> {
        let (bone, child) = ik_chain(&self.bones_of(object)?)?;
        let older_scale_y = if object.flag_or("uniform", false)? { ScaleY::Uniform } else { ScaleY::None };
        Ok(Ik {
            bone,
            child,
            target: self.bone_named(object.require("target")?)?,
            scale_y: object.word_or("scaleY", SCALE_Y_MODES, older_scale_y)?,
            mix: object.number_or("mix", 1.0)?,
            softness: object.number_or("softness", 0.0)?,
            flags: ik_flags(object)?,
        })
    }

    fn transform(&self, object: Value<'_>) -> Result<Transform> {
        let lone_bone = object.get("bone").filter(|_| self.is_early());
        let does_more = self.draft.version >= Version::V3_2;
        Ok(Transform {
            bones: match lone_bone {
                Some(bone) => [self.bone_named(bone)?].into(),
                None => self.bones_of(object)?.into(),
            },
            target: self.bone_named(object.require("target")?)?,
            offsets: offsets(object)?,
            mixes: transform_mixes(object, [does_more, true, true, does_more, does_more, does_more])?,
            local: object.flag_or("local", false)?,
            relative: object.flag_or("relative", false)?,
        })
    }

    fn mapped(&mut self, object: Value<'_>) -> Result<Mapped> {
        let (mut mappings, mut driven) = (Vec::new(), [false; 6]);
        for from in object.members_of("properties")? {
            let (source_property, from_offset) = (property_of(from)?, from.number_or("offset", 0.0)?);
            for to in from.members_of("to")? {
                self.draft.make_room::<Mapping>(1)?;
                let mapping = Mapping {
                    from: source_property,
                    from_offset,
                    to: property_of(to)?,
                    to_offset: to.number_or("offset", 0.0)?,
                    to_max: to.number_or("max", 1.0)?,
                    scale: to.number_or("scale", 1.0)?,
                };
                driven[mapping.to as usize] = true;
                mappings.push(mapping);
            }
        }
        Ok(Mapped {
            bones: self.bones_of(object)?.into(),
            source: self.bone_named(object.require("source")?)?,
            offsets: offsets(object)?,
            mixes: transform_mixes(object, driven)?,
            local_source: object.flag_or("localSource", false)?,
            local_target: object.flag_or("localTarget", false)?,
            additive: object.flag_or("additive", false)?,
            clamp: object.flag_or("clamp", false)?,
            mappings: mappings.into(),
        })
    }

    fn path(&self, object: Value<'_>) -> Result<PathConstraint> {
        Ok(PathConstraint {
            bones: self.bones_of(object)?.into(),
            slot: self.slot_named(require_either(object, "slot", "target")?)?,
            position_mode: object.word_or("positionMode", POSITION_MODES, PositionMode::Percent)?,
            spacing_mode: object.word_or("spacingMode", SPACING_MODES, SpacingMode::Length)?,
            rotate_mode: object.word_or("rotateMode", ROTATE_MODES, RotateMode::Tangent)?,
            rotation_offset: object.number_or("rotation", 0.0)?,
            position: object.number_or("position", 0.0)?,
            spacing: object.number_or("spacing", 0.0)?,
            mixes: path_mixes(object)?,
        })
    }

    fn physics(&self, object: Value<'_>) -> Result<Physics> {
        let (inertia, damping) = if self.draft.version >= Version::V4_3 { (0.5, 0.85) } else { (1.0, 1.0) };
        let members = [
            ("inertia", inertia, "inertiaGlobal"),
            ("strength", 100.0, "strengthGlobal"),
            ("damping", damping, "dampingGlobal"),
            ("mass", 1.0, "massGlobal"),
            ("wind", 0.0, "windGlobal"),
            ("gravity", 0.0, "gravityGlobal"),
            ("mix", 1.0, "mixGlobal"),
        ];
        let (mut settings, mut global) = ([0.0; 7], [false; 7]);
        for (index, (key, default, global_key)) in members.into_iter().enumerate() {
            settings[index] = object.number_or(key, default)?;
            global[index] = object.flag_or(global_key, false)?;
        }
        Ok(Physics {
            bone: self.bone_named(object.require("bone")?)?,
            translate: object.pair_or(["x", "y"], 0.0)?,
            rotate: object.number_or("rotate", 0.0)?,
            shear_x: object.number_or("shearX", 0.0)?,
            scale_x: object.number_or("scaleX", 0.0)?,
            scale_y: object.word_or("scaleY", SCALE_Y_MODES, ScaleY::None)?,
            limit: object.number_or("limit", 5000.0)?,
            step: physics_step(object.number_or("fps", 60.0)?, settings[PhysicsSetting::Mass as usize])?,
            settings,
            global,
        })
    }

    /// Its animation is set once the animations are read.
    fn slider(&self, object: Value<'_>) -> Result<Slider> {
        let driver = match object.get("bone") {
            Some(bone) => Some(SliderDriver {
                bone: self.bone_named(bone)?,
                property: object.require("property")?.word(PROPERTIES)?,
                local: object.flag_or("local", false)?,
                from: object.number_or("from", 0.0)?,
                to: object.number_or("to", 0.0)?,
                scale: object.number_or("scale", 1.0)?,
            }),
            None => None,
        };
        Ok(Slider {
            animation: AnimationId(0),
            additive: object.flag_or("additive", false)?,
            looping: object.flag_or("loop", false)?,
            time: if driver.is_some() { 0.0 } else { object.number_or("time", 0.0)? },
            mix: object.number_or("mix", 1.0)?,
            driver,
        })
    }
}

pub(super) fn ik_flags(object: Value<'_>) -> Result<IkFlags> {
    Ok(IkFlags {
        bend_positive: object.flag_or("bendPositive", true)?,
        compress: object.flag_or("compress", false)?,
        stretch: object.flag_or("stretch", false)?,
    })
}

fn property_of(member: Value<'_>) -> Result<Property> {
    member.members()?;
    let found = PROPERTIES.iter().find(|(word, _)| word.eq_ignore_ascii_case(member.key()));
    found
        .map(|word| word.1)
        .ok_or_else(|| member.blame(fault!("{:?} is not a property of a bone", member.key())))
}

fn offsets(object: Value<'_>) -> Result<Properties> {
    let mut offsets = Properties::default();
    for (offset, key) in offsets.iter_mut().zip(["rotation", "x", "y", "scaleX", "scaleY", "shearY"]) {
        *offset = object.number_or(key, 0.0)?;
    }
    Ok(offsets)
}

#[inline(always)]
fn mix(object: Value<'_>, key: &str, older_key: &str, default: f32) -> Result<f32> {
    object.either(key, older_key).map_or(Ok(default), Value::number)
}

/// Rotate, x, y.
pub(super) fn path_mixes(object: Value<'_>) -> Result<[f32; 3]> {
    let x = mix(object, "mixX", "translateMix", 1.0)?;
    Ok([mix(object, "mixRotate", "rotateMix", 1.0)?, x, object.number_or("mixY", x)?])
}

/// A property that is not `driven` has mix 0, and each y falls back to its x.
pub(super) fn transform_mixes(object: Value<'_>, driven: [bool; 6]) -> Result<Properties> {
    let read = |property: Property, key, older_key, default| {
        if driven[property as usize] { mix(object, key, older_key, default) } else { Ok(0.0) }
    };
    let x = read(Property::X, "mixX", "translateMix", 1.0)?;
    let scale_x = read(Property::ScaleX, "mixScaleX", "scaleMix", 1.0)?;
    Ok([
        read(Property::Rotate, "mixRotate", "rotateMix", 1.0)?,
        x,
        read(Property::Y, "mixY", "translateMix", x)?,
        scale_x,
        read(Property::ScaleY, "mixScaleY", "scaleMix", scale_x)?,
        read(Property::ShearY, "mixShearY", "shearMix", 1.0)?,
    ])
}
