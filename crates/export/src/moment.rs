//! Finding a moment at which an effect shows, for its still.

use marionet_codec::Timing;
use marionet_core::{Color, Rect, Result, View};
use marionet_cpu::CpuPainter;
use marionet_scene::Scene;
use marionet_skeleton::{AnimationId, Skeleton};

use crate::budget::painting_cost;
use crate::export::Export;
use crate::extent::Extent;
use crate::framing::loop_area;
use crate::playback::{Meter, Playback};

const LOOKS_A_SECOND: f64 = 30.0;
const MOST_LOOKS: f64 = 300.0;
/// Moments are compared on a canvas this wide.
const SIDE: u32 = 64;

impl Export<'_> {
    /// A time for [`with_start`](Self::with_start) at which the scene shows: 0 if it paints something at present, or
    /// else the moment of its loop that shows most. `None` if it never paints anything.
    pub fn visible_time(&self, scene: &Scene) -> Result<Option<f64>> {
        visible_time(scene, &self.meter())
    }

    /// For a skeleton that shows nothing until it plays, as effects do: the longest of its animations that shows
    /// something when looped, and the [`visible_time`](Self::visible_time) in that.
    pub fn visible_animation(&self, skeleton: &Skeleton) -> Result<Option<(AnimationId, f64)>> {
        let meter = self.meter();
        let mut animations: Vec<_> = skeleton.rig().animations().collect();
        animations.sort_by(|one, other| other.duration().total_cmp(&one.duration()));
        for animation in animations {
            let (mut skeleton, mut scene) = (skeleton.clone(), Scene::new());
            skeleton.play(animation.id())?.looping();
            scene.add(skeleton);
            if let Some(time) = visible_time(&scene, &meter)? {
                return Ok(Some((animation.id(), time)));
            }
        }
        Ok(None)
    }
}

fn visible_time(scene: &Scene, meter: &Meter) -> Result<Option<f64>> {
    let seconds = scene.duration().min(meter.limits.animation_seconds);
    let fps = (MOST_LOOKS / seconds).clamp(0.02, LOOKS_A_SECOND);
    let mut playback = Playback::new(scene, 0.0, Timing::new(seconds, fps, 1)?, meter)?;
    if shows(&mut playback.clip, meter)? {
        return Ok(Some(0.0));
    }
    let Some(area) = loop_area(scene, meter)? else { return Ok(None) };
    let (mut frames, mut best) = (playback.frames()?, None);
    while let Some(scene) = frames.next_frame()? {
        let ink = ink(scene, area, SIDE, meter)?;
        if best.is_none_or(|(most, _)| ink > most) && shows(scene, meter)? {
            best = Some((ink, frames.time()));
        }
    }
    // Rounded up, it can be typed in again and still lies past the key that it met.
    Ok(best.map(|(_, time)| (time * 1e4 - 0.01).ceil() / 1e4))
}

/// Effects also hide by shrinking to a speck, and a multiply slot leaves nothing on a clear canvas.
fn shows(scene: &mut Scene, meter: &Meter) -> Result<bool> {
    let mut extent = Extent::new(meter);
    extent.add_scene(scene)?;
    let Some(area) = extent.area.filter(|area| area.size().max_element() >= 1.0) else { return Ok(false) };
    // Sparks that lie far apart can fall between the pixels of a small canvas.
    Ok(ink(scene, area, SIDE, meter)? > 0 || ink(scene, area, 4 * SIDE, meter)? > 0)
}

/// How much the scene paints in `area`, on a canvas `side` pixels square.
fn ink(scene: &mut Scene, area: Rect, side: u32, meter: &Meter) -> Result<u32> {
    let list = scene.draw(&View::new(side, side).fitting(area));
    meter.charge("finding a moment that shows", painting_cost(list) + u64::from(side * side))?;
    // A glow has colour and no alpha.
    let strongest = |pixel: &Color| u32::from(pixel.to_array().into_iter().max().unwrap_or(0));
    // Only a texture that the host owns cannot be painted here, and it is taken to show.
    let canvas = CpuPainter::new().with_threads(1).paint(list);
    Ok(canvas.map_or(1, |canvas| canvas.premultiplied().pixels().iter().map(strongest).sum()))
}
