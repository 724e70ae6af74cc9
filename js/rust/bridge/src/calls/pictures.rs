//! Frames and textures.

use marionet::{AlphaMode, Filter, Frame, Result, Sprite, Texture};

use super::{Calls, DONE, Outcome, json};
use crate::argument::Argument;
use crate::reply::object;
use crate::request::Request;
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("frame.cached", |bridge, request| {
        let frame = bridge.assets(&request)?.frame(&request.text("name")?)?;
        bridge.objects.hand_over(frame)
    }),
    ("frame.byKey", |bridge, request| {
        let frame = bridge.assets(&request)?.picture(&request.text("key")?)?;
        bridge.objects.hand_over(frame)
    }),
    ("frame.fromFile", |bridge, request| {
        let frame = bridge.assets(&request)?.decode_picture(&request.text("name")?, &request.bytes)?;
        bridge.objects.hand_over(frame)
    }),
    ("frame.fromPixels", |bridge, mut request| {
        let image = request.take_image(&bridge.assets(&request)?.options().limits)?;
        bridge.objects.hand_over(Frame::from(Texture::from_image(&request.text("name")?, image)))
    }),
    ("frame.external", external),
    ("frame.cache", |bridge, request| {
        let frame = bridge.frame(&request)?;
        bridge.assets(&request)?.add_frame(&request.text("name")?, frame);
        DONE
    }),
    ("frame.part", |bridge, request| {
        let texture = bridge.objects.get::<Frame>(request.handle)?.texture().clone();
        let rotated = request.require("rotated")?.flag()?;
        let part = Sprite::from_rect(texture, request.require("rect")?.rect()?, rotated);
        part.frame().map_or(DONE, |frame| bridge.objects.hand_over(frame.clone()))
    }),
    ("frame.info", |bridge, request| {
        let frame: &Frame = bridge.objects.get(request.handle)?;
        let texture = bridge.textures.introduce(frame.texture());
        json(object!(name: frame.name(), width: frame.size().x, height: frame.size().y, texture: texture))
    }),
    ("texture.info", texture_info),
    ("texture.isAlive", |bridge, request| json(bridge.textures.get(request.x).is_ok())),
    ("texture.setFilter", |bridge, request| {
        let filters = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
        bridge.textures.get(request.x)?.set_filter(request.require("filter")?.word(&filters)?);
        DONE
    }),
    ("texture.level", |bridge, request| {
        let data = bridge.textures.get(request.x)?.data();
        data.levels()
            .get(request.require("level")?.count()? as usize)
            .map_or(DONE, |level| Ok(Reply::Bytes(level.as_bytes().to_vec().into())))
    }),
];

impl Bridge {
    /// The argument called `frame`.
    pub(super) fn frame(&mut self, request: &Request<'_>) -> Result<Frame> {
        self.objects.argument(request.require("frame")?, "a Frame")
    }
}

/// Makes a path mean a texture that the host owns.
fn external<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let (path, given) = (&*request.text("path")?, request.require("texture")?);
    drop(given.members(&["hostId", "width", "height", "premultiplied"])?);
    let [width, height] = [given.require("width")?.count()?, given.require("height")?.count()?];
    let alpha = if given.get("premultiplied").map_or(Ok(false), Argument::flag)? {
        AlphaMode::Premultiplied
    } else {
        AlphaMode::Straight
    };
    let texture =
        Texture::external(path, given.require("hostId")?.whole(", 0 or more")?, width, height, alpha);
    bridge.assets(&request)?.insert_texture(path, texture.clone());
    bridge.objects.hand_over(Frame::from(texture))
}

fn texture_info<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let texture = bridge.textures.get(request.x)?;
    let (data, sampling) = (texture.data(), texture.sampling());
    let alpha = match data.alpha_mode() {
        AlphaMode::Straight => "straight",
        AlphaMode::Premultiplied => "premultiplied",
        _ => "multiply-after-filter",
    };
    json(object!(
        name: texture.name(),
        width: data.size().x,
        height: data.size().y,
        alpha: alpha,
        filter: if sampling.filter == Filter::Nearest { "nearest" } else { "linear" },
        repeat_x: sampling.repeat_x,
        repeat_y: sampling.repeat_y,
        level_count: data.levels().len(),
        generation: texture.generation(),
        host_id: data.host_id(),
    ))
}
