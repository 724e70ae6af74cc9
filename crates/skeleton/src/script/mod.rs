//! Playback scripts and pose dumps, for `marionet dump`.
//!
//! A script is `{"steps": [{"op": "set", "animation": "run"}, {"op": "advance", "dt": 0.25}, {"op": "pose"}]}`.

mod dump;
mod slot_states;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::{Budget, Error, Limits, Result};
use marionet_json::{Document, Object, Value};
use serde::Deserialize;

use crate::math::tame;
use crate::play::EntryState;
use crate::{Event, PhysicsMode, Skeleton, cost};
pub use slot_states::{SlotState, slot_states};

/// A skeleton that is being put through its paces.
struct Run<'a> {
    skeleton: Skeleton,
    limits: &'a Limits,
    /// Of the whole dump.
    budget: &'a Budget,
    /// The sum of all time steps.
    time: f64,
    frames: usize,
    /// Since the last pose.
    events: Vec<Event>,
    poses: &'a mut Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Command {
    track: u8,
    delay: f64,
    mix_duration: f64,
}

/// What a step changes of a bone, or of the whole skeleton.
#[derive(Deserialize)]
struct Change {
    position: Option<[f32; 2]>,
    scale: Option<[f32; 2]>,
    rotation: Option<f32>,
    color: Option<[f32; 4]>,
}

#[derive(Deserialize)]
struct Advance {
    dt: f64,
    n: Option<u32>,
    #[serde(default)]
    r#move: [f32; 2],
    physics: Option<Physics>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Physics {
    Update,
    Reset,
    Pose,
    None,
}

const OPS: [&str; 18] = [
    "skins",
    "default_mix",
    "mix",
    "set",
    "add",
    "set_empty",
    "add_empty",
    "entry",
    "clear",
    "time_scale",
    "attachment",
    "setup_pose",
    "bone",
    "skeleton",
    "physics_translate",
    "physics_rotate",
    "advance",
    "pose",
];

/// What `marionet dump` prints: a JSON list with the bones, triangles and events at each of `times`, each
/// reached afresh with `animation` looping.
pub fn dump_times(
    skeleton: &Skeleton,
    animation: Option<&str>,
    times: &[f64],
    limits: &Limits,
) -> Result<String> {
    let (skeleton, mut poses, budget) = (&uncut(skeleton), Vec::new(), Budget::new(limits));
    for &time in times {
        if skeleton.rig.has_physics() || !time.is_finite() {
            limits.check_seconds(time.abs())?;
        }
        let mut run = Run::new(skeleton, limits, &budget, &mut poses);
        if let Some(animation) = animation {
            run.skeleton.play(animation)?.looping();
        }
        run.skeleton.fast_forward_steps(time).try_for_each(|step| run.advance(step))?;
        run.pose()?;
    }
    Ok(list(&poses))
}

/// What `marionet dump --script` prints: a pose for each `pose` step of a playback script. `name` is for messages.
pub fn dump_script(skeleton: &Skeleton, name: &str, script: &[u8], limits: &Limits) -> Result<String> {
    let (skeleton, mut poses, budget) = (&uncut(skeleton), Vec::new(), Budget::new(limits));
    let mut run = Run::new(skeleton, limits, &budget, &mut poses);
    run.play_script(name, script).map_err(|error| error.in_file(name))?;
    Ok(list(&poses))
}

/// A dump is for comparing with Spine's runtimes, so it has their triangles even where those overrun a trimmed frame.
fn uncut(skeleton: &Skeleton) -> Skeleton {
    let (mut rig, mut skeleton) = (crate::Rig::clone(&skeleton.rig), skeleton.clone());
    rig.cuts_to_frames = false;
    skeleton.rig = rig.into();
    skeleton
}

fn list(poses: &[String]) -> String {
    format!("[{}]", poses.join(",\n"))
}

impl<'a> Run<'a> {
    fn new(skeleton: &Skeleton, limits: &'a Limits, budget: &'a Budget, poses: &'a mut Vec<String>) -> Self {
        Self { skeleton: skeleton.clone(), limits, budget, time: 0.0, frames: 0, events: Vec::new(), poses }
    }

