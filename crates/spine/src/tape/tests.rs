use marionet_core::{Budget, Limits, Result};

use super::Tape;

fn parse(text: &str) -> Result<Tape<'_>> {
    Tape::parse(text, &Limits::default(), &Budget::new(&Limits::default()))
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
    let short = (0..40_000u32).map(|step| {
        let (digits, sign) =
            ((step.wrapping_mul(2_654_435_761) >> (step % 25 + 7)).to_string(), ["", "-"][step as usize % 2]);
        let (whole, fraction) = digits.split_at((step as usize / 25 % 9).clamp(1, digits.len()));
        format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    });
    let texts: Vec<String> = texts.map(String::from).into_iter().chain(short).collect();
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
    assert_eq!(fault("/* a */\n{\"a\": 1}"), "line 1: JSON cannot hold comments\n help: remove the comment");
    assert!(fault("{\"a\": 1,\n\"b\": 2// b\n}").starts_with("line 2: JSON cannot hold comments"));
    assert_eq!(fault("{\"a\": 1\n\"b\": 2}"), "line 2: expected ',' or '}', found '\"'");
    assert_eq!(fault("{\"a\": 1,\nb\": 2}"), "line 2: expected a name in double quotes, found 'b'");
    assert_eq!(fault("{a: 1 \nb\nc: 2}"), "line 3: expected ':', found 'c'");
    assert_eq!(fault("{a: [1, , 2]}"), "line 1: expected a value, found ','");
    let too_large = parse("[0, 1e39]").unwrap().root().numbers().unwrap_err();
    assert_eq!(too_large.to_string(), "line 1, [1]: the number 1e39 is too large");
    assert_eq!(fault("{} x"), "line 1: expected the end of the file, found 'x'");
    assert!(fault(&"[".repeat(100_000)).contains("`nesting`"));
}

#[test]
fn names_that_start_alike_are_told_apart() {
    let tape = parse(r#"{"mixScaleX": 1, "mixScaleY": 2, "mixScal": 3, "mix\u0058": 4, "x": 5}"#).unwrap();
    let found =
        ["mixScaleY", "mixScal", "mixScale", "mixX", "x", "y"].map(|key| tape.root().number_or(key, 0.0));
    assert_eq!(found.map(Result::unwrap), [2.0, 3.0, 0.0, 4.0, 5.0, 0.0]);
}

#[test]
fn unquoted_text_runs_to_the_next_separator() {
    let text = "// note\n{hash:a/b+c,spine:4.2.40,images:C:\\\\my art/,color:00102030,tint:1234e567\r\n\
        1,2} [x] :-头 \"a\" {b ,x : -1.5E-3 /* unit */\n\
        names:[1,2nd arm\n\"a,b\"\n\"true\",]\nshown:true,path:null,}";
    let tape = parse(text).unwrap();
    let root = tape.root();
    let texts: Vec<_> =
        root.children().take(6).map(|member| (member.key(), member.text().unwrap())).collect();
    assert_eq!(
        texts,
        [
            ("hash", "a/b+c"),
            ("spine", "4.2.40"),
            ("images", r"C:\my art/"),
            ("color", "00102030"),
            ("tint", "1234e567"),
            ("1,2} [x] ", "-头 \"a\" {b")
        ]
    );
    assert_eq!(root.number_or("x", 0.0), Ok(-0.0015));
    let names: Vec<_> = root.items_of("names").unwrap().map(|name| name.text().unwrap()).collect();
    assert_eq!(names, ["1", "2nd arm", "a,b", "true"]);
    assert_eq!((root.flag_or("shown", false), root.optional_text("path")), (Ok(true), Ok(None)));
}
