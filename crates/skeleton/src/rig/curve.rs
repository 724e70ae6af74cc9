//! Keys, and the way from each to the next.
//!
//! Spine plays a Bézier as ten straight segments, so their corners are worked out once.
//! Sampling one is then two vector comparisons and an interpolation, with no search loop.

use glam::Vec4;

use super::Curve;

/// A playback time. Clocks have 64 bits and keys 32, so it is split into the latest 32-bit time
/// that it has reached, which compares exactly with keys, and what is left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) reached: f32,
    rest: f32,
    pub(crate) seconds: f64,
}

impl Moment {
    pub(crate) fn new(seconds: f64) -> Self {
        let seconds = seconds.clamp(-1e30, 1e30);
        let nearest = seconds as f32;
        let reached = if f64::from(nearest) > seconds { nearest.next_down() } else { nearest };
        Self { reached, rest: (seconds - f64::from(reached)) as f32, seconds }
    }

    /// Seconds since `time`.
    #[inline]
    pub(crate) fn since(self, time: f32) -> f32 {
        self.reached - time + self.rest
    }
}

/// One channel from one key on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    value: f32,
    /// Per second. 0 when stepped, and from the last key on.
    slope: f32,
    /// Index of the polyline that replaces the two fields above, or out of range.
    polyline: u32,
}

/// The eleven corners of a flattened Bézier, and one of padding.
#[derive(Clone, Debug)]
pub(crate) struct Polyline {
    times: [f32; 12],
    values: [f32; 12],
}

impl Span {
    pub(super) fn constant(value: f32) -> Self {
        Self { value, slope: 0.0, polyline: u32::MAX }
    }

    /// The span from `value` at `times[0]` to `value + change` at `times[1]`.
    #[inline]
    pub(super) fn new(
        times: [f32; 2],
        value: f32,
        change: f32,
        curve: Curve,
        polylines: &mut Vec<Polyline>,
    ) -> Self {
        let seconds = times[1] - times[0];
        let (time_handles, value_handles) = match curve {
            Curve::Linear if seconds > 1e-20 => {
                return Self { slope: change / seconds, ..Self::constant(value) };
            }
            Curve::Linear | Curve::Stepped => return Self::constant(value),
            Curve::Bezier([t1, v1, t2, v2]) => ([t1 - times[0], t2 - times[0]], [v1 - value, v2 - value]),
            Curve::UnitBezier([t1, v1, t2, v2]) => ([t1 * seconds, t2 * seconds], [v1 * change, v2 * change]),
        };
        // The editor gives a curve to every channel of a key, also to those that do not move.
        if change == 0.0 && value_handles == [0.0; 2] {
            return Self::constant(value);
        }
        polylines.push(Polyline {
            times: corners(times[0], time_handles, seconds),
            values: corners(value, value_handles, change),
        });
        Self { polyline: polylines.len() as u32 - 1, ..Self::constant(value) }
    }

    /// The value at `moment`, which lies between this span's key at `key_time` and the next.
    #[inline(always)]
    pub(crate) fn sample(&self, key_time: f32, moment: Moment, polylines: &[Polyline]) -> f32 {
        match polylines.get(self.polyline as usize) {
            Some(polyline) => polyline.sample(moment),
            None => self.value + self.slope * moment.since(key_time),
        }
    }
}

impl Polyline {
    #[inline(always)]
    fn sample(&self, moment: Moment) -> f32 {
        let now = Vec4::splat(moment.reached);
        let not_passed = |first: usize| Vec4::from_slice(&self.times[first..]).cmpge(now).bitmask();
        let ends = (not_passed(0) | not_passed(4) << 4 | not_passed(8) << 8) >> 1 | 1 << 9;
        let segment = (ends.trailing_zeros() as usize).min(9);
        let (start, end) = (self.times[segment], self.times[segment + 1]);
        let fraction = moment.since(start) / (end - start);
        // Written so that the NaN of a segment without width becomes 1.
        let fraction = if fraction < 1.0 { fraction } else { 1.0 };
        self.values[segment] + fraction * (self.values[segment + 1] - self.values[segment])
    }
}

/// The weights of a cubic's last three control points, at parameters 0, 0.1, ... 1 and 1 again.
pub(crate) const BERNSTEIN: [[f32; 12]; 3] = {
    let mut weights = [[0.0; 12]; 3];
    let mut corner = 0;
    while corner < 12 {
        let along = if corner < 10 { corner as f64 / 10.0 } else { 1.0 };
        weights[0][corner] = (3.0 * (1.0 - along) * (1.0 - along) * along) as f32;
        weights[1][corner] = (3.0 * (1.0 - along) * along * along) as f32;
        weights[2][corner] = (along * along * along) as f32;
        corner += 1;
    }
    weights
};

/// One coordinate of the corners. `handles` and `change` are measured from `start`.
#[inline]
fn corners(start: f32, handles: [f32; 2], change: f32) -> [f32; 12] {
    let mut corners = [0.0; 12];
    for at in [0, 4, 8] {
        let weights = |control: usize| Vec4::from_slice(&BERNSTEIN[control][at..]);
        let four = start + (weights(0) * handles[0] + weights(1) * handles[1] + weights(2) * change);
        four.write_to_slice(&mut corners[at..]);
    }
    corners
}
