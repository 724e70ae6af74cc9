//! Work that is spread over threads in builds that have them.

/// Maps the items in order.
pub(super) fn map<T: Sync, U: Send>(items: &[T], convert: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "threads")]
    use rayon::prelude::*;
    #[cfg(feature = "threads")]
    let items = items.par_iter();
    #[cfg(not(feature = "threads"))]
    let items = items.iter();
    items.map(convert).collect()
}

pub(super) fn threads() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}
