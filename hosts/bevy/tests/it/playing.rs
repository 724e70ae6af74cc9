use bevy::prelude::*;
use marionet::Skeleton;
use marionet_bevy::{Character, CharacterEvent, FollowBone};

use crate::game::Game;

#[derive(Resource, Default)]
struct Heard {
    read: Vec<(Entity, String)>,
    observed: Vec<(Entity, String)>,
}

fn note(event: &CharacterEvent) -> (Entity, String) {
    (event.entity, event.cue_name().unwrap_or(event.event.kind().name()).to_owned())
}

#[test]
fn events_arrive_as_messages_and_at_observers() {
    let mut game = Game::headless();
    let [hero, other] = [game.puppet(), game.puppet()];
    let read = |mut events: MessageReader<CharacterEvent>, mut heard: ResMut<Heard>| {
        heard.read.extend(events.read().map(note));
    };
    game.app.init_resource::<Heard>().add_systems(Last, read);
    game.entity(hero)
        .observe(|event: On<CharacterEvent>, mut heard: ResMut<Heard>| heard.observed.push(note(&event)));
    game.character(hero).play("jump");
    game.character(other).play("wave");
    (0..30).for_each(|_| game.step(0.1));

    let heard = game.app.world().resource::<Heard>();
    assert_eq!(heard.observed, ["start", "footstep", "complete"].map(|name| (hero, name.to_owned())));
    assert!(heard.read.iter().filter(|note| note.0 == hero).eq(&heard.observed));
    assert!(heard.read.contains(&(other, "complete".into())));
}

#[test]
fn a_crowd_is_posed_as_each_would_be_alone() {
    let mut game = Game::headless();
    let start = |number: usize| {
        move |skeleton: &mut Skeleton| {
            skeleton.play(["walk", "dance", "jump"][number % 3])?.looping().time(number as f64 * 0.01);
            Ok(())
        }
    };
    let crowd: Vec<_> =
        (0..203).map(|n| game.spawn(Character::new(game.load("puppet.json")).with_setup(start(n)))).collect();
    game.until(|game| game.character(crowd[0]).skeleton().is_some());
    game.step(0.125);
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.step(0.125);

    let rig = game.plain_assets().rig("puppet.json").unwrap();
    for (number, &entity) in crowd.iter().enumerate() {
        let mut alone = Skeleton::new(rig.clone());
        start(number)(&mut alone).unwrap();
        [0.0, 0.125, 0.0].into_iter().for_each(|seconds| alone.advance(seconds));
        assert_eq!(game.skeleton(entity).bone_worlds(), alone.bone_worlds(), "character {number}");
    }
}

#[test]
fn a_follower_is_on_its_bone_in_the_same_frame() {
    let mut game = Game::drawing();
    let hero = game.puppet();
    let follower =
        game.spawn((FollowBone::new("front-hand"), Transform::from_xyz(0.0, 0.0, 0.5), ChildOf(hero)));
    game.character(hero).play("wave");
    for scale in [[1.0, 1.0], [-2.0, 2.0]] {
        game.character(hero).skeleton_mut().unwrap().set_scale(scale.into());
        game.step(0.2);
        let bone = game.skeleton(hero).bone_world("front-hand").unwrap().transform_point2([10.0, 4.0].into());
        let tip = game
            .entity(follower)
            .get::<GlobalTransform>()
            .unwrap()
            .transform_point(Vec3::new(10.0, 4.0, 0.0));
        assert!(
            tip.abs_diff_eq(Vec3::new(200.0 + bone.x, 20.0 + bone.y, 0.5), 1e-3),
            "{tip} is not at {bone}"
        );
    }

    game.spawn((FollowBone::new("front-hnd"), ChildOf(hero)));
    game.spawn(FollowBone::new("head"));
    game.expect_logged(&["\"front-hnd\"", "did you mean \"front-hand\""]);
    game.expect_logged(&["not the child of a Character"]);
    game.step(0.1);
    game.expect_no_errors();
}
