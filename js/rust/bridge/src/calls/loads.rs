//! One load that is tried until it has all it needs: see [`crate::source`].

use marionet::internal::codec;
use marionet::{Limits, Rig};

use super::assets::Store;
use super::{Calls, DONE, Outcome, done, json};
use crate::json::object;
use crate::request::Request;
use crate::source::{HostSource, Parcel, Want};
use crate::{Bridge, Reply};

struct Load {
    source: HostSource,
    limits: Limits,
    /// Empty during a try, when the source has it.
    parcel: Parcel,
}

pub(super) const CALLS: Calls = &[
    ("load.new", |bridge, request| {
        let Store { assets, source } = bridge.objects.get(request.handle)?;
        let load =
            Load { source: source.clone(), limits: assets.limits().clone(), parcel: Parcel::default() };
        bridge.objects.hand_over(load)
    }),
    ("load.begin", |bridge, request| {
        let Load { source, parcel, .. } = bridge.objects.get(request.handle)?;
        *source.parcel() = Some(Parcel { want: None, ..std::mem::take(parcel) });
        DONE
    }),
    ("load.end", end),
    ("load.wantedImage", |bridge, request| match &bridge.objects.get::<Load>(request.handle)?.parcel.want {
        Some(Want::Pixels { file, .. }) => Ok(Reply::Bytes(file.into())),
        _ => DONE,
    }),
    ("load.bringFile", bring_file),
    ("load.bringPixels", |bridge, mut request| {
        let Load { limits, parcel, .. } = bridge.objects.get(request.handle)?;
        let Some(Want::Pixels { path, upright, .. }) = parcel.want.take() else { return DONE };
        let image = request.take_image(limits).map_err(|error| error.in_file(&path))?;
        done(parcel.pixels.insert((path, upright), image))
    }),
];

/// Ends a try, and says what stopped it, if anything.
fn end<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let Load { source, parcel, limits } = bridge.objects.get(request.handle)?;
    *parcel = source.parcel().take().unwrap_or_default();
    match &parcel.want {
        Some(Want::File(path)) => json(object!(kind: "file", path: path, mostBytes: limits.unpacked_bytes)),
        Some(Want::Pixels { path, upright, .. }) => {
            json(object!(kind: "pixels", path: path, upright: *upright))
        }
        None => DONE,
    }
}

fn bring_file<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    /// Above this, a file is not worth keeping to save a request.
    const MOST_BYTES_KEPT: usize = 1 << 20;
    let Load { source, parcel, limits } = bridge.objects.get(request.handle)?;
    let Some(Want::File(path)) = parcel.want.take() else { return DONE };
    let bytes = request.require("found")?.flag()?.then_some(request.bytes);
    if let Some(bytes) = &bytes {
        limits.check_bytes(bytes.len() as u64).map_err(|error| error.in_file(&path))?;
        // Textures and rigs are cached once loaded, but an atlas is read again for each `ATLAS#FRAME`.
        if bytes.len() <= MOST_BYTES_KEPT && codec::sniff(bytes).is_none() && !Rig::recognizes(bytes) {
            source.memory.insert(&path, bytes.clone());
        }
    }
    done(parcel.files.insert(path, bytes))
}
