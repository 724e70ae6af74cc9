//! Whole jobs on files: unpacking, packing, tracing and inspecting. `marionet::tools` is its public face.

mod atlas_output;
mod contact_sheet;
mod files;
mod inspect;
mod job;
mod label;
mod output_names;
mod overlap;
mod pack;
mod pages;
mod preview;
mod trace;
mod unpack;
mod unpack_files;
mod wording;

pub use atlas_output::save_bake;
pub use contact_sheet::{contact_sheet, contact_sheet_with};
pub use files::{files_in, find_drawable, likely_kind};
pub use inspect::{Inspection, inspect, inspect_skeleton};
pub use job::{Job, Report};
pub use pack::pack_files;
pub use preview::outline_picture;
pub use trace::trace_file;
pub use unpack::{UnpackOptions, unpack, unpack_picture};
pub use unpack_files::unpack_files;
