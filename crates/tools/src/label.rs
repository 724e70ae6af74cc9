//! Small text on an image, in an 8×8 bitmap font.

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
use glam::UVec2;
use marionet_core::{Color, Image};

pub(crate) const LINE_HEIGHT: u32 = 11;
/// Stands for a character that the font lacks.
const BOX: [u8; 8] = [0x3F, 0x21, 0x21, 0x21, 0x21, 0x21, 0x3F, 0x00];

/// Rows from the top, with the leftmost pixel in the lowest bit, and the advance.
fn glyph(character: char) -> ([u8; 8], u32) {
    let rows = match character {
        ' '..='~' => BASIC_LEGACY[character as usize],
        '\u{A0}'..='ÿ' => LATIN_LEGACY[character as usize - 0xA0],
        '…' => [0, 0, 0, 0, 0, 0, 0x15, 0],
        _ => BOX,
    };
    match rows.iter().fold(0, |columns, row| columns | row) {
        0 => (rows, 4),
        columns => {
            (rows.map(|row| row >> columns.trailing_zeros()), columns.ilog2() + 2 - columns.trailing_zeros())
        }
    }
}

fn width(text: &str) -> u32 {
    text.chars().map(|character| glyph(character).1).sum()
}

/// The text with each letter that the font lacks spelt in Latin ones, as `JinBi` for 金币.
fn in_latin(text: &str) -> String {
    let mut latin = String::new();
    for character in text.chars() {
        match any_ascii::any_ascii_char(character) {
            spelt if character > 'ÿ' && !spelt.is_empty() => latin.push_str(spelt),
            _ => latin.push(character),
        }
    }
    latin
}

/// `text` on at most two lines. If it is too long, its start is left out, since names differ most at the end.
pub(crate) fn two_lines(text: &str, room: u32) -> Vec<String> {
    let text = &in_latin(text);
    let longest_end = |text: &str, room: u32| {
        let mut used = 0;
        let fitting = text.char_indices().rev().take_while(|&(_, character)| {
            used += glyph(character).1;
            used <= room
        });
        fitting.last().map_or(text.len(), |(at, _)| at)
    };
    let mut split = longest_end(text, room);
    if split == 0 {
        return vec![text.to_owned()];
    }
    let mut breaks = text
        .match_indices(['/', '_', '-', ' '])
        .map(|(at, _)| at + 1)
        .filter(|at| (split..text.len()).contains(at));
    let first = breaks.next();
    split = breaks.take_while(|&at| longest_end(&text[..at], room) == 0).last().or(first).unwrap_or(split);
    let (head, tail) = text.split_at(split);
    let head = match longest_end(head, room) {
        0 => head.to_owned(),
        _ => format!("…{}", &head[longest_end(head, room.saturating_sub(width("…")))..]),
    };
    vec![head, tail.to_owned()]
}

/// Draws one line with the middle of its top at `top`. What falls outside the image is left out.
pub(crate) fn draw_centered(image: &mut Image, text: &str, top: UVec2, color: Color) {
    let mut left = top.x.saturating_sub(width(text) / 2);
    for (rows, advance) in text.chars().map(glyph) {
        for (row, y) in rows.into_iter().zip(top.y..image.height()) {
            let pixels = image.row_mut(y).iter_mut().skip(left as usize).zip(0..8);
            pixels.filter(|(_, bit)| row >> bit & 1 != 0).for_each(|(pixel, _)| *pixel = color);
        }
        left += advance;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_breaks_at_a_folder_and_then_loses_its_start() {
        assert_eq!(two_lines("hat.png", 100), ["hat.png"]);
        assert_eq!(two_lines("characters/helmet.png", 100), ["characters/", "helmet.png"]);
        assert_eq!(two_lines("a/long/way/down/to/characters/helmet.png", 100)[1], "helmet.png");
        assert_eq!(two_lines("金币/Меч/é", 200), ["JinBi/Mech/é"]);
        let lines = two_lines(&("图".repeat(40) + "7.png"), 100);
        assert!(lines[0].starts_with('…') && lines[1].ends_with("7.png"));
        assert!(lines.iter().all(|line| width(line) <= 100));
    }
}
