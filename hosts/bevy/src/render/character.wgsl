// Tints as Spine does, on premultiplied sRGB values, and then converts to the camera's compositing space.

#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping
#endif
#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, srgb_to_linear}
#import bevy_sprite::sprite_view_bindings::view

@group(1) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(1) var page_sampler: sampler;

struct Varying {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) dark: vec4<f32>,
}

@vertex
fn vertex(
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) dark: vec4<f32>,
) -> Varying {
    return Varying(view.clip_from_world * vec4(position, 1.0), uv, color, dark);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    var texel = textureSample(page, page_sampler, in.uv);
#ifdef BEVY_IMAGE
    texel = vec4(linear_to_srgb(texel.rgb) * texel.a, texel.a);
#endif
    let tinted = texel.rgb * in.color.rgb + (mix(1.0, texel.a, in.dark.a) - texel.rgb) * in.dark.rgb;
    let alpha = texel.a * in.color.a;

    // A glow can have more colour than alpha, and would be lost or blown up if divided by that.
    let strength = clamp(max(max(tinted.r, tinted.g), max(tinted.b, alpha)), 1e-6, 1.0);
    var color = srgb_to_linear(max(tinted, vec3(0.0)) / strength);
#ifdef TONEMAP_IN_SHADER
    color = tonemapping::tone_mapping(vec4(color, alpha), view.color_grading).rgb;
#endif
#ifdef SRGB_OUTPUT
    color = linear_to_srgb(color);
#endif
#ifdef OKLAB_OUTPUT
    color = linear_rgb_to_oklab(color);
#endif
    return vec4(color * strength, alpha);
}
