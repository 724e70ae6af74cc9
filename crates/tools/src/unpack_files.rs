//! Atlas files, and folders of them, to PNG files.

use std::collections::HashSet;
use std::path::Path;

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, on_budget};
use marionet_atlas::{AtlasFormat, FileKind, try_identify};
use marionet_core::file_name::is_picture_name;
use marionet_core::{Budget, Error, ErrorKind, Remedy, Result};

use crate::files::{Found, ends_with_any, is_atlas_name, is_media_name, stem};
use crate::job::{Job, Report, guarded, map_all, threads};
use crate::survey::{Game, Owner, Survey};
use crate::unpack::{Opened, UnpackOptions};
use crate::unpack_creator::{FileSet, frames_by_page};
use crate::unpack_output::{Output, Place, Written};
use crate::wording::some_names;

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
/// A Cocos Creator project or build gives each sprite frame under its path, and each skeleton in a folder of its own
/// with its atlas and pages.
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
    let Survey { files, games } = Survey::of(&job.stopping(assets), inputs, &mut report);
    let mut work = Work::default();
    work.add_files(assets, &files, options, job, &mut report);
    games.iter().for_each(|game| work.add_game(assets, game, options, job, &mut report));
    job.check()?;
    let Work { mut atlases, mut sets } = work;
    if atlases.is_empty() && sets.is_empty() && report.failures.is_empty() {
        let inputs: Vec<String> = inputs.iter().map(|input| input.as_ref().to_owned()).collect();
        return Err(Error::new(ErrorKind::NotFound, "there is no atlas here").in_file(inputs.join(", ")));
    }

    let output = Output::new(output.as_ref(), guard);
    let is_alone = report.failures.is_empty() && atlases.len() == 1 && sets.is_empty();
    let (paths, mut names) = output.paths(&mut atlases, is_alone, !sets.is_empty());
    let set_paths: Vec<_> =
        sets.iter_mut().map(|set| set.claim_paths(&mut names, |path| output.is_usable(path))).collect();
    let count = job.counter(paths.iter().chain(&set_paths).map(Vec::len).sum());
    let atlases: Vec<_> = atlases.iter().map(|(_, opened)| opened).zip(paths).collect();
    let of_atlases = map_sharing(&atlases, assets, job, |(opened, paths), budget| {
        output.write(opened, paths, budget, &count)
    });
    let sets: Vec<_> = sets.iter().zip(set_paths).collect();
    let of_sets = map_sharing(&sets, assets, job, |(set, paths), budget| {
        output.write_set(assets, set, paths, budget, &count)
    });
    job.check()?;
    for ((opened, _), result) in atlases.iter().zip(of_atlases) {
        let shown = assets.source().display(&opened.path);
        let of_pages = result.iter().flat_map(|written| &written.warnings);
        report
            .warnings
            .extend(opened.file.warnings.iter().chain(of_pages).map(|warning| format!("{shown}: {warning}")));
        if let Some(count) = commit(result.map_err(|error| name_lost_frames(error, opened)), &mut report) {
            report.pictures += count;
            report.pages += opened.pages.iter().flatten().count();
        }
    }
    for ((set, _), result) in sets.iter().zip(of_sets) {
        report.warnings.extend_from_slice(&set.warnings);
        if commit(result, &mut report).is_some() {
            *if set.is_skeleton { &mut report.skeletons } else { &mut report.pictures } += 1;
        }
    }
    Ok(report)
}

/// Returns how many files there were, unless they failed.
fn commit(written: Result<Written>, report: &mut Report) -> Option<usize> {
    let paths = written.and_then(|written| written.waiting.commit().map(|()| written.paths));
    let paths = paths.map_err(|error| report.failures.push(error)).ok()?;
    report.written.extend_from_slice(&paths);
    Some(paths.len())
}

/// A built page has only an id for its name.
fn name_lost_frames(error: Error, opened: &Opened<'_>) -> Error {
    let names = some_names(opened.pictures.iter().map(|picture| picture.frame.name.as_str()));
    let names = names.filter(|_| opened.file.format == AtlasFormat::Creator);
    names.into_iter().fold(error, |error, names| error.with_help(format!("not written: {names}")))
}

#[derive(Default)]
struct Work<'a> {
    atlases: Vec<(Place, Opened<'a>)>,
    sets: Vec<FileSet>,
}

