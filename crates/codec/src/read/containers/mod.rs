//! Files that hold texels as a GPU takes them. Each reader only finds the levels; decoding is shared.

mod cmip;
mod dds;
mod encoding;
mod ktx;
mod pvr;
mod single_level;

use glam::UVec2;
use marionet_core::{Blocks, Error, Limits, Result};

use self::encoding::Encoding;
use super::allowance::Allowance;
use super::fields::Fields;
use crate::orientation::Orientation;
use crate::{FileFormat, TextureFile, TextureHeader};

/// The undecoded content of a container. Each level is known to hold all its bytes.
pub(super) struct Surface<'a> {
    size: UVec2,
    encoding: Encoding,
    /// Rows of uncompressed pixels start at multiples of this many bytes.
    row_alignment: u64,
    premultiplied: Option<bool>,
    orientation: Orientation,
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
        FileFormat::Cmip => cmip::read(bytes, limits),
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
            orientation: Orientation::NoTransforms,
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
        let Self { premultiplied, orientation, .. } = *self;
        TextureHeader { levels: self.levels.len(), premultiplied, orientation, ..header }
    }

    pub(super) fn decode(&self, header: TextureHeader, allowance: &mut Allowance<'_>) -> Result<TextureFile> {
        let block_format = self.encoding.block_format();
        for (level, stored) in self.levels.iter().enumerate() {
            allowance.take_pixels(self.level_size(level), 4)?;
            allowance.take_bytes(block_format.map_or(0, |_| stored.len() as u64))?;
        }
        let decode =
            |level| self.encoding.decode(self.levels[level], self.level_size(level), self.row_alignment);
        let image = decode(0)?;
        let mipmaps = (1..self.levels.len()).map(decode).collect::<Result<_>>()?;
        let blocks = block_format
            .map(|format| Blocks::new(format, self.levels.iter().map(|level| level.to_vec()).collect()));
        Ok(TextureFile::new(header, image, mipmaps, blocks))
    }
}

/// The names of the pixel formats that are met and not read, by each container's own numbers.
fn name_of_unknown(format: FileFormat, code: u64) -> Option<&'static str> {
    use FileFormat::{Dds, Ktx, Ktx2, Pkm, Pvr3};
    let tag = (code as u32).to_le_bytes();
    Some(match (format, code) {
        (Dds, 79..=84) | (Ktx, 0x8DBB..=0x8DBE) | (Ktx2, 139..=142) | (Pvr3, 12 | 13) => "BC4 or BC5",
        (Dds, _) if matches!(&tag[..3], b"ATI" | b"BC4" | b"BC5") => "BC4 or BC5",
        (Dds, 94..=96) | (Ktx, 0x8E8E | 0x8E8F) | (Ktx2, 143 | 144) | (Pvr3, 14) => "BC6H",
        (Dds, 97..=99) | (Ktx, 0x8E8C | 0x8E8D) | (Ktx2, 145 | 146) | (Pvr3, 15) => "BC7",
        (Pkm, 5..=8) | (Ktx, 0x9270..=0x9273) | (Ktx2, 153..=156) | (Pvr3, 25 | 26) => "EAC R11 or RG11",
        (Ktx, 0x9137 | 0x9138) | (Ktx2, 1_000_054_002 | 1_000_054_003) | (Pvr3, 4 | 5) => "PVRTC II",
        (Dds, 2 | 10 | 113 | 116) | (Ktx, 0x8814 | 0x881A) | (Ktx2, 97 | 109) => "floating-point RGBA",
        (Pvr3, 51 | 52) => "Basis Universal",
        _ => return None,
    })
}

fn unknown_pixel_format(format: FileFormat, code: u64) -> Error {
    let name = name_of_unknown(format, code).map_or_else(|| format!("{code:#x}"), str::to_owned);
    Error::unsupported(format!("pixel format {name} of {} is not supported", format.name()))
        .with_help("export it as RGBA8888, a 16-bit format, ETC1, ETC2, ASTC, PVRTC or DXT")
}
