//! Counting the pixels that a list covers, without painting them.

use glam::UVec2;
use marionet_core::{CancelToken, Color, DrawList, Error, ErrorKind, Image, Result};

use crate::bins;
use crate::rules::{self, Projection};
use crate::shape::{Shape, Span};

/// The colours of 0, 1, 2 and more layers.
const HEAT: [Color; 9] = [
    Color::rgb(12, 12, 24),
    Color::rgb(36, 64, 160),
    Color::rgb(24, 148, 180),
    Color::rgb(56, 184, 88),
    Color::rgb(212, 212, 48),
    Color::rgb(244, 148, 32),
    Color::rgb(228, 52, 36),
    Color::rgb(236, 96, 200),
    Color::WHITE,
];

/// How many triangles cover each pixel. Clear texels count, since they too cost time.
#[derive(Clone, PartialEq, Eq)]
pub struct Overdraw {
    size: UVec2,
    layers: Vec<u32>,
}

impl Overdraw {
    pub(crate) fn count(list: &DrawList, cancel: &CancelToken) -> Result<Self> {
        let size = list.view().pixel_size();
        // Each span marks where it starts and ends, and a running sum fills in between.
        let mut layers = vec![0u32; size.x as usize * size.y as usize + 1];
        walk(list, cancel, |_, spans| {
            for span in spans {
                let start = span.row as usize * size.x as usize + span.start as usize;
                let end = start + span.length as usize;
                layers[start] = layers[start].wrapping_add(1);
                layers[end] = layers[end].wrapping_sub(1);
            }
            Ok(())
        })?;
        layers.pop();
        let mut depth = 0u32;
        for change in &mut layers {
            depth = depth.wrapping_add(*change);
            *change = depth;
        }
        Ok(Self { size, layers })
    }

    /// The pixels of all triangles added up.
    pub fn pixels_drawn(&self) -> u64 {
        self.layers.iter().copied().map(u64::from).sum()
    }

    /// The most layers on any one pixel.
    pub fn deepest(&self) -> u32 {
        self.layers.iter().copied().max().unwrap_or(0)
    }

    /// The mean number of layers over the whole canvas.
    pub fn average(&self) -> f64 {
        self.pixels_drawn() as f64 / self.layers.len().max(1) as f64
    }

    /// The layers on the pixel in column `x` and row `y`, or `None` outside the canvas.
    pub fn layers(&self, x: u32, y: u32) -> Option<u32> {
        (x < self.size.x && y < self.size.y)
            .then(|| self.layers[y as usize * self.size.x as usize + x as usize])
    }

    /// An opaque picture. No layer is near black; 1 to 7 are blue, teal, green, yellow, orange, red and
    /// pink; more are white.
    pub fn heat_map(&self) -> Image {
        let mut image = Image::new(self.size.x, self.size.y);
        for (pixel, &layers) in image.pixels_mut().iter_mut().zip(&self.layers) {
            *pixel = HEAT[(layers as usize).min(HEAT.len() - 1)];
        }
        image
    }
}

impl std::fmt::Debug for Overdraw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Overdraw({}×{}, {} pixels drawn)", self.size.x, self.size.y, self.pixels_drawn())
    }
}

/// Fails as soon as the list is known to cover more than `budget` pixels.
pub(crate) fn check_budget(list: &DrawList, budget: u64, cancel: &CancelToken) -> Result<()> {
    let mut spent = 0;
    walk(list, cancel, |rows, spans| {
        // A sliver that misses every pixel centre still takes time in each of its rows.
        spent += spans.map(|span| u64::from(span.length)).sum::<u64>().max(rows as u64);
        if spent > budget {
            let cause = format!("the picture draws more than the painter's budget of {budget} pixels");
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        Ok(())
    })
}

/// Visits each triangle or quad that a painter would take up, with its number of rows and its spans.
fn walk(
    list: &DrawList,
    cancel: &CancelToken,
    mut visit: impl FnMut(usize, &mut dyn Iterator<Item = Span>) -> Result<()>,
) -> Result<()> {
    let projection = Projection::new(list.view());
    for run in list.runs() {
        let clip = rules::clip(list.view(), run.state().scissor);
        let mut indices = &list.indices()[run.indices()];
        while let Some((corners, rest)) = bins::split_primitive(indices) {
            indices = rest;
            cancel.check()?;
            if let Some(rows) = bins::rows_touched(list, corners, &projection, clip) {
                let [a, b, c, d] = corners.map(|corner| &list.vertices()[corner as usize]);
                let shapes =
                    [[a, b, c, c], [c, d, a, a]].map(|triangle| Shape::new(triangle, false, &projection));
                visit(
                    rows.len(),
                    &mut shapes.iter().filter(|shape| shape.is_whole()).flat_map(|shape| shape.spans(clip)),
                )?;
            }
        }
    }
    Ok(())
}
