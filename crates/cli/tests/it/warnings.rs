//! Results that would otherwise be wrong, or lose something, without a word.

use std::fs;

use marionet::prelude::*;

use crate::studio::*;

#[test]
fn a_page_replaces_only_an_earlier_page_of_its_atlas() {
    let studio = Studio::new();
    let before = studio.picture("blue.png");
    for words in ["pack hero.png -o blue.plist", "bake hero.json -o blue.atlas"] {
        assert!(studio.run(1, words).contains("blue.png: this would be overwritten"), "{words}");
        assert_eq!(studio.picture("blue.png"), before);
        (0..2).for_each(|_| drop(studio.run(0, &words.replace("blue", &words[..4]))));
    }
}

#[test]
fn a_spine_atlas_is_trimmed_only_if_asked() {
    let studio = Studio::new();
    Image::from_fn(8, 8, |x, _| if x < 4 { RED } else { Color::TRANSPARENT })
        .save(studio.path("half.png"))
        .unwrap();
    assert_eq!(studio.run(0, "pack half.png -o whole.atlas"), "");
    assert!(studio.run(0, "pack half.png -o cut.atlas --trim").contains("a mesh that reaches"));
    assert_eq!(
        ["whole.png", "cut.png"].map(|page| size(&studio.picture(page)).0.min(size(&studio.picture(page)).1)),
        [8, 4]
    );
}

#[test]
fn frames_left_from_a_longer_sequence_are_pointed_out() {
    let studio = Studio::new();
    assert_eq!(studio.run(0, "render hero.json --animation slide --fps 4 -o f/%d.png"), "");
    assert!(
        studio
            .run(0, "render hero.json --animation slide --fps 2 -o f/%d.png")
            .contains("2.png and any later")
    );
}

