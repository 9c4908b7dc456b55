//! Polynomials modulo any word, prime or not: only monic polynomials are divided by.
//!
//! A quotient is a product with the reversed divisor's inverse series, so each bit of n in
//! xⁿ mod m costs three products. One term of a recurrence costs two (Bostan and Mori).

use crate::machine::threads;
use crate::machine::tuning::TASK_POINTS;
use crate::ntt::{Term, Workspace};
use crate::polynomial::fourier_term;
use crate::polynomial::residue_product::sums_of_products;
use crate::ring::word::Modulus;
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
    // A square needs one transform fewer.
    let operands = if std::ptr::eq(a, b) { &[a][..] } else { &[a, b] };
    let sum = vec![Term::new(1, 0, operands.len() - 1)];
    sums_of_products(&mut Workspace::default(), operands, &[sum], wanted, modulus).swap_remove(0)
}

pub(crate) fn reversed<T: Clone>(a: &[T]) -> Vec<T> {
    a.iter().rev().cloned().collect()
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

/// The first `length` coefficients of a / b, where b starts with 1.
pub(crate) fn series(a: &[u64], b: &[u64], length: usize, modulus: Modulus) -> Vec<u64> {
    product_part(a, &inverse_series(b, length, modulus), 0..length, modulus)
}

/// The polynomials modulo a monic m of degree 1 or more, each as exactly deg m coefficients.
pub(crate) struct QuotientRing<'a> {
    m: &'a [u64],
    /// The series of 1 / reversed m.
    inverse: Vec<u64>,
    modulus: Modulus,
}

impl<'a> QuotientRing<'a> {
    pub(crate) fn new(m: &'a [u64], modulus: Modulus) -> Self {
        Self { m, inverse: inverse_series(&reversed(m), m.len() - 1, modulus), modulus }
    }

    /// The remainder of a polynomial with deg m to 2 deg m coefficients.
    fn reduce(&self, a: &[u64]) -> Vec<u64> {
        let (degree, modulus) = (self.inverse.len(), self.modulus);
        let high = reversed(&a[degree..]);
        let quotient = reversed(&product_part(&high, &self.inverse, 0..high.len(), modulus));
        let multiple = product_part(&quotient, self.m, 0..degree, modulus);
        a.iter().zip(multiple).map(|(&a, b)| modulus.sub(a, b)).collect()
    }

    pub(crate) fn mul(&self, a: &[u64], b: &[u64]) -> Vec<u64> {
        self.reduce(&product(a, b, self.modulus))
    }

    /// (x + shift)ⁿ.
    pub(crate) fn power(&self, shift: u64, n: &BigUint) -> Vec<u64> {
        let mut power = vec![0; self.inverse.len()];
        // The leading bits of n give a power of x that needs no reduction.
        let free_bits = if shift == 0 { power.len().ilog2() } else { 0 };
        let bits = n.bits().saturating_sub(free_bits.into());
        power[usize::try_from(n >> bits).expect("it is under the degree")] = self.modulus.one();
        for bit in (0..bits).rev() {
            let mut square = product(&power, &power, self.modulus);
            if n.bit(bit) {
                let mut next = [&[0], &square[..]].concat();
                self.modulus.add_multiple(&mut next, shift, &square);
                square = next;
            }
            power = self.reduce(&square);
        }
        power
    }
}

/// xⁿ modulo a monic m, as exactly deg m coefficients.
pub(crate) fn power_of_x(n: &BigUint, m: &[u64], modulus: Modulus) -> Vec<u64> {
    if m.len() == 1 { vec![] } else { QuotientRing::new(m, modulus).power(0, n) }
}

/// Term n of the recurrence of a monic m, from at least deg m initial terms.
///
/// It is \[xⁿ\] P/Q. Multiplying both by Q(-x) leaves Q even, so half of P and one bit of n go.
pub(crate) fn term(n: &BigUint, m: &[u64], initial: &[u64], modulus: Modulus) -> u64 {
    let degree = m.len() - 1;
    let mut denominator = reversed(m);
    let mut numerator = product_part(&initial[..degree], &denominator, 0..degree, modulus);
    if let Some(term) = fourier_term::term(n, &numerator, &denominator, modulus) {
        return term;
    }
    let mut workspace = Workspace::default();
    for bit in 0..n.bits() {
        let (p, q) =
            threads::join(degree > TASK_POINTS, || halves(&numerator), || halves(&denominator));
        let raised = [&[0], &q[1][..]].concat();
        // With P = p0(x²) + x p1(x²), and Q likewise:
        let [p0, p1, q0, q1, x_q1] = [0, 1, 2, 3, 4];
        let difference = |a, b, c, d| vec![Term::new(1, a, b), Term::new(-1, c, d)];
        let kept =
            if n.bit(bit) { difference(p1, q0, p0, q1) } else { difference(p0, q0, p1, x_q1) };
        let sums = [kept, difference(q0, q0, q1, x_q1)];
        // Powers beyond what is left of n cannot matter.
        let left = n.bits() - bit - 1;
        let wanted = 0..if left < 32 { (degree + 1).min(1 << left) } else { degree + 1 };
        let operands = [&p[0][..], &p[1], &q[0], &q[1], &raised];
        let mut halved = sums_of_products(&mut workspace, &operands, &sums, wanted, modulus);
        (denominator, numerator) = (halved.remove(1), halved.remove(0));
        numerator.truncate(degree);
    }
    numerator.first().copied().unwrap_or(0)
}

/// The even and the odd coefficients.
fn halves(a: &[u64]) -> [Vec<u64>; 2] {
    let (pairs, last) = a.as_chunks::<2>();
    let even = pairs.iter().map(|pair| pair[0]).chain(last.iter().copied());
    [even.collect(), pairs.iter().map(|pair| pair[1]).collect()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::word::tests::{moduli, residues};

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

    #[test]
    fn long_recurrences_agree_at_far_indices() {
        let (mut rng, n) = (fastrand::Rng::with_seed(8), BigUint::from(10u64.pow(18) + 1));
        for modulus in [998_244_353, 1 << 32, u64::MAX].map(Modulus::new) {
            let m = [residues(&mut rng, 701, modulus), vec![1]].concat();
            let terms = residues(&mut rng, 701, modulus);
            let power = power_of_x(&n, &m, modulus);
            assert_eq!(term(&n, &m, &terms, modulus), modulus.dot(&power, &terms));
        }
    }
}
