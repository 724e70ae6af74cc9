// Draws that cover the whole canvas: its background, and an offscreen canvas laid over the host's picture.

@group(1) @binding(0) var offscreen: texture_2d<f32>;

// Six vertices make the viewport's two triangles, with corners 0, 1, 2 and 1, 2, 3.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = index % 3u + index / 3u;
    return vec4f(f32(corner & 1u) * 2.0 - 1.0, f32(corner >> 1u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn background() -> @location(0) vec4f {
    return globals.background;
}

fn offscreen_color(pixel: vec4f) -> vec4f {
    return textureLoad(offscreen, vec2i(pixel.xy - globals.host_origin), 0);
}

@fragment
fn composite_as_is(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return offscreen_color(pixel);
}

// A target that blends in linear light cannot lay one picture over another as bytes do. So the host's
// colour is multiplied by `composite_filter`, then `composite_light` is added: the straight line through the
// right results over black and over white.
@fragment
fn composite_filter(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = offscreen_color(pixel);
    let clear = 1.0 - color.a;
    return vec4f(srgb_to_linear(saturate(color.rgb + clear)) - srgb_to_linear(color.rgb), clear);
}

@fragment
fn composite_light(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = offscreen_color(pixel);
    return vec4f(srgb_to_linear(color.rgb), color.a);
}
