//! Writing into a host's memory, what is kept between frames, and what drawing may cost.

use std::sync::Arc;

use allocation_counter::measure;
use glam::{Affine2, Mat4, Vec2, Vec3};
use marionet_core::{
    AlphaMode, Color, DrawList, ErrorKind, Frame, Image, Limits, Placement, Rect, Region, Texture, Vertex,
};
use marionet_skeleton::{PhysicsMode, Rig, SharedPoses, Skeleton, VertexLayout, Written};

use super::recorded::CASES;
use super::{ARM, assert_near, drawn, frames, skeleton, unbound};

const VERTEX: VertexLayout = VertexLayout::new(24).position(0).uv(8).color(16).dark(20);

/// Memory that a host keeps for one character.
#[derive(Default)]
struct Host {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    written: Written,
}

impl Host {
    /// Returns whether the indices were written.
    fn update(&mut self, hero: &Skeleton, layout: &VertexLayout) -> bool {
        let geometry = hero.geometry().unwrap();
        self.vertices.resize(geometry.vertex_count(), Vertex::default());
        self.indices.resize(geometry.index_count(), 0);
        let memory = bytemuck::cast_slice_mut(&mut self.vertices);
        let is_new = geometry.write_vertices(memory, layout, &mut self.written).unwrap();
        if is_new {
            geometry.write_indices_u32(&mut self.indices, 0).unwrap();
        }
        is_new
    }
}

fn glowing() -> Skeleton {
    let mut hero = skeleton(ARM);
    hero.set_attachment("glow", Some("glow")).unwrap();
    hero
}

/// A trimmed frame with no padding, which is drawn with a fading rim.
fn rimmed() -> Frame {
    let region = Region::new(4.0, 4.0, 8.0, 8.0).trimmed(Vec2::splat(3.0), Vec2::splat(14.0));
    Frame::new("rimmed", Texture::from_image("page", Image::filled(16, 16, Color::WHITE)), region)
}

#[test]
fn kept_memory_equals_a_first_drawing_whatever_happens() {
    let (picture, poses) = (rimmed(), SharedPoses::new(30.0));
    for ((name, rig, _), seed) in CASES.into_iter().flat_map(|case| [(case, 1u64), (case, 2)]) {
        let (mut hero, mut host, mut state) = (skeleton(rig), Host::default(), seed);
        hero.set_physics(PhysicsMode::Off);
        hero.share_poses(Some(&poses).filter(|_| seed == 2));
        let slots: Vec<_> = hero.rig().slots().map(|slot| slot.id()).collect();
        let mut placement = Placement::from(Affine2::from_angle_translation(0.5, Vec2::new(3.0, 4.0)));
        for frame in 0..600 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let [.., alpha, slot, other, what] = state.to_le_bytes();
            let (slot, color) =
                (slots[usize::from(slot) % slots.len()], Color::rgba(other, 9, 200, alpha & 0xC0));
            match what % 48 {
                0 | 1 => _ = hero.play(["a0", "a1"][usize::from(other % 2)]).unwrap().looping(),
                2 => hero.set_default_fade(f64::from(other % 2) / 8.0),
                3 => hero.swap(slot, &picture).unwrap(),
                4 => hero.overlay(slot, &picture).unwrap(),
                5 => hero.undress(),
                6 => hero.set_slot_color(slot, color).unwrap(),
                7 => hero.set_slot_dark_color(slot, color).unwrap(),
                8 => hero.set_color(Color { a: 255, ..color }),
                9 => hero.set_attachment(slot, None).unwrap(),
                10 => hero.reset_slots(),
                11 => placement.color = Color { a: 99, ..color },
                12 => hero.dye(slot, color).unwrap(),
                _ => hero.advance(1.0 / 60.0),
            }
            host.update(&hero, &(&placement).into());
            // A clone keeps nothing, and this one skins for itself.
            let (mut first, mut by_slot, mut twin) = (DrawList::default(), DrawList::default(), hero.clone());
            twin.share_poses(None);
            twin.emit(&mut first, &placement);
            hero.emit_with(&mut by_slot, &placement, |_, _| {});
            assert_eq!(
                (&host.vertices[..], &host.indices[..]),
                (first.vertices(), first.indices()),
                "{name} {frame}"
            );
            assert_eq!(by_slot, first, "{name} {frame}");
        }
    }
}

