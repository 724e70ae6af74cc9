//! Whether two threads take half the time, and ten times the work ten times as long.

use bench_harness::{Bench, Outcome};
use bench_paint::{SPRITES, Sprites, crowd, require_alike, view};
use marionet_core::{Canvas, DrawList};
use marionet_cpu::CpuPainter;

const WORKLOAD: &str = "paint-scaling";

pub(crate) fn run(bench: &Bench) -> Outcome {
    let sprites = Sprites::translucent(SPRITES).to_list();
    two_threads(bench, "sprites, two threads", &sprites)?;
    let (name, crowd) = crowd(bench)?;
    two_threads(bench, &format!("{name} crowd, two threads"), &crowd)?;

    let more_sprites = Sprites::translucent(SPRITES * 10).to_list();
    let mut more_pixels = sprites.clone();
    more_pixels.set_view(view().with_pixel_ratio(10f32.sqrt()));
    for (name, list) in [("ten times the sprites", more_sprites), ("ten times the pixels", more_pixels)] {
        let case = bench.case(WORKLOAD, name);
        let [small, large] = [&sprites, &list].map(|list| case.time(painting(list, 1)));
        case.figure(large / small, "times the time");
    }
    Ok(())
}

fn two_threads(bench: &Bench, name: &str, list: &DrawList) -> Outcome {
    let case = bench.case(WORKLOAD, name).threaded();
    let [two, one] = [2, 1].map(|threads| CpuPainter::new().with_threads(threads).paint(list));
    require_alike(&case, two?.premultiplied().as_bytes(), one?.premultiplied().as_bytes(), 0, 0.0)?;
    case.compare("one thread", painting(list, 2), painting(list, 1));
    Ok(())
}

fn painting(list: &DrawList, threads: usize) -> impl FnMut() {
    let (mut painter, mut canvas) = (CpuPainter::new().with_threads(threads), Canvas::default());
    move || painter.paint_into(list, &mut canvas).expect("the workload is within the limits")
}
