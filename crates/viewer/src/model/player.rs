//! Time: a scene at its start, and the same scene now.

use marionet::glam::Vec2;
use marionet::{Limits, Rect, Scene};

/// Poses looked at to find how far an animation reaches.
const REACH_SAMPLES: u32 = 24;

#[derive(Debug)]
pub(crate) struct Player {
    start: Scene,
    pub(crate) scene: Scene,
    time: f64,
    duration: f64,
    pub(crate) playing: bool,
    pub(super) looping: bool,
    pub(crate) speed: f64,
}

impl Default for Player {
    fn default() -> Self {
        let scene = Scene::new();
        Self {
            start: scene.clone(),
            scene,
            time: 0.0,
            duration: 0.0,
            playing: true,
            looping: true,
            speed: 1.0,
        }
    }
}

impl Player {
    /// Changes the scene and keeps the time.
    pub(super) fn load(&mut self, start: Scene) {
        self.duration = start.duration().min(Limits::default().animation_seconds);
        self.start = start;
        self.seek(self.time);
    }

    pub(super) fn start(&self) -> &Scene {
        &self.start
    }

    pub(crate) fn time(&self) -> f64 {
        self.time
    }

    pub(crate) fn duration(&self) -> f64 {
        self.duration
    }

    pub(crate) fn is_looping(&self) -> bool {
        self.looping
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.playing && self.duration > 0.0
    }

    /// Shows what `marionet render --time` would.
    pub(crate) fn seek(&mut self, time: f64) {
        self.time = time.clamp(0.0, self.duration);
        self.scene = self.start.clone();
        self.scene.fast_forward(self.time);
    }

    pub(crate) fn step(&mut self, seconds: f64) {
        self.playing = false;
        self.seek(self.time + seconds);
    }

    pub(crate) fn toggle(&mut self) {
        self.playing = !self.playing;
        if self.playing && self.time >= self.duration {
            self.seek(0.0);
        }
    }

    pub(crate) fn advance(&mut self, seconds: f64) {
        if !self.is_moving() {
            return;
        }
        let seconds = seconds * self.speed;
        let time = self.time + seconds;
        if time >= self.duration && !self.looping {
            self.step(seconds);
        } else if time >= self.duration && !self.loops_by_itself() {
            self.seek(time % self.duration);
        } else {
            // Going on through the loop's end keeps physics swinging.
            self.time = time % self.duration;
            self.scene.advance(seconds);
        }
    }

    /// Two tracks would drift apart, and from what the time bar says.
    fn loops_by_itself(&self) -> bool {
        self.start.nodes().all(|node| {
            node.frame_animation().is_none_or(|animation| animation.loops().is_none())
                && node.skeleton().is_none_or(|skeleton| {
                    skeleton.playing(0).is_none_or(|track| track.is_looping())
                        && skeleton.playing(1).is_none()
                })
        })
    }

    /// The bounds of the whole animation; of the bones, where there are no pictures.
    pub(super) fn reach(&self) -> Option<Rect> {
        let mut scene = self.start.clone();
        let poses = (0..REACH_SAMPLES).filter_map(|_| {
            let bounds = scene.bounds().or_else(|| Rect::around(joints(&scene)));
            scene.advance(self.duration / f64::from(REACH_SAMPLES));
            bounds.filter(|bounds| bounds.size().is_finite())
        });
        poses.reduce(Rect::union)
    }
}

fn joints(scene: &Scene) -> impl Iterator<Item = Vec2> {
    scene.nodes().filter_map(|node| node.skeleton()).flat_map(|skeleton| {
        skeleton.rig().bones().filter_map(|bone| Some(skeleton.bone_world(bone.id()).ok()?.translation))
    })
}
