use std::fs;

use eframe::egui::{Key, Modifiers, Pos2, Rect, ViewportCommand, vec2};
use marionet::{Assets, Color, Image, Order, Placing, Save, Skeleton};

use super::user::User;
use crate::Options;
use crate::model::tests::{Art, CYAN, MAGENTA, paint, paint_dressed};

/// The puppet in its setup pose, with a wide magenta `bar.png` on a slot.
fn wearing_a_bar(slot: &str) -> (Art, User) {
    let art = Art::new();
    Image::filled(160, 60, MAGENTA).save(art.file("bar.png")).unwrap();
    let mut user = User::open(&art, "puppet.json");
    user.click("Setup pose");
    user.select(slot);
    user.drop_files(&[&art.file("bar.png")]);
    (art, user)
}

fn placing(user: &User) -> Placing {
    user.app.session.selected_picture().unwrap().1.placing
}

#[track_caller]
fn assert_near(seen: Rect, expected: Rect) {
    let error = seen.min.distance(expected.min).max(seen.max.distance(expected.max));
    assert!(error < 6.0, "{seen:?} is not {expected:?}");
}

fn quarter_turn(position: Pos2, about: Pos2) -> Pos2 {
    about - (position - about).rot90()
}

#[test]
fn handles_move_scale_and_turn_a_picture_and_each_drag_is_one_step() {
    let (_art, mut user) = wearing_a_bar("weapon");
    let first = user.area_of(MAGENTA);
    assert_near(Rect::from_points(&user.handles().corners), first);

    user.drag(first.center(), first.center() + vec2(40.0, -150.0));
    let moved = user.area_of(MAGENTA);
    assert_near(moved, first.translate(vec2(40.0, -150.0)));

    let (corner, grip) = (user.handles().corners[2], user.handles().grip);
    user.drag(corner, grip.lerp(corner, 1.5));
    let scaled = user.area_of(MAGENTA);
    assert_near(scaled, moved.scale_from_center(1.5));

    let knob = user.handles().knob;
    user.drag(knob, quarter_turn(knob, grip));
    let turned = user.area_of(MAGENTA);
    assert_near(turned, Rect::from_center_size(grip, scaled.size().yx()));
    assert!((placing(&user).rotation - 90.0).abs() < 0.1, "{:?}", placing(&user));

    for expected in [scaled, moved, first] {
        user.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(user.area_of(MAGENTA), expected);
    }
    user.click("Undo");
    assert_eq!(user.area_of(MAGENTA), Rect::NOTHING);
    user.click("Redo");
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.area_of(MAGENTA), moved);
    user.press(Modifiers::COMMAND, Key::ArrowRight);
    assert!(!user.app.session.can_redo());
}

#[test]
fn shift_turns_in_steps_and_scales_one_axis_and_escape_ends_a_drag() {
    let (_art, mut user) = wearing_a_bar("hat");
    user.hold(Modifiers::SHIFT);
    let corners = user.handles().corners;
    user.drag(corners[2], corners[2] + (corners[2] - corners[1]) / 2.0);
    assert!(placing(&user).scale.abs_diff_eq([1.0, 2.0].into(), 0.01), "{:?}", placing(&user));
    let (knob, grip) = (user.handles().knob, user.handles().grip);
    user.drag(knob, knob.lerp(quarter_turn(knob, grip), 0.47));
    assert_eq!(placing(&user).rotation, 45.0);

    user.hold(Modifiers::NONE);
    let before = user.area_of(MAGENTA);
    user.button(grip, true);
    user.move_to(grip + vec2(50.0, 0.0));
    assert_ne!(user.area_of(MAGENTA), before);
    user.key(Key::Escape);
    user.button(grip + vec2(90.0, 0.0), false);
    assert_eq!(user.area_of(MAGENTA), before);
}

