//! What commands that work on many files share: a progress bar, Ctrl-C, and telling how it went.

use marionet::Result;
use marionet::tools::{Job, Report};

use crate::console::{self, Failure, Outcome};
use crate::context::{Context, cancel_on_interrupt};

/// `what` is the plural that the bar counts.
pub(crate) fn run<T>(
    context: &Context,
    what: &'static str,
    work: impl FnOnce(&Job<'_>) -> Result<T>,
) -> Result<T> {
    let bar = context.progress(what, 0);
    let advance = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(bar.position().max(done as u64));
    };
    let report = work(&Job::new().with_cancel(cancel_on_interrupt()).with_progress(advance));
    bar.finish_and_clear();
    report
}

/// Prints the warnings, the failures and, if anything was written, the summary.
pub(crate) fn finish(report: &Report, summary: &str) -> Outcome {
    report.warnings.iter().for_each(|warning| console::warn(warning));
    report.failures.iter().for_each(console::error);
    match report.failures.len() {
        0 => console::print(summary),
        _ if report.written.is_empty() => Err(Failure::AlreadyReported),
        // The failures set the exit status, even if nobody reads the summary.
        failed => {
            let _ = console::print(&format!("{summary}; {} failed", counted(failed, "file")));
            Err(Failure::AlreadyReported)
        }
    }
}

/// The files that were written, with commas between.
pub(crate) fn written(report: &Report) -> String {
    let files: Vec<_> = report.written.iter().map(|path| path.to_string_lossy()).collect();
    console::escaped(&files.join(", "), &[]).into()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
