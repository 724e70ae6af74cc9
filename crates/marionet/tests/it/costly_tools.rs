//! Products of things that are each within their own limit.

use marionet::prelude::*;
use marionet::tools::{self, Job, PackOptions, SpriteSheet, UnpackOptions};
use marionet::{AssetOptions, CancelToken, ErrorKind, Folder, Result};

use crate::desk::Desk;

fn with_megabytes(desk: &Desk, megabytes: u64) -> Assets {
    let mut options = AssetOptions::default();
    options.limits.memory_bytes = megabytes << 20;
    Assets::with_options(Folder::new(desk.0.path()), options)
}

/// `run` is given the megabytes.
fn assert_needs_more_than_one<T>(run: impl Fn(u64) -> Result<T>) {
    let refusal = run(1).map(drop).unwrap_err();
    assert!(
        refusal.kind() == ErrorKind::LimitExceeded && refusal.message().contains("`memory_bytes`"),
        "{refusal}"
    );
    run(64).map(drop).unwrap();
}

#[test]
fn frames_times_margins_are_charged() {
    let desk = Desk::new();
    let regions = (0..20).map(|at| format!("{at}\nbounds: 0, 0, 1, 1\noffsets: 0, 0, 256, 256\n"));
    desk.write("a.atlas", &format!("page.png\n{}", regions.collect::<String>()));
    let (options, output) = (UnpackOptions::default(), desk.0.path().join("out"));
    assert_needs_more_than_one(|most| tools::unpack(&with_megabytes(&desk, most), "a.atlas", &options));
    assert_needs_more_than_one(|most| {
        tools::unpack_files(&with_megabytes(&desk, most), &["a.atlas"], &output, &options, &Job::new())?
            .into_result()
    });
    let frames = desk.assets().atlas_frames("a.atlas").unwrap();
    assert_needs_more_than_one(|most| tools::contact_sheet(&frames, with_megabytes(&desk, most).limits()));

    let cancel = CancelToken::new();
    let job = Job::new().with_cancel(cancel.clone());
    cancel.cancel();
    let stopped = tools::contact_sheet_with(&frames, desk.assets().limits(), &job);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn pictures_times_their_size_and_their_padding_are_charged() {
    let desk = Desk::new();
    (0..20).for_each(|at| desk.save(&format!("in/{at}.png"), &Image::filled(128, 128, Color::WHITE)));
    let mut padded = PackOptions::default();
    padded.border = 500;
    for (input, options) in [("in", PackOptions::default()), ("page.png", padded)] {
        let output = desk.0.path().join("out/a.plist");
        assert_needs_more_than_one(|most| {
            tools::pack_files(&with_megabytes(&desk, most), &[input], &output, &options, &Job::new())
        });
    }
}

#[test]
fn tracing_charges_a_frames_margins() {
    let desk = Desk::new();
    desk.write("a.atlas", "page.png\na\nbounds: 0, 0, 1, 1\noffsets: 0, 0, 600, 600\n");
    assert_needs_more_than_one(|most| {
        tools::trace_file(
            &with_megabytes(&desk, most),
            "a.atlas#a",
            None,
            &Default::default(),
            None,
            &Job::new(),
        )
    });
}

#[test]
fn a_tag_is_charged_for_its_repeats() {
    let desk = Desk::new();
    let frame = r#"{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}"#;
    let tag = r#"{"name": "a", "from": 0, "to": 1, "direction": "pingpong", "repeat": 20000}"#;
    desk.write(
        "a.json",
        &format!(
            r#"{{"frames": [{frame}, {frame}], "meta": {{"image": "page.png", "frameTags": [{tag}]}}}}"#
        ),
    );
    assert_needs_more_than_one(|most| {
        SpriteSheet::open(&with_megabytes(&desk, most), "a.json")?.animation("a", 1.0)
    });
}

#[test]
fn a_page_that_nothing_lies_on_is_not_decoded() {
    let desk = Desk::new();
    desk.save("large.png", &Image::filled(1024, 1024, Color::WHITE));
    desk.write("a.atlas", "large.png\nsize: 1024, 1024\n\npage.png\na\nbounds: 0, 0, 1, 1\n");
    let assets = with_megabytes(&desk, 1);
    assert_eq!(assets.image("large.png").unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(tools::unpack(&assets, "a.atlas", &UnpackOptions::default()).unwrap().len(), 1);
    assert_eq!(tools::inspect(&assets, "a.atlas").unwrap().warnings(), [""; 0]);
}
