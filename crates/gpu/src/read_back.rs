//! Copying a painted texture back to memory.

use marionet_core::{Image, Result};

use crate::device::{Gpu, buffer, lost};

/// A large canvas comes back in bands, which keeps the buffer within any device's limit.
const MOST_BAND_BYTES: u32 = 32 << 20;

#[derive(Debug, Default)]
pub(crate) struct ReadBack {
    buffer: Option<wgpu::Buffer>,
}

impl ReadBack {
    /// `image` has the size of `texture`, which is 8-bit RGBA and not empty.
    pub(crate) fn read(&mut self, gpu: &Gpu, texture: &wgpu::Texture, image: &mut Image) -> Result<()> {
        let width = image.width();
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_bytes = MOST_BAND_BYTES.min(gpu.limits.max_buffer_size.try_into().unwrap_or(u32::MAX));
        let band_rows = (band_bytes / row_bytes).clamp(1, image.height());
        let size = u64::from(band_rows * row_bytes);
        let staging = match self.buffer.take() {
            Some(held) if held.size() >= size => held,
            _ => {
                gpu.checked(|| buffer(&gpu.device, "marionet read-back", size, wgpu::BufferUsages::MAP_READ))?
            }
        };
        let bands = image.pixels_mut().chunks_mut((band_rows * width) as usize);
        for (y, band) in (0..).step_by(band_rows as usize).zip(bands) {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
            gpu.submit(|encoder| {
                encoder.copy_texture_to_buffer(
                    wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y, z: 0 },
                        ..texture.as_image_copy()
                    },
                    wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
                    wgpu::Extent3d { width, height: band.len() as u32 / width, depth_or_array_layers: 1 },
                );
            })?;
            with_mapped(gpu, &staging, |bytes| {
                for (row, padded) in band.chunks_mut(width as usize).zip(bytes.chunks(row_bytes as usize)) {
                    bytemuck::cast_slice_mut(row).copy_from_slice(&padded[..width as usize * 4]);
                }
            })?;
        }
        self.buffer = Some(staging);
        Ok(())
    }
}

fn with_mapped(gpu: &Gpu, buffer: &wgpu::Buffer, read: impl FnOnce(&[u8])) -> Result<()> {
    let (sender, mapped) = std::sync::mpsc::channel();
    gpu.checked(|| buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result)))?;
    gpu.wait()?;
    // Another thread's poll may be the one that runs the callback.
    mapped.recv().ok().and_then(Result::ok).ok_or_else(lost)?;
    read(&buffer.get_mapped_range(..).map_err(|_| lost())?);
    gpu.checked(|| buffer.unmap())
}
