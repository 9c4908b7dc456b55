//! The routines on polynomials modulo a word, for callers that hold the modulus by value.

use crate::polynomial;
pub(crate) use crate::polynomial::reversed;
use crate::progress::Progress;
use crate::ring::word::Modulus;
use num_bigint::BigUint;
use std::ops::Range;

pub(crate) fn product(a: &[u64], b: &[u64], modulus: Modulus) -> Vec<u64> {
    polynomial::product(&modulus, a, b)
}

pub(crate) fn product_part(
    a: &[u64],
    b: &[u64],
    wanted: Range<usize>,
    modulus: Modulus,
) -> Vec<u64> {
    polynomial::product_part(&modulus, a, b, wanted)
}

pub(crate) fn series(a: &[u64], b: &[u64], length: usize, modulus: Modulus) -> Vec<u64> {
    polynomial::series(&modulus, a, b, length)
}

pub(crate) struct QuotientRing<'a>(&'a [u64], Modulus);

impl<'a> QuotientRing<'a> {
    pub(crate) fn new(m: &'a [u64], modulus: Modulus) -> Self {
        Self(m, modulus)
    }

    pub(crate) fn mul(&self, a: &[u64], b: &[u64]) -> Vec<u64> {
        polynomial::QuotientRing::new(&self.1, self.0).mul(a, b)
    }

    pub(crate) fn power(&self, shift: u64, n: &BigUint) -> Vec<u64> {
        let ring = polynomial::QuotientRing::new(&self.1, self.0);
        ring.power(&shift, n, Progress::none()).expect("nobody can cancel")
    }
}

#[cfg(test)]
pub(crate) fn power_of_x(n: &BigUint, m: &[u64], modulus: Modulus) -> Vec<u64> {
    polynomial::power_of_x(&modulus, n, m, Progress::none()).expect("nobody can cancel")
}
