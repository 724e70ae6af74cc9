//! Colours as bytes.

use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use crate::Error;

/// Four bytes of colour, with no gamma conversion. Whoever holds one says whether it is premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 0 is clear, 255 opaque.
    pub a: u8,
}

impl Color {
    /// Opaque white, which tints nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// All zeros.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with alpha.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Red, green, blue, alpha.
    #[inline]
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Multiplies the colour by alpha as Cocos2d-x does on loading: `channel × (alpha + 1) / 256`.
    #[inline]
    #[must_use]
    pub fn premultiplied(self) -> Self {
        let scale = |channel: u8| ((u16::from(channel) * (u16::from(self.a) + 1)) >> 8) as u8;
        Self::rgba(scale(self.r), scale(self.g), scale(self.b), self.a)
    }

    /// Divides the colour by alpha, first raising alpha to hold a colour that exceeds it (a glow).
    /// Laid over black, the result shows the colour that went in.
    #[inline]
    #[must_use]
    pub fn unpremultiplied(self) -> Self {
        let alpha = self.a.max(self.r).max(self.g).max(self.b);
        if alpha == 255 || alpha == 0 {
            return Self { a: alpha, ..self };
        }
        let divisor = u16::from(alpha);
        let scale = |channel: u8| ((u16::from(channel) * 255 + divisor / 2) / divisor) as u8;
        Self::rgba(scale(self.r), scale(self.g), scale(self.b), alpha)
    }
}

impl From<[u8; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<[u8; 3]> for Color {
    #[inline]
    fn from([r, g, b]: [u8; 3]) -> Self {
        Self::rgb(r, g, b)
    }
}

/// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa` (the `#` is optional), `r,g,b[,a]` in bytes, or a basic
/// colour name. The result has straight alpha.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_ascii_lowercase();
        named(&lower).or_else(|| from_channels(&channels(&lower)?)).ok_or_else(|| {
            Error::invalid_argument(format!("{text:?} is not a colour"))
                .with_help("write #rrggbb, #rrggbbaa, r,g,b or a name such as white or transparent")
        })
    }
}

fn named(name: &str) -> Option<Color> {
    Some(match name {
        "transparent" | "none" => Color::TRANSPARENT,
        "black" => Color::BLACK,
        "white" => Color::WHITE,
        "gray" | "grey" => Color::rgb(128, 128, 128),
        "red" => Color::rgb(255, 0, 0),
        "green" => Color::rgb(0, 128, 0),
        "blue" => Color::rgb(0, 0, 255),
        "yellow" => Color::rgb(255, 255, 0),
        "cyan" => Color::rgb(0, 255, 255),
        "magenta" => Color::rgb(255, 0, 255),
        _ => return None,
    })
}

fn channels(text: &str) -> Option<Vec<u8>> {
    if text.contains(',') {
        return text.split(',').map(|part| part.trim().parse().ok()).collect();
    }
    let hex = text.strip_prefix('#').unwrap_or(text);
    let digits: Vec<u8> = hex.chars().map(|c| Some(c.to_digit(16)? as u8)).collect::<Option<_>>()?;
    match digits.len() {
        3 | 4 => Some(digits.iter().map(|digit| digit * 17).collect()),
        6 | 8 => Some(digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect()),
        _ => None,
    }
}

fn from_channels(channels: &[u8]) -> Option<Color> {
    match *channels {
        [r, g, b] => Some(Color::rgb(r, g, b)),
        [r, g, b, a] => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for text in ["#ff8800", "F80", " 255, 136, 0 ", "#ff8800ff"] {
            assert_eq!(text.parse(), Ok(Color::rgb(255, 136, 0)), "{text}");
        }
        for text in ["", "#12345", "1,2", "256,0,0", "é12"] {
            assert!(text.parse::<Color>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_unpremultiplied_colour_over_black_is_what_went_in() {
        for alpha in 0..=255 {
            for red in 0..=255 {
                let straight = Color::rgba(red, 0, 0, alpha).unpremultiplied();
                let over_black = (f32::from(straight.r) * f32::from(straight.a) / 255.0).round();
                assert_eq!(over_black as u8, red);
            }
        }
    }
}
