use glam::{Affine2, Vec2};
use marionet_core::{Blend, DrawList, ErrorKind, Frame, Limits, Rect};
use marionet_cpu::CpuPainter;
use marionet_scene::{Content, NodeId, Scene, Sprite};
use marionet_skeleton::{Rig, Skeleton};
use proptest::prelude::*;

use crate::fixtures::*;

struct Stock {
    frames: Vec<Frame>,
    hero: Skeleton,
}

fn stock() -> Stock {
    let assets = assets();
    let mut hero = Skeleton::new(assets.rig("hero.json").unwrap());
    hero.play("reach").unwrap().looping();
    let mut frames = assets.atlas_frames("a.plist").unwrap();
    frames.extend([triangle_frame(frames[0].texture()), texture(30, 5).into()]);
    Stock { frames, hero }
}

/// Makes one change of any kind. Some are refused, which must leave the scene whole.
fn change(
    scene: &mut Scene,
    stock: &Stock,
    [what, which, other, value]: [u8; 4],
) -> marionet_core::Result<()> {
    let ids: Vec<NodeId> = std::iter::once(scene.root()).chain(scene.nodes().map(|node| node.id())).collect();
    let [id, other] = [which, other].map(|pick| ids[usize::from(pick) % ids.len()]);
    let frame = stock.frames[usize::from(value) % stock.frames.len()].clone();
    let (number, flag) = (f32::from(value) - 60.0, value % 3 > 0);
    match what % 26 {
        0..=2 => drop(scene.add(frame).position(number, 50.0)),
        3 => _ = scene.add_to(id, frame)?,
        4 => _ = scene.add_to(id, stock.hero.clone())?,
        5 => {
            _ = scene
                .add_to(id, if flag { Content::Group } else { Content::Batch(frame.texture().clone()) })?
        }
        6 => scene.remove(id)?,
        7 => scene.reparent(id, other)?,
        8..=10 => drop(scene.node_mut(id)?.position(number, 10.0)),
        11 => drop(scene.node_mut(id)?.rotation(number)),
        12 => drop(scene.node_mut(id)?.z(i32::from(value % 3) - 1)),
        13 => drop(scene.node_mut(id)?.global_z(f32::from(value % 2))),
        14 => drop(scene.node_mut(id)?.visible(flag)),
        15 => drop(scene.node_mut(id)?.opacity(value).cascade_opacity(flag)),
        16 => drop(scene.node_mut(id)?.set_frame(frame)?),
        17 => drop(scene.node_mut(id)?.content_size(number, 9.0)),
        18 => drop(scene.node_mut(id)?.sprite()?.set_insets(1.0, 1.0, 1.0, 1.0).set_stretch(flag)),
        19 => drop(scene.node_mut(id)?.blend(Blend::ADDITIVE)?),
        20 => drop(scene.node_mut(id)?.scissor(flag.then(|| Rect::new(0.0, 0.0, number, 40.0)))),
        21 => drop(scene.node_mut(id)?.draw_at_slot(flag.then_some("body"))?.follow_bone("arm")?),
        22 => drop(scene.add_to(id, frame)?.draw_at_slot("hand")?),
        23 => drop(scene.pick(Vec2::ZERO)),
        _ => scene.advance(f64::from(value) / 700.0),
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_kept_list_equals_one_drawn_from_nothing(
        frames in prop::collection::vec((prop::collection::vec(any::<[u8; 4]>(), 0..4), 0..6u8), 1..50),
    ) {
        let stock = stock();
        let mut never_drawn = Scene::new();
        // Sprites on top make it worth overwriting what is below them.
        for _ in 0..12 {
            never_drawn.add(stock.frames[0].clone()).z(5);
        }
        let mut kept = never_drawn.clone();
        for (changes, camera) in frames {
            for what in changes {
                let done = change(&mut kept, &stock, what);
                if what[0] % 26 != 23 {
                    prop_assert_eq!(done, change(&mut never_drawn, &stock, what));
                }
            }
            let view = if camera == 0 { view().looking_at(Vec2::new(120.0, 30.0), 1.0) } else { view() };
            let mut fresh = never_drawn.clone();
            prop_assert_eq!(kept.draw(&view), fresh.draw(&view));
        }
    }

    #[test]
    fn sprites_of_any_shape_and_texture_are_spliced_in_and_out_at_the_edge(
        frames in prop::collection::vec(prop::collection::vec((0..40usize, any::<bool>(), 0..8u8), 0..7), 1..6),
    ) {
        let (stock, mut scenes) = (stock(), [Scene::new(), Scene::new()]);
        let mut sprites = Vec::new();
        for index in 0..70 {
            let frame = &stock.frames[index / 2 % stock.frames.len()];
            let x = if index % 3 == 0 { -500.0 } else { 50.0 };
            sprites.push(scenes.each_mut().map(|scene| scene.add(frame.clone()).position(x, 50.0).id())[0]);
            if index == 20 {
                scenes.iter_mut().for_each(|scene| _ = scene.add(stock.hero.clone()));
            }
        }
        scenes[0].draw(&view());
        for moves in frames {
            for &(sprite, is_inside, also) in &moves {
                for scene in &mut scenes {
                    let mut node = scene.node_mut(sprites[sprite]).unwrap();
                    node.position(if is_inside { 40.0 + f32::from(also) } else { -500.0 }, 50.0);
                    if also == 0 {
                        node.opacity(sprite as u8 + 1);
                    }
                }
                if also < 3 {
                    scenes[0].pick(Vec2::ZERO);
                }
            }
            let mut fresh = scenes[1].clone();
            prop_assert_eq!(scenes[0].draw(&view()), fresh.draw(&view()));
            prop_assert!(scenes[0].stats().nodes_relisted <= moves.len());
        }
    }
}

#[test]
fn only_what_changed_is_worked_on_again() {
    let mut scene = Scene::new();
    let hero = scene.add(stock().hero).position(50.0, 50.0).id();
    let sprites: Vec<NodeId> =
        (0..100).map(|_| scene.add(Sprite::solid(4.0, 4.0)).position(50.0, 50.0).id()).collect();
    let work = |scene: &mut Scene, center: f32| {
        scene.draw(&view().looking_at(Vec2::splat(center), 1.0));
        (scene.stats().nodes_updated, scene.stats().nodes_relisted)
    };
    assert_eq!(work(&mut scene, 50.0), (102, 101));
    assert_eq!(work(&mut scene, 50.0), (0, 0));
    assert_eq!(work(&mut scene, 55.0), (0, 0), "scrolling");
    scene.node_mut(sprites[3]).unwrap().rotation(10.0);
    scene.node_mut(sprites[4]).unwrap().opacity(10);
    scene.advance(0.1);
    assert_eq!(work(&mut scene, 55.0), (3, 0));
    scene.add(Sprite::solid(1.0, 1.0));
    assert_eq!(work(&mut scene, 55.0), (1, 1));
    scene.remove(hero).unwrap();
    assert_eq!(work(&mut scene, 55.0), (0, 101));
}

#[test]
fn a_crowd_is_the_same_on_any_number_of_threads_as_its_characters_one_by_one() {
    let (stock, mut scene) = (stock(), Scene::new());
    let place = |index: usize| Vec2::new(index as f32, 9.0);
    let crowd: Vec<NodeId> = (0..100)
        .map(|index| {
            let mut hero = stock.hero.clone();
            hero.advance(index as f64 * 0.001);
            scene.add(hero).position(place(index).x, place(index).y).id()
        })
        .collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut relisted = Vec::new();
        for _ in 0..20 {
            scene.advance(0.05);
            let mut expected = DrawList::new(view());
            for (index, &id) in crowd.iter().enumerate() {
                scene
                    .skeleton(id)
                    .unwrap()
                    .clone()
                    .emit(&mut expected, &Affine2::from_translation(place(index)).into());
            }
            pool.install(|| assert_eq!(*scene.draw(&view()), expected));
            relisted.push(scene.stats().nodes_relisted);
        }
        assert!(relisted.contains(&0) && relisted.iter().any(|&count| count > 40), "{relisted:?}");
    }
}

#[test]
fn a_crowd_over_the_limit_draws_nothing_and_cannot_be_painted_until_it_shrinks() {
    let mut limits = Limits::default();
    limits.memory_bytes = 2 << 20;
    let json = br#"{"bones": [{"name": "root"}], "slots": [{"name": "hat", "bone": "root"}]}"#;
    let mut hero = Skeleton::new(Rig::from_bytes("hats.json", json, &limits).unwrap());
    let hat = Frame::from(texture(4, 4));
    (0..1000).for_each(|_| hero.overlay("hat", &hat).unwrap());
    let mut scene = Scene::new();
    let crowd: Vec<NodeId> = (0..10).map(|_| scene.add(hero.clone()).id()).collect();
    for _ in 0..2 {
        let list = scene.draw(&view());
        assert_eq!(list.vertices().len(), 0);
        assert_eq!(CpuPainter::new().paint(list).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
    crowd[..2].iter().for_each(|&id| scene.remove(id).unwrap());
    let list = scene.draw(&view());
    assert_eq!((list.check(), list.vertices().len()), (Ok(()), 32_000));
}
