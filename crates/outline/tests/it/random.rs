//! The contract on random masks.

use glam::Vec2;
use marionet_core::Image;
use marionet_outline::TraceOptions;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::contract::{checked_trace, picture};

/// Specks of any density, some in blocks.
fn noise() -> impl Strategy<Value = Image> {
    (1..70u32, 1..40u32, 1..5u32, 0.0..1.0f64, vec(any::<u8>(), 70 * 40)).prop_map(
        |(width, height, block, density, rolls)| {
            let roll = |x: u32, y: u32| f64::from(rolls[(y / block * 70 + x / block) as usize]);
            picture(width, height, |x, y| roll(x, y) < density.powi(2) * 256.0)
        },
    )
}

/// Discs that cancel where they overlap: thin horns, holes, and islands in holes.
fn discs() -> impl Strategy<Value = Image> {
    (1..140u32, 1..90u32, vec((0.0..140f32, 0.0..90f32, 0.5..45f32), 0..14)).prop_map(
        |(width, height, discs)| {
            picture(width, height, |x, y| {
                let place = Vec2::new(x as f32, y as f32);
                discs.iter().filter(|&&(x, y, radius)| place.distance(Vec2::new(x, y)) < radius).count() % 2
                    == 1
            })
        },
    )
}

fn options() -> impl Strategy<Value = TraceOptions> {
    let goal = prop_oneof![
        prop_oneof![0.0..3f32, 0.0..40f32].prop_map(TraceOptions::with_epsilon),
        prop_oneof![4..20u32, 4..200u32].prop_map(TraceOptions::with_max_vertices),
    ];
    (goal, prop::bool::weighted(0.8), any::<bool>()).prop_map(|(mut options, holes, whole_pixels)| {
        (options.holes, options.whole_pixels) = (holes, whole_pixels);
        options
    })
}

proptest! {
    #[test]
    fn noise_is_covered_once(image in noise(), options in options()) {
        checked_trace(&image, &options);
    }

    #[test]
    fn curved_shapes_are_covered_once(image in discs(), options in options()) {
        checked_trace(&image, &options);
    }
}
