//! Room beside a texture's pixels for what the CPU painter works out from them.

use std::sync::OnceLock;

/// For each mipmap level, where it is clear and where opaque. The CPU painter makes them when it first needs them.
#[derive(Debug, Default)]
pub(crate) struct AlphaMasks(pub(crate) OnceLock<Vec<Vec<i8>>>);

impl AlphaMasks {
    pub(crate) fn byte_size(&self) -> usize {
        self.0.get().into_iter().flatten().map(Vec::len).sum()
    }
}

/// Texture data is copied to be changed, so a copy starts without masks.
impl Clone for AlphaMasks {
    fn clone(&self) -> Self {
        Self::default()
    }
}
