//! Block-compressed texels, kept for GPUs that read them directly.

use std::fmt;

/// A block compression that GPUs read directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockFormat {
    /// ETC1, which every ETC2 device also reads.
    Etc1,
    /// ETC2 without alpha.
    Etc2Rgb,
    /// ETC2 with one bit of alpha.
    Etc2RgbA1,
    /// ETC2 with EAC alpha.
    Etc2Rgba,
    /// ASTC with blocks of this many texels.
    Astc {
        /// Texels across a block.
        width: u8,
        /// Texels down a block.
        height: u8,
    },
    /// PVRTC1 at 2 bits a texel.
    Pvrtc2,
    /// PVRTC1 at 4 bits a texel.
    Pvrtc4,
    /// DXT1.
    Bc1,
    /// DXT3.
    Bc2,
    /// DXT5.
    Bc3,
}

/// A texture's compressed blocks, as its file holds them.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocks {
    /// The compression.
    pub format: BlockFormat,
    /// The blocks of each mipmap level, largest first.
    pub levels: Vec<Vec<u8>>,
    /// The `@alpha` companion, in the same format and size. Its red channel is the alpha.
    pub alpha_levels: Option<Vec<Vec<u8>>>,
}

impl Blocks {
    /// The blocks of each level, largest first, with no alpha companion.
    pub fn new(format: BlockFormat, levels: Vec<Vec<u8>>) -> Self {
        Self { format, levels, alpha_levels: None }
    }
}

impl fmt::Debug for Blocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blocks({:?}, {} levels)", self.format, self.levels.len())
    }
}
