//! Sliders: constraints that apply a whole animation in the middle of a posing pass.

use super::Solver;
use crate::apply::{Base, Mix, Stage};
use crate::pose::Settings;
use crate::rig::{Moment, Slider};

impl Solver<'_> {
    pub(super) fn solve_slider(&mut self, slider: &Slider, settings: &Settings) {
        let weight = settings.numbers[Settings::SLIDER_MIX];
        if weight == 0.0 {
            return;
        }
        let rig = self.rig;
        let animation = &rig.animations[slider.animation.index()];
        let duration = f64::from(animation.duration);
        let loops = slider.looping && duration > 0.0;
        let mut time = f64::from(settings.numbers[Settings::SLIDER_TIME]);
        if let Some(driver) = slider.driver {
            if !self.plan.has_bone(driver.bone) {
                return;
            }
            if driver.local {
                self.before_local_read(driver.bone);
            }
            let reading = self.read(driver.bone, driver.property, driver.local, &[0.0; 6]);
            time = f64::from(driver.to)
                + f64::from(driver.scale) * (f64::from(reading) - f64::from(driver.from));
            time = if loops { duration + time % duration } else { time.max(0.0) };
        }
        let moment = Moment::new(if loops { time % duration } else { time });
        animation.keyed_bones().for_each(|bone| self.before_local_edit(bone));
        let mut stage = Stage { rig, plan: self.plan, pose: self.working };
        let mix = Mix { weight, base: Base::Current, additive: slider.additive, out: false };
        for timeline in &animation.timelines {
            let mut no_cursor = u32::MAX;
            stage.apply(animation.sampler().playhead(timeline, moment, &mut no_cursor), mix);
        }
    }
}
