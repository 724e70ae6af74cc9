//! The binary export. It has no lengths to skip by, so every field is decoded in turn.

mod animations;
mod constraints;
mod cursor;
mod keys;
mod skins;

use std::borrow::Cow;

use glam::{Vec2, Vec4};
use marionet_core::{Error, Limits, Result};

use crate::data::Version::{V3_7, V3_8, V4_0, V4_2, V4_3};
use crate::data::{
    AnimationId, BoneData, BoneId, Cue, FromIndex, Influence, Local, RigData, SlotData, SlotId, Version,
};
use crate::detect::{NO_VERSION, blame_beta, supported_version};
use crate::draft::{Draft, unit_color};
use crate::fault::{fault, within};
use crate::words::{BLENDS, Family, INHERITS, Words};
use cursor::{Cursor, in_range};

pub(crate) fn read(bytes: &[u8], version_text: &str, limits: &Limits) -> Result<RigData> {
    if version_text == NO_VERSION {
        return Err(Error::unsupported(format!(
            "Spine {NO_VERSION} is a development build, whose format is unknown"
        ))
        .with_help("export it from a release of Spine 3.6 to 4.3"));
    }
    let draft = Draft::new(version_text, supported_version(version_text)?, limits);
    let mut reader = Reader::new(Cursor::new(bytes), draft);
    let outcome = reader.document();
    let remaining = reader.input.remaining();
    outcome
        .map_err(|error| blame_beta(error.at(format!("byte {}", bytes.len() - remaining)), version_text))?;
    if remaining > 0 {
        reader.draft.warn(format!("{remaining} bytes after the last animation are ignored"));
    }
    Ok(reader.draft.rig)
}

type Text<'a> = Cow<'a, str>;

struct Reader<'a> {
    input: Cursor<'a>,
    draft: Draft<'a>,
    /// Whether the file has the editor's own data, which is skipped.
    nonessential: bool,
    strings: Vec<Text<'a>>,
    // Scratch space, kept between records.
    numbers: Vec<f32>,
    counts: Vec<u32>,
    influences: Vec<Influence>,
}

/// A byte of flags.
#[derive(Clone, Copy)]
struct Flags(u8);

impl Flags {
    fn has(self, mask: u8) -> bool {
        self.0 & mask != 0
    }

    /// The number held in `width` bits from bit `lowest` up.
    fn field(self, lowest: u8, width: u8) -> usize {
        usize::from(self.0 >> lowest) & ((1 << width) - 1)
    }
}

/// What the stored `number` stands for.
fn meaning<T: Copy>(what: &str, words: Words<T>, number: usize) -> Result<T> {
    Ok(words[in_range(number, what, words.len())?].1)
}

impl<'a> Reader<'a> {
    fn new(input: Cursor<'a>, draft: Draft<'a>) -> Self {
        let (strings, numbers, counts, influences) = Default::default();
        Self { input, draft, nonessential: false, strings, numbers, counts, influences }
    }

    /// Whether the file is of `version` or a later one.
    #[inline]
    fn since(&self, version: Version) -> bool {
        self.draft.version >= version
    }

    fn document(&mut self) -> Result<()> {
        self.header()?;
        if self.since(V3_8) {
            self.strings = self.list("strings", 1, Self::name)?;
        }
        let bones = self.count("bones", 34)?;
        self.draft.rig.bones.reserve_exact(bones);
        for _ in 0..bones {
            let name = self.name()?;
            self.bone(&name).map_err(within("bone", &name))?;
        }
        let slots = self.count("slots", 12)?;
        self.draft.rig.slots.reserve_exact(slots);
        for _ in 0..slots {
            let name = self.name()?;
            self.slot(&name).map_err(within("slot", &name))?;
        }
        self.constraints()?;
        self.skins()?;
        self.draft.rig.events = self.list("events", 7, Self::event)?;
        self.animations()?;
        for position in 0..self.draft.family(Family::Slider).len() {
            let animation = self.input.index("a slider's animation", self.draft.rig.animations.len())?;
            self.draft.set_slider_animation(
                self.draft.family(Family::Slider)[position],
                AnimationId::new(animation),
            );
        }
        Ok(())
    }

    fn header(&mut self) -> Result<()> {
        if self.since(V4_0) {
            let _hash = self.input.take(8)?;
        } else {
            let _hash = self.input.string()?;
        }
        let _version = self.input.string()?;
        // An empty skeleton's size is not a number, and nothing depends on it.
        let corner = if self.since(V3_8) { self.input.lenient_pair()? } else { Vec2::ZERO };
        self.draft.rig.stated_bounds = [corner, self.input.lenient_pair()?];
        self.draft.rig.reference_scale = self.input.float_if(self.since(V4_2), 100.0)?;
        self.nonessential = self.input.flag()?;
        if self.nonessential {
            self.draft.rig.fps = Some(self.input.float()?).filter(|&fps| fps > 0.0);
            let _images_folder = self.input.string()?;
            if self.since(V3_7) {
                let _audio_folder = self.input.string()?;
            }
        }
        Ok(())
    }

