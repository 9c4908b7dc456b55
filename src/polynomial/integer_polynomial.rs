//! Polynomials over the integers, by the schoolbook rules.

use crate::Result;
use crate::machine::heartbeat::beat;
use crate::polynomial::berlekamp_massey::shortest_recurrence;
use crate::polynomial::{lift, prime_polynomial, reversed, series};
use crate::progress::Progress;
use crate::ring::word::{self, Modulus};
use num_bigint::BigInt;
use num_traits::{One, Zero};

/// The first `length` coefficients of a product.
pub(crate) fn product_start(a: &[BigInt], b: &[BigInt], length: usize) -> Vec<BigInt> {
    let mut product = vec![BigInt::ZERO; length];
    let used: Vec<usize> = (0..b.len()).filter(|&power| !b[power].is_zero()).collect();
    for (power, a) in a.iter().enumerate().take(length).filter(|(_, a)| !a.is_zero()) {
        beat();
        for &other in used.iter().take_while(|&other| power + other < length) {
            product[power + other] += a * &b[other];
        }
    }
    product
}

pub(crate) fn product(a: &[BigInt], b: &[BigInt]) -> Vec<BigInt> {
    product_start(a, b, a.len() + b.len() - 1)
}

pub(crate) fn product_of_all<'a>(factors: impl Iterator<Item = &'a Vec<BigInt>>) -> Vec<BigInt> {
    factors.fold(vec![BigInt::one()], |all, factor| product(&all, factor))
}

/// The value at an integer, by Horner's rule.
pub(crate) fn evaluate(a: &[BigInt], at: &BigInt) -> BigInt {
    a.iter().rev().fold(BigInt::ZERO, |value, coefficient| value * at + coefficient)
}

/// How many factors of x a monic m has. That many first terms of its recurrence bear on no later one.
pub(crate) fn delay(m: &[BigInt]) -> usize {
    m.iter().take_while(|coefficient| coefficient.is_zero()).count()
}

/// a / m, if the monic m divides a.
pub(crate) fn divide(a: &[BigInt], m: &[BigInt]) -> Option<Vec<BigInt>> {
    let (mut rest, degree) = (a.to_vec(), m.len() - 1);
    for top in (degree..rest.len()).rev() {
        let (below, above) = rest.split_at_mut(top);
        if !above[0].is_zero() {
            beat();
            below[top - degree..].iter_mut().zip(m).for_each(|(rest, m)| *rest -= m * &above[0]);
        }
    }
    let quotient = rest.split_off(degree.min(a.len()));
    rest.iter().all(Zero::is_zero).then_some(quotient)
}

pub(crate) fn derivative(a: &[BigInt]) -> Vec<BigInt> {
    a.iter().enumerate().skip(1).map(|(power, coefficient)| coefficient * power).collect()
}

/// a(x^stride).
pub(crate) fn inflate(a: &[BigInt], stride: usize) -> Vec<BigInt> {
    let mut inflated = vec![BigInt::ZERO; (a.len() - 1) * stride + 1];
    inflated.iter_mut().step_by(stride).zip(a).for_each(|(place, a)| place.clone_from(a));
    inflated
}

/// The h and the greatest stride with a(x) = h(x^stride).
pub(crate) fn deflate(a: &[BigInt]) -> (Vec<BigInt>, usize) {
    let powers = (0..a.len()).filter(|&power| !a[power].is_zero());
    let stride = powers.fold(0, num_integer::gcd).max(1);
    (a.iter().step_by(stride).cloned().collect(), stride)
}

/// Lengthens at least deg m terms of the recurrence of a monic m.
pub(crate) fn extend_terms(m: &[BigInt], terms: &mut Vec<BigInt>, length: usize) {
    let degree = m.len() - 1;
    let used: Vec<usize> = (0..degree).filter(|&power| !m[power].is_zero()).collect();
    while terms.len() < length {
        beat();
        let window = &terms[terms.len() - degree..];
        terms.push(-used.iter().map(|&power| &m[power] * &window[power]).sum::<BigInt>());
    }
}

/// The monic polynomial that has each root of a monic f once.
///
/// It is the minimal polynomial of the roots' power sums, which f′/f generates, and it is right
/// when it clears the poles of f′/f.
pub(crate) fn distinct_roots(f: &[BigInt], progress: Progress<'_>) -> Result<Vec<BigInt>> {
    let slope = derivative(f);
    let image = |prime: Modulus| -> Result<Vec<u64>> {
        let [slope, f] = [&slope[..], f].map(|a| reversed(&prime.of_each(a)));
        let power_sums = series(&prime, &slope, &f, 2 * slope.len(), progress)?;
        Ok(shortest_recurrence(&prime, &power_sums, progress)?)
    };
    if image(word::primes().next().expect("there are primes"))?.len() == f.len() {
        return Ok(f.to_vec());
    }
    lift::lift(image, |g| Ok(divide(&product(g, &slope), f).is_some()))
}

/// A monic f as a product of powers of polynomials with distinct roots, each a proper factor of
/// the one before.
pub(crate) fn squarefree_decomposition(
    f: &[BigInt],
    progress: Progress<'_>,
) -> Result<Vec<(Vec<BigInt>, usize)>> {
    let (mut rest, mut layers) = (f.to_vec(), vec![]);
    while rest.len() > 1 {
        let (layer, mut times) = (distinct_roots(&rest, progress)?, 0);
        while let Some(quotient) = divide(&rest, &layer) {
            progress.report(0.0)?;
            (rest, times) = (quotient, times + 1);
        }
        layers.push((layer, times));
    }
    Ok(layers)
}

