//! What a server needs to bound a request. The painter's own bounds are tested in `marionet-cpu`.

use std::sync::{Arc, Mutex};

use marionet::prelude::*;
use marionet::{AssetOptions, CancelToken, ErrorKind, Limits, MemorySource, Result, Source, StillFormat};

fn capped(source: MemorySource, bytes: usize) -> Assets {
    let mut options = AssetOptions::default();
    options.cache_bytes = Some(bytes);
    Assets::with_options(source, options)
}

fn red_png(side: u32) -> Vec<u8> {
    Image::filled(side, side, Color::rgb(255, 0, 0)).encode(StillFormat::Png).unwrap()
}

/// `0.json`, `1.json` and so on, of 1,000 bytes each. They show the 4×4 page of `all.atlas` on slot `body`.
fn rigs(count: usize) -> MemorySource {
    let rig = r#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}],
        "slots": [{"name": "body", "bone": "root", "attachment": "body"}],
        "skins": [{"name": "default", "attachments": {"body": {"body": {"width": 4, "height": 4}}}}]}"#;
    let source = MemorySource::new();
    source
        .insert("all.atlas", b"all.png\nbody\nbounds: 0, 0, 4, 4\n".as_slice())
        .insert("all.png", red_png(4));
    for number in 0..count {
        source.insert(&format!("{number}.json"), format!("{rig:1000}").into_bytes());
    }
    source
}

fn paint(hero: Skeleton, mut painter: CpuPainter) -> Result<Image> {
    let mut scene = Scene::new();
    scene.add(hero).position(2.0, 2.0);
    Ok(painter.paint(scene.draw(&View::new(4, 4)))?.into_image())
}

#[test]
fn rigs_count_towards_the_cap_and_a_popular_one_stays() {
    let assets = capped(rigs(20), 3_500);
    let popular = Arc::downgrade(&assets.rig("0.json").unwrap());
    for number in 1..20 {
        assets.rig(&format!("{number}.json")).unwrap();
        assets.rig("0.json").unwrap();
    }
    assert_eq!((assets.report().rigs, popular.strong_count()), (3, 1));
}

#[test]
fn a_photos_reduced_copy_goes_with_its_wearer_and_stays_in_no_cache() {
    let source = rigs(1);
    source.insert("photo.png", red_png(64));
    let assets = Assets::new(source);
    let (rig, photo) = (assets.rig("0.json").unwrap(), assets.picture("photo.png").unwrap());
    let mut hero = Skeleton::new(Arc::clone(&rig));
    hero.swap("body", &photo).unwrap();
    let mut scene = Scene::new();
    scene.add(hero).position(2.0, 2.0);
    let copy = scene.draw(&View::new(4, 4)).runs()[0].state().texture.unwrap().downgrade();
    assert_ne!(copy.upgrade().unwrap().id(), photo.texture().id());
    drop(scene);
    assert!(copy.upgrade().is_none());
}

#[test]
fn threads_get_right_pictures_from_a_cache_that_keeps_evicting() {
    let source = rigs(8);
    let shade = |number: u8| Image::filled(4, 4, Color::rgb(0, number, 0));
    for number in 0..8 {
        source.insert(&format!("{number}.png"), shade(number).encode(StillFormat::Png).unwrap());
    }
    let assets = &capped(source, 2_200);
    std::thread::scope(|scope| {
        for first in 0..4 {
            scope.spawn(move || {
                for number in (first..first + 50).map(|turn| turn % 8) {
                    let mut hero = Skeleton::new(assets.rig(&format!("{number}.json")).unwrap());
                    let shirt = Item::new("shirt").swap("body", format!("{number}.png"));
                    hero.put_on(shirt, assets).unwrap();
                    assert!(paint(hero, CpuPainter::new()).unwrap() == shade(number));
                }
            });
        }
    });
    assets.texture("all.png").unwrap();
    assert!(assets.report().rigs <= 2);
}

/// Notes the name of each thread that reads a file.
struct Watched(MemorySource, Arc<Mutex<Vec<String>>>);

impl Source for Watched {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        self.1.lock().unwrap().push(std::thread::current().name().unwrap_or_default().to_owned());
        self.0.read(path, limits)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        self.0.contains(path)
    }
}

#[test]
fn parallel_work_stays_in_the_callers_pool_even_one_of_a_single_thread() {
    let (source, readers) = (MemorySource::new(), Arc::default());
    source.insert("a.png", red_png(2)).insert("b.png", red_png(2));
    let assets = Assets::new(Watched(source, Arc::clone(&readers)));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "request".into());
    pool.build().unwrap().install(|| assets.preload(["a.png", "b.png"]).wait()).unwrap();
    let mut readers = readers.lock().unwrap();
    readers.dedup();
    assert_eq!((assets.report().textures.len(), &readers[..]), (2, &["request".to_owned()][..]));
}

#[test]
fn error_kinds_tell_bad_requests_from_other_failures() {
    let source = rigs(1);
    source.insert("future.json", br#"{"skeleton": {"spine": "5.0.01"}, "bones": []}"#.as_slice());
    source.insert("cut.png", red_png(8)[..40].to_vec());
    let assets = Assets::new(source);
    let hero = || Skeleton::new(assets.rig("0.json").unwrap());
    let badges = (0..2_000).fold(Item::new("badges"), |item, _| item.overlay("body", "all.png"));
    let cancel = CancelToken::new();
    cancel.cancel();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), "").unwrap();
    for (outcome, kind, is_bad_input) in [
        (assets.rig("lost.json").map(drop), ErrorKind::NotFound, true),
        (assets.picture("cut.png").map(drop), ErrorKind::Malformed, true),
        (assets.rig("future.json").map(drop), ErrorKind::Unsupported, true),
        (hero().hide("tail"), ErrorKind::UnknownName, true),
        (hero().wear(&Outfit::new().with(badges.clone()), &assets), ErrorKind::LimitExceeded, true),
        (hero().put_on(badges, &assets), ErrorKind::LimitExceeded, true),
        (paint(hero(), CpuPainter::new().with_pixel_budget(8)).map(drop), ErrorKind::LimitExceeded, true),
        (paint(hero(), CpuPainter::new().with_cancel(cancel)).map(drop), ErrorKind::Cancelled, false),
        (Image::new(1, 1).save(folder.path().join("file/a.png")), ErrorKind::Io, false),
    ] {
        let error = outcome.unwrap_err();
        assert_eq!((error.kind(), error.kind().is_bad_input()), (kind, is_bad_input), "{error}");
    }
}
