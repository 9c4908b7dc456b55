//! Costs on their way to a matrix, in which the cost c over the denominator d is the code 2·c·d + 1.

use super::rational::RationalMatrix;
use super::sparse::{SparseMatrix, Triplets};
use crate::rational::{Number, Rational, by_halves, lcm};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;

/// Arcs in any order. Of parallel ones, the best is kept.
#[derive(Clone, Debug)]
pub(crate) struct CostTriplets {
    /// How the better of two costs compares with the other.
    preference: Ordering,
    words: Triplets,
    others: Vec<(usize, usize, Rational)>,
}

impl CostTriplets {
    pub(crate) fn new(preference: Ordering) -> Self {
        Self { preference, words: Triplets::default(), others: Vec::new() }
    }

    #[inline]
    pub(crate) fn push(&mut self, row: usize, column: usize, cost: impl Number) {
        match cost.word().and_then(|word| word.checked_mul(2)) {
            Some(twice) => self.words.push(row, column, twice + 1),
            None => self.others.push((row, column, cost.to_rational())),
        }
    }

    /// The codes, and their denominator.
    pub(crate) fn build(self, height: usize, width: usize) -> Result<RationalMatrix> {
        const MOST_BITS_IN_ALL: u64 = 1 << 33;
        let Self { preference, mut words, others } = self;
        let distinct: FxHashSet<BigInt> = others.iter().map(|arc| arc.2.denom().abs()).collect();
        if distinct.iter().any(BigInt::is_zero) {
            return Err(Error::input("a cost has zero for its denominator"));
        }
        let common =
            by_halves(Vec::from_iter(distinct), &|a, b| lcm(&a, &b)).unwrap_or_else(BigInt::one);
        if !common.is_one() {
            let whole = std::mem::take(&mut words).build_keeping(height, width, preference);
            if common.bits() * (whole.len() + others.len()) as u64 > MOST_BITS_IN_ALL {
                return Err(Error::limit(
                    "the costs have too many different denominators to be put over one",
                ));
            }
            for (row, column, entry) in whole.entries() {
                words.push_wide(row, column, (whole.value(entry) - 1) * &common + 1);
            }
        }
        for (row, column, cost) in others {
            words.push_wide(row, column, 2 * cost.numer() * (&common / cost.denom()) + 1);
        }
        Ok(RationalMatrix {
            numerators: words.build_keeping(height, width, preference),
            denominator: common,
        })
    }
}

/// The same costs, over `factor` times their denominator.
pub(crate) fn rescaled(codes: &SparseMatrix, factor: &BigInt) -> SparseMatrix {
    if factor.is_one() {
        return codes.clone();
    }
    super::rational::map_values(codes, |_, code| (code - 1) * factor + 1)
}
