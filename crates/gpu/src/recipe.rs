//! How one run's fragments are made, in one word that the shader reads.

/// The slot of a run's texture in the low bits, and flags above them.
///
/// Where a whole batch has one recipe it is a constant of the shader, and all that it does not ask
/// for compiles away. Otherwise each vertex carries its own.
pub(crate) type Recipe = u32;

/// Textures in one draw call. Every wgpu device binds this many.
pub(crate) const MOST_SLOTS: usize = 16;

pub(crate) const UNTEXTURED: Recipe = 1 << 4;
/// Alpha is the red channel of the texture in the next slot.
pub(crate) const ALPHA_PLANE: Recipe = 1 << 5;
pub(crate) const MULTIPLY_SAMPLE: Recipe = 1 << 6;
/// Samples arrive as linear light and must be encoded again.
pub(crate) const LINEAR_SAMPLE: Recipe = 1 << 7;
pub(crate) const MULTIPLY_OUTPUT: Recipe = 1 << 8;
pub(crate) const CLEAR_ALPHA: Recipe = 1 << 9;
/// The texture has several levels.
pub(crate) const MIPMAPPED: Recipe = 1 << 10;

/// Those that the shader reads, under the names that it knows them by.
pub(crate) const CONSTANTS: [(&str, Recipe); 7] = [
    ("SLOT_MASK", MOST_SLOTS as Recipe - 1),
    ("UNTEXTURED", UNTEXTURED),
    ("ALPHA_PLANE", ALPHA_PLANE),
    ("MULTIPLY_SAMPLE", MULTIPLY_SAMPLE),
    ("LINEAR_SAMPLE", LINEAR_SAMPLE),
    ("MULTIPLY_OUTPUT", MULTIPLY_OUTPUT),
    ("CLEAR_ALPHA", CLEAR_ALPHA),
];
