//! Characters that are posed together come out bit for bit as each does alone.

use std::sync::Arc;

use allocation_counter::measure;
use glam::Vec2;
use marionet_skeleton::{EventKind, PhysicsMode, Rig, Skeleton};

use super::random::{self, ANIMATIONS, BONES, CONSTRAINTS, Random, SKINS, VERSIONS};
use super::{ARM, skeleton, unbound};

fn random_rig(random: &mut Random, version: &str) -> Arc<Rig> {
    Arc::new(unbound(&random::rig(random, version)))
}

/// Does one of the things that a game does between frames.
fn meddle(hero: &mut Skeleton, random: &mut Random) {
    let (bone, animation) = (random.name('b', BONES), random.name('a', ANIMATIONS));
    let point = Vec2::new(random.between(-80.0, 80.0), random.between(-80.0, 80.0));
    match random.below(16) {
        0..=3 => {
            _ = hero
                .play(&*animation)
                .unwrap()
                .looping()
                .fade(random.between(0.0, 0.4).into())
                .reverse(random.one_in(6))
        }
        4 => _ = hero.track(1).play(&*animation).unwrap().weight(random.mix()).additive(random.one_in(3)),
        5 => _ = hero.track(random.below(2) as u8).fade_out(0.2),
        6 => hero.set_skins(SKINS.iter().filter(|_| random.one_in(2))).unwrap(),
        7 => hero.set_skins_keeping_slots([random.choose(&SKINS)]).unwrap(),
        8 => hero.pin_bone(&*bone, point).unwrap(),
        9 => _ = hero.bone_mut(&*bone).unwrap().rotation(point.x).scale(random.mix(), 1.0),
        10 => hero.set_constraint_mix(&random.name('c', CONSTRAINTS), random.mix()).unwrap(),
        11 => hero.set_scale(Vec2::new(random.choose(&[1.0, -1.0, 0.7]), random.choose(&[1.0, -1.3]))),
        12 => hero.set_position(point),
        13 => {
            hero.set_physics(random.choose(&[PhysicsMode::Simulate, PhysicsMode::Frozen, PhysicsMode::Off]))
        }
        14 => hero.advance(random.between(0.0, 0.3).into()),
        _ => hero.reset_pose(),
    }
}

fn bits(hero: &Skeleton) -> Vec<[u32; 6]> {
    hero.rig()
        .bones()
        .map(|bone| hero.bone_world(bone.id()).unwrap().to_cols_array().map(f32::to_bits))
        .collect()
}

/// `MARIONET_SEEDS` asks for a longer run.
#[test]
fn wide_lanes_give_the_bits_of_width_one() {
    let seeds = std::env::var("MARIONET_SEEDS").map_or(104, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut random, version) = (Random(seed), VERSIONS[seed as usize % VERSIONS.len()]);
        let rigs = [random_rig(&mut random, version), random_rig(&mut random, version)];
        let mut crowd: Vec<_> = (0..2 + random.below(14))
            .map(|_| Skeleton::new(Arc::clone(&rigs[random.below(5) / 4])))
            .collect();
        let mut loners = crowd.clone();
        for frame in 0..24 {
            for (hero, loner) in crowd.iter_mut().zip(&mut loners) {
                while random.one_in(if frame == 0 { 2 } else { 4 }) {
                    meddle(loner, &mut Random(random.0));
                    meddle(hero, &mut random);
                }
            }
            // Other lanes and neighbours in each frame.
            let (seconds, turn) = (random.between(0.0, 0.07).into(), random.below(crowd.len()));
            let (front, back) = crowd.split_at_mut(turn);
            Skeleton::advance_all(back.iter_mut().chain(front), seconds);
            for (index, (hero, loner)) in crowd.iter().zip(&mut loners).enumerate() {
                loner.advance(seconds);
                assert_eq!(
                    bits(hero),
                    bits(loner),
                    "seed {seed} ({version}), frame {frame}, character {index}"
                );
            }
        }
    }
}

#[test]
fn any_number_of_rigs_can_be_mixed() {
    let models: Vec<_> = (0..40).map(|_| skeleton(ARM)).collect();
    let mut crowd: Vec<_> = models.iter().cycle().take(130).cloned().collect();
    crowd.iter_mut().for_each(|hero| _ = hero.play("walk").unwrap());
    let mut loner = crowd[0].clone();
    loner.advance(0.3);
    Skeleton::advance_all(&mut crowd, 0.3);
    assert_ne!(bits(&loner), bits(&models[0]));
    assert!(crowd.iter().all(|hero| bits(hero) == bits(&loner)));
}

#[test]
fn a_warm_frame_of_a_varied_crowd_allocates_nothing() {
    for (seed, version) in (0..).zip(VERSIONS) {
        let mut random = Random(seed);
        let mut crowd = vec![Skeleton::new(random_rig(&mut random, version)); 11];
        for hero in &mut crowd {
            hero.set_skin(random.choose(&SKINS)).unwrap();
            hero.play(&*random.name('a', ANIMATIONS)).unwrap().looping();
        }
        let mut frames = || (0..40).for_each(|_| Skeleton::advance_all(&mut crowd, 0.05));
        frames();
        assert_eq!(measure(frames).count_total, 0, "{version}");
    }
}

#[test]
fn events_tell_two_playings_of_one_animation_apart() {
    let mut hero = skeleton(ARM);
    let first = hero.play("walk").unwrap().id();
    hero.advance(0.0);
    let second = hero.play("walk").unwrap().id();
    hero.advance(0.01);
    hero.advance(0.01);
    let told: Vec<_> = (hero.drain_events().filter(|event| event.kind() != EventKind::Cue))
        .map(|event| (event.kind(), event.entry()))
        .collect();
    use EventKind::{End, Interrupt, Start};
    assert_eq!(told, [(Start, first), (Interrupt, first), (Start, second), (End, first)]);
    assert_eq!((first.get(), second.get(), hero.playing(0).unwrap().id()), (1, 2, second));
}
