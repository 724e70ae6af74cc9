//! Running hot loops with the best instructions that the processor has.
//!
//! The same code is compiled twice. With AVX2 it needs no register copies and spreads a number over a
//! vector as it loads it. Multiplies and adds are not fused, so both give the same bits.

/// Calls `work`. Only code that is inlined into it gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "calls a function that needs AVX2"))]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been seen to have AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
