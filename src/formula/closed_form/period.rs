//! Finds a t for which the t-th power of every root is rational or quadratic.
//!
//! Modulo a prime q such a power lies in the field of q² elements, so the order of x^(q² - 1)
//! divides t. For most polynomials that order is huge, and the first prime says no. Once it is 1
//! for every prime, the powers lie in a field made of square roots, whose roots of unity all have
//! orders dividing 24: only such a factor can still be missing from t.

use super::{WAY_OUT, cost};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::polynomial::QuotientRing;
use crate::polynomial::integer_polynomial::distinct_powers;
use crate::polynomial::lift::most_bits;
use crate::polynomial::low_factors::low_factors;
use crate::polynomial::prime_polynomial::has_distinct_units;
use crate::progress::Progress;
use crate::ring::word::{self, Modulus, PRIME_BITS};
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use rustc_hash::FxHashMap;

/// The greatest t that is sought, unless the degree is greater.
const MAX_EXPONENT: usize = 420;

/// Each prime misses a factor of t with a chance of at most about a half, so this many are asked.
const PRIMES_ASKED: usize = 32;

/// The factors of t that no prime shows: the divisors of 24.
const HIDDEN_FACTORS: [usize; 8] = [1, 2, 3, 4, 6, 8, 12, 24];

/// An exponent t that makes the power of every root rational or quadratic.
pub(super) struct Split {
    pub(super) exponent: usize,
    /// The irreducible polynomials of the powers.
    pub(super) factors: Vec<Vec<BigInt>>,
}

/// Finds such a t, if there is one, for a monic f whose roots are distinct and not zero.
pub(super) fn split(f: &[BigInt], context: &Context) -> Result<Option<Split>> {
    let most = MAX_EXPONENT.max(f.len());
    let images = word::narrow_primes().map(|prime| (prime.of_each(f), prime));
    let (mut known, progress) = (1, Progress::unmeasured(context, "closed form"));
    for (image, prime) in images.filter(|(f, q)| has_distinct_units(f, *q)).take(PRIMES_ASKED) {
        match order(&image, prime, most, progress)?.map(|order| order.lcm(&known)) {
            Some(multiple) if multiple <= most => known = multiple,
            _ => return Ok(None),
        }
    }
    let exponents = HIDDEN_FACTORS.map(|hidden| hidden * known);
    for exponent in exponents.into_iter().filter(|&exponent| exponent <= most) {
        let (degree, bits) = (f.len() as f64, exponent as f64 * most_bits(f) as f64);
        let primes = bits / PRIME_BITS as f64 + 1.0;
        let each = degree * (cost::scaling(bits) + degree * rates().word_product);
        cost::check(Cost::serial(primes * each, degree * cost::bytes(bits)), WAY_OUT, context)?;
        let (factors, rest) = low_factors(&distinct_powers(f, exponent, progress)?, context)?;
        if rest.len() == 1 {
            return Ok(Some(Split { exponent, factors }));
        }
    }
    Ok(None)
}

/// The order of x^(q² - 1) modulo f, by baby steps and giant steps, unless it is far over `most`.
fn order(f: &[u64], prime: Modulus, most: usize, progress: Progress<'_>) -> Result<Option<usize>> {
    if f.len() <= 3 {
        return Ok(Some(1));
    }
    let ring = QuotientRing::new(&prime, f);
    let base = ring.power(&0, &(prime.get().pow(2) - 1).into(), progress)?;
    let (mut power, mut exponents) = (ring.power(&0, &0u8.into(), progress)?, FxHashMap::default());
    let stride = most.isqrt() + 1;
    for exponent in 0..stride {
        progress.report(0.0)?;
        if exponents.insert(power.clone(), exponent).is_some() {
            return Ok(Some(exponent));
        }
        power = ring.mul(&power, &base);
    }
    let mut giant = power.clone();
    for step in 1..=stride {
        progress.report(0.0)?;
        if let Some(exponent) = exponents.get(&giant) {
            return Ok(Some(step * stride - exponent));
        }
        giant = ring.mul(&giant, &power);
    }
    Ok(None)
}
