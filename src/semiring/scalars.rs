//! The types that hold a cost, from a bit to an integer of any length.
//!
//! Whoever picks a machine integer has bounded every cost that can arise. Its greatest value means that
//! there is no walk, and takes no part in any sum.

use crate::matrix::sparse::{SparseMatrix, Values};
use num_bigint::BigInt;

/// The cost of the best walk so far, if there is a walk.
pub(crate) trait Dioid: Clone + PartialEq + Send + Sync {
    const NO_WALK: Self;

    fn of(cost: &BigInt) -> Self;

    fn of_word(cost: i64) -> Self;

    fn cost(&self) -> Option<BigInt>;

    /// This walk and then an arc, which must be a cost.
    fn then(&self, arc: &Self) -> Self;

    fn is_better(&self, other: &Self) -> bool;

    #[inline(always)]
    fn best(self, other: Self) -> Self {
        if other.is_better(&self) { other } else { self }
    }
}

/// Costs that can be scaled.
pub(crate) trait Tropical: Dioid {
    fn times(&self, factor: usize) -> Self;
}

/// Whether there is a walk, where every arc costs nothing.
impl Dioid for bool {
    const NO_WALK: Self = false;

    fn of(_: &BigInt) -> Self {
        true
    }

    fn of_word(_: i64) -> Self {
        true
    }

    fn cost(&self) -> Option<BigInt> {
        self.then_some(BigInt::ZERO)
    }

    #[inline(always)]
    fn then(&self, _: &Self) -> Self {
        *self
    }

    #[inline(always)]
    fn is_better(&self, other: &Self) -> bool {
        self > other
    }
}

macro_rules! machine_costs {
    ($($integer:ty),*) => {$(
        impl Dioid for $integer {
            const NO_WALK: Self = Self::MAX;

            fn of(cost: &BigInt) -> Self {
                cost.try_into().expect("the costs have been bounded")
            }

            #[inline(always)]
            fn of_word(cost: i64) -> Self {
                cost as Self
            }

            fn cost(&self) -> Option<BigInt> {
                (*self != Self::NO_WALK).then(|| (*self).into())
            }

            #[inline(always)]
            fn then(&self, arc: &Self) -> Self {
                std::hint::select_unpredictable(*self == Self::NO_WALK, *self, self.wrapping_add(*arc))
            }

            #[inline(always)]
            fn is_better(&self, other: &Self) -> bool {
                self < other
            }
        }
    )*};
}

machine_costs!(i32, i64, i128);

impl Tropical for i128 {
    fn times(&self, factor: usize) -> Self {
        if *self == Self::NO_WALK { *self } else { self * factor as i128 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LongCost(pub(crate) Option<BigInt>);

impl Dioid for LongCost {
    const NO_WALK: Self = Self(None);

    fn of(cost: &BigInt) -> Self {
        Self(Some(cost.clone()))
    }

    fn of_word(cost: i64) -> Self {
        Self(Some(cost.into()))
    }

    fn cost(&self) -> Option<BigInt> {
        self.0.clone()
    }

    fn then(&self, arc: &Self) -> Self {
        Self(self.0.as_ref().zip(arc.0.as_ref()).map(|(cost, arc)| cost + arc))
    }

    fn is_better(&self, other: &Self) -> bool {
        self.0.as_ref().is_some_and(|cost| other.0.as_ref().is_none_or(|other| cost < other))
    }
}

impl Tropical for LongCost {
    fn times(&self, factor: usize) -> Self {
        Self(self.0.as_ref().map(|cost| cost * factor))
    }
}

/// The cost that each entry of a matrix stands for.
pub(crate) fn costs_of<T: Dioid>(matrix: &SparseMatrix) -> Vec<T> {
    if matrix.is_all_ones() {
        return vec![T::of_word(0); matrix.len()];
    }
    match matrix.values() {
        Values::Narrow(codes) => codes.iter().map(|code| T::of_word(code >> 1)).collect(),
        Values::Wide(codes) => codes.iter().map(|code| T::of(&(code >> 1u8))).collect(),
    }
}