#[test]
fn only_what_changed_is_written_again() {
    let (mut hero, mut host) = (glowing(), Host::default());
    assert!(host.update(&hero, &VERTEX));
    let (stamp, scribble) = (hero.geometry().unwrap().stamp(), Vertex { uv: [9.0; 2], ..Vertex::default() });
    let is_scribbled = |host: &Host| -> Vec<_> {
        host.vertices
            .iter()
            .step_by(4)
            .map(|vertex| [vertex.uv == scribble.uv, vertex.color == scribble.color])
            .collect()
    };
    host.vertices.fill(scribble);
    hero.bone_mut("root").unwrap().position(5.0, 0.0);
    hero.update_world();
    assert!(!host.update(&hero, &VERTEX));
    assert_eq!(host.vertices[0].position, drawn(&hero).vertices()[0].position);
    assert_eq!(is_scribbled(&host), [[true, true]; 2]);

    hero.set_slot_color("glow", Color::WHITE).unwrap();
    assert!(!host.update(&hero, &VERTEX));
    assert_eq!(is_scribbled(&host), [[true, true], [true, false]]);
    assert_eq!(hero.geometry().unwrap().stamp(), stamp);
    assert_ne!(hero.clone().geometry().unwrap().stamp(), stamp);

    hero.set_attachment("glow", None).unwrap();
    assert!(host.update(&hero, &VERTEX));
    assert_eq!(is_scribbled(&host), [[false, false]]);
    assert_eq!(measure(|| _ = host.update(&hero, &VERTEX)).count_total, 0);
}

/// Slots that can each show two regions, a mesh or a clip. Two of them are additive, and so make runs.
fn flip_books() -> Skeleton {
    let slot = |at| {
        let blend = if matches!(at, 4 | 5) { "additive" } else { "normal" };
        format!(r#"{{"name": "{at}", "bone": "root", "attachment": "s1", "blend": "{blend}"}}"#)
    };
    let attachments = |at| {
        format!(
            r#""{at}": {{"s1": {{"x": {at}, "width": 16, "height": 16}}, "s3": {{"width": 9, "height": 9}},
            "a": {{"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 9, 0, 0, 9], "hull": 3}},
            "clip": {{"type": "clipping", "end": "7", "vertexCount": 3, "vertices": [0, 0, 7, 0, 0, 7]}}}}"#
        )
    };
    let list = |each: &dyn Fn(i32) -> String| (0..8).map(each).collect::<Vec<_>>().join(",");
    skeleton(&format!(
        r#"{{"skeleton": {{"spine": "4.2"}}, "bones": [{{"name": "root"}}], "slots": [{}],
        "skins": [{{"name": "default", "attachments": {{{}}}}}]}}"#,
        list(&slot),
        list(&attachments)
    ))
}

#[test]
fn pictures_that_flip_leave_what_a_first_drawing_gives() {
    let (mut hero, mut hosts, mut state) = (flip_books(), [Host::default(), Host::default()], 1u64);
    for frame in 0..3000 {
        for _ in 0..=frame % 3 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let [.., slot, what] = state.to_le_bytes();
            let slot = (slot % 8).to_string();
            let shown = [None, Some("s1"), Some("s3"), Some("a")][usize::from(what % 4)];
            match what {
                0..4 => hero.set_attachment(&*slot, Some("clip")).unwrap(),
                4..40 => hero.set_slot_color(&*slot, Color::rgba(what, 0, 0, what % 4 * 85)).unwrap(),
                _ => hero.set_attachment(&*slot, shown).unwrap(),
            }
        }
        let twin = hero.clone();
        let first = drawn(&twin);
        assert_eq!(hero.geometry().unwrap().runs(), twin.geometry().unwrap().runs(), "{frame}");
        // The second host misses frames.
        for host in &mut hosts[..if frame % 4 == 0 { 2 } else { 1 }] {
            host.update(&hero, &VERTEX);
            assert_eq!(
                (&host.vertices[..], &host.indices[..]),
                (first.vertices(), first.indices()),
                "{frame}"
            );
        }
    }
}

