//! What a game reads and changes.

use glam::Vec2;
use marionet_core::{Color, ErrorKind, Rect};
use marionet_skeleton::{AttachmentType, ConstraintType, Skeleton};

use super::{ARM, assert_near, origin, skeleton, unbound};

#[test]
fn a_rig_is_listed_and_posed_without_an_atlas() {
    let hero = Skeleton::new(unbound(ARM));
    let rig = hero.rig();
    let durations: Vec<_> =
        rig.animations().map(|animation| (animation.name(), animation.duration())).collect();
    assert_eq!(durations, [("walk", 1.0), ("rise", 2.0), ("draw", 1.0)]);
    let lower = rig.bone("lower").unwrap();
    assert_eq!((rig.bone(lower.parent().unwrap()).unwrap().name(), lower.length()), ("upper", 40.0));
    let shirt = rig.skin("hero").unwrap().attachments().next().unwrap();
    assert_eq!((shirt.key(), shirt.name(), shirt.kind()), ("shirt", "armour", AttachmentType::Region));
    assert_eq!(
        rig.constraints().map(|constraint| constraint.kind()).collect::<Vec<_>>(),
        [ConstraintType::Ik]
    );
    let bounds = hero.bounds().unwrap();
    assert_near(bounds.min, [-20.0, -10.0]);
    assert_near(bounds.max, [20.0, 10.0]);
}

#[test]
fn a_new_skeleton_is_posed_through_its_constraints() {
    let hero = skeleton(ARM);
    assert_near(origin(&hero, "hand"), [50.0, 0.0]);
    assert_near(origin(&hero, "lower"), [18.0, -24.0]);
}

#[test]
fn a_pin_holds_against_keys_and_a_moving_parent() {
    let mut hero = skeleton(ARM);
    hero.play("walk").unwrap();
    hero.track(1).play("draw").unwrap();
    hero.pin_bone("target", Vec2::new(40.0, -30.0)).unwrap();
    hero.advance(0.25);
    assert_near(origin(&hero, "hand"), [40.0, -30.0]);
    hero.unpin_bone("target").unwrap();
    hero.advance(0.0);
    assert_near(origin(&hero, "hand"), [25.0, 50.0]);
}

#[test]
fn a_bone_moved_between_the_halves_of_a_frame_overrides_its_keys() {
    let mut hero = skeleton(ARM);
    hero.play("draw").unwrap();
    hero.animate(0.5);
    hero.bone_mut("target").unwrap().move_to(Vec2::new(-30.0, 40.0));
    hero.update_world();
    assert_near(origin(&hero, "hand"), [-30.0, 40.0]);
    hero.advance(0.0);
    assert_near(origin(&hero, "hand"), [0.0, 50.0]);
}

#[test]
fn a_constraint_is_switched_off_until_the_setup_pose() {
    let mut hero = skeleton(ARM);
    hero.set_constraint_mix("reach", 0.0).unwrap();
    hero.bone_mut("upper").unwrap().rotation(90.0);
    hero.advance(0.0);
    assert_near(origin(&hero, "hand"), [0.0, 70.0]);
    hero.reset_pose();
    assert_near(origin(&hero, "hand"), [50.0, 0.0]);
}

#[test]
fn skins_combine_and_bring_their_bones() {
    let mut hero = skeleton(ARM);
    assert!(!hero.is_bone_active("cape"));
    hero.set_skins(["hero", "tall"]).unwrap();
    assert_near(hero.slot_bounds("body").unwrap().unwrap().size(), [40.0, 80.0]);
    assert_near(hero.slot_bounds("cape").unwrap().unwrap().center(), [0.0, 100.0]);
    assert!(hero.set_skins(["tall", "villain"]).is_err());
    assert_eq!(hero.skins().collect::<Vec<_>>(), ["hero", "tall"]);
    hero.set_skins([""; 0]).unwrap();
    assert_eq!(hero.slot_bounds("cape").unwrap(), None::<Rect>);
}

#[test]
fn slots_keep_what_the_game_sets() {
    let mut hero = skeleton(ARM);
    hero.set_attachment("weapon", Some("sword")).unwrap();
    hero.set_slot_color("body", Color::rgb(10, 20, 30)).unwrap();
    hero.play("walk").unwrap();
    hero.advance(0.3);
    hero.set_skins_keeping_slots(["hero"]).unwrap();
    assert_eq!(hero.attachment("weapon").unwrap(), Some("sword"));
    assert_eq!(hero.slot_color("body").unwrap(), Color::rgb(10, 20, 30));
    hero.reset_slots();
    assert_eq!((hero.attachment("weapon").unwrap(), hero.slot_color("body").unwrap()), (None, Color::WHITE));
}

#[test]
fn wrong_names_suggest_right_ones() {
    let mut hero = skeleton(ARM);
    let error = hero.set_attachment("wepon", None).unwrap_err();
    assert_eq!(error.to_string(), "test.json: there is no slot \"wepon\"\n help: did you mean \"weapon\"?");
    assert_eq!(hero.play("wlak").unwrap_err().kind(), ErrorKind::UnknownName);
    assert!(
        hero.set_attachment("cape", Some("cape")).unwrap_err().to_string().contains("no skin that is worn")
    );
    let foreign = hero.rig().bone("cape").unwrap().id();
    let tiny = skeleton(r#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}]}"#);
    assert_eq!(tiny.bone_world(foreign).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn boxes_pictures_and_points_follow_the_pose() {
    let mut hero = skeleton(ARM);
    let [body, hit_box] = ["body", "box"].map(|slot| Some(hero.rig().slot(slot).unwrap().id()));
    hero.play("walk").unwrap();
    hero.advance(0.5);
    assert_eq!([hero.hit_box(Vec2::new(55.0, 5.0)), hero.hit_box(Vec2::new(5.0, 5.0))], [hit_box, None]);
    assert_eq!(hero.hit_box_along(Vec2::new(0.0, 5.0), Vec2::new(99.0, 5.0)), hit_box);
    assert_eq!(hero.hit_box_along(Vec2::new(0.0, 11.0), Vec2::new(99.0, 11.0)), None);
    assert_eq!(
        [hero.hit_picture(Vec2::new(35.0, 2.0)), hero.hit_picture(Vec2::new(25.0, 2.0))],
        [body, None]
    );
    assert_near(hero.polygon("box").unwrap()[2], [60.0, 10.0]);
    let (place, degrees) = hero.point("muzzle").unwrap().unwrap();
    assert_near(place, [104.0, 3.0]);
    assert!((degrees - 126.87).abs() < 0.01, "{degrees}");
}
