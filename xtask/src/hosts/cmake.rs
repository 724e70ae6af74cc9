//! C++ over the C library, with a CMake project in `test`. The engine is built elsewhere, and named by a variable:
//! `COCOS2DX_ROOT` for `hosts/cocos2d-x`. `.ci/run c` lints it, which needs no engine.

use std::path::{Path, PathBuf};

use super::Project;
use crate::{Outcome, c, shell};

struct CMakeProject {
    name: String,
    tests: PathBuf,
}

pub(super) fn recognize(folder: &Path) -> Option<Box<dyn Project>> {
    let (name, tests) = (folder.file_name()?.to_str()?.to_owned(), folder.join("test"));
    tests.join("CMakeLists.txt").is_file().then(|| Box::new(CMakeProject { name, tests }) as _)
}

impl CMakeProject {
    /// Runs the tests on what `build` leaves in the folder that it returns, unless there is no engine.
    fn test_if_possible(&self, build: impl FnOnce() -> Result<PathBuf, String>) -> Outcome {
        let variable = self.name.replace('-', "").to_uppercase() + "_ROOT";
        if std::env::var_os(&variable).is_none_or(|root| root.is_empty()) {
            println!("SKIPPED the tests of hosts/{}: {variable} does not name a built engine", self.name);
            return Ok(());
        }
        c::test_host(&self.tests, &shell::target().join("hosts").join(&self.name), &build()?)
    }
}

impl Project for CMakeProject {
    fn test(&self) -> Outcome {
        self.test_if_possible(|| {
            let packages = ["--package", "marionet-c", "--package", "marionet-cli"];
            shell::run(shell::cargo().arg("build").args(packages))?;
            Ok(shell::target().join("debug"))
        })
    }

    fn test_without_building(&self) -> Outcome {
        self.test_with_libraries(&shell::target().join("debug"))
    }

    fn test_with_libraries(&self, built: &Path) -> Outcome {
        self.test_if_possible(|| Ok(built.into()))
    }
}
