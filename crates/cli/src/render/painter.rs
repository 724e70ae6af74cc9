//! The painter that `--backend` and `--show overdraw` ask for.

#[cfg(feature = "gpu")]
use std::sync::{Mutex, PoisonError};

use marionet::export::Export;
use marionet::{Canvas, Color, CpuPainter, Limits, Result};

use super::options::{Backend, PictureArgs, Show};

pub(super) enum Painter {
    Cpu,
    Overdraw,
    #[cfg(feature = "gpu")]
    Gpu(Box<Mutex<marionet::gpu::GpuPainter>>),
}

impl Painter {
    /// Fails before any work if there is no GPU to paint on.
    pub(super) fn new(args: &PictureArgs, limits: &Limits) -> Result<Self> {
        match args.backend {
            _ if args.show.contains(&Show::Overdraw) => Ok(Self::Overdraw),
            Backend::Cpu => Ok(Self::Cpu),
            Backend::Gpu => Self::gpu(limits).map_err(|error| {
                error.with_help("leave out `--backend gpu`: the CPU paints the same picture")
            }),
        }
    }

    #[cfg(feature = "gpu")]
    fn gpu(limits: &Limits) -> Result<Self> {
        Ok(Self::Gpu(Box::new(Mutex::new(marionet::gpu::GpuPainter::new()?.with_limits(limits.clone())))))
    }

    #[cfg(not(feature = "gpu"))]
    fn gpu(_: &Limits) -> Result<Self> {
        Err(marionet::Error::new(
            marionet::ErrorKind::Device,
            "this program was built without the GPU painter",
        ))
    }

    pub(super) fn attach<'a>(&'a self, export: Export<'a>, limits: &Limits) -> Export<'a> {
        match self {
            Self::Cpu => export,
            Self::Overdraw => {
                let mut painter = CpuPainter::new().with_limits(limits.clone());
                export.with_painter(move |list| {
                    Ok(Canvas::from_painted(painter.overdraw(list)?.heat_map(), Color::BLACK))
                })
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => {
                export.with_painter(|list| gpu.lock().unwrap_or_else(PoisonError::into_inner).paint(list))
            }
        }
    }
}
