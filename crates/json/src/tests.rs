use std::collections::BTreeMap;

use marionet_core::ErrorKind;
use serde::Deserialize;

use super::*;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Part {
    name: String,
    size: [f32; 2],
    alpha: u8,
    shown: bool,
    side: Option<Side>,
    dyes: BTreeMap<String, String>,
    parts: Vec<Part>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Side {
    Left,
    Right,
}

fn read(text: &str) -> Result<Part> {
    Document::parse(text.as_bytes(), &Limits::default())?.root().read()
}

#[test]
fn a_value_reads_the_same_however_it_is_spelt() {
    for (odd, plain) in [
        (r#"{"size": [" 1.5", "2e1"], "alpha": 254.99999999999997}"#, r#"{"size": [1.5, 20], "alpha": 255}"#),
        (r#"{"shown": "TRUE", "side": "Left"}"#, r#"{"shown": true, "side": "left"}"#),
        (r#"{"shown": 1, "name": 1.50}"#, r#"{"shown": true, "name": "1.50"}"#),
        (r#"{"name": null, "dyes": [], "parts": null}"#, "{}"),
        (
            r#"{"name": "art\hats\\a\"1", "size": [-.5, 01.]}"#,
            r#"{"name": "art\\hats\\a\"1", "size": [-0.5, 1]}"#,
        ),
        ("{\"name\": \"a\tb\"}\0\0", r#"{"name": "a\tb"}"#),
        (r#"{"name": 007}"#, r#"{"name": "007"}"#),
        (r#"{"name": "\ud83d\ude00\ud83d"}"#, "{\"name\": \"😀\u{FFFD}\"}"),
    ] {
        assert_eq!(read(odd).unwrap(), serde_json::from_str(plain).unwrap(), "{odd}");
    }
}

#[test]
fn a_fault_names_its_line_and_member() {
    for (text, expected) in [
        (
            "{\"parts\": [{},\r{\"alpha\": 256}]}",
            "line 2, parts[1].alpha: expected a whole number from 0 to 255, found 256",
        ),
        ("{\n\"nmae\": 1}", "line 2, nmae: there is no key \"nmae\"\n help: did you mean \"name\"?"),
        ("{\"name\": 1,\n\"name\": 2}", "line 2, name: \"name\" is given twice"),
        ("{\"size\": [1, \"a\"]}", "line 1, size[1]: expected a number, found \"a\""),
        ("{\"size\": [1, 2, 3]}", "line 1, size: expected a list of 2 numbers, found a list"),
        ("{\"size\": [1, 1e39]}", "line 1, size[1]: expected a number, found 1e39"),
        ("{\"side\": \"up\"}", "line 1, side: expected one of left, right, found \"up\""),
        ("\r\r// 注\n{}", "line 3: expected value, found a comment\n help: JSON cannot hold comments"),
        ("{\n\"name\": 1,\n}", "line 3: this is not valid JSON: trailing comma"),
        ("{\n\"name\": \"名", "line 2: the file is cut short"),
        ("", "line 1: the file is cut short"),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn limits_apply_to_members_that_nothing_reads() {
    let mut limits = Limits::default();
    (limits.count, limits.nesting) = (3, 200);
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let kind = |text: &str, limits: &Limits| {
        Document::parse(text.as_bytes(), limits).err().map(|fault| fault.kind())
    };
    assert_eq!([kind(&nested(200), &limits), kind("[[1, 2, 3]]", &limits)], [None; 2]);
    assert_eq!(
        [kind(&nested(201), &limits), kind("[[1, 2, 3, 4]]", &limits)],
        [Some(ErrorKind::LimitExceeded); 2]
    );
    limits.nesting = usize::MAX;
    assert_eq!(kind(&nested(100_000), &limits), Some(ErrorKind::LimitExceeded));
}

#[test]
fn a_field_can_keep_its_place() {
    #[derive(Deserialize)]
    struct Node<'a> {
        #[serde(borrow)]
        bone: Value<'a>,
    }
    let document = Document::parse(b"[\n{\"bone\": \"arm\"}]", &Limits::default()).unwrap();
    let nodes: Vec<Node<'_>> = document.root().read().unwrap();
    assert_eq!((nodes[0].bone.place().as_str(), keys_of::<Node<'_>>()), ("line 2, [0].bone", &["bone"][..]));
}
