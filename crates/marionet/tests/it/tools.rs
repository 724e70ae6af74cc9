//! Unpacking, packing and inspecting files on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use marionet::glam::UVec2;
use marionet::prelude::*;
use marionet::tools::{
    Job, PackOptions, UnpackOptions, files_in, pack_files, trace_file, unpack, unpack_picture,
};
use marionet::{CancelToken, ErrorKind};

use crate::desk::{Desk, shade};

/// A wedge of many colours and alphas, with odd clear margins.
fn wedge(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| match x >= 1 && y >= 2 && x * height <= y * width {
        true => Color::rgba(x as u8 * 6, y as u8 * 6, 200, 255 - y as u8 * 5),
        false => Color::TRANSPARENT,
    })
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    let desk = Desk::new();
    desk.write_atlas("a.json", &["../up", "/top/b.png", "C:\\art\\c", "x/../../../d", ".."]);
    let report = desk.unpack(&["a.json"], "deep/out", &Job::new()).unwrap();
    assert_eq!((report.pictures, report.failures), (5, vec![]));
    assert_eq!(desk.names("deep/out"), ["art/c.png", "top/b.png", "unnamed.png", "up.png", "x/d.png"]);
    assert_eq!(desk.files(".").len(), 5 + 2);
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_output_folder() {
    let desk = Desk::new();
    desk.save("elsewhere/kept.png", &wedge(4, 4));
    let before = desk.files("elsewhere");
    for (output, link, target, frame) in
        [("one", "ui", "../elsewhere", "ui/new"), ("two", "a.png", "../elsewhere/kept.png", "a")]
    {
        fs::create_dir(desk.0.path().join(output)).unwrap();
        std::os::unix::fs::symlink(target, desk.0.path().join(output).join(link)).unwrap();
        desk.write_atlas("a.json", &[frame]);
        let refusal = desk.unpack(&["a.json"], output, &Job::new()).unwrap().into_result().unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Forbidden);
    }
    assert_eq!(desk.files("elsewhere"), before);
}

#[test]
fn frames_that_would_be_one_file_all_survive() {
    let desk = Desk::new();
    desk.write_atlas("a.json", &["hat", "hat.png", "../hat.png", "hat~2.png", "ui.png", "ui.png/in"]);
    let report = desk.unpack(&["a.json"], "out", &Job::new()).unwrap();
    let files = ["hat~3.png", "hat.png", "hat~4.png", "hat~2.png", "ui~2.png", "ui.png/in.png"];
    for (x, file) in files.iter().enumerate() {
        assert_eq!(desk.color(&format!("out/{file}")), shade(x), "{file}");
    }
    assert_eq!(report.warnings.len(), 3, "{:?}", report.warnings);
}

#[test]
fn a_frame_named_as_its_page_does_not_replace_it() {
    let desk = Desk::new();
    desk.write_atlas("a.json", &["other", "page.png"]);
    let page = desk.files(".").remove("page.png");
    desk.unpack(&["a.json"], ".", &Job::new()).unwrap().into_result().map(drop).unwrap();
    assert_eq!((desk.files(".").remove("page.png"), desk.color("page~2.png")), (page, shade(1)));
}

