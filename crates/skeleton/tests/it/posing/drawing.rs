//! What reaches the draw list.

use glam::{Affine2, Vec2};
use marionet_core::{AlphaMode, Blend, BlendFactor, Color, DrawList, Placement, Rect};
use marionet_skeleton::Skeleton;

use super::{ARM, assert_near, drawn, frames, rig_with, skeleton, unbound};

fn extent(list: &DrawList) -> Rect {
    Rect::around(list.vertices().iter().map(|vertex| Vec2::from(vertex.position))).unwrap()
}

#[test]
fn tint_and_blend_follow_each_textures_alpha_mode() {
    let premultiplied = (AlphaMode::Premultiplied, BlendFactor::One, [128, 0, 0, 128], [0, 0, 128, 255]);
    let straight = (AlphaMode::Straight, BlendFactor::SrcAlpha, [255, 0, 0, 128], [0, 0, 255, 0]);
    for (alpha, source, light, dark) in [premultiplied, straight] {
        let mut hero = Skeleton::new(rig_with(ARM, alpha));
        hero.set_attachment("glow", Some("glow")).unwrap();
        let list = drawn(&hero);
        assert_eq!(list.runs()[0].state().blend, alpha.normal_blend());
        assert_eq!(list.runs()[1].state().blend, Blend::new(source, BlendFactor::One));
        assert_eq!((list.vertices()[4].color.to_array(), list.vertices()[4].dark.to_array()), (light, dark));
    }
}

#[test]
fn a_placement_moves_tints_and_tags_every_part() {
    let mut placement = Placement::from(Affine2::from_scale_angle_translation(
        Vec2::new(2.0, 3.0),
        0.0,
        Vec2::new(100.0, 0.0),
    ));
    (placement.color, placement.material) = (Color::rgba(255, 255, 0, 51), 9);
    let mut list = DrawList::default();
    skeleton(ARM).emit(&mut list, &placement);
    assert_near(extent(&list).min, [60.0, -30.0]);
    assert_eq!((list.vertices()[0].color, list.runs()[0].state().material), (Color::rgba(51, 51, 0, 51), 9));
}

#[test]
fn the_callback_runs_after_every_slot_in_draw_order_and_may_use_the_skeleton() {
    let mut hero = skeleton(ARM);
    hero.play("draw").unwrap();
    hero.advance(0.5);
    let mut seen = Vec::new();
    hero.emit_with(&mut DrawList::default(), &Placement::default(), |slot, list| {
        assert!(hero.bounds().is_some());
        seen.push((hero.rig().slot(slot).unwrap().name(), list.vertices().len()));
    });
    assert_eq!(seen, [("weapon", 4), ("body", 8), ("box", 8), ("muzzle", 8), ("glow", 8), ("cape", 8)]);
}

#[test]
fn binding_names_every_missing_region_and_keeps_the_rest() {
    let (mut rig, frames) = (unbound(ARM), frames(AlphaMode::Premultiplied));
    let error = rig.bind(|name| (name == "a").then(|| frames[0].clone())).unwrap_err();
    assert_eq!(error.to_string(), r#"test.json: the atlas lacks 3 regions: "b", "s1", "s3""#);
    assert_eq!(rig.textures().len(), 1);
    let mut hero = Skeleton::new(rig);
    hero.set_attachment("glow", Some("glow")).unwrap();
    assert_eq!(drawn(&hero).vertices().len(), 4);
}

/// Two 40 by 20 pictures behind an L-shaped clip that ends at the first.
fn clipped(version: &str, flags: &str) -> Skeleton {
    let picture = r#"{"p": {"path": "a", "width": 40, "height": 20}}"#;
    skeleton(&format!(
        r#"{{"skeleton": {{"spine": "{version}"}}, "bones": [{{"name": "root"}}],
        "slots": [{{"name": "clip", "bone": "root", "attachment": "c"}},
            {{"name": "in", "bone": "root", "attachment": "p"}}, {{"name": "out", "bone": "root", "attachment": "p"}}],
        "skins": [{{"name": "default", "attachments": {{"in": {picture}, "out": {picture}, "clip": {{"c": {{
            "type": "clipping", "end": "in", {flags} "vertexCount": 6, "vertices": [0,0, 8,0, 8,4, 4,4, 4,8, 0,8]}}}}}}}}]}}"#
    ))
}

#[test]
fn a_clip_keeps_its_polygon_its_hull_or_the_outside() {
    for (version, flags, kept) in
        [("4.2", "", 48.0), ("4.3", r#""convex": true,"#, 56.0), ("4.3", r#""inverse": true,"#, 744.0)]
    {
        let list = drawn(&clipped(version, flags));
        let corners: Vec<Vec2> =
            list.indices().iter().map(|&at| list.vertices()[at as usize].position.into()).collect();
        let area: f32 = corners
            .chunks(3)
            .map(|corners| (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]).abs() / 2.0)
            .sum();
        assert!((area - 800.0 - kept).abs() < 0.01, "{flags}: {area}");
        for vertex in list.vertices() {
            let [x, y] = vertex.position;
            assert_near(Vec2::from(vertex.uv) * 128.0, [22.0 + x, 12.0 - y]);
        }
    }
}
