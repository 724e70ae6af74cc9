//! Tracing 2048×2048 pictures, from smooth to hopeless.

use bench_harness::{Bench, Outcome, Random};
use glam::Vec2;
use marionet_core::{Color, Image};
use marionet_outline::{TraceOptions, trace};

const SIDE: u32 = 2048;

fn picture(mut is_visible: impl FnMut(Vec2) -> bool) -> Image {
    let centre = Vec2::splat(SIDE as f32 / 2.0);
    let color = |visible| if visible { Color::WHITE } else { Color::TRANSPARENT };
    Image::from_fn(SIDE, SIDE, |x, y| color(is_visible(Vec2::new(x as f32, y as f32) - centre)))
}

pub fn run(bench: &Bench) -> Outcome {
    let mut random = Random::new(1);
    let petals = |angle: f32| 700.0 + 250.0 * (7.0 * angle).sin() + 40.0 * (53.0 * angle).sin();
    let waves = |at: Vec2| (at.x / 41.0).sin() + (at.y / 37.0).sin() + ((at.x + at.y) / 83.0).sin();
    let pictures = [
        ("flower with a hole", picture(|at| (150.0..petals(at.to_angle())).contains(&at.length()))),
        ("islands", picture(|at| waves(at) > 0.9)),
        ("5% noise", picture(|_| random.unit() < 0.05)),
        ("50% noise", picture(|_| random.unit() < 0.5)),
    ];
    for (name, image) in &pictures {
        for (goal, options) in
            [("epsilon 2", TraceOptions::default()), ("200 vertices", TraceOptions::with_max_vertices(200))]
        {
            let outline = trace(image, &options)?;
            let case = bench.case("trace", &format!("{name}, {goal}"));
            case.figure(case.time(|| trace(image, &options)), "ms");
            case.note(&format!(
                "{} vertices, {:.1}% saved",
                outline.vertices().len(),
                100.0 * outline.saved()
            ));
        }
    }
    Ok(())
}
