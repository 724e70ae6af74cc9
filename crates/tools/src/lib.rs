//! Whole jobs on files: unpacking, packing, tracing and inspecting. `marionet::tools` is its public face.

mod contact_sheet;
mod files;
mod inspect;
mod job;
mod label;
mod output_names;
mod pack;
mod preview;
mod unpack;
mod unpack_files;

pub use contact_sheet::contact_sheet;
pub use inspect::{Inspection, inspect, inspect_skeleton};
pub use job::{Job, Report};
pub use pack::{foreign_page, pack_files};
pub use preview::outline_picture;
pub use unpack::{UnpackOptions, unpack, unpack_picture};
pub use unpack_files::unpack_files;
