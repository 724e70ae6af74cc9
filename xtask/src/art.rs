//! Rebuilds the demo's pictures from their SVG sources.

use crate::{Outcome, shell};

pub(crate) fn run(args: &[String]) -> Outcome {
    let mut cargo = shell::cargo();
    cargo.args(["run", "--quiet", "--manifest-path", "art/Cargo.toml"]);
    if std::env::var_os("CARGO_TARGET_DIR").is_none() {
        cargo.args(["--target-dir", "target"]);
    }
    shell::run(cargo.arg("--").args(args))
}
