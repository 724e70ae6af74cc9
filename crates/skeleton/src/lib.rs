//! Spine 2.1 to 4.3 skeletons for Marionet: posing, playback and dress-up.

mod apply;
pub mod cost;
mod dispatch;
mod draw;
mod dress;
mod find;
mod info;
mod key_times;
mod lanes;
mod math;
mod names;
mod play;
mod pose;
mod rig;
#[cfg(feature = "script")]
pub mod script;
mod skeleton;
mod skin;
mod solve;

pub use draw::{Geometry, GeometryRun, SlotRange, VertexLayout, Written, geometry_within, picture_ranges};
pub use dress::{Adjustment, GroupLoan, Order, Pivot, Placing, WithLenders, WornPicture};
pub use dress::{
    Costume, Layer, Move, Piece, RegionUse, Relocation, Stencil, costume, pieces, relocate, stencil,
};
pub use dress::{Fit, Item, Loan, Outfit, Pictures, Swap, read_outfit, read_swap, wear_within};
pub use find::Find;
pub use info::{
    AnimationInfo, AttachmentInfo, AttachmentType, BoneInfo, BonePose, ConstraintInfo, ConstraintType,
    SkinInfo, SlotInfo,
};
pub use key_times::{key_times, sequence_delays};
pub use play::{Easing, EntryId, Event, EventKind};
pub use pose::PhysicsMode;
pub use rig::{AnimationId, BlendMode, BoneId, Cue, Rig, SlotId, read_rig};
pub use skeleton::{BoneMut, Entry, Playing, SharedPoses, Skeleton, Track};
