//! Finding the files in the folders that a caller names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use marionet_assets::{AssetFiles, Assets, path};
use marionet_core::Error;

/// A file to work on.
pub(crate) struct Found {
    /// In the asset source.
    pub(crate) path: String,
    /// Its path below the folder that was named, or its own name if it was named itself.
    pub(crate) name: String,
    pub(crate) was_named: bool,
}

/// The files that `inputs` name and those at any depth in the folders that they name, each folder in order of
/// name. An input that cannot be found goes to `failures`.
pub(crate) fn find_all(assets: &Assets, inputs: &[impl AsRef<str>], failures: &mut Vec<Error>) -> Vec<Found> {
    let mut found = Vec::new();
    for input in inputs {
        let folder = path::tidy(input.as_ref());
        if !assets.source().list(&folder).is_empty() {
            walk(assets, &folder, &mut found, failures);
        } else if !real_path(assets, &folder).is_some_and(|real| real.is_dir()) {
            match assets.locate(input.as_ref()) {
                Ok(path) => {
                    found.push(Found { name: path::file_name(&path).to_owned(), path, was_named: true })
                }
                Err(error) => failures.push(error),
            }
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(file.path.clone()));
    found
}

fn walk(assets: &Assets, top: &str, found: &mut Vec<Found>, failures: &mut Vec<Error>) {
    // Each name below `top`, with the real paths of the folders above it, by which a loop of links is told.
    let mut waiting = vec![(String::new(), Vec::new())];
    while let Some((name, mut above)) = waiting.pop() {
        let path = path::join(top, &name);
        match assets.source().contains(&path) {
            Ok(true) => found.push(Found { path, name, was_named: false }),
            Ok(false) => {
                let real = real_path(assets, &path);
                if real.as_ref().is_some_and(|real| above.contains(real)) {
                    continue;
                }
                above.extend(real);
                let mut names = assets.source().list(&path);
                names.sort_unstable();
                // macOS leaves `._` files beside the real ones in archives and on foreign disks.
                for inner in names.iter().rev().filter(|inner| !inner.starts_with("._") && *inner != ".git") {
                    if inner.contains('\\') {
                        let refusal = Error::unsupported(format!("the name {inner:?} holds a backslash"));
                        failures.push(assets.blame(&path)(refusal));
                    } else {
                        waiting.push((path::join(&name, inner), above.clone()));
                    }
                }
            }
            Err(error) => failures.push(error),
        }
    }
}

/// Where an asset is on disk, with links resolved.
pub(crate) fn real_path(assets: &Assets, path: &str) -> Option<PathBuf> {
    assets.source().disk_path(path)?.canonicalize().ok()
}

/// Whether the name ends in any of the space-separated `endings`, in any letter case.
pub(crate) fn ends_with_any(name: &str, endings: &str) -> bool {
    let name = name.to_ascii_lowercase();
    endings.split(' ').any(|ending| name.ends_with(ending))
}

pub(crate) const PICTURE_ENDINGS: &str =
    ".png .jpg .jpeg .webp .gif .bmp .tga .tif .tiff .dds .pkm .ktx .ktx2 .astc .pvr .pvr.gz .ccz";

/// A name without its extension.
pub(crate) fn stem(name: &str) -> &str {
    let parts = if ends_with_any(name, ".atlas.txt .atlas.bytes .pvr.gz .pvr.ccz") { 2 } else { 1 };
    (0..parts).fold(name, |name, _| {
        let extension =
            Path::new(path::file_name(name)).extension().map_or(0, |extension| extension.len() + 1);
        &name[..name.len() - extension]
    })
}
