//! Reading outfits from JSON. A key that is not known is an error, since it is most likely a misspelt one.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec2;
use marionet_core::{Error, Limits, Result};
use marionet_json::{Document, Object, Value, keys_of};
use serde::Deserialize;

use super::group::Member;
use super::{Fit, GroupLoan, Item, Order, Outfit, Pivot, Placing, Swap};
use crate::Rig;

/// Version 2 differs in one meaning: offset, rotation and scale move a swap on a mesh under every fit.
pub(super) const VERSION: u32 = 2;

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
    #[serde(default)]
    borrow: Vec<Value<'a>>,
    dye: Option<Value<'a>>,
    #[serde(default)]
    hide: Vec<String>,
    #[serde(default)]
    show: Vec<String>,
}

#[derive(Deserialize)]
struct SwapKeys {
    attachment: Option<String>,
    place_meshes: Option<bool>,
}

#[derive(Deserialize)]
struct LenderKeys {
    rig: String,
    atlas: Option<String>,
}

#[derive(Deserialize)]
struct LoanKeys<'a> {
    #[serde(default)]
    skins: Vec<String>,
    #[serde(borrow)]
    slots: Vec<Value<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MemberKeys {
    slot: String,
    from: Option<String>,
    attachment: Option<String>,
}

#[derive(Deserialize)]
struct PlacingKeys<'a> {
    #[serde(borrow)]
    fit: Option<Value<'a>>,
    offset: Option<[f32; 2]>,
    rotation: Option<f32>,
    scale: Option<Value<'a>>,
    rigid: Option<bool>,
    extend: Option<bool>,
    bone: Option<String>,
    pivot: Option<Value<'a>>,
    before: Option<String>,
    after: Option<String>,
    r#box: Option<[f32; 2]>,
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

    /// Reads the JSON of an outfit that is no file, and so need not state a version: without one it is of the
    /// latest. The default [`Limits`] apply.
    pub fn from_json(json: &str) -> Result<Self> {
        read_outfit_of(Document::from_text(json, &Limits::default())?.root().without_lines(), VERSION)
    }
}

impl Item {
    /// Reads the JSON of one entry of an outfit's `items`. The default [`Limits`] apply.
    pub fn from_json(json: &str) -> Result<Self> {
        read_item(Document::from_text(json, &Limits::default())?.root().without_lines(), VERSION)
    }
}

impl GroupLoan {
    /// Reads the JSON of one entry of an item's `borrow`, without `rig` and `atlas`. The default [`Limits`] apply.
    pub fn from_json(lender: impl Into<Arc<Rig>>, json: &str) -> Result<Self> {
        let document = Document::from_text(json, &Limits::default())?;
        let entry = document.root().without_lines().object()?;
        entry.only_keys(&[keys_of::<LoanKeys<'_>>(), keys_of::<PlacingKeys<'_>>()])?;
        read_loan(&entry, lender.into())
    }
}

/// Reads an outfit that may stand inside another file, where it need not state a version. Such files were stored
/// when there was only version 1.
pub fn read_outfit(outfit: Value<'_>) -> Result<Outfit> {
    read_outfit_of(outfit, 1)
}

fn read_outfit_of(outfit: Value<'_>, unstated_version: u32) -> Result<Outfit> {
    let outfit = outfit.object()?;
    outfit.check_version("outfit", 1..=VERSION)?;
    let version = outfit.get("version").map_or(Ok(unstated_version), Value::read)?;
    outfit.only_keys(&[&["version", "items"]])?;
    let (mut items, mut names) = (Vec::new(), HashSet::new());
    for entry in outfit.require("items")?.items()? {
        let item = read_item(entry, version)?;
        if !names.insert(item.name.clone()) {
            let repeated = Error::malformed(format!("there is already an item called {:?}", item.name));
            return Err(entry.object()?.require("name")?.blame(repeated));
        }
        items.push(Arc::new(item));
    }
    Ok(Outfit { items })
}

fn read_item(item: Value<'_>, version: u32) -> Result<Item> {
    let ItemKeys { name, skins, swap, overlay, borrow, dye, hide, show } = item.read()?;
    let named_swap = |entry: Value<'_>, version| {
        // Scene files say `image` or `frame`, and their entries should paste in as they are.
        read_swap_of(&entry.object()?, version, &["picture", "image", "frame"], |_, key| key.read())
    };
    let swaps = swap.into_iter().map(|entry| named_swap(entry, version)).collect::<Result<_>>()?;
    let overlay_of = |entry: Value<'_>| match entry.object()?.get("place_meshes") {
        Some(key) => {
            Err(key.blame(Error::malformed("an overlay is always placed, so only a swap has this key")))
        }
        None => named_swap(entry, VERSION),
    };
    let overlays = overlay.into_iter().map(overlay_of).collect::<Result<_>>()?;
    let loans = borrow.into_iter().map(|entry| read_named_loan(&entry.object()?)).collect::<Result<_>>()?;
    let dye = dye.map(Value::object).transpose()?;
    let dyes = dye.iter().flat_map(Object::members).map(|(slot, color)| Ok((slot.into(), color.color()?)));
    let dyes = dyes.collect::<Result<_>>()?;
    Ok(Item { name, skins, loans, swaps, overlays, dyes, hides: hide, shows: show })
}

