//! Writing replies as JSON.

use marionet::glam::{Affine2, Vec2};
use marionet::internal::json::quote;
use marionet::{Blend, Color, NodeId, Rect};

use crate::Reply;

/// The text of one JSON value.
pub(crate) struct Json(String);

/// A [`Json`] object: `object!(name: "hero", size: size)`.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::json::Json::object(&[$((stringify!($key), $crate::json::Json::from($value))),*])
    };
}
pub(crate) use object;

impl Json {
    pub(crate) fn object(members: &[(&str, Self)]) -> Self {
        Self::joined('{', &mut members.iter().map(|(key, value)| Self(quote(key) + ":" + &value.0)), '}')
    }

    pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::joined('[', &mut items.into_iter().map(Into::into), ']')
    }

    pub(crate) fn into_text(self) -> String {
        self.0
    }

    #[inline(never)]
    fn joined(open: char, parts: &mut dyn Iterator<Item = Self>, close: char) -> Self {
        let mut text = String::from(open);
        for part in parts {
            if text.len() > 1 {
                text.push(',');
            }
            text.push_str(&part.0);
        }
        text.push(close);
        Self(text)
    }
}

impl From<Json> for Reply<'_> {
    fn from(json: Json) -> Self {
        Self::Json(json.0)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self(quote(text))
    }
}

impl From<&String> for Json {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<bool> for Json {
    fn from(flag: bool) -> Self {
        Self(if flag { "true" } else { "false" }.into())
    }
}

impl From<f64> for Json {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self(number.to_string()) } else { None::<bool>.into() }
    }
}

/// With the fewest digits that give the same `f32`, so that 0.1 comes back as it went in.
impl From<f32> for Json {
    fn from(number: f32) -> Self {
        if number.is_finite() { Self(number.to_string()) } else { None::<bool>.into() }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Json {
            fn from(number: $integer) -> Self {
                (number as f64).into()
            }
        }
    )*};
}
from_integers!(u8, i32, u32, u64, usize);

impl<T: Into<Self>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| Self("null".into()), Into::into)
    }
}

impl From<Vec2> for Json {
    fn from(point: Vec2) -> Self {
        Self::list(point.to_array())
    }
}

impl From<Rect> for Json {
    fn from(rect: Rect) -> Self {
        Self::list([rect.min.x, rect.min.y, rect.size().x, rect.size().y])
    }
}

impl From<Affine2> for Json {
    fn from(transform: Affine2) -> Self {
        Self::list(transform.to_cols_array())
    }
}

impl From<Color> for Json {
    fn from(color: Color) -> Self {
        Self::list(color.to_array())
    }
}

impl From<Blend> for Json {
    fn from(blend: Blend) -> Self {
        Self::list([blend.src.name(), blend.dst.name()])
    }
}

impl From<NodeId> for Json {
    fn from(node: NodeId) -> Self {
        Self::list(node.to_parts())
    }
}
