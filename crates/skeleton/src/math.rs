//! Angles in degrees, four at a time.
//!
//! A bone's local matrix is four sines, and a constraint compares up to four directions, so each
//! is one vector operation here. The polynomials are as accurate as 32 bits allow, cost a fraction
//! of the C library's functions, and give the same bits on every platform.

use glam::{BVec4A, Mat2, Vec2, Vec4, Vec4Swizzles};

/// The official runtimes take π to be 3.1415927, so their angles are larger by this fraction. It
/// decides the sign of a cosine that should be zero, and so which way a collapsed bone points.
const PI_EXCESS: f32 = 1.477_3e-8;

/// The columns `u(x_degrees)` and `u(y_degrees + 90)`, where `u` is the unit vector at an angle.
/// `degrees` is `[x, x, y, y]`.
#[inline(always)]
pub(crate) fn unit_axes(degrees: Vec4) -> Vec4 {
    const PHASE: Vec4 = Vec4::new(90.0, 0.0, 180.0, 90.0);
    const Y_EXCESS: Vec4 = Vec4::new(0.0, 0.0, 90.0 * PI_EXCESS, 90.0 * PI_EXCESS);
    /// Adding this leaves no bits for a fraction, and puts the whole part in the lowest ones.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = degrees * (1.0 / 180.0) + PHASE / 180.0 + ROUNDER;
    let nearest_zero = (rounded - ROUNDER) * 180.0 - PHASE;
    let rest = degrees - nearest_zero + (degrees * PI_EXCESS + Y_EXCESS);
    // Only an angle too large to reduce is out of range.
    let rest = rest.min(Vec4::splat(91.0)).max(Vec4::splat(-91.0));
    let sine = odd_polynomial(
        rest,
        [0.017_453_292, -8.860_952e-7, 1.349_531_94e-11, -9.768_441e-17, 3.892_942_2e-22],
    );
    let (sine, rounded) = (sine.to_array(), rounded.to_array());
    Vec4::from_array(std::array::from_fn(|lane| {
        f32::from_bits(sine[lane].to_bits() ^ rounded[lane].to_bits() << 31)
    }))
}

/// The unit vector at an angle.
#[inline]
pub(crate) fn direction(degrees: f32) -> Vec2 {
    unit_axes(Vec4::splat(degrees)).xy()
}

/// The matrix that turns `x` into `unit`.
#[inline]
pub(crate) fn rotation_to(unit: Vec2) -> Mat2 {
    Mat2::from_cols(unit, unit.perp())
}

#[inline]
pub(crate) fn rotation(degrees: f32) -> Mat2 {
    rotation_to(direction(degrees))
}

/// The directions of four vectors, in `[-180, 180]`. Zeros count with their signs, as in `atan2`.
#[inline]
pub(crate) fn angles([a, b, c, d]: [Vec2; 4]) -> Vec4 {
    const ARCTANGENT: [[f32; 4]; 2] = [
        [57.295_742, -19.096_603, 11.428_54, -7.969_057],
        [5.524_570_5, -3.203_538_2, 1.252_653_6, -0.232_309_12],
    ];
    let (x, y) = (Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y));
    let (width, height) = (x.abs(), y.abs());
    let slope = width.min(height) / width.max(height).max(Vec4::splat(f32::MIN_POSITIVE));
    // In two halves that are worked out side by side, since constraints wait for the answer.
    let fourth_power = (slope * slope) * (slope * slope);
    let octant = odd_polynomial(slope, ARCTANGENT[0])
        + odd_polynomial(slope, ARCTANGENT[1]) * (fourth_power * fourth_power);
    let quadrant = Vec4::select(height.cmpgt(width), 90.0 - octant, octant);
    Vec4::select(is_negative(x), 180.0 - quadrant, quadrant).copysign(y)
}

#[inline]
pub(crate) fn angle(vector: Vec2) -> f32 {
    angles([vector; 4]).x
}

/// The unit vector of the turn from one direction to another, found without angles. `None` if either
/// is too short or too long for that.
#[inline(always)]
pub(crate) fn whole_turn(from: Vec2, to: Vec2) -> Option<Vec2> {
    let turn = Vec2::new(from.dot(to), from.perp_dot(to));
    let length_squared = turn.length_squared();
    (1e-20..1e30).contains(&length_squared).then(|| turn / length_squared.sqrt())
}

/// The unit vector at the [`angle`] of any vector, even zero.
#[inline(always)]
pub(crate) fn unit(vector: Vec2) -> Vec2 {
    whole_turn(Vec2::X, vector).unwrap_or_else(|| direction(angle(vector)))
}

#[inline(always)]
fn is_negative(lanes: Vec4) -> BVec4A {
    Vec4::ONE.copysign(lanes).cmplt(Vec4::ZERO)
}

#[inline(always)]
fn odd_polynomial<const N: usize>(x: Vec4, coefficients: [f32; N]) -> Vec4 {
    let square = x * x;
    let highest = Vec4::splat(coefficients[N - 1]);
    x * coefficients[..N - 1].iter().rev().fold(highest, |sum, &coefficient| sum * square + coefficient)
}

