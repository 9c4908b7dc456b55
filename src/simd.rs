//! The one place where an instruction set is chosen.
//!
//! A kernel implements [`pulp::WithSimd`], or is a closure that the compiler vectorises. Either
//! way it and all its helpers must be `#[inline(always)]`, and each recursion or rayon task must
//! come back through here: code that falls outside is still right, but twenty times slower.

use pulp::{Simd, WithSimd};
use std::sync::OnceLock;

/// The most lanes any back end has. Buffers padded to a multiple of it suit them all.
pub(crate) const MAX_LANES: usize = 4;

/// Runs `kernel` on AVX2 with FMA, on NEON, or one lane at a time.
#[inline]
pub(crate) fn dispatch<K: WithSimd>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new().filter(|_| !scalar_only()) {
        return Simd::vectorize(simd, kernel);
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(simd) = pulp::aarch64::Neon::try_new().filter(|_| !scalar_only()) {
        return Simd::vectorize(simd, kernel);
    }
    Simd::vectorize(pulp::Scalar, kernel)
}

/// Runs an `#[inline(always)]` closure where the compiler may use the chosen instructions.
#[inline]
pub(crate) fn vectorize<T>(body: impl FnOnce() -> T) -> T {
    struct Plain<F>(F);
    impl<T, F: FnOnce() -> T> WithSimd for Plain<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }
    dispatch(Plain(body))
}

/// `MATWALK_SIMD=off` forces the scalar path, so that the two can be compared on one machine.
#[inline]
fn scalar_only() -> bool {
    static OFF: OnceLock<bool> = OnceLock::new();
    *OFF.get_or_init(|| std::env::var_os("MATWALK_SIMD").is_some_and(|value| value == "off"))
}
