//! One call, as the functions in [`crate::calls`] get it.

use marionet::glam::Vec2;
use marionet::{Error, Image, Limits, NodeId, Result};

use crate::argument::Argument;

/// A [`Call`](crate::Call) with its JSON parsed.
pub(crate) struct Request<'a> {
    pub(crate) handle: u32,
    pub(crate) node: NodeId,
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) arguments: Argument<'a>,
    pub(crate) bytes: Vec<u8>,
}

impl<'a> Request<'a> {
    /// An argument, unless it is absent or `null`.
    pub(crate) fn get(&self, key: &str) -> Option<Argument<'a>> {
        self.arguments.get(key)
    }

    pub(crate) fn require(&self, key: &str) -> Result<Argument<'a>> {
        self.arguments.require(key)
    }

    pub(crate) fn text(&self, key: &str) -> Result<String> {
        self.require(key)?.text()
    }

    pub(crate) fn optional_text(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(Argument::text).transpose()
    }

    /// The members of the argument called `options`, whose keys must be among `known`.
    pub(crate) fn options(&self, known: &[&str]) -> Result<impl Iterator<Item = Argument<'a>> + use<'a>> {
        self.require("options")?.members(known)
    }

    /// The two plain numbers.
    #[inline]
    pub(crate) fn pair(&self) -> Result<Vec2> {
        let pair = Vec2::new(self.x as f32, self.y as f32);
        if pair.is_finite() {
            return Ok(pair);
        }
        let found = if pair.x.is_finite() { self.y } else { self.x };
        Err(Error::invalid_argument(format!("expected a finite number, found {found:?}")))
    }

    /// The first plain number.
    #[inline]
    pub(crate) fn number(&self) -> Result<f32> {
        self.pair().map(|pair| pair.x)
    }

    /// The first plain number, as a time step.
    pub(crate) fn step(&self) -> Result<f64> {
        if self.x.is_finite() && self.x >= 0.0 {
            return Ok(self.x);
        }
        Err(Error::invalid_argument(format!("a time step is 0 or more seconds, not {}", self.x)))
    }

    /// The bytes as pixels of the size in `width` and `height`.
    pub(crate) fn take_image(&mut self, limits: &Limits) -> Result<Image> {
        let [width, height] = [self.require("width")?.count()?, self.require("height")?.count()?];
        limits.check_texture(width, height)?;
        Image::from_rgba(width, height, std::mem::take(&mut self.bytes))
    }
}
