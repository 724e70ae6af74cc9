//! Regions whose rectangles overlap, as Spine's polygon packing leaves them.

use std::sync::Arc;

use marionet_core::{Budget, Rect, Result};

use crate::{AtlasFile, AtlasFormat};

const FINDING: &str = "finding regions that overlap";

/// The place of each Spine region that others overlap, with their areas. Names that share one area are one picture.
pub fn overlapped_regions(atlas: &AtlasFile, budget: &Budget) -> Result<Vec<(usize, Arc<[Rect]>)>> {
    if atlas.format != AtlasFormat::Spine {
        return Ok(Vec::new());
    }
    let key = |place: &usize| {
        let (frame, area) = (&atlas.frames[*place], atlas.frames[*place].region.page_rect());
        (frame.page, area.min.as_ivec2().to_array(), area.max.as_ivec2().to_array(), frame.region.turn as u8)
    };
    let mut places: Vec<usize> = (0..atlas.frames.len()).collect();
    places.sort_by_key(key);
    let pictures: Vec<&[usize]> = places.chunk_by(|one, other| key(one) == key(other)).collect();
    let area_of =
        |picture: &[usize]| (atlas.frames[picture[0]].page, atlas.frames[picture[0]].region.page_rect());
    let areas: Vec<(usize, Rect)> = pictures.iter().map(|picture| area_of(picture)).collect();
    let mut others = vec![Vec::new(); pictures.len()];
    for (one, &(page, area)) in areas.iter().enumerate() {
        let in_reach =
            areas[one + 1..].partition_point(|other| other.0 == page && other.1.min.x < area.max.x);
        budget.work(FINDING, in_reach as u64)?;
        for (other, &(_, other_area)) in areas.iter().enumerate().skip(one + 1).take(in_reach) {
            if area.min.max(other_area.min).cmplt(area.max.min(other_area.max)).all() {
                budget.charge(FINDING, 4 * size_of::<Rect>() as u64)?;
                others[one].push(other_area);
                others[other].push(area);
            }
        }
    }
    let overlapped = pictures.into_iter().zip(others).filter(|(_, others)| !others.is_empty());
    let mut overlapped: Vec<(usize, Arc<[Rect]>)> = overlapped
        .flat_map(|(picture, others)| picture.iter().copied().zip(std::iter::repeat(others.into())))
        .collect();
    overlapped.sort_unstable_by_key(|(place, _)| *place);
    Ok(overlapped)
}
