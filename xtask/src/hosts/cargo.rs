//! A Cargo workspace of its own, with an example named `bench` and a list `workloads` in its manifest.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Benchmark, Project, list_after};
use crate::{Outcome, shell};

struct CargoProject {
    folder: PathBuf,
    workloads: Vec<String>,
}

pub(super) fn recognize(folder: &Path) -> Option<Box<dyn Project>> {
    let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
    Some(Box::new(CargoProject { folder: folder.into(), workloads: list_after("\nworkloads", &manifest) }))
}

fn cargo(folder: &Path, args: &[&str]) -> Command {
    let mut command = shell::cargo();
    command.current_dir(folder).args(args);
    command
}

impl CargoProject {
    fn check_formatting(&self) -> Outcome {
        shell::run(&mut cargo(&self.folder, &["fmt", "--check"]))
    }
}

impl Project for CargoProject {
    fn test(&self) -> Outcome {
        self.check_formatting()?;
        // Linted as it is built, because `cargo clippy` would compile the whole engine a second time.
        let clippy = [("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CLIPPY_ARGS", "-Dwarnings")];
        shell::run(cargo(&self.folder, &["test"]).envs(clippy))
    }

    fn test_without_building(&self) -> Outcome {
        self.check_formatting()?;
        let name = self.folder.file_name().unwrap_or_default().display();
        println!(
            "SKIPPED all of hosts/{name} but its formatting: `cargo xtask test-hosts {name}` builds the engine"
        );
        Ok(())
    }

    fn benchmark(&self) -> Option<Benchmark> {
        let folder = self.folder.clone();
        let build = move || shell::run(&mut cargo(&folder, &["build", "--release", "--example", "bench"]));
        Some(Benchmark {
            workloads: self.workloads.clone(),
            prepare: Box::new(build),
            command: cargo(&self.folder, &["run", "--quiet", "--release", "--example", "bench", "--"]),
        })
    }
}
