//! Rigid and extended pictures, pivots, boxes, the draw order, and what an editor's handles do.
//!
//! In the archer's setup pose, the gun is the lower left half of the box from (10, 0) to (50, 20), and weighs most
//! on the hand, which is at (20, 0). The skirt fills the box from (-40, -20) to (-20, 0), with its hem on the bone
//! "tip". The flag is a mirrored mesh with no weights. Each has a picture of 20 by 20 pixels.

use glam::Affine2;
use marionet_core::ErrorKind;
use marionet_scene::{BakeOptions, Baked, SpineBake};
use marionet_skeleton::{Adjustment, Fit, Item, Outfit, Pivot, Swap};

use super::*;

fn yellow(width: u32, height: u32) -> Swap {
    Swap::new(Image::filled(width, height, YELLOW))
}

fn wearing(slot: &str, swap: Swap) -> Skeleton {
    let mut hero = archer();
    hero.swap(slot, swap).unwrap();
    hero
}

fn any_picture(_: &str) -> marionet_core::Result<Frame> {
    Ok(pattern(20, 20).into())
}

#[test]
fn a_rigid_picture_is_whole_and_follows_the_heaviest_bone_or_a_named_one() {
    let outside_the_outline = [45.0, 15.0];
    assert_eq!(color_at(&wearing("gun", yellow(8, 4)), outside_the_outline), Color::TRANSPARENT);
    let hero = wearing("gun", yellow(8, 4).rigid());
    assert_eq!(color_at(&hero, outside_the_outline), YELLOW);
    assert_bounds(&hero, "gun", Rect::new(10.0, 0.0, 40.0, 20.0));
    assert_bounds(&playing(&hero, "aim"), "gun", Rect::new(20.0, -30.0, 20.0, 40.0));
    assert_eq!(color_at(&playing(&hero, "aim"), [38.0, -28.0]), YELLOW);
    let on_tip = wearing("gun", yellow(8, 4).rigid().bone("tip"));
    assert_bounds(&playing(&on_tip, "aim"), "gun", Rect::new(20.0, 0.0, 40.0, 20.0));
    // A region can follow another bone too.
    assert_bounds(
        &playing(&wearing("fingers", yellow(8, 8).bone("tip")), "aim"),
        "fingers",
        Rect::new(26.0, 0.0, 8.0, 8.0),
    );
}

#[test]
fn a_rigid_picture_is_fitted_as_on_a_region() {
    let cases = [
        (yellow(6, 12), Rect::new(25.0, 0.0, 10.0, 20.0)),
        (yellow(6, 12).fit(Fit::Natural), Rect::new(27.0, 4.0, 6.0, 12.0)),
        (yellow(6, 12).fit(Fit::Cover), Rect::new(10.0, 0.0, 40.0, 20.0)),
        (yellow(6, 12).offset(3.0, -1.0).rotation(90.0).scale(1.0, 2.0), Rect::new(13.0, 4.0, 40.0, 10.0)),
    ];
    for (swap, expected) in cases {
        assert_bounds(&wearing("gun", swap.rigid()), "gun", expected);
    }
}

#[test]
fn a_picture_of_the_old_size_looks_the_same_rigid_or_extended() {
    for slot in ["skirt", "flag"] {
        let swap = Swap::new(pattern(20, 20));
        let plain = wearing(slot, swap.clone());
        assert_eq!(strays(&paint(&wearing(slot, swap.clone().rigid())), &paint(&plain), 1), 0, "{slot}");
        for animation in ["aim", "gust"] {
            let pictures =
                [&plain, &wearing(slot, swap.clone().extend())].map(|one| paint(&playing(one, animation)));
            assert_eq!(strays(&pictures[0], &pictures[1], 1), 0, "{slot} {animation}");
        }
    }
}

