//! The settings of an export.

use std::fmt;

use marionet_codec::{AnimationFormat, StillFormat, Timing};
use marionet_core::{CancelToken, Canvas, DrawList, Limits, Result, View};
use marionet_cpu::CpuPainter;

use crate::budget::WorkBudget;
use crate::clip::Clip;
use crate::playback::{Meter, Playback};
use crate::settling::Settled;

type Painter<'a> = Box<dyn FnMut(&DrawList) -> Result<Canvas> + 'a>;

/// The settings of an export, which can be used for any number of [`Clip`]s.
#[must_use]
pub struct Export<'a> {
    pub(crate) view: View,
    pub(crate) start: Option<f64>,
    fps: f64,
    duration: Option<f64>,
    plays: u16,
    pub(crate) supersampling: u32,
    pub(crate) frame_format: Option<StillFormat>,
    pub(crate) quality: Option<u8>,
    pub(crate) colors: Option<u16>,
    pub(crate) limits: Limits,
    work_budget: Option<WorkBudget>,
    pub(crate) pixel_budget: Option<u64>,
    pub(crate) cancel: CancelToken,
    pub(crate) progress: Box<dyn FnMut(usize, usize) + 'a>,
    pub(crate) warn: Box<dyn Fn(&str) + 'a>,
    pub(crate) painter: Option<Painter<'a>>,
    /// One for each frame of a batch.
    pub(crate) cpu_painters: Vec<CpuPainter>,
}

impl<'a> Export<'a> {
    /// One loop of the clip at 30 frames a second, repeating for ever, painted on the CPU.
    pub fn new(view: View) -> Self {
        Self {
            view,
            start: None,
            fps: 30.0,
            duration: None,
            plays: 0,
            supersampling: 1,
            frame_format: None,
            quality: None,
            colors: None,
            limits: Limits::default(),
            work_budget: None,
            pixel_budget: None,
            cancel: CancelToken::new(),
            progress: Box::new(|_, _| {}),
            warn: Box::new(|_| {}),
            painter: None,
            cpu_painters: Vec::new(),
        }
    }

    /// Sets the canvas and the camera, as after finding the [`bounds`](Self::bounds).
    pub fn with_view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Begins this many seconds after the clip's present moment.
    pub fn with_start(self, seconds: f64) -> Self {
        Self { start: Some(seconds.max(0.0)), ..self }
    }

    /// Sets the frames a second, from 0.02 to 1000. An animation file gets at most what
    /// [viewers honour](AnimationFormat::fastest_fps).
    pub fn with_fps(self, fps: f64) -> Self {
        Self { fps, ..self }
    }

    /// Sets the length. There are `seconds × fps` frames, rounded, and at least one.
    pub fn with_duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Sets how many times viewers play the animation; 0 is for ever.
    ///
    /// Unless it is 1, and if the frames are whole loops, physics is run in first so that the end joins the start.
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

    /// Sets the quality of video, from 1 to 100; the default is 80. It also makes an animated WebP lossy, which needs
    /// the feature `encoders`. Stills and numbered pictures take theirs from their [`StillFormat`].
    pub fn with_quality(self, quality: u8) -> Self {
        Self { quality: Some(quality.clamp(1, 100)), ..self }
    }

    /// Sets the most colours that a GIF shows, from 2 to 256. Clear counts as one, if any pixel is.
    pub fn with_colors(self, colors: u16) -> Self {
        Self { colors: Some(colors.clamp(2, 256)), ..self }
    }

    /// Sets the bounds on the canvas, the length, the number of frames, the memory and the work.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, cpu_painters: Vec::new(), ..self }
    }

    /// Charges all its work to a budget that others share, where each call would have its own.
    pub fn with_work_budget(self, budget: WorkBudget) -> Self {
        Self { work_budget: Some(budget), ..self }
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
    /// the palette, and both passes count. A still PSD counts its layers.
    pub fn with_progress(self, report: impl FnMut(usize, usize) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Calls `warn` with a sentence about a result that may surprise, such as a loop that does not join up.
    pub fn on_warning(self, warn: impl Fn(&str) + 'a) -> Self {
        Self { warn: Box::new(warn), ..self }
    }

    /// Paints with a function of your own, such as one that calls the GPU painter. It is called on this
    /// thread, in the order of the frames.
    pub fn with_painter(self, paint: impl FnMut(&DrawList) -> Result<Canvas> + 'a) -> Self {
        Self { painter: Some(Box::new(paint)), ..self }
    }

    /// The bounds for one call.
    pub(crate) fn meter(&self) -> Meter {
        let budget = self.work_budget.clone().unwrap_or_else(|| WorkBudget::new(&self.limits));
        Meter { limits: self.limits.clone(), budget, cancel: self.cancel.clone() }
    }

    /// How long the export is asked to be.
    pub(crate) fn seconds(&self, clip: &impl Clip) -> f64 {
        self.duration.unwrap_or_else(|| clip.duration())
    }

    /// Warns of a quality or a number of colours that `format` has no use for. `None` stands for stills.
    pub(crate) fn warn_of_idle_settings(&self, format: Option<AnimationFormat>) {
        use AnimationFormat::{Apng, Gif};
        if self.quality.is_some() && matches!(format, None | Some(Gif | Apng)) {
            (self.warn)("`with_quality` does nothing here: it is for video and animated WebP");
        }
        if self.colors.is_some() && format != Some(Gif) {
            (self.warn)("`with_colors` does nothing here: it is for GIF");
        }
    }

    pub(crate) fn timing(&self, clip: &impl Clip, format: Option<AnimationFormat>) -> Result<Timing> {
        let seconds = self.seconds(clip);
        self.limits.check_seconds(seconds)?;
        let fastest = format.map_or(f64::INFINITY, AnimationFormat::fastest_fps);
        let timing = Timing::new(seconds, if self.fps > fastest { fastest } else { self.fps }, self.plays)?;
        self.limits.check_count("frames", timing.frames())?;
        Ok(timing)
    }

    /// The clip at the first frame that is written.
    pub(crate) fn playback<C: Clip>(
        &self,
        clip: &C,
        timing: Timing,
        meter: &Meter,
    ) -> Result<(Playback<C>, Settled)> {
        let mut playback = Playback::new(clip, self.start.unwrap_or(0.0), timing, meter)?;
        let settled = if self.plays == 1 { Settled::Yes } else { playback.settle()? };
        Ok((playback, settled))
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
