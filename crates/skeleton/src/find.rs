//! Finding a rig's parts by name or by id.

use marionet_core::{Error, Result};

use crate::rig::{AnimationId, BoneId, ConstraintId, FromIndex, Rig, SkinId, SlotId};

/// A name, or an id that saves looking the name up again: `&str`, `&String`, or `Id` itself.
///
/// A wrong name gives an error that suggests the nearest right ones.
pub trait Find<Id> {
    #[doc(hidden)]
    fn find_in(self, rig: &Rig) -> Result<Id>;
}

macro_rules! findable {
    ($($id:ident in $list:ident, $what:literal;)*) => {$(
        impl Find<$id> for &str {
            fn find_in(self, rig: &Rig) -> Result<$id> {
                let found = rig.names.$list.find(&rig.$list, |item| &item.name, self).map($id::new);
                found.ok_or_else(|| rig.unknown($what, self, &mut rig.$list.iter().map(|item| &*item.name)))
            }
        }

        impl Find<$id> for &String {
            fn find_in(self, rig: &Rig) -> Result<$id> {
                self.as_str().find_in(rig)
            }
        }

        impl Find<$id> for $id {
            #[inline]
            fn find_in(self, rig: &Rig) -> Result<$id> {
                if self.index() < rig.$list.len() { Ok(self) } else { Err(rig.foreign($what)) }
            }
        }
    )*};
}

findable! {
    BoneId in bones, "bone";
    SlotId in slots, "slot";
    AnimationId in animations, "animation";
    SkinId in skins, "skin";
    ConstraintId in constraints, "constraint";
}

impl Rig {
    pub(crate) fn find<Id>(&self, wanted: impl Find<Id>) -> Result<Id> {
        wanted.find_in(self)
    }

    #[cold]
    pub(crate) fn unknown(&self, what: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Error {
        Error::unknown_name(what, name, known).in_file(&*self.name)
    }

    #[cold]
    fn foreign(&self, what: &str) -> Error {
        Error::invalid_argument(format!("the {what} id belongs to another rig")).in_file(&*self.name)
    }
}
