//! One load that is tried until it has all it needs: see [`crate::source`].

use marionet::{Decode, Image, Rig};

use super::assets::Store;
use super::{Calls, DONE, Outcome, done, json};
use crate::reply::{list, object};
use crate::request::Request;
use crate::source::{HostSource, LoadState};
use crate::{Bridge, Reply};

pub(super) struct Load {
    source: HostSource,
    /// Empty during a try, when the source has it.
    pub(super) state: LoadState,
}

pub(super) const CALLS: Calls = &[
    ("load.new", |bridge, request| {
        let Store { assets, source } = bridge.objects.get(request.handle)?;
        let load = Load { source: source.clone(), state: LoadState::new(assets.options().limits.clone()) };
        bridge.objects.hand_over(load)
    }),
    ("load.begin", |bridge, request| {
        let Load { source, state } = bridge.objects.get(request.handle)?;
        *source.load() = Some(std::mem::take(state).for_next_try());
        DONE
    }),
    ("load.end", |bridge, request| {
        let Load { source, state } = bridge.objects.get(request.handle)?;
        *state = source.load().take().unwrap_or_default();
        state.refusal.take().map_or(Ok(()), Err)?;
        json(list(state.wants.iter().map(|want| object!(path: &want.path, is_image: want.image.is_some()))))
    }),
    ("load.takeImage", |bridge, request| {
        let want = bridge.objects.get::<Load>(request.handle)?.state.wants.get_mut(request.x as usize);
        Ok(Reply::Bytes(want.and_then(|want| want.image.take()).unwrap_or_default().into()))
    }),
    ("load.bringFile", bring_file),
    ("load.bringPixels", |bridge, mut request| {
        let (Load { state, .. }, path) = (bridge.objects.get(request.handle)?, request.text("path")?);
        let image = request.take_image(&state.limits).map_err(|error| error.in_file(&path))?;
        done(state.pixels.insert(path, image))
    }),
];

fn bring_file<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    /// Above this, a file is not worth keeping to save a request.
    const MOST_BYTES_KEPT: usize = 1 << 20;
    let (Load { source, state }, path) = (bridge.objects.get(request.handle)?, request.text("path")?);
    let bytes = request.require("found")?.flag()?.then_some(request.bytes);
    if let Some(bytes) = &bytes {
        state.charge(&path, bytes.len() as u64)?;
        // Textures and rigs are cached once loaded, but an atlas is read again for each `ATLAS#FRAME`.
        if bytes.len() <= MOST_BYTES_KEPT && !Image::recognizes(bytes) && !Rig::recognizes(bytes) {
            source.memory.insert(&path, bytes.clone());
        }
    }
    done(state.files.insert(path, bytes))
}
