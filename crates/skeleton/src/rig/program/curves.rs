//! Keys as polylines.
//!
//! Spine plays a Bézier as ten straight segments, so a whole channel, whatever its keys' curves, is one
//! list of segments. A frame moves only a few segments on, and one vector comparison says how many. So
//! sampling has no branch that depends on the time, which would be mispredicted in a crowd.

use std::ops::Range;

use glam::Vec4;

use crate::math::ratio;
use crate::rig::Curve;

/// A playback time. Clocks have 64 bits and keys 32, so it is split into the latest 32-bit time
/// that it has reached, which compares exactly with keys, and what is left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    reached: f32,
    rest: f32,
    pub(crate) seconds: f64,
}

/// The polylines of one animation, end to end.
#[derive(Clone, Debug, Default)]
pub(super) struct Curves {
    /// When each segment starts. A curve opens with one at [`BEFORE_KEYS`] and closes with one at infinity.
    starts: Vec<f32>,
    lines: Vec<Line>,
    /// Each curve's opening segment.
    firsts: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    value: f32,
    /// Per second.
    slope: f32,
}

/// Where one playing of an animation has got to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cursors {
    /// For each curve, a segment that starts no later than `reached`.
    segments: Vec<u32>,
    reached: f32,
}

/// An animation's curves at some moment.
pub(crate) struct Sampler<'a> {
    curves: &'a Curves,
    cursors: &'a mut [u32],
    pub(crate) moment: Moment,
}

/// A channel at some moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// Before the first key, one that leaves the setup pose as it is.
    pub(crate) value: f32,
    /// Of the segment that it lies in.
    start: f32,
    end: f32,
}

/// The key that a timeline has reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub(crate) index: usize,
    pub(crate) time: f32,
}

const BEFORE_KEYS: f32 = f32::MIN;
/// How many segments are compared at once.
const WINDOW: usize = 8;
/// Seconds beyond which a search is quicker than walking.
const LONGEST_WALK: f32 = 0.25;

impl Moment {
    #[inline]
    pub(crate) fn new(seconds: f64) -> Self {
        let seconds = if seconds >= -1e30 { seconds.min(1e30) } else { -1e30 };
        let nearest = seconds as f32;
        let reached = if f64::from(nearest) > seconds { nearest.next_down() } else { nearest };
        Self { reached, rest: (seconds - f64::from(reached)) as f32, seconds }
    }
}

impl Curves {
    pub(super) fn len(&self) -> usize {
        self.firsts.len()
    }

    /// Puts a cursor at the start of each curve.
    pub(super) fn rewind(&self, cursors: &mut Cursors) {
        cursors.segments.clone_from(&self.firsts);
        cursors.reached = 0.0;
    }

    #[inline(always)]
    pub(super) fn sampler<'a>(&'a self, moment: Moment, cursors: &'a mut Cursors) -> Sampler<'a> {
        if !(cursors.reached..cursors.reached + LONGEST_WALK).contains(&moment.reached) {
            self.jump(&mut cursors.segments, moment.reached);
        }
        cursors.reached = moment.reached;
        Sampler { curves: self, cursors: &mut cursors.segments, moment }
    }

    /// Moves all cursors to where they can walk on to `now`.
    #[cold]
    fn jump(&self, cursors: &mut [u32], now: f32) {
        cursors.copy_from_slice(&self.firsts);
        if now >= LONGEST_WALK {
            let ends = self.firsts.iter().skip(1).map(|&end| end as usize).chain([self.starts.len()]);
            for (cursor, end) in cursors.iter_mut().zip(ends) {
                *cursor +=
                    self.starts[*cursor as usize + 1..end].partition_point(|&start| start <= now) as u32;
            }
        }
    }

    /// Adds a curve with one segment for each key, to find keys by.
    pub(super) fn add_keys(&mut self, times: &[f32]) {
        self.open(0.0);
        times.iter().for_each(|&time| self.push(time, 0.0, 0.0));
        self.push(f32::INFINITY, 0.0, 0.0);
    }

    /// Adds a channel that is `neutral` before its first key. `key_at` gives a key's value and its curve,
    /// and `change` how far the value goes from one key's to the next one's.
    pub(super) fn add_channel(
        &mut self,
        times: &[f32],
        neutral: f32,
        key_at: impl Fn(usize) -> (f32, Curve),
        change: impl Fn(f32, f32) -> f32,
    ) {
        self.open(neutral);
        for (key, &time) in times.iter().enumerate() {
            let (value, curve) = key_at(key);
            match times.get(key + 1) {
                Some(&end) => self.add_span([time, end], value, change(value, key_at(key + 1).0), curve),
                None => self.push(time, value, 0.0),
            }
        }
        self.push(f32::INFINITY, 0.0, 0.0);
    }

