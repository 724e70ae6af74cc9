//! Reading what Marionet lends, wording errors as it does, and answers that cost a script no object.

use std::ffi::c_void;

use crate::calls::assets::AssetsHandle;
use crate::calls::pictures::{TextureChangeKind, TrackerHandle};
use crate::calls::prelude::*;
use crate::calls::skeletons::SkeletonHandle;

/// Copies memory that a script cannot view into some that it can.
pub extern "C" fn mn_script_copy(from: *mut c_void, to: Room<u8>, length: usize) -> Status {
    call(|| {
        let (mut from, mut to) = (Room::new(from.cast::<u8>()), to);
        to.get("buffer", length)?.copy_from_slice(from.get("source", length)?);
        Ok(())
    })
}

/// How many bytes a lent string has.
pub extern "C" fn mn_script_text_length(text: *mut c_void, length: Out<usize>) -> Status {
    call(|| length.set(Text::new(text).get("text")?.len()))
}

/// Fails with the error for a name that is not among `known`.
pub extern "C" fn mn_script_refuse_name(what: Text, name: Text, known: List<Text>, count: usize) -> Status {
    call(|| {
        let known =
            known.get("names", count)?.iter().map(|name| name.get("name")).collect::<Result<Vec<_>>>()?;
        Err(Error::unknown_name(what.get("noun")?, name.get("name")?, known))
    })
}

/// The limits that bound one file.
pub extern "C" fn mn_script_file_limits(
    assets: AssetsHandle,
    unpacked_bytes: Out<f64>,
    memory_bytes: Out<f64>,
) -> Status {
    call(|| {
        assets.with(|assets| {
            unpacked_bytes
                .set(assets.limits().unpacked_bytes as f64)
                .and(memory_bytes.set(assets.limits().memory_bytes as f64))
        })
    })
}

/// Holds pixels that came as no file to the same limits.
pub extern "C" fn mn_script_check_texture(assets: AssetsHandle, width: u32, height: u32) -> Status {
    call(|| assets.with(|assets| assets.limits().check_texture(width, height)))
}

/// What `mn_assets_report` counts. Each texture has four numbers: its width, height, bytes and users.
pub extern "C" fn mn_script_report(
    assets: AssetsHandle,
    numbers: Room<f64>,
    capacity: usize,
    textures: Out<TextList>,
    atlases: Out<TextList>,
) -> Status {
    call(|| {
        let report = assets.with(|assets| Ok(assets.report()))?;
        let all = report
            .textures
            .iter()
            .flat_map(|held| [held.size.x.into(), held.size.y.into(), held.bytes as f64, held.users as f64]);
        numbers.fill(capacity, all.collect::<Vec<f64>>().into_iter(), Out::UNWANTED)?;
        textures.set(TextList::lend(report.textures.iter().map(|held| &held.path)))?;
        atlases.set(TextList::lend(&report.atlases))
    })
}

/// Whether `mn_skeleton_next_event` has anything, with no object made for the answer.
pub extern "C" fn mn_script_has_events(skeleton: SkeletonHandle, has_any: Out<Flag>) -> Status {
    call(|| skeleton.with(|skeleton| has_any.set(skeleton.has_events())))
}

/// Whether anything uses a texture, with no error made for the answer.
pub extern "C" fn mn_script_texture_is_alive(texture: u64, is_alive: Out<Flag>) -> Status {
    call(|| is_alive.set(crate::textures::find(texture).is_ok()))
}

/// The next texture that a tracker reports as freed, or 0.
pub extern "C" fn mn_script_next_freed(tracker: TrackerHandle, texture: Out<u64>) -> Status {
    call(|| {
        loop {
            if let (TextureChangeKind::Freed | TextureChangeKind::None, id, _) = tracker.next()? {
                return texture.set(id);
            }
        }
    })
}
