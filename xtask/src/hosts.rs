//! The npm projects under `hosts/`, which put the package in `js/` inside other engines.

use std::path::PathBuf;
use std::process::Command;

use crate::{Outcome, js, shell};

/// A folder with a `package.json` that has the scripts `lint`, `test` and `bench`.
pub(crate) struct Host {
    name: String,
    manifest: String,
}

pub(crate) fn all() -> Vec<Host> {
    let folders = std::fs::read_dir(shell::root().join("hosts")).into_iter().flatten().flatten();
    let host = |folder: std::fs::DirEntry| {
        let manifest = std::fs::read_to_string(folder.path().join("package.json")).ok()?;
        Some(Host { name: folder.file_name().into_string().ok()?, manifest })
    };
    let mut hosts: Vec<_> = folders.filter_map(host).collect();
    hosts.sort_by(|a, b| a.name.cmp(&b.name));
    hosts
}

pub(crate) fn test(args: &[String]) -> Outcome {
    let (flags, names): (Vec<_>, Vec<_>) = args.iter().partition(|arg| *arg == "--no-build");
    let mut hosts = all();
    let known: Vec<_> = hosts.iter().map(|host| &host.name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("there is no host {name:?}; choose from {known:?}"));
    }
    hosts.retain(|host| names.is_empty() || names.contains(&&host.name));

    if flags.is_empty() {
        js::build(&[])?;
    } else if !js::folder().join("dist").is_dir() {
        return Err("the package has not been built: run `cargo xtask js`, or leave out --no-build".into());
    }
    hosts.iter().try_for_each(|host| {
        host.install()?;
        ["lint", "test"].iter().try_for_each(|script| shell::run(&mut host.script(script)))
    })
}

impl Host {
    pub(crate) fn install(&self) -> Outcome {
        js::install_packages(&self.folder())
    }

    /// Further arguments go to the script.
    pub(crate) fn script(&self, script: &str) -> Command {
        js::npm(&self.folder(), &["run", "--silent", script, "--"])
    }

    /// The list `workloads` of its manifest.
    pub(crate) fn workloads(&self) -> Vec<String> {
        let list = self.manifest.split_once("\"workloads\"").and_then(|(_, rest)| rest.split(']').next());
        list.unwrap_or_default().split('"').skip(1).step_by(2).map(String::from).collect()
    }

    fn folder(&self) -> PathBuf {
        shell::root().join("hosts").join(&self.name)
    }
}
