//! Pixels in memory.

use std::fmt;

use crate::{Color, Error, PixelRect, Result};

/// RGBA pixels with a byte for each channel, top row first.
///
/// Alpha is straight, unless whoever holds the image says otherwise.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    bytes: Vec<u8>,
}

impl Image {
    /// A transparent image. Sizes that come from a file should pass [`Limits`](crate::Limits) first.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, bytes: vec![0; width as usize * height as usize * 4] }
    }

    /// An image of one colour.
    pub fn filled(width: u32, height: u32, color: Color) -> Self {
        Self { width, height, bytes: color.to_array().repeat(width as usize * height as usize) }
    }

    /// An image whose pixel in column `x` and row `y` is `color(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> Color) -> Self {
        let mut image = Self::new(width, height);
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        for (pixel, (x, y)) in image.pixels_mut().iter_mut().zip(places) {
            *pixel = color(x, y);
        }
        image
    }

    /// Takes `width × height × 4` bytes; any other length is an error.
    pub fn from_rgba(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        let needed = u128::from(width) * u128::from(height) * 4;
        if bytes.len() as u128 != needed {
            let cause = format!("{width}×{height} RGBA pixels take {needed} bytes, not {}", bytes.len());
            return Err(Error::invalid_argument(cause));
        }
        Ok(Self { width, height, bytes })
    }

    /// Columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixel in column `x` and row `y`, or `None` outside the image.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.width && y < self.height).then(|| self.row(y)[x as usize])
    }

    /// The pixels of row `y`.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    #[inline]
    pub fn row(&self, y: u32) -> &[Color] {
        &self.pixels()[y as usize * self.width as usize..][..self.width as usize]
    }

    /// As [`row`](Self::row), for changing.
    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [Color] {
        let width = self.width as usize;
        &mut self.pixels_mut()[y as usize * width..][..width]
    }

    /// All pixels, row by row.
    #[inline]
    pub fn pixels(&self) -> &[Color] {
        bytemuck::cast_slice(&self.bytes)
    }

    /// All pixels, row by row, for changing.
    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }

    /// The pixels as bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Gives up the pixels as bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// A copy of one area. Whatever lies outside the image is transparent.
    #[must_use]
    pub fn crop(&self, area: PixelRect) -> Self {
        let mut part = Self::new(area.width, area.height);
        let left = area.x.min(self.width) as usize;
        let columns = area.width.min(self.width.saturating_sub(area.x)) as usize;
        for y in 0..area.height.min(self.height.saturating_sub(area.y)) {
            part.row_mut(y)[..columns].copy_from_slice(&self.row(area.y + y)[left..][..columns]);
        }
        part
    }

    /// Applies [`Color::premultiplied`] to every pixel.
    #[must_use]
    pub fn premultiplied(mut self) -> Self {
        self.pixels_mut().iter_mut().for_each(|pixel| *pixel = pixel.premultiplied());
        self
    }

    /// Applies [`Color::unpremultiplied`] to every pixel.
    #[must_use]
    pub fn unpremultiplied(mut self) -> Self {
        self.pixels_mut().iter_mut().for_each(|pixel| *pixel = pixel.unpremultiplied());
        self
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}×{})", self.width, self.height)
    }
}
