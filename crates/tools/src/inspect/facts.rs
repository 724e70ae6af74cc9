//! What is known about a file, in a form that prints as JSON or as tables.

use std::fmt::{self, Write};

use glam::{UVec2, Vec2};
use marionet_core::Error;
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Absent,
    Flag(bool),
    Whole(i64),
    Fraction(f32),
    Text(String),
    /// A width and a height.
    Size(Vec2),
    List(Vec<Fact>),
    /// Things of one kind, which all have the same keys.
    Table(Vec<Record>),
}

pub(super) type Record = Vec<(&'static str, Fact)>;

/// A [`Record`] from `"key" => value` pairs.
macro_rules! record {
    ($($key:literal => $value:expr),* $(,)?) => {
        vec![$(($key, $crate::inspect::facts::Fact::from($value))),*]
    };
}
pub(super) use record;

macro_rules! facts_from {
    ($($value:ident: $source:ty => $fact:expr;)*) => {
        $(impl From<$source> for Fact {
            fn from($value: $source) -> Self {
                $fact
            }
        })*
    };
}

facts_from! {
    flag: bool => Self::Flag(flag);
    count: usize => Self::Whole(count as i64);
    number: i64 => Self::Whole(number);
    number: f32 => match number {
        _ if !number.is_finite() => Self::Absent,
        _ if number == number as i64 as f32 => Self::Whole(number as i64),
        _ => Self::Fraction(number),
    };
    text: &str => Self::Text(text.to_owned());
    text: String => Self::Text(text);
    size: Vec2 => Self::Size(size);
    size: UVec2 => Self::Size(size.as_vec2());
}

impl<T: Into<Fact>> From<Option<T>> for Fact {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

impl Fact {
    pub(super) fn list(items: impl IntoIterator<Item = impl Into<Fact>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub(super) fn table(rows: impl IntoIterator<Item = Record>) -> Self {
        Self::Table(rows.into_iter().collect())
    }

    /// Empty if there is nothing to say.
    fn text(&self) -> String {
        match self {
            Self::Absent | Self::Flag(false) | Self::Table(_) => String::new(),
            Self::Flag(true) => "yes".to_owned(),
            Self::Whole(number) => number.to_string(),
            Self::Fraction(number) => {
                format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            // Names come from files, and must not be able to drive the terminal.
            Self::Text(text) => text.replace(char::is_control, "\u{FFFD}"),
            Self::Size(size) => format!("{}×{}", size.x, size.y),
            Self::List(items) => joined(items.iter().map(Self::text), ", "),
        }
    }
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Absent => out.serialize_none(),
            Self::Flag(flag) => flag.serialize(out),
            Self::Whole(number) => number.serialize(out),
            Self::Fraction(number) => number.serialize(out),
            Self::Text(text) => text.serialize(out),
            Self::Size(size) => size.to_array().map(Self::from).serialize(out),
            Self::List(items) => items.serialize(out),
            Self::Table(rows) => out.collect_seq(rows.iter().map(|row| Members(row))),
        }
    }
}

/// A record as an object, with its keys in their order.
pub(super) struct Members<'a>(pub(super) &'a [(&'static str, Fact)]);

impl Serialize for Members<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(key, fact)| (key, fact)))
    }
}

/// Single facts first, and then each table that has rows.
pub(super) fn write_text(record: &Record, out: &mut impl Write) -> fmt::Result {
    let singles = record.iter().filter_map(|(key, fact)| {
        let text = if *fact == Fact::Flag(false) { "no".to_owned() } else { fact.text() };
        (!text.is_empty()).then(|| vec![key.replace('_', " "), text])
    });
    write_columns(&singles.collect::<Vec<_>>(), "", out)?;
    for (key, fact) in record {
        if let Fact::Table(rows) = fact
            && let Some(first) = rows.first()
        {
            let shown: Vec<usize> = (0..first.len())
                .filter(|&column| rows.iter().any(|row| !row[column].1.text().is_empty()))
                .collect();
            let mut lines =
                vec![shown.iter().map(|&column| first[column].0.replace('_', " ").to_uppercase()).collect()];
            lines.extend(rows.iter().map(|row| shown.iter().map(|&column| row[column].1.text()).collect()));
            write!(out, "\n{} ({})\n", key.replace('_', " "), rows.len())?;
            write_columns(&lines, "  ", out)?;
        }
    }
    Ok(())
}

fn write_columns(lines: &[Vec<String>], indent: &str, out: &mut impl Write) -> fmt::Result {
    // One very long name should not push every other row aside.
    const WIDEST_COLUMN: usize = 60;
    let columns = lines.first().map_or(0, Vec::len);
    let widest = |column: usize| lines.iter().map(|line| shown_width(&line[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(|column| widest(column).min(WIDEST_COLUMN)).collect();
    for line in lines {
        let padded = |(cell, width): (&String, &usize)| {
            cell.clone() + &" ".repeat(width.saturating_sub(shown_width(cell)))
        };
        writeln!(out, "{indent}{}", joined(line.iter().zip(&widths).map(padded), "  ").trim_end())?;
    }
    Ok(())
}

/// Chinese, Japanese and Korean characters take two columns of a terminal.
fn shown_width(text: &str) -> usize {
    let is_wide = |character: char| matches!(character, '\u{2E80}'..='\u{D7A3}' | '\u{FF01}'..='\u{FF60}');
    text.chars().map(|character| 1 + usize::from(is_wide(character))).sum()
}

/// An error as a warning on one line.
pub(super) fn as_warning(error: &Error) -> String {
    let told: Vec<&str> =
        [error.file(), error.place(), Some(error.message())].into_iter().flatten().collect();
    told.join(": ") + &error.help().map(|help| format!("; {help}")).unwrap_or_default()
}
