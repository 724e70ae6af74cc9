//! Channels of keys, and joining them into the rows of one timeline.
//!
//! Runtimes play a Bézier as ten straight segments. So where the target cannot hold a curve, because channels must share
//! it or because it turns more than half a circle, linear keys at its corners play exactly the same.

use marionet_spine::data::{AnimationData, Curve, Timeline};

/// 3.8 turns the short way between keys, so no two may be further apart than this many degrees.
const LONGEST_TURN: f64 = 179.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub(super) time: f32,
    pub(super) value: f32,
    pub(super) curve: Curve,
}

/// One number through time.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub(super) keys: Vec<Key>,
    /// The value before the first key, which leaves the setup pose as it is.
    pub(super) neutral: f32,
}

/// A key of all of a timeline's channels.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) time: f32,
    pub(super) values: Vec<f32>,
    pub(super) way: Way,
}

/// From one row to the next.
#[derive(Debug)]
pub(super) enum Way {
    Linear,
    Stepped,
    /// 3.8: one Bézier in the unit square.
    Shared([f32; 4]),
    /// From 4.0: the handles of each channel, in seconds and its own units.
    Each(Vec<[f32; 4]>),
}

/// What a timeline's numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantity {
    Rotation,
    Shear,
    Length,
    Factor,
    Color,
}

impl Quantity {
    /// How far a channel may stray to share another's curve. Exports round the handles of each apart.
    pub(super) fn tolerance(self) -> f64 {
        match self {
            Self::Rotation | Self::Shear | Self::Color => 0.002,
            Self::Length => 0.02,
            Self::Factor => 0.0001,
        }
    }
}

/// A channel between two neighbouring keys.
#[derive(Clone, Copy)]
pub(super) struct Span {
    times: [f64; 2],
    values: [f64; 2],
    curve: Curve,
}

pub(super) fn channels_of(animation: &AnimationData, timeline: &Timeline) -> Vec<Channel> {
    let (count, values) = (timeline.target.channels(), &animation.values[timeline.first_value as usize..]);
    let channel = |first: usize| {
        let keys = animation.times(timeline).iter().zip(values[first..].iter().step_by(count));
        Channel {
            keys: keys.map(|(&time, &(value, curve))| Key { time, value, curve }).collect(),
            neutral: 0.0,
        }
    };
    (0..count).map(channel).collect()
}

impl Channel {
    pub(super) fn unkeyed(neutral: f32) -> Self {
        Self { keys: Vec::new(), neutral }
    }

    pub(super) fn zero(&mut self) {
        self.keys.iter_mut().for_each(|key| (key.value, key.curve) = (0.0, Curve::Linear));
    }

    /// Turns rotation keys of 3.x, which go the short way, into ones whose differences say so.
    pub(super) fn unwind(&mut self) {
        let turns_in = |degrees: f32| ((f64::from(degrees) + 180.0) / 360.0).floor();
        let (mut turns, mut previous) = (0.0, None::<Key>);
        for key in &mut self.keys {
            turns = match previous.replace(*key) {
                Some(previous) if previous.curve != Curve::Stepped => {
                    turns + turns_in(key.value - previous.value)
                }
                _ => turns_in(key.value),
            };
            key.value = (f64::from(key.value) - 360.0 * turns) as f32;
        }
    }

    /// The span that `time` starts or lies in.
    fn span_at(&self, time: f32) -> Span {
        let (before, after) = self.keys.split_at(self.keys.partition_point(|key| key.time <= time));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => Span::new([from.time, to.time], [from.value, to.value], from.curve),
            (last, _) => {
                Span::new([time; 2], [last.map_or(self.neutral, |key| key.value); 2], Curve::Stepped)
            }
        }
    }
}

impl Span {
    pub(super) fn new(times: [f32; 2], values: [f32; 2], curve: Curve) -> Self {
        Self { times: times.map(f64::from), values: values.map(f64::from), curve }
    }

