//! An animation, with what playing it needs.

use std::ops::Deref;
use std::sync::OnceLock;

use super::{AnimationData, Clip, Rig};

#[derive(Clone, Debug)]
pub(crate) struct Animation {
    data: AnimationData,
    /// It is several times the size of the keys, and most rigs have animations that a program never plays.
    clip: OnceLock<Box<Clip>>,
}

impl Animation {
    pub(super) fn new(data: AnimationData) -> Self {
        Self { data, clip: OnceLock::new() }
    }

    /// `rig` is the one that it belongs to.
    #[inline]
    pub(crate) fn clip(&self, rig: &Rig) -> &Clip {
        self.clip.get_or_init(|| Box::new(Clip::new(rig, &self.data)))
    }
}

impl Deref for Animation {
    type Target = AnimationData;

    #[inline(always)]
    fn deref(&self) -> &AnimationData {
        &self.data
    }
}
