//! From residues modulo the two primes back to integers.
//!
//! With u ≡ x (mod p₀) and v = (x − u)/p₀ reduced modulo p₁, u + p₀·v is congruent to x modulo both
//! primes and under 0.501·p₀p₁ in size. It is therefore x, whenever |x| < 0.49·p₀p₁.

use super::blocks::first_block_size;
use super::field::Field;
use super::roots::{PRIMES, balanced, power};
use crate::machine::simd::Lanes;
use pulp::Simd;

/// No coefficient may reach this.
pub(crate) const CAPACITY: f64 = 0.49 * PRIMES[0].value as f64 * PRIMES[1].value as f64;

/// 1/p₀ modulo p₁.
const RECIPROCAL: f64 = {
    let (p0, p1) = (PRIMES[0].value, PRIMES[1].value);
    balanced(power(p0, p1 - 2, p1), p1)
};

/// One result of a convolution, still as residues.
#[derive(Clone, Copy)]
pub(crate) struct Coefficients<'a> {
    residues: [&'a [f64]; 2],
    /// What undoes the transform's scaling, for u and for v.
    scales: [f64; 2],
}

impl<'a> Coefficients<'a> {
    pub(super) fn new(residues: [&'a [f64]; 2]) -> Self {
        let [first, second] =
            PRIMES.each_ref().map(|p| p.reciprocal_of(first_block_size(residues[0].len())));
        Self { residues, scales: [first, PRIMES[1].forward.product(second, RECIPROCAL)] }
    }

    /// Gives coefficient `start + i` exactly, as `high[i] + low[i]`, with |low| < 2^50.
    ///
    /// Those past the end are zero. `start` and the lengths are multiples of `MAX_LANES`.
    #[inline(always)]
    pub(crate) fn read<S: Simd>(&self, simd: S, start: usize, high: &mut [f64], low: &mut [f64]) {
        let lanes = Lanes::<S>::COUNT;
        let (first, second) =
            (Field::new(simd, PRIMES[0].value), Field::new(simd, PRIMES[1].value));
        let (u_scale, v_scale) = (first.splat(self.scales[0]), first.splat(self.scales[1]));
        let (p0, reciprocal) = (first.splat(PRIMES[0].value as f64), first.splat(RECIPROCAL));
        let start = start.min(self.residues[0].len());
        let (a, b) = (&self.residues[0][start..], &self.residues[1][start..]);
        let known = a.len().min(high.len());
        high[known..].fill(0.0);
        low[known..].fill(0.0);
        let targets = high.chunks_exact_mut(lanes).zip(low.chunks_exact_mut(lanes));
        for ((high, low), (a, b)) in targets.zip(a.chunks_exact(lanes).zip(b.chunks_exact(lanes))) {
            let u = first.mul(first.load(a), u_scale);
            let v = second.reduce(second.mul(second.load(b), v_scale) - second.mul(u, reciprocal));
            let rounded = p0 * v;
            rounded.store(high);
            (u - rounded.minus_product(p0, v)).store(low);
        }
    }
}
