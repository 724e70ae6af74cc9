//! Four points in one AVX2 register, x and y in turn as a vertex buffer has them.
//!
//! In that order each column of a bone's matrix is spread over the register as it is loaded.

#![expect(unsafe_code, reason = "a SIMD kernel")]

use std::arch::x86_64::*;

use bytemuck::cast;
use glam::{Affine2, Vec2, Vec4};

use super::{Kernel, Points};
use crate::rig::Four;

/// Gives the kernel back if the processor lacks AVX2.
#[inline(always)]
pub(super) fn run<K: Kernel>(kernel: K) -> Result<(), K> {
    #[target_feature(enable = "avx2")]
    fn with_avx2(kernel: impl Kernel) {
        kernel.run::<Wide>();
    }
    if !is_x86_feature_detected!("avx2") {
        return Err(kernel);
    }
    // SAFETY: the processor has just been seen to have AVX2.
    unsafe { with_avx2(kernel) };
    Ok(())
}

/// Only [`run`] names this type, so its methods run only where there is AVX2.
#[derive(Clone, Copy)]
struct Wide(__m256);

impl Wide {
    #[inline(always)]
    fn four_times(point: &Vec2) -> Self {
        // SAFETY: see the type. A `Vec2` is eight bytes; read as one number, they are spread with no shuffle.
        unsafe {
            Self(_mm256_castpd_ps(_mm256_set1_pd(std::ptr::from_ref(point).cast::<f64>().read_unaligned())))
        }
    }

    #[inline(always)]
    fn each_twice(numbers: Vec4, shuffle: __m256i) -> Self {
        // SAFETY: see the type.
        unsafe {
            let both_halves = _mm256_set_m128(numbers.into(), numbers.into());
            Self(_mm256_permutevar_ps(both_halves, shuffle))
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        // SAFETY: see the type.
        unsafe { Self(_mm256_mul_ps(self.0, other.0)) }
    }
}

impl Points for Wide {
    /// The x axis, the y axis and the origin.
    type Transform = [Self; 3];
    type Shuffle = __m256i;

    /// If the compiler can see it, it picks a shuffle across the register's halves, which is slower.
    #[inline(always)]
    fn shuffle() -> __m256i {
        std::hint::black_box(cast([0, 0, 1, 1, 2, 2, 3, 3u32]))
    }

    #[inline(always)]
    fn spread(transform: &Affine2) -> [Self; 3] {
        let Affine2 { matrix2, translation } = transform;
        [Self::four_times(&matrix2.x_axis), Self::four_times(&matrix2.y_axis), Self::four_times(translation)]
    }

    #[inline(always)]
    fn load(points: &[Vec2; 4]) -> Self {
        // SAFETY: see the type. Four `Vec2`s are eight numbers.
        unsafe { Self(_mm256_loadu_ps(points.as_ptr().cast())) }
    }

    #[inline(always)]
    fn pulled(
        Four { x, y }: Four,
        weights: Vec4,
        &[right, up, origin]: &[Self; 3],
        shuffle: __m256i,
    ) -> Self {
        let turned = Self::each_twice(x, shuffle).times(right).plus(Self::each_twice(y, shuffle).times(up));
        turned.plus(Self::each_twice(weights, shuffle).times(origin))
    }

    #[inline(always)]
    fn moved(self, &[right, up, origin]: &[Self; 3]) -> Self {
        // SAFETY: see the type.
        let (x, y) = unsafe { (Self(_mm256_moveldup_ps(self.0)), Self(_mm256_movehdup_ps(self.0))) };
        x.times(right).plus(y.times(up)).plus(origin)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: see the type.
        unsafe { Self(_mm256_add_ps(self.0, other.0)) }
    }

    #[inline(always)]
    fn to_array(self) -> [[f32; 2]; 4] {
        cast(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::{BoneId, FromIndex, Influence, Vertices};
    use crate::skin::{Skinning, portable};

    struct Collect<'a>(Skinning<'a>, &'a Vertices, &'a mut Vec<[f32; 2]>);

    impl Kernel for Collect<'_> {
        fn run<P: Points>(self) {
            let outer = P::spread(&self.0.worlds[0]);
            self.0.for_each_four(self.1, |points: P| {
                self.2.extend(P::load(&points.to_array().map(Vec2::from)).moved(&outer).to_array());
            });
        }
    }

    #[test]
    fn it_gives_the_bits_of_the_portable_code() {
        if !is_x86_feature_detected!("avx2") {
            return eprintln!("skipped: no AVX2");
        }
        let number = |seed: usize| (seed as f32 * 12.9898).sin() * 43.7;
        let point = |seed: usize| Vec2::new(number(seed), number(seed + 500));
        let transform = |seed: usize| Affine2::from_cols(point(seed), point(seed + 1), point(seed + 2));
        let worlds = [10, 20, 30, 40, 50].map(transform);
        for count in 1..14usize {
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
                for deform in [Vec::new(), offsets.collect()] {
                    let skinning = Skinning { deform: &deform, slot_world: &worlds[1], worlds: &worlds };
                    let (mut wide, mut narrow) = (Vec::new(), Vec::new());
                    assert!(run(Collect(skinning, &vertices, &mut wide)).is_ok());
                    portable::run(Collect(skinning, &vertices, &mut narrow));
                    assert_eq!((wide.len(), wide), (count.next_multiple_of(4), narrow));
                }
            }
        }
    }
}
