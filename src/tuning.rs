//! Every crossover and block size of the engine. None of them bears on exactness.
//!
//! They were set on an AMD Zen 3 (32 kB of L1 and 512 kB of L2 a core), with the benchmark named.

/// From this size an array gets huge pages (`flint`: keypad-1e6, keypad-1e8).
pub(crate) const HUGE_PAGES_FROM_BYTES: usize = 1 << 20;

/// From this many points in all its transforms, a convolution uses threads (`flint`: keypad-1e6).
pub(crate) const THREADS_FROM_POINTS: usize = 1 << 13;

/// One task of a pass over a long array takes this many values (`kernel`).
pub(crate) const TASK_POINTS: usize = 1 << 14;

/// A convolution finishes this many points of all its operands at a time, in L2 (`kernel`).
pub(crate) const SEGMENT_POINTS: usize = 1 << 16;

/// From this many points in all, the two primes take turns and share their scratch space, which
/// keeps peak memory under four times the answer (`flint`: keypad-1e8).
pub(crate) const SHARED_SCRATCH_FROM_POINTS: usize = 1 << 21;

/// Each block of a transform past the first costs this share more (`kernel`).
pub(crate) const EXTRA_BLOCK_COST: f64 = 0.07;
