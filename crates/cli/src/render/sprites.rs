//! The jobs of pictures, atlases and frame animations.

use marionet::glam::Vec2;
use marionet::tools::{self, SpriteSheet, contact_sheet_with};
use marionet::{Assets, Error, Frame, FrameAnimation, Rect, Result, Scene, Sprite, View};

use super::Args;
use super::output::Labels;
use super::renderer::Renderer;
use super::subject::{Canvas, Job, Subject};
use crate::context::cancel_on_interrupt;

/// A texture or one frame of an atlas.
pub(super) fn picture(assets: &Assets, key: &str, renderer: &Renderer<'_>) -> Result<Vec<Job<'static>>> {
    let frame = assets.picture(key)?;
    let atlases = key.match_indices('#').map(|(end, _)| &key[..end]);
    if let Some((atlas, warnings)) =
        atlases.into_iter().find_map(|atlas| Some((atlas, assets.atlas_warnings(atlas).ok()?)))
    {
        warnings.iter().for_each(|warning| renderer.warn(&format!("{atlas}: {warning}")));
    }
    Ok(vec![Job::new(None, move || Ok(still(frame.clone())))])
}

/// A still shows an atlas's frames on a contact sheet, and an animation one after the other. `--animation` picks
/// some of them.
pub(super) fn atlas(
    assets: &Assets,
    path: &str,
    args: &Args,
    renderer: &Renderer<'_>,
) -> Result<Vec<Job<'static>>> {
    let (sheet, moves) = (SpriteSheet::open(assets, path)?, renderer.moves());
    let warnings = assets.atlas_warnings(path)?;
    warnings.iter().for_each(|warning| renderer.warn(&format!("{path}: {warning}")));
    if !moves && (args.picture.background.is_some() || !args.picture.show.is_empty()) {
        renderer.warn(&format!(
            "{path}: a contact sheet is one opaque picture; for --show and --background, render {path}#FRAME"
        ));
    }
    let mut names: Vec<&str> = args.animations.iter().map(String::as_str).collect();
    names.extend(sheet.animation_names().filter(|_| args.all_animations));
    if names.is_empty() && args.all_animations {
        renderer.warn(&format!(
            "{path}: it names no animations, so --all-animations gives one of all its frames"
        ));
    }
    names.extend(names.is_empty().then_some(""));
    // A frame that has no time of its own shows for one frame of the export.
    let seconds_per_frame = args.picture.fps.map_or(SpriteSheet::DEFAULT_SECONDS_PER_FRAME, f64::recip);
    let mut labels = Labels::default();
    let job = |name: &str| {
        let label = Some(labels.add(if name.is_empty() { "frames" } else { name }));
        if moves {
            let animation = sheet.animation(name, seconds_per_frame)?;
            return Ok(Job::new(label, move || flip_book(&animation)));
        }
        let (frames, limits, path) = (sheet.frames(name)?, assets.limits().clone(), path.to_owned());
        Ok(Job::new(label, move || {
            let picture =
                contact_sheet_with(&frames, &limits, &tools::Job::new().with_cancel(cancel_on_interrupt()));
            Ok(still(picture.map_err(|error| error.in_file(&path))?.into()))
        }))
    };
    names.into_iter().map(job).collect()
}

/// The animations of an animation plist.
pub(super) fn animations(
    assets: &mut Assets,
    path: &str,
    args: &Args,
    renderer: &Renderer<'_>,
) -> Result<Vec<Job<'static>>> {
    args.skeleton.atlas.as_ref().map(|atlas| assets.load_atlas(atlas)).transpose()?;
    let missing = assets.load_animations(path)?;
    if let Some(first) = missing.first() {
        renderer.warn(&format!(
            "{path}: {} frames, such as {first:?}, are in no atlas; --atlas adds one",
            missing.len()
        ));
    }
    let mut names: Vec<&str> = args.animations.iter().map(String::as_str).collect();
    if names.is_empty() {
        names.extend(assets.animation_names().take(if args.all_animations { usize::MAX } else { 1 }));
        let first = names
            .first()
            .ok_or_else(|| Error::invalid_argument("it has no animation to show").in_file(path))?;
        if assets.animation_names().count() > names.len() {
            renderer.warn(&format!("{path}: playing {first:?}; choose with --animation or --all-animations"));
        }
    }
    let mut labels = Labels::default();
    let job = |name: &str| {
        let animation = assets.animation(name).map_err(|error| error.in_file(path))?;
        Ok(Job::new(Some(labels.add(name)), move || flip_book(&animation)))
    };
    names.into_iter().map(job).collect()
}

fn flip_book(animation: &FrameAnimation) -> Result<Subject> {
    let frames = || animation.frames().iter().map(|step| step.frame());
    let empty = || Error::invalid_argument(format!("the animation {:?} has no frames", animation.name()));
    let boxes = frames().flat_map(|frame| {
        let corner = -frame.size() * frame.region().anchor.unwrap_or(Vec2::splat(0.5));
        [corner, corner + frame.size()]
    });
    let area = Rect::around(boxes).ok_or_else(empty)?;
    let mut scene = Scene::new();
    scene
        .add(Sprite::new(frames().next().ok_or_else(empty)?))
        .position(-area.min.x, -area.min.y)
        .play_frames(animation.clone().looping())?;
    Ok(on_canvas(scene, area.size()))
}

fn still(frame: Frame) -> Subject {
    let (mut scene, size) = (Scene::new(), frame.size());
    scene.add(Sprite::new(frame)).anchor(0.0, 0.0);
    on_canvas(scene, size)
}

fn on_canvas(scene: Scene, size: Vec2) -> Subject {
    let size = size.ceil().max(Vec2::ONE).as_uvec2();
    Subject::new(scene, Canvas::Own(View::new(size.x, size.y)))
}
