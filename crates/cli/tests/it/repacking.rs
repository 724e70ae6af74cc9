//! Atlases as the inputs of `pack`.

use std::fs;

use marionet::Limits;
use marionet::prelude::*;
use marionet::tools::{AtlasFile, AtlasFrame, SpriteSheet, UnpackOptions, unpack};
use serde_json::{Value, json};

use crate::studio::{BLUE, RED, Studio, size};

/// No two pixels are alike, and some are translucent.
fn noise(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| {
        Color::rgba(7 * x as u8, 7 * y as u8, 200, 255 - 40 * ((x + y) % 3) as u8)
    })
}

impl Studio {
    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn atlas(&self, name: &str) -> AtlasFile {
        AtlasFile::read(self.text(name).as_bytes(), &Limits::default()).unwrap()
    }

    pub(crate) fn frames(&self, name: &str) -> Vec<(String, Image)> {
        let mut frames = unpack(&Assets::from_dir(self.path("")), name, &UnpackOptions::default()).unwrap();
        frames.sort_by(|one, other| one.0.cmp(&other.0));
        frames
    }

    /// `ui.plist`: odd names, an alias, an anchor, a turn, a rounded offset, and two meshes that share a square.
    fn add_plist(&self) {
        let frame = |name: &str, rect: &str, keys: &[(&str, &str)], more: &str| {
            let keys = keys.iter().map(|(key, text)| format!("<key>{key}</key><string>{text}</string>"));
            let keys: String = keys.collect();
            format!("<key>{name}</key><dict><key>textureRect</key><string>{rect}</string>{keys}{more}</dict>")
        };
        let mesh = |name, rect, [vertices, uvs]: [&str; 2]| {
            frame(name, rect, &[("vertices", vertices), ("verticesUV", uvs), ("triangles", "0 1 2")], "")
        };
        let rounded =
            [("spriteSourceSize", "{9,8}"), ("sourceColorRect", "{{3,1},{4,6}}"), ("anchor", "{0.25,0.1}")];
        let frames = [
            frame(
                "./name (1)",
                "{{1,1},{4,6}}",
                &rounded,
                "<key>aliases</key><array><string>other</string></array>",
            ),
            frame("x.jpg", "{{8,1},{3,9}}", &[], "<key>textureRotated</key><true/>"),
            frame("panel.9.png", "{{20,0},{6,10}}", &[], ""),
            mesh("upper", "{{0,12},{8,8}}", ["0 0 8 0 0 8", "0 12 8 12 0 20"]),
            mesh("lower", "{{2,14},{8,8}}", ["8 0 8 8 0 8", "10 14 10 22 2 22"]),
        ];
        let metadata = "<key>format</key><integer>3</integer><key>pixelFormat</key><string>RGBA4444</string>";
        let frames = frames.concat();
        self.write("ui.plist", &format!("<plist><dict><key>frames</key><dict>{frames}</dict><key>metadata</key><dict>{metadata}</dict></dict></plist>"));
        noise(32, 32).save(self.path("ui.png")).unwrap();
    }

    /// `toy.json`: a region, two meshes whose rectangles overlap, and a mesh that reaches into its trimmed margin.
    fn add_nested_rig(&self, page_keys: &str) {
        let mesh = |x: i32, uvs: [f32; 6]| {
            let vertices: Vec<f32> =
                uvs.chunks(2).flat_map(|uv| [x as f32 + 10.0 * uv[0], -10.0 * uv[1]]).collect();
            json!({"type": "mesh", "uvs": uvs, "vertices": vertices, "triangles": [0, 1, 2], "hull": 3})
        };
        let (upper, lower) = ([0.0, 0.0, 1.0, 0.0, 0.0, 1.0], [1.0, 0.0, 1.0, 1.0, 0.0, 1.0]);
        let parts = [
            ("a", mesh(0, upper)),
            ("b", mesh(12, upper)),
            ("c", mesh(24, lower)),
            ("d", json!({"width": 9, "height": 9, "y": 9})),
        ];
        let slots: Vec<Value> =
            parts.iter().map(|(name, _)| json!({"name": name, "bone": "root", "attachment": name})).collect();
        let attachments: Value = parts.into_iter().map(|(name, part)| (name, json!({name: part}))).collect();
        let skins = json!([{"name": "default", "attachments": attachments}]);
        let rig = json!({"skeleton": {"spine": "4.2.00"}, "bones": [{"name": "root"}], "slots": slots, "skins": skins});
        self.write("toy.json", &rig.to_string());
        let regions = "a\nbounds:0,0,8,8\nb\nbounds:3,3,8,8\nrotate:180\nc\nbounds:18,4,4,4\noffsets:3,3,10,10\n\
                       d \nbounds:2,20,5,9\nrotate:90\nsplit:1,1,2,2\npad:0,0,1,1\nmine:4,2\n";
        self.write("toy.atlas", &format!("toy.png\n{page_keys}\n{regions}"));
        noise(32, 32).save(self.path("toy.png")).unwrap();
    }
}

