//! The JSON export. Members that later versions renamed are accepted under either name in any
//! version, since betas and other people's tools mix them.

mod animations;
mod constraints;
mod keys;
mod skins;

use std::collections::HashMap;

use crate::tape::{Tape, Value};
use glam::Vec4;
use marionet_core::{Budget, Error, Limits, Result, foreign_format};

use crate::data::{
    BlendMode, BoneData, BoneId, Cue, FromIndex, Inherit, Local, RigData, SlotData, SlotId, Version,
};
use crate::detect::{blame_version, is_numbered, supported_version};
use crate::draft::{Draft, unit_color};
use crate::fault::fault;
use crate::guess::guess_version;
use crate::words::{BLENDS, INHERITS};

pub(crate) fn read(text: &str, limits: &Limits, budget: &Budget) -> Result<RigData> {
    let tape = Tape::parse(text, limits, budget)?;
    let root = tape.root().object()?;
    let header = root.get("skeleton").filter(|header| header.is_object());
    if header.is_none() && root.get("bones").is_none() {
        let unknown = || fault!("this JSON file is not a Spine skeleton: it has no \"bones\"");
        return Err(foreign_format(text.as_bytes()).unwrap_or_else(unknown));
    }
    let stated = header.map_or(Ok(None), |header| header.optional_text("spine"))?;
    let stated = stated.filter(|&text| is_numbered(text));
    let version_text = stated.unwrap_or_else(|| guess_version(root));
    let version = supported_version(version_text)?;
    let mut reader = Reader::new(Draft::new(version_text, version, limits, budget));
    match stated {
        // Before 3.8 the editor wrote every scale, and runtimes took a missing one as 0. Files
        // converted from later versions leave it out to mean 1.
        Some(text) if version < Version::V3_8 && !text.contains("from") => reader.missing_scale = 0.0,
        Some(_) => {}
        None => reader.draft.warn(format_args!("the file states no version; it is read as {version_text}")),
    }
    reader.document(root, header).map_err(|error| blame_version(error, version_text))?;
    Ok(reader.draft.rig)
}

struct Reader<'t> {
    draft: Draft<'t>,
    bones: Names<'t>,
    slots: Names<'t>,
    skins: Names<'t>,
    events: Names<'t>,
    /// For each family, positions within it.
    constraints: [Names<'t>; 5],
    /// What a scale key holds for an axis that it leaves out.
    missing_scale: f32,
}

/// The positions of one kind of thing, by name. Of two with one name, the first is found.
struct Names<'t> {
    kind: &'static str,
    positions: HashMap<&'t str, u32>,
    count: u32,
}

impl<'t> Names<'t> {
    fn new(kind: &'static str) -> Self {
        Self { kind, positions: HashMap::new(), count: 0 }
    }

    fn push(&mut self, name: &'t str) {
        self.positions.entry(name).or_insert(self.count);
        self.count += 1;
    }

    /// The thing that the string `reference` names.
    fn named(&self, reference: Value<'_>) -> Result<u32> {
        self.find(reference.text()?, reference)
    }

    /// The thing whose name `member` is filed under.
    fn keyed(&self, member: Value<'_>) -> Result<u32> {
        self.find(member.key(), member)
    }

    fn get(&self, name: &str) -> Option<u32> {
        self.positions.get(name).copied()
    }

    fn find(&self, name: &str, place: Value<'_>) -> Result<u32> {
        self.get(name).ok_or_else(|| place.blame(self.unknown(name)))
    }

    #[cold]
    fn unknown(&self, name: &str) -> Error {
        let unknown = Error::unknown_name(self.kind, name, self.positions.keys().copied());
        Error::malformed(unknown.message()).with_help(unknown.help().unwrap_or_default())
    }
}

impl<'t> Reader<'t> {
    fn new(draft: Draft<'t>) -> Self {
        let families =
            ["IK constraint", "transform constraint", "path constraint", "physics constraint", "slider"];
        Self {
            draft,
            bones: Names::new("bone"),
            slots: Names::new("slot"),
            skins: Names::new("skin"),
            events: Names::new("event"),
            constraints: families.map(Names::new),
            missing_scale: 1.0,
        }
    }

    /// Whether the file is of 3.5 or earlier, and may use the spellings that were dropped by then.
    fn is_early(&self) -> bool {
        self.draft.version < Version::V3_6
    }

