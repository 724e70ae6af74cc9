//! An attachment, with what is bound to it at run time.

use std::ops::{Deref, DerefMut};

use super::{AttachmentData, Picture, RecentCuts};

#[derive(Clone, Debug)]
pub(crate) struct Attachment {
    data: AttachmentData,
    /// One for each frame once an atlas is bound; `None` where it lacks the region.
    pub(crate) pictures: Box<[Option<Picture>]>,
    pub(crate) recent_cuts: RecentCuts,
}

impl Attachment {
    pub(super) fn unbound(data: AttachmentData) -> Self {
        Self { data, pictures: Box::default(), recent_cuts: RecentCuts::default() }
    }
}

impl Deref for Attachment {
    type Target = AttachmentData;

    #[inline(always)]
    fn deref(&self) -> &AttachmentData {
        &self.data
    }
}

impl DerefMut for Attachment {
    fn deref_mut(&mut self) -> &mut AttachmentData {
        &mut self.data
    }
}
