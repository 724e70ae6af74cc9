//! Small typed indices into a rig's flat arrays.

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(pub(crate) u32);

        impl $name {
            /// The id of the item at `index`. Readers keep every count below `u32::MAX`.
            #[inline]
            pub(crate) fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The item's place in the rig's list of its kind.
            #[inline]
            $visibility fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A bone of one rig. Parents have lower indices than their children.
    pub BoneId;
    /// A slot of one rig. Indices follow the setup draw order, back to front.
    pub SlotId;
    /// An animation of one rig.
    pub AnimationId;
    pub(crate) SkinId;
    pub(crate) AttachmentId;
    /// A name under which skins offer attachments for one slot.
    pub(crate) PlaceholderId;
    pub(crate) ConstraintId;
}
