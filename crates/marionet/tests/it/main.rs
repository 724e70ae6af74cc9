//! Tests from the outside, as a user would call.

#[cfg(all(feature = "bake", feature = "export", feature = "images"))]
mod alpha;
#[cfg(all(feature = "images", feature = "tools"))]
mod costly_tools;
#[cfg(all(feature = "images", feature = "tools"))]
mod desk;
#[cfg(feature = "export")]
mod export;
#[cfg(all(feature = "export", feature = "images"))]
mod export_skeletons;
#[cfg(all(feature = "images", feature = "tools"))]
mod mipmaps;
#[cfg(all(feature = "export", feature = "images", feature = "threads"))]
mod service;
#[cfg(all(feature = "images", feature = "tools"))]
mod sheets;
#[cfg(all(feature = "images", feature = "tools"))]
mod tools;
