//! Packing beside `free-tex-packer-core`, tracing, and reading atlases, all on one thread.
//!
//! `pack` needs Node, and `npm install` in this folder.

mod packing;
mod peer;
mod tracing;

use std::process::ExitCode;

use bench_harness::{Bench, Outcome};

fn main() -> ExitCode {
    bench_harness::main(run)
}

fn run(bench: &Bench) -> Outcome {
    if bench.wants("pack") {
        packing::beside_peer(bench)?;
    }
    if bench.wants("pack-many") {
        packing::many(bench)?;
    }
    if bench.wants("trace") {
        tracing::run(bench)?;
    }
    if bench.wants("read-atlas") {
        packing::read_back(bench)?;
    }
    Ok(())
}
