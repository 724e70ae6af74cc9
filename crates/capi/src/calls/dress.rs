//! Swaps, dyes and outfits. None shows on any other skeleton, and no animation undoes one.

use super::assets::AssetsHandle;
use super::pictures::FrameHandle;
use super::prelude::*;
use super::rigs::RigHandle;
use super::skeletons::SkeletonHandle;

/// A new picture's size, against the old picture's box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Fit {
    /// As large as fits inside.
    Contain,
    /// As small as covers it.
    Cover,
    Stretch,
    /// One texel to a unit.
    Natural,
}

/// The point by which a picture is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum PivotKind {
    /// Its centre goes where the old picture's was.
    None,
    /// The pixel `pivot` lands on the bone.
    Point,
    /// The frame's own anchor lands on the bone.
    Anchor,
}

/// How a picture is placed in a slot.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SwapOptions {
    pub size: u32,
    pub fit: Code<Fit>,
    /// Replace only the attachment of this name, and not whatever the slot shows.
    pub attachment: Text,
    pub offset: Vec2,
    /// Zero in both axes stands for 1.
    pub scale: Vec2,
    /// Degrees clockwise.
    pub rotation: f32,
    /// The bone to follow, in place of the slot's or the one that weighs most on a mesh.
    pub bone: Text,
    /// A slot to draw the picture just behind.
    pub before: Text,
    /// Or one to draw it just in front of.
    pub after: Text,
    pub pivot_kind: Code<PivotKind>,
    /// In the picture's pixels, from its top left. The picture turns about it.
    pub pivot: Vec2,
    /// What an overlay is fitted to where its slot shows no picture. Zero in both axes stands for none.
    pub box_size: Vec2,
    /// On a mesh, draws the picture whole and unbent.
    pub rigid: Flag,
    /// Grows a mesh to hold the picture.
    pub extend: Flag,
}

/// Where another rig's attachment is found, and what it replaces.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LoanOptions {
    pub size: u32,
    /// The lender's slot. By default, the one of the same name.
    pub slot: Text,
    /// The lender's skin.
    pub skin: Text,
    /// Replace only the attachment of this name.
    pub instead_of: Text,
}

const FITS: &[mn::Fit] = &[mn::Fit::Contain, mn::Fit::Cover, mn::Fit::Stretch, mn::Fit::Natural];
const PIVOTS: &[PivotKind] = &[PivotKind::None, PivotKind::Point, PivotKind::Anchor];

impl SwapOptions {
    pub fn placing(&self) -> Result<mn::Placing> {
        let unless_zero = |pair: Vec2| pair.get().map(|pair| (pair != mn::glam::Vec2::ZERO).then_some(pair));
        let mut placing = mn::Placing::default();
        placing.fit = self.fit.pick("fit", FITS)?;
        (placing.offset, placing.rotation) = (self.offset.get()?, finite(self.rotation)?);
        placing.scale = unless_zero(self.scale)?.unwrap_or(placing.scale);
        (placing.rigid, placing.extend) = (self.rigid.get(), self.extend.get());
        placing.bone = self.bone.optional("bone")?.map(String::from);
        placing.box_size = unless_zero(self.box_size)?;
        placing.pivot = match (self.pivot_kind.pick("kind of pivot", PIVOTS)?, unless_zero(self.pivot)?) {
            (PivotKind::Point, point) => Some(mn::Pivot::At(point.unwrap_or_default())),
            (_, Some(_)) => {
                return Err(Error::invalid_argument("a `pivot` needs the `pivot_kind` of a point"));
            }
            (PivotKind::Anchor, None) => Some(mn::Pivot::Anchor),
            (PivotKind::None, None) => None,
        };
        placing.order = match (self.before.optional("slot")?, self.after.optional("slot")?) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid_argument("a picture cannot have both `before` and `after`"));
            }
            (Some(slot), None) => Some(mn::Order::Before(slot.into())),
            (None, after) => after.map(|slot| mn::Order::After(slot.into())),
        };
        Ok(placing)
    }

    pub fn lend(placing: &mn::Placing) -> Self {
        let (pivot_kind, pivot) = match placing.pivot {
            Some(mn::Pivot::At(point)) => (PivotKind::Point, point),
            Some(_) => (PivotKind::Anchor, Default::default()),
            None => (PivotKind::None, Default::default()),
        };
        let (before, after) = match &placing.order {
            Some(mn::Order::Before(slot)) => (Text::lend(slot), Text::NULL),
            Some(mn::Order::After(slot)) => (Text::NULL, Text::lend(slot)),
            _ => (Text::NULL, Text::NULL),
        };
        Self {
            size: 0,
            fit: Code::of(placing.fit, FITS),
            attachment: Text::NULL,
            offset: placing.offset.into(),
            scale: placing.scale.into(),
            rotation: placing.rotation,
            bone: Text::lend_optional(placing.bone.as_deref()),
            before,
            after,
            pivot_kind: Code::of(pivot_kind, PIVOTS),
            pivot: pivot.into(),
            box_size: placing.box_size.unwrap_or_default().into(),
            rigid: placing.rigid.into(),
            extend: placing.extend.into(),
        }
    }
}

fn swap_of(frame: FrameHandle, options: Options<SwapOptions>) -> Result<mn::Swap> {
    let given = options.get()?;
    let swap = mn::Swap::new(&*frame.get()?).with_placing(given.placing()?);
    Ok(given.attachment.optional("attachment")?.into_iter().fold(swap, mn::Swap::attachment))
}

/// Shows a frame in place of a slot's picture. It follows the slot's bone, mesh and colour.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_swap(
    skeleton: SkeletonHandle,
    slot: Text,
    frame: FrameHandle,
    options: Options<SwapOptions>,
) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.swap(slot.get("slot")?, swap_of(frame, options)?)))
}

