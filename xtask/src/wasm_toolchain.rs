//! Building for WebAssembly.

use std::path::PathBuf;
use std::process::Command;

use crate::{shell, toolchain};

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
    if toolchain::own_has(TARGET) {
        return Ok(cargo);
    }
    let folder = toolchain::conda_folder("wasm-toolchain")?;
    if !toolchain::has(&folder.join("bin/rustc"), TARGET) {
        if toolchain::add_with_rustup(TARGET) {
            return Ok(cargo);
        }
        toolchain::install_with_conda(&folder, CONDA_RUST, &format!("rust-std-{TARGET}"), TARGET)?;
    }
    toolchain::use_conda(&mut cargo, &folder)?;
    Ok(cargo)
}
