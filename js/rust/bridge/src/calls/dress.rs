//! Swaps, dyes and outfits.

use marionet::{Assets, Error, ErrorKind, Fit, Item, Loan, Outfit, Result, Skeleton, Swap};

use super::assets::Store;
use super::rigs::LoadedRig;
use super::{Calls, DONE, Outcome, done};
use crate::argument::as_invalid;
use crate::hosted_scene::HostedScene;
use crate::request::Request;
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("skeleton.swap", |bridge, request| {
        let swap = swap(bridge, &request)?;
        done(bridge.skeleton(&request)?.swap(&request.text("slot")?, swap)?)
    }),
    ("skeleton.overlay", |bridge, request| {
        let swap = swap(bridge, &request)?;
        done(bridge.skeleton(&request)?.overlay(&request.text("slot")?, swap)?)
    }),
    ("skeleton.unswap", |bridge, request| {
        let (skeleton, slot) = (bridge.skeleton(&request)?, &*request.text("slot")?);
        match request.optional_text("attachment")? {
            Some(attachment) => done(skeleton.unswap_attachment(slot, &attachment)?),
            None => done(skeleton.unswap(slot)?),
        }
    }),
    ("skeleton.removeOverlays", |bridge, request| {
        done(bridge.skeleton(&request)?.remove_overlays(&request.text("slot")?)?)
    }),
    ("skeleton.dye", |bridge, request| {
        let (skeleton, slot) = (bridge.skeleton(&request)?, &*request.text("slot")?);
        match request.get("color") {
            Some(color) => done(skeleton.dye(slot, color.color()?)?),
            None => done(skeleton.undye(slot)?),
        }
    }),
    ("skeleton.hide", |bridge, request| done(bridge.skeleton(&request)?.hide(&request.text("slot")?)?)),
    ("skeleton.unhide", |bridge, request| done(bridge.skeleton(&request)?.unhide(&request.text("slot")?)?)),
    ("skeleton.undress", |bridge, request| {
        bridge.skeleton(&request)?.undress();
        DONE
    }),
    ("skeleton.wearFile", |bridge, request| {
        let (skeleton, assets) = with_assets(bridge, &request)?;
        done(assets.dress(skeleton, &request.text("path")?)?)
    }),
    ("skeleton.wear", |bridge, request| {
        let (skeleton, assets) = with_assets(bridge, &request)?;
        done(skeleton.wear(&Outfit::from_json(&request.text("json")?).map_err(in_argument)?, assets)?)
    }),
    ("skeleton.putOn", |bridge, request| {
        let (skeleton, assets) = with_assets(bridge, &request)?;
        done(skeleton.put_on(Item::from_json(&request.text("json")?).map_err(in_argument)?, assets)?)
    }),
    ("skeleton.takeOff", |bridge, request| {
        done(bridge.skeleton(&request)?.take_off(&request.text("name")?)?)
    }),
    ("skeleton.outfit", |bridge, request| Ok(Reply::Json(bridge.skeleton(&request)?.outfit().to_json()))),
    ("skeleton.borrowSkin", |bridge, request| {
        let lender = lender(bridge, &request)?;
        done(bridge.skeleton(&request)?.borrow_skin(&lender.rig, &request.text("skin")?)?)
    }),
    ("skeleton.borrowAttachment", borrow_attachment),
];

fn swap(bridge: &mut Bridge, request: &Request<'_>) -> Result<Swap> {
    let fits = [Fit::Contain, Fit::Cover, Fit::Stretch, Fit::Natural].map(|fit| (fit.name(), fit));
    let mut swap = Swap::new(bridge.frame(request)?);
    let options = request.options(&["attachment", "fit", "offset", "rotation", "scale"])?;
    for member in options.filter(|member| !member.is_null()) {
        swap = match member.key() {
            "attachment" => swap.attachment(member.text()?),
            "fit" => swap.fit(member.word(&fits)?),
            "offset" => member.pair().map(|offset| swap.offset(offset.x, offset.y))?,
            "rotation" => swap.rotation(member.number()?),
            _ => member.scale().map(|scale| swap.scale(scale.x, scale.y))?,
        };
    }
    Ok(swap)
}

/// What would be a malformed outfit file is a wrong argument here.
fn in_argument(fault: Error) -> Error {
    if fault.kind() == ErrorKind::Malformed { as_invalid(&fault) } else { fault }
}

/// The request's skeleton, and the assets whose handle is its first number.
fn with_assets<'a>(bridge: &'a mut Bridge, request: &Request<'_>) -> Result<(&'a mut Skeleton, &'a Assets)> {
    let (hosted, store) = bridge.objects.pair::<HostedScene, Store>([request.handle, request.x as u32])?;
    Ok((hosted.scene.skeleton_mut(request.node)?, &store.assets))
}

fn lender(bridge: &mut Bridge, request: &Request<'_>) -> Result<LoadedRig> {
    bridge.objects.argument(request.require("lender")?, "a Rig")
}

fn borrow_attachment<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let lender = lender(bridge, &request)?;
    let attachment = request.text("attachment")?;
    let mut loan = Loan::new(&lender.rig, &attachment);
    let named =
        request.options(&["slot", "skin", "insteadOf"])?.map(|member| Ok((member.key(), member.text()?)));
    let named = named.collect::<Result<Vec<_>>>()?;
    for (key, name) in &named {
        loan = match *key {
            "slot" => loan.slot(name),
            "skin" => loan.skin(name),
            _ => loan.instead_of(name),
        };
    }
    done(bridge.skeleton(&request)?.borrow_attachment(&request.text("slot")?, loan)?)
}
