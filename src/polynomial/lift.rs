//! From monic polynomials modulo primes to one over the integers.
//!
//! Modulo a prime, a minimal polynomial is the true one's image or, for finitely many unlucky
//! primes, a proper divisor of it. So images of the highest degree are joined by Chinese
//! remaindering, and a candidate that annihilates over the integers is the true one. k primes and
//! degree d cost k images and dk² word products.

use crate::machine::threads;
use crate::polynomial::{berlekamp_massey, product_part};
use crate::progress::Progress;
use crate::ring::IncrementalCrt;
use crate::ring::word::{self, Modulus, PRIME_BITS};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::Zero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A candidate is offered once it is this many bits short of the primes' product.
const SETTLED_BITS: u64 = 16;
/// Images that take longer are worth waking other threads for.
const SLOW_IMAGE: Duration = Duration::from_micros(150);
/// Checks of more word products than this are too.
const LONG_CHECK: u64 = 300_000;

/// The integer polynomial with these images that `accept` proves right.
pub(crate) fn lift(
    image: impl Fn(Modulus) -> Result<Vec<u64>> + Sync,
    mut accept: impl FnMut(&[BigInt]) -> Result<bool>,
) -> Result<Vec<BigInt>> {
    lift_until(word::primes(), image, |joined| {
        Ok(joined.is_settled() && accept(&joined.coefficients)?)
    })
}

/// Joins images until `done` says so, or fails.
pub(crate) fn lift_until(
    mut primes: impl Iterator<Item = Modulus>,
    image: impl Fn(Modulus) -> Result<Vec<u64>> + Sync,
    mut done: impl FnMut(&IncrementalCrt) -> Result<bool>,
) -> Result<Vec<BigInt>> {
    let mut joined = IncrementalCrt::new(0);
    let mut batch = 1;
    loop {
        let began = Instant::now();
        let primes: Vec<Modulus> = primes.by_ref().take(batch).collect();
        if primes.is_empty() {
            return Err(Error::limit("the coefficients are too long to be found from primes"));
        }
        let images = threads::map(true, primes.len(), |at| image(primes[at]));
        batch = if began.elapsed() > SLOW_IMAGE { rayon::current_num_threads() } else { 1 };
        for (prime, image) in primes.into_iter().zip(images) {
            if joined.join_if_lucky(&image?, prime) && done(&joined)? {
                return Ok(joined.coefficients);
            }
        }
    }
}

impl IncrementalCrt {
    /// Takes in an image, unless its degree shows that its prime is unlucky.
    fn join_if_lucky(&mut self, image: &[u64], prime: Modulus) -> bool {
        if image.len() < self.coefficients.len() {
            return false;
        }
        if image.len() > self.coefficients.len() {
            *self = Self::new(image.len());
        }
        self.join(image, prime);
        true
    }

    /// Whether the coefficients are too small to be an accident of too few primes.
    fn is_settled(&self) -> bool {
        most_bits(&self.coefficients) + SETTLED_BITS < self.product.bits()
    }
}

pub(crate) fn most_bits(integers: &[BigInt]) -> u64 {
    integers.iter().map(BigInt::bits).max().unwrap_or(0)
}

/// A b for which no determinant of `order` rows with entries of `bits` bits reaches 2^b.
pub(crate) fn hadamard_bits(order: usize, bits: u64) -> u64 {
    order as u64 * (bits + u64::from(order.max(1).ilog2()) / 2 + 1) + 1
}

/// The minimal polynomial of a sequence that obeys a monic integer recurrence of order at most
/// `bound`, from its first `2 * bound` terms.
///
/// What m leaves of the sequence obeys that recurrence too, so `bound` zeros in a row prove m.
pub(crate) fn minimal_polynomial(
    terms: &[BigInt],
    bound: usize,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    let (terms, none) = (&terms[..2 * bound], || {
        Error::no_solution(format!("no recurrence of order {bound} fits"))
    });
    let most = hadamard_bits(bound, most_bits(terms));
    let allowed_bits = |order| if order <= bound { Ok(most) } else { Err(none()) };
    fit(terms, bound, allowed_bits, |_| none(), progress)
}

/// The shortest monic integer recurrence of `terms`, checked on up to `checks` of them in a row.
///
/// `allowed_bits` may refuse an order, or says how long its coefficients can be. If they are longer,
/// or are fractions, `too_long` makes the error for that order.
pub(crate) fn fit(
    terms: &[BigInt],
    checks: usize,
    allowed_bits: impl Fn(usize) -> Result<u64>,
    too_long: impl Fn(usize) -> Error,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    /// The least number of terms that are checked between two reports.
    const BLOCK: usize = 1 << 15;
    let share = AtomicU64::new(0f64.to_bits());
    let standing = || progress.at(f64::from_bits(share.load(Ordering::Relaxed)));
    let image = |prime: Modulus| {
        Ok(berlekamp_massey::shortest_recurrence(&prime, &prime.of_each(terms), standing())?)
    };
    let holds = |m: &[BigInt]| -> Result<bool> {
        let (order, block) = (m.len() - 1, BLOCK.max(m.len()));
        let checks = checks.min(terms.len() - order);
        for start in (0..checks).step_by(block) {
            standing().report(0.0)?;
            if !annihilates(m, &terms[start..checks.min(start + block) + order]) {
                return Ok(false);
            }
        }
        Ok(true)
    };
    lift_until(word::primes(), image, |joined| {
        let order = joined.coefficients.len() - 1;
        let done = joined.product.bits() as f64 / (allowed_bits(order)? + 2 * PRIME_BITS) as f64;
        if joined.is_settled() && holds(&joined.coefficients)? {
            return Ok(true);
        }
        share.store(done.to_bits(), Ordering::Relaxed);
        if done <= 1.0 { Ok(false) } else { Err(too_long(order)) }
    })
}

