//! No allocation in a steady frame, and finite output whatever the caller or the file does.

use std::sync::Arc;

use allocation_counter::measure;
use glam::Vec2;
use marionet_core::{DrawList, ErrorKind, Limits, Placement};
use marionet_skeleton::{Event, Rig, SharedPoses, Skeleton};

use super::recorded::CASES;
use super::{ARM, drawn, origin, skeleton};

fn play_frames(hero: &mut Skeleton, list: &mut DrawList, frames: usize) {
    for _ in 0..frames {
        hero.advance(1.0 / 60.0);
        list.clear();
        hero.emit(list, &Placement::default());
    }
}

#[track_caller]
fn assert_finite(hero: &Skeleton, case: &str) {
    assert!(hero.rig().bones().all(|bone| hero.bone_world(bone.id()).unwrap().is_finite()), "{case}");
    let is_finite = |vertex: &marionet_core::Vertex| {
        [vertex.position, vertex.uv].as_flattened().iter().all(|number| number.is_finite())
    };
    assert!(drawn(hero).vertices().iter().all(is_finite), "{case}");
}

#[test]
fn instances_cross_threads() {
    fn is_shareable<T: Send + Sync + Clone + 'static>() {}
    is_shareable::<(Skeleton, Rig, SharedPoses, Event)>();
    let hero = skeleton(ARM);
    let twin = std::thread::scope(|scope| scope.spawn(|| hero.clone()).join().unwrap());
    assert!(Arc::ptr_eq(hero.rig(), twin.rig()));
}

#[test]
fn steady_frames_and_crossfades_allocate_nothing() {
    for (name, rig, _) in CASES {
        let (mut hero, mut list) = (skeleton(rig), DrawList::default());
        hero.set_default_fade(0.3);
        let mut round = |hero: &mut Skeleton| {
            // Each round is the same, since a clip that lets more through than ever before needs more room.
            hero.track(1).play("a1").unwrap().looping().weight(0.5);
            for animation in ["a0", "a1"] {
                hero.play(animation).unwrap().looping();
                play_frames(hero, &mut list, 70);
            }
        };
        // Entries are reused in turn, and each grows until it has played the larger animation.
        (0..8).for_each(|_| round(&mut hero));
        assert_eq!(measure(|| round(&mut hero)).count_total, 0, "{name}");
    }
}

#[test]
fn events_that_nobody_drains_take_no_more_memory() {
    let (mut hero, mut list) = (skeleton(ARM), DrawList::default());
    hero.play("walk").unwrap().looping().speed(40.0);
    play_frames(&mut hero, &mut list, 1);
    assert_eq!(measure(|| play_frames(&mut hero, &mut list, 1000)).count_total, 0);
    assert!((64..70).contains(&hero.drain_events().count()));
}

#[test]
fn absurd_time_steps_give_finite_poses() {
    for (name, rig, _) in CASES {
        let mut hero = skeleton(rig);
        hero.set_default_fade(0.2);
        for (index, seconds) in
            [0.1, -3.0, f64::NAN, 1e9, 0.1, f64::INFINITY, -1e300, 1e-300, 0.1].into_iter().enumerate()
        {
            hero.track(index as u8 % 2).play(["a0", "a1"][index / 2 % 2]).unwrap().looping().speed(seconds);
            hero.queue("a1").unwrap();
            hero.advance(seconds);
            assert_finite(&hero, &format!("{name} after {seconds} s"));
        }
    }
}

#[test]
fn zero_and_absurd_scales_give_finite_poses_and_do_no_lasting_harm() {
    for (name, rig, _) in CASES {
        let model = skeleton(rig);
        for (bone, scale) in
            model.rig().bones().flat_map(|bone| [0.0, 1e-25, 1e30, f32::NAN].map(|scale| (bone.id(), scale)))
        {
            let mut hero = model.clone();
            for across in [1.0, scale] {
                hero.bone_mut(bone).unwrap().scale(scale, across);
                hero.advance(0.05);
                assert_finite(&hero, &format!("{name}, {bone:?} at {scale}"));
            }
            hero.set_scale(Vec2::splat(scale));
            hero.advance(0.05);
            assert_finite(&hero, name);
            hero.set_scale(Vec2::ONE);
            hero.reset_physics();
            hero.reset_pose();
            hero.update_world();
            assert!(
                origin(&hero, "b4").abs_diff_eq(origin(&model, "b4"), 0.01),
                "{name}, {bone:?} at {scale}"
            );
        }
    }
}

#[test]
fn changing_animation_in_every_frame_stays_bounded() {
    let mut hero = skeleton(ARM);
    hero.set_default_fade(1000.0);
    let mut switch = |frames: usize| {
        for frame in 0..frames {
            hero.play(["walk", "rise"][frame % 2]).unwrap();
            hero.advance(0.01);
        }
    };
    switch(200);
    assert_eq!(measure(|| switch(200)).bytes_current, 0);
}

fn chain(bones: usize, constraints: usize) -> String {
    let links: String =
        (1..bones).map(|at| format!(r#",{{"name":"b{at}","parent":"b{}","x":1}}"#, at - 1)).collect();
    let ik: Vec<_> = (0..constraints)
        .map(|at| format!(r#"{{"name":"c{at}","order":{at},"bones":["b1"],"target":"end"}}"#))
        .collect();
    let end = r#"{"name":"end","parent":"b0","x":5}"#;
    format!(
        r#"{{"skeleton":{{"spine":"4.2"}},"bones":[{{"name":"b0"}}{links},{end}],"ik":[{}]}}"#,
        ik.join(",")
    )
}

#[test]
fn a_very_deep_skeleton_needs_no_deep_stack() {
    let hero = skeleton(&chain(20_000, 2));
    assert!((origin(&hero, "b19999").x - 19_999.0).abs() < 1.0);
}

#[test]
fn a_rig_whose_parts_multiply_into_endless_work_is_refused() {
    let error = Rig::from_bytes("slow.json", chain(3000, 3000).as_bytes(), &Limits::default()).unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::LimitExceeded, Some("slow.json")));
}
