//! Small, smooth pictures, made on other threads as they come into view. What scrolls out of view before its
//! turn is never made.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use eframe::egui::{Align2, Color32, ColorImage, Context, FontId, Rect, TextureHandle, TextureOptions, Ui};
use marionet::{Error, Image, Result};

use super::marks::WHOLE_TEXTURE;
use super::theme;

const MOST_THREADS: usize = 4;
const MOST_KEPT: usize = 1024;

/// Makes a picture with straight alpha, of at most this many pixels on a side.
type Paint = Box<dyn FnOnce(u32) -> Result<Image> + Send>;
type Delivery = OnceLock<Result<ColorImage>>;

struct Order {
    paint: Paint,
    side: u32,
    /// Dead once the picture is no longer wanted.
    delivery: Weak<Delivery>,
}

enum Thumbnail {
    Ordered(Arc<Delivery>),
    Made(TextureHandle),
    Failed(Error),
}

pub(super) struct Thumbnails {
    /// By edition and key, each with the last frame in which it was shown.
    known: HashMap<(u64, String), (Thumbnail, u64)>,
    frame: u64,
    orders: Sender<Order>,
}

impl Thumbnails {
    pub(super) fn new(context: &Context) -> Self {
        let (orders, queue) = channel();
        let queue = Arc::new(Mutex::new(queue));
        // One core is left to the window.
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        for _ in 0..spare_cores.clamp(1, MOST_THREADS) {
            let (queue, context) = (Arc::clone(&queue), context.clone());
            std::thread::spawn(move || fill_orders(&queue, &context));
        }
        Self { known: HashMap::new(), frame: 0, orders }
    }

    pub(super) fn end_frame(&mut self) {
        let is_full = self.known.len() > MOST_KEPT;
        self.known.retain(|_, (thumbnail, shown)| {
            *shown == self.frame || !(is_full || matches!(thumbnail, Thumbnail::Ordered(_)))
        });
        self.frame += 1;
    }

    /// Shows a picture in the middle of a square `place`, or returns why there is none. `prepare` is called only
    /// if this `edition` of `key` has yet to be made.
    pub(super) fn show<P: FnOnce(u32) -> Result<Image> + Send + 'static>(
        &mut self,
        ui: &Ui,
        place: Rect,
        (edition, key): (u64, &str),
        prepare: impl FnOnce() -> P,
    ) -> Option<&Error> {
        let order = || {
            let (side, delivery) = ((place.width() * ui.pixels_per_point()).round() as u32, Arc::default());
            _ = self.orders.send(Order {
                paint: Box::new(prepare()),
                side,
                delivery: Arc::downgrade(&delivery),
            });
            (Thumbnail::Ordered(delivery), 0)
        };
        let (thumbnail, shown) = self.known.entry((edition, key.to_owned())).or_insert_with(order);
        *shown = self.frame;
        if let Thumbnail::Ordered(delivery) = thumbnail
            && let Some(outcome) = delivery.get().cloned()
        {
            let upload = |pixels| Thumbnail::Made(ui.ctx().load_texture(key, pixels, TextureOptions::LINEAR));
            *thumbnail = outcome.map_or_else(Thumbnail::Failed, upload);
        }
        let sign = |text, color| {
            ui.painter().text(place.center(), Align2::CENTER_CENTER, text, FontId::proportional(20.0), color)
        };
        match thumbnail {
            Thumbnail::Ordered(_) => _ = sign("…", theme::FAINT),
            Thumbnail::Made(handle) => {
                let size = handle.resolution_vec2() * (place.width() / handle.resolution_vec2().max_elem());
                let place = Rect::from_center_size(place.center(), size);
                ui.painter().image(handle.id(), place, WHOLE_TEXTURE, Color32::WHITE);
            }
            Thumbnail::Failed(error) => {
                sign("!", theme::ERROR);
                return Some(error);
            }
        }
        None
    }

    /// How many are made or refused, and how many are still to come.
    #[cfg(test)]
    pub(super) fn counts(&self) -> (usize, usize) {
        let ordered = self.known.values().filter(|known| matches!(known.0, Thumbnail::Ordered(_))).count();
        (self.known.len() - ordered, ordered)
    }
}

fn fill_orders(queue: &Mutex<Receiver<Order>>, context: &Context) {
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
    while let Ok(Order { paint, side, delivery }) = next() {
        if let Some(delivery) = delivery.upgrade() {
            let pixels = |image: Image| ColorImage::from_rgba_unmultiplied(sides(&image), image.as_bytes());
            _ = delivery.set(paint(side).map(pixels));
            context.request_repaint();
        }
    }
}

fn sides(image: &Image) -> [usize; 2] {
    [image.width(), image.height()].map(|side| side as usize)
}

pub(super) fn to_egui(premultiplied: &Image) -> ColorImage {
    ColorImage::from_rgba_premultiplied(sides(premultiplied), premultiplied.as_bytes())
}
