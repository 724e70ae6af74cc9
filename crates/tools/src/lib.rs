//! Whole jobs on files: unpacking, packing, tracing and inspecting. `marionet::tools` is its public face.

mod atlas_output;
mod contact_sheet;
mod files;
mod grid;
mod inspect;
mod job;
mod label;
mod listing;
mod output_names;
mod overlap;
mod overview;
mod pack;
mod pages;
mod preview;
mod survey;
mod template;
mod thumbnail;
mod trace;
mod unpack;
mod unpack_creator;
mod unpack_files;
mod wording;

pub use atlas_output::save_bake;
pub use contact_sheet::{contact_sheet, contact_sheet_with};
pub use files::{files_in, likely_kind};
pub use inspect::{Inspection, inspect, inspect_skeleton};
pub use job::{Job, Report};
pub use listing::{ListedAsset, find_drawable, list_assets};
pub use overview::{OverviewOptions, overview};
pub use pack::pack_files;
pub use preview::outline_picture;
pub use template::{TemplateOptions, write_template};
pub use thumbnail::thumbnail;
pub use trace::trace_file;
pub use unpack::{UnpackOptions, unpack, unpack_picture};
pub use unpack_files::unpack_files;