/// The monic greatest common divisor of a monic f and any g, and the rest of f.
///
/// Modulo a prime the divisor can only grow, so one that divides both is the greatest.
pub(crate) fn common_factor(
    f: &[BigInt],
    g: &[BigInt],
    progress: Progress<'_>,
) -> Result<[Vec<BigInt>; 2]> {
    let image = |prime: Modulus| -> Result<Vec<u64>> {
        progress.report(0.0)?;
        Ok(prime_polynomial::cofactor(&prime.of_each(f), prime.of_each(g), prime))
    };
    let common = |rest: &[BigInt]| divide(f, rest).filter(|common| divide(g, common).is_some());
    let rest = if image(word::primes().next().expect("there are primes"))?.len() == f.len() {
        f.to_vec()
    } else {
        lift::lift(image, |rest| Ok(common(rest).is_some()))?
    };
    Ok([common(&rest).expect("it was checked"), rest])
}

/// The monic polynomial that has each `exponent`th power of a root once, for a monic f with
/// distinct roots.
pub(crate) fn distinct_powers(
    f: &[BigInt],
    exponent: usize,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    if exponent == 1 {
        return Ok(f.to_vec());
    }
    let image = |prime| distinct_powers_modulo(f, exponent, prime, progress);
    lift::lift(image, |g| Ok(divide(&inflate(g, exponent), f).is_some()))
}

/// Nearly always the image of [`distinct_powers`], and otherwise of lower degree: the minimal
/// polynomial of every `exponent`th term of a random sequence that obeys f.
pub(crate) fn distinct_powers_modulo(
    f: &[BigInt],
    exponent: usize,
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<Vec<u64>> {
    let (f, mut rng) = (reversed(&prime.of_each(f)), fastrand::Rng::with_seed(prime.get()));
    let numerator: Vec<u64> = (1..f.len()).map(|_| rng.u64(..prime.get())).collect();
    // Many roots may share a power, so a few terms are tried first.
    let mut bound = f.len().div_ceil(exponent);
    loop {
        let terms = series(&prime, &numerator, &f, 2 * bound * exponent, progress)?;
        let kept = Vec::from_iter(terms.into_iter().step_by(exponent));
        let found = shortest_recurrence(&prime, &kept, progress)?;
        if found.len() <= bound {
            return Ok(found);
        }
        bound *= 2;
    }
}

/// Whether every root of a monic f is a root of unity.
pub(crate) fn is_cyclotomic(f: &[BigInt]) -> bool {
    super::RootsOfUnity::of(f).is_some()
}

/// `first`, `first`·`ratio`, and so on.
pub(crate) fn powers(first: BigInt, ratio: &BigInt) -> impl Iterator<Item = BigInt> {
    std::iter::successors(Some(first), move |power| Some(power * ratio))
}

/// The coefficients of f(`ratio`·x).
pub(crate) fn stretched(f: &[BigInt], ratio: &BigInt) -> Vec<BigInt> {
    f.iter().zip(powers(BigInt::one(), ratio)).map(|(c, power)| c * power).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn integers(values: &[i64]) -> Vec<BigInt> {
        values.iter().map(|&value| value.into()).collect()
    }

    pub(crate) fn product_of(factors: &[&[i64]]) -> Vec<BigInt> {
        factors.iter().fold(integers(&[1]), |all, factor| product(&all, &integers(factor)))
    }

    #[test]
    fn powers_of_roots_are_counted_once() {
        let f = product_of(&[&[-2, 1], &[-2, 1], &[2, 1], &[1, 0, 1]]);
        let simple = distinct_roots(&f, Progress::none()).unwrap();
        assert_eq!(simple, product_of(&[&[-4, 0, 1], &[1, 0, 1]]));
        let squares = distinct_powers(&simple, 2, Progress::none()).unwrap();
        assert_eq!(squares, product_of(&[&[-4, 1], &[1, 1]]));
    }

    #[test]
    fn every_search_can_be_cancelled() {
        let context = crate::Context::new(
            &crate::Options::new().on_progress(|_, _| std::ops::ControlFlow::Break(())),
        );
        let progress = Progress::of(&context, "searching");
        let f = product_of(&[&[-2, 1], &[2, 1], &[1, 0, 1]]);
        let errors = [
            distinct_roots(&f, progress).unwrap_err(),
            squarefree_decomposition(&f, progress).unwrap_err(),
            common_factor(&f, &f, progress).unwrap_err(),
            distinct_powers(&f, 2, progress).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [crate::ErrorKind::Cancelled; 4]);
    }

    #[test]
    fn roots_of_unity_are_told_from_near_misses() {
        for order in 1..70 {
            for constant in [-1, 1] {
                let f = product(&inflate(&integers(&[constant, 1]), order), &integers(&[1, 1, 1]));
                assert!(is_cyclotomic(&f), "{f:?}");
            }
        }
        // Lehmer's polynomial has eight of its ten roots on the unit circle.
        assert!(!is_cyclotomic(&integers(&[1, 1, 0, -1, -1, -1, -1, -1, 0, 1, 1])));
        assert!(!is_cyclotomic(&integers(&[0, 1])));
    }
}
