//! The formats of `pack`'s pages.

use std::fs;

use marionet::prelude::*;
use marionet::tools::{AtlasOptions, Job, PageFormat, pack_atlas};
use marionet::{CancelToken, ErrorKind};

use crate::studio::{BLUE, RED, Studio, count};

/// The peak signal-to-noise ratio of premultiplied colour and alpha, over the pixels that show in either picture.
fn decibels(old: &[(String, Image)], new: &[(String, Image)]) -> f64 {
    let (mut error, mut samples) = (0, 0);
    for ((name, old), (new_name, new)) in old.iter().zip(new) {
        assert_eq!((name, old.width(), old.height()), (new_name, new.width(), new.height()));
        for (old, new) in old.pixels().iter().zip(new.pixels()).filter(|(old, new)| old.a > 0 || new.a > 0) {
            let channels = old.premultiplied().to_array().into_iter().zip(new.premultiplied().to_array());
            error += channels.map(|(old, new)| u64::from(old.abs_diff(new)).pow(2)).sum::<u64>();
            samples += 4;
        }
    }
    10.0 * (255.0 * 255.0 * f64::from(samples) / error as f64).log10()
}

#[test]
fn compressed_pages_of_the_demos_art_reach_their_quality() {
    let studio = Studio::new();
    studio.run(0, "demo --files art");
    let old = studio.frames("art/props.plist");
    for (format, least) in [("astc", 35.0), ("etc2", 30.0)] {
        studio.run(0, &format!("pack art/props.plist -o {format}.plist --page-format {format}"));
        let reached = decibels(&old, &studio.frames(&format!("{format}.plist")));
        assert!(reached >= least, "{format} reaches {reached} dB");
    }
}

#[test]
fn every_format_is_read_back_and_its_size_is_told() {
    let studio = Studio::new();
    let ramp = |x: u32, y: u32| Color::rgba(100 + 3 * x as u8, 90 + 2 * y as u8, 60, 255 - 4 * x as u8);
    Image::from_fn(24, 24, ramp).save(studio.path("ramp.png")).unwrap();
    Image::from_fn(24, 24, |x, y| Color { a: 255, ..ramp(x, y) }).save(studio.path("solid.png")).unwrap();
    for (at, (input, format, page, bits, least)) in [
        ("ramp", "png", "png", 32, f64::INFINITY),
        ("ramp", "png8", "png", 32, 38.0),
        ("ramp", "webp", "webp", 32, f64::INFINITY),
        ("ramp", "webp --quality 90", "webp", 32, 38.0),
        ("solid", "jpg", "jpg", 32, 40.0),
        ("ramp", "pvr.ccz", "pvr.ccz", 32, f64::INFINITY),
        ("ramp", "pvr.ccz --pixel-format rgba4444", "pvr.ccz", 16, 30.0),
        ("solid", "pvr.ccz --pixel-format RGBA5551", "pvr.ccz", 16, 36.0),
        ("solid", "pvr.ccz --pixel-format RGB565", "pvr.ccz", 16, 36.0),
        ("solid", "pvr.ccz --pixel-format RGB888", "pvr.ccz", 24, f64::INFINITY),
        ("ramp", "astc", "astc", 8, 42.0),
        ("ramp", "astc --block 8x8", "astc", 2, 38.0),
        ("ramp", "etc2", "pkm", 8, 36.0),
        ("ramp", "etc1", "pkm@alpha", 8, 36.0),
        ("ramp", "etc1 --etc1-alpha below", "pkm", 8, 36.0),
    ]
    .into_iter()
    .enumerate()
    {
        let said = studio.output(&format!("pack {input}.png -o {at}/a.plist --page-format {format}"));
        assert!(studio.path(&format!("{at}/a.{page}")).exists(), "{format}");
        let old = [(format!("{input}.png"), studio.picture(&format!("{input}.png")))];
        let reached = decibels(&old, &studio.frames(&format!("{at}/a.plist")));
        assert!(reached >= least, "{format} reaches {reached} dB");
        let files = studio.list(&at.to_string()).into_iter();
        let on_disk =
            files.map(|name| fs::metadata(studio.path(&format!("{at}/{name}"))).unwrap().len()).sum();
        let after = |bytes: u64| format!("before, {} after", indicatif::DecimalBytes(bytes));
        let lines: Vec<&str> = said.lines().collect();
        assert!(
            lines[1].contains(&after(on_disk)) && lines[2].contains(&after(24 * 24 * bits / 8)),
            "{format}: {said}"
        );
        // An atlas may replace its own earlier pages.
        studio.run(0, &format!("pack blue.png -o {at}/a.plist --page-format {format}"));
    }
    assert!(studio.run(0, "pack ramp.png -o flat.plist --page-format jpg").contains("no alpha"));
    assert!(
        studio.run(1, "pack ramp.png -o 13/a.plist --page-format etc1 --etc1-alpha below").contains("@alpha")
    );
}

