//! The platforms that the library is built for, and how.

use std::path::PathBuf;
use std::process::Command;

use crate::{Outcome, shell, toolchain};

/// conda-forge has no standard library of this version for these targets, so it is built from source.
const CONDA_RUST: &str = "1.95.0";

#[derive(PartialEq)]
pub(super) struct Platform {
    pub(super) name: &'static str,
    pub(super) target: &'static str,
    /// What the names of its GCC programs start with. With none, nothing is linked: there is only a static library.
    pub(super) gcc: Option<&'static str>,
    /// What a program needs besides the static library.
    pub(super) system_libraries: &'static [&'static str],
}

pub(super) const LINUX: Platform = Platform {
    name: "linux-x86_64",
    target: "x86_64-unknown-linux-gnu",
    gcc: Some("x86_64-linux-gnu"),
    system_libraries: &["pthread", "dl", "m"],
};
pub(super) const ARM_LINUX: Platform = Platform {
    name: "linux-aarch64",
    target: "aarch64-unknown-linux-gnu",
    gcc: Some("aarch64-linux-gnu"),
    ..LINUX
};
pub(super) const WINDOWS: Platform = Platform {
    name: "windows-x86_64",
    target: "x86_64-pc-windows-gnu",
    gcc: Some("x86_64-w64-mingw32"),
    system_libraries: &["ntdll", "userenv", "ws2_32", "dbghelp"],
};
pub(super) const IOS: Platform =
    Platform { name: "ios-arm64", target: "aarch64-apple-ios", gcc: None, system_libraries: &["iconv"] };
pub(super) const ANDROID: Platform = Platform {
    name: "android-arm64",
    target: "aarch64-linux-android",
    gcc: None,
    system_libraries: &["dl", "log", "unwind", "m"],
};

/// Those of `known` that `names` asks for, which with no names is all.
pub(super) fn choose<'a>(known: &'a [Platform], names: &[String]) -> Result<Vec<&'a Platform>, String> {
    if names.is_empty() {
        return Ok(known.iter().collect());
    }
    let find = |name: &String| {
        known.iter().find(|platform| platform.name == name).ok_or_else(|| {
            let known: Vec<_> = known.iter().map(|platform| platform.name).collect();
            format!("there is no platform \"{name}\" here; choose from: {}", known.join(", "))
        })
    };
    names.iter().map(find).collect()
}

impl Platform {
    /// A cargo command for this platform, to which packages are still to be added.
    pub(super) fn cargo(&self, verb: &str, profile: &str) -> Result<Command, String> {
        let folder = toolchain::conda_folder("cross-toolchain")?;
        let is_installed = folder.join("lib/rustlib/src").is_dir();
        let mut cargo = shell::cargo();
        if !toolchain::own_has(self.target) && (is_installed || !toolchain::add_with_rustup(self.target)) {
            if !is_installed {
                toolchain::install_with_conda(&folder, CONDA_RUST, "rust-src", self.target)?;
            }
            cargo = Command::new(folder.join("bin/cargo"));
            // With rustup's library path, this compiler would load rustup's of the same version.
            cargo.current_dir(shell::root()).env_remove("LD_LIBRARY_PATH");
            cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
            toolchain::use_conda(&mut cargo, &folder)?;
        }
        cargo
            .args([verb, "--profile", profile, "--target", self.target, "--target-dir"])
            .arg(target_folder());
        if let Some(gcc) = self.gcc {
            cargo.env(self.setting("LINKER"), format!("{gcc}-gcc"));
        }
        Ok(cargo)
    }

    /// The environment variable for one of cargo's settings for this target.
    pub(super) fn setting(&self, name: &str) -> String {
        format!("CARGO_TARGET_{}_{name}", self.target.to_uppercase().replace('-', "_"))
    }

    /// Builds the libraries alone.
    pub(super) fn build_libraries(&self, profile: &str) -> Outcome {
        let kinds = if self.gcc.is_some() { "cdylib,staticlib" } else { "staticlib" };
        shell::run(self.cargo("rustc", profile)?.args(["--package", "marionet-c", "--crate-type", kinds]))
    }

    /// Where the libraries are after a build.
    pub(super) fn output(&self, profile: &str) -> PathBuf {
        target_folder().join(self.target).join(profile)
    }

    /// The library's files, each with its folder in a package.
    pub(super) fn libraries(&self) -> &'static [(&'static str, &'static str)] {
        const STATIC: (&str, &str) = ("lib", "libmarionet_c.a");
        match self.gcc {
            None => &[STATIC],
            Some(_) if *self == WINDOWS => {
                &[STATIC, ("lib", "libmarionet_c.dll.a"), ("bin", "marionet_c.dll")]
            }
            Some(_) => &[STATIC, ("lib", "libmarionet_c.so")],
        }
    }
}

/// Apart from the host's builds, which another compiler would invalidate.
fn target_folder() -> PathBuf {
    shell::target().join("cross-build")
}
