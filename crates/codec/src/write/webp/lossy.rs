//! Lossy WebP, by libwebp.

use marionet_core::{Image, Result};

/// A whole file, of a quality from 1 to 100. Alpha is kept exactly.
#[cfg(feature = "encoders")]
#[allow(unsafe_code, reason = "libwebp's binding has no safe calls")]
pub(in crate::write) fn encode(image: &Image, quality: u8) -> Result<Vec<u8>> {
    crate::write::check_size("lossy WebP", [image.width(), image.height()], super::LONGEST_SIDE - 1)?;
    let (width, height) = (image.width() as i32, image.height() as i32);
    let (pixels, mut file) = (image.as_bytes().as_ptr(), std::ptr::null_mut());
    // SAFETY: an image holds `height` rows of `4 × width` bytes.
    let length =
        unsafe { libwebp_sys::WebPEncodeRGBA(pixels, width, height, 4 * width, quality.into(), &mut file) };
    if length == 0 {
        return Err(crate::write::encoder_fault("libwebp cannot hold a picture this large"));
    }
    // SAFETY: libwebp has put `length` bytes at `file`, which are copied and then freed once.
    unsafe {
        let bytes = std::slice::from_raw_parts(file, length).to_vec();
        libwebp_sys::WebPFree(file.cast());
        Ok(bytes)
    }
}

#[cfg(not(feature = "encoders"))]
pub(in crate::write) fn encode(_: &Image, _quality: u8) -> Result<Vec<u8>> {
    Err(crate::write::missing_encoder("lossy WebP"))
}
