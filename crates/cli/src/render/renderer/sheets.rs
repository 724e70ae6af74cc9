//! Jobs whose files would share a name become the clips of one sprite sheet.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use marionet::tools::{self, AtlasOptions, Report, pack_animations};
use marionet::{Error, ErrorKind, Result};

use super::{Renderer, Source};
use crate::console;
use crate::render::subject::Job;

impl Renderer<'_> {
    pub(super) fn render_sheets(&self, jobs: &[Job<'_>], source: &Source<'_>, options: &AtlasOptions) {
        let mut sheets = BTreeMap::<PathBuf, Vec<&Job<'_>>>::new();
        jobs.iter().for_each(|job| sheets.entry(self.path_of(job, source)).or_default().push(job));
        for (path, jobs) in sheets.iter().take_while(|_| !self.cancel.is_cancelled()) {
            match self.write_sheet(jobs, source, path, options) {
                Ok(report) => {
                    report.warnings.iter().for_each(|warning| self.warn(warning));
                    self.tally().written += 1;
                    // The files are the result, so the work goes on if nobody reads the list of them.
                    let _ = self.bar.suspend(|| console::print(&crate::pack::summary(&report)));
                }
                Err(error) if error.kind() == ErrorKind::LimitExceeded => {
                    self.fail(&error.with_help("a smaller --scale or a lower --fps makes a smaller sheet"));
                }
                Err(error) => self.fail(&error),
            }
        }
    }

    fn write_sheet(
        &self,
        jobs: &[&Job<'_>],
        source: &Source<'_>,
        path: &Path,
        options: &AtlasOptions,
    ) -> Result<Report> {
        let (mut names, mut subjects, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
        for job in jobs {
            let subject = self.subject_of(job)?;
            let name = subject.animation_name().unwrap_or(&job.animation).to_owned();
            if taken.insert(name.clone()) {
                self.note(&subject);
                names.push(name);
                subjects.push(subject);
            }
        }
        self.claim(path)?;
        let export = self.export(source);
        let view = self.view(&mut subjects, &export).map_err(|error: Error| error.in_file(source.path))?;
        let job = tools::Job::new().with_cancel(self.cancel.clone()).with_progress(|done, total| {
            self.bar.set_message("parts of pages");
            self.bar.set_length(total as u64);
            self.bar.set_position(done as u64);
        });
        self.bar.set_message("frames");
        let clips = names.iter().map(String::as_str).zip(&subjects);
        pack_animations(&self.context.assets(), clips, export.with_view(view), path, options, &job)
    }
}
