//! The one error type, which names the file, the place and the cause.

use std::fmt;

/// The result of any Marionet call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file that was named does not exist.
    NotFound,
    /// A file is damaged, cut short, or not what it was opened as.
    Malformed,
    /// A file is of a version or format that Marionet does not read.
    Unsupported,
    /// No frame, slot, bone, skin, attachment or animation has that name.
    UnknownName,
    /// One of the [`Limits`](crate::Limits), or a painter's budget, would be passed.
    LimitExceeded,
    /// A path leads out of the folder that the asset source is confined to.
    Forbidden,
    /// An argument makes no sense for this call.
    InvalidArgument,
    /// A handle's node has been removed.
    StaleHandle,
    /// The caller's [`CancelToken`](crate::CancelToken) stopped the work.
    Cancelled,
    /// The operating system could not read or write a file.
    Io,
    /// The GPU is missing, lost or out of memory.
    Device,
    /// A fault in Marionet itself.
    Internal,
    /// The asset source has not got a file or its pixels yet. A load that meets this goes on to ask for all
    /// else that it can tell it needs, so that a few tries are enough however many files there are.
    Pending,
}

impl ErrorKind {
    /// Whether the request is to blame, and not the machine or Marionet: a 4xx rather than a 5xx.
    pub fn is_bad_input(self) -> bool {
        !matches!(self, Self::Cancelled | Self::Io | Self::Device | Self::Internal | Self::Pending)
    }
}

/// The option that would get a call past its error, so that a program can name its own flag or setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Raise the limit that the message names.
    RaiseLimit,
    /// Say which atlas a skeleton uses.
    NameAtlas,
    /// Allow regions and pages to be missing.
    AllowMissing,
    /// Let an atlas name pages outside its own folder.
    TrustPagePaths,
    /// Let files that are there already be replaced.
    Overwrite,
}

/// Why a call failed. It prints as `file: place: cause`, with advice on a second line.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    place: Option<String>,
    cause: String,
    help: Option<String>,
    remedy: Option<Remedy>,
}

/// A list of all names stays readable up to this length.
const MOST_NAMES_LISTED: usize = 12;
const MOST_SUGGESTIONS: usize = 3;

impl Error {
    /// An error whose cause is a lower-case phrase without a full stop.
    #[cold]
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            place: None,
            cause: cause.into(),
            help: None,
            remedy: None,
        }))
    }

    /// A new error of the kind [`ErrorKind::Malformed`].
    pub fn malformed(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    /// A new error of the kind [`ErrorKind::Unsupported`].
    pub fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    /// A new error of the kind [`ErrorKind::InvalidArgument`].
    pub fn invalid_argument(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, cause)
    }

    /// There is no `what` (such as "slot") called `name`; the advice gives the nearest of `known`.
    pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let help = advice(what, name, known.into_iter().collect());
        Self::new(ErrorKind::UnknownName, format!("there is no {what} {name:?}")).with_help(help)
    }

    /// A failed read or write of `file`.
    pub fn io(file: impl Into<String>, cause: &std::io::Error) -> Self {
        match cause.kind() {
            std::io::ErrorKind::NotFound => Self::new(ErrorKind::NotFound, "no such file or folder"),
            std::io::ErrorKind::InvalidFilename => Self::invalid_argument(cause.to_string()),
            _ => Self::new(ErrorKind::Io, cause.to_string()),
        }
        .in_file(file)
    }

    /// Names the file, unless one is named already: the innermost file is the one at fault.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    /// Names the place in the file, such as `line 12`. Outer places go in front of inner ones.
    #[must_use]
    pub fn at(mut self, place: impl Into<String>) -> Self {
        let outer = place.into();
        self.0.place = Some(match self.0.place.take() {
            Some(inner) => format!("{outer}, {inner}"),
            None => outer,
        });
        self
    }

    /// Adds advice on what to do, after any that is there.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        let later = help.into();
        self.0.help = Some(match self.0.help.take() {
            Some(earlier) if earlier.ends_with(['?', '.']) => format!("{earlier} {later}"),
            Some(earlier) => format!("{earlier}; {later}"),
            None => later,
        });
        self
    }

    /// Says which option would get past it.
    #[must_use]
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// The option that would get past it, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Where in the file.
    pub fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// What is wrong, without file, place or advice.
    pub fn message(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

/// Advice that names those of `known` which `name` may be a slip for, if any.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let (alike, nearest) = nearest(name, &known.into_iter().collect::<Vec<_>>());
    alike.then(|| format!("did you mean {}?", quoted(&nearest, " or ")))
}

fn advice(what: &str, name: &str, mut known: Vec<&str>) -> String {
    known.sort_unstable();
    known.dedup();
    let (alike, nearest) = nearest(name, &known);
    match known.len() {
        0 => format!("there is no {what} to choose from"),
        _ if alike => format!("did you mean {}?", quoted(&nearest, " or ")),
        1..=MOST_NAMES_LISTED => format!("choose from {}", quoted(&known, ", ")),
        count => format!("the nearest of {count} are {}", quoted(&nearest, ", ")),
    }
}

/// The names most like `name`, best first, and whether they are close enough to be what was meant.
fn nearest<'a>(name: &str, known: &[&'a str]) -> (bool, Vec<&'a str>) {
    const ALIKE: f64 = 0.6;
    const AS_GOOD: f64 = 0.1;
    // Edit distance is quadratic, and names come from files.
    let comparable = |text: &str| text.chars().take(96).collect::<String>().to_ascii_lowercase();
    let wanted = comparable(name);
    let mut best: Vec<(f64, &str)> = Vec::new();
    for &candidate in known {
        let text = comparable(candidate);
        let floor = if wanted.len() > 2 && text.contains(&wanted) { ALIKE } else { 0.0 };
        let edits = strsim::osa_distance(&wanted, &text) as f64;
        let likeness = (1.0 - edits / wanted.len().max(text.len()).max(1) as f64).max(floor);
        best.insert(best.partition_point(|(other, _)| *other >= likeness), (likeness, candidate));
        best.truncate(MOST_SUGGESTIONS);
    }
    let top = best.first().map_or(0.0, |(likeness, _)| *likeness);
    let alike = top >= ALIKE;
    best.retain(|(likeness, _)| !alike || *likeness >= ALIKE.max(top - AS_GOOD));
    (alike, best.into_iter().map(|(_, name)| name).collect())
}

fn quoted(names: &[&str], separator: &str) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(separator)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [self.file(), self.place()].into_iter().flatten() {
            write!(f, "{part}: ")?;
        }
        f.write_str(self.message())?;
        self.help().map_or(Ok(()), |help| write!(f, "\n help: {help}"))
    }
}

/// As `Display`, because this is what `unwrap` and an error returned from `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_file_places_cause_and_help() {
        let error = Error::unknown_name("slot", "wepon", ["head", "weapon"]).at("swap 2").at("line 4");
        assert_eq!(
            error.in_file("hero.skel").in_file("outer.json").to_string(),
            "hero.skel: line 4, swap 2: there is no slot \"wepon\"\n help: did you mean \"weapon\"?"
        );
    }

    #[test]
    fn lists_the_names_when_none_is_alike() {
        let error = Error::unknown_name("skin", "zebra", ["red", "blue"]);
        assert_eq!(error.help(), Some("choose from \"blue\", \"red\""));
    }

    #[test]
    fn suggests_a_name_that_lacked_only_its_folder_and_extension() {
        let error = Error::unknown_name("frame", "axe", ["tools/axe.png", "hat.png"]);
        assert_eq!(error.help(), Some("did you mean \"tools/axe.png\"?"));
    }
}
