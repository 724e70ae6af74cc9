//! Animated GIF, WebP and PNG, and video.
//!
//! Frames come in batches, which are compressed in parallel and written in order. Only what changed since
//! the frame before is stored, and only a frame or two is kept between batches.

mod apng;
mod changes;
mod gif;
mod timing;
mod video;
mod webp;

use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use glam::UVec2;
use marionet_core::{CancelToken, Error, ErrorKind, Image, Result};

use self::changes::Patch;
use self::gif::GifEncoder;
pub use self::timing::Timing;
use self::video::VideoEncoder;
use super::{check_size, parallel};

/// A file format for an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnimationFormat {
    /// GIF: 255 colours, and pixels that are either clear or opaque.
    Gif,
    /// Animated WebP: lossless, unless it is given a quality.
    WebP,
    /// Animated PNG.
    Apng,
    /// H.264 video, by the `ffmpeg` on the `PATH`. It is laid over white, and an odd side gains a pixel.
    Mp4,
    /// VP9 video with alpha, by `ffmpeg`.
    WebM,
    /// ProRes 4444 video with alpha, by `ffmpeg`.
    Mov,
}

impl AnimationFormat {
    /// The format that a file name asks for: `.gif`, `.webp`, `.apng`, `.mp4`, `.webm` or `.mov`, in either case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gif" => Some(Self::Gif),
            "webp" => Some(Self::WebP),
            "apng" => Some(Self::Apng),
            "mp4" => Some(Self::Mp4),
            "webm" => Some(Self::WebM),
            "mov" => Some(Self::Mov),
            _ => None,
        }
    }

    /// The most frames a second that the format can time. Browsers show a frame for a tenth of a second
    /// if it lasts 10 milliseconds or less, and GIF counts in hundredths.
    pub fn fastest_fps(self) -> f64 {
        match self {
            Self::Gif => 50.0,
            Self::WebP | Self::Apng => 90.0,
            Self::Mp4 | Self::WebM | Self::Mov => 1000.0,
        }
    }
}

/// What some formats can be told besides.
#[derive(Clone, Debug, Default)]
pub struct AnimationOptions {
    /// From 1 to 100, for video, and to make WebP lossy.
    pub quality: Option<u8>,
    /// From 2 to 256, for GIF. Clear counts as one, if any pixel is.
    pub colors: Option<u16>,
    /// Ends a wait for `ffmpeg`.
    pub cancel: CancelToken,
}

/// Writes one animation. Frames have straight alpha.
#[derive(Debug)]
pub struct AnimationEncoder<W> {
    output: W,
    size: UVec2,
    timing: Timing,
    written: usize,
    state: State,
}

#[derive(Debug)]
enum State {
    Gif(Box<GifEncoder>),
    /// `start` is where the file starts in the output.
    WebP {
        start: u64,
        quality: Option<u8>,
        previous: Option<Image>,
    },
    Apng {
        previous: Option<Image>,
    },
    Video(VideoEncoder),
}

impl<W: Write + Seek> AnimationEncoder<W> {
    /// Starts a file whose frames are all of `size`.
    pub fn new(
        mut output: W,
        format: AnimationFormat,
        size: UVec2,
        timing: Timing,
        options: AnimationOptions,
    ) -> Result<Self> {
        let AnimationOptions { quality, colors, cancel } = options;
        let state = match format {
            AnimationFormat::Gif => {
                check_size("GIF", size.into(), u16::MAX.into())?;
                State::Gif(Box::new(GifEncoder::new(size, timing, colors.unwrap_or(u16::MAX))))
            }
            AnimationFormat::WebP => {
                check_size("WebP", size.into(), super::webp::LONGEST_SIDE)?;
                let start = output.stream_position().map_err(write_failed)?;
                output.write_all(&webp::header(size, timing)).map_err(write_failed)?;
                State::WebP { start, quality, previous: None }
            }
            AnimationFormat::Apng => {
                check_size("PNG", size.into(), super::png::LONGEST_SIDE)?;
                output.write_all(&apng::header(size, timing)).map_err(write_failed)?;
                State::Apng { previous: None }
            }
            AnimationFormat::Mp4 | AnimationFormat::WebM | AnimationFormat::Mov => {
                State::Video(VideoEncoder::start(format, size, timing, quality, cancel)?)
            }
        };
        Ok(Self { output, size, timing, written: 0, state })
    }

