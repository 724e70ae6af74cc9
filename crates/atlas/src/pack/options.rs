//! How to pack.

use glam::UVec2;
use marionet_core::{Error, Result, Turn};

/// How to pack. The defaults suit Cocos2d-x.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PackOptions {
    /// The largest page. What does not fit goes on further pages. Default 2048×2048.
    pub max_size: UVec2,
    /// Whether a picture too large for `max_size` gets a page of its own, rather than an error. Default false.
    pub allow_oversize: bool,
    /// Clear pixels between pictures. Default 2.
    pub padding: u32,
    /// Clear pixels along the edges of a page. Default 0.
    pub border: u32,
    /// How many times each picture's edge pixels are repeated outwards, which keeps seams out of tiles.
    /// Default 0.
    pub extrude: u32,
    /// Whether clear pixels take on the colour of visible ones beside them, which keeps dark rims off pages
    /// that are drawn with straight alpha. Default false.
    pub bleed: bool,
    /// Whether pictures may be turned to fit. Default true.
    pub rotate: bool,
    /// Which way: clockwise for a plist, which is the default, and counter-clockwise for a Spine atlas.
    pub turn: Turn,
    /// Whether clear margins are cut off. Default true.
    pub trim: bool,
    /// Pixels of margin that trimming leaves. Default 0.
    pub trim_margin: u32,
    /// Whether pictures that are the same once trimmed share their pixels. Default true.
    pub share_duplicates: bool,
    /// Whether each side of a page is a power of two. Default false.
    pub power_of_two: bool,
    /// Whether pages are square. Default false.
    pub square: bool,
    /// Whether the pictures given are premultiplied, and so the pages are. Default false.
    pub premultiplied: bool,
    /// Gives each frame a mesh, traced like this. Default none.
    #[cfg(feature = "polygons")]
    pub polygons: Option<marionet_outline::TraceOptions>,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self {
            max_size: UVec2::splat(2048),
            allow_oversize: false,
            padding: 2,
            border: 0,
            extrude: 0,
            bleed: false,
            rotate: true,
            turn: Turn::Clockwise,
            trim: true,
            trim_margin: 0,
            share_duplicates: true,
            power_of_two: false,
            square: false,
            premultiplied: false,
            #[cfg(feature = "polygons")]
            polygons: None,
        }
    }
}

impl PackOptions {
    pub(crate) fn check(&self) -> Result<()> {
        const LONGEST_SIDE: u32 = 1 << 15;
        const WIDEST_SPACING: u32 = 1024;
        let spacings = [("padding", self.padding), ("border", self.border), ("extrude", self.extrude)];
        let UVec2 { x: width, y: height } = self.max_size;
        let cause = if let Some((name, pixels)) = spacings.iter().find(|spacing| spacing.1 > WIDEST_SPACING) {
            format!("{name} is {pixels}, but can be at most {WIDEST_SPACING}")
        } else if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
            format!("the largest page is {width}×{height}, but each side must be 1 to {LONGEST_SIDE}")
        } else if self.rotate && !self.turn.is_quarter() {
            "pictures can only be turned by a quarter".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::invalid_argument(cause))
    }
}
