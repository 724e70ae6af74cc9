use marionet_assets::{AssetOptions, Assets, FrameAnimation};
use marionet_core::{ErrorKind, Image};
use marionet_scene::Scene;

use crate::fixtures::*;

fn names(assets: &Assets) -> Vec<&str> {
    assets.frame_names().collect()
}

#[test]
fn a_texture_is_loaded_once_however_its_path_is_written() {
    let assets = assets();
    let texture = assets.texture("a.png").unwrap();
    for path in ["./a.png", "sub/../a.png", "A.PNG", ".\\a.png"] {
        assert_eq!(assets.texture(path).unwrap(), texture, "{path}");
    }
    assert_eq!(assets.frame("red").unwrap().texture(), &texture);
}

#[test]
fn the_first_frame_of_a_name_wins_and_the_last_alias() {
    let mut assets = assets();
    assets.load_atlas("b.plist").unwrap();
    assert_eq!(assets.frame("red").unwrap().texture().name(), "a.png");
    assert_eq!(assets.frame("first").unwrap().name(), "blue");
    assert!(!assets.has_frame("small"), "a skipped frame's aliases are skipped too");
    assets.add_frame("first", texture(3, 3));
    assert_eq!(assets.frame("first").unwrap().size().x, 3.0, "an alias never hides a frame");
}

#[test]
fn loading_an_atlas_again_only_restores_what_was_removed() {
    let mut assets = assets();
    let green = assets.frame("green").unwrap();
    assert!(assets.remove_frame("red") && !assets.is_atlas_loaded("a.plist"));
    assets.load_atlas("a.plist").unwrap();
    assert!(assets.is_atlas_loaded("a.plist") && assets.has_frame("red"));
    assert_eq!(assets.frame("green").unwrap(), green);
}

#[test]
fn a_complete_atlas_is_not_read_again() {
    let source = files();
    let mut assets = Assets::new(source.clone());
    assets.load_atlas("a.plist").unwrap();
    source.insert("a.plist", b"rubbish".as_slice());
    assert_eq!(assets.load_atlas("a.plist"), Ok(()));
}

#[test]
fn adding_a_frame_replaces_one_of_that_name() {
    let mut assets = assets();
    assets.add_frame("red", texture(5, 5));
    assert_eq!(assets.frame("first").unwrap().size().x, 5.0);
}

#[test]
fn a_cached_frame_keeps_its_texture_in_use() {
    let mut assets = assets();
    assets.texture("b.png").unwrap();
    assert_eq!(assets.remove_unused_textures(), 1);
    assert_eq!(assets.remove_unused_frames(), 2);
    assert_eq!(assets.report().textures.len(), 1, "removing frames leaves textures");
    assert_eq!(assets.remove_unused_textures(), 1);
    assert_eq!(assets.report().bytes, 0);
}

#[test]
fn unused_frames_come_back_and_other_atlases_are_remembered() {
    let mut assets = assets();
    assets.load_atlas("b.plist").unwrap();
    let kept = ["blue", "red"].map(|name| assets.frame(name).unwrap());
    assert_eq!(assets.remove_unused_frames(), 1);
    assert!(assets.is_atlas_loaded("b.plist") && !assets.is_atlas_loaded("a.plist"));
    assets.load_atlas("a.plist").unwrap();
    assert_eq!(names(&assets), ["blue", "green", "red"]);
    assert_eq!(assets.frame("red").unwrap(), kept[1]);
}

#[test]
fn an_animation_keeps_its_frames() {
    let mut assets = assets();
    assets.add_animation(FrameAnimation::new("blink", [assets.frame("green").unwrap()], 0.1));
    assets.remove_unused();
    assert_eq!(names(&assets), ["green"]);
}

#[test]
fn a_removed_texture_is_loaded_as_a_second_copy() {
    let assets = assets();
    let first = assets.texture("a.png").unwrap();
    assert!(assets.remove_texture("a.png"));
    let second = assets.texture("a.png").unwrap();
    assets.remove_all_textures();
    assert!(first != second && second != assets.texture("a.png").unwrap());
}

#[test]
fn an_alias_waits_for_its_frame_and_removes_nothing() {
    let mut assets = assets();
    assert!(!assets.remove_frame("first") && assets.has_frame("red"));
    assets.remove_frame("red");
    assert!(!assets.has_frame("first"));
    assets.add_frame("red", texture(1, 1));
    assert!(assets.has_frame("first"));
    assets.remove_all_frames();
    assets.add_frame("red", texture(1, 1));
    assert!(!assets.has_frame("first"));
}

#[test]
fn removing_an_atlas_drops_every_name_that_it_lists() {
    let mut assets = assets();
    assert_eq!(assets.remove_atlas("b.plist"), Ok(1));
    assert_eq!(names(&assets), ["green"]);
}

#[test]
fn frames_can_be_removed_by_texture() {
    let mut assets = assets();
    assets.load_atlas("b.plist").unwrap();
    assert_eq!(assets.remove_frames_on(&assets.texture("a.png").unwrap()), 2);
    assert_eq!(names(&assets), ["blue"]);
}

#[test]
fn a_sprite_outlives_the_caches_and_frees_the_texture_with_itself() {
    let mut assets = assets();
    let mut scene = Scene::new();
    let sprite = scene.add(assets.frame("green").unwrap()).position(50.0, 50.0).id();
    let watched = assets.texture("a.png").unwrap().downgrade();
    assets.remove_all_frames();
    assets.remove_all_textures();
    assert_eq!(color_at(&mut scene, 50, 50), GREEN);
    scene.remove(sprite).unwrap();
    scene.draw(&view());
    assert!(watched.upgrade().is_none());
}

