//! What every node has.

use marionet::glam::Vec2;
use marionet::{NodeId, NodeMut, Result};

use super::{Calls, Outcome, done, json, scenes, sprites};
use crate::argument::Argument;
use crate::reply::{list, object, rect};
use crate::request::Request;
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("node.position", |bridge, request| {
        let Vec2 { x, y } = request.pair()?;
        done(bridge.node_mut(&request)?.position(x, y))
    }),
    ("node.rotation", |bridge, request| done(bridge.node_mut(&request)?.rotation(request.number()?))),
    ("node.scale", |bridge, request| {
        let Vec2 { x, y } = request.pair()?;
        done(bridge.node_mut(&request)?.scale(x, y))
    }),
    ("node.number", number),
    ("node.opacity", |bridge, request| {
        done(bridge.node_mut(&request)?.opacity(request.number()?.round() as u8))
    }),
    ("node.z", |bridge, request| {
        request.number()?;
        done(bridge.node_mut(&request)?.z(request.x as i32))
    }),
    ("node.visible", |bridge, request| done(bridge.node_mut(&request)?.visible(request.x != 0.0))),
    ("node.set", |bridge, request| done(set(&mut bridge.node_mut(&request)?, &request)?)),
    ("node.info", info),
    ("node.exists", |bridge, request| json(bridge.node(&request).is_ok())),
    ("node.parent", |bridge, request| json(bridge.node(&request)?.parent().map(scenes::identify))),
    ("node.children", |bridge, request| json(list(bridge.node(&request)?.children().map(scenes::identify)))),
    ("node.reparent", |bridge, request| {
        let parent = NodeId::from_parts([request.x as u32, request.y as u32]);
        done(bridge.scene(&request)?.reparent(request.node, parent)?)
    }),
    ("node.remove", |bridge, request| done(bridge.scene(&request)?.remove(request.node)?)),
    ("node.toScene", |bridge, request| json(bridge.node(&request)?.to_scene().to_cols_array())),
    ("node.toLocal", |bridge, request| {
        json(
            bridge
                .node(&request)?
                .to_local(request.pair()?, &Default::default())
                .map(|point| point.to_array()),
        )
    }),
    ("node.bounds", |bridge, request| json(rect(bridge.node(&request)?.bounds()))),
    ("node.contains", |bridge, request| json(bridge.node(&request)?.contains(request.pair()?))),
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
        skew: node.skew().to_array(),
        anchor: node.anchor().to_array(),
        content_size: node.content_size().to_array(),
        global_z: node.global_z(),
        color: node.color().to_array(),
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

pub(super) fn set(node: &mut NodeMut<'_>, request: &Request<'_>) -> Result<()> {
    for member in request.options(&[KEYS, sprites::KEYS].concat())? {
        let pair = || member.pair();
        match member.key() {
            "name" => node.name(&member.text()?),
            "position" => pair().map(|Vec2 { x, y }| node.position(x, y))?,
            "rotation" => node.rotation(member.number()?),
            "scale" => member.scale().map(|Vec2 { x, y }| node.scale(x, y))?,
            "skew" => pair().map(|Vec2 { x, y }| node.skew(x, y))?,
            "anchor" => pair().map(|Vec2 { x, y }| node.anchor(x, y))?,
            "contentSize" => pair().map(|Vec2 { x, y }| node.content_size(x, y))?,
            "z" => node.z(member.whole(" that fits in 32 bits")?),
            "globalZ" => node.global_z(member.number()?),
            "visible" => node.visible(member.flag()?),
            "color" => node.color(member.color()?),
            "opacity" => node.opacity(member.number()?.round() as u8),
            "cascadeColor" => node.cascade_color(member.flag()?),
            "cascadeOpacity" => node.cascade_opacity(member.flag()?),
            "scissor" => node.scissor(member.nullable(Argument::rect)?),
            "material" => node.material(member.nullable(Argument::count)?),
            "bone" => node.follow_bone(member.nullable(Argument::text)?.as_deref())?,
            "slot" => node.draw_at_slot(member.nullable(Argument::text)?.as_deref())?,
            "blend" => member.check(node.blend(member.blend()?))?,
            _ => sprites::set(member.check(node.sprite())?, member).map(|()| &mut *node)?,
        };
    }
    Ok(())
}
