//! Pages and textures whose alpha lies below their colour, or in a mask beside it.

use std::sync::{Arc, Mutex};

use glam::{UVec2, Vec2};
use marionet_assets::{AssetOptions, Assets, MemorySource, Source};
use marionet_codec::{Save, SeparateAlpha, StillFormat};
use marionet_core::{Color, Image, Limits, Result, Texture};

use crate::fixtures::{frame_xml, plist, png};

/// ETC1 holds these exactly.
const INK: Color = Color::rgb(223, 53, 19);
const DARK: Color = Color::rgb(2, 2, 2);
const LIGHT: Color = Color::rgb(255, 255, 255);

/// A square of 8 pixels at (4, 4).
fn is_inside(x: u32, y: u32) -> bool {
    (4..12).contains(&x) && (4..12).contains(&y)
}

fn square(width: u32, height: u32, inside: Color, outside: Color) -> Image {
    Image::from_fn(width, height, |x, y| if is_inside(x, y) { inside } else { outside })
}

fn stack(upper: &Image, lower: &Image) -> Image {
    Image::from_rgba(upper.width(), 2 * upper.height(), [upper.as_bytes(), lower.as_bytes()].concat())
        .unwrap()
}

fn stacked(width: u32, half: u32, background: Color) -> Image {
    stack(&square(width, half, INK, background), &square(width, half, LIGHT, DARK))
}

/// Each block takes the colour of its first pixel.
fn pkm(image: &Image) -> Vec<u8> {
    let (width, height) = (image.width() as u16, image.height() as u16);
    let mut file =
        [b"PKM 10\0\0", [width, height, width, height].map(u16::to_be_bytes).as_flattened()].concat();
    for y in (0..image.height()).step_by(4) {
        for &Color { r, g, b, .. } in image.row(y).iter().step_by(4) {
            file.extend([r / 17 * 17, g / 17 * 17, b / 17 * 17, 0, 0, 0, 0, 0]);
        }
    }
    file
}

fn spine(page: &str, width: u32, height: u32) -> Vec<u8> {
    format!("{page}\nsize: {width}, {height}\npart\nbounds: 0, 0, 16, 16\n").into_bytes()
}

fn sheet(page: &str, height: u32) -> Vec<u8> {
    plist(page, &[frame_xml("part", [0, 0, 16, height], "")])
}

struct Game {
    assets: Assets,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Game {
    fn on(source: impl Source + 'static, option: &str) -> Self {
        let mut options = AssetOptions::default();
        options.separate_alpha = option.parse().unwrap();
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&warnings);
        let assets = Assets::with_options(source, options)
            .with_warning_handler(move |warning| heard.lock().unwrap().push(warning.to_owned()));
        Self { assets, warnings }
    }

    fn new(option: &str, files: &[(&str, Vec<u8>)]) -> Self {
        Self::on(memory(files), option)
    }

    fn page(&self, atlas: &str) -> Texture {
        self.assets.atlas_frames(atlas).unwrap()[0].texture().clone()
    }

    fn warnings(&self) -> String {
        self.warnings.lock().unwrap().join("\n")
    }
}

fn memory(files: &[(&str, Vec<u8>)]) -> MemorySource {
    let source = MemorySource::new();
    for (name, bytes) in files {
        source.insert(name, bytes.clone());
    }
    source
}

/// The size, and whether the square is cut out.
fn look(texture: &Texture) -> ([u32; 2], bool) {
    let data = texture.data();
    let alpha = |x, y| data.levels()[0].pixel(x, y).unwrap().a;
    (texture.size().to_array(), alpha(1, 1) <= 2 && alpha(8, 8) == 255)
}

#[test]
fn every_kind_of_atlas_finds_the_alpha_below_its_page() {
    let json = br#"{"frames": {"part": {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}}},
        "meta": {"image": "page", "size": {"w": 16, "h": 16}}}"#;
    for atlas in [spine("page", 16, 16), sheet("page", 16), json.to_vec()] {
        // Colour that fills the clear pixels tells nothing, so here the atlas has to.
        let game = Game::new("auto", &[("atlas", atlas), ("page", pkm(&stacked(16, 16, INK)))]);
        assert_eq!((look(&game.page("atlas")), game.warnings()), (([16, 16], true), String::new()));
    }
}

