//! Whether two threads take half the time, and ten times the work ten times as long.

use std::hint::black_box;

use bench_harness::{Bench, Outcome};
use bench_paint::{SPRITES, Sprites, crowd, require_alike, view};
use marionet_core::{Canvas, DrawList};
use marionet_cpu::CpuPainter;

const WORKLOAD: &str = "paint-scaling";

pub(crate) fn run(bench: &Bench) -> Outcome {
    let sprites = Sprites::translucent(SPRITES).to_list();
    let most = plain_arithmetic(bench);
    two_threads(bench, "sprites, two threads", &sprites, most)?;
    let (name, crowd) = crowd(bench)?;
    two_threads(bench, &format!("{name} crowd, two threads"), &crowd, most)?;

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

/// What a second thread gains on this machine, for work that shares nothing and never leaves the first-level cache.
fn plain_arithmetic(bench: &Bench) -> f64 {
    // The sums do not wait for each other, so they keep a core as busy as painting does.
    let half = || {
        let mut sums = [1u16; 1024];
        for round in 0..60_000 {
            black_box(&mut sums)
                .iter_mut()
                .for_each(|sum| *sum = sum.wrapping_mul(*sum | 3).wrapping_add(round));
        }
    };
    let on_two = || {
        std::thread::scope(|scope| {
            scope.spawn(half);
            half();
        });
    };
    let case = bench.case(WORKLOAD, "plain arithmetic, two threads").threaded();
    case.compare("one thread", on_two, || (half(), half())).ratio()
}

fn two_threads(bench: &Bench, name: &str, list: &DrawList, most: f64) -> Outcome {
    let case = bench.case(WORKLOAD, name).threaded();
    let [two, one] = [2, 1].map(|threads| CpuPainter::new().with_threads(threads).paint(list));
    require_alike(&case, two?.premultiplied().as_bytes(), one?.premultiplied().as_bytes(), 0, 0.0)?;
    let gain = case.compare("one thread", painting(list, 2), painting(list, 1)).ratio();
    case.figure(100.0 * gain / most, "% of what plain arithmetic gains");
    Ok(())
}

fn painting(list: &DrawList, threads: usize) -> impl FnMut() {
    let (mut painter, mut canvas) = (CpuPainter::new().with_threads(threads), Canvas::default());
    move || painter.paint_into(list, &mut canvas).expect("the workload is within the limits")
}
