//! `marionet render` and `marionet demo`, on a rig of two coloured squares.

use std::fs;

use marionet::prelude::*;
use serde_json::json;

use crate::studio::{BLUE, GREEN, RED, Studio, count, size};

#[test]
fn the_canvas_holds_the_whole_animation_at_every_moment() {
    let studio = Studio::new();
    assert_eq!(size(&studio.render("hero.json")), (12, 16));
    for (time, left) in [(0.0, 2), (0.5, 12), (0.95, 21)] {
        let picture = studio.render(&format!("hero.json --animation slide --time {time}"));
        assert_eq!(size(&picture), (32, 16));
        assert_eq!(picture.row(10).iter().position(|pixel| pixel.a > 0), Some(left));
    }
}

#[test]
fn size_scale_margin_and_background_set_the_canvas() {
    let studio = Studio::new();
    assert_eq!(size(&studio.render("hero.json --scale 2 --margin 0")), (16, 24));
    let fitted = studio.render("hero.json --size 100x40 --background #00f");
    assert_eq!((size(&fitted), count(&fitted, RED), fitted.pixel(0, 0)), ((100, 40), 24 * 24, Some(BLUE)));
    assert_eq!(
        studio.render("hero.json --background #ff000080").pixel(0, 0),
        Some(Color::rgba(255, 0, 0, 128))
    );
    studio.run(0, "render hero.json --size 64x64 --margin 24 -o out.jpg");
    assert_eq!(studio.picture("out.jpg").pixel(0, 0), Some(Color::WHITE));
}

#[test]
fn a_swap_replaces_one_part() {
    let picture = Studio::new().render("hero.json hero.atlas --swap head=blue.png");
    assert_eq!([RED, GREEN, BLUE].map(|color| count(&picture, color)), [64, 0, 16]);
}

#[test]
fn an_animation_has_the_frames_that_are_asked_for() {
    let studio = Studio::new();
    assert!(studio.run(0, "render hero.json -o a.gif").contains("longest animation, \"slide\""));
    assert_eq!((studio.gif_delays("a.gif").len(), studio.gif_delays("a.gif").iter().sum()), (30, 100));
    studio.run(0, "render hero.json --animation slide --fps 10 --duration 0.3 -o a.gif");
    assert_eq!(studio.gif_delays("a.gif"), [10; 3]);
    assert!(studio.run(0, "render hero.json --animation slide --fps 60 -o a.gif").contains("more than 50"));
    assert_eq!(studio.gif_delays("a.gif"), [2; 50]);
}

#[test]
fn frames_are_the_stills_of_their_moments() {
    let studio = Studio::new();
    studio.run(0, "render hero.json --animation slide --fps 4 -o frames/%02d.png");
    assert_eq!(studio.list("frames"), ["00.png", "01.png", "02.png", "03.png"]);
    assert_eq!(studio.picture("frames/02.png"), studio.render("hero.json --animation slide --time 0.5"));
    for name in ["a.gif", "a.webp", "a.apng"] {
        studio.run(0, &format!("render hero.json --animation slide --time 0.25 -o {name}"));
        assert_eq!(studio.picture(name), studio.picture("frames/01.png"), "{name}");
    }
}

#[test]
fn the_file_does_not_depend_on_the_number_of_threads() {
    let studio = Studio::new();
    for format in ["gif", "webp"] {
        let [one, three] = [1, 3].map(|threads| {
            studio.run(
                0,
                &format!(
                    "render hero.json --animation slide --supersample 3 --threads {threads} -o a.{format}"
                ),
            );
            fs::read(studio.path(&format!("a.{format}"))).unwrap()
        });
        assert_eq!(one, three);
    }
}

#[test]
fn a_folder_is_finished_past_a_broken_file_and_names_stay_inside() {
    let studio = Studio::new();
    studio.add_rig("cast/one");
    studio.add_rig("cast/more/two");
    studio.write("cast/broken.skel", "not a skeleton");
    let said = studio.run(1, "render cast --all-animations -o out");
    assert!(said.contains("broken.skel") && said.contains("1 failed, and 4 were written"), "{said}");
    assert_eq!(studio.list("out"), ["more", "one-_nod.gif", "one-slide.gif"]);
    assert_eq!(studio.gif_delays("out/more/two-_nod.gif").len(), 6);
    studio.run(0, "render hero.json --all-animations --fps 5 -o each/{animation}/%d.png");
    assert_eq!(studio.list("each/slide").len(), 5);
}

#[test]
fn each_outfit_gets_its_own_portrait() {
    let studio = Studio::new();
    let wearing = |picture| json!({"version": 1, "items": [{"name": "face", "swap": [{"slot": "head", "picture": picture}]}]});
    studio.write("bo.json", &wearing("hero.atlas#body").to_string());
    let outfits =
        json!({"al": wearing("blue.png"), "bo": "bo.json", "cy": {"items": []}, "di": wearing("lost.png")});
    studio.write("list.json", &json!({"version": 1, "outfits": outfits}).to_string());
    let said =
        studio.run(1, "render hero.json --outfits list.json --focus head --margin 0 --size 32x32 -o faces/");
    assert!(said.contains("lost.png") && said.contains("di.png is not written"), "{said}");
    assert_eq!(studio.list("faces"), ["al.png", "bo.png", "cy.png"]);
    for (name, color) in [("al", BLUE), ("bo", RED), ("cy", GREEN)] {
        assert_eq!(count(&studio.picture(&format!("faces/{name}.png")), color), 32 * 32, "{name}");
    }
}

