//! Playback scripts and pose dumps, for `marionet dump`.
//!
//! A script is `{"steps": [{"op": "set", "animation": "run"}, {"op": "advance", "dt": 0.25}, {"op": "pose"}]}`.

mod dump;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::json::{Tape, Value};
use marionet_core::{Error, Limits, Result, text};

use crate::math::tame;
use crate::play::EntryState;
use crate::{Event, PhysicsMode, Skeleton};

/// A skeleton that is being put through its paces.
struct Run<'a> {
    skeleton: Skeleton,
    limits: &'a Limits,
    /// The sum of all time steps.
    time: f64,
    frames: usize,
    /// Since the last pose.
    events: Vec<Event>,
    poses: &'a mut Vec<String>,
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

/// A JSON list with one pose for each of `times`, each reached afresh with `animation` looping.
pub fn dump_times(
    skeleton: &Skeleton,
    animation: Option<&str>,
    times: &[f64],
    limits: &Limits,
) -> Result<String> {
    let mut poses = Vec::new();
    for &time in times {
        if skeleton.rig.has_physics() || !time.is_finite() {
            limits.check_seconds(time.abs())?;
        }
        let mut run = Run::new(skeleton, limits, &mut poses);
        if let Some(animation) = animation {
            run.skeleton.play(animation)?.looping();
        }
        run.skeleton.fast_forward_steps(time).try_for_each(|step| run.advance(step))?;
        run.pose();
    }
    Ok(list(&poses))
}

/// A JSON list with one pose for each `pose` step of a script. `name` is for messages.
pub fn dump_script(skeleton: &Skeleton, name: &str, script: &[u8], limits: &Limits) -> Result<String> {
    let mut poses = Vec::new();
    let mut run = Run::new(skeleton, limits, &mut poses);
    run.play_script(name, script).map_err(|error| error.in_file(name))?;
    Ok(list(&poses))
}

fn list(poses: &[String]) -> String {
    format!("[{}]", poses.join(",\n"))
}

impl<'a> Run<'a> {
    fn new(skeleton: &Skeleton, limits: &'a Limits, poses: &'a mut Vec<String>) -> Self {
        Self { skeleton: skeleton.clone(), limits, time: 0.0, frames: 0, events: Vec::new(), poses }
    }

    fn play_script(&mut self, name: &str, script: &[u8]) -> Result<()> {
        let text = text::decode(script)?;
        let tape = Tape::parse(&text, self.limits)?;
        let mut bytes = 0;
        for (number, step) in (1..).zip(tape.root().object()?.require("steps")?.items()?) {
            let before = self.poses.len();
            // A wrong name's error names the rig, so it must also say which step asked for it.
            self.step(step.object()?).map_err(|error| match error.file() {
                Some(_) => error.at(format!("step {number} of {name}")),
                None => error,
            })?;
            bytes += self.poses[before..].iter().map(|pose| pose.len() as u64).sum::<u64>();
            self.limits.check_bytes(bytes)?;
        }
        Ok(())
    }

    fn step(&mut self, step: Value<'_>) -> Result<()> {
        let skeleton = &mut self.skeleton;
        let name = |key: &str| step.require(key)?.text();
        match name("op")? {
            "skins" => {
                let names = step.require("names")?.items()?.map(Value::text).collect::<Result<Vec<_>>>()?;
                if step.flag_or("reset_slots", true)? {
                    skeleton.set_skins(names)?
                } else {
                    skeleton.set_skins_keeping_slots(names)?
                }
            }
            "default_mix" => skeleton.set_default_fade(wide(step.require("duration")?)?),
            "mix" => skeleton.set_fade(name("from")?, name("to")?, wide(step.require("duration")?)?)?,
            op @ ("set" | "add" | "set_empty" | "add_empty" | "entry" | "clear") => self.command(op, step)?,
            "time_scale" => skeleton.set_speed(wide(step.require("value")?)?),
            "attachment" => skeleton.set_attachment(name("slot")?, step.optional_text("name")?)?,
            "setup_pose" => skeleton.reset_pose(),
            "bone" => self.move_bone(step)?,
            "skeleton" => {
                skeleton.set_position(pair_or(step, "position", skeleton.position())?);
                skeleton.set_scale(pair_or(step, "scale", skeleton.scale())?);
                skeleton.color =
                    step.get("color").map(array).transpose()?.map_or(skeleton.color, Vec4::from_array);
            }
            "physics_translate" => skeleton.physics_translate(array(step.require("by")?)?.into()),
            "physics_rotate" => skeleton
                .physics_rotate(array(step.require("around")?)?.into(), step.require("degrees")?.number()?),
            "advance" => self.advance_by(step)?,
            "pose" => self.pose(),
            other => return Err(step.blame(Error::unknown_name("op", other, OPS))),
        }
        self.events.extend(self.skeleton.drain_events());
        Ok(())
    }

