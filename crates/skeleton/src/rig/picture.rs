//! Binding a rig's attachments to frames.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use marionet_core::{Error, ErrorKind, Frame, Result, Texture};

use super::{Attachment, Rig, Shape};

/// The frame that an atlas gave to one attachment.
#[derive(Debug)]
pub(crate) struct Picture {
    pub(crate) frame: Frame,
    /// Fitted when it is first drawn, so that loading does not pay for it.
    pub(crate) shape: OnceLock<Option<Arc<Shape>>>,
}

/// More missing regions than this are counted instead of named. [`Rig::missing_regions`] has all.
const MOST_NAMED: usize = 200;

impl From<Frame> for Picture {
    fn from(frame: Frame) -> Self {
        Self { frame, shape: OnceLock::new() }
    }
}

/// A copy of an attachment may get other bones.
impl Clone for Picture {
    fn clone(&self) -> Self {
        self.frame.clone().into()
    }
}

impl Attachment {
    fn bind(&mut self, lookup: &mut dyn FnMut(&str) -> Option<Frame>) {
        self.pictures = self.region_names().map(|name| lookup(&name).map(Picture::from)).collect();
    }
}

impl Rig {
    /// Gives each region and mesh the frame that `lookup` finds for its region name, in place of
    /// any that it had.
    ///
    /// # Errors
    ///
    /// Names the regions that were not found. All others are bound even so: ignore the error to
    /// draw the rig without the missing parts.
    pub fn bind(&mut self, mut lookup: impl FnMut(&str) -> Option<Frame>) -> Result<()> {
        self.attachments.iter_mut().for_each(|attachment| attachment.bind(&mut lookup));
        let missing = self.missing_regions();
        if missing.is_empty() { Ok(()) } else { Err(lacking(&missing).in_file(&*self.name)) }
    }

    /// The names of all atlas regions that the rig can show, sorted.
    pub fn region_names(&self) -> Vec<String> {
        sorted(self.attachments.iter().flat_map(|attachment| attachment.region_names()))
    }

    /// Those of them that no frame is bound to.
    pub fn missing_regions(&self) -> Vec<String> {
        sorted(self.attachments.iter().flat_map(|attachment| {
            let pictures = &attachment.pictures;
            let names = attachment.region_names().enumerate();
            names.filter(|(frame, _)| pictures.get(*frame).is_none_or(Option::is_none)).map(|(_, name)| name)
        }))
    }

    /// The textures of the bound frames, each once.
    pub fn textures(&self) -> Vec<Texture> {
        let mut seen = BTreeSet::new();
        let pictures = self.attachments.iter().flat_map(|attachment| attachment.pictures.iter().flatten());
        pictures
            .map(|picture| picture.frame.texture())
            .filter(|texture| seen.insert(texture.id()))
            .cloned()
            .collect()
    }
}

fn sorted<'a>(names: impl Iterator<Item = Cow<'a, str>>) -> Vec<String> {
    let mut names: Vec<String> = names.map(Cow::into_owned).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn lacking(missing: &[String]) -> Error {
    let mut names =
        missing.iter().take(MOST_NAMED).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    if missing.len() > MOST_NAMED {
        names += &format!(" and {} more", missing.len() - MOST_NAMED);
    }
    let cause = match missing.len() {
        1 => format!("the atlas lacks the region {names}"),
        count => format!("the atlas lacks {count} regions: {names}"),
    };
    Error::new(ErrorKind::UnknownName, cause)
}
