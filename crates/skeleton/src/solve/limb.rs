//! The geometry of a limb of two segments. It is worked out in 64 bits, because near full extension the
//! elbow magnifies rounding.
//!
//! Put the shoulder at the origin and the elbow at `(upper, 0)`. As the elbow bends by `β`, the tip sweeps the
//! ellipse `(upper + along·cos β, across·sin β)`, which is a circle unless the upper bone is scaled unevenly.
//! Its squared distance from the shoulder is a parabola in `c = cos β`:
//!
//! ```text
//! reach² = (along² − across²)·c² + 2·upper·along·c + upper² + across²
//! ```
//!
//! A limb reaches farther as it straightens, so it lives on the parabola's rising side, between `c = −1` and
//! `c = 1` or as far as the vertex lets it. Solving for `c` there, and holding it to that interval, gives the
//! pose that touches the target or else comes closest.

use crate::lanes::{Real, Vector};

pub(super) struct Limb<D> {
    pub(super) upper: D,
    /// The lower segment's length when it lies along the upper one, and when it lies across it.
    pub(super) along: D,
    pub(super) across: D,
}

impl<D: Real> Limb<D> {
    #[inline(always)]
    pub(super) fn length(&self) -> D {
        self.upper + self.along
    }

    /// Eases the approach to full extension by pulling the target in.
    #[inline(always)]
    pub(super) fn softened(&self, reach: D, softness: D) -> D {
        let excess = reach - (self.length() - softness);
        let slack = D::from(1.0) - (excess / (softness * 2.0)).min(1.0);
        D::select(softness.equals(0.0) | excess.at_most(0.0), reach, self.length() - softness * slack * slack)
    }

    /// The cosine of the elbow's angle if the tip sweeps a circle: the law of cosines, which is the parabola
    /// without its square term.
    #[inline(always)]
    pub(super) fn round_cosine(&self, reach: D) -> D {
        (self.excess_over_right_angle(reach) / (self.upper * self.along * 2.0)).min(1.0).max(-1.0)
    }

    /// The same for any ellipse.
    #[inline(always)]
    pub(super) fn elliptic_cosine(&self, reach: D) -> D {
        let curvature = self.along * self.along - self.across * self.across;
        let (half_slope, excess) = (self.upper * self.along, self.excess_over_right_angle(reach));
        // Nothing cancels in this form, however nearly round the ellipse. With no root it lands past the vertex.
        let cosine = excess / (half_slope + (half_slope * half_slope + curvature * excess).max(0.0).sqrt());
        let vertex = -half_slope / curvature;
        let most_folded = D::select(curvature.above(0.0), vertex.max(-1.0), -1.0);
        let straightest = D::select(curvature.below(0.0), vertex.min(1.0), 1.0);
        cosine.max(most_folded).min(straightest)
    }

    /// `reach²`, less what it is with the elbow at a right angle.
    #[inline(always)]
    fn excess_over_right_angle(&self, reach: D) -> D {
        reach * reach - self.upper * self.upper - self.across * self.across
    }

    /// Where the tip is, given the unit vector of the elbow's angle.
    #[inline(always)]
    pub(super) fn tip(&self, elbow: Vector<D>) -> Vector<D> {
        Vector::new(self.upper + self.along * elbow.x, self.across * elbow.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::X1;

    #[test]
    fn no_bend_brings_the_tip_closer_to_the_wanted_reach() {
        for (upper, along, across) in
            [(5.0, 3.0, 3.0), (5.0, 3.0, 2.0), (1.0, 6.0, 2.0), (2.0, 1.0, 5.0), (4.0, 2.0, 3.0)]
        {
            let limb = Limb { upper: X1(upper), along: X1(along), across: X1(across) };
            for reach in (0..48).map(|quarter| quarter as f32 / 4.0) {
                let miss = |cosine: f32| {
                    (limb.tip(Vector::new(cosine, (1.0 - cosine * cosine).sqrt())).length().0 - reach).abs()
                };
                let best = (-1000..=1000).map(|step| miss(step as f32 / 1000.0)).fold(f32::MAX, f32::min);
                assert!(
                    miss(limb.elliptic_cosine(X1(reach)).0) <= best + 1e-4,
                    "{upper} {along} {across} to {reach}"
                );
            }
        }
    }
}
