//! Frames side by side on one picture.

use glam::UVec2;
use marionet_core::{AlphaMode, Color, Error, Frame, Image, Limits, Result};

use crate::job::{Job, map_within};
use crate::label::{LINE_HEIGHT, draw_centered, two_lines};
use crate::pages::{BYTES_FOR_A_PIXEL, cut_out_with_room, cutting_steps, picture_pixels};
use crate::preview::{on_chequers, size_of};

const GROUND: Color = Color::rgb(34, 36, 42);
const NAME: Color = Color::rgb(235, 235, 235);
const SIZE: Color = Color::rgb(140, 150, 165);
const GAP: u32 = 12;
/// Wide enough for a name.
const LEAST_WIDTH: u32 = 128;
const MOST_ZOOM: u32 = 4;

/// An opaque picture of frames in a grid, each with its name and size. [`Assets::atlas_frames`](marionet_assets::Assets::atlas_frames)
/// gives those of an atlas.
///
/// Large frames are reduced and small ones magnified. Names are in a Latin font, with boxes for other letters.
pub fn contact_sheet(frames: &[Frame], limits: &Limits) -> Result<Image> {
    contact_sheet_with(frames, limits, &Job::new())
}

/// As [`contact_sheet`], which `job` can follow and stop.
pub fn contact_sheet_with(frames: &[Frame], limits: &Limits, job: &Job<'_>) -> Result<Image> {
    let count = frames.len() as u32;
    let side = match count {
        0 => return Err(Error::invalid_argument("there are no frames to show")),
        1..=64 => 256,
        65..=2000 => 128,
        _ => 32,
    };
    let longest = frames.iter().map(|frame| frame.size().max_element() as u32).max();
    let zoom = (LEAST_WIDTH.min(side) / longest.unwrap_or(1).max(1)).clamp(1, MOST_ZOOM);
    let columns = (count + count / 2).isqrt().max(count.min(4));
    let rows = count.div_ceil(columns);
    let caption = 3 * LINE_HEIGHT + GAP / 2;
    let sheet_size = |cell: UVec2| {
        (cell + GAP).saturating_mul(UVec2::new(columns, rows)).saturating_add(UVec2::splat(GAP))
    };
    let most = sheet_size(UVec2::new(side.max(LEAST_WIDTH), side + caption));
    limits.check_canvas(most.x, most.y)?;

    let budget = job.budget_of(limits, 1);
    // The small views, and the sheet that they are copied to.
    budget.charge("the contact sheet", 2 * 4 * u64::from(most.x) * u64::from(most.y))?;
    for frame in frames {
        let size = frame.size().as_uvec2();
        limits
            .check_texture(size.x, size.y)
            .map_err(|error| error.at(format!("frame {:?}", frame.name())))?;
        budget.work("its pictures", cutting_steps(frame.region()))?;
    }
    let largest = frames.iter().map(|frame| picture_pixels(frame.region())).max().unwrap_or(0);
    let counted = job.counter(frames.len());
    let views = map_within(frames, &budget, largest * BYTES_FOR_A_PIXEL, |frame| {
        let view = on_chequers(&premultiplied_picture(frame, limits)?, side, zoom);
        counted();
        Ok(view)
    })?;
    let room = views.iter().map(size_of).fold(UVec2::new(LEAST_WIDTH, 0), UVec2::max);
    let cell = room + UVec2::new(0, caption);
    let mut sheet = Image::filled(sheet_size(cell).x, sheet_size(cell).y, GROUND);
    for ((view, frame), at) in views.iter().zip(frames).zip(0..) {
        let corner = UVec2::new(at % columns, at / columns) * (cell + GAP) + GAP;
        let place = corner + (room - size_of(view)) / UVec2::new(2, 1);
        for y in 0..view.height() {
            sheet.row_mut(place.y + y)[place.x as usize..][..view.width() as usize]
                .copy_from_slice(view.row(y));
        }
        let lines = two_lines(frame.name(), room.x).into_iter().map(|line| (line, NAME));
        for ((line, color), row) in
            lines.chain([(format!("{}×{}", frame.size().x, frame.size().y), SIZE)]).zip(0..)
        {
            let top = corner + UVec2::new(room.x / 2, room.y + GAP / 2 + row * LINE_HEIGHT);
            draw_centered(&mut sheet, &line, top, color);
        }
    }
    Ok(sheet)
}

fn premultiplied_picture(frame: &Frame, limits: &Limits) -> Result<Image> {
    let data = frame.texture().data();
    let page = data.levels().first().ok_or_else(|| Error::invalid_argument("the host keeps its pixels"));
    let picture = page.and_then(|page| cut_out_with_room(page, frame.region(), limits));
    let picture = picture.map_err(|error| error.at(format!("frame {:?}", frame.name())))?;
    Ok(if data.alpha_mode() == AlphaMode::Premultiplied { picture } else { picture.premultiplied() })
}