    /// Time, value, time, value.
    fn handles(&self) -> Option<[f64; 4]> {
        match self.curve {
            Curve::Linear | Curve::Stepped => None,
            Curve::Bezier(handles) => Some(handles.map(f64::from)),
            Curve::UnitBezier(unit) => Some(self.scaled(unit.map(f64::from))),
        }
    }

    fn scaled(&self, unit: [f64; 4]) -> [f64; 4] {
        std::array::from_fn(|at| lerp([self.times, self.values][at % 2], unit[at]))
    }

    /// Those of a straight line, unless it is a Bézier.
    fn absolute_handles(&self) -> [f32; 4] {
        let straight = || self.scaled([1.0, 1.0, 2.0, 2.0].map(|thirds| thirds / 3.0));
        self.handles().unwrap_or_else(straight).map(|number| number as f32)
    }

    /// `None` unless it is a Bézier whose ends differ.
    fn unit_handles(&self) -> Option<[f32; 4]> {
        let handles = self.handles()?;
        let unit = std::array::from_fn(|at| {
            let [from, to] = [self.times, self.values][at % 2];
            ((handles[at] - from) / (to - from)) as f32
        });
        Some(unit).filter(|unit: &[f32; 4]| unit.iter().all(|number| number.abs() < 1000.0))
    }

    /// The way of a timeline that has only this channel, and whose ends differ.
    pub(super) fn way(&self, is_shared: bool) -> Way {
        match self.curve {
            Curve::Linear => Way::Linear,
            Curve::Stepped => Way::Stepped,
            _ if is_shared => self.unit_handles().map_or(Way::Linear, Way::Shared),
            _ => Way::Each(vec![self.absolute_handles()]),
        }
    }

    fn moves(&self) -> bool {
        let [from, to] = self.values;
        let bulges = self.handles().is_some_and(|handles| handles[1] != from || handles[3] != from);
        self.curve != Curve::Stepped && (from != to || bulges)
    }

    /// The time and the value of each corner of what is played, ends included.
    fn corners(&self) -> Vec<[f64; 2]> {
        let ([start, end], [from, to]) = (self.times, self.values);
        let Some([time_1, value_1, time_2, value_2]) = self.handles() else {
            return vec![[start, from], [end, to]];
        };
        let cubic = |[a, b, c, d]: [f64; 4], along: f64| {
            let rest = 1.0 - along;
            rest * rest * (rest * a + 3.0 * along * b) + along * along * (3.0 * rest * c + along * d)
        };
        let corner = |tenth: u8| {
            [[start, time_1, time_2, end], [from, value_1, value_2, to]]
                .map(|controls| cubic(controls, f64::from(tenth) / 10.0))
        };
        (0..=10).map(corner).collect()
    }

    /// At its end, the value that it arrives at.
    fn value(&self, time: f64) -> f64 {
        if self.curve == Curve::Stepped || time <= self.times[0] {
            return self.values[0];
        }
        let corners = self.corners();
        match corners.windows(2).find(|ends| ends[1][0] >= time).filter(|_| time < self.times[1]) {
            Some(&[[start, from], [end, to]]) => lerp([from, to], (time - start) / (end - start)),
            _ => self.values[1],
        }
    }

    /// Whether it plays as `other` does, for as long as that lasts.
    fn matches(&self, other: &Self, tolerance: f64) -> bool {
        let times = self.corners().into_iter().chain(other.corners()).map(|[time, _]| time);
        times
            .filter(|&time| other.times[0] < time && time < other.times[1])
            .all(|time| (self.value(time) - other.value(time)).abs() <= tolerance)
    }

