//! The device, and turning wgpu's panics and silent failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::UVec2;
use marionet_core::{Error, ErrorKind, Result};

pub(crate) const COMPRESSIONS: wgpu::Features = wgpu::Features::TEXTURE_COMPRESSION_BC
    .union(wgpu::Features::TEXTURE_COMPRESSION_ETC2)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC);

#[derive(Debug)]
pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    probe: wgpu::Buffer,
}

/// Opens the best adapter that needs no window. `WGPU_BACKEND` and `WGPU_POWER_PREF` steer the choice.
pub(crate) fn open() -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| {
        Error::new(ErrorKind::Device, "no GPU adapter was found").with_help(
            "install a Vulkan driver (Debian's mesa-vulkan-drivers needs no GPU), or use the CPU painter",
        )
    })?;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("marionet"),
        required_features: adapter.features() & COMPRESSIONS,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
        Error::new(ErrorKind::Device, format!("{} could not be opened: {cause}", adapter.get_info().name))
            .with_help("paint on the CPU instead")
    })
}

impl Gpu {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let probe =
            buffer(device, "marionet probe", wgpu::COPY_BUFFER_ALIGNMENT, wgpu::BufferUsages::empty());
        Self { device: device.clone(), queue: queue.clone(), limits: device.limits(), probe }
    }

    /// Runs `work` and returns whatever wgpu objects to, which it would otherwise panic over.
    pub(crate) fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Internal, OutOfMemory, Validation].map(|filter| self.device.push_error_scope(filter));
        let value = work();
        let mut fault = None;
        for scope in scopes.into_iter().rev() {
            // Running out of memory causes validation errors in turn, so it is the one to report.
            fault = pollster::block_on(scope.pop()).or(fault);
        }
        let Some(fault) = fault else { return Ok(value) };
        self.check_alive()?;
        Err(match fault {
            wgpu::Error::OutOfMemory { .. } => Error::new(ErrorKind::Device, "the GPU is out of memory"),
            wgpu::Error::Internal { description, .. } => {
                Error::new(ErrorKind::Device, one_line(&description))
            }
            wgpu::Error::Validation { description, .. } => Error::invalid_argument(one_line(&description)),
        })
    }

    /// A lost device ignores calls without a word, and its one callback belongs to the host. But it
    /// hands out no staging memory.
    pub(crate) fn check_alive(&self) -> Result<()> {
        use wgpu::ErrorFilter::{OutOfMemory, Validation};
        let _outer = self.device.push_error_scope(OutOfMemory);
        let _inner = self.device.push_error_scope(Validation);
        let size = wgpu::BufferSize::new(self.probe.size());
        let mut staging =
            size.and_then(|size| self.queue.write_buffer_with(&self.probe, 0, size)).ok_or_else(lost)?;
        staging.copy_from_slice(&[0; wgpu::COPY_BUFFER_ALIGNMENT as usize]);
        Ok(())
    }

    pub(crate) fn wait(&self) -> Result<()> {
        // wgpu panics if the driver loses the device during the wait.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        if matches!(waited, Ok(Ok(_))) { Ok(()) } else { Err(lost()) }
    }

    pub(crate) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.checked(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            self.queue.submit([encoder.finish()]);
        })
    }

    /// `what` is "texture" or "canvas".
    pub(crate) fn check_size(&self, what: &str, size: UVec2) -> Result<()> {
        let most = self.limits.max_texture_dimension_2d;
        if size.max_element() > most {
            let cause =
                format!("a {what} of {}×{} is over this GPU's limit of {most} a side", size.x, size.y);
            return Err(Error::new(ErrorKind::LimitExceeded, cause)
                .with_help("make it smaller, or paint on the CPU instead"));
        }
        Ok(())
    }

    /// A texture that lists can be painted into, and that can then be sampled or read back.
    pub(crate) fn canvas(&self, size: UVec2) -> Result<wgpu::Texture> {
        use wgpu::TextureUsages as Usages;
        self.check_size("canvas", size)?;
        let usage = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC;
        self.checked(|| self.device.create_texture(&describe_texture("marionet canvas", size, usage)))
    }
}

pub(crate) fn lost() -> Error {
    Error::new(ErrorKind::Device, "the GPU device has been lost")
        .with_help("make a new device and a new painter; textures are uploaded again as they are drawn")
}

/// One level of 8-bit RGBA, with no gamma conversion.
pub(crate) fn describe_texture(
    label: &str,
    size: UVec2,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage,
        view_formats: &[],
    }
}

pub(crate) fn size_of_texture(texture: &wgpu::Texture) -> UVec2 {
    UVec2::new(texture.width(), texture.height())
}

/// Whether shaders see the format's values as linear light, and not as the bytes of a picture.
pub(crate) fn is_linear_light(format: wgpu::TextureFormat) -> bool {
    use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.is_srgb() || matches!(format, Rg11b10Ufloat | Rgba16Float | Rgba32Float)
}

/// A buffer that can be written to, besides `usage`.
pub(crate) fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn one_line(description: &str) -> String {
    let causes = description.split_once("Caused by:").map_or(description, |(_, causes)| causes);
    let lines: Vec<_> = causes.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    format!("the GPU refused: {}", lines.join(": "))
}
