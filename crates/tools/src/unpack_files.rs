//! Atlas files, and folders of them, to PNG files.

use std::path::{Path, PathBuf};

use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{FileKind, try_identify};
use marionet_codec::{InputGuard, OutputFiles, Save, StillFormat, destination};
use marionet_core::file_name::is_picture_name;
use marionet_core::{Budget, Error, ErrorKind, Remedy, Result};

use crate::files::{Found, ends_with_any, find_all, is_atlas_name, is_media_name, stem};
use crate::job::{Job, Report, guarded, map_all, threads};
use crate::output_names::{Names, clash_by_case, picture_path, relative};
use crate::unpack::{Opened, Picture, UnpackOptions};

/// Making and naming a file takes about as long as encoding this many pixels.
const STEPS_FOR_A_FILE: u64 = 20_000;
/// Clear margins cost an atlas nothing, so a small one can ask for hours of writing. At the default limit this
/// allows a thousand frames of 1920×1080.
const FILES_WORTH_OF_AN_ATLAS: u64 = 16;

/// Writes a PNG for each frame of the atlases that `inputs` name, and of those at any depth in folders that
/// they name. The pictures are those of [`unpack`](super::unpack).
///
/// A single atlas goes straight into `output`, and each of several into a folder named after it. A frame keeps
/// its name, with `.png` added if need be; where two would be one file, the later gets a number, as in
/// `hat~2.png`. Nothing is written outside `output`, and no file that is read is overwritten.
///
/// An atlas that fails writes no files and is listed in the report, and the others finish.
pub fn unpack_files(
    assets: &Assets,
    inputs: &[impl AsRef<str>],
    output: impl AsRef<Path>,
    options: &UnpackOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let mut report = Report::default();
    let (assets, guard) = &guarded(assets);
    let found = find_all(assets, inputs, &mut report);
    let (mut atlases, all_frames) = (Vec::new(), job.budget(assets));
    let opened =
        map_sharing(&found, assets, job, |found, budget| open(assets, found, options, budget, &all_frames));
    for (found, opened) in found.iter().zip(opened) {
        match opened {
            Ok(Candidate::Atlas(opened)) => atlases.push((stem(&found.name), *opened)),
            Ok(Candidate::Skipped(reason)) => report.warnings.push(format!("skipped {reason}")),
            Ok(Candidate::Unrelated) => {}
            Err(error) => report.failures.push(error),
        }
    }
    job.check()?;
    if atlases.is_empty() && report.failures.is_empty() {
        let inputs: Vec<String> = inputs.iter().map(|input| input.as_ref().to_owned()).collect();
        return Err(Error::new(ErrorKind::NotFound, "there is no atlas here").in_file(inputs.join(", ")));
    }

    let folder =
        Some(output.as_ref()).filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let output = Output { folder, real_folder: destination(folder), guard };
    let paths = output.paths(&mut atlases, report.failures.is_empty());
    let count = job.counter(paths.iter().map(Vec::len).sum());
    let work: Vec<_> = atlases.iter().map(|(_, opened)| opened).zip(paths).collect();
    let results = map_sharing(&work, assets, job, |(opened, paths), budget| {
        output.write(opened, paths, budget, &count)
    });
    job.check()?;
    for ((opened, _), result) in work.iter().zip(results) {
        let shown = assets.source().display(&opened.path);
        let of_pages = result.iter().flat_map(|written| &written.warnings);
        report
            .warnings
            .extend(opened.file.warnings.iter().chain(of_pages).map(|warning| format!("{shown}: {warning}")));
        match result.and_then(|written| written.waiting.commit().map(|()| written.paths)) {
            Ok(paths) => {
                report.pages += opened.pages.iter().flatten().count();
                report.written.extend(paths);
            }
            Err(error) => report.failures.push(error),
        }
    }
    report.pictures = report.written.len();
    Ok(report)
}

/// Works on the items side by side, each with its share of one budget. One that needs more is then tried alone,
/// with a whole budget, so that the number of threads never decides what fits.
fn map_sharing<'a, T: Sync, U: Send>(
    items: &'a [T],
    assets: &Assets,
    job: &Job<'_>,
    work: impl Fn(&'a T, &Budget) -> Result<U> + Sync,
) -> Vec<Result<U>> {
    let attempt =
        |item, shares| job.check().and_then(|()| work(item, &job.budget_of(assets.limits(), shares)));
    let shares = threads().min(items.len());
    let retry = |(item, result): (_, Result<U>)| match result {
        Err(error) if shares > 1 && error.remedy() == Some(Remedy::RaiseLimit) => attempt(item, 1),
        result => result,
    };
    items.iter().zip(map_all(items, |item| attempt(item, shares))).map(retry).collect()
}

