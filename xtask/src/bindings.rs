//! Writes the files that are generated from the C interface's signatures.

use crate::{Outcome, shell};

pub(crate) fn run(args: &[String]) -> Outcome {
    if !args.is_empty() {
        return Err("usage: cargo xtask bindings".into());
    }
    // The test that fails when they are stale is what makes them.
    let mut cargo = shell::cargo();
    cargo.args(["test", "--quiet", "--package", "marionet-capi", "--test", "generated"]);
    shell::run(cargo.env("MARIONET_WRITE_BINDINGS", "1"))
}
