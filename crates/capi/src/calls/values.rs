//! Small values, which never grow.

use marionet::glam;

use super::prelude::*;

/// A point or a size. Skeletons and scenes have y up; pictures and canvases have y down.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

/// The corner with the lowest coordinates, and a size.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// Takes (x, y) to (a x + c y + tx, b x + d y + ty).
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Matrix {
    pub a: f32,
    pub b: f32,
    pub c: f32,
    pub d: f32,
    pub tx: f32,
    pub ty: f32,
}

/// Bytes, with straight alpha unless a comment says otherwise.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

/// OpenGL's blend factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstColor,
    OneMinusDstColor,
    DstAlpha,
    OneMinusDstAlpha,
    SrcAlphaSaturate,
}

/// The canvas becomes fragment x source + canvas x destination.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Blend {
    pub source: Code<BlendFactor>,
    pub destination: Code<BlendFactor>,
}

/// A list of strings, which Marionet lends.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TextList {
    pub items: List<Text>,
    pub count: usize,
}

/// Reads "#rgb", "#rrggbb", "#rrggbbaa" or a basic name such as "white".
#[unsafe(no_mangle)]
pub extern "C" fn mn_color_parse(text: Text, color: Out<Color>) -> Status {
    call(|| color.set(text.get("colour")?.parse::<mn::Color>()?))
}

/// Reads a preset: "premultiplied", "straight", "additive" or "disable".
#[unsafe(no_mangle)]
pub extern "C" fn mn_blend_parse(text: Text, blend: Out<Blend>) -> Status {
    call(|| blend.set(text.get("blend")?.parse::<mn::Blend>()?))
}

/// `number`, unless it is NaN or too large for the core's single precision.
#[inline]
pub fn finite<T: Copy + Into<f64>>(number: T) -> Result<T> {
    #[cold]
    fn refuse(number: f64) -> Error {
        Error::invalid_argument(format!("expected a finite number, found {number}"))
    }
    if (number.into() as f32).is_finite() { Ok(number) } else { Err(refuse(number.into())) }
}

#[inline]
pub fn time_step(seconds: f64) -> Result<f64> {
    if seconds.is_finite() && seconds >= 0.0 {
        return Ok(seconds);
    }
    Err(Error::invalid_argument(format!("a time step is 0 or more seconds, not {seconds}")))
}

/// The item at `index`. `what` is a plural.
pub fn nth<T>(what: &str, mut items: impl ExactSizeIterator<Item = T>, index: u32) -> Result<T> {
    #[cold]
    fn refuse(what: &str, count: usize, index: u32) -> Error {
        Error::invalid_argument(format!("there are {count} {what}, so none has the index {index}"))
    }
    let count = items.len();
    items.nth(index as usize).ok_or_else(|| refuse(what, count, index))
}

impl Vec2 {
    #[inline]
    pub fn get(self) -> Result<glam::Vec2> {
        Ok(glam::Vec2::new(finite(self.x)?, finite(self.y)?))
    }
}

impl From<glam::Vec2> for Vec2 {
    fn from(glam::Vec2 { x, y }: glam::Vec2) -> Self {
        Self { x, y }
    }
}

impl Rect {
    pub fn get(self) -> Result<mn::Rect> {
        Ok(mn::Rect::new(finite(self.x)?, finite(self.y)?, finite(self.width)?, finite(self.height)?))
    }
}

impl From<mn::Rect> for Rect {
    fn from(rect: mn::Rect) -> Self {
        Self { x: rect.min.x, y: rect.min.y, width: rect.size().x, height: rect.size().y }
    }
}

impl Matrix {
    #[inline]
    pub fn get(self) -> Result<glam::Affine2> {
        let numbers = [self.a, self.b, self.c, self.d, self.tx, self.ty];
        numbers.into_iter().try_for_each(|number| finite(number).map(drop))?;
        Ok(glam::Affine2::from_cols_array(&numbers))
    }
}

impl From<glam::Affine2> for Matrix {
    #[inline]
    fn from(transform: glam::Affine2) -> Self {
        let [a, b, c, d, tx, ty] = transform.to_cols_array();
        Self { a, b, c, d, tx, ty }
    }
}

impl Color {
    pub fn get(self) -> mn::Color {
        mn::Color::rgba(self.r, self.g, self.b, self.a)
    }
}

impl From<mn::Color> for Color {
    fn from(mn::Color { r, g, b, a }: mn::Color) -> Self {
        Self { r, g, b, a }
    }
}

impl Blend {
    pub fn get(self) -> Result<mn::Blend> {
        let factor = |code: Code<BlendFactor>| code.pick("blend factor", mn::BlendFactor::ALL);
        match factor(self.destination)? {
            mn::BlendFactor::SrcAlphaSaturate => {
                Err(Error::invalid_argument("src_alpha_saturate is a source factor only"))
            }
            destination => Ok(mn::Blend::new(factor(self.source)?, destination)),
        }
    }
}

impl From<mn::Blend> for Blend {
    fn from(blend: mn::Blend) -> Self {
        let code = |factor| Code::of(factor, mn::BlendFactor::ALL);
        Self { source: code(blend.src), destination: code(blend.dst) }
    }
}

impl TextList {
    pub fn lend<'a>(texts: impl IntoIterator<Item = &'a (impl AsRef<str> + ?Sized + 'a)>) -> Self {
        let texts: Vec<&str> = texts.into_iter().map(AsRef::as_ref).collect();
        Self { items: lend_texts(&texts), count: texts.len() }
    }
}
