//! Runs each fuzz target for a while, starting from the project's own fixtures.

use std::path::{Path, PathBuf};

use crate::{Outcome, shell};

const USAGE: &str = "usage: cargo xtask fuzz [--seconds N] [--seeds DIR]... [TARGET]...";
const OTHER_SEEDS: [&str; 4] =
    ["fuzz/seeds", "crates/marionet/demo", "crates/codec/tests/pictures", "crates/skeleton/tests/it/posing"];

pub(crate) fn run(args: &[String]) -> Outcome {
    let (mut seconds, mut seeds, mut targets) = ("120", own_seeds(), Vec::new());
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--seconds" => seconds = args.next().ok_or(USAGE)?,
            "--seeds" => {
                seeds.push(std::path::absolute(args.next().ok_or(USAGE)?).map_err(|cause| cause.to_string())?)
            }
            flag if flag.starts_with('-') => return Err(USAGE.into()),
            _ => targets.push(arg.clone()),
        }
    }
    if targets.is_empty() {
        let files = entries(&shell::root().join("fuzz/fuzz_targets"));
        targets.extend(files.filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned())));
    }
    shell::run(shell::cargo().args(["fuzz", "--version"]))
        .map_err(|_| "run `cargo install --locked cargo-fuzz` first")?;
    let failures: Vec<_> = targets.iter().filter_map(|target| fuzz(target, seconds, &seeds).err()).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn fuzz(target: &str, seconds: &str, seeds: &[PathBuf]) -> Outcome {
    // libFuzzer adds what it finds to the first folder, and only reads the others.
    let found = shell::root().join("fuzz/corpus").join(target);
    std::fs::create_dir_all(&found).map_err(|cause| format!("{}: {cause}", found.display()))?;
    let mut command = shell::cargo();
    // Sanitizers need a nightly compiler. Overflow checks and debug assertions stay on.
    command
        .args(["fuzz", "run", "--sanitizer", "none", "--codegen-units", "16", target])
        .arg(&found)
        .args(seeds);
    command.args(["--", "-max_len=32768", "-timeout=10", "-rss_limit_mb=1024", "-print_final_stats=1"]);
    shell::run(command.arg(format!("-max_total_time={seconds}")))?;
    // A target that rejects every input ends without a crash too.
    if entries(&found).next().is_none() {
        return Err(format!("{target} took no input: add a file of its format to fuzz/seeds"));
    }
    Ok(())
}

fn own_seeds() -> Vec<PathBuf> {
    let fixtures = entries(&shell::root().join("crates")).map(|member| member.join("tests/fixtures"));
    let others = OTHER_SEEDS.map(|folder| shell::root().join(folder));
    fixtures.chain(others).filter(|folder| folder.is_dir()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
