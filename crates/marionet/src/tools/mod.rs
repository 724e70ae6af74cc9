//! What the `unpack`, `pack`, `trace` and `inspect` commands do, as calls.
//!
//! Files are read through an [`Assets`](crate::Assets), and so from any source and within its limits.
//! [`pack`], [`cut_out`] and the `trace` functions work on images in memory.
//!
//! ```no_run
//! use marionet::Assets;
//! use marionet::tools::{Job, PackOptions, UnpackOptions, pack_files, unpack_files};
//!
//! let assets = Assets::from_dir(".");
//! unpack_files(&assets, &["ui.plist"], "pictures", &UnpackOptions::default(), &Job::new())?.into_result()?;
//! pack_files(&assets, &["pictures"], "ui.atlas", &PackOptions::default(), &Job::new())?.into_result()?;
//! # Ok::<(), marionet::Error>(())
//! ```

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
pub use marionet_atlas::{
    AtlasFile, AtlasFormat, AtlasFrame, AtlasPage, PackOptions, Packed, cut_out, pack, write_plist,
    write_spine,
};
pub use marionet_outline::{Outline, TraceOptions, trace, trace_frame, trace_rect, trace_region};
pub use pack::pack_files;
pub use preview::outline_picture;
pub use unpack::{UnpackOptions, unpack, unpack_picture};
pub use unpack_files::unpack_files;
