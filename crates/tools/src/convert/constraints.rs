//! Constraints as JSON. Mixes and physics settings are always written, since runtimes disagree on their defaults.

use marionet_spine::Word;
use marionet_spine::data::Version::{V4_0, V4_3};
use marionet_spine::data::{
    BoneId, ConstraintData, ConstraintKind, Ik, IkFlags, Mapped, PathConstraint, Physics, Properties, ScaleY,
    Slider,
};

use super::document::Document;
use super::json::{Object, list};
use super::release::Release;

/// The groups that files sort constraints into.
pub(super) const FAMILIES: [&str; 5] = ["ik", "transform", "path", "physics", "slider"];

pub(super) fn family(kind: &ConstraintKind) -> &'static str {
    FAMILIES[match kind {
        ConstraintKind::Ik(_) => 0,
        ConstraintKind::Transform(_) | ConstraintKind::Mapped(_) => 1,
        ConstraintKind::Path(_) => 2,
        ConstraintKind::Physics(_) => 3,
        ConstraintKind::Slider(_) => 4,
    }]
}

/// Of a transform constraint's six mixes, or a path constraint's three, those that a version has, with their names.
pub(super) fn mix_names<T>(to: Release, mixes: impl IntoIterator<Item = T>) -> (Vec<&'static str>, Vec<T>) {
    let older = ["rotateMix", "translateMix", "", "scaleMix", "", "shearMix"];
    let names =
        to.spelling(older, V4_0, ["mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY"]);
    names.into_iter().zip(mixes).filter(|(name, _)| !name.is_empty()).unzip()
}

pub(super) fn add_mixes(object: Object, to: Release, mixes: &[f32]) -> Object {
    let (names, mixes) = mix_names(to, mixes.iter().copied());
    object.numbers(&names, &mixes, None)
}

pub(super) fn add_ik_flags(object: Object, flags: IkFlags) -> Object {
    object.unless("bendPositive", flags.bend_positive, true).unless("compress", flags.compress, false).unless(
        "stretch",
        flags.stretch,
        false,
    )
}

impl Document {
    pub(super) fn add_constraints(&self, file: Object) -> Object {
        let running = || {
            self.order.iter().map(|id| &self.rig.constraints[id.index()]).filter(|data| data.runs).zip(0u32..)
        };
        let written = |(data, order)| self.constraint(data, order);
        if self.to.since(V4_3) {
            return file.listing("constraints", running().map(written));
        }
        FAMILIES.into_iter().fold(file, |file, group| {
            file.listing(group, running().filter(|(data, _)| family(&data.kind) == group).map(written))
        })
    }

    fn constraint(&self, data: &ConstraintData, order: u32) -> Object {
        let is_listed = self.to.since(V4_3);
        let object = Object::new()
            .maybe("type", is_listed.then(|| family(&data.kind)))
            .with("name", &*data.name)
            .maybe("order", (!is_listed).then_some(order))
            .unless("skin", data.skin_required, false);
        match &data.kind {
            ConstraintKind::Ik(ik) => self.ik(object, ik),
            ConstraintKind::Transform(fixed) => self
                .transform(object, &fixed.bones, &fixed.offsets, &fixed.mixes)
                .with("target", self.bone_name(fixed.target))
                .unless("local", fixed.local, false)
                .unless("relative", fixed.relative, false),
            ConstraintKind::Mapped(mapped) => self.mapped(object, mapped),
            ConstraintKind::Path(path) => self.path(object, path),
            ConstraintKind::Physics(physics) => self.physics(object, physics),
            ConstraintKind::Slider(slider) => self.slider(object, slider),
        }
    }

    fn add_bones(&self, object: Object, bones: impl IntoIterator<Item = BoneId>) -> Object {
        object.with("bones", list(bones.into_iter().map(|bone| self.bone_name(bone))))
    }

