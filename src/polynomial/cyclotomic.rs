//! Polynomials whose roots are all roots of unity, recognised without finding a root.
//!
//! A power series that starts with 1 is ∏(1 − xʲ)^c(j) in just one way, and each c(j) can be read off
//! once the factors before it have been divided out. For a product of cyclotomic polynomials, only a
//! few are not zero. They are found in wrapping words, and then proved over the integers: if Φ_k has
//! the exponent Σ c(j) ≥ 0, over the multiples j of k, then the product is a polynomial. If it also has
//! the right degree d, its first d + 1 coefficients settle the matter.

use crate::machine::heartbeat::pulse;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use std::collections::BTreeMap;
use std::num::Wrapping;
use std::ops::{AddAssign, SubAssign};

/// The order of a root of unity is under so many times its degree, up to far more than fits in memory.
const MAX_ORDER_PER_DEGREE: usize = 7;

/// A product of cyclotomic polynomials. Its sequences are quasi-polynomials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RootsOfUnity {
    /// Each j and c(j).
    factors: Vec<(usize, i64)>,
    /// The least common multiple of the roots' orders.
    pub(crate) period: BigUint,
    /// How often the commonest root occurs.
    pub(crate) multiplicity: usize,
}

impl RootsOfUnity {
    /// The roots of a monic m that has no factor of x, if they are all roots of unity.
    pub(crate) fn of(m: &[BigInt]) -> Option<Self> {
        let degree = m.len() - 1;
        let is_mirrored = m.iter().zip(m.iter().rev()).all(|(a, b)| a.magnitude() == b.magnitude());
        if !is_mirrored {
            return None;
        }
        let roots = [1, MAX_ORDER_PER_DEGREE]
            .into_iter()
            .find_map(|reach| Self::with_factors(likely_factors(m, reach * degree)?, degree))?;
        let mut quotient = Vec::from_iter(m.iter().rev().cloned());
        roots.divide(&mut quotient);
        quotient[1..].iter().all(Zero::is_zero).then_some(roots)
    }

    /// The product of these factors, if that is a polynomial of this degree.
    fn with_factors(factors: Vec<(usize, i64)>, degree: usize) -> Option<Self> {
        let mut exponents = BTreeMap::<usize, i64>::new();
        for &(j, times) in &factors {
            let small = (1..=j.isqrt()).filter(|k| j % k == 0);
            for order in small.flat_map(|k| [Some(k), (k * k != j).then_some(j / k)]).flatten() {
                *exponents.entry(order).or_default() += times;
            }
        }
        exponents.retain(|_, times| *times != 0);
        let own_degree: i64 = factors.iter().map(|&(j, times)| j as i64 * times).sum();
        if own_degree != degree as i64 || exponents.values().any(Signed::is_negative) {
            return None;
        }
        let period = exponents.keys().fold(BigUint::one(), |period, &k| period.lcm(&k.into()));
        let multiplicity = exponents.into_values().max().unwrap_or(0) as usize;
        Some(Self { factors, period, multiplicity })
    }

    /// How many passes over a series it takes to multiply or divide it by the product.
    pub(crate) fn passes(&self) -> u64 {
        self.factors.iter().map(|factor| factor.1.unsigned_abs()).sum()
    }

    /// Extends as many terms as the degree to `count` of them, by their recurrence.
    pub(crate) fn extend(&self, terms: &mut Vec<BigInt>, count: usize) {
        if terms.len() < count {
            self.factors.iter().for_each(|&(j, times)| multiply(terms, j, times));
            terms.resize(count, BigInt::ZERO);
            self.divide(terms);
        }
    }

    fn divide(&self, series: &mut [BigInt]) {
        self.factors.iter().for_each(|&(j, times)| multiply(series, j, -times));
    }
}

/// The factors of the reverse of m up to 1 − x^`reach`, unless they are too many for roots of unity.
fn likely_factors(m: &[BigInt], reach: usize) -> Option<Vec<(usize, i64)>> {
    let low_word = |c: &BigInt| {
        let size = Wrapping(c.iter_u64_digits().next().unwrap_or(0) as i64);
        if c.is_negative() { -size } else { size }
    };
    let mut series = Vec::from_iter(m.iter().rev().map(low_word));
    series.resize(reach + 1, Wrapping(0));
    // Φ_k has at most twice as many factors as its degree.
    let (mut factors, mut passes_left) = (Vec::new(), 2 * m.len() as u64);
    for j in 1..=reach {
        let times = (-series[j]).0;
        if times != 0 {
            passes_left = passes_left.checked_sub(times.unsigned_abs())?;
            multiply(&mut series, j, -times);
            factors.push((j, times));
        }
    }
    Some(factors)
}

/// Multiplies a power series by (1 − xʲ)^`times`.
fn multiply<T: for<'a> AddAssign<&'a T> + for<'a> SubAssign<&'a T>>(
    series: &mut [T],
    j: usize,
    times: i64,
) {
    for pass in 0..times.unsigned_abs() as usize {
        pulse(pass * series.len()..(pass + 1) * series.len());
        for step in j..series.len() {
            let at = if times < 0 { step } else { series.len() - 1 + j - step };
            let (earlier, later) = series.split_at_mut(at);
            if times < 0 { later[0] += &earlier[at - j] } else { later[0] -= &earlier[at - j] }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roots(m: &[i64]) -> Option<(BigUint, usize)> {
        let roots = RootsOfUnity::of(&Vec::from_iter(m.iter().map(|&c| c.into())))?;
        Some((roots.period, roots.multiplicity))
    }

    #[test]
    fn products_of_cyclotomic_polynomials_are_recognised_and_no_others() {
        assert_eq!(roots(&[-1, 3, -3, 1]), Some((1u8.into(), 3)));
        assert_eq!(roots(&[1, 2, 1]), Some((2u8.into(), 2)));
        // Φ₃₀, whose order is well past its degree, and (x − 1)·(x³ − 1).
        assert_eq!(roots(&[1, 1, 0, -1, -1, -1, 0, 1, 1]), Some((30u8.into(), 1)));
        assert_eq!(roots(&[1, -1, 0, -1, 1]), Some((3u8.into(), 2)));
        // Lehmer's polynomial, whose one root outside the circle is only 1.176.
        assert_eq!(roots(&[1, 1, 0, -1, -1, -1, -1, -1, 0, 1, 1]), None);
        assert_eq!(roots(&[1, -3, 1]), None);
        assert_eq!(roots(&[-1, -1, 1]), None);
        // In words, this one looks like x² + 1.
        assert_eq!(RootsOfUnity::of(&[1.into(), BigInt::one() << 64u8, 1.into()]), None);
    }
}