#[test]
fn an_extended_mesh_carries_weights_and_deform_outwards() {
    let hero = wearing("skirt", yellow(20, 40).extend().fit(Fit::Natural).offset(0.0, -10.0));
    assert_bounds(&hero, "skirt", Rect::new(-40.0, -40.0, 20.0, 40.0));
    // The new hem goes with the old one, and the waist stays.
    let aiming = playing(&hero, "aim");
    assert_bounds(&aiming, "skirt", Rect::new(-40.0, -40.0, 30.0, 40.0));
    assert_eq!([-31.0, -29.0, -11.0].map(|x| color_at(&aiming, [x, -39.0]) == YELLOW), [false, true, true]);
    assert_bounds(&playing(&hero, "gust"), "skirt", Rect::new(-40.0, -46.0, 20.0, 46.0));

    let hero = wearing("flag", yellow(30, 30).extend().fit(Fit::Natural));
    assert_bounds(&hero, "flag", Rect::new(5.0, 25.0, 30.0, 30.0));
    assert_bounds(&playing(&hero, "gust"), "flag", Rect::new(5.0, 30.0, 30.0, 30.0));
}

#[test]
fn an_extended_picture_has_no_gaps_or_overlaps() {
    let glass = Swap::new(Image::filled(30, 30, Color::rgba(255, 255, 0, 128))).fit(Fit::Natural);
    let [mut extended, mut rigid] =
        [glass.clone().extend(), glass.rigid().scale(2.0, 1.0)].map(|swap| wearing("gun", swap));
    assert_eq!(strays(&paint(&extended), &paint(&rigid), 1), 0);
    // The same through an overlay, which would otherwise end at the outline.
    extended.overlay("skirt", yellow(30, 2).fit(Fit::Natural).extend()).unwrap();
    rigid.overlay("skirt", yellow(30, 2).fit(Fit::Natural).rigid()).unwrap();
    assert_eq!(color_at(&extended, [-44.0, -10.0]), YELLOW);
    assert_eq!(strays(&paint(&extended), &paint(&rigid), 1), 0);
}

#[test]
fn a_pivot_lands_on_the_bone_and_the_picture_turns_about_it() {
    let sabre = || yellow(30, 4).fit(Fit::Natural).pivot(5.0, 1.0);
    assert_bounds(&wearing("gun", sabre().rigid()), "gun", Rect::new(15.0, -3.0, 30.0, 4.0));
    assert_bounds(
        &wearing("gun", sabre().rigid().rotation(90.0).offset(2.0, 7.0)),
        "gun",
        Rect::new(19.0, -18.0, 4.0, 30.0),
    );
    assert_bounds(&wearing("fingers", sabre()), "fingers", Rect::new(19.0, -5.0, 4.0, 30.0));
    assert_bounds(
        &wearing("skirt", sabre().extend().bone("tip")),
        "skirt",
        Rect::new(-35.0, -23.0, 30.0, 4.0),
    );

    let mut region = Region::new(0.0, 0.0, 20.0, 10.0);
    region.anchor = Some(Vec2::new(0.25, 0.1));
    let mut hero = archer();
    hero.overlay("pin", Swap::new(Frame::new("", solid(CYAN).texture().clone(), region)).pivot_at_anchor())
        .unwrap();
    assert_bounds(&hero, "pin", Rect::new(-35.0, -21.0, 20.0, 10.0));
}

#[test]
fn placement_moves_a_picture_on_a_mesh_under_every_fit() {
    for fit in [Fit::Contain, Fit::Stretch, Fit::Natural, Fit::Cover] {
        let hero = wearing("skirt", yellow(8, 8).fit(fit).scale(0.5, 0.2).rotation(90.0).offset(3.0, 7.0));
        assert_bounds(&hero, "skirt", Rect::new(-29.0, -8.0, 4.0, 8.0));
    }
}

#[test]
fn an_overlay_on_an_empty_slot_fits_its_box() {
    for (fit, expected) in [
        (Fit::Contain, Rect::new(-35.0, -22.5, 10.0, 5.0)),
        (Fit::Cover, Rect::new(-35.0, -28.0, 10.0, 16.0)),
    ] {
        let mut hero = archer();
        hero.overlay("pin", yellow(400, 200).fit(fit).box_size(10.0, 16.0)).unwrap();
        assert_bounds(&hero, "pin", expected);
    }
}

