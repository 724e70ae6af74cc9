//! Plays a clip frame by frame, paints it and hands the pictures to an encoder.

mod clip;
mod painting;
mod sequence;

use std::fmt;
use std::io::{Cursor, Seek, Write};
use std::path::Path;

pub use marionet_codec::AnimationFormat;
use marionet_codec::{AnimationEncoder, AtomicFile, PendingFile, Save, StillFormat, Timing};
use marionet_core::{CancelToken, Canvas, DrawList, Error, Image, Limits, Rect, Result, View};
use marionet_cpu::CpuPainter;

pub use self::clip::Clip;
#[doc(hidden)]
pub use self::sequence::FramePattern;

/// The frame before, the changed area of both, and the compressed result.
const ENCODER_COPIES: u64 = 4;

type Painter<'a> = Box<dyn FnMut(&DrawList) -> Result<Canvas> + 'a>;

/// The settings of an export, which can be used for any number of [`Clip`]s.
#[must_use]
pub struct Export<'a> {
    view: View,
    fps: f64,
    duration: Option<f64>,
    plays: u16,
    supersampling: u32,
    frame_format: Option<StillFormat>,
    limits: Limits,
    pixel_budget: Option<u64>,
    cancel: CancelToken,
    progress: Box<dyn FnMut(usize, usize) + 'a>,
    painter: Option<Painter<'a>>,
    /// One for each frame of a batch.
    cpu_painters: Vec<CpuPainter>,
}

impl<'a> Export<'a> {
    /// One loop of the clip at 30 frames a second, repeating for ever, painted on the CPU.
    pub fn new(view: View) -> Self {
        Self {
            view,
            fps: 30.0,
            duration: None,
            plays: 0,
            supersampling: 1,
            frame_format: None,
            limits: Limits::default(),
            pixel_budget: None,
            cancel: CancelToken::new(),
            progress: Box::new(|_, _| {}),
            painter: None,
            cpu_painters: Vec::new(),
        }
    }

    /// Sets the canvas and the camera, as after finding the [`bounds`](Self::bounds).
    pub fn with_view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Sets the frames a second, from 0.02 to 1000. A GIF gets [at most 50](AnimationFormat::fastest_fps).
    pub fn with_fps(self, fps: f64) -> Self {
        Self { fps, ..self }
    }

    /// Sets the length. There are `seconds × fps` frames, rounded, and at least one.
    pub fn with_duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Sets how many times viewers play the animation; 0 is for ever.
    pub fn with_plays(self, plays: u16) -> Self {
        Self { plays, ..self }
    }

    /// Paints `factor` times as wide and as tall, and averages down. That smooths the edges of triangles,
    /// and art that is shown at down to `1 / factor` of its size.
    pub fn with_supersampling(self, factor: u32) -> Self {
        Self { supersampling: factor.max(1), ..self }
    }

    /// Sets the format of numbered pictures. By default their name says.
    pub fn with_frame_format(self, format: StillFormat) -> Self {
        Self { frame_format: Some(format), ..self }
    }

