//! A folder's files, with the Cocos Creator projects and builds among them opened.

use std::collections::{HashMap, HashSet};

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, CreatorFolder, path};
use marionet_core::{ErrorKind, Result};

use crate::files::{Found, find_with, walk_with};
use crate::job::Report;

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) files: Vec<(Found, Owner)>,
    pub(crate) games: Vec<Game>,
}

/// Whose a file is.
pub(crate) enum Owner {
    Nobody,
    /// It is this asset of a project.
    Project(CreatorAsset),
    /// It lies in a bundle, and means nothing alone.
    Build,
}

/// A project or a build.
pub(crate) struct Game {
    pub(crate) folder: CreatorFolder,
    /// Its path below the folder that was searched.
    pub(crate) below: String,
    pub(crate) assets: Vec<CreatorAsset>,
}

impl Game {
    /// An asset's path below the folder that was searched, as if it were a file.
    pub(crate) fn path_of(&self, asset: &CreatorAsset) -> String {
        path::tidy(&format!("./{}/{}", self.below, asset.name()))
    }

    pub(crate) fn of_kind(&self, kind: AssetKind) -> impl Iterator<Item = &CreatorAsset> {
        self.assets.iter().filter(move |asset| asset.kind() == kind)
    }

    /// The pictures that no frame and no atlas lies on.
    pub(crate) fn loose_pictures(&self, assets: &Assets) -> impl Iterator<Item = &CreatorAsset> {
        let under_frames =
            self.of_kind(AssetKind::Frame).filter_map(|frame| Some(frame.placed(assets).ok()?.0));
        let pages = self.of_kind(AssetKind::Atlas).flat_map(CreatorAsset::parts);
        let used: HashSet<String> =
            under_frames.chain(pages).map(|picture| picture.name().to_owned()).collect();
        self.of_kind(AssetKind::Texture).filter(move |picture| !used.contains(picture.name()))
    }
}

impl Survey {
    /// Of the files that `inputs` name, and the folders. What cannot be found or read goes to the report.
    pub(crate) fn of(assets: &Assets, inputs: &[impl AsRef<str>], report: &mut Report) -> Self {
        let mut search = Search { assets, games: Vec::new(), owners: HashMap::new(), homes: HashSet::new() };
        let files = find_with(assets, inputs, report, |top, report| {
            let first = search.games.len();
            let files =
                walk_with(assets, top, report, |folder, name, report| search.enter(folder, name, report));
            for game in search.games[first..].iter_mut().filter(|_| inputs.len() > 1) {
                game.below = path::join(path::file_name(top), &game.below);
            }
            files
        });
        let files =
            files.into_iter().map(|file| (search.owner(&file), file)).map(|(owner, file)| (file, owner));
        Self { files: files.collect(), games: search.games }
    }
}

struct Search<'a> {
    assets: &'a Assets,
    games: Vec<Game>,
    /// The place of the game that has its files in each folder.
    owners: HashMap<String, usize>,
    /// The folders that hold the bundles of those games.
    homes: HashSet<String>,
}

impl Search<'_> {
    /// Returns the only folder to go on to, if the others are not to be read.
    fn enter(&mut self, folder: &str, name: &str, report: &mut Report) -> Result<Option<&'static str>> {
        if self.homes.contains(folder) || self.game_of(folder).is_some() {
            return Ok(None);
        }
        let game = match CreatorFolder::read(self.assets, folder) {
            Ok(Some(game)) => game,
            Ok(None) => return Ok(None),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => {
                report.failures.push(self.assets.blame(folder)(error));
                return Ok(None);
            }
        };
        report.failures.extend_from_slice(game.failures());
        report.warnings.extend_from_slice(game.warnings());
        for own in game.folders() {
            self.owners.insert(own.clone(), self.games.len());
            self.homes.extend(Some(path::folder(own).to_owned()).filter(|_| own != game.root()));
        }
        let inner = (game.root() != folder).then_some("assets");
        let below = path::join(name, inner.unwrap_or_default());
        self.games.push(Game { below, assets: game.assets(), folder: game });
        Ok(inner)
    }

    /// The game that a path lies in, and the rest of that path.
    fn game_of<'p>(&self, path: &'p str) -> Option<(&Game, &'p str)> {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([0, path.len()]);
        let (end, game) = ends.into_iter().find_map(|end| Some((end, *self.owners.get(&path[..end])?)))?;
        Some((&self.games[game], path[end..].trim_start_matches('/')))
    }

    fn owner(&self, file: &Found) -> Owner {
        match self.game_of(&file.path).filter(|_| !file.was_named) {
            Some((game, name)) if game.folder.is_project() => game
                .folder
                .asset(name)
                .filter(|asset| asset.kind() != AssetKind::Frame)
                .map_or(Owner::Nobody, Owner::Project),
            Some(_) => Owner::Build,
            None => Owner::Nobody,
        }
    }
}
