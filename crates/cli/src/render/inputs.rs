//! From the paths on the command line to the files to render.

use marionet::path;
use marionet::{AssetKind, Assets, Error, ErrorKind, Result};

use super::output::Labels;

/// Deeper than any real project, and an end to folders that link back to themselves.
const DEEPEST_FOLDER: usize = 12;
/// Folders are searched for what uses pictures, so these need not be opened.
const PICTURE_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "webp", "gif", "apng", "pvr", "ccz", "pkm", "ktx", "astc"];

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
    match assets.identify(path) {
        Ok(AssetKind::Unknown) => Ok(match path.to_ascii_lowercase() {
            name if name.ends_with(".scene.json") => AssetKind::Scene,
            name if name.ends_with(".plist") || name.contains(".atlas") => AssetKind::Atlas,
            name if is_picture_name(&name) => AssetKind::Texture,
            _ => AssetKind::Unknown,
        }),
        // `ATLAS#FRAME` is drawn like a picture.
        Err(error) if error.kind() == ErrorKind::NotFound && path.contains('#') => Ok(AssetKind::Texture),
        other => other,
    }
}

fn is_picture_name(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, end)| PICTURE_EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// The skeletons and scenes below a folder or, if it has none, its atlases.
fn search(assets: &Assets, folder: &str) -> Vec<Input> {
    let mut found: Vec<Input> = files_below(assets, folder)
        .into_iter()
        .filter(|name| !is_picture_name(name))
        .map(|label| {
            let path = path::join(folder, &label);
            Input { kind: identify(assets, &path), path, label }
        })
        .collect();
    let is_wanted = |input: &Input| match input.kind {
        Ok(AssetKind::Skeleton | AssetKind::Scene) => true,
        // A damaged skeleton should be reported, not passed over.
        Ok(AssetKind::Unknown) | Err(_) => {
            input.label.to_ascii_lowercase().contains(".skel") && !input.label.ends_with(".meta")
        }
        _ => false,
    };
    let has_wanted = found.iter().any(is_wanted);
    found.retain(|input| if has_wanted { is_wanted(input) } else { input.kind == Ok(AssetKind::Atlas) });
    if found.is_empty() {
        let error = Error::new(ErrorKind::NotFound, "the folder holds no skeleton, scene or atlas");
        let shown = if folder.is_empty() { "." } else { folder };
        found.push(Input { path: folder.into(), label: String::new(), kind: Err(error.in_file(shown)) });
    }
    found
}

/// Paths from `folder`, in order, without hidden files.
pub(super) fn files_below(assets: &Assets, folder: &str) -> Vec<String> {
    let (mut files, mut open) = (Vec::new(), vec![(String::new(), 0)]);
    let mut visited = std::collections::HashSet::new();
    while let Some((below, depth)) = open.pop() {
        let whole = path::join(folder, &below);
        if std::fs::canonicalize(assets.source().display(&whole)).is_ok_and(|real| !visited.insert(real)) {
            continue;
        }
        for name in assets.source().list(&whole).iter().filter(|name| !name.starts_with('.')) {
            if assets.source().contains(&path::join(&whole, name)) == Ok(true) {
                files.push(path::join(&below, name));
            } else if depth < DEEPEST_FOLDER {
                open.push((path::join(&below, name), depth + 1));
            }
        }
    }
    files.sort_unstable();
    files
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
