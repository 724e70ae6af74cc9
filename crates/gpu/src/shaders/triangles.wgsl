// Draws a list's triangles. `shader.rs` adds the constants, the slots and `material`.

struct Corner {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) dark: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) dark: vec4f,
    @location(3) @interpolate(flat, either) recipe: u32,
}

struct Fragment {
    uv: vec2f,
    color: vec4f,
    dark: vec4f,
    pixel: vec2f,
}

var<private> run_recipe: u32;
// Taken before any branch, where they are still defined.
var<private> uv_across: vec2f;
var<private> uv_down: vec2f;

const SUBPIXELS = 256.0;
// The bits of 2 to the power 100. Infinity and NaN have higher ones.
const FARTHEST_BITS = 0x71800000u;

fn clip_position(scene: vec2f) -> vec4f {
    let pixel = globals.x_axis * scene.x + globals.y_axis * scene.y + globals.translation;
    if any((bitcast<vec2u>(pixel) & vec2u(0x7fffffffu)) > vec2u(FARTHEST_BITS)) {
        // All other corners lie on the near plane, so one behind it has the whole triangle clipped away.
        return vec4f(0.0, 0.0, -1.0, 1.0);
    }
    var snapped = round(pixel * SUBPIXELS) / SUBPIXELS;
    // OpenGL gives a pixel centre on a horizontal edge to the triangle above, and wgpu to the one
    // below. Moving such an edge down one subpixel step makes them agree; moving every corner would
    // also change which pixels slanted edges cover.
    snapped.y += select(0.0, 1.0 / SUBPIXELS, fract(snapped.y) == 0.5);
    let unit = (snapped + globals.surface_origin) / globals.surface_size;
    return vec4f(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
}

@vertex
fn mixed_vertex(corner: Corner, @location(4) recipe: u32) -> Varyings {
    return Varyings(clip_position(corner.position), corner.uv, corner.color, corner.dark, recipe);
}

@vertex
fn plain_vertex(corner: Corner) -> Varyings {
    return Varyings(clip_position(corner.position), corner.uv, corner.color, corner.dark, 0u);
}

fn recipe_has(flag: u32) -> bool {
    return (run_recipe & flag) != 0u;
}

fn texture_size() -> vec2f {
    return vec2f(slot_size(run_recipe & SLOT_MASK));
}

// The CPU painter's choice of mipmap level. Drivers only estimate theirs, each in its own way.
fn nearest_level(size: vec2u) -> f32 {
    let texels = max(length(uv_across * vec2f(size)), length(uv_down * vec2f(size)));
    return floor(log2(max(texels, 1.0)) + 0.5);
}

fn sample_texture(uv: vec2f) -> vec4f {
    if recipe_has(UNTEXTURED) {
        return vec4f(1.0);
    }
    let slot = run_recipe & SLOT_MASK;
    var texel = sample_slot(slot, uv);
    if HAS_ALPHA_PLANES && recipe_has(ALPHA_PLANE) {
        texel.a = sample_slot(slot + 1u, uv).r;
    }
    if HAS_LINEAR_SAMPLES && recipe_has(LINEAR_SAMPLE) {
        texel = vec4f(linear_to_srgb(texel.rgb), texel.a);
    }
    return select(texel, vec4f(texel.rgb * texel.a, texel.a), recipe_has(MULTIPLY_SAMPLE));
}

fn shade(fragment: Fragment) -> vec4f {
    let texel = sample_texture(fragment.uv);
    var color = texel * fragment.color;
    if HAS_DARK {
        let shadow = (mix(1.0, texel.a, fragment.dark.a) - texel.rgb) * fragment.dark.rgb;
        color = vec4f(saturate(color.rgb + shadow), color.a);
    }
    return select(color, vec4f(color.rgb * color.a, color.a), recipe_has(MULTIPLY_OUTPUT));
}

@fragment
fn paint_fragment(in: Varyings) -> @location(0) vec4f {
    run_recipe = select(BATCH_RECIPE, in.recipe, IS_MIXED);
    uv_across = dpdx(in.uv);
    uv_down = dpdy(in.uv);
    let color = material(Fragment(in.uv, in.color, in.dark, in.position.xy - globals.surface_origin));
    return select(color, vec4f(color.rgb, 0.0), recipe_has(CLEAR_ALPHA));
}
