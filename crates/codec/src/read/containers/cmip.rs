//! Cocos Creator's mipmaps: a count, that many lengths, and then a whole texture file for each level.

use marionet_core::{Error, Limits, Result};

use super::Surface;
use crate::FileFormat::{Astc, Ktx, Ktx2, Pkm, Pvr2, Pvr3};
use crate::read::fields::Fields;
use crate::sniff;

pub(super) fn read<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    let file = Fields::little_endian(bytes);
    let count = file.u32(4)?;
    if count == 0 {
        return Err(Error::malformed("the CMIP has no levels"));
    }
    let mut at = 8 + 4 * u64::from(count);
    let mut read_level = |level: u32| {
        let content = file.slice(at, file.u32(8 + 4 * u64::from(level))?.into())?;
        at += content.len() as u64;
        match sniff(content) {
            Some(format @ (Astc | Pkm | Pvr2 | Pvr3 | Ktx | Ktx2)) => super::read(format, content, limits),
            _ => Err(Error::malformed(format!("level {level} of the CMIP is not an ASTC, PKM or PVR file"))),
        }
    };
    let mut surface = read_level(0)?;
    surface.levels.truncate(1);
    for level in 1..surface.level_count(count) {
        let next = read_level(level)?;
        // Creator pads each level by itself, so the small ones may not be half the one before.
        let expected = (surface.level_size(level as usize), surface.encoding, surface.row_alignment);
        if (next.size, next.encoding, next.row_alignment) != expected
            || next.orientation != surface.orientation
        {
            break;
        }
        surface.levels.push(next.levels[0]);
    }
    Ok(surface)
}