#[test]
fn reloading_a_texture_shows_in_its_users_and_a_failure_keeps_the_old_pixels() {
    let source = files();
    let assets = Assets::new(source.clone());
    let mut scene = Scene::new();
    scene.add(assets.reload_texture("b.png").unwrap()).position(50.0, 50.0);
    assert_eq!(color_at(&mut scene, 50, 50), BLUE);
    source.insert("b.png", png(&Image::from_fn(16, 8, |x, _| if x < 8 { RED } else { GREEN })));
    assets.reload_texture("b.png").unwrap();
    assert_eq!(
        color_at(&mut scene, 52, 50),
        RED,
        "the rectangle stays in texels of a texture that has grown"
    );
    source.insert("b.png", b"\x89PNG\r\n\x1a\n".as_slice());
    assert_eq!(assets.reload_texture("b.png").unwrap_err().file(), Some("b.png"));
    assert_eq!(color_at(&mut scene, 52, 50), RED);
}

#[test]
fn reloading_an_atlas_gives_the_frames_of_a_fresh_load() {
    let source = files();
    let mut assets = Assets::new(source.clone());
    assert_eq!(assets.reload_atlas("a.plist").unwrap_err().kind(), ErrorKind::InvalidArgument);
    assets.load_atlas("a.plist").unwrap();
    let old = assets.frame("red").unwrap();
    let extras = "<key>anchor</key><string>{0,1}</string><key>triangles</key><string>0 1 2</string>\
                  <key>vertices</key><string>0 0 4 0 0 4</string><key>verticesUV</key><string>0 0 4 0 0 4</string>";
    source.insert("a.plist", plist("a.png", &[frame_xml("red", [0, 0, 4, 4], extras)]));
    source.insert("a.png", png(&Image::filled(16, 8, BLUE)));
    assets.reload_atlas("a.plist").unwrap();

    let new = assets.frame("red").unwrap();
    assert!(new.region().mesh.is_some() && new.region().anchor == Some(glam::Vec2::Y));
    assert!(assets.is_atlas_loaded("a.plist") && !assets.has_frame("green"));
    assert_eq!((old.size().x, old.texture()), (8.0, new.texture()));
    assert_eq!(old.texture().data().levels()[0].pixel(0, 0), Some(BLUE));
}

#[test]
fn a_lazy_frame_loads_its_page_on_first_use() {
    let mut assets = Assets::new(files());
    assets.load_atlas_lazily("a.plist").unwrap();
    assert_eq!((assets.report().frames, assets.report().bytes), (2, 0));
    assert_eq!(assets.frame("red").unwrap(), assets.frame("first").unwrap());
    assert_eq!(assets.report().bytes, 16 * 8 * 4);
}

#[test]
fn an_atlas_can_come_from_memory_with_a_given_texture() {
    let (mut assets, page) = (Assets::new(files()), texture(32, 32));
    assets
        .load_atlas_bytes("made", &plist("none.png", &[frame_xml("one", [0, 0, 2, 2], "")]), &page)
        .unwrap();
    assets.load_atlas_with("b.plist", &page).unwrap();
    assert!(["one", "blue"].iter().all(|name| assets.frame(name).unwrap().texture() == &page));
    assert_eq!(assets.remove_atlas("made"), Ok(1));
}

#[test]
fn the_byte_cap_drops_the_longest_unused_textures_and_none_in_use() {
    let source = files();
    for name in ["1.png", "2.png", "3.png", "4.png"] {
        source.insert(name, png(&Image::filled(8, 8, RED)));
    }
    let mut options = AssetOptions::default();
    options.cache_bytes = Some(3 * 256);
    let assets = Assets::with_options(source, options);
    let _in_use = assets.texture("1.png").unwrap();
    for name in ["2.png", "3.png", "2.png", "4.png"] {
        assets.texture(name).unwrap();
    }
    let held =
        |assets: &Assets| assets.report().textures.into_iter().map(|held| held.path).collect::<Vec<_>>();
    assert_eq!(held(&assets), ["1.png", "2.png", "4.png"]);
    assets.rig("hero.json").unwrap();
    assets.texture("a.png").unwrap();
    assert_eq!(held(&assets), ["1.png", "a.png"], "an unused rig gives up its page");
}

#[test]
fn threads_and_clones_share_textures_and_rigs_but_not_frame_names() {
    let assets = Assets::new(files());
    let load = || {
        let mut own = assets.clone();
        own.load_atlas("a.plist").unwrap();
        (own.frame("red").unwrap().texture().clone(), own.rig("hero.json").unwrap())
    };
    let [one, other] =
        std::thread::scope(|scope| [scope.spawn(load), scope.spawn(load)].map(|t| t.join().unwrap()));
    assert!(one.0 == other.0 && std::sync::Arc::ptr_eq(&one.1, &other.1));
    assert!(!assets.has_frame("red"));
}

#[test]
fn preloading_fills_the_cache_and_reports_a_failure() {
    let assets = Assets::new(files());
    let error = assets.preload(["a.plist", "gone.png", "hero.json", "b.png"]).wait().unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::NotFound, Some("gone.png")));
    assert_eq!((assets.report().textures.len(), assets.report().rigs), (3, 1));
}
