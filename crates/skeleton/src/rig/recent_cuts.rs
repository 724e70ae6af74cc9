//! Lets characters that wear the same frame on the same mesh share one cut of it.
//!
//! A cut is a few kilobytes that every frame reads, so a crowd with one each would not fit the processor's cache.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{Affine2, Vec2};
use marionet_core::{Frame, Region, Sampling};

use super::Cut;

const MOST_KEPT: usize = 16;

/// The latest cuts of one mesh. It keeps neither them nor their textures alive.
#[derive(Debug, Default)]
pub(crate) struct RecentCuts(Mutex<Vec<(CutKey, Weak<Cut>)>>);

/// All that a cut depends on, besides the mesh.
#[derive(Debug, PartialEq)]
pub(crate) struct CutKey {
    /// Its id, generation and sampling.
    texture: (u64, u64, Sampling),
    region: Region,
    to_picture: Affine2,
    /// Whether the picture's edge is drawn out beyond it.
    extends_edge: bool,
    /// The size of the mesh's own picture, if the mesh is grown to hold this one.
    grown_from: Option<Vec2>,
}

impl CutKey {
    pub(crate) fn new(
        frame: &Frame,
        to_picture: Affine2,
        extends_edge: bool,
        grown_from: Option<Vec2>,
    ) -> Self {
        let texture = frame.texture();
        let texture = (texture.id(), texture.generation(), texture.sampling());
        Self { texture, region: frame.region().clone(), to_picture, extends_edge, grown_from }
    }
}

impl RecentCuts {
    pub(crate) fn get(&self, key: &CutKey) -> Option<Arc<Cut>> {
        let cuts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cuts.iter().rev().find(|cut| cut.0 == *key)?.1.upgrade()
    }

    pub(crate) fn keep(&self, key: CutKey, cut: &Arc<Cut>) {
        let mut cuts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cuts.retain(|cut| cut.1.strong_count() > 0);
        if cuts.len() == MOST_KEPT {
            cuts.remove(0);
        }
        cuts.push((key, Arc::downgrade(cut)));
    }
}

/// A copy of a mesh may get other bones.
impl Clone for RecentCuts {
    fn clone(&self) -> Self {
        Self::default()
    }
}
