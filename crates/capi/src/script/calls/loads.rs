//! One load that is tried until it has all it needs: see [`deferred`](crate::script::deferred).

use std::sync::{Arc, Mutex};

use marionet::Decode;

use crate::calls::assets::{AssetOptions, AssetsHandle, Store};
use crate::calls::prelude::*;
use crate::script::deferred::{CurrentLoad, LoadState, ScriptSource, Server};
use crate::textures::wait_for;

/// A load under way.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LoadHandle {
    pub id: u32,
}
handle!(LoadHandle, "a load", Mutex<Load>);

pub struct Load {
    added: mn::MemorySource,
    current: CurrentLoad,
    /// Empty during a try, when the source has it.
    pub(crate) state: LoadState,
}

impl LoadHandle {
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut Load) -> Result<T>) -> Result<T> {
        work(&mut *lock(&*self.get()?)?)
    }
}

/// Assets whose images the script decodes, and if `is_on_server`, whose files it fetches.
pub extern "C" fn mn_script_assets_new(
    options: Options<AssetOptions>,
    is_on_server: Flag,
    assets: Out<AssetsHandle>,
) -> Status {
    call(|| {
        assets.hand_over(|| {
            let ((mut files, options), load) = (options.get()?.get()?, CurrentLoad::default());
            if is_on_server.get() {
                files.origin = Some(Arc::new(Server(Arc::clone(&load))));
            }
            let added = files.added.clone();
            let source = ScriptSource { files, load: Arc::clone(&load), is_on_server: is_on_server.get() };
            let mut store = Store::new(source, added, options);
            store.load = load;
            Ok(Mutex::new(store))
        })
    })
}

/// Starts a load.
pub extern "C" fn mn_script_load_new(assets: AssetsHandle, load: Out<LoadHandle>) -> Status {
    call(|| {
        load.hand_over(|| {
            let store = assets.get()?;
            let Store { assets, added, load, .. } = &*lock(&store)?;
            Ok(Mutex::new(Load {
                added: added.clone(),
                current: Arc::clone(load),
                state: LoadState::new(assets.limits().clone()),
            }))
        })
    })
}

/// Starts a try.
pub extern "C" fn mn_script_load_begin(load: LoadHandle) -> Status {
    call(|| {
        load.with(|Load { current, state, .. }| {
            *wait_for(current) = Some(std::mem::take(state).for_next_try());
            Ok(())
        })
    })
}

/// Ends a try, and lists what it lacked.
pub extern "C" fn mn_script_load_end(load: LoadHandle, paths: Out<TextList>) -> Status {
    call(|| {
        load.with(|Load { current, state, .. }| {
            *state = wait_for(current).take().unwrap_or_default();
            state.refusal.take().map_or(Ok(()), Err)?;
            paths.set(TextList::lend(state.wants.iter().map(|want| &want.path)))
        })
    })
}

/// The image file that a place in that list needs decoded. It has no bytes if the file itself is lacking.
pub extern "C" fn mn_script_load_image(
    load: LoadHandle,
    index: u32,
    file: Room<u8>,
    capacity: usize,
    length: Out<usize>,
) -> Status {
    call(|| {
        load.with(|load| {
            let image = nth("wants", load.state.wants.iter(), index)?.image.as_deref().unwrap_or_default();
            file.fill(capacity, image.iter().copied(), length)
        })
    })
}

/// Hands over a file, or says that the server has none.
pub extern "C" fn mn_script_load_bring_file(
    load: LoadHandle,
    path: Text,
    is_found: Flag,
    bytes: List<u8>,
    length: usize,
) -> Status {
    call(|| {
        /// Above this, a file is not worth keeping to save a request.
        const MOST_BYTES_KEPT: usize = 1 << 20;
        let (path, bytes) = (path.get("path")?, bytes.get("file", length)?);
        load.with(|Load { added, state, .. }| {
            state.charge(path, length as u64)?;
            // Textures and rigs are cached once loaded, but an atlas is read again for each `ATLAS#FRAME`.
            if is_found.get()
                && length <= MOST_BYTES_KEPT
                && !mn::Image::recognizes(bytes)
                && !mn::Rig::recognizes(bytes)
            {
                added.insert(path, bytes.to_vec());
            }
            state.files.insert(path.into(), is_found.get().then(|| bytes.to_vec()));
            Ok(())
        })
    })
}

/// Hands over an image's pixels.
pub extern "C" fn mn_script_load_bring_pixels(
    load: LoadHandle,
    path: Text,
    width: u32,
    height: u32,
    rgba: List<u8>,
    length: usize,
) -> Status {
    call(|| {
        let (path, rgba) = (path.get("path")?, rgba.get("pixels", length)?);
        load.with(|Load { state, .. }| {
            let image = state
                .limits
                .check_texture(width, height)
                .and_then(|()| mn::Image::from_rgba(width, height, rgba.to_vec()));
            state.pixels.insert(path.into(), image.map_err(|error| error.in_file(path))?);
            Ok(())
        })
    })
}

/// Ends a load.
pub extern "C" fn mn_script_load_free(load: LoadHandle) -> Status {
    call(|| load.free())
}