enum Candidate<'a> {
    Atlas(Box<Opened<'a>>),
    /// Looks like an atlas by its name, and is something else.
    Skipped(String),
    Unrelated,
}

/// `all_frames` is charged for what stays in memory until every atlas is written.
fn open<'a>(
    assets: &'a Assets,
    found: &Found,
    options: &UnpackOptions,
    budget: &Budget,
    all_frames: &Budget,
) -> Result<Candidate<'a>> {
    if !found.was_named {
        if is_picture_name(&found.path)
            || is_media_name(&found.path)
            || ends_with_any(&found.path, &[".skel"])
        {
            return Ok(Candidate::Unrelated);
        }
        let has_atlas_name = is_atlas_name(&found.path);
        let bytes = match assets.read(&found.path) {
            Err(error) if has_atlas_name || error.kind() == ErrorKind::Io => return Err(error),
            read => read.unwrap_or_default(),
        };
        let holds = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
        match try_identify(&bytes, assets.limits()) {
            Ok(FileKind::Atlas) => {}
            Ok(FileKind::Other) if has_atlas_name && !holds(b"plist") => {}
            Ok(kind) if has_atlas_name => {
                let refusal = kind.mistaken_for(FileKind::Atlas);
                return Ok(Candidate::Skipped(format!(
                    "{}: {}",
                    assets.source().display(&found.path),
                    refusal.message()
                )));
            }
            Err(_) if has_atlas_name || holds(b"\"frames\"") => {}
            _ => return Ok(Candidate::Unrelated),
        }
    }
    let room = budget.bytes_left();
    let opened = Opened::new(assets, &found.path, options, None, budget)?;
    let bytes = opened.unpacked_bytes();
    if bytes / FILES_WORTH_OF_AN_ATLAS > assets.limits().unpacked_bytes {
        let cause = format!(
            "its frames unpack to {bytes} bytes, over {FILES_WORTH_OF_AN_ATLAS} times the limit `unpacked_bytes`"
        );
        return Err(assets.blame(&found.path)(
            Error::new(ErrorKind::LimitExceeded, cause).with_remedy(Remedy::RaiseLimit),
        ));
    }
    all_frames
        .charge("the frames of all the atlases", room - budget.bytes_left())
        .map_err(assets.blame(&found.path))?;
    Ok(Candidate::Atlas(Box::new(opened)))
}

/// The folder that is written to.
struct Output<'a> {
    folder: &'a Path,
    real_folder: PathBuf,
    guard: &'a InputGuard,
}

/// The pictures of one atlas.
struct Written {
    paths: Vec<PathBuf>,
    /// Those that replace files wait, since another atlas may yet read one of those as a mask.
    waiting: OutputFiles,
    warnings: Vec<String>,
}

impl Output<'_> {
    /// For each atlas, the path of each frame below the folder. `are_all` is false if other atlases failed.
    fn paths(&self, atlases: &mut [(&str, Opened<'_>)], are_all: bool) -> Vec<Vec<String>> {
        let is_alone = are_all && atlases.len() == 1;
        let mut folders = Names::new(true);
        let mut wanted = Vec::new();
        for (name, opened) in atlases.iter() {
            let name =
                Some(relative(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "atlas".to_owned());
            let folder = if folders.take(&name) { name } else { folders.take_numbered(&name, "", |_| true) };
            let folder = if is_alone { String::new() } else { folder + "/" };
            let want = |picture: &Picture| {
                let path = picture_path(&picture.frame.name);
                ([&*folder, &path].concat(), (picture.is_hidden, path != picture.frame.name))
            };
            wanted.push(opened.pictures.iter().map(want).collect::<Vec<_>>());
        }

        let all = || wanted.iter().flatten().map(|(path, _)| path.as_str());
        let mut names = Names::new(clash_by_case(self.folder, all()));
        all().for_each(|path| names.reserve_folders_of(path));
        let is_usable = |path: &str| self.guard.check(self.folder.join(path)).is_ok();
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
        paths
    }

    /// Writes all of an atlas's pictures, or none.
    fn write(
        &self,
        opened: &Opened<'_>,
        paths: &[String],
        budget: &Budget,
        count: &(impl Fn() + Sync),
    ) -> Result<Written> {
        budget
            .work("its files", STEPS_FOR_A_FILE * paths.len() as u64)
            .map_err(|error| error.in_file(&opened.path))?;
        let paths: Vec<PathBuf> = paths.iter().map(|path| self.inside(path)).collect::<Result<_>>()?;
        let mut waiting = OutputFiles::new(self.guard);
        let (_, warnings) = opened.each_picture(budget, |at, picture| {
            waiting.write(&paths[at], &picture.encode(StillFormat::Png)?).inspect(|()| count())
        })?;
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
