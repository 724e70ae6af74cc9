//! The records that binary files up to 3.2 lay out in ways of their own.

use glam::Vec2;
use marionet_core::Result;

use super::{Reader, in_range};
use crate::data::Version::{V2_1, V3_1_0, V3_1_5, V3_2};
use crate::data::{
    Art, AttachmentKind, BoneChannels, BoneData, BoneId, ColorChannels, ConstraintKind, Inherit, Local,
    OrderKey, PlaceholderId, Rectangle, SlotId, Target, Transform, Vertices,
};
use crate::draft::{mesh, whole_number};
use crate::fault::{ensure, fault};

impl Reader<'_> {
    /// Up to 3.1.
    pub(super) fn early_bone(&mut self, name: &str) -> Result<BoneData> {
        let (parent, [x, y, scale_x, scale_y, rotation, length]) = (self.parent()?, self.input.floats()?);
        let flips =
            if self.draft.version == V2_1 { [self.input.flag()?, self.input.flag()?] } else { [false; 2] };
        let (takes_scale, takes_rotation) = (self.input.flag()?, self.input.flag()?);
        self.skip_editor_color()?;
        let setup = Local {
            scale: Vec2::new(scale_x, scale_y),
            shear: Vec2::ZERO,
            position: Vec2::new(x, y),
            rotation,
            inherit: Inherit::of_flags(takes_rotation, takes_scale),
        };
        Ok(BoneData { name: name.into(), parent, length, setup, skin_required: false, flips })
    }

    /// The transform constraint of 3.0 and 3.1.
    pub(super) fn translating_constraint(&mut self) -> Result<ConstraintKind> {
        let (bone, target, [mix, x, y]) = (self.bone_id()?, self.bone_id()?, self.input.floats()?);
        Ok(ConstraintKind::Transform(Transform {
            bones: [bone].into(),
            target,
            offsets: [0.0, x, y, 0.0, 0.0, 0.0],
            mixes: [0.0, mix, mix, 0.0, 0.0, 0.0],
            local: false,
            relative: false,
        }))
    }

    pub(super) fn early_attachment(&mut self, key: PlaceholderId, slot: SlotId) -> Result<AttachmentKind> {
        let types = if self.since(V3_1_0) { 6 } else { 4 };
        let kind = match in_range(self.input.byte()?.into(), "attachment type", types)? {
            0 if self.since(V3_2) => return self.region(None),
            0 => return self.early_region(),
            1 => {
                let count = self.point_count()?;
                return self.vertices(count, false).map(AttachmentKind::BoundingBox);
            }
            2 => self.early_mesh(false)?,
            3 => self.early_mesh(true)?,
            _ => self.linked_mesh(key, slot, None)?,
        };
        self.skip_editor_size().map(|()| kind)
    }

    fn early_region(&mut self) -> Result<AttachmentKind> {
        let (path, [x, y, scale_x, scale_y, rotation, width, height]) =
            (self.region_path()?, self.input.floats()?);
        let (center, scale, size) = (Vec2::new(x, y), Vec2::new(scale_x, scale_y), Vec2::new(width, height));
        let rectangle = Rectangle { center, rotation, scale, size };
        Ok(AttachmentKind::Region { art: Art::new(path, self.color()?, None), rectangle })
    }

    /// The length of a list of points, which before 3.1.05 counts their numbers.
    fn point_count(&mut self) -> Result<usize> {
        if self.since(V3_1_5) {
            return self.count("vertices", 8);
        }
        let numbers = self.count("coordinates", 4)?;
        ensure!(numbers.is_multiple_of(2), "{numbers} coordinates do not make whole points");
        Ok(numbers / 2)
    }

    fn early_mesh(&mut self, weighted: bool) -> Result<AttachmentKind> {
        let path = self.region_path()?;
        let leading_color = self.since(V3_1_0).then(|| self.color()).transpose()?;
        let (count, mut uvs) = (self.point_count()?, Vec::new());
        self.input.floats_into(count * 2, &mut uvs)?;
        let (triangles, vertices) = (self.short_triangles()?, self.early_vertices(count, weighted)?);
        let color = leading_color.map_or_else(|| self.color(), Ok)?;
        let _hull = self.input.varint()?;
        let edges = if self.nonessential { self.count("edges", 1)? } else { 0 };
        if self.since(V3_1_5) {
            self.input.take(edges * 2)?;
        } else {
            self.input.skip_varints(edges)?;
        }
        mesh(Art::new(path, color, None), vertices, &uvs, &triangles)
    }

    /// Weighted vertices are JSON's list, with its counts and bones as floats too.
    fn early_vertices(&mut self, count: usize, weighted: bool) -> Result<Vertices> {
        let numbers = match weighted {
            _ if !self.since(V3_1_5) => self.count("coordinates", 4)?,
            true => self.weighted_length(count)?,
            false => count * 2,
        };
        self.input.floats_into(numbers, &mut self.numbers)?;
        if weighted {
            return self.draft.weighted(&self.numbers, count);
        }
        ensure!(numbers == count * 2, "{numbers} coordinates do not make {count} vertices");
        self.draft.rigid(&self.numbers)
    }

    /// How many floats the next `count` weighted vertices take.
    fn weighted_length(&self, count: usize) -> Result<usize> {
        let mut ahead = self.input.clone();
        for _ in 0..count {
            let stated = ahead.float()?;
            let influences =
                whole_number(stated).ok_or_else(|| fault!("a vertex cannot have {stated} bones"))?;
            ahead.take(influences * 16)?;
        }
        Ok((self.input.remaining() - ahead.remaining()) / 4)
    }

    /// `None` keys the attachment. The numbers go on from those of bone timelines.
    pub(super) fn early_slot_kind(&mut self) -> Result<Option<ColorChannels>> {
        match (self.input.byte()?, self.since(V3_2)) {
            (3, false) | (4, true) => Ok(None),
            (4, false) | (5, true) => Ok(Some(ColorChannels::Rgba)),
            (other, _) => Err(fault!("there is no slot timeline type {other}")),
        }
    }

    /// Up to 3.1.
    pub(super) fn early_bone_timeline(&mut self, bone: BoneId) -> Result<()> {
        let channels = match self.input.byte()? {
            0 => BoneChannels::Scale,
            1 => BoneChannels::Rotate,
            2 => BoneChannels::Translate,
            flip @ (5 | 6) if self.draft.version == V2_1 => {
                let keys = self.stepped_keys(|this, _| this.input.flag())?;
                return self.draft.add_timeline(Target::Flip(bone, flip - 5, keys));
            }
            other => return Err(fault!("there is no bone timeline type {other}")),
        };
        self.numeric_timeline(Target::Bone(bone, channels))
    }

    /// Before 3.1.05 a key's time comes last.
    pub(super) fn early_order_keys(&mut self, slots: &[SlotId]) -> Result<Box<[OrderKey]>> {
        let count = self.start_keys(0)?;
        self.draft.meter.take(count, size_of::<OrderKey>())?;
        let keys = (0..count).map(|_| {
            let key = self.order_key(slots)?;
            self.draft.animation.push(self.input.float()?, &[]);
            Ok(key)
        });
        keys.collect()
    }
}
