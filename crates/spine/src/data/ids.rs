//! Small typed indices into a rig's flat arrays.

/// Makes the ids that users see too. They must not make their own, so it is no method of those types.
pub trait FromIndex {
    /// The id of the item at `index`. Readers keep every count below `u32::MAX`.
    fn new(index: usize) -> Self;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($visibility:vis u32);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name($visibility u32);

        impl $name {
            /// The item's place in the rig's list of its kind.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl FromIndex for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }
        }
    )*};
}

ids! {
    /// A bone of one rig. Parents have lower indices than their children.
    BoneId(pub(crate) u32);
    /// A slot of one rig. Indices follow the setup draw order, back to front.
    SlotId(pub(crate) u32);
    /// An animation of one rig.
    AnimationId(pub(crate) u32);
    SkinId(pub u32);
    AttachmentId(pub u32);
    /// A name under which skins offer attachments for one slot.
    PlaceholderId(pub u32);
    ConstraintId(pub u32);
}
