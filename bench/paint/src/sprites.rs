//! Rotated, bilinear, blended sprites all over the canvas.

use std::f32::consts::TAU;

use bench_harness::{Bench, Outcome, Random};
use glam::Vec2;
use marionet_codec::AlphaPolicy;
use marionet_core::{Blend, Color, DrawList, DrawState, Frame, Image, Rect, Texture, Vertex};

use crate::{files, view};

/// How many the workload has.
pub const SPRITES: usize = 10_000;
/// Their width and height in pixels.
pub const SIDE: f32 = 32.0;

pub struct Sprite {
    /// In scene space.
    pub center: Vec2,
    /// Radians, counter-clockwise.
    pub angle: f32,
    /// Its part of the texture, in texels.
    pub source: Rect,
    /// Opaque.
    pub tint: Color,
}

/// One case of the workload.
pub struct Sprites {
    pub name: &'static str,
    /// Premultiplied.
    pub texture: Texture,
    pub sprites: Vec<Sprite>,
}

impl Sprites {
    /// Frames of an atlas, which have clear corners and opaque middles.
    pub fn from_atlas(bench: &Bench, count: usize) -> Outcome<Self> {
        let (name, path, prefix) = match bench.corpus() {
            Some(corpus) => ("dots", corpus.join("cocos/assets/bench/dots.plist"), "dot"),
            None => ("demo badges", bench.demo_dir().join("props.plist"), "badge"),
        };
        let mut frames = files::atlas_frames(&path, AlphaPolicy::Cocos)?;
        frames.retain(|frame| frame.name().starts_with(prefix));
        if frames.is_empty() {
            return Err(format!("{}: no frame's name starts with {prefix:?}", path.display()).into());
        }
        Ok(Self::scatter(name, &frames, count, |_| Color::WHITE))
    }

    /// No texel is clear or opaque and every sprite is tinted, so no work can be skipped.
    pub fn translucent(count: usize) -> Self {
        let image = Image::from_fn(SIDE as u32, SIDE as u32, |x, y| {
            Color::rgba(255 - x as u8 * 6, 64 + y as u8 * 6, 128 + (x ^ y) as u8 * 4, 64 + (x + y) as u8 * 2)
        });
        let tint = |random: &mut Random| [(); 3].map(|()| random.range(96.0, 255.0) as u8).into();
        Self::scatter("translucent, tinted", &[image.into()], count, tint)
    }

    fn scatter(name: &'static str, frames: &[Frame], count: usize, tint: fn(&mut Random) -> Color) -> Self {
        let (mut random, canvas) = (Random::new(1), view().size());
        let sprites = frames.iter().cycle().take(count).map(|frame| Sprite {
            center: Vec2::new(random.range(0.0, canvas.x), random.range(0.0, canvas.y)),
            angle: random.range(0.0, TAU),
            source: frame.region().page_rect(),
            tint: tint(&mut random),
        });
        Self { name, texture: frames[0].texture().clone(), sprites: sprites.collect() }
    }

    /// Replaces what `list` holds.
    pub fn emit(&self, list: &mut DrawList) {
        list.clear();
        let state = DrawState::new(Some(&self.texture), Blend::PREMULTIPLIED);
        let per_texel = self.texture.size().as_vec2().recip();
        for sprite in &self.sprites {
            let turn = Vec2::from_angle(sprite.angle) * SIDE;
            let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|corner| Vertex {
                position: (sprite.center + turn.rotate(corner - 0.5)).into(),
                uv: ((sprite.source.min + sprite.source.size() * corner.with_y(1.0 - corner.y)) * per_texel)
                    .into(),
                color: sprite.tint,
                dark: Color::BLACK,
            });
            list.push_quad(state, corners);
        }
    }

    pub fn to_list(&self) -> DrawList {
        let mut list = DrawList::new(view());
        self.emit(&mut list);
        list
    }
}
