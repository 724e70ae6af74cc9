//! Painting jobs and writing their files, going on past those that fail.

mod sheets;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;
use marionet::export::{AnimationFormat, Export, FramePattern, WorkBudget};
use marionet::tools::AtlasOptions;
use marionet::{CancelToken, Error, ErrorKind, OutputFiles, Result, Scene, StillFormat, View};
use rayon::prelude::*;

use super::idle_options::{self, Seen};
use super::options::{PictureArgs, Show};
use super::output::{Axes, Kind, Output};
use super::painter::Painter;
use super::subject::{Canvas, Job, Subject};
use crate::console::{self, Failure, Outcome};
use crate::context::{Context, cancel_on_interrupt};
use crate::pack::SheetArgs;

pub(super) struct Renderer<'a> {
    args: &'a PictureArgs,
    context: &'a Context,
    output: Output,
    /// If the output is a sprite sheet.
    sheet: Option<AtlasOptions>,
    painter: Painter,
    cancel: CancelToken,
    bar: ProgressBar,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    taken: HashSet<PathBuf>,
    /// Results that would replace a file. That may yet turn out to be a later job's input, so they wait.
    replacements: Vec<Written>,
    /// Each is given once, however many outfits it holds for.
    warnings: HashSet<String>,
    seen: Seen,
    written: usize,
    failed: usize,
}

struct Written {
    files: OutputFiles,
    report: String,
}

