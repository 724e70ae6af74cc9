//! File names with a place for the frame's number.

use std::path::{Path, PathBuf};

/// A file name with a place for the number of a frame, such as `frames/%04d.png`.
#[derive(Debug)]
pub struct FramePattern<'a> {
    path: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> FramePattern<'a> {
    /// `None` unless the file's own name holds `%d`, or `%0Nd` for N digits up to 9.
    pub fn find(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, length) = match name.as_bytes()[at..] {
                [_, b'd', ..] => (1, 2),
                [_, b'0', digits @ b'1'..=b'9', b'd', ..] => (usize::from(digits - b'0'), 4),
                _ => return None,
            };
            Some(Self { path, before: &name[..at], digits, after: &name[at + length..] })
        })
    }

    /// The file of one frame.
    pub fn path_of(&self, frame: usize) -> PathBuf {
        let Self { path, before, digits, after } = *self;
        path.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}
