//! Cocos2d-x animation plists.

use marionet_core::{Error, Limits, Result};

use super::{FileKind, Syntax, with_document};
use crate::tree::Value;

/// The frame animations that an animation plist defines, by frame name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationFile {
    /// 1 or 2.
    pub format: u8,
    /// The atlases to load first, relative to this file.
    pub sprite_sheets: Vec<String>,
    /// In file order, without those that list no frames. A later one replaces an earlier of its name.
    pub animations: Vec<AnimationEntry>,
}

/// One animation of an [`AnimationFile`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationEntry {
    /// Its name.
    pub name: String,
    /// What it shows, in order.
    pub frames: Vec<AnimationStep>,
    /// How long one unit lasts.
    pub seconds_per_unit: f32,
    /// How many passes it makes.
    pub loops: u32,
    /// Whether the sprite gets its earlier frame back at the end.
    pub restore_original_frame: bool,
}

/// One frame of an [`AnimationEntry`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationStep {
    /// The name of the frame to show.
    pub frame: String,
    /// For how many units.
    pub units: f32,
    /// Keys and values to report on reaching it. The keys of nested values are joined by `.`.
    pub notification: Vec<(String, String)>,
}

impl AnimationEntry {
    /// Seconds that one pass lasts.
    pub fn duration(&self) -> f32 {
        self.frames.iter().map(|step| step.units).sum::<f32>() * self.seconds_per_unit
    }
}

impl AnimationFile {
    /// Reads an XML or binary animation plist.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        with_document(bytes, limits, |document| match (document.syntax, document.kind()) {
            (Syntax::Plist(root), _) if root.get("animations").is_dictionary() => read(root, limits),
            (_, kind) => Err(kind.mistaken_for(FileKind::AnimationPlist)),
        })
    }
}

fn read(root: Value<'_>, limits: &Limits) -> Result<AnimationFile> {
    let properties = root.get("properties");
    let format = properties.get("format");
    if format.exists() && !matches!(format.number(), 1.0 | 2.0) {
        return Err(Error::unsupported(format!("animation plist format {} is not 1 or 2", format.to_text())));
    }
    let mut animations = Vec::new();
    for entry in root.get("animations").children() {
        let animation =
            animation(entry, limits).map_err(|error| error.at(format!("animation {:?}", entry.key())))?;
        animations.extend(animation);
    }
    let sprite_sheets = properties.get("spritesheets").children().map(Value::to_text).collect();
    Ok(AnimationFile { format: format.number().max(1.0) as u8, sprite_sheets, animations })
}

/// The shape of the frames tells the format, so a file that states the wrong one still plays.
fn animation(entry: Value<'_>, limits: &Limits) -> Result<Option<AnimationEntry>> {
    let steps = entry.get("frames").children();
    let Some(is_format_2) = steps.clone().next().map(Value::is_dictionary) else { return Ok(None) };
    let (delay, other_delay) =
        if is_format_2 { ("delayPerUnit", "delay") } else { ("delay", "delayPerUnit") };
    let loops = entry.get("loops");
    Ok(Some(AnimationEntry {
        name: entry.key().to_owned(),
        frames: steps.map(|value| step(value, limits)).collect::<Result<_>>()?,
        seconds_per_unit: time(entry.get(delay).or(entry.get(other_delay)))?,
        // The engine's count is unsigned, which makes −1 the usual way to write "for ever".
        loops: if is_format_2 && loops.exists() {
            (loops.number() as i64).min(u32::MAX.into()) as u32
        } else {
            1
        },
        restore_original_frame: is_format_2 && entry.get("restoreOriginalFrame").boolean(),
    }))
}

fn step(value: Value<'_>, limits: &Limits) -> Result<AnimationStep> {
    if !value.is_dictionary() {
        return Ok(AnimationStep { frame: value.to_text(), units: 1.0, notification: Vec::new() });
    }
    Ok(AnimationStep {
        frame: value.get("spriteframe").to_text(),
        units: time(value.get("delayUnits"))?,
        notification: flattened(value.get("notification"), limits)?,
    })
}

fn time(value: Value<'_>) -> Result<f32> {
    let time = value.number();
    if time < 0.0 || !time.is_finite() {
        return Err(Error::malformed(format!(
            "`{}` is {}, which is not a time",
            value.key(),
            value.to_text()
        )));
    }
    Ok(time)
}

fn flattened(dictionary: Value<'_>, limits: &Limits) -> Result<Vec<(String, String)>> {
    // Each value repeats the keys above it.
    const LONGEST_PREFIX: usize = 256;
    let mut flat = Vec::new();
    let mut open = vec![(String::new(), dictionary.children().enumerate())];
    while let Some((prefix, children)) = open.last_mut() {
        let Some((place, child)) = children.next() else {
            open.pop();
            continue;
        };
        let key = if child.key().is_empty() {
            format!("{prefix}{place}")
        } else {
            format!("{prefix}{}", child.key())
        };
        if child.children().next().is_some() && key.len() < LONGEST_PREFIX {
            open.push((key + ".", child.children().enumerate()));
        } else {
            limits.check_count("values in a notification", flat.len() + 1)?;
            flat.push((key, child.to_text()));
        }
    }
    Ok(flat)
}
