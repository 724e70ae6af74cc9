use marionet_assets::{AssetFiles, AssetKind, AssetOptions, Assets, Folder, MemorySource, RigOptions};
use marionet_core::{Color, ErrorKind, Image};

use crate::fixtures::*;

fn rename(source: &MemorySource, from: &str, to: &str) {
    let bytes = Assets::new(source.clone()).read(from).unwrap();
    source.remove(from);
    source.insert(to, bytes);
}

#[test]
fn an_unknown_frame_suggests_the_nearest() {
    let error = assets().frame("gren").unwrap_err();
    assert_eq!((error.kind(), error.help()), (ErrorKind::UnknownName, Some("did you mean \"green\"?")));
}

#[test]
fn a_missing_page_adds_no_frame_and_lists_what_was_tried() {
    let source = files();
    source.insert("c.plist", plist("gone.png", &[frame_xml("one", [0, 0, 2, 2], "")]));
    let mut assets = Assets::new(source);
    let error = assets.load_atlas("c.plist").unwrap_err();
    assert_eq!(error.file(), Some("c.plist"));
    assert!(["gone.png", "c.png"].iter().all(|name| error.help().unwrap().contains(name)), "{error}");
    assert_eq!(assets.frame_names().count(), 0);
}

#[test]
fn a_page_is_found_through_backslashes_letter_case_spaces_and_chinese() {
    let source = files();
    rename(&source, "a.png", "美术/Big Sheets/图 A.png");
    source.insert("美术/c.plist", plist("big sheets\\图 a.PNG", &[frame_xml("one", [0, 0, 2, 2], "")]));
    let frame = Assets::new(source).picture("美术/c.plist#one").unwrap();
    assert_eq!(frame.texture().name(), "美术/Big Sheets/图 A.png");
}

#[test]
fn two_files_that_differ_only_in_case_are_not_guessed_between() {
    let source = files();
    source.insert("A.png", png(&Image::new(1, 1)));
    let assets = Assets::new(source);
    assert_eq!(assets.texture("A.png").unwrap().size().x, 1);
    assert!(assets.texture("a.PNG").unwrap_err().message().contains("both \"A.png\" and \"a.png\""));
}

