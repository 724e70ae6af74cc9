//! What dress-up allocates, and what it lets go of.

use allocation_counter::measure;
use marionet_core::WeakTexture;
use marionet_skeleton::{Item, Loan, Swap};

use super::*;

#[test]
fn ten_thousand_swaps_leave_memory_flat_and_no_texture_alive() {
    let (mut hero, lender, mut list) = (doll(), rig_of(DOLL), DrawList::default());
    let mut latest: Option<WeakTexture> = None;
    let mut swap_many = |count: usize| {
        for turn in 0..count {
            let picture = solid(YELLOW);
            let earlier = latest.replace(picture.texture().downgrade());
            if turn % 4 == 0 {
                hero.borrow_attachment("cape", Loan::new(&lender, "cape")).unwrap();
                hero.put_on(Item::new("hat").overlay("hat", "any"), &|_: &str| Ok(solid(CYAN))).unwrap();
            }
            hero.swap("cape", &picture).unwrap();
            hero.swap("eyes", Swap::new(picture).attachment("open")).unwrap();
            list.clear();
            hero.emit(&mut list, &Placement::default());
            assert!(earlier.is_none_or(|earlier| earlier.upgrade().is_none()));
        }
    };
    swap_many(4);
    assert_eq!(measure(|| swap_many(10_000)).bytes_current, 0);
    list.clear();
    hero.undress();
    assert!(latest.unwrap().upgrade().is_none());
}

#[test]
fn a_reduced_photo_goes_with_its_swap() {
    let mut hero = doll();
    hero.swap("cape", pattern(200, 200)).unwrap();
    let reduced = list_of(&hero).runs()[0].state().texture.unwrap().downgrade();
    assert!(reduced.upgrade().unwrap().data().levels().len() > 1);
    hero.unswap("cape").unwrap();
    assert!(reduced.upgrade().is_none());
}

#[test]
fn a_dressed_frame_allocates_nothing_once_warm() {
    let region = Region::new(4.0, 4.0, 8.0, 8.0).trimmed(Vec2::splat(3.0), Vec2::splat(14.0));
    let trimmed = Frame::new("trimmed", Texture::from_image("page", pattern(16, 16)), region);
    let (mut hero, mut list) = (doll(), DrawList::default());
    ["cape", "weapon", "spark"].iter().for_each(|&slot| hero.swap(slot, &trimmed).unwrap());
    hero.overlay("hat", solid(YELLOW)).unwrap();
    hero.borrow_attachment("body", Loan::new(&rig_of(DOLL), "cape")).unwrap();
    hero.play("fight").unwrap().looping();
    let mut play = || {
        for _ in 0..32 {
            hero.advance(0.0625);
            hero.drain_events().for_each(drop);
            list.clear();
            hero.emit(&mut list, &Placement::default());
        }
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}