#[test]
fn a_picture_is_drawn_beside_another_slot_wherever_that_goes() {
    let on_fingers = [21.0, 3.0];
    let fingers = color_at(&archer(), on_fingers);
    let mut hero = wearing("gun", yellow(8, 4).rigid().after("fingers"));
    assert_eq!(color_at(&hero, on_fingers), YELLOW);
    assert_eq!(hero.hit_picture(on_fingers.into()), Some(hero.rig().slot("gun").unwrap().id()));
    let vertices = |hero: &Skeleton| {
        hero.geometry().unwrap().slots().map(|slot| slot.vertices().len()).collect::<Vec<_>>()
    };
    assert_eq!(vertices(&hero), [4, 0, 8, 4, 0]);
    // The fingers go to the back, and take it with them. It keeps its own slot's colour.
    assert_eq!(vertices(&playing(&hero, "aim")), [8, 4, 0, 4, 0]);
    hero.set_slot_color("gun", Color::rgb(0, 255, 255)).unwrap();
    assert_eq!(color_at(&hero, on_fingers), Color::rgb(0, 255, 0));
    hero.unswap("gun").unwrap();
    assert_eq!(vertices(&hero), [4, 3, 4, 4, 0]);

    hero.overlay("fingers", yellow(20, 20).fit(Fit::Natural).before("fingers")).unwrap();
    assert_eq!([on_fingers, [28.0, -3.0]].map(|point| color_at(&hero, point)), [fingers, YELLOW]);
}

#[test]
fn a_picture_takes_the_clip_of_the_place_where_it_is_drawn() {
    let (inside, outside) = ([35.0, -45.0], [55.0, -25.0]);
    for (order, expected) in
        [(yellow(200, 200).before("mask"), true), (yellow(200, 200).after("spark"), false)]
    {
        let mut hero = doll();
        hero.hide("spark").unwrap();
        hero.overlay("hat", order).unwrap();
        let clipped = &moments(&hero)[2];
        assert_eq!([inside, outside].map(|point| color_at(clipped, point) == YELLOW), [true, expected]);
    }
}

#[test]
fn handles_move_turn_scale_and_grip_in_skeleton_space() {
    let sabre = || Swap::named("sabre").rotation(10.0).scale(0.9, 0.7);
    let cases = [
        ("gun", sabre().rigid()),
        ("flag", sabre().extend()),
        ("flag", sabre().rigid()),
        ("flag", sabre()),
        ("fingers", sabre().pivot(1.0, 2.0)),
    ];
    for (slot, swap) in cases {
        let mut hero = playing(&archer(), "aim");
        hero.put_on(Item::new("sabre").swap(slot, swap), &any_picture).unwrap();
        let worn = |hero: &Skeleton| hero.worn_pictures(slot).unwrap().remove(0);
        let start = worn(&hero).to_skeleton.unwrap();
        let grip = start.transform_point2(Vec2::new(4.0, 15.0));
        let about = |point: Vec2, change| {
            Affine2::from_translation(point) * change * Affine2::from_translation(-point)
        };
        let turned = about(grip, Affine2::from_angle(-30f32.to_radians())) * start;
        let scaled = turned * about(Vec2::new(4.0, 15.0), Affine2::from_scale(Vec2::new(2.0, 0.5)));
        let steps = [
            (Adjustment::Grip(grip), start),
            (Adjustment::Turn(30.0), turned),
            (Adjustment::Scale(Vec2::new(2.0, 0.5)), scaled),
            (
                Adjustment::Move(Vec2::new(3.0, -4.0)),
                Affine2::from_translation(Vec2::new(3.0, -4.0)) * scaled,
            ),
        ];
        for (step, expected) in steps {
            hero.adjust_picture(slot, 0, step).unwrap();
            assert!(worn(&hero).to_skeleton.unwrap().abs_diff_eq(expected, 1e-3), "{slot} {step:?}");
        }
        assert!(worn(&hero).grip.abs_diff_eq(Vec2::new(4.0, 15.0), 1e-3));
        if !worn(&hero).bends {
            assert_bounds(&hero, slot, Rect::new(0.0, 0.0, 20.0, 20.0).transformed(&steps[3].1));
        }
        let mut twin = playing(&archer(), "aim");
        twin.wear(&Outfit::from_json(&hero.outfit().to_json()).unwrap(), &any_picture).unwrap();
        assert_eq!(paint(&twin), paint(&hero));
    }
}

