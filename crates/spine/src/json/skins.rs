//! Skins and attachments in JSON.

use crate::tape::Value;
use glam::{Vec2, Vec4};
use marionet_core::{Error, Result};

use super::{Reader, color, require_either};
use crate::data::{
    Art, AttachmentKind, BoneId, Clipping, FromIndex, Influence, PathShape, PlaceholderId, Rectangle,
    Sequence, Skin, SkinId, SlotId, Vertices,
};
use crate::draft::{checked_sequence, mesh};
use crate::fault::{ensure, fault};
use crate::links::{SkinName, Source};
use crate::words::{ATTACHMENT_FORMS, AttachmentForm, FAMILIES};

impl<'t> Reader<'t> {
    pub(super) fn skins(&mut self, root: Value<'t>) -> Result<()> {
        match root.get("skins") {
            // Up to 3.7 a skin is only its attachments, filed under its name.
            Some(skins) if skins.is_object() => {
                for skin in skins.children() {
                    self.skin(skin.key(), Skin::default(), Some(skin))?;
                }
            }
            _ => {
                for skin in root.items_of("skins")? {
                    let name = skin.require("name")?.text()?;
                    self.skin(name, self.activated_by(skin)?, skin.get("attachments"))?;
                }
            }
        }
        self.draft.finish_skins()
    }

    /// A skin with only its lists of bones and constraints.
    fn activated_by(&self, skin: Value<'_>) -> Result<Skin> {
        let mut constraints = Vec::new();
        for &(group, family) in FAMILIES {
            for name in skin.items_of(group)? {
                constraints.push(self.find_constraint(family, name.text()?, name)?);
            }
        }
        Ok(Skin { bones: self.bones_of(skin)?, constraints, ..Skin::default() })
    }

    fn skin(&mut self, name: &'t str, skin: Skin, attachments: Option<Value<'t>>) -> Result<()> {
        let rig = &mut self.draft.rig;
        if name == "default" {
            rig.default_skin = Some(SkinId::new(rig.skins.len()));
        }
        rig.skins.push(Skin { name: name.into(), ..skin });
        self.skins.push(name);
        let Some(attachments) = attachments else { return Ok(()) };
        for entries in attachments.members()? {
            let slot = SlotId(self.slots.keyed(entries)?);
            for entry in entries.members()? {
                entry.check(self.attachment(slot, entry))?;
            }
        }
        Ok(())
    }

    fn attachment(&mut self, slot: SlotId, object: Value<'t>) -> Result<()> {
        object.members()?;
        let key = self.draft.placeholder(slot, object.key())?;
        let kind = match object.word_or("type", ATTACHMENT_FORMS, AttachmentForm::Region)? {
            AttachmentForm::Region => {
                AttachmentKind::Region { art: self.art(object)?, rectangle: rectangle(object)? }
            }
            AttachmentForm::Mesh if object.either("source", "parent").is_none() => self.mesh(object)?,
            AttachmentForm::Mesh | AttachmentForm::LinkedMesh => self.linked_mesh(key, slot, object)?,
            AttachmentForm::BoundingBox => AttachmentKind::BoundingBox(self.counted_vertices(object)?),
            AttachmentForm::Path => AttachmentKind::Path(self.path_shape(object)?),
            AttachmentForm::Point => AttachmentKind::Point {
                position: object.pair_or(["x", "y"], 0.0)?,
                rotation: object.number_or("rotation", 0.0)?,
            },
            AttachmentForm::Clipping => AttachmentKind::Clipping(Clipping {
                vertices: self.counted_vertices(object)?,
                end: object.get("end").map(|end| self.slot_named(end)).transpose()?,
                convex: object.flag_or("convex", false)?,
                inverse: object.flag_or("inverse", false)?,
            }),
        };
        self.draft.add_attachment(key, object.optional_text("name")?.unwrap_or(object.key()), kind)
    }

    fn art(&self, object: Value<'_>) -> Result<Art> {
        let sequence = object.get("sequence").map(|sequence| {
            let frames = Sequence {
                count: sequence.require("count")?.count()?,
                start: sequence.get("start").map_or(Ok(1), Value::integer)?,
                digits: sequence.count_or("digits", 0)?,
                setup: sequence.count_or("setup", 0)?,
            };
            sequence.check(checked_sequence(frames, self.draft.limits))
        });
        let tint = object.get("color").map_or(Ok(Vec4::ONE), color)?;
        Ok(Art::new(object.optional_text("path")?.map(Into::into), tint, sequence.transpose()?))
    }

