//! The key of a game's encrypted textures.

use std::fmt;
use std::str::FromStr;

use marionet_core::Error;

/// The 128-bit key that a game's owner gave TexturePacker's "content protection".
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CczKey(pub(super) [u32; 4]);

impl CczKey {
    /// From the four parts that the game passes to `ZipUtils::setPvrEncryptionKey`.
    pub const fn new(parts: [u32; 4]) -> Self {
        Self(parts)
    }
}

/// Reads 32 hexadecimal digits, or four hexadecimal parts with commas, dashes, colons or blanks between.
impl FromStr for CczKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let words = text.split([',', '-', ':', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
        let words: Vec<&str> =
            words.map(|word| word.trim_start_matches("0x").trim_start_matches("0X")).collect();
        let part = |index: usize| {
            let digits = match words[..] {
                [whole] if whole.len() == 32 => whole.get(index * 8..index * 8 + 8)?,
                [_, _, _, _] => words[index],
                _ => return None,
            };
            u32::from_str_radix(digits, 16).ok()
        };
        (|| Some(Self([part(0)?, part(1)?, part(2)?, part(3)?])))()
            .ok_or_else(|| Error::invalid_argument("a CCZ key is 32 hexadecimal digits, or four groups of 8"))
    }
}

/// Keeps the key out of logs.
impl fmt::Debug for CczKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CczKey(..)")
    }
}
