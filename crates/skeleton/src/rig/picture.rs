//! Placeholder.
#[derive(Clone, Debug)]
pub(crate) struct Picture;