#[test]
fn a_picture_that_flips_rewrites_only_itself_and_what_it_moves() {
    let (mut hero, mut host) = (flip_books(), Host::default());
    host.update(&hero, &VERTEX);
    let mut kept_quads = |slot: &str, attachment| -> Vec<usize> {
        host.vertices.fill(Vertex { uv: [9.0; 2], ..Vertex::default() });
        hero.set_attachment(slot, attachment).unwrap();
        assert!(host.update(&hero, &VERTEX));
        (0..host.vertices.len() / 4).filter(|quad| host.vertices[4 * quad].uv == [9.0; 2]).collect()
    };
    assert_eq!(kept_quads("2", Some("s3")), [0, 1, 3, 4, 5, 6, 7]);
    assert_eq!(kept_quads("3", None), [0, 1, 2]);
}

#[test]
fn any_layout_gets_the_same_numbers_and_no_other_byte_is_touched() {
    let mut hero = glowing();
    hero.swap("body", rimmed()).unwrap();
    let (list, geometry) = (drawn(&hero), hero.geometry().unwrap());
    let matrix = Mat4::from_translation(Vec3::new(1.0, 2.0, 3.0)) * Mat4::from_rotation_y(0.5);
    let layout = VertexLayout::new(31).dark(0).uv(5).depth(13).position(18).color(26).matrix(matrix);
    let mut memory = vec![0xAB; 31 * geometry.vertex_count() + 40];
    geometry.write_vertices(&mut memory[1..], &layout, &mut Written::default()).unwrap();
    for (bytes, vertex) in memory[1..].chunks(31).zip(list.vertices()) {
        let number = |at: usize| bytemuck::pod_read_unaligned::<f32>(&bytes[at..at + 4]);
        let expected = matrix.transform_point3(Vec2::from(vertex.position).extend(0.0));
        assert!(Vec3::new(number(18), number(22), number(13)).abs_diff_eq(expected, 1e-4));
        assert_eq!([number(5), number(9)], vertex.uv);
        assert_eq!([&bytes[26..30], &bytes[..4]], [vertex.color.to_array(), vertex.dark.to_array()]);
        assert_eq!([bytes[4], bytes[17], bytes[30]], [0xAB; 3]);
    }
    assert!(memory[memory.len() - 39..].iter().chain(&memory[..1]).all(|&byte| byte == 0xAB));

    let mut packed = vec![[-1.0f32; 2]; geometry.vertex_count() + 3];
    let layout = VertexLayout::new(8).position(0);
    geometry.write_vertices(bytemuck::cast_slice_mut(&mut packed), &layout, &mut Written::default()).unwrap();
    assert!(
        packed.into_iter().eq(list.vertices().iter().map(|vertex| vertex.position).chain([[-1.0; 2]; 3]))
    );
}