#[test]
fn a_click_sets_the_grip_which_lands_on_the_bone() {
    let (art, mut user) = wearing_a_bar("weapon");
    let spot = |x, y| if (130..150).contains(&x) && (5..25).contains(&y) { CYAN } else { MAGENTA };
    Image::from_fn(160, 60, spot).save(art.file("spotted.png")).unwrap();
    user.drop_files(&[&art.file("spotted.png")]);
    user.select("back-hand");
    user.click("Hide");
    user.select("weapon");
    user.click("Set grip");
    let spot = user.area_of(CYAN).center();
    user.click_at(spot);
    let bone = user.position(user.app.session.skeleton().unwrap().bone_world("weapon").unwrap().translation);
    assert!(spot.distance(bone) > 30.0 && user.area_of(CYAN).center().distance(bone) < 3.0);

    let knob = user.handles().knob;
    user.drag(knob, quarter_turn(knob, bone));
    assert!(user.area_of(CYAN).center().distance(bone) < 3.0, "it turns about the grip");
    let (before, middle) = (user.area_of(MAGENTA), user.area_of(MAGENTA).center());
    user.hold(Modifiers::ALT | Modifiers::SHIFT);
    user.click_at(middle);
    assert_near(user.area_of(MAGENTA), before);
    assert!(user.handles().grip.distance(middle) < 1.0);

    user.hold(Modifiers::NONE);
    user.key(Key::G);
    assert!(user.position(user.app.session.grip_target().unwrap()).distance(bone) < 0.1);
    let (spot, place) = (user.area_of(CYAN).center(), bone + vec2(40.0, -120.0));
    user.drag(spot, place);
    assert!(user.area_of(CYAN).center().distance(place) < 3.0 && user.handles().grip.distance(place) < 1.0);
}

#[test]
fn a_picture_on_a_mesh_starts_rigid_and_can_extend_or_keep_the_outline() {
    let (art, mut user) = wearing_a_bar("cape");
    assert!(placing(&user).rigid);
    let (corner, grip) = (user.handles().corners[0], user.handles().grip);
    user.drag(corner, grip.lerp(corner, 2.5));
    let rigid = user.area_of(MAGENTA);
    assert_near(Rect::from_points(&user.handles().corners), rigid);
    user.click("Outline");
    let cut = user.area_of(MAGENTA);
    user.click("Extend");
    let extended = user.area_of(MAGENTA);
    assert!(
        cut.width() < rigid.width() / 2.0 && cut.width() < extended.width() / 1.5,
        "{cut:?} {extended:?}"
    );

    let rig = user.app.session.skeleton().unwrap().rig();
    let cape = rig.skins().flat_map(|skin| skin.attachments()).find(|attachment| attachment.key() == "cape");
    let size = cape.unwrap().size().unwrap().as_uvec2();
    Image::filled(size.x, size.y, CYAN).save(art.file("repainted.png")).unwrap();
    user.drop_files(&[&art.file("repainted.png")]);
    assert_eq!(placing(&user), Placing::default());
}

#[test]
fn a_picture_can_be_drawn_behind_another_slot_and_is_still_picked() {
    let (_art, mut user) = wearing_a_bar("hat");
    let face = user.position(user.app.session.slot_bounds(0, "eyes").unwrap().center());
    user.drag(user.handles().grip, face + vec2(70.0, 0.0));
    let slot_at =
        |user: &User, position| user.app.session.slot_at(user.app.look.lens.point(position)).unwrap().1;
    assert_eq!(slot_at(&user, face), "hat");
    user.click("in its slot");
    user.click("behind");
    user.click("hair");
    user.click("scarf");
    assert_eq!(placing(&user).order, Some(Order::Before("scarf".into())));
    assert_ne!(slot_at(&user, face), "hat");
    let end = user.area_of(MAGENTA).right_center() - vec2(10.0, 0.0);
    user.key(Key::Escape);
    user.click_at(end);
    assert_eq!(user.app.session.slot(), Some("hat"));
}

#[test]
fn overlays_stack_and_each_has_its_own_handles() {
    let (art, mut user) = wearing_a_bar("hat");
    Image::filled(30, 90, CYAN).save(art.file("feather.png")).unwrap();
    user.click("Add overlay");
    user.drop_files(&[&art.file("feather.png")]);
    let feather = user.area_of(CYAN);
    user.drag(feather.center(), feather.center() + vec2(0.0, 60.0));
    let bar = user.area_of(MAGENTA);
    assert_near(user.area_of(CYAN), feather.translate(vec2(0.0, 60.0)));
    user.click_at(bar.center() - vec2(bar.width() / 3.0, 0.0));
    assert_near(Rect::from_points(&user.handles().corners), bar);
    user.key(Key::Delete);
    assert!(user.area_of(MAGENTA) == Rect::NOTHING && user.area_of(CYAN) != Rect::NOTHING);

    Image::filled(900, 900, Color::rgb(0, 255, 0)).save(art.file("photo.png")).unwrap();
    user.select("badge");
    user.drop_files(&[&art.file("photo.png")]);
    assert!((50.0..300.0).contains(&user.area_of(Color::rgb(0, 255, 0)).width()), "a photo gets a box");
}

