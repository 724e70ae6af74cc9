//! Spine texture atlases, in the dialects of 3.x and 4.x.
//!
//! The text is a list of names, each followed by its `key: values` entries. A blank line makes the next
//! name a page, but edited files gain and lose blank lines, so a name's keys have the last word.

use std::collections::HashMap;

use glam::Vec2;
use marionet_core::file_name::is_picture_name;
use marionet_core::{Error, Filter, Limits, Region, Result, Turn};

use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

const PAGE_KEYS: [&str; 5] = ["filter", "format", "repeat", "pma", "scale"];
const REGION_KEYS: [&str; 8] = ["bounds", "xy", "rotate", "offsets", "offset", "orig", "index", "split"];
const MOST_VALUES: usize = 4;

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
    /// With the spaces round it.
    spelling: &'a str,
    /// What stands before the first colon, if there is one.
    key: Option<&'a str>,
    follows_blank: bool,
}

pub(super) fn read(text: &str, limits: &Limits) -> Result<AtlasFile> {
    let lines = lines(text, limits)?;
    let mut atlas = AtlasFile::new(AtlasFormat::Spine);
    // Entries before the first name are a header, of which none is defined.
    let mut rest = &lines[lines.iter().take_while(|line| line.key.is_some()).count()..];
    let mut region_names = Vec::new();
    while let Some((name, after)) = rest.split_first() {
        let entries;
        (entries, rest) = after.split_at(after.iter().take_while(|line| line.key.is_some()).count());
        let has_any = |keys: &[&str]| entries.iter().any(|entry| entry.is_any(keys));
        let is_region = has_any(&REGION_KEYS);
        if atlas.pages.is_empty() && is_region {
            let cause = format!("region {:?} comes before any page", name.text);
            return Err(name.fault(cause).with_help("a Spine atlas starts with the name of its image"));
        }
        let expected_page = atlas.pages.is_empty() || name.follows_blank;
        let is_page = !is_region && (expected_page || (has_any(&PAGE_KEYS) && name.names_an_image()));
        if is_page != expected_page {
            let what = if is_page { "no blank line before page" } else { "a stray blank line before region" };
            atlas.warn(format_args!("line {}: {what} {:?}", name.number, name.text));
        }
        if is_page { add_page(&mut atlas, name, entries) } else { add_region(&mut atlas, name, entries) }?;
        region_names.extend((!is_page).then_some(name));
    }
    keep_telling_spaces(&mut atlas, &region_names);
    Ok(atlas)
}

/// Spaces round a name are dropped, unless they are all that tells two regions apart.
fn keep_telling_spaces(atlas: &mut AtlasFile, names: &[&Line<'_>]) {
    if names.iter().all(|name| name.spelling == name.text) {
        return;
    }
    let mut spellings = HashMap::new();
    for (name, frame) in names.iter().zip(&atlas.frames) {
        let (first, differ) = spellings.entry((name.text, frame.index)).or_insert((name.spelling, false));
        *differ |= *first != name.spelling;
    }
    for (name, frame) in names.iter().zip(&mut atlas.frames) {
        if spellings[&(name.text, frame.index)].1 {
            name.spelling.clone_into(&mut frame.name);
        } else if name.spelling != name.text && !name.spelling.contains(char::is_control) {
            frame.spelling = Some(name.spelling.into());
        }
    }
}

/// Whether any line has a key that only an atlas would have.
pub(super) fn is_atlas(text: &str) -> bool {
    text.split(['\n', '\r']).filter_map(|line| line.split_once(':')).any(|(key, values)| match key.trim() {
        "bounds" | "xy" | "size" => values.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        "filter" => values.contains("Linear") || values.contains("Nearest"),
        _ => false,
    })
}

fn lines<'a>(text: &'a str, limits: &Limits) -> Result<Vec<Line<'a>>> {
    let mut lines = Vec::new();
    let mut follows_blank = true;
    // A file that was converted to CR LF twice has two CRs before each LF.
    let all = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let is_litter = |character: char| matches!(character, '\0' | '\u{1A}' | '\u{FEFF}');
    for (index, spelling) in all.enumerate() {
        let spelling = spelling.trim_matches(is_litter);
        let text = spelling.trim_matches(|character: char| character.is_whitespace() || is_litter(character));
        if !text.is_empty() {
            limits.check_count("lines", lines.len() + 1)?;
            let key = text.split_once(':').map(|(key, _)| key.trim_end());
            lines.push(Line { number: index + 1, text, spelling, key, follows_blank });
        }
        follows_blank = text.is_empty();
    }
    mark_names_with_colons(&mut lines);
    Ok(lines)
}

