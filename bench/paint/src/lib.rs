//! What the painting benchmarks draw, and the check that two painters drew the same.

mod crowd;
mod files;
mod sprites;

use bench_harness::{Case, Outcome};
pub use crowd::crowd;
use marionet_core::{Color, View};
pub use sprites::{SIDE, SPRITES, Sprite, Sprites};

/// Full HD on an opaque background.
pub fn view() -> View {
    View::new(1920, 1080).with_background(Color::rgb(24, 28, 40))
}

/// Fails if more than the share `strays` of the RGBA pixels differ by over `levels` in some channel.
pub fn require_alike(case: &Case<'_>, ours: &[u8], theirs: &[u8], levels: u8, strays: f64) -> Outcome {
    if ours.len() != theirs.len() {
        return Err("the two pictures differ in size".into());
    }
    let pixels = ours.chunks(4).zip(theirs.chunks(4));
    let is_off =
        |(ours, theirs): &(&[u8], &[u8])| ours.iter().zip(*theirs).any(|(a, b)| a.abs_diff(*b) > levels);
    let share = pixels.filter(is_off).count() as f64 / (ours.len() / 4) as f64;
    let finding = format!("{:.3}% of pixels differ by over {levels} levels", share * 100.0);
    if share > strays {
        return Err(format!("the two sides painted different pictures: {finding}").into());
    }
    case.note(&finding);
    Ok(())
}