#[test]
fn runs_and_slots_give_their_ranges_and_bones_are_one_slice() {
    let hero = glowing();
    let geometry = hero.geometry().unwrap();
    let runs: Vec<_> = geometry.runs().iter().map(|run| (run.vertices(), run.indices())).collect();
    assert_eq!(runs, [(0..4, 0..6), (4..8, 6..12)]);
    let name = |slot| hero.rig().slot(slot).unwrap().name();
    let slots: Vec<_> =
        geometry.slots().map(|range| (name(range.slot()), range.vertices(), range.indices())).collect();
    assert_eq!(slots.len(), hero.draw_order().len());
    assert_eq!(slots[..2], [("body", 0..4, 0..6), ("weapon", 4..4, 6..6)]);
    assert!(slots.contains(&("glow", 4..8, 6..12)));
    let mut indices = [7u16; 13];
    geometry.write_indices_u16(&mut indices, 65_528).unwrap();
    assert_eq!(indices[5..], [65_528, 65_532, 65_533, 65_534, 65_534, 65_535, 65_532, 7]);
    let hand = hero.rig().bone("hand").unwrap().id();
    assert_eq!(hero.bone_worlds()[hand.index()], hero.bone_world(hand).unwrap());
}

#[test]
fn a_short_buffer_or_a_wrong_layout_is_an_error_and_writes_nothing() {
    let hero = glowing();
    let (geometry, mut memory, mut written) = (hero.geometry().unwrap(), [0; 191], Written::default());
    for (layout, cause) in [
        (VERTEX, "the character has 192 bytes of vertices, and the buffer has room for 191"),
        (VertexLayout::new(10).position(4), "the layout's position ends at byte 12, past its stride of 10"),
        (VertexLayout::new(0).color(u16::MAX), "the layout's color ends at byte 65539, past its stride of 0"),
        (VertexLayout::new(16).position(0).uv(7), "the layout's uv overlaps its position"),
        (VertexLayout::new(0), "the layout names no attribute"),
    ] {
        let error = geometry.write_vertices(&mut memory, &layout, &mut written).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::InvalidArgument, cause));
    }
    assert_eq!((memory, written), ([0; 191], Written::default()));
    let mut indices = [0; 12];
    assert!(geometry.write_indices_u16(&mut indices[1..], 0).is_err());
    assert!(geometry.write_indices_u16(&mut indices, 65_529).is_err());
    assert!(geometry.write_indices_u32(&mut [0; 12], u32::MAX - 6).is_err());
    assert_eq!(indices, [0; 12]);
}

/// A square mesh of 32 units that shows all of its picture, and whose right edge a key moves by 32.
const FLAG: &str = r#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}],
    "slots": [{"name": "flag", "bone": "root", "attachment": "flag"}],
    "skins": [{"name": "default", "attachments": {"flag": {"flag": {"type": "mesh", "path": "s2", "hull": 4,
        "uvs": [0,1, 1,1, 1,0, 0,0], "triangles": [0,1,2, 2,3,0], "vertices": [0,0, 32,0, 32,32, 0,32]}}}}],
    "animations": {"idle": {"bones": {"root": {"rotate": [{}, {"time": 1}]}}},
        "wave": {"attachments": {"default": {"flag": {"flag": {"deform": [{"offset": 2, "vertices": [32,0, 32,0]}]}}}}}}}"#;

#[test]
fn an_own_mesh_stays_inside_its_trimmed_frame() {
    let region = Region::new(20.0, 20.0, 12.0, 20.0).trimmed(Vec2::new(8.0, 4.0), Vec2::splat(32.0));
    let page = Texture::external("page", 0, 64, 64, AlphaMode::Premultiplied);
    let mut rig = unbound(FLAG);
    rig.bind(|_| Some(Frame::new("cloth", page.clone(), region.clone()))).unwrap();
    let mut hero = Skeleton::new(rig);
    for (animation, stretch) in [("idle", 1.0), ("wave", 2.0)] {
        hero.play(animation).unwrap();
        hero.advance(0.0);
        let list = drawn(&hero);
        let around = |part: fn(&Vertex) -> [f32; 2]| {
            Rect::around(list.vertices().iter().map(|v| part(v).into())).unwrap()
        };
        let (texels, extent) =
            (around(|vertex| vertex.uv.map(|uv| uv * 64.0)), around(|vertex| vertex.position));
        assert_eq!(region.page_rect().grown(-0.5).union(texels), region.page_rect().grown(-0.5));
        // A filtered edge fades out over half a texel on each side.
        assert_near(extent.min, [7.5 * stretch, 7.5]);
        assert_near(extent.max, [20.5 * stretch, 28.5]);
    }
}

