//! Swaps, overlays, dyes and hidden slots, made directly.

use marionet_core::{AlphaMode, Blend, ErrorKind, TextureData};
use marionet_skeleton::{Fit, SharedPoses, Swap};

use super::*;

fn stretched(color: Color) -> Swap {
    Swap::new(solid(color)).fit(Fit::Stretch)
}

#[test]
fn a_swap_changes_one_character_only() {
    let plain = doll();
    let before = paint(&plain);
    let mut dressed = Skeleton::new(plain.rig().clone());
    dressed.swap("body", solid(YELLOW)).unwrap();
    let mut twin = dressed.clone();
    twin.swap("body", solid(CYAN)).unwrap();
    assert_eq!([&dressed, &twin].map(|one| color_at(one, ON_BODY)), [YELLOW, CYAN]);
    assert_eq!(paint(&plain), before);
    assert_eq!(paint(&Skeleton::new(plain.rig().clone())), before);
}

#[test]
fn a_swap_survives_keys_crossfades_skins_and_the_setup_pose() {
    let mut hero = doll();
    hero.swap("eyes", stretched(YELLOW)).unwrap();
    hero.swap("cape", solid(CYAN)).unwrap();
    let steps: [&dyn Fn(&mut Skeleton); 6] = [
        &|hero| hero.play("blink").map(drop).unwrap(),
        &|hero| hero.advance(0.5),
        &|hero| hero.play("fight").map(|entry| entry.fade(1.0)).map(drop).unwrap(),
        &|hero| hero.set_skin("red").unwrap(),
        &|hero| hero.clear_tracks(),
        &|hero| hero.reset_pose(),
    ];
    for step in steps {
        step(&mut hero);
        hero.advance(0.05);
        assert_eq!([ON_EYES, ON_CAPE].map(|point| color_at(&hero, point)), [YELLOW, CYAN]);
    }
}

#[test]
fn undoing_restores_the_exact_pixels() {
    let (plain, mut hero) = (doll(), doll());
    let dress = |hero: &mut Skeleton| {
        hero.swap("cape", solid(CYAN)).unwrap();
        hero.swap("eyes", stretched(YELLOW).attachment("shut")).unwrap();
        hero.overlay("hat", solid(MAGENTA)).unwrap();
        hero.dye("body", CYAN).unwrap();
        hero.hide("spark").unwrap();
        assert_ne!(paint(hero), paint(&plain));
    };
    dress(&mut hero);
    hero.unswap("cape").unwrap();
    hero.unswap_attachment("eyes", "shut").unwrap();
    hero.remove_overlays("hat").unwrap();
    hero.undye("body").unwrap();
    hero.unhide("spark").unwrap();
    assert_look_alike(&hero, &plain, 0, 0);
    dress(&mut hero);
    hero.undress();
    assert_look_alike(&hero, &plain, 0, 0);
}

#[test]
fn an_empty_slot_stays_empty_until_it_shows_something() {
    let mut hero = doll();
    hero.swap("weapon", solid(YELLOW)).unwrap();
    assert_eq!(paint(&hero), paint(&doll()));
    assert_eq!(color_at(&moments(&hero)[1], ON_WEAPON), YELLOW);
}

#[test]
fn one_attachment_can_be_swapped_and_later_swaps_win() {
    let mut hero = doll();
    let eyes = |hero: &Skeleton| [hero, &moments(hero)[0]].map(|hero| color_at(hero, ON_EYES));
    let [open, _] = eyes(&hero);
    hero.swap("eyes", stretched(YELLOW).attachment("shut")).unwrap();
    assert_eq!(eyes(&hero), [open, YELLOW]);
    hero.swap("eyes", stretched(CYAN)).unwrap();
    assert_eq!(eyes(&hero), [CYAN, CYAN]);
    hero.swap("eyes", stretched(MAGENTA).attachment("open")).unwrap();
    assert_eq!(eyes(&hero), [MAGENTA, CYAN]);
}