    fn command(&mut self, op: &str, step: Value<'_>) -> Result<()> {
        let index = u8::try_from(step.count_or("track", 0)?);
        let index = index.map_err(|_| step.blame(Error::malformed("tracks are numbered from 0 to 255")))?;
        let (track, animation) = (self.skeleton.track(index), || step.require("animation")?.text());
        let (delay, fade) = (wide_or(step, "delay", 0.0)?, wide_or(step, "mix_duration", 0.0)?);
        let entry = match op {
            "set" => track.play(animation()?)?,
            "add" => track.queue_after(animation()?, delay)?,
            "set_empty" => track.fade_out(fade),
            "add_empty" => track.queue_fade_out(fade, delay),
            "entry" => track
                .current()
                .ok_or_else(|| step.blame(Error::malformed(format!("track {index} is empty"))))?,
            _ => {
                track.clear();
                return Ok(());
            }
        };
        step.children().filter(|option| !option.is_null()).try_for_each(|option| set_option(entry.0, option))
    }

    fn move_bone(&mut self, step: Value<'_>) -> Result<()> {
        let bone = self.skeleton.rig.bone(step.require("name")?.text()?)?.id();
        let pose = self.skeleton.bone_pose(bone)?;
        let (position, scale) =
            (pair_or(step, "position", pose.position)?, pair_or(step, "scale", pose.scale)?);
        let rotation = step.number_or("rotation", pose.rotation)?;
        self.skeleton
            .bone_mut(bone)?
            .position(position.x, position.y)
            .scale(scale.x, scale.y)
            .rotation(rotation);
        Ok(())
    }

    fn advance_by(&mut self, step: Value<'_>) -> Result<()> {
        use PhysicsMode::{Frozen, Off, Simulate};
        let modes = [
            ("update", (Simulate, false)),
            ("reset", (Simulate, true)),
            ("pose", (Frozen, false)),
            ("none", (Off, false)),
        ];
        let (seconds, motion) = (wide(step.require("dt")?)?, pair_or(step, "move", Vec2::ZERO)?);
        let count = step.count_or("n", 1)?;
        step.check(self.limits.check_count("frames", self.frames.saturating_add(count as usize)))?;
        (self.skeleton.physics.mode, self.skeleton.physics.resets) =
            step.word_or("physics", &modes, modes[0].1)?;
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
            self.skeleton.solution.worlds.fill(Affine2::ZERO);
        }
        self.skeleton.advance(seconds);
        self.time += seconds;
        self.frames += 1;
        self.events.extend(self.skeleton.drain_events());
        self.limits.check_count("events", self.events.len())
    }

    fn pose(&mut self) {
        self.poses.push(dump::pose(&self.skeleton, self.time, &self.events));
        self.events.clear();
    }
}

fn set_option(entry: &mut EntryState, option: Value<'_>) -> Result<()> {
    match option.key() {
        "loop" => entry.looping = option.flag()?,
        "alpha" => entry.weight = option.number()?,
        "time_scale" => entry.speed = wide(option)?,
        "mix_duration" => entry.fade_length = wide(option)?.max(0.0),
        "track_time" => entry.clock = wide(option)?,
        "animation_start" => entry.start = wide(option)?,
        "animation_end" => entry.end = wide(option)?,
        "event_threshold" => entry.event_threshold = option.number()?,
        "attachment_threshold" => entry.attachment_threshold = option.number()?,
        "draw_order_threshold" => entry.order_threshold = option.number()?,
        "additive" => entry.additive = option.flag()?,
        "hold_previous" => entry.holds_previous = option.flag()?,
        "reverse" => entry.reverse = option.flag()?,
        "shortest_rotation" => entry.shortest_rotation = option.flag()?,
        "op" | "track" | "animation" | "delay" => {}
        other => return Err(option.blame(Error::malformed(format!("an entry has no option {other:?}")))),
    }
    Ok(())
}

fn wide(value: Value<'_>) -> Result<f64> {
    value.wide_number().map(tame).ok_or_else(|| value.expected("a number"))
}

fn wide_or(step: Value<'_>, key: &str, default: f64) -> Result<f64> {
    step.get(key).map_or(Ok(default), wide)
}

fn array<const N: usize>(value: Value<'_>) -> Result<[f32; N]> {
    value.numbers()?[..].try_into().map_err(|_| value.expected(&format!("{N} numbers")))
}

fn pair_or(step: Value<'_>, key: &str, default: Vec2) -> Result<Vec2> {
    step.get(key).map_or(Ok(default), |value| array(value).map(Vec2::from))
}