#[test]
fn a_loaded_outfit_is_adjusted_within_its_items_and_saved_as_it_is_seen() {
    let art = Art::new();
    let outfit = r#"{ "version": 1, "items": [
        { "name": "helmet", "swap": [{ "slot": "hat", "picture": "patch.png", "scale": 0.5 }], "hide": ["hair"] }] }"#;
    fs::write(art.file("old.json"), outfit).unwrap();
    let mut user = User::start(&Options::default());
    user.drop_files(&[&art.file("puppet.json"), &art.file("old.json")]);
    user.click("Setup pose");
    let before = user.area_of(MAGENTA);
    user.click_at(before.center());
    user.drag(before.center(), before.center() + vec2(-80.0, 0.0));
    assert_near(user.area_of(MAGENTA), before.translate(vec2(-80.0, 0.0)));
    user.click("Mirror");
    user.select("hair");
    user.click("Hide");
    user.click("Save outfit…");
    user.enter(&art.file("outfits/new.json"));

    assert_eq!(paint_dressed(&art, "outfits/new.json"), paint(&mut user.app.session.player.scene));
    let saved = Assets::from_dir("").outfit(&art.file("outfits/new.json")).unwrap();
    let helmet = saved.items().find(|item| item.name() == "helmet").unwrap();
    let (_, swap) = helmet.swaps().next().unwrap();
    assert_eq!((swap.picture().as_str(), swap.placing().scale.x), ("../patch.png", -0.5));
}

#[test]
fn a_scenes_own_swap_follows_the_pointer_on_a_mirrored_moving_character() {
    let art = Art::new();
    let mut user = User::open(&art, "demo.scene.json");
    user.click("pirate");
    user.select("hat");
    user.key(Key::Space);
    let grip = user.handles().grip;
    user.drag(grip, grip + vec2(-60.0, 30.0));
    assert!(user.handles().grip.distance(grip + vec2(-60.0, 30.0)) < 0.5);
    let (knob, grip) = (user.handles().knob, user.handles().grip);
    user.drag(knob, quarter_turn(knob, grip));
    assert!(user.handles().knob.distance(quarter_turn(knob, grip)) < 1.0);

    user.key(Key::Space);
    user.button(user.handles().grip, true);
    let held_at = user.app.session.player.time();
    user.wait();
    assert_eq!(user.app.session.player.time(), held_at, "the animation waits for the drag");
    user.button(user.handles().grip, false);

    user.press(Modifiers::COMMAND, Key::S);
    user.enter(&art.file("pirate.json"));
    let assets = Assets::from_dir(art.file(""));
    let mut alone = Skeleton::new(assets.rig("puppet.json").unwrap());
    assets.dress(&mut alone, "pirate.json").unwrap();
    assert_eq!(alone.outfit().picture_keys(), ["props.plist#hat-pirate.png"]);
}

#[test]
fn unsaved_work_is_not_lost_without_a_word() {
    let (art, mut user) = wearing_a_bar("hat");
    user.close_window();
    assert!(user.commands.contains(&ViewportCommand::CancelClose));
    user.click("Cancel");
    user.drop_files(&[&art.file("demo.scene.json")]);
    assert_eq!(user.app.session.file(), art.file("puppet.json"));
    user.click("Save it…");
    user.enter(&art.file("kept.json"));
    assert_eq!(user.app.session.file(), art.file("demo.scene.json"));
    assert!(fs::read_to_string(art.file("kept.json")).unwrap().contains("bar.png"));

    user.select("cape");
    user.click("Hide");
    user.close_window();
    assert!(!user.commands.contains(&ViewportCommand::Close));
    user.click("Discard it");
    assert!(user.commands.contains(&ViewportCommand::Close));
}
