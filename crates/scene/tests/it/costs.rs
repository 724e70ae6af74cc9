//! Small files that ask for much. Work is counted here, never timed.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use glam::UVec2;
use marionet_assets::{AssetOptions, Assets, Folder, MemorySource, Source};
use marionet_core::{CancelToken, Error, ErrorKind, Image, Limits, Result};
use marionet_scene::{BakeOptions, Baked, Scene, SceneFile, SpineBake};
use marionet_skeleton::{Fit, Item, Outfit, Skeleton, Swap};

use crate::fixtures::*;

const MIB: u64 = 1 << 20;

/// The fixtures, with a count of each kind of call.
#[derive(Clone, Default)]
struct Counted {
    files: MemorySource,
    /// Reads, looks for a file, listings and decoded pictures.
    calls: Arc<[AtomicUsize; 4]>,
    hides_revisions: bool,
}

impl Counted {
    fn new() -> Self {
        Self { files: files(), ..Self::default() }
    }

    fn take(&self, kind: usize) -> usize {
        self.calls[kind].swap(0, Relaxed)
    }
}

const READS: usize = 0;
const LOOKS: usize = 1;
const LISTINGS: usize = 2;
const DECODED: usize = 3;

impl Source for Counted {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        self.calls[READS].fetch_add(1, Relaxed);
        self.files.read(path, limits)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        self.calls[LOOKS].fetch_add(1, Relaxed);
        self.files.contains(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.calls[LISTINGS].fetch_add(1, Relaxed);
        self.files.list(folder)
    }

    fn revision(&self, path: &str) -> Option<u64> {
        self.files.revision(path).filter(|_| !self.hides_revisions)
    }

    fn decode_image(&self, _: &str, _: &[u8], _: UVec2) -> Option<Result<Image>> {
        self.calls[DECODED].fetch_add(1, Relaxed);
        None
    }
}

fn limits(memory_bytes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.memory_bytes = memory_bytes;
    limits
}

fn within(memory_bytes: u64, source: impl Source + 'static) -> Assets {
    let mut options = AssetOptions::default();
    options.limits = limits(memory_bytes);
    Assets::with_options(source, options)
}

