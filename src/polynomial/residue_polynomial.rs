//! The routines on polynomials modulo a word, for callers that hold the modulus by value.

use crate::polynomial;
use crate::ring::word::Modulus;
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

#[cfg(test)]
pub(crate) fn power_of_x(n: &num_bigint::BigUint, m: &[u64], modulus: Modulus) -> Vec<u64> {
    polynomial::power_of_x(&modulus, n, m, crate::progress::Progress::none())
        .expect("nobody can cancel")
}