    /// What `object` calls deform.
    fn deform_word(&self, object: Value<'_>) -> &'static str {
        if self.is_early() && object.get("ffd").is_some() { "ffd" } else { "deform" }
    }

    /// Whether a bone or a constraint is active only with a skin. The early schedules leave nothing out.
    fn needs_skin(&self, object: Value<'_>) -> Result<bool> {
        Ok(!self.is_early() && object.flag_or("skin", false)?)
    }

    fn document(&mut self, root: Value<'t>, header: Option<Value<'t>>) -> Result<()> {
        if let Some(header) = header {
            let rig = &mut self.draft.rig;
            rig.stated_bounds = [header.pair_or(["x", "y"], 0.0)?, header.pair_or(["width", "height"], 0.0)?];
            rig.reference_scale = header.number_or("referenceScale", 100.0)?;
            rig.fps = header.get("fps").map(Value::number).transpose()?.filter(|&fps| fps > 0.0);
        }
        let (bones, slots) = (root.items_of("bones")?, root.items_of("slots")?);
        self.draft.make_room::<BoneData>(bones.len())?;
        self.draft.reserve_slots(slots.len())?;
        self.draft.rig.bones.reserve_exact(bones.len());
        self.bones.positions.reserve(bones.len());
        self.slots.positions.reserve(slots.len());
        for bone in bones {
            self.bone(bone, root)?;
        }
        for slot in slots {
            self.slot(slot)?;
        }
        self.constraints(root)?;
        self.skins(root)?;
        for event in root.members_of("events")? {
            self.event(event)?;
        }
        self.animations(root)
    }

    fn bone(&mut self, bone: Value<'t>, root: Value<'t>) -> Result<()> {
        let name = bone.require("name")?.text()?;
        let parent = bone.get("parent").map(|parent| self.parent(parent, root)).transpose()?;
        let version = self.draft.version;
        let inherit = match bone.either("inherit", "transform") {
            Some(mode) => mode.word(INHERITS)?.as_of(version),
            None if version >= Version::V3_5 => Inherit::Normal,
            None => {
                Inherit::of_flags(bone.flag_or("inheritRotation", true)?, bone.flag_or("inheritScale", true)?)
            }
        };
        let flips = match version {
            Version::V2_1 => [bone.flag_or("flipX", false)?, bone.flag_or("flipY", false)?],
            _ => [false; 2],
        };
        self.draft.rig.bones.push(BoneData {
            name: name.into(),
            parent,
            length: bone.number_or("length", 0.0)?,
            setup: Local {
                position: bone.pair_or(["x", "y"], 0.0)?,
                rotation: bone.number_or("rotation", 0.0)?,
                scale: bone.pair_or(["scaleX", "scaleY"], 1.0)?,
                shear: bone.pair_or(["shearX", "shearY"], 0.0)?,
                inherit,
            },
            skin_required: self.needs_skin(bone)?,
            flips,
        });
        self.bones.push(name);
        Ok(())
    }

    /// Only earlier bones are known yet, which rules out cycles.
    fn parent(&self, parent: Value<'t>, root: Value<'t>) -> Result<BoneId> {
        let name = parent.text()?;
        self.bone_named(parent).or_else(|unknown| {
            let is_named = |bone: Value<'_>| bone.get("name").is_some_and(|own| own.text() == Ok(name));
            if !root.items_of("bones")?.any(is_named) {
                return Err(unknown);
            }
            Err(parent.blame(fault!(
                "parent {name:?} is not an earlier bone: bones are out of order or in a cycle"
            )))
        })
    }

    fn slot(&mut self, slot: Value<'t>) -> Result<()> {
        let name = slot.require("name")?.text()?;
        let id = SlotId::new(self.draft.rig.slots.len());
        let is_additive = self.is_early() && slot.flag_or("additive", false)?;
        let data = SlotData {
            name: name.into(),
            bone: self.bone_named(slot.require("bone")?)?,
            color: slot.get("color").map_or(Ok(Vec4::ONE), color)?,
            dark: slot.get("dark").map(color).transpose()?.map(Vec4::truncate),
            attachment: slot
                .optional_text("attachment")?
                .map(|key| self.draft.placeholder(id, key))
                .transpose()?,
            blend: slot.word_or(
                "blend",
                BLENDS,
                if is_additive { BlendMode::Additive } else { BlendMode::Normal },
            )?,
        };
        self.draft.rig.slots.push(data);
        self.slots.push(name);
        Ok(())
    }

    fn event(&mut self, event: Value<'t>) -> Result<()> {
        event.members()?;
        self.draft.make_room::<Cue>(1)?;
        let defaults = Cue {
            name: event.key().into(),
            time: 0.0,
            int: 0,
            float: 0.0,
            string: "".into(),
            audio: event.optional_text("audio")?.map(Into::into),
            volume: 1.0,
            balance: 0.0,
        };
        self.draft.rig.events.push(cue(event, &defaults)?);
        self.events.push(event.key());
        Ok(())
    }

    fn bone_named(&self, reference: Value<'_>) -> Result<BoneId> {
        self.bones.named(reference).map(BoneId)
    }

    fn slot_named(&self, reference: Value<'_>) -> Result<SlotId> {
        self.slots.named(reference).map(SlotId)
    }

    /// The bones that `owner` lists.
    fn bones_of(&self, owner: Value<'_>) -> Result<Vec<BoneId>> {
        owner.items_of("bones")?.map(|bone| self.bone_named(bone)).collect()
    }
}

/// `defaults` with the values that `object` states.
fn cue(object: Value<'_>, defaults: &Cue) -> Result<Cue> {
    let mut cue = defaults.clone();
    cue.int = object.get("int").map_or(Ok(cue.int), Value::integer)?;
    cue.float = object.number_or("float", cue.float)?;
    cue.string = object.optional_text("string")?.map_or(cue.string, Into::into);
    if cue.audio.is_some() {
        cue.volume = object.number_or("volume", cue.volume)?;
        cue.balance = object.number_or("balance", cue.balance)?;
    }
    Ok(cue)
}

/// `RRGGBBAA` or `RRGGBB`.
fn color(value: Value<'_>) -> Result<Vec4> {
    let digits = value.text()?.trim_start_matches('#');
    let bytes = match (digits.len(), u32::from_str_radix(digits, 16)) {
        (8, Ok(rgba)) => rgba.to_be_bytes(),
        (6, Ok(rgb)) => (rgb << 8 | 0xff).to_be_bytes(),
        _ => return Err(value.expected("a colour as RRGGBBAA or RRGGBB")),
    };
    Ok(unit_color(bytes))
}

/// The member called `key` or, in older files, `older_key`.
#[inline(always)]
fn require_either<'t>(object: Value<'t>, key: &str, older_key: &str) -> Result<Value<'t>> {
    object.get(older_key).map_or_else(|| object.require(key), Ok)
}
