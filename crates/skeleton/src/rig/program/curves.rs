//! Keys as polylines.
//!
//! Spine plays a Bézier as ten straight segments, so a whole channel, whatever its keys' curves, is one
//! list of segments. A frame moves only a few segments on, and one vector comparison says how many. So
//! sampling has no branch that depends on the time, which would be mispredicted in a crowd.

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

/// An animation's curves at some moment.
pub(crate) struct Sampler<'a> {
    curves: &'a Curves,
    starts: &'a [f32],
    lines: &'a [Line],
    /// For each curve, the segment last used.
    cursors: &'a mut [u32],
    pub(crate) moment: Moment,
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

    /// Cursors at the start of each curve.
    pub(super) fn firsts(&self) -> &[u32] {
        &self.firsts
    }

    #[inline(always)]
    pub(super) fn sampler<'a>(&'a self, moment: Moment, cursors: &'a mut [u32]) -> Sampler<'a> {
        let starts = &self.starts[..];
        Sampler { curves: self, starts, lines: &self.lines[..starts.len()], cursors, moment }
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

    /// The last segment of a curve that starts at or before `now`.
    #[cold]
    fn search(&self, curve: usize, now: f32) -> usize {
        let first = self.firsts[curve] as usize;
        let end = self.firsts.get(curve + 1).map_or(self.starts.len(), |&end| end as usize);
        first + self.starts[first + 1..end].partition_point(|&start| start <= now)
    }
}

impl Sampler<'_> {
    /// A channel's value, which before its first key is its neutral one.
    #[inline(always)]
    pub(crate) fn value_or_neutral(&mut self, curve: usize) -> f32 {
        let segment = self.seek(curve);
        self.value_in(segment)
    }

    /// `None` before the first key.
    #[inline(always)]
    pub(crate) fn value(&mut self, curve: usize) -> Option<f32> {
        let segment = self.seek(curve);
        (self.starts[segment] != BEFORE_KEYS).then(|| self.value_in(segment))
    }

    /// `None` before the first. `curve` is one that was added for finding keys.
    #[inline(always)]
    pub(crate) fn key(&mut self, curve: usize) -> Option<Key> {
        let segment = self.seek(curve);
        let index = segment.checked_sub(self.curves.firsts[curve] as usize + 1)?;
        Some(Key { index, time: self.starts[segment] })
    }

    /// Whether a curve that has just been sampled is at its last key.
    #[inline(always)]
    pub(crate) fn has_ended(&self, curve: usize) -> bool {
        self.starts[self.cursors[curve] as usize + 1] == f32::INFINITY
    }

    #[inline(always)]
    fn value_in(&self, segment: usize) -> f32 {
        let Line { value, slope } = self.lines[segment];
        value + slope * (self.moment.reached - self.starts[segment] + self.moment.rest)
    }

    #[inline(always)]
    fn seek(&mut self, curve: usize) -> usize {
        let (cursor, now) = (self.cursors[curve] as usize, self.moment.reached);
        let window = &self.starts[cursor..cursor + WINDOW];
        let still_to_come =
            |first: usize| Vec4::from_slice(&window[first..]).cmpgt(Vec4::splat(now)).bitmask();
        let begun = (still_to_come(0) | still_to_come(4) << 4).trailing_zeros() as usize;
        // None has begun if time went back, and all have if it leapt.
        let segment =
            if (1..WINDOW).contains(&begun) { cursor + begun - 1 } else { self.curves.search(curve, now) };
        self.cursors[curve] = segment as u32;
        segment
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