    /// The times at which linear keys must stand to play it.
    fn cuts(&self, quantity: Quantity) -> Vec<f32> {
        let mut cuts = Vec::new();
        for ends in self.corners().windows(2) {
            let (times, [from, to]) = ([ends[0][0], ends[1][0]], [ends[0][1], ends[1][1]]);
            let within: Vec<f64> = match quantity {
                Quantity::Rotation => {
                    const MOST_PIECES: u32 = 4096;
                    let pieces = (((to - from).abs() / LONGEST_TURN).ceil() as u32).min(MOST_PIECES);
                    (1..pieces).map(|piece| f64::from(piece) / f64::from(pieces)).collect()
                }
                // A key cannot overshoot as a curve can.
                Quantity::Color => [0.0, 1.0].map(|limit| (limit - from) / (to - from)).into(),
                _ => Vec::new(),
            };
            let within = within.into_iter().filter(|&along| 0.0 < along && along < 1.0);
            cuts.extend(within.map(|along| lerp(times, along)).chain([times[1]]).map(|time| time as f32));
        }
        cuts
    }
}

/// The keys of a timeline of these channels. `sharing` is for 3.8, where they have one curve between them: it is how far
/// a channel may stray for that.
pub(super) fn rows(channels: &[Channel], quantity: Quantity, sharing: Option<f64>) -> Vec<Row> {
    let times = in_order(channels.iter().flat_map(|channel| &channel.keys).map(|key| key.time));
    let (mut rows, mut arrived) = (Vec::new(), None);
    for (index, &start) in times.iter().enumerate() {
        let spans: Vec<Span> = channels.iter().map(|channel| channel.span_at(start)).collect();
        let row = |time: f32, way| Row {
            time,
            way,
            values: spans.iter().map(|span| span.value(time.into()) as f32).collect(),
        };
        let mut first = row(start, Way::Linear);
        // A channel that jumps while another moves needs two keys at one time.
        rows.extend(arrived.take().filter(|arrived: &Row| arrived.values != first.values));
        let Some(&end) = times.get(index + 1) else {
            rows.push(first);
            break;
        };
        let moving: Vec<Span> = spans.iter().copied().filter(Span::moves).collect();
        if moving.is_empty() {
            rows.push(Row { way: Way::Stepped, ..first });
            continue;
        }
        let last = row(end, Way::Stepped);
        let way = match sharing {
            Some(tolerance) => shared_way(&moving, [start, end], quantity, tolerance),
            None => Some(own_ways(&spans)),
        };
        let is_split = way.is_none();
        first.way = way.unwrap_or(Way::Linear);
        rows.push(first);
        if is_split {
            let cuts =
                moving.iter().flat_map(|span| span.cuts(quantity)).filter(|&time| start < time && time < end);
            rows.extend(in_order(cuts).into_iter().map(|time| row(time, Way::Linear)));
        }
        arrived = Some(last);
    }
    rows
}

/// For the channels of one timeline, whose keys are at the same times.
fn own_ways(spans: &[Span]) -> Way {
    match spans.iter().any(|span| span.handles().is_some()) {
        true => Way::Each(spans.iter().map(Span::absolute_handles).collect()),
        false => Way::Linear,
    }
}

/// One curve that plays all of the spans between two times, if there is one.
fn shared_way(spans: &[Span], times: [f32; 2], quantity: Quantity, tolerance: f64) -> Option<Way> {
    let part = |span: &Span, curve| Span::new(times, times.map(|time| span.value(time.into()) as f32), curve);
    let fits = |span: &Span, curve| {
        let part = part(span, curve);
        let is_long_turn =
            quantity == Quantity::Rotation && (part.values[1] - part.values[0]).abs() > LONGEST_TURN;
        !is_long_turn && span.matches(&part, tolerance)
    };
    let mut candidates =
        spans.iter().filter_map(Span::unit_handles).map(Curve::UnitBezier).chain([Curve::Linear]);
    candidates.find(|&curve| spans.iter().all(|span| fits(span, curve))).map(|curve| match curve {
        Curve::UnitBezier(handles) => Way::Shared(handles),
        _ => Way::Linear,
    })
}

/// Without repeats.
pub(super) fn in_order(times: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut times: Vec<f32> = times.collect();
    times.sort_unstable_by(f32::total_cmp);
    times.dedup();
    times
}

fn lerp([from, to]: [f64; 2], along: f64) -> f64 {
    from + (to - from) * along
}
