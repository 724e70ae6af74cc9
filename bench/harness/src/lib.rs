//! What every benchmark shares: the arguments, timing in turns, and the report.
//!
//! A time means little on another machine, or on the same one a minute later. So the two sides of a
//! comparison alternate within one run, where whatever slows one slows the other, and the ratio of
//! their medians is the result.

mod case;
mod clock;
mod node;
mod options;
mod pictures;
mod random;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub use case::{Case, Comparison};
pub use node::NodePeer;
use options::Options;
pub use pictures::require_alike;
pub use random::Random;

/// What a benchmark returns. It fails if an input is missing or the two sides did different work.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Reads the command line and runs a package's benchmarks.
pub fn main(run: impl FnOnce(&Bench) -> Outcome) -> ExitCode {
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(message) => {
            eprintln!("error: {message}\n{}", options::USAGE);
            return ExitCode::from(2);
        }
    };
    match run(&Bench { options }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// One run of a package's benchmarks.
pub struct Bench {
    options: Options,
}

impl Bench {
    /// Whether `--only` lets this workload run.
    pub fn wants(&self, workload: &str) -> bool {
        self.options.wants(workload)
    }

    /// The folder of real assets, if one was given.
    pub fn corpus(&self) -> Option<&Path> {
        self.options.corpus.as_deref()
    }

    /// The folder of the demo's assets, for use without a corpus.
    pub fn demo_dir(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates/marionet/demo")
    }

    /// Whether to time fewer rounds. The work in a round stays the same.
    pub fn quick(&self) -> bool {
        self.options.quick
    }

    /// One input of one workload.
    pub fn case(&self, workload: &str, case: &str) -> Case<'_> {
        Case::new(&self.options, workload, case)
    }
}

/// The most memory that this process has held, where the system says (Linux).
pub fn peak_memory_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
