//! Spine 3.6 to 4.3 skeletons for Marionet: reading, posing, playback and dress-up.
#![allow(dead_code, unused_imports, reason = "under construction")]

mod math;
mod read;
mod rig;

pub use rig::{AnimationId, BlendMode, BoneId, Cue, Rig, SlotId};