/// The input that some jobs belong to.
struct Source<'a> {
    path: &'a str,
    /// What stands for `{name}`.
    label: &'a str,
    has_many_jobs: bool,
    /// For all its animations and outfits together.
    budget: WorkBudget,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(
        args: &'a PictureArgs,
        sheet: &SheetArgs,
        output: Output,
        context: &'a Context,
    ) -> Outcome<Self> {
        if args.show.contains(&Show::Overdraw) && args.show.iter().any(|&show| show != Show::Overdraw) {
            return Err(Failure::WrongCall("--show overdraw cannot be combined with another view".into()));
        }
        if args.show.contains(&Show::Overdraw) && output.kind.still_format() == Some(StillFormat::Psd) {
            return Err(Failure::WrongCall("--show overdraw has no layers; write a .png".into()));
        }
        idle_options::of_output(args, output.kind).for_each(console::warn);
        idle_options::of_sheet(sheet, output.kind).inspect(|warning| console::warn(warning));
        let sheet = (output.kind == Kind::Sheet)
            .then(|| sheet.options(&output.template, args.quality))
            .transpose()?;
        if let (Kind::Animation(format), Some(fps)) = (output.kind, args.fps) {
            idle_options::of_rate(format, fps).inspect(|warning| console::warn(warning));
        }
        context.limits().check_seconds(args.time.unwrap_or(0.0))?;
        if output.is_many {
            try_encoder(output.kind)?;
        }
        let painter = Painter::new(args, context.limits())?;
        let bar = context.progress(if output.moves() { "frames" } else { "pictures" }, 0);
        Ok(Self {
            args,
            context,
            output,
            sheet,
            painter,
            cancel: cancel_on_interrupt(),
            bar,
            tally: Mutex::default(),
        })
    }

    pub(super) fn moves(&self) -> bool {
        self.output.moves()
    }

    pub(super) fn makes_sheets(&self) -> bool {
        self.sheet.is_some()
    }

    /// Stills are made side by side. An animation takes all threads for its own frames.
    pub(super) fn for_each<T: Sync>(&self, items: &[T], work: impl Fn(&T) + Sync) {
        let work = |item: &T| {
            if !self.cancel.is_cancelled() {
                work(item);
            }
        };
        if self.moves() { items.iter().for_each(work) } else { items.par_iter().for_each(work) }
    }

    /// Renders the jobs of the input at `path`, whose `{name}` is `label`.
    pub(super) fn render_all(&self, path: &str, label: &str, jobs: &[Job<'_>]) {
        let limits = self.context.limits();
        let source = Source { path, label, has_many_jobs: jobs.len() > 1, budget: WorkBudget::new(limits) };
        if let Some(options) = &self.sheet {
            return self.render_sheets(jobs, &source, options);
        }
        self.bar.inc_length(jobs.len() as u64);
        // Stills that would not fit in memory side by side wait for a turn alone.
        let threads = if self.moves() { 1 } else { rayon::current_num_threads().min(jobs.len()) };
        let share = if threads > 1 { limits.memory_bytes / threads as u64 } else { u64::MAX };
        let unfinished = Mutex::new(Vec::new());
        let waiting = || unfinished.lock().unwrap_or_else(PoisonError::into_inner);
        self.for_each(&jobs.iter().collect::<Vec<_>>(), |&job| {
            // After one large picture, the rest are likely to be large too.
            let side_by_side = waiting().is_empty();
            if !(side_by_side && self.attempt(job, &source, share)) {
                waiting().push(job);
            }
        });
        let mut unfinished = std::mem::take(&mut *waiting());
        unfinished.retain(|job| !self.cancel.is_cancelled() && !self.attempt(job, &source, u64::MAX));
        if !unfinished.is_empty() {
            let cause = format!(
                "{} of its files are not written, as together they take more work than the limit `memory_bytes` allows",
                unfinished.len()
            );
            self.tally().failed += unfinished.len() - 1;
            self.fail(&Error::new(ErrorKind::LimitExceeded, cause).in_file(path));
        }
    }

    /// False, with nothing done, if the budget is spent or the picture takes more than `most_bytes`.
    fn attempt(&self, job: &Job<'_>, source: &Source<'_>, most_bytes: u64) -> bool {
        if source.budget.is_spent() {
            return false;
        }
        let path = self.path_of(job, source);
        let written = match self.compose(job, source) {
            Ok((_, export, _)) if export.bytes_for_a_frame() > most_bytes => return false,
            composed => {
                composed.and_then(|(subject, export, view)| self.write(subject, export, &view, &path))
            }
        };
        match written {
            Ok(written) if written.files.replaces_a_file() => self.tally().replacements.push(written),
            Ok(written) => self.commit(written),
            Err(error) if source.has_many_jobs => {
                self.fail(&error.with_help(format!("{} is not written", path.display())));
            }
            Err(error) => self.fail(&error),
        }
        self.bar.inc(1);
        true
    }

    pub(super) fn warn(&self, text: &str) {
        if self.tally().warnings.insert(text.into()) {
            self.bar.suspend(|| console::warn(text));
        }
    }

    pub(super) fn fail(&self, error: &Error) {
        if error.kind() != ErrorKind::Cancelled {
            self.tally().failed += 1;
            self.bar.suspend(|| console::error(error));
        }
    }

    pub(super) fn finish(self) -> Outcome {
        self.bar.finish_and_clear();
        let replacements = std::mem::take(&mut self.tally().replacements);
        for written in replacements {
            self.cancel.check()?;
            self.commit(written);
        }
        self.cancel.check()?;
        let Tally { written, failed, seen, .. } = *self.tally();
        if written > 0 {
            idle_options::of_subjects(self.args, self.output.kind, seen).for_each(console::warn);
        }
        match failed {
            0 => Ok(()),
            1 if written == 0 => Err(Failure::AlreadyReported),
            _ => Err(Error::invalid_argument(format!("{failed} failed, and {written} were written")).into()),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path_of(&self, job: &Job<'_>, source: &Source<'_>) -> PathBuf {
        self.output.path(Axes { input: source.label, animation: &job.animation, outfit: &job.outfit })
    }

    fn subject_of(&self, job: &Job<'_>) -> Result<Subject> {
        Ok(Subject { show: self.args.show.clone(), ..(job.make)()? })
    }

    /// Remembers which options the subject has a use for.
    fn note(&self, subject: &Subject) {
        let (motion, bones) = (subject.moves(), subject.has_skeleton());
        let seen = &mut self.tally().seen;
        *seen = Seen { motion: motion | seen.motion, bones: bones | seen.bones };
    }

    fn claim(&self, path: &Path) -> Result<()> {
        if self.tally().taken.insert(path.to_owned()) {
            return Ok(());
        }
        Err(Error::invalid_argument("two results have this name").in_file(path.display().to_string()))
    }

    /// Makes the job's subject, and chooses its moment and its view.
    fn compose<'s>(&'s self, job: &Job<'_>, source: &'s Source<'_>) -> Result<(Subject, Export<'s>, View)> {
        let in_source = |error: Error| error.in_file(source.path);
        let (mut subject, mut export) = (self.subject_of(job)?, self.export(source));
        if !self.moves()
            && self.args.time.is_none()
            && let Some((time, choice)) = subject.find_moment(&export).map_err(in_source)?
        {
            self.warn(&format!("{}: {choice}", source.path));
            export = export.with_start(time);
        }
        let view = self.view(std::slice::from_mut(&mut subject), &export).map_err(in_source)?;
        Ok((subject, export.with_view(view), view))
    }

    /// One view for a scene, or for one or more animations of a skeleton.
    fn view(&self, subjects: &mut [Subject], export: &Export<'_>) -> Result<View> {
        let view = match &subjects[0].canvas {
            &Canvas::Own(view) => self.args.framing().resize(&mut subjects[0].scene, view),
            Canvas::Round(_, framing) => {
                export.frame_all(subjects.iter().map(|subject| &subject.scene), framing)
            }
        }?;
        let view = self.args.background.map_or(view, |color| view.with_background(color.premultiplied()));
        let too_large = |error: Error| error.with_help("choose a smaller --size or --scale");
        self.context.limits().check_canvas(view.pixel_size().x, view.pixel_size().y).map_err(too_large)?;
        Ok(view)
    }

    /// Everything but the view.
    fn export<'s>(&'s self, source: &'s Source<'_>) -> Export<'s> {
        let (args, limits) = (self.args, self.context.limits());
        let mut export = Export::new(View::default())
            .with_start(args.time.unwrap_or(0.0))
            .with_plays(args.plays.unwrap_or(0))
            .with_supersampling(args.supersample.unwrap_or(1))
            .with_limits(limits.clone())
            .with_work_budget(source.budget.clone())
            .with_cancel(self.cancel.clone())
            .on_warning(|warning| self.warn(&format!("{}: {warning}", source.path)))
            .with_progress(|done, total| {
                // Otherwise the bar is counting pictures.
                if self.moves() || !self.output.is_many {
                    self.bar.set_length(total as u64);
                    self.bar.set_position(done as u64);
                }
            });
        if let Some(fps) = args.fps {
            // The canvas must be measured on the frames that are written.
            export = export.with_fps(match self.output.kind {
                Kind::Animation(format) => fps.min(format.fastest_fps()),
                _ => fps,
            });
        }
        if let Some(quality) = args.quality.filter(|_| self.output.kind.can_be_lossy_animation()) {
            export = export.with_quality(quality);
        }
        if let Some(colors) =
            args.colors.filter(|_| self.output.kind == Kind::Animation(AnimationFormat::Gif))
        {
            export = export.with_colors(colors);
        }
        if let Some(seconds) = if self.moves() { args.duration } else { Some(0.0) } {
            export = export.with_duration(seconds);
        }
        self.painter.attach(export, limits)
    }

    fn write(
        &self,
        mut subject: Subject,
        mut export: Export<'_>,
        view: &View,
        path: &Path,
    ) -> Result<Written> {
        let in_output = |error: Error| error.in_file(path.display().to_string());
        self.note(&subject);
        self.claim(path)?;
        let files = self.context.outputs();
        match self.output.kind {
            Kind::Still(format) => {
                files.write(path, &export.encode_still(&mut subject, format).map_err(in_output)?)
            }
            Kind::Animation(format) => export.save_among(&subject, path, Some(format), &files),
            Kind::Sequence(format) => {
                export.with_frame_format(format).save_among(&subject, path, None, &files)
            }
            Kind::Sheet => unreachable!("`render_sheets` writes those"),
        }?;
        let count = files.paths().len();
        if let Some(stale) = FramePattern::find(path).map(|pattern| pattern.path_of(count))
            && stale.exists()
        {
            self.warn(&format!("{} and any later frames are left from an earlier export", stale.display()));
        }
        let (count, mut size) =
            (if count > 1 { format!(", {count} frames") } else { String::new() }, view.pixel_size());
        if self.output.kind == Kind::Animation(AnimationFormat::Mp4) {
            size += size % 2;
        }
        Ok(Written { files, report: format!("wrote {} ({}×{}{count})", path.display(), size.x, size.y) })
    }

    fn commit(&self, Written { files, report }: Written) {
        let is_stream = files.paths().iter().any(|path| path.exists() && !path.is_file());
        if let Err(error) = files.commit() {
            return self.fail(&error);
        }
        self.tally().written += 1;
        if !is_stream {
            // The files are the result, so the work goes on if nobody reads the list of them.
            let _ = self.bar.suspend(|| console::print(&report));
        }
    }
}

/// Encodes a speck, so that a missing ffmpeg is reported once, and not for each of many files.
fn try_encoder(kind: Kind) -> Result<()> {
    match kind {
        Kind::Animation(format) if kind.is_video() => Export::new(View::new(16, 16))
            .with_cancel(cancel_on_interrupt())
            .encode(&Scene::new(), format)
            .map(drop),
        _ => Ok(()),
    }
}
