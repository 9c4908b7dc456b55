//! Every crossover and block size of the engine. None of them bears on exactness.
//!
//! They suit a core with 32 kB of L1 cache and at least 512 kB of L2. Each names the benchmark to
//! watch when changing it.

/// From this size an array gets huge pages (`flint`: keypad-1e6, keypad-1e8).
pub(crate) const HUGE_PAGES_FROM_BYTES: usize = 9 << 17;

/// From this many points in all its transforms, a convolution uses threads (`flint`: keypad-1e6).
pub(crate) const THREADS_FROM_POINTS: usize = 1 << 13;

/// One task of a pass over a long array takes this many values (`kernel`).
pub(crate) const TASK_POINTS: usize = 1 << 14;

/// A convolution finishes this many points of all its operands at a time, in L2 (`kernel`).
pub(crate) const SEGMENT_POINTS: usize = 1 << 16;

/// From this many points in all, the two primes take turns and share their scratch space, which
/// keeps peak memory under four times the answer (`flint`: keypad-1e8).
pub(crate) const SHARED_SCRATCH_FROM_POINTS: usize = 1 << 21;

/// A workspace of up to this many points, about a megabyte, shares the heap's pages instead of
/// clearing a huge page of its own (`flint`: keypad-1e6).
pub(crate) const HEAP_SCRATCH_POINTS: usize = 33 << 12;

/// A larger workspace reserves this many points at once, and is freed early only if it is larger
/// (`flint`: board-count).
pub(crate) const KEPT_SCRATCH_POINTS: usize = 1 << 22;

/// Each block of a transform past the first costs this share more (`kernel`).
pub(crate) const EXTRA_BLOCK_COST: f64 = 0.07;

/// A long dot product transforms about this many points at a time (`flint`: random-count).
pub(crate) const DOT_GROUP_POINTS: usize = 1 << 18;

/// Sums with common factors of this many words are worked side by side, so many at a time
/// (`flint`: random-count).
pub(crate) const SIDE_BY_SIDE_FROM_WORDS: usize = 1 << 10;
pub(crate) const DOTS_SIDE_BY_SIDE: usize = 64;

/// A quotient with long coefficients is found this many at a time (`flint`: random-count).
pub(crate) const QUOTIENT_BLOCK: usize = 8;

/// From this many products of residues, waking a thread pays (`flint`: keypad-table).
pub(crate) const THREADS_FROM_TERMS: usize = 1 << 13;

/// From this many values added up in all, a sweep uses threads (`planner`).
pub(crate) const THREADS_FROM_VALUES: usize = 1 << 13;

/// One task of a sweep's step adds up this many values (`flint`: big-sparse).
pub(crate) const STEP_TASK_VALUES: usize = 1 << 18;

/// A batch of vectors is at most this many values, if it can be: half of L2 (`planner`).
pub(crate) const BATCH_VALUES: usize = 1 << 14;

/// A table computes about this many words before it writes them (`flint`: dense-power).
pub(crate) const GROUP_VALUES: usize = 1 << 19;

/// A table remembers at most this many words of entries that may come again (`flint`: board-table).
pub(crate) const CACHED_VALUES: usize = 1 << 24;

/// From this many words in its entries, a matrix product shares its transforms (`kernel`).
pub(crate) const SHARED_TRANSFORMS_FROM_WORDS: usize = 16;

/// Up to this degree a squaring's reduction is folded into its weights (`keypad`).
pub(crate) const FOLD_UP_TO_DEGREE: usize = 3;

/// Whether a table's entries cost less as combinations than by Horner's rule (`planner`).
///
/// A row has `yields` entries, coefficients have `short` words and the remainder's have `long`.
pub(crate) fn combinations_pay(arcs: usize, yields: usize, short: f64, long: f64) -> bool {
    /// In nanoseconds. Combinations get the benefit of the doubt, since equal entries make them
    /// cheaper still.
    const A_COMBINATION: f64 = 60.0;
    const A_LIMB_PRODUCT: f64 = 0.14;
    const A_LIMB_ON_AN_ARC: f64 = 0.3;
    /// The schoolbook's window, in limbs, and the share of the short factor by which it overhangs.
    const WINDOW: f64 = 20.0;
    const OVERHANG: f64 = 0.2;
    let combination = A_COMBINATION + A_LIMB_PRODUCT * short * (long + OVERHANG * short + WINDOW);
    yields as f64 * combination < A_LIMB_ON_AN_ARC * arcs as f64 * long
}

/// With more rows, a sparse matrix and one vector outgrow L2, and reads start to miss (`estimates`).
pub(crate) const CACHED_ROWS: usize = 40_000;
