//! Walking along a path attachment by distance.
//!
//! Lengths are sums of a few chords, and searches resume where the last sample left them, exactly
//! as in the editor: a truer measure would put bones somewhere the animator never saw them.

use glam::Vec4;

use crate::lanes::{LaneSet, Lanes, Real, Vector, floor, unit};
use crate::rig::{BERNSTEIN, Course, PathShape};

/// A path in skeleton space.
pub(super) struct PathScratch<L> {
    /// Its vertices, in threes: handle in, point, handle out.
    pub(super) xs: Vec<L>,
    pub(super) ys: Vec<L>,
    /// The distance to the start of each curve, and to the end of the last.
    marks: Vec<L>,
}

/// A place on a path.
#[derive(Clone, Copy)]
pub(super) struct Sample<L> {
    pub(super) point: Vector<L>,
    /// Of any length.
    pub(super) tangent: Vector<L>,
}

/// A cubic Bézier whose last three control points are measured from its first.
#[derive(Clone, Copy)]
struct Cubic<L> {
    start: Vector<L>,
    controls: [Vector<L>; 3],
}

/// Each character is on a curve of its own.
pub(super) struct Walker<'a, L: Lanes> {
    shape: &'a PathShape,
    course: &'a Course,
    lanes: LaneSet,
    xs: &'a [L],
    ys: &'a [L],
    marks: &'a [L],
    /// A sum of many gaps, and so in 64 bits.
    distance: L::Double,
    /// Where the searches resume, as whole numbers.
    curve: L,
    chord: L,
    /// The marks at the curve's two ends.
    span: [L; 2],
    /// Whether the next two fields describe the curve yet.
    is_loaded: bool,
    cubic: Cubic<L>,
    /// From the curve's start to each corner of its ten chords.
    chord_ends: [L; 11],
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

impl<L> Default for PathScratch<L> {
    fn default() -> Self {
        Self { xs: Vec::new(), ys: Vec::new(), marks: Vec::new() }
    }
}

impl<L: Lanes> Cubic<L> {
    #[inline(always)]
    fn through(point: impl Fn(usize) -> Vector<L>) -> Self {
        let start = point(1);
        Self { start, controls: [point(2) - start, point(3) - start, point(4) - start] }
    }

    #[inline(always)]
    fn chord_lengths(&self, steps: [Vec4; 3]) -> [L; 4] {
        let [first, second, end] = self.controls;
        let (early, late, last) = (L::spread(steps[0]), L::spread(steps[1]), L::spread(steps[2]));
        let x = early * L::pack([first.x; 4]) + late * L::pack([second.x; 4]) + last * L::pack([end.x; 4]);
        let y = early * L::pack([first.y; 4]) + late * L::pack([second.y; 4]) + last * L::pack([end.y; 4]);
        L::unpack((x * x + y * y).sqrt())
    }

    #[inline(always)]
    fn at(&self, along: L) -> Sample<L> {
        let [first, second, end] = self.controls;
        let left = L::from(1.0) - along;
        let (early, middle, late) = (left * left, left * along * 2.0, along * along);
        let behind = first * middle + second * late;
        let tangent = first * early + (second - first) * middle + (end - second) * late;
        Sample { point: self.start + (behind + tangent * along), tangent }
    }
}

impl<'a, L: Lanes> Walker<'a, L> {
    /// `path` holds the shape's vertices. `None` if they make no curve.
    #[inline(always)]
    pub(super) fn new(
        shape: &'a PathShape,
        course: &'a Course,
        path: &'a mut PathScratch<L>,
        lanes: LaneSet,
    ) -> Option<Self> {
        let (PathScratch { xs, ys, marks }, knots) = (path, shape.vertices.count() / 3);
        let curves = knots.checked_sub(usize::from(!shape.closed)).filter(|&curves| curves > 0)?;
        for numbers in [&mut *xs, &mut *ys] {
            numbers.truncate(knots * 3);
            // The curve that closes a path ends on its first point.
            numbers.extend_from_within(..if shape.closed { 2 } else { 0 });
        }
        let zero = L::from(0.0);
        marks.clear();
        marks.resize(curves + 1, zero);
        for curve in 0..curves {
            marks[curve + 1] = if shape.constant_speed {
                let (xs, ys) = (&xs[3 * curve..][..5], &ys[3 * curve..][..5]);
                let [a, b, c, d] = Cubic::through(
                    #[inline(always)]
                    |at| Vector::<L>::new(xs[at], ys[at]),
                )
                .chord_lengths(QUARTERS);
                marks[curve] + ((a + b) + (c + d))
            } else {
                (*shape.lengths.get(curve)?).into()
            };
        }
        let origin = Vector::new(zero, zero);
        Some(Self {
            shape,
            course,
            lanes,
            xs,
            ys,
            marks,
            distance: zero.widen(),
            curve: zero,
            chord: zero,
            span: [zero, marks[1]],
            is_loaded: false,
            cubic: Cubic { start: origin, controls: [origin; 3] },
            chord_ends: [zero; 11],
        })
    }

    #[inline(always)]
    pub(super) fn length(&self) -> L {
        self.marks[self.marks.len() - 1]
    }

    /// The length in the setup pose.
    #[inline(always)]
    pub(super) fn stored_length(&self) -> f32 {
        self.shape.lengths.get(self.marks.len() - 2).copied().unwrap_or_default()
    }

