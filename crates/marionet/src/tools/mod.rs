//! What the `unpack`, `pack`, `trace` and `inspect` commands do, as calls.
//!
//! Files are read through an [`Assets`](crate::Assets), and so from any source and within its limits.
//! [`pack`], [`cut_out`] and the `trace` functions work on images in memory.
//!
//! ```
//! use marionet::Assets;
//! use marionet::tools::{Job, PackOptions, UnpackOptions, pack_files, unpack_files};
//!
//! # let temporary = tempfile::tempdir().unwrap();
//! # let folder = temporary.path();
//! let (job, demo) = (Job::new(), marionet::demo::assets());
//! unpack_files(&demo, &["props.plist"], folder.join("pictures"), &UnpackOptions::default(), &job)?.into_result()?;
//!
//! let assets = Assets::from_dir(folder);
//! pack_files(&assets, &["pictures"], folder.join("props.atlas"), &PackOptions::default(), &job)?.into_result()?;
//! assert_eq!(assets.atlas_frames("props.atlas")?.len(), demo.atlas_frames("props.plist")?.len());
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
pub use pack::{foreign_page, pack_files};
pub use preview::outline_picture;
pub use unpack::{UnpackOptions, unpack, unpack_picture};
pub use unpack_files::unpack_files;
