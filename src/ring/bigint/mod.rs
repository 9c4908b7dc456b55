//! Arithmetic on `BigInt`s that stays close to linear time, however long they are.
//!
//! num-bigint reads digits and takes gcds in quadratic time, and it multiplies with no transform. Each
//! function here leaves short numbers to it, and takes long ones through [`Integers`].

mod decimal;
mod division;
mod euclid;

pub(super) use decimal::to_long;
pub(crate) use decimal::{from_decimal, to_decimal};
pub(crate) use division::{div_rem, quotient};
pub(crate) use euclid::{denominator_of, euclid_step, gcd, inverse};

use super::{Integers, Notation, Radix, Ring};
use crate::machine::cost::WORD_BITS;
use crate::machine::rates::rates;
use num_bigint::BigInt;

/// From factors of this length, the ring's product repays converting to it and back.
const RING_FROM_BITS: u64 = 12_000;

fn binary_ring() -> Integers {
    Integers::new(Radix::widest(Notation::Binary))
}

pub(crate) fn product(a: &BigInt, b: &BigInt) -> BigInt {
    if a.bits().min(b.bits()) < RING_FROM_BITS { a * b } else { dot(&[(a, b)]) }
}

/// The sum of the products of `pairs`.
pub(crate) fn dot(pairs: &[(&BigInt, &BigInt)]) -> BigInt {
    if pairs.iter().all(|(a, b)| a.bits().min(b.bits()) < RING_FROM_BITS) {
        return pairs.iter().map(|&(a, b)| a * b).sum();
    }
    let ring = binary_ring();
    let longs = Vec::from_iter(pairs.iter().map(|(a, b)| (ring.element(a), ring.element(b))));
    ring.integer(&ring.dot(longs.iter().map(|(a, b)| (a, b))))
}

pub(crate) fn power(base: &BigInt, exponent: u64) -> BigInt {
    if exponent == 0 {
        return 1.into();
    }
    let half = power(base, exponent / 2);
    let square = product(&half, &half);
    if exponent % 2 == 1 { product(&square, base) } else { square }
}

/// The number with these digits in a long base, lowest first.
pub(crate) fn from_digits(mut digits: Vec<BigInt>, mut base: BigInt) -> BigInt {
    while digits.len() > 1 {
        let join = |pair: &[BigInt]| {
            pair.get(1).map_or(BigInt::ZERO, |high| product(high, &base)) + &pair[0]
        };
        digits = digits.chunks(2).map(join).collect();
        if digits.len() > 1 {
            base = product(&base, &base);
        }
    }
    digits.pop().unwrap_or_default()
}

/// What a product takes, of factors with so many bits.
pub(crate) fn product_seconds(bits: f64, other_bits: f64) -> f64 {
    /// Past this many words in the shorter factor, a product takes no longer for each word of the other.
    const MOST_WORDS: f64 = 150.0;
    let [short, long] = [bits.min(other_bits), bits.max(other_bits)].map(|bits| bits / WORD_BITS);
    rates().allocation + (long + 1.0) * (short.min(MOST_WORDS) + 1.0) * rates().word_product
}

/// What a greatest common divisor takes, of two numbers with so many bits.
pub(crate) fn gcd_seconds(bits: f64) -> f64 {
    /// Each word takes one of Lehmer's steps, and each level of halving takes so many products.
    const ALLOCATIONS_PER_WORD: f64 = 20.0;
    const PRODUCTS_PER_LEVEL: f64 = 6.0;
    let words = bits / WORD_BITS + 1.0;
    ALLOCATIONS_PER_WORD * words * rates().allocation
        + PRODUCTS_PER_LEVEL * words.log2() * product_seconds(bits / 4.0, bits)
}

#[cfg(test)]
mod tests;