    /// Goes on by `step`. An open path continues straight beyond both ends.
    #[inline(always)]
    pub(super) fn walk(&mut self, step: L::Double) -> Sample<L> {
        self.distance = self.distance + step;
        let (mut distance, length) = (L::narrow(self.distance), self.length());
        let mut is_inside = distance.at_least(0.0) & distance.at_most(length);
        if self.shape.closed {
            let is_round = !is_inside | distance.equals(length);
            if self.lanes.with(is_round).any() {
                let laps = L::select(is_round, floor(distance / length), 0.0);
                self.distance = self.distance - laps.widen() * L::select(is_round, length, 0.0).widen();
                distance = L::select(is_round, L::narrow(self.distance).max(0.0), distance);
            }
            is_inside = is_inside | is_round;
        }
        self.find_curve(distance, is_inside);
        let [start, end] = self.span;
        let fraction = (distance - start) / (end - start);
        let along = if self.shape.constant_speed { self.even_out(fraction, is_inside) } else { fraction };
        let sample = self.sample_curve(L::select(along.abs().below(f32::INFINITY), along, 0.0));
        if self.lanes.with(!is_inside).any() { self.beyond_ends(distance, is_inside, sample) } else { sample }
    }

    #[inline(always)]
    fn find_curve(&mut self, distance: L, is_inside: L::Mask) {
        let (mut curve, [start, mut end]) = (self.curve, self.span);
        if self.shape.closed {
            let is_behind = distance.at_most(start);
            (curve, end) = (L::select(is_behind, 0.0, curve), L::select(is_behind, self.marks[1], end));
            if self.course.restarts_chords {
                self.chord = 0.0.into();
            }
        }
        let last = self.marks.len() - 2;
        for _ in 0..last {
            let goes_on = is_inside & distance.above(end) & curve.below(last as f32);
            if self.lanes.with(goes_on).is_empty() {
                break;
            }
            curve = curve + L::select(goes_on, 1.0, 0.0);
            end = L::pick(&self.marks[1..], curve);
        }
        let has_moved = curve.differs(self.curve);
        if !self.is_loaded || self.lanes.with(has_moved).any() {
            (self.curve, self.chord) = (curve, L::select(has_moved, 0.0, self.chord));
            self.span = [L::pick(self.marks, curve), end];
            self.load_curve();
        }
    }

    #[inline(always)]
    fn load_curve(&mut self) {
        let (xs, ys, first) = (self.xs, self.ys, self.curve * 3.0);
        self.cubic = Cubic::through(
            #[inline(always)]
            |at| Vector::new(L::pick(&xs[at..], first), L::pick(&ys[at..], first)),
        );
        self.is_loaded = true;
        if self.shape.constant_speed {
            let chords = [
                self.cubic.chord_lengths(TENTHS[0]),
                self.cubic.chord_lengths(TENTHS[1]),
                self.cubic.chord_lengths(TENTHS[2]),
            ];
            for chord in 0..10 {
                self.chord_ends[chord + 1] = self.chord_ends[chord] + chords[chord / 4][chord % 4];
            }
        }
    }

    /// The curve's parameter at a fraction of its length.
    #[inline(always)]
    fn even_out(&mut self, fraction: L, is_inside: L::Mask) -> L {
        let [_, a, b, c, d, e, f, g, h, i, total] = self.chord_ends;
        let distance = fraction * total;
        let (first, second, reached) = (L::pack([a, b, c, d]), L::pack([e, f, g, h]), L::pack([distance; 4]));
        let passed = L::Four::select(first.below(reached), 1.0, 0.0)
            + L::Four::select(second.below(reached), 1.0, 0.0);
        let [w, x, y, z] = L::unpack(passed);
        let chord = ((w + x) + (y + z) + L::select(i.below(distance), 1.0, 0.0)).max(self.chord);
        self.chord = L::select(is_inside, chord, self.chord);
        let (start, end) = (L::pick(&self.chord_ends[..10], chord), L::pick(&self.chord_ends[1..], chord));
        (chord + (distance - start) / (end - start)) * 0.1
    }

    #[inline(always)]
    fn sample_curve(&self, along: L) -> Sample<L> {
        if self.course.nudges_curve_start {
            let sample = self.cubic.at(L::select(along.equals(0.0), 1e-4, along));
            return Sample {
                tangent: Vector::select(along.below(0.0), -sample.tangent, sample.tangent),
                ..sample
            };
        }
        let sample = self.cubic.at(along);
        Sample {
            tangent: Vector::select(along.at_least(0.001), sample.tangent, self.cubic.controls[0]),
            ..sample
        }
    }

    /// `inside` is the sample of those characters that are on the path.
    #[inline(always)]
    fn beyond_ends(&self, distance: L, is_inside: L::Mask, inside: Sample<L>) -> Sample<L> {
        let (is_before, last) = (distance.below(0.0), self.xs.len() - 2);
        let (first, outgoing) = (self.vertex(1), self.vertex(2));
        let (incoming, last) = (self.vertex(last - 1), self.vertex(last));
        let tangent = Vector::select(is_before, outgoing - first, last - incoming);
        let overshoot = L::select(is_before, distance, distance - self.length());
        let point = Vector::select(is_before, first, last) + unit(tangent) * overshoot;
        Sample {
            point: Vector::select(is_inside, inside.point, point),
            tangent: Vector::select(is_inside, inside.tangent, tangent),
        }
    }

    #[inline(always)]
    fn vertex(&self, index: usize) -> Vector<L> {
        Vector::new(self.xs[index], self.ys[index])
    }
}
