//! Outfits as JSON. A key that is not known is an error, since it is most likely a misspelt one.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec2;
use marionet_core::{Color, Error, Limits, Result};
use marionet_json::{Document, Object, Value, keys_of};
use serde::{Deserialize, Serialize, Serializer};

use super::swap::Placing;
use super::{Fit, Item, Outfit, Swap};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ItemKeys<'a> {
    name: String,
    #[serde(default)]
    skins: Vec<String>,
    #[serde(default, borrow)]
    swap: Vec<Value<'a>>,
    #[serde(default)]
    overlay: Vec<Value<'a>>,
    dye: Option<Value<'a>>,
    #[serde(default)]
    hide: Vec<String>,
    #[serde(default)]
    show: Vec<String>,
}

#[derive(Deserialize)]
struct PlacingKeys<'a> {
    attachment: Option<String>,
    #[serde(borrow)]
    fit: Option<Value<'a>>,
    offset: Option<[f32; 2]>,
    rotation: Option<f32>,
    scale: Option<Value<'a>>,
}

impl Outfit {
    /// Reads an outfit file. `name` is only for messages.
    ///
    /// ```
    /// # use marionet_core::Limits;
    /// # use marionet_skeleton::Outfit;
    /// let file = br#"{ "version": 1, "items": [{ "name": "helmet", "hide": ["hair"] }] }"#;
    /// let outfit = Outfit::from_bytes("guard.outfit.json", file, &Limits::default())?;
    /// assert_eq!(outfit.items().len(), 1);
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    pub fn from_bytes(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let read = || {
            let document = Document::parse(bytes, limits)?;
            let outfit = read_outfit(document.root())?;
            document.root().object()?.require("version").map(|_| outfit)
        };
        read().map_err(marionet_core::or_foreign(bytes)).map_err(|error| error.in_file(name))
    }

    /// Reads the JSON of an outfit that is no file, and so need not state a version. The default
    /// [`Limits`] apply.
    pub fn from_json(json: &str) -> Result<Self> {
        read_outfit(Document::from_text(json, &Limits::default())?.root().without_lines())
    }

    /// The text of an outfit file, which this and all later releases read.
    pub fn to_json(&self) -> String {
        let file = SavedOutfit { version: VERSION, items: self.items().map(SavedItem::from).collect() };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }
}

impl Item {
    /// Reads the JSON of one entry of an outfit's `items`. The default [`Limits`] apply.
    pub fn from_json(json: &str) -> Result<Self> {
        read_item(Document::from_text(json, &Limits::default())?.root().without_lines())
    }
}

/// Reads an outfit that may stand inside another file, where it need not state a version.
pub fn read_outfit(outfit: Value<'_>) -> Result<Outfit> {
    let outfit = outfit.object()?;
    outfit.check_version("outfit", 1..=VERSION)?;
    outfit.only_keys(&[&["version", "items"]])?;
    let (mut items, mut names) = (Vec::new(), HashSet::new());
    for entry in outfit.require("items")?.items()? {
        let item = read_item(entry)?;
        if !names.insert(item.name.clone()) {
            let repeated = Error::malformed(format!("there is already an item called {:?}", item.name));
            return Err(entry.object()?.require("name")?.blame(repeated));
        }
        items.push(Arc::new(item));
    }
    Ok(Outfit { items })
}

fn read_item(item: Value<'_>) -> Result<Item> {
    let ItemKeys { name, skins, swap, overlay, dye, hide, show } = item.read()?;
    let named_swap = |entry: Value<'_>| {
        // Scene files say `image` or `frame`, and their entries should paste in as they are.
        read_swap(&entry.object()?, &["picture", "image", "frame"], |_, key| key.read())
    };
    let swaps = |entries: Vec<_>| entries.into_iter().map(named_swap).collect::<Result<_>>();
    let dye = dye.map(Value::object).transpose()?;
    let dyes = dye.iter().flat_map(Object::members).map(|(slot, color)| Ok((slot.into(), color.color()?)));
    let dyes = dyes.collect::<Result<_>>()?;
    Ok(Item { name, skins, swaps: swaps(swap)?, overlays: swaps(overlay)?, dyes, hides: hide, shows: show })
}

/// The slot and the swap of an entry in a scene or outfit file. Exactly one of `picture_keys` must be
/// there, and `picture` is given that key and its value.
pub fn read_swap<P>(
    entry: &Object<'_>,
    picture_keys: &[&'static str],
    picture: impl FnOnce(&str, Value<'_>) -> Result<P>,
) -> Result<(String, Swap<P>)> {
    entry.only_keys(&[&["slot"], picture_keys, keys_of::<PlacingKeys<'_>>()])?;
    let slot = entry.require("slot")?.read()?;
    let Some((key, value)) = entry.one_of(picture_keys)? else {
        return Err(entry.value().blame(Error::malformed(format!("a swap needs one of {picture_keys:?}"))));
    };
    let PlacingKeys { attachment, fit, offset, rotation, scale } = entry.read()?;
    let placing = Placing {
        fit: fit.map_or(Ok(Fit::Contain), Value::parse)?,
        offset: offset.map_or(Vec2::ZERO, Vec2::from),
        rotation: rotation.unwrap_or(0.0),
        scale: scale.map_or(Ok(Vec2::ONE), Value::scale)?,
    };
    Ok((slot, Swap { picture: picture(key, value)?, attachment, placing }))
}

#[derive(Serialize)]
struct SavedOutfit<'a> {
    version: u32,
    items: Vec<SavedItem<'a>>,
}

/// What is at its default is left out.
#[derive(Serialize)]
struct SavedItem<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    skins: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    swap: Vec<SavedSwap<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    overlay: Vec<SavedSwap<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "dyes_by_slot")]
    dye: &'a [(String, Color)],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    hide: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    show: &'a [String],
}

#[derive(Serialize)]
struct SavedSwap<'a> {
    slot: &'a str,
    picture: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    attachment: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f32; 2]>,
}

impl<'a> From<&'a Item> for SavedItem<'a> {
    fn from(item: &'a Item) -> Self {
        let [swap, overlay] =
            [&item.swaps, &item.overlays].map(|swaps| swaps.iter().map(SavedSwap::from).collect());
        Self {
            name: &item.name,
            skins: &item.skins,
            swap,
            overlay,
            dye: &item.dyes,
            hide: &item.hides,
            show: &item.shows,
        }
    }
}

impl<'a> From<&'a (String, Swap<String>)> for SavedSwap<'a> {
    fn from((slot, swap): &'a (String, Swap<String>)) -> Self {
        let Placing { fit, offset, rotation, scale } = swap.placing;
        Self {
            slot,
            picture: &swap.picture,
            attachment: swap.attachment.as_deref(),
            fit: (fit != Fit::Contain).then(|| fit.name()),
            offset: (offset != Vec2::ZERO).then(|| offset.into()),
            rotation: (rotation != 0.0).then_some(rotation),
            scale: (scale != Vec2::ONE).then(|| scale.into()),
        }
    }
}

fn dyes_by_slot<S: Serializer>(dyes: &[(String, Color)], writer: S) -> Result<S::Ok, S::Error> {
    writer.collect_map(dyes.iter().map(|(slot, Color { r, g, b, a })| {
        let alpha = if *a == 255 { String::new() } else { format!("{a:02x}") };
        (slot, format!("#{r:02x}{g:02x}{b:02x}{alpha}"))
    }))
}
