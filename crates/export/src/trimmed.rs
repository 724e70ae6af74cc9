//! A clip's frames in memory, without their clear margins, for a sprite sheet.

use glam::UVec2;
use marionet_core::{Budget, Image, Result, View};

use crate::clip::Clip;
use crate::export::Export;
use crate::painting::{area_where, map_all};

/// What a frame shows, and for how long.
#[derive(Debug)]
pub struct TrimmedFrame {
    /// With straight alpha. It has no pixels if the frame is clear.
    pub image: Image,
    /// Its top left on the canvas.
    pub corner: UVec2,
    /// How long it shows.
    pub seconds: f64,
}

/// The export's canvas and camera.
pub fn view_of(export: &Export<'_>) -> View {
    export.view
}

/// The frames that an animation file would have. Their pixels are charged to `memory`.
pub fn trimmed_frames(
    export: &mut Export<'_>,
    clip: &impl Clip,
    memory: &Budget,
) -> Result<Vec<TrimmedFrame>> {
    /// JSON rounds a clip's length, and packed atlases count milliseconds.
    const UNNOTICED_SECONDS: f64 = 0.001;
    let (timing, meter) = (export.timing(clip, None)?, export.meter());
    export.warn_of_idle_settings(None);
    let most = export.plan_batches(timing.frames(), 1, 1, &meter)?;
    let (playback, mut frames) = (export.first_frame(clip, timing, &meter)?, Vec::new());
    let trim = |picture: Image| {
        let area = area_where(&picture, |pixel| pixel.a > 0).unwrap_or_default();
        let bytes = 4 * u64::from(area.width) * u64::from(area.height) + size_of::<TrimmedFrame>() as u64;
        memory.charge("the sheet's frames", bytes)?;
        let (corner, seconds) = (UVec2::new(area.x, area.y), timing.fps().recip());
        Ok(TrimmedFrame { image: picture.crop(area), corner, seconds })
    };
    export.play(playback, most, [0, 0], &meter, |_, pictures| {
        frames.extend(map_all(pictures, trim)?);
        Ok(())
    })?;
    // A loop that is no whole number of frames keeps its length, so that a game can time it as it did the skeleton.
    let seconds = export.seconds(clip);
    let missing = seconds - timing.frames() as f64 / timing.fps();
    if let Some(last) = frames.last_mut().filter(|_| seconds.min(missing.abs()) > UNNOTICED_SECONDS) {
        last.seconds += missing;
    }
    Ok(frames)
}
