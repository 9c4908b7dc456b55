//! Integers with a bound on their error, and their quotients. Exact ones have the bound zero.

use crate::rational::by_halves;
use crate::ring::ball::Ball;
use crate::ring::bigint::product;
use crate::ring::magnitude::Magnitude;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use std::ops::AddAssign;
use std::sync::Arc;

/// The numbers within `radius` of `middle`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) middle: BigInt,
    pub(super) radius: BigInt,
}

/// A fraction that has not been cancelled. The entries of one solution share their denominator.
#[derive(Clone, Debug)]
pub(crate) struct Quotient {
    pub(crate) above: Interval,
    pub(crate) below: Arc<Interval>,
}

impl Interval {
    pub(crate) fn exact(middle: BigInt) -> Self {
        Self { middle, radius: BigInt::ZERO }
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let middle = product(&self.middle, &other.middle);
        if self.radius.is_zero() && other.radius.is_zero() {
            return Self::exact(middle);
        }
        let largest = other.middle.abs() + &other.radius;
        Self { middle, radius: &self.radius * largest + self.middle.abs() * &other.radius }
    }

    fn to_ball(&self) -> Ball {
        Ball::new(self.middle.clone(), Magnitude::of_integer(self.radius.magnitude()), BigInt::ZERO)
    }
}

impl AddAssign for Interval {
    fn add_assign(&mut self, other: Self) {
        self.middle += other.middle;
        self.radius += other.radius;
    }
}

impl Quotient {
    pub(crate) fn whole(value: BigInt) -> Self {
        Self { above: Interval::exact(value), below: Arc::new(Interval::exact(1.into())) }
    }

    pub(super) fn all_over(numerators: impl Iterator<Item = Interval>, below: BigInt) -> Vec<Self> {
        let below = Arc::new(Interval::exact(below));
        numerators.map(|above| Self { above, below: below.clone() }).collect()
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        Self { above: self.above.times(&other.above), below: self.below.times(&other.below).into() }
    }

    pub(crate) fn reciprocal(self) -> Self {
        Self { above: Arc::unwrap_or_clone(self.below), below: self.above.into() }
    }

    pub(crate) fn sum(terms: Vec<Self>) -> Self {
        by_halves(terms, &Self::plus).unwrap_or_else(|| Self::whole(BigInt::ZERO))
    }

    fn plus(mut self, other: Self) -> Self {
        if self.below.radius.is_zero() && self.below == other.below {
            self.above += other.above;
            return self;
        }
        let mut above = self.above.times(&other.below);
        above += other.above.times(&self.below);
        Self { above, below: self.below.times(&other.below).into() }
    }

    /// Whether two exact quotients are the same number.
    pub(crate) fn equals(&self, other: &Self) -> bool {
        self.above.times(&other.below) == other.above.times(&self.below)
    }

    /// It is `None` if the denominator may be zero.
    pub(crate) fn to_ball(&self, precision: u64) -> Option<Ball> {
        Some(self.above.to_ball().times(&self.below.to_ball().reciprocal(precision)?, precision))
    }
}
