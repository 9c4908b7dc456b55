//! From wide coefficients to balanced limbs, in SIMD lanes, with no chain of carries.
//!
//! Coefficient i is high + low, with |high| < 2^99 and |low| ≤ 2^51. With B the base:
//!
//! 1. high = q·B + r, where q is a multiple of 2^48/B or so, which keeps r under 2^50 and exact;
//! 2. q = q₁·B + q₀, so that t_i = r_i + low_i + q₀_(i−1) + q₁_(i−2) is under 2^52;
//! 3. t = c·B + s with |s| ≤ B/2, and limb i is s_i + c_(i−1), where |c| < 2^52/B ≤ 2^19.
//!
//! A limb depends on four coefficients only, so stretches are independent of each other.

use super::long::{Draft, Long};
use super::radix::Radix;
use crate::machine::fault::{self, FaultLayer};
use crate::machine::simd::{Lanes, MAX_LANES, ROUNDER, on_simd};
use crate::machine::threads;
use pulp::Simd;

/// The coefficients read at a time. The first [`OVERLAP`] were the last of the stretch before.
pub(super) const STRETCH: usize = 240;
const OVERLAP: usize = MAX_LANES;
const TASK_LIMBS: usize = 16 * (STRETCH - OVERLAP);
/// So many limbs of some sixty operands stay in L2.
const SHARED_TASK_LIMBS: usize = 2 * (STRETCH - OVERLAP);

/// The limbs that carrying can add above the last coefficient.
pub(super) const SPARE_LIMBS: usize = 3;

/// Something that has wide coefficients.
pub(super) trait CoefficientSource: Sync {
    /// Writes the coefficients from `start` on. `start` and the lengths are multiples of four.
    fn read<S: Simd>(&self, simd: S, start: usize, high: &mut [f64], low: &mut [f64]);
}

impl CoefficientSource for crate::ntt::Coefficients<'_> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, start: usize, high: &mut [f64], low: &mut [f64]) {
        Self::read(self, simd, start, high, low);
    }
}

/// The number whose `len` coefficients `source` has.
pub(super) fn carry(
    radix: Radix,
    len: usize,
    source: &impl CoefficientSource,
    parallel: bool,
) -> Long {
    Long::build(len + SPARE_LIMBS, |limbs| {
        threads::for_each(parallel, limbs.chunks_mut(TASK_LIMBS).enumerate(), |(task, limbs)| {
            on_simd!(|simd| fill(simd, radix, source, task * TASK_LIMBS, limbs));
        });
        if fault::is_in(FaultLayer::Kernel) {
            limbs[0] += 1.0;
        }
    })
}

/// The same for sources that read the same operands. They go side by side, while those are in cache.
pub(super) fn carry_each(radix: Radix, sources: &[(usize, impl CoefficientSource)]) -> Vec<Long> {
    let mut drafts =
        threads::map(true, sources.len(), |at| Draft::zeroed(sources[at].0 + SPARE_LIMBS));
    let mut tasks: Vec<Vec<_>> = Vec::new();
    for (draft, (_, source)) in drafts.iter_mut().zip(sources) {
        let pieces = draft.limbs().chunks_mut(SHARED_TASK_LIMBS);
        tasks.resize_with(tasks.len().max(pieces.len()), Vec::new);
        tasks.iter_mut().zip(pieces).for_each(|(task, limbs)| task.push((source, limbs)));
    }
    threads::for_each(true, tasks.into_iter().enumerate(), |(task, pieces)| {
        for (source, limbs) in pieces {
            on_simd!(|simd| fill(simd, radix, source, task * SHARED_TASK_LIMBS, limbs));
        }
    });
    drafts.into_iter().map(Draft::finish).collect()
}

#[repr(align(64))]
struct CarryScratch([[f64; STRETCH + OVERLAP]; 3]);

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    radix: Radix,
    source: &impl CoefficientSource,
    first: usize,
    limbs: &mut [f64],
) {
    let lanes = Lanes::<S>::COUNT;
    let granule = (1i64 << (48 - radix.base().ilog2())) as f64;
    let (base, reciprocal) = (radix.base() as f64, 1.0 / radix.base() as f64);
    let (base, reciprocal) = (Lanes::splat(simd, base), Lanes::splat(simd, reciprocal));
    let (rounder, coarse) = (Lanes::splat(simd, ROUNDER), Lanes::splat(simd, ROUNDER * granule));
    let CarryScratch([high, low, top]) = &mut CarryScratch([[0.0; STRETCH + OVERLAP]; 3]);

    for (index, limbs) in limbs.chunks_mut(STRETCH - OVERLAP).enumerate() {
        let start = first + index * (STRETCH - OVERLAP);
        let end = (OVERLAP + limbs.len().next_multiple_of(MAX_LANES)).min(STRETCH);
        let (from, skip) = if start == 0 { (0, OVERLAP) } else { (start - OVERLAP, 0) };
        source.read(simd, from, &mut high[skip..end], &mut low[skip..end]);
        let mut at = 0;
        while at < end {
            let value = Lanes::load(simd, &high[at..]);
            let q = value.rounded_product(reciprocal, coarse);
            let q1 = q.rounded_product(reciprocal, rounder);
            (value.minus_product(q, base) + Lanes::load(simd, &low[at..])).store(&mut low[at..]);
            q.minus_product(q1, base).store(&mut high[at..]);
            q1.store(&mut top[at..]);
            at += lanes;
        }
        // From here on, place `at` stands for coefficient `at + 2`.
        let mut at = 0;
        while at < end {
            let carried = Lanes::load(simd, &high[at + 1..]) + Lanes::load(simd, &top[at..]);
            let t = Lanes::load(simd, &low[at + 2..]) + carried;
            let c = t.rounded_product(reciprocal, rounder);
            t.minus_product(c, base).store(&mut high[at..]);
            c.store(&mut top[at..]);
            at += lanes;
        }
        for ((limb, s), c) in limbs.iter_mut().zip(&high[OVERLAP - 2..]).zip(&top[OVERLAP - 3..]) {
            *limb = s + c;
        }
    }
}
