//! What a Cocos Creator project or build unpacks to: its frames page by page, and files that are copied out whole.

use std::collections::BTreeMap;

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, on_budget, path};
use marionet_atlas::AtlasFile;
use marionet_codec::{Save, StillFormat};
use marionet_core::file_name::strip_ending;
use marionet_core::{Budget, Error, ErrorKind, Result, text};

use crate::files::stem;
use crate::output_names::{Names, picture_path, relative};
use crate::survey::Game;

/// An atlas of the frames on each picture, with that picture's key. Frames that cannot be loaded go to `failures`.
pub(crate) fn frames_by_page(
    assets: &Assets,
    game: &Game,
    failures: &mut Vec<Error>,
) -> Vec<(String, AtlasFile)> {
    let mut pages = BTreeMap::<String, Vec<_>>::new();
    for frame in game.of_kind(AssetKind::Frame) {
        match frame.placed(assets) {
            Ok((picture, _)) => pages.entry(picture.key()).or_default().push((frame.name(), frame.clone())),
            Err(error) => failures.push(error),
        }
    }
    pages.into_iter().map(|(picture, frames)| (picture, CreatorAsset::atlas_of(frames, assets))).collect()
}

/// Files that are written together: a skeleton with its atlas and pages, or a picture that no frame lies on.
pub(crate) struct FileSet {
    /// Where they would like to be, below the output folder.
    folder: String,
    /// Each one's path below that.
    pub(crate) files: Vec<(String, Content)>,
    atlas: Option<AtlasFile>,
    pub(crate) is_skeleton: bool,
    pub(crate) warnings: Vec<String>,
}

pub(crate) enum Content {
    /// The file at this path, unchanged.
    Copy(String),
    Text(String),
    /// The picture at this path as a PNG, with its place in the atlas if it is a page.
    Png(String, Option<usize>),
}

impl FileSet {
    /// `name` is the picture's path below the output folder.
    pub(crate) fn of_picture(picture: &CreatorAsset, name: &str) -> Self {
        let file = picture_path(stem(name));
        let files = vec![(path::file_name(&file).to_owned(), Content::Png(picture.key(), None))];
        Self {
            folder: path::folder(&file).to_owned(),
            files,
            atlas: None,
            is_skeleton: false,
            warnings: Vec::new(),
        }
    }

