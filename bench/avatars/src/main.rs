//! `avatars`: what a server does for each request. It dresses a new instance of a loaded rig, poses it, paints
//! it at 512×512 on a transparent canvas and encodes a PNG.

use std::process::ExitCode;
use std::sync::Arc;

use bench_harness::{Bench, Outcome, peak_memory_bytes};
use marionet::prelude::*;
use marionet::{Rig, StillFormat};

const WORKLOAD: &str = "avatars";
const SIDE: u32 = 512;
const SKINS: [&str; 3] = ["default", "wizard", "sailor"];
const HATS: [&str; 6] = ["wizard", "crown", "pirate", "top", "straw", "viking"];
const TOOLS: [&str; 6] = ["wand", "sword", "lantern", "flower", "lollipop", "axe"];

fn main() -> ExitCode {
    bench_harness::main(run)
}

fn run(bench: &Bench) -> Outcome {
    if !bench.wants(WORKLOAD) {
        return Ok(());
    }
    let server = Server::new()?;
    server.check()?;
    let cores = std::thread::available_parallelism()?.get();
    let requests = server.outfits.len() as f64;
    for (name, format) in [("PNG", StillFormat::Png), ("WebP", StillFormat::WebP)] {
        let case = bench.case(WORKLOAD, &format!("512×512 {name}, one thread"));
        case.figure(requests * 1000.0 / case.time(|| server.serve_all(format)), "a second");
        case.figure(server.serve_all(format)? as f64 / requests / 1024.0, "KiB each");
    }
    let case = bench.case(WORKLOAD, &format!("512×512 PNG, {cores} threads")).threaded();
    let on_all_cores = || {
        std::thread::scope(|scope| {
            (0..cores).for_each(|_| drop(scope.spawn(|| server.serve_all(StillFormat::Png))))
        });
    };
    case.figure(cores as f64 * requests * 1000.0 / case.time(on_all_cores), "a second");
    if let Some(bytes) = peak_memory_bytes() {
        case.figure(bytes as f64 / f64::from(1 << 20), "MiB peak memory");
    }
    Ok(())
}

struct Server {
    assets: Assets,
    rig: Arc<Rig>,
    outfits: Vec<Outfit>,
}

impl Server {
    fn new() -> Outcome<Self> {
        let mut assets = marionet::demo::assets();
        assets.load_atlas("props.plist")?;
        let outfit = |index: usize| {
            let item = Item::new("look")
                .skin(SKINS[index % SKINS.len()])
                .swap("hat", format!("hat-{}.png", HATS[index / 3]))
                .swap("weapon", format!("tool-{}.png", TOOLS[index % TOOLS.len()]))
                .overlay("badge", "badge-star.png")
                .dye("cape", Color::rgb(255, 14 * index as u8, 128));
            Outfit::new().with(item)
        };
        let outfits = (0..SKINS.len() * HATS.len()).map(outfit).collect();
        Ok(Self { rig: assets.rig("puppet.json")?, assets, outfits })
    }

    fn serve(
        &self,
        outfit: &Outfit,
        format: StillFormat,
        painter: &mut CpuPainter,
    ) -> marionet::Result<Vec<u8>> {
        let mut skeleton = Skeleton::new(Arc::clone(&self.rig));
        skeleton.wear(outfit, &self.assets)?;
        skeleton.play("wave")?;
        skeleton.advance(0.5);
        let view = View::new(SIDE, SIDE).fitting(skeleton.bounds().unwrap_or_default());
        let mut scene = Scene::new();
        scene.add(skeleton);
        painter.paint(scene.draw(&view))?.encode(format)
    }

    /// The bytes of all the files.
    fn serve_all(&self, format: StillFormat) -> marionet::Result<usize> {
        let mut painter = CpuPainter::new().with_threads(1);
        self.outfits.iter().map(|outfit| Ok(self.serve(outfit, format, &mut painter)?.len())).sum()
    }

    /// Every outfit must give a picture of its own, with a figure in it.
    fn check(&self) -> Outcome {
        let mut seen = Vec::new();
        for outfit in &self.outfits {
            let file = self.serve(outfit, StillFormat::Png, &mut CpuPainter::new())?;
            let texture = self.assets.decode_picture("avatar.png", &file)?.texture().data();
            let covered = texture.levels()[0].pixels().iter().filter(|pixel| pixel.a > 0).count();
            if covered < (SIDE * SIDE / 8) as usize || seen.contains(&file) {
                return Err("an avatar is blank, or the same as another".into());
            }
            seen.push(file);
        }
        Ok(())
    }
}