    /// Sets the bounds on the canvas, the length and the number of frames.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, cpu_painters: Vec::new(), ..self }
    }

    /// Refuses a frame that would paint more pixels than this, as [`CpuPainter::with_pixel_budget`] does.
    /// A painter of your own is not bound by it.
    pub fn with_pixel_budget(self, pixels: u64) -> Self {
        Self { pixel_budget: Some(pixels), cpu_painters: Vec::new(), ..self }
    }

    /// Lets another thread stop the export. It then leaves no file.
    pub fn with_cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, cpu_painters: Vec::new(), ..self }
    }

    /// Calls `report(done, total)` as frames are finished. A GIF goes through its frames twice, first for
    /// the palette, and both passes count.
    pub fn with_progress(self, report: impl FnMut(usize, usize) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Paints with a function of your own, such as one that calls the GPU painter. It is called on this
    /// thread, in the order of the frames.
    pub fn with_painter(self, paint: impl FnMut(&DrawList) -> Result<Canvas> + 'a) -> Self {
        Self { painter: Some(Box::new(paint)), ..self }
    }

    /// The area that holds the clip in every frame of this export, or `None` if it shows nothing.
    pub fn bounds(&self, clip: &impl Clip) -> Result<Option<Rect>> {
        let each =
            clip::frames(clip, self.timing(clip, None)?, |clip| self.cancel.check().map(|()| clip.bounds()));
        each.filter_map(Result::transpose).try_fold(None, |whole: Option<Rect>, area| {
            area.map(|area| Some(whole.map_or(area, |whole| whole.union(area))))
        })
    }

    /// The clip's present moment as one picture, with straight alpha.
    pub fn picture(&mut self, clip: &mut impl Clip) -> Result<Image> {
        self.check_canvas(1)?;
        Ok(self.paint_batch(vec![clip.draw(&self.view)])?.remove(0))
    }

    /// Writes a `.gif`, `.webp` or `.apng` file, or one picture for each frame if the name holds a number
    /// pattern, as `frames/%04d.png` does. Numbers start at 0. On failure nothing is left or replaced.
    pub fn save(&mut self, clip: &impl Clip, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.save_pending(clip, path, AnimationFormat::from_path(path))?
            .into_iter()
            .try_for_each(PendingFile::commit)
    }

    /// As [`save`](Self::save), with the files still to be given their names.
    #[doc(hidden)]
    pub fn save_pending(
        &mut self,
        clip: &impl Clip,
        path: &Path,
        format: Option<AnimationFormat>,
    ) -> Result<Vec<PendingFile>> {
        match (FramePattern::find(path), format) {
            (Some(pattern), _) => {
                let format = self.frame_format.map_or_else(|| StillFormat::from_path(path), Ok)?;
                self.write_sequence(clip, &pattern, format)
            }
            (None, Some(format)) => {
                AtomicFile::create(path).and_then(|file| Ok(vec![self.write(clip, format, file)?.close()?]))
            }
            (None, None) => {
                Err(Error::invalid_argument("the name does not say which kind of animation to write")
                    .with_help("end it in .gif, .webp or .apng, or number the frames as in frames/%04d.png"))
            }
        }
        .map_err(|error| error.in_file(path.display().to_string()))
    }

    /// The bytes of an animation file.
    pub fn encode(&mut self, clip: &impl Clip, format: AnimationFormat) -> Result<Vec<u8>> {
        Ok(self.write(clip, format, Cursor::new(Vec::new()))?.into_inner())
    }

    /// Writes an animation file to `output` as it is made, and hands `output` back.
    pub fn write<W: Write + Seek>(
        &mut self,
        clip: &impl Clip,
        format: AnimationFormat,
        output: W,
    ) -> Result<W> {
        let timing = self.timing(clip, Some(format))?;
        self.check_canvas(ENCODER_COPIES)?;
        let mut encoder = AnimationEncoder::new(output, format, self.view.pixel_size(), timing)?;
        let surveyed = if encoder.needs_survey() { timing.frames() } else { 0 };
        if surveyed > 0 {
            self.play(clip, timing, [0, surveyed], |_, frames| {
                encoder.survey(&frames);
                Ok(())
            })?;
        }
        self.play(clip, timing, [surveyed, 0], |_, frames| encoder.push(frames))?;
        encoder.finish()
    }

    fn write_sequence(
        &mut self,
        clip: &impl Clip,
        pattern: &FramePattern<'_>,
        format: StillFormat,
    ) -> Result<Vec<PendingFile>> {
        let timing = self.timing(clip, None)?;
        self.check_canvas(1)?;
        let mut files = Vec::new();
        self.play(clip, timing, [0, 0], |first, frames| {
            let write = |(number, frame): (usize, Image)| {
                PendingFile::write(&pattern.path_of(number), &frame.encode(format)?)
            };
            files.extend(painting::map_all((first..).zip(frames).collect(), write)?);
            Ok(())
        })?;
        Ok(files)
    }

    fn timing(&self, clip: &impl Clip, format: Option<AnimationFormat>) -> Result<Timing> {
        let seconds = self.duration.unwrap_or_else(|| clip.duration());
        self.limits.check_seconds(seconds)?;
        let fastest = format.map_or(f64::INFINITY, AnimationFormat::fastest_fps);
        let timing = Timing::new(seconds, if self.fps > fastest { fastest } else { self.fps }, self.plays)?;
        self.limits.check_count("frames", timing.frames())?;
        Ok(timing)
    }

    /// Hands `take` each batch of frames and the number of its first. Other passes have `before` and `after`
    /// frames, for the progress report.
    fn play(
        &mut self,
        clip: &impl Clip,
        timing: Timing,
        [before, after]: [usize; 2],
        mut take: impl FnMut(usize, Vec<Image>) -> Result<()>,
    ) -> Result<()> {
        let (view, batch_length) = (self.view, self.batch_length());
        let mut lists = clip::frames(clip, timing, |clip| clip.draw(&view));
        for first in (0..timing.frames()).step_by(batch_length) {
            let frames = self.paint_batch(lists.by_ref().take(batch_length).collect())?;
            let done = first + frames.len();
            take(first, frames)?;
            (self.progress)(before + done, before + timing.frames() + after);
        }
        self.cancel.check()
    }
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Export");
        fields
            .field("view", &self.view)
            .field("fps", &self.fps)
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}
