//! Sprites and their frame animations.

use marionet::glam::Vec2;
use marionet::{Frame, FrameAnimation, RegionMesh, Result, Sprite, TraceOptions};

use super::assets::Store;
use super::{Calls, DONE, Outcome, done};
use crate::Bridge;
use crate::argument::{Argument, Json};
use crate::request::Request;

pub(super) const CALLS: Calls = &[
    ("sprite.frame", |bridge, request| {
        let frame = bridge.node(&request)?.sprite().and_then(Sprite::frame).cloned();
        frame.map_or(DONE, |frame| bridge.objects.hand_over(frame))
    }),
    ("sprite.setFrame", |bridge, request| {
        let frame: Frame = bridge.objects.get(request.x as u32).cloned()?;
        done(bridge.node_mut(&request)?.set_frame(frame)?)
    }),
    ("sprite.setMesh", |bridge, request| {
        let mesh = mesh(request.require("mesh")?)?;
        done(bridge.node_mut(&request)?.set_mesh(mesh)?)
    }),
    ("sprite.play", play),
    ("sprite.stop", |bridge, request| done(bridge.node_mut(&request)?.stop_frames())),
    ("animation.cached", |bridge, request| {
        let animation =
            bridge.objects.get::<Store>(request.handle)?.assets.animation(&request.text("name")?)?;
        bridge.objects.hand_over(animation)
    }),
];

pub(super) const KEYS: &[&str] =
    &["flipX", "flipY", "stretch", "centerRect", "insets", "texelStretch", "opacityModifyRgb"];

pub(super) fn create(bridge: &mut Bridge, request: &Request<'_>) -> Result<Sprite> {
    if let Some(size) = request.get("size") {
        return size.pair().map(|size| Sprite::solid(size.x, size.y));
    }
    let frame = bridge.frame(request)?;
    match request.get("polygon") {
        Some(polygon) if matches!(polygon.json(), Json::Object(_)) => {
            Sprite::traced(frame, &trace_options(polygon)?)
        }
        Some(polygon) if polygon.flag()? => Sprite::traced(frame, &TraceOptions::default()),
        _ if request.get("ninePatch").map_or(Ok(false), Argument::flag)? => Sprite::nine_patch(frame),
        _ => Ok(Sprite::new(frame)),
    }
}

/// Applies one of [`KEYS`].
pub(super) fn set(sprite: &mut Sprite, member: Argument<'_>) -> Result<()> {
    let (flip_x, flip_y) = sprite.flip();
    match member.key() {
        "flipX" => sprite.set_flip(member.flag()?, flip_y),
        "flipY" => sprite.set_flip(flip_x, member.flag()?),
        "stretch" => sprite.set_stretch(member.flag()?),
        "centerRect" => sprite.set_center_rect(member.rect()?),
        "insets" => {
            member.numbers().map(|[left, top, right, bottom]| sprite.set_insets(left, top, right, bottom))?
        }
        "texelStretch" => sprite.set_texel_stretch(member.flag()?),
        _ => sprite.set_opacity_modify_rgb(member.flag()?),
    };
    Ok(())
}

fn trace_options(given: Argument<'_>) -> Result<TraceOptions> {
    let mut chosen = TraceOptions::default();
    for member in given.members(&["epsilon", "threshold", "maxVertices"])? {
        match member.key() {
            "epsilon" => chosen.epsilon = member.number()?,
            "threshold" => chosen.threshold = member.number()?,
            _ => chosen.max_vertices = Some(member.count()?),
        }
    }
    Ok(chosen)
}

fn mesh(given: Argument<'_>) -> Result<RegionMesh> {
    let points = |key| {
        let list = given.require(key)?;
        match list.items()?.map(Argument::number).collect::<Result<Vec<_>>>()?.as_chunks() {
            (pairs, []) => Ok(pairs.iter().copied().map(Vec2::from).collect()),
            _ => Err(list.expected("an x and a y for each vertex")),
        }
    };
    let indices = given.require("indices")?.items()?.map(Argument::count).collect::<Result<_>>()?;
    given.check(RegionMesh::new(points("positions")?, points("texels")?, indices))
}

fn play<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let (given, chosen) = (request.require("animation")?, request.require("options")?);
    let mut animation = if given.is_list() {
        let frames = given.items()?.map(|frame| bridge.objects.argument(frame, "a Frame"));
        FrameAnimation::new("", frames.collect::<Result<Vec<_>>>()?, chosen.require("delay")?.wide()?)
    } else {
        bridge.objects.argument(given, "a FrameAnimation or a list of frames")?
    };
    for member in chosen.members(&["delay", "loop", "restore"])? {
        animation = match member.key() {
            "loop" if matches!(member.json(), Json::Number(_)) => animation.with_loops(member.count()?),
            "loop" if member.flag()? => animation.looping(),
            "loop" => animation.with_loops(1),
            "restore" => animation.with_restore(member.flag()?),
            _ => animation,
        };
    }
    done(bridge.node_mut(&request)?.play_frames(animation)?)
}
