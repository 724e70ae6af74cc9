//! Builds and tests the npm package in `js/`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use crate::{Outcome, shell, wasm_toolchain};

const USAGE: &str = "[--web | --addon LIBRARY] [--simd-only]";
const PROGRAM_VARIABLE: &str = "MARIONET_PROGRAM";

/// Where the Node-API addon comes from.
enum Addon {
    Built,
    /// A `marionet-node` library that a larger build has made already.
    Given(PathBuf),
    LeftOut,
}

pub(crate) fn build(args: &[String]) -> Outcome {
    let (simd_only, args): (Vec<_>, Vec<_>) = args.iter().partition(|flag| *flag == "--simd-only");
    let addon = match args[..] {
        [] => Addon::Built,
        [flag] if flag == "--web" => Addon::LeftOut,
        [flag, library] if flag == "--addon" => Addon::Given(library.into()),
        _ => return Err(format!("usage: cargo xtask js {USAGE}")),
    };
    let system = node_system()?;
    install_packages(&folder())?;
    let dist = folder().join("dist");

    for &has_simd in if simd_only.is_empty() { &[true, false][..] } else { &[true] } {
        let ending = if has_simd { ".wasm" } else { "-nosimd.wasm" };
        // One at a time, so that the engine's build gets none of the other's features.
        copy(&wasm_toolchain::build("marionet-wasm", has_simd)?, &dist.join(format!("marionet{ending}")))?;
        copy(
            &wasm_toolchain::build("marionet-wasm-engine", has_simd)?,
            &dist.join(format!("engine{ending}")),
        )?;
    }
    copy(
        &wasm_toolchain::build("marionet-web-example", true)?,
        &folder().join("examples/rust/example.wasm"),
    )?;

    let library = match addon {
        Addon::Built => {
            shell::run(shell::cargo().args(["build", "--release", "--package", "marionet-node"]))?;
            Some(shell::target().join(format!("release/{DLL_PREFIX}marionet_node{DLL_SUFFIX}")))
        }
        Addon::Given(library) => Some(library),
        Addon::LeftOut => None,
    };
    library.map(|library| copy(&library, &dist.join(format!("marionet.{system}.node")))).transpose()?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&shell::root().join(licence), &dist.join(licence))?;
    }
    shell::run(&mut npm(&folder(), &["run", "--silent", "compile"]))
}

pub(crate) fn test(args: &[String]) -> Outcome {
    if args.iter().any(|flag| flag == "--web" || flag == "--simd-only") {
        return Err("the tests need every build; usage: cargo xtask test-js [--addon LIBRARY]".into());
    }
    build(args)?;
    let program = program()?;
    ["lint", "test:wasm", "test"]
        .iter()
        .try_for_each(|script| shell::run(npm(&folder(), &["run", script]).env(PROGRAM_VARIABLE, &program)))
}

/// The `marionet` program, with which the tests render what the page saves. It is built unless one is given.
fn program() -> Result<PathBuf, String> {
    if let Some(given) = std::env::var_os(PROGRAM_VARIABLE) {
        return std::fs::canonicalize(&given)
            .map_err(|cause| format!("{PROGRAM_VARIABLE} names {}: {cause}", Path::new(&given).display()));
    }
    shell::run(shell::cargo().args(["build", "--package", "marionet-cli", "--no-default-features"]))?;
    Ok(shell::target().join(format!("debug/marionet{EXE_SUFFIX}")))
}

pub(crate) fn folder() -> PathBuf {
    shell::root().join("js")
}

/// Node's own name for this system, such as `linux-x64`.
fn node_system() -> Result<String, String> {
    let output = Command::new("node").args(["--print", "process.platform + '-' + process.arch"]).output();
    let output =
        output.map_err(|_| "the package needs Node.js 20.19 or later, and `node` is not on the PATH")?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub(crate) fn install_packages(project: &Path) -> Outcome {
    if modified(&project.join("node_modules/.package-lock.json"))
        >= modified(&project.join("package-lock.json"))
    {
        return Ok(());
    }
    shell::run(npm(project, &["ci", "--no-audit", "--no-fund", "--loglevel=error"]).stdout(std::io::stderr()))
}

fn modified(file: &Path) -> Option<SystemTime> {
    std::fs::metadata(file).and_then(|file| file.modified()).ok()
}

pub(crate) fn npm(project: &Path, args: &[&str]) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(project).args(args);
    npm
}

/// Replaces the file instead of writing into it, which would crash a program that has it loaded.
fn copy(from: &Path, to: &Path) -> Outcome {
    let staged = to.with_extension("part");
    let copied =
        to.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::copy(from, &staged));
    copied
        .and_then(|_| std::fs::rename(&staged, to))
        .map_err(|cause| format!("cannot copy {} to {}: {cause}", from.display(), to.display()))
}
