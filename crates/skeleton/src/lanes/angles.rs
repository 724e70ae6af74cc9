//! Angles in degrees, in lanes.
//!
//! The polynomials are as accurate as 32 bits allow, cost a fraction of the C library's functions, and
//! give the same bits on every platform.

use glam::Vec4;

use super::{LaneMask, Lanes, Matrix, Real, Vector};

/// The official runtimes take π to be 3.1415927, so their angles are larger by this fraction. It
/// decides the sign of a cosine that should be zero, and so which way a collapsed bone points.
const PI_EXCESS: f32 = 1.477_3e-8;
const RADIANS_PER_DEGREE: f32 = 0.017_453_292;
/// The cosine of such a right angle.
const RIGHT_ANGLE_COSINE: f32 = -90.0 * PI_EXCESS * RADIANS_PER_DEGREE;
/// Adding this leaves no bits for a fraction, and puts the whole part in the lowest ones.
const ROUNDER: f32 = 12_582_912.0;

/// The unit vectors at two angles.
#[inline(always)]
fn directions<L: Lanes>(first: L, second: L) -> Matrix<L> {
    const SINE: [f32; 5] =
        [RADIANS_PER_DEGREE, -8.860_952e-7, 1.349_531_94e-11, -9.768_441e-17, 3.892_942_2e-22];
    // A cosine is the sine of a quarter turn more.
    let phase = L::spread(Vec4::new(90.0, 0.0, 90.0, 0.0));
    let degrees = L::pack([first, first, second, second]);
    let half_turns = degrees * (1.0 / 180.0) + phase / 180.0 + ROUNDER;
    let rest = degrees + (phase - (half_turns - ROUNDER) * 180.0) + degrees * PI_EXCESS;
    // Only an angle too large to reduce is out of range.
    Matrix(odd_polynomial(rest.min(91.0).max(-91.0), SINE).negated_if_odd(half_turns))
}

/// The unit vector at an angle.
#[inline(always)]
pub(crate) fn direction<L: Lanes>(degrees: L) -> Vector<L> {
    directions(degrees, degrees).x_axis()
}

/// The matrix of a bone's rotation, shear and scale.
#[inline(always)]
pub(crate) fn local_matrix<L: Lanes>(rotation: L, shear: Vector<L>, scale: Vector<L>) -> Matrix<L> {
    let (x_degrees, y_degrees) = (rotation + shear.x, rotation + shear.y);
    // Few bones are sheared, and the others need only half of the sines.
    let units = if L::WIDTH > 1 && x_degrees.differs(y_degrees).lanes().is_empty() {
        directions(x_degrees, x_degrees)
    } else {
        directions(x_degrees, y_degrees)
    };
    let [x_axis, y_base] = units.axes();
    Matrix::from_axes(x_axis, y_base.perp() + y_base * RIGHT_ANGLE_COSINE.into()).stretched(scale)
}

/// The directions of four vectors, in `[-180, 180]`. Zeros count with their signs, as in `atan2`.
#[inline(always)]
pub(crate) fn angles<L: Lanes>([a, b, c, d]: [Vector<L>; 4]) -> [L; 4] {
    L::unpack(arctangent(L::pack([a.x, b.x, c.x, d.x]), L::pack([a.y, b.y, c.y, d.y])))
}

#[inline(always)]
pub(crate) fn angle<L: Lanes>(vector: Vector<L>) -> L {
    angles([vector; 4])[0]
}

#[inline(always)]
fn arctangent<T: Real>(x: T, y: T) -> T {
    const LOW_TERMS: [f32; 4] = [57.295_742, -19.096_603, 11.428_54, -7.969_057];
    const HIGH_TERMS: [f32; 4] = [5.524_570_5, -3.203_538_2, 1.252_653_6, -0.232_309_12];
    let (width, height) = (x.abs(), y.abs());
    // The operands are in this order so that a NaN in either comes out.
    let slope = width.min(height) / T::from(f32::MIN_POSITIVE).max(height.max(width));
    // In two halves that are worked out side by side, since constraints wait for the answer.
    let fourth_power = (slope * slope) * (slope * slope);
    let octant =
        odd_polynomial(slope, LOW_TERMS) + odd_polynomial(slope, HIGH_TERMS) * (fourth_power * fourth_power);
    let quadrant = T::select(height.above(width), T::from(90.0) - octant, octant);
    let points_left = T::from(1.0).times_sign(x).below(0.0);
    T::select(points_left, T::from(180.0) - quadrant, quadrant).times_sign(y)
}

/// The unit vector of the turn from one direction to another, found without angles, and whether the two
/// are neither too short nor too long for that.
#[inline(always)]
pub(crate) fn whole_turn<L: Lanes>(from: Vector<L>, to: Vector<L>) -> (Vector<L>, L::Mask) {
    normalized(to.relative_to(from))
}

