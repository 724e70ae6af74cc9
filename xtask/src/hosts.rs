//! The folders under `hosts/`, which put Marionet inside other engines. A folder's manifest tells its kind.

mod cargo;
mod cmake;
mod npm;

use std::path::Path;
use std::process::Command;

use crate::{Outcome, js, shell};

/// What the chores need of one kind of folder.
pub(crate) trait Project {
    /// Lints it and tests it in its engine.
    fn test(&self) -> Outcome;

    /// What CI runs, which builds no engine. It says what it has left out.
    fn test_without_building(&self) -> Outcome {
        self.test()
    }

    /// As [`test`](Self::test), with the C libraries and the program that have been built in a folder.
    fn test_with_libraries(&self, _built: &Path) -> Outcome {
        Err("--libraries is only for a host in C++: name it".into())
    }

    /// Whether the package in `js/` has to be built first.
    fn needs_npm_package(&self) -> bool {
        false
    }

    fn benchmark(&self) -> Option<Benchmark> {
        None
    }
}

/// A host's benchmark, which takes the arguments of `cargo xtask bench`.
pub(crate) struct Benchmark {
    pub(crate) workloads: Vec<String>,
    /// Installs or builds it, with nothing on standard output.
    pub(crate) prepare: Box<dyn Fn() -> Outcome>,
    pub(crate) command: Command,
}

type Recognize = fn(&Path) -> Option<Box<dyn Project>>;

/// The first kind that recognises a folder has it.
const KINDS: &[Recognize] = &[npm::recognize, cargo::recognize, cmake::recognize];

pub(crate) struct Host {
    name: String,
    pub(crate) project: Box<dyn Project>,
}

pub(crate) fn all() -> Vec<Host> {
    let folders = std::fs::read_dir(shell::root().join("hosts")).into_iter().flatten().flatten();
    let host = |folder: std::fs::DirEntry| {
        let project = KINDS.iter().find_map(|recognize| recognize(&folder.path()))?;
        Some(Host { name: folder.file_name().into_string().ok()?, project })
    };
    let mut hosts: Vec<_> = folders.filter_map(host).collect();
    hosts.sort_by(|a, b| a.name.cmp(&b.name));
    hosts
}

pub(crate) fn test(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let libraries = match args.iter().position(|arg| arg == "--libraries") {
        Some(place) if place + 1 == args.len() => return Err("--libraries needs a folder".into()),
        place => place.and_then(|place| args.drain(place..place + 2).nth(1)),
    };
    let (flags, names): (Vec<_>, Vec<_>) = args.iter().partition(|arg| *arg == "--no-build");
    let may_build = flags.is_empty();
    let mut hosts = all();
    let known: Vec<_> = hosts.iter().map(|host| &host.name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("there is no host {name:?}; choose from {known:?}"));
    }
    hosts.retain(|host| names.is_empty() || names.contains(&&host.name));

    if let Some(built) = libraries {
        return hosts.iter().try_for_each(|host| host.project.test_with_libraries(Path::new(&built)));
    }
    if hosts.iter().any(|host| host.project.needs_npm_package()) {
        if may_build {
            js::build(&[])?;
        } else if !js::folder().join("dist").is_dir() {
            return Err(
                "the package has not been built: run `cargo xtask js`, or leave out --no-build".into()
            );
        }
    }
    hosts.iter().try_for_each(
        |Host { project, .. }| if may_build { project.test() } else { project.test_without_building() },
    )
}

/// The strings of the list that follows `key` in a manifest, be it JSON or TOML.
fn list_after(key: &str, manifest: &str) -> Vec<String> {
    let list = manifest.split_once(key).and_then(|(_, rest)| rest.split(']').next());
    list.unwrap_or_default().split('"').skip(1).step_by(2).map(String::from).collect()
}
