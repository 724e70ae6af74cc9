//! The binary export. It has no lengths to skip by, so every field is decoded in turn.

mod animations;
mod constraints;
mod cursor;
mod early;
mod keys;
mod layouts;
mod skins;

use std::borrow::Cow;

use glam::{Vec2, Vec4};
use marionet_core::{Result, text};

use crate::data::Version::{V3_1_5, V3_2, V3_3, V3_5, V3_6, V3_7, V3_8, V4_0, V4_2, V4_3};
use crate::data::{
    AnimationId, BoneData, BoneId, Cue, FromIndex, Inherit, Local, PlaceholderId, Pull, SlotData, SlotId,
    Version,
};
use crate::draft::{Draft, unit_color};
use crate::fault::{fault, within};
use crate::words::{BLENDS, Family, INHERITS, Words};
use cursor::{Cursor, in_range};
pub(crate) use layouts::read;

type Text<'a> = Cow<'a, str>;

struct Reader<'a> {
    input: Cursor<'a>,
    draft: Draft<'a>,
    /// Whether the file has the editor's own data, which is skipped.
    nonessential: bool,
    strings: Vec<Text<'a>>,
    /// For each of those, the placeholder that a key last named by it.
    keyed: Vec<Option<PlaceholderId>>,
    // Scratch space, kept between records.
    numbers: Vec<f32>,
    corners: Vec<u32>,
    pulls: Vec<Pull>,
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
        let (strings, keyed, numbers, corners, pulls) = Default::default();
        Self { input, draft, nonessential: false, strings, keyed, numbers, corners, pulls }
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
            self.keyed.resize(self.strings.len(), None);
        }
        let bones = self.count("bones", 27)?;
        self.draft.make_room::<BoneData>(bones)?;
        self.draft.rig.bones.reserve_exact(bones);
        for _ in 0..bones {
            let name = self.name()?;
            let bone = if self.since(V3_2) { self.bone(&name) } else { self.early_bone(&name) };
            self.draft.rig.bones.push(bone.map_err(within("bone", &name))?);
        }
        if self.since(V3_3) {
            self.slots()?;
            self.constraints()?;
        } else {
            self.constraints()?;
            self.slots()?;
        }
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
            let _hash = self.input.string_bytes()?;
        }
        let _version = self.input.string_bytes()?;
        // An empty skeleton's size is not a number, and nothing depends on it.
        let corner = if self.since(V3_8) { self.input.lenient_pair()? } else { Vec2::ZERO };
        self.draft.rig.stated_bounds = [corner, self.input.lenient_pair()?];
        self.draft.rig.reference_scale = self.input.float_if(self.since(V4_2), 100.0)?;
        self.nonessential = self.input.flag()?;
        if self.nonessential {
            self.draft.rig.fps = Some(self.input.float_if(self.since(V3_5), 0.0)?).filter(|&fps| fps > 0.0);
            let _images_folder = self.string_bytes()?;
            if self.since(V3_7) {
                let _audio_folder = self.input.string_bytes()?;
            }
        }
        Ok(())
    }

    fn parent(&mut self) -> Result<Option<BoneId>> {
        let earlier = self.draft.rig.bones.len();
        let parent = match earlier {
            _ if !self.since(V3_1_5) => self.input.varint()?.checked_sub(1),
            0 => None,
            _ => Some(self.input.varint()?),
        };
        if let Some(parent) = parent.filter(|&parent| parent as usize >= earlier) {
            return Err(fault!(
                "parent {parent} is not an earlier bone: it is out of range or makes a cycle"
            ));
        }
        Ok(parent.map(BoneId))
    }

    fn inherit(&mut self) -> Result<Inherit> {
        if self.since(V3_5) {
            return Ok(self.word("inherit mode", INHERITS)?.as_of(self.draft.version));
        }
        Ok(Inherit::of_flags(self.input.flag()?, self.input.flag()?))
    }

    fn bone(&mut self, name: &str) -> Result<BoneData> {
        let parent = self.parent()?;
        let [rotation, x, y, scale_x, scale_y, shear_x, shear_y] = self.input.floats()?;
        let (inherit, length) = if self.since(V4_3) {
            (self.inherit()?, self.input.float()?)
        } else {
            let length = self.input.float()?;
            (self.inherit()?, length)
        };
        let skin_required = self.since(V3_8) && self.input.flag()?;
        self.skip_editor_color()?;
        if self.nonessential && self.since(V4_2) {
            let _icon = self.input.string_bytes()?;
            let _icon_placement_and_visible = self.input.take(if self.since(V4_3) { 9 } else { 1 })?;
        }
        let (position, scale, shear) =
            (Vec2::new(x, y), Vec2::new(scale_x, scale_y), Vec2::new(shear_x, shear_y));
        let setup = Local { scale, shear, position, rotation, inherit };
        Ok(BoneData { name: name.into(), parent, length, setup, skin_required, flips: [false; 2] })
    }

    fn slots(&mut self) -> Result<()> {
        let count = self.count("slots", 8)?;
        self.draft.reserve_slots(count)?;
        for _ in 0..count {
            let name = self.name()?;
            self.slot(&name).map_err(within("slot", &name))?;
        }
        Ok(())
    }

    fn slot(&mut self, name: &str) -> Result<()> {
        let id = SlotId::new(self.draft.rig.slots.len());
        let (bone, color) = (self.bone_id()?, self.color()?);
        let dark = match if self.since(V3_6) { self.input.bytes()? } else { [0xff; 4] } {
            [0xff, 0xff, 0xff, 0xff] => None,
            [_, red, green, blue] => Some(unit_color([red, green, blue, 0]).truncate()),
        };
        let attachment = self.placeholder(id)?;
        let blend = self.word("blend mode", BLENDS)?;
        if self.nonessential && self.since(V4_2) {
            let _visible = self.input.flag()?;
        }
        self.draft.rig.slots.push(SlotData { name: name.into(), bone, color, dark, attachment, blend });
        Ok(())
    }

    fn event(&mut self) -> Result<Cue> {
        let name = if self.since(V4_2) { self.name()? } else { self.named_reference()? };
        self.draft.meter.expand(1, size_of::<Cue>() + name.len())?;
        let (int, float) = (self.input.zigzag()?, self.input.float()?);
        let string = self.string()?.unwrap_or_default();
        let audio = if self.since(V3_7) { self.string()? } else { None };
        let [volume, balance] = if audio.is_some() { self.input.floats()? } else { [1.0, 0.0] };
        let audio = audio.map(Into::into);
        Ok(Cue { name: name.into(), time: 0.0, int, float, string: string.into(), audio, volume, balance })
    }

    /// The length of a list whose items take at least `item_bytes` each.
    #[inline(always)]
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
        self.draft.meter.take(count, size_of::<T>())?;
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

    #[inline]
    fn string_bytes(&mut self) -> Result<Option<&'a [u8]>> {
        if self.since(V3_1_5) { self.input.string_bytes() } else { self.input.counted_characters() }
    }

    /// `None` for null.
    #[inline]
    fn string(&mut self) -> Result<Option<Text<'a>>> {
        let Some(bytes) = self.string_bytes()? else { return Ok(None) };
        let (text, is_damaged) = text::decode_lossy(bytes);
        if is_damaged {
            self.draft.meter.take(1, text.len())?;
            self.draft.warn(format_args!("the text {text:?} is not UTF-8, so it may match no name"));
        }
        Ok(Some(text))
    }

    #[inline]
    fn name(&mut self) -> Result<Text<'a>> {
        self.string()?.ok_or_else(|| fault!("a name is missing"))
    }

    /// A string that from 3.8 is stored once, in the table.
    #[inline(always)]
    fn reference(&mut self) -> Result<Option<Text<'a>>> {
        if !self.since(V3_8) {
            return self.string();
        }
        let Some(index) = self.input.varint()?.checked_sub(1) else { return Ok(None) };
        let text = &self.strings[in_range(index as usize, "string", self.strings.len())?];
        self.draft.meter.expand(1, text.len())?;
        Ok(Some(text.clone()))
    }

    /// A reference to one of `slot`'s attachments, or to none.
    #[inline(always)]
    fn placeholder(&mut self, slot: SlotId) -> Result<Option<PlaceholderId>> {
        let mut after = self.input.clone();
        let string = after.varint().unwrap_or(0).wrapping_sub(1) as usize;
        if let Some(&Some(known)) = self.keyed.get(string)
            && self.draft.rig.placeholders[known.index()].slot == slot
        {
            self.input = after;
            return Ok(Some(known));
        }
        let found = self.reference()?.map(|name| self.draft.placeholder(slot, &name)).transpose()?;
        if let Some(keyed) = self.keyed.get_mut(string) {
            *keyed = found;
        }
        Ok(found)
    }

    #[inline(always)]
    fn named_reference(&mut self) -> Result<Text<'a>> {
        self.reference()?.ok_or_else(|| fault!("a name is missing"))
    }

    #[inline(always)]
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