#[test]
fn worn_pictures_are_listed_placed_and_removed_in_their_items() {
    let mut hero = archer();
    let item = Item::new("set").swap("gun", "a").swap("skirt", "b").overlay("gun", "c").hide("flag");
    hero.put_on(item, &any_picture).unwrap();
    hero.swap("gun", yellow(4, 4)).unwrap();
    let listed = hero.worn_pictures("gun").unwrap();
    let facts: Vec<_> =
        listed.iter().map(|one| (one.key.as_deref(), one.is_overlay, one.to_skeleton.is_some())).collect();
    assert_eq!(facts, [(Some("a"), false, false), (Some("c"), true, true), (None, false, true)]);
    assert!(
        hero.adjust_picture("gun", 0, Adjustment::Turn(1.0)).unwrap_err().to_string().contains("not shown")
    );
    assert!(hero.remove_picture("gun", 3).unwrap_err().to_string().contains("no picture 3"));

    let mut placing = listed[1].placing.clone();
    (placing.pivot, placing.bone) = (Some(Pivot::Anchor), Some("hnad".into()));
    assert_eq!(hero.place_picture("gun", 1, placing.clone()).unwrap_err().kind(), ErrorKind::UnknownName);
    placing.bone = None;
    hero.place_picture("gun", 1, placing).unwrap();
    hero.remove_picture("gun", 0).unwrap();
    let expected =
        Item::new("set").swap("skirt", "b").overlay("gun", Swap::named("c").pivot_at_anchor()).hide("flag");
    assert_eq!(hero.outfit(), Outfit::new().with(expected));
    assert_eq!(["gun", "pin"].map(|slot| hero.can_swap(slot).unwrap()), [true, false]);
}

