//! Finds a t for which the t-th power of every root is rational or quadratic.
//!
//! Modulo a prime q such a power lies in the field of q² elements, so the order of x^(q² - 1)
//! divides t. For most polynomials that order is huge, and the first prime says no. Once it is 1
//! for every prime, the powers lie in a field made of square roots, whose roots of unity all have
//! orders dividing 24: only such a factor can still be missing from t.

use crate::polynomial::integer_polynomial::distinct_powers;
use crate::polynomial::low_factors::low_factors;
use crate::polynomial::prime_polynomial::has_distinct_units;
use crate::polynomial::residue_polynomial::QuotientRing;
use crate::ring::word::{self, Modulus};
use crate::{Options, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use rustc_hash::FxHashMap;

/// The greatest t that is sought, unless the degree is greater.
pub(super) const MAX_EXPONENT: usize = 420;

/// A factor of t hides from at most about half of all primes.
const PRIMES_ASKED: usize = 32;

pub(super) struct Split {
    pub(super) exponent: usize,
    /// The irreducible polynomials of the powers.
    pub(super) factors: Vec<Vec<BigInt>>,
}

/// Such a t for a monic f with distinct non-zero roots.
pub(super) fn split(f: &[BigInt], options: &Options) -> Result<Option<Split>> {
    let most = MAX_EXPONENT.max(f.len());
    let images = word::narrow_primes().map(|prime| (prime.of_each(f), prime));
    let mut known = 1;
    for (image, prime) in images.filter(|(f, q)| has_distinct_units(f, *q)).take(PRIMES_ASKED) {
        options.progress("closed form", 0.0)?;
        match order(&image, prime, most).map(|order| order.lcm(&known)) {
            Some(multiple) if multiple <= most => known = multiple,
            _ => return Ok(None),
        }
    }
    let exponents = [1, 2, 3, 4, 6, 8, 12, 24].map(|hidden| hidden * known);
    for exponent in exponents.into_iter().filter(|&exponent| exponent <= most) {
        if let Some(factors) = low_factors(&distinct_powers(f, exponent)?) {
            return Ok(Some(Split { exponent, factors }));
        }
    }
    Ok(None)
}

/// The order of x^(q² - 1) modulo f, by baby steps and giant steps, unless it is far over `most`.
fn order(f: &[u64], prime: Modulus, most: usize) -> Option<usize> {
    if f.len() <= 3 {
        return Some(1);
    }
    let ring = QuotientRing::new(f, prime);
    let base = ring.power(0, &(prime.get().pow(2) - 1).into());
    let (mut power, mut exponents) = (ring.power(0, &0u8.into()), FxHashMap::default());
    let stride = most.isqrt() + 1;
    for exponent in 0..stride {
        if exponents.insert(power.clone(), exponent).is_some() {
            return Some(exponent);
        }
        power = ring.mul(&power, &base);
    }
    let giants = std::iter::successors(Some(power.clone()), |giant| Some(ring.mul(giant, &power)));
    (1..=stride).zip(giants).find_map(|(step, giant)| Some(step * stride - exponents.get(&giant)?))
}