#[test]
fn files_are_identified_by_content() {
    let source = files();
    rename(&source, "hero.json", "hero.png.txt");
    source.insert("s", br#"{"version": 1, "size": [1, 1]}"#.as_slice());
    let assets = Assets::new(source);
    let kinds =
        ["hero.png.txt", "a.plist", "hero.atlas", "a.png", "s"].map(|path| assets.identify(path).unwrap());
    assert_eq!(
        kinds,
        [AssetKind::Skeleton, AssetKind::Atlas, AssetKind::Atlas, AssetKind::Texture, AssetKind::Scene]
    );
}

#[test]
fn a_skeleton_finds_its_atlas_by_name_or_as_the_only_one() {
    let source = files();
    let found = || Assets::new(source.clone()).find_atlas("hero-pro.skel.bytes");
    source.insert("other.atlas", RIG_ATLAS.as_bytes());
    rename(&source, "hero.atlas", "hero.atlas.txt");
    assert_eq!(found().unwrap(), "hero.atlas.txt");
    rename(&source, "hero.atlas.txt", "third.atlas");
    assert!(found().unwrap_err().help().unwrap().ends_with("other.atlas, third.atlas"));
    source.remove("third.atlas");
    assert_eq!(found().unwrap(), "other.atlas");
    for end_of_its_name in ["ro.atlas", "ero.atlas.txt"] {
        source.insert(end_of_its_name, RIG_ATLAS.as_bytes());
        assert_eq!(found().unwrap(), end_of_its_name);
    }
}

#[test]
fn missing_regions_and_pages_are_named_and_the_rest_can_be_drawn() {
    let source = files();
    source.insert(
        "hero.atlas",
        b"hero.png\nsize: 16, 8\nbody\nbounds: 0, 0, 8, 8\n\ngone.png\nhand\nbounds: 0, 0, 8, 8\n".as_slice(),
    );
    let assets = Assets::new(source);
    assert!(assets.rig("hero.json").unwrap_err().message().contains("gone.png"));
    let mut options = RigOptions::default();
    options.allow_missing = true;
    assert_eq!(assets.rig_with("hero.json", &options).unwrap().missing_regions(), ["hand"]);
}

#[test]
fn an_old_atlas_is_premultiplied_by_its_name_its_pixels_or_the_callers_word() {
    let texel_of = |atlas: &str, pixel: Color, premultiplied: Option<bool>| {
        let source = files();
        rename(&source, "hero.atlas", atlas);
        source.insert("hero.png", png(&Image::filled(16, 8, pixel)));
        let mut options = RigOptions::default();
        options.premultiplied_alpha = premultiplied;
        Assets::new(source).rig_with("hero.json", &options).unwrap().textures()[0].data().levels()[0].pixels()
            [0]
    };
    let (bright, dim) = (Color::rgba(250, 250, 250, 100), Color::rgba(80, 80, 80, 100));
    assert_eq!(texel_of("hero.atlas", bright, None), bright.premultiplied());
    assert_eq!(texel_of("hero-pma.atlas", dim, None), dim);
    assert_eq!(texel_of("hero-pma.atlas", dim, Some(false)), dim.premultiplied());
    assert_eq!(texel_of("hero.atlas", dim, Some(true)), dim);
}

#[test]
fn a_spine_page_outside_its_folder_needs_consent() {
    let source = files();
    rename(&source, "hero.json", "sub/hero.json");
    source.insert("sub/hero.atlas", RIG_ATLAS.replace("hero.png", "../a.png").into_bytes());
    assert_eq!(Assets::new(source.clone()).rig("sub/hero.json").unwrap_err().kind(), ErrorKind::Forbidden);
    let mut options = AssetOptions::default();
    options.trust_page_paths = true;
    assert_eq!(
        Assets::with_options(source, options).rig("sub/hero.json").unwrap().textures()[0].name(),
        "a.png"
    );
}

#[test]
fn what_the_host_supplies_stands_in_for_files() {
    let source = files();
    assert!(source.remove("a.png") && source.remove("hero.png"));
    let mut assets = Assets::new(source);
    let page = texture(16, 8);
    assets.insert_image("a.png", Image::filled(16, 8, Color::rgba(255, 0, 0, 127)));
    assets.insert_texture("hero.png", page.clone());
    assets.load_atlas("a.plist").unwrap();
    let data = assets.frame("red").unwrap().texture().data();
    assert_eq!(data.levels()[0].pixel(0, 0), Some(Color::rgba(127, 0, 0, 127)));
    assert_eq!(assets.rig("hero.json").unwrap().textures(), [page]);
}

#[test]
fn a_confined_folder_names_nothing_outside() {
    let outer = tempfile::tempdir().unwrap();
    let (inside, secret) = (outer.path().join("uploads"), outer.path().join("secret.png"));
    std::fs::create_dir(&inside).unwrap();
    for file in [&secret, &inside.join("own.png")] {
        std::fs::write(file, png(&Image::new(1, 1))).unwrap();
    }
    std::fs::write(inside.join("c.plist"), plist("../secret.png", &[frame_xml("one", [0, 0, 1, 1], "")]))
        .unwrap();
    let mut paths = vec![
        "../secret.png",
        "..\\secret.png",
        "x/../../secret.png",
        "../absent.png",
        secret.to_str().unwrap(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path(), inside.join("link")).unwrap();
        paths.extend(["link/secret.png", "LINK/secret.png", "link/absent.png"]);
    }
    let mut confined = Assets::new(Folder::confined(&inside));
    assert!(confined.texture("x/../own.png").is_ok());
    for path in paths {
        assert_eq!(confined.texture(path).unwrap_err().kind(), ErrorKind::Forbidden, "{path}");
    }
    assert_eq!(confined.load_atlas("c.plist").unwrap_err().kind(), ErrorKind::Forbidden);
    assert_eq!(Assets::from_dir(&inside).load_atlas("c.plist"), Ok(()));
}

#[test]
fn a_file_over_the_byte_limit_is_refused_by_name() {
    let mut options = AssetOptions::default();
    options.limits.unpacked_bytes = 10;
    let error = Assets::with_options(files(), options).texture("a.png").unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::LimitExceeded, Some("a.png")));
}
