//! `gpu-sprites` and `gpu-characters`: very large frames on whatever adapter there is. There is no peer.

use std::process::ExitCode;

use bench_harness::{Bench, Outcome, Random};
use marionet::gpu::{GpuPainter, Layer, Target, wgpu};
use marionet::prelude::*;

const SPRITES: &str = "gpu-sprites";
const CHARACTERS: &str = "gpu-characters";
const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;
/// A second of them, over which uploads are counted.
const FRAMES: usize = 60;

fn main() -> ExitCode {
    bench_harness::main(run)
}

fn run(bench: &Bench) -> Outcome {
    if !bench.wants(SPRITES) && !bench.wants(CHARACTERS) {
        return Ok(());
    }
    let mut painter = match GpuPainter::new() {
        Ok(painter) => painter,
        Err(error) => {
            bench.case("gpu", "adapter").note(&format!("skipped: {}", error.message()));
            return Ok(());
        }
    };
    let is_software = painter.device().adapter_info().device_type == wgpu::DeviceType::Cpu;
    let warning = if is_software { ": software, so these are not GPU figures" } else { "" };
    bench.case("gpu", "adapter").note(&format!("{}{warning}", painter.adapter_name()));
    if bench.wants(SPRITES) {
        measure(bench, &mut painter, SPRITES, "1,000,000 sprites", sprites(1_000_000)?)?;
    }
    if bench.wants(CHARACTERS) {
        measure(bench, &mut painter, CHARACTERS, "5,000 characters", characters(5000)?)?;
    }
    Ok(())
}

/// Turned, blended sprites about 8 pixels across.
fn sprites(count: usize) -> Outcome<Scene> {
    let assets = marionet::demo::assets();
    let badges =
        [assets.picture("props.plist#badge-star.png")?, assets.picture("props.plist#badge-heart.png")?];
    let (mut scene, mut random) = (Scene::new(), Random::new(1));
    for badge in badges.iter().cycle().take(count) {
        let scale = 8.0 / badge.size().x;
        let (x, y) = (random.range(0.0, WIDTH as f32), random.range(0.0, HEIGHT as f32));
        scene.add(badge.clone()).position(x, y).scale(scale, scale).rotation(random.range(0.0, 360.0));
    }
    Ok(scene)
}

/// Walking puppets about 50 pixels tall, each with a hat and a tool from a second texture.
fn characters(count: usize) -> Outcome<Scene> {
    let assets = marionet::demo::assets();
    let props = assets.atlas_frames("props.plist")?;
    let named = |start| props.iter().filter(move |frame| frame.name().starts_with(start)).cycle();
    let (mut scene, mut random) = (Scene::new(), Random::new(2));
    for (hat, tool) in named("hat-").zip(named("tool-")).take(count) {
        let mut puppet = Skeleton::new(assets.rig("puppet.json")?);
        puppet.swap("hat", hat)?;
        puppet.swap("weapon", tool)?;
        puppet.play("walk")?.looping().time(random.unit().into());
        let (x, y) = (random.range(0.0, WIDTH as f32), random.range(0.0, HEIGHT as f32 - 50.0));
        scene.add(puppet).position(x, y).scale(0.15, 0.15);
    }
    Ok(scene)
}

/// Times building a frame's list with every node moved, then uploading and painting it to the end.
fn measure(bench: &Bench, painter: &mut GpuPainter, workload: &str, name: &str, mut scene: Scene) -> Outcome {
    let view = View::new(WIDTH, HEIGHT).with_background(Color::BLACK);
    let nodes: Vec<_> = scene.nodes().map(|node| node.id()).collect();
    let mut step = 1.0;
    let building = bench.case(workload, &format!("{name}: building the list")).threaded();
    let mut build = |scene: &mut Scene| -> marionet::Result<usize> {
        step = -step;
        nodes
            .iter()
            .try_for_each(|&node| scene.node_mut(node).map(|mut node| _ = node.move_by(step, 0.0)))?;
        scene.advance(1.0 / 60.0);
        Ok(scene.draw(&view).vertices().len())
    };
    building.figure(building.time(|| build(&mut scene)), "ms");

    // Two frames take turns, since the same one again would upload nothing.
    let earlier = scene.draw(&view).clone();
    build(&mut scene)?;
    let mut lists = [&earlier, scene.last_drawn()];
    let pixels = painter.paint(&earlier)?.into_image();
    if pixels.pixels().iter().filter(|&&pixel| pixel != Color::BLACK).count() < pixels.pixels().len() / 2 {
        return Err("the scene left most of the canvas empty".into());
    }
    let target = screen(painter.device());
    let mut outcome = Ok(());
    let painting = bench.case(workload, &format!("{name}: uploading and painting")).threaded();
    let milliseconds = painting.time(|| {
        lists.reverse();
        outcome = painter.paint_to_target(lists[0], &target).and_then(|()| painter.wait());
    });
    outcome?;
    painting.figure(milliseconds, "ms");
    bench.case(workload, name).figure(painter.stats().draw_calls as f64, "draw calls");

    let (mut layer, mut sent) = (Layer::new(), Vec::new());
    for _ in 0..=FRAMES {
        build(&mut scene)?;
        painter.prepare(scene.last_drawn(), Target::of(&target), &mut layer)?;
        painter.queue().submit([]);
        painter.wait()?;
        sent.push(painter.stats().sent_bytes as f64);
    }
    let uploaded =
        |when: &str, bytes| bench.case(workload, &format!("{name}: {when}")).figure(bytes, "bytes uploaded");
    uploaded("the first frame", sent[0]);
    uploaded("each later frame, mean", sent[1..].iter().sum::<f64>() / FRAMES as f64);
    uploaded("each later frame, most", sent[1..].iter().copied().fold(0.0, f64::max));
    Ok(())
}

fn screen(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Bgra8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}
