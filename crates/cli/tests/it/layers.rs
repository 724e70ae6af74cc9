//! Photoshop documents, taken apart and composed again as an editor would.

use std::fs;

use marionet::prelude::*;
use serde_json::json;

use crate::studio::*;

struct Layer {
    name: String,
    blend: String,
    /// Top, left, bottom, right.
    area: [usize; 4],
    /// Red, green, blue and alpha.
    planes: Vec<Vec<u8>>,
}

impl Layer {
    fn place_of(&self, x: usize, y: usize) -> Option<usize> {
        let [top, left, bottom, right] = self.area;
        ((left..right).contains(&x) && (top..bottom).contains(&y))
            .then(|| (y - top) * (right - left) + x - left)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn number(&mut self, bytes: usize) -> usize {
        self.take(bytes).iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }

    fn block(&mut self) -> Self {
        let length = self.number(4);
        Self(self.take(length))
    }

    fn pixels(mut self, rows: usize) -> Vec<u8> {
        let mut plane = Vec::new();
        self.take(2 + 2 * rows);
        while !self.0.is_empty() {
            match self.number(1) {
                literal @ ..128 => plane.extend(self.take(literal + 1)),
                run => plane.extend(self.take(1).repeat(257 - run)),
            }
        }
        plane
    }
}

/// The layers from the bottom up, and the planes of the finished picture one after another.
fn read(studio: &Studio, name: &str) -> (Vec<Layer>, Vec<u8>) {
    let bytes = fs::read(studio.path(name)).unwrap();
    let mut file = Reader(&bytes);
    assert_eq!(file.take(12), b"8BPS\0\x01\0\0\0\0\0\0");
    let rows = file.number(2) * file.number(4);
    file.take(16);
    let mut section = file.block().block();
    let records: Vec<(Layer, Vec<usize>)> = (0..(section.number(2) as i16).abs())
        .map(|_| {
            let area = [(); 4].map(|()| section.number(4));
            let lengths = (0..section.number(2)).map(|_| section.number(6) & 0xFFFF_FFFF).collect();
            let blend = String::from_utf8_lossy(&section.take(12)[4..8]).into();
            let mut extras = section.block();
            let (_mask, _ranges, ascii) = (extras.block(), extras.block(), extras.number(1));
            extras.take((ascii + 1).next_multiple_of(4) - 1);
            assert_eq!(extras.take(8), b"8BIMluni");
            let mut unicode = extras.block();
            let units: Vec<u16> = (0..unicode.number(4)).map(|_| unicode.number(2) as u16).collect();
            (Layer { name: String::from_utf16(&units).unwrap(), blend, area, planes: Vec::new() }, lengths)
        })
        .collect();
    assert!(records.iter().flat_map(|record| &record.1).all(|length| length % 2 == 0));
    let layers = records.into_iter().map(|(layer, lengths)| {
        let planes =
            lengths.iter().map(|&length| Reader(section.take(length)).pixels(layer.area[2] - layer.area[0]));
        Layer { planes: planes.collect(), ..layer }
    });
    (layers.collect(), file.pixels(rows))
}

/// One pixel, with straight alpha, by the formula of the W3C's Compositing and Blending.
fn compose(layers: &[Layer], x: usize, y: usize) -> Color {
    let (mut color, mut alpha) = ([0.0_f32; 3], 0.0);
    for layer @ Layer { blend, planes, .. } in layers {
        let Some(place) = layer.place_of(x, y) else { continue };
        let value = |plane: usize| f32::from(planes[plane][place]) / 255.0;
        let cover = value(3);
        let total = alpha + cover - alpha * cover;
        for (below, own) in color.iter_mut().zip([0, 1, 2].map(value)) {
            let mixed = match blend.as_str() {
                "lddg" => (*below + own).min(1.0),
                "mul " => *below * own,
                "scrn" => *below + own - *below * own,
                _ => own,
            };
            *below = ((1.0 - cover) * alpha * *below + cover * ((1.0 - alpha) * own + alpha * mixed))
                / total.max(1e-9);
        }
        alpha = total;
    }
    [color[0], color[1], color[2], alpha].map(|share| (share * 255.0).round() as u8).into()
}

/// A body, with a slot of each other blend mode lying half on it and half off it, and an empty slot.
fn blending_rig() -> Studio {
    let studio = Studio::new();
    let slots = [
        ("体 🎩", "normal", "c08040ff", 0, 0),
        ("glow", "additive", "8080ff60", -4, 3),
        ("second glow", "additive", "ff804080", -5, 2),
        ("shade", "multiply", "4080c0c0", 4, 3),
        ("haze", "screen", "40c080c0", 0, -4),
    ];
    let mut rig = json!({"skeleton": {"spine": "4.2.00"}, "bones": [{"name": "root"}],
        "slots": [{"name": "empty", "bone": "root"}], "skins": [{"name": "default"}]});
    for (name, blend, color, x, y) in slots {
        let slot =
            json!({"name": name, "bone": "root", "attachment": "white", "blend": blend, "color": color});
        let side = if blend == "normal" { 8 } else { 4 };
        rig["slots"].as_array_mut().unwrap().push(slot);
        rig["skins"][0]["attachments"][name]["white"] =
            json!({"x": x, "y": y, "width": side, "height": side});
    }
    studio.write("hero.json", &rig.to_string());
    studio.write("hero.atlas", "hero.png\nsize:8,8\nwhite\nbounds:2,2,4,4\n");
    Image::filled(8, 8, Color::WHITE).save(studio.path("hero.png")).unwrap();
    studio
}

fn names(layers: &[Layer]) -> Vec<&str> {
    layers.iter().map(|layer| layer.name.as_str()).collect()
}

fn assert_composes_to(layers: &[Layer], still: &Image) {
    for (place, &pixel) in still.pixels().iter().enumerate() {
        let (x, y) = (place % still.width() as usize, place / still.width() as usize);
        let composed = compose(layers, x, y);
        let [on_black, wanted] = [composed, pixel].map(|color| Color { a: 255, ..color.premultiplied() });
        assert!(difference(on_black, wanted) <= 2, "{place}: {composed:?}, {pixel:?}");
        // Where two glows of different hues meet on a clear canvas, no layers can give the still's alpha.
        let is_two_glows = pixel.a < 255
            && layers.iter().any(|glow| glow.name == "second glow" && glow.place_of(x, y).is_some());
        assert!(
            composed.a.abs_diff(pixel.a) <= 2 || (is_two_glows && composed.a > pixel.a),
            "{place}: {composed:?}, {pixel:?}"
        );
    }
}

#[test]
fn each_slot_is_a_layer_with_its_name_and_blend_mode() {
    let studio = blending_rig();
    assert_eq!(studio.run(0, "render hero.json -o a.psd"), "");
    let (layers, _) = read(&studio, "a.psd");
    assert_eq!(names(&layers), ["体 🎩", "glow", "second glow", "shade", "haze"]);
    let blends: Vec<&str> = layers.iter().map(|layer| layer.blend.as_str()).collect();
    assert_eq!(blends, ["norm", "lddg", "lddg", "mul ", "scrn"]);
    assert_eq!(layers[0].area, [3, 5, 11, 13]);
    assert_eq!(layers[0].planes, [0xC0, 0x80, 0x40, 0xFF].map(|byte| vec![byte; 64]));
    // The shade is clear where it hangs over the body's edge.
    assert_eq!(layers[3].planes[3], [0, 0, 0, 0, 0xC0, 0xC0, 0, 0, 0xC0, 0xC0, 0, 0, 0xC0, 0xC0, 0, 0]);
}

#[test]
fn the_layers_compose_to_the_still() {
    let studio = blending_rig();
    for options in ["--scale 17", "--supersample 2", "--background #204060", "--show bones --time 0"] {
        let still = studio.render(&format!("hero.json {options}"));
        studio.run(0, &format!("render hero.json {options} -o a.psd"));
        let (layers, finished) = read(&studio, "a.psd");
        assert_composes_to(&layers, &still);
        assert_eq!(layers[0].name == "background", options.contains("background"));
        assert_eq!(layers.last().unwrap().name == "overlay", options.contains("bones"));
        let has_alpha = finished.len() == 4 * still.pixels().len();
        assert_eq!(has_alpha, !options.contains("background"));
        let mut reds = finished.iter().zip(still.pixels());
        assert!(reds.all(|(&red, pixel)| pixel.a < 255 || red == pixel.r));
    }
}

#[test]
fn a_scene_has_a_group_for_each_skeleton_and_a_layer_for_each_sprite() {
    let studio = Studio::new();
    let nodes = json!([
        {"image": "blue.png", "position": [2, 2]},
        {"name": "left", "skeleton": "hero.json", "position": [6, 4]},
        {"skeleton": "hero.json", "position": [16, 4]},
        {"name": "negative", "image": "blue.png", "position": [16, 4], "blend": ["one_minus_dst_color", "zero"]},
    ]);
    studio.write("a.scene.json", &json!({"version": 1, "size": [24, 16], "nodes": nodes}).to_string());
    assert!(studio.run(0, "render a.scene.json -o a.psd").contains("no blend mode for \"negative\""));
    let ((layers, _), end) = (read(&studio, "a.psd"), "</Layer group>");
    let shown: Vec<&str> = names(&layers).into_iter().filter(|&name| name != "background").collect();
    assert_eq!(
        shown,
        ["blue.png", end, "body", "head", "left", end, "body", "head", "hero.json", "negative"]
    );
    assert_composes_to(&layers, &studio.render("a.scene.json"));
}

#[test]
fn a_picture_that_is_drawn_elsewhere_keeps_its_slot_s_name() {
    let studio = Studio::new();
    studio.run(0, "render hero.json --swap head=blue.png --before body --animation slide --fps 2 -o %d.psd");
    let (first, second) = (read(&studio, "0.psd").0, read(&studio, "1.psd").0);
    assert_eq!(names(&first), ["head", "body"]);
    assert_eq!(second[1].area[1] - first[1].area[1], 10);
}
