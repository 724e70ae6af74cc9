//! Choosing the canvas and the camera.

use glam::{Affine2, UVec2, Vec2};
use marionet_codec::Timing;
use marionet_core::{DrawList, Error, Rect, Result, View};
use marionet_scene::{NodeId, Scene};
use marionet_skeleton::{SlotId, picture_ranges};

use crate::clip::Clip;
use crate::export::Export;
use crate::extent::Extent;
use crate::playback::{Meter, Playback};

/// How [`Export::frame`] lays a canvas round a scene. By default it is just large enough, at a pixel to a unit.
///
/// ```
/// # use marionet_core::View;
/// # use marionet_export::{Export, Framing};
/// # use marionet_scene::{Scene, Sprite};
/// let mut scene = Scene::new();
/// scene.add(Sprite::solid(40.0, 20.0));
/// let view = Export::new(View::default()).frame(&scene, &Framing::new().with_scale(2.0).with_margin(5))?;
/// assert_eq!(view.pixel_size().to_array(), [90, 50]);
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Framing {
    size: Option<UVec2>,
    scale: Option<f32>,
    margin: Option<Margin>,
    focus: Option<(NodeId, Vec<SlotId>)>,
}

#[derive(Clone, Copy, Debug)]
enum Margin {
    Pixels(u32),
    Fraction(f32),
}

impl Framing {
    /// The default framing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the canvas, in pixels. The subject is centred, and fitted in unless there is a scale too.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: Some(UVec2::new(width, height)), ..self }
    }

    /// Sets the pixels to a unit of the scene.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets the room on each side, in pixels. The default is 2, for the half texel that filtering spreads past an edge.
    pub fn with_margin(self, pixels: u32) -> Self {
        Self { margin: Some(Margin::Pixels(pixels)), ..self }
    }

    /// Sets the room on each side as a fraction of the subject's longer side. With a focus, the default is 0.25.
    pub fn with_margin_fraction(self, fraction: f32) -> Self {
        Self { margin: Some(Margin::Fraction(fraction)), ..self }
    }

    /// Makes some slots of the skeleton on `node` the subject, as for a portrait.
    pub fn with_focus(self, node: NodeId, slots: impl IntoIterator<Item = SlotId>) -> Self {
        Self { focus: Some((node, slots.into_iter().collect())), ..self }
    }

    /// For a scene that has a view of its own, as a scene file does: that view at this size and scale. Another shape
    /// of canvas gets bars, not what lay outside the old one, so the scene's root is given a scissor.
    pub fn resize(&self, scene: &mut Scene, own: View) -> Result<View> {
        Ok(match (self.size, self.scale) {
            (None, None) => own,
            (None, Some(scale)) => own.with_pixel_ratio(scale.max(own.size().min_element().recip())),
            (Some(size), scale) => {
                let shown = Rect { min: Vec2::ZERO, max: own.size() }.transformed(&own.camera().inverse());
                scene.node_mut(scene.root())?.scissor(shown);
                let zoom = scale.unwrap_or((size.as_vec2() / own.size()).min_element());
                let view = View::new(size.x, size.y)
                    .with_background(own.background())
                    .looking_at(own.size() / 2.0, zoom);
                view.with_camera(view.camera() * own.camera())
            }
        })
    }

    fn around(&self, area: Rect) -> Result<View> {
        if !area.size().is_finite() {
            return Err(Error::invalid_argument("the pose has coordinates that are infinite or not numbers"));
        }
        let default = if self.focus.is_some() { Margin::Fraction(0.25) } else { Margin::Pixels(2) };
        let (area, pixels) = match self.margin.unwrap_or(default) {
            Margin::Pixels(pixels) => (area, pixels as f32),
            Margin::Fraction(fraction) => (area.grown(area.size().max_element() * fraction), 0.0),
        };
        if let Some(size) = self.size {
            let room = (size.as_vec2() - 2.0 * pixels).max(Vec2::ONE);
            let fitting = Some((room / area.size()).min_element()).filter(|zoom| zoom.is_finite());
            return Ok(
                View::new(size.x, size.y).looking_at(area.center(), self.scale.or(fitting).unwrap_or(1.0))
            );
        }
        // The origin stays on a pixel's corner, so that upright pictures are not blurred.
        let zoom = self.scale.unwrap_or(1.0);
        // Clipping leaves an edge that lies on a pixel's a hair to either side of it.
        let inner = Rect { min: area.min * zoom, max: area.max * zoom }.grown(-1.0 / 512.0);
        let corner = inner.min.floor() - pixels;
        let size = (inner.max.ceil() + pixels - corner).as_uvec2().max(UVec2::ONE);
        let camera = Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, -corner);
        Ok(View::new(size.x, size.y).with_camera(camera))
    }
}

