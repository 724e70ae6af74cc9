//! Attachments and skins of another rig.

use marionet_skeleton::Loan;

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
