//! A pose as JSON. Triangles are read back from a draw list, so they are the ones that get painted.

use std::fmt::Display;

use marionet_core::json::quote;
use marionet_core::{DrawList, Placement};

use crate::{Event, Skeleton, SlotId};

pub(super) fn pose(skeleton: &Skeleton, time: f64, events: &[Event]) -> String {
    let bones = skeleton.rig.bones().filter(|bone| skeleton.is_bone_active(bone.id())).map(|bone| {
        let [a, c, b, d, x, y] = skeleton.solution.worlds[bone.id().index()].to_cols_array();
        format!("{}:{}", quote(bone.name()), numbers(&[a, b, c, d, x, y]))
    });
    let mut draws = Vec::new();
    skeleton.emit_with(&mut DrawList::default(), &Placement::default(), |slot, list| {
        draws.extend(draw(skeleton, slot, list));
        list.clear();
    });
    let (bones, draws, events) = (joined(bones), draws.join(",\n"), joined(events.iter().map(event)));
    format!("{{\"time\":{time},\n\"bones\":{{{bones}}},\n\"draws\":[{draws}],\n\"events\":[{events}]}}")
}

/// `list` holds what the slot drew, and nothing else.
fn draw(skeleton: &Skeleton, slot: SlotId, list: &DrawList) -> Option<String> {
    let texture = list.runs().first()?.state().texture?;
    let shown = skeleton.shown(slot)?;
    let attachment = shown.attachment?;
    let color = skeleton.color * shown.pose.color * attachment.art()?.color;
    let vertices = list.vertices().iter().map(|vertex| numbers([vertex.position, vertex.uv].as_flattened()));
    Some(format!(
        r#"{{"slot":{},"attachment":{},"texture":{},"blend":"{}","color":{},"dark":{},"vertices":[{}],"indices":[{}]}}"#,
        quote(&shown.data.name),
        quote(&attachment.name),
        quote(marionet_core::texture_file_name(texture)),
        shown.data.blend.name(),
        numbers(&color.to_array()),
        shown.data.dark.map_or_else(|| "null".into(), |_| numbers(&shown.pose.dark.to_array())),
        joined(vertices),
        joined(list.indices().iter()),
    ))
}

fn event(event: &Event) -> String {
    let (kind, track, animation) = (event.kind().name(), event.track(), quote(event.animation()));
    let cue = event.cue().map_or_else(String::new, |cue| {
        let sound = cue.audio().map(|_| format!(r#","volume":{},"balance":{}"#, cue.volume(), cue.balance()));
        let (name, string, sound) = (quote(cue.name()), quote(cue.string()), sound.unwrap_or_default());
        format!(
            r#","name":{name},"time":{},"int":{},"float":{},"string":{string}{sound}"#,
            cue.time() as f32,
            cue.int(),
            cue.float()
        )
    });
    format!(r#"{{"type":"{kind}","track":{track},"animation":{animation}{cue}}}"#)
}

/// JSON has no word for a number that is not finite.
fn numbers(values: &[f32]) -> String {
    let spelled =
        values.iter().map(|value| if value.is_finite() { format!("{value:?}") } else { "null".into() });
    format!("[{}]", joined(spelled))
}

fn joined(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}
