//! Running a loop with the widest vector instructions that this processor has.

/// Calls `work`, which gets those instructions if it and the loops that it calls are `#[inline(always)]`.
/// The results are the same either way, since Rust neither reorders nor fuses arithmetic.
#[inline(always)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    {
        // Without `bw`, which has the instructions for bytes, a loop over bytes is slower than with AVX2.
        #[target_feature(enable = "avx512f,avx512bw")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw") {
            // SAFETY: the processor has the features that the function needs.
            return unsafe { with_avx512(work) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
