//! Other tools' files that are taken for ours, so that a refusal can say what they are.

use crate::{Error, ErrorKind, text};

/// For `map_err`: a reader's refusal of `bytes`, unless they are another tool's file, which says more.
pub fn or_foreign(bytes: &[u8]) -> impl FnOnce(Error) -> Error {
    move |error| match error.kind() {
        ErrorKind::Malformed | ErrorKind::Unsupported => foreign_format(bytes).unwrap_or(error),
        _ => error,
    }
}

/// The refusal of a DragonBones or Cocos Studio file: JSON, XML or binary.
///
/// It goes by a few marks, so ask only about a file that no reader has taken.
pub fn foreign_format(bytes: &[u8]) -> Option<Error> {
    let start = &bytes[..bytes.len().min(MARKED_BYTES)];
    let text = text::decode_lossy(start).0;
    let has_member = |name: &str, opener: char| {
        let after_colon = |rest| str::trim_start(rest).strip_prefix(':').map(str::trim_start);
        text.trim_start().starts_with('{')
            && text
                .split(&format!("\"{name}\""))
                .skip(1)
                .filter_map(after_colon)
                .any(|value| value.starts_with(opener))
    };
    let has_element = |name: &str| text.trim_start().starts_with('<') && text.contains(&format!("<{name}"));

    let (what, help) =
        if start.starts_with(b"DBDT") || has_member("armature", '[') || has_element("dragonBones") {
            ("a DragonBones skeleton", "import it into Spine 3.6 or later and export it from there")
        } else if has_member("armature_data", '[') || has_element("armatures") {
            ("a Cocos Studio skeleton", STUDIO_HELP)
        } else if is_studio_binary(start)
            || [("widgetTree", '{'), ("gameobjects", '['), ("ObjectData", '{'), ("Timelines", '[')]
                .into_iter()
                .any(|(name, opener)| has_member(name, opener))
            || ["GameFile", "GameProjectFile"].into_iter().any(has_element)
        {
            ("a Cocos Studio file", STUDIO_HELP)
        } else {
            return None;
        };
    Some(Error::unsupported(format!("this is {what}, which Marionet does not read")).with_help(help))
}

/// Tools that sort their members put a skeleton's mark after its animations.
const MARKED_BYTES: usize = 16 << 20;
const STUDIO_HELP: &str = "its pictures can be read from the .plist files beside it";

/// Version 1 starts with the tool's name. Version 2 is a FlatBuffer whose first field is a version of four numbers.
fn is_studio_binary(bytes: &[u8]) -> bool {
    let version = || {
        let word = |at: usize| bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes);
        let follow = |at: usize| at.checked_add(word(at)? as usize);
        let table = follow(0)?;
        let fields = table.checked_add_signed((word(table)?.cast_signed() as isize).checked_neg()?)?;
        let text = follow(table + (word(fields.checked_add(4)?)? & 0xffff) as usize)?;
        let length = word(text)? as usize;
        bytes[text + 4..].get(..length)
    };
    let is_number = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    bytes.get(..10).is_some_and(|name| name.eq_ignore_ascii_case(b"cocostudio"))
        || version().is_some_and(|text| text.split(|&byte| byte == b'.').map(is_number).eq([true; 4]))
}

#[cfg(test)]
mod tests {
    use super::foreign_format;

    #[test]
    fn each_format_is_named() {
        let flat_buffer = b"\x0c\0\0\0\0\0\x06\0\x08\0\x04\0\x06\0\0\0\x04\0\0\0\x07\0\0\x002.1.0.0\0";
        let cases: [(&[u8], &str); 9] = [
            (b"\xef\xbb\xbf{\"frameRate\": 24, \"armature\" :\n[]}", "a DragonBones skeleton"),
            (b"DBDT\0\0\0\x02", "a DragonBones skeleton"),
            (b"<?xml?><dragonBones name=\"a\">", "a DragonBones skeleton"),
            (br#"{"content_scale": 1, "armature_data": []}"#, "a Cocos Studio skeleton"),
            (br#"{"version": "1.6.0.0", "widgetTree": {}}"#, "a Cocos Studio file"),
            (br#"{"Content": {"Content": {"ObjectData": {}}}}"#, "a Cocos Studio file"),
            (b"<GameFile>\n</GameFile>", "a Cocos Studio file"),
            (b"Cocostudio-UI\0", "a Cocos Studio file"),
            (flat_buffer, "a Cocos Studio file"),
        ];
        for (bytes, what) in cases {
            let error = foreign_format(bytes).expect(what);
            assert!(error.message().contains(what), "{error}");
        }
    }

    #[test]
    fn a_mark_counts_only_in_its_place() {
        for bytes in [
            &b""[..],
            br#"{"name": "armature"}"#,
            br#"{"armature": {}}"#,
            b"a <GameFile>",
            &[0; 64],
            &[0xff; 64],
        ] {
            assert_eq!(foreign_format(bytes), None);
        }
    }
}
