//! Reading a call's arguments.

use marionet::glam::{Affine2, Vec2};
use marionet::internal::json::Value;
use marionet::internal::values;
use marionet::{Error, Image, Limits, NodeId, Result, View};

/// A [`Call`](crate::Call) with its JSON parsed.
pub(crate) struct Request<'a> {
    pub(crate) handle: u32,
    pub(crate) node: NodeId,
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) arguments: Option<Value<'a>>,
    pub(crate) bytes: Vec<u8>,
}

impl<'a> Request<'a> {
    pub(crate) fn arguments(&self) -> Result<Value<'a>> {
        self.arguments.ok_or_else(|| Error::invalid_argument("the call needs arguments"))
    }

    /// An argument, unless it is absent or `null`.
    #[inline(never)]
    pub(crate) fn get(&self, key: &str) -> Option<Value<'a>> {
        self.arguments?.get(key)
    }

    #[inline(never)]
    pub(crate) fn require(&self, key: &str) -> Result<Value<'a>> {
        self.arguments()?.require(key)
    }

    #[inline(never)]
    pub(crate) fn text(&self, key: &str) -> Result<&'a str> {
        self.require(key)?.text()
    }

    pub(crate) fn optional_text(&self, key: &str) -> Result<Option<&'a str>> {
        self.get(key).map(Value::text).transpose()
    }

    /// The two plain numbers.
    #[inline]
    pub(crate) fn pair(&self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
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

/// A number at JavaScript's own precision, as times need.
pub(crate) fn wide(value: Value<'_>) -> Result<f64> {
    value.wide_number().ok_or_else(|| value.expected("a number"))
}

/// One number for both axes, or one for each.
pub(crate) fn scale(value: Value<'_>) -> Result<Vec2> {
    if value.is_array() { values::pair(value) } else { value.number().map(Vec2::splat) }
}

/// `None` for `null`, which takes a setting away.
pub(crate) fn nullable<'a, T>(value: Value<'a>, read: fn(Value<'a>) -> Result<T>) -> Result<Option<T>> {
    if value.is_null() { Ok(None) } else { read(value).map(Some) }
}

/// The members of an object of options, whose keys must be among `known`.
pub(crate) fn options<'a>(
    value: Option<Value<'a>>,
    known: &[&str],
) -> Result<impl Iterator<Item = Value<'a>> + use<'a>> {
    value.map(|value| value.only_keys(known)).transpose()?;
    Ok(value.into_iter().flat_map(Value::children))
}

pub(crate) fn view(given: Value<'_>) -> Result<View> {
    let known = ["width", "height", "pixelRatio", "background", "camera", "center", "zoom", "fit"];
    let members = options(Some(given), &known)?;
    let side = |key| given.require(key)?.number().map(|points| points.round() as u32);
    let mut view = View::new(side("width")?, side("height")?);
    for member in members.filter(|member| !member.is_null()) {
        view = match member.key() {
            "pixelRatio" if member.number()? <= 0.0 => return Err(member.expected("a number above 0")),
            "pixelRatio" => view.with_pixel_ratio(member.number()?),
            "background" if member.is_array() => view.with_background(values::color(member)?),
            "background" => view.with_background(values::color(member)?.premultiplied()),
            "camera" => view.with_camera(Affine2::from_cols_array(&values::numbers(member)?)),
            "fit" => view.fitting(values::rect(member)?),
            "center" | "zoom" => {
                let center = given.get("center").map_or(Ok(view.size() / 2.0), values::pair)?;
                view.looking_at(center, given.number_or("zoom", 1.0)?)
            }
            _ => view,
        };
    }
    Ok(view)
}
