//! From the paths on the command line to the files to render.

use marionet::path;
use marionet::tools::{find_drawable, likely_kind};
use marionet::{AssetKind, Assets, Error, ErrorKind, Result};

use super::output::Labels;

#[derive(Debug)]
pub(super) struct Input {
    pub(super) path: String,
    /// What stands for `{name}`.
    pub(super) label: String,
    /// `Unknown` is left for the skeleton reader, which can say best what is wrong.
    pub(super) kind: Result<AssetKind>,
}

#[derive(Debug, Default)]
pub(super) struct Inputs {
    pub(super) files: Vec<Input>,
    pub(super) has_folder: bool,
}

impl Inputs {
    pub(super) fn find(given: &[String], assets: &Assets) -> Self {
        let mut inputs = Self::default();
        for written in given {
            let tidy = path::tidy(written);
            if assets.source().list(&tidy).is_empty() && !std::path::Path::new(written).is_dir() {
                let label = path::file_name(tidy.rsplit('#').next().unwrap_or_default()).into();
                inputs.files.push(Input { path: written.clone(), label, kind: identify(assets, written) });
            } else {
                inputs.has_folder = true;
                inputs.files.extend(search(assets, &tidy));
            }
        }
        shorten_labels(&mut inputs.files);
        inputs
    }

    /// `render hero.skel hero.atlas` means that atlas for that skeleton: this takes it out of the list.
    pub(super) fn take_atlas(&mut self) -> Option<String> {
        let place = |kind| self.files.iter().position(|input| input.kind == Ok(kind));
        let atlas = place(AssetKind::Skeleton).and(place(AssetKind::Atlas))?;
        (self.files.len() == 2 && !self.has_folder).then(|| self.files.remove(atlas).path)
    }
}

fn identify(assets: &Assets, path: &str) -> Result<AssetKind> {
    Ok(match likely_kind(assets, path)? {
        // `ATLAS#FRAME` is drawn like a picture.
        AssetKind::Frame => AssetKind::Texture,
        AssetKind::Unknown if path.to_ascii_lowercase().ends_with(".plist") => AssetKind::Atlas,
        kind => kind,
    })
}

fn search(assets: &Assets, folder: &str) -> Vec<Input> {
    let input = |(name, kind): (String, _)| {
        let path = path::join(folder, &name);
        // What follows the `#` of a Cocos Creator key is a path too.
        let is_file = assets.source().contains(&path) == Ok(true);
        Input {
            path,
            label: if is_file { name } else { path::tidy(&format!("./{}", name.replacen('#', "/", 1))) },
            kind,
        }
    };
    let mut found: Vec<Input> = find_drawable(assets, folder).into_iter().map(input).collect();
    if found.is_empty() {
        let error = Error::new(ErrorKind::NotFound, "the folder holds no skeleton, scene or atlas");
        let shown = if folder.is_empty() { "." } else { folder };
        found.push(Input { path: folder.into(), label: String::new(), kind: Err(error.in_file(shown)) });
    }
    found
}

/// Drops extensions, except from files such as `hero.json` and `hero.skel` that differ in nothing else.
fn shorten_labels(inputs: &mut [Input]) {
    let mut counts = std::collections::HashMap::<String, usize>::new();
    inputs.iter().for_each(|input| *counts.entry(stem(&input.label).into()).or_default() += 1);
    let mut labels = Labels::default();
    for input in inputs {
        let short = stem(&input.label);
        input.label = labels.add_path(if counts[short] == 1 { short } else { &input.label });
    }
}

/// `hero.skel.bytes` and `hero.scene.json` give `hero`, and `hero.v2.json` gives `hero.v2`.
pub(super) fn stem(name: &str) -> &str {
    let shorter = name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(name, |(stem, _)| stem);
    [".skel", ".scene", ".atlas", ".outfit", ".pvr"]
        .iter()
        .find_map(|inner| shorter.strip_suffix(inner))
        .unwrap_or(shorter)
}