#[test]
fn what_is_odd_in_an_atlas_is_said_when_it_is_drawn() {
    let studio = Studio::new();
    studio.run(0, "pack blue.png -o sheet.plist");
    let plist = fs::read_to_string(studio.path("sheet.plist")).unwrap();
    studio
        .write("sheet.plist", &plist.replace("textureRect", "texturerect").replace("sheet.png", "gone.png"));
    studio.write("a.scene.json", r#"{"version": 1, "size": [4, 4], "atlases": ["sheet.plist"]}"#);
    for input in ["sheet.plist", "a.scene.json"] {
        let said = studio.run(0, &format!("render {input} -o out.png"));
        assert!(said.contains("has no `textureRect`") && said.contains("sheet.png stands in"), "{said}");
    }
    assert!(
        studio.run(1, "render hero.json --swap head=sheet.plist -o out.png").contains("sheet.plist#FRAME")
    );
}

#[test]
fn a_wider_canvas_shows_no_more_of_a_scene() {
    let studio = Studio::new();
    studio.write(
        "a.scene.json",
        r#"{"version": 1, "size": [4, 4], "nodes": [{"image": "blue.png", "position": [0, 2]}]}"#,
    );
    assert_eq!(count(&studio.render("a.scene.json --size 12x4"), BLUE), 8);
}

#[test]
fn a_character_that_would_show_nothing_is_not_passed_off_as_dressed() {
    let studio = Studio::new();
    let rig = fs::read_to_string(studio.path("hero.json")).unwrap().replace(r#""default""#, r#""knight""#);
    studio.write("hero.json", &rig.replace(r#""slots":["#, r#""slots":[{"name":"hat","bone":"root"},"#));
    studio.write("all.json", r#"[{"version": 1, "items": []}]"#);
    for words in ["bake hero.json -o out.atlas", "render hero.json --outfits all.json -o out/"] {
        assert!(studio.run(1, words).contains("shows nothing without a skin"), "{words}");
    }
    let said = studio.run(0, "render hero.json --skin knight --swap hat=blue.png -o out.png");
    assert!(said.contains("slot \"hat\" never shows a picture"), "{said}");
}

#[test]
fn an_option_of_render_that_has_no_effect_is_pointed_out() {
    let studio = Studio::new();
    for (words, warning) in [
        ("hero.json --quality 90 -o a.png", "--quality does nothing"),
        ("hero.json --animation slide --quality 50 -o a.gif", "--quality does nothing"),
        ("hero.json --colors 16 -o a.png", "--colors does nothing"),
        ("hero.json --small -o a.jpg", "--small does nothing"),
        ("hero.json --animation slide --small -o a.apng", "--small does nothing"),
        ("hero.json --plays 2 -o a.png", "--plays does nothing"),
        ("hero.json --animation slide --plays 2 -o f/%d.png", "cannot hold --plays"),
        ("hero.json --animation slide --still -o g/%d.png", "--still does nothing"),
        ("hero.json --fps 5 -o a.png", "--fps and --duration do nothing"),
        ("hero.json --time 1 -o a.png", "--time does nothing"),
        ("blue.png --fps 5 -o a.gif", "--fps does nothing"),
        ("blue.png --plays 2 -o a.gif", "--plays does nothing"),
        ("blue.png --show bones -o a.png", "--show bones does nothing"),
        ("hero.json --background transparent -o a.jpg", "a JPEG has no alpha"),
        ("blue.png --background #ff000080 -o a.gif", "cannot be translucent"),
        ("hero.json --show overdraw --background red -o a.png", "--background does nothing"),
        ("hero.json --show overdraw --backend gpu -o a.png", "--backend does nothing"),
        ("hero.json --size 9x9 --scale 1 --margin 3 -o a.png", "--margin does nothing"),
        ("hero.json --fit cover -o a.png", "--fit does nothing"),
        ("hero.json --animation slide --fps 120 -o a.webp", "a WebP of more than 90"),
        ("hero.json --animation slide --fps 120 -o a.apng", "an APNG of more than 90"),
    ] {
        let said = studio.run(0, &format!("render {words}"));
        assert!(said.contains(warning) && said.lines().count() == 1, "{words}: {said}");
    }
    for words in [
        "hero.json --quality 50 --background red -o a.jpg",
        "hero.json --animation slide --time 0.5 --small --show bones -o a.png",
        "hero.json --animation slide --fps 90 --plays 2 -o a.webp",
        "hero.json --size 9x9 --margin 1 --swap head=blue.png --fit cover -o a.png",
    ] {
        assert_eq!(studio.run(0, &format!("render {words}")), "", "{words}");
    }
    assert!(studio.run(0, "demo --files art --scale 2").contains("do nothing with --files"));
}

#[test]
fn a_still_of_an_effect_is_taken_where_it_shows_unless_a_time_is_given() {
    let studio = Studio::new();
    let rig = serde_json::json!({
        "skeleton": {"spine": "4.2.00"},
        "bones": [{"name": "root"}],
        "slots": [{"name": "body", "bone": "root"}],
        "skins": [{"name": "default", "attachments": {"body": {"body": {"width": 8, "height": 8}}}}],
        "animations": {"pop": {"slots": {"body": {"attachment": [{"time": 0.0667, "name": "body"}, {"time": 0.1}]}}}},
    });
    studio.write("hero.json", &rig.to_string());
    for (words, warning, red) in [
        ("", "so this is --animation \"pop\" --time 0.0667", 64),
        (" --animation pop", "so this is --time 0.0667", 64),
        (" --animation pop --time 0", "shows nothing at this time", 0),
    ] {
        let said = studio.run(0, &format!("render hero.json{words} -o out.png"));
        assert!(said.contains(warning), "{words}: {said}");
        assert_eq!(count(&studio.picture("out.png"), RED), red, "{words}");
    }
    assert_eq!(count(&studio.render("hero.json --animation pop --time 0.0667"), RED), 64);
}

#[test]
fn an_effect_that_starts_tiny_or_faint_is_not_shown_at_its_start() {
    let studio = Studio::new();
    let shown = serde_json::json!([{"name": "body"}]);
    let scaling = |start: f32| {
        let scale = serde_json::json!([{"x": start, "y": start}, {"time": 0.5}, {"time": 1, "x": 0, "y": 0}]);
        serde_json::json!({"slots": {"body": {"attachment": shown}}, "bones": {"root": {"scale": scale}}})
    };
    let alpha = serde_json::json!([{"value": 0.01}, {"time": 0.5, "value": 1}, {"time": 0.9, "value": 0}]);
    let rig = serde_json::json!({
        "skeleton": {"spine": "4.2.00"},
        "bones": [{"name": "root"}],
        "slots": [{"name": "body", "bone": "root"}],
        "skins": [{"name": "default", "attachments": {"body": {"body": {"width": 200, "height": 200}}}}],
        "animations": {
            "tiny": scaling(0.02),
            "half": scaling(0.5),
            "faint": {"slots": {"body": {"attachment": shown, "alpha": alpha}}},
        },
    });
    studio.write("hero.json", &rig.to_string());
    for words in ["", " --animation tiny", " --animation faint"] {
        let said = studio.run(0, &format!("render hero.json{words} -o out.png"));
        assert!(said.contains("--time 0.5"), "{words}: {said}");
        assert!(count(&studio.picture("out.png"), RED) >= 198 * 198, "{words}");
    }
    assert_eq!(count(&studio.render("hero.json --animation half"), RED), 100 * 100);
}

#[test]
fn nested_regions_are_warned_of_wherever_they_are_shown_alone() {
    let studio = Studio::new();
    let regions = "left\nbounds:0,0,6,6\nright\nbounds:3,2,6,6\napart\nbounds:12,0,4,4\n";
    studio.write("kite.atlas", &format!("hero.png\n{regions}"));
    studio.write("a.scene.json", r#"{"version": 1, "size": [4, 4], "atlases": ["kite.atlas"]}"#);
    for words in
        ["render kite.atlas", "render kite.atlas#left", "render a.scene.json", "trace kite.atlas#left"]
    {
        let said = studio.run(0, &format!("{words} -o out.png"));
        assert!(said.contains("regions overlap") && said.contains("\"left\""), "{words}: {said}");
        assert!(!said.contains("apart\""), "{words}: {said}");
    }
    for words in ["trace kite.atlas#apart", "render hero.atlas", "render hero.json"] {
        assert_eq!(studio.run(0, &format!("{words} -o out.png")), "", "{words}");
    }
}

#[test]
fn a_mask_of_one_part_does_not_cut_away_the_rest() {
    let studio = Studio::new();
    let figure = |height: u32, color: Color| {
        Image::from_fn(16, 16, |x, y| if x < 4 && y < height { color } else { Color::BLACK })
    };
    figure(16, RED).save(studio.path("card.png")).unwrap();
    figure(6, Color::WHITE).save(studio.path("card_mask.png")).unwrap();
    studio.write("card.atlas", "card.png\nall\nbounds:0,0,16,16\n");
    for words in ["trace card.atlas#all", "render card.png"] {
        let said = studio.run(0, &format!("{words} -o out.png"));
        assert!(said.contains("card_mask.png may be its alpha"), "{words}: {said}");
    }
    assert_eq!(studio.picture("out.png"), figure(16, RED));
}

#[test]
fn a_dump_says_what_is_odd_in_its_skeleton_or_idle_in_its_options() {
    let studio = Studio::new();
    assert!(studio.run(0, "dump hero.json --fit cover").contains("--fit does nothing"));
    studio.write(
        "hero.json",
        &fs::read_to_string(studio.path("hero.json")).unwrap().replace("4.2.00", "3.8.75"),
    );
    assert!(studio.run(0, "dump hero.json").contains("3.8.75"));
}

#[test]
fn hidden_files_in_a_folder_are_not_rendered() {
    let studio = Studio::new();
    studio.add_rig("cast/hero");
    fs::copy(studio.path("hero.json"), studio.path("cast/.hero.json")).unwrap();
    ["cast/._hero.json", "cast/.old.skel"].iter().for_each(|name| studio.write(name, "junk"));
    assert_eq!(studio.run(0, "render cast -o out/"), "");
    assert_eq!(studio.list("out"), ["hero.png"]);
}
