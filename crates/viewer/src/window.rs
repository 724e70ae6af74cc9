//! Opening the window.

use std::sync::Arc;

use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use eframe::{NativeOptions, egui};
use marionet::gpu::{GpuPainter, wgpu};
use marionet::{Error, ErrorKind, Result};
use winit::error::EventLoopError;

use crate::ui::App;
use crate::{Options, display_loss};

const INSTEAD: &str = "`marionet render INPUT -o preview.gif` needs neither a display nor a GPU";

/// Opens the viewer and returns when it is closed. It must be called on the main thread.
///
/// Faults in files are shown in the window; the error here is that there can be no window, or that it has lost
/// its display.
pub fn run(options: Options) -> Result<()> {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_vendor = "apple")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].iter().any(is_set) {
        return Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("marionet")
        .with_inner_size([1280.0, 780.0])
        .with_min_inner_size([980.0, 540.0])
        .with_drag_and_drop(true);
    let mut native = NativeOptions { viewport, dithering: false, ..NativeOptions::default() };
    native.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(WgpuSetupCreateNew {
        device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_features: adapter.features() & GpuPainter::WANTED_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        }),
        ..WgpuSetupCreateNew::without_display_handle()
    });
    let create = Box::new(|context: &eframe::CreationContext<'_>| {
        Ok(Box::new(App::in_window(context, &options)?) as _)
    });
    display_loss::catch(|| eframe::run_native("Marionet", native, create).map_err(explain))
}

fn explain(fault: eframe::Error) -> Error {
    let cause = fault.to_string();
    match fault {
        eframe::Error::WinitEventLoop(EventLoopError::ExitFailure(_)) => display_loss::lost(&cause),
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
            // The toolkit puts its own source file and line in front of the cause.
            no_display(cause.rsplit(": ").next().unwrap_or_default())
        }
        _ => Error::new(
            ErrorKind::Device,
            format!("no GPU adapter can draw the window ({})", cause.trim_end_matches(": {}")),
        )
        .with_help("install a Vulkan driver (Debian's mesa-vulkan-drivers needs no GPU)")
        .with_help(INSTEAD),
    }
}

fn no_display(cause: &str) -> Error {
    Error::new(ErrorKind::Device, format!("there is no display to open a window on ({cause})"))
        .with_help(INSTEAD)
}
