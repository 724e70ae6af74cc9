use marionet_core::{Limits, Result};

use super::Tape;

fn parse(text: &str) -> Result<Tape<'_>> {
    Tape::parse(text, &Limits::default())
}

fn fault(text: &str) -> String {
    parse(text).unwrap_err().to_string()
}

#[test]
fn numbers_round_as_the_standard_parser_rounds_them() {
    let texts = [
        "0",
        "-0",
        "0.1",
        "-152.53",
        "5.0",
        "1e-3",
        "2.5E+2",
        "0.30000001192092896",
        "123456789012345678901",
    ];
    let document = format!("[{}]", texts.join(" ,\n"));
    let tape = parse(&document).unwrap();
    let numbers = tape.root().numbers().unwrap();
    assert_eq!(numbers.len(), texts.len());
    for (number, text) in numbers.iter().zip(texts) {
        assert_eq!(number.to_bits(), (text.parse::<f64>().unwrap() as f32).to_bits(), "{text}");
    }
}

#[test]
fn numbers_may_be_quoted() {
    let tape = parse(r#"{"a": " 1.5", "b": [1, "2", 3], "c": "NaN"}"#).unwrap();
    assert_eq!(tape.root().number_or("a", 0.0).unwrap(), 1.5);
    assert_eq!(*tape.root().require("b").unwrap().numbers().unwrap(), [1.0, 2.0, 3.0]);
    assert!(tape.root().number_or("c", 0.0).is_err());
}

#[test]
fn integers_keep_all_32_bits() {
    let tape = parse(r#"{"a": 2147483647, "b": -16777217, "c": 2147483648, "d": 1.5}"#).unwrap();
    let integers: Vec<_> = tape.root().children().map(|value| value.integer().ok()).collect();
    assert_eq!(integers, [Some(i32::MAX), Some(-16_777_217), None, None]);
}

#[test]
fn escapes_are_decoded_in_names_and_values() {
    let tape = parse(r#"{"\u5934\/": "a\n\"\ud83d\ude00\ud83d!", "path": "C:\spine\头"}"#).unwrap();
    assert_eq!(tape.root().optional_text("头/").unwrap(), Some("a\n\"😀\u{fffd}!"));
    assert_eq!(tape.root().optional_text("path").unwrap(), Some(r"C:\spine\头"));
}

#[test]
fn null_counts_as_absent() {
    let tape = parse(r#"{"a": null}"#).unwrap();
    assert_eq!(tape.root().number_or("a", 7.0).unwrap(), 7.0);
}

#[test]
fn a_fault_names_the_line_and_the_member() {
    let tape = parse("{\"bones\": [\n{},\n{\"x\": true}]}").unwrap();
    let bone = tape.root().items_of("bones").unwrap().nth(1).unwrap();
    assert_eq!(
        bone.number_or("x", 0.0).unwrap_err().to_string(),
        "line 3, bones[1].x: expected a number, found true"
    );
}

#[test]
fn broken_text_is_refused() {
    assert_eq!(fault("{\"a\": [1,\n2,]}"), "line 2: expected a value, found ']'");
    assert_eq!(fault("{\"a\": \"b"), "line 1: the file is cut short: expected a closing '\"'");
    assert_eq!(fault("[1e39]"), "line 1: the number 1e39 is too large");
    assert_eq!(fault("{} x"), "line 1: expected the end of the file, found 'x'");
    assert!(fault(&"[".repeat(100_000)).contains("`nesting`"));
}
