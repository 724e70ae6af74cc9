//! Descriptions of assets, in any of their forms, as objects in the plain form.
//!
//! Only a description whose root is of a wanted type is turned into a tree. A skeleton's own JSON never is: it stays
//! text, which keeps the order of its keys and the digits of its numbers.

use marionet_core::{Budget, Error, Result, text};
use marionet_json::Value;
use serde_json::{Value as Json, json};

use super::catalog::long_id;
use super::compiled::Tables;
use crate::{AssetKind, Assets};

pub(super) const SKELETON_JSON: &str = "_skeletonJson";

/// What an object of this type becomes, if it is read at all.
pub(super) fn kind_of(type_name: &str) -> Option<AssetKind> {
    Some(match type_name {
        "cc.Texture2D" | "cc.ImageAsset" => AssetKind::Texture,
        "cc.SpriteFrame" => AssetKind::Frame,
        "cc.SpriteAtlas" | "dragonBones.DragonBonesAtlasAsset" => AssetKind::Atlas,
        "sp.SkeletonData" => AssetKind::Skeleton,
        "cc.AnimationClip" => AssetKind::Animations,
        _ => return None,
    })
}

pub(super) struct Document {
    pub(super) objects: Vec<Json>,
    pub(super) root: usize,
}

impl Document {
    pub(super) fn root(&self) -> &Json {
        self.objects.get(self.root).unwrap_or(&Json::Null)
    }

    /// The value, or the object that it stands for.
    pub(super) fn follow<'a>(&'a self, value: &'a Json) -> &'a Json {
        let object = |place| self.objects.get(place).unwrap_or(&Json::Null);
        position(&value["__id__"]).map_or(value, object)
    }

    fn of_content(type_name: &str, content: Json) -> Self {
        let mut root = json!({ "__type__": type_name });
        root["content"] = content;
        Self { objects: vec![root], root: 0 }
    }
}

/// Reads the descriptions of one file.
pub(super) struct Reader<'a> {
    assets: &'a Assets,
    /// For the trees of this file, which are dropped with it.
    memory: Budget,
}

/// `None` for a type that is not read.
pub(super) type Described = Result<Option<Document>>;

impl<'a> Reader<'a> {
    pub(super) fn new(assets: &'a Assets) -> Self {
        Self { assets, memory: Budget::new(assets.limits()) }
    }

