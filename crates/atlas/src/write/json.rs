//! TexturePacker's JSON hash, which PixiJS and Phaser load.

use glam::Vec2;
use marionet_core::{Error, Result, Turn};
use serde_json::{Value, json};

use super::check_distinct;
use crate::playlist::{Direction, Playlist};
use crate::{AtlasFile, AtlasFrame, Shown, sheet_animations};

/// One page and its frames. `files` names the JSON file of each page. The first has the animations.
pub fn write_json(atlas: &AtlasFile, page: usize, files: &[String]) -> Result<String> {
    let frames = || atlas.frames.iter().filter(|frame| frame.page == page);
    check_distinct(frames())?;
    let entries = frames().map(|frame| Ok((frame.name.as_str(), entry(frame)?.to_string())));
    let mut root = vec![("frames", object(entries.collect::<Result<_>>()?, 2))];

    let stated = &atlas.pages[page];
    let mut meta = vec![
        ("app", json!("marionet")),
        ("image", json!(stated.file)),
        ("format", json!("RGBA8888")),
        ("size", size(stated.size.unwrap_or_default().as_vec2())),
        ("scale", json!(stated.scale.to_string())),
    ];
    meta.extend(stated.claims_premultiplied.then_some(("premultiplyAlpha", json!(true))));
    let related: Vec<&String> = files.iter().filter(|&file| *file != files[page]).collect();
    meta.extend((!related.is_empty()).then(|| ("related_multi_packs", json!(related))));

    let animations = if page == 0 { sheet_animations(atlas) } else { Vec::new() };
    let (mut tags, mut lists) = (Vec::new(), Vec::new());
    for animation in &animations {
        match &animation.0.frames {
            // A tag counts the frames of one file.
            Playlist::Span { places, direction, repeat } if atlas.pages.len() == 1 => {
                let mut tag = json!({"name": animation.name(), "from": places.start, "to": places.end - 1});
                tag["direction"] = json!(match direction {
                    Direction::Forward => "forward",
                    Direction::Reverse => "reverse",
                    Direction::PingPong => "pingpong",
                    Direction::PingPongReverse => "pingpong_reverse",
                });
                repeat.inspect(|repeat| tag["repeat"] = json!(repeat.to_string()));
                tags.push(tag);
            }
            _ => {
                let names = animation.steps().map(|shown| match shown {
                    Shown::Place(place) => atlas.frames[place].name.as_str(),
                    Shown::Named(name) => name,
                });
                lists.push((animation.name(), Value::from_iter(names).to_string()));
            }
        }
    }
    root.extend((!lists.is_empty()).then(|| ("animations", object(lists, 2))));
    meta.extend((!tags.is_empty()).then(|| ("frameTags", json!(tags))));
    let meta = meta.into_iter().map(|(key, value)| (key, value.to_string()));
    root.push((
        "meta",
        object(meta.chain(atlas.other_meta.iter().filter(|_| page == 0).cloned()).collect(), 2),
    ));
    Ok(object(root, 1) + "\n")
}

/// A line for each member, in this order. The values are JSON already.
fn object(members: Vec<(&str, String)>, depth: usize) -> String {
    let indent = "\t".repeat(depth);
    let lines: Vec<String> =
        members.iter().map(|(key, value)| format!("{indent}{}: {value}", json!(key))).collect();
    format!("{{\n{}\n{}}}", lines.join(",\n"), &indent[1..])
}

fn entry(frame: &AtlasFrame) -> Result<Value> {
    let region = &frame.region;
    if !matches!(region.turn, Turn::None | Turn::Clockwise) {
        let cause = format!("JSON can only turn frames clockwise, which {:?} is not", frame.name);
        return Err(Error::invalid_argument(cause));
    }
    let mut entry = json!({
        "frame": rectangle(region.origin, region.size),
        "rotated": region.turn == Turn::Clockwise,
        "trimmed": region.trim != Vec2::ZERO || region.size != region.source_size,
        "spriteSourceSize": rectangle(region.trim, region.size),
        "sourceSize": size(region.source_size),
    });
    if let Some(anchor) = region.anchor {
        // Turning y over leaves a last digit that nobody wrote.
        let from_top = ((1.0 - f64::from(anchor.y)) * 1e6).round() / 1e6;
        let from_top = Some(from_top as f32).filter(|y| 1.0 - y == anchor.y).unwrap_or(1.0 - anchor.y);
        entry[if frame.has_pivot { "pivot" } else { "anchor" }] =
            json!({"x": number(anchor.x), "y": number(from_top)});
    }
    if let Some([left, right, top, bottom]) = frame.split {
        let [near, far] =
            [[left, top], [right, bottom]].map(|sides| Vec2::from(sides.map(|side| side as f32)));
        // PixiJS reads the first, and Phaser the second.
        entry["borders"] = json!({"left": left, "top": top, "right": right, "bottom": bottom});
        entry["scale9Borders"] = rectangle(near, (region.source_size - near - far).max(Vec2::ZERO));
    }
    if let Some(seconds) = frame.seconds {
        entry["duration"] = number((seconds * 1000.0) as f32);
    }
    if let Some(mesh) = &region.mesh {
        let points =
            |points: &[Vec2]| points.iter().map(|point| json!([number(point.x), number(point.y)])).collect();
        entry["vertices"] = points(mesh.positions());
        entry["verticesUV"] = points(mesh.page_positions());
        entry["triangles"] = json!(mesh.indices().as_chunks::<3>().0);
    }
    Ok(entry)
}

fn rectangle(corner: Vec2, size: Vec2) -> Value {
    json!({"x": number(corner.x), "y": number(corner.y), "w": number(size.x), "h": number(size.y)})
}

fn size(size: Vec2) -> Value {
    json!({"w": number(size.x), "h": number(size.y)})
}

/// In its shortest digits, and without a point if it is whole.
fn number(number: f32) -> Value {
    (number + 0.0).to_string().parse().unwrap_or_default()
}
