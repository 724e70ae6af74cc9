//! Deciding whether a file's colour is premultiplied.

use marionet_core::{Color, Image};

/// How to treat the alpha of a file that becomes a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaPolicy {
    /// As Cocos2d-x loads a sprite's texture: colour PNG, WebP and TIFF are premultiplied on loading,
    /// PVR v3 is what its flag says, and the rest is straight.
    #[default]
    Cocos,
    /// The same, for a game that declares its PVR v2 files premultiplied.
    CocosPremultipliedPvr,
    /// The pixels are said to be premultiplied. That holds unless colour is left under alpha 0.
    Premultiplied,
    /// The pixels are said to be straight, and are premultiplied on loading. A file's own premultiplied flag wins.
    Straight,
    /// Nobody says: go by the file's premultiplied flag if it is set, and otherwise by the pixels.
    Guess,
}

/// What pixels tell about their alpha. Premultiplied colour never exceeds alpha, glows aside.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    /// Pixels with alpha 0.
    clear: u64,
    /// Those of them that hold colour.
    clear_with_color: u64,
    /// Pixels that are neither clear, opaque nor black.
    translucent: u64,
    /// Those of them whose colour exceeds their alpha.
    too_bright: u64,
    lossy: bool,
}

impl Evidence {
    /// `lossy` pixels have been through a compression that disturbs colour and alpha separately.
    pub(crate) fn gather(image: &Image, lossy: bool) -> Self {
        // Even a PNG may have been through a palette optimiser.
        let noise = if lossy { 48 } else { 8 };
        let mut evidence = Self { lossy, ..Self::default() };
        for &Color { r, g, b, a } in image.pixels() {
            let brightest = r.max(g).max(b);
            let exceeds = brightest.saturating_sub(a) > noise;
            let translucent = a != 0 && a != 255 && brightest != 0;
            evidence.clear += u64::from(a == 0);
            evidence.clear_with_color += u64::from(a == 0 && exceeds);
            evidence.translucent += u64::from(translucent);
            evidence.too_bright += u64::from(translucent && exceeds);
        }
        evidence
    }

    /// Whether drawing the pixels as premultiplied would show specks.
    pub(crate) fn has_hidden_color(&self) -> bool {
        // Block compression smears colour a few texels past every edge.
        self.clear_with_color > if self.lossy { self.clear / 16 } else { 0 }
    }

    fn edges_are_too_bright(&self) -> bool {
        self.too_bright > self.translucent / if self.lossy { 12 } else { 200 }
    }

    /// Whether a claim to be premultiplied stands. Bright edges alone may be a glow, so they do not refute it.
    pub(crate) fn allows_premultiplied(&self) -> bool {
        // Optimisers rewrite clear pixels at will; edges that all fit under their alpha outweigh that.
        const TELLING_EDGES: u64 = 256;
        !self.has_hidden_color() || (self.translucent >= TELLING_EDGES && !self.edges_are_too_bright())
    }

    /// The verdict where nothing is claimed.
    pub(crate) fn suggests_premultiplied(&self) -> bool {
        self.allows_premultiplied() && !self.edges_are_too_bright()
    }
}
