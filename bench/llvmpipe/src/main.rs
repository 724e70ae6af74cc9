//! The CPU painter beside the GPU painter on llvmpipe, which is how servers without a GPU usually paint.
//!
//! Both sides get the same draw list and all cores. llvmpipe's time leaves out reading its pixels back.

use std::process::ExitCode;

use bench_harness::{Bench, Outcome};
use bench_paint::{SPRITES, Sprites, crowd, require_alike};
use marionet_core::DrawList;
use marionet_cpu::CpuPainter;
use marionet_gpu::{GpuPainter, wgpu};

const PEER: &str = "llvmpipe";

fn main() -> ExitCode {
    bench_harness::main(|bench| {
        let Some(mut llvmpipe) = open_llvmpipe()? else {
            eprintln!("skipped: there is no llvmpipe here (Debian's mesa-vulkan-drivers has it)");
            return Ok(());
        };
        if bench.wants("paint-sprites") {
            for sprites in [Sprites::from_atlas(bench, SPRITES)?, Sprites::translucent(SPRITES)] {
                compare(bench, ["paint-sprites", sprites.name], &sprites.to_list(), &mut llvmpipe)?;
            }
        }
        if bench.wants("paint-skeletons") {
            let (name, list) = crowd(bench)?;
            compare(bench, ["paint-skeletons", name], &list, &mut llvmpipe)?;
        }
        Ok(())
    })
}

fn open_llvmpipe() -> Outcome<Option<GpuPainter>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
    let Some(adapter) = adapters.iter().find(|adapter| adapter.get_info().name.contains(PEER)) else {
        return Ok(None);
    };
    let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
    Ok(Some(GpuPainter::with_device(&device, &queue)?))
}

fn compare(
    bench: &Bench,
    [workload, name]: [&str; 2],
    list: &DrawList,
    llvmpipe: &mut GpuPainter,
) -> Outcome {
    let case = bench.case(workload, name).threaded();
    let mut painter = CpuPainter::new();
    let mut canvas = painter.paint(list)?;
    let theirs = llvmpipe.paint(list)?;
    require_alike(&case, canvas.premultiplied().as_bytes(), theirs.premultiplied().as_bytes(), 4, 0.003)?;

    let target = llvmpipe.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: canvas.width(), height: canvas.height(), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let theirs =
        || llvmpipe.paint_to_target(list, &target).and_then(|()| llvmpipe.wait()).expect("it painted before");
    case.compare(PEER, || painter.paint_into(list, &mut canvas).expect("it painted before"), theirs);
    Ok(())
}
