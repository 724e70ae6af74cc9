//! The smallest PNG of exactly these pixels.
//!
//! It is never grey, since Cocos2d-x would not premultiply that, and so would blend it in another way.

use marionet_core::{CancelToken, Image, Result};

use super::palette;
use crate::write::{check_size, encoder_fault};

#[cfg(feature = "encoders")]
pub(super) fn small(page: &Image, premultiplied: bool, cancel: &CancelToken) -> Result<Vec<u8>> {
    use std::sync::mpsc::{RecvTimeoutError, channel};
    use std::time::Duration;

    use oxipng::{BitDepth, ColorType, Options, RGBA8, RawImage};

    check_size("PNG", [page.width(), page.height()], crate::write::png::LONGEST_SIDE)?;
    let (color_type, bytes) = match palette::exact(page, premultiplied) {
        Some((colors, indices)) => {
            let palette = colors.iter().map(|color| RGBA8::from(color.to_array())).collect();
            (ColorType::Indexed { palette }, indices)
        }
        None => (ColorType::RGBA, page.as_bytes().to_vec()),
    };
    let raw = RawImage::new(page.width(), page.height(), color_type, BitDepth::Eight, bytes)
        .map_err(encoder_fault)?;
    // It takes seconds and cannot be stopped, so a cancelled job leaves it to finish alone.
    let (sender, receiver) = channel();
    let optimise = move || {
        let options = Options { grayscale_reduction: false, ..Options::default() };
        _ = sender.send(raw.create_optimized_png(&options));
    };
    std::thread::Builder::new().spawn(optimise).map_err(encoder_fault)?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => cancel.check()?,
            done => return done.map_err(encoder_fault)?.map_err(encoder_fault),
        }
    }
}

#[cfg(not(feature = "encoders"))]
pub(super) fn small(page: &Image, premultiplied: bool, cancel: &CancelToken) -> Result<Vec<u8>> {
    check_size("PNG", [page.width(), page.height()], crate::write::png::LONGEST_SIDE)?;
    let exact = palette::exact(page, premultiplied);
    let encode = |filter| {
        cancel.check()?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, page.width(), page.height());
        encoder.set_color(if exact.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgba });
        if let Some((colors, _)) = &exact {
            encoder
                .set_palette(colors.iter().flat_map(|color| [color.r, color.g, color.b]).collect::<Vec<_>>());
            encoder.set_trns(colors.iter().map(|color| color.a).collect::<Vec<_>>());
        }
        encoder.set_compression(png::Compression::Balanced);
        encoder.set_filter(filter);
        let mut writer = encoder.write_header().map_err(encoder_fault)?;
        let data = exact.as_ref().map_or(page.as_bytes(), |(_, indices)| indices);
        writer.write_image_data(data).and_then(|()| writer.finish()).map_err(encoder_fault)?;
        Ok::<_, marionet_core::Error>(bytes)
    };
    // Flat art is often smaller unfiltered.
    Ok(std::cmp::min_by_key(encode(png::Filter::NoFilter)?, encode(png::Filter::Adaptive)?, Vec::len))
}
