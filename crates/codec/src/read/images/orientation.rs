//! Turning a photo upright as its EXIF data asks.

use marionet_core::Image;

use super::tags::Tags;
use crate::read::fields::Fields;
use crate::read::web_headers::{jpeg_segments, png_chunks};
use crate::{DecodeOptions, FileFormat};

/// EXIF's number, from 1 (upright) to 8.
#[derive(Clone, Copy)]
pub(in crate::read) struct Orientation(u32);

impl Orientation {
    pub(super) const UPRIGHT: Self = Self(1);

    /// For a file whose columns run from the right, or whose rows run from the bottom.
    pub(super) fn mirrored(columns: bool, rows: bool) -> Self {
        Self([[1, 2], [4, 3]][usize::from(rows)][usize::from(columns)])
    }

    /// Damaged EXIF data counts as upright: the picture itself is still good.
    pub(in crate::read) fn of(format: FileFormat, bytes: &[u8], options: &DecodeOptions) -> Self {
        const TAG: u32 = 274;
        // In a TIFF the tag describes the file's own layout, so every reader obeys it.
        let exif = (options.obey_orientation || format == FileFormat::Tiff).then(|| find_exif(format, bytes));
        let number = exif.flatten().and_then(|exif| Tags::read(exif).ok()?.first_or(TAG, 1).ok());
        number.filter(|number| (1..=8).contains(number)).map_or(Self::UPRIGHT, Self)
    }

    pub(in crate::read) fn swaps_sides(self) -> bool {
        self.0 >= 5
    }

    pub(super) fn apply(self, mut image: Image) -> Image {
        if self.swaps_sides() {
            image = Image::from_fn(image.height(), image.width(), |x, y| image.row(x)[y as usize]);
        }
        let (columns, rows) = (matches!(self.0, 2 | 3 | 6 | 7), matches!(self.0, 3 | 4 | 7 | 8));
        if rows {
            image.pixels_mut().reverse();
        }
        if columns != rows {
            (0..image.height()).for_each(|y| image.row_mut(y).reverse());
        }
        image
    }
}

fn find_exif(format: FileFormat, bytes: &[u8]) -> Option<&[u8]> {
    const PREFIX: &[u8] = b"Exif\0\0";
    match format {
        FileFormat::Tiff => Some(bytes),
        FileFormat::Jpeg => jpeg_segments(bytes).find_map(|(_, content, _)| content.strip_prefix(PREFIX)),
        FileFormat::Png => png_chunks(bytes).find_map(|(tag, content)| (tag == b"eXIf").then_some(content)),
        FileFormat::WebP => {
            let (file, mut at) = (Fields::little_endian(bytes), 12);
            while file.slice(at, 4).ok()? != b"EXIF" {
                at += 8 + u64::from(file.u32(at + 4).ok()?).next_multiple_of(2);
            }
            let content = file.slice(at + 8, file.u32(at + 4).ok()?.into()).ok()?;
            Some(content.strip_prefix(PREFIX).unwrap_or(content))
        }
        _ => None,
    }
}
