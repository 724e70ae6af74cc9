//! Skins and attachments in JSON.

use crate::tape::Value;
use glam::{Vec2, Vec4};
use marionet_core::Result;

use super::{Names, Reader, color, require_either};
use crate::data::{
    Art, AttachmentKind, BoneId, Clipping, FromIndex, PathShape, PlaceholderId, Rectangle, Sequence, Skin,
    SkinId, SlotId, Vertices,
};
use crate::draft::{Draft, checked_sequence, mesh, whole_number};
use crate::fault::ensure;
use crate::links::{SkinName, Source};
use crate::words::{ATTACHMENT_FORMS, AttachmentForm, EARLY_MESH_FORMS, FAMILIES};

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
                    let lists = self.activated_by(skin, name)?;
                    self.skin(name, lists, skin.get("attachments"))?;
                }
            }
        }
        self.draft.finish_skins()
    }

    /// A skin with only its lists of bones and constraints.
    fn activated_by(&mut self, skin: Value<'_>, name: &str) -> Result<Skin> {
        let bones = listed(&mut self.draft, name, skin.items_of("bones")?, &self.bones)?;
        let mut constraints = Vec::new();
        for &(group, family) in FAMILIES {
            let positions =
                listed(&mut self.draft, name, skin.items_of(group)?, &self.constraints[family as usize])?;
            constraints
                .extend(positions.into_iter().map(|position| self.draft.family(family)[position as usize]));
        }
        Ok(Skin { bones: bones.into_iter().map(BoneId).collect(), constraints, ..Skin::default() })
    }

    fn skin(&mut self, name: &'t str, skin: Skin, attachments: Option<Value<'t>>) -> Result<()> {
        let rig = &mut self.draft.rig;
        if name == "default" {
            rig.default_skin = Some(SkinId::new(rig.skins.len()));
        }
        self.draft.add_skin(Skin { name: name.into(), ..skin })?;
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
        let kind = match self.form(object)? {
            AttachmentForm::Region => {
                AttachmentKind::Region { art: self.art(object)?, rectangle: rectangle(object)? }
            }
            AttachmentForm::Mesh if object.either("source", "parent").is_none() => self.mesh(object)?,
            AttachmentForm::Mesh | AttachmentForm::LinkedMesh => self.linked_mesh(key, slot, object)?,
            AttachmentForm::BoundingBox if self.is_early() && object.get("vertexCount").is_none() => {
                AttachmentKind::BoundingBox(self.draft.rigid(&object.require("vertices")?.numbers()?)?)
            }
            AttachmentForm::BoundingBox => AttachmentKind::BoundingBox(self.counted_vertices(object)?),
            AttachmentForm::Path => AttachmentKind::Path(self.path_shape(object)?),
            AttachmentForm::Point => AttachmentKind::Point {
                position: object.pair_or(["x", "y"], 0.0)?,
                rotation: object.number_or("rotation", 0.0)?,
            },
            AttachmentForm::Clipping => AttachmentKind::Clipping(Clipping {
                vertices: self.counted_vertices(object)?,
                end: object.optional_text("end")?.and_then(|end| self.clip_end(key, end)),
                convex: object.flag_or("convex", false)?,
                inverse: object.flag_or("inverse", false)?,
            }),
        };
        self.draft.add_attachment(key, object.optional_text("name")?.unwrap_or(object.key()), kind)
    }

    fn form(&self, attachment: Value<'_>) -> Result<AttachmentForm> {
        let Some(word) = attachment.get("type") else { return Ok(AttachmentForm::Region) };
        let early = word
            .as_text()
            .filter(|_| self.is_early())
            .and_then(|text| EARLY_MESH_FORMS.iter().find(|(form, _)| form.eq_ignore_ascii_case(text)));
        early.map_or_else(|| word.word(ATTACHMENT_FORMS), |form| Ok(form.1))
    }

    fn clip_end(&mut self, clip: PlaceholderId, name: &str) -> Option<SlotId> {
        let end = self.slots.get(name).map(SlotId);
        if end.is_none() {
            self.draft.warn_of_endless_clip(clip, &name);
        }
        end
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

    fn mesh(&mut self, object: Value<'_>) -> Result<AttachmentKind> {
        let uvs = object.require("uvs")?.numbers()?;
        ensure!(uvs.len().is_multiple_of(2), "\"uvs\" holds an odd count of numbers");
        let vertices = self.vertices(object, uvs.len() / 2)?;
        let numbers = object.require("triangles")?.numbers()?;
        let triangles: Vec<u32> = numbers
            .iter()
            .map(|&number| whole_number(number).map_or(u32::MAX, |index| index as u32))
            .collect();
        ensure!(!triangles.contains(&u32::MAX), "\"triangles\" must hold whole numbers, 0 or more");
        mesh(self.art(object)?, vertices, &uvs, &triangles)
    }

    fn linked_mesh(&mut self, key: PlaceholderId, slot: SlotId, object: Value<'_>) -> Result<AttachmentKind> {
        let source = Source {
            skin: object
                .optional_text("skin")?
                .map_or(SkinName::Default, |name| SkinName::Named(name.into())),
            slot: object.get("slot").map_or(Ok(slot), |slot| self.slot_named(slot))?,
            name: require_either(object, "source", "parent")?.text()?.into(),
            timelines: object.either("timelines", self.deform_word(object)).map_or(Ok(true), Value::flag)?,
        };
        let art = self.art(object)?;
        self.draft.link(key, art, source)
    }

    fn path_shape(&mut self, object: Value<'_>) -> Result<PathShape> {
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

    fn counted_vertices(&mut self, object: Value<'_>) -> Result<Vertices> {
        self.vertices(object, object.require("vertexCount")?.count()? as usize)
    }

    /// Only the length of the list tells plain vertices from weighted ones.
    fn vertices(&mut self, object: Value<'_>, count: usize) -> Result<Vertices> {
        let list = object.require("vertices")?;
        let numbers = list.numbers()?;
        if numbers.len() == count * 2 {
            list.check(self.draft.rigid(&numbers))
        } else {
            list.check(self.draft.weighted(&numbers, count))
        }
    }
}

/// The positions of what a skin switches on. There is nothing to switch on for a name that is not `known`.
fn listed<'t>(
    draft: &mut Draft<'_>,
    skin: &str,
    names: impl Iterator<Item = Value<'t>>,
    known: &Names<'_>,
) -> Result<Vec<u32>> {
    let mut positions = Vec::new();
    for name in names {
        let name = name.text()?;
        match known.get(name) {
            Some(position) => positions.push(position),
            None => draft.warn(format_args!(
                "skin {skin:?} lists {} {name:?}, which is not in this skeleton",
                known.kind
            )),
        }
    }
    Ok(positions)
}

fn rectangle(object: Value<'_>) -> Result<Rectangle> {
    Ok(Rectangle {
        center: object.pair_or(["x", "y"], 0.0)?,
        rotation: object.number_or("rotation", 0.0)?,
        scale: object.pair_or(["scaleX", "scaleY"], 1.0)?,
        size: Vec2::new(object.require("width")?.number()?, object.require("height")?.number()?),
    })
}
