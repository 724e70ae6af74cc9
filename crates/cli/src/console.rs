//! What the user reads: results on standard output, and everything else on standard error.

use std::borrow::Cow;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};
use marionet::{Error, ErrorKind, Remedy};

/// What a command returns.
pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Why a command stopped, which decides the exit status.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Bad input or failed work.
    Work(Error),
    /// Options that do not go together.
    WrongCall(String),
    /// Some of the work failed, and each failure has been printed.
    AlreadyReported,
    /// Whoever read our output has had enough, as `head` does.
    OutputClosed,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Work(error)
    }
}

impl Failure {
    pub(crate) fn report(&self) -> ExitCode {
        match self {
            Self::Work(cause) => error(cause),
            Self::WrongCall(cause) => labelled("error", AnsiColor::Red, cause),
            Self::AlreadyReported | Self::OutputClosed => {}
        }
        ExitCode::from(match self {
            Self::OutputClosed => 0,
            Self::WrongCall(_) => 2,
            Self::Work(cause) if cause.kind() == ErrorKind::Cancelled => 130,
            Self::Work(_) | Self::AlreadyReported => 1,
        })
    }
}

/// Prints a result and a line end. Unlike `println!`, this does not panic on a closed pipe or a full disk.
pub(crate) fn print(text: &str) -> Outcome {
    let (mut output, text) = (io::stdout().lock(), escaped(text, &['\n', '\t']));
    writeln!(output, "{text}").and_then(|()| output.flush()).map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Error::io("standard output", &cause).into(),
    })
}

pub(crate) fn error(error: &Error) {
    let told: Vec<&str> =
        [error.file(), error.place(), Some(error.message())].into_iter().flatten().collect();
    labelled("error", AnsiColor::Red, &escaped(&told.join(": "), &[]));
    if let Some(help) = error.help() {
        labelled(" help", AnsiColor::Cyan, &escaped(help, &[]));
    }
    if let Some(option) = option_that_helps(error) {
        labelled(" help", AnsiColor::Cyan, option);
    }
}

pub(crate) fn warn(text: &str) {
    labelled("warning", AnsiColor::Yellow, &escaped(text, &[]));
}

/// The library cannot know our flags.
fn option_that_helps(error: &Error) -> Option<&'static str> {
    Some(match error.remedy()? {
        Remedy::RaiseLimit => "--limit NAME=VALUE raises a limit",
        Remedy::NameAtlas => "use --atlas FILE, or \"atlas\" in a scene file",
        Remedy::AllowMissing => "use --allow-missing, or \"allow_missing\" in a scene file",
        Remedy::TrustPagePaths => "use --trust-page-paths",
        Remedy::Overwrite => "--overwrite replaces it",
        _ => return None,
    })
}

fn labelled(label: &str, color: AnsiColor, text: &str) {
    use io::IsTerminal;
    let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let style = if colored { color.on_default().bold() } else { Style::new() };
    let text = escaped(text, &['\n']);
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{style}{label}{style:#}: {text}");
}

/// Names come from files, and must not be able to drive the terminal or to forge a line. Control characters
/// other than `kept` are written as JSON writes them, so that JSON stays valid and loses nothing.
pub(crate) fn escaped<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let is_unsafe = |character: char| character.is_control() && !kept.contains(&character);
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let shown = |character: char| match is_unsafe(character) {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.to_string(),
    };
    text.chars().map(shown).collect()
}

/// Ends the program as `clap` would. Its complaint may repeat a file name that a shell's `*` brought in.
pub(crate) fn refuse_arguments(refusal: &clap::Error) -> ! {
    let is_unsafe = |word: std::ffi::OsString| word.to_string_lossy().contains(char::is_control);
    if !refusal.use_stderr() || !std::env::args_os().any(is_unsafe) {
        refusal.exit();
    }
    let _ = write!(io::stderr(), "{}", escaped(&refusal.render().to_string(), &['\n']));
    std::process::exit(refusal.exit_code())
}