/// Whether Σ m\[i\] terms\[n + i\] = 0 over the integers, wherever the terms reach.
pub(crate) fn annihilates(m: &[BigInt], terms: &[BigInt]) -> bool {
    let (m_bits, term_bits) = (most_bits(m), most_bits(terms));
    let primes = (m_bits + term_bits + u64::from(m.len().ilog2()) + 1).div_ceil(PRIME_BITS);
    let products = (m.len() * (terms.len() + 1).saturating_sub(m.len())) as u64;
    // Costs are in products of words.
    const ALLOCATION: u64 = 40;
    const REDUCING_A_WORD: u64 = 3;
    const FINDING_A_PRIME: u64 = 5000;
    let (m_words, term_words) =
        [m_bits, term_bits].map(|bits| bits / u64::from(u64::BITS) + 1).into();
    let directly = products.saturating_mul(m_words * term_words / 2 + ALLOCATION);
    let reducing = REDUCING_A_WORD * term_words * terms.len() as u64;
    let by_primes = primes.saturating_mul(products + reducing + FINDING_A_PRIME);
    let is_long = directly.min(by_primes) > LONG_CHECK;
    if directly <= by_primes {
        return threads::all(is_long, terms.windows(m.len()).len(), &|first| {
            let pairs =
                m.iter().zip(&terms[first..]).filter(|(coefficient, _)| !coefficient.is_zero());
            pairs.map(|(coefficient, term)| coefficient * term).sum::<BigInt>().is_zero()
        });
    }
    // A sum that is smaller than the primes' product, and a multiple of each, is zero.
    let primes: Vec<Modulus> = word::primes().take(primes as usize).collect();
    threads::all(is_long, primes.len(), &|at| {
        let prime = primes[at];
        let reversed: Vec<u64> = m.iter().rev().map(|c| prime.of_big(c)).collect();
        let (terms, full) = (prime.of_each(terms), m.len() - 1..terms.len());
        product_part(&prime, &reversed, &terms, full).iter().all(|&sum| sum == 0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_traits::One;

    fn shortest_recurrence(terms: &[BigInt], bound: usize) -> Result<Vec<BigInt>> {
        minimal_polynomial(terms, bound, Progress::none())
    }

    /// The terms of m's recurrence from 0, .., 0, 1, of which m is the minimal polynomial.
    fn impulse(m: &[BigInt], length: usize) -> Vec<BigInt> {
        let order = m.len() - 1;
        let mut terms = vec![BigInt::ZERO; order];
        terms[order - 1] = BigInt::one();
        for n in 0..length - order {
            terms.push(-m.iter().zip(&terms[n..]).map(|(c, term)| c * term).sum::<BigInt>());
        }
        terms
    }

    #[test]
    fn recovers_recurrences_and_sees_one_wrong_term() {
        let mut rng = fastrand::Rng::with_seed(3);
        for (order, power) in [(1, 1), (2, 300), (10, 3), (64, 1), (150, 1)] {
            let low = (0..order).map(|_| BigInt::from(rng.i32(-99..99)).pow(power));
            let m: Vec<BigInt> = low.chain([BigInt::one()]).collect();
            let mut terms = impulse(&m, 2 * order + 4);
            assert_eq!(shortest_recurrence(&terms, order + 2).unwrap(), m);
            terms[2 * order + 3] += word::primes().next().unwrap().get();
            assert!(!annihilates(&m, &terms));
        }
        assert_eq!(shortest_recurrence(&[], 0).unwrap(), [BigInt::one()]);
    }

    #[test]
    fn unlucky_primes_cost_only_time() {
        let unlucky: BigInt = word::primes().take(5).map(Modulus::get).product();
        // Modulo the first primes, 1 + (1 + unlucky)^n looks constant.
        let root: BigInt = &unlucky + 1;
        let terms: Vec<BigInt> = (0..4).map(|n| root.pow(n) + 1).collect();
        assert_eq!(shortest_recurrence(&terms, 2).unwrap(), [root.clone(), -root - 1, 1.into()]);
    }

    #[test]
    fn a_false_bound_is_an_error() {
        assert!(shortest_recurrence(&[2, 1].map(BigInt::from), 1).is_err());
        assert!(shortest_recurrence(&[0, 1].map(BigInt::from), 1).is_err());
    }
}
