//! The archives that a user downloads.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::package::{self, VERSION};
use super::platform::{ANDROID, ARM_LINUX, IOS, LINUX, Platform, WINDOWS, choose};
use crate::{Outcome, shell};

const PROFILE: &str = "dist";

pub(crate) fn run(names: &[String]) -> Outcome {
    let folder = shell::target().join("archives");
    for platform in choose(&[LINUX, ARM_LINUX, WINDOWS, IOS, ANDROID], names)? {
        platform.build_libraries(PROFILE)?;
        let name = format!("marionet-{VERSION}-{}", platform.name);
        package::lay_out(platform, &platform.output(PROFILE), &folder.join(&name))?;
        copy_licences(platform, &folder.join(&name).join("licences"))?;

        let (extension, flags) =
            if *platform == WINDOWS { ("zip", "--format=zip") } else { ("tar.gz", "--format=gnutar") };
        let (archive, action) =
            (format!("{name}.{extension}"), if *platform == WINDOWS { "cf" } else { "czf" });
        shell::run(
            Command::new("cmake").current_dir(&folder).args(["-E", "tar", action, &archive, flags, &name]),
        )?;
        let archive = folder.join(archive);
        let bytes = fs::metadata(&archive).map_err(|cause| format!("{}: {cause}", archive.display()))?.len();
        println!("{} ({:.1} MB)", archive.display(), bytes as f64 / 1e6);
    }
    Ok(())
}

/// The notices of the crates that are linked in, which their licences ask to be passed on.
fn copy_licences(platform: &Platform, to: &Path) -> Outcome {
    let mut tree = shell::cargo();
    tree.args([
        "tree",
        "--package=marionet-c",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--no-dedupe",
    ]);
    let linked = shell::output(tree.args(["--target", platform.target]))?;
    let linked: BTreeSet<_> = linked.lines().map(|line| line.replacen(" v", "-", 1)).collect();

    let mut metadata = shell::cargo();
    let metadata = shell::output(metadata.args([
        "metadata",
        "--format-version=1",
        "--filter-platform",
        platform.target,
    ]))?;
    let manifests = metadata.split("\"manifest_path\":\"").skip(1).filter_map(|rest| rest.split('"').next());
    for source in manifests.filter_map(|manifest| Path::new(manifest).parent()) {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        if !linked.contains(&*name) {
            continue;
        }
        for file in fs::read_dir(source).map_err(|cause| format!("{}: {cause}", source.display()))?.flatten()
        {
            let upper = file.file_name().to_string_lossy().to_uppercase();
            if ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| upper.starts_with(start)) {
                package::copy(&file.path(), &to.join(&*name).join(file.file_name()))?;
            }
        }
    }
    Ok(())
}
