//! Polynomials modulo any word, prime or not: only monic polynomials are divided by.
//!
//! A quotient is a product with the reversed divisor's inverse series, so each bit of n in
//! xⁿ mod m costs three products. One term of a recurrence costs two (Bostan and Mori).

use crate::word::Modulus;
use num_bigint::BigUint;
use std::ops::Range;

pub(crate) fn product(a: &[u64], b: &[u64], modulus: Modulus) -> Vec<u64> {
    if a.is_empty() || b.is_empty() {
        return vec![];
    }
    product_part(a, b, 0..a.len() + b.len() - 1, modulus)
}

/// The coefficients of a product at the `wanted` powers, with zeros past its end.
pub(crate) fn product_part(
    a: &[u64],
    b: &[u64],
    wanted: Range<usize>,
    modulus: Modulus,
) -> Vec<u64> {
    let (a, b) = (&a[..a.len().min(wanted.end)], &b[..b.len().min(wanted.end)]);
    schoolbook(a, b, wanted, modulus)
}

fn schoolbook(
    a: &[u64],
    b: &[u64],
    wanted: impl Iterator<Item = usize>,
    modulus: Modulus,
) -> Vec<u64> {
    let b = reversed(b);
    let coefficient = |power: usize| match (power + 1).checked_sub(b.len()) {
        Some(skipped) => modulus.dot(a.get(skipped..).unwrap_or(&[]), &b),
        None => modulus.dot(a, &b[b.len() - 1 - power..]),
    };
    wanted.map(coefficient).collect()
}

fn reversed(a: &[u64]) -> Vec<u64> {
    a.iter().rev().copied().collect()
}

/// The first `length` coefficients of 1 / a, where a starts with 1, by Newton's iteration.
fn inverse_series(a: &[u64], length: usize, modulus: Modulus) -> Vec<u64> {
    if length <= 1 {
        return vec![modulus.one(); length];
    }
    let known = length.div_ceil(2);
    let mut inverse = inverse_series(a, known, modulus);
    let excess = product_part(a, &inverse, known..length, modulus);
    let mend = product_part(&excess, &inverse, 0..length - known, modulus);
    inverse.extend(mend.into_iter().map(|coefficient| modulus.neg(coefficient)));
    inverse
}

/// xⁿ modulo a monic m, as exactly deg m coefficients.
pub(crate) fn power_of_x(n: &BigUint, m: &[u64], modulus: Modulus) -> Vec<u64> {
    let degree = m.len() - 1;
    if degree == 0 {
        return vec![];
    }
    // The leading bits of n give a power that needs no reduction.
    let bits = n.bits().saturating_sub(degree.ilog2().into());
    let mut power = vec![0; degree];
    power[usize::try_from(n >> bits).expect("it is under the degree")] = modulus.one();
    let inverse = inverse_series(&reversed(m), degree, modulus);
    for bit in (0..bits).rev() {
        let mut square = product(&power, &power, modulus);
        if n.bit(bit) {
            square.insert(0, 0);
        }
        let high = reversed(&square[degree..]);
        let quotient = reversed(&product_part(&high, &inverse, 0..high.len(), modulus));
        let multiple = product_part(&quotient, m, 0..degree, modulus);
        power = square.iter().zip(multiple).map(|(&a, b)| modulus.sub(a, b)).collect();
    }
    power
}

/// Term n of the recurrence of a monic m, from at least deg m initial terms.
///
/// It is \[xⁿ\] P/Q. Multiplying both by Q(-x) leaves Q even, so half of P and one bit of n go.
pub(crate) fn term(n: &BigUint, m: &[u64], initial: &[u64], modulus: Modulus) -> u64 {
    let degree = m.len() - 1;
    let mut denominator = reversed(m);
    let mut numerator = product_part(&initial[..degree], &denominator, 0..degree, modulus);
    for bit in 0..n.bits() {
        let mut mirrored = denominator.clone();
        mirrored.iter_mut().skip(1).step_by(2).for_each(|odd| *odd = modulus.neg(*odd));
        let kept = (usize::from(n.bit(bit))..2 * degree).step_by(2);
        numerator = schoolbook(&numerator, &mirrored, kept, modulus);
        denominator = schoolbook(&denominator, &mirrored, (0..=2 * degree).step_by(2), modulus);
    }
    numerator.first().copied().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::word::tests::{moduli, residues};

    #[test]
    fn powers_and_terms_agree_with_stepping() {
        let mut rng = fastrand::Rng::with_seed(4);
        for modulus in moduli() {
            for degree in [0, 1, 2, 3, 8, 21] {
                let m = [residues(&mut rng, degree, modulus), vec![modulus.one()]].concat();
                let mut terms = residues(&mut rng, degree, modulus);
                for n in 0..70 {
                    terms.push(modulus.neg(modulus.dot(&m, &terms[n..])));
                    let power = power_of_x(&n.into(), &m, modulus);
                    assert_eq!((power.len(), modulus.dot(&power, &terms)), (degree, terms[n]));
                    assert_eq!(term(&n.into(), &m, &terms, modulus), terms[n]);
                }
            }
        }
    }
}
