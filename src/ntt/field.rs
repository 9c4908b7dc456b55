//! Arithmetic on doubles modulo a prime p just under 2^50, reduced lazily.
//!
//! Values are integers, and bounds are in units of p. For |a·b| < 2^51·p, the product h = a·b as
//! rounded and its error h − a·b are both exact. The quotient q = round(h/p) is within
//! 1/2 + |a·b/p|·2^-52 of a·b/p, so h − q·p is a small integer and exact too. Hence:
//!
//! - `reduce` gives at most 1/2 (and under 2^-40 more, which the room left by p < 2^50 absorbs);
//! - `mul` of a value up to α ≤ 4 by a reduced one gives at most 1/2 + α/8.
//!
//! Nothing here needs p to be prime, and a smaller p only leaves more room.

use crate::machine::simd::{Lanes, ROUNDER};
use pulp::Simd;

/// A prime in registers.
#[derive(Clone, Copy)]
pub(crate) struct Field<S: Simd> {
    pub(crate) simd: S,
    prime: Lanes<S>,
    reciprocal: Lanes<S>,
    rounder: Lanes<S>,
}

impl<S: Simd> Field<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, prime: u64) -> Self {
        Self {
            simd,
            prime: Lanes::splat(simd, prime as f64),
            reciprocal: Lanes::splat(simd, 1.0 / prime as f64),
            rounder: Lanes::splat(simd, ROUNDER),
        }
    }

    #[inline(always)]
    pub(crate) fn splat(self, value: f64) -> Lanes<S> {
        Lanes::splat(self.simd, value)
    }

    #[inline(always)]
    pub(crate) fn load(self, source: &[f64]) -> Lanes<S> {
        Lanes::load(self.simd, source)
    }

    #[inline(always)]
    pub(crate) fn reduce(self, a: Lanes<S>) -> Lanes<S> {
        a.minus_product(a.rounded_product(self.reciprocal, self.rounder), self.prime)
    }

    #[inline(always)]
    pub(crate) fn mul(self, a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
        let rounded = a * b;
        self.reduce(rounded) - rounded.minus_product(a, b)
    }
}

/// The reduced product of two reduced values, one lane wide.
#[inline(always)]
pub(super) fn scalar_product(prime: u64, a: f64, b: f64) -> f64 {
    let (prime, rounded) = (prime as f64, a * b);
    let reduce = |x: f64| (ROUNDER - x.mul_add(1.0 / prime, ROUNDER)).mul_add(prime, x);
    reduce(reduce(rounded) + a.mul_add(b, -rounded))
}
