//! Frames and textures.

use marionet::internal::values;
use marionet::{AlphaMode, Filter, Frame, Result, Sprite, Texture};

use super::{Calls, DONE, Outcome, json};
use crate::json::object;
use crate::request::{Request, options, wide};
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("frame.cached", |bridge, request| {
        let frame = bridge.assets(&request)?.frame(request.text("name")?)?;
        bridge.objects.hand_over(frame)
    }),
    ("frame.byKey", |bridge, request| {
        let frame = bridge.assets(&request)?.picture(request.text("key")?)?;
        bridge.objects.hand_over(frame)
    }),
    ("frame.fromFile", |bridge, request| {
        let frame = bridge.assets(&request)?.decode_picture(request.text("name")?, &request.bytes)?;
        bridge.objects.hand_over(frame)
    }),
    ("frame.fromPixels", |bridge, mut request| {
        let image = request.take_image(bridge.assets(&request)?.limits())?;
        bridge.objects.hand_over(Frame::from(Texture::from_image(request.text("name")?, image)))
    }),
    ("frame.external", external),
    ("frame.cache", |bridge, request| {
        let frame = bridge.frame(&request)?;
        bridge.assets(&request)?.add_frame(request.text("name")?, frame);
        DONE
    }),
    ("frame.part", |bridge, request| {
        let texture = bridge.objects.get::<Frame>(request.handle)?.texture().clone();
        let rotated = request.require("rotated")?.flag()?;
        let part = Sprite::from_rect(texture, values::rect(request.require("rect")?)?, rotated);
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
        bridge.textures.get(request.x)?.set_filter(values::filter(request.require("filter")?)?);
        DONE
    }),
    ("texture.level", |bridge, request| {
        let data = bridge.textures.get(request.x)?.data();
        data.levels()
            .get(request.y as usize)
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
    let (path, given) = (request.text("path")?, request.require("texture")?);
    drop(options(Some(given), &["hostId", "width", "height", "premultiplied"])?);
    let [width, height] = [given.require("width")?.count()?, given.require("height")?.count()?];
    let alpha =
        if given.flag_or("premultiplied", false)? { AlphaMode::Premultiplied } else { AlphaMode::Straight };
    let texture = Texture::external(path, wide(given.require("hostId")?)? as u64, width, height, alpha);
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
        repeatX: sampling.repeat_x,
        repeatY: sampling.repeat_y,
        levelCount: data.levels().len(),
        generation: texture.generation(),
        hostId: data.host_id(),
    ))
}
