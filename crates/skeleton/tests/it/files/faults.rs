//! Each fault is named, with its place.

use marionet_core::{ErrorKind, Limits};
use marionet_skeleton::Rig;

use super::load;
use super::twins::{binary, json};

#[test]
fn json_faults_name_the_line_the_member_and_the_cause() {
    let cases = [
        (r#""parent": "arm""#, r#""parent": "ram""#, "line 5, bones[2].parent: there is no bone \"ram\""),
        (
            r#""parent": "arm""#,
            r#""parent": "rider""#,
            "bones[2].parent: parent \"rider\" is not an earlier bone",
        ),
        (r#""parent": "arm""#, r#""parent": "hand""#, "in a cycle"),
        (r#""name": "goal", "#, "", "line 6, bones[3]: \"name\" is missing"),
        (r#""additive""#, r#""subtract""#, "slots[3].blend: expected one of normal, additive"),
        (r#""102030""#, r#""1020""#, "slots[3].dark: expected a colour"),
        (r#"["arm", "hand"]"#, "[]", "ik[0]: an IK constraint takes one or two bones, not 0"),
        (r#""mass": 2"#, r#""mass": 0"#, "physics[0]: a physics constraint cannot have a mass of 0"),
        (r#""mass": 2"#, r#""fps": 1e9"#, "physics fps must be 1 to 1000"),
        ("[0, 1, 2]", "[0, 1, 3]", "cape.cape: a triangle's vertex number is out of range"),
        ("[0, 1, 2]", "[0, 1, -1]", "must hold whole numbers"),
        ("[0, 1, 2]", "[0, 1]", "2 vertex numbers are not whole triangles"),
        ("[1.0, 1.0, 0.0", "[1.0, 9.0, 0.0", "cape.cape.vertices: bone 9 is out of range: there are 5"),
        ("[1.0, 1.0, 0.0", "[4e9, 1.0, 0.0", "do not make 3 vertices"),
        ("[35, 70]", "[35, 70, 99]", "cannot have 3 lengths"),
        (
            r#""parent": "cape""#,
            r#""parent": "cape", "skin": "red""#,
            "\"red-cape\": its source leads round in a cycle",
        ),
        (r#""parent": "cape""#, r#""parent": "coat""#, "skin \"default\" has no attachment \"coat\""),
        (r#""parent": "cape""#, r#""parent": "body", "slot": "body""#, "its source \"body\" is not a mesh"),
        (
            r#""path": "torso""#,
            r#""sequence": {"count": 0}"#,
            "sequence: a sequence needs at least one frame",
        ),
        ("[0.25, 0, 0.75, 40]", "[0.25, 0]", "goal.rotate[0].curve: this curve needs 4 numbers, not 2"),
        (
            r#"{"x": 1, "y": 2, "curve""#,
            r#"{"time": 9, "curve""#,
            "goal.translate: key times are out of order",
        ),
        (r#""offset": 3"#, r#""offset": 7"#, "deform[1]: a deform key has more numbers"),
        (r#"{"cape": {"cape": {"deform""#, r#"{"body": {"body": {"deform""#, "has no vertices to deform"),
        (r#""offset": -1"#, r#""offset": 1"#, "drawOrder[0]: a draw order key moves a slot out of range"),
        (
            r#""name": "step""#,
            r#""name": "stop""#,
            "there is no event \"stop\"\n help: did you mean \"step\"?",
        ),
    ];
    for (good, bad, expected) in cases {
        assert!(json(42).contains(good), "{good}");
        let error = load(json(42).replace(good, bad)).unwrap_err();
        assert_eq!((error.kind(), error.file()), (ErrorKind::Malformed, Some("test.skel")), "{error}");
        assert!(error.to_string().contains(expected), "{error}");
    }
}

/// The 4.2 file with `bytes` written just after the first `name` in it.
fn patched(name: &str, bytes: &[u8]) -> (Vec<u8>, usize) {
    let mut file = binary(42);
    let at = file.windows(name.len()).position(|window| window == name.as_bytes()).unwrap() + name.len();
    file[at..at + bytes.len()].copy_from_slice(bytes);
    (file, at + bytes.len())
}

#[test]
fn binary_faults_name_the_byte_the_record_and_the_cause() {
    let cases = [
        ("hand", &[2][..], "bone \"hand\": parent 2 is not an earlier bone"),
        ("reach", &[1, 2, 1, 77], "constraint \"reach\": bone 77 is out of range: there are 5"),
        ("swing", &[0, 1, 4], "animation \"swing\": slot 4 is out of range: there are 4"),
        (
            "swing",
            &[0, 0xff, 0xff, 0xff, 0xff, 0x0f],
            "animation \"swing\": the file is cut short or damaged",
        ),
    ];
    for (name, bytes, expected) in cases {
        let (file, end) = patched(name, bytes);
        let message = load(file).unwrap_err().to_string();
        assert!(message.starts_with(&format!("test.skel: byte {end}, {expected}")), "{message}");
    }
    let not_a_number = load(patched("root", &f32::NAN.to_be_bytes()).0).unwrap_err();
    assert_eq!(not_a_number.message(), "a number is not finite");
}

#[test]
fn a_comment_gets_its_line_even_before_the_first_brace() {
    for (comment, line) in [("// hero\n", 1), ("\u{feff}\r\n\r\n/* { \"a */", 3)] {
        let file = format!("{comment}{}", json(42));
        assert!(Rig::recognizes(file.as_bytes()));
        let error = load(file).unwrap_err();
        assert_eq!(
            (error.place(), error.message()),
            (Some(&*format!("line {line}")), "JSON cannot hold comments")
        );
    }
}

#[test]
fn a_weight_that_is_not_a_number_is_refused() {
    let mut file = binary(42);
    let at = file.windows(4).position(|window| window == (-12f32).to_be_bytes()).unwrap();
    for place in [at - 4, at, at + 4] {
        let old: Vec<u8> = file.splice(place..place + 4, f32::INFINITY.to_be_bytes()).collect();
        assert_eq!(load(&file).unwrap_err().message(), "a number is not finite");
        file.splice(place..place + 4, old);
    }
}

#[test]
fn a_fault_in_a_beta_says_so() {
    let error = load(json(42).replace("4.2.50", "4.2.11-beta").replace("[0, 1, 2]", "[0]")).unwrap_err();
    assert!(error.help().unwrap().contains("4.2.11-beta is a beta"));
}

#[test]
fn a_small_file_cannot_claim_much_memory() {
    for count in ["3999999", "2000000000"] {
        let file = json(42).replace(r#""path": "torso""#, &format!(r#""sequence": {{"count": {count}}}"#));
        assert_eq!(load(file).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
    // Each of these keys stands for an order of all 1,000 slots.
    let slots: Vec<_> = (0..1000).map(|slot| format!(r#"{{"name": "{slot}", "bone": "root"}}"#)).collect();
    let keys = vec![r#"{"offsets": [{"slot": "0", "offset": 1}]}"#; 1000].join(",");
    let file = format!(
        r#"{{"bones": [{{"name": "root"}}], "slots": [{}], "animations": {{"a": {{"drawOrder": [{keys}]}}}}}}"#,
        slots.join(",")
    );
    let mut limits = Limits::default();
    limits.unpacked_bytes = 1 << 20;
    assert!(load(&file).is_ok());
    assert_eq!(Rig::from_bytes("a", file.as_bytes(), &limits).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn the_count_limit_holds_for_both_formats() {
    let mut limits = Limits::default();
    limits.count = 4;
    for file in [binary(36), json(36).into()] {
        assert_eq!(Rig::from_bytes("a", &file, &limits).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}