#[test]
fn a_spine_page_loses_creators_padding_and_a_sprites_page_keeps_its_blocks() {
    for (stated, width, half) in
        [([20, 20], 20, 32), ([128, 16], 128, 64), ([32, 32], 64, 32), ([24, 20], 64, 32)]
    {
        let atlas = spine("page", stated[0], stated[1]);
        let game = Game::new("auto", &[("atlas", atlas), ("page", pkm(&stacked(width, half, DARK)))]);
        let frame = &game.assets.atlas_frames("atlas").unwrap()[0];
        assert_eq!(look(frame.texture()), (stated, true));
        assert_eq!(frame.region().page_size, Some(UVec2::from(stated).as_vec2()));
    }
    let game = Game::new("auto", &[("atlas", sheet("page", 16)), ("page", pkm(&stacked(16, 32, DARK)))]);
    let data = game.page("atlas").data();
    let blocks = data.blocks().unwrap();
    assert_eq!(blocks.levels, [pkm(&square(16, 32, INK, DARK))[16..].to_vec()]);
    assert_eq!(blocks.alpha_levels, Some(vec![pkm(&square(16, 32, LIGHT, DARK))[16..].to_vec()]));
}

#[test]
fn each_mipmap_has_its_alpha_below_it() {
    let small = stack(&Image::filled(8, 8, INK), &Image::filled(8, 8, Color::rgb(70, 70, 70)));
    let levels = [pkm(&stacked(16, 16, DARK)), pkm(&small)];
    let counts = [2, levels[0].len() as u32, levels[1].len() as u32].map(u32::to_le_bytes);
    let game = Game::new("auto", &[("page", [b"CMIP", counts.as_flattened(), &levels.concat()].concat())]);
    let data = game.assets.texture("page").unwrap().data();
    assert_eq!(data.levels()[1], Image::filled(8, 8, Color { a: 70, ..INK }));
    assert_eq!(data.blocks().unwrap().alpha_levels.as_ref().unwrap()[1].len(), 32);
}

#[test]
fn a_page_that_only_looks_stacked_is_left_whole() {
    let enlarged = stack(&Image::filled(32, 16, INK), &square(32, 16, LIGHT, DARK));
    for (atlas, page) in [
        (sheet("page", 32), stacked(16, 16, DARK)),
        (spine("page", 16, 32), stacked(16, 16, DARK)),
        (spine("page", 16, 16), stack(&square(16, 16, INK, DARK), &Image::filled(16, 16, DARK))),
        (spine("page", 16, 16), stack(&square(16, 16, INK, DARK), &square(16, 16, INK, DARK))),
        (spine("page", 16, 16), enlarged),
    ] {
        let game = Game::new("auto", &[("atlas", atlas), ("page", pkm(&page))]);
        assert_eq!(look(&game.page("atlas")), ([page.width(), 32], false));
    }
}

#[test]
fn a_loose_texture_is_parted_if_its_halves_match_and_else_the_user_is_asked() {
    let files = [("plain", pkm(&stacked(16, 16, DARK))), ("bled", pkm(&stacked(16, 16, INK)))];
    let game = Game::new("auto", &files);
    assert_eq!(
        (look(&game.assets.texture("plain").unwrap()), game.warnings()),
        (([16, 16], true), String::new())
    );
    assert_eq!(game.assets.image("plain").unwrap().pixel(8, 8), Some(INK));
    assert_eq!(game.assets.decode_picture("upload", &files[0].1).unwrap().size(), Vec2::splat(16.0));
    assert_eq!(look(&game.assets.texture("bled").unwrap()), ([16, 32], false));
    assert!(game.warnings().starts_with("bled: its lower half may be its alpha"), "{}", game.warnings());
    assert_eq!(look(&Game::new("below", &files).assets.texture("bled").unwrap()), ([16, 16], true));
    assert_eq!(look(&Game::new("none", &files).assets.texture("plain").unwrap()), ([16, 32], false));
}

#[test]
fn an_atlas_is_not_given_the_whole_texture_that_a_sprite_got() {
    let game = Game::new("auto", &[("atlas", sheet("page", 16)), ("page", pkm(&stacked(16, 16, INK)))]);
    assert_eq!(look(&game.assets.texture("page").unwrap()), ([16, 32], false));
    assert_eq!(look(&game.page("atlas")), ([16, 16], true));
    assert_eq!(game.page("atlas"), game.page("atlas"));
}

#[test]
fn saying_below_spares_pictures_with_alpha_and_swapped_photos() {
    let files = [
        ("own.png", png(&square(16, 16, INK, Color::TRANSPARENT))),
        ("page.png", png(&stacked(16, 16, INK))),
        ("photo.png", png(&square(16, 32, INK, DARK))),
    ];
    let game = Game::new("below", &files);
    assert_eq!(game.assets.picture("photo.png").unwrap().size(), Vec2::new(16.0, 32.0));
    assert_eq!(look(game.assets.picture("page.png").unwrap().texture()), ([16, 16], true));
    assert_eq!(look(&game.assets.texture("own.png").unwrap()), ([16, 16], true));
    assert!(game.warnings().starts_with("own.png: it has alpha of its own"));
}

