use std::alloc::System;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::RenderInstance;
use marionet_bevy::{AtlasAsset, Character, RigAsset};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use crate::game::{Game, bevy_image};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CROWD: usize = 1000;
const PORTRAITS: usize = 50;

fn heap_bytes() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// The GPU's textures and bind groups, and Bevy's images, rigs and atlases. One of Marionet's pages counts
/// as a bind group, which alone holds it.
fn counts(game: &mut Game) -> [usize; 5] {
    let gpu = game.app.sub_app(RenderApp).world().resource::<RenderInstance>().generate_report().unwrap().hub;
    let assets =
        [game.assets::<Image>().len(), game.assets::<RigAsset>().len(), game.assets::<AtlasAsset>().len()];
    [gpu.textures.num_kept_from_user, gpu.bind_groups.num_kept_from_user, assets[0], assets[1], assets[2]]
}

/// Returns the heap and the counts while the crowd is there, and after it has gone.
fn make_and_drop(game: &mut Game) -> [(usize, [usize; 5]); 2] {
    let portrait = bevy_image(&marionet::Image::filled(16, 16, marionet::Color::WHITE));
    let portraits: Vec<_> = (0..PORTRAITS).map(|_| game.add(portrait.clone())).collect();
    let member = |number: usize| {
        let mut character = Character::new(game.load("puppet.json"));
        character
            .play_looping("walk")
            .swap("hat", "props.plist#hat-top.png")
            .swap("face", &portraits[number % PORTRAITS]);
        let place = Transform::from_xyz((number % 40 * 11) as f32, (number / 40 * 17) as f32, 0.0);
        game.spawn((character, place.with_scale(Vec3::splat(0.04))))
    };
    let crowd: Vec<_> = (0..CROWD).map(member).collect();
    game.settle();
    game.step(0.1);
    let present = (heap_bytes(), counts(game));

    drop(portraits);
    crowd.into_iter().for_each(|entity| game.entity(entity).despawn());
    (0..8).for_each(|_| game.app.update());
    [present, (heap_bytes(), counts(game))]
}

#[test]
fn a_thousand_characters_come_and_go_and_leave_nothing() {
    let mut game = Game::drawing();
    game.picture();
    let empty = counts(&mut game);
    // Bevy's tables and the vertex buffers grow to fit the first crowds, and stay so.
    make_and_drop(&mut game);
    let [_, (warm_bytes, warm)] = make_and_drop(&mut game);
    assert_eq!(warm, empty);
    for _ in 0..3 {
        let [(crowd_bytes, crowd), (bytes, after)] = make_and_drop(&mut game);
        println!(
            "heap: {warm_bytes} before, {crowd_bytes} with the crowd, {bytes} after; {crowd:?} then {after:?}"
        );
        assert_eq!(crowd[1], empty[1] + PORTRAITS + 2);
        assert_eq!(after, empty);
        assert!(crowd_bytes > warm_bytes + 10_000 * CROWD);
        // Tables and queues that each thread keeps settle at different sizes from run to run.
        let noise = (crowd_bytes - warm_bytes) / 100;
        assert!(bytes < warm_bytes + noise, "the heap grew by {} bytes", bytes - warm_bytes);
    }
    game.expect_no_errors();
}
