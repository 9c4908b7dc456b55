//! Sums of products in which one factor of each is short, by sliding a window over the other.
//!
//! Two limbs make at most about 2^78. Up to [`MAX_LOAD`] such products go into one exact sum whose
//! unit is 2^40: its high part stays under 2^91, and its low part under 2^51.
//!
//! The cost is the product of the two lengths, for each term.

use super::carry::{STRETCH, Source};
use super::long::PADDING;
use crate::simd::{ExactSum, Lanes, MAX_LANES, ROUNDER};
use pulp::Simd;

/// The most that the short factors' lengths, each times its weight, may add up to.
pub(super) const MAX_LOAD: usize = 4096;

const ANCHOR: f64 = ROUNDER * (1u64 << 40) as f64;

/// As many sums as leave room in AVX2's sixteen registers.
const REGISTERS: usize = PADDING / MAX_LANES;
const _: () = assert!(STRETCH.is_multiple_of(PADDING));

#[derive(Clone, Copy)]
pub(super) struct Product<'a> {
    pub(super) weight: f64,
    pub(super) short: &'a [f64],
    /// The longer factor, with its padding.
    pub(super) padded: &'a [f64],
}

impl Product<'_> {
    pub(super) fn load(&self) -> usize {
        self.weight.abs() as usize * self.short.len()
    }

    /// How many coefficients it has.
    pub(super) fn len(&self) -> usize {
        self.short.len() + self.padded.len() - 2 * PADDING - 1
    }
}

impl Source for &[Product<'_>] {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, start: usize, high: &mut [f64], low: &mut [f64]) {
        let (lanes, anchor) = (Lanes::<S>::COUNT, Lanes::splat(simd, ANCHOR));
        let width = REGISTERS * lanes;
        for (tile, (high, low)) in high.chunks_mut(width).zip(low.chunks_mut(width)).enumerate() {
            let origin = start + tile * width + PADDING;
            let mut sums = [ExactSum::new(anchor); REGISTERS];
            for product in *self {
                // Short limb j meets the window at `origin − j`, if that lies in the padded limbs.
                let mut j = origin.saturating_sub(product.padded.len() - width);
                while j < product.short.len() && j <= origin {
                    let factor = Lanes::splat(simd, product.short[j] * product.weight);
                    let window = &product.padded[origin - j..][..width];
                    for (at, sum) in sums.iter_mut().enumerate() {
                        sum.add_product(factor, Lanes::load(simd, &window[at * lanes..]));
                    }
                    j += 1;
                }
            }
            for (at, sum) in sums.iter().enumerate() {
                if (at + 1) * lanes <= high.len() {
                    let parts = sum.parts(anchor);
                    parts.0.store(&mut high[at * lanes..]);
                    parts.1.store(&mut low[at * lanes..]);
                }
            }
        }
    }
}
