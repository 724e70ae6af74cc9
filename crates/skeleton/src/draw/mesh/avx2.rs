//! [`Job::write`] with the x and y of four vertices in one register. It gives the same bits.

use std::arch::x86_64::*;

use bytemuck::cast;
use glam::{Affine2, Vec4};
use marionet_core::Vertex;

use super::{Job, Paint, Sink};
use crate::rig::{Four, Layout, Term};

/// A transform for points laid out as `[x; 4]` then `[y; 4]`.
#[derive(Clone, Copy)]
struct Spread {
    diagonal: __m256,
    across: __m256,
    origin: __m256,
}

#[inline(never)]
#[target_feature(enable = "avx2")]
pub(super) fn draw(job: &Job<'_>, paint: Paint<'_>, sink: &mut Sink<'_>) {
    sink.triangles(paint, &job.mesh.triangles, |vertices| write(job, vertices));
}

#[inline]
#[target_feature(enable = "avx2")]
fn write(job: &Job<'_>, vertices: &mut [Vertex]) {
    let Job { mesh, skinning, outer, to_uv, tint } = *job;
    let [diagonal, across, origin] = to_uv.parts().map(|part| joined([part; 2]));
    let colors = _mm256_castsi256_ps(_mm256_set1_epi64x(cast([tint.color, tint.dark])));
    // Four vertices are twelve pairs of numbers. Each position and texture coordinate is first moved to
    // the place that it has in its register, so that blends can put the three together.
    let finish = |four: &mut [Vertex; 4], points: __m256, uvs: &[glam::Vec2; 4]| {
        let points = _mm256_permutevar8x32_ps(points, _mm256_setr_epi32(0, 4, 3, 7, 2, 6, 1, 5));
        let uvs: __m256 = cast(uvs.map(<[f32; 2]>::from));
        let straight = _mm256_mul_ps(_mm256_permute_ps::<0b01_00_11_10>(uvs), diagonal);
        let crossed = _mm256_mul_ps(_mm256_permute_ps::<0b00_01_10_11>(uvs), across);
        let uvs = _mm256_add_ps(_mm256_add_ps(straight, crossed), origin);
        *four = cast([
            _mm256_blend_ps::<0b0011_0000>(_mm256_blend_ps::<0b0000_1100>(points, uvs), colors),
            _mm256_blend_ps::<0b0000_1100>(_mm256_blend_ps::<0b0011_0000>(uvs, points), colors),
            _mm256_blend_ps::<0b0011_0000>(_mm256_blend_ps::<0b0000_1100>(colors, points), uvs),
        ]);
    };
    // If the compiler can see these, it turns each shuffle by them into two.
    let halves = |low: i32, high: i32| _mm256_setr_epi32(low, low, low, low, high, high, high, high);
    let picks = std::hint::black_box([halves(0, 3), halves(2, 1), halves(0, 1)]);
    let targets = vertices.as_chunks_mut::<4>().0.iter_mut().zip(&mesh.uv_fours);
    let deform = skinning.deform.as_chunks::<2>().0;
    match mesh.vertices.layout() {
        Layout::Rigid(fours) => {
            let transform = Spread::new(&(*outer * *skinning.slot_world), &picks);
            let deform = if deform.len() == fours.len() { deform } else { &[] };
            for (index, ((four, uvs), points)) in targets.zip(fours).enumerate() {
                finish(four, transform.apply(deformed(points, deform.get(index))), uvs);
            }
        }
        Layout::Weighted { terms, .. } => {
            let (outer, worlds) = (Spread::new(outer, &picks), skinning.worlds);
            let (mut targets, mut sum) = (targets, _mm256_setzero_ps());
            let mut add = |term: &Term, offsets: Option<&[Vec4; 2]>| {
                let bone = Spread::new(&worlds[term.bone.index()], &picks);
                let origin = _mm256_mul_ps(bone.origin, joined([term.weights; 2]));
                sum = _mm256_add_ps(sum, Spread { origin, ..bone }.apply(deformed(&term.positions, offsets)));
                if term.is_last {
                    if let Some((four, uvs)) = targets.next() {
                        finish(four, outer.apply(sum), uvs);
                    }
                    sum = _mm256_setzero_ps();
                }
            };
            if deform.len() == terms.len() {
                terms.iter().zip(deform).for_each(|(term, offsets)| add(term, Some(offsets)));
            } else {
                terms.iter().for_each(|term| add(term, None));
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn joined([low, high]: [Vec4; 2]) -> __m256 {
    _mm256_set_m128(high.into(), low.into())
}

#[inline]
#[target_feature(enable = "avx2")]
fn deformed(points: &Four, offsets: Option<&[Vec4; 2]>) -> __m256 {
    let points = joined([points.x, points.y]);
    offsets.map_or(points, |&offsets| _mm256_add_ps(points, joined(offsets)))
}

impl Spread {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(transform: &Affine2, picks: &[__m256i; 3]) -> Self {
        let matrix = joined([crate::math::lanes(transform.matrix2); 2]);
        let origin = _mm256_castpd_ps(_mm256_set1_pd(cast(transform.translation.to_array())));
        Self {
            diagonal: _mm256_permutevar_ps(matrix, picks[0]),
            across: _mm256_permutevar_ps(matrix, picks[1]),
            origin: _mm256_permutevar_ps(origin, picks[2]),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn apply(self, points: __m256) -> __m256 {
        let crossed = _mm256_mul_ps(_mm256_permute2f128_ps::<1>(points, points), self.across);
        _mm256_add_ps(_mm256_add_ps(_mm256_mul_ps(points, self.diagonal), crossed), self.origin)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use marionet_core::{Color, Triangles};

    use super::*;
    use crate::draw::Tint;
    use crate::rig::{BoneId, FromIndex, Influence, Mesh, Vertices};
    use crate::skin::{PairTransform, Skinning};

    #[test]
    #[expect(unsafe_code, reason = "calls a function that needs AVX2")]
    fn it_gives_the_bits_of_the_portable_code() {
        if !is_x86_feature_detected!("avx2") {
            return eprintln!("skipped: no AVX2");
        }
        let number = |seed: usize| (seed as f32 * 12.9898).sin() * 43.7;
        let point = |seed: usize| Vec2::new(number(seed), number(seed + 500));
        let transform = |seed: usize| Affine2::from_cols(point(seed), point(seed + 1), point(seed + 2));
        let worlds = [10, 20, 30, 40, 50].map(transform);
        for count in 1..14 {
            let pulls: Vec<u32> = (0..count as u32).map(|vertex| vertex * 7 % 4).collect();
            let influence = |at: usize| Influence {
                bone: BoneId::new(at * 3 % 5),
                position: point(at),
                weight: number(at + 9),
            };
            let influences: Vec<_> = (0..pulls.iter().sum::<u32>() as usize).map(influence).collect();
            let rigid = Vertices::rigid(&(0..count * 2).map(number).collect::<Vec<_>>());
            for vertices in [rigid, Vertices::weighted(&pulls, &influences).unwrap()] {
                let offsets = (0..vertices.deform_len()).map(|at| Vec4::from((point(at), point(at + 70))));
                let uvs = (100..100 + count).map(point);
                let mesh = Mesh::new(vertices, uvs, Triangles::default());
                for deform in [Vec::new(), offsets.collect()] {
                    let job = Job {
                        mesh: &mesh,
                        skinning: Skinning { deform: &deform, slot_world: &worlds[1], worlds: &worlds },
                        outer: &transform(60),
                        to_uv: &PairTransform::new(&transform(70)),
                        tint: Tint { color: Color::rgb(1, 2, 3), dark: Color::rgb(4, 5, 6) },
                    };
                    let [mut wide, mut portable] = [[Vertex::default(); 16]; 2];
                    // SAFETY: the processor was seen to have AVX2.
                    unsafe { write(&job, &mut wide) };
                    job.write(&mut portable);
                    assert_eq!(wide, portable, "{count} vertices");
                    assert_eq!(wide[count - 1].dark, Color::rgb(4, 5, 6));
                }
            }
        }
    }
}
