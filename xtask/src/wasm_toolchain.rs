//! Finds or installs a Rust that builds for WebAssembly.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::shell;

const TARGET: &str = "wasm32-unknown-unknown";
/// The oldest that conda-forge has with this target and that builds the workspace.
const CONDA_RUST: &str = "1.96.0";

/// Builds a package, and returns the path of its module.
pub(crate) fn build(package: &str, has_simd: bool) -> Result<PathBuf, String> {
    // Apart from the host's builds, which another compiler would invalidate, and from each other.
    let folder = shell::target().join(if has_simd { "wasm-build" } else { "wasm-build-nosimd" });
    let mut cargo = cargo()?;
    cargo
        .args(["rustc", "--profile", "wasm", "--target", TARGET, "--package", package, "--target-dir"])
        .arg(&folder);
    if !has_simd {
        cargo.args(["--config", &format!("target.{TARGET}.rustflags=['-C', 'target-feature=-simd128']")]);
    }
    // That section says which instructions a module needs, and the tests read it.
    shell::run(cargo.args(["--", "-C", "link-arg=--keep-section=target_features"]))?;
    Ok(folder.join(TARGET).join("wasm").join(package.replace('-', "_") + ".wasm"))
}

fn cargo() -> Result<Command, String> {
    let mut cargo = shell::cargo();
    let own = env::var_os("RUSTC").map_or_else(|| PathBuf::from("rustc"), PathBuf::from);
    if has_target(&own) {
        return Ok(cargo);
    }
    let tools = conda_folder()?.join("bin");
    let rustc = tools.join("rustc");
    if !has_target(&rustc) {
        if add_with_rustup() && has_target(&own) {
            return Ok(cargo);
        }
        install_with_conda()?;
    }
    // That compiler links build scripts with a C compiler of its own.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([tools])).map_err(|cause| cause.to_string())?;
    cargo.env("RUSTC", rustc).env("PATH", path);
    Ok(cargo)
}

fn has_target(rustc: &Path) -> bool {
    let libraries = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    libraries.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

fn add_with_rustup() -> bool {
    eprintln!("Rust has no {TARGET} target yet; asking rustup for it");
    let mut rustup = Command::new("rustup");
    rustup.current_dir(shell::root()).args(["target", "add", TARGET]).stderr(Stdio::null());
    rustup.status().is_ok_and(|status| status.success())
}

fn install_with_conda() -> Result<(), String> {
    let folder = conda_folder()?;
    eprintln!("rustup could not add it; installing conda-forge's Rust {CONDA_RUST} in {}", folder.display());
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(folder);
    micromamba.args([format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")]);
    shell::run(&mut micromamba).map_err(|cause| {
        format!("{cause}\n help: run `rustup target add {TARGET}`, or install micromamba and try again")
    })
}

fn conda_folder() -> Result<PathBuf, String> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.ok_or("there is no home folder; set XDG_CACHE_HOME")?.join("marionet/wasm-toolchain"))
}
