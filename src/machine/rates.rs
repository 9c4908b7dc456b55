//! What the machine's basic steps take, in seconds on one thread. Every cost is written in these.
//!
//! They are typical of the loops that use them, and not the processor's peak. The `estimates`
//! benchmark shows how well they fit. A poor rate makes an answer slow, and never wrong.

use super::simd::{self, Backend};
use super::tuning::CACHED_ROWS;

/// Seconds for each kind of step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    /// A load, a sum or a branch in a loop over machine words.
    pub(crate) operation: f64,
    /// A product of two words, added to a wide sum.
    pub(crate) word_product: f64,
    /// The remainder of a wide sum modulo a word.
    pub(crate) word_reduction: f64,
    /// One lane of a multiply-add, with one factor loaded from the cache.
    pub(crate) multiply_add: f64,
    /// An exact product of two limbs of long integers, added to a sum.
    pub(crate) limb_product: f64,
    /// One point through one level of a transform, for both of its primes.
    pub(crate) butterfly: f64,
    /// A byte read or written in order, beyond the cache.
    pub(crate) memory_byte: f64,
    /// A read at a random place beyond the cache, when several can overlap.
    pub(crate) cache_miss: f64,
    /// Allocating a small block, and freeing it.
    pub(crate) allocation: f64,
    /// A decimal digit of an answer, formatted and written.
    pub(crate) digit: f64,
    /// Handing work to another thread, and waiting for it.
    pub(crate) thread_wake: f64,
}

impl Rates {
    /// What a read at a random place among so many rows adds, which is nothing while they are cached.
    pub(crate) fn miss_among(&self, rows: f64) -> f64 {
        if rows > CACHED_ROWS as f64 { self.cache_miss } else { 0.0 }
    }
}

const NANOSECOND: f64 = 1e-9;

/// With four lanes and fused multiply-add.
const VECTOR: Rates = Rates {
    operation: 0.5 * NANOSECOND,
    word_product: 0.8 * NANOSECOND,
    word_reduction: 5.0 * NANOSECOND,
    multiply_add: 0.085 * NANOSECOND,
    limb_product: 0.3 * NANOSECOND,
    butterfly: 0.7 * NANOSECOND,
    memory_byte: 0.06 * NANOSECOND,
    cache_miss: 6.0 * NANOSECOND,
    allocation: 30.0 * NANOSECOND,
    digit: 0.5 * NANOSECOND,
    thread_wake: 50_000.0 * NANOSECOND,
};

/// With one lane, where each fused multiply-add is a call.
const SCALAR: Rates = Rates {
    multiply_add: 1.7 * NANOSECOND,
    limb_product: 5.0 * NANOSECOND,
    butterfly: 14.0 * NANOSECOND,
    ..VECTOR
};

/// The rates of the SIMD path in use.
pub(crate) fn rates() -> Rates {
    if matches!(simd::backend(), Backend::Scalar) { SCALAR } else { VECTOR }
}
