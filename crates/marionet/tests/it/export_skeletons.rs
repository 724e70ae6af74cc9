//! Exports of skeletons: rounded key times, physics in loops, the canvas, and a moment that shows.

use std::cell::RefCell;

use marionet::export::{AnimationFormat, Export, Framing};
use marionet::prelude::*;
use marionet::{CancelToken, DrawList, ErrorKind, MemorySource, StillFormat};
use serde_json::{Value, json};

/// Regions `p0` to `p39` are one texel each, side by side, and `clear` shows nothing.
const PICTURES: usize = 40;

/// `parts` are laid over a rig of one slot, `a`, that is empty and has each picture as an attachment 10 wide.
fn skeleton(parts: Value) -> Skeleton {
    let attachments: Value =
        (0..PICTURES).map(|n| (format!("p{n}"), json!({"width": 10, "height": 10}))).collect();
    let mut rig = json!({
        "skeleton": {"spine": "4.2.00"},
        "bones": [{"name": "root"}],
        "slots": [{"name": "a", "bone": "root"}],
        "skins": [{"name": "default", "attachments": {"a": attachments}}],
    });
    parts.as_object().unwrap().iter().for_each(|(key, part)| rig[key] = part.clone());
    let regions: String = (0..PICTURES).map(|n| format!("p{n}\nbounds:{n},0,1,1\n")).collect();
    let page = Image::from_fn(64, 1, |x, _| if x < 50 { Color::WHITE } else { Color::TRANSPARENT });
    let files = MemorySource::new();
    files
        .insert("a.json", rig.to_string().into_bytes())
        .insert("a.png", page.encode(StillFormat::Png).unwrap());
    files.insert("a.atlas", format!("a.png\nsize:64,1\n{regions}clear\nbounds:55,0,4,1\n").into_bytes());
    Skeleton::new(Assets::new(files).rig("a.json").unwrap())
}

fn looping(mut skeleton: Skeleton) -> Scene {
    skeleton.play("go").unwrap().looping();
    let mut scene = Scene::new();
    scene.add(skeleton);
    scene
}

fn export<'a>() -> Export<'a> {
    Export::new(View::new(2, 2))
}

/// What `look` finds in each frame that is written.
fn frames<T>(export: Export<'_>, scene: &Scene, look: impl Fn(&DrawList) -> T) -> Vec<T> {
    let found = RefCell::new(Vec::new());
    let paint = |list: &DrawList| {
        found.borrow_mut().push(look(list));
        CpuPainter::new().paint(list)
    };
    export.with_painter(paint).encode(scene, AnimationFormat::Apng).unwrap();
    found.into_inner()
}

fn picture_shown(list: &DrawList) -> usize {
    list.vertices().iter().map(|vertex| (vertex.uv[0] * 64.0).round() as usize).min().unwrap()
}

