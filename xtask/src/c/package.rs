//! The folder that a user unpacks. The tests build against it too.

use std::fs;
use std::path::Path;

use super::platform::Platform;
use crate::{Outcome, shell};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Files and folders of the checkout, each with its place in the package.
const COPIED: &[(&str, &str)] = &[
    ("crates/capi/include/marionet.h", "include/marionet.h"),
    ("c/include/marionet.hpp", "include/marionet.hpp"),
    ("c/examples", "examples"),
    ("hosts/cocos2d-x/CMakeLists.txt", "cocos2d-x/CMakeLists.txt"),
    ("hosts/cocos2d-x/example", "cocos2d-x/example"),
    ("hosts/cocos2d-x/include", "cocos2d-x/include"),
    ("hosts/cocos2d-x/src", "cocos2d-x/src"),
    ("crates/marionet/demo", "examples/art"),
    ("docs/c.md", "README.md"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("LICENSE-MIT", "LICENSE-MIT"),
];

/// The files of `c/package`, each with its folder.
const FILLED_IN: &[(&str, &str)] = &[
    ("lib/cmake/marionet", "marionet-config.cmake"),
    ("lib/cmake/marionet", "marionet-config-version.cmake"),
    ("lib/pkgconfig", "marionet.pc"),
];

/// Makes `package` anew, with the libraries that a build left in `built`.
pub(super) fn lay_out(platform: &Platform, built: &Path, package: &Path) -> Outcome {
    if package.exists() {
        fs::remove_dir_all(package)
            .map_err(|cause| format!("cannot clear {}: {cause}", package.display()))?;
    }
    for (folder, name) in platform.libraries() {
        copy(&built.join(name), &package.join(folder).join(name))?;
    }
    for (from, to) in COPIED {
        copy(&shell::root().join(from), &package.join(to))?;
    }
    let flags: Vec<_> = platform.system_libraries.iter().map(|name| format!("-l{name}")).collect();
    for (folder, name) in FILLED_IN {
        let text = read(&shell::root().join("c/package").join(name))?
            .replace("@VERSION@", VERSION)
            .replace("@SYSTEM_LIBRARIES@", &platform.system_libraries.join(";"))
            .replace("@SYSTEM_FLAGS@", &flags.join(" "));
        write(&package.join(folder).join(name), text.as_bytes())?;
    }
    Ok(())
}

pub(super) fn copy(from: &Path, to: &Path) -> Outcome {
    let unreadable = |cause| format!("cannot read {}: {cause}", from.display());
    if !from.is_dir() {
        return write(to, &fs::read(from).map_err(unreadable)?);
    }
    fs::read_dir(from).map_err(unreadable)?.try_for_each(|entry| {
        let name = entry.map_err(unreadable)?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

pub(super) fn read(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|cause| format!("cannot read {}: {cause}", file.display()))
}

pub(super) fn write(file: &Path, bytes: &[u8]) -> Outcome {
    let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, bytes));
    written.map_err(|cause| format!("cannot write {}: {cause}", file.display()))
}
