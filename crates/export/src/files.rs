//! From a clip to pictures, bytes and files.

use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::Path;

use marionet_codec::{
    AnimationEncoder, AnimationFormat, AnimationOptions, OutputFiles, Save, StillFormat, Timing,
    write_streamed,
};
use marionet_core::{Budget, Error, Image, Result};

use crate::budget::{EncodingCost, STEPS_FOR_A_FILE};
use crate::clip::Clip;
use crate::export::Export;
use crate::layers::DOCUMENT_COPIES;
use crate::painting::map_all;
use crate::playback::{Meter, Playback};
use crate::sequence::FramePattern;
use crate::settling::Settled;

/// The frame before, and the changed area of it and the next.
const ENCODER_COPIES: u64 = 3;

impl Export<'_> {
    /// The clip's present moment, or that of [`with_start`](Self::with_start), as one picture with straight alpha.
    pub fn picture(&mut self, clip: &mut impl Clip) -> Result<Image> {
        self.paint_one(clip, 0, &self.meter())
    }

    /// The bytes of a file that holds the [`picture`](Self::picture). A PSD also has a layer for each slot and sprite
    /// that shows.
    pub fn encode_still(&mut self, clip: &mut impl Clip, format: StillFormat) -> Result<Vec<u8>> {
        let (meter, cost) = (self.meter(), EncodingCost::of(format));
        self.warn_of_idle_settings(None);
        if format == StillFormat::Psd {
            self.plan_batches(1, cost.any_pixel, DOCUMENT_COPIES, &meter)?;
            meter.charge("writing it", STEPS_FOR_A_FILE)?;
            let mut moved = self.clone_at_start(clip, &meter)?;
            return self.encode_layers(moved.as_mut().unwrap_or(clip), true, &meter);
        }
        let picture = self.paint_one(clip, cost.any_pixel, &meter)?;
        meter.charge("encoding it", STEPS_FOR_A_FILE + cost.of_new_pixels(None, &picture))?;
        picture.encode(format)
    }

    /// Writes [an animation file](AnimationFormat::from_path), or one picture for each frame if the name holds a
    /// number pattern, as `frames/%04d.png` does. Numbers start at 0. On failure nothing is left or replaced.
    pub fn save(&mut self, clip: &impl Clip, path: impl AsRef<Path>) -> Result<()> {
        let outputs = OutputFiles::default();
        self.save_among(clip, path, None, &outputs)?;
        outputs.commit()
    }

    /// As [`save`](Self::save), but the files appear when `outputs` is committed. `format` overrides the
    /// extension of a name that has no number pattern.
    pub fn save_among(
        &mut self,
        clip: &impl Clip,
        path: impl AsRef<Path>,
        format: Option<AnimationFormat>,
        outputs: &OutputFiles,
    ) -> Result<()> {
        let path = path.as_ref();
        match (FramePattern::find(path), format.or_else(|| AnimationFormat::from_path(path))) {
            (Some(pattern), _) => {
                let format = self.frame_format.map_or_else(|| StillFormat::from_path(path), Ok)?;
                self.write_sequence(clip, &pattern, format, outputs)
            }
            (None, Some(format)) => write_streamed(outputs, path, |file| self.write(clip, format, file)),
            (None, None) => {
                Err(Error::invalid_argument("the name does not say which kind of animation to write")
                    .with_help("end it in .gif, .webp, .apng, .mp4, .webm or .mov, or number the frames as in frames/%04d.png"))
            }
        }
        .map_err(|error| error.in_file(path.display().to_string()))
    }

    /// The bytes of an animation file.
    pub fn encode(&mut self, clip: &impl Clip, format: AnimationFormat) -> Result<Vec<u8>> {
        let mut file =
            FileInMemory { bytes: Cursor::default(), budget: Budget::new(&self.limits), refusal: None };
        let outcome = self.write(clip, format, &mut file).map(drop);
        file.refusal.map_or(outcome, Err).map(|()| file.bytes.into_inner())
    }

    /// Writes an animation file to `output` as it is made, or a video once it is whole, and hands `output` back.
    pub fn write<W: Write + Seek>(
        &mut self,
        clip: &impl Clip,
        format: AnimationFormat,
        output: W,
    ) -> Result<W> {
        let (timing, meter) = (self.timing(clip, Some(format))?, self.meter());
        let cost = EncodingCost::of_animation(format);
        self.warn_of_idle_settings(Some(format));
        let most = self.plan_batches(timing.frames(), cost.any_pixel, ENCODER_COPIES, &meter)?;
        meter.charge("writing it", STEPS_FOR_A_FILE)?;
        let playback = self.first_frame(clip, timing, &meter)?;
        let options =
            AnimationOptions { quality: self.quality, colors: self.colors, cancel: self.cancel.clone() };
        let mut encoder = AnimationEncoder::new(output, format, self.view.pixel_size(), timing, options)?;
        let surveyed = if encoder.needs_survey() { timing.frames() } else { 0 };
        if surveyed > 0 {
            self.play(playback.clone(), most, [0, surveyed], &meter, |_, frames| {
                encoder.survey(&frames);
                Ok(())
            })?;
        }
        let mut last = None;
        self.play(playback, most, [surveyed, 0], &meter, |_, frames| {
            let befores = std::iter::once(last.as_ref()).chain(frames.iter().map(Some));
            let steps = befores.zip(&frames).map(|(before, frame)| cost.of_new_pixels(before, frame)).sum();
            meter.charge("encoding its frames", steps)?;
            last = frames.last().cloned();
            encoder.push(frames)
        })?;
        encoder.finish()
    }

    fn write_sequence(
        &mut self,
        clip: &impl Clip,
        pattern: &FramePattern<'_>,
        format: StillFormat,
        outputs: &OutputFiles,
    ) -> Result<()> {
        let (timing, meter, cost) = (self.timing(clip, None)?, self.meter(), EncodingCost::of(format));
        self.warn_of_idle_settings(None);
        let copies = if format == StillFormat::Psd { DOCUMENT_COPIES } else { 0 };
        let most = self.plan_batches(timing.frames(), cost.any_pixel, copies, &meter)?;
        meter.charge("writing its frames", STEPS_FOR_A_FILE.saturating_mul(timing.frames() as u64))?;
        let playback = self.first_frame(clip, timing, &meter)?;
        if format == StillFormat::Psd {
            let (mut frames, mut done) = (playback.frames()?, 0);
            while let Some(clip) = frames.next_frame()? {
                outputs.write(pattern.path_of(done), &self.encode_layers(clip, false, &meter)?)?;
                done += 1;
                (self.progress)(done, timing.frames());
            }
            return Ok(());
        }
        self.play(playback, most, [0, 0], &meter, |first, frames| {
            let write = |(number, frame): (usize, Image)| {
                meter.charge("encoding its frames", cost.of_new_pixels(None, &frame))?;
                outputs.write(pattern.path_of(number), &frame.encode(format)?)
            };
            map_all((first..).zip(frames).collect(), write).map(drop)
        })
    }

    fn paint_one(&mut self, clip: &mut impl Clip, encoding: u64, meter: &Meter) -> Result<Image> {
        self.plan_batches(1, encoding, 0, meter)?;
        let list = self.clone_at_start(clip, meter)?.as_mut().unwrap_or(clip).draw(&self.view);
        Ok(self.paint(vec![list], meter)?.remove(0))
    }

    /// The clip at the moment of a still, or `None` if that is its present one. Drawing it is paid for.
    fn clone_at_start<C: Clip>(&self, clip: &mut C, meter: &Meter) -> Result<Option<C>> {
        let Some(start) = self.start else {
            meter.charge("drawing it", clip.as_scene().map_or(0, |scene| scene.work(0.0)))?;
            return Ok(None);
        };
        Ok(Some(Playback::new(clip, start, Timing::new(0.0, 30.0, 1)?, meter)?.clip))
    }

    pub(crate) fn first_frame<C: Clip>(
        &self,
        clip: &C,
        timing: Timing,
        meter: &Meter,
    ) -> Result<Playback<C>> {
        let (playback, settled) = self.playback(clip, timing, meter)?;
        if settled == Settled::Never {
            (self.warn)(
                "its physics never settles, so it jumps where it repeats; add damping, or play it only once",
            );
        }
        Ok(playback)
    }

    /// Hands `take` each batch of at most `most` frames, and the number of its first. Other passes have `before`
    /// and `after` frames, for the progress report.
    pub(crate) fn play(
        &mut self,
        playback: Playback<impl Clip>,
        most: usize,
        [before, after]: [usize; 2],
        meter: &Meter,
        mut take: impl FnMut(usize, Vec<Image>) -> Result<()>,
    ) -> Result<()> {
        let total = playback.timing.frames();
        let (mut frames, mut done) = (playback.frames()?, 0);
        while done < total {
            let (first, pictures) = (done, self.paint_next(&mut frames, most, meter)?);
            done += pictures.len();
            take(first, pictures)?;
            (self.progress)(before + done, before + total + after);
        }
        self.cancel.check()
    }
}

/// A file that may not outgrow a budget.
struct FileInMemory {
    bytes: Cursor<Vec<u8>>,
    budget: Budget,
    refusal: Option<Error>,
}

impl Write for FileInMemory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(refusal) = self.budget.charge("the file", bytes.len() as u64) {
            self.refusal = Some(refusal);
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for FileInMemory {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
