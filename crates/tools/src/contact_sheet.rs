//! Frames side by side on one picture.

use glam::UVec2;
use marionet_core::{AlphaMode, Error, Frame, Image, Limits, Result};

use crate::grid::{Cell, Grid, LEAST_WIDTH, NOTE};
use crate::job::{Job, map_within};
use crate::pages::{BYTES_FOR_A_PIXEL, cut_out_with_room, cutting_steps, picture_pixels};
use crate::preview::on_chequers;

const MOST_ZOOM: u32 = 4;

/// An opaque picture of frames in a grid, each with its name and size. [`Assets::atlas_frames`](marionet_assets::Assets::atlas_frames)
/// gives those of an atlas.
///
/// Large frames are reduced and small ones magnified. Names in other scripts are spelt in Latin letters.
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
    let budget = job.budget_of(limits, 1);
    let grid = Grid::new(frames.len(), UVec2::splat(side), limits, &budget)?;
    for frame in frames {
        let size = frame.size().as_uvec2();
        limits
            .check_texture(size.x, size.y)
            .map_err(|error| error.at(format!("frame {:?}", frame.name())))?;
        budget.work("its pictures", cutting_steps(frame.region()))?;
    }
    let largest = frames.iter().map(|frame| picture_pixels(frame.region())).max().unwrap_or(0);
    let counted = job.counter(frames.len());
    let cells = map_within(frames, &budget, largest * BYTES_FOR_A_PIXEL, |frame| {
        let view = on_chequers(&premultiplied_picture(frame, limits)?, side, zoom);
        counted();
        Ok(Cell {
            view,
            name: frame.name().to_owned(),
            note: (format!("{}×{}", frame.size().x, frame.size().y), NOTE),
        })
    })?;
    Ok(grid.sheet(&cells))
}

fn premultiplied_picture(frame: &Frame, limits: &Limits) -> Result<Image> {
    let data = frame.texture().data();
    let page = data.levels().first().ok_or_else(|| Error::invalid_argument("the host keeps its pixels"));
    let picture = page.and_then(|page| cut_out_with_room(page, frame.region(), limits));
    let picture = picture.map_err(|error| error.at(format!("frame {:?}", frame.name())))?;
    Ok(if data.alpha_mode() == AlphaMode::Premultiplied { picture } else { picture.premultiplied() })
}
