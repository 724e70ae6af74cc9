//! JSON whose members keep their order, which in a skeleton has meaning, and whose numbers have 32 bits.

use serde::{Serialize, Serializer};

#[derive(Clone, Debug)]
pub(super) enum Json {
    Null,
    Flag(bool),
    Whole(i64),
    Number(f32),
    Text(String),
    List(Vec<Json>),
    Object(Object),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Object(Vec<(String, Json)>);

impl Object {
    pub(super) fn new() -> Self {
        Self::default()
    }

    pub(super) fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.put(&[key], value);
        self
    }

    pub(super) fn maybe(self, key: &str, value: Option<impl Into<Json>>) -> Self {
        value.into_iter().fold(self, |object, value| object.with(key, value))
    }

    /// Leaves out a value that is the default.
    pub(super) fn unless<T: Into<Json> + PartialEq>(self, key: &str, value: T, default: T) -> Self {
        self.maybe(key, Some(value).filter(|value| *value != default))
    }

    /// Leaves out an empty list.
    pub(super) fn listing(self, key: &str, items: impl IntoIterator<Item = impl Into<Json>>) -> Self {
        let items: Vec<Json> = items.into_iter().map(Into::into).collect();
        self.maybe(key, (!items.is_empty()).then_some(Json::List(items)))
    }

    /// Gives each number its own key.
    pub(super) fn numbers(self, keys: &[&str], values: &[f32], default: Option<f32>) -> Self {
        let stated = keys.iter().zip(values).filter(|(_, value)| Some(**value) != default);
        stated.fold(self, |object, (key, &value)| object.with(key, value))
    }

    /// Sets a member of a member, making those on the way.
    pub(super) fn put(&mut self, path: &[impl AsRef<str>], value: impl Into<Json>) {
        let Some((key, below)) = path.split_first() else { return };
        let place = self.0.iter().rposition(|member| member.0 == key.as_ref()).unwrap_or_else(|| {
            self.0.push((key.as_ref().into(), Self::new().into()));
            self.0.len() - 1
        });
        match &mut self.0[place].1 {
            Json::Object(inner) if !below.is_empty() => inner.put(below, value),
            member => *member = value.into(),
        }
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl Into<Json>>) -> Json {
    Json::List(items.into_iter().map(Into::into).collect())
}

/// Two hex digits for each channel.
pub(super) fn hex(channels: &[f32]) -> String {
    channels.iter().map(|channel| format!("{:02x}", (channel * 255.0).round() as u8)).collect()
}

macro_rules! json_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Json {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

json_from! {
    bool => Flag,
    i32 => Whole,
    u32 => Whole,
    f32 => Number,
    &str => Text,
    String => Text,
    Object => Object,
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => writer.serialize_none(),
            Self::Flag(flag) => writer.serialize_bool(*flag),
            Self::Whole(number) => writer.serialize_i64(*number),
            Self::Number(number) if *number == *number as i32 as f32 && number.abs() < 1e9 => {
                writer.serialize_i32(*number as i32)
            }
            Self::Number(number) => writer.serialize_f32(*number),
            Self::Text(text) => writer.serialize_str(text),
            Self::List(items) => writer.collect_seq(items),
            Self::Object(Object(members)) => {
                writer.collect_map(members.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}
