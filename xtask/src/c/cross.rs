//! Tests on emulated platforms, and builds for those that cannot be run.

use std::ffi::OsString;
use std::process::Command;

use super::platform::{ANDROID, ARM_LINUX, IOS, Platform, WINDOWS, choose};
use super::{package, tests};
use crate::{Outcome, shell};

const PROFILE: &str = "cross";

/// How a platform's programs run here.
struct Emulation {
    /// CMake's name for the system.
    system: &'static str,
    launcher: &'static [&'static str],
    /// Cargo's arguments for the crates whose tests run.
    crates: &'static [&'static str],
    environment: Vec<(&'static str, OsString)>,
}

pub(crate) fn test(names: &[String]) -> Outcome {
    choose(&[ARM_LINUX, WINDOWS, IOS, ANDROID], names)?.into_iter().try_for_each(|platform| {
        println!("\n== {}", platform.name);
        match platform {
            _ if *platform == ARM_LINUX => emulate(platform, &qemu()),
            _ if *platform == WINDOWS => emulate(platform, &wine()?),
            _ => platform.build_libraries(PROFILE).and_then(|()| check_exports(platform)),
        }
    })
}

fn qemu() -> Emulation {
    Emulation {
        system: "Linux",
        launcher: &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
        crates: &["--package=marionet-cpu", "--package=marionet-skeleton"],
        environment: Vec::new(),
    }
}

fn wine() -> Result<Emulation, String> {
    let folder = tests::folder(&WINDOWS);
    std::fs::create_dir_all(&folder).map_err(|cause| format!("cannot make {}: {cause}", folder.display()))?;
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.args(["-shared", "-o"]).arg(folder.join("bcryptprimitives.dll"));
    shell::run(gcc.arg(shell::root().join("c/tests/wine/bcryptprimitives.c")))?;
    let libraries = format!("{};{}", folder.display(), tests::package_folder(&WINDOWS).join("bin").display());
    Ok(Emulation {
        system: "Windows",
        launcher: &["wine"],
        crates: &["--package=marionet-cli", "--no-default-features", "--features=marionet-c/full"],
        environment: vec![
            ("WINEPREFIX", folder.join("wine").into()),
            ("WINEPATH", libraries.into()),
            ("WINEDEBUG", "-all".into()),
            // Wine reads file names in the locale's encoding.
            ("LC_ALL", "C.UTF-8".into()),
        ],
    })
}

fn emulate(platform: &Platform, emulation: &Emulation) -> Outcome {
    // Both commands choose the same crates, so that their features are the same and nothing is built twice.
    let cargo = |verb| {
        let mut cargo = platform.cargo(verb, PROFILE)?;
        cargo.args(["--package=marionet-c", "--tests"]).args(emulation.crates);
        cargo
            .env(platform.setting("RUNNER"), emulation.launcher.join(" "))
            .envs(emulation.environment.clone());
        Ok::<_, String>(cargo)
    };
    shell::run(cargo("build")?.arg("--lib"))?;
    let gcc = platform.gcc.unwrap_or_default();
    let settings = [
        format!("-DCMAKE_SYSTEM_NAME={}", emulation.system),
        format!("-DCMAKE_C_COMPILER={gcc}-gcc"),
        format!("-DCMAKE_CXX_COMPILER={gcc}-g++"),
        format!("-DCMAKE_CROSSCOMPILING_EMULATOR={}", emulation.launcher.join(";")),
    ];
    let in_c = tests::prepare(platform, &platform.output(PROFILE), &settings)
        .and_then(|mut ctest| shell::run(ctest.envs(emulation.environment.clone())));
    shell::run(cargo("test")?.args(["--quiet", "--no-fail-fast"])).and(in_c)
}

/// Nothing here can link for the platform, but the index of its archive must list every call of the header.
fn check_exports(platform: &Platform) -> Outcome {
    let folder = tests::package_folder(platform);
    package::lay_out(platform, &platform.output(PROFILE), &folder)?;
    let (header, library) =
        (package::read(&folder.join("include/marionet.h"))?, folder.join("lib/libmarionet_c.a"));
    let index = shell::output(Command::new("strings").arg(library))?;
    let names: Vec<_> = index
        .lines()
        .map(|name| name.trim_start_matches('_'))
        .filter(|name| name.starts_with("mn_"))
        .collect();
    let calls = header.lines().filter_map(|line| Some(line.strip_prefix("mn_status ")?.split_once('(')?.0));
    match calls.partition::<Vec<_>, _>(|call| names.contains(call)) {
        (found, missing) if found.is_empty() || !missing.is_empty() => {
            Err(format!("the library for {} has {} calls, and lacks {missing:?}", platform.name, found.len()))
        }
        _ => Ok(()),
    }
}
