//! Gathering a dressed character's pictures on one page.

use super::prelude::*;
use super::skeletons::SkeletonHandle;

/// Copies the pictures that it wears to one new texture, so that it is one draw call. `max_side` bounds that
/// texture, and what does not fit goes on others; 0 stands for 4,096. Marionet must have the pictures' pixels.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_bake(skeleton: SkeletonHandle, max_side: u32) -> Status {
    call(|| {
        let mut options = mn::BakeOptions::default();
        if max_side > 0 {
            options.max_size = mn::glam::UVec2::splat(max_side);
        }
        skeleton.with(|skeleton| mn::Baked::new(skeleton, &options).map(|baked| baked.apply_to(skeleton)))
    })
}
