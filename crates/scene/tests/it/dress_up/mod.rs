//! Dress-up, judged by the pixels that are painted.

mod baking;
mod borrowing;
mod frames;
mod memory;
mod outfits;
mod placing;
mod sources;
mod swaps;

use glam::Vec2;
use marionet_core::{Color, DrawList, Frame, Image, Limits, Placement, Rect, Region, Texture, View};
use marionet_cpu::CpuPainter;
use marionet_skeleton::{Rig, Skeleton};

const DOLL: &str = include_str!("doll.json");
/// The doll's own pictures have no such colours.
const YELLOW: Color = Color::rgb(255, 255, 0);
const CYAN: Color = Color::rgb(0, 255, 255);
const MAGENTA: Color = Color::rgb(255, 0, 255);

/// Scene points in the setup pose, each in one slot alone.
const ON_BODY: [f32; 2] = [15.0, 4.0];
const ON_EYES: [f32; 2] = [0.0, 12.0];
const ON_CAPE: [f32; 2] = [-35.0, -28.0];
const ON_HAT: [f32; 2] = [0.0, 35.0];
const ON_WEAPON: [f32; 2] = [30.0, 10.0];
const ON_SPARK: [f32; 2] = [35.0, -45.0];

/// A rig whose pictures lie apart on one page, each a different dull gradient.
fn rig_of(json: &str) -> Rig {
    let mut rig = Rig::from_bytes("doll.json", json.as_bytes(), &Limits::default()).unwrap();
    let names = rig.region_names();
    let page = Image::from_fn(24 * names.len() as u32, 24, |x, y| match (x % 24, y) {
        (2..22, 2..22) => Color::rgb(60 + x as u8 / 24 * 12, 60 + x as u8 % 24 * 4, 60 + y as u8 * 4),
        _ => Color::TRANSPARENT,
    });
    let page = Texture::from_image("doll.png", page);
    let place = |name: &str| names.iter().position(|known| known == name);
    let frame = |at: usize| {
        Frame::new(&names[at], page.clone(), Region::new(at as f32 * 24.0 + 2.0, 2.0, 20.0, 20.0))
    };
    rig.bind(|name| place(name).map(frame)).unwrap();
    rig
}

fn doll() -> Skeleton {
    Skeleton::new(rig_of(DOLL))
}

fn archer() -> Skeleton {
    Skeleton::new(rig_of(include_str!("archer.json")))
}

/// A copy at the start of an animation.
fn playing(skeleton: &Skeleton, animation: &str) -> Skeleton {
    let mut copy = skeleton.clone();
    copy.play(animation).unwrap();
    copy.advance(0.0);
    copy
}

#[track_caller]
fn assert_bounds(skeleton: &Skeleton, slot: &str, expected: Rect) {
    let found = skeleton.slot_bounds(slot).unwrap().unwrap();
    assert!(
        found.min.abs_diff_eq(expected.min, 1e-3) && found.max.abs_diff_eq(expected.max, 1e-3),
        "{slot}: {found:?}"
    );
}

fn solid(color: Color) -> Frame {
    Image::filled(20, 10, color).into()
}

/// A picture with no symmetry, opaque to its edges.
fn pattern(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| {
        Color::rgb((x * 255 / width) as u8, 255 - (y * 200 / height) as u8, 0)
    })
}

const ZOOM: f32 = 2.0;

fn list_of(skeleton: &Skeleton) -> DrawList {
    let mut list = DrawList::new(View::new(280, 280).looking_at(Vec2::ZERO, ZOOM));
    skeleton.emit(&mut list, &Placement::default());
    list
}

fn paint(skeleton: &Skeleton) -> Image {
    CpuPainter::new().paint(&list_of(skeleton)).unwrap().into_premultiplied()
}

fn color_at(skeleton: &Skeleton, [x, y]: [f32; 2]) -> Color {
    paint(skeleton).pixel((140.0 + x * ZOOM) as u32, (140.0 - y * ZOOM) as u32).unwrap()
}

/// A copy of `skeleton` at moments that show every attachment, the clip and the deform.
fn moments(skeleton: &Skeleton) -> Vec<Skeleton> {
    let moment = |(animation, time): (&str, f64)| {
        let mut copy = skeleton.clone();
        copy.play(animation).unwrap();
        copy.advance(time);
        copy
    };
    [("blink", 0.3), ("fight", 0.1), ("fight", 0.95)].map(moment).into()
}

/// How many pixels differ by more than `levels` in some channel.
fn strays(a: &Image, b: &Image, levels: u8) -> usize {
    let differs = |(a, b): &(&Color, &Color)| {
        a.to_array().iter().zip(b.to_array()).any(|(a, b)| a.abs_diff(b) > levels)
    };
    a.pixels().iter().zip(b.pixels()).filter(differs).count()
}

#[track_caller]
fn assert_look_alike(a: &Skeleton, b: &Skeleton, levels: u8, most_strays: usize) {
    for (number, (a, b)) in moments(a).iter().zip(&moments(b)).enumerate() {
        let count = strays(&paint(a), &paint(b), levels);
        assert!(count <= most_strays, "{count} pixels differ at moment {number}");
    }
}
