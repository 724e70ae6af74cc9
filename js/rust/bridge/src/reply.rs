//! The shapes of replies. `serde_json::json!` would widen an `f32`, so that 0.1 came back with ten more digits.

use marionet::Rect;
use serde::Serialize;
use serde_json::value::RawValue;

/// A struct with these fields, to serialise: `object!(name: "hero", size: size)`.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {{
        #[allow(non_camel_case_types, reason = "each field's type is named after it")]
        mod shape {
            #[derive(serde::Serialize)]
            #[serde(rename_all = "camelCase")]
            pub(super) struct Object<$($key),*> { $(pub(super) $key: $key),* }
        }
        shape::Object { $($key: $value),* }
    }};
}
pub(crate) use object;

pub(crate) fn to_json(value: impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(&value).expect("replies have only strings for keys")
}

pub(crate) fn list<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().collect()
}

pub(crate) fn rect(rect: Rect) -> [f32; 4] {
    [rect.min.x, rect.min.y, rect.size().x, rect.size().y]
}