/// A name that holds a colon looks like an entry. The lines after it give it away.
fn mark_names_with_colons(lines: &mut [Line<'_>]) {
    let mut may_take_bounds = false;
    for at in 0..lines.len() {
        let line = lines[at];
        if line.key.is_some()
            && !line.is_any(&["size"])
            && !line.is_any(&REGION_KEYS)
            && !line.is_any(&PAGE_KEYS)
        {
            let key_after = |ahead: usize| lines.get(at + ahead).and_then(|line| line.key);
            let is_name = (key_after(1) == Some("rotate") && key_after(2) == Some("xy"))
                || (key_after(1) == Some("bounds") && !may_take_bounds)
                || (line.follows_blank && line.names_an_image());
            if is_name {
                lines[at].key = None;
            }
        }
        match lines[at].key {
            None => may_take_bounds = at > 0 && !line.follows_blank,
            Some("bounds") => may_take_bounds = false,
            Some(_) => {}
        }
    }
}

fn add_page(atlas: &mut AtlasFile, name: &Line<'_>, entries: &[Line<'_>]) -> Result<()> {
    let mut page = AtlasPage::named(name.text);
    page.sampling.filter = Filter::Nearest;
    for entry in entries {
        let mut word = |word: &str, known: &[&str]| {
            let found = known.iter().position(|known| known.eq_ignore_ascii_case(word));
            if found.is_none() {
                atlas.warn(format_args!("line {}: the unknown word {word:?} is ignored", entry.number));
            }
            found
        };
        match entry.key.unwrap_or_default() {
            "size" => page.state_size(entry.numbers::<2>()?.into()),
            "scale" => [page.scale] = entry.numbers()?,
            "format" => {
                let [format] = entry.words()?;
                page.memory_format = word(format, &FORMATS).filter(|&at| at > 0).map(|at| FORMATS[at]);
            }
            "filter" => {
                let [minify, magnify] = entry.words()?;
                let found = [minify, magnify].map(|filter| word(filter, &FILTERS).unwrap_or(0));
                let is_linear = found[1] >= NEAREST_FILTERS;
                let is_plain = found == [0; 2] || found == [NEAREST_FILTERS; 2];
                page.filters = (!is_plain).then(|| found.map(|at| FILTERS[at]));
                page.sampling.filter = if is_linear { Filter::Linear } else { Filter::Nearest };
            }
            "repeat" => {
                let axes = word(entry.words::<1>()?[0], &["none", "x", "y", "xy"]).unwrap_or(0);
                (page.sampling.repeat_x, page.sampling.repeat_y) = (axes & 1 != 0, axes & 2 != 0);
            }
            "pma" => page.premultiplied = word(entry.words::<1>()?[0], &["false", "true"]).map(|at| at == 1),
            _ => {}
        }
    }
    page.claims_premultiplied = page.premultiplied == Some(true);
    atlas.pages.push(page);
    Ok(())
}

/// The first is the default.
const FORMATS: [&str; 7] =
    ["RGBA8888", "RGB888", "RGBA4444", "RGB565", "Alpha", "Intensity", "LuminanceAlpha"];

/// The first [`NEAREST_FILTERS`] take the nearest texel within a level.
const FILTERS: [&str; 7] = [
    "Nearest",
    "MipMapNearestNearest",
    "MipMapNearestLinear",
    "Linear",
    "MipMap",
    "MipMapLinearNearest",
    "MipMapLinearLinear",
];
const NEAREST_FILTERS: usize = 3;

