//! The window behind `marionet view`.
//!
//! `model` is what is open and what the user has chosen, and needs no window. `ui` shows it.

mod display_loss;
mod model;
mod ui;
mod window;

use std::path::PathBuf;

use marionet::{AssetOptions, Color, Fit, Placing};

pub use window::run;

/// What the viewer starts with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A scene, skeleton, atlas, animation plist, picture or asset key, or a folder to browse. `None` is the demo.
    pub input: Option<PathBuf>,
    /// A skeleton's atlas, instead of the one beside it.
    pub atlas: Option<PathBuf>,
    /// Whether a skeleton's pages are premultiplied, instead of what its atlas says.
    pub premultiplied_alpha: Option<bool>,
    /// The skins to combine.
    pub skins: Vec<String>,
    /// The animation to play, instead of the first.
    pub animation: Option<String>,
    /// An outfit file to wear.
    pub outfit: Option<PathBuf>,
    /// Slots, each with a picture file or `ATLAS#FRAME` to swap in. `SLOT:ATTACHMENT` replaces only that one.
    pub swaps: Vec<(String, String)>,
    /// How those pictures are sized.
    pub fit: Fit,
    /// How they are placed, but for its `fit`.
    pub placing: Placing,
    /// The background, with straight alpha, instead of the file's own.
    pub background: Option<Color>,
    /// How files are read.
    pub assets: AssetOptions,
}