#[test]
fn each_fit_sizes_a_region_about_its_centre() {
    let mut hero = doll();
    let tall = || Swap::new(pattern(6, 12));
    let cases = [
        (tall(), Rect::new(-5.0, 0.0, 10.0, 20.0)),
        (tall().fit(Fit::Stretch), Rect::new(-20.0, 0.0, 40.0, 20.0)),
        (tall().fit(Fit::Natural), Rect::new(-3.0, 4.0, 6.0, 12.0)),
        (tall().fit(Fit::Cover), Rect::new(-20.0, 0.0, 40.0, 20.0)),
        (tall().offset(7.0, -2.0).scale(2.0, 0.5), Rect::new(-3.0, 3.0, 20.0, 10.0)),
        (tall().rotation(90.0), Rect::new(-10.0, 5.0, 20.0, 10.0)),
    ];
    for (swap, expected) in cases {
        hero.swap("body", swap).unwrap();
        assert_bounds(&hero, "body", expected);
    }
    // Turned clockwise, the picture's green top is on the right.
    assert!(color_at(&hero, [9.0, 6.0]).g > color_at(&hero, [-9.0, 6.0]).g + 100);
    hero.swap("body", tall().fit(Fit::Cover)).unwrap();
    let heights = list_of(&hero).vertices()[5..9].iter().map(|vertex| vertex.uv[1]).collect::<Vec<_>>();
    assert!(
        heights.iter().zip([0.625, 0.375, 0.375, 0.625]).all(|(v, expected)| (v - expected).abs() < 1e-5)
    );
}

#[test]
fn stretching_each_own_picture_over_itself_changes_nothing() {
    let picture = Frame::from(pattern(13, 7));
    let mut rig = rig_of(DOLL);
    rig.bind(|_| Some(picture.clone())).unwrap();
    let (mut hero, mut expected) = (doll(), Skeleton::new(rig));
    for slot in ["cape", "body", "eyes", "weapon", "spark"] {
        hero.swap(slot, Swap::new(&picture).fit(Fit::Stretch)).unwrap();
    }
    assert_look_alike(&hero, &expected, 1, 2);
    [&mut hero, &mut expected].into_iter().for_each(|one| one.set_skin("red").unwrap());
    assert_look_alike(&hero, &expected, 1, 2);
}

