//! Naming and writing the files that are unpacked, all inside one folder.

use std::path::{Path, PathBuf};

use marionet_assets::Assets;
use marionet_codec::{InputGuard, OutputFiles, Save, StillFormat, destination};
use marionet_core::{Budget, Error, ErrorKind, Image, Result};

use crate::output_names::{Names, clash_by_case, picture_path, relative};
use crate::unpack::{Opened, Picture};
use crate::unpack_creator::FileSet;

/// Making and naming a file takes about as long as encoding this many pixels.
const STEPS_FOR_A_FILE: u64 = 20_000;

/// Where an atlas's frames go.
pub(crate) enum Place {
    /// In a folder of this name, unless it is the only atlas.
    Own(String),
    /// In the folder of their game, below which their names are paths.
    Game(String),
}

/// The folder that is written to.
pub(crate) struct Output<'a> {
    folder: &'a Path,
    real_folder: PathBuf,
    guard: &'a InputGuard,
}

/// The pictures of one atlas.
pub(crate) struct Written {
    pub(crate) paths: Vec<PathBuf>,
    /// Those that replace files wait, since another atlas may yet read one of those as a mask.
    pub(crate) waiting: OutputFiles,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Output<'a> {
    pub(crate) fn new(folder: &'a Path, guard: &'a InputGuard) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Self { folder, real_folder: destination(folder), guard }
    }

    pub(crate) fn is_usable(&self, path: &str) -> bool {
        self.guard.check(self.folder.join(path)).is_ok()
    }

    /// For each atlas, the path of each frame below the folder, and the names that are then taken. If `has_more` files
    /// to name, letter case tells none apart.
    pub(crate) fn paths(
        &self,
        atlases: &mut [(Place, Opened<'_>)],
        is_alone: bool,
        has_more: bool,
    ) -> (Vec<Vec<String>>, Names) {
        let mut folders = Names::new(true);
        let mut wanted = Vec::new();
        for (place, opened) in atlases.iter() {
            let folder = match place {
                Place::Own(_) if is_alone => String::new(),
                Place::Own(name) => {
                    let name = Some(relative(name))
                        .filter(|name| !name.is_empty())
                        .unwrap_or_else(|| "atlas".to_owned());
                    if folders.take(&name) { name } else { folders.take_numbered(&name, "", |_| true) }
                }
                Place::Game(below) => relative(below),
            };
            let folder = if folder.is_empty() { folder } else { folder + "/" };
            let want = |picture: &Picture| {
                let path = picture_path(&picture.frame.name);
                ([&*folder, &path].concat(), (picture.is_hidden, path != picture.frame.name))
            };
            wanted.push(opened.pictures.iter().map(want).collect::<Vec<_>>());
        }

        let all = || wanted.iter().flatten().map(|(path, _)| path.as_str());
        let mut names = Names::new(has_more || clash_by_case(self.folder, all()));
        all().for_each(|path| names.reserve_folders_of(path));
        let is_usable = |path: &str| self.is_usable(path);
        let mut paths: Vec<Vec<String>> =
            wanted.iter().map(|frames| vec![String::new(); frames.len()]).collect();
        // The frame that look-ups find has first claim to a name, above all if the name needs no change.
        // Numbered names take what is left.
        for turn in [(false, false), (false, true), (true, false), (true, true)] {
            for (path, (wanted, claim)) in paths.iter_mut().flatten().zip(wanted.iter().flatten()) {
                if *claim == turn && names.take(wanted) && is_usable(wanted) {
                    path.clone_from(wanted);
                }
            }
        }
        for ((paths, wanted), (_, opened)) in paths.iter_mut().zip(&wanted).zip(atlases) {
            for (at, path) in paths.iter_mut().enumerate().filter(|(_, path)| path.is_empty()) {
                let (wanted, name) = (&wanted[at].0, &opened.pictures[at].frame.name);
                let (stem, extension) = wanted.split_at(wanted.len() - ".png".len());
                *path = names.take_numbered(stem, extension, is_usable);
                opened
                    .file
                    .warnings
                    .push(format!("frame {name:?} is written as {path}, because {wanted} is taken"));
            }
        }
        (paths, names)
    }

    /// Writes all of an atlas's pictures, or none.
    pub(crate) fn write(
        &self,
        opened: &Opened<'_>,
        paths: &[String],
        budget: &Budget,
        count: &(impl Fn() + Sync),
    ) -> Result<Written> {
        self.write_together(&opened.path, paths, budget, |paths, waiting| {
            let write = |at: usize, picture: Image| {
                waiting.write(&paths[at], &picture.encode(StillFormat::Png)?).inspect(|()| count())
            };
            Ok(opened.each_picture(budget, write)?.1)
        })
    }

    pub(crate) fn write_set(
        &self,
        assets: &Assets,
        set: &FileSet,
        paths: &[String],
        budget: &Budget,
        count: &impl Fn(),
    ) -> Result<Written> {
        self.write_together(&paths[0], paths, budget, |paths, waiting| {
            for ((_, content), path) in set.files.iter().zip(paths) {
                waiting.write(path, &set.bytes(content, assets, budget)?).inspect(|()| count())?;
            }
            Ok(Vec::new())
        })
    }

    /// `write` gets the full paths, and returns its warnings.
    fn write_together(
        &self,
        input: &str,
        paths: &[String],
        budget: &Budget,
        write: impl FnOnce(&[PathBuf], &OutputFiles) -> Result<Vec<String>>,
    ) -> Result<Written> {
        budget
            .work("its files", STEPS_FOR_A_FILE * paths.len() as u64)
            .map_err(|error| error.in_file(input))?;
        let paths: Vec<PathBuf> = paths.iter().map(|path| self.inside(path)).collect::<Result<_>>()?;
        let mut waiting = OutputFiles::new(self.guard);
        let warnings = write(&paths, &waiting)?;
        budget.check_cancel()?;
        if !waiting.replaces_a_file() {
            std::mem::take(&mut waiting).commit()?;
        }
        Ok(Written { paths, waiting, warnings })
    }

    /// The full path, unless a link that is in the folder already would take it elsewhere.
    fn inside(&self, path: &str) -> Result<PathBuf> {
        let full = self.folder.join(path);
        if !destination(&full).starts_with(&self.real_folder) {
            let cause = "a link leads from here out of the output folder";
            return Err(Error::new(ErrorKind::Forbidden, cause).in_file(full.display().to_string()));
        }
        Ok(full)
    }
}
