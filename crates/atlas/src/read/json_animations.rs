//! Aseprite's tags and PixiJS's `animations`. A fault in one is a warning, since the frames are still good.

use marionet_json::{Object, Value};

use super::members::{children, loose_number, loose_text, object_at};
use crate::AtlasFile;
use crate::playlist::{Direction, Listed, Playlist};

pub(super) fn read(root: &Object<'_>, atlas: &mut AtlasFile) {
    let tags = object_at(root, "meta").and_then(|meta| meta.get("frameTags"));
    for tag in tags.map(children).unwrap_or_default().into_iter().filter(|tag| tag.is_object()) {
        let tag = tag.object().ok().and_then(|tag| read_tag(&tag, atlas));
        atlas.animations.extend(tag);
    }
    for (name, frames) in object_at(root, "animations").iter().flat_map(Object::members) {
        let names: Option<Vec<String>> = children(frames).into_iter().map(loose_text).collect();
        match names.filter(|names| frames.is_array() && !names.is_empty()) {
            Some(names) => {
                atlas.animations.push(Listed { name: name.to_owned(), frames: Playlist::Names(names) })
            }
            None => {
                atlas.warn(format_args!("animation {name:?} is not a list of frame names, and is left out"))
            }
        }
    }
}

fn read_tag(tag: &Object<'_>, atlas: &mut AtlasFile) -> Option<Listed> {
    let text = |key| tag.get(key).and_then(loose_text).unwrap_or_default();
    let whole =
        |value: Value<'_>| loose_number(value).filter(|number| *number >= 0.0).map(|number| number as usize);
    let name = Some(text("name")).filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed".to_owned());
    let count = atlas.frames.len() + atlas.replaced.len();
    let [first, last, repeat] = ["from", "to", "repeat"].map(|key| tag.get(key).and_then(whole));
    let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last && *first < count) else {
        atlas.warn(format_args!("tag {name:?} marks none of the {count} frames, and is left out"));
        return None;
    };
    if last >= count {
        atlas.warn(format_args!("tag {name:?} runs past the last of the {count} frames, and ends there"));
    }
    let direction = match &*text("direction").trim().to_ascii_lowercase() {
        "" | "forward" => Direction::Forward,
        "reverse" => Direction::Reverse,
        "pingpong" => Direction::PingPong,
        "pingpong_reverse" => Direction::PingPongReverse,
        other => {
            atlas.warn(format_args!("tag {name:?} has the unknown direction {other:?}, and plays forward"));
            Direction::Forward
        }
    };
    let repeat = repeat.filter(|&repeat| repeat > 0).map(|repeat| u32::try_from(repeat).unwrap_or(u32::MAX));
    Some(Listed {
        name,
        frames: Playlist::Span { places: first..last.min(count - 1) + 1, direction, repeat },
    })
}
