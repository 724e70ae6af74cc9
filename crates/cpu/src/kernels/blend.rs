//! The last stage: fragments onto the canvas.

use marionet_core::BlendFactor;

use super::channels::{ALPHA_BITS, COLOR_BITS, Channels, FULL_FACTOR, OPAQUE};
use super::lanes::Lanes;
use super::stamps::Stamp;
use super::tiles::Tile;
use crate::brush::Blender;

impl Blender {
    /// Blends each stamp's fragments into `tiles`, in order.
    #[inline(always)]
    pub(super) fn blend<L: Lanes>(self, stamps: &[Stamp], fragments: &[Channels<L>], tiles: &mut [Tile]) {
        match self {
            Self::Over => blend_all(Over::<false>, stamps, fragments, tiles),
            Self::StraightOver => blend_all(Over::<true>, stamps, fragments, tiles),
            Self::Add => blend_all(Add::<false>, stamps, fragments, tiles),
            Self::StraightAdd => blend_all(Add::<true>, stamps, fragments, tiles),
            Self::Any { color, alpha } => {
                let [src, dst] = [Factor::new(color.src, alpha.src), Factor::new(color.dst, alpha.dst)];
                blend_all(Any { src, dst }, stamps, fragments, tiles);
            }
        }
    }
}

#[inline(always)]
fn blend_all<L: Lanes>(
    equation: impl Equation,
    stamps: &[Stamp],
    fragments: &[Channels<L>],
    tiles: &mut [Tile],
) {
    L::compile(
        #[inline(always)]
        move || {
            let (equation, tiles) = (equation, tiles);
            for (stamp, fragments) in stamps.iter().zip(fragments.chunks_exact(L::PARTS)) {
                let (tile, coverage) = (&mut tiles[stamp.tile as usize], stamp.coverage);
                for (part, &fragment) in fragments.iter().enumerate() {
                    let canvas = tile.part(part);
                    let blended = equation.apply(fragment, canvas).to_pixels();
                    tile.set_part(part, L::select(coverage, part, blended, canvas));
                }
            }
        },
    );
}

trait Equation {
    /// The new levels of the canvas's pixels.
    fn apply<L: Lanes>(&self, fragment: Channels<L>, canvas: L) -> Channels<L>;
}

struct Over<const STRAIGHT: bool>;

impl<const STRAIGHT: bool> Equation for Over<STRAIGHT> {
    #[inline(always)]
    fn apply<L: Lanes>(&self, fragment: Channels<L>, canvas: L) -> Channels<L> {
        let behind = Channels::factors(canvas) * (Channels::all(OPAQUE) - fragment.alphas());
        behind + if STRAIGHT { fragment.premultiplied() } else { fragment }
    }
}

struct Add<const STRAIGHT: bool>;

impl<const STRAIGHT: bool> Equation for Add<STRAIGHT> {
    #[inline(always)]
    fn apply<L: Lanes>(&self, fragment: Channels<L>, canvas: L) -> Channels<L> {
        let light = if STRAIGHT { fragment.premultiplied() } else { fragment };
        Channels::levels(canvas) + (light & Channels::splat(COLOR_BITS))
    }
}

struct Any {
    src: Factor,
    dst: Factor,
}

impl Equation for Any {
    #[inline(always)]
    fn apply<L: Lanes>(&self, fragment: Channels<L>, canvas: L) -> Channels<L> {
        let (src, dst) = (fragment.to_factors(), Channels::factors(canvas));
        fragment * self.src.value(src, dst) + Channels::levels(canvas) * self.dst.value(src, dst)
    }
}

/// A blend factor as masks: each names the channels that take that term. So one kernel serves all blends.
#[derive(Default)]
struct Factor {
    src: u64,
    src_alpha: u64,
    dst: u64,
    dst_alpha: u64,
    saturate: u64,
    /// Takes the term from 1.
    invert: u64,
}

impl Factor {
    fn new(color: BlendFactor, alpha: BlendFactor) -> Self {
        use BlendFactor::*;
        let alpha = if alpha == SrcAlphaSaturate { One } else { alpha };
        let mut masks = Self::default();
        for (factor, channels) in [(color, COLOR_BITS), (alpha, ALPHA_BITS)] {
            match factor {
                SrcColor | OneMinusSrcColor => masks.src |= channels,
                SrcAlpha | OneMinusSrcAlpha => masks.src_alpha |= channels,
                DstColor | OneMinusDstColor => masks.dst |= channels,
                DstAlpha | OneMinusDstAlpha => masks.dst_alpha |= channels,
                SrcAlphaSaturate => masks.saturate |= channels,
                _ => {}
            }
            if matches!(
                factor,
                One | OneMinusSrcColor | OneMinusSrcAlpha | OneMinusDstColor | OneMinusDstAlpha
            ) {
                masks.invert |= channels;
            }
        }
        masks
    }

    #[inline(always)]
    fn value<L: Lanes>(&self, src: Channels<L>, dst: Channels<L>) -> Channels<L> {
        let one = Channels::all(FULL_FACTOR);
        let term = src & Channels::splat(self.src)
            | src.alphas() & Channels::splat(self.src_alpha)
            | dst & Channels::splat(self.dst)
            | dst.alphas() & Channels::splat(self.dst_alpha)
            | src.alphas().min(dst.alphas() ^ one) & Channels::splat(self.saturate);
        term ^ (one & Channels::splat(self.invert))
    }
}
