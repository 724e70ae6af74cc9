//! Where a mesh lies in the setup pose, which is what a picture that does not follow its vertices is fitted to.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, DMat2, DVec2, Vec2};

use crate::Skeleton;
use crate::rig::{Attachment, BoneId, Mesh, Rig, Skin, SlotId, Vertices};
use crate::skin::Skinning;

/// One slot of a rig.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) rig: &'a Arc<Rig>,
    pub(super) slot: SlotId,
}

impl Site<'_> {
    pub(super) fn bone(self) -> BoneId {
        self.rig.slots[self.slot.index()].bone
    }

    /// The bones' transforms in the setup pose, in skins that switch on `bone` and those of `attachment`.
    /// They do not depend on what a character wears, since characters share what is fitted.
    pub(super) fn rest(self, attachment: &Attachment, bone: BoneId) -> Vec<Affine2> {
        let (rig, mut model) = (&**self.rig, Skeleton::new(Arc::clone(self.rig)));
        let offers = |skin: &&Skin| {
            skin.entries.iter().any(|entry| std::ptr::eq(&rig.attachments[entry.1.index()], attachment))
        };
        let weighted = attachment.vertices().into_iter().flat_map(|vertices| vertices.bones());
        let mut missing: Vec<_> =
            weighted.chain([self.bone(), bone]).filter(|&bone| !model.plan.has_bone(bone)).collect();
        if !missing.is_empty() {
            missing.sort_unstable();
            missing.dedup();
            let owner = rig.skins.iter().find(offers);
            let having = |bone| owner.into_iter().chain(&rig.skins).find(|skin| skin.bones.contains(bone));
            let mut names: Vec<_> =
                missing.iter().filter_map(having).chain(owner).map(|skin| &*skin.name).collect();
            names.sort_unstable();
            names.dedup();
            model.set_skins(names).expect("they are the rig's own skins");
        }
        model.bone_worlds().to_vec()
    }

    /// The bone that a rigid picture on the mesh follows.
    pub(super) fn heaviest_bone(self, mesh: &Mesh) -> BoneId {
        heaviest_bone(&mesh.vertices).unwrap_or(self.bone())
    }

    /// The nearest map from fractions of a mesh's picture to the space of `bone`. `None` if it has no area.
    pub(super) fn mesh_to_bone(self, base: &Attachment, mesh: &Mesh, bone: BoneId) -> Option<Affine2> {
        if bone == self.bone() && mesh.vertices.bones().next().is_none() {
            return nearest_map(mesh, &vertices_of(mesh, &Affine2::IDENTITY, &[]), |_| 1.0);
        }
        let rest = self.rest(base, bone);
        let posed = nearest_map(mesh, &vertices_of(mesh, &rest[self.bone().index()], &rest), |_| 1.0);
        let in_bone = posed.map(|posed| rest[bone.index()].inverse() * posed).filter(has_area);
        // A setup pose may hide a part by scaling its bone to nothing. The weights still say where it was bound.
        in_bone.or_else(|| {
            let influences = mesh.vertices.influences()?;
            let bound = influences.iter().zip(mesh.uvs()).filter_map(|(pulls, &uv)| {
                pulls.iter().find(|pull| pull.bone == bone).map(|pull| (uv, pull.position, pull.weight))
            });
            least_squares(&bound.collect::<Vec<_>>())
        })
    }
}

/// The bone whose weights add up to most, and of equals the first. `None` for vertices without weights.
pub(crate) fn heaviest_bone(vertices: &Vertices) -> Option<BoneId> {
    let mut weights = BTreeMap::new();
    for pull in vertices.influences().iter().flatten().flatten() {
        *weights.entry(pull.bone).or_insert(0.0) += pull.weight;
    }
    weights.into_iter().rev().max_by(|a, b| f32::total_cmp(&a.1, &b.1)).map(|(bone, _)| bone)
}

pub(super) fn vertices_of(mesh: &Mesh, slot_world: &Affine2, worlds: &[Affine2]) -> Vec<Vec2> {
    let mut points = Vec::new();
    Skinning { deform: &[], slot_world, worlds }.place(&mesh.vertices, &mut points);
    points
}

pub(super) fn has_area(map: &Affine2) -> bool {
    map.is_finite() && map.matrix2.determinant().is_normal()
}

/// The affine map that takes fractions of the mesh's picture nearest to its `vertices`. Each counts by the area
/// round it, so that a finely divided part does not outvote the rest, times the `interest` of its place.
pub(super) fn nearest_map(mesh: &Mesh, vertices: &[Vec2], interest: impl Fn(Vec2) -> f32) -> Option<Affine2> {
    let mut samples: Vec<_> = mesh.uvs().iter().zip(vertices).map(|(&uv, &point)| (uv, point, 0.0)).collect();
    for triangle in mesh.triangles.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|corner| mesh.uvs()[corner as usize]);
        triangle.iter().for_each(|&corner| samples[corner as usize].2 += (b - a).perp_dot(c - a).abs());
    }
    samples.iter_mut().for_each(|(uv, _, weight)| *weight *= interest(*uv));
    least_squares(&samples)
}

/// Each sample is a point, its image and a weight.
fn least_squares(samples: &[(Vec2, Vec2, f32)]) -> Option<Affine2> {
    let all =
        || samples.iter().map(|&(from, to, weight)| (from.as_dvec2(), to.as_dvec2(), f64::from(weight)));
    let total: f64 = all().map(|(.., weight)| weight).sum();
    let from_mean = all().map(|(from, _, weight)| from * weight).sum::<DVec2>() / total;
    let to_mean = all().map(|(_, to, weight)| to * weight).sum::<DVec2>() / total;
    let (mut spread, mut joint) = (DMat2::ZERO, DMat2::ZERO);
    for (from, to, weight) in all() {
        let (from, to) = (from - from_mean, to - to_mean);
        spread += DMat2::from_cols(from * from.x, from * from.y) * weight;
        joint += DMat2::from_cols(to * from.x, to * from.y) * weight;
    }
    let matrix = joint * spread.inverse();
    Some(Affine2::from_mat2_translation(matrix.as_mat2(), (to_mean - matrix * from_mean).as_vec2()))
        .filter(has_area)
}