    pub(super) fn finish(&mut self) {
        (0..WINDOW).for_each(|_| self.push(f32::INFINITY, 0.0, 0.0));
        self.starts.shrink_to_fit();
        self.lines.shrink_to_fit();
    }

    fn open(&mut self, neutral: f32) {
        self.firsts.push(self.starts.len() as u32);
        self.push(BEFORE_KEYS, neutral, 0.0);
    }

    fn push(&mut self, start: f32, value: f32, slope: f32) {
        self.starts.push(start);
        self.lines.push(Line { value, slope });
    }

    /// The way from `value` at `start` to `value + change` at `end`.
    fn add_span(&mut self, [start, end]: [f32; 2], value: f32, change: f32, curve: Curve) {
        let seconds = end - start;
        let (time_handles, value_handles) = match curve {
            Curve::Linear => return self.push(start, value, ratio(change, seconds)),
            Curve::Stepped => return self.push(start, value, 0.0),
            Curve::Bezier([t1, v1, t2, v2]) => ([t1 - start, t2 - start], [v1 - value, v2 - value]),
            Curve::UnitBezier([t1, v1, t2, v2]) => ([t1 * seconds, t2 * seconds], [v1 * change, v2 * change]),
        };
        // The editor gives a curve to every channel of a key, also to those that do not move.
        if change == 0.0 && value_handles == [0.0; 2] {
            return self.push(start, value, 0.0);
        }
        let (mut times, values) =
            (corners(start, time_handles, seconds), corners(value, value_handles, change));
        times[10] = end;
        let lines: [Line; 10] = std::array::from_fn(|at| Line {
            value: values[at],
            slope: ratio(values[at + 1] - values[at], times[at + 1] - times[at]),
        });
        if times[..=10].is_sorted_by(|earlier, later| earlier < later) {
            self.starts.extend_from_slice(&times[..10]);
            return self.lines.extend_from_slice(&lines);
        }
        // Handles can make a curve double back in time. The first segment to cover a moment has it.
        let mut covered = start;
        for (line, ends) in lines.iter().zip(times.windows(2)) {
            if ends[1] > covered && covered < end {
                self.push(covered, line.value + line.slope * (covered - ends[0]), line.slope);
                covered = ends[1];
            }
        }
    }
}

impl Sample {
    /// `None` before the first key.
    #[inline(always)]
    pub(crate) fn keyed(self) -> Option<f32> {
        (self.start != BEFORE_KEYS).then_some(self.value)
    }

    /// Whether the curve is at its last key.
    #[inline(always)]
    pub(crate) fn has_ended(self) -> bool {
        self.end == f32::INFINITY
    }
}

impl Sampler<'_> {
    /// Samples some curves, one after the other.
    #[inline(always)]
    pub(crate) fn run(&mut self, range: Range<usize>) -> impl Iterator<Item = Sample> {
        let (curves, moment) = (self.curves, self.moment);
        let (starts, lines) = (&curves.starts[..], &curves.lines[..curves.starts.len()]);
        self.cursors[range].iter_mut().map(
            #[inline(always)]
            move |cursor| loop {
                let window = *cursor as usize..*cursor as usize + 1 + WINDOW;
                let (starts, lines) = (&starts[window.clone()], &lines[window]);
                let to_come = |first: usize| {
                    Vec4::from_slice(&starts[first..]).cmpgt(Vec4::splat(moment.reached)).bitmask()
                };
                let to_come = to_come(1) | to_come(5) << 4;
                if to_come == 0 {
                    std::hint::cold_path();
                    *cursor += WINDOW as u32;
                    continue;
                }
                let passed = to_come.trailing_zeros() as usize % WINDOW;
                *cursor += passed as u32;
                let (Line { value, slope }, start) = (lines[passed], starts[passed]);
                break Sample {
                    value: value + slope * (moment.reached - start + moment.rest),
                    start,
                    end: starts[passed + 1],
                };
            },
        )
    }

    /// One channel's value. `None` before the first key.
    #[inline(always)]
    pub(crate) fn value(&mut self, curve: usize) -> Option<f32> {
        self.run(curve..curve + 1).next()?.keyed()
    }

    /// `None` before the first. `curve` is one that was added for finding keys.
    #[inline(always)]
    pub(crate) fn key(&mut self, curve: usize) -> Option<Key> {
        let time = self.run(curve..curve + 1).next()?.start;
        let index = self.cursors[curve].checked_sub(self.curves.firsts[curve] + 1)?;
        Some(Key { index: index as usize, time })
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
