//! The text of each variant of the triangle shader.

use std::fmt::Write;

use crate::recipe::{self, Recipe};

const COMMON: &str = include_str!("shaders/common.wgsl");
const PLAIN_MATERIAL: &str = "fn material(fragment: Fragment) -> vec4f { return shade(fragment); }";
const MATERIAL_VALUES: &str = "@group(2) @binding(0) var<uniform> values: array<vec4f, 4>;\n";

/// All that a batch's shader depends on. A batch pays only for what it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) slots: usize,
    /// `None` if each vertex has its own.
    pub(crate) recipe: Option<Recipe>,
    /// Which of `ALPHA_PLANE`, `LINEAR_SAMPLE` and `MIPMAPPED` may occur.
    pub(crate) costly_flags: Recipe,
    pub(crate) has_dark: bool,
    pub(crate) material: u32,
}

pub(crate) fn cover_source() -> String {
    [COMMON, include_str!("shaders/cover.wgsl")].concat()
}

impl Variant {
    /// The material comes first, so that errors carry its own line numbers.
    pub(crate) fn source(&self, material: Option<&str>) -> String {
        let own = [material.unwrap_or(PLAIN_MATERIAL), "\n", material.map_or("", |_| MATERIAL_VALUES)];
        let mut text = own.concat() + COMMON + include_str!("shaders/triangles.wgsl");
        for (name, value) in recipe::CONSTANTS.into_iter().chain([("BATCH_RECIPE", self.recipe.unwrap_or(0))])
        {
            _ = writeln!(text, "const {name} = {value}u;");
        }
        for (name, value) in [
            ("IS_MIXED", self.recipe.is_none()),
            ("HAS_ALPHA_PLANES", self.costly_flags & recipe::ALPHA_PLANE != 0),
            ("HAS_LINEAR_SAMPLES", self.costly_flags & recipe::LINEAR_SAMPLE != 0),
            ("HAS_DARK", self.has_dark),
        ] {
            _ = writeln!(text, "const {name} = {value};");
        }
        for slot in 0..self.slots {
            _ = writeln!(text, "@group(1) @binding({}) var slot_texture{slot}: texture_2d<f32>;", slot * 2);
            _ = writeln!(text, "@group(1) @binding({}) var slot_sampler{slot}: sampler;", slot * 2 + 1);
        }
        let sample = if self.costly_flags & recipe::MIPMAPPED != 0 {
            "textureSampleLevel(slot_texture#, slot_sampler#, uv, nearest_level(textureDimensions(slot_texture#)))"
        } else if self.slots == 1 && self.recipe.is_some() && material.is_none() {
            "textureSample(slot_texture#, slot_sampler#, uv)"
        } else {
            // Inside a branch or a loop, a sample cannot work out its own gradients.
            "textureSampleGrad(slot_texture#, slot_sampler#, uv, uv_across, uv_down)"
        };
        text += &self.switch("sample_slot(slot: u32, uv: vec2f) -> vec4f", sample);
        text + &self.switch("slot_size(slot: u32) -> vec2u", "textureDimensions(slot_texture#)")
    }

    /// A function that returns `expression` with the slot's number in place of `#`. Arrays of
    /// textures would do without it, but many devices lack them.
    fn switch(&self, signature: &str, expression: &str) -> String {
        let result = |slot: usize| format!("{{ return {}; }}", expression.replace('#', &slot.to_string()));
        if self.slots == 1 {
            return format!("fn {signature} {}\n", result(0));
        }
        let cases: String = (1..self.slots).map(|slot| format!("case {slot}u {} ", result(slot))).collect();
        format!("fn {signature} {{ switch slot {{ {cases} default {} }} }}\n", result(0))
    }
}
