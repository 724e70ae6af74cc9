//! Painting jobs and writing their files, going on past those that fail.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;
use marionet::export::{Export, FramePattern};
use marionet::internal::codec::PendingFile;
use marionet::{CancelToken, Error, ErrorKind, Result, Save, View};
use rayon::prelude::*;

use super::canvas;
use super::options::{PictureArgs, Show};
use super::output::{Axes, Kind, Output};
use super::painter::Painter;
use super::subject::Job;
use crate::console::{self, Failure, Outcome};
use crate::context::{Context, cancel_on_interrupt};

pub(super) struct Renderer<'a> {
    args: &'a PictureArgs,
    context: &'a Context,
    output: Output,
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
    written: usize,
    failed: usize,
}

struct Written {
    files: Vec<PendingFile>,
    report: String,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(args: &'a PictureArgs, output: Output, context: &'a Context) -> Outcome<Self> {
        if args.show.contains(&Show::Overdraw) && args.show.iter().any(|&show| show != Show::Overdraw) {
            return Err(Failure::WrongCall("--show overdraw cannot be combined with another view".into()));
        }
        match (output.kind, args.fps) {
            (Kind::Animation(format), Some(fps)) if fps > format.fastest_fps() => console::warn(&format!(
                "a GIF cannot play more than {} frames a second, so it gets that many; .webp and .apng can",
                format.fastest_fps()
            )),
            (Kind::Still(_), fps) if fps.is_some() || args.duration.is_some() => {
                console::warn(
                    "--fps and --duration do nothing for a still; write .gif, .webp, .apng or frames/%04d.png",
                );
            }
            _ => {}
        }
        context.limits().check_seconds(args.time)?;
        let painter = Painter::new(args, context.limits())?;
        let bar = context.progress(if output.moves() { "frames" } else { "pictures" }, 0);
        Ok(Self {
            args,
            context,
            output,
            painter,
            cancel: cancel_on_interrupt(),
            bar,
            tally: Mutex::default(),
        })
    }

    pub(super) fn moves(&self) -> bool {
        self.output.moves()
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

    /// Renders the jobs of the input at `source`, whose `{name}` is `label`.
    pub(super) fn render_all(&self, source: &str, label: &str, jobs: &[Job<'_>]) {
        self.bar.inc_length(jobs.len() as u64);
        self.for_each(jobs, |job| {
            let path =
                self.output.path(Axes { input: label, animation: &job.animation, outfit: &job.outfit });
            match self.render(job, &path, source) {
                Ok(written) if written.files.iter().any(|file| file.target().exists()) => {
                    self.tally().replacements.push(written);
                }
                Ok(written) => self.commit(written),
                Err(error) if jobs.len() > 1 => {
                    self.fail(&error.with_help(format!("{} is not written", path.display())))
                }
                Err(error) => self.fail(&error),
            }
            self.bar.inc(1);
        });
    }

    pub(super) fn warn(&self, text: &str) {
        self.bar.suspend(|| console::warn(text));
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
        let Tally { written, failed, .. } = *self.tally();
        match failed {
            0 => Ok(()),
            1 if written == 0 => Err(Failure::AlreadyReported),
            _ => Err(Error::invalid_argument(format!("{failed} failed, and {written} were written")).into()),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn render(&self, job: &Job<'_>, path: &Path, source: &str) -> Result<Written> {
        let in_output = |error: Error| error.in_file(path.display().to_string());
        let mut subject = (job.make)()?;
        subject.show.clone_from(&self.args.show);
        self.context.keep_inputs(path)?;
        if !self.tally().taken.insert(path.to_owned()) {
            return Err(in_output(Error::invalid_argument("two results have this name")));
        }
        let export = self.export();
        let view = canvas::frame(&mut subject, self.args, &export).map_err(|error| error.in_file(source))?;
        let size = view.pixel_size();
        let too_large = |error: Error| error.in_file(source).with_help("choose a smaller --size or --scale");
        self.context.limits().check_canvas(size.x, size.y).map_err(too_large)?;
        let mut export = export.with_view(view);
        let files = match self.output.kind {
            Kind::Still(format) => {
                let bytes =
                    export.picture(&mut subject).and_then(|image| image.encode(format)).map_err(in_output)?;
                vec![PendingFile::write(path, &bytes)?]
            }
            Kind::Animation(format) => export.save_pending(&subject, path, Some(format))?,
            Kind::Sequence(format) => export.with_frame_format(format).save_pending(&subject, path, None)?,
        };
        if let Some(stale) = FramePattern::find(path).map(|pattern| pattern.path_of(files.len()))
            && stale.exists()
        {
            self.warn(&format!("{} and any later frames are left from an earlier export", stale.display()));
        }
        let count = if files.len() > 1 { format!(", {} frames", files.len()) } else { String::new() };
        Ok(Written { files, report: format!("wrote {} ({}×{}{count})", path.display(), size.x, size.y) })
    }

    /// Everything but the view.
    fn export(&self) -> Export<'_> {
        let (args, limits) = (self.args, self.context.limits());
        let mut export = Export::new(View::default())
            .with_plays(args.plays)
            .with_supersampling(args.supersample)
            .with_limits(limits.clone())
            .with_cancel(self.cancel.clone())
            .with_progress(|done, total| {
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
            });
        if let Some(fps) = args.fps {
            export = export.with_fps(fps);
        }
        if let Some(seconds) = if self.moves() { args.duration } else { Some(0.0) } {
            export = export.with_duration(seconds);
        }
        self.painter.attach(export, limits)
    }

    fn commit(&self, Written { files, report }: Written) {
        let is_stream = files.iter().any(|file| file.target().exists() && !file.target().is_file());
        let allowed = files.iter().try_for_each(|file| self.context.keep_inputs(file.target()));
        if let Err(error) = allowed.and_then(|()| files.into_iter().try_for_each(PendingFile::commit)) {
            return self.fail(&error);
        }
        self.tally().written += 1;
        if !is_stream {
            // The files are the result, so the work goes on if nobody reads the list of them.
            let _ = self.bar.suspend(|| console::print(&report));
        }
    }
}
