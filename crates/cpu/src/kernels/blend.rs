//! The last stage: fragments onto the canvas.

use marionet_core::{BlendFactor, Color};

use super::channels::{ALPHA_BITS, COLOR_BITS, Channels, FULL_FACTOR, FULL_LEVEL};
use super::groups::Group;
use super::lanes::{Lanes, MOST_PIXELS};
use crate::brush::Blender;

impl Blender {
    /// Blends each group's fragments into `pixels`, in order.
    #[inline(always)]
    pub(super) fn blend<L: Lanes>(self, groups: &[Group], fragments: &[Channels<L>], pixels: &mut [Color]) {
        match self {
            Self::Over => blend_all(groups, fragments, Onto(Over::<false>, pixels)),
            Self::StraightOver => blend_all(groups, fragments, Onto(Over::<true>, pixels)),
            Self::Add => blend_all(groups, fragments, Onto(Add::<false>, pixels)),
            Self::StraightAdd => blend_all(groups, fragments, Onto(Add::<true>, pixels)),
            Self::Any { color, alpha } => {
                let [src, dst] = [Factor::new(color.src, alpha.src), Factor::new(color.dst, alpha.dst)];
                blend_all(groups, fragments, Onto(Any { src, dst }, pixels));
            }
        }
    }
}

#[inline(always)]
fn blend_all<L: Lanes>(groups: &[Group], fragments: &[Channels<L>], canvas: impl Sink<L>) {
    L::compile(
        #[inline(always)]
        move || {
            let mut canvas = canvas;
            for (group, &fragment) in groups.iter().zip(fragments) {
                canvas.put(group, fragment);
            }
        },
    );
}

/// Takes the fragments of each group in turn.
pub(super) trait Sink<L> {
    /// Says that `put` will soon be called for this group.
    #[inline(always)]
    fn prepare(&self, _: &Group) {}

    fn put(&mut self, group: &Group, fragment: Channels<L>);
}

/// Keeps them for a later stage.
impl<L> Sink<L> for std::slice::IterMut<'_, Channels<L>> {
    #[inline(always)]
    fn put(&mut self, _: &Group, fragment: Channels<L>) {
        if let Some(kept) = self.next() {
            *kept = fragment;
        }
    }
}

/// Blends them into a band's pixels.
pub(super) struct Onto<'a, E>(pub(super) E, pub(super) &'a mut [Color]);

impl<L: Lanes, E: Equation> Sink<L> for Onto<'_, E> {
    #[inline(always)]
    fn prepare(&self, group: &Group) {
        L::prefetch(self.1, group.at as usize + L::PIXELS / 2);
    }

    #[inline(always)]
    fn put(&mut self, group: &Group, fragment: Channels<L>) {
        let (Self(equation, pixels), at) = (self, group.at as usize);
        if let Some(whole) = pixels.get_mut(at..at + L::PIXELS) {
            blend_group(equation, group, fragment, whole);
        } else {
            std::hint::cold_path();
            let (last, mut padded) = (&mut pixels[at..], [Color::TRANSPARENT; MOST_PIXELS]);
            padded[..last.len()].copy_from_slice(last);
            blend_group(equation, group, fragment, &mut padded);
            last.copy_from_slice(&padded[..last.len()]);
        }
    }
}

/// Pixels past the end of the span are written back as they were.
#[inline(always)]
fn blend_group<L: Lanes>(
    equation: &impl Equation,
    group: &Group,
    fragment: Channels<L>,
    pixels: &mut [Color],
) {
    let canvas = L::read(pixels);
    let covered = L::splat32(group.remaining).greater32(L::count_up());
    covered.select(equation.apply(fragment, canvas).to_pixels(), canvas).write(pixels);
}

pub(super) trait Equation {
    /// The new levels of the canvas's pixels.
    fn apply<L: Lanes>(&self, fragment: Channels<L>, canvas: L) -> Channels<L>;
}

pub(super) struct Over<const STRAIGHT: bool>;

impl<const STRAIGHT: bool> Equation for Over<STRAIGHT> {
    #[inline(always)]
    fn apply<L: Lanes>(&self, fragment: Channels<L>, canvas: L) -> Channels<L> {
        let behind = Channels::factors(canvas) * (Channels::all(FULL_LEVEL) - fragment.alphas());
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
