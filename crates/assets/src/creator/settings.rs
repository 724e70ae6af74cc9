//! A build's `src/settings*`: JSON, or a script that assigns one object literal. It is parsed and never run.

use marionet_core::{Error, Result, text};
use serde_json::Value as Json;

use super::document::Reader;
use crate::{AssetFiles, Assets};

pub(super) fn read(assets: &Assets, path: &str) -> Result<Json> {
    let read = || {
        let (bytes, reader) = (assets.read_from_source(path)?, Reader::new(assets));
        let script = text::decode(&bytes).map_err(|_| super::unrecognized(&bytes, "a script"))?;
        reader.spend(4 * script.len())?;
        let json = first_literal(&script).ok_or_else(|| Error::malformed("it holds no whole object"))?;
        reader.tree(reader.parse(json.as_bytes())?.root())
    };
    read().map_err(assets.blame(path))
}

/// The first object literal as JSON: with its keys in quotes, and `!0` and `!1` spelt out.
fn first_literal(script: &str) -> Option<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_$!.+-".contains(letter);
    let (mut rest, mut json, mut depth) = (&script[script.find('{')?..], String::new(), 0_usize);
    loop {
        let first = rest.chars().next()?;
        let length = match first {
            '"' => {
                let mut is_escaped = false;
                let is_end = |letter| {
                    let is_end = letter == '"' && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    is_end
                };
                rest[1..].find(is_end)? + 2
            }
            _ if is_word(first) => rest.find(|letter| !is_word(letter))?,
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match token {
            _ if is_word(first) && rest.trim_start().starts_with(':') => json.extend(["\"", token, "\""]),
            "!0" => json.push_str("true"),
            "!1" => json.push_str("false"),
            "undefined" => json.push_str("null"),
            _ => json.push_str(token),
        }
        depth = depth + usize::from(first == '{') - usize::from(first == '}');
        if depth == 0 {
            return Some(json);
        }
    }
}
