//! Walking along a path attachment by distance.
//!
//! Lengths are sums of a few chords, and searches resume where the last sample left them, exactly
//! as in the editor: a truer measure would put bones somewhere the animator never saw them.

use glam::{Vec2, Vec4};

use crate::math::unit;
use crate::rig::{BERNSTEIN, PathShape, Switches};

/// A place on a path.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub(super) point: Vec2,
    /// Of any length.
    pub(super) tangent: Vec2,
}

/// A cubic Bézier whose last three control points are measured from its first.
#[derive(Clone, Copy, Default)]
struct Cubic {
    start: Vec2,
    controls: [Vec2; 3],
}

pub(super) struct Walker<'a> {
    shape: &'a PathShape,
    switches: &'a Switches,
    /// In skeleton space, in threes.
    points: &'a [Vec2],
    /// From the start to the end of each curve. Not empty.
    lengths: &'a [f32],
    /// Where the searches resume.
    curve: usize,
    chord: usize,
    /// The curve that the next two fields describe.
    loaded: Option<usize>,
    cubic: Cubic,
    /// From the curve's start to each corner of its ten chords, and one of padding.
    chord_ends: [f32; 12],
}

/// How much each of the last three control points adds to each of four equal steps.
const QUARTERS: [Vec4; 3] = [
    Vec4::new(27.0 / 64.0, -3.0 / 64.0, -15.0 / 64.0, -9.0 / 64.0),
    Vec4::new(9.0 / 64.0, 15.0 / 64.0, 3.0 / 64.0, -27.0 / 64.0),
    Vec4::new(1.0 / 64.0, 7.0 / 64.0, 19.0 / 64.0, 37.0 / 64.0),
];

/// The same for ten steps, and two of padding.
const TENTHS: [[Vec4; 3]; 3] = {
    const fn steps(control: usize, first: usize) -> Vec4 {
        let mut lanes = [0.0; 4];
        let mut lane = 0;
        while lane < 4 && first + lane < 10 {
            lanes[lane] = BERNSTEIN[control][first + lane + 1] - BERNSTEIN[control][first + lane];
            lane += 1;
        }
        Vec4::from_array(lanes)
    }
    const fn controls(first: usize) -> [Vec4; 3] {
        [steps(0, first), steps(1, first), steps(2, first)]
    }
    [controls(0), controls(4), controls(8)]
};

impl Cubic {
    #[inline(always)]
    fn of(points: &[Vec2], curve: usize) -> Self {
        let wrapped = |at: usize| points[if at < points.len() { at } else { at - points.len() }];
        let start = points[3 * curve + 1];
        Self { start, controls: [2, 3, 4].map(|place| wrapped(3 * curve + place) - start) }
    }

    #[inline(always)]
    fn chord_lengths(&self, steps: &[Vec4; 3]) -> Vec4 {
        let [first, second, end] = self.controls;
        let x = steps[0] * first.x + steps[1] * second.x + steps[2] * end.x;
        let y = steps[0] * first.y + steps[1] * second.y + steps[2] * end.y;
        (x * x + y * y).map(f32::sqrt)
    }

    #[inline(always)]
    fn at(&self, along: f32) -> Sample {
        let [first, second, end] = self.controls;
        let left = 1.0 - along;
        let (early, middle, late) = (left * left, 2.0 * left * along, along * along);
        let behind = first * middle + second * late;
        let tangent = first * early + (second - first) * middle + (end - second) * late;
        Sample { point: self.start + (behind + tangent * along), tangent }
    }
}

impl<'a> Walker<'a> {
    /// `None` for a path without a curve. `measured` is memory to work in.
    pub(super) fn new(
        shape: &'a PathShape,
        switches: &'a Switches,
        points: &'a [Vec2],
        measured: &'a mut Vec<f32>,
    ) -> Option<Self> {
        let knots = points.len() / 3;
        let points = &points[..knots * 3];
        let curves = if shape.closed { knots } else { knots.checked_sub(1)? };
        let lengths = if shape.constant_speed {
            let mut total = 0.0;
            measured.clear();
            measured.extend((0..curves).map(|curve| {
                total += Cubic::of(points, curve).chord_lengths(&QUARTERS).element_sum();
                total
            }));
            measured
        } else {
            shape.lengths.get(..curves)?
        };
        let (cubic, chord_ends) = Default::default();
        (curves > 0).then_some(Self {
            shape,
            switches,
            points,
            lengths,
            curve: 0,
            chord: 0,
            loaded: None,
            cubic,
            chord_ends,
        })
    }

