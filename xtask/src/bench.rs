//! Builds and runs the benchmarks: each package under `bench/`, the one for WebAssembly, then each host's.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::hosts::{self, Benchmark, Host};
use crate::{Outcome, shell};

const WASM_WORKLOAD: &str = "pose-wasm";
const WASM_SCRIPT: &str = "js/bench/pose.mjs";

/// A program and the workloads that it runs.
struct Suite {
    program: Program,
    workloads: Vec<String>,
}

enum Program {
    Package(String),
    WasmScript,
    Host { prepare: Box<dyn Fn() -> Outcome>, command: Box<Command>, needs_npm_package: bool },
}

pub(crate) fn run(args: &[String]) -> Outcome {
    let mut suites = suites()?;
    let known: Vec<_> = suites.iter().flat_map(|suite| suite.workloads.clone()).collect();
    let Arguments { passed_on, only } = Arguments::parse(args)?;
    if let Some(pattern) = only.iter().find(|pattern| !known.iter().any(|name| matches(pattern, name))) {
        let known: std::collections::BTreeSet<_> = known.iter().collect();
        return Err(format!("there is no workload {pattern:?}; choose from {known:?}"));
    }
    let is_wanted = |name: &String| only.is_empty() || only.iter().any(|pattern| matches(pattern, name));
    suites.retain(|suite| suite.workloads.iter().any(is_wanted));

    build(&suites)?;
    // One that fails should not hide the figures of the rest.
    let failures: Vec<_> = suites
        .into_iter()
        .filter_map(|suite| shell::run(suite.into_command().args(&passed_on)).err())
        .collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

/// One build for all, so that shared crates are compiled once, and none while something is timed.
fn build(suites: &[Suite]) -> Outcome {
    let (mut packages, mut hosts, mut builds_npm_package) = (Vec::new(), Vec::new(), false);
    for suite in suites {
        match &suite.program {
            Program::Package(package) => packages.push(package.as_str()),
            Program::Host { prepare, needs_npm_package, .. } => {
                hosts.push(prepare);
                builds_npm_package |= needs_npm_package;
            }
            Program::WasmScript => {}
        }
    }
    if builds_npm_package {
        // Standard output is kept for the results.
        let xtask = std::env::current_exe().map_err(|cause| format!("cannot find xtask: {cause}"))?;
        shell::run(Command::new(xtask).args(["js", "--web"]).stdout(std::io::stderr()))?;
    }
    hosts.iter().try_for_each(|prepare| prepare())?;
    if packages.is_empty() {
        return Ok(());
    }
    let mut cargo = shell::cargo();
    cargo
        .current_dir(shell::root().join("bench"))
        .args(["build", "--release", "--target-dir"])
        .arg(target_dir());
    shell::run(cargo.args(packages.into_iter().flat_map(|package| ["--package", package])))
}

fn target_dir() -> PathBuf {
    shell::root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

impl Suite {
    fn into_command(self) -> Command {
        match self.program {
            Program::Package(package) => Command::new(target_dir().join("release").join(package)),
            Program::WasmScript => {
                let mut node = Command::new("node");
                node.arg(shell::root().join(WASM_SCRIPT));
                node
            }
            Program::Host { command, .. } => *command,
        }
    }
}

struct Arguments {
    passed_on: Vec<String>,
    only: Vec<String>,
}

impl Arguments {
    fn parse(args: &[String]) -> Result<Self, String> {
        let (mut passed_on, mut only) = (Vec::new(), Vec::new());
        let mut args = args.iter();
        while let Some(flag) = args.next() {
            passed_on.push(flag.clone());
            let mut value = || args.next().ok_or(format!("{flag} needs a value"));
            match flag.as_str() {
                "--json" | "--quick" | "--cpu-time" => {}
                "--only" => {
                    let pattern = value()?;
                    only.push(pattern.clone());
                    passed_on.push(pattern.clone());
                }
                "--corpus" => passed_on.push(existing_folder(value()?)?.display().to_string()),
                _ => return Err(format!("there is no option {flag:?}; usage: cargo xtask bench {USAGE}")),
            }
        }
        Ok(Self { passed_on, only })
    }
}

const USAGE: &str = "[--json] [--corpus DIR] [--only WORKLOAD]... [--quick] [--cpu-time]";

/// A wrong path should be reported before the build, not after it.
fn existing_folder(path: &str) -> Result<PathBuf, String> {
    std::path::absolute(path).ok().filter(|path| path.is_dir()).ok_or(format!("{path}: no such folder"))
}

fn matches(pattern: &str, workload: &str) -> bool {
    pattern.strip_suffix('*').map_or(workload == pattern, |prefix| workload.starts_with(prefix))
}

fn suites() -> Result<Vec<Suite>, String> {
    let folders =
        std::fs::read_dir(shell::root().join("bench")).map_err(|cause| format!("bench: {cause}"))?;
    let mut folders: Vec<_> = folders.flatten().map(|folder| folder.path()).collect();
    folders.sort();
    let mut suites: Vec<_> = folders.iter().filter_map(|folder| suite_in(folder)).collect();
    suites.push(Suite { program: Program::WasmScript, workloads: vec![WASM_WORKLOAD.into()] });
    suites.extend(hosts::all().iter().filter_map(suite_of));
    Ok(suites)
}

fn suite_of(host: &Host) -> Option<Suite> {
    let Benchmark { workloads, prepare, command } = host.project.benchmark()?;
    let needs_npm_package = host.project.needs_npm_package();
    Some(Suite {
        workloads,
        program: Program::Host { prepare, command: Box::new(command), needs_npm_package },
    })
}

/// Reads the manifest's `name` and `workloads` lines, so that a package that is not wanted is not built.
fn suite_in(folder: &Path) -> Option<Suite> {
    let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
    let strings = |key: &str| -> Option<Vec<String>> {
        let value =
            manifest.lines().find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix('='))?;
        Some(value.split('"').skip(1).step_by(2).map(String::from).collect())
    };
    Some(Suite { program: Program::Package(strings("name")?.pop()?), workloads: strings("workloads")? })
}
