//! A folder with a `package.json` that has the scripts `lint`, `test` and `bench`, and a list `workloads`.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Benchmark, Project, list_after};
use crate::{Outcome, js, shell};

struct NpmProject {
    folder: PathBuf,
    workloads: Vec<String>,
}

pub(super) fn recognize(folder: &Path) -> Option<Box<dyn Project>> {
    let manifest = std::fs::read_to_string(folder.join("package.json")).ok()?;
    Some(Box::new(NpmProject { folder: folder.into(), workloads: list_after("\"workloads\"", &manifest) }))
}

impl NpmProject {
    /// Further arguments go to the script.
    fn script(&self, script: &str) -> Command {
        js::npm(&self.folder, &["run", "--silent", script, "--"])
    }
}

impl Project for NpmProject {
    fn test(&self) -> Outcome {
        js::install_packages(&self.folder)?;
        ["lint", "test"].iter().try_for_each(|script| shell::run(&mut self.script(script)))
    }

    fn needs_npm_package(&self) -> bool {
        true
    }

    fn benchmark(&self) -> Option<Benchmark> {
        let folder = self.folder.clone();
        Some(Benchmark {
            workloads: self.workloads.clone(),
            prepare: Box::new(move || js::install_packages(&folder)),
            command: self.script("bench"),
        })
    }
}