    fn play_script(&mut self, name: &str, script: &[u8]) -> Result<()> {
        let document = Document::parse(script, self.limits)?;
        let mut bytes = 0;
        for (number, step) in (1..).zip(document.root().object()?.require("steps")?.items()?) {
            let before = self.poses.len();
            // A wrong name's error names the rig, so it must also say which step asked for it.
            self.step(&step.object()?).map_err(|error| match error.file() {
                Some(_) => error.at(format!("step {number} of {name}")),
                None => error,
            })?;
            bytes += self.poses[before..].iter().map(|pose| pose.len() as u64).sum::<u64>();
            self.limits.check_bytes(bytes)?;
        }
        Ok(())
    }

    fn step(&mut self, step: &Object<'_>) -> Result<()> {
        let skeleton = &mut self.skeleton;
        let name = |key: &str| step.require(key)?.text();
        match &*name("op")? {
            "skins" => {
                let names: Vec<String> = step.require("names")?.read()?;
                let names = names.iter().map(String::as_str);
                if step.get("reset_slots").map_or(Ok(true), Value::read)? {
                    skeleton.set_skins(names)?
                } else {
                    skeleton.set_skins_keeping_slots(names)?
                }
            }
            "default_mix" => skeleton.set_default_fade(wide(step.require("duration")?)?),
            "mix" => skeleton.set_fade(&*name("from")?, &*name("to")?, wide(step.require("duration")?)?)?,
            op @ ("set" | "add" | "set_empty" | "add_empty" | "entry" | "clear") => self.command(op, step)?,
            "time_scale" => skeleton.set_speed(wide(step.require("value")?)?),
            "attachment" => {
                let attachment = step.get("name").map(Value::text).transpose()?;
                skeleton.set_attachment(&*name("slot")?, attachment.as_deref())?;
            }
            "setup_pose" => skeleton.reset_pose(),
            "bone" => self.move_bone(step)?,
            "skeleton" => {
                let Change { position, scale, color, .. } = step.read()?;
                skeleton.set_position(position.map_or(skeleton.position(), Vec2::from));
                skeleton.set_scale(scale.map_or(skeleton.scale(), Vec2::from));
                skeleton.color = color.map_or(skeleton.color, Vec4::from);
                skeleton.pose.revisions.colors.note_all();
            }
            "physics_translate" => skeleton.physics_translate(Vec2::from_array(step.require("by")?.read()?)),
            "physics_rotate" => skeleton.physics_rotate(
                Vec2::from_array(step.require("around")?.read()?),
                step.require("degrees")?.read()?,
            ),
            "advance" => self.advance_by(step)?,
            "pose" => self.pose()?,
            other => return Err(step.value().blame(Error::unknown_name("op", other, OPS))),
        }
        self.events.extend(self.skeleton.drain_events());
        Ok(())
    }

    fn command(&mut self, op: &str, step: &Object<'_>) -> Result<()> {
        let Command { track: index, delay, mix_duration: fade } = step.read()?;
        let (track, animation) = (self.skeleton.track(index), || step.require("animation")?.text());
        let (delay, fade) = (tame(delay), tame(fade));
        let entry = match op {
            "set" => track.play(&*animation()?)?,
            "add" => track.queue_after(&*animation()?, delay)?,
            "set_empty" => track.fade_out(fade),
            "add_empty" => track.queue_fade_out(fade, delay),
            "entry" => track
                .current()
                .ok_or_else(|| step.value().blame(Error::malformed(format!("track {index} is empty"))))?,
            _ => {
                track.clear();
                return Ok(());
            }
        };
        let mut options = step.members().filter(|(_, value)| !value.is_null());
        options.try_for_each(|(key, value)| set_option(entry.0, key, value))
    }