#[track_caller]
fn assert_over_budget<T>(result: Result<T>) {
    let error = result.err().expect("it is refused");
    assert!(
        error.kind() == ErrorKind::LimitExceeded && error.message().contains("`memory_bytes`"),
        "{error}"
    );
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn load_scene(assets: &Assets, members: &str) -> Result<SceneFile> {
    let text = format!(r#"{{"version": 1, "size": [100, 100], {members}}}"#);
    SceneFile::from_bytes(&mut assets.clone(), "s.json", text.as_bytes())
}

fn load_nodes(assets: &Assets, count: usize, node: impl Fn(usize) -> String) -> Result<SceneFile> {
    load_scene(assets, &format!(r#""nodes": [{}]"#, list(count, node)))
}

/// Adds the pages `0.png` and so on, of a quarter of a MiB each, to `hero.atlas`. Each has a frame `fN`.
fn add_pages(source: &MemorySource, count: usize) {
    let (page, mut atlas) = (png(&Image::filled(256, 256, BLUE)), RIG_ATLAS.to_owned());
    for index in 0..count {
        source.insert(&format!("{index}.png"), page.clone());
        atlas += &format!("\n{index}.png\nsize: 256, 256\nf{index}\nbounds: 0, 0, 8, 8\n");
    }
    source.insert("hero.atlas", atlas.into_bytes());
}

/// `rig.json`, with the slot `body` and whatever `members` add. It shows `body` of `hero.atlas`.
fn add_rig(source: &MemorySource, bones: usize, attachment: &str, members: &str) {
    let bones = list(bones, |index| format!(r#"{{"name": "b{index}", "parent": "root", "length": 5}}"#));
    let rig = format!(
        r#"{{"skeleton": {{"spine": "4.2.00"}}, "bones": [{{"name": "root"}}, {bones}],
            "slots": [{{"name": "body", "bone": "root", "attachment": "body"}}],
            "skins": [{{"name": "default", "attachments": {{"body": {{"body": {attachment}}}}}}}] {members}}}"#
    );
    source.insert("rig.json", rig.into_bytes());
}

const SQUARE: &str = r#"{"width": 8, "height": 8}"#;

fn mesh(triangles: usize) -> String {
    let triangles = list(triangles, |_| "0,1,2".into());
    format!(
        r#"{{"type": "mesh", "uvs": [0,0,1,0,1,1], "vertices": [0,0,8,0,8,8], "triangles": [{triangles}]}}"#
    )
}

fn with_physics() -> MemorySource {
    let source = files();
    add_rig(
        &source,
        1,
        SQUARE,
        r#", "physics": [{"name": "p", "bone": "b0", "x": 1, "wind": 3, "fps": 1000}]"#,
    );
    source
}

#[test]
fn a_rig_decodes_and_needs_only_the_pages_that_it_shows() {
    let source = Counted::new();
    add_pages(&source.files, 8);
    source.files.remove("3.png");
    let rig = within(MIB, source.clone()).rig("hero.json").unwrap();
    assert_eq!((rig.textures().len(), source.take(DECODED)), (1, 1));
}

#[test]
fn a_scene_decodes_only_the_pages_that_it_shows_and_its_other_frames_outlive_their_files() {
    let source = Counted::new();
    add_pages(&source.files, 8);
    let mut assets = within(MIB, source.clone());
    let text = br#"{"version": 1, "size": [9, 9], "atlases": ["hero.atlas"], "nodes": [{"frame": "f2"}]}"#;
    SceneFile::from_bytes(&mut assets, "s.json", text).unwrap();
    assert_eq!(source.take(DECODED), 1);
    source.files.remove("5.png");
    assert_eq!(assets.frame("f5").unwrap().texture().data().levels()[0].pixel(0, 0), Some(BLUE));
}

#[test]
fn an_atlas_decides_the_pixel_format_of_its_page_though_a_sprite_shows_the_file_first() {
    let source = files();
    source.insert("b.png", png(&Image::filled(8, 8, marionet_core::Color::rgb(0x1F, 0, 0))));
    let atlas = String::from_utf8(plist("b.png", &[frame_xml("one", [0, 0, 8, 8], "")])).unwrap();
    let format = "<key>pixelFormat</key><string>RGBA4444</string><key>format</key>";
    source.insert("b.plist", atlas.replace("<key>format</key>", format).into_bytes());
    let assets = Assets::new(source);
    let _scene = load_scene(&assets, r#""atlases": ["b.plist"], "nodes": [{"image": "b.png"}]"#).unwrap();
    assert_eq!(assets.texture("b.png").unwrap().data().levels()[0].pixel(0, 0).unwrap().r, 0x11);
}

#[test]
fn pages_times_their_size_are_bounded_however_they_are_named() {
    let source = Counted::new();
    add_pages(&source.files, 40);
    let assets = || within(2 * MIB, source.clone());
    assert_over_budget(assets().load_atlas("hero.atlas"));
    assert!(source.take(DECODED) <= 9);
    assert_over_budget(load_nodes(&assets(), 40, |index| format!(r#"{{"image": "{index}.png"}}"#)));
    for key in [|index| format!("{index}.png"), |index| format!("hero.atlas#f{index}")] {
        let outfit =
            Outfit::new().with((0..40).fold(Item::new("all"), |item, index| item.swap("body", key(index))));
        let assets = assets();
        let mut hero = Skeleton::new(assets.rig("hero.json").unwrap());
        assert_over_budget(hero.wear(&outfit, &assets));
        assert_over_budget(assets.wear_from(&mut hero, &outfit, ""));
        assert_eq!(hero.outfit().items().len(), 0);
    }
}

#[test]
fn a_cache_neither_helps_nor_harms_a_load() {
    let source = files();
    add_pages(&source, 40);
    let assets = within(2 * MIB, source);
    let show = |first: usize, count| {
        load_nodes(&assets, count, |index| format!(r#"{{"image": "{}.png"}}"#, first + index))
    };
    let served: Vec<SceneFile> = (0..20).map(|request| show(2 * request, 2).unwrap()).collect();
    assert_eq!((served.len(), assets.report().bytes as u64), (20, 10 * MIB));
    assert_over_budget(show(0, 40));
    load_nodes(&assets, 200, |_| r#"{"image": "0.png"}"#.into()).unwrap();
}

#[test]
fn a_large_cache_stays_under_its_cap_and_keeps_the_latest() {
    let (source, tile) = (MemorySource::new(), png(&Image::filled(8, 8, RED)));
    let mut options = AssetOptions::default();
    options.cache_bytes = Some(200 * 256);
    let assets = Assets::with_options(source.clone(), options);
    for index in 0..500 {
        source.insert(&format!("{index:03}.png"), tile.clone());
        assets.texture(&format!("{index:03}.png")).unwrap();
        assert!(assets.report().bytes <= 200 * 256);
    }
    let held = assets.report().textures;
    assert!(held.len() >= 196 && held[0].path == format!("{}.png", 500 - held.len()));
}

#[test]
fn a_file_is_not_read_into_memory_that_is_not_there() {
    let source = files();
    source.insert("large", vec![0; 2000]);
    let error = within(1000, source).read("large").unwrap_err();
    assert_eq!(error.file(), Some("large"));
    assert_over_budget::<()>(Err(error));
}

#[test]
fn nodes_times_what_each_holds_are_bounded() {
    let skeleton = r#"{"skeleton": "rig.json"}"#;
    let refuses_many = |source: MemorySource, before: &str, node: &str| {
        let assets = within(16 * MIB, source);
        let load =
            |count| load_scene(&assets, &format!(r#"{before} "nodes": [{}]"#, list(count, |_| node.into())));
        load(2).unwrap();
        assert_over_budget(load(500));
    };
    for (bones, attachment) in [(1000, SQUARE.to_owned()), (1, mesh(2000))] {
        let source = files();
        add_rig(&source, bones, &attachment, "");
        refuses_many(source, "", skeleton);
    }
    let source = files();
    add_pages(&source, 1);
    let assets = within(16 * MIB, source);
    let traced = |epsilon| format!(r#"{{"image": "0.png", "polygon": {{"epsilon": {epsilon}}}}}"#);
    load_nodes(&assets, 500, |_| traced(2)).expect("they share one tracing");
    assert_over_budget(load_nodes(&assets, 500, traced));

    let source = files();
    let polygon = format!(
        "<key>triangles</key><string>{}</string><key>vertices</key><string>0 0 4 0 0 4</string>\
         <key>verticesUV</key><string>0 0 4 0 0 4</string>",
        "0 1 2 ".repeat(2000)
    );
    source.insert(
        "a.plist",
        plist("a.png", &[frame_xml("plain", [0, 0, 4, 4], ""), frame_xml("many", [0, 0, 4, 4], &polygon)]),
    );
    let atlas = r#""atlases": ["a.plist"],"#;
    refuses_many(source.clone(), atlas, r#"{"frame": "many"}"#);
    refuses_many(source.clone(), atlas, r#"{"animation": {"frames": ["plain", "many"], "delay": 1}}"#);
    refuses_many(source, atlas, r#"{"skeleton": "hero.json", "swap": [{"slot": "body", "frame": "many"}]}"#);
}

#[test]
fn overlays_times_their_mesh_are_bounded() {
    let source = files();
    add_rig(&source, 1, &mesh(2000), "");
    let assets = within(16 * MIB, source);
    let mut hero = Skeleton::new(assets.rig("rig.json").unwrap());
    let tattoos = |count| (0..count).fold(Item::new("ink"), |item, _| item.overlay("body", "b.png"));
    hero.put_on(tattoos(4), &assets).unwrap();
    assert_over_budget(hero.put_on(tattoos(1000), &assets));
}

#[test]
fn nodes_times_stepped_time_are_bounded() {
    let assets = within(4 * MIB, with_physics());
    let node = |_| r#"{"skeleton": "rig.json", "time": 20}"#.into();
    load_nodes(&assets, 2, node).unwrap();
    assert_over_budget(load_nodes(&assets, 100, node));

    let mut scene = load_nodes(&assets, 100, |_| r#"{"skeleton": "rig.json"}"#.into()).unwrap().scene;
    let (before, go_on) = (scene.dump(&view()), CancelToken::new());
    assert_over_budget(scene.fast_forward_within(20.0, assets.limits(), &go_on));
    assert!(scene.fast_forward_within(4000.0, &Limits::default(), &go_on).is_err());
    assert_eq!(scene.dump(&view()), before);
    assert!(scene.work(1.0) > 100 * 1000 && scene.work(0.0) < 100 * 1000);
}

#[test]
fn a_dump_is_bounded_by_all_of_its_times() {
    let hero = Skeleton::new(Assets::new(with_physics()).rig("rig.json").unwrap());
    let dump =
        |count| marionet_skeleton::script::dump_times(&hero, None, &vec![20.0; count], &limits(4 * MIB));
    dump(2).unwrap();
    assert_over_budget(dump(100));
}

#[test]
fn stepping_within_limits_gives_the_same_pose() {
    let hero = Skeleton::new(Assets::new(with_physics()).rig("rig.json").unwrap());
    let (limits, go_on) = (Limits::default(), CancelToken::new());
    let (mut plain, mut alone, mut scene) = (hero.clone(), hero.clone(), Scene::new());
    let node = scene.add(hero.clone()).id();
    plain.fast_forward(0.3);
    alone.fast_forward_within(0.3, &limits, &go_on).unwrap();
    scene.fast_forward_within(0.3, &limits, &go_on).unwrap();
    let place = |skeleton: &Skeleton| skeleton.bone_world("b0").unwrap();
    assert_ne!(place(&plain), place(&hero));
    assert_eq!([place(&alone), place(scene.skeleton(node).unwrap())], [place(&plain); 2]);
}

#[test]
fn cancelling_stops_loading_stepping_and_baking() {
    /// Cancels when it is asked for a picture.
    struct Cancelling(Counted, CancelToken);
    impl Source for Cancelling {
        fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
            self.1.cancel();
            self.0.read(path, limits)
        }
        fn contains(&self, path: &str) -> Result<bool> {
            self.0.contains(path)
        }
    }
    let (source, cancel) = (Counted::new(), CancelToken::new());
    add_pages(&source.files, 10);
    let shared = Assets::new(Cancelling(source.clone(), cancel.clone()));
    let request = shared.clone().with_cancel(cancel.clone());
    let stopped = load_nodes(&request, 10, |index| format!(r#"{{"image": "{index}.png"}}"#));
    assert_eq!((stopped.unwrap_err().kind(), source.take(READS)), (ErrorKind::Cancelled, 1));

    let mut hero = Skeleton::new(shared.rig("hero.json").expect("other requests go on"));
    let mut options = BakeOptions::default();
    options.cancel = cancel.clone();
    let mut scene = Scene::new();
    scene.add(hero.clone());
    let errors = [
        Baked::new(&hero, &options).err(),
        SpineBake::new(&hero, "page", &options).err(),
        hero.fast_forward_within(1.0, shared.limits(), &cancel).err(),
        scene.fast_forward_within(1.0, shared.limits(), &cancel).err(),
    ];
    assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::Cancelled); 4]);
}

#[test]
fn a_bake_is_bounded_by_all_of_its_pictures() {
    let mut options = BakeOptions::default();
    options.limits = limits(4 * MIB);
    let with_overlays = |count, fit| {
        let mut hero = Skeleton::new(Assets::new(files()).rig("hero.json").unwrap());
        for _ in 0..count {
            hero.overlay("body", Swap::new(Image::filled(128, 128, RED)).fit(fit)).unwrap();
        }
        hero
    };
    Baked::new(&with_overlays(1, Fit::Natural), &options).unwrap();
    assert_over_budget(Baked::new(&with_overlays(60, Fit::Natural), &options));
    SpineBake::new(&with_overlays(1, Fit::Contain), "page", &options).unwrap();
    assert_over_budget(SpineBake::new(&with_overlays(60, Fit::Contain), "page", &options));
}

#[test]
fn a_key_of_many_parts_takes_few_looks() {
    let source = Counted::new();
    let error = Assets::new(source.clone()).picture(&"a/#".repeat(600)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(source.take(LOOKS) + source.take(LISTINGS) < 30);

    source.files.insert("x#y/a#1.atlas", b"../a.png\n#2\nbounds: 0, 0, 2, 2\n".as_slice());
    source.files.insert("x#y/a.png", png(&Image::new(4, 4)));
    assert_eq!(Assets::new(source).picture("X#Y/a#1.atlas##2").unwrap().name(), "#2");
}

#[test]
fn many_keys_read_their_atlas_once() {
    let frames: Vec<String> =
        (0..300).map(|index| frame_xml(&format!("f{index}"), [0, 0, 4, 4], "")).collect();
    let keys = || (0..300).map(|index| format!("a.plist#f{index}"));
    let source = Counted { hides_revisions: true, ..Counted::new() };
    source.files.insert("a.plist", plist("a.png", &frames));
    let assets = Assets::new(source.clone());
    let mut hero = Skeleton::new(assets.rig("hero.json").unwrap());
    source.take(READS);
    hero.put_on(keys().fold(Item::new("all"), |item, key| item.swap("body", key)), &assets).unwrap();
    assert_eq!(source.take(READS), 2, "the atlas and its page");

    let source = Counted { hides_revisions: false, ..source };
    let assets = Assets::new(source.clone());
    keys().for_each(|key| drop(assets.picture(&key).unwrap()));
    assert_eq!(source.take(READS), 2);
    source.files.insert("a.plist", plist("a.png", &[frame_xml("f0", [0, 0, 2, 2], "")]));
    assert_eq!(assets.picture("a.plist#f0").unwrap().size().x, 2.0);
}

#[test]
fn a_folder_is_listed_once_for_any_number_of_names_in_another_case() {
    for hides_revisions in [false, true] {
        let source = Counted { hides_revisions, ..Counted::default() };
        for index in 0..100 {
            source.files.insert(&format!("Art/{index}.png"), Vec::new());
        }
        let assets = Assets::new(source.clone());
        for index in 0..100 {
            assert_eq!(
                assets.with_empty_caches().locate(&format!("art/{index}.PNG")),
                Ok(format!("Art/{index}.png"))
            );
        }
        assert_eq!(source.take(LISTINGS), 3, "art, the top folder and Art");
        source.files.insert("Art/new.png", Vec::new());
        source.files.remove("Art/0.png");
        assert_eq!(assets.locate("art/NEW.png").unwrap(), "Art/new.png");
        assert_eq!(assets.locate("art/0.PNG").unwrap_err().kind(), ErrorKind::NotFound);
    }
}

#[test]
fn a_file_that_changes_on_disk_at_once_is_seen() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: Vec<u8>| std::fs::write(folder.path().join(name), bytes).unwrap();
    let assets = Assets::new(Folder::confined(folder.path()));
    for side in 1..9 {
        write(&format!("{side}.png"), png(&Image::new(8, 8)));
        write("a.plist", plist(&format!("{side}.PNG"), &[frame_xml("f", [0, 0, side, side], "")]));
        assert_eq!(assets.picture("a.plist#f").unwrap().size().x, side as f32);
    }
}

#[test]
fn a_source_hears_of_all_that_a_scene_lacks_in_one_try() {
    /// Has no picture yet.
    struct Slow(MemorySource, Arc<Mutex<BTreeSet<String>>>);
    impl Source for Slow {
        fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
            self.0.read(path, limits)
        }
        fn contains(&self, path: &str) -> Result<bool> {
            if !path.ends_with(".png") {
                return self.0.contains(path);
            }
            self.1.lock().unwrap().insert(path.into());
            Err(Error::new(ErrorKind::Pending, "it is on its way"))
        }
    }
    let (source, wanted) = (files(), Arc::default());
    add_pages(&source, 2);
    let mut assets = Assets::new(Slow(source, Arc::clone(&wanted)));
    let take = || std::mem::take(&mut *wanted.lock().unwrap()).into_iter().collect::<Vec<String>>();
    assert_eq!(assets.load_atlas("hero.atlas").unwrap_err().kind(), ErrorKind::Pending);
    assert_eq!(take(), ["0.png", "1.png", "hero.png"]);
    let nodes = r#""nodes": [{"image": "a.png", "children": [{"image": "b.png"}]}, {"image": "0.png"}]"#;
    assert_eq!(load_scene(&assets, nodes).unwrap_err().kind(), ErrorKind::Pending);
    assert_eq!(take(), ["0.png", "a.png", "b.png"]);
}
