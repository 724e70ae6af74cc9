//! What a picture file says about itself.

use glam::UVec2;

use crate::FileFormat;
use crate::orientation::{Orientation, upright_size};

/// The format and size of a picture file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureHeader {
    pub(crate) format: FileFormat,
    pub(crate) wrapper: Option<FileFormat>,
    pub(crate) size: UVec2,
    pub(crate) pixel_format: &'static str,
    pub(crate) levels: usize,
    pub(crate) premultiplied: Option<bool>,
    pub(crate) storage: Storage,
    /// What is still to be done to the pixels to make them upright.
    pub(crate) orientation: Orientation,
}

/// How a file keeps its pixels, as far as the rules for making a texture care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Eight bits or more for each channel, and no alpha.
    Opaque,
    /// The same, in colour with alpha.
    ColorAlpha,
    /// The same, in grey with alpha.
    GreyAlpha,
    /// 16-bit colour, or alpha alone.
    Reduced,
    /// Block-compressed.
    Blocks,
}

impl TextureHeader {
    pub(crate) fn new(format: FileFormat, size: UVec2, pixel_format: &'static str, storage: Storage) -> Self {
        let orientation = Orientation::NoTransforms;
        Self {
            format,
            wrapper: None,
            size,
            pixel_format,
            levels: 1,
            premultiplied: None,
            storage,
            orientation,
        }
    }

    /// The header of the picture once it has been turned.
    pub(crate) fn upright(self) -> Self {
        Self {
            size: upright_size(self.size, self.orientation),
            orientation: Orientation::NoTransforms,
            ..self
        }
    }

    /// The header of a file that is plain RGB or RGBA.
    pub(crate) fn true_color(format: FileFormat, size: UVec2, has_alpha: bool) -> Self {
        let (name, storage) =
            if has_alpha { ("RGBA8888", Storage::ColorAlpha) } else { ("RGB888", Storage::Opaque) };
        Self::new(format, size, name, storage)
    }

    /// The header of a file that is grey.
    pub(crate) fn grey(format: FileFormat, size: UVec2, has_alpha: bool) -> Self {
        let (name, storage) = if has_alpha { ("AI88", Storage::GreyAlpha) } else { ("I8", Storage::Opaque) };
        Self::new(format, size, name, storage)
    }

    /// The format of the picture itself.
    pub fn format(&self) -> FileFormat {
        self.format
    }

    /// The gzip or CCZ wrapper round it.
    pub fn wrapper(&self) -> Option<FileFormat> {
        self.wrapper
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How pixels are stored, such as `RGBA4444` or `ETC1`.
    pub fn pixel_format(&self) -> &str {
        self.pixel_format
    }

    /// Mipmap levels, the full size included.
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// Whether the file says that its colour is premultiplied. Most formats cannot say.
    pub fn premultiplied(&self) -> Option<bool> {
        self.premultiplied
    }

    /// Format, pixel format and wrapper in a few words, such as `PVR v3 RGBA4444 in CCZ`.
    pub fn description(&self) -> String {
        let container = (self.format != FileFormat::Astc).then(|| self.format.name());
        let mut words: Vec<&str> = container.into_iter().chain([self.pixel_format]).collect();
        words.extend(self.wrapper.iter().flat_map(|wrapper| ["in", wrapper.name()]));
        words.join(" ")
    }
}
