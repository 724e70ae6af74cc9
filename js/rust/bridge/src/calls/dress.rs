//! Swaps, dyes and outfits.

use std::sync::Arc;

use marionet::Loan;
use marionet::internal::values;
use marionet::{Assets, Item, Outfit, Result, Rig, Skeleton, Swap};

use super::assets::Store;
use super::{Calls, DONE, Outcome, done};
use crate::request::{Request, options};
use crate::stage::Stage;
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("skeleton.swap", |bridge, request| {
        let swap = swap(bridge, &request)?;
        done(bridge.skeleton(&request)?.swap(request.text("slot")?, swap)?)
    }),
    ("skeleton.overlay", |bridge, request| {
        let swap = swap(bridge, &request)?;
        done(bridge.skeleton(&request)?.overlay(request.text("slot")?, swap)?)
    }),
    ("skeleton.unswap", |bridge, request| {
        let (skeleton, slot) = (bridge.skeleton(&request)?, request.text("slot")?);
        match request.optional_text("attachment")? {
            Some(attachment) => done(skeleton.unswap_attachment(slot, attachment)?),
            None => done(skeleton.unswap(slot)?),
        }
    }),
    ("skeleton.removeOverlays", |bridge, request| {
        done(bridge.skeleton(&request)?.remove_overlays(request.text("slot")?)?)
    }),
    ("skeleton.dye", |bridge, request| {
        let (skeleton, slot) = (bridge.skeleton(&request)?, request.text("slot")?);
        match request.get("color") {
            Some(color) => done(skeleton.dye(slot, values::color(color)?)?),
            None => done(skeleton.undye(slot)?),
        }
    }),
    ("skeleton.hide", |bridge, request| done(bridge.skeleton(&request)?.hide(request.text("slot")?)?)),
    ("skeleton.unhide", |bridge, request| done(bridge.skeleton(&request)?.unhide(request.text("slot")?)?)),
    ("skeleton.undress", |bridge, request| {
        bridge.skeleton(&request)?.undress();
        DONE
    }),
    ("skeleton.wear", |bridge, request| {
        let ((skeleton, assets), outfit) = (with_assets(bridge, &request)?, request.require("outfit")?);
        match outfit.as_text() {
            Some(path) => done(assets.dress(skeleton, path)?),
            None => done(skeleton.wear(&Outfit::from_json(&outfit.to_json())?, assets)?),
        }
    }),
    ("skeleton.putOn", |bridge, request| {
        let (skeleton, assets) = with_assets(bridge, &request)?;
        done(skeleton.put_on(Item::from_json(&request.require("item")?.to_json())?, assets)?)
    }),
    ("skeleton.takeOff", |bridge, request| done(bridge.skeleton(&request)?.take_off(request.text("name")?)?)),
    ("skeleton.outfit", |bridge, request| Ok(Reply::Json(bridge.skeleton(&request)?.outfit().to_json()))),
    ("skeleton.borrowSkin", |bridge, request| {
        let lender = lender(bridge, &request)?;
        done(bridge.skeleton(&request)?.borrow_skin(&lender, request.text("skin")?)?)
    }),
    ("skeleton.borrowAttachment", borrow_attachment),
];

fn swap(bridge: &mut Bridge, request: &Request<'_>) -> Result<Swap> {
    let placing = request.require("options")?;
    placing.only_keys(&["attachment", "fit", "offset", "rotation", "scale"])?;
    let offset = placing.get("offset").map_or(Ok(Default::default()), values::pair)?;
    let scale = match placing.get("scale") {
        Some(pair) if pair.is_array() => values::numbers(pair)?,
        _ => [placing.number_or("scale", 1.0)?; 2],
    };
    let swap = Swap::new(bridge.frame(request)?)
        .fit(placing.optional_text("fit")?.unwrap_or("contain").parse()?)
        .offset(offset.x, offset.y)
        .rotation(placing.number_or("rotation", 0.0)?)
        .scale(scale[0], scale[1]);
    Ok(placing.optional_text("attachment")?.into_iter().fold(swap, Swap::attachment))
}

/// The request's skeleton, and the assets whose handle is its first number.
fn with_assets<'a>(bridge: &'a mut Bridge, request: &Request<'_>) -> Result<(&'a mut Skeleton, &'a Assets)> {
    let (stage, store) = bridge.objects.pair::<Stage, Store>([request.handle, request.x as u32])?;
    Ok((stage.scene.skeleton_mut(request.node)?, &store.assets))
}

fn lender(bridge: &mut Bridge, request: &Request<'_>) -> Result<Arc<Rig>> {
    bridge.objects.argument(request.require("lender")?, "a Rig")
}

fn borrow_attachment<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let lender = lender(bridge, &request)?;
    let mut loan = Loan::new(&lender, request.text("attachment")?);
    for member in options(request.get("options"), &["slot", "skin", "insteadOf"])? {
        loan = match member.key() {
            "slot" => loan.slot(member.text()?),
            "skin" => loan.skin(member.text()?),
            _ => loan.instead_of(member.text()?),
        };
    }
    done(bridge.skeleton(&request)?.borrow_attachment(request.text("slot")?, loan)?)
}