    fn move_bone(&mut self, step: &Object<'_>) -> Result<()> {
        let bone = self.skeleton.rig.bone(&*step.require("name")?.text()?)?.id();
        let pose = self.skeleton.bone_pose(bone)?;
        let Change { position, scale, rotation, .. } = step.read()?;
        let (position, scale) =
            (position.map_or(pose.position, Vec2::from), scale.map_or(pose.scale, Vec2::from));
        let rotation = rotation.unwrap_or(pose.rotation);
        self.skeleton
            .bone_mut(bone)?
            .position(position.x, position.y)
            .scale(scale.x, scale.y)
            .rotation(rotation);
        Ok(())
    }

    fn advance_by(&mut self, step: &Object<'_>) -> Result<()> {
        let Advance { dt, n, r#move, physics } = step.read()?;
        let (seconds, motion, count) = (tame(dt), Vec2::from(r#move), n.unwrap_or(1));
        step.value().check(self.limits.check_count("frames", self.frames.saturating_add(count as usize)))?;
        (self.skeleton.physics.mode, self.skeleton.physics.resets) = match physics {
            Some(Physics::Update) | None => (PhysicsMode::Simulate, false),
            Some(Physics::Reset) => (PhysicsMode::Simulate, true),
            Some(Physics::Pose) => (PhysicsMode::Frozen, false),
            Some(Physics::None) => (PhysicsMode::Off, false),
        };
        let start = self.skeleton.position().as_dvec2();
        for frame in 1..=count {
            self.skeleton.set_position((start + motion.as_dvec2() * f64::from(frame)).as_vec2());
            self.advance(seconds)?;
        }
        Ok(())
    }

    fn advance(&mut self, seconds: f64) -> Result<()> {
        if self.frames == 0 {
            // A script starts unposed, which shows where a constraint reads a bone before its turn.
            self.skeleton.own_bones();
            self.skeleton.solution.worlds.fill(Affine2::ZERO);
        }
        self.budget.work("stepping through that time", cost::advance_work(&self.skeleton, seconds))?;
        self.skeleton.advance(seconds);
        self.time += seconds;
        self.frames += 1;
        self.events.extend(self.skeleton.drain_events());
        self.limits.check_count("events", self.events.len())
    }

    fn pose(&mut self) -> Result<()> {
        self.skeleton.geometry()?;
        let pose = dump::pose(&self.skeleton, self.time, &self.events);
        // It is copied once more, into the list.
        self.budget.charge("the poses", 2 * pose.len() as u64)?;
        self.budget.work("writing the poses", 4 * pose.len() as u64)?;
        self.poses.push(pose);
        self.events.clear();
        Ok(())
    }
}

fn set_option(entry: &mut EntryState, key: &str, option: Value<'_>) -> Result<()> {
    match key {
        "loop" => entry.looping = option.read()?,
        "alpha" => entry.weight = option.read()?,
        "time_scale" => entry.speed = wide(option)?,
        "mix_duration" => entry.fade_length = wide(option)?.max(0.0),
        "track_time" => entry.clock = wide(option)?,
        "animation_start" => entry.start = wide(option)?,
        "animation_end" => entry.end = wide(option)?,
        "event_threshold" => entry.event_threshold = option.read()?,
        "attachment_threshold" => entry.attachment_threshold = option.read()?,
        "draw_order_threshold" => entry.order_threshold = option.read()?,
        "additive" => entry.additive = option.read()?,
        "hold_previous" => entry.holds_previous = option.read()?,
        "reverse" => entry.reverse = option.read()?,
        "shortest_rotation" => entry.shortest_rotation = option.read()?,
        "op" | "track" | "animation" | "delay" => {}
        other => return Err(option.blame(Error::malformed(format!("an entry has no option {other:?}")))),
    }
    Ok(())
}

fn wide(value: Value<'_>) -> Result<f64> {
    value.read().map(tame)
}
