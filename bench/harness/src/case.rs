//! Timing one case and printing its line.

use std::hint::black_box;

use crate::clock::Clock;
use crate::options::Options;

/// Shorter work is repeated to fill a round, so that the clock's own cost is lost in it.
const ROUND_MS: f64 = 20.0;
const ROUNDS: usize = 21;
const QUICK_ROUNDS: usize = 5;

/// The median time of one call on each side.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// Marionet's.
    pub ours_ms: f64,
    /// The peer's.
    pub peer_ms: f64,
}

impl Comparison {
    /// How many times as fast Marionet is.
    pub fn ratio(&self) -> f64 {
        self.peer_ms / self.ours_ms
    }
}

/// One input of one workload.
pub struct Case<'a> {
    options: &'a Options,
    workload: String,
    name: String,
    clock: Clock,
}

impl<'a> Case<'a> {
    pub(crate) fn new(options: &'a Options, workload: &str, name: &str) -> Self {
        let clock = if options.cpu_time { Clock::ThreadCpu } else { Clock::Wall };
        Self { options, workload: workload.into(), name: name.into(), clock }
    }

    /// For work on other threads, which only the wall clock sees.
    #[must_use]
    pub fn threaded(self) -> Self {
        Self { clock: Clock::Wall, ..self }
    }

    /// Runs the two sides in turns and prints their medians.
    pub fn compare<A, B>(
        &self,
        peer: &str,
        ours: impl FnMut() -> A,
        theirs: impl FnMut() -> B,
    ) -> Comparison {
        self.compare_rounds(peer, self.warm_up(ours), self.warm_up(theirs))
    }

    /// The same for sides that time a part of their own work, with [`milliseconds`](Self::milliseconds).
    pub fn compare_rounds(
        &self,
        peer: &str,
        mut ours: impl FnMut() -> f64,
        mut theirs: impl FnMut() -> f64,
    ) -> Comparison {
        let (our_times, their_times) = (0..self.rounds()).map(|_| (ours(), theirs())).unzip();
        let comparison = Comparison { ours_ms: median(our_times), peer_ms: median(their_times) };
        let Comparison { ours_ms, peer_ms } = comparison;
        if self.options.json {
            let [workload, case, peer] = [&self.workload, &self.name, peer].map(json_string);
            println!(
                r#"{{"workload": {workload}, "case": {case}, "peer": {peer}, "ours_ms": {ours_ms:.6}, "peer_ms": {peer_ms:.6}}}"#
            );
        } else {
            let ratio = comparison.ratio();
            println!("{} {ours_ms:>10.3} ms   {peer:<16} {peer_ms:>10.3} ms {ratio:>7.2}×", self.label());
        }
        comparison
    }

    /// How long one call takes, on the clock that the arguments chose.
    pub fn milliseconds(&self, work: impl FnOnce()) -> f64 {
        self.clock.milliseconds(work)
    }

    /// The median milliseconds of one call. Prints nothing.
    pub fn time<A>(&self, work: impl FnMut() -> A) -> f64 {
        median(std::iter::repeat_with(self.warm_up(work)).take(self.rounds()).collect())
    }

    /// Prints a figure that has no peer. With `--json` it goes to standard error.
    pub fn figure(&self, value: f64, unit: &str) {
        let row = format!("{} {value:>10.3} {unit}", self.label());
        if self.options.json { eprintln!("{row}") } else { println!("{row}") }
    }

    /// Prints a remark to standard error.
    pub fn note(&self, text: &str) {
        eprintln!("{} {text}", self.label());
    }

    fn label(&self) -> String {
        format!("{:<16} {:<36}", self.workload, self.name)
    }

    fn rounds(&self) -> usize {
        if self.options.quick { QUICK_ROUNDS } else { ROUNDS }
    }

    /// Gives a function that runs a round of `work` and returns the milliseconds of one call.
    fn warm_up<A>(&self, mut work: impl FnMut() -> A) -> impl FnMut() -> f64 {
        let clock = self.clock;
        let mut time_calls = move |calls: u32| {
            clock.milliseconds(|| (0..calls).for_each(|_| drop(black_box(work())))) / f64::from(calls)
        };
        time_calls(1);
        let calls = (ROUND_MS / time_calls(1)).clamp(1.0, 1e6) as u32;
        move || time_calls(calls)
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn json_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}