    fn bone(&mut self, name: &str) -> Result<()> {
        let earlier = self.draft.rig.bones.len();
        let parent = if earlier == 0 { None } else { Some(self.input.varint()?) };
        if let Some(parent) = parent.filter(|&parent| parent as usize >= earlier) {
            return Err(fault!(
                "parent {parent} is not an earlier bone: it is out of range or makes a cycle"
            ));
        }
        let [rotation, x, y, scale_x, scale_y, shear_x, shear_y] = self.input.floats()?;
        let (inherit, length) = if self.since(V4_3) {
            (self.word("inherit mode", INHERITS)?, self.input.float()?)
        } else {
            let length = self.input.float()?;
            (self.word("inherit mode", INHERITS)?, length)
        };
        let skin_required = self.since(V3_8) && self.input.flag()?;
        self.skip_editor_color()?;
        if self.nonessential && self.since(V4_2) {
            let _icon = self.input.string()?;
            let _icon_placement_and_visible = self.input.take(if self.since(V4_3) { 9 } else { 1 })?;
        }
        let (position, scale, shear) =
            (Vec2::new(x, y), Vec2::new(scale_x, scale_y), Vec2::new(shear_x, shear_y));
        let setup = Local { scale, shear, position, rotation, inherit };
        self.draft.rig.bones.push(BoneData {
            name: name.into(),
            parent: parent.map(BoneId),
            length,
            setup,
            skin_required,
        });
        Ok(())
    }

    fn slot(&mut self, name: &str) -> Result<()> {
        let id = SlotId::new(self.draft.rig.slots.len());
        let (bone, color) = (self.bone_id()?, self.color()?);
        let dark = match self.input.bytes()? {
            [0xff, 0xff, 0xff, 0xff] => None,
            [_, red, green, blue] => Some(unit_color([red, green, blue, 0]).truncate()),
        };
        let attachment = self.reference()?.map(|key| self.draft.placeholder(id, &key)).transpose()?;
        let blend = self.word("blend mode", BLENDS)?;
        if self.nonessential && self.since(V4_2) {
            let _visible = self.input.flag()?;
        }
        self.draft.rig.slots.push(SlotData { name: name.into(), bone, color, dark, attachment, blend });
        Ok(())
    }

    fn event(&mut self) -> Result<Cue> {
        let name = if self.since(V4_2) { self.name()? } else { self.named_reference()? };
        self.draft.expand(1, name.len())?;
        let (int, float) = (self.input.zigzag()?, self.input.float()?);
        let string = self.input.string()?.unwrap_or_default();
        let audio = if self.since(V3_7) { self.input.string()? } else { None };
        let [volume, balance] = if audio.is_some() { self.input.floats()? } else { [1.0, 0.0] };
        let audio = audio.map(Into::into);
        Ok(Cue { name: name.into(), time: 0.0, int, float, string: string.into(), audio, volume, balance })
    }

    /// The length of a list whose items take at least `item_bytes` each.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn count(&mut self, what: &str, item_bytes: usize) -> Result<usize> {
        let count = self.input.count(what, item_bytes)?;
        self.draft.limits.check_count(what, count).map(|()| count)
    }

    fn list<T>(
        &mut self,
        what: &str,
        item_bytes: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.count(what, item_bytes)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    #[inline]
    fn word<T: Copy>(&mut self, what: &str, words: Words<T>) -> Result<T> {
        meaning(what, words, usize::from(self.input.byte()?))
    }

    fn flags(&mut self) -> Result<Flags> {
        self.input.byte().map(Flags)
    }

    fn name(&mut self) -> Result<Text<'a>> {
        self.input.string()?.ok_or_else(|| fault!("a name is missing"))
    }

    /// A string that from 3.8 is stored once, in the table.
    fn reference(&mut self) -> Result<Option<Text<'a>>> {
        if !self.since(V3_8) {
            return self.input.string();
        }
        let Some(index) = self.input.varint()?.checked_sub(1) else { return Ok(None) };
        let text = &self.strings[in_range(index as usize, "string", self.strings.len())?];
        self.draft.expand(1, text.len())?;
        Ok(Some(text.clone()))
    }

    fn named_reference(&mut self) -> Result<Text<'a>> {
        self.reference()?.ok_or_else(|| fault!("a name is missing"))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn bone_id(&mut self) -> Result<BoneId> {
        self.input.index("bone", self.draft.rig.bones.len()).map(BoneId::new)
    }

    fn bone_ids(&mut self) -> Result<Vec<BoneId>> {
        self.list("bones", 1, Self::bone_id)
    }

    fn slot_id(&mut self) -> Result<SlotId> {
        self.input.index("slot", self.draft.rig.slots.len()).map(SlotId::new)
    }

    fn color(&mut self) -> Result<Vec4> {
        self.input.bytes().map(unit_color)
    }

    fn skip_editor_color(&mut self) -> Result<()> {
        self.input.take(if self.nonessential { 4 } else { 0 }).map(drop)
    }
}
