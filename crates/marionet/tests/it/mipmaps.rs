use marionet::draw::TextureData;
use marionet::prelude::*;
use marionet::{AlphaMode, AssetOptions, ErrorKind, Folder, Image, MemorySource, Source, Texture};

fn assets_of(source: impl Source + 'static, mipmaps: bool, memory_bytes: u64) -> Assets {
    let mut options = AssetOptions::default();
    (options.mipmaps, options.limits.memory_bytes) = (mipmaps, memory_bytes);
    Assets::with_options(source, options)
}

fn demo(mipmaps: bool) -> Assets {
    assets_of(Folder::new(concat!(env!("CARGO_MANIFEST_DIR"), "/demo")), mipmaps, 1 << 30)
}

/// One white column in eight, which a sample either hits or misses.
fn pinstripes(side: u32) -> Image {
    Image::from_fn(side, side, |x, _| if x % 8 == 0 { Color::WHITE } else { Color::BLACK })
}

/// A character 30 pixels tall glides across one pixel. Each part of it should keep its brightness, so this is how
/// much the pixels' changes from frame to frame themselves change, as a root mean square.
fn shimmer(assets: &Assets) -> f64 {
    let mut scene = Scene::new();
    let puppet = scene.add(Skeleton::new(assets.rig("puppet.json").unwrap())).scale(0.09, 0.09).id();
    let view = View::new(32, 40).with_background(Color::rgb(128, 128, 128));
    let frames: Vec<Image> = (0..10)
        .map(|frame| {
            scene.node_mut(puppet).unwrap().position(16.0 + frame as f32 / 8.0, 4.0 + frame as f32 / 11.0);
            CpuPainter::new().paint(scene.draw(&view)).unwrap().into_image()
        })
        .collect();
    let jolts = frames.windows(3).flat_map(|three| {
        let channel = |frame: usize, at: usize| f64::from(three[frame].as_bytes()[at]);
        (0..32 * 40 * 4).map(move |at| (channel(0, at) - 2.0 * channel(1, at) + channel(2, at)).powi(2))
    });
    (jolts.sum::<f64>() / f64::from(8 * 32 * 40 * 3)).sqrt()
}

#[test]
fn a_small_moving_character_shimmers_far_less() {
    let (plain, smooth) = (shimmer(&demo(false)), shimmer(&demo(true)));
    assert!(smooth > 0.0 && smooth < plain / 10.0, "{smooth} with mipmaps, {plain} without");
}

#[test]
fn they_are_off_by_default_follow_a_reload_and_count_as_memory() {
    let load = |mipmaps, memory_bytes| {
        let assets = assets_of(MemorySource::new(), mipmaps, memory_bytes);
        assets.insert_image("page.png", pinstripes(64));
        assets.texture("page.png").map(|page| (assets, page))
    };
    const FULL: usize = 64 * 64 * 4;
    const SMALLER: usize = (32 * 32 + 16 * 16 + 8 * 8 + 4 * 4 + 2 * 2) * 4;
    assert_eq!(load(AssetOptions::default().mipmaps, 1 << 20).unwrap().1.data().byte_size(), FULL);
    let (assets, page) = load(true, 1 << 20).unwrap();
    assert_eq!(page.data().byte_size(), FULL + SMALLER);
    assert_eq!(page.data().levels()[3], Image::filled(8, 8, Color::rgb(32, 32, 32)));

    assets.insert_image("page.png", Image::filled(5, 3, Color::WHITE));
    assets.reload_texture("page.png").unwrap();
    assert_eq!(page.data().levels()[1..], [(2, 1), (1, 1)].map(|(x, y)| Image::filled(x, y, Color::WHITE)));
    page.set_mipmaps(false).unwrap();
    assert_eq!((page.mipmaps(), page.data().levels().len()), (false, 1));

    let least = (FULL as u64..).step_by(256).find(|&bytes| load(false, bytes).is_ok()).unwrap();
    assert!(least < (FULL + SMALLER) as u64, "{least}");
    assert_eq!(load(true, least).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn levels_that_came_with_the_pixels_stay_and_a_hosts_texture_is_refused() {
    let red = Image::filled(4, 4, Color::rgb(255, 0, 0));
    let data = TextureData::new(pinstripes(8), AlphaMode::Premultiplied).with_mipmaps([red.clone()]).unwrap();
    let texture = Texture::new("given", data);
    for is_on in [true, false] {
        texture.set_mipmaps(is_on).unwrap();
        assert_eq!(texture.data().levels()[1..], *std::slice::from_ref(&red));
    }
    let video = Texture::external("video", 1, 8, 8, AlphaMode::Premultiplied);
    let refusal = video.set_mipmaps(true).unwrap_err();
    assert_eq!(
        (refusal.kind(), refusal.file(), video.mipmaps()),
        (ErrorKind::InvalidArgument, Some("video"), false)
    );
}

#[test]
fn a_neighbour_stays_out_while_the_gap_is_as_wide_as_the_documented_rule() {
    // At a quarter of the size the rule asks for 6 texels. Each shift lays the frame otherwise on the levels' grid.
    for shift in 0..4 {
        let is_neighbour = |x: u32| x >= 24 + shift + 6;
        let page =
            Image::from_fn(64, 16, |x, _| if is_neighbour(x) { Color::WHITE } else { Color::TRANSPARENT });
        let page = Texture::from_image("page", page);
        page.set_mipmaps(true).unwrap();
        let mut scene = Scene::new();
        let clear = Frame::new("clear", page, marionet::Region::new(shift as f32, 0.0, 24.0, 16.0));
        scene.add(clear).anchor(0.0, 0.0).position(0.51, 0.0).scale(0.25, 0.25);
        let picture = CpuPainter::new().paint(scene.draw(&View::new(8, 4))).unwrap().into_image();
        assert_eq!(picture, Image::new(8, 4), "shifted by {shift}");
    }
}

#[test]
fn a_thumbnail_is_smooth_and_leaves_the_callers_texture_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    pinstripes(384).save(folder.path().join("page.png")).unwrap();
    let assets = Assets::from_dir(folder.path());
    let page = assets.texture("page.png").unwrap();
    let thumbnail = marionet::tools::thumbnail(&assets, "page.png", 16).unwrap();
    assert_eq!(thumbnail, Image::filled(16, 16, Color::rgb(32, 32, 32)));
    assert_eq!((page.generation(), page.data().levels().len()), (0, 1));
}
