//! Choosing the canvas and the camera.

use marionet::export::{Clip, Export};
use marionet::glam::{UVec2, Vec2};
use marionet::{Error, Rect, Result, View};

use super::options::{Margin, PictureArgs};
use super::subject::{Framing, Subject};

/// Moves the subject to `--time`, and finds its view. `written` holds the frames that will be written.
pub(super) fn frame(subject: &mut Subject, args: &PictureArgs, written: &Export<'_>) -> Result<View> {
    let whole_loop = match subject.framing {
        Framing::Bounds(_) => loop_bounds(subject)?,
        _ => None,
    };
    subject.scene.fast_forward(args.time);
    let view = match subject.framing {
        Framing::View(own) => {
            if args.size.is_some() {
                // Another shape of canvas gets bars, not what lay outside the old one.
                let root = subject.scene.root();
                subject.scene.node_mut(root)?.scissor(Rect { min: Vec2::ZERO, max: own.size() });
            }
            resized(own, args)
        }
        Framing::Bounds(margin) => {
            // A unit's slack keeps the canvas the same at every moment, unless physics swings further later on.
            let holds = |whole: Rect, part: Rect| whole.grown(1.0).union(part) == whole.grown(1.0);
            let area = match (whole_loop, written.bounds(subject)?) {
                (Some(whole), Some(shown)) if !holds(whole, shown) => Some(whole.union(shown)),
                (whole, shown) => whole.or(shown),
            };
            around(area.unwrap_or_default(), margin, args)?
        }
        Framing::Slots(_, _, margin) => {
            let nothing = || Error::invalid_argument("the slots of --focus show nothing at this time");
            around(written.bounds(subject)?.ok_or_else(nothing)?, margin, args)?
        }
    };
    Ok(args.background.map_or(view, |color| view.with_background(color.premultiplied())))
}

fn loop_bounds(subject: &Subject) -> Result<Option<Rect>> {
    const LOOKS_A_SECOND: f64 = 60.0;
    const LONGEST_SECONDS: f64 = 120.0;
    let seconds = subject.duration().min(LONGEST_SECONDS);
    Export::new(View::default()).with_fps(LOOKS_A_SECOND).with_duration(seconds).bounds(subject)
}

fn resized(own: View, args: &PictureArgs) -> View {
    match (args.size, args.scale) {
        (None, None) => own,
        (None, Some(scale)) => own.with_pixel_ratio(scale.max(own.size().min_element().recip())),
        (Some(size), scale) => {
            let zoom = scale.unwrap_or((size.as_vec2() / own.size()).min_element());
            View::new(size.x, size.y).with_background(own.background()).looking_at(own.size() / 2.0, zoom)
        }
    }
}

fn around(area: Rect, margin: Margin, args: &PictureArgs) -> Result<View> {
    if !area.size().is_finite() {
        return Err(Error::invalid_argument("the pose has coordinates that are infinite or not numbers"));
    }
    let (area, pixels) = match margin {
        Margin::Pixels(pixels) => (area, pixels as f32),
        Margin::Fraction(fraction) => (area.grown(area.size().max_element() * fraction), 0.0),
    };
    if let Some(size) = args.size {
        let room = (size.as_vec2() - 2.0 * pixels).max(Vec2::ONE);
        let fitting = Some((room / area.size()).min_element()).filter(|zoom| zoom.is_finite());
        return Ok(View::new(size.x, size.y).looking_at(area.center(), args.scale.or(fitting).unwrap_or(1.0)));
    }
    // The origin stays on a pixel's corner, so that upright pictures are not blurred.
    let zoom = args.scale.unwrap_or(1.0);
    let corner = (area.min * zoom).floor() - pixels;
    let size = ((area.max * zoom).ceil() + pixels - corner).as_uvec2().max(UVec2::ONE);
    let camera = marionet::glam::Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, -corner);
    Ok(View::new(size.x, size.y).with_camera(camera))
}
