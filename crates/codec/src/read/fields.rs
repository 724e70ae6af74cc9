//! Numbers and slices at stated places in a file, with an error where it ends too soon.

use marionet_core::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

impl<'a> Fields<'a> {
    pub(super) fn little_endian(bytes: &'a [u8]) -> Self {
        Self { bytes, big_endian: false }
    }

    pub(super) fn big_endian(bytes: &'a [u8]) -> Self {
        Self { bytes, big_endian: true }
    }

    pub(super) fn slice(self, at: u64, length: u64) -> Result<&'a [u8]> {
        let end = at.saturating_add(length);
        if end > self.bytes.len() as u64 {
            return Err(cut_short(end, self.bytes.len()));
        }
        Ok(&self.bytes[at as usize..end as usize])
    }

    /// An unsigned number of up to eight bytes.
    pub(super) fn number(self, at: u64, length: u64) -> Result<u64> {
        let bytes = self.slice(at, length)?.iter();
        let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        Ok(if self.big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    pub(super) fn u8(self, at: u64) -> Result<u32> {
        Ok(self.number(at, 1)? as u32)
    }

    pub(super) fn u16(self, at: u64) -> Result<u32> {
        Ok(self.number(at, 2)? as u32)
    }

    pub(super) fn u24(self, at: u64) -> Result<u32> {
        Ok(self.number(at, 3)? as u32)
    }

    pub(super) fn u32(self, at: u64) -> Result<u32> {
        Ok(self.number(at, 4)? as u32)
    }
}

pub(super) fn cut_short(needed: u64, present: usize) -> Error {
    Error::malformed(format!("the file is cut short: it has {present} bytes and needs at least {needed}"))
}
