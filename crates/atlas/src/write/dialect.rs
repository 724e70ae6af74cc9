//! A Spine atlas that was read, said again in either dialect with all that the dialect can hold.

use glam::Vec2;
use marionet_core::{Filter, Result, Turn};

use super::check_spine_name;
use crate::{AtlasFile, AtlasFrame, AtlasPage};

/// The two forms of a Spine atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpineDialect {
    /// Up to 3.8, whose readers go by the order of the lines. It has no `pma`, `scale` or keys of the user's.
    Old,
    /// From 4.0.
    New,
}

type Entries<'a> = Vec<(&'a str, String)>;

/// Unlike [`write_spine`](super::write_spine), it keeps repeated names, and holds strictly to one dialect.
pub fn rewrite_spine(atlas: &AtlasFile, dialect: SpineDialect) -> Result<String> {
    let mut pages = Vec::new();
    for page in &atlas.pages {
        check_spine_name(&page.file)?;
        pages.push(record(&page.file, "", page_entries(page, dialect)));
    }
    for frame in &atlas.frames {
        let entries = match dialect {
            SpineDialect::Old => old_entries(frame),
            SpineDialect::New => check_spine_name(&frame.name).map(|()| new_entries(frame))?,
        };
        pages[frame.page] += &record(spelt_name(frame), "  ", entries);
    }
    Ok(format!("{}{}", if dialect == SpineDialect::Old { "\n" } else { "" }, pages.join("\n")))
}

/// A page or a region.
pub(super) fn record(name: &str, indent: &str, entries: Entries<'_>) -> String {
    let line = |(key, values): &(&str, String)| {
        format!("{indent}{key}: {values}").replace(char::is_control, " ") + "\n"
    };
    format!("{name}\n{}", entries.iter().map(line).collect::<String>())
}

/// With the spaces that stood round it, unless it has been renamed.
pub(super) fn spelt_name(frame: &AtlasFrame) -> &str {
    frame.spelling.as_deref().filter(|spelling| spelling.trim() == frame.name).unwrap_or(&frame.name)
}

fn page_entries(page: &AtlasPage, dialect: SpineDialect) -> Entries<'_> {
    let filter = if page.sampling.filter == Filter::Nearest { "Nearest" } else { "Linear" };
    let axes = [(page.sampling.repeat_x, "x"), (page.sampling.repeat_y, "y")];
    let repeat: String = axes.iter().filter(|axis| axis.0).map(|axis| axis.1).collect();
    let is_old = dialect == SpineDialect::Old;
    let entries = [
        ("size", Some(numbers([page.size.unwrap_or_default().as_vec2()]))),
        ("format", page.memory_format.or(is_old.then_some("RGBA8888")).map(str::to_owned)),
        ("filter", Some(page.filters.unwrap_or([filter; 2]).join(", "))),
        ("repeat", if repeat.is_empty() { is_old.then(|| "none".into()) } else { Some(repeat) }),
        ("pma", page.premultiplied.filter(|_| !is_old).map(|pma| pma.to_string())),
        ("scale", (!is_old && page.scale != 1.0).then(|| page.scale.to_string())),
    ];
    stated(entries)
}

/// The old dialect goes by position, and has `pad` only straight after `split`.
pub(super) fn old_entries(frame: &AtlasFrame) -> Entries<'_> {
    let region = &frame.region;
    let rotate = match degrees(region.turn) {
        0 => "false".into(),
        90 => "true".into(),
        degrees => degrees.to_string(),
    };
    let pad = frame.values.iter().find(|(key, _)| key == "pad");
    stated([
        ("rotate", Some(rotate)),
        ("xy", Some(numbers([region.origin]))),
        ("size", Some(numbers([region.size]))),
        ("split", split(frame).or(pad.map(|_| "0, 0, 0, 0".into()))),
        ("pad", pad.map(|(_, values)| values.join(", "))),
        ("orig", Some(numbers([region.source_size]))),
        ("offset", Some(numbers([left_bottom(frame)]))),
        ("index", Some(frame.index.map_or(-1, i64::from).to_string())),
    ])
}

fn new_entries(frame: &AtlasFrame) -> Entries<'_> {
    let region = &frame.region;
    let is_trimmed = region.source_size != region.size || region.trim != Vec2::ZERO;
    let mut entries = stated([
        ("bounds", Some(numbers([region.origin, region.size]))),
        ("offsets", is_trimmed.then(|| numbers([left_bottom(frame), region.source_size]))),
        ("rotate", (region.turn != Turn::None).then(|| degrees(region.turn).to_string())),
        ("index", frame.index.map(|index| index.to_string())),
        ("split", split(frame)),
    ]);
    entries.extend(frame.values.iter().map(|(key, values)| (key.as_str(), values.join(", "))));
    entries
}

fn stated<const N: usize>(entries: [(&str, Option<String>); N]) -> Entries<'_> {
    entries.into_iter().filter_map(|(key, values)| Some((key, values?))).collect()
}

fn numbers<const N: usize>(pairs: [Vec2; N]) -> String {
    pairs.map(|pair| format!("{}, {}", pair.x.round() as i64, pair.y.round() as i64)).join(", ")
}

fn split(frame: &AtlasFrame) -> Option<String> {
    frame.split.map(|borders| borders.map(|border| border.to_string()).join(", "))
}

fn left_bottom(AtlasFrame { region, .. }: &AtlasFrame) -> Vec2 {
    Vec2::new(region.trim.x, region.source_size.y - region.kept_rect().max.y)
}

fn degrees(turn: Turn) -> u32 {
    match turn {
        Turn::None => 0,
        Turn::CounterClockwise => 90,
        Turn::Half => 180,
        Turn::Clockwise => 270,
    }
}
