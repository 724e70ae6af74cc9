//! Sprite sheets that are filmed from a skeleton, played back as a game would.

use std::fs;

use marionet::prelude::*;
use marionet::tools::SpriteSheet;

use crate::studio::*;

fn paint(mut scene: Scene, seconds: f64) -> Image {
    scene.advance(seconds);
    let view = View::new(64, 32).looking_at(Vec2::new(10.0, 0.0), 1.0);
    CpuPainter::new().paint(scene.draw(&view)).unwrap().into_image()
}

#[test]
fn a_sheet_plays_back_as_the_skeleton_about_the_same_origin() {
    let studio = Studio::new();
    for file in ["a.plist", "b.json", "c.atlas"] {
        assert_eq!(studio.run(0, &format!("render hero.json --all-animations --fps 10 -o {file}")), "");
        let mut assets = Assets::from_dir(studio.path(""));
        assets.load_atlas(file).unwrap();
        for (name, frames) in [("slide", 10), ("../nod", 2)] {
            let clip = if file == "a.plist" {
                assets.load_animations("a-animations.plist").unwrap();
                assets.animation(name).unwrap()
            } else {
                SpriteSheet::open(&assets, file).unwrap().animation(name, 9.0).unwrap()
            };
            assert_eq!(clip.frames().len(), frames, "{file} {name}");
            assert!((clip.duration() - frames as f64 / 10.0).abs() < 1e-4, "{file} {name}");
            // All lie in the box of the widest animation, and are trimmed to the body and head.
            let first = clip.frames()[0].frame();
            assert_eq!(first.size(), Vec2::new(32.0, 16.0));
            assert_eq!(first.region().page_rect().size().element_product(), 8.0 * 12.0);

            let (mut sprite, mut skeleton) = (Scene::new(), Scene::new());
            let mut node = sprite.add(Sprite::new(first));
            node.play_frames(clip.clone()).unwrap();
            if file == "c.atlas" {
                // A region has no anchor, so the game reads the origin.
                let text = fs::read_to_string(studio.path(file)).unwrap();
                assert_eq!(text.matches("origin: 6, 6\n").count(), 12);
                node.anchor(6.0 / 32.0, 6.0 / 16.0);
            }
            let mut hero = Skeleton::new(assets.rig("hero.json").unwrap());
            hero.play(name).unwrap();
            skeleton.add(hero);
            for frame in 0..frames {
                let seconds = frame as f64 / 10.0;
                let shown = paint(sprite.clone(), seconds + 0.05);
                assert_eq!([RED, GREEN].map(|color| count(&shown, color)), [64, 16]);
                assert!(shown == paint(skeleton.clone(), seconds), "{file} {name} {frame}");
            }
        }
    }
}

#[test]
fn a_clip_keeps_its_length_at_any_rate() {
    let studio = Studio::new();
    studio.run(0, "render hero.json --animation ../nod --fps 12 -o a.json");
    let sheet = SpriteSheet::open(&Assets::from_dir(studio.path("")), "a.json").unwrap();
    let clip = sheet.animation("../nod", 9.0).unwrap();
    let milliseconds: Vec<f64> =
        clip.frames().iter().map(|frame| (frame.seconds() * 1000.0).round()).collect();
    assert_eq!(milliseconds, [83.0, 117.0]);
}

#[test]
fn sheets_are_named_as_other_outputs_are_and_spare_the_skeleton_s_files() {
    let studio = Studio::new();
    let page = fs::read(studio.path("hero.png")).unwrap();
    (0..2).for_each(|_| drop(studio.run(0, "render hero.json --all-animations --fps 2 -o hero.plist")));
    assert_eq!(fs::read(studio.path("hero.png")).unwrap(), page);
    assert_eq!(studio.json("inspect hero.plist --json")["frames"].as_array().unwrap().len(), 3);

    studio.run(0, "render hero.json --all-animations --fps 2 --format json -o one/");
    assert_eq!(studio.list("one"), ["hero.json", "hero.png"]);
    studio.run(0, "render hero.json --all-animations --fps 2 --page-format webp -o each/{animation}.atlas");
    assert_eq!(studio.list("each"), ["_nod.atlas", "_nod.webp", "slide.atlas", "slide.webp"]);

    let before = studio.list("");
    for (status, words, advice) in [
        (1, "hero.json --all-animations -o hero.atlas", "this is an input"),
        (1, "hero.json --all-animations -o hero.json", "this is an input"),
        (1, "blue.png -o a.plist", "marionet pack"),
        (1, "hero.json --animation slide --max-size 4 -o a.plist", "slide"),
        (1, "hero.json --animation slide --scale 30 --limit memory_bytes=9000000 -o a.plist", "--scale"),
        (2, "hero.json --format json -o a.plist", "must end in"),
        (2, "hero.json --quality 50 -o a.plist", "--page-format"),
    ] {
        let said = studio.run(status, &format!("render {words}"));
        assert!(said.contains(advice), "{words}: {said}");
    }
    assert_eq!(studio.list(""), before);
    assert!(studio.run(0, "render hero.json --padding 4 -o a.png").contains("sprite sheet do nothing"));
}
