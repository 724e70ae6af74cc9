//! What the painting benchmarks draw.

mod crowd;
mod files;
mod sprites;

pub use bench_harness::require_alike;
pub use crowd::crowd;
use marionet_core::{Color, View};
pub use sprites::{SIDE, SPRITES, Sprite, Sprites};

/// Full HD on an opaque background.
pub fn view() -> View {
    View::new(1920, 1080).with_background(Color::rgb(24, 28, 40))
}