#[test]
fn bad_atlases_are_listed_and_the_rest_finish() {
    let desk = Desk::new();
    desk.write_atlas("good.json", &["a"]);
    desk.write("good.atlas", "page.png\nb\nbounds: 1, 0, 1, 1\n");
    desk.write("cut.json", r#"{"frames": {"a": {"fra"#);
    desk.write("lost.atlas", "nowhere.png\nb\nbounds: 0, 0, 1, 1\n");
    desk.write("settings.json", r#"{"volume": 3}"#);
    let report = desk.unpack(&["."], "out", &Job::new()).unwrap();
    let failed: Vec<_> =
        report.failures.iter().map(|error| Path::new(error.file().unwrap()).file_name().unwrap()).collect();
    assert_eq!(failed, ["cut.json", "lost.atlas"]);
    assert_eq!(desk.names("out"), ["good/b.png", "good~2/a.png"]);
}

#[test]
fn cancelling_halfway_through_an_atlas_writes_none_of_it() {
    let desk = Desk::new();
    // Each page is a step of its own, so some are left however many threads there are.
    desk.write(
        "a.atlas",
        &(0..3).map(|x| format!("page.png\n{x}\nbounds: {x}, 0, 1, 1\n\n")).collect::<String>(),
    );
    let cancel = CancelToken::new();
    let job = Job::new().with_cancel(cancel.clone()).with_progress(|_, _| cancel.cancel());
    assert_eq!(desk.unpack(&["a.atlas"], "out", &job).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(desk.names("out"), [""; 0]);
}

#[test]
fn a_premultiplied_page_unpacks_to_straight_alpha() {
    let desk = Desk::new();
    desk.save("soft.png", &Image::filled(1, 1, Color::rgba(51, 17, 0, 51)));
    for (pma, color) in [(true, Color::rgba(255, 85, 0, 51)), (false, Color::rgba(51, 17, 0, 51))] {
        desk.write("a.atlas", &format!("soft.png\npma: {pma}\na\nbounds: 0, 0, 1, 1\n"));
        assert_eq!(
            unpack(&desk.assets(), "a.atlas", &UnpackOptions::default()).unwrap()[0].1.pixels(),
            [color]
        );
    }
}

#[test]
fn each_page_gets_a_plist_and_equal_input_gives_equal_bytes() {
    let desk = Desk::new();
    let pictures = [("a.png", wedge(30, 31)), ("b/c.png", wedge(31, 29)), ("twin.png", wedge(30, 31))];
    pictures.iter().for_each(|(name, picture)| desk.save(&format!("in/{name}"), picture));
    desk.write("in/cut.png", "not a picture");
    desk.write("in/notes.txt", "no picture, by its name either");
    let mut options = PackOptions::default();
    options.max_size = UVec2::splat(32);

    let report = desk.pack("in", "one/sheet.plist", &options);
    assert_eq!((report.pictures, report.pages, report.failures.len()), (3, 2, 1));
    assert!(report.failures[0].file().unwrap().ends_with("cut.png"));
    assert_eq!(desk.names("one"), ["sheet-2.plist", "sheet-2.png", "sheet.plist", "sheet.png"]);
    let open = |plist| unpack(&desk.assets(), plist, &UnpackOptions::default()).unwrap();
    let unpacked: BTreeMap<_, _> =
        ["one/sheet.plist", "one/sheet-2.plist"].into_iter().flat_map(open).collect();
    assert_eq!(unpacked, BTreeMap::from(pictures.map(|(name, picture)| (name.to_owned(), picture))));

    assert_eq!(desk.pack("in", "two/sheet.plist", &options).pages, 2);
    assert_eq!(desk.files("one"), desk.files("two"));
}

#[test]
fn packing_into_the_input_folder_again_does_not_pack_the_old_page() {
    let desk = Desk::new();
    let [first, second] =
        [(); 2].map(|()| (desk.pack(".", "sheet.plist", &PackOptions::default()), desk.files(".")));
    assert_eq!((first.0.pictures, &first), (1, &second));
}

#[test]
fn inspect_warns_of_each_fault_and_of_no_other() {
    let desk = Desk::new();
    desk.save("bright.png", &Image::filled(8, 8, Color::rgba(255, 255, 255, 100)));
    desk.save("large.png", &Image::filled(512, 512, Color::BLACK));
    for (atlas, warning) in [
        ("page.png\na\nbounds: 8, 0, 6, 1", "frames reach outside the 12×1 page: \"a\""),
        ("gone.png\na\nbounds: 0, 0, 1, 1", "its page \"gone.png\" is missing"),
        ("PAGE.png\na\nbounds: 0, 0, 1, 1", "other programs will not find"),
        ("page.png\nsize: 24, 2\na\nbounds: 0, 0, 2, 2", "taken to have been resized"),
        ("bright.png\npma: true\na\nbounds: 0, 0, 8, 8", "said to be premultiplied"),
        ("large.png\na\nbounds: 0, 0, 256, 256", "only 25% of it is used"),
        ("page.png\na\nbounds: 0, 0, 1, 1\na\nbounds: 1, 0, 1, 1", "names are used again"),
    ] {
        desk.write("a.atlas", atlas);
        let said = desk.warnings("a.atlas");
        assert!(said.contains(warning) && said.lines().count() == 1, "{atlas}: {said}");
    }
    desk.write("a.atlas", "page.png\na\nbounds: 0, 0, 12, 1");
    assert_eq!(desk.warnings("a.atlas"), "");
}

/// These were written by `marionet pack`, and are never edited.
#[test]
fn atlases_packed_by_version_1_open_whole() {
    let assets = Assets::from_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/packed-1"));
    let pictures = [("tall", wedge(9, 36)), ("twin", wedge(9, 36)), ("图/wide", wedge(40, 12))];
    for (atlas, ending) in [("quads.plist", ".png"), ("polygons.plist", ".png"), ("spine.atlas", "")] {
        let expected = pictures.clone().map(|(name, picture)| (format!("{name}{ending}"), picture));
        assert_eq!(unpack(&assets, atlas, &UnpackOptions::default()).unwrap(), expected, "{atlas}");
        let frames = assets.atlas_frames(atlas).unwrap();
        assert!(frames.iter().any(|frame| frame.region().turn.is_quarter()), "{atlas}");
        assert!(frames.iter().all(|frame| frame.region().mesh.is_some() == (atlas == "polygons.plist")));
    }
}

#[test]
fn no_job_replaces_what_it_reads_through_a_folder_that_is_yet_to_be_made() {
    let desk = Desk::new();
    desk.write_atlas("a.json", &["page.png"]);
    let (before, at) = (desk.files("."), |name: &str| desk.0.path().join(name));
    let (assets, job) = (desk.assets(), Job::new());
    let refusals = [
        pack_files(&assets, &["page.png"], at("new/../page.plist"), &PackOptions::default(), &job).map(drop),
        trace_file(&assets, "page.png", None, &Default::default(), Some(&at("new/../page.png")), &job)
            .map(drop),
        trace_file(
            &assets,
            "a.json#page.png",
            None,
            &Default::default(),
            Some(&at("x/y/../../page.png")),
            &job,
        )
        .map(drop),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().message(), "this is an input, and would be overwritten");
    }
    assert_eq!(desk.files("."), before);
    assert_eq!(desk.unpack(&["a.json"], "new/..", &job).unwrap().written, [at("new/../page~2.png")]);
    assert_eq!(desk.files(".")["page.png"], before["page.png"]);
}

#[test]
fn a_picture_that_was_not_read_is_not_replaced_by_a_page_either() {
    let desk = Desk::new();
    desk.save("in/a.png", &wedge(4, 4));
    let output = desk.0.path().join("new/../page.plist");
    let refusal =
        pack_files(&desk.assets(), &["in"], output, &PackOptions::default(), &Job::new()).unwrap_err();
    assert!(refusal.message().contains("is no page of the atlas"), "{refusal}");
    assert_eq!(desk.color("page.png"), shade(0));
}

#[test]
fn aliases_repeated_keys_and_indices_each_get_a_file() {
    let desk = Desk::new();
    let frame = |x| format!(r#""cat": {{"frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}}}"#);
    desk.write(
        "a.json",
        &format!(r#"{{"frames": {{{}}}, "meta": {{"image": "page.png"}}}}"#, [0, 1, 2].map(frame).join(",")),
    );
    desk.write("a.atlas", "page.png\nhat\nbounds: 3, 0, 1, 1\nindex: 7\n");
    let frame = |(name, x, aliases)| {
        let rect = format!("<key>textureRect</key><string>{{{{{x},0}},{{1,1}}}}</string>");
        format!("<key>{name}</key><dict>{rect}<key>aliases</key><array>{aliases}</array></dict>")
    };
    let frames = [
        ("ok", 4, "<string>yes</string><string>both</string><string>ok.png</string>"),
        ("no", 5, "<string>both</string><string>ok</string>"),
    ];
    let metadata = "<key>format</key><integer>3</integer><key>textureFileName</key><string>page.png</string>";
    let frames = frames.map(frame).concat();
    desk.write(
        "a.plist",
        &format!(
            "<dict><key>frames</key><dict>{frames}</dict><key>metadata</key><dict>{metadata}</dict></dict>"
        ),
    );
    for atlas in ["a.json", "a.atlas", "a.plist"] {
        assert_eq!(desk.unpack(&[atlas], "out", &Job::new()).unwrap().failures, []);
    }
    let expected =
        [("both", 5), ("cat", 2), ("cat~2", 0), ("cat~3", 1), ("hat_7", 3), ("no", 5), ("ok", 4), ("yes", 4)];
    let found: Vec<_> =
        desk.names("out").into_iter().map(|name| (desk.color(&format!("out/{name}")), name)).collect();
    assert_eq!(found, expected.map(|(name, x)| (shade(x), format!("{name}.png"))));
}

#[test]
fn nested_regions_are_told_apart_by_their_meshes_or_else_warned_of() {
    const RED: Color = Color::rgb(255, 0, 0);
    const BLUE: Color = Color::rgb(0, 0, 255);
    let desk = Desk::new();
    let in_red = |x: u32, y: u32| x + y < 8;
    // The blue triangle is the red one turned by half, 2 pixels further right and down.
    let page = Image::from_fn(10, 10, |x, y| match (in_red(x, y), in_red(9 - x, 9 - y)) {
        (true, _) => RED,
        (_, true) => BLUE,
        _ => Color::TRANSPARENT,
    });
    desk.save("kite.png", &page);
    desk.write("kite.atlas", "kite.png\nred\nbounds: 0, 0, 8, 8\nblue\nbounds: 2, 2, 8, 8\nrotate: 180\n");
    let warnings = desk.unpack(&["kite.atlas"], "mixed", &Job::new()).unwrap().warnings;
    assert!(
        warnings[0].contains("regions overlap") && warnings[0].ends_with(r#""red", "blue""#),
        "{warnings:?}"
    );

    let mesh = r#"{"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "vertices": [0, 8, 8, 8, 0, 0]}"#;
    let skin = format!(r#"{{"name": "default", "attachments": {{"a": {{"red": {mesh}, "blue": {mesh}}}}}}}"#);
    let parts = r#""skeleton": {"spine": "4.2.00"}, "bones": [{"name": "root"}], "slots": [{"name": "a", "bone": "root"}]"#;
    desk.write("other-name.json", &format!(r#"{{{parts}, "skins": [{skin}]}}"#));
    assert_eq!(desk.unpack(&["kite.atlas"], "out", &Job::new()).unwrap().warnings, [""; 0]);
    for (name, color) in [("red", RED), ("blue", BLUE)] {
        let alone = Image::from_fn(8, 8, |x, y| if in_red(x, y) { color } else { Color::TRANSPARENT });
        assert_eq!(desk.assets().image(&format!("out/{name}.png")).unwrap(), alone);
        assert_eq!(unpack_picture(&desk.assets(), &format!("kite.atlas#{name}")).unwrap(), alone);
    }
}

#[cfg(unix)]
#[test]
fn a_picture_whose_name_cannot_be_written_fails_alone() {
    let desk = Desk::new();
    ["in/bell\u{7}.png", "in/belly .png"].iter().for_each(|name| desk.save(name, &wedge(4, 4)));
    for atlas in ["one.plist", "two.atlas"] {
        let report = desk.pack("in", atlas, &PackOptions::default());
        assert!(report.failures[0].message().contains("cannot hold the name"), "{report:?}");
        assert_eq!(desk.assets().atlas_frames(atlas).unwrap().len(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_is_searched_past_litter_and_through_links_that_do_not_loop() {
    let desk = Desk::new();
    for name in ["in/b/c.KTX2", "in/.a.png", "in/._a.png", "in/.git/d.png", "in/.cache/e.png"] {
        fs::create_dir_all(desk.0.path().join(name).parent().unwrap()).unwrap();
        desk.write(name, "");
    }
    for (link, target) in [("in/b/up", ".."), ("in/twin", "b")] {
        std::os::unix::fs::symlink(target, desk.0.path().join(link)).unwrap();
    }
    assert_eq!(files_in(&desk.assets(), "in"), [".a.png", "b/c.KTX2", "twin/c.KTX2"]);
    let report = desk.pack("in", "out.plist", &PackOptions::default());
    assert_eq!((report.failures.len(), report.warnings.len()), (3, 1));
    assert!(report.warnings[0].contains(".cache"));
}
