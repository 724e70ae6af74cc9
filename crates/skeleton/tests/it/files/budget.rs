//! Reading takes no more memory than it is charged, however a small file multiplies.

use marionet_core::{Budget, CancelToken, ErrorKind, Frame, Image, Limits};
use marionet_skeleton::read_rig;

use super::twins::{binary, json};

const MANY: usize = 2000;

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

/// A rig whose first slot has a mesh "m" of many vertices, and `attachments` beside it.
fn rig_with(attachments: &str, animation: &str) -> Vec<u8> {
    let slots = list(MANY, |slot| format!(r#"{{"name":"{slot}","bone":"b"}}"#));
    // Neighbours share no bone, which makes the layout its largest.
    let (uvs, weights) =
        (list(MANY, |_| "0,0".into()), list(MANY, |vertex| format!("1,{},0,0,1", vertex % 4)));
    format!(
        r#"{{"skeleton":{{"spine":"4.2.40"}},"bones":[{{"name":"b"}},{{"name":"c"}},{{"name":"d"}},{{"name":"e"}}],
        "slots":[{slots}],"transform":[{{"name":"t","bones":["c"],"target":"b"}}],"events":{{"e":{{}}}},
        "skins":[{{"name":"default","attachments":{{"0":{{{attachments}
        "m":{{"type":"mesh","uvs":[{uvs}],"triangles":[0,1,2],"vertices":[{weights}]}}}}}}}}],
        "animations":{{"a":{{{animation}}}}}}}"#
    )
    .into()
}

fn greedy_files() -> Vec<(&'static str, Vec<u8>)> {
    let keys = |key: &str| list(10 * MANY, |_| key.into());
    let deform =
        |keys: String| format!(r#""attachments":{{"default":{{"0":{{"m":{{"deform":[{keys}]}}}}}}}}"#);
    let links = list(MANY, |link| format!(r#""{link}":{{"type":"linkedmesh","parent":"m"}}"#));
    let orders = list(MANY, |_| r#"{"offsets":[{"slot":"0","offset":1}]}"#.into());
    let mut skins = binary(37);
    let red = skins.windows(5).position(|window| window == b"\x01\x04red").unwrap();
    // The count becomes 16,384, and all but the last are without name or attachments.
    skins.splice(red..=red, [0x80, 0x80, 0x01].into_iter().chain([1, 0].repeat(16_383)));
    vec![
        ("links", rig_with(&format!("{links},"), "")),
        ("sequence", rig_with(r#""s":{"width":1,"height":1,"sequence":{"count":20000}},"#, "")),
        ("deform keys", rig_with("", &deform(keys(r#"{"vertices":[1,1,1,1,1,1,1,1,1]}"#)))),
        ("draw orders", rig_with("", &format!(r#""drawOrder":[{orders}]"#))),
        ("empty keys", rig_with("", &format!(r#""transform":{{"t":[{}]}}"#, keys("{}")))),
        ("events", rig_with("", &format!(r#""events":[{}]"#, keys(r#"{"name":"e"}"#)))),
        ("ignored values", rig_with("", &format!(r#""notes":[{}]"#, keys("[],[],[],[],[]")))),
        ("skins", skins),
    ]
}

fn limits(memory_bytes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.memory_bytes = memory_bytes;
    limits
}

#[test]
fn under_any_limit_a_file_is_refused_or_stays_within_it() {
    let picture = Frame::from(Image::new(2, 2));
    for (name, file) in greedy_files() {
        let loads = [1 << 18, 1 << 20, 1 << 22, 1 << 24, 1 << 27].map(|most| {
            let (limits, mut outcome) = (limits(most), Ok(()));
            let taken = allocation_counter::measure(|| {
                let rig = read_rig(name, &file, &limits, &Budget::new(&limits));
                outcome = rig.and_then(|mut rig| rig.bind(|_| Some(picture.clone())));
            });
            assert!(taken.bytes_max <= most, "{name}: {} bytes under a limit of {most}", taken.bytes_max);
            outcome
                .inspect_err(|error| assert!(error.message().contains("`memory_bytes`"), "{error}"))
                .is_ok()
        });
        assert!(matches!(loads, [false, false, .., true]), "{name}: {loads:?}");
    }
}

#[test]
fn the_parsed_text_is_given_back_and_the_rig_stays_charged() {
    let limits = Limits::default();
    let charged = |file: &[u8]| {
        let budget = Budget::new(&limits);
        read_rig("a", file, &limits, &budget).unwrap();
        limits.memory_bytes - budget.bytes_left()
    };
    let notes = format!(r#""notes":[{}]"#, list(MANY, |_| "[]".into()));
    let plain = charged(&rig_with("", ""));
    assert!(plain > 64 * MANY as u64);
    assert_eq!(charged(&rig_with("", &notes)) - plain, 2 * notes.len() as u64);
}

#[test]
fn a_cancelled_job_reads_nothing() {
    let (limits, cancel) = (Limits::default(), CancelToken::new());
    cancel.cancel();
    let outcome = read_rig("a", json(42).as_bytes(), &limits, &Budget::with_cancel(&limits, cancel));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
}
