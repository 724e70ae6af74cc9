//! What every node has.

use marionet::glam::Vec2;
use marionet::internal::json::Value;
use marionet::internal::values;
use marionet::{NodeId, NodeMut, Result};

use super::{Calls, Outcome, done, json, scenes, sprites};
use crate::json::{Json, object};
use crate::request::{Request, nullable, options, scale};
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("node.position", |bridge, request| {
        done(bridge.node_mut(&request)?.position(request.x as f32, request.y as f32))
    }),
    ("node.rotation", |bridge, request| done(bridge.node_mut(&request)?.rotation(request.x as f32))),
    ("node.scale", |bridge, request| {
        done(bridge.node_mut(&request)?.scale(request.x as f32, request.y as f32))
    }),
    ("node.number", number),
    ("node.opacity", |bridge, request| done(bridge.node_mut(&request)?.opacity(request.x.round() as u8))),
    ("node.z", |bridge, request| done(bridge.node_mut(&request)?.z(request.x as i32))),
    ("node.visible", |bridge, request| done(bridge.node_mut(&request)?.visible(request.x != 0.0))),
    ("node.set", |bridge, request| done(set(&mut bridge.node_mut(&request)?, request.get("options"))?)),
    ("node.info", info),
    ("node.exists", |bridge, request| json(bridge.node(&request).is_ok())),
    ("node.parent", |bridge, request| json(bridge.node(&request)?.parent().map(scenes::identify))),
    ("node.children", |bridge, request| {
        json(Json::list(bridge.node(&request)?.children().map(scenes::identify)))
    }),
    ("node.reparent", |bridge, request| {
        let parent = NodeId::from_parts([request.x as u32, request.y as u32]);
        done(bridge.stage(&request)?.scene.reparent(request.node, parent)?)
    }),
    ("node.remove", |bridge, request| done(bridge.stage(&request)?.scene.remove(request.node)?)),
    ("node.toScene", |bridge, request| json(bridge.node(&request)?.to_scene())),
    ("node.toLocal", |bridge, request| {
        json(bridge.node(&request)?.to_local(request.pair(), &Default::default()))
    }),
    ("node.bounds", |bridge, request| json(bridge.node(&request)?.bounds())),
    ("node.contains", |bridge, request| json(bridge.node(&request)?.contains(request.pair()))),
];

/// One of the values that games read every frame. JavaScript's `NodeNumber` gives the order.
fn number<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let node = bridge.node(&request)?;
    Ok(Reply::Number(match request.x as u32 {
        0 => node.position().x.into(),
        1 => node.position().y.into(),
        2 => node.rotation().into(),
        3 => node.scale().x.into(),
        4 => node.scale().y.into(),
        5 => node.opacity().into(),
        6 => node.z().into(),
        _ => u8::from(node.is_visible()).into(),
    }))
}

fn info<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let node = bridge.node(&request)?;
    json(object!(
        name: node.name(),
        skew: node.skew(),
        anchor: node.anchor(),
        contentSize: node.content_size(),
        globalZ: node.global_z(),
        color: node.color(),
    ))
}

const KEYS: &[&str] = &[
    "name",
    "position",
    "rotation",
    "scale",
    "skew",
    "anchor",
    "contentSize",
    "z",
    "globalZ",
    "visible",
    "color",
    "opacity",
    "cascadeColor",
    "cascadeOpacity",
    "scissor",
    "material",
    "bone",
    "slot",
    "blend",
];

pub(super) fn set(node: &mut NodeMut<'_>, given: Option<Value<'_>>) -> Result<()> {
    for member in options(given, &[KEYS, sprites::KEYS].concat())? {
        let pair = || values::pair(member);
        match member.key() {
            "name" => node.name(member.text()?),
            "position" => pair().map(|Vec2 { x, y }| node.position(x, y))?,
            "rotation" => node.rotation(member.number()?),
            "scale" => scale(member).map(|Vec2 { x, y }| node.scale(x, y))?,
            "skew" => pair().map(|Vec2 { x, y }| node.skew(x, y))?,
            "anchor" => pair().map(|Vec2 { x, y }| node.anchor(x, y))?,
            "contentSize" => pair().map(|Vec2 { x, y }| node.content_size(x, y))?,
            "z" => node.z(member.integer()?),
            "globalZ" => node.global_z(member.number()?),
            "visible" => node.visible(member.flag()?),
            "color" => node.color(values::color(member)?),
            "opacity" => node.opacity(member.number()?.round() as u8),
            "cascadeColor" => node.cascade_color(member.flag()?),
            "cascadeOpacity" => node.cascade_opacity(member.flag()?),
            "scissor" => node.scissor(nullable(member, values::rect)?),
            "material" => node.material(nullable(member, Value::count)?),
            "bone" => node.follow_bone(nullable(member, Value::text)?)?,
            "slot" => node.draw_at_slot(nullable(member, Value::text)?)?,
            "blend" => member.check(node.blend(values::blend(member)?))?,
            _ => sprites::set(member.check(node.sprite())?, member).map(|()| &mut *node)?,
        };
    }
    Ok(())
}
