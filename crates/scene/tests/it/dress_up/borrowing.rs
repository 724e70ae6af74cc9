//! Attachments and skins of another rig.

use marionet_skeleton::{GroupLoan, Item, Loan, Outfit, Placing, Swap, WithLenders};

use super::*;

/// The doll with its bones in another order, all in yellow.
fn lender(json: &str) -> Rig {
    let json = json
        .replace(r#"{ "name": "root" },"#, r#"{ "name": "root" }, { "name": "spare", "parent": "root" },"#);
    let json = json
        .replace("1, 2, 25", "1, 3, 25")
        .replace("1, 2, -18", "1, 3, -18")
        .replace("0.5, 2, -3", "0.5, 3, -3");
    let (mut rig, yellow) = (rig_of(&json), solid(YELLOW));
    rig.bind(|_| Some(yellow.clone())).unwrap();
    rig
}

fn yellow_doll(slots: &[&str]) -> Skeleton {
    let mut hero = doll();
    slots.iter().for_each(|&slot| hero.swap(slot, solid(YELLOW)).unwrap());
    hero
}

#[test]
fn a_borrowed_mesh_follows_the_bones_of_the_same_names() {
    let (mut hero, lender) = (doll(), lender(DOLL));
    hero.borrow_attachment("cape", Loan::new(&lender, "cape")).unwrap();
    let mut expected = yellow_doll(&["cape"]);
    for one in [&mut hero, &mut expected] {
        one.set_skin("red").unwrap();
        one.bone_mut("tail").unwrap().rotation(25.0);
        one.update_world();
    }
    assert_eq!(paint(&hero), paint(&expected));
    hero.unswap("cape").unwrap();
    assert_ne!(color_at(&hero, ON_CAPE), YELLOW);
}

#[test]
fn a_borrowed_region_keeps_its_own_shape_on_the_new_slot() {
    let (mut hero, lender) = (doll(), lender(DOLL));
    hero.borrow_attachment("eyes", Loan::new(&lender, "body").slot("body").skin("red").instead_of("shut"))
        .unwrap();
    assert_eq!(paint(&hero), paint(&doll()));
    let blinking = &moments(&hero)[0];
    assert_eq!(blinking.slot_bounds("eyes").unwrap(), blinking.slot_bounds("body").unwrap());
    assert_eq!(color_at(blinking, ON_BODY), YELLOW);
}

#[test]
fn a_borrowed_skin_is_worn_like_any_other_and_follows_deform_keys() {
    let (plain, lender) = (doll(), lender(DOLL));
    let mut hero = plain.clone();
    assert!(hero.borrow_skin(&lender, "red").unwrap_err().message().contains("already a skin"));
    hero.borrow_skin_as(&lender, "red", "gold").unwrap();
    hero.set_skin("gold").unwrap();
    assert_look_alike(&hero, &yellow_doll(&["cape", "body"]), 0, 0);
    assert!(plain.rig().skin("gold").is_err());
}

#[test]
fn rigs_that_do_not_match_say_all_that_is_missing() {
    let other = DOLL.replace("\"tail\"", "\"fin\"").replace("\"eyes\"", "\"visor\"");
    let lender = lender(&other.replace(r#""weapon", "bone": "arm""#, r#""weapon", "bone": "crown""#));
    let mut hero = doll();
    let error = hero.borrow_attachment("cape", Loan::new(&lender, "cape")).unwrap_err();
    assert_eq!(error.message(), "attachment \"cape\" of doll.json needs bone \"fin\"");
    let error = hero.borrow_skin_as(&lender, "default", "other").unwrap_err();
    assert!(
        error.message().ends_with("needs bone \"fin\", slot \"visor\", slot \"weapon\" on bone \"crown\""),
        "{error}"
    );
    let error = hero.borrow_attachment("cape", Loan::new(&lender, "swrod")).unwrap_err();
    assert_eq!(error.help(), Some("did you mean \"sword\"?"));
    assert_eq!((paint(&hero), hero.rig().skins().len()), (paint(&doll()), 2));
}

#[test]
fn a_loan_fills_a_slot_that_has_no_picture_of_its_own() {
    let mut hero = doll();
    hero.borrow_attachment("hat", Loan::new(&lender(DOLL), "sword")).unwrap();
    assert_eq!(color_at(&hero, ON_HAT), YELLOW);
}

#[test]
fn a_group_keeps_its_places_and_blinks_with_its_borrower() {
    // The doll's eyes, 16 by 8, lie 2 above the middle of its body, which is 40 by 20. Here that fills 8 by 4, turned.
    let mut hero = archer();
    let loan = GroupLoan::new(rig_of(DOLL)).slot_from("fingers", "body").slot_from("pin", "eyes");
    hero.borrow_slots(&loan).unwrap();
    assert_bounds(&hero, "fingers", Rect::new(18.0, 0.0, 4.0, 8.0));
    assert_bounds(&hero, "pin", Rect::new(18.8, 2.4, 1.6, 3.2));
    assert_bounds(&playing(&hero, "aim"), "pin", Rect::new(22.4, -0.4, 3.2, 1.6));
    hero.undress();
    assert_eq!(paint(&hero), paint(&archer()));

    let (mut hero, mut placing) = (doll(), Placing::default());
    (placing.scale, placing.offset) = (Vec2::splat(2.0), Vec2::new(5.0, 0.0));
    hero.borrow_slots(&GroupLoan::new(rig_of(DOLL)).slot("body").slot("eyes").with_placing(placing)).unwrap();
    assert_bounds(&hero, "eyes", Rect::new(-11.0, 6.0, 32.0, 16.0));
    assert_bounds(&playing(&hero, "blink"), "eyes", Rect::new(-11.0, 10.0, 32.0, 8.0));
}

#[test]
fn a_group_of_a_rigs_own_slots_changes_nothing_at_rest() {
    let mut hero = archer();
    hero.borrow_slots(
        &GroupLoan::new(hero.rig().clone()).slot("gun").slot("skirt").slot("flag").slot("fingers"),
    )
    .unwrap();
    assert!(strays(&paint(&hero), &paint(&archer()), 1) <= 2);
    // All of it now turns with the gun's bone.
    assert_bounds(&playing(&hero, "aim"), "skirt", Rect::new(0.0, 40.0, 20.0, 20.0));
}

#[test]
fn an_outfit_holds_loans_and_saves_them() {
    let lenders = WithLenders(|_: &str| Ok(solid(CYAN)), |_: &str, _: Option<&str>| Ok(rig_of(DOLL).into()));
    let loan = GroupLoan::named("doll.json").atlas("doll.atlas").skin("red").slot("cape");
    let loan = loan.attachment_from("hat", "eyes", "shut").bending();
    let outfit = Outfit::new().with(Item::new("a").borrow(loan));
    assert_eq!(Outfit::from_json(&outfit.to_json()).unwrap(), outfit);
    let mut hero = doll();
    hero.wear(&outfit, &lenders).unwrap();
    assert_bounds(&hero, "hat", Rect::new(-8.0, 45.0, 16.0, 4.0));
    assert_ne!(color_at(&hero, ON_CAPE), color_at(&doll(), ON_CAPE));

    let boxed = Swap::named("").box_size(1.0, 1.0).placing().clone();
    let wrong = [
        (GroupLoan::named("doll.json").slot("body").with_placing(boxed), "cannot have a `box`"),
        (GroupLoan::named("doll.json"), "at least one slot"),
        (GroupLoan::named("doll.json").slot_from("body", "bdoy"), "did you mean \"body\""),
        (GroupLoan::named("doll.json").slot("body").slot("hat"), "\"hat\" has no region or mesh to lend"),
    ];
    for (loan, expected) in wrong {
        let message = hero.put_on(Item::new("b").borrow(loan), &lenders).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert_eq!(hero.outfit(), outfit);
    }
}