#[test]
fn the_slots_tint_clip_and_blend_apply_to_a_straight_picture() {
    let mut hero = Skeleton::new(rig_of(
        &DOLL.replace(r#""attachment": "spark""#, r#""attachment": "spark", "blend": "additive""#),
    ));
    let glass = Image::filled(4, 4, Color::rgba(255, 255, 0, 128));
    hero.swap("spark", Texture::new("straight", TextureData::new(glass, AlphaMode::Straight))).unwrap();
    hero.swap("body", solid(YELLOW)).unwrap();
    let [blinking, unclipped, clipped] = &moments(&hero)[..] else { unreachable!() };
    assert_eq!(color_at(blinking, ON_BODY), Color::rgb(255, 128, 0));
    assert_eq!(
        list_of(unclipped).runs().last().unwrap().state().blend,
        Blend::new(marionet_core::BlendFactor::One, marionet_core::BlendFactor::One)
    );
    let glow =
        [unclipped, clipped].map(|moment| [ON_SPARK, [48.0, -32.0]].map(|point| color_at(moment, point).r));
    assert_eq!(glow, [[128, 128], [128, 0]]);
}

#[test]
fn shared_poses_show_each_characters_own_swap_at_once() {
    let (poses, mut first) = (SharedPoses::new(30.0), doll());
    first.share_poses(Some(&poses));
    first.play("fight").unwrap().looping();
    let mut second = first.clone();
    [&mut first, &mut second].into_iter().for_each(|one| one.advance(0.2));
    first.swap("weapon", solid(YELLOW)).unwrap();
    second.swap("weapon", solid(CYAN)).unwrap();
    assert_eq!(poses.pose_count(), 1);
    assert_eq!([&first, &second].map(|one| color_at(one, ON_WEAPON)), [YELLOW, CYAN]);
}

#[test]
fn a_wrong_name_lists_the_nearest_and_changes_nothing() {
    let mut hero = doll();
    hero.swap("eyes", stretched(YELLOW)).unwrap();
    let before = paint(&hero);
    let error = hero.swap("wepon", solid(CYAN)).unwrap_err();
    assert_eq!(error.to_string(), "doll.json: there is no slot \"wepon\"\n help: did you mean \"weapon\"?");
    let error = hero.swap("eyes", stretched(CYAN).attachment("wink")).unwrap_err();
    assert_eq!(
        (error.kind(), error.help()),
        (ErrorKind::UnknownName, Some("choose from \"open\", \"shut\""))
    );
    let error = hero.swap("eyes", stretched(CYAN).rotation(f32::NAN)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    assert_eq!(paint(&hero), before);
}

#[test]
fn an_overlay_goes_on_an_empty_slot_a_region_or_a_mesh() {
    let (plain, mut hero) = (doll(), doll());
    hero.overlay("hat", solid(YELLOW)).unwrap();
    assert_bounds(&hero, "hat", Rect::new(-10.0, 30.0, 20.0, 10.0));
    hero.overlay("body", Swap::new(solid(CYAN)).scale(0.2, 0.2).offset(15.0, -6.0)).unwrap();
    hero.overlay("cape", Swap::new(solid(MAGENTA)).scale(3.0, 0.5)).unwrap();
    assert_eq!([ON_HAT, ON_BODY, ON_CAPE].map(|point| color_at(&hero, point)), [YELLOW, CYAN, MAGENTA]);
    for beside in [[-15.0, 4.0], [-35.0, -12.0]] {
        assert_eq!(color_at(&hero, beside), color_at(&plain, beside));
    }
    // The stripe is three times as wide as the cape, but ends at its outline however that bends.
    for (hero, plain) in moments(&hero).iter().zip(&moments(&plain)) {
        assert_bounds(hero, "cape", plain.slot_bounds("cape").unwrap().unwrap());
    }
}

#[test]
fn an_overlay_goes_when_an_animation_hides_its_slot() {
    let mut hero = doll();
    hero.overlay("eyes", solid(YELLOW)).unwrap();
    hero.overlay("weapon", Swap::new(solid(CYAN)).attachment("sword")).unwrap();
    assert_eq!([ON_EYES, ON_WEAPON].map(|point| color_at(&hero, point)), [YELLOW, Color::TRANSPARENT]);
    assert_eq!(color_at(&moments(&hero)[1], ON_WEAPON), CYAN);
    hero.play("blink").unwrap();
    hero.advance(0.8);
    assert_eq!(hero.slot_bounds("eyes").unwrap(), None);
}

#[test]
fn a_dye_multiplies_the_animated_colour() {
    let mut hero = doll();
    hero.swap("body", solid(Color::WHITE)).unwrap();
    hero.dye("body", Color::rgb(100, 255, 0)).unwrap();
    assert_eq!(color_at(&moments(&hero)[0], ON_BODY), Color::rgb(100, 128, 0));
}

#[test]
fn degenerate_pictures_draw_nothing() {
    let (mut hero, mut hidden) = (doll(), doll());
    let empty = Frame::new("empty", solid(CYAN).texture().clone(), Region::default());
    for picture in [Swap::new(empty), Swap::new(solid(CYAN)).fit(Fit::Cover).scale(0.0, 1.0)] {
        for slot in ["body", "cape"] {
            hero.swap(slot, picture.clone()).unwrap();
            hidden.hide(slot).unwrap();
        }
        assert_eq!(paint(&hero), paint(&hidden));
    }
}