fn add_region(atlas: &mut AtlasFile, name: &Line<'_>, entries: &[Line<'_>]) -> Result<()> {
    let mut frame = AtlasFrame::new(name.text, atlas.pages.len() - 1, Region::default());
    let region = &mut frame.region;
    let mut left_bottom = Vec2::ZERO;
    for entry in entries {
        match entry.key.unwrap_or_default() {
            "bounds" => (region.origin, region.size) = entry.two_pairs()?,
            "xy" => region.origin = entry.numbers::<2>()?.into(),
            "size" => region.size = entry.numbers::<2>()?.into(),
            "offsets" => (left_bottom, region.source_size) = entry.two_pairs()?,
            "offset" => left_bottom = entry.numbers::<2>()?.into(),
            "orig" => region.source_size = entry.numbers::<2>()?.into(),
            "rotate" => region.turn = entry.turn()?,
            "index" => frame.index = u32::try_from(entry.numbers::<1>()?[0] as i64).ok(),
            "split" => frame.split = Some(entry.numbers()?.map(|border| border as i32)),
            key => frame.values.push((key.to_owned(), entry.values().map(str::to_owned).collect())),
        }
    }
    let millis =
        frame.values.iter().find(|(key, _)| key == "duration").and_then(|(_, values)| values.first());
    let millis = millis.and_then(|millis| millis.parse::<f64>().ok());
    frame.seconds =
        millis.filter(|millis| (0.0..=f64::from(i32::MAX)).contains(millis)).map(|millis| millis / 1000.0);
    region.size = region.size.abs();
    if region.source_size == Vec2::ZERO {
        region.source_size = region.size;
    }
    region.trim = Vec2::new(left_bottom.x, region.source_size.y - left_bottom.y - region.size.y);
    region.page_size = atlas.pages[frame.page].size.map(|size| size.as_vec2());

    let area = region.page_rect();
    if region.page_size.is_some_and(|page| area.min.min_element() < 0.0 || area.max.cmpgt(page).any()) {
        atlas
            .warn(format_args!("line {}: region {:?} leaves the page's stated size", name.number, name.text));
    }
    if region.trim.min(region.source_size - region.kept_rect().max).min_element() < 0.0 {
        atlas.warn(format_args!("line {}: region {:?} has a margin below zero", name.number, name.text));
    }
    if !entries.iter().any(|entry| entry.is_any(&["bounds", "size"])) {
        atlas.warn(format_args!("line {}: region {:?} has no `bounds` or `size`", name.number, name.text));
    }
    atlas.frames.push(frame);
    Ok(())
}

impl<'a> Line<'a> {
    fn is_any(&self, keys: &[&str]) -> bool {
        self.key.is_some_and(|key| keys.contains(&key))
    }

    fn names_an_image(&self) -> bool {
        is_picture_name(self.text)
    }

    fn fault(&self, cause: String) -> Error {
        Error::malformed(cause).at(format!("line {}", self.number))
    }

    fn values(&self) -> impl Iterator<Item = &'a str> {
        let values = self.text.split_once(':').map_or("", |(_, values)| values);
        values.split(',').map(str::trim).take(MOST_VALUES)
    }

    fn words<const N: usize>(&self) -> Result<[&'a str; N]> {
        let mut values = self.values();
        let words = [(); N].map(|()| values.next().unwrap_or_default());
        if words.contains(&"") {
            let plural = if N == 1 { "" } else { "s, with commas between" };
            return Err(self.fault(format!("{:?} needs {N} value{plural}", self.text)));
        }
        Ok(words)
    }

    fn numbers<const N: usize>(&self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for (number, word) in numbers.iter_mut().zip(self.words::<N>()?) {
            *number = self.number_in(word)?;
        }
        Ok(numbers)
    }

    fn number_in(&self, word: &str) -> Result<f32> {
        let number = word.parse::<f64>().ok().filter(|number| number.abs() <= f64::from(i32::MAX));
        let fault = || self.fault(format!("{word:?} in {:?} is not a number in range", self.text));
        number.map(|number| number as f32).ok_or_else(fault)
    }

    fn two_pairs(&self) -> Result<(Vec2, Vec2)> {
        let [a, b, c, d] = self.numbers()?;
        Ok((Vec2::new(a, b), Vec2::new(c, d)))
    }

    fn turn(&self) -> Result<Turn> {
        let [word] = self.words()?;
        match word.parse::<f64>().ok() {
            Some(0.0) => Ok(Turn::None),
            Some(90.0) => Ok(Turn::CounterClockwise),
            Some(180.0) => Ok(Turn::Half),
            Some(270.0) => Ok(Turn::Clockwise),
            _ if word.eq_ignore_ascii_case("false") => Ok(Turn::None),
            _ if word.eq_ignore_ascii_case("true") => Ok(Turn::CounterClockwise),
            _ => Err(self.fault(format!("the rotation {word:?} is not true, false, 0, 90, 180 or 270"))),
        }
    }
}