    pub(super) fn length(&self) -> f32 {
        self.lengths[self.lengths.len() - 1]
    }

    /// The length in the setup pose.
    pub(super) fn stored_length(&self) -> f32 {
        self.shape.lengths.get(self.lengths.len() - 1).copied().unwrap_or_default()
    }

    /// An open path continues straight beyond both ends.
    #[inline(always)]
    pub(super) fn sample(&mut self, mut distance: f64) -> Sample {
        let length = f64::from(self.length());
        if self.shape.closed {
            if !(0.0..length).contains(&distance) {
                distance -= length * (distance / length).floor();
            }
            if self.curve > 0 && distance <= f64::from(self.lengths[self.curve - 1]) {
                self.curve = 0;
            }
        } else if distance < 0.0 {
            return beyond(self.points[1], self.points[2] - self.points[1], distance);
        } else if distance > length {
            let last = self.points.len() - 2;
            return beyond(self.points[last], self.points[last] - self.points[last - 1], distance - length);
        }
        while self.curve + 1 < self.lengths.len() && distance > f64::from(self.lengths[self.curve]) {
            self.curve += 1;
        }
        let start = self.curve.checked_sub(1).map_or(0.0, |before| self.lengths[before]);
        let fraction = (distance - f64::from(start)) as f32 / (self.lengths[self.curve] - start);
        self.load_curve();
        let along = if self.shape.constant_speed { self.even_out(fraction) } else { fraction };
        self.sample_curve(if along.is_finite() { along } else { 0.0 })
    }

    #[inline(always)]
    fn load_curve(&mut self) {
        if self.shape.closed && self.switches.closed_path_restarts_chords {
            self.chord = 0;
        }
        if self.loaded != Some(self.curve) {
            self.measure_curve();
        }
    }

    fn measure_curve(&mut self) {
        (self.loaded, self.chord) = (Some(self.curve), 0);
        self.cubic = Cubic::of(self.points, self.curve);
        if self.shape.constant_speed {
            let chords = TENTHS.each_ref().map(|steps| self.cubic.chord_lengths(steps).to_array());
            for (chord, length) in chords.as_flattened()[..10].iter().enumerate() {
                self.chord_ends[chord + 1] = self.chord_ends[chord] + length;
            }
        }
    }

    /// The curve's parameter at a fraction of its length.
    #[inline(always)]
    fn even_out(&mut self, fraction: f32) -> f32 {
        let distance = fraction * self.chord_ends[10];
        let reached =
            |first: usize| Vec4::from_slice(&self.chord_ends[first..]).cmpge(Vec4::splat(distance)).bitmask();
        let ends = (reached(0) | reached(4) << 4 | reached(8) << 8) >> 1 | 1 << 9;
        let chord = (ends.trailing_zeros() as usize).max(self.chord).min(9);
        self.chord = chord;
        let (start, end) = (self.chord_ends[chord], self.chord_ends[chord + 1]);
        (chord as f32 + (distance - start) / (end - start)) * 0.1
    }

    #[inline(always)]
    fn sample_curve(&self, along: f32) -> Sample {
        if along >= 0.001 {
            return self.cubic.at(along);
        }
        if self.switches.path_nudges_curve_start {
            let along = if along == 0.0 { 1e-4 } else { along };
            let sample = self.cubic.at(along);
            return Sample { tangent: sample.tangent * along.signum(), ..sample };
        }
        Sample { tangent: self.cubic.controls[0], ..self.cubic.at(along) }
    }
}

fn beyond(end: Vec2, tangent: Vec2, distance: f64) -> Sample {
    Sample { point: end + unit(tangent) * distance as f32, tangent }
}