impl Export<'_> {
    /// The area in which the clip paints something in any frame of this export, or `None` if it never does.
    pub fn bounds(&self, clip: &impl Clip) -> Result<Option<Rect>> {
        let meter = self.meter();
        painted_area(self.playback(clip, self.timing(clip, None)?, &meter)?.0, &meter)
    }

    /// A transparent view for [`with_view`](Self::with_view). It holds all that the scene paints in this export and
    /// in the whole of its loop, so that stills of one animation share a canvas. With a focus it holds only those
    /// slots, and only in this export's frames.
    pub fn frame(&self, scene: &Scene, framing: &Framing) -> Result<View> {
        self.frame_all([scene], framing)
    }

    /// As [`frame`](Self::frame), one view for several scenes, such as one for each animation of a character.
    pub fn frame_all<'s>(
        &self,
        scenes: impl IntoIterator<Item = &'s Scene>,
        framing: &Framing,
    ) -> Result<View> {
        let (meter, mut areas, mut shows) = (self.meter(), Vec::new(), false);
        for scene in scenes {
            let (written, _) = self.playback(scene, self.timing(scene, None)?, &meter)?;
            if let Some((node, slots)) = &framing.focus {
                areas.extend(focus_area(written, *node, slots, &meter)?);
                continue;
            }
            let shown = painted_area(written, &meter)?;
            shows |= shown.is_some();
            // A unit's slack keeps the canvas the same at every moment, unless physics swings further later on.
            let holds = |whole: Rect, part: Rect| whole.grown(1.0).union(part) == whole.grown(1.0);
            areas.extend(match (loop_area(scene, &meter)?, shown) {
                (Some(whole), Some(shown)) if !holds(whole, shown) => Some(whole.union(shown)),
                (whole, shown) => whole.or(shown),
            });
        }
        if framing.focus.is_some() && areas.is_empty() {
            return Err(Error::invalid_argument("the slots to focus on show nothing at this time"));
        }
        if framing.focus.is_none() && !shows {
            (self.warn)("it shows nothing at this time");
        }
        framing.around(areas.into_iter().reduce(Rect::union).unwrap_or_default())
    }
}

fn loop_area(scene: &Scene, meter: &Meter) -> Result<Option<Rect>> {
    const LOOKS_A_SECOND: f64 = 60.0;
    const LONGEST_SECONDS: f64 = 120.0;
    let timing = Timing::new(scene.duration().min(LONGEST_SECONDS), LOOKS_A_SECOND, 1)?;
    painted_area(Playback::new(scene, 0.0, timing, meter)?, meter)
}

fn painted_area(playback: Playback<impl Clip>, meter: &Meter) -> Result<Option<Rect>> {
    let (mut frames, mut extent) = (playback.frames()?, Extent::new(meter));
    while let Some(clip) = frames.next_frame()? {
        match clip.as_scene() {
            Some(scene) => extent.add_scene(scene)?,
            None => extent.area = extent.area.into_iter().chain(clip.bounds()).reduce(Rect::union),
        }
    }
    Ok(extent.area)
}

/// What the slots paint or, if that is nothing, where they are: a clear slot can mark the frame.
fn focus_area(
    playback: Playback<Scene>,
    node: NodeId,
    slots: &[SlotId],
    meter: &Meter,
) -> Result<Option<Rect>> {
    let (mut frames, mut extent, mut places) = (playback.frames()?, Extent::new(meter), None);
    let mut list = DrawList::default();
    while let Some(scene) = frames.next_frame()? {
        let (skeleton, to_scene) = (scene.skeleton(node)?, scene.node(node)?.to_scene());
        list.restart();
        skeleton.emit(&mut list, &to_scene.into());
        list.check()?;
        meter.charge("measuring it", list.indices().len() as u64)?;
        let mut parts = picture_ranges(skeleton).into_iter().filter(|(slot, _)| slots.contains(slot));
        parts.try_for_each(|(_, part)| extent.add(&list, part))?;
        if extent.area.is_none() {
            for &slot in slots {
                let place = skeleton.slot_bounds(slot)?.map(|place| place.transformed(&to_scene));
                places = places.into_iter().chain(place).reduce(Rect::union);
            }
        }
    }
    Ok(extent.area.or(places))
}