#[test]
fn a_deform_that_was_left_behind_is_not_shared() {
    let mut rig = unbound(FLAG);
    rig.bind(|_| Some(frames(AlphaMode::Premultiplied).remove(0))).unwrap();
    let (mut model, poses) = (Skeleton::new(rig), SharedPoses::new(10.0));
    model.share_poses(Some(&poses));
    let right_edges = [1.0, 0.5].map(|weight| {
        let mut hero = model.clone();
        hero.play("wave").unwrap().weight(weight);
        hero.advance(0.0);
        hero.clear_tracks();
        hero.play("idle").unwrap();
        hero.advance(0.5);
        drawn(&hero).vertices()[1].position[0]
    });
    assert_eq!(right_edges, [64.0, 48.0]);
}

/// A clip shaped like a comb, over a mesh whose triangles each cross every tooth.
fn combed(teeth: usize, triangles: usize, is_clipped: bool) -> Arc<Rig> {
    let tooth = |at: usize| {
        format!("{},0,{},200,", 200.0 * at as f32 / teeth as f32, 200.0 * (at as f32 + 0.5) / teeth as f32)
    };
    let (outline, count): (String, _) = ((0..teeth).map(tooth).collect(), 2 * teeth + 3);
    let (triangles, shown) = (vec!["0,1,2"; triangles].join(","), if is_clipped { "\"c\"" } else { "null" });
    let json = format!(
        r#"{{"skeleton": {{"spine": "4.2"}}, "bones": [{{"name": "root"}}],
        "slots": [{{"name": "c", "bone": "root", "attachment": {shown}}}, {{"name": "m", "bone": "root", "attachment": "a"}}],
        "skins": [{{"name": "default", "attachments": {{
            "c": {{"c": {{"type": "clipping", "end": "m", "vertexCount": {count}, "vertices": [{outline} 200,0, 200,-5, 0,-5]}}}},
            "m": {{"a": {{"type": "mesh", "uvs": [0,0,1,0,1,1], "vertices": [0,50,200,50,200,60], "triangles": [{triangles}]}}}}}}}}]}}"#
    );
    let mut limits = Limits::default();
    limits.memory_bytes = 32 << 20;
    let mut rig = Rig::from_bytes("comb.json", json.as_bytes(), &limits).unwrap();
    rig.bind(|_| Some(frames(AlphaMode::Premultiplied).remove(0))).unwrap();
    rig.into()
}

#[test]
fn products_of_clips_meshes_and_overlays_are_refused_within_the_limit() {
    assert!(Skeleton::new(combed(10, 100, true)).geometry().unwrap().index_count() > 3000);
    let overlaid = |rig, overlays| {
        let mut hero = Skeleton::new(rig);
        (0..overlays).for_each(|_| hero.overlay("m", Image::filled(40, 20, Color::WHITE)).unwrap());
        hero
    };
    for mut hero in [
        overlaid(combed(500, 3000, true), 0),
        overlaid(combed(10, 100, true), 100),
        overlaid(combed(1, 3000, false), 900),
    ] {
        let mut list = DrawList::default();
        assert!(measure(|| hero.emit(&mut list, &Placement::default())).bytes_max < 4 << 20);
        let error = list.check().unwrap_err();
        assert_eq!(
            (error.kind(), error.file(), error.place()),
            (ErrorKind::LimitExceeded, Some("comb.json"), Some("slot \"m\""))
        );
        assert_eq!((hero.geometry().unwrap_err(), list.vertices().len()), (error, 0));

        hero.undress();
        hero.set_attachment("c", None).unwrap();
        list.clear();
        hero.emit(&mut list, &Placement::default());
        assert_eq!((list.check(), list.vertices().len()), (Ok(()), 3));
    }
}
