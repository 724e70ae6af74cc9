//! Poses that a crowd works out once.
//!
//! Bones are shared, and so are the vertices of characters that show the same shapes. Slots, events and outfits
//! stay each instance's own, so characters that share a pose can look entirely different, and change at any time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Affine2, Vec2};

use crate::math::tame;
use crate::play::CachedFrame;
use crate::rig::{Animation, Numbers, Plan, Target};
use crate::{AnimationId, PhysicsMode, Skeleton, SlotId};

/// A cache of poses at a fixed frame rate, for [`Skeleton::share_poses`].
///
/// Clones are one cache, which any number of rigs and threads can use. A frame is worked out when
/// first needed, takes 64 bytes a bone, and is freed with the cache's last user. It also keeps the vertices of
/// the first eight looks that are drawn in it, at 8 bytes each and up to 64 MiB for the whole cache.
#[derive(Clone, Debug)]
pub struct SharedPoses(Arc<Library>);

#[derive(Debug)]
struct Library {
    fps: f64,
    animations: Mutex<Vec<Arc<CachedAnimation>>>,
    /// How many vertices its frames hold.
    vertices: AtomicUsize,
}

/// The frames of one animation, for instances whose skins move bones alike.
#[derive(Debug)]
struct CachedAnimation {
    /// Identifies the rig, and the copies of it that dress-up makes.
    animations: Arc<[Animation]>,
    animation: AnimationId,
    plan: Arc<Plan>,
    frames: Box<[OnceLock<CachedPose>]>,
}

#[derive(Debug)]
struct CachedPose {
    numbers: Numbers,
    worlds: Box<[Affine2]>,
    looks: [OnceLock<Skinned>; MOST_LOOKS],
}

/// The vertices of one look in one pose.
#[derive(Debug)]
struct Skinned {
    /// Tells which shapes it shows in which slots.
    signature: u64,
    /// In skeleton space, and padded.
    fours: Box<[[Vec2; 4]]>,
}

/// An instance's link to a cache.
#[derive(Clone, Debug)]
pub(super) struct Sharing {
    poses: SharedPoses,
    /// The one last used, so that a steady frame takes no lock.
    animation: Option<Arc<CachedAnimation>>,
    /// Its frame that was last taken, and the skeleton's pose revision just after.
    taken: (usize, u32),
    /// Whether the skeleton's own bones are stale, and that frame's stand for them. A steady frame copies none.
    is_borrowed: bool,
}

/// Longer animations are not shared.
const MOST_FRAMES: f64 = 16_384.0;
const MOST_LOOKS: usize = 8;
const MOST_VERTICES: usize = (64 << 20) / size_of::<Vec2>();
/// Keys that are meant to lie on a frame can be just after it, once rounded to 32 bits.
const KEY_ROUNDING: f64 = 1e-5;

impl SharedPoses {
    /// An empty cache of `fps` poses for each second of animation, from 1 to 1,000.
    pub fn new(fps: f64) -> Self {
        let fps = tame(fps).clamp(1.0, 1000.0);
        Self(Arc::new(Library { fps, animations: Mutex::default(), vertices: AtomicUsize::new(0) }))
    }

    /// How many poses it holds.
    pub fn pose_count(&self) -> usize {
        let known = self.0.animations.lock().unwrap_or_else(PoisonError::into_inner);
        known.iter().flat_map(|cached| &cached.frames).filter(|frame| frame.get().is_some()).count()
    }

    fn animation(&self, skeleton: &Skeleton, animation: AnimationId, frames: usize) -> Arc<CachedAnimation> {
        let (animations, plan) = (&skeleton.rig.animations, &skeleton.plan);
        let mut known = self.0.animations.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |cached: &&Arc<CachedAnimation>| {
            cached.animation == animation
                && Arc::ptr_eq(&cached.animations, animations)
                && cached.plan.poses_like(plan)
        };
        known.iter().find(fits).cloned().unwrap_or_else(|| {
            let frames = (0..frames).map(|_| OnceLock::new()).collect();
            let cached = CachedAnimation {
                animations: Arc::clone(animations),
                animation,
                plan: Arc::clone(plan),
                frames,
            };
            Arc::clone(known.push_mut(Arc::new(cached)))
        })
    }
}

impl Sharing {
    #[inline(always)]
    fn borrowed(&self) -> Option<&CachedPose> {
        self.animation.as_ref().filter(|_| self.is_borrowed)?.frames[self.taken.0].get()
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
        self.own_bones();
        self.sharing = poses.map(|poses| Sharing {
            poses: poses.clone(),
            animation: None,
            taken: (0, 0),
            is_borrowed: false,
        });
    }

    /// From each bone's space to skeleton space, by [`BoneId::index`](crate::BoneId::index), as last posed.
    /// Bones that no worn skin switches on keep what they had.
    #[inline(always)]
    pub fn bone_worlds(&self) -> &[Affine2] {
        self.sharing.as_ref().and_then(Sharing::borrowed).map_or(&self.solution.worlds, |pose| &pose.worlds)
    }

    /// Local values and constraints' settings, for reading.
    pub(super) fn numbers(&self) -> &Numbers {
        self.sharing.as_ref().and_then(Sharing::borrowed).map_or(&self.pose.numbers, |pose| &pose.numbers)
    }

