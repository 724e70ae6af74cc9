//! Tracks, fades and events.

use glam::Vec2;
use marionet_skeleton::{Easing, EventKind, PhysicsMode, Skeleton};

use super::{ARM, assert_near, origin, skeleton};

const TAIL: &str = r#"{"skeleton": {"spine": "4.2"},
    "bones": [{"name": "root"}, {"name": "tail", "parent": "root", "length": 50}],
    "physics": [{"name": "tail", "bone": "tail", "x": 1, "damping": 0.8}],
    "animations": {"dash": {
        "bones": {"root": {"translate": [{}, {"time": 0.5, "x": 100}]}},
        "physics": {"": {"reset": [{}]}}
    }}}"#;

fn events(skeleton: &mut Skeleton) -> Vec<String> {
    skeleton.drain_events().map(|event| format!("{} {}", event.kind().name(), event.animation())).collect()
}

#[test]
fn a_crossfade_blends_at_its_easing() {
    for (easing, progress) in [(Easing::Linear, 0.25), (Easing::Smooth, 0.156_25), (Easing::FastSlow, 0.4375)]
    {
        let mut hero = skeleton(ARM);
        hero.set_fade("walk", "rise", 1.0).unwrap();
        hero.play("walk").unwrap();
        hero.advance(0.25);
        hero.play("rise").unwrap().easing(easing);
        hero.advance(0.25);
        assert_near(origin(&hero, "root"), [50.0 * (1.0 - progress), 80.0 * progress]);
    }
}

#[test]
fn a_queue_reports_each_step_in_order() {
    let mut hero = skeleton(ARM);
    hero.play("walk").unwrap();
    hero.queue("rise").unwrap().looping();
    (0..8).for_each(|_| hero.advance(0.25));
    assert_eq!(
        events(&mut hero),
        ["start walk", "event walk", "complete walk", "interrupt walk", "start rise", "end walk"]
    );
    assert_eq!(hero.playing(0).map(|playing| (playing.name(), playing.time())), Some(("rise", 1.0)));
}

#[test]
fn a_cue_carries_its_values_and_outlives_the_borrow() {
    let mut hero = skeleton(ARM);
    hero.play("walk").unwrap();
    hero.advance(0.5);
    let event = hero.drain_events().find(|event| event.kind() == EventKind::Cue).unwrap();
    hero.clear_tracks();
    let cue = event.cue().unwrap();
    assert_eq!((cue.name(), cue.int(), cue.string(), cue.audio()), ("step", 7, "left", Some("step.ogg")));
}

#[test]
fn an_additive_layer_fades_out_and_empties_its_track() {
    let mut hero = skeleton(ARM);
    hero.play("walk").unwrap().speed(0.0).time(0.5);
    hero.track(1).play("rise").unwrap().additive(true).weight(0.5);
    hero.advance(0.1);
    assert_near(origin(&hero, "root"), [50.0, 40.0]);
    hero.track(1).fade_out(0.5);
    hero.advance(0.25);
    assert_near(origin(&hero, "root"), [50.0, 20.0]);
    (0..4).for_each(|_| hero.advance(0.25));
    assert!(hero.playing(1).is_none());
    assert_near(origin(&hero, "root"), [50.0, 0.0]);
}

#[test]
fn a_key_is_reached_only_once_the_clock_passes_its_32_bit_time() {
    let mut hero = skeleton(ARM);
    hero.play("draw").unwrap();
    hero.advance(0.1);
    assert_eq!(hero.attachment("weapon").unwrap(), None);
    hero.advance(1e-8);
    assert_eq!(hero.attachment("weapon").unwrap(), Some("sword"));
}

#[test]
fn seeking_steps_physics_at_a_fixed_rate() {
    let (mut sought, mut stepped) = (skeleton(TAIL), skeleton(TAIL));
    for hero in [&mut sought, &mut stepped] {
        hero.play("dash").unwrap();
    }
    sought.fast_forward(0.25);
    [0.0].into_iter().chain([17.0 / 1024.0; 15]).chain([1.0 / 1024.0]).for_each(|step| stepped.advance(step));
    assert_eq!(origin(&sought, "tail"), origin(&stepped, "tail"));
    assert!(origin(&sought, "tail").x < 45.0, "the tail lags behind the root at 50");
    sought.set_physics(PhysicsMode::Off);
    sought.advance(0.0);
    assert_near(origin(&sought, "tail"), [50.0, 0.0]);
}

#[test]
fn an_animation_that_has_stopped_resets_physics_no_more() {
    for end in [0.35, 0.36, 0.37, 0.38] {
        let mut hero = skeleton(TAIL);
        hero.play("dash").unwrap().range(0.0, end);
        hero.fast_forward(5.0);
        hero.physics_translate(Vec2::new(10.0, 0.0));
        hero.advance(0.01);
        assert!(origin(&hero, "tail").x < origin(&hero, "root").x - 5.0, "{end}");
    }
}
