//! A decoded file, and how it becomes a texture.

use glam::UVec2;
use marionet_core::{AlphaMode, Blocks, Color, Image, TextureData};

use crate::alpha::Evidence;
use crate::header::Storage;
use crate::orientation::{Orientation, upright};
use crate::{AlphaPolicy, FileFormat, PixelFormat, TextureHeader};

/// The pixels of a picture file, unchanged, with its mipmaps and compressed blocks.
#[derive(Clone, Debug)]
pub struct TextureFile {
    pub(crate) header: TextureHeader,
    pub(crate) image: Image,
    pub(crate) mipmaps: Vec<Image>,
    pub(crate) blocks: Option<Blocks>,
    /// Whether its alpha was stored apart, and has been joined to it.
    pub(crate) has_separate_alpha: bool,
}

impl TextureFile {
    pub(crate) fn new(
        header: TextureHeader,
        image: Image,
        mipmaps: Vec<Image>,
        blocks: Option<Blocks>,
    ) -> Self {
        Self { header, image, mipmaps, blocks, has_separate_alpha: false }
    }

    /// Pixels that were decoded elsewhere, to be treated like those of an RGBA PNG.
    pub fn from_image(image: Image) -> Self {
        let header = TextureHeader::true_color(FileFormat::Png, size_of(&image), true);
        Self::new(header, image, Vec::new(), None)
    }

    /// Pixels that were decoded elsewhere from a file with this header, such as by a browser.
    pub fn from_header(header: TextureHeader, image: Image) -> Self {
        Self::new(TextureHeader { size: size_of(&image), ..header }, image, Vec::new(), None)
    }

    /// Turns every level as the header asks. Blocks cannot be turned without loss, so a GPU then gets pixels.
    pub(crate) fn upright(self) -> Self {
        let orientation = self.header.orientation;
        if orientation == Orientation::NoTransforms {
            return self;
        }
        let mipmaps = self.mipmaps.into_iter().map(|level| upright(level, orientation)).collect();
        Self::new(self.header.upright(), upright(self.image, orientation), mipmaps, None)
    }

    /// What the file says about itself.
    pub fn header(&self) -> &TextureHeader {
        &self.header
    }

    /// The full-size pixels, as stored.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Gives up the full-size pixels, as stored.
    pub fn into_image(self) -> Image {
        self.image
    }

    /// The full-size pixels with straight alpha: divided by alpha if `policy` finds them premultiplied.
    pub fn into_straight_image(mut self, policy: AlphaPolicy) -> Image {
        if self.settle_alpha(policy) { self.image.unpremultiplied() } else { self.image }
    }

    /// The levels below the full size.
    pub fn mipmaps(&self) -> &[Image] {
        &self.mipmaps
    }

    /// The compressed blocks, if the file holds a kind that GPUs read.
    pub fn blocks(&self) -> Option<&Blocks> {
        self.blocks.as_ref()
    }

    /// Whether `policy` takes the stored pixels for premultiplied.
    pub fn is_premultiplied(&self, policy: AlphaPolicy) -> bool {
        self.judge(policy).0
    }

    /// Makes the data of a texture. `reduce_to` is a plist's `pixelFormat`; as in Cocos2d-x, it leaves
    /// alone what is mipmapped, block-compressed or reduced already.
    pub fn into_texture(mut self, policy: AlphaPolicy, reduce_to: Option<PixelFormat>) -> TextureData {
        let alpha = if self.settle_alpha(policy) {
            AlphaMode::Premultiplied
        } else if self.has_separate_alpha && (self.is_lossy() || !self.mipmaps.is_empty()) {
            AlphaMode::MultiplyAfterFilter
        } else if self.is_premultiplied_on_loading(policy) {
            self.image = self.image.premultiplied();
            AlphaMode::Premultiplied
        } else {
            AlphaMode::Straight
        };
        // The format that a plist names for colour alone would drop the alpha again.
        let reducible = self.mipmaps.is_empty() && !self.is_lossy() && !self.has_separate_alpha;
        if let Some(format) = reduce_to.filter(|_| reducible) {
            format.reduce(&mut self.image);
        }
        let data = TextureData::new(self.image, alpha)
            .with_mipmaps(self.mipmaps)
            .expect("the readers work out each level's size by halving");
        // A pair of block textures is always multiplied after filtering.
        let data =
            match self.blocks.filter(|_| !self.has_separate_alpha || alpha == AlphaMode::MultiplyAfterFilter)
            {
                Some(blocks) => data.with_blocks(blocks),
                None => data,
            };
        match policy {
            AlphaPolicy::Cocos | AlphaPolicy::CocosPremultipliedPvr => data,
            _ => marionet_core::premultiplied_data(data),
        }
    }

    fn is_lossy(&self) -> bool {
        matches!(self.header.storage, Storage::Reduced | Storage::Blocks)
    }

    fn is_premultiplied_on_loading(&self, policy: AlphaPolicy) -> bool {
        use FileFormat::{Bmp, Gif, Png, Tiff, WebP};
        let is_color_with_alpha = matches!(self.header.format, Png | WebP | Tiff | Gif | Bmp)
            && self.header.storage == Storage::ColorAlpha;
        matches!(policy, AlphaPolicy::Cocos | AlphaPolicy::CocosPremultipliedPvr)
            && (is_color_with_alpha || self.has_separate_alpha)
    }

    /// Whether the stored pixels are premultiplied, and whether colour lies under their alpha 0.
    fn judge(&self, policy: AlphaPolicy) -> (bool, bool) {
        let flagged = self.header.premultiplied == Some(true);
        let claimed = match policy {
            AlphaPolicy::Cocos => return (flagged, false),
            AlphaPolicy::CocosPremultipliedPvr => {
                return (flagged || self.header.format == FileFormat::Pvr2, false);
            }
            AlphaPolicy::Straight if !flagged => return (false, false),
            AlphaPolicy::Straight | AlphaPolicy::Premultiplied => true,
            AlphaPolicy::Guess => flagged,
        };
        let evidence =
            Evidence::gather(&self.image, self.is_lossy() || self.header.format == FileFormat::Jpeg);
        let verdict =
            if claimed { evidence.allows_premultiplied() } else { evidence.suggests_premultiplied() };
        (verdict, evidence.has_hidden_color())
    }

    /// Whether the pixels are premultiplied. If so, wipes the colour that would show as specks.
    fn settle_alpha(&mut self, policy: AlphaPolicy) -> bool {
        let (premultiplied, hidden_color) = self.judge(policy);
        if premultiplied && hidden_color {
            let pixels =
                std::iter::once(&mut self.image).chain(&mut self.mipmaps).flat_map(Image::pixels_mut);
            pixels.filter(|pixel| pixel.a == 0).for_each(|pixel| *pixel = Color::TRANSPARENT);
            self.blocks = None;
        }
        premultiplied
    }
}

pub(crate) fn size_of(image: &Image) -> UVec2 {
    UVec2::new(image.width(), image.height())
}
