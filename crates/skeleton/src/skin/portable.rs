//! Four points as two of glam's vectors, which are SSE2, NEON or WebAssembly SIMD registers.

use glam::{Affine2, Vec2, Vec4};

use super::{Kernel, Points};
use crate::rig::Four;

#[inline(never)]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Four>();
}

impl Points for Four {
    /// The x axis, the y axis and the origin.
    type Transform = [Self; 3];
    type Shuffle = ();

    #[inline(always)]
    fn shuffle() {}

    #[inline(always)]
    fn spread(transform: &Affine2) -> [Self; 3] {
        let four_times = |point: Vec2| Self { x: Vec4::splat(point.x), y: Vec4::splat(point.y) };
        [four_times(transform.x_axis), four_times(transform.y_axis), four_times(transform.translation)]
    }

    #[inline(always)]
    fn load([a, b, c, d]: &[Vec2; 4]) -> Self {
        Self { x: Vec4::new(a.x, b.x, c.x, d.x), y: Vec4::new(a.y, b.y, c.y, d.y) }
    }

    #[inline(always)]
    fn pulled(Self { x, y }: Self, weights: Vec4, [right, up, origin]: &[Self; 3], (): ()) -> Self {
        Self {
            x: x * right.x + y * up.x + weights * origin.x,
            y: x * right.y + y * up.y + weights * origin.y,
        }
    }

    #[inline(always)]
    fn moved(self, transform: &[Self; 3]) -> Self {
        Self::pulled(self, Vec4::ONE, transform, ())
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline(always)]
    fn to_array(self) -> [[f32; 2]; 4] {
        let Self { x, y } = self;
        bytemuck::cast([Vec4::new(x.x, y.x, x.y, y.y).to_array(), Vec4::new(x.z, y.z, x.w, y.w).to_array()])
    }
}
