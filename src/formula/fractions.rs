//! Sums and products of fractions that skip the search for a common divisor where they can.

use crate::fraction::inverse_of_denominator;
use crate::rational::lowest_terms;
use crate::ring::bigint::gcd;
use crate::{Options, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// The length of the longer of its two parts.
pub(super) fn bits(value: &Rational) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

/// The sum of the products of `pairs`.
pub(super) fn dot<'a>(pairs: impl Iterator<Item = (&'a Rational, &'a Rational)>) -> Rational {
    let (mut above, mut below) = (BigInt::ZERO, BigInt::one());
    for (a, b) in pairs.filter(|(a, b)| !a.is_zero() && !b.is_zero()) {
        let product = a.numer() * b.numer();
        if a.is_integer() && b.is_integer() && below.is_one() {
            above += product;
            continue;
        }
        let denominator = a.denom() * b.denom();
        let common = gcd(&below, &denominator);
        let new_part = denominator / &common;
        above = above * &new_part + product * (&below / common);
        below *= new_part;
    }
    lowest_terms(above, below)
}

/// The residue that stands for a fraction.
pub(super) fn residue(value: &Rational, modulus: &BigInt) -> Result<BigInt> {
    if value.is_integer() {
        return Ok(value.numer().mod_floor(modulus));
    }
    Ok((value.numer() * inverse_of_denominator(value.denom(), modulus)?).mod_floor(modulus))
}

/// The same value or, under a modulus, its residue.
pub(super) fn in_use(value: Rational, options: &Options) -> Result<Rational> {
    match options.checked_modulus()? {
        Some(modulus) => residue(&value, modulus).map(Rational::from_integer),
        None => Ok(value),
    }
}

/// A power by repeated squaring.
pub(super) fn raised<T: Clone>(
    one: T,
    base: &T,
    exponent: u64,
    mut times: impl FnMut(T, T) -> Result<T>,
) -> Result<T> {
    let bits = u64::BITS - exponent.leading_zeros();
    (0..bits).rev().try_fold(one, |power, bit| {
        let square = times(power.clone(), power)?;
        if exponent >> bit & 1 == 1 { times(square, base.clone()) } else { Ok(square) }
    })
}