fn rounded(seconds: f64, decimals: i32) -> f64 {
    (seconds * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}

#[test]
fn each_attachment_key_shows_once_in_every_loop_though_its_time_was_rounded() {
    for (fps, decimals, count) in [(30.0, 4, 11), (24.0, 4, 13), (60.0, 4, 12), (30.0, 3, 12)] {
        let key =
            |n: usize| json!({"time": rounded(n as f64 / fps, decimals), "name": format!("p{}", n % count)});
        let keys: Vec<Value> = (0..=count).map(key).collect();
        let scene = looping(skeleton(json!({"animations": {"go": {"slots": {"a": {"attachment": keys}}}}})));
        let many_loops = export().with_fps(fps).with_duration(20.0 * count as f64 / fps);
        let wanted: Vec<usize> = (0..20 * count).map(|n| n % count).collect();
        assert_eq!(frames(many_loops, &scene, picture_shown), wanted, "{fps} a second");
        let later = export().with_fps(fps).with_start(2.0 / fps);
        assert_eq!(frames(later, &scene, picture_shown), wanted[2..][..count], "{fps} a second");
    }
}

#[test]
fn each_frame_of_a_sequence_shows_alike_though_its_delay_was_rounded() {
    for (rate, fps) in [(15, 15), (15, 30), (24, 24), (30, 30), (60, 60)] {
        let (delay, end) = (1.0 / f64::from(rate), PICTURES as f64 / f64::from(rate));
        let keys = json!([{"mode": "once", "delay": rounded(delay, 4)}, {"time": rounded(end, 4)}]);
        let scene = looping(skeleton(json!({
            "slots": [{"name": "a", "bone": "root", "attachment": "p"}],
            "skins": [{"name": "default", "attachments": {"a": {"p": {
                "width": 10, "height": 10, "sequence": {"count": PICTURES, "start": 0},
            }}}}],
            "animations": {"go": {"attachments": {"default": {"a": {"p": {"sequence": keys}}}}}},
        })));
        let each = (fps / rate) as usize;
        let wanted: Vec<usize> = (0..PICTURES * each).map(|n| n / each).collect();
        assert_eq!(frames(export().with_fps(fps.into()), &scene, picture_shown), wanted, "{rate} at {fps}");
    }
}

/// A part that lags behind a bone which goes 60 to the right and back.
fn swaying(seconds: f64, damping: f64) -> Scene {
    let sway = json!([{}, {"time": seconds / 2.0, "x": 60}, {"time": seconds}]);
    looping(skeleton(json!({
        "bones": [{"name": "root"}, {"name": "tip", "parent": "root"}],
        "slots": [{"name": "a", "bone": "tip", "attachment": "p0"}],
        "physics": [{"name": "lag", "bone": "tip", "x": 1, "inertia": 0.9, "strength": 60, "damping": damping}],
        "animations": {"go": {"bones": {"root": {"translate": sway}}}},
    })))
}

fn left_edge(list: &DrawList) -> f32 {
    list.vertices().iter().map(|vertex| vertex.position[0]).fold(f32::MAX, f32::min)
}

#[test]
fn a_loop_with_physics_is_the_one_that_a_game_shows_after_a_while() {
    for (seconds, damping) in [(0.5, 0.85), (0.4, 0.98)] {
        let scene = swaying(seconds, damping);
        let warnings = RefCell::new(0);
        let written = frames(export().on_warning(|_| *warnings.borrow_mut() += 1), &scene, left_edge);
        let played = frames(export().with_plays(1).with_duration(100.0 * seconds), &scene, left_edge);
        let late = &played[played.len() - written.len()..];
        assert!(written.iter().zip(late).all(|(a, b)| (a - b).abs() < 1.0), "{written:?} and {late:?}");
        assert!((played[0] + 5.0).abs() < 1e-3 && (written[0] - played[0]).abs() > 5.0);
        assert_eq!(*warnings.borrow(), 0);
    }
}

#[test]
fn physics_that_never_settles_is_told_of() {
    let warnings = RefCell::new(Vec::new());
    let export = export().on_warning(|warning| warnings.borrow_mut().push(warning.to_owned()));
    frames(export, &swaying(0.7, 1.0), left_edge);
    assert!(warnings.borrow().len() == 1 && warnings.borrow()[0].contains("never settles"), "{warnings:?}");
}

#[test]
fn stepping_and_measuring_heed_cancellation() {
    let cancel = CancelToken::new();
    cancel.cancel();
    let (export, scene) = (export().with_start(3000.0).with_cancel(cancel), swaying(0.5, 0.85));
    assert_eq!(export.frame(&scene, &Framing::new()).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(export.visible_time(&scene).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn the_canvas_leaves_out_whatever_paints_nothing() {
    let size_with = |slot: Value, huge: Value, clipped: bool| {
        let mut slots = json!([
            {"name": "a", "bone": "root", "attachment": "p0"},
            {"name": "mask", "bone": "root", "attachment": clipped.then_some("mask")},
            {"name": "huge", "bone": "root", "attachment": "p0"},
        ]);
        let mut picture = json!({"width": 900, "height": 700, "rotation": 30});
        slot.as_object().unwrap().iter().for_each(|(key, value)| slots[2][key] = value.clone());
        huge.as_object().unwrap().iter().for_each(|(key, value)| picture[key] = value.clone());
        let mask = json!({"type": "clipping", "end": "huge", "vertexCount": 4, "vertices": [-20, -8, 20, -8, 20, 8, -20, 8]});
        let attachments = json!({"a": {"p0": {"width": 10, "height": 10}}, "mask": {"mask": mask}, "huge": {"p0": picture}});
        let mut scene = Scene::new();
        scene.add(skeleton(
            json!({"slots": slots, "skins": [{"name": "default", "attachments": attachments}]}),
        ));
        export().frame(&scene, &Framing::new().with_margin(0)).unwrap().pixel_size().to_array()
    };
    assert!(size_with(json!({}), json!({}), false)[0] > 900);
    assert_eq!(size_with(json!({}), json!({}), true), [40, 16]);
    for (slot, huge) in [
        (json!({"color": "ffffff00"}), json!({})),
        (json!({}), json!({"color": "ffffff00"})),
        (json!({"color": "000000ff", "blend": "additive"}), json!({})),
        (json!({}), json!({"scaleY": 0})),
        (json!({}), json!({"path": "clear"})),
    ] {
        assert_eq!(size_with(slot.clone(), huge.clone(), false), [10, 10], "{slot} {huge}");
    }
}

#[test]
fn a_scissor_narrows_the_bounds() {
    let mut scene = Scene::new();
    scene.add(Sprite::solid(100.0, 100.0)).anchor(0.0, 0.0).scissor(Rect::new(10.0, 20.0, 30.0, 40.0));
    assert_eq!(export().bounds(&scene), Ok(Some(Rect::new(10.0, 20.0, 30.0, 40.0))));
}

#[test]
fn an_effect_is_shown_at_its_fullest_in_the_longest_animation_that_shows() {
    let burst = json!({
        "slots": {"a": {"attachment": [{"time": 0.1, "name": "p0"}, {"time": 0.9, "name": null}]}},
        "bones": {"root": {"scale": [{}, {"time": 0.6, "x": 3, "y": 3}, {"time": 1}]}},
    });
    let wait = json!({"bones": {"root": {"rotate": [{}, {"time": 5, "value": 9}]}}});
    let effect = skeleton(json!({"animations": {"wait": wait, "go": burst}}));
    let go = effect.rig().animation("go").unwrap().id();
    assert_eq!(export().visible_animation(&effect), Ok(Some((go, 0.6))));
    assert_eq!(export().visible_time(&looping(effect)), Ok(Some(0.6)));
    assert_eq!(export().visible_time(&swaying(0.5, 0.85)), Ok(Some(0.0)));
    assert_eq!(export().visible_animation(&skeleton(json!({"animations": {"wait": wait}}))), Ok(None));
}

#[test]
fn a_speck_or_a_lone_shadow_does_not_count_as_showing() {
    for (scale, blend, shows) in [(1.0, "normal", true), (0.001, "normal", false), (1.0, "multiply", false)] {
        let mut scene = Scene::new();
        scene.add(skeleton(json!({
            "bones": [{"name": "root", "scaleX": scale, "scaleY": scale}],
            "slots": [{"name": "a", "bone": "root", "attachment": "p0", "blend": blend}],
        })));
        assert_eq!(export().visible_time(&scene), Ok(shows.then_some(0.0)), "{scale} {blend}");
    }
}
