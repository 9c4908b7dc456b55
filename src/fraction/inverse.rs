//! What stands for a denominator under a modulus.

use crate::number::excerpt;
use crate::ring::bigint;
use crate::ring::bigint::product;
use crate::{Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;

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

/// The residue of `above`/`below`.
pub(crate) fn residue_of(above: &BigInt, below: &BigInt, modulus: &BigInt) -> Result<BigInt> {
    Ok(product(above, &inverse_of_denominator(below, modulus)?).mod_floor(modulus))
}
