//! Video, by the `ffmpeg` on the `PATH`.

mod ffmpeg;

use std::io::Write;

use glam::UVec2;
use marionet_core::{CancelToken, Color, Image, Result};

use self::ffmpeg::Ffmpeg;
use super::{AnimationFormat, Timing};
use crate::write::spread::with_colors_spread;
use crate::write::{check_size, over, parallel};

const DEFAULT_QUALITY: u8 = 80;
/// H.264 holds no more, and players stop well short of it.
const LONGEST_SIDE: u32 = 16_384;

#[derive(Debug)]
pub(super) struct VideoEncoder {
    ffmpeg: Ffmpeg,
    format: AnimationFormat,
}

impl VideoEncoder {
    pub(super) fn start(
        format: AnimationFormat,
        size: UVec2,
        timing: Timing,
        quality: Option<u8>,
        cancel: CancelToken,
    ) -> Result<Self> {
        check_size("video", size.into(), LONGEST_SIDE)?;
        let size = if format == AnimationFormat::Mp4 { even(size) } else { size };
        let options = options(format, size, timing.fps(), quality.unwrap_or(DEFAULT_QUALITY));
        Ok(Self { ffmpeg: Ffmpeg::start(&options, cancel)?, format })
    }

    pub(super) fn push(&mut self, frames: &[Image]) -> Result<()> {
        let prepare = if self.format == AnimationFormat::Mp4 { opaque_and_even } else { with_colors_spread };
        parallel::map(frames, prepare).into_iter().try_for_each(|frame| self.ffmpeg.feed(frame.into_bytes()))
    }

    pub(super) fn finish(self, output: &mut impl Write) -> Result<()> {
        self.ffmpeg.finish(output)
    }
}

/// Words with spaces between them. Only numbers of ours go in.
fn options(format: AnimationFormat, size: UVec2, fps: f64, quality: u8) -> String {
    // From an encoder's coarsest setting at quality 0 to one that shows no loss at 100.
    let level = |worst: u32, best: u32| worst - (worst - best) * u32::from(quality.clamp(1, 100)) / 100;
    let (pixels, encoder) = match format {
        AnimationFormat::Mp4 => {
            ("yuv420p", format!("libx264 -crf {} -movflags +faststart -f mp4", level(51, 10)))
        }
        // Hidden reference frames cannot carry alpha.
        AnimationFormat::WebM => (
            "yuva420p",
            format!("libvpx-vp9 -crf {} -b:v 0 -auto-alt-ref 0 -row-mt 1 -cpu-used 3 -f webm", level(63, 13)),
        ),
        _ => ("yuva444p10le", format!("prores_ks -profile:v 4444 -q:v {} -f mov", level(21, 1))),
    };
    // Left alone, ffmpeg converts by BT.601 and says nothing, and players then guess BT.709.
    let colors = format!(
        "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format={pixels},\
         setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
    );
    format!(
        "-f rawvideo -pixel_format rgba -video_size {}x{} -framerate {fps} -i pipe:0 -vf {colors} \
         -fflags +bitexact -threads {} -c:v {encoder}",
        size.x,
        size.y,
        parallel::threads().min(16),
    )
}

fn even(size: UVec2) -> UVec2 {
    size + size % 2
}

/// H.264 has no alpha, and one colour for each 2 × 2 pixels. An odd side repeats its last pixels.
fn opaque_and_even(frame: &Image) -> Image {
    let (width, height) = (frame.width(), frame.height());
    let size = even(UVec2::new(width, height));
    Image::from_fn(size.x, size.y, |x, y| {
        over(frame.row(y.min(height - 1))[x.min(width - 1) as usize], Color::WHITE)
    })
}
