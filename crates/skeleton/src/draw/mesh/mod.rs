//! A mesh's vertices, skinned and written straight into a list.

#[cfg(target_arch = "x86_64")]
mod avx2;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::Vertex;

use super::{Paint, Sink, Tint, vertex_pair};
use crate::rig::Mesh;
use crate::skin::{PairTransform, Skinning};

/// All that a mesh's vertices follow from.
#[derive(Clone, Copy)]
struct Job<'a> {
    mesh: &'a Mesh,
    skinning: Skinning<'a>,
    /// From skeleton space to scene space.
    outer: &'a Affine2,
    to_uv: &'a PairTransform,
    tint: Tint,
}

#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "calls a function that needs AVX2"))]
pub(super) fn draw(
    mesh: &Mesh,
    skinning: Skinning<'_>,
    to_uv: &PairTransform,
    paint: Paint<'_>,
    sink: &mut Sink<'_>,
) {
    let job = Job { mesh, skinning, outer: &sink.placement.transform, to_uv, tint: sink.tint() };
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has just been seen to have AVX2.
        return unsafe { avx2::draw(&job, paint, sink) };
    }
    job.draw(paint, sink);
}

impl Job<'_> {
    #[inline(never)]
    fn draw(&self, paint: Paint<'_>, sink: &mut Sink<'_>) {
        sink.triangles(paint, &self.mesh.triangles, |vertices| self.write(vertices));
    }

    #[inline(always)]
    fn write(&self, vertices: &mut [Vertex]) {
        let (to_uv, tint) = (*self.to_uv, self.tint);
        let write = |(four, [a, b, c, d]): (&mut [Vertex; 4], &[Vec2; 4]), [first, second]: [Vec4; 2]| {
            let [a, b] = vertex_pair(first, to_uv.apply((*a, *b).into()), tint);
            let [c, d] = vertex_pair(second, to_uv.apply((*c, *d).into()), tint);
            *four = [a, b, c, d];
        };
        let targets = vertices.as_chunks_mut::<4>().0.iter_mut().zip(&self.mesh.uv_fours);
        self.skinning.for_each_four(&self.mesh.vertices, self.outer, targets, write);
    }
}
