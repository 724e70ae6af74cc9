//! Warnings for options that have no effect, or less than they say.

use marionet::StillFormat;
use marionet::export::AnimationFormat;

use super::Args;
use super::options::{Backend, PictureArgs, Show};
use super::output::{HAS_LOSSY_WEBP, Kind};
use crate::pack::SheetArgs;

fn those_that_hold<const N: usize>(cases: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    cases.into_iter().filter_map(|(holds, warning)| holds.then_some(warning))
}

/// Those that the kind of file, or another option, leaves idle.
pub(super) fn of_output(args: &PictureArgs, kind: Kind) -> impl Iterator<Item = &'static str> {
    let still = kind.still_format();
    let (is_still, is_numbered) = (matches!(kind, Kind::Still(_)), matches!(kind, Kind::Sequence(_)));
    let is_jpeg = matches!(still, Some(StillFormat::Jpeg { .. }));
    let has_quality = is_jpeg
        || kind == Kind::Sheet
        || kind.can_be_lossy_animation()
        || matches!(still, Some(StillFormat::LossyWebP { .. }));
    let [is_gif, is_mp4] =
        [AnimationFormat::Gif, AnimationFormat::Mp4].map(|format| kind == Kind::Animation(format));
    let (overdraw, alpha) =
        (args.show.contains(&Show::Overdraw), args.background.map_or(255, |color| color.a));
    those_that_hold([
        (
            is_still && (args.fps.is_some() || args.duration.is_some()),
            "--fps and --duration do nothing for a still; write .gif, .webp, .apng or frames/%04d.png",
        ),
        (is_still && args.plays.is_some(), "--plays does nothing for a still; write .gif, .webp or .apng"),
        (
            is_numbered && args.plays.is_some(),
            "numbered frames cannot hold --plays; .gif, .webp and .apng can",
        ),
        (is_numbered && args.still, "--still does nothing for numbered frames; take the %d out of the name"),
        (
            kind == Kind::Sheet && args.plays.is_some_and(|plays| plays > 1),
            "a sprite sheet cannot hold --plays",
        ),
        (kind.is_video() && args.plays.is_some(), "a video cannot hold --plays; --duration sets its length"),
        (
            args.quality.is_some() && !has_quality,
            if HAS_LOSSY_WEBP {
                "--quality does nothing here: it is for JPEG, WebP and video"
            } else {
                "--quality does nothing here: it is for JPEG and video, and for WebP with the Cargo feature `encoders`"
            },
        ),
        (args.colors.is_some() && !is_gif, "--colors does nothing here: it is for .gif files"),
        (
            args.small && still != Some(StillFormat::SmallPng),
            "--small does nothing here: it is for .png stills and frames",
        ),
        (is_jpeg && alpha < 255, "a JPEG has no alpha, so white shows through --background"),
        (
            is_mp4 && alpha < 255,
            "an MP4 has no alpha, so white shows through --background; .webm and .mov have it",
        ),
        (
            is_mp4 && args.size.is_some_and(|size| size.x % 2 + size.y % 2 > 0),
            "an MP4 has even sides, so an odd side of --size gains a pixel",
        ),
        (
            is_gif && (1..255).contains(&alpha),
            "a GIF's pixels are clear or opaque, so --background cannot be translucent",
        ),
        (overdraw && args.background.is_some(), "--background does nothing with --show overdraw"),
        (
            overdraw && args.backend == Backend::Gpu,
            "--backend does nothing with --show overdraw, which the CPU counts",
        ),
    ])
}

pub(super) fn of_sheet(sheet: &SheetArgs, kind: Kind) -> Option<&'static str> {
    (kind != Kind::Sheet && *sheet != SheetArgs::default())
        .then_some("the options for a sprite sheet do nothing here; write .plist, .json or .atlas")
}

pub(super) fn of_margin(args: &Args) -> Option<&'static str> {
    let is_placed = args.picture.size.is_some() && args.picture.scale.is_some();
    (args.margin.is_some() && is_placed)
        .then_some("--margin does nothing when both --size and --scale are given")
}

/// What any of the subjects has had.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    pub(super) motion: bool,
    pub(super) bones: bool,
}

/// Those that no subject had a use for.
pub(super) fn of_subjects(args: &PictureArgs, kind: Kind, seen: Seen) -> impl Iterator<Item = &'static str> {
    let is_one_frame = !seen.motion && args.duration.is_none();
    those_that_hold([
        (
            !seen.motion && args.time.is_some_and(|time| time > 0.0),
            "--time does nothing, since nothing moves; a skeleton needs an --animation",
        ),
        (
            is_one_frame && args.fps.is_some() && !matches!(kind, Kind::Still(_)),
            "--fps does nothing, since nothing moves and there is one frame",
        ),
        (
            !seen.motion && args.plays.is_some() && matches!(kind, Kind::Animation(_)) && !kind.is_video(),
            "--plays does nothing, since nothing moves",
        ),
        (
            !seen.bones && args.show.contains(&Show::Bones),
            "--show bones does nothing, since there is no skeleton",
        ),
    ])
}

/// The warning for a rate that viewers would not honour.
pub(super) fn of_rate(format: AnimationFormat, fps: f64) -> Option<String> {
    let (name, others) = match format {
        AnimationFormat::Gif => ("a GIF", ".webp, .apng and numbered frames go faster"),
        AnimationFormat::WebP => ("a WebP", "numbered frames go faster"),
        _ => ("an APNG", "numbered frames go faster"),
    };
    let fastest = format.fastest_fps();
    (fps > fastest).then(|| {
        format!("browsers slow down {name} of more than {fastest} frames a second, so --fps is lowered to that; {others}")
    })
}
