//! What the user reads: results on standard output, and everything else on standard error.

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
    let mut output = io::stdout().lock();
    writeln!(output, "{text}").and_then(|()| output.flush()).map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Error::io("standard output", &cause).into(),
    })
}

pub(crate) fn error(error: &Error) {
    labelled("error", AnsiColor::Red, &error.to_string());
    if let Some(option) = option_that_helps(error) {
        labelled(" help", AnsiColor::Cyan, option);
    }
}

pub(crate) fn warn(text: &str) {
    labelled("warning", AnsiColor::Yellow, text);
}

/// The library cannot know our flags.
fn option_that_helps(error: &Error) -> Option<&'static str> {
    Some(match error.remedy()? {
        Remedy::RaiseLimit => "--limit NAME=VALUE raises a limit",
        Remedy::NameAtlas => "use --atlas FILE, or \"atlas\" in a scene file",
        Remedy::AllowMissing => "use --allow-missing, or \"allow_missing\" in a scene file",
        Remedy::TrustPagePaths => "use --trust-page-paths",
        _ => return None,
    })
}

fn labelled(label: &str, color: AnsiColor, text: &str) {
    use io::IsTerminal;
    let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let style = if colored { color.on_default().bold() } else { Style::new() };
    // Names come from files, and must not be able to drive the terminal.
    let text = text.replace(|character: char| character.is_control() && character != '\n', "\u{FFFD}");
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{style}{label}{style:#}: {text}");
}
