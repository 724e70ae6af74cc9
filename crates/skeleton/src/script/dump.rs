//! A pose as JSON. Triangles are read back from a draw list, so they are the ones that get painted.

use marionet_core::{DrawList, Placement, Vertex, texture_file_name};
use serde::{Serialize, Serializer};

use crate::{Event, Skeleton, SlotId};

#[derive(Serialize)]
struct Pose<'a> {
    time: f64,
    #[serde(serialize_with = "by_name")]
    bones: Vec<(&'a str, [f32; 6])>,
    draws: Vec<Draw<'a>>,
    events: Vec<PoseEvent<'a>>,
}

#[derive(Serialize)]
struct Draw<'a> {
    slot: &'a str,
    attachment: &'a str,
    texture: String,
    blend: &'a str,
    color: [f32; 4],
    dark: Option<[f32; 3]>,
    vertices: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

#[derive(Serialize)]
struct PoseEvent<'a> {
    r#type: &'a str,
    track: u8,
    animation: &'a str,
    #[serde(flatten)]
    cue: Option<PoseCue<'a>>,
}

#[derive(Serialize)]
struct PoseCue<'a> {
    name: &'a str,
    time: f32,
    int: i32,
    float: f32,
    string: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    volume: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    balance: Option<f32>,
}

pub(super) fn pose(skeleton: &Skeleton, time: f64, events: &[Event]) -> String {
    let bones = skeleton.rig.bones().filter(|bone| skeleton.is_bone_active(bone.id())).map(|bone| {
        let [a, c, b, d, x, y] = skeleton.bone_worlds()[bone.id().index()].to_cols_array();
        (bone.name(), [a, b, c, d, x, y])
    });
    let mut draws = Vec::new();
    skeleton.emit_with(&mut DrawList::default(), &Placement::default(), |slot, list| {
        draws.extend(draw(skeleton, slot, list));
        list.clear();
    });
    let pose = Pose { time, bones: bones.collect(), draws, events: events.iter().map(event).collect() };
    serde_json::to_string(&pose).expect("every key is a string")
}

/// `list` holds what the slot drew, and nothing else.
fn draw<'a>(skeleton: &'a Skeleton, slot: SlotId, list: &DrawList) -> Option<Draw<'a>> {
    let texture = list.runs().first()?.state().texture?;
    let shown = skeleton.shown(slot)?;
    let attachment = shown.attachment?;
    Some(Draw {
        slot: &shown.data.name,
        attachment: &attachment.name,
        texture: texture_file_name(texture).into(),
        blend: shown.data.blend.name(),
        color: (skeleton.color * shown.pose.color * attachment.art()?.color).into(),
        dark: shown.data.dark.map(|_| shown.pose.dark.into()),
        vertices: list
            .vertices()
            .iter()
            .map(|&Vertex { position: [x, y], uv: [u, v], .. }| [x, y, u, v])
            .collect(),
        indices: list.indices().into(),
    })
}

fn event(event: &Event) -> PoseEvent<'_> {
    let cue = event.cue().map(|cue| PoseCue {
        name: cue.name(),
        time: cue.time() as f32,
        int: cue.int(),
        float: cue.float(),
        string: cue.string(),
        volume: cue.audio().map(|_| cue.volume()),
        balance: cue.audio().map(|_| cue.balance()),
    });
    PoseEvent { r#type: event.kind().name(), track: event.track(), animation: event.animation(), cue }
}

fn by_name<S: Serializer>(bones: &[(&str, [f32; 6])], writer: S) -> Result<S::Ok, S::Error> {
    writer.collect_map(bones.iter().copied())
}
