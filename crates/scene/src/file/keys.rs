//! The keys of a scene file, by what they apply to.

pub(super) const SCENE: &[&str] =
    &["version", "size", "background", "content_scale", "culling", "atlases", "animations", "nodes"];

pub(super) const NODE: &[&str] = &[
    "name",
    "position",
    "anchor",
    "scale",
    "rotation",
    "skew",
    "content_size",
    "z",
    "global_z",
    "visible",
    "color",
    "opacity",
    "cascade_color",
    "cascade_opacity",
    "scissor",
    "material",
    "bone",
    "slot",
    "children",
];

pub(super) const SPRITE: &[&str] = &[
    "image",
    "rect",
    "rotated",
    "frame",
    "solid",
    "flip_x",
    "flip_y",
    "center_rect",
    "insets",
    "nine_patch",
    "stretch",
    "texel_stretch",
    "polygon",
    "blend",
    "opacity_modify_rgb",
    "filter",
    "animation",
    "loop",
];

pub(super) const BATCH: &[&str] = &["batch", "blend", "filter"];

pub(super) const SKELETON: &[&str] = &[
    "skeleton",
    "atlas",
    "premultiplied_alpha",
    "allow_missing",
    "skins",
    "animation",
    "loop",
    "time",
    "speed",
    "outfit",
    "swap",
];

/// The keys that say what a node shows. A node has at most one.
pub(super) const CONTENT: &[&str] = &["image", "frame", "solid", "batch", "skeleton"];

pub(super) const POLYGON: &[&str] = &["epsilon", "threshold", "max_vertices"];

pub(super) const FRAME_LIST: &[&str] = &["frames", "delay"];

pub(super) const SWAP: &[&str] =
    &["slot", "image", "frame", "attachment", "fit", "offset", "rotation", "scale"];
