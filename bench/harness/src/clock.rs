//! The two ways to tell how long work took.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    Wall,
    /// Stands still while other programs have the core. Unix only; elsewhere it is the wall clock.
    ThreadCpu,
}

impl Clock {
    pub(crate) fn milliseconds(self, work: impl FnOnce()) -> f64 {
        let (wall_start, cpu_start) = (Instant::now(), thread_cpu_time());
        work();
        let elapsed = match (self, cpu_start.zip(thread_cpu_time())) {
            (Self::ThreadCpu, Some((start, end))) => end - start,
            _ => wall_start.elapsed(),
        };
        elapsed.as_secs_f64() * 1e3
    }
}

#[cfg(unix)]
fn thread_cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn thread_cpu_time() -> Option<Duration> {
    None
}
