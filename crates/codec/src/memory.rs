//! Large allocations that give an error where the machine would otherwise end the process.

use glam::UVec2;
use marionet_core::{Error, ErrorKind, Image, Result};

pub(crate) fn zeroed(bytes: u64) -> Result<Vec<u8>> {
    let zeros = usize::try_from(bytes).ok().and_then(|bytes| bytemuck::try_zeroed_vec(bytes).ok());
    zeros.ok_or_else(|| {
        Error::new(ErrorKind::LimitExceeded, format!("there is no memory for {bytes} bytes of pixels"))
    })
}

/// A clear image of a size that a file has asked for.
pub(crate) fn blank_image(size: UVec2) -> Result<Image> {
    Image::from_rgba(size.x, size.y, zeroed(bytes_for(size, 4))?)
}

/// Fails unless this much memory can be had now. For use before code whose own allocations cannot fail.
pub fn check_memory(size: UVec2, bytes_per_pixel: u64) -> Result<()> {
    // Large blocks are mapped without being touched, so trying costs nothing. Small ones are not worth trying.
    const SMALL: u64 = 64 << 20;
    match bytes_for(size, bytes_per_pixel) {
        ..SMALL => Ok(()),
        bytes => zeroed(bytes).map(|block| drop(std::hint::black_box(block))),
    }
}

pub(crate) fn bytes_for(size: UVec2, bytes_per_pixel: u64) -> u64 {
    (u64::from(size.x) * u64::from(size.y)).saturating_mul(bytes_per_pixel)
}