    /// Makes the skeleton's own bones current. Whatever changes them calls this first.
    #[inline]
    pub(crate) fn own_bones(&mut self) {
        let Some(sharing) = &mut self.sharing else { return };
        if let Some(pose) = sharing.borrowed() {
            self.pose.numbers.clone_from(&pose.numbers);
            self.solution.worlds.copy_from_slice(&pose.worlds);
            sharing.is_borrowed = false;
        }
    }

    /// After a change of skins, other frames may be the ones that fit.
    pub(super) fn forget_shared_animation(&mut self) {
        self.own_bones();
        self.sharing.iter_mut().for_each(|sharing| sharing.animation = None);
    }

    /// The `count` vertices of the look called `signature`, if the skeleton stands in a shared pose. The first to ask
    /// has `skin` work them out.
    #[inline(always)]
    pub(crate) fn shared_points(
        &self,
        signature: impl FnOnce() -> Option<u64>,
        count: usize,
        mut deformed: impl Iterator<Item = SlotId>,
        skin: &dyn Fn(&mut [Vec2]),
    ) -> Option<&[[Vec2; 4]]> {
        let sharing = self.sharing.as_ref().filter(|sharing| sharing.taken.1 == self.revisions().pose.0)?;
        let (cached, held) = (sharing.animation.as_ref()?, &sharing.poses.0.vertices);
        let looks = &cached.frames[sharing.taken.0].get()?.looks;
        let signature = signature()?;
        let is_mine = |look: &&Skinned| look.signature == signature && look.fours.len() == count.div_ceil(4);
        let look = looks.iter().find(|look| look.get().is_none_or(|look| is_mine(&look)))?;
        if look.get().is_none() {
            // A deform that an earlier animation left behind is this character's alone.
            let is_typical = deformed.all(|slot| self.is_deform_keyed(slot, cached.animation));
            if !is_typical || held.load(Ordering::Relaxed) + count > MOST_VERTICES {
                return None;
            }
        }
        let skinned = look.get_or_init(|| {
            held.fetch_add(count, Ordering::Relaxed);
            let mut fours = vec![[Vec2::ZERO; 4]; count.div_ceil(4)];
            skin(fours.as_flattened_mut());
            Skinned { signature, fours: fours.into() }
        });
        Some(skinned).filter(is_mine).map(|look| &*look.fours)
    }

    fn is_deform_keyed(&self, slot: SlotId, animation: AnimationId) -> bool {
        let shown = self.shown(slot).and_then(|shown| shown.attachment).map(|shown| shown.timeline_owner);
        self.rig.animations[animation.index()].timelines.iter().any(|timeline| {
            matches!(&timeline.target, Target::Deform(deform) if Some(deform.0.attachment) == shown && deform.0.slots.contains(&slot))
        })
    }

    /// Applies the tracks and poses the bones from the cache, if that can be done.
    #[inline]
    pub(super) fn take_shared_pose(&mut self) -> bool {
        self.sharing.is_some() && self.try_sharing().is_some()
    }

    fn try_sharing(&mut self) -> Option<()> {
        let entry = self.player.soloist().filter(|_| self.poses_like_others())?;
        let (id, sharing) = (entry.animation?, self.sharing.as_ref()?);
        let (animation, fps) = (&self.rig.animations[id.index()], sharing.poses.0.fps);
        let (time, duration) = (entry.mirrored(entry.time(), animation), f64::from(animation.duration));
        if !(0.0..=duration).contains(&time) || duration * fps > MOST_FRAMES {
            return None;
        }
        // One frame past the last whole one, for the very end.
        let last = (duration * fps) as usize + 1;
        let frame = if time == duration { last } else { (time * fps + 0.5) as usize };
        if sharing.animation.as_ref().is_none_or(|cached| cached.animation != id) {
            let cached = sharing.poses.animation(self, id, last + 1);
            self.own_bones();
            self.sharing.as_mut()?.animation = Some(cached);
        }
        let time = (frame as f64 / fps + KEY_ROUNDING).min(duration);
        let is_known = self.cached_frame(frame)?.get().is_some();
        if is_known {
            self.apply_tracks(Some(CachedFrame { time, moves_bones: false }));
        } else {
            self.work_out(frame, time);
        }
        let (revision, sharing) = (self.revisions().pose.0, self.sharing.as_mut()?);
        (sharing.taken, sharing.is_borrowed) = ((frame, revision), is_known);
        Some(())
    }

    fn poses_like_others(&self) -> bool {
        let is_placed =
            self.root.position != Vec2::ZERO || self.root.scale != Vec2::ONE || !self.root.pins.is_empty();
        let has_physics = self.plan.has_physics && self.physics.mode != PhysicsMode::Off;
        !(self.is_edited || is_placed || has_physics || self.plan.has_sliders)
    }

    #[inline(always)]
    fn cached_frame(&self, frame: usize) -> Option<&OnceLock<CachedPose>> {
        self.sharing.as_ref()?.animation.as_ref()?.frames.get(frame)
    }

    #[cold]
    fn work_out(&mut self, frame: usize, time: f64) {
        self.own_bones();
        self.pose.reset_bones(&self.rig);
        self.apply_tracks(Some(CachedFrame { time, moves_bones: true }));
        self.update_world();
        if let Some(frame) = self.cached_frame(frame) {
            let (numbers, worlds) = (&self.pose.numbers, &self.solution.worlds[..]);
            frame.get_or_init(|| CachedPose {
                numbers: numbers.clone(),
                worlds: worlds.into(),
                looks: Default::default(),
            });
        }
    }
}
