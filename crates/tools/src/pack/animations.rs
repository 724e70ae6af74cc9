//! Skeletons and scenes, filmed to a sprite sheet.

use std::path::Path;

use glam::Vec2;
use marionet_assets::Assets;
use marionet_atlas::repack::{SheetClip, SheetFrame};
use marionet_core::Result;
use marionet_export::{Clip, Export, TrimmedFrame, trimmed_frames, view_of};

use super::target::Target;
use super::{AtlasOptions, pack_clips};
use crate::job::{Job, Report, guarded};

/// Paints the frames of named clips and packs them, with their timing, as a `.plist`, `.json` or `.atlas`.
///
/// `export` gives the frame rate and the view, which [`Export::frame_all`] finds. Each frame is that canvas with its
/// clear margins trimmed, anchored at the scene's origin. A plist's clips go beside it in `NAME-animations.plist`.
///
/// The export's progress counts each clip's frames, and then the job's counts the pages' parts. The job's token
/// cancels both. [`AtlasOptions::scale`] must be 1: scale the view instead.
pub fn pack_animations<'c, C: Clip + 'c>(
    assets: &Assets,
    clips: impl IntoIterator<Item = (&'c str, &'c C)>,
    export: Export<'_>,
    output: impl AsRef<Path>,
    options: &AtlasOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let ((assets, guard), output) = (&guarded(assets), output.as_ref());
    // A wrong name or option is refused before the long part.
    guard.check(output)?;
    let target = Target::new(output, options, assets)?;
    let (mut export, memory) = (export.with_cancel(job.token()), job.budget(assets));
    let film = |(name, clip): (&str, &C)| {
        let frames = trimmed_frames(&mut export, clip, &memory).map_err(|error| target.blame(error))?;
        let frames = frames.into_iter().map(|TrimmedFrame { image, corner, seconds }| SheetFrame {
            image,
            corner,
            seconds,
        });
        Ok(SheetClip { name: name.into(), frames: frames.collect() })
    };
    let clips = clips.into_iter().map(film).collect::<Result<_>>()?;
    let view = view_of(&export);
    let origin = view.scene_to_pixels().transform_point2(Vec2::ZERO);
    pack_clips(assets, clips, view.pixel_size(), origin, output, options, job)
}
