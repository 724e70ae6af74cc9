//! Writing outfits as JSON. What is at its default is left out.

use glam::Vec2;
use marionet_core::Color;
use serde::{Serialize, Serializer};

use super::group::Member;
use super::outfit_file::VERSION;
use super::{Fit, GroupLoan, Item, Order, Outfit, Pivot, Placing, Swap};
use crate::Skeleton;

impl Outfit {
    /// The text of an outfit file, which this and all later releases read. It is of version 1 if that can say it all.
    pub fn to_json(&self) -> String {
        self.to_json_for(&|_| true)
    }

    /// `may_have_mesh` takes a slot's name.
    fn to_json_for(&self, may_have_mesh: &dyn Fn(&str) -> bool) -> String {
        let version = if self.items().all(|item| item.suits_version_1(may_have_mesh)) { 1 } else { VERSION };
        let file =
            SavedOutfit { version, items: self.items().map(|item| SavedItem::new(item, version)).collect() };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }
}

impl Skeleton {
    /// As [`Outfit::to_json`] of what it wears, but of version 1 wherever that looks the same on this character.
    pub fn outfit_json(&self) -> String {
        self.outfit().to_json_for(&|slot| self.rig.find(slot).map_or(true, |slot| self.may_show_mesh(slot)))
    }
}

impl Item {
    fn suits_version_1(&self, may_have_mesh: &dyn Fn(&str) -> bool) -> bool {
        self.loans.is_empty()
            && self.swaps().chain(self.overlays()).all(|(_, swap)| swap.placing.is_basic())
            && self.swaps().all(|(slot, swap)| {
                swap.skips_meshes || !swap.placing.depends_on_version() || !may_have_mesh(slot)
            })
    }
}

#[derive(Serialize)]
struct SavedOutfit<'a> {
    version: u32,
    items: Vec<SavedItem<'a>>,
}

#[derive(Serialize)]
struct SavedItem<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    skins: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    borrow: Vec<SavedLoan<'a>>,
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
    #[serde(flatten)]
    placing: SavedPlacing<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place_meshes: Option<bool>,
}

#[derive(Serialize)]
struct SavedLoan<'a> {
    rig: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    atlas: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    skins: &'a [String],
    slots: Vec<SavedMember<'a>>,
    #[serde(flatten)]
    placing: SavedPlacing<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum SavedMember<'a> {
    Name(&'a str),
    Keys {
        slot: &'a str,
        from: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        attachment: Option<&'a str>,
    },
}

#[derive(Serialize)]
struct SavedPlacing<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rigid: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extend: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bone: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pivot: Option<SavedPivot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#box: Option<[f32; 2]>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum SavedPivot {
    Point([f32; 2]),
    Word(&'static str),
}

impl<'a> SavedItem<'a> {
    fn new(item: &'a Item, version: u32) -> Self {
        let saved = |(slot, swap): &'a (String, Swap<String>)| SavedSwap {
            slot,
            picture: &swap.picture,
            attachment: swap.attachment.as_deref(),
            placing: SavedPlacing::new(&swap.placing, false),
            place_meshes: (swap.skips_meshes && version > 1).then_some(false),
        };
        Self {
            name: &item.name,
            skins: &item.skins,
            borrow: item.loans.iter().map(SavedLoan::from).collect(),
            swap: item.swaps.iter().map(saved).collect(),
            overlay: item.overlays.iter().map(saved).collect(),
            dye: &item.dyes,
            hide: &item.hides,
            show: &item.shows,
        }
    }
}

impl<'a> From<&'a GroupLoan<String>> for SavedLoan<'a> {
    fn from(loan: &'a GroupLoan<String>) -> Self {
        let saved = |Member { slot, from, attachment }: &'a Member| match attachment.as_deref() {
            None if slot == from => SavedMember::Name(slot),
            attachment => SavedMember::Keys { slot, from, attachment },
        };
        Self {
            rig: &loan.lender,
            atlas: loan.atlas.as_deref(),
            skins: &loan.skins,
            slots: loan.members.iter().map(saved).collect(),
            placing: SavedPlacing::new(&loan.placing, true),
        }
    }
}

impl<'a> SavedPlacing<'a> {
    fn new(placing: &'a Placing, is_rigid_by_default: bool) -> Self {
        let Placing { fit, offset, rotation, scale, rigid, extend, ref bone, pivot, ref order, box_size } =
            *placing;
        let (before, after) = match order {
            Some(Order::Before(slot)) => (Some(slot.as_str()), None),
            Some(Order::After(slot)) => (None, Some(slot.as_str())),
            None => (None, None),
        };
        Self {
            fit: (fit != Fit::Contain).then(|| fit.name()),
            offset: (offset != Vec2::ZERO).then(|| offset.into()),
            rotation: (rotation != 0.0).then_some(rotation),
            scale: (scale != Vec2::ONE).then(|| scale.into()),
            rigid: (rigid != is_rigid_by_default).then_some(rigid),
            extend: extend.then_some(true),
            bone: bone.as_deref(),
            pivot: pivot.map(|pivot| match pivot {
                Pivot::At(point) => SavedPivot::Point(point.into()),
                Pivot::Anchor => SavedPivot::Word("anchor"),
            }),
            before,
            after,
            r#box: box_size.map(Vec2::into),
        }
    }
}

fn dyes_by_slot<S: Serializer>(dyes: &[(String, Color)], writer: S) -> Result<S::Ok, S::Error> {
    writer.collect_map(dyes.iter().map(|(slot, Color { r, g, b, a })| {
        let alpha = if *a == 255 { String::new() } else { format!("{a:02x}") };
        (slot, format!("#{r:02x}{g:02x}{b:02x}{alpha}"))
    }))
}