#[test]
fn a_mask_under_any_usual_name_gives_what_one_file_would() {
    let whole =
        Game::new("auto", &[("x.png", png(&square(16, 16, Color { a: 128, ..INK }, Color::TRANSPARENT)))]);
    let expected = whole.assets.texture("x.png").unwrap().data();
    let masks = [
        square(16, 16, Color::rgb(128, 128, 128), Color::BLACK),
        square(16, 16, Color::rgb(128, 0, 0), Color::BLACK),
        square(16, 16, Color::rgba(255, 255, 255, 128), Color::TRANSPARENT),
    ];
    for (page, mask) in [
        ("x.png", "x_alpha.png"),
        ("x.png", "x[alpha].png"),
        ("x.png", "X-Alpha.WEBP"),
        ("x.png", "x.alpha.png"),
        ("x.png", "x.png@alpha"),
        ("x.png", "xAlpha.png"),
        ("x.pvr.ccz", "x_alpha.pvr.ccz"),
        ("x.png", "x_mask.png"),
        ("x_RGB.png", "x_A.png"),
    ] {
        for pixels in &masks {
            let files = [(page, png(&square(16, 16, INK, Color::BLACK))), (mask, png(pixels))];
            let game = Game::new("auto", &files);
            let found = game.assets.texture(page).unwrap().data();
            assert_eq!(
                (found.levels(), found.alpha_mode()),
                (expected.levels(), expected.alpha_mode()),
                "{mask}"
            );
            assert_eq!(game.warnings(), "");
            assert!(!look(&Game::new("none", &files).assets.texture(page).unwrap()).1);
        }
    }
}

#[test]
fn a_mask_may_be_smaller_than_a_jpeg_page() {
    let page = Image::filled(32, 32, INK).encode(StillFormat::JPEG).unwrap();
    let mask = Image::from_fn(16, 16, |x, y| if x.min(y) < 2 { Color::BLACK } else { LIGHT });
    let game =
        Game::new("auto", &[("atlas", spine("x.jpg", 32, 32)), ("x.jpg", page), ("x_alpha.png", png(&mask))]);
    assert_eq!(look(&game.page("atlas")), ([32, 32], true));
}

#[test]
fn a_neighbour_that_may_not_be_a_mask_is_not_used_unless_the_user_says_so() {
    let (page, mask) = (png(&Image::filled(16, 16, INK)), png(&square(16, 16, LIGHT, DARK)));
    for (name, neighbour, warning) in [
        ("x_a.png", mask.clone(), "`suffix:_a`"),
        ("x_alpha.png", png(&square(32, 16, LIGHT, DARK)), "`suffix:_alpha`"),
        ("x_alpha.png", mask[..40].to_vec(), "x_alpha.png may be its alpha, but cannot be read"),
        ("x_alpha.png", png(&square(16, 16, INK, Color::TRANSPARENT)), ""),
        ("x2_alpha.png", mask.clone(), ""),
        ("x_alpha.txt", mask.clone(), ""),
    ] {
        let game = Game::new("auto", &[("x.png", page.clone()), (name, neighbour)]);
        assert!(!look(&game.assets.texture("x.png").unwrap()).1, "{name}");
        assert!(
            game.warnings().contains(warning) && game.warnings().is_empty() == warning.is_empty(),
            "{name}"
        );
    }
    for name in ["x~m.png", "x.png~m", "x~M.tga"] {
        let game =
            Game::new("suffix:~m", &[("x.png", page.clone()), (name, mask.clone()), ("y.png", page.clone())]);
        assert!(look(&game.assets.texture("x.png").unwrap()).1, "{name}");
        game.assets.texture("y.png").unwrap();
        assert_eq!(game.warnings(), "y.png: it is opaque, and has no mask that ends in \"~m\"");
    }
    assert!("suffix:../a".parse::<SeparateAlpha>().is_err());
}

#[test]
fn a_source_that_lists_nothing_is_asked_for_the_masks_of_opaque_pages() {
    struct Server(MemorySource);
    impl Source for Server {
        fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
            self.0.read(path, limits)
        }
        fn contains(&self, path: &str) -> Result<bool> {
            self.0.contains(path)
        }
    }
    let (page, mask) = (png(&Image::filled(16, 16, INK)), png(&square(16, 16, LIGHT, DARK)));
    let files = memory(&[("atlas", spine("x.png", 16, 16)), ("x.png", page), ("x[alpha].png", mask)]);
    assert_eq!(look(&Game::on(Server(files), "auto").page("atlas")), ([16, 16], true));
}
