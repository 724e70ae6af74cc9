use marionet_assets::Assets;
use marionet_codec::Save;
use marionet_core::{AlphaMode, Color, DrawList, Image, Texture, TextureData, View};
use marionet_skeleton::Skeleton;

use crate::support::*;

const SLOTS: [&str; 8] = ["hat", "weapon", "hair", "face", "torso", "cape", "front-foot", "back-foot"];

#[test]
fn a_character_with_eight_swaps_from_eight_files_takes_one_draw_call() {
    let Some(mut painter) = painter() else { return };
    let folder = tempfile::tempdir().unwrap();
    let parts = Assets::from_dir(folder.path());
    let demo = Assets::from_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../marionet/demo"));
    let mut puppet = Skeleton::new(demo.rig("puppet.json").unwrap());
    puppet.hide("glow").unwrap();
    for (place, slot) in (0..).zip(SLOTS) {
        // A PNG with alpha is premultiplied on loading, and a JPEG is not.
        let (file, mode) = match place % 2 {
            0 => (format!("{slot}.png"), AlphaMode::Premultiplied),
            _ => (format!("{slot}.jpg"), AlphaMode::Straight),
        };
        Image::filled(8, 8, Color::rgba(place * 30, 200, 40, 200)).save(folder.path().join(&file)).unwrap();
        let picture = parts.picture(&file).unwrap();
        assert_eq!(picture.texture().alpha_mode(), mode);
        puppet.swap(slot, picture).unwrap();
    }
    puppet.advance(0.0);
    let mut list =
        DrawList::new(View::new(120, 160).with_background(SLATE).fitting(puppet.bounds().unwrap()));
    puppet.emit(&mut list, &Default::default());

    let (drawn, expected) = (on_gpu(&mut painter, &list), on_cpu(&list));
    assert_eq!((painter.stats().textures, painter.stats().draw_calls), (SLOTS.len() + 1, 1));
    assert_alike(&drawn, &expected, "dressed");
}

#[test]
fn a_straight_swap_is_painted_as_its_premultiplied_copy_is() {
    let Some(mut painter) = painter() else { return };
    let demo = Assets::from_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../marionet/demo"));
    let spots = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::TRANSPARENT });
    let [straight, premultiplied] = [AlphaMode::Straight, AlphaMode::Premultiplied].map(|mode| {
        let mut puppet = Skeleton::new(demo.rig("puppet.json").unwrap());
        puppet.swap("torso", Texture::new("spots", TextureData::new(spots.clone(), mode))).unwrap();
        let torso = puppet.slot_bounds("torso").unwrap().unwrap();
        let mut list = DrawList::new(View::new(64, 64).with_background(SLATE).fitting(torso));
        puppet.emit(&mut list, &Default::default());
        on_gpu(&mut painter, &list)
    });
    assert_eq!(straight, premultiplied);
}
