//! The `marionet` program.

fn main() {}
