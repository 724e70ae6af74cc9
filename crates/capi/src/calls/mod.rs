//! Every type and call of the header, in the header's order.

pub mod errors;

pub mod values;

pub mod pictures;

pub mod assets;

pub mod rigs;

pub mod skeletons;

pub mod playback;

pub mod posing;

pub mod dress;

pub mod worn;

#[cfg(feature = "bake")]
pub mod bake;

pub mod output;

#[cfg(feature = "scene")]
pub mod scenes;

#[cfg(feature = "scene")]
pub mod nodes;

#[cfg(feature = "scene")]
pub mod sprites;

#[cfg(feature = "scene")]
pub mod drawing;

#[cfg(feature = "paint")]
pub mod painting;

/// What every file of calls uses.
pub mod prelude {
    pub(crate) use marionet as mn;
    pub use marionet::{Error, Result};

    pub use super::errors::Status;
    pub use super::values::*;
    pub use crate::abi::*;
    pub(crate) use crate::objects::handle;
    pub use crate::objects::{Handle, lock};
    pub use crate::outcome::call;
}
