//! Poses shared by a crowd.

use std::sync::Arc;

use marionet_skeleton::{EventKind, SharedPoses, Skeleton};

use super::{ARM, assert_near, drawn, origin, skeleton};

fn walker(like: &Skeleton, poses: &SharedPoses) -> Skeleton {
    let mut walker = Skeleton::new(Arc::clone(like.rig()));
    walker.share_poses(Some(poses));
    walker.play("walk").unwrap().looping();
    walker
}

#[test]
fn a_crowd_poses_each_frame_once_and_keeps_its_own_looks_and_events() {
    let (model, poses) = (skeleton(ARM), SharedPoses::new(10.0));
    let (mut plain, mut tall) = (walker(&model, &poses), walker(&model, &poses));
    tall.set_skin("tall").unwrap();
    plain.advance(0.52);
    tall.advance(1.48);
    assert_eq!(poses.pose_count(), 1);
    assert_near(origin(&tall, "hand"), [100.0, 0.0]);
    assert_near(tall.bounds().unwrap().size(), [40.0, 80.0]);
    tall.set_attachment("weapon", Some("sword")).unwrap();
    assert_eq!([drawn(&plain).vertices().len(), drawn(&tall).vertices().len()], [4, 8]);
    assert!(plain.drain_events().any(|event| event.kind() == EventKind::Cue));
    assert!(tall.drain_events().any(|event| event.kind() == EventKind::Complete));
}

#[test]
fn a_skin_with_bones_of_its_own_gets_poses_of_its_own() {
    let (model, poses) = (skeleton(ARM), SharedPoses::new(10.0));
    let mut hero = walker(&model, &poses);
    hero.advance(0.5);
    hero.set_skin("hero").unwrap();
    hero.advance(0.0);
    assert_eq!(poses.pose_count(), 2);
    assert_near(origin(&hero, "cape"), [50.0, 100.0]);
}

#[test]
fn fades_and_moved_bones_are_posed_apart_and_spoil_nothing() {
    let (model, poses) = (skeleton(ARM), SharedPoses::new(10.0));
    let (mut edited, mut fading) = (walker(&model, &poses), walker(&model, &poses));
    edited.bone_mut("target").unwrap().position(0.0, 50.0);
    edited.advance(0.52);
    assert_near(origin(&edited, "hand"), [52.0, 50.0]);
    assert_eq!(poses.pose_count(), 0);
    fading.advance(0.5);
    assert_near(origin(&fading, "hand"), [100.0, 0.0]);
    fading.play("rise").unwrap().fade(1.0);
    fading.advance(0.25);
    assert_near(origin(&fading, "root"), [56.25, 20.0]);
}

#[test]
fn a_pose_from_the_cache_is_read_and_changed_like_one_that_was_worked_out() {
    let changes: [fn(&mut Skeleton); 9] = [
        |_| {},
        |hero| hero.share_poses(None),
        |hero| hero.update_world(),
        |hero| hero.reset_bones(),
        |hero| hero.set_skin("hero").unwrap(),
        |hero| _ = hero.bone_mut("target").unwrap().move_to(glam::Vec2::new(30.0, 40.0)),
        |hero| {
            let name = hero.rig().constraints().next().unwrap().name().to_owned();
            hero.set_constraint_mix(&name, 0.5).unwrap();
        },
        |hero| {
            hero.clear_tracks();
            hero.advance(0.1);
        },
        |hero| {
            hero.play("rise").unwrap().fade(1.0);
            hero.advance(0.1);
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (model, poses) = (skeleton(ARM), SharedPoses::new(10.0));
        let [first, second] = [walker(&model, &poses), walker(&model, &poses)].map(|mut hero| {
            hero.advance(0.5);
            change(&mut hero);
            let read =
                |hero: &Skeleton| (hero.bone_worlds().to_vec(), hero.bone_pose("root").unwrap(), drawn(hero));
            let changed = read(&hero);
            hero.update_world();
            (changed, read(&hero))
        });
        assert_eq!(first, second, "change {number}");
    }
}

#[test]
fn threads_share_one_cache() {
    let (model, poses) = (skeleton(ARM), SharedPoses::new(8.0));
    std::thread::scope(|scope| {
        for mut hero in [walker(&model, &poses), walker(&model, &poses)] {
            scope.spawn(move || {
                for frame in 1..100 {
                    hero.advance(0.125);
                    assert_near(origin(&hero, "root"), [12.5 * (frame % 8) as f32, 0.0]);
                }
            });
        }
    });
    assert_eq!(poses.pose_count(), 8);
}
