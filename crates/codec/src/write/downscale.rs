//! The second half of supersampling.

use marionet_core::Image;

/// Averages each square of `factor` × `factor` pixels into one. Rows and columns left over are dropped.
///
/// The pixels must be premultiplied, or clear ones would darken the edges.
pub fn downscale(premultiplied: &Image, factor: u32) -> Image {
    let factor = factor.max(1);
    let mut small = Image::new(premultiplied.width() / factor, premultiplied.height() / factor);
    let area = u64::from(factor) * u64::from(factor);
    let share = 1.0 / area as f64;
    let mut column_sums = vec![[0_u32; 4]; premultiplied.width() as usize];
    for y in 0..small.height() {
        column_sums.fill([0; 4]);
        for row in y * factor..(y + 1) * factor {
            let bytes: &[u8] = bytemuck::cast_slice(premultiplied.row(row));
            column_sums
                .as_flattened_mut()
                .iter_mut()
                .zip(bytes)
                .for_each(|(sum, &byte)| *sum += u32::from(byte));
        }
        for (pixel, columns) in small.row_mut(y).iter_mut().zip(column_sums.chunks_exact(factor as usize)) {
            let sum = columns
                .iter()
                .fold(glam::DVec4::ZERO, |sum, &column| sum + glam::UVec4::from(column).as_dvec4());
            *pixel = (sum * share + 0.5).to_array().map(|channel| channel as u8).into();
        }
    }
    small
}
