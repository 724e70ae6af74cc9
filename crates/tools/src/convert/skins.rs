//! Skins and attachments as JSON.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec2;
use marionet_spine::data::Version::{V4_1, V4_3};
use marionet_spine::data::{
    Art, AttachmentId, AttachmentKind, Layout, Mesh, PlaceholderId, Sequence, Skin, SlotId, Vertices,
};

use super::constraints::{FAMILIES, family};
use super::document::Document;
use super::json::{Json, Object, hex, list};

/// Where each attachment is filed, and which meshes are written as links to others.
pub(super) struct Wardrobe<'a> {
    document: &'a Document,
    homes: HashMap<AttachmentId, (&'a Skin, PlaceholderId)>,
    /// For each linked mesh, its source.
    sources: HashMap<AttachmentId, AttachmentId>,
    /// For each attachment, the meshes that followed its timelines but cannot be linked to it, and so need copies.
    parted: HashMap<AttachmentId, Vec<AttachmentId>>,
}

/// A skin's entries, less those that a later one of the same placeholder hides.
pub(super) fn live_entries(skin: &Skin) -> Vec<(PlaceholderId, AttachmentId)> {
    let last: HashMap<_, _> = skin.entries.iter().copied().collect();
    skin.entries.iter().copied().filter(|(key, attachment)| last[key] == *attachment).collect()
}

impl<'a> Wardrobe<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let rig = &document.rig;
        let filed = |skin| live_entries(skin).into_iter().map(move |(key, id)| (id, (skin, key)));
        let entries: Vec<_> = rig.skins.iter().flat_map(filed).collect();
        let owner_of = |id: AttachmentId| rig.attachments[id.index()].timeline_owner;
        let followed: HashSet<_> =
            entries.iter().map(|entry| entry.0).filter(|&id| owner_of(id) != id).map(owner_of).collect();
        let homes = entries.iter().copied().collect();
        let mut wardrobe = Self { document, homes, sources: HashMap::new(), parted: HashMap::new() };
        let mut first_with_shape = HashMap::new();
        for (id, _) in entries {
            let AttachmentKind::Mesh { mesh, .. } = &rig.attachments[id.index()].kind else { continue };
            let owner = owner_of(id);
            let source =
                if owner == id { *first_with_shape.entry(Arc::as_ptr(mesh)).or_insert(id) } else { owner };
            let [own_slot, source_slot] = [id, source].map(|id| wardrobe.slot_of(id));
            let can_link = source_slot.is_some() && (document.to.since(V4_3) || own_slot == source_slot);
            // Runtimes resolve links in one pass, so a source is best no link itself.
            if can_link && source != id && (owner != id || !followed.contains(&id)) {
                wardrobe.sources.insert(id, source);
            } else if owner != id {
                wardrobe.parted.entry(owner).or_default().push(id);
            }
        }
        wardrobe
    }

    fn slot_of(&self, id: AttachmentId) -> Option<SlotId> {
        self.homes.get(&id).map(|(_, key)| self.document.rig.placeholders[key.index()].slot)
    }

    /// Its skin, slot and placeholder.
    fn address(&self, id: AttachmentId) -> Option<[&'a str; 3]> {
        let (&(skin, key), document) = (self.homes.get(&id)?, self.document);
        Some([&skin.name, document.slot_name(self.slot_of(id)?), document.placeholder_name(key)])
    }

    /// The skin, slot and placeholder of each attachment under which the timelines of `owner` are to be filed.
    pub(super) fn timeline_addresses(&self, owner: AttachmentId) -> Vec<[&'a str; 3]> {
        let all = [&owner].into_iter().chain(self.parted.get(&owner).into_iter().flatten());
        all.filter_map(|&id| self.address(id)).collect()
    }

    pub(super) fn skins(&self) -> Json {
        list(self.document.rig.skins.iter().map(|skin| self.skin(skin)))
    }

    fn skin(&self, skin: &Skin) -> Object {
        let document = self.document;
        let bones = skin.bones.iter().map(|&bone| document.bone_name(bone));
        let mut object = Object::new().with("name", &*skin.name).listing("bones", bones);
        for group in FAMILIES {
            let constraints = skin.constraints.iter().map(|id| &document.rig.constraints[id.index()]);
            let of_group = constraints.filter(|data| data.runs && family(&data.kind) == group);
            object = object.listing(group, of_group.map(|data| &*data.name));
        }
        object.put(&["attachments"], Object::new());
        for (_, id) in live_entries(skin) {
            let Some([_, slot, key]) = self.address(id) else { continue };
            object.put(&["attachments", slot, key], self.attachment(id, key));
        }
        object
    }

    fn attachment(&self, id: AttachmentId, key: &str) -> Object {
        let (document, attachment) = (self.document, &self.document.rig.attachments[id.index()]);
        let of_type =
            |word: &str| Object::new().unless("type", word, "region").unless("name", &*attachment.name, key);
        let counted = |word: &str, shape: &Vertices| {
            of_type(word).with("vertexCount", shape.count() as u32).with("vertices", vertices(shape))
        };
        match &attachment.kind {
            AttachmentKind::Region { art, rectangle } => add_art(of_type("region"), art, &attachment.name)
                .numbers(
                    &["x", "y", "rotation"],
                    &rectangle.center.extend(rectangle.rotation).to_array(),
                    Some(0.0),
                )
                .numbers(&["scaleX", "scaleY"], &rectangle.scale.to_array(), Some(1.0))
                .numbers(&["width", "height"], &rectangle.size.to_array(), None),
            AttachmentKind::Mesh { art, mesh } => match self
                .sources
                .get(&id)
                .and_then(|&source| self.address(source))
            {
                Some([skin, slot, source]) => add_art(of_type("linkedmesh"), art, &attachment.name)
                    .unless("skin", skin, "default")
                    .unless("slot", slot, self.address(id).map_or(slot, |own| own[1]))
                    .with(document.to.spelling("parent", V4_3, "source"), source)
                    .with(document.to.spelling("deform", V4_1, "timelines"), attachment.timeline_owner != id),
                None => add_mesh(add_art(of_type("mesh"), art, &attachment.name), mesh),
            },
            AttachmentKind::BoundingBox(shape) => counted("boundingbox", shape),
            AttachmentKind::Path(path) => counted("path", &path.vertices)
                .unless("closed", path.closed, false)
                .unless("constantSpeed", path.constant_speed, true)
                .with("lengths", list(path.lengths.iter().copied())),
            AttachmentKind::Point { position, rotation } => of_type("point").numbers(
                &["x", "y", "rotation"],
                &position.extend(*rotation).to_array(),
                Some(0.0),
            ),
            AttachmentKind::Clipping(clip) => counted("clipping", &clip.vertices)
                .maybe("end", clip.end.map(|slot| document.slot_name(slot)))
                .unless("convex", clip.convex && document.to.since(V4_3), false)
                .unless("inverse", clip.inverse, false),
        }
    }
}

