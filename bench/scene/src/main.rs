//! `move-sprites`: moving every sprite of a large scene and drawing it again, beside a plain copy of the
//! draw list's bytes, which is the least that any way of building the list could cost.

use std::process::ExitCode;

use bench_harness::{Bench, Outcome, Random};
use glam::Vec2;
use marionet_core::{DrawList, Frame, Image, Region, Texture, View};
use marionet_scene::{NodeId, Scene};

const WORKLOAD: &str = "move-sprites";
const SPRITES: usize = 100_000;
const CANVAS: Vec2 = Vec2::new(1920.0, 1080.0);

fn main() -> ExitCode {
    bench_harness::main(run)
}

fn run(bench: &Bench) -> Outcome {
    if !bench.wants(WORKLOAD) {
        return Ok(());
    }
    compare_with_copy(bench, "100,000 sprites", Swarm::new(SPRITES, 0.0))?;
    compare_with_copy(bench, "100,000 sprites, some crossing the edge", Swarm::new(SPRITES, 40.0))?;

    let mut swarm = Swarm::new(SPRITES, 0.0);
    let one_moves = bench.case(WORKLOAD, "1 of 100,000 sprites");
    one_moves.figure(one_moves.time(|| swarm.step(1).vertices().len()) * 1000.0, "µs");

    let growth = bench.case(WORKLOAD, "1,000,000 sprites");
    let tenth = growth.time(|| swarm.step(SPRITES).vertices().len());
    let mut swarm = Swarm::new(10 * SPRITES, 0.0);
    growth.figure(growth.time(|| swarm.step(10 * SPRITES).vertices().len()) / tenth, "× the time of 100,000");
    Ok(())
}

fn compare_with_copy(bench: &Bench, case: &str, mut swarm: Swarm) -> Outcome {
    // A clone that has never been drawn builds its list from nothing.
    let mut fresh = swarm.clone();
    swarm.step(SPRITES);
    fresh.advance(SPRITES);
    let list = swarm.step(SPRITES).clone();
    if list != *fresh.step(SPRITES) || list.vertices().len() < 3 * SPRITES {
        return Err("the kept list differs from one built from nothing, or lacks sprites".into());
    }
    let (mut vertices, mut indices) = (list.vertices().to_vec(), list.indices().to_vec());
    let copy = || {
        vertices.copy_from_slice(list.vertices());
        indices.copy_from_slice(list.indices());
        std::hint::black_box((&vertices, &indices));
    };
    bench.case(WORKLOAD, case).compare("copy", || swarm.step(SPRITES).vertices().len(), copy);
    Ok(())
}

/// Turned sprites that drift in straight lines and wrap round.
#[derive(Clone)]
struct Swarm {
    scene: Scene,
    /// Each is a node, its position and its velocity.
    sprites: Vec<(NodeId, Vec2, Vec2)>,
    /// How far beyond the canvas they wrap. Beyond half their size, some are culled in each frame.
    margin: f32,
}

impl Swarm {
    fn new(count: usize, margin: f32) -> Self {
        let page = Texture::from_image("page", Image::new(128, 128));
        let frame = |cell: usize| Region::new((cell % 4 * 32) as f32, (cell / 4 * 32) as f32, 32.0, 32.0);
        let frames: Vec<Frame> = (0..16).map(|cell| Frame::new("dot", page.clone(), frame(cell))).collect();
        let (mut scene, mut random) = (Scene::new(), Random::new(1));
        let sprites = (0..count).map(|index| {
            let node = scene.add(frames[index % 16].clone()).rotation(random.range(0.0, 360.0)).id();
            let position = Vec2::new(random.unit(), random.unit()) * CANVAS;
            (node, position, Vec2::new(random.range(0.5, 3.0), random.range(0.5, 3.0)))
        });
        Self { sprites: sprites.collect(), scene, margin }
    }

    fn advance(&mut self, moving: usize) {
        let (low, high) = (Vec2::splat(-self.margin), CANVAS + self.margin);
        for (node, position, velocity) in &mut self.sprites[..moving] {
            *position += *velocity;
            *position = Vec2::select(position.cmpgt(high), low, *position);
            self.scene.node_mut(*node).expect("no node is removed").position(position.x, position.y);
        }
    }

    fn step(&mut self, moving: usize) -> &DrawList {
        self.advance(moving);
        self.scene.draw(&View::new(CANVAS.x as u32, CANVAS.y as u32))
    }
}
