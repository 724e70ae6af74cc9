struct Globals {
    // From scene space to the canvas's pixels, y down.
    x_axis: vec2f,
    y_axis: vec2f,
    translation: vec2f,
    // The texture that triangles are drawn into, and the canvas's corner on it.
    surface_size: vec2f,
    surface_origin: vec2f,
    // The canvas's corner in the host's pass. It differs from the above when there is an offscreen canvas.
    host_origin: vec2f,
    background: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;

fn srgb_to_linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn linear_to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}