#[test]
fn a_version_1_file_keeps_its_look_on_a_mesh_until_it_says_otherwise() {
    let read = |version: u32, more: &str| {
        let swap = format!(r#"{{"slot": "skirt", "picture": "a", "offset": [5, 0]{more}}}"#);
        let text = format!(r#"{{"version": {version}, "items": [{{"name": "old", "swap": [{swap}]}}]}}"#);
        Outfit::from_json(&text).unwrap()
    };
    let left_edge = |outfit: &Outfit| {
        let mut hero = archer();
        hero.wear(outfit, &any_picture).unwrap();
        assert_eq!(&Outfit::from_json(&outfit.to_json()).unwrap(), outfit);
        (hero.slot_bounds("skirt").unwrap().unwrap().min.x.round(), hero.dress_warnings().len())
    };
    assert_eq!(left_edge(&read(1, "")), (-40.0, 1));
    assert!(read(1, "").to_json().contains(r#""version": 1"#));
    assert_eq!(
        left_edge(&read(1, "").with(Item::new("new").swap("gun", Swap::named("a").rigid()))),
        (-40.0, 1)
    );
    for outfit in [read(2, ""), read(1, r#", "place_meshes": true"#), read(1, r#", "extend": true"#)] {
        assert_eq!(left_edge(&outfit), (-35.0, 0));
    }
    // A drag starts from what is shown.
    let mut hero = archer();
    hero.wear(&read(1, ""), &any_picture).unwrap();
    hero.adjust_picture("skirt", 0, Adjustment::Move(Vec2::new(2.0, 0.0))).unwrap();
    assert_eq!(left_edge(&hero.outfit()), (-38.0, 0));
}

#[test]
fn settings_that_can_do_nothing_are_named() {
    let any = || yellow(4, 4);
    let cases = [
        ("pin", false, any(), "never shows a picture"),
        ("fingers", false, any().rigid(), "`rigid` changes nothing"),
        ("fingers", false, any().extend(), "`extend` changes nothing"),
        ("gun", false, any().fit(Fit::Natural), "`natural` needs `rigid` or `extend`"),
        ("gun", false, any().bone("tip"), "`bone` needs `rigid` or `pivot`"),
        ("gun", true, any().box_size(1.0, 1.0), "`box` changes nothing"),
        ("pin", true, any().fit(Fit::Cover), "`fit` needs a `box`"),
        ("pin", true, any().pivot_at_anchor(), "no anchor"),
        ("gun", false, any().before("gun"), "its own `before`"),
        ("gun", false, any().scale(0.0, 1.0), "`scale` of 0"),
        ("gun", false, any().rigid().fit(Fit::Natural).bone("tip").after("pin"), ""),
        ("pin", true, any().fit(Fit::Cover).box_size(1.0, 1.0), ""),
    ];
    for (slot, is_overlay, swap, expected) in cases {
        let mut hero = archer();
        if is_overlay { hero.overlay(slot, swap) } else { hero.swap(slot, swap) }.unwrap();
        let warnings = hero.dress_warnings();
        assert_eq!(warnings.len(), usize::from(!expected.is_empty()), "{warnings:?}");
        assert!(warnings.concat().contains(expected), "{warnings:?}");
    }
}

#[test]
fn every_setting_is_saved_and_wrong_ones_are_refused() {
    let outfit = |keys: &str| {
        Outfit::from_json(&format!(
            r#"{{"items": [{{"name": "a", "overlay": [{{"slot": "s", "picture": "p", {keys}}}]}}]}}"#
        ))
    };
    let swap = || Swap::named("p");
    let cases = [
        (
            r#""rigid": true, "bone": "b", "pivot": [1, 2], "before": "x""#,
            swap().rigid().bone("b").pivot(1.0, 2.0).before("x"),
        ),
        (
            r#""extend": true, "pivot": "anchor", "after": "x", "box": [3, 4]"#,
            swap().extend().pivot_at_anchor().after("x").box_size(3.0, 4.0),
        ),
    ];
    for (keys, swap) in cases {
        let expected = Outfit::new().with(Item::new("a").overlay("s", swap));
        assert_eq!(
            [outfit(keys), Outfit::from_json(&expected.to_json())],
            [Ok(expected.clone()), Ok(expected)]
        );
    }
    let faults = [
        (r#""rigid": true, "extend": true"#, "cannot have both `rigid`"),
        (r#""before": "x", "after": "y""#, "cannot have both"),
        (r#""pivot": "hilt""#, "or \"anchor\""),
        (r#""box": [0, 4]"#, "above 0"),
    ];
    for (keys, expected) in faults {
        let message = outfit(keys).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("overlay[0]"), "{message}");
    }
}

#[test]
fn baking_keeps_every_placing_or_names_what_an_atlas_cannot_hold() {
    let swap = || Swap::new(pattern(12, 30));
    let cases = [
        ("gun", swap().rigid(), "has a rigid picture"),
        ("skirt", swap().extend().scale(2.0, 2.0), "extends its mesh"),
        ("fingers", swap().bone("tip"), "on another bone"),
        ("fingers", swap().before("gun"), "before or after"),
        ("fingers", swap().pivot(0.0, 0.0).rigid(), ""),
        ("skirt", swap().scale(0.5, 0.5).offset(3.0, 0.0), ""),
    ];
    for (slot, swap, expected) in cases {
        let hero = wearing(slot, swap);
        let omissions = SpineBake::new(&hero, "page", &BakeOptions::default()).unwrap().omissions().to_vec();
        assert!(
            omissions.len() == usize::from(!expected.is_empty()) && omissions.concat().contains(expected),
            "{omissions:?}"
        );
        let mut baked = hero.clone();
        Baked::new(&hero, &BakeOptions::default()).unwrap().apply_to(&mut baked);
        assert_eq!(list_of(&baked).runs().len(), 1);
        assert_eq!(
            strays(&paint(&playing(&baked, "aim")), &paint(&playing(&hero, "aim")), 2),
            0,
            "{slot} {expected}"
        );
    }
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut hero = wearing("skirt", yellow(20, 40).extend().scale(3.0, 3.0).after("flag"));
    hero.swap("gun", yellow(8, 4).rigid().pivot(0.0, 0.0)).unwrap();
    hero.play("gust").unwrap().looping();
    let mut list = DrawList::default();
    let mut frame = || {
        hero.advance(0.02);
        list.restart();
        hero.emit(&mut list, &Placement::default());
    };
    (0..3).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
}