/// All that a game can ask of a frame, but for its place on the page.
fn facts(frame: &AtlasFrame) -> String {
    let AtlasFrame { name, aliases, index, split, values, region, .. } = frame;
    let mesh = region.mesh.as_ref().map(|mesh| (mesh.positions(), mesh.indices()));
    format!(
        "{:?}",
        (
            name,
            aliases,
            index,
            split,
            values,
            region.size,
            region.trim,
            region.source_size,
            region.anchor,
            mesh
        )
    )
}

fn all_facts(atlas: &AtlasFile) -> Vec<String> {
    atlas.frames.iter().map(facts).collect()
}

#[test]
fn a_plist_keeps_its_names_numbers_meshes_and_pixels() {
    let studio = Studio::new();
    studio.add_plist();
    let old = studio.atlas("ui.plist");
    for (at, options) in
        ["--padding 2", "--padding 0", "--extrude 2", "--no-rotate --pot", "--keep-duplicates"]
            .iter()
            .enumerate()
    {
        let output = format!("{at}/ui.plist");
        assert_eq!(studio.run(0, &format!("pack ui.plist ui.png -o {output} {options}")), "");
        let new = studio.atlas(&output);
        assert_eq!(all_facts(&new), all_facts(&old), "{options}");
        assert_eq!(new.pages[0].pixel_format.as_deref(), Some("RGBA4444"));
        assert!(studio.frames(&output) == studio.frames("ui.plist"), "{options}");
    }
    assert_eq!(studio.frames("0/ui.plist").len(), 6);
}

