//! Project chores. Each one starts other programs, so that this crate builds in a second.

mod art;
mod bench;
mod bindings;
mod c;
mod fuzz;
mod hosts;
mod js;
mod serve;
mod shell;
mod toolchain;
mod wasm_toolchain;

use std::process::ExitCode;

/// What a chore returns; the error is a message for the person who ran it.
type Outcome = Result<(), String>;

struct Chore {
    name: &'static str,
    about: &'static str,
    run: fn(&[String]) -> Outcome,
}

const CHORES: &[Chore] = &[
    Chore { name: "art", about: "rebuild the demo's pictures from their SVG sources", run: art::run },
    Chore {
        name: "bench",
        about: "time Marionet beside its peers: [--json] [--corpus DIR] [--only WORKLOAD] [--quick]",
        run: bench::run,
    },
    Chore {
        name: "bindings",
        about: "write the C header and the npm package's calls from the Rust signatures",
        run: bindings::run,
    },
    Chore {
        name: "fuzz",
        about: "fuzz every reader: [--seconds N] [--seeds DIR] [TARGET]...",
        run: fuzz::run,
    },
    Chore {
        name: "js",
        about: "build the npm package in js/: [--web] leaves out the addon, [--simd-only] the builds for old iOS",
        run: js::build,
    },
    Chore {
        name: "test-js",
        about: "build the npm package, lint it, and test it in Node, Chromium and WebKit",
        run: js::test,
    },
    Chore {
        name: "test-hosts",
        about: "test in the engines of hosts/: [NAME]...; [--no-build] builds neither the npm package nor Bevy; [--libraries FOLDER] as for test-c",
        run: hosts::test,
    },
    Chore {
        name: "test-c",
        about: "test the C library, also under Valgrind: [--libraries FOLDER]",
        run: c::test,
    },
    Chore {
        name: "test-cross",
        about: "test on Arm Linux and Windows, and build for iOS and Android: [PLATFORM]...",
        run: c::test_cross,
    },
    Chore { name: "dist", about: "make the C library's archives: [PLATFORM]...", run: c::dist },
    Chore { name: "serve", about: "serve the dress-up page on localhost: [--port N]", run: serve::run },
];

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let name = args.first().map_or("help", String::as_str);
    let Some(chore) = CHORES.iter().find(|chore| chore.name == name) else {
        println!("usage: cargo xtask CHORE\n");
        for chore in CHORES {
            println!("  {:<12}{}", chore.name, chore.about);
        }
        return ExitCode::from(if name == "help" { 0 } else { 2 });
    };
    match (chore.run)(&args[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
