//! Making scenes, adding to them and moving them through time.

use std::collections::BTreeMap;

use marionet::skeleton::Event;
use marionet::{CancelToken, Content, FrameEvent, NodeId, NodeRef, Result, SceneFile, Skeleton};
use serde::Serialize;
use serde_json::value::RawValue;

use super::rigs::LoadedRig;
use super::{Calls, DONE, Outcome, done, json, nodes, sprites};
use crate::Bridge;
use crate::hosted_scene::HostedScene;
use crate::reply::{object, rect, to_json};
use crate::request::Request;

pub(super) const CALLS: Calls = &[
    ("scene.advance", |bridge, request| {
        let hosted = bridge.hosted(&request)?;
        hosted.scene.advance(hosted.check_step(request.step()?)?);
        events(hosted)
    }),
    ("scene.fastForward", |bridge, request| {
        let hosted = bridge.hosted(&request)?;
        hosted.scene.fast_forward_within(request.step()?, &hosted.limits(), &CancelToken::new())?;
        events(hosted)
    }),
    ("scene.new", |bridge, _| bridge.objects.hand_over(HostedScene::default())),
    ("scene.load", load),
    ("scene.root", |bridge, request| json(bridge.scene(&request)?.root().to_parts())),
    ("scene.addGroup", |bridge, request| add(bridge, &request, Content::Group)),
    ("scene.addSprite", |bridge, request| {
        let sprite = sprites::create(bridge, &request)?;
        add(bridge, &request, sprite.into())
    }),
    ("scene.addBatch", |bridge, request| {
        let texture = bridge.frame(&request)?.texture().clone();
        add(bridge, &request, Content::Batch(texture))
    }),
    ("scene.addSkeleton", |bridge, request| {
        let LoadedRig { rig, limits } = bridge.objects.argument(request.require("rig")?, "a Rig")?;
        bridge.hosted(&request)?.heed(&limits);
        add(bridge, &request, Skeleton::new(rig).into())
    }),
    ("scene.find", |bridge, request| {
        let scene = &*bridge.scene(&request)?;
        json(identify(scene.node(scene.find(&request.text("name")?)?)?))
    }),
    ("scene.pick", |bridge, request| {
        let scene = bridge.scene(&request)?;
        json(scene.pick(request.pair()?).map(|node| scene.node(node)).transpose()?.map(identify))
    }),
    ("scene.bounds", |bridge, request| json(bridge.scene(&request)?.bounds().map(rect))),
    ("scene.info", |bridge, request| {
        let scene = &*bridge.scene(&request)?;
        json(
            object!(node_count: scene.node_count(), duration: scene.duration(), content_scale: scene.content_scale()),
        )
    }),
    ("scene.setContentScale", |bridge, request| {
        done(bridge.scene(&request)?.set_content_scale(request.x as f32)?)
    }),
    ("scene.setCulling", |bridge, request| {
        bridge.scene(&request)?.set_culling(request.x != 0.0);
        DONE
    }),
    ("scene.watch", |bridge, request| {
        let HostedScene { scene, watched, .. } = bridge.hosted(&request)?;
        scene.node(request.node)?;
        // A scene that never advances must not keep its removed skeletons' ids for ever.
        if watched.len() == watched.capacity() {
            watched.retain(|node| scene.node(*node).is_ok());
        }
        watched.push(request.node);
        DONE
    }),
];

/// All that JavaScript needs to make an object for a node.
pub(super) fn identify(node: NodeRef<'_>) -> impl Serialize + use<> {
    let kind = match (node.sprite(), node.skeleton()) {
        (Some(_), _) => "sprite",
        (_, Some(_)) => "skeleton",
        _ => "group",
    };
    object!(id: node.id().to_parts(), kind: kind)
}

/// Adds a node below the request's, unless its options are wrong.
fn add<'a>(bridge: &'a mut Bridge, request: &Request<'_>, content: Content) -> Outcome<'a> {
    let scene = bridge.scene(request)?;
    let mut node = scene.add_to(request.node, content)?;
    let id = node.id();
    match nodes::set(&mut node, request) {
        Ok(()) => json(id.to_parts()),
        Err(error) => scene.remove(id).and(Err(error)),
    }
}

fn load<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let assets = bridge.assets(&request)?;
    let SceneFile { scene, view, warnings, .. } = SceneFile::load(assets, &request.text("path")?)?;
    let hosted = HostedScene::loaded(scene, assets.options().limits.clone());
    json(object!(
        handle: bridge.objects.insert(Box::new(hosted)),
        view: object!(width: view.size().x, height: view.size().y, background: view.background().to_array()),
        warnings: warnings,
    ))
}

/// What the last step reported, or nothing.
fn events(HostedScene { scene, watched, .. }: &mut HostedScene) -> Outcome<'static> {
    let mut events: Vec<_> = scene.frame_events().iter().map(frame_event).collect();
    watched.retain(|&node| {
        let drained: Result<()> = scene
            .skeleton_mut(node)
            .map(|skeleton| events.extend(skeleton.drain_events().map(|event| skeleton_event(node, &event))));
        drained.is_ok()
    });
    if events.is_empty() { DONE } else { json(events) }
}

fn frame_event(event: &FrameEvent) -> Box<RawValue> {
    let animation = event.animation().name();
    let details = match event.frame() {
        Some(frame) => {
            let pairs: BTreeMap<_, _> =
                frame.notification().iter().map(|(key, value)| (key, value)).collect();
            to_json(
                object!(kind: "frame", animation: animation, frame: frame.frame().name(), notification: pairs),
            )
        }
        None => to_json(object!(kind: "end", animation: animation)),
    };
    to_json(object!(id: event.node().to_parts(), event: details))
}

fn skeleton_event(node: NodeId, event: &Event) -> Box<RawValue> {
    let (kind, track, animation) = (event.kind().name(), event.track(), event.animation());
    let details = match event.cue() {
        Some(cue) => to_json(object!(
            kind: kind,
            track: track,
            animation: animation,
            name: cue.name(),
            time: cue.time(),
            int: cue.int(),
            float: cue.float(),
            string: cue.string(),
            audio: cue.audio(),
            volume: cue.volume(),
            balance: cue.balance(),
        )),
        None => to_json(object!(kind: kind, track: track, animation: animation)),
    };
    to_json(object!(id: node.to_parts(), event: details))
}
