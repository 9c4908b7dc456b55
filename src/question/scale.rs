//! The denominators of a question.
//!
//! A matrix of fractions is A = B/d, and its vectors have a denominator e between them. The answer
//! for n moves is that for B over e·dⁿ.

use num_bigint::BigInt;
use num_traits::One;

/// What divides the integer answer for n moves: `factor`·`base`ⁿ. Both are positive.
#[derive(Clone, Debug)]
pub(crate) struct Scale {
    pub(crate) factor: BigInt,
    pub(crate) base: BigInt,
}

impl Scale {
    pub(crate) fn one() -> Self {
        Self { factor: BigInt::one(), base: BigInt::one() }
    }

    pub(crate) fn is_one(&self) -> bool {
        self.factor.is_one() && self.base.is_one()
    }
}