    /// The skeleton gets `folder` to itself, since the names of its pages are not ours to choose.
    pub(crate) fn of_skeleton(
        assets: &Assets,
        skeleton: &CreatorAsset,
        folder: &str,
        allow_missing: bool,
    ) -> Result<Self> {
        let key = skeleton.key();
        let is_json = text::decode_lossy(&assets.read(&key)?).0.trim_start().starts_with('{');
        let name = Some(relative(skeleton.short_name()))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| "skeleton".into());
        let files =
            vec![(format!("{name}.{}", if is_json { "json" } else { "skel" }), Content::Copy(key.clone()))];
        let mut set =
            Self { folder: relative(folder), files, atlas: None, is_skeleton: true, warnings: Vec::new() };
        let has_pictures = match assets.bare_rig(&key) {
            // The runtime of its own version may still open it.
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                set.warnings.push(format!("{}: {}", assets.source().display(&key), error.message()));
                false
            }
            rig => !rig?.region_names().is_empty(),
        };
        if has_pictures || skeleton.atlas().is_some() {
            set.add_atlas(assets, &assets.find_atlas(&key)?, &name, allow_missing)?;
        }
        Ok(set)
    }

    fn add_atlas(&mut self, assets: &Assets, path: &str, name: &str, allow_missing: bool) -> Result<()> {
        let bytes = assets.read(path)?;
        let atlas = AtlasFile::read_spine(&bytes, assets.limits()).map_err(assets.blame(path))?;
        let (mut names, mut renamed) = (Names::new(true), Vec::new());
        [&self.files[0].0, &format!("{name}.atlas")].into_iter().for_each(|own| _ = names.take(own));
        for (page, stated) in atlas.pages.iter().map(|page| page.file.as_str()).enumerate() {
            let found = match assets.locate_page(path, &atlas, page) {
                Err(error) if allow_missing && error.kind() == ErrorKind::NotFound => {
                    self.warnings
                        .push(format!("{}: its page {stated:?} is missing", assets.source().display(path)));
                    continue;
                }
                found => found?,
            };
            let is_as_stored = CreatorAsset::at(assets, &found)?.is_none_or(|picture| picture.is_as_stored());
            let same_ending =
                |ending: &&str| [&found, stated].iter().all(|name| strip_ending(name, &[ending]).is_some());
            let is_copied = is_as_stored && [".png", ".jpg", ".jpeg", ".webp"].iter().any(same_ending);
            // A page may lie in a folder below its atlas, but nowhere else.
            let safe = relative(if path::leaves_folder(stated) { path::file_name(stated) } else { stated });
            let is_png = strip_ending(&safe, &[".png"]).is_some();
            let mut file = if is_copied || is_png { safe } else { picture_path(stem(&safe)) };
            names.reserve_folders_of(&file);
            if !names.take(&file) {
                file = names.take_numbered(stem(&file), &file[stem(&file).len()..], |_| true);
            }
            renamed.push((stated, file.clone()));
            self.files
                .push((file, if is_copied { Content::Copy(found) } else { Content::Png(found, Some(page)) }));
        }
        let content = match renamed.iter().all(|(stated, file)| stated == file) {
            true => Content::Copy(path.to_owned()),
            false => Content::Text(with_pages_renamed(&text::decode(&bytes)?, &renamed)),
        };
        self.files.push((format!("{name}.atlas"), content));
        self.atlas = Some(atlas);
        Ok(())
    }

    /// The path of each file below the output folder. A set that meets a name in use gets a number.
    pub(crate) fn claim_paths(&mut self, names: &mut Names, is_usable: impl Fn(&str) -> bool) -> Vec<String> {
        let within =
            |folder: &str| self.files.iter().map(|(file, _)| path::join(folder, file)).collect::<Vec<_>>();
        let mut paths = within(&self.folder);
        if !paths.iter().all(|path| names.is_free_file(path) && is_usable(path)) {
            let wanted = paths[0].clone();
            paths = match self.is_skeleton {
                true => within(&names.take_numbered(&self.folder, "", |folder| {
                    within(folder).iter().all(|path| is_usable(path))
                })),
                false => vec![names.take_numbered(stem(&wanted), ".png", is_usable)],
            };
            self.warnings.push(format!("{wanted} is written as {}, because its place is taken", paths[0]));
        }
        paths.iter().for_each(|path| names.take_file(path));
        paths
    }

    pub(crate) fn bytes(&self, content: &Content, assets: &Assets, budget: &Budget) -> Result<Vec<u8>> {
        let assets = on_budget(assets, budget);
        match content {
            Content::Copy(path) => assets.read(path),
            Content::Text(text) => Ok(text.clone().into_bytes()),
            // The pixels stay as they are, premultiplied or not, since the atlas or the game says which.
            Content::Png(path, page) => {
                let image = assets.examine(path, self.atlas.as_ref().zip(*page))?.file.into_image();
                budget.work("its pages", image.pixels().len() as u64).map_err(assets.blame(path))?;
                image.encode(StillFormat::Png)
            }
        }
    }
}

/// `pages` has the stated name and the new one of each page, in the atlas's order.
fn with_pages_renamed(atlas: &str, pages: &[(&str, String)]) -> String {
    let mut pages = pages.iter().peekable();
    let rename = |line: &str| match pages.next_if(|(stated, _)| line.trim() == stated.trim()) {
        Some((stated, file)) => line.replacen(stated.trim(), file, 1),
        None => line.to_owned(),
    };
    atlas.split_inclusive(['\n', '\r']).map(rename).collect()
}
