//! Pictures, folders of them and other atlases, to atlas files.

mod animations;
mod atlases;
mod pictures;
mod scaling;
mod target;

use std::path::Path;

use glam::{UVec2, Vec2};
use marionet_assets::{AssetKind, Assets};
use marionet_atlas::PackOptions;
use marionet_atlas::repack::SheetClip;
use marionet_codec::page::PageFormat;
use marionet_core::file_name::is_picture_name;
use marionet_core::{Error, ErrorKind, Result};

use crate::files::{Found, find_all, likely_kind, real_path, why_unparsed};
use crate::job::{Job, Report, guarded};
pub use animations::pack_animations;
use target::Target;

/// How to write an atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasOptions {
    /// Where the pictures go. The output's format sets [`PackOptions::turn`]. With [`PackOptions::premultiplied`] they
    /// are premultiplied first. For a skeleton with meshes, turn [`PackOptions::trim`] off: they may reach into the margins.
    pub layout: PackOptions,
    /// How the pages are stored. Default: optimised PNG.
    pub page_format: PageFormat,
    /// By how much every picture is resized. Default 1.
    pub scale: f32,
    /// Whether the frames of atlases get their margins back, to be trimmed as pictures are. Default false: each
    /// keeps its own trim.
    pub retrim: bool,
}

impl Default for AtlasOptions {
    fn default() -> Self {
        Self { layout: PackOptions::default(), page_format: PageFormat::Png, scale: 1.0, retrim: false }
    }
}

/// As [`pack_atlas`], at the pictures' own size and with [quickly written](PageFormat::QuickPng) pages.
pub fn pack_files(
    assets: &Assets,
    inputs: &[impl AsRef<str>],
    output: impl AsRef<Path>,
    options: &PackOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let options = AtlasOptions {
        layout: options.clone(),
        page_format: PageFormat::QuickPng,
        ..AtlasOptions::default()
    };
    pack_atlas(assets, inputs, output, &options, job)
}

/// Packs the pictures and atlases that `inputs` name, and the pictures at any depth in folders that they name.
///
/// `output` ends in `.plist`, `.json` or `.atlas`. Pages go beside it, named `sheet.png`, `sheet-2.png` and so on. A
/// plist or JSON file holds one page, so further pages get further files. A picture's name is its path below the
/// folder; in a Spine atlas, without the extension. The frames of an atlas keep their names, aliases, trim, anchors,
/// borders and meshes, and the report warns of whatever the output's format cannot hold.
///
/// A picture that cannot be read, or whose name the atlas cannot hold, is listed in the report, and the others are
/// packed. An atlas that cannot be read is an error. Progress counts the inputs, and then the pages' parts too.
///
/// ```
/// # use marionet_tools::{AtlasOptions, Job, pack_atlas};
/// # fn half(assets: &marionet_assets::Assets) -> marionet_core::Result<()> {
/// let mut options = AtlasOptions::default();
/// options.scale = 0.5;
/// let report = pack_atlas(assets, &["hero.atlas"], "half/hero.atlas", &options, &Job::new())?;
/// println!("{} bytes, from {}", report.after.disk_bytes, report.before.disk_bytes);
/// # Ok(()) }
/// ```
pub fn pack_atlas(
    assets: &Assets,
    inputs: &[impl AsRef<str>],
    output: impl AsRef<Path>,
    options: &AtlasOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let (assets, guard) = &guarded(assets);
    let target = Target::new(output.as_ref(), options, assets)?;
    let (mut builder, mut report) = (target.builder()?, Report::default());
    let is_atlas = |file: &Found| {
        file.was_named
            && !is_picture_name(&file.path)
            && match likely_kind(assets, &file.path) {
                Ok(AssetKind::Unknown) => why_unparsed(assets, &file.path).is_some(),
                kind => matches!(kind, Ok(AssetKind::Atlas | AssetKind::Frame)),
            }
    };
    let (atlases, mut found): (Vec<_>, Vec<_>) =
        find_all(assets, inputs, &mut report).into_iter().partition(is_atlas);
    found.retain(|file| {
        file.was_named || !real_path(assets, &file.path).is_some_and(|real| target.replaces(&real))
    });

    let budget = job.budget(assets);
    let inputs_count = atlases.len() + found.len();
    let count = job.counter(inputs_count);
    let used = atlases::add_all(assets, &atlases, &target, &mut builder, &budget, &mut report, &count)?;
    // The shell's `*` names an atlas's pages with it.
    found.extract_if(.., |file| used.contains(&file.path)).for_each(|_| count());
    pictures::add_all(assets, &found, &target, &mut builder, (job, &budget), &mut report, &count)?;
    job.check()?;
    if report.pictures == 0 && report.failures.is_empty() {
        let inputs: Vec<&str> = inputs.iter().map(AsRef::as_ref).collect();
        return Err(Error::new(ErrorKind::NotFound, "there is no picture here").in_file(inputs.join(", ")));
    } else if report.pictures > 0 {
        target.write(builder, guard, (job, &budget), inputs_count, &mut report)?;
    }
    Ok(report)
}

/// Packs filmed animations, whose frames lie in one box of `size` with their `origin` in pixels from its top left.
///
/// Frames are called `walk_000.png`, or in a Spine atlas `walk` with an `index`. A plist's clips go beside it in
/// `NAME-animations.plist`. If `NAME.png` is an input, the pages are `NAME-sheet.png` and so on.
/// [`AtlasOptions::scale`] must be 1, since the frames have been painted at their size.
fn pack_clips(
    assets: &Assets,
    clips: Vec<SheetClip>,
    size: UVec2,
    origin: Vec2,
    output: &Path,
    options: &AtlasOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let (assets, guard) = &guarded(assets);
    let target = Target::new(output, options, assets)?.avoiding(guard);
    let pictures = clips.iter().map(|clip| clip.frames.len()).sum();
    if options.scale != 1.0 || pictures == 0 {
        let cause =
            if pictures == 0 { "there is no frame to pack" } else { "filmed frames cannot be resized" };
        return Err(target.blame(Error::invalid_argument(cause)));
    }
    let (mut builder, mut report) = (target.builder()?, Report { pictures, ..Report::default() });
    clips
        .into_iter()
        .try_for_each(|clip| builder.add_clip(clip, size, origin))
        .map_err(|error| target.blame(error))?;
    target.write(builder, guard, (job, &job.budget(assets)), 0, &mut report)?;
    Ok(report)
}
