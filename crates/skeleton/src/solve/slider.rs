//! Sliders: constraints that apply a whole animation in the middle of a posing pass.
//!
//! Each character is at a time of its own, so the keyed bones leave their lanes for that and come back.

use super::Solver;
use super::bones::Local;
use crate::apply::{Base, Mix, PoseWriter};
use crate::lanes::{LaneSet, Lanes};
use crate::rig::{Animation, Changes, Cursors, Moment, Row, Slider};

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(super) fn solve_slider(&mut self, slider: &Slider, lanes: LaneSet, cursors: &mut Cursors) {
        let settings = self.settings();
        let (weight, mut reading) = (settings[Row::SLIDER_MIX], settings[Row::SLIDER_TIME]);
        let has_driver =
            |lane: usize| slider.driver.is_none_or(|driver| self.members[lane].plan.has_bone(driver.bone));
        let lanes = lanes.with(weight.differs(0.0)).filter(has_driver);
        if lanes.is_empty() {
            return;
        }
        if let Some(driver) = slider.driver {
            if driver.local {
                self.refresh_local(driver.bone, lanes);
            }
            reading = self.read(driver.bone, driver.property, driver.local, &[0.0; 6]);
        }
        let rig = self.members[0].rig;
        let animation = &rig.animations[slider.animation.index()];
        for bone in animation.keyed_bones() {
            self.begin_local_edit(bone, lanes);
            let local = self.bones.local(bone);
            for lane in lanes.iter() {
                let Some(pose) = &mut self.members[lane].working else { continue };
                pose.numbers.bones[bone.index()].0[..7].copy_from_slice(&local.lane(lane));
            }
        }
        for lane in lanes.iter() {
            let member = &mut self.members[lane];
            let Some(pose) = &mut member.working else { continue };
            let mix =
                Mix { weight: weight.lane(lane), base: Base::Current, additive: slider.additive, out: false };
            let moment = moment_of(slider, animation, reading.lane(lane));
            apply(PoseWriter { rig: member.rig, plan: member.plan, pose }, animation, moment, mix, cursors);
        }
        Changes::merge(self.bones.changes, &animation.clip(rig).changes);
        for bone in animation.keyed_bones() {
            let local = Local::gather(|lane| &self.member(lane).shown().numbers.bones[bone.index()]);
            self.bones.put_local(bone, lanes, local);
        }
    }
}

/// `reading` is that of the driver, or without one the slider's own time.
fn moment_of(slider: &Slider, animation: &Animation, reading: f32) -> Moment {
    let (mut time, duration) = (f64::from(reading), f64::from(animation.duration));
    let loops = slider.looping && duration > 0.0;
    if let Some(driver) = slider.driver {
        time = f64::from(driver.to) + f64::from(driver.scale) * (time - f64::from(driver.from));
        time = if loops { duration + time % duration } else { time.max(0.0) };
    }
    Moment::new(if loops { time % duration } else { time })
}

fn apply(mut writer: PoseWriter<'_>, animation: &Animation, moment: Moment, mix: Mix, cursors: &mut Cursors) {
    let clip = animation.clip(writer.rig);
    clip.rewind(cursors);
    let mut sampler = clip.sampler(moment, cursors);
    writer.blend_bones(clip, &mut sampler, None, |_| mix);
    for action in &clip.actions {
        writer.apply(&animation.timelines[action.timeline].target, &mut sampler, action.curve, mix);
    }
}
