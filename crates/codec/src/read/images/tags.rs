//! The tag directory that TIFF files and EXIF data share.

use marionet_core::Result;

use crate::read::fields::Fields;

const ENTRY_BYTES: u64 = 12;

/// The first directory of a file.
#[derive(Clone, Copy)]
pub(super) struct Tags<'a> {
    pub(super) file: Fields<'a>,
    first_entry: u64,
    entries: u64,
}

/// The whole numbers under one tag. They are known to lie in the file.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    file: Fields<'a>,
    start: u64,
    width: u64,
    count: u64,
}

impl<'a> Tags<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let file =
            if bytes.starts_with(b"MM") { Fields::big_endian(bytes) } else { Fields::little_endian(bytes) };
        let directory = u64::from(file.u32(4)?);
        Ok(Self { file, first_entry: directory + 2, entries: file.u16(directory)?.into() })
    }

    /// A missing tag has no values.
    pub(super) fn values(self, tag: u32) -> Result<Values<'a>> {
        let file = self.file;
        for entry in (0..self.entries).map(|index| self.first_entry + index * ENTRY_BYTES) {
            if file.u16(entry)? == tag {
                let width = match file.u16(entry + 2)? {
                    3 => 2,
                    4 => 4,
                    _ => 1,
                };
                let count = u64::from(file.u32(entry + 4)?);
                let start = if width * count <= 4 { entry + 8 } else { file.u32(entry + 8)?.into() };
                file.slice(start, width * count)?;
                return Ok(Values { file, start, width, count });
            }
        }
        Ok(Values { file, start: 0, width: 1, count: 0 })
    }

    pub(super) fn first_or(self, tag: u32, default: u32) -> Result<u32> {
        Ok(self.values(tag)?.get(0).unwrap_or(default))
    }
}

impl Values<'_> {
    pub(super) fn get(self, index: u64) -> Option<u32> {
        let value =
            (index < self.count).then(|| self.file.number(self.start + index * self.width, self.width));
        Some(value?.ok()? as u32)
    }
}
