//! Sums of products in which one factor of each is short, by sliding a window over the other.
//!
//! Two limbs make at most about 2^78. Up to [`MAX_LOAD`] such products go into one exact sum whose
//! unit is 2^40: its high part stays under 2^91, and its low part under 2^51.
//!
//! The cost is the product of the two lengths, for each term.

use super::carry::{CoefficientSource, STRETCH};
use super::long::PADDING;
use crate::machine::simd::{ExactSum, Lanes, MAX_LANES, ROUNDER};
use pulp::Simd;

/// The most rows that one sum may have, each counted as often as its weight says.
pub(super) const MAX_LOAD: usize = 4096;

const ANCHOR: f64 = ROUNDER * (1u64 << 40) as f64;

/// As many sums as stay in AVX2's sixteen registers.
const REGISTERS: usize = PADDING / MAX_LANES;
const _: () = assert!(STRETCH.is_multiple_of(PADDING));

/// One limb of a short factor, times all of a long one.
#[derive(Clone, Copy)]
pub(super) struct SchoolbookRow<'a> {
    /// The limb, times the term's weight.
    factor: f64,
    padded: &'a [f64],
    /// The limb's index.
    shift: u32,
    load: u32,
}

impl<'a> SchoolbookRow<'a> {
    /// The rows of `weight` times `short` times a long factor with its padding.
    #[inline]
    pub(super) fn of(
        weight: i32,
        short: &'a [f64],
        padded: &'a [f64],
    ) -> impl Iterator<Item = Self> {
        let load = weight.unsigned_abs();
        let row = move |(shift, limb): (usize, &f64)| Self {
            factor: limb * f64::from(weight),
            padded,
            shift: shift as u32,
            load,
        };
        short.iter().enumerate().map(row)
    }

    pub(super) fn load(&self) -> usize {
        self.load as usize
    }

    /// The coefficients of the sum of `rows`.
    pub(super) fn span(rows: &[Self]) -> usize {
        let end = |row: &Self| row.shift as usize + row.padded.len() - 2 * PADDING;
        rows.iter().map(end).max().unwrap_or(0)
    }
}

impl CoefficientSource for &[SchoolbookRow<'_>] {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, start: usize, high: &mut [f64], low: &mut [f64]) {
        let (lanes, anchor) = (Lanes::<S>::COUNT, Lanes::splat(simd, ANCHOR));
        let width = REGISTERS * lanes;
        for (tile, (high, low)) in high.chunks_mut(width).zip(low.chunks_mut(width)).enumerate() {
            let origin = start + tile * width + PADDING;
            let mut sums = [ExactSum::new(anchor); REGISTERS];
            for row in *self {
                // A window that reaches past the padding holds only zeros.
                let window = row.padded.get(origin.wrapping_sub(row.shift as usize)..);
                if let Some(window) = window.and_then(|rest| rest.get(..width)) {
                    let factor = Lanes::splat(simd, row.factor);
                    for (at, sum) in sums.iter_mut().enumerate() {
                        sum.add_product(factor, Lanes::load(simd, &window[at * lanes..]));
                    }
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
