//! Linked meshes, which take their shape from a mesh that may come later in the file.

use std::collections::HashMap;
use std::sync::Arc;

use marionet_core::{Error, Result};

use crate::data::{
    Art, AttachmentId, AttachmentKind, FromIndex, Mesh, Name, PlaceholderId, SkinId, SlotId, Triangles,
    Vertices,
};
use crate::draft::Draft;
use crate::fault::{ensure, fault, within};

/// Where a linked mesh says that its source is.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) skin: SkinName,
    pub(crate) slot: SlotId,
    pub(crate) name: Name,
    /// Whether the source's deform and sequence timelines act on the link too.
    pub(crate) timelines: bool,
}

#[derive(Debug)]
pub(crate) enum SkinName {
    Default,
    Named(Name),
    Numbered(usize),
}

#[derive(Debug)]
pub(crate) struct Link {
    attachment: AttachmentId,
    slot: SlotId,
    source: Source,
}

impl Draft<'_> {
    /// Notes that the attachment about to be added under `key` is a link, and returns it without a shape.
    pub(crate) fn link(&mut self, key: PlaceholderId, art: Art, source: Source) -> Result<AttachmentKind> {
        let skin_name = if let SkinName::Named(name) = &source.skin { name.len() } else { 0 };
        self.meter.expand(1, 2 * size_of::<Link>() + source.name.len() + skin_name)?;
        let attachment = AttachmentId::new(self.rig.attachments.len());
        self.links.push(Link { attachment, slot: self.rig.placeholders[key.index()].slot, source });
        let empty = || Arc::new(Mesh::new(Vertices::rigid(&[]), std::iter::empty(), Triangles::default()));
        Ok(AttachmentKind::Mesh { art, mesh: Arc::clone(self.no_shape.get_or_insert_with(empty)) })
    }

    /// Gives every link its shape.
    pub(crate) fn resolve_links(&mut self) -> Result<()> {
        let links = std::mem::take(&mut self.links);
        if links.is_empty() {
            return Ok(());
        }
        let mut sources = self.find_sources(&links)?;
        for link in &links {
            if let Some(source) = sources[link.attachment.index()].filter(|_| link.source.timelines) {
                self.rig.attachments[link.attachment.index()].timeline_owner = source;
                self.followers.extend((link.slot != link.source.slot).then_some((source, link.slot)));
            }
        }
        self.followers.sort_unstable();
        self.followers.dedup();
        for link in &links {
            self.take_shape(link.attachment, &mut sources, links.len())
                .map_err(|error| self.blame_link(link, error))?;
        }
        Ok(())
    }

    fn blame_link(&self, link: &Link, error: Error) -> Error {
        let error = within("linked mesh", &self.rig.attachments[link.attachment.index()].name)(error);
        within("slot", &self.rig.slots[link.slot.index()].name)(error)
    }

    /// For each attachment, the one that it links to.
    fn find_sources(&self, links: &[Link]) -> Result<Vec<Option<AttachmentId>>> {
        let mut skins: HashMap<&str, u32> = HashMap::new();
        for (index, skin) in (0..).zip(&self.rig.skins) {
            skins.entry(&skin.name).or_insert(index);
        }
        let find = |Source { skin, slot, name, .. }: &Source| {
            let skin = match *skin {
                SkinName::Default => {
                    self.rig.default_skin.ok_or_else(|| fault!("there is no default skin"))?
                }
                SkinName::Named(ref name) => {
                    SkinId(*skins.get(name.as_str()).ok_or_else(|| fault!("there is no skin {name:?}"))?)
                }
                SkinName::Numbered(index) => {
                    let count = self.rig.skins.len();
                    ensure!(index < count, "skin {index} is out of range: there are {count}");
                    SkinId::new(index)
                }
            };
            self.attachment(skin, *slot, name)
        };
        let mut sources = vec![None; self.rig.attachments.len()];
        for link in links {
            sources[link.attachment.index()] =
                Some(find(&link.source).map_err(|e| self.blame_link(link, e))?);
        }
        Ok(sources)
    }

    /// Follows links from `start` to a real mesh, and resolves all that it passes.
    fn take_shape(
        &mut self,
        start: AttachmentId,
        sources: &mut [Option<AttachmentId>],
        links: usize,
    ) -> Result<()> {
        let (mut end, mut steps) = (start, 0);
        while let Some(source) = sources[end.index()] {
            ensure!(steps < links, "its source leads round in a cycle");
            (end, steps) = (source, steps + 1);
        }
        let real = &self.rig.attachments[end.index()];
        let AttachmentKind::Mesh { mesh: shape, .. } = &real.kind else {
            return Err(fault!("its source {:?} is not a mesh", real.name));
        };
        let shape = Arc::clone(shape);
        let mut link = start;
        while let Some(source) = sources[link.index()].take() {
            if let AttachmentKind::Mesh { art, mesh } = &mut self.rig.attachments[link.index()].kind {
                *mesh = Arc::clone(&shape);
                let frames = art.frame_count() as usize;
                self.meter.expand(frames, size_of_val(shape.uvs()))?;
            }
            link = source;
        }
        Ok(())
    }
}
