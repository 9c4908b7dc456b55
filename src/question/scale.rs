//! The denominators of a question.
//!
//! A matrix of fractions is A = B/d, and its vectors have a denominator e between them. The answer
//! for n moves is that for B over e·dⁿ.

use crate::matrix::fractions::FractionMatrix;
use crate::matrix::sparse::SparseMatrix;
use num_bigint::BigInt;
use num_traits::One;

/// What divides the integer answer for n moves: `factor`·`base`ⁿ. Both are positive.
#[derive(Clone, Debug)]
pub(crate) struct Scale {
    pub(crate) factor: BigInt,
    pub(crate) base: BigInt,
    /// A denominator for each entry of the matrix, in its place, where a common one would be far
    /// longer. The base is then 1.
    pub(crate) own: Option<SparseMatrix>,
}

impl Scale {
    /// The denominators of a matrix's entries, and a factor.
    pub(crate) fn of(factor: BigInt, entries: &FractionMatrix) -> Self {
        let own = entries.own_denominators().cloned();
        let base = if own.is_some() { BigInt::one() } else { entries.common_denominator().clone() };
        Self { factor, base, own }
    }

    pub(crate) fn new(factor: BigInt, base: BigInt) -> Self {
        Self { factor, base, own: None }
    }

    pub(crate) fn one() -> Self {
        Self::new(BigInt::one(), BigInt::one())
    }

    pub(crate) fn is_one(&self) -> bool {
        self.factor.is_one() && self.base.is_one() && self.own.is_none()
    }
}
