//! The bone hierarchy as links, so that walking it takes neither recursion nor memory.

use crate::rig::{BoneData, BoneId, FromIndex};

#[derive(Debug)]
pub(crate) struct Tree(Vec<Relatives>);

#[derive(Clone, Copy, Debug)]
struct Relatives {
    parent: u32,
    first_child: u32,
    next_sibling: u32,
}

/// A bone, with its parent beside it so that computing it touches no setup data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub(crate) bone: BoneId,
    /// Out of range for a root.
    pub(crate) parent: u32,
}

const NOBODY: u32 = u32::MAX;

impl Tree {
    pub(super) fn new(data: &[BoneData]) -> Self {
        let alone = Relatives { parent: NOBODY, first_child: NOBODY, next_sibling: NOBODY };
        let mut bones = vec![alone; data.len()];
        for (index, data) in data.iter().enumerate().rev() {
            if let Some(parent) = data.parent {
                bones[index].parent = parent.index() as u32;
                bones[index].next_sibling =
                    std::mem::replace(&mut bones[parent.index()].first_child, index as u32);
            }
        }
        Self(bones)
    }

    pub(super) fn link(&self, bone: BoneId) -> Link {
        Link { bone, parent: self.0[bone.index()].parent }
    }

    #[inline]
    pub(crate) fn parent(&self, bone: BoneId) -> Option<BoneId> {
        let parent = self.0[bone.index()].parent;
        (parent != NOBODY).then(|| BoneId::new(parent as usize))
    }

    /// Visits each child of `top`, and goes on below those for which `visit` returns true.
    #[inline]
    pub(crate) fn walk_below(&self, top: BoneId, mut visit: impl FnMut(BoneId) -> bool) {
        let mut at = self.0[top.index()].first_child;
        while let Some(mut relatives) = self.0.get(at as usize) {
            if visit(BoneId::new(at as usize)) && relatives.first_child != NOBODY {
                at = relatives.first_child;
                continue;
            }
            while relatives.next_sibling == NOBODY && relatives.parent != top.index() as u32 {
                relatives = &self.0[relatives.parent as usize];
            }
            at = relatives.next_sibling;
        }
    }
}