impl<'a> Work<'a> {
    fn add_files(
        &mut self,
        assets: &'a Assets,
        files: &[(Found, Owner)],
        options: &UnpackOptions,
        job: &Job<'_>,
        report: &mut Report,
    ) {
        // A project's Spine atlases are no frames of Creator's, so they are unpacked as any other.
        let is_plain = |owner: &Owner| match owner {
            Owner::Project(asset) => asset.kind() == AssetKind::Atlas && !asset.is_sheet(),
            owner => matches!(owner, Owner::Nobody),
        };
        let found: Vec<&Found> =
            files.iter().filter(|(_, owner)| is_plain(owner)).map(|(file, _)| file).collect();
        let all_frames = job.budget(assets);
        let opened = map_sharing(&found, assets, job, |found, budget| {
            open(assets, found, options, budget, &all_frames)
        });
        for (found, opened) in found.iter().zip(opened) {
            match opened {
                Ok(Candidate::Atlas(opened)) => {
                    self.atlases.push((Place::Own(stem(&found.name).to_owned()), *opened))
                }
                Ok(Candidate::Skeleton(set)) => self.sets.push(*set),
                Ok(Candidate::Skipped(reason)) => report.warnings.push(format!("skipped {reason}")),
                Ok(Candidate::Unrelated) => {}
                Err(error) => report.failures.push(error),
            }
        }
    }

    fn add_game(
        &mut self,
        assets: &'a Assets,
        game: &Game,
        options: &UnpackOptions,
        job: &Job<'_>,
        report: &mut Report,
    ) {
        for page in frames_by_page(assets, game, &mut report.failures) {
            let budget = job.budget(assets);
            let opened = Opened::of_file(assets, &on_budget(assets, &budget), page, options, None, &budget);
            match opened.and_then(|opened| check_size(assets, &opened).map(|()| opened)) {
                Ok(opened) => self.atlases.push((Place::Game(game.below.clone()), opened)),
                Err(error) => report.failures.push(error),
            }
        }
        let skeletons: Vec<_> = game.of_kind(AssetKind::Skeleton).collect();
        let sets = map_sharing(&skeletons, assets, job, |skeleton, budget| {
            FileSet::of_skeleton(
                &on_budget(assets, budget),
                skeleton,
                stem(&game.path_of(skeleton)),
                options.allow_missing,
            )
        });
        // A project's other pictures are files already.
        let pictures = game.loose_pictures(assets).filter(|_| !game.folder.is_project());
        for set in sets
            .into_iter()
            .chain(pictures.map(|picture| Ok(FileSet::of_picture(picture, &game.path_of(picture)))))
        {
            self.sets.extend(set.map_err(|error| report.failures.push(error)).ok());
        }
        // Of a build's other atlases, DragonBones' have no skeleton to be written with.
        let of_skeletons: HashSet<String> =
            skeletons.iter().filter_map(|skeleton| Some(skeleton.atlas()?.key())).collect();
        let is_other = |atlas: &&CreatorAsset| !atlas.is_sheet() && !of_skeletons.contains(&atlas.key());
        for atlas in game.of_kind(AssetKind::Atlas).filter(|_| !game.folder.is_project()).filter(is_other) {
            let opened = Opened::new(assets, &atlas.key(), options, None, &job.budget(assets));
            match opened.and_then(|opened| check_size(assets, &opened).map(|()| opened)) {
                Ok(opened) => self.atlases.push((Place::Own(stem(&game.path_of(atlas)).to_owned()), opened)),
                Err(error) => report.failures.push(error),
            }
        }
    }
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
    /// One of a Cocos Creator folder, named by its key.
    Skeleton(Box<FileSet>),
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
            Err(_) if has_atlas_name || holds(b"\"frames\"") || holds(b"\"SubTexture\"") => {}
            _ => return Ok(Candidate::Unrelated),
        }
    }
    if let Some(asset) =
        CreatorAsset::at(assets, &found.path)?.filter(|asset| asset.kind() == AssetKind::Skeleton)
    {
        let set = FileSet::of_skeleton(
            &on_budget(assets, budget),
            &asset,
            asset.short_name(),
            options.allow_missing,
        )?;
        return Ok(Candidate::Skeleton(Box::new(set)));
    }
    let room = budget.bytes_left();
    let opened = Opened::new(assets, &found.path, options, None, budget)?;
    check_size(assets, &opened)?;
    all_frames
        .charge("the frames of all the atlases", room - budget.bytes_left())
        .map_err(assets.blame(&found.path))?;
    Ok(Candidate::Atlas(Box::new(opened)))
}

fn check_size(assets: &Assets, opened: &Opened<'_>) -> Result<()> {
    let bytes = opened.unpacked_bytes();
    if bytes / FILES_WORTH_OF_AN_ATLAS <= assets.limits().unpacked_bytes {
        return Ok(());
    }
    let cause = format!(
        "its frames unpack to {bytes} bytes, over {FILES_WORTH_OF_AN_ATLAS} times the limit `unpacked_bytes`"
    );
    Err(assets.blame(&opened.path)(
        Error::new(ErrorKind::LimitExceeded, cause).with_remedy(Remedy::RaiseLimit),
    ))
}
