//! Poses that a crowd works out once.
//!
//! Only bones are shared. Slots, events and outfits stay each instance's own, so characters that
//! share a pose can look entirely different, and change at any time.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Affine2, Vec2};

use crate::math::tame;
use crate::play::CachedFrame;
use crate::rig::{Animation, Numbers, Plan};
use crate::{AnimationId, PhysicsMode, Skeleton};

/// A cache of poses at a fixed frame rate, for [`Skeleton::share_poses`].
///
/// Clones are one cache, which any number of rigs and threads can use. A frame is worked out when
/// first needed, takes 64 bytes a bone, and is freed with the cache's last user.
#[derive(Clone, Debug)]
pub struct SharedPoses(Arc<Library>);

#[derive(Debug)]
struct Library {
    fps: f64,
    reels: Mutex<Vec<Arc<Reel>>>,
}

/// The frames of one animation, for instances whose skins move bones alike.
#[derive(Debug)]
struct Reel {
    /// Identifies the rig, and the copies of it that dress-up makes.
    animations: Arc<[Animation]>,
    animation: AnimationId,
    plan: Arc<Plan>,
    frames: Box<[OnceLock<Still>]>,
}

#[derive(Debug)]
struct Still {
    numbers: Numbers,
    worlds: Box<[Affine2]>,
}

/// An instance's link to a cache.
#[derive(Clone, Debug)]
pub(super) struct Sharing {
    poses: SharedPoses,
    /// The one last used, so that a steady frame takes no lock.
    reel: Option<Arc<Reel>>,
}

/// Longer animations are not shared.
const MOST_FRAMES: f64 = 16_384.0;
/// Keys that are meant to lie on a frame can be just after it, once rounded to 32 bits.
const KEY_ROUNDING: f64 = 1e-5;

impl SharedPoses {
    /// An empty cache of `fps` poses for each second of animation, from 1 to 1,000.
    pub fn new(fps: f64) -> Self {
        Self(Arc::new(Library { fps: tame(fps).clamp(1.0, 1000.0), reels: Mutex::default() }))
    }

    /// How many poses it holds.
    pub fn pose_count(&self) -> usize {
        let reels = self.0.reels.lock().unwrap_or_else(PoisonError::into_inner);
        reels.iter().flat_map(|reel| &reel.frames).filter(|frame| frame.get().is_some()).count()
    }

    fn reel(&self, skeleton: &Skeleton, animation: AnimationId, frames: usize) -> Arc<Reel> {
        let (animations, plan) = (&skeleton.rig.animations, &skeleton.plan);
        let mut reels = self.0.reels.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |reel: &&Arc<Reel>| {
            reel.animation == animation
                && Arc::ptr_eq(&reel.animations, animations)
                && reel.plan.poses_like(plan)
        };
        reels.iter().find(fits).cloned().unwrap_or_else(|| {
            let frames = (0..frames).map(|_| OnceLock::new()).collect();
            let reel = Reel { animations: Arc::clone(animations), animation, plan: Arc::clone(plan), frames };
            Arc::clone(reels.push_mut(Arc::new(reel)))
        })
    }
}

impl Sharing {
    pub(super) fn forget_reel(&mut self) {
        self.reel = None;
    }
}

impl Skeleton {
    /// Takes bone poses from a cache, rounded to its frame rate, or with `None` stops doing so.
    ///
    /// That happens in [`advance`](Self::advance), while one animation plays alone and at full
    /// weight on track 0. The skeleton poses itself as usual during crossfades, while it has pins,
    /// a position or scale of its own, sliders or physics that is not [off](PhysicsMode::Off), and
    /// from a change to a bone or constraint until [`reset_bones`](Self::reset_bones).
    pub fn share_poses(&mut self, poses: Option<&SharedPoses>) {
        self.sharing = poses.map(|poses| Sharing { poses: poses.clone(), reel: None });
    }

    /// Applies the tracks and poses the bones from the cache, if that can be done.
    #[inline]
    pub(super) fn take_shared_pose(&mut self) -> bool {
        self.sharing.is_some() && self.try_sharing().is_some()
    }

    fn try_sharing(&mut self) -> Option<()> {
        let entry = self.player.soloist().filter(|_| self.poses_like_others())?;
        let (id, sharing) = (entry.animation?, self.sharing.as_mut()?);
        let (animation, fps) = (&self.rig.animations[id.index()], sharing.poses.0.fps);
        let (time, duration) = (entry.mirrored(entry.time(), animation), f64::from(animation.duration));
        if !(0.0..=duration).contains(&time) || duration * fps > MOST_FRAMES {
            return None;
        }
        // One frame past the last whole one, for the very end.
        let last = (duration * fps) as usize + 1;
        let frame = if time == duration { last } else { (time * fps + 0.5) as usize };
        let reel = match sharing.reel.take().filter(|reel| reel.animation == id) {
            Some(reel) => reel,
            None => self.sharing.as_ref()?.poses.reel(self, id, last + 1),
        };
        self.pose_from(&reel.frames[frame], (frame as f64 / fps + KEY_ROUNDING).min(duration));
        self.sharing.as_mut()?.reel = Some(reel);
        Some(())
    }

    fn poses_like_others(&self) -> bool {
        let is_placed =
            self.root.position != Vec2::ZERO || self.root.scale != Vec2::ONE || !self.root.pins.is_empty();
        let has_physics = self.plan.has_physics && self.physics.mode != PhysicsMode::Off;
        !(self.is_edited || is_placed || has_physics || self.plan.has_sliders)
    }

    fn pose_from(&mut self, frame: &OnceLock<Still>, time: f64) {
        if let Some(still) = frame.get() {
            self.apply_tracks(Some(CachedFrame { time, moves_bones: false }));
            self.pose.numbers.clone_from(&still.numbers);
            self.solution.worlds.copy_from_slice(&still.worlds);
            return;
        }
        self.pose.reset_bones(&self.rig);
        self.apply_tracks(Some(CachedFrame { time, moves_bones: true }));
        self.update_world();
        frame.get_or_init(|| Still {
            numbers: self.pose.numbers.clone(),
            worlds: self.solution.worlds[..].into(),
        });
    }
}