/// Takes back a slot's swaps and loans, or if `attachment` is not NULL, those for that attachment.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_unswap(skeleton: SkeletonHandle, slot: Text, attachment: Text) -> Status {
    call(|| {
        skeleton.with(|skeleton| match attachment.optional("attachment")? {
            Some(attachment) => skeleton.unswap_attachment(slot.get("slot")?, attachment),
            None => skeleton.unswap(slot.get("slot")?),
        })
    })
}

/// Adds a frame over a slot's own picture, or to an empty slot.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_overlay(
    skeleton: SkeletonHandle,
    slot: Text,
    frame: FrameHandle,
    options: Options<SwapOptions>,
) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.overlay(slot.get("slot")?, swap_of(frame, options)?)))
}

/// Takes off a slot's overlays.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_remove_overlays(skeleton: SkeletonHandle, slot: Text) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.remove_overlays(slot.get("slot")?)))
}

/// Multiplies a slot's colour, whatever animations key.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_dye(skeleton: SkeletonHandle, slot: Text, color: Color) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.dye(slot.get("slot")?, color.get())))
}

/// Takes a dye back.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_undye(skeleton: SkeletonHandle, slot: Text) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.undye(slot.get("slot")?)))
}

/// Leaves a slot undrawn, whatever animations key.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_hide(skeleton: SkeletonHandle, slot: Text) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.hide(slot.get("slot")?)))
}

/// Draws a hidden slot again.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_unhide(skeleton: SkeletonHandle, slot: Text) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.unhide(slot.get("slot")?)))
}

/// Takes off everything: swaps, overlays, dyes, hidden slots and the outfit.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_undress(skeleton: SkeletonHandle) -> Status {
    call(|| skeleton.change(mn::Skeleton::undress))
}

/// Wears an outfit in place of the one worn. `json` is the text of an outfit file, whose pictures are asset keys.
/// On failure nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_wear(skeleton: SkeletonHandle, assets: AssetsHandle, json: Text) -> Status {
    call(|| {
        let outfit = mn::Outfit::from_json(json.get("outfit")?).map_err(in_argument)?;
        assets.with(|assets| skeleton.with(|skeleton| skeleton.wear(&outfit, assets)))
    })
}

/// The same for the outfit file at a path, whose pictures are looked for beside it first.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_wear_file(
    skeleton: SkeletonHandle,
    assets: AssetsHandle,
    path: Text,
) -> Status {
    call(|| assets.with(|assets| skeleton.with(|skeleton| assets.dress(skeleton, path.get("path")?))))
}

/// Adds an item to the outfit, in place of any of its name. `json` is one entry of an outfit's "items".
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_put_on(skeleton: SkeletonHandle, assets: AssetsHandle, json: Text) -> Status {
    call(|| {
        let item = mn::Item::from_json(json.get("item")?).map_err(in_argument)?;
        assets.with(|assets| skeleton.with(|skeleton| skeleton.put_on(item, assets)))
    })
}

/// Takes off the item with this name, which brings back whatever it covered.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_take_off(skeleton: SkeletonHandle, name: Text) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.take_off(name.get("item")?)))
}

/// What it wears, as the text of an outfit file. Direct swaps and dyes are not part of it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_outfit(skeleton: SkeletonHandle, json: Out<Text>) -> Status {
    call(|| skeleton.with(|skeleton| json.set(Text::lend(&skeleton.outfit_json()))))
}

/// Shows another rig's attachment in a slot. `mn_skeleton_unswap` takes it back.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_borrow_attachment(
    skeleton: SkeletonHandle,
    slot: Text,
    lender: RigHandle,
    attachment: Text,
    options: Options<LoanOptions>,
) -> Status {
    call(|| {
        let (lender, given) = (lender.get()?, options.get()?);
        let mut loan = mn::Loan::new(&lender.rig, attachment.get("attachment")?);
        loan = given.slot.optional("slot")?.into_iter().fold(loan, mn::Loan::slot);
        loan = given.skin.optional("skin")?.into_iter().fold(loan, mn::Loan::skin);
        loan = given.instead_of.optional("attachment")?.into_iter().fold(loan, mn::Loan::instead_of);
        skeleton.with(|skeleton| skeleton.borrow_attachment(slot.get("slot")?, loan))
    })
}

/// Shows slots of another rig, keeping their places relative to each other. `json` is one entry of an item's "borrow",
/// without "rig" and "atlas". `mn_skeleton_unswap` takes each slot back.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_borrow_slots(
    skeleton: SkeletonHandle,
    lender: RigHandle,
    json: Text,
) -> Status {
    call(|| {
        let loan =
            mn::GroupLoan::from_json(lender.get()?.rig.clone(), json.get("loan")?).map_err(in_argument)?;
        skeleton.with(|skeleton| skeleton.borrow_slots(&loan))
    })
}

/// Makes another rig's skin one that this skeleton can wear, under `name`, or if that is NULL under its own.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_borrow_skin(
    skeleton: SkeletonHandle,
    lender: RigHandle,
    skin: Text,
    name: Text,
) -> Status {
    call(|| {
        let (lender, skin) = (lender.get()?, skin.get("skin")?);
        skeleton.with(|skeleton| {
            skeleton.borrow_skin_as(&lender.rig, skin, name.optional("name")?.unwrap_or(skin))
        })
    })
}

/// What would be a malformed file is a wrong argument here.
fn in_argument(fault: Error) -> Error {
    if fault.kind() != mn::ErrorKind::Malformed {
        return fault;
    }
    let placed = fault.place().into_iter().fold(Error::invalid_argument(fault.message()), Error::at);
    fault.help().into_iter().fold(placed, Error::with_help)
}
