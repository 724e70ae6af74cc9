//! Builds the web side of the npm package and serves the dress-up page.

use std::process::Command;

use crate::{Outcome, js, shell};

pub(crate) fn run(args: &[String]) -> Outcome {
    let port = match args {
        [] => "8080",
        [flag, port] if flag == "--port" && port.parse::<u16>().is_ok() => port,
        _ => return Err("usage: cargo xtask serve [--port N]".into()),
    };
    js::build(&["--web".into(), "--simd-only".into()])?;
    shell::run(Command::new("node").current_dir(js::folder()).args(["server/main.js", port]))
}
