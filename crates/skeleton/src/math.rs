//! Small sums on plain numbers. Those on angles are the solver's own, at width 1.

use glam::{Mat2, Vec2, Vec4};

use crate::lanes::{self, Lanes, Matrix, Real, Vector, X1};

/// The unit vector at an angle in degrees.
pub(crate) fn direction(degrees: f32) -> Vec2 {
    let Vector { x, y } = lanes::direction(X1(degrees));
    Vec2::new(x.0, y.0)
}

pub(crate) fn rotation(degrees: f32) -> Mat2 {
    let x_axis = direction(degrees);
    Mat2::from_cols(x_axis, x_axis.perp())
}

/// Degrees in `[-180, 180]`.
pub(crate) fn angle(vector: Vec2) -> f32 {
    lanes::angle::<X1>(Vector::splat(vector)).0
}

/// Reduces degrees into `[-180, 180)`.
#[inline]
pub(crate) fn wrap_low(degrees: f32) -> f32 {
    if degrees.abs() < 180.0 { degrees } else { lanes::wrap_low(X1(degrees)).0 }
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
    X1(from).lerp(X1(to), X1(mix)).0
}

/// `dividend / divisor`, or 0 for a divisor that is all but 0.
#[inline]
pub(crate) fn ratio(dividend: f32, divisor: f32) -> f32 {
    X1(dividend).ratio(X1(divisor)).0
}

/// The inverse, or zero for a matrix that has none.
pub(crate) fn invert(matrix: Mat2) -> Mat2 {
    from_lanes(Matrix::<X1>(X1::spread(lanes(matrix))).inverse().0.0)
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

/// Exactly `clock % period`, without the C library's long division where an ordinary one is exact.
#[inline]
pub(crate) fn remainder(clock: f64, period: f64) -> f64 {
    let laps = clock / period;
    // 24 bits of period times 28 of laps fit in a product.
    if !(clock > 0.0 && (0.0..268_435_456.0).contains(&laps) && f64::from(period as f32) == period) {
        return clock % period;
    }
    let rest = clock - f64::from(laps as u32) * period;
    if rest < 0.0 { rest + period } else { rest }
}

/// Whether closed loops of `edges` hold the point, by the even-odd rule.
pub(crate) fn encloses(edges: impl Iterator<Item = [Vec2; 2]>, point: Vec2) -> bool {
    let passes_left = |[from, to]: &[Vec2; 2]| {
        (from.y < point.y) != (to.y < point.y)
            && from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) < point.x
    };
    edges.filter(passes_left).count() % 2 == 1
}

/// Replaces NaN by 0, and keeps a caller's number small enough to multiply.
#[inline]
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
    fn the_quick_remainder_is_the_exact_one() {
        for period in [0.1f32, 0.6667, 1.0, 37.3].map(f64::from).into_iter().chain([0.1, -0.5]) {
            for laps in [0.0, 1.0, 3.0, 1e3, 2.6e8, 1e12, -7.0] {
                for clock in
                    [laps * period, (laps * period).next_down(), (laps * period).next_up(), laps + 0.3]
                {
                    assert_eq!(
                        remainder(clock, period).to_bits(),
                        (clock % period).to_bits(),
                        "{clock} % {period}"
                    );
                }
            }
        }
    }
}