    fn ik(&self, object: Object, ik: &Ik) -> Object {
        let object = self
            .add_bones(object, [ik.bone].into_iter().chain(ik.child))
            .with("target", self.bone_name(ik.target))
            .unless("mix", ik.mix, 1.0)
            .unless("softness", ik.softness, 0.0);
        match self.to.since(V4_3) {
            true => add_ik_flags(object, ik.flags).unless("scaleY", ik.scale_y.word(), "none"),
            false => add_ik_flags(object, ik.flags).unless("uniform", ik.scale_y == ScaleY::Uniform, false),
        }
    }

    fn transform(
        &self,
        object: Object,
        bones: &[BoneId],
        offsets: &Properties,
        mixes: &Properties,
    ) -> Object {
        let object = self.add_bones(object, bones.iter().copied());
        add_mixes(
            object.numbers(&["rotation", "x", "y", "scaleX", "scaleY", "shearY"], offsets, Some(0.0)),
            self.to,
            mixes,
        )
    }

    fn mapped(&self, object: Object, mapped: &Mapped) -> Object {
        let mut object = self
            .transform(object, &mapped.bones, &mapped.offsets, &mapped.mixes)
            .with("source", self.bone_name(mapped.source))
            .unless("localSource", mapped.local_source, false)
            .unless("localTarget", mapped.local_target, false)
            .unless("additive", mapped.additive, false)
            .unless("clamp", mapped.clamp, false)
            .with("properties", Object::new());
        for mapping in &mapped.mappings {
            if mapping.from_offset != 0.0 {
                object.put(&["properties", mapping.from.word(), "offset"], mapping.from_offset);
            }
            let to = Object::new().unless("offset", mapping.to_offset, 0.0);
            let to = to.numbers(&["max", "scale"], &[mapping.to_max, mapping.scale], Some(1.0));
            object.put(&["properties", mapping.from.word(), "to", mapping.to.word()], to);
        }
        object
    }

    fn path(&self, object: Object, path: &PathConstraint) -> Object {
        let object = self
            .add_bones(object, path.bones.iter().copied())
            .with(self.to.spelling("target", V4_3, "slot"), self.slot_name(path.slot))
            .unless("positionMode", path.position_mode.word(), "percent")
            .unless("spacingMode", path.spacing_mode.word(), "length")
            .unless("rotateMode", path.rotate_mode.word(), "tangent")
            .numbers(
                &["rotation", "position", "spacing"],
                &[path.rotation_offset, path.position, path.spacing],
                Some(0.0),
            );
        add_mixes(object, self.to, &path.mixes)
    }

    fn physics(&self, object: Object, physics: &Physics) -> Object {
        const SETTINGS: [&str; 7] = ["inertia", "strength", "damping", "mass", "wind", "gravity", "mix"];
        let amounts =
            [physics.translate.x, physics.translate.y, physics.rotate, physics.scale_x, physics.shear_x];
        let object = object
            .with("bone", self.bone_name(physics.bone))
            .numbers(&["x", "y", "rotate", "scaleX", "shearX"], &amounts, Some(0.0))
            .unless("scaleY", self.to.spelling("none", V4_3, physics.scale_y.word()), "none")
            .with("limit", physics.limit)
            .with("fps", physics.step.recip() as f32)
            .numbers(&SETTINGS, &physics.settings, None);
        let flags = SETTINGS.iter().zip(physics.global);
        flags.fold(object, |object, (name, is_global)| {
            object.unless(&format!("{name}Global"), is_global, false)
        })
    }

    fn slider(&self, object: Object, slider: &Slider) -> Object {
        let object = object
            .with("animation", &*self.rig.animations[slider.animation.index()].name)
            .with("mix", slider.mix)
            .unless("additive", slider.additive, false)
            .unless("loop", slider.looping, false);
        let Some(driver) = slider.driver else { return object.with("time", slider.time) };
        object
            .with("bone", self.bone_name(driver.bone))
            .with("property", driver.property.word())
            .unless("local", driver.local, false)
            .numbers(&["from", "to", "scale"], &[driver.from, driver.to, driver.scale], None)
    }
}
