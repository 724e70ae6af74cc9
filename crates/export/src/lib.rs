//! Plays a clip frame by frame, paints it and hands the pictures to an encoder.
//!
//! 1. `playback` takes a clone of the clip to its first frame, where `settling` has run its physics in, and steps
//!    on from there, as far past each frame's time as `rounded_times` finds needful.
//! 2. `framing` chooses a canvas for what `extent` finds painted, and `moment` a time at which something is.
//! 3. `painting` makes the pictures, and `files` has them encoded. `layers` paints each slot alone, and `trimmed`
//!    keeps the frames for a sprite sheet.
//!
//! Each step charges `budget` before it does the work.

mod budget;
mod clip;
mod export;
mod extent;
mod files;
mod framing;
mod layers;
mod moment;
mod painting;
mod playback;
mod rounded_times;
mod sequence;
mod settling;
mod trimmed;

pub use budget::WorkBudget;
pub use clip::Clip;
pub use export::Export;
pub use framing::Framing;
pub use marionet_codec::AnimationFormat;
pub use sequence::FramePattern;
pub use trimmed::{TrimmedFrame, trimmed_frames, view_of};
