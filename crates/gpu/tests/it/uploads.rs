use marionet_assets::Assets;
use marionet_core::{AlphaMode, Color, DrawList, ListEdit, ListMark, Texture, View};
use marionet_gpu::GpuPainter;
use marionet_skeleton::Skeleton;

use crate::support::*;

/// One quad on each pixel, from the `first` on and round again, so that any stale vertex or index shows.
fn add_dots(list: &mut DrawList, count: usize, first: usize, texture: &Texture) {
    for at in first..first + count {
        let color = Color::rgb((at * 37) as u8, (at * 11) as u8, 255);
        list.push_quad(normal(texture), quad((at % 64) as f32, (at / 64 % 48) as f32, 1.0, 1.0, color));
    }
}

fn sent(painter: &mut GpuPainter, list: &DrawList) -> u64 {
    assert_matches_cpu(painter, list, "sent");
    painter.stats().sent_bytes
}

#[test]
fn only_the_blocks_that_changed_are_sent() {
    let Some(mut painter) = painter() else { return };
    let mut list = empty_list(SLATE);
    add_dots(&mut list, 1000, 0, &solid(Color::WHITE));
    assert_eq!(sent(&mut painter, &list), 4000 * 28 + 6000 * 4);
    assert_eq!(sent(&mut painter, &list), 0);
    list.set_view(list.view().looking_at([30.0, 20.0].into(), 1.0));
    assert_eq!(sent(&mut painter, &list), 0, "scrolled");
    list.vertices_mut()[2000..2004].iter_mut().for_each(|vertex| vertex.position[1] += 20.0);
    assert_eq!(sent(&mut painter, &list), 256 * 12, "one moved");
    list.vertices_mut()[..4].iter_mut().for_each(|vertex| vertex.color = Color::BLACK);
    assert_eq!(sent(&mut painter, &list), 256 * 12, "one tinted");
    list.vertices_mut()[..4].iter_mut().for_each(|vertex| vertex.uv = [0.5; 2]);
    assert_eq!(sent(&mut painter, &list), 256 * 16, "one with another frame");
    list.vertices_mut().iter_mut().for_each(|vertex| vertex.position[0] += 1.0);
    assert_eq!(sent(&mut painter, &list), 4000 * 12, "all moved");
    list.vertices_mut()[3000..3004].iter_mut().for_each(|vertex| vertex.position[0] = f32::NAN);
    assert_eq!([sent(&mut painter, &list), sent(&mut painter, &list)], [256 * 12, 0], "not a number");
}

#[test]
fn a_walking_character_sends_its_positions_and_colours_alone() {
    let Some(mut painter) = painter() else { return };
    let demo = Assets::from_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../marionet/demo"));
    let mut puppet = Skeleton::new(demo.rig("puppet.json").unwrap());
    puppet.play("walk").unwrap();
    let mut list = DrawList::new(View::new(64, 64).fitting(puppet.bounds().unwrap()));
    for _ in 0..2 {
        list.clear();
        puppet.advance(0.02);
        puppet.emit(&mut list, &Default::default());
        painter.paint(&list).unwrap();
    }
    assert_eq!(painter.stats().sent_bytes, list.vertices().len() as u64 * 12);
}

#[test]
fn whatever_happens_to_a_list_it_paints_as_if_it_were_sent_whole() {
    let (Some(mut painter), Some(mut checker)) = (painter(), painter()) else { return };
    let textures = [solid(Color::WHITE), solid(Color::rgb(255, 90, 0)), gradient(2, AlphaMode::Straight)];
    let unbound = Texture::external("unbound", 1, 2, 2, AlphaMode::Premultiplied);
    let mut seed = 1u32;
    let mut below = |end: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % end.max(1)
    };
    let (mut list, mut other) = (empty_list(SLATE), empty_list(SLATE));
    for step in 0..120 {
        let (quads, texture) = (list.vertices().len() / 4, &textures[below(3)]);
        let (one, change) = (below(quads), below(12));
        match change {
            0..=2 => add_dots(&mut list, below(300), quads + below(2), texture),
            3 => list.truncate(ListMark { vertex: 4 * one as u32, index: 6 * one as u32 }),
            4 => std::mem::swap(&mut list, &mut other),
            5 => {
                list.vertices_mut()[4 * one..].iter_mut().take(4).for_each(|vertex| vertex.position[1] += 9.0)
            }
            6 => list.vertices_mut().iter_mut().step_by(300).for_each(|vertex| vertex.color.g ^= 0xFF),
            7 => {
                list.vertices_mut()[4 * one..].iter_mut().for_each(|vertex| vertex.uv[0] = 1.0 - vertex.uv[0])
            }
            8 => list.buffers_mut().1[6 * one..].iter_mut().take(6).for_each(|index| *index = 4 * one as u32),
            9 => {
                // The same vertices, of which the later take another texture.
                list.restart();
                add_dots(&mut list, one, 0, &textures[0]);
                add_dots(&mut list, quads - one, one, texture);
            }
            10 => {
                let mut refused = other.clone();
                add_dots(&mut refused, 1, 0, &unbound);
                painter.paint(&refused).unwrap_err();
            }
            _ => drop(painter.paint_to_texture(&empty_list(SLATE)).unwrap()),
        }
        // A list with nothing in common, and as long, makes the next be sent whole.
        let mut unlike = list.clone();
        let (vertices, indices) = unlike.buffers_mut();
        vertices.fill(Default::default());
        indices.fill(0);
        checker.paint(&unlike).unwrap();
        let whole = on_gpu(&mut checker, &list);
        assert!(on_gpu(&mut painter, &list) == whole, "step {step}, change {change}");
        assert_alike(&whole, &on_cpu(&list), (step, change));
    }
}