/// The slot and the swap of an entry in a scene file. Exactly one of `picture_keys` must be
/// there, and `picture` is given that key and its value.
pub fn read_swap<P>(
    entry: &Object<'_>,
    picture_keys: &[&'static str],
    picture: impl FnOnce(&str, Value<'_>) -> Result<P>,
) -> Result<(String, Swap<P>)> {
    read_swap_of(entry, 1, picture_keys, picture)
}

fn read_swap_of<P>(
    entry: &Object<'_>,
    version: u32,
    picture_keys: &[&'static str],
    picture: impl FnOnce(&str, Value<'_>) -> Result<P>,
) -> Result<(String, Swap<P>)> {
    entry.only_keys(&[&["slot"], picture_keys, keys_of::<SwapKeys>(), keys_of::<PlacingKeys<'_>>()])?;
    let slot = entry.require("slot")?.read()?;
    let Some((key, value)) = entry.one_of(picture_keys)? else {
        return Err(entry.value().blame(Error::malformed(format!("a swap needs one of {picture_keys:?}"))));
    };
    let (SwapKeys { attachment, place_meshes }, placing) = (entry.read()?, read_placing(entry, false)?);
    if place_meshes == Some(false) && (placing.fit == Fit::Cover || !placing.is_basic()) {
        let cause = "`place_meshes` cannot be false with the fit `cover`, or with a key that version 1 lacks";
        return Err(entry.value().blame(Error::malformed(cause)));
    }
    let skips_meshes = !place_meshes.unwrap_or(version > 1) && placing.depends_on_version();
    Ok((slot, Swap { picture: picture(key, value)?, attachment, placing, skips_meshes }))
}

fn read_placing(entry: &Object<'_>, is_rigid_by_default: bool) -> Result<Placing> {
    let PlacingKeys { fit, offset, rotation, scale, rigid, extend, bone, pivot, before, after, r#box } =
        entry.read()?;
    entry.one_of(&["before", "after"])?;
    let placing = Placing {
        fit: fit.map_or(Ok(Fit::Contain), Value::parse)?,
        offset: offset.map_or(Vec2::ZERO, Vec2::from),
        rotation: rotation.unwrap_or(0.0),
        scale: scale.map_or(Ok(Vec2::ONE), Value::scale)?,
        rigid: rigid.unwrap_or(is_rigid_by_default),
        extend: extend.unwrap_or(false),
        bone,
        pivot: pivot.map(read_pivot).transpose()?,
        order: before.map(Order::Before).or(after.map(Order::After)),
        box_size: r#box.map(Vec2::from),
    };
    entry.value().check(placing.check()).map(|()| placing)
}

fn read_pivot(pivot: Value<'_>) -> Result<Pivot> {
    if pivot.is_array() {
        Ok(Pivot::At(pivot.read::<[f32; 2]>()?.into()))
    } else if pivot.text().is_ok_and(|word| word.eq_ignore_ascii_case("anchor")) {
        Ok(Pivot::Anchor)
    } else {
        Err(pivot.expected("a list of 2 numbers, or \"anchor\""))
    }
}

fn read_named_loan(entry: &Object<'_>) -> Result<GroupLoan<String>> {
    entry.only_keys(&[keys_of::<LenderKeys>(), keys_of::<LoanKeys<'_>>(), keys_of::<PlacingKeys<'_>>()])?;
    let LenderKeys { rig, atlas } = entry.read()?;
    Ok(GroupLoan { atlas, ..read_loan(entry, rig)? })
}

fn read_loan<R>(entry: &Object<'_>, lender: R) -> Result<GroupLoan<R>> {
    let LoanKeys { skins, slots } = entry.read()?;
    let member = |member: Value<'_>| {
        let MemberKeys { slot, from, attachment } = if member.is_object() {
            member.read()?
        } else {
            MemberKeys { slot: member.read()?, from: None, attachment: None }
        };
        Ok(Member { from: from.unwrap_or_else(|| slot.clone()), slot, attachment })
    };
    let members = slots.into_iter().map(member).collect::<Result<_>>()?;
    Ok(GroupLoan { lender, atlas: None, skins, members, placing: read_placing(entry, true)? })
}