#[test]
fn no_input_is_overwritten_even_one_that_is_read_later() {
    let studio = Studio::new();
    let page = fs::read(studio.path("hero.png")).unwrap();
    assert!(studio.run(1, "render hero.json -o hero.png").contains("this is an input"));
    fs::create_dir(studio.path("other")).unwrap();
    fs::copy(studio.path("blue.png"), studio.path("other/hero.png")).unwrap();
    fs::copy(studio.path("hero.json"), studio.path("twin.json")).unwrap();
    assert!(studio.run(1, "render other/hero.png twin.json --threads 1 -o ./").contains("this is an input"));
    assert_eq!(fs::read(studio.path("hero.png")).unwrap(), page);
    assert!(studio.list("").iter().all(|name| !name.ends_with(".tmp")));
}

#[test]
fn textures_and_atlases_can_be_rendered() {
    let studio = Studio::new();
    assert_eq!(studio.render("hero.atlas#head"), Image::filled(4, 4, GREEN));
    assert_eq!(studio.render("blue.png --scale 2"), Image::filled(8, 8, BLUE));
    studio.run(0, "render hero.atlas --fps 2 -o book/%d.png");
    assert_eq!(
        [count(&studio.picture("book/0.png"), RED), count(&studio.picture("book/1.png"), GREEN)],
        [64, 16]
    );
}

#[test]
fn debug_views_each_change_the_picture() {
    let studio = Studio::new();
    let views = ["", " --show wireframe", " --show bones", " --show overdraw"]
        .map(|view| studio.render(&format!("hero.json{view}")));
    assert!((1..4).all(|index| !views[..index].contains(&views[index])));
}

#[test]
fn mistakes_are_explained_and_write_nothing() {
    let studio = Studio::new();
    let before = studio.list("");
    for (status, words, advice) in [
        (1, "hero.json --animation slid -o a.gif", "did you mean \"slide\"?"),
        (1, "hero.json --focus hed -o a.png", "did you mean \"head\"?"),
        (1, "lost.json -o a.png", "lost.json"),
        (1, "hero.json --scale 9000 -o a.gif", "canvas_side"),
        (1, "hero.json --animation slide --duration 1e9 -o a.webp", "animation_seconds"),
        (2, "hero.json -o a.avi", "does not say which format"),
        (2, "hero.json -o %d.mp4", "numbered frames are"),
        (2, "hero.json --show overdraw -o a.psd", "has no layers"),
        (2, "hero.json --all-animations -o a.gif", "{animation}"),
        (2, "blue.png --skin red -o a.png", "no input is a skeleton"),
        (2, "hero.json --size 0x4 -o a.png", "WIDTHxHEIGHT"),
    ] {
        let said = studio.run(status, &format!("render {words}"));
        assert!(said.contains(advice), "{words}: {said}");
    }
    assert_eq!(studio.list(""), before);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_gpu_the_cpu_is_suggested() {
    let studio = Studio::new();
    let mut command = studio.command("render hero.json --backend gpu -o a.png");
    let no_drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, studio.path("none.json")));
    let said =
        command.envs(no_drivers).env("WGPU_BACKEND", "vulkan").assert().code(1).get_output().stderr.clone();
    assert!(String::from_utf8_lossy(&said).contains("leave out `--backend gpu`"));
}

#[test]
fn the_demo_is_an_animation_and_says_where() {
    let studio = Studio::new();
    studio.command("demo --scale 0.1 --fps 2").assert().success().stdout("wrote marionet-demo.gif (72×40)\n");
    assert_eq!(studio.gif_delays("marionet-demo.gif"), [50; 4]);
}

#[test]
fn the_demos_files_give_the_demo_and_replace_nothing() {
    let studio = Studio::new();
    studio.run(0, "demo --files art");
    studio.run(0, "demo --scale 0.1 -o demo.png");
    assert_eq!(studio.render("art/demo.scene.json --scale 0.1"), studio.picture("demo.png"));
    studio.write("art/puppet.json", "edited");
    assert!(studio.run(1, "demo --files art").contains("puppet.json"));
    assert_eq!(fs::read(studio.path("art/puppet.json")).unwrap(), b"edited");
}

#[test]
fn a_bmp_that_miscounts_its_planes_or_colours_opens() {
    let studio = Studio::new();
    for (planes, colors) in [(0, 2), (1, 0), (1, 999)] {
        let words: [u32; 16] =
            [66, 0, 62, 40, 2, 1, 8 << 16 | planes, 0, 4, 0, 0, colors, 0, 0xFF_0000, 0xFF, 0x100];
        let file = [b"BM", words.map(u32::to_le_bytes).as_flattened()].concat();
        fs::write(studio.path("odd.bmp"), file).unwrap();
        assert_eq!(studio.render("odd.bmp").pixels(), [RED, BLUE], "{planes} {colors}");
    }
}

#[test]
fn mipmaps_average_what_is_shown_small_and_other_commands_say_that_they_have_no_use_for_them() {
    let studio = Studio::new();
    let stripes = Image::from_fn(64, 64, |x, _| if x % 8 == 0 { Color::WHITE } else { Color::BLACK });
    stripes.save(studio.path("stripes.png")).unwrap();
    let grey = |words| count(&studio.render(words), Color::rgb(32, 32, 32));
    assert_eq!([grey("stripes.png --size 8x8"), grey("stripes.png --size 8x8 --mipmaps")], [0, 64]);
    assert!(studio.run(0, "inspect stripes.png --mipmaps").contains("--mipmaps does nothing"));
}
