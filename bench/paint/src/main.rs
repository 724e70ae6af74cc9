//! The CPU painter beside `vello_cpu`, and beside itself with more threads, sprites and pixels.

mod scaling;
mod vello;

use std::process::ExitCode;

use bench_harness::{Bench, Outcome};
use bench_paint::{SPRITES, Sprites, require_alike};
use marionet_core::Canvas;
use marionet_cpu::CpuPainter;
use vello::Vello;

fn main() -> ExitCode {
    bench_harness::main(|bench| {
        if bench.wants("paint-sprites") {
            beside_vello(bench, &Sprites::from_atlas(bench, SPRITES)?)?;
            beside_vello(bench, &Sprites::translucent(SPRITES))?;
        }
        if bench.wants("paint-scaling") {
            scaling::run(bench)?;
        }
        Ok(())
    })
}

/// One thread each. Both sides start from the sprites' places and keep their memory between frames.
fn beside_vello(bench: &Bench, sprites: &Sprites) -> Outcome {
    let case = bench.case("paint-sprites", sprites.name);
    let (mut painter, mut canvas) = (CpuPainter::new().with_threads(1), Canvas::default());
    let (mut list, mut vello) = (sprites.to_list(), Vello::new(sprites));
    painter.paint_into(&list, &mut canvas)?;
    // Vello does more: it smooths edges. Its docs say that turning that off saves no time, and it is
    // turned off only to compare pixels.
    require_alike(&case, canvas.premultiplied().as_bytes(), vello.paint_with_hard_edges(), 8, 0.01)?;
    let ours = || {
        sprites.emit(&mut list);
        painter.paint_into(&list, &mut canvas)
    };
    case.compare("vello_cpu", ours, || vello.paint());
    Ok(())
}
