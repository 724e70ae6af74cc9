//! A skeleton's picture does not depend on how its textures were saved.

use marionet::draw::TextureData;
use marionet::prelude::*;
use marionet::{AlphaMode, BakeOptions, Baked, Filter, MemorySource, StillFormat, Texture};

const BLENDS: [&str; 4] = ["normal", "additive", "multiply", "screen"];
const BACKGROUND: Color = Color::rgb(40, 120, 200);

/// Opaque in the middle, then half clear, then clear over `hidden`.
fn glow(hidden: [u8; 3]) -> Image {
    Image::from_fn(8, 8, |x, y| match x.min(y).min(7 - x).min(7 - y) {
        0 | 1 => Color { a: 0, ..hidden.into() },
        2 => Color::rgba(250, 200, 100, 128),
        _ => Color::rgb(250, 200, 100),
    })
}

fn premultiplied_glow() -> Image {
    glow([0; 3]).premultiplied()
}

/// One turned and enlarged slot.
fn skeleton(page: &Image, pma: bool, blend: &str, tint: &str) -> Skeleton {
    let rig = format!(
        r#"{{"skeleton": {{"spine": "4.2.00"}}, "bones": [{{"name": "root"}}],
        "slots": [{{"name": "fx", "bone": "root", "attachment": "fx", "blend": "{blend}" {tint}}}],
        "skins": [{{"name": "default", "attachments": {{"fx": {{"fx": {{"width": 24, "height": 24, "rotation": 20}}}}}}}}]}}"#
    );
    let files = MemorySource::new();
    files.insert("fx.json", rig.into_bytes()).insert("fx.png", page.encode(StillFormat::Png).unwrap());
    files.insert(
        "fx.atlas",
        format!("fx.png\nsize:8,8\nfilter:Linear,Linear\npma:{pma}\nfx\nbounds:0,0,8,8\n").into_bytes(),
    );
    Skeleton::new(Assets::new(files).rig("fx.json").unwrap())
}

fn paint(content: impl Into<Content>) -> Image {
    let mut scene = Scene::new();
    scene.add(content).position(16.0, 16.0);
    CpuPainter::new().paint(scene.draw(&View::new(32, 32).with_background(BACKGROUND))).unwrap().into_image()
}

#[track_caller]
fn assert_alike(got: &Image, wanted: &Image, case: &str) {
    let pairs = got.as_bytes().iter().zip(wanted.as_bytes());
    let worst = pairs.map(|(got, wanted)| got.abs_diff(*wanted)).max();
    assert!(worst <= Some(2), "{case}: off by {worst:?}");
}

#[test]
fn screen_and_multiply_blend_a_straight_page_by_its_alpha() {
    // Half of (250, 200, 100) over the background, by each mode's formula.
    for (blend, wanted) in [("screen", [145, 173, 211]), ("multiply", [39, 107, 139])] {
        let page = Image::filled(8, 8, Color::rgba(250, 200, 100, 128));
        let middle = paint(skeleton(&page, false, blend, "")).crop(marionet::PixelRect::new(16, 16, 1, 1));
        assert_alike(&middle, &Image::filled(1, 1, wanted.into()), blend);
    }
}

#[test]
fn pages_swaps_and_baked_pages_look_the_same_however_they_were_saved() {
    let tints = ["", r#", "color": "80ff4080""#, r#", "color": "ff804060", "dark": "2040c0""#];
    for (blend, tint) in BLENDS.into_iter().flat_map(|blend| tints.map(|tint| (blend, tint))) {
        let plain = skeleton(&premultiplied_glow(), true, blend, tint);
        let wanted = paint(plain.clone());
        assert_ne!(wanted.pixel(16, 16), Some(BACKGROUND));
        for hidden in [[0; 3], [250, 200, 100], [255; 3]] {
            let case = format!("{blend}{tint} over {hidden:?}");
            assert_alike(&paint(skeleton(&glow(hidden), false, blend, tint)), &wanted, &case);
            for mode in [AlphaMode::Straight, AlphaMode::MultiplyAfterFilter] {
                let mut dressed = plain.clone();
                dressed.swap("fx", Texture::new("own", TextureData::new(glow(hidden), mode))).unwrap();
                assert_alike(&paint(dressed.clone()), &wanted, &format!("{case}, swapped"));
                Baked::new(&dressed, &BakeOptions::default()).unwrap().apply_to(&mut dressed);
                assert_alike(&paint(dressed), &wanted, &format!("{case}, baked"));
            }
        }
    }
}

#[test]
fn a_photo_in_a_screen_slot_fades_with_the_slot() {
    let photo = Image::filled(8, 8, Color::WHITE);
    let mut dressed = skeleton(&photo, true, "screen", r#", "color": "ffffff40""#);
    let wanted = paint(dressed.clone());
    dressed.swap("fx", Texture::new("photo", TextureData::new(photo, AlphaMode::Straight))).unwrap();
    assert_alike(&paint(dressed), &wanted, "photo");
}

#[test]
fn a_straight_swap_follows_its_texture_and_sprites_keep_the_original() {
    let straight = |image| TextureData::new(image, AlphaMode::Straight);
    let texture = Texture::new("own", straight(Image::filled(8, 8, Color::BLACK)));
    let sprite = || {
        let mut sprite = Sprite::new(texture.clone());
        sprite.set_blend(marionet::Blend::DISABLE);
        paint(sprite)
    };
    let mut dressed = skeleton(&premultiplied_glow(), true, "screen", "");
    let wanted = paint(dressed.clone());
    dressed.swap("fx", texture.clone()).unwrap();
    assert_eq!(paint(dressed.clone()).pixel(16, 16), Some(BACKGROUND));

    texture.replace(straight(glow([255; 3])));
    assert_alike(&paint(dressed.clone()), &wanted, "replaced");
    assert_eq!(sprite().pixel(12, 12), Some(Color::WHITE));

    texture.set_filter(Filter::Nearest);
    let colors: std::collections::HashSet<Color> = paint(dressed).pixels().iter().copied().collect();
    assert_eq!(colors.len(), 3);
}
