//! Two fragment shaders of your own: one greys a character out, and one draws an outline round it.
//!
//! `cargo run -p marionet --features gpu --example material` writes `material.png`.

use marionet::gpu::GpuPainter;
use marionet::prelude::*;

const GREY: u32 = 1;
const OUTLINE: u32 = 2;

const GREY_SHADER: &str = "
fn material(fragment: Fragment) -> vec4f {
    let color = shade(fragment);
    return vec4f(vec3f(dot(color.rgb, vec3f(0.299, 0.587, 0.114))), color.a);
}";

/// `values[0]` is the outline's colour, and `values[1].x` its width in texels.
const OUTLINE_SHADER: &str = "
fn material(fragment: Fragment) -> vec4f {
    let reach = values[1].x / texture_size();
    var nearby = 0.0;
    for (var degrees = 0.0; degrees < 360.0; degrees += 15.0) {
        let way = vec2f(cos(radians(degrees)), sin(radians(degrees)));
        nearby = max(nearby, sample_texture(fragment.uv + way * reach).a);
    }
    let color = shade(fragment);
    return color + values[0] * smoothstep(0.5, 1.0, nearby) * (1.0 - color.a);
}";

fn main() -> marionet::Result<()> {
    let mut painter = GpuPainter::new()?;
    painter.set_material(GREY, GREY_SHADER)?;
    painter.set_material(OUTLINE, OUTLINE_SHADER)?;
    painter.set_material_values(OUTLINE, &[1.0, 0.85, 0.2, 1.0, 5.0])?;

    let mut puppet = Skeleton::new(marionet::demo::assets().rig("puppet.json")?);
    puppet.play("wave")?;
    puppet.advance(0.5);

    // A material sees one part at a time. To outline the whole character, make it one picture first.
    let mut alone = Scene::new();
    alone.add(puppet.clone()).position(160.0, 30.0);
    let portrait = painter.paint_to_texture(alone.draw(&View::new(320, 420)))?;

    let mut scene = Scene::new();
    scene.add(puppet.clone()).position(160.0, 30.0);
    scene.add(puppet).position(460.0, 30.0).material(GREY);
    scene.add(Frame::from(portrait)).position(760.0, 210.0).material(OUTLINE);
    let view = View::new(920, 420).with_background(Color::rgb(44, 50, 92));
    painter.paint(scene.draw(&view))?.save("material.png")?;
    println!("wrote material.png on {}", painter.adapter_name());
    Ok(())
}
