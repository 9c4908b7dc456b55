//! xⁿ modulo m over the integers, for an n with so many bits that no root can lie off the unit circle.
//!
//! By Kronecker's theorem each root is then zero or a root of unity. Let p be a multiple of all their
//! orders, and n = r + p·q with r at least the degree. Then xⁿ = x^r·(1 + y)^q for y = x^p − 1, and
//! x^r·yʲ vanishes modulo m once j reaches the roots' multiplicities. So the binomial theorem leaves a
//! few terms, where squaring would take a step for each bit of n. That they vanish is checked.

use super::Divisor;
use crate::progress::{Interrupted, Progress};
use crate::ring::{Ring, word};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// Whether n is far longer than the [`period`], which has under two bits for each degree.
pub(crate) fn suits(n: &BigUint, degree: usize) -> bool {
    const LEAST_BITS: u64 = 256;
    const BITS_PER_DEGREE: u64 = 8;
    degree > 0 && n.bits() >= LEAST_BITS + BITS_PER_DEGREE * degree as u64
}

/// A multiple of the order of every root of unity of at most this degree.
fn period(degree: usize) -> BigUint {
    let degree = degree as u64;
    // A root of unity of order pᵏ has degree (p − 1)·pᵏ⁻¹.
    let greatest_power = |prime: u64| prime.pow((degree / (prime - 1)).ilog(prime) + 1);
    (2..=degree + 1).filter(|&next| word::is_prime(next)).map(greatest_power).product()
}

/// xⁿ modulo the divisor, for an n that [`suits`].
///
/// It is `None` if some root is neither zero nor a root of unity.
pub(super) fn power_of_x<R: Ring>(
    ring: &R,
    divisor: &Divisor<'_, R>,
    n: &BigUint,
    progress: Progress<'_>,
) -> Result<Option<Vec<R::Element>>, Interrupted> {
    let (degree, waiting) = (divisor.degree(), progress.at(0.0));
    let period = period(degree);
    let (turns, rest) = (n - degree).div_rem(&period);
    let mut y = divisor.power_by_squaring(&period, waiting)?;
    y[0] = ring.sub(&y[0], &ring.small(1));
    let mut term = divisor.power_by_squaring(&(rest + degree), waiting)?;
    let (mut sum, mut binomial) = (vec![R::Element::default(); degree], BigInt::from(1));
    let (turns, one) = (BigInt::from(turns), ring.small(1));
    for j in 0..degree {
        progress.report(j as f64 / degree as f64)?;
        let weight = ring.element(&binomial);
        for (sum, coefficient) in sum.iter_mut().zip(&term) {
            *sum = ring.dot([(&*sum, &one), (&weight, coefficient)].into_iter());
        }
        term = divisor.product(&term, &y);
        if term.iter().all(R::is_zero) {
            return Ok(Some(sum));
        }
        binomial = binomial * (&turns - j) / (j + 1);
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::product;
    use crate::ring::{Integers, Notation, Radix};

    #[test]
    fn a_period_is_the_least_common_multiple_of_the_orders() {
        // Degree 2 brings the orders 3, 4 and 6, degree 4 brings 5 and 8, and degree 6 brings 7 and 9.
        assert_eq!([1, 2, 3, 4, 6].map(period), [2u32, 12, 12, 120, 2520].map(BigUint::from));
    }

    #[test]
    fn binomials_agree_with_squaring_and_decline_other_roots() {
        let (ring, none) = (Integers::new(Radix::widest(Notation::Decimal)), Progress::none());
        let polynomial = |low: &[i64]| Vec::from_iter(low.iter().map(|&c| ring.small(c)));
        let factors: [&[i64]; 6] =
            [&[0, 1], &[-1, 1], &[1, 1], &[1, 1, 1], &[1, 0, 1], &[1, -1, 1, -1, 1]];
        let mut rng = fastrand::Rng::with_seed(1);
        for count in (1..7).cycle().take(30) {
            let chosen = (0..count).map(|_| polynomial(factors[rng.usize(..factors.len())]));
            let m = chosen.reduce(|a, b| product(&ring, &a, &b)).unwrap();
            let (divisor, n) = (Divisor::new(&ring, &m), BigUint::from(rng.u128(..)).pow(4));
            let integers = |r: Vec<_>| Vec::from_iter(r.iter().map(|c| ring.integer(c)));
            assert_eq!(
                integers(power_of_x(&ring, &divisor, &n, none).unwrap().unwrap()),
                integers(divisor.power_by_squaring(&n, none).unwrap())
            );
        }
        let fibonacci = Divisor::new(&ring, &polynomial(&[-1, -1, 1]));
        assert_eq!(power_of_x(&ring, &fibonacci, &BigUint::from(7u8).pow(200), none), Ok(None));
    }
}
