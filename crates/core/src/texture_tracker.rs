//! Telling a host which textures to upload and which to free.

use std::collections::BTreeMap;

use crate::{Texture, WeakTexture};

/// Keeps a renderer's own textures in step with those that it is asked to draw. It keeps none alive.
///
/// ```
/// # use marionet_core::{Image, Texture, TextureChange, TextureTracker};
/// let (mut tracker, page) = (TextureTracker::default(), Texture::from_image("page", Image::new(8, 8)));
/// tracker.see(&page); // For each run, before drawing.
/// assert_eq!(tracker.changes().collect::<Vec<_>>(), [TextureChange::Made(page.clone())]);
///
/// let id = page.id();
/// drop(page);
/// assert_eq!(tracker.changes().collect::<Vec<_>>(), [TextureChange::Freed { id, host_id: None }]);
/// ```
#[derive(Debug, Default)]
pub struct TextureTracker {
    known: BTreeMap<u64, Known>,
    changes: Vec<TextureChange>,
}

#[derive(Debug)]
struct Known {
    texture: WeakTexture,
    host_id: Option<u64>,
    /// The one last reported.
    generation: Option<u64>,
}

/// What became of a texture that a [`TextureTracker`] has seen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureChange {
    /// It is new to the tracker: upload it, unless it is the host's own.
    Made(Texture),
    /// It has other pixels than when it was last reported.
    Replaced(Texture),
    /// Its last user has gone: free the upload, or let go of the host's own texture.
    Freed {
        /// What [`Texture::id`] was.
        id: u64,
        /// What [`TextureData::host_id`](crate::TextureData::host_id) was.
        host_id: Option<u64>,
    },
}

impl TextureTracker {
    /// Starts to track a texture, unless it does so already.
    pub fn see(&mut self, texture: &Texture) {
        let new =
            || Known { texture: texture.downgrade(), host_id: texture.data().host_id(), generation: None };
        let known = self.known.entry(texture.id()).or_insert_with(new);
        if known.generation != Some(texture.generation()) {
            known.host_id = texture.data().host_id();
        }
    }

    /// What has happened since the last call, oldest texture first. One that came and went between
    /// two calls is reported only as freed.
    pub fn changes(&mut self) -> impl ExactSizeIterator<Item = TextureChange> {
        self.known.retain(|&id, known| {
            let Some(texture) = known.texture.upgrade() else {
                self.changes.push(TextureChange::Freed { id, host_id: known.host_id });
                return false;
            };
            let generation = texture.generation();
            match known.generation.replace(generation) {
                Some(reported) if reported == generation => {}
                reported => {
                    known.host_id = texture.data().host_id();
                    let change =
                        if reported.is_some() { TextureChange::Replaced } else { TextureChange::Made };
                    self.changes.push(change(texture));
                }
            }
            true
        });
        self.changes.drain(..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AlphaMode, Image, TextureData};

    #[test]
    fn each_change_is_reported_once() {
        let (page, hosts) = (
            Texture::from_image("page", Image::new(1, 1)),
            Texture::external("photo", 7, 4, 4, AlphaMode::Straight),
        );
        let mut tracker = TextureTracker::default();
        [&page, &hosts, &page].into_iter().for_each(|texture| tracker.see(texture));
        let mut changes = || tracker.changes().collect::<Vec<_>>();
        assert_eq!(changes(), [TextureChange::Made(page.clone()), TextureChange::Made(hosts.clone())]);
        assert_eq!(changes(), []);
        page.replace(TextureData::new(Image::new(2, 2), AlphaMode::Straight));
        let id = hosts.id();
        drop(hosts);
        assert_eq!(
            changes(),
            [TextureChange::Replaced(page.clone()), TextureChange::Freed { id, host_id: Some(7) }]
        );
        assert_eq!(changes(), []);
    }
}
