//! The jobs of pictures, atlases and frame animations.

use marionet::glam::Vec2;
use marionet::tools::contact_sheet;
use marionet::{Assets, Error, Frame, FrameAnimation, Rect, Result, Scene, Sprite, View};

use super::Args;
use super::output::Labels;
use super::renderer::Renderer;
use super::subject::{Canvas, Job, Subject};

/// The rate of an atlas's frames, which is also that of an export, so that each shows once.
const DEFAULT_FPS: f64 = 30.0;

/// A texture or one frame of an atlas.
pub(super) fn picture(assets: &Assets, key: &str) -> Result<Vec<Job<'static>>> {
    let frame = assets.picture(key)?;
    Ok(vec![Job::new(None, move || Ok(still(frame.clone())))])
}

/// A still shows an atlas's frames on a contact sheet, and an animation one after the other. `--animation` picks
/// those whose names start so.
pub(super) fn atlas(
    assets: &Assets,
    path: &str,
    args: &Args,
    renderer: &Renderer<'_>,
) -> Result<Vec<Job<'static>>> {
    let (mut frames, moves) = (assets.atlas_frames(path)?, renderer.moves());
    let warnings = assets.atlas_warnings(path)?;
    warnings.iter().for_each(|warning| renderer.warn(&format!("{path}: {warning}")));
    if !moves && (args.picture.background.is_some() || !args.picture.show.is_empty()) {
        renderer.warn(&format!(
            "{path}: a contact sheet is one opaque picture; for --show and --background, render {path}#FRAME"
        ));
    }
    frames.sort_by_cached_key(|frame| natural_order(frame.name()));
    if frames.is_empty() {
        return Err(Error::invalid_argument("the atlas has no frames").in_file(path));
    }
    let seconds_per_frame = args.picture.fps.unwrap_or(DEFAULT_FPS).recip();
    let mut labels = Labels::default();
    let job = |prefix: &str| {
        let chosen: Vec<Frame> =
            frames.iter().filter(|frame| frame.name().starts_with(prefix)).cloned().collect();
        if chosen.is_empty() {
            let names = frames.iter().map(Frame::name);
            return Err(Error::unknown_name("frame that starts with", prefix, names).in_file(path));
        }
        let label = Some(labels.add(if prefix.is_empty() { "frames" } else { prefix }));
        let (limits, path) = (assets.limits().clone(), path.to_owned());
        Ok(Job::new(label, move || match moves {
            true => flip_book(&FrameAnimation::new("frames", chosen.iter().cloned(), seconds_per_frame)),
            false => Ok(still(contact_sheet(&chosen, &limits).map_err(|error| error.in_file(&path))?.into())),
        }))
    };
    args.animations
        .iter()
        .map(String::as_str)
        .chain(args.animations.is_empty().then_some(""))
        .map(job)
        .collect()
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

/// Sorts `walk_2` before `walk_10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| match run[0].is_ascii_digit() {
        true => {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (digits.len(), digits)
        }
        false => (usize::MAX, run.to_vec()),
    })
    .collect()
}
