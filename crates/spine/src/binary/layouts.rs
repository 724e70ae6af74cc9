//! Choosing a binary file's layout. From 3.6 its version says. Before that the layout changed seven times, and
//! some exports state no version or the wrong one, so the layout that ends on the last byte is taken.

use marionet_core::{Budget, Error, ErrorKind, Limits, Result};

use super::{Cursor, Reader};
use crate::data::{RigData, Version};
use crate::detect::{EXPORT_AGAIN, NO_VERSION, blame_version, is_numbered, supported_version};
use crate::draft::Draft;

const EARLY_LAYOUTS: [(&str, Version); 7] = [
    ("2.1", Version::V2_1),
    ("3.0", Version::V3_0),
    ("3.1", Version::V3_1_0),
    ("3.1", Version::V3_1_5),
    ("3.2", Version::V3_2),
    ("3.4", Version::V3_3),
    ("3.5", Version::V3_5),
];

/// A file as one layout reads it.
struct Attempt<'a> {
    outcome: Result<Draft<'a>>,
    /// The bytes that it did not come to.
    remaining: usize,
}

pub(crate) fn read(bytes: &[u8], version_text: &str, limits: &Limits, budget: &Budget) -> Result<RigData> {
    if version_text == NO_VERSION {
        let cause = format!("Spine {NO_VERSION} is a development build, whose format is unknown");
        return Err(Error::unsupported(cause).with_help(EXPORT_AGAIN));
    }
    let attempt = |text, version| Attempt::new(bytes, Draft::new(text, version, limits, budget));
    if !is_numbered(version_text) {
        // With no exact fit, the layout that got farthest has the most to say.
        let [(text, version), later @ ..] = EARLY_LAYOUTS;
        let mut best = attempt(text, version);
        for (text, version) in later {
            if !best.is_exact() {
                budget.check_cancel()?;
                best = std::cmp::min_by_key(best, attempt(text, version), Attempt::shortfall);
            }
        }
        if let Ok(draft) = &mut best.outcome {
            let text = draft.rig.version.clone();
            draft.warn(format_args!("the file states no version; it is read as {text}"));
        }
        return best.finish().map_err(|error| match error.kind() {
            ErrorKind::Malformed => error
                .with_help(format!("it states no version, and fits no layout of 2.1 to 3.5: {EXPORT_AGAIN}")),
            _ => error,
        });
    }
    let stated = supported_version(version_text)?;
    let first = attempt(version_text, stated);
    let is_refused = first.outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Malformed);
    if stated < Version::V3_6 && !first.is_exact() && !is_refused {
        for (text, version) in EARLY_LAYOUTS.into_iter().filter(|layout| layout.1 != stated) {
            let mut other = attempt(version_text, version);
            if let (Ok(draft), 0) = (&mut other.outcome, other.remaining) {
                draft
                    .warn(format_args!("the file states version {version_text}, but has a layout of {text}"));
                return other.finish();
            }
        }
    }
    first.finish().map_err(|error| blame_version(error, version_text))
}

impl<'a> Attempt<'a> {
    fn new(bytes: &'a [u8], draft: Draft<'a>) -> Self {
        let mut reader = Reader::new(Cursor::new(bytes), draft);
        let (outcome, remaining) = (reader.document(), reader.input.remaining());
        let outcome = outcome.map_err(|error| error.at(format!("byte {}", bytes.len() - remaining)));
        Self { outcome: outcome.map(|()| reader.draft), remaining }
    }

    fn is_exact(&self) -> bool {
        self.outcome.is_ok() && self.remaining == 0
    }

    fn shortfall(&self) -> (usize, bool) {
        (self.remaining, self.outcome.is_err())
    }

    fn finish(self) -> Result<RigData> {
        let (mut draft, remaining) = (self.outcome?, self.remaining);
        if remaining > 0 {
            draft.warn(format_args!("{remaining} bytes after the last animation are ignored"));
        }
        let untried = match draft.version {
            Version::V3_1_0 => "3.1.00 to 3.1.04",
            Version::V3_2 => "3.2",
            _ => return Ok(draft.rig),
        };
        draft.warn(format_args!(
            "the binary layout of Spine {untried} has not been tried on the editor's own exports; if it looks wrong, export it as JSON"
        ));
        Ok(draft.rig)
    }
}
