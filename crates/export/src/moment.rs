//! Finding a moment at which an effect shows, for its still.

use marionet_codec::Timing;
use marionet_core::{Color, Rect, Result, View};
use marionet_cpu::CpuPainter;
use marionet_scene::Scene;
use marionet_skeleton::{AnimationId, Skeleton};

use crate::budget::painting_cost;
use crate::export::Export;
use crate::extent::Extent;
use crate::playback::{Meter, Playback};

const LOOKS_A_SECOND: f64 = 30.0;
const MOST_LOOKS: f64 = 300.0;
/// Moments are compared on a canvas this wide.
const SIDE: u32 = 64;
/// So much [`ink`] is plain to see, whatever follows. It spares a character's stills the search.
const PLAINLY_SEEN: f64 = 48.0 * 48.0;
/// A start with less than this share of the fullest moment's ink is lost on the canvas that holds both.
const LEAST_SHARE: f64 = 0.01;

impl Export<'_> {
    /// A time for [`with_start`](Self::with_start) at which the scene shows: 0 unless it paints next to
    /// nothing at present, and else the moment of its loop that shows most. `None` if it never paints anything.
    pub fn visible_time(&self, scene: &Scene) -> Result<Option<f64>> {
        let meter = self.meter();
        let present = ink(&mut looks(scene, &meter)?.clip, &meter)?;
        if present >= PLAINLY_SEEN {
            return Ok(Some(0.0));
        }
        Ok(fullest(scene, &meter)?.map(|(time, most)| if present >= most * LEAST_SHARE { 0.0 } else { time }))
    }

    /// For a skeleton that shows nothing until it plays, as effects do: the longest of its animations that shows
    /// something when looped, and the moment at which that shows most.
    pub fn visible_animation(&self, skeleton: &Skeleton) -> Result<Option<(AnimationId, f64)>> {
        let meter = self.meter();
        let mut animations: Vec<_> = skeleton.rig().animations().collect();
        animations.sort_by(|one, other| other.duration().total_cmp(&one.duration()));
        for animation in animations {
            let (mut skeleton, mut scene) = (skeleton.clone(), Scene::new());
            skeleton.play(animation.id())?.looping();
            scene.add(skeleton);
            if let Some((time, _)) = fullest(&scene, &meter)? {
                return Ok(Some((animation.id(), time)));
            }
        }
        Ok(None)
    }
}

/// The moment of the loop that shows most, and how much that is.
fn fullest(scene: &Scene, meter: &Meter) -> Result<Option<(f64, f64)>> {
    let (mut frames, mut best) = (looks(scene, meter)?.frames()?, (0.0, 0.0));
    while let Some(scene) = frames.next_frame()? {
        let ink = ink(scene, meter)?;
        if ink > best.1 {
            // Rounded up, it can be typed in again and still lies past the key that it met.
            best = ((frames.time() * 1e4 - 0.01).ceil().abs() / 1e4, ink);
        }
    }
    Ok(Some(best).filter(|(_, ink)| *ink > 0.0))
}

fn looks(scene: &Scene, meter: &Meter) -> Result<Playback<Scene>> {
    let seconds = scene.duration().min(meter.limits.animation_seconds);
    let fps = (MOST_LOOKS / seconds).clamp(0.02, LOOKS_A_SECOND);
    Playback::new(scene, 0.0, Timing::new(seconds, fps, 1)?, meter)
}

/// How much the scene paints, in square units at full strength. Faint paint counts for very little.
fn ink(scene: &mut Scene, meter: &Meter) -> Result<f64> {
    let mut extent = Extent::new(meter);
    extent.add_scene(scene)?;
    // Effects also hide by shrinking to a speck.
    let Some(area) = extent.area.filter(|area| area.size().max_element() >= 1.0) else { return Ok(0.0) };
    let mut share = painted_share(scene, area, SIDE, meter)?;
    if share == 0.0 {
        // Sparks that lie far apart can fall between the pixels of a small canvas.
        share = painted_share(scene, area, 4 * SIDE, meter)?;
    }
    Ok(share * f64::from(area.size().max_element()).powi(2))
}

/// Of a clear square canvas round `area`, on which a multiply slot leaves nothing.
fn painted_share(scene: &mut Scene, area: Rect, side: u32, meter: &Meter) -> Result<f64> {
    let list = scene.draw(&View::new(side, side).fitting(area));
    meter.charge("finding a moment that shows", painting_cost(list) + u64::from(side * side))?;
    // Only a texture that the host owns cannot be painted here, and it is taken to show.
    let Ok(canvas) = CpuPainter::new().with_threads(1).paint(list) else { return Ok(1.0) };
    // A glow has colour and no alpha.
    let strength = |pixel: &Color| u64::from(pixel.to_array().into_iter().max().unwrap_or(0)).pow(2);
    let total: u64 = canvas.premultiplied().pixels().iter().map(strength).sum();
    Ok(total as f64 / f64::from(255 * side).powi(2))
}