    pub(super) fn parse<'b>(&self, bytes: &'b [u8]) -> Result<marionet_json::Document<'b>> {
        self.assets.load().budget.work("reading it", 2 * bytes.len() as u64)?;
        marionet_json::Document::parse(bytes, self.assets.limits())
    }

    /// As [`parse`](Self::parse), for a file that no person has edited.
    pub(super) fn parse_built<'b>(&self, bytes: &'b [u8]) -> Result<marionet_json::Document<'b>> {
        self.parse(bytes).map_err(|error| {
            let start = text::decode_lossy(&bytes[..bytes.len().min(1024)]).0;
            let is_json =
                start.trim_start().starts_with(['{', '[']) || start.contains("\":") || start.contains("\",");
            if is_json { error } else { super::unrecognized(bytes, "JSON") }
        })
    }

    /// Charges memory that the trees take.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        self.memory.charge("its description", bytes as u64)?;
        self.assets.load().budget.work("reading it", bytes as u64 / 32)
    }

    pub(super) fn tree(&self, value: Value<'_>) -> Result<Json> {
        // An object of one member, in seven bytes of text, takes a whole node of a map.
        const FOR_A_BYTE: usize = 96;
        self.spend(FOR_A_BYTE * value.size())?;
        serde_json::from_str(value.json()).map_err(|cause| Error::malformed(cause.to_string()))
    }

    /// The value of an object's property of this name.
    pub(super) fn property(&self, name: &str, value: Value<'_>) -> Result<Json> {
        if name == SKELETON_JSON && value.is_object() {
            return self.spend(value.size()).map(|()| value.json().into());
        }
        self.tree(value)
    }

    /// A description in the plain or the compiled form.
    pub(super) fn single(&self, value: Value<'_>) -> Described {
        let parts = if value.is_array() { value.items()? } else { vec![value] };
        match &parts[..] {
            [version, rest @ ..] if version.is_number() && rest.len() == 10 => {
                Tables::new(self, &rest[..4])?.document(&rest[4..])
            }
            [root, others @ ..] if root.is_object() => self.plain(*root, others),
            _ => Err(Error::malformed("this is not the description of an asset")),
        }
    }

    fn plain(&self, root: Value<'_>, others: &[Value<'_>]) -> Described {
        let root = root.object()?;
        let type_name = root.get("__type__").filter(|name| name.is_string()).map(Value::text).transpose()?;
        if type_name.and_then(|name| kind_of(&name)).is_none() {
            return Ok(None);
        }
        let members = root.members().map(|(name, value)| Ok((name.to_owned(), self.property(name, value)?)));
        let root = members.collect::<Result<_>>().map(Json::Object);
        let objects = [root].into_iter().chain(others.iter().map(|other| self.tree(*other)));
        Ok(Some(Document { objects: objects.collect::<Result<_>>()?, root: 0 }))
    }

    /// Gives `take` each description of a pack, with its place.
    pub(super) fn pack(
        &self,
        pack: Value<'_>,
        mut take: impl FnMut(usize, Described) -> Result<()>,
    ) -> Result<()> {
        let mut place = 0..;
        let mut next = |described| take(place.next().unwrap_or_default(), described);
        if pack.is_array() {
            return match &pack.items()?[..] {
                [version, tables @ .., sections] if version.is_number() && tables.len() == 4 => {
                    let tables = Tables::new(self, tables)?;
                    let document = |section: Value<'_>| tables.document(&list(section)?);
                    list(*sections)?.into_iter().map(document).try_for_each(next)
                }
                documents => documents.iter().try_for_each(|document| next(self.single(*document))),
            };
        }
        let pack = pack.object()?;
        let (type_name, data) = (pack.require("type")?.text()?, pack.require("data")?);
        let Some(_) = kind_of(&type_name) else { return Ok(()) };
        let of_content = |content| Some(Document::of_content(&type_name, content));
        if data.is_string() {
            return data.text()?.split('|').try_for_each(|content| next(Ok(of_content(content.into()))));
        }
        list(data)?.into_iter().try_for_each(|entry| {
            next(match &*type_name {
                "cc.Texture2D" => {
                    self.tree(entry).map(|parts| of_content(json!({"base": parts[0], "mipmaps": parts[1]})))
                }
                _ if entry.is_array() => self.single(entry),
                _ => self.tree(entry).map(of_content),
            })
        })
    }

    /// A description in CCON: JSON with a `document`, or a binary file that holds JSON or MessagePack.
    pub(super) fn ccon(&self, bytes: &[u8]) -> Described {
        let Some(after_mark) = bytes.strip_prefix(b"CCON") else {
            return self.single(self.parse_built(bytes)?.root().object()?.require("document")?);
        };
        let cut_short = || Error::malformed("the file is cut short");
        let (header, rest) = after_mark.split_at_checked(12).ok_or_else(cut_short)?;
        let [version, _, length] = [0, 1, 2].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        let mut document = rest.get(..length as usize).ok_or_else(cut_short)?;
        match version {
            1 => self.single(self.parse(document)?.root()),
            2 => {
                const MOST_NESTING: usize = 128;
                self.spend(256 * document.len())?;
                let value = rmpv::decode::read_value_with_max_depth(&mut document, MOST_NESTING)
                    .map_err(|cause| Error::malformed(format!("its MessagePack is damaged ({cause})")))?;
                let objects = match from_message_pack(value) {
                    Json::Array(objects) => objects,
                    only => vec![only],
                };
                let document = Document { objects, root: 0 };
                Ok(kind_of(type_of(document.root())).map(|_| document))
            }
            _ => Err(Error::unsupported(format!("CCON version {version} is not one of 1 and 2"))),
        }
    }
}

fn from_message_pack(value: rmpv::Value) -> Json {
    match value {
        rmpv::Value::Array(items) => items.into_iter().map(from_message_pack).collect(),
        rmpv::Value::Map(members) => (members.into_iter())
            .filter_map(|(key, value)| Some((key.as_str()?.to_owned(), from_message_pack(value))))
            .collect(),
        rmpv::Value::String(text) => text.into_str().into(),
        rmpv::Value::Boolean(flag) => flag.into(),
        other => other.as_i64().map_or_else(|| other.as_f64().into(), Json::from),
    }
}

/// The elements of a list. An empty table may be written as `0`.
///
/// The error has no place, since finding one takes a pass over the file, and a pack can hold any number of faults.
pub(super) fn list(value: Value<'_>) -> Result<Vec<Value<'_>>> {
    match value {
        _ if value.is_array() => value.items(),
        _ if value.is_number() || value.is_null() => Ok(Vec::new()),
        _ => Err(Error::malformed("a list is missing from its description")),
    }
}

/// The elements of a list. Anything else has none.
pub(super) fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The members of an object. Anything else has none.
pub(super) fn members(value: &Json) -> impl Iterator<Item = (&String, &Json)> {
    value.as_object().into_iter().flatten()
}

/// Empty unless it is a string.
pub(super) fn string(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// A finite number, whether or not it is in quotes.
pub(super) fn number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

pub(super) fn integer(value: &Json) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0 && number.abs() < 1e15).map(|number| number as i64)
}

pub(super) fn position(value: &Json) -> Option<usize> {
    integer(value)?.try_into().ok()
}

pub(super) fn flag(value: &Json) -> bool {
    *value == true
        || string(value).eq_ignore_ascii_case("true")
        || number(value).is_some_and(|one| one != 0.0)
}

pub(super) fn type_of(object: &Json) -> &str {
    string(&object["__type__"])
}

/// The id that a reference, or a bare string, holds.
pub(super) fn id_of(value: &Json) -> Option<String> {
    // No real one is near this long, and a few bytes of a compiled file can repeat it.
    const LONGEST: usize = 100;
    value.as_str().or(value["__uuid__"].as_str()).filter(|id| (1..LONGEST).contains(&id.len())).map(long_id)
}
