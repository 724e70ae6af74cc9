//! Making skeletons, and moving them through time.

use std::sync::{Arc, Mutex};

use marionet::draw::Written;
use marionet::skeleton::SharedPoses;

use super::prelude::*;
use super::rigs::{LoadedRig, RigHandle};
use crate::objects;

/// A character: one rig, with a pose, animations and an outfit of its own. Points are in its own space, y up.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SkeletonHandle {
    pub id: u32,
}
handle!(SkeletonHandle, "a skeleton of its own", Mutex<Character>);

/// Poses that skeletons share instead of working them out, at a fixed frame rate.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SharedPosesHandle {
    pub id: u32,
}
handle!(SharedPosesHandle, "shared poses", SharedPoses);

/// A skeleton that is in no scene.
pub struct Character {
    pub(crate) skeleton: mn::Skeleton,
    pub(crate) limits: Arc<mn::Limits>,
    pub(crate) last_write: LastWrite,
}

/// What the caller's buffers hold.
#[derive(Default)]
pub struct LastWrite {
    pub(crate) vertices: Written,
    /// Where the vertices went.
    pub(crate) address: usize,
    /// The stamp, address, base and width of the indices.
    pub(crate) indices: (u64, usize, u32, bool),
}

impl SkeletonHandle {
    /// Works on the skeleton, whether it is on its own or in a scene.
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut mn::Skeleton) -> Result<T>) -> Result<T> {
        self.within_limits(|skeleton, _| work(skeleton))
    }

    /// For work that cannot fail.
    pub(crate) fn change(self, work: impl FnOnce(&mut mn::Skeleton)) -> Result<()> {
        self.with(|skeleton| {
            work(skeleton);
            Ok(())
        })
    }

    pub(crate) fn within_limits<T>(
        self,
        work: impl FnOnce(&mut mn::Skeleton, &Arc<mn::Limits>) -> Result<T>,
    ) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        self.visit(&mut |skeleton, limits| result = work.take().map(|work| work(skeleton, limits)))?;
        result.expect("a visit that succeeds does the work")
    }

    /// Not generic, so that its code is there once.
    fn visit(self, work: &mut dyn FnMut(&mut mn::Skeleton, &Arc<mn::Limits>)) -> Result<()> {
        let object = objects::find(self.id)?;
        #[cfg(feature = "scene")]
        if let Some(node) = object.downcast_ref::<super::nodes::NodeAddress>() {
            let hosted = node.scene()?;
            let hosted = &mut *lock(&hosted)?;
            work(hosted.scene.skeleton_mut(node.id)?, &hosted.limits);
            return Ok(());
        }
        let character = object.downcast_ref().ok_or_else(|| objects::foreign(self.id, "a skeleton"))?;
        let Character { skeleton, limits, .. } = &mut *lock(character)?;
        work(skeleton, limits);
        Ok(())
    }
}

/// Refuses a step that physics would take ages over, such as a date given by mistake.
#[inline]
pub(crate) fn check_step(skeleton: &mn::Skeleton, limits: &mn::Limits, seconds: f64) -> Result<()> {
    /// A game that was put aside overnight may hand over all that time at once.
    const DAY: f64 = 86_400.0;
    if seconds > DAY && skeleton.rig().has_physics() { limits.check_seconds(seconds) } else { Ok(()) }
}

fn character(skeleton: mn::Skeleton, limits: &Arc<mn::Limits>) -> Mutex<Character> {
    Mutex::new(Character { skeleton, limits: Arc::clone(limits), last_write: LastWrite::default() })
}

/// A skeleton in its setup pose. It needs no scene.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_new(rig: RigHandle, skeleton: Out<SkeletonHandle>) -> Status {
    call(|| {
        skeleton.hand_over(|| {
            rig.get().map(|rig| character(mn::Skeleton::new(Arc::clone(&rig.rig)), &rig.limits))
        })
    })
}

/// A copy with the same pose, animations and outfit, which is in no scene.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_clone(skeleton: SkeletonHandle, clone: Out<SkeletonHandle>) -> Status {
    call(|| {
        clone.hand_over(|| skeleton.within_limits(|skeleton, limits| Ok(character(skeleton.clone(), limits))))
    })
}

/// Frees a skeleton. One that is in a scene goes with its node instead.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_free(skeleton: SkeletonHandle) -> Status {
    call(|| skeleton.free())
}

/// A new handle on its rig, with whatever it has borrowed.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_rig(skeleton: SkeletonHandle, rig: Out<RigHandle>) -> Status {
    call(|| {
        rig.hand_over(|| {
            skeleton.within_limits(|skeleton, limits| {
                Ok(LoadedRig { rig: Arc::clone(skeleton.rig()), limits: Arc::clone(limits) })
            })
        })
    })
}

/// Moves it on by one frame's time and poses it. 0 poses it for what has just been played.
/// Many skeletons are posed several times faster together: see `mn_skeletons_advance`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_advance(skeleton: SkeletonHandle, seconds: f64) -> Status {
    call(|| {
        skeleton.within_limits(|skeleton, limits| {
            check_step(skeleton, limits, time_step(seconds)?).map(|()| skeleton.advance(seconds))
        })
    })
}

/// The same for a long stretch of time, which physics is stepped through, within the limits of its assets.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_fast_forward(skeleton: SkeletonHandle, seconds: f64) -> Status {
    call(|| {
        skeleton.within_limits(|skeleton, limits| {
            skeleton.fast_forward_within(time_step(seconds)?, limits, &mn::CancelToken::new())
        })
    })
}

/// An empty store of poses, at from 1 to 1,000 frames a second. Skeletons of any rigs can share it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_shared_poses_new(frames_per_second: f64, poses: Out<SharedPosesHandle>) -> Status {
    call(|| {
        poses.hand_over(|| match frames_per_second {
            1.0..=1000.0 => Ok(SharedPoses::new(frames_per_second)),
            other => Err(Error::invalid_argument(format!(
                "poses are shared at 1 to 1000 frames a second, not {other}"
            ))),
        })
    })
}

/// How many poses it holds.
#[unsafe(no_mangle)]
pub extern "C" fn mn_shared_poses_count(poses: SharedPosesHandle, count: Out<usize>) -> Status {
    call(|| count.set(poses.get()?.pose_count()))
}

/// Frees the handle. Skeletons that share the poses carry on.
#[unsafe(no_mangle)]
pub extern "C" fn mn_shared_poses_free(poses: SharedPosesHandle) -> Status {
    call(|| poses.free())
}

/// Takes its poses from `poses` whenever it can. Swaps and outfits stay its own. The null handle ends that.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_share_poses(skeleton: SkeletonHandle, poses: SharedPosesHandle) -> Status {
    call(|| {
        let poses = (poses.id != 0).then(|| poses.get()).transpose()?;
        skeleton.with(|skeleton| {
            skeleton.share_poses(poses.as_deref());
            Ok(())
        })
    })
}
