//! `avatars`: what a server does for each request. It dresses a new instance of a loaded rig, poses it, paints
//! it at 512×512 on a transparent canvas and encodes a PNG.
//!
//! The peer is `spine-canvaskit`, which needs Node.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use bench_harness::{Bench, NodePeer, Outcome, peak_memory_bytes, require_alike};
use marionet::prelude::*;
use marionet::{Rig, StillFormat};

const WORKLOAD: &str = "avatars";
const SIDE: u32 = 512;
const SKINS: [&str; 3] = ["default", "wizard", "sailor"];
const HATS: [&str; 6] = ["wizard", "crown", "pirate", "top", "straw", "viking"];
const TOOLS: [&str; 6] = ["wand", "sword", "lantern", "flower", "lollipop", "axe"];
const OUTFITS: usize = SKINS.len() * HATS.len();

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
    beside_peer(bench, &server)
}

/// One thread each, for all outfits. Both sides have loaded the rig and the pictures.
fn beside_peer(bench: &Bench, server: &Server) -> Outcome {
    let case = bench.case(WORKLOAD, &format!("{OUTFITS} PNGs of 512×512")).threaded();
    let mut peer =
        NodePeer::start(Path::new(env!("CARGO_MANIFEST_DIR")), "@esotericsoftware/spine-canvaskit")?;
    let looks: Vec<_> = (0..OUTFITS).map(|index| Look::new(index).to_string()).collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for (outfit, look) in server.outfits.iter().zip(&looks) {
        let digits = peer.ask(&format!("file\t{look}"))?;
        let file = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16));
        theirs.extend(server.pixels_of(&file.collect::<Result<Vec<_>, _>>()?)?);
        ours.extend(server.pixels_of(&server.serve(outfit, StillFormat::Png, &mut CpuPainter::new())?)?);
    }
    // The peer filters textures in its own way, which shows along sharp lines.
    require_alike(&case, &ours, &theirs, 32, 0.02)?;
    let request = format!("size\t{}", looks.join("\t"));
    case.figure(peer.ask(&request)?.parse::<f64>()? / OUTFITS as f64 / 1024.0, "KiB each from the peer");
    let serve = || server.serve_all(StillFormat::Png).expect("it served them before");
    case.compare("spine-canvaskit", serve, || peer.ask(&request).expect("it served them before"));
    Ok(())
}

/// What one avatar wears.
struct Look {
    skin: &'static str,
    hat: String,
    tool: String,
    cape: Color,
}

impl Look {
    fn new(index: usize) -> Self {
        Self {
            skin: SKINS[index % SKINS.len()],
            hat: format!("hat-{}.png", HATS[index / SKINS.len()]),
            tool: format!("tool-{}.png", TOOLS[index % TOOLS.len()]),
            cape: Color::rgb(255, 14 * index as u8, 128),
        }
    }

    fn into_outfit(self) -> Outfit {
        let item = Item::new("look").skin(self.skin).swap("hat", self.hat).swap("weapon", self.tool);
        Outfit::new().with(item.overlay("badge", "badge-star.png").dye("cape", self.cape))
    }
}

/// As the peer's script reads it.
impl std::fmt::Display for Look {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { skin, hat, tool, cape: Color { r, g, b, .. } } = self;
        write!(f, "{skin} {hat} {tool} {r} {g} {b}")
    }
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
        let outfits = (0..OUTFITS).map(|index| Look::new(index).into_outfit()).collect();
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

    /// Premultiplied.
    fn pixels_of(&self, file: &[u8]) -> Outcome<Vec<u8>> {
        Ok(self.assets.decode_picture("avatar.png", file)?.texture().data().levels()[0].as_bytes().to_vec())
    }

    /// Every outfit must give a picture of its own, with a figure in it.
    fn check(&self) -> Outcome {
        let mut seen = Vec::new();
        for outfit in &self.outfits {
            let file = self.serve(outfit, StillFormat::Png, &mut CpuPainter::new())?;
            let covered = self.pixels_of(&file)?.chunks(4).filter(|pixel| pixel[3] > 0).count();
            if covered < (SIDE * SIDE / 8) as usize || seen.contains(&file) {
                return Err("an avatar is blank, or the same as another".into());
            }
            seen.push(file);
        }
        Ok(())
    }
}
