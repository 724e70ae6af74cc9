//! Animation clips, as far as they change a sprite's frame.

use marionet_core::{Budget, Error, Frame, Result};
use serde_json::Value as Json;

use super::document::{Document, id_of, integer, items, members, number, position, string, type_of};
use crate::{AnimationFrame, FrameAnimation};

/// A clip of Cocos Creator that changes the frames of sprites.
#[derive(Clone, Debug, PartialEq)]
pub struct CreatorClip {
    /// Seconds at speed 1.
    pub duration: f64,
    /// Steps a second of the editor's grid.
    pub sample: f64,
    /// How fast it plays.
    pub speed: f64,
    /// Creator's number for whether it loops, goes to and fro, and is reversed.
    pub wrap_mode: i64,
    /// One for each node. There is at least one.
    pub tracks: Vec<CreatorTrack>,
}

/// The frames that a clip gives one node.
#[derive(Clone, Debug, PartialEq)]
pub struct CreatorTrack {
    /// The node's path, which is empty for the root.
    pub node: String,
    /// Each key's time and the id of its frame, in order of time. There is at least one.
    pub keys: Vec<(f64, Option<String>)>,
}

const LOOPS: i64 = 2;
const TO_AND_FRO: i64 = 22;
const REVERSED: i64 = 36;

impl CreatorClip {
    /// `None` if it changes no frame.
    pub(super) fn read(document: &Document, budget: &Budget) -> Result<Option<Self>> {
        let (root, follow) = (document.root(), |value| document.follow(value));
        let mut tracks = Vec::new();
        let mut add = |node: &str, keys: &mut dyn ExactSizeIterator<Item = (&Json, &Json)>| {
            budget.charge("its clips", (128 * keys.len() + node.len()) as u64)?;
            let timeless = || Error::malformed("a key of its frames has no time");
            let keys = keys.map(|(time, frame)| Ok((number(time).ok_or_else(timeless)?, id_of(frame))));
            let mut keys: Vec<_> = keys.collect::<Result<_>>()?;
            keys.sort_by(|one, other| one.0.total_cmp(&other.0));
            tracks.extend((!keys.is_empty()).then(|| CreatorTrack { node: node.to_owned(), keys }));
            Ok::<(), Error>(())
        };

        let data = follow(&root["curveData"]);
        let descendants = members(follow(&data["paths"])).map(|(node, data)| (node.as_str(), follow(data)));
        for (node, data) in [("", data)].into_iter().chain(descendants) {
            let keys = follow(&follow(&follow(&data["comps"])["cc.Sprite"])["spriteFrame"]);
            add(node, &mut items(keys).iter().map(|key| (&follow(key)["frame"], &follow(key)["value"])))?;
        }
        let newer = items(follow(&root["_tracks"])).iter().map(follow).map(|track| {
            let curve = follow(&follow(&track["_channel"])["_curve"]);
            (&follow(&follow(&track["_binding"])["path"])["_paths"], &curve["_times"], &curve["_values"])
        });
        let older = items(follow(&root["_curves"])).iter().map(follow).map(|curve| {
            let data = follow(&curve["data"]);
            let times = position(&data["keys"]).map_or(&Json::Null, |keys| &follow(&root["_keys"])[keys]);
            (&curve["modifiers"], times, &data["values"])
        });
        for (steps, times, frames) in newer.chain(older) {
            if let Some(node) = sprite_node(document, items(follow(steps)), budget)? {
                add(&node, &mut items(follow(times)).iter().zip(items(follow(frames))))?;
            }
        }
        Ok((!tracks.is_empty()).then(|| Self {
            duration: number(&root["_duration"]).unwrap_or(0.0),
            sample: number(&root["sample"]).unwrap_or(60.0),
            speed: number(&root["speed"]).unwrap_or(1.0),
            wrap_mode: integer(&root["wrapMode"]).unwrap_or(1),
            tracks,
        }))
    }

    /// What a track's animation is called: as the clip is, or with several tracks `CLIP/NODE`.
    pub fn animation_name(&self, clip: &str, track: &CreatorTrack) -> String {
        let is_main = self.tracks.len() == 1 || track.node.is_empty();
        if is_main { clip.to_owned() } else { format!("{clip}/{}", track.node) }
    }

    /// `frames` has one for each key of the track.
    pub(super) fn animation(&self, clip: &str, track: &CreatorTrack, frames: Vec<Frame>) -> FrameAnimation {
        let times = || track.keys.iter().map(|key| key.0.max(0.0));
        // A clip that states no length still shows its last frame.
        let last = times().next_back().unwrap_or(0.0);
        let end = if self.duration > 0.0 { self.duration } else { last + self.sample.max(1.0).recip() };
        let speed = if self.speed == 0.0 { 1.0 } else { self.speed.abs() };
        let starts = [0.0].into_iter().chain(times().skip(1));
        let spans = starts.zip(times().skip(1).chain([end])).filter(|(start, _)| *start <= end);
        let timed = |(frame, (start, stop)): (_, (f64, f64))| {
            AnimationFrame::new(frame, (stop.min(end) - start) / speed)
        };
        let mut steps: Vec<AnimationFrame> = frames.into_iter().zip(spans).map(timed).collect();
        let has = |mode| self.wrap_mode & mode == mode;
        if has(REVERSED) != (self.speed < 0.0) {
            steps.reverse();
        }
        if has(TO_AND_FRO) {
            steps.extend(steps.clone().into_iter().rev());
        }
        let animation = FrameAnimation::from_timed(&self.animation_name(clip, track), steps);
        if has(LOOPS) { animation.looping() } else { animation }
    }
}

/// The path of the node, if these steps lead to the frame of its sprite.
fn sprite_node(document: &Document, steps: &[Json], budget: &Budget) -> Result<Option<String>> {
    let [above @ .., component, property] = steps else { return Ok(None) };
    if property != "spriteFrame" || document.follow(component)["component"] != "cc.Sprite" {
        return Ok(None);
    }
    let mut parts = Vec::new();
    for step in above.iter().map(|step| document.follow(step)) {
        let part = if type_of(step) == "cc.animation.HierarchyPath" { string(&step["path"]) } else { "" };
        budget.charge("its clips", 16 + part.len() as u64)?;
        parts.extend(Some(part.trim_matches('/')).filter(|part| !part.is_empty()));
    }
    Ok(Some(parts.join("/")))
}
