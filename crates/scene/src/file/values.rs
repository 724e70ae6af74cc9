//! The kinds of value that scene files hold.

use glam::Vec2;
use marionet_core::json::Value;
use marionet_core::{Blend, BlendFactor, Color, Error, Filter, Rect, Result};

pub fn numbers<const N: usize>(value: Value<'_>) -> Result<[f32; N]> {
    let wrong = || value.expected(&format!("a list of {N} numbers"));
    if value.is_array() { (*value.numbers()?).try_into().map_err(|_| wrong()) } else { Err(wrong()) }
}

pub fn pair(value: Value<'_>) -> Result<Vec2> {
    numbers(value).map(Vec2::from)
}

pub fn rect(value: Value<'_>) -> Result<Rect> {
    numbers(value).map(|[x, y, width, height]| Rect::new(x, y, width, height))
}

pub fn byte(value: Value<'_>) -> Result<u8> {
    as_byte(value.number()?).ok_or_else(|| value.expected("a whole number from 0 to 255"))
}

/// Three or four bytes, or text such as `#ff8800`.
pub fn color(value: Value<'_>) -> Result<Color> {
    if let Some(text) = value.as_text() {
        return value.check(text.parse());
    }
    match value.numbers()?.iter().copied().map(as_byte).collect::<Option<Vec<u8>>>().as_deref() {
        Some(&[r, g, b]) => Ok(Color::rgb(r, g, b)),
        Some(&[r, g, b, a]) => Ok(Color::rgba(r, g, b, a)),
        _ => Err(value.blame(Error::malformed("a colour is 3 or 4 whole numbers from 0 to 255"))),
    }
}

/// A preset's name, or two factors.
pub fn blend(value: Value<'_>) -> Result<Blend> {
    if let Some(preset) = value.as_text() {
        return value.check(preset.parse());
    }
    let factors = value.items()?.map(|factor| factor.check(factor.text()?.parse()));
    match factors.collect::<Result<Vec<_>>>()?[..] {
        [_, BlendFactor::SrcAlphaSaturate] => {
            Err(value.blame(Error::malformed("src_alpha_saturate is a source factor only")))
        }
        [src, dst] => Ok(Blend::new(src, dst)),
        _ => Err(value.expected("a preset or two blend factors")),
    }
}

pub fn filter(value: Value<'_>) -> Result<Filter> {
    value.word(&[("linear", Filter::Linear), ("nearest", Filter::Nearest)])
}

fn as_byte(number: f32) -> Option<u8> {
    Some(number as u8).filter(|&byte| f32::from(byte) == number)
}
