//! Skins and attachments in binary files. Up to 4.1 every field is stored; from 4.2 flags say which are.

use glam::{Vec2, Vec4};
use marionet_core::{Error, Result};

use super::{Flags, Reader, meaning};
use crate::data::Version::{V3_3, V3_8, V4_1, V4_2, V4_3};
use crate::data::{
    Art, AttachmentData, AttachmentKind, BoneId, Clipping, ConstraintId, FromIndex, Influence, Name,
    PathShape, PlaceholderId, Rectangle, Sequence, Skin, SkinId, SlotId, Term, Vertices,
};
use crate::draft::{checked_sequence, mesh};
use crate::fault::{ensure, fault, within};
use crate::links::{SkinName, Source};
use crate::words::{ATTACHMENT_FORMS, AttachmentForm};

impl Reader<'_> {
    pub(super) fn skins(&mut self) -> Result<()> {
        // A guess that spares most of the growing.
        let likely = self.strings.len().max(self.draft.rig.slots.len()).min(1024);
        self.draft.make_room::<AttachmentData>(likely)?;
        self.draft.rig.attachments.reserve(likely + likely / 2);
        // An empty default skin is no skin, and takes no number.
        let slots = self.count("slots in a skin", 2)?;
        if slots > 0 {
            self.draft.rig.default_skin = Some(SkinId(0));
            self.draft.add_skin(Skin { name: "default".into(), ..Skin::default() })?;
            self.skin_entries(slots).map_err(within("skin", "default"))?;
        }
        for _ in 0..self.count("skins", 2)? {
            let name = if self.since(V4_2) { self.name()? } else { self.named_reference()? };
            self.named_skin(&name).map_err(within("skin", &name))?;
        }
        self.draft.finish_skins()
    }

    fn named_skin(&mut self, name: &str) -> Result<()> {
        let mut skin = Skin { name: name.into(), ..Skin::default() };
        if self.since(V4_2) {
            self.skip_editor_color()?;
        }
        if self.since(V3_8) {
            skin.bones = self.bone_ids()?;
        }
        if self.since(V4_3) {
            for _ in 0..self.count("constraints", 1)? {
                let index = self.input.index("constraint", self.draft.rig.constraints.len())?;
                skin.constraints.push(ConstraintId::new(index));
            }
        } else if self.since(V3_8) {
            for family in self.listed_families() {
                for _ in 0..self.count("constraints", 1)? {
                    let number = self.input.varint()?;
                    skin.constraints.push(self.constraint_id(family, number)?);
                }
            }
        }
        self.draft.meter.take(skin.constraints.capacity(), size_of::<ConstraintId>())?;
        self.draft.add_skin(skin)?;
        let slots = self.count("slots in a skin", 2)?;
        self.skin_entries(slots)
    }

    fn skin_entries(&mut self, slots: usize) -> Result<()> {
        for _ in 0..slots {
            let slot = self.slot_id()?;
            for _ in 0..self.count("attachments", 3)? {
                let key_name = self.named_reference()?;
                self.attachment(slot, &key_name).map_err(within("attachment", &key_name))?;
            }
        }
        Ok(())
    }

    fn attachment(&mut self, slot: SlotId, key_name: &str) -> Result<()> {
        let key = self.draft.placeholder(slot, key_name)?;
        if !self.since(V3_3) {
            let (name, kind) = (self.string()?, self.early_attachment(key, slot)?);
            return self.draft.add_attachment(key, name.as_deref().unwrap_or(key_name), kind);
        }
        let (name, form, flags) = if self.since(V4_2) {
            let flags = self.flags()?;
            (if flags.has(0x08) { self.reference()? } else { None }, flags.field(0, 3), Some(flags))
        } else {
            (self.reference()?, usize::from(self.input.byte()?), None)
        };
        let form = meaning("attachment type", ATTACHMENT_FORMS, form)?;
        let kind = match (form, flags) {
            (AttachmentForm::Region, _) => self.region(flags)?,
            (AttachmentForm::Mesh, Some(flags)) => self.flagged_mesh(flags)?,
            (AttachmentForm::Mesh, None) => self.plain_mesh()?,
            (AttachmentForm::LinkedMesh, _) => self.linked_mesh(key, slot, flags)?,
            (AttachmentForm::BoundingBox, _) => {
                AttachmentKind::BoundingBox(self.counted_vertices(flags, 0x10)?)
            }
            (AttachmentForm::Path, _) => AttachmentKind::Path(self.path_shape(flags)?),
            (AttachmentForm::Point, _) => {
                let [rotation, x, y] = self.input.floats()?;
                AttachmentKind::Point { position: Vec2::new(x, y), rotation }
            }
            (AttachmentForm::Clipping, _) => {
                let (end, vertices) = (self.clip_end(key)?, self.counted_vertices(flags, 0x10)?);
                let has = |mask| self.since(V4_3) && flags.is_some_and(|flags| flags.has(mask));
                AttachmentKind::Clipping(Clipping { vertices, end, convex: has(0x20), inverse: has(0x40) })
            }
        };
        match form {
            AttachmentForm::Region => {}
            AttachmentForm::Mesh | AttachmentForm::LinkedMesh => self.skip_editor_size()?,
            _ => self.skip_editor_color()?,
        }
        self.draft.add_attachment(key, name.as_deref().unwrap_or(key_name), kind)
    }

    pub(super) fn skip_editor_size(&mut self) -> Result<()> {
        self.input.take(if self.nonessential { 8 } else { 0 }).map(drop)
    }

    fn clip_end(&mut self, clip: PlaceholderId) -> Result<Option<SlotId>> {
        let number = self.input.varint()?;
        let end = Some(SlotId(number)).filter(|end| end.index() < self.draft.rig.slots.len());
        if end.is_none() {
            self.draft.warn_of_endless_clip(clip, &number.cast_signed());
        }
        Ok(end)
    }

    /// A bit of `flags`, or before there were flags, a byte of its own.
    fn switch(&mut self, flags: Option<Flags>, mask: u8) -> Result<bool> {
        flags.map_or_else(|| self.input.flag(), |flags| Ok(flags.has(mask)))
    }

    pub(super) fn region_path(&mut self) -> Result<Option<Name>> {
        Ok(self.reference()?.map(Into::into))
    }

    #[inline(always)]
    fn sequence(&mut self, flags: Option<Flags>) -> Result<Option<Sequence>> {
        if !(self.since(V4_1) && self.switch(flags, 0x40)?) {
            return Ok(None);
        }
        let input = &mut self.input;
        let (count, start) = (input.varint()?, input.varint()?.cast_signed());
        let sequence = Sequence { count, start, digits: input.varint()?, setup: input.varint()? };
        checked_sequence(sequence, self.draft.limits).map(Some)
    }

    #[inline(always)]
    fn flagged_art(&mut self, flags: Flags) -> Result<Art> {
        let path = if flags.has(0x10) { self.region_path()? } else { None };
        let color = if flags.has(0x20) { self.color()? } else { Vec4::ONE };
        Ok(Art::new(path, color, self.sequence(Some(flags))?))
    }

    #[inline(always)]
    fn rectangle(&mut self, has_rotation: bool) -> Result<Rectangle> {
        let rotation = self.input.float_if(has_rotation, 0.0)?;
        let [x, y, scale_x, scale_y, width, height] = self.input.floats()?;
        let (center, scale) = (Vec2::new(x, y), Vec2::new(scale_x, scale_y));
        Ok(Rectangle { center, rotation, scale, size: Vec2::new(width, height) })
    }

    #[inline(always)]
    pub(super) fn region(&mut self, flags: Option<Flags>) -> Result<AttachmentKind> {
        let (art, rectangle) = if let Some(flags) = flags {
            (self.flagged_art(flags)?, self.rectangle(flags.has(0x80))?)
        } else {
            let (path, rectangle) = (self.region_path()?, self.rectangle(true)?);
            (Art::new(path, self.color()?, self.sequence(None)?), rectangle)
        };
        Ok(AttachmentKind::Region { art, rectangle })
    }

    pub(super) fn short_triangles(&mut self) -> Result<Vec<u32>> {
        let indices = self.count("triangle corners", 2)?;
        let (shorts, _) = self.input.take(indices * 2)?.as_chunks();
        Ok(shorts.iter().map(|&short| u32::from(u16::from_be_bytes(short))).collect())
    }

    fn plain_mesh(&mut self) -> Result<AttachmentKind> {
        let (path, color, count) = (self.region_path()?, self.color()?, self.count("vertices", 8)?);
        let mut uvs = Vec::new();
        self.input.floats_into(count * 2, &mut uvs)?;
        let (triangles, weighted) = (self.short_triangles()?, self.input.flag()?);
        let vertices = self.vertices(count, weighted)?;
        let _hull = self.input.varint()?;
        let art = Art::new(path, color, self.sequence(None)?);
        if self.nonessential {
            let edges = self.count("edges", 2)?;
            self.input.take(edges * 2)?;
        }
        mesh(art, vertices, &uvs, &triangles)
    }

    fn flagged_mesh(&mut self, flags: Flags) -> Result<AttachmentKind> {
        let (art, hull, count) = (self.flagged_art(flags)?, self.input.varint()?, self.count("vertices", 8)?);
        let vertices = self.vertices(count, flags.has(0x80))?;
        self.input.floats_into(count * 2, &mut self.numbers)?;
        // Euler's formula gives the number of triangles, so the file does not.
        let triangle_count = (2 * count).checked_sub((hull as usize).saturating_add(2));
        let corners =
            3 * triangle_count.ok_or_else(|| fault!("{count} vertices cannot have a hull of {hull}"))?;
        self.draft.meter.take(corners, size_of::<u32>())?;
        self.corners.resize(corners, 0);
        self.input.varints_into(&mut self.corners)?;
        // The slots of linked meshes that follow this one are worked out from the links themselves.
        for (what, present) in [("timeline slots", self.since(V4_3)), ("edges", self.nonessential)] {
            let count = if present { self.count(what, 1)? } else { 0 };
            self.input.skip_varints(count)?;
        }
        mesh(art, vertices, &self.numbers, &self.corners)
    }

    pub(super) fn linked_mesh(
        &mut self,
        key: PlaceholderId,
        slot: SlotId,
        flags: Option<Flags>,
    ) -> Result<AttachmentKind> {
        let (art, source) = if let Some(flags) = flags {
            let art = self.flagged_art(flags)?;
            let slot = if self.since(V4_3) { self.slot_id()? } else { slot };
            let skin = SkinName::Numbered(self.input.varint()? as usize);
            (art, Source { skin, slot, name: self.named_reference()?.into(), timelines: flags.has(0x80) })
        } else {
            let (path, color) = (self.region_path()?, self.color()?);
            let skin = self.reference()?.map_or(SkinName::Default, |name| SkinName::Named(name.into()));
            let source =
                Source { skin, slot, name: self.named_reference()?.into(), timelines: self.input.flag()? };
            (Art::new(path, color, self.sequence(None)?), source)
        };
        self.draft.link(key, art, source)
    }

    fn path_shape(&mut self, flags: Option<Flags>) -> Result<PathShape> {
        let (closed, constant_speed) = (self.switch(flags, 0x10)?, self.switch(flags, 0x20)?);
        let vertices = self.counted_vertices(flags, 0x40)?;
        self.input.floats_into(vertices.count() / 3, &mut self.numbers)?;
        Ok(PathShape { vertices, closed, constant_speed, lengths: self.numbers.as_slice().into() })
    }

    fn counted_vertices(&mut self, flags: Option<Flags>, weighted_mask: u8) -> Result<Vertices> {
        let count = self.count("vertices", 1)?;
        let weighted = self.switch(flags, weighted_mask)?;
        self.vertices(count, weighted)
    }

    #[inline(never)]
    pub(super) fn vertices(&mut self, count: usize, weighted: bool) -> Result<Vertices> {
        if !weighted {
            self.input.floats_into(count * 2, &mut self.numbers)?;
            return self.draft.rigid(&self.numbers);
        }
        let stated_total = if self.since(V4_3) { Some(self.input.varint()? as usize) } else { None };
        // A cursor and a list of its own stay in registers.
        let (mut input, bones) = (self.input.clone(), self.draft.rig.bones.len());
        let (mut pulls, meter) = (std::mem::take(&mut self.pulls), &mut self.draft.meter);
        meter.take(count, size_of::<Term>() / 4)?;
        pulls.clear();
        let outcome = (0..count as u32).try_for_each(|vertex| {
            let influences = input.count("bone weights", 13)?;
            meter.take(influences, Vertices::BYTES_FOR_A_PULL)?;
            for _ in 0..influences {
                let (bone, [x, y, weight]) = (BoneId::new(input.index("bone", bones)?), input.floats()?);
                pulls.push((vertex, Influence { bone, position: Vec2::new(x, y), weight }));
            }
            Ok::<_, Error>(())
        });
        self.input = input;
        outcome?;
        let total = count + pulls.len();
        ensure!(
            stated_total.is_none_or(|stated| stated == total),
            "the bone weights do not add up to their total"
        );
        self.pulls = pulls;
        Ok(Vertices::pulled(count, self.pulls.as_slice().into()))
    }
}
