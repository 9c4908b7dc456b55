//! What stands for a denominator under a modulus.

use crate::number::excerpt;
use crate::ring::bigint;
use crate::{Error, Result};
use num_bigint::BigInt;

/// The residue of 1/`denominator`. It is an error if there is none.
pub(crate) fn inverse_of_denominator(denominator: &BigInt, modulus: &BigInt) -> Result<BigInt> {
    bigint::inverse(denominator, modulus).ok_or_else(|| {
        let common = bigint::gcd(denominator, modulus);
        let [denominator, modulus, common] =
            [denominator, modulus, &common].map(|value| excerpt(&bigint::to_decimal(value)));
        Error::input(format!(
            "the denominator {denominator} has no inverse modulo {modulus}, since both are \
             multiples of {common}"
        ))
    })
}