#[test]
fn a_png_has_a_palette_where_256_colours_suffice_and_is_never_grey() {
    const COLOR_TYPE: usize = 25;
    let studio = Studio::new();
    for (colors, color_type) in [(256, 3), (257, 6)] {
        let scattered = |x: u32, y: u32| (x * x * 31 + y * y * y * 17 + x * y + x) % colors;
        let shade =
            |number: u32| Color::rgba(number as u8, number as u8, number as u8, 200 + (number / 256) as u8);
        let picture =
            Image::from_fn(257, 32, |x, y| shade(if y == 0 { x % colors } else { scattered(x, y) }));
        picture.save(studio.path("grey.png")).unwrap();
        studio.run(0, "pack grey.png -o a.plist");
        assert_eq!(fs::read(studio.path("a.png")).unwrap()[COLOR_TYPE], color_type);
        assert!(studio.picture("a.png") == picture);
    }
}

#[test]
fn dithering_keeps_a_shade_that_lies_between_two_levels() {
    let studio = Studio::new();
    Image::filled(8, 8, Color::rgb(17 * 5 + 4, 17, 255)).save(studio.path("flat.png")).unwrap();
    studio.run(0, "pack flat.png -o a.plist --page-format pvr.ccz --pixel-format RGBA4444");
    let page = studio.picture("a.pvr.ccz");
    assert_eq!([5, 6].map(|level| count(&page, Color::rgb(17 * level, 17, 255))), [48, 16]);
}

#[test]
fn frames_start_on_blocks_and_a_clear_block_parts_them() {
    let studio = Studio::new();
    for (name, color) in [("a", RED), ("b", BLUE), ("c", Color::WHITE)] {
        Image::filled(7, 5 + u32::from(color.b / 50), color)
            .save(studio.path(&format!("in/{name}.png")))
            .unwrap();
    }
    for (block, option) in [([4.0, 4.0], "etc2"), ([6.0, 5.0], "astc --block 6x5 --border 1 --extrude 1")] {
        let (block, output) = (Vec2::from(block), format!("{}.plist", &option[..4]));
        studio.run(0, &format!("pack in -o {output} --page-format {option}"));
        let areas: Vec<Rect> =
            studio.atlas(&output).frames.iter().map(|frame| frame.region.page_rect()).collect();
        for (at, area) in areas.iter().enumerate() {
            assert_eq!(area.min % block, Vec2::ZERO);
            let gap = |other: &Rect| (other.min - area.max).max(area.min - other.max);
            assert!(areas[..at].iter().all(|other| gap(other).cmpge(block).any()), "{areas:?}");
        }
    }
}

#[test]
fn encoding_reports_its_progress_and_can_be_cancelled() {
    let studio = Studio::new();
    Image::filled(4, 200, RED).save(studio.path("tall.png")).unwrap();
    let mut options = AtlasOptions::default();
    (options.page_format, options.layout.rotate) = (PageFormat::Etc2, false);
    let pack = |job: &Job<'_>| {
        pack_atlas(
            &Assets::from_dir(studio.path("")),
            &["tall.png"],
            studio.path("out/a.plist"),
            &options,
            job,
        )
    };

    let cancel = CancelToken::new();
    let at_the_first_band = |done, _| {
        if done == 2 {
            cancel.cancel()
        }
    };
    let stopped = pack(&Job::new().with_cancel(cancel.clone()).with_progress(at_the_first_band));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(!studio.path("out").exists() || studio.list("out").is_empty());

    let seen = std::sync::Mutex::new(Vec::new());
    let report =
        pack(&Job::new().with_progress(|done, total| seen.lock().unwrap().push((done, total)))).unwrap();
    assert_eq!((seen.lock().unwrap().iter().max(), report.after.gpu_bytes), (Some(&(5, 5)), 800));
}