#[test]
fn other_formats_get_the_same_pixels_and_a_warning_of_what_they_cannot_hold() {
    let studio = Studio::new();
    studio.add_plist();
    assert_eq!(studio.run(0, "pack ui.plist blue.png -o new.json"), "");
    let said = studio.run(0, "pack ui.plist -o spine.atlas");
    assert!(
        said.contains(r#"the meshes of "upper", "lower""#) && said.contains(r#"the anchors of "./name (1)""#),
        "{said}"
    );
    let mut frames = studio.frames("ui.plist");
    assert!(studio.frames("spine.atlas") == frames);
    frames.insert(1, ("blue.png".into(), studio.picture("blue.png")));
    assert!(studio.frames("new.json") == frames);
    let json: Value = serde_json::from_str(&studio.text("new.json")).unwrap();
    assert_eq!(json["frames"]["other"]["anchor"], json!({"x": 0.25, "y": 0.9}));
    assert_eq!(json["frames"]["other"]["spriteSourceSize"], json!({"x": 3, "y": 1, "w": 4, "h": 6}));
}

#[test]
fn a_skeleton_draws_the_same_from_its_repacked_atlas() {
    for page_keys in [
        "size:32,32\nfilter:Linear,Linear",
        "size:32,32\nfilter:MipMapLinearLinear,Linear\nformat:RGBA4444\npma:true\nscale:0.5",
        "size:64,64\nfilter:Linear,Linear",
        "size:32,32\nfilter:Linear,Linear\nrepeat:xy",
    ] {
        let studio = Studio::new();
        studio.add_nested_rig(page_keys);
        studio.run(0, "pack toy.atlas -o new/toy.atlas");
        fs::copy(studio.path("toy.json"), studio.path("new/toy.json")).unwrap();
        let [old, new] = ["toy.json", "new/toy.json"]
            .map(|rig| studio.render(&format!("{rig} --scale 3.3 --background gray")));
        let apart = old.as_bytes().iter().zip(new.as_bytes()).map(|(old, new)| old.abs_diff(*new)).max();
        assert!(size(&old) == size(&new) && apart <= Some(1), "{page_keys}: {apart:?}");
        assert!(studio.frames("toy.atlas") == studio.frames("new/toy.atlas"), "{page_keys}");
        assert_eq!(all_facts(&studio.atlas("new/toy.atlas")), all_facts(&studio.atlas("toy.atlas")));
        let text = studio.text("new/toy.atlas").replace(": ", ":");
        assert!(page_keys.lines().skip(1).chain(["\nd \n"]).all(|key| text.contains(key)), "{text}");
        // Runtimes before 4.0 cannot read these.
        assert!(["pma", "scale"].iter().all(|key| text.contains(key) == page_keys.contains(key)), "{text}");
    }
}

#[test]
fn a_variant_has_every_length_scaled() {
    let studio = Studio::new();
    studio.add_plist();
    let is_marker = |x, y| (x, y) == (3, 0) || (x, y) == (0, 8);
    let inside = |x, y| (1..9).contains(&x) && (1..9).contains(&y);
    let pixel = |x, y| {
        if is_marker(x, y) {
            Color::BLACK
        } else if inside(x, y) {
            RED
        } else {
            Color::TRANSPARENT
        }
    };
    Image::from_fn(10, 10, pixel).save(studio.path("box.9.png")).unwrap();
    // Clear pixels must lend no colour.
    Image::from_fn(8, 8, |x, _| if x < 3 { Color::rgba(255, 0, 0, 0) } else { BLUE })
        .save(studio.path("edge.png"))
        .unwrap();
    studio.run(0, "pack ui.plist box.9.png edge.png -o half.json --scale 0.5");

    let (atlas, frames) = (studio.atlas("half.json"), studio.frames("half.json"));
    let region = |name| &atlas.frame(name).unwrap().region;
    assert_eq!(atlas.pages[0].scale, 0.5);
    assert_eq!(region("./name (1)").source_size, Vec2::new(5.0, 4.0));
    assert!(region("other").anchor.unwrap().abs_diff_eq(Vec2::new(0.25, 0.1), 1e-6));
    assert_eq!(
        region("upper").mesh.as_ref().unwrap().positions(),
        [Vec2::ZERO, 4.0 * Vec2::X, 4.0 * Vec2::Y]
    );
    let (nine, edge) = (&frames[1].1, &frames[2].1);
    let alphas = |pixels: &[Color]| pixels.iter().map(|pixel| pixel.a).collect::<Vec<_>>();
    assert_eq!([nine.row(0), nine.row(4)].map(alphas), [[0, 0, 255, 0, 0, 0], [255, 255, 255, 255, 255, 0]]);
    assert!(
        edge.row(0)[1].a.abs_diff(128) < 8 && edge.pixels().iter().all(|pixel| pixel.r == 0),
        "{:?}",
        edge.row(0)
    );

    studio.run(0, "pack hero.atlas -o double/hero.atlas --scale 2");
    assert_eq!(size(&studio.frames("double/hero.atlas")[0].1), (16, 16));
    assert!(studio.render("hero.json --atlas double/hero.atlas") == studio.render("hero.json"));
}

#[test]
fn animations_pivots_and_borders_outlast_repacking() {
    let studio = Studio::new();
    noise(32, 8).save(studio.path("run.png")).unwrap();
    let frame = |x: u32, name: &str| {
        json!({"filename": name, "frame": {"x": 8 * x, "y": 0, "w": 8, "h": 8}, "duration": 50 * (x + 1),
               "pivot": {"x": 0.5, "y": 1}, "borders": {"left": 1, "top": 2, "right": 3, "bottom": 4}})
    };
    let tags = json!([{"name": "sway", "from": 0, "to": 2, "direction": "pingpong"}]);
    let meta = json!({"image": "run.png", "frameTags": tags, "slices": [{"name": "hit"}]});
    let frames = [frame(0, "a"), frame(1, "b"), frame(2, "a")];
    studio.write(
        "run.json",
        &json!({"frames": frames, "animations": {"back": ["b", "a"]}, "meta": meta}).to_string(),
    );

    assert!(studio.run(0, "pack run.json -o one.json").contains(r#"are now "a~2""#));
    studio.run(0, "pack run.json -o many.json --max-size 8");
    assert!(studio.run(0, "pack many.json -o cocos.plist").contains("nine-slice borders"));
    let steps = |animation: &marionet::FrameAnimation| -> Vec<_> {
        let pixels = |frame: &Frame| {
            marionet::draw::cut_out(&frame.texture().data().levels()[0], frame.region(), &Limits::default())
        };
        animation
            .frames()
            .iter()
            .map(|step| (pixels(step.frame()).unwrap(), (1000.0 * step.seconds()).round()))
            .collect()
    };
    let mut assets = Assets::from_dir(studio.path(""));
    assets.load_animations("cocos-animations.plist").unwrap();
    for (name, count) in [("sway", 4), ("back", 2)] {
        let played = |file| steps(&SpriteSheet::open(&assets, file).unwrap().animation(name, 1.0).unwrap());
        let old = played("run.json");
        assert_eq!(old.len(), count);
        assert!(
            played("one.json") == old
                && played("many.json") == old
                && steps(&assets.animation(name).unwrap()) == old
        );
    }
    let json: Value = serde_json::from_str(&studio.text("one.json")).unwrap();
    assert_eq!((&json["meta"]["frameTags"], &json["meta"]["slices"]), (&tags, &meta["slices"]));
    // PixiJS would obey an `anchor`, where it ignored the `pivot`.
    assert!(["pivot", "anchor", "borders"].iter().all(|key| json["frames"]["b"][key] == frames[1][key]));
}

#[test]
fn frames_are_trimmed_anew_only_when_asked() {
    let studio = Studio::new();
    Image::from_fn(8, 8, |x, y| if x == 2 && y > 4 { RED } else { Color::TRANSPARENT })
        .save(studio.path("dot.png"))
        .unwrap();
    let mut input = "dot.png".to_owned();
    for (at, (option, width)) in
        [("--no-trim", 8.0), ("-q", 8.0), ("--trim", 1.0), ("-q", 1.0), ("--no-trim", 8.0)]
            .into_iter()
            .enumerate()
    {
        studio.run(0, &format!("pack {input} -o {at}.plist {option}"));
        input = format!("{at}.plist");
        assert_eq!(studio.atlas(&input).frames[0].region.size.x, width, "{at}");
        assert!(studio.frames(&input)[0].1 == studio.picture("dot.png"));
    }
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let studio = Studio::new();
    studio.add_rig("twin");
    studio.write("lost.atlas", "gone.png\nsize:4,4\nhat\nbounds:0,0,4,4\n");
    studio.write("vast.atlas", "hero.png\nhat\nbounds:0,0,2000000000,4\n");
    studio.write("new-2.json", "{}");
    studio.write("rig.json", &studio.text("hero.json"));
    studio.write("Info.plist", "<plist><dict><key>CFBundleName</key><string>Game</string></dict></plist>");
    studio.write("cut.json", r#"{"frames": {"a": "#);
    let before = studio.list("");
    for (status, words, cause) in [
        (1, "hero.atlas -o hero.atlas", "this is an input"),
        (1, "hero.atlas -o hero.plist", "this is an input"),
        (1, "hero.atlas twin.atlas -o new.atlas", r#"a frame called "body" too"#),
        (1, "hero.atlas lost.atlas -o new.atlas", "gone.png"),
        (1, "blue.png cut.json -o new.atlas", "line 1"),
        (1, "hero.json -o new.atlas", "this is a Spine skeleton"),
        (1, "blue.png -o rig.json", "no part of an atlas"),
        (1, "blue.png -o Info.plist", "no part of an atlas"),
        (1, "vast.atlas -o new.atlas", "texture_side"),
        (1, "hero.atlas -o new.atlas --scale 1e30", "texture_side"),
        (1, "hero.atlas -o new.json --max-size 8", "no part of an atlas"),
        (2, "hero.atlas -o new.atlas --scale 0", "above 0"),
        (2, "hero.atlas -o new.atlas --block 6x6", "--page-format astc"),
        (2, "hero.atlas -o new.atlas --page-format astc --block 7x7", "12x12"),
        (2, "hero.atlas -o new.atlas --quality 50", "jpg or webp"),
        (2, "hero.atlas -o new.json --premultiply", "--premultiply is for"),
        #[cfg(not(feature = "encoders"))]
        (1, "hero.atlas -o new.atlas --page-format astc", "feature `encoders`"),
    ] {
        let said = studio.run(status, &format!("pack {words}"));
        assert!(said.contains(cause), "{words}: {said}");
        assert_eq!(studio.list(""), before, "{words}");
    }
    assert!(studio.run(0, "pack . -o all/all.plist").contains("name an atlas itself"));
}
