//! Making scenes, adding to them and moving them through time.

use marionet::skeleton::Event;
use marionet::{Content, FrameEvent, Limits, NodeId, NodeRef, Result, SceneFile, Skeleton};

use super::{Calls, DONE, Outcome, done, json, nodes, sprites};
use crate::Bridge;
use crate::json::{Json, object};
use crate::request::Request;
use crate::stage::Stage;

pub(super) const CALLS: Calls = &[
    ("scene.advance", |bridge, request| {
        let stage = bridge.stage(&request)?;
        stage.scene.advance(request.step()?);
        events(stage)
    }),
    ("scene.fastForward", |bridge, request| {
        Limits::default().check_seconds(request.step()?)?;
        let stage = bridge.stage(&request)?;
        stage.scene.fast_forward(request.x);
        events(stage)
    }),
    ("scene.new", |bridge, _| bridge.objects.hand_over(Stage::default())),
    ("scene.load", load),
    ("scene.root", |bridge, request| json(bridge.stage(&request)?.scene.root())),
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
        let rig: std::sync::Arc<marionet::Rig> = bridge.objects.argument(request.require("rig")?, "a Rig")?;
        add(bridge, &request, Skeleton::new(rig).into())
    }),
    ("scene.find", |bridge, request| {
        let scene = &bridge.stage(&request)?.scene;
        json(identify(scene.node(scene.find(request.text("name")?)?)?))
    }),
    ("scene.pick", |bridge, request| {
        let scene = &mut bridge.stage(&request)?.scene;
        json(scene.pick(request.pair()).map(|node| scene.node(node)).transpose()?.map(identify))
    }),
    ("scene.bounds", |bridge, request| json(bridge.stage(&request)?.scene.bounds())),
    ("scene.info", |bridge, request| {
        let scene = &bridge.stage(&request)?.scene;
        json(
            object!(nodeCount: scene.node_count(), duration: scene.duration(), contentScale: scene.content_scale()),
        )
    }),
    ("scene.setContentScale", |bridge, request| {
        done(bridge.stage(&request)?.scene.set_content_scale(request.x as f32)?)
    }),
    ("scene.setCulling", |bridge, request| {
        bridge.stage(&request)?.scene.set_culling(request.x != 0.0);
        DONE
    }),
    ("scene.watch", |bridge, request| {
        let Stage { scene, watched, .. } = bridge.stage(&request)?;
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
pub(super) fn identify(node: NodeRef<'_>) -> Json {
    let kind = match (node.sprite(), node.skeleton()) {
        (Some(_), _) => "sprite",
        (_, Some(_)) => "skeleton",
        _ => "group",
    };
    object!(id: node.id(), kind: kind)
}

/// Adds a node below the request's, unless its options are wrong.
fn add<'a>(bridge: &'a mut Bridge, request: &Request<'_>, content: Content) -> Outcome<'a> {
    let scene = &mut bridge.stage(request)?.scene;
    let mut node = scene.add_to(request.node, content)?;
    let id = node.id();
    match nodes::set(&mut node, request.get("options")) {
        Ok(()) => json(id),
        Err(error) => scene.remove(id).and(Err(error)),
    }
}

fn load<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let SceneFile { scene, view, warnings, .. } =
        SceneFile::load(bridge.assets(&request)?, request.text("path")?)?;
    json(object!(
        handle: bridge.objects.insert(Box::new(Stage { scene, ..Stage::default() })),
        view: object!(width: view.size().x, height: view.size().y, background: view.background()),
        warnings: Json::list(&warnings),
    ))
}

/// What the last step reported, or nothing.
fn events(Stage { scene, watched, .. }: &mut Stage) -> Outcome<'static> {
    let mut events: Vec<Json> = scene.frame_events().iter().map(frame_event).collect();
    watched.retain(|&node| {
        let drained: Result<()> = scene
            .skeleton_mut(node)
            .map(|skeleton| events.extend(skeleton.drain_events().map(|event| skeleton_event(node, &event))));
        drained.is_ok()
    });
    if events.is_empty() { DONE } else { json(Json::list(events)) }
}

fn frame_event(event: &FrameEvent) -> Json {
    let animation = event.animation().name();
    let details = match event.frame() {
        Some(frame) => {
            let pairs: Vec<_> =
                frame.notification().iter().map(|(key, value)| (key.as_str(), value.into())).collect();
            object!(kind: "frame", animation: animation, frame: frame.frame().name(), notification: Json::object(&pairs))
        }
        None => object!(kind: "end", animation: animation),
    };
    object!(id: event.node(), event: details)
}

fn skeleton_event(node: NodeId, event: &Event) -> Json {
    let (kind, track, animation) = (event.kind().name(), event.track(), event.animation());
    let details = match event.cue() {
        Some(cue) => object!(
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
        ),
        None => object!(kind: kind, track: track, animation: animation),
    };
    object!(id: node, event: details)
}
