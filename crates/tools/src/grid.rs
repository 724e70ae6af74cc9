//! Small opaque pictures in rows, each with its caption.

use glam::UVec2;
use marionet_core::{Budget, Color, Image, Limits, Result};

use crate::label::{LINE_HEIGHT, draw_centered, two_lines};
use crate::preview::size_of;

pub(crate) const NOTE: Color = Color::rgb(140, 150, 165);
pub(crate) const FAULT: Color = Color::rgb(240, 100, 100);
/// Wide enough for a name.
pub(crate) const LEAST_WIDTH: u32 = 128;
const GROUND: Color = Color::rgb(34, 36, 42);
const NAME: Color = Color::rgb(235, 235, 235);
const GAP: u32 = 12;
const CAPTION: u32 = 3 * LINE_HEIGHT + GAP / 2;

pub(crate) struct Cell {
    pub(crate) view: Image,
    pub(crate) name: String,
    /// The line below the name.
    pub(crate) note: (String, Color),
}

pub(crate) struct Grid {
    /// Columns and rows.
    shape: UVec2,
}

impl Grid {
    /// For `count` views, at least one, that are no larger than `most`. Charges them and the sheet.
    pub(crate) fn new(count: usize, most: UVec2, limits: &Limits, budget: &Budget) -> Result<Self> {
        let count = count as u32;
        let columns = (count + count / 2).isqrt().max(count.min(4));
        let grid = Self { shape: UVec2::new(columns, count.div_ceil(columns)) };
        let size = grid.size(most.max(UVec2::new(LEAST_WIDTH, 0)));
        limits.check_canvas(size.x, size.y)?;
        budget.charge("the contact sheet", 2 * 4 * u64::from(size.x) * u64::from(size.y)).map(|()| grid)
    }

    fn size(&self, room: UVec2) -> UVec2 {
        room.saturating_add(UVec2::new(GAP, CAPTION + GAP))
            .saturating_mul(self.shape)
            .saturating_add(UVec2::splat(GAP))
    }

    pub(crate) fn sheet(&self, cells: &[Cell]) -> Image {
        let room = cells.iter().map(|cell| size_of(&cell.view)).fold(UVec2::new(LEAST_WIDTH, 0), UVec2::max);
        let mut sheet = Image::filled(self.size(room).x, self.size(room).y, GROUND);
        for (Cell { view, name, note }, at) in cells.iter().zip(0..) {
            let corner = UVec2::new(at % self.shape.x, at / self.shape.x)
                * (room + UVec2::new(GAP, CAPTION + GAP))
                + GAP;
            let place = corner + (room - size_of(view)) / UVec2::new(2, 1);
            for y in 0..view.height() {
                sheet.row_mut(place.y + y)[place.x as usize..][..view.width() as usize]
                    .copy_from_slice(view.row(y));
            }
            let lines = two_lines(name, room.x).into_iter().map(|line| (line, NAME));
            let note = two_lines(&note.0, room.x).pop().map(|line| (line, note.1));
            for ((line, color), row) in lines.chain(note).zip(0..) {
                let top = corner + UVec2::new(room.x / 2, room.y + GAP / 2 + row * LINE_HEIGHT);
                draw_centered(&mut sheet, &line, top, color);
            }
        }
        sheet
    }
}
