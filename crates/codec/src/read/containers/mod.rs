//! Files that hold texels as a GPU takes them. Each reader only finds the levels; decoding is shared.

mod dds;
mod encoding;
mod ktx;
mod pvr;
mod single_level;

use glam::UVec2;
use marionet_core::{Blocks, Error, Limits, Result};

use self::encoding::Encoding;
use super::fields::Fields;
use crate::{FileFormat, TextureFile, TextureHeader};

/// The undecoded content of a container. Each level is known to hold all its bytes.
pub(super) struct Surface<'a> {
    size: UVec2,
    encoding: Encoding,
    /// Rows of uncompressed pixels start at multiples of this many bytes.
    row_alignment: u64,
    premultiplied: Option<bool>,
    levels: Vec<&'a [u8]>,
}

pub(super) fn read<'a>(format: FileFormat, bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    match format {
        FileFormat::Pkm => single_level::pkm(bytes, limits),
        FileFormat::Astc => single_level::astc(bytes, limits),
        FileFormat::Ktx => ktx::version_1(bytes, limits),
        FileFormat::Ktx2 => ktx::version_2(bytes, limits),
        FileFormat::Pvr2 => pvr::version_2(bytes, limits),
        FileFormat::Pvr3 => pvr::version_3(bytes, limits),
        _ => dds::read(bytes, limits),
    }
}

impl<'a> Surface<'a> {
    fn new(width: u32, height: u32, encoding: Encoding, limits: &Limits) -> Result<Self> {
        limits.check_texture(width, height)?;
        Ok(Self {
            size: UVec2::new(width, height),
            encoding,
            row_alignment: 1,
            premultiplied: None,
            levels: Vec::new(),
        })
    }

    /// How many levels to read of those that a file states: at least one, and none below 1×1.
    fn level_count(&self, stated: u32) -> u32 {
        stated.clamp(1, self.size.max_element().max(1).ilog2() + 1)
    }

    fn level_size(&self, level: usize) -> UVec2 {
        (self.size >> level as u32).max(UVec2::ONE)
    }

    fn next_level_bytes(&self) -> u64 {
        self.encoding.bytes_for(self.level_size(self.levels.len()), self.row_alignment)
    }

    /// Takes the next level from `at`, and returns its length.
    fn take_level(&mut self, file: Fields<'a>, at: u64) -> Result<u64> {
        let length = self.next_level_bytes();
        let (size, name) = (self.level_size(self.levels.len()), self.encoding.name());
        let place = |error: Error| error.at(format!("{}×{} pixels of {name}", size.x, size.y));
        self.levels.push(file.slice(at, length).map_err(place)?);
        Ok(length)
    }

    /// Takes levels that follow one another, each stored `copies` times (for the faces of a cube).
    fn take_levels(&mut self, file: Fields<'a>, mut at: u64, stated: u32, copies: u64) -> Result<()> {
        for _ in 0..self.level_count(stated) {
            at = at.saturating_add(self.take_level(file, at)?.saturating_mul(copies));
        }
        Ok(())
    }

    pub(super) fn header(&self, format: FileFormat) -> TextureHeader {
        let header = TextureHeader::new(format, self.size, self.encoding.name(), self.encoding.storage());
        TextureHeader { levels: self.levels.len(), premultiplied: self.premultiplied, ..header }
    }

    pub(super) fn decode(&self, header: TextureHeader) -> Result<TextureFile> {
        let decode =
            |level| self.encoding.decode(self.levels[level], self.level_size(level), self.row_alignment);
        let image = decode(0)?;
        let mipmaps = (1..self.levels.len()).map(decode).collect::<Result<_>>()?;
        let blocks = self.encoding.block_format();
        let blocks = blocks
            .map(|format| Blocks::new(format, self.levels.iter().map(|level| level.to_vec()).collect()));
        Ok(TextureFile::new(header, image, mipmaps, blocks))
    }
}

fn unknown_pixel_format(format: FileFormat, code: u64) -> Error {
    Error::unsupported(format!("pixel format {code:#x} of {} is not supported", format.name()))
        .with_help("export it as RGBA8888, a 16-bit format, ETC1, ETC2, ASTC, PVRTC or DXT")
}