    /// Whether all frames must go through [`survey`](Self::survey) first, for a palette.
    pub fn needs_survey(&self) -> bool {
        matches!(self.state, State::Gif(_))
    }

    /// Counts the colours of the next frames.
    pub fn survey(&mut self, frames: &[Image]) {
        if let State::Gif(gif) = &mut self.state {
            frames.iter().for_each(|frame| gif.survey(frame));
        }
    }

    /// Adds the next frames.
    pub fn push(&mut self, frames: Vec<Image>) -> Result<()> {
        if let Some(odd) = frames.iter().find(|frame| UVec2::new(frame.width(), frame.height()) != self.size)
        {
            let cause = format!("{odd:?} cannot be a frame of a {}×{} animation", self.size.x, self.size.y);
            return Err(Error::invalid_argument(cause));
        }
        let (first, timing) = (self.written, self.timing);
        self.written += frames.len();
        let pieces = match &mut self.state {
            State::Gif(gif) => gif.push(&frames),
            State::WebP { previous, quality, .. } => {
                encode_changes(previous, frames, |index, before, frame| {
                    let patch = if quality.is_some() {
                        Patch::replacing(before, frame, webp::LOSSY_BLOCK)
                    } else {
                        Patch::new(before, frame, 2)
                    };
                    webp::frame(first + index, &patch, timing, *quality)
                })
            }
            State::Apng { previous } => encode_changes(previous, frames, |index, before, frame| {
                apng::frame(first + index, &Patch::new(before, frame, 1), timing)
            }),
            State::Video(video) => return video.push(&frames),
        }?;
        pieces.iter().try_for_each(|piece| self.output.write_all(piece)).map_err(write_failed)
    }

    /// Ends the file, once as many frames have been pushed as the timing states.
    pub fn finish(mut self) -> Result<W> {
        if self.written != self.timing.frames() {
            let cause = format!("the animation has {} of its {} frames", self.written, self.timing.frames());
            return Err(Error::invalid_argument(cause));
        }
        match self.state {
            State::Gif(gif) => self.output.write_all(&gif.finish()?),
            State::Apng { .. } => self.output.write_all(&apng::trailer()),
            State::WebP { start, .. } => write_riff_length(&mut self.output, start),
            State::Video(video) => Ok(video.finish(&mut self.output)?),
        }
        .and_then(|()| self.output.flush())
        .map_err(write_failed)?;
        Ok(self.output)
    }
}

/// Encodes how each frame differs from the one before, and keeps the last for the next batch.
fn encode_changes(
    previous: &mut Option<Image>,
    mut frames: Vec<Image>,
    encode: impl Fn(usize, Option<&Image>, &Image) -> Result<Vec<u8>> + Sync + Send,
) -> Result<Vec<Vec<u8>>> {
    let befores = std::iter::once(previous.as_ref()).chain(frames.iter().map(Some));
    let pairs: Vec<_> = befores.zip(&frames).enumerate().collect();
    let pieces = parallel::map(&pairs, |&(index, (before, frame))| encode(index, before, frame));
    *previous = frames.pop().or(previous.take());
    pieces.into_iter().collect()
}

fn write_riff_length(output: &mut (impl Write + Seek), start: u64) -> io::Result<()> {
    let end = output.stream_position()?;
    let length =
        u32::try_from(end - start - 8).map_err(|_| io::Error::other("a WebP cannot be over 4 GiB"))?;
    output.seek(SeekFrom::Start(start + 4))?;
    output.write_all(&length.to_le_bytes())?;
    output.seek(SeekFrom::Start(end)).map(drop)
}

fn write_failed(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, cause.to_string())
}
