//! Finds or installs a Rust that builds for another target.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Outcome, shell};

/// Whether the Rust in use builds for `target`.
pub(crate) fn own_has(target: &str) -> bool {
    has(&env::var_os("RUSTC").map_or_else(|| PathBuf::from("rustc"), PathBuf::from), target)
}

pub(crate) fn has(rustc: &Path, target: &str) -> bool {
    let libraries = Command::new(rustc).args(["--print", "target-libdir", "--target", target]).output();
    libraries.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

/// Whether the Rust in use builds for `target` once rustup has been asked for it.
pub(crate) fn add_with_rustup(target: &str) -> bool {
    eprintln!("Rust has no {target} target yet; asking rustup for it");
    let mut rustup = Command::new("rustup");
    rustup.current_dir(shell::root()).args(["target", "add", target]).stderr(Stdio::null());
    rustup.status().is_ok_and(|status| status.success()) && own_has(target)
}

/// Where the conda-forge toolchain of this name is kept.
pub(crate) fn conda_folder(name: &str) -> Result<PathBuf, String> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.ok_or("there is no home folder; set XDG_CACHE_HOME")?.join("marionet").join(name))
}

/// Installs one version of conda-forge's Rust, and of the `library` that gives it `target`.
pub(crate) fn install_with_conda(folder: &Path, version: &str, library: &str, target: &str) -> Outcome {
    eprintln!("rustup could not add it; installing conda-forge's Rust {version} in {}", folder.display());
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(folder);
    micromamba.args([format!("rust={version}"), format!("{library}={version}")]);
    shell::run(&mut micromamba).map_err(|cause| {
        format!("{cause}\n help: run `rustup target add {target}`, or install micromamba and try again")
    })
}

/// Has `cargo` use the compiler of a conda-forge toolchain.
pub(crate) fn use_conda(cargo: &mut Command, folder: &Path) -> Outcome {
    // That compiler links build scripts with a C compiler of its own.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([folder.join("bin")]));
    cargo.env("RUSTC", folder.join("bin/rustc")).env("PATH", path.map_err(|cause| cause.to_string())?);
    Ok(())
}
