//! Small PNG files, since the demo is embedded in the program.

use marionet_core::{Error, Image, Result};

/// Moves a channel by at most one level, to a multiple of 3. That cannot be seen, and saves about a quarter.
/// It keeps 0, 255 and the order of values, so premultiplied pixels stay valid.
fn coarsen(channel: u8) -> u8 {
    channel.saturating_add(1) / 3 * 3
}

/// Flat drawings compress best with no row filter and gradients with one, so both are tried.
pub(crate) fn encode(image: &Image) -> Result<Vec<u8>> {
    let pixels: Vec<u8> = image.as_bytes().iter().copied().map(coarsen).collect();
    let encode_with = |filter| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::High);
        encoder.set_filter(filter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&pixels)?;
            writer.finish()
        });
        written.map(|()| bytes).map_err(|cause| Error::invalid_argument(cause.to_string()))
    };
    let (plain, filtered) = (encode_with(png::Filter::NoFilter)?, encode_with(png::Filter::Adaptive)?);
    Ok(std::cmp::min_by_key(plain, filtered, Vec::len))
}