    fn mesh(&self, object: Value<'_>) -> Result<AttachmentKind> {
        let uvs = object.require("uvs")?.numbers()?;
        ensure!(uvs.len().is_multiple_of(2), "\"uvs\" holds an odd count of numbers");
        let vertices = self.vertices(object, uvs.len() / 2)?;
        let numbers = object.require("triangles")?.numbers()?;
        let triangles: Vec<u32> = numbers.iter().map(|&number| number as u32).collect();
        let all_whole = numbers.iter().zip(&triangles).all(|(&number, &index)| index as f32 == number);
        ensure!(all_whole, "\"triangles\" must hold whole numbers, 0 or more");
        mesh(self.art(object)?, vertices, &uvs, &triangles)
    }

    fn linked_mesh(&mut self, key: PlaceholderId, slot: SlotId, object: Value<'_>) -> Result<AttachmentKind> {
        let source = Source {
            skin: object
                .optional_text("skin")?
                .map_or(SkinName::Default, |name| SkinName::Named(name.into())),
            slot: object.get("slot").map_or(Ok(slot), |slot| self.slot_named(slot))?,
            name: require_either(object, "source", "parent")?.text()?.into(),
            timelines: object.either("timelines", "deform").map_or(Ok(true), Value::flag)?,
        };
        self.draft.link(key, self.art(object)?, source)
    }

    fn path_shape(&self, object: Value<'_>) -> Result<PathShape> {
        let vertices = self.counted_vertices(object)?;
        let curves = vertices.count() / 3;
        let mut lengths = object.require("lengths")?.numbers()?.into_owned();
        ensure!(lengths.len() <= curves, "a path of {curves} points cannot have {} lengths", lengths.len());
        lengths.resize(curves, 0.0);
        Ok(PathShape {
            vertices,
            closed: object.flag_or("closed", false)?,
            constant_speed: object.flag_or("constantSpeed", true)?,
            lengths: lengths.into(),
        })
    }

    fn counted_vertices(&self, object: Value<'_>) -> Result<Vertices> {
        self.vertices(object, object.require("vertexCount")?.count()? as usize)
    }

    /// Only the length of the list tells plain vertices from weighted ones.
    fn vertices(&self, object: Value<'_>, count: usize) -> Result<Vertices> {
        let list = object.require("vertices")?;
        let numbers = list.numbers()?;
        if numbers.len() == count * 2 {
            Ok(Vertices::rigid(&numbers))
        } else {
            list.check(self.weighted(&numbers, count))
        }
    }

    fn weighted(&self, numbers: &[f32], count: usize) -> Result<Vertices> {
        let mismatch = || fault!("{} numbers do not make {count} vertices, plain or weighted", numbers.len());
        let bones = self.draft.rig.bones.len();
        let mut counts = Vec::with_capacity(count.min(numbers.len()));
        let mut influences = Vec::with_capacity(numbers.len() / 4);
        let mut rest = numbers;
        while let Some((&pulls, after)) = rest.split_first() {
            let whole = Some(pulls as usize).filter(|&whole| whole as f32 == pulls);
            let split = whole.and_then(|pulls| after.split_at_checked(pulls.saturating_mul(4)));
            let (vertex, after) = split.ok_or_else(mismatch)?;
            for &[bone, x, y, weight] in vertex.as_chunks().0 {
                let index = bone as usize;
                ensure!(
                    index < bones && index as f32 == bone,
                    "bone {bone} is out of range: there are {bones}"
                );
                influences.push(Influence { bone: BoneId::new(index), position: Vec2::new(x, y), weight });
            }
            counts.push(pulls as u32);
            rest = after;
        }
        if counts.len() != count {
            return Err(mismatch());
        }
        Vertices::weighted(&counts, &influences).map_err(Error::malformed)
    }
}

fn rectangle(object: Value<'_>) -> Result<Rectangle> {
    Ok(Rectangle {
        center: object.pair_or(["x", "y"], 0.0)?,
        rotation: object.number_or("rotation", 0.0)?,
        scale: object.pair_or(["scaleX", "scaleY"], 1.0)?,
        size: Vec2::new(object.require("width")?.number()?, object.require("height")?.number()?),
    })
}
