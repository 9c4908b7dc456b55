//! Tables that are built when first needed.

use std::sync::OnceLock;

/// The value in `slot`, built first if there is none.
///
/// `build` runs outside the lock. A rayon thread that waits takes up other jobs, and one that asked
/// for the same table would wait for ever. Threads that race build equal tables, and one is kept.
pub(super) fn get_or_build<T>(slot: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    slot.get().unwrap_or_else(|| {
        let built = build();
        slot.get_or_init(|| built)
    })
}
