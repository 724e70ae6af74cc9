//! JSON members that may be absent or of another type, as they are among the many tools that write sheets.
//!
//! These make no error, since placing one takes a pass over the whole document.

use marionet_json::{Object, Value};

/// The elements of a list or the values of an object. Anything else has none.
pub(super) fn children(value: Value<'_>) -> Vec<Value<'_>> {
    let children = match value {
        _ if value.is_array() => value.items(),
        _ if value.is_object() => {
            value.object().map(|object| object.members().map(|member| member.1).collect())
        }
        _ => return Vec::new(),
    };
    children.unwrap_or_default()
}

pub(super) fn object_at<'a>(outer: &Object<'a>, key: &str) -> Option<Object<'a>> {
    outer.get(key).filter(|value| value.is_object())?.object().ok()
}

/// The first of two spellings that is there.
pub(super) fn either<'a>(object: &Object<'a>, keys: [&str; 2]) -> Option<Value<'a>> {
    keys.into_iter().find_map(|key| object.get(key))
}

pub(super) fn loose_text(value: Value<'_>) -> Option<String> {
    (value.is_string() || value.is_number()).then(|| value.read().ok())?
}

pub(super) fn loose_number(value: Value<'_>) -> Option<f32> {
    loose_text(value)?.trim().parse().ok().filter(|number: &f32| number.is_finite())
}
