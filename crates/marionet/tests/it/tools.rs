//! Unpacking, packing and inspecting files on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use marionet::glam::UVec2;
use marionet::prelude::*;
use marionet::tools::{Job, PackOptions, Report, UnpackOptions, inspect, pack_files, unpack, unpack_files};
use marionet::{CancelToken, ErrorKind, Result};
use tempfile::TempDir;

/// A folder whose `page.png` is one row of pixels, each of its own [`shade`].
struct Desk(TempDir);

fn shade(x: usize) -> Color {
    Color::rgb(10 + 20 * x as u8, 0, 0)
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.save("page.png", &Image::from_fn(12, 1, |x, _| shade(x as usize)));
        desk
    }

    fn assets(&self) -> Assets {
        Assets::from_dir(self.0.path())
    }

    fn save(&self, name: &str, picture: &Image) {
        picture.save(self.0.path().join(name)).unwrap();
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// A JSON atlas in which each name has the next pixel of the page.
    fn write_atlas(&self, file: &str, names: &[&str]) {
        let frame =
            |(x, name)| format!(r#"{{"filename": {name:?}, "frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}}}"#);
        let frames: Vec<String> = names.iter().enumerate().map(frame).collect();
        self.write(
            file,
            &format!(r#"{{"frames": [{}], "meta": {{"image": "page.png"}}}}"#, frames.join(",")),
        );
    }

    fn unpack(&self, inputs: &[&str], output: &str, job: &Job<'_>) -> Result<Report> {
        unpack_files(&self.assets(), inputs, self.0.path().join(output), &UnpackOptions::default(), job)
    }

    fn pack(&self, input: &str, output: &str, options: &PackOptions) -> Report {
        pack_files(&self.assets(), &[input], self.0.path().join(output), options, &Job::new()).unwrap()
    }

    /// The bytes of every file below a folder, by its path from there.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.0.path().join(folder)).unwrap().map(|entry| entry.unwrap()) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                let below = self.files(&format!("{folder}/{name}"));
                files.extend(below.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    fn color(&self, picture: &str) -> Color {
        self.assets().image(picture).unwrap().pixels()[0]
    }

    fn warnings(&self, file: &str) -> String {
        inspect(&self.assets(), file).unwrap().warnings().join("\n")
    }
}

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