/// The unit vector at the [`angle`] of any vector, even zero.
#[inline(always)]
pub(crate) fn unit<L: Lanes>(vector: Vector<L>) -> Vector<L> {
    let (unit, is_sound) = normalized(vector);
    if (!is_sound).lanes().any() { Vector::select(is_sound, unit, direction(angle(vector))) } else { unit }
}

#[inline(always)]
fn normalized<L: Lanes>(vector: Vector<L>) -> (Vector<L>, L::Mask) {
    let square = vector.dot(vector);
    let length = square.sqrt();
    (Vector::new(vector.x / length, vector.y / length), square.at_least(1e-20) & square.below(1e30))
}

#[inline(always)]
fn odd_polynomial<T: Real, const N: usize>(x: T, coefficients: [f32; N]) -> T {
    let (square, mut sum) = (x * x, T::from(coefficients[N - 1]));
    for power in (0..N - 1).rev() {
        sum = sum * square + coefficients[power];
    }
    x * sum
}

/// For numbers of up to 22 bits.
#[inline(always)]
pub(crate) fn floor<L: Lanes>(number: L) -> L {
    let nearest = number + ROUNDER - ROUNDER;
    L::select(nearest.above(number), nearest - 1.0, nearest)
}

/// Takes one turn off an angle beyond ±180. It is not a full reduction.
#[inline(always)]
pub(crate) fn fold<T: Real>(degrees: T) -> T {
    T::select(degrees.abs().above(180.0), degrees - T::from(360.0).times_sign(degrees), degrees)
}

/// Reduces degrees into `[-180, 180)`.
#[inline(always)]
pub(crate) fn wrap_low<L: Lanes>(degrees: L) -> L {
    let nearest = degrees - (degrees * (1.0 / 360.0) + ROUNDER - ROUNDER) * 360.0;
    // Rounding can leave it just outside.
    let nearest = L::select(nearest.below(-180.0), nearest + 360.0, nearest);
    L::select(nearest.at_least(180.0), nearest - 360.0, nearest)
}

/// Reduces degrees into `(-180, 180]`.
#[inline(always)]
pub(crate) fn wrap_high<L: Lanes>(degrees: L) -> L {
    -wrap_low(-degrees)
}

#[cfg(test)]
mod tests {
    use super::super::X1;
    use super::*;

    fn axes(degrees: f32) -> Vec4 {
        local_matrix(X1(degrees), Vector::new(0.0, 0.0), Vector::new(1.0, 1.0)).0.0
    }

    fn angle_of(x: f32, y: f32) -> f32 {
        angle::<X1>(Vector::new(x, y)).0
    }

    #[test]
    fn sines_and_angles_are_as_good_as_32_bits_allow() {
        for step in -20_000..20_000 {
            let degrees = step as f32 * 0.0731;
            let (sine, cosine) = (f64::from(degrees) * (1.0 + f64::from(PI_EXCESS))).to_radians().sin_cos();
            let expected = Vec4::new(cosine as f32, sine as f32, -sine as f32, cosine as f32);
            assert!(axes(degrees).abs_diff_eq(expected, 3e-7), "{degrees}");
            let exact = f64::from(expected.y).atan2(expected.x.into()).to_degrees();
            assert!(
                (f64::from(angle_of(expected.x * 37.0, expected.y * 37.0)) - exact).abs() < 2.5e-5,
                "{degrees}"
            );
        }
    }

    #[test]
    fn right_angles_keep_unit_length_and_the_official_sign() {
        assert_eq!(axes(0.0), Vec4::new(1.0, 0.0, RIGHT_ANGLE_COSINE, 1.0));
        assert_eq!((axes(90.0).y, axes(-90.0).w), (1.0, 0.0));
        assert!(axes(90.0).x < 0.0 && axes(-90.0).x < 0.0);
        assert_eq!([angle_of(-0.0, 0.0), angle_of(0.0, 0.0)], [180.0, 0.0]);
    }

    #[test]
    fn absurd_angles_give_finite_axes() {
        for degrees in [1e12, -3e38, f32::INFINITY, f32::NAN] {
            assert!(axes(degrees).is_finite(), "{degrees}");
        }
    }

    #[test]
    fn the_two_wraps_differ_only_at_a_half_turn() {
        assert_eq!([180.0, -540.0, 725.0].map(|degrees| wrap_low(X1(degrees)).0), [-180.0, -180.0, 5.0]);
        assert_eq!([-180.0, 540.0, 725.0].map(|degrees| wrap_high(X1(degrees)).0), [180.0, 180.0, 5.0]);
        assert_eq!([180.0, 725.0].map(|degrees| fold(X1(degrees)).0), [180.0, 365.0]);
    }
}
