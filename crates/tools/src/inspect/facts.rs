//! What is known about a file, in a form that prints as JSON or as tables.

use std::fmt::{self, Write};

use glam::{UVec2, Vec2};
use marionet_core::json::quote;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Absent,
    Flag(bool),
    /// Its digits.
    Number(String),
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
    count: usize => Self::Number(count.to_string());
    number: i64 => Self::Number(number.to_string());
    number: f32 => if number.is_finite() { Self::Number((number + 0.0).to_string()) } else { Self::Absent };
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

    fn json(&self) -> String {
        match self {
            Self::Absent => "null".to_owned(),
            Self::Flag(flag) => flag.to_string(),
            Self::Number(digits) => digits.clone(),
            Self::Text(text) => quote(text),
            Self::Size(size) => Self::list(size.to_array()).json(),
            Self::List(items) => format!("[{}]", joined(items.iter().map(Self::json), ", ")),
            Self::Table(rows) if rows.is_empty() => "[]".to_owned(),
            Self::Table(rows) => {
                let rows = rows.iter().map(|row| format!("{{{}}}", json_members(row, ", ")));
                format!("[\n    {}\n  ]", joined(rows, ",\n    "))
            }
        }
    }

    /// Empty if there is nothing to say.
    fn text(&self) -> String {
        match self {
            Self::Absent | Self::Flag(false) | Self::Table(_) => String::new(),
            Self::Flag(true) => "yes".to_owned(),
            Self::Number(digits) => match digits.split_once('.') {
                Some((_, fraction)) if fraction.len() > 3 => {
                    format!("{:.3}", digits.parse().unwrap_or(0.0f64))
                }
                _ => digits.clone(),
            },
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

fn json_members(record: &Record, separator: &str) -> String {
    joined(record.iter().map(|(key, fact)| format!("\"{key}\": {}", fact.json())), separator)
}

pub(super) fn to_json(record: &Record) -> String {
    format!("{{\n  {}\n}}", json_members(record, ",\n  "))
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