fn add_art(object: Object, art: &Art, name: &str) -> Object {
    let sequence = art.sequence.map(|Sequence { count, start, digits, setup }| {
        Object::new().with("count", count).with("start", start).with("digits", digits).with("setup", setup)
    });
    object
        .unless("path", art.path.as_deref().unwrap_or(name), name)
        .unless("color", &*hex(&art.color.to_array()), "ffffffff")
        .maybe("sequence", sequence)
}

fn add_mesh(object: Object, mesh: &Mesh) -> Object {
    // Euler's formula tells how many of the vertices form the outline.
    let count = mesh.vertices.count();
    let hull = (2 * count).saturating_sub(mesh.triangles.len() / 3 + 2).min(count);
    object
        .with("uvs", list(mesh.uvs().iter().flat_map(Vec2::to_array)))
        .with("triangles", list(mesh.triangles.iter().copied()))
        .with("vertices", vertices(&mesh.vertices))
        .with("hull", hull as u32)
}

/// Weighted vertices have none.
pub(super) fn rigid_points(vertices: &Vertices) -> Vec<Vec2> {
    let Layout::Rigid(fours) = vertices.layout() else { return Vec::new() };
    (0..vertices.count()).map(|at| Vec2::new(fours[at / 4].x[at % 4], fours[at / 4].y[at % 4])).collect()
}

fn vertices(vertices: &Vertices) -> Json {
    if matches!(vertices.layout(), Layout::Rigid(_)) {
        return list(rigid_points(vertices).iter().flat_map(Vec2::to_array));
    }
    let (mut numbers, mut rest) = (Vec::new(), vertices.pulls());
    for vertex in 0..vertices.count() as u32 {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|pull| pull.0 == vertex));
        numbers.push(own.len() as f32);
        numbers.extend(
            own.iter().flat_map(|(_, pull)| {
                [pull.bone.index() as f32, pull.position.x, pull.position.y, pull.weight]
            }),
        );
    }
    list(numbers)
}
