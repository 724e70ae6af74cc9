//! Atlas files, and folders of them, to PNG files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{FileKind, try_identify};
use marionet_codec::{PendingFile, Save, StillFormat};
use marionet_core::{Error, ErrorKind, Result};

use crate::files::{Found, PICTURE_ENDINGS, ends_with_any, find_all, real_path, stem};
use crate::job::map_all;
use crate::output_names::{Names, clash_by_case, picture_path, relative};
use crate::unpack::{Opened, UnpackOptions};
use crate::{Job, Report};

/// Large files that are never atlases, and so need not be read.
const MEDIA_ENDINGS: &str =
    "@alpha .mp3 .ogg .wav .m4a .caf .mp4 .webm .ttf .otf .zip .apk .so .dll .exe .psd .skel";
const ATLAS_ENDINGS: &str = ".plist .atlas .atlas.txt .atlas.bytes";
/// Clear margins cost an atlas nothing, so a small one can ask for hours of writing. At the default limit this
/// allows a thousand frames of 1920×1080.
const FILES_WORTH_OF_AN_ATLAS: u64 = 16;

/// Writes a PNG for each frame of the atlases that `inputs` name, and of those at any depth in folders that
/// they name. The pictures are those of [`unpack`](super::unpack).
///
/// A single atlas goes straight into `output`, and each of several into a folder named after it. A frame keeps
/// its name, with `.png` added if need be; where two would be one file, the later gets a number, as in
/// `hat~2.png`. Nothing is written outside `output`, and no atlas or page that is read is overwritten.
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
    let found = find_all(assets, inputs, &mut report.failures);
    let mut atlases = Vec::new();
    for (found, opened) in
        found.iter().zip(map_all(&found, |found| job.check().and_then(|()| open(assets, found, options))))
    {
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

    let output = Output::new(assets, output.as_ref(), &atlases);
    let paths = output.paths(&mut atlases, report.failures.is_empty());
    let count = job.counter(paths.iter().map(Vec::len).sum());
    let work: Vec<_> = atlases.into_iter().map(|(_, opened)| Mutex::new(opened)).zip(paths).collect();
    let reports = map_all(&work, |(opened, paths)| {
        let mut opened = opened.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let written = output.write(&mut opened, paths, job, &count);
        let shown = assets.source().display(&opened.path);
        let warnings: Vec<String> =
            opened.file.warnings.iter().map(|warning| format!("{shown}: {warning}")).collect();
        (written, opened.pages.iter().flatten().count(), warnings)
    });
    job.check()?;
    for (written, pages, warnings) in reports {
        report.warnings.extend(warnings);
        match written {
            Ok(written) => {
                report.pages += pages;
                report.written.extend(written);
            }
            Err(error) => report.failures.push(error),
        }
    }
    report.pictures = report.written.len();
    Ok(report)
}

enum Candidate<'a> {
    Atlas(Box<Opened<'a>>),
    /// Looks like an atlas by its name, and is something else.
    Skipped(String),
    Unrelated,
}

fn open<'a>(assets: &'a Assets, found: &Found, options: &UnpackOptions) -> Result<Candidate<'a>> {
    if !found.was_named {
        if ends_with_any(&found.path, PICTURE_ENDINGS) || ends_with_any(&found.path, MEDIA_ENDINGS) {
            return Ok(Candidate::Unrelated);
        }
        let has_atlas_name = ends_with_any(&found.path, ATLAS_ENDINGS);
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
    let opened = Opened::new(assets, &found.path, options)?;
    let bytes = opened.unpacked_bytes();
    if bytes / FILES_WORTH_OF_AN_ATLAS > assets.limits().unpacked_bytes {
        let cause = format!(
            "its frames unpack to {bytes} bytes, over {FILES_WORTH_OF_AN_ATLAS} times the limit `unpacked_bytes`"
        );
        return Err(assets.blame(&found.path)(Error::new(ErrorKind::LimitExceeded, cause)));
    }
    Ok(Candidate::Atlas(Box::new(opened)))
}

/// The folder that is written to.
struct Output<'a> {
    folder: &'a Path,
    /// The real paths of the atlases and their pages.
    inputs: HashSet<PathBuf>,
}

impl<'a> Output<'a> {
    fn new(assets: &Assets, folder: &'a Path, atlases: &[(&str, Opened<'_>)]) -> Self {
        let read = atlases.iter().flat_map(|(_, opened)| opened.pages.iter().flatten().chain([&opened.path]));
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Self { folder, inputs: read.filter_map(|path| real_path(assets, path)).collect() }
    }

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
            let path = |name: String| (folder.clone() + &picture_path(&name), picture_path(&name) == name);
            wanted.push(opened.file_names().into_iter().map(path).collect::<Vec<(String, bool)>>());
        }

        let all = || wanted.iter().flatten().map(|(path, _)| path.as_str());
        let mut names = Names::new(clash_by_case(self.folder, all()));
        all().for_each(|path| names.reserve_folders_of(path));
        let is_usable =
            |path: &str| !self.folder.join(path).canonicalize().is_ok_and(|real| self.inputs.contains(&real));
        let mut paths: Vec<Vec<String>> =
            wanted.iter().map(|frames| vec![String::new(); frames.len()]).collect();
        // A frame whose name needs no change has first claim to it, and numbered names take what is left.
        for exact in [true, false] {
            for (path, (wanted, is_exact)) in paths.iter_mut().flatten().zip(wanted.iter().flatten()) {
                if *is_exact == exact && names.take(wanted) && is_usable(wanted) {
                    path.clone_from(wanted);
                }
            }
        }
        for ((paths, wanted), (_, opened)) in paths.iter_mut().zip(&wanted).zip(atlases) {
            for (at, path) in paths.iter_mut().enumerate().filter(|(_, path)| path.is_empty()) {
                let (wanted, name) = (&wanted[at].0, &opened.file.frames[at].name);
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

    /// Writes all of an atlas's pictures under temporary names, and then gives them their own.
    fn write(
        &self,
        opened: &mut Opened<'_>,
        paths: &[String],
        job: &Job<'_>,
        count: &(impl Fn() + Sync),
    ) -> Result<Vec<PathBuf>> {
        job.check()?;
        let paths: Vec<PathBuf> = paths.iter().map(|path| self.inside(path)).collect::<Result<_>>()?;
        let pending = opened.each_picture(|at, picture| {
            job.check()?;
            let pending = PendingFile::write(&paths[at], &picture.encode(StillFormat::Png)?);
            count();
            pending
        })?;
        pending.into_iter().try_for_each(|(_, pending)| pending.commit())?;
        Ok(paths)
    }

    /// The full path, unless a link that is in the folder already would take it elsewhere.
    fn inside(&self, path: &str) -> Result<PathBuf> {
        let full = self.folder.join(path);
        let Ok(real_folder) = self.folder.canonicalize() else { return Ok(full) };
        if full
            .ancestors()
            .find_map(|part| part.canonicalize().ok())
            .is_some_and(|real| !real.starts_with(real_folder))
        {
            let cause = "a link leads from here out of the output folder";
            return Err(Error::new(ErrorKind::Forbidden, cause).in_file(full.display().to_string()));
        }
        Ok(full)
    }
}