/// Takes one turn off an angle beyond ±180. It is not a full reduction.
#[inline]
pub(crate) fn fold(degrees: f32) -> f32 {
    if degrees.abs() > 180.0 { degrees - 360f32.copysign(degrees) } else { degrees }
}

/// Reduces degrees into `[-180, 180)`.
#[inline]
pub(crate) fn wrap_low(degrees: f32) -> f32 {
    if degrees.abs() < 180.0 {
        return degrees;
    }
    let degrees = f64::from(degrees);
    (degrees - 360.0 * (degrees / 360.0 + 0.5).floor()) as f32
}

/// Reduces degrees into `(-180, 180]`.
#[inline]
pub(crate) fn wrap_high(degrees: f32) -> f32 {
    -wrap_low(-degrees)
}

/// -1, 0 or 1.
#[inline]
pub(crate) fn sign(value: f32) -> f32 {
    if value == 0.0 { 0.0 } else { 1f32.copysign(value) }
}

/// Exactly `to` at a mix of 1.
#[inline]
pub(crate) fn lerp(from: f32, to: f32, mix: f32) -> f32 {
    if mix == 1.0 { to } else { from + mix * (to - from) }
}

/// `dividend / divisor`, or 0 for a divisor that is all but 0.
#[inline]
pub(crate) fn ratio(dividend: f32, divisor: f32) -> f32 {
    if divisor.abs() > 1e-20 { dividend / divisor } else { 0.0 }
}

/// The inverse, or zero for a matrix that has none.
#[inline]
pub(crate) fn invert(matrix: Mat2) -> Mat2 {
    let (x, y) = (matrix.x_axis, matrix.y_axis);
    from_lanes(Vec4::new(y.y, -x.y, -y.x, x.x) * ratio(1.0, matrix.determinant()))
}

/// The columns, one after the other.
#[inline(always)]
pub(crate) fn lanes(matrix: Mat2) -> Vec4 {
    Vec4::from_array(matrix.to_cols_array())
}

#[inline(always)]
pub(crate) fn from_lanes(lanes: Vec4) -> Mat2 {
    Mat2::from_cols_array(&lanes.to_array())
}

/// `[x, y, x, y]`.
#[inline(always)]
pub(crate) fn twice(vector: Vec2) -> Vec4 {
    Vec4::new(vector.x, vector.y, vector.x, vector.y)
}

/// `diag(scale) * matrix`.
#[inline]
pub(crate) fn scale_rows(scale: Vec2, matrix: Mat2) -> Mat2 {
    from_lanes(lanes(matrix) * twice(scale))
}

/// Replaces NaN by 0, and keeps a caller's number small enough to multiply.
pub(crate) fn tame(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e12, 1e12) }
}

pub(crate) fn tame_f32(value: f32) -> f32 {
    tame(value.into()) as f32
}

pub(crate) fn tame_vector(vector: Vec2) -> Vec2 {
    vector.map(tame_f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_angles_are_as_good_as_32_bits_allow() {
        for step in -20_000..20_000 {
            let degrees = step as f32 * 0.0731;
            let (sine, cosine) = (f64::from(degrees) * (1.0 + f64::from(PI_EXCESS))).to_radians().sin_cos();
            let expected = Vec4::new(cosine as f32, sine as f32, -sine as f32, cosine as f32);
            assert!(unit_axes(Vec4::splat(degrees)).abs_diff_eq(expected, 2.5e-7), "{degrees}");
            let exact = f64::from(expected.y).atan2(expected.x.into()).to_degrees();
            assert!((f64::from(angle(expected.xy() * 37.0)) - exact).abs() < 2.5e-5, "{degrees}");
        }
    }

    #[test]
    fn right_angles_keep_unit_length_and_the_official_sign() {
        assert_eq!(direction(0.0), Vec2::X);
        assert_eq!(direction(90.0).y, 1.0);
        assert!(direction(90.0).x < 0.0 && direction(-90.0).x < 0.0);
        assert_eq!(angle(Vec2::new(-0.0, 0.0)), 180.0);
        assert_eq!(angle(Vec2::ZERO), 0.0);
    }

    #[test]
    fn absurd_angles_give_finite_axes() {
        for degrees in [1e12, -3e38, f32::INFINITY, f32::NAN] {
            assert!(unit_axes(Vec4::splat(degrees)).is_finite(), "{degrees}");
        }
    }

    #[test]
    fn the_two_wraps_differ_only_at_a_half_turn() {
        assert_eq!([wrap_low(180.0), wrap_low(-540.0), wrap_low(725.0)], [-180.0, -180.0, 5.0]);
        assert_eq!([wrap_high(-180.0), wrap_high(540.0), wrap_high(725.0)], [180.0, 180.0, 5.0]);
        assert_eq!([fold(180.0), fold(725.0)], [180.0, 365.0]);
    }
}
