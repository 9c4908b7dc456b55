//! A matrix of fractions as B/d: integers over their least common denominator.

use super::sparse::{SparseMatrix, Triplets};
use crate::ring::bigint::{gcd, quotient};
use num_bigint::BigInt;
use num_traits::One;

/// The matrix `numerators / denominator`. No factor is common to the denominator and all the rest.
#[derive(Clone, Debug)]
pub(crate) struct RationalMatrix {
    pub(crate) numerators: SparseMatrix,
    pub(crate) denominator: BigInt,
}

impl RationalMatrix {
    /// Cancels what is common to a positive denominator and every numerator.
    pub(crate) fn new(numerators: SparseMatrix, denominator: BigInt) -> Self {
        let mut common = denominator.clone();
        for entry in 0..numerators.len() {
            if common.is_one() {
                break;
            }
            common = gcd(&common, &numerators.value(entry));
        }
        if common.is_one() {
            return Self { numerators, denominator };
        }
        let numerators = map_values(&numerators, |_, value| quotient(&value, &common));
        Self { numerators, denominator: quotient(&denominator, &common) }
    }
}

impl From<SparseMatrix> for RationalMatrix {
    fn from(numerators: SparseMatrix) -> Self {
        Self { numerators, denominator: BigInt::one() }
    }
}

/// The matrix with `change(row, value)` in place of each value that is not zero.
pub(crate) fn map_values(
    matrix: &SparseMatrix,
    change: impl Fn(usize, BigInt) -> BigInt,
) -> SparseMatrix {
    let mut triplets = Triplets::default();
    for (row, column, entry) in matrix.entries() {
        triplets.push_wide(row, column, change(row, matrix.value(entry)));
    }
    triplets.build(matrix.height(), matrix.width())
}
