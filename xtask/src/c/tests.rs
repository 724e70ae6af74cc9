//! Builds the C and C++ tests against a package, as a user's project would be, and runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::package;
use super::platform::{LINUX, Platform};
use crate::{Outcome, shell};

const USAGE: &str = "usage: cargo xtask test-c [--libraries FOLDER]";

pub(crate) fn test_here(args: &[String]) -> Outcome {
    let built = match args {
        [] => {
            shell::run(shell::cargo().args(["build", "--package", "marionet-c"]))?;
            shell::target().join("debug")
        }
        [flag, folder] if flag == "--libraries" => folder.into(),
        _ => return Err(USAGE.into()),
    };
    shell::run(&mut prepare(&LINUX, &built, &[])?)?;
    follow_manual()
}

/// Builds and runs the CMake project `source`, a host's tests, with the libraries and the program in `built`.
pub(crate) fn test_host(source: &Path, output: &Path, built: &Path) -> Outcome {
    package::lay_out(&LINUX, built, &package_folder(&LINUX))?;
    let program = std::path::absolute(built.join("marionet")).map_err(|cause| cause.to_string())?;
    let settings = [
        format!("-DMARIONET_PACKAGE={}", package_folder(&LINUX).display()),
        format!("-DMARIONET_PROGRAM={}", program.display()),
    ];
    build(&LINUX, source, output, &settings)?;
    // Verbose, since the tests print what they measured and what they skipped.
    shell::run(Command::new("ctest").args(["--verbose", "--no-tests=error", "--test-dir"]).arg(output))
}

/// Where a platform's package and tests are made.
pub(super) fn folder(platform: &Platform) -> PathBuf {
    shell::target().join("c").join(platform.name)
}

pub(super) fn package_folder(platform: &Platform) -> PathBuf {
    folder(platform).join("marionet")
}

/// Builds the tests with the libraries in `built`, and returns the command that runs them.
pub(super) fn prepare(platform: &Platform, built: &Path, settings: &[String]) -> Result<Command, String> {
    package::lay_out(platform, built, &package_folder(platform))?;
    let tests = folder(platform).join("tests");
    build(platform, &shell::root().join("c/tests"), &tests, settings)?;
    let mut ctest = Command::new("ctest");
    ctest.args(["--output-on-failure", "--no-tests=error", "--parallel", "2", "--test-dir"]).arg(tests);
    Ok(ctest)
}

fn build(platform: &Platform, source: &Path, output: &Path, settings: &[String]) -> Outcome {
    let mut configure = Command::new("cmake");
    configure.args(["--log-level=WARNING", "-GNinja", "-S"]).arg(source).arg("-B").arg(output).args(settings);
    shell::run(configure.arg(format!("-DCMAKE_PREFIX_PATH={}", package_folder(platform).display())))?;
    shell::run(Command::new("cmake").arg("--build").arg(output))
}

/// Makes the project that the manual describes from its own blocks, and runs what it says to.
fn follow_manual() -> Outcome {
    let (manual, project) = (package::read(&shell::root().join("docs/c.md"))?, folder(&LINUX).join("manual"));
    package::copy(&package_folder(&LINUX), &project.join("marionet"))?;
    let mut script = String::new();
    for (label, text) in manual.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match label.split_once(' ') {
            Some(("sh", "run")) => script += text,
            Some((_, name)) => package::write(&project.join(name), text.as_bytes())?,
            None => {}
        }
    }
    if script.is_empty() {
        return Err("docs/c.md has no block marked `sh run`".into());
    }
    shell::run(Command::new("bash").current_dir(project).args(["-exc", &script]))
}
