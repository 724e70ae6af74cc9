//! Small, smooth pictures of frames, made as they come into view.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use eframe::egui::{self, Color32, ColorImage, TextureHandle, TextureOptions, Ui};
use marionet::export::Export;
use marionet::{CpuPainter, Frame, Image, Scene, View};

use super::marks::WHOLE_TEXTURE;

const SUPERSAMPLING: u32 = 4;
/// Of each frame, so that a folder of large pictures does not stall the window.
const TIME_SHARE: Duration = Duration::from_millis(12);
const MOST_KEPT: usize = 2048;

#[derive(Default)]
pub(super) struct Thumbnails {
    /// `None` for a picture that does not load.
    made: HashMap<String, Option<TextureHandle>>,
    edition: u64,
    spent: Duration,
}

impl Thumbnails {
    pub(super) fn start_frame(&mut self) {
        self.spent = Duration::ZERO;
    }

    /// Shows the picture in the middle of a square `place`. A new `edition` makes all thumbnails stale.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        place: egui::Rect,
        key: &str,
        edition: u64,
        load: impl FnOnce() -> Option<Frame>,
    ) {
        if std::mem::replace(&mut self.edition, edition) != edition || self.made.len() > MOST_KEPT {
            self.made.clear();
        }
        if !self.made.contains_key(key) && self.spent < TIME_SHARE {
            let started = Instant::now();
            let side = (place.width() * ui.pixels_per_point()).round() as u32;
            let pixels = load().and_then(|frame| paint(frame, side));
            let handle = pixels.map(|pixels| ui.ctx().load_texture(key, pixels, TextureOptions::LINEAR));
            self.made.insert(key.to_owned(), handle);
            self.spent += started.elapsed();
        }
        match self.made.get(key) {
            Some(Some(handle)) => _ = ui.painter().image(handle.id(), place, WHOLE_TEXTURE, Color32::WHITE),
            Some(None) => {}
            None => ui.ctx().request_repaint(),
        }
    }
}

/// The frame without its clear margins.
fn paint(frame: Frame, side: u32) -> Option<ColorImage> {
    let mut scene = Scene::new();
    scene.add(frame);
    let export =
        Export::new(View::new(side, side).fitting(scene.bounds()?)).with_supersampling(SUPERSAMPLING);
    let mut painter = CpuPainter::new().with_threads(1);
    let picture = export.with_painter(move |list| painter.paint(list)).picture(&mut scene).ok()?;
    Some(ColorImage::from_rgba_unmultiplied([side as usize; 2], picture.as_bytes()))
}

pub(super) fn to_egui(premultiplied: &Image) -> ColorImage {
    let size = [premultiplied.width(), premultiplied.height()].map(|side| side as usize);
    ColorImage::from_rgba_premultiplied(size, premultiplied.as_bytes())
}
