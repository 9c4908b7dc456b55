//! Polynomials modulo a monic one, over any ring. Nothing is ever divided but by 1.
//!
//! A quotient is a product with the inverse series of the reversed divisor, so each bit of n in
//! xⁿ mod m costs three products. A short divisor has a table of the powers of x instead.

use super::Divisor;
use super::binary::{self, BinaryModulus};
use super::product::{inverse_series, product, product_part, reversed};
use crate::machine::heartbeat::beat;
use crate::progress::{Interrupted, Progress, unwatched};
use crate::ring::Ring;
use num_bigint::BigUint;

/// Whether remainders come from the table. Products of wide polynomials overtake it sooner.
pub(crate) fn has_table(degree: usize, is_wide: bool) -> bool {
    const MAX_WORD_DEGREE: usize = 24;
    const MAX_WIDE_DEGREE: usize = 10;
    degree <= if is_wide { MAX_WIDE_DEGREE } else { MAX_WORD_DEGREE }
}

/// From this many products of words, the dot products of one step are worth threads.
const THREADS_FROM_PRODUCTS: usize = 1 << 14;

/// The polynomials modulo a monic m of degree d ≥ 1, each as exactly d coefficients.
pub(crate) struct QuotientRing<'a, R: Ring> {
    ring: &'a R,
    m: &'a [R::Element],
    one: R::Element,
    reduction: Reduction<R::Element>,
}

enum Reduction<E> {
    /// Row j has coefficient j of x^d, x^(d + 1) and so on, modulo m.
    Table(Vec<Vec<E>>),
    /// The series of 1 over the reversed m.
    Inverse(Vec<E>),
    /// Modulo 2, a product is reduced as it is made.
    Bits(BinaryModulus),
}

impl<'a, R: Ring> QuotientRing<'a, R> {
    pub(crate) fn new(ring: &'a R, m: &'a [R::Element]) -> Self {
        let (degree, one) = (m.len() - 1, ring.small(1));
        let is_wide = R::size(&ring.small(-1)) > 1;
        if degree <= binary::MAX_DEGREE && R::is_zero(&ring.add(&one, &one)) {
            return Self { ring, m, one, reduction: Reduction::Bits(BinaryModulus::new::<R>(m)) };
        }
        if !has_table(degree, is_wide) {
            let inverse =
                unwatched(|progress| inverse_series(ring, &reversed(m), degree, progress));
            let reduction = Reduction::Inverse(inverse);
            return Self { ring, m, one, reduction };
        }
        let mut rows: Vec<_> = m[..degree].iter().map(|c| vec![ring.neg(c)]).collect();
        for last in 0..degree - 1 {
            let top = rows[degree - 1][last].clone();
            for j in 0..degree {
                let shifted = j.checked_sub(1).map(|below| (&rows[below][last], &one));
                let next = ring.dot(shifted.into_iter().chain([(&top, &rows[j][0])]));
                rows[j].push(next);
            }
        }
        Self { ring, m, one, reduction: Reduction::Table(rows) }
    }

    fn degree(&self) -> usize {
        self.m.len() - 1
    }

    fn is_heavy(&self, a: &[R::Element]) -> bool {
        a.iter().map(R::size).sum::<usize>().pow(2) >= THREADS_FROM_PRODUCTS
    }

    /// The remainder of a polynomial with d to 2d coefficients.
    fn reduce(&self, a: &[R::Element]) -> Vec<R::Element> {
        let (ring, (low, high)) = (self.ring, a.split_at(self.degree()));
        match &self.reduction {
            Reduction::Table(rows) => ring.dots(self.is_heavy(high), low.len(), |j| {
                high.iter().zip(&rows[j]).chain([(&low[j], &self.one)])
            }),
            Reduction::Bits(_) => unreachable!("its products come reduced"),
            Reduction::Inverse(inverse) => {
                let mut quotient = product_part(ring, &reversed(high), inverse, 0..high.len());
                quotient.reverse();
                let multiple = product_part(ring, &quotient, self.m, 0..low.len());
                low.iter().zip(&multiple).map(|(a, b)| ring.sub(a, b)).collect()
            }
        }
    }

    pub(crate) fn mul(&self, a: &[R::Element], b: &[R::Element]) -> Vec<R::Element> {
        match &self.reduction {
            Reduction::Bits(m) => m.product::<R>(a, b, 0, &self.one),
            _ => self.reduce(&product(self.ring, a, b)),
        }
    }

    /// a², times x if it `is_raised`.
    fn square(&self, a: &[R::Element], is_raised: bool) -> Vec<R::Element> {
        let (ring, degree, raise) = (self.ring, self.degree(), usize::from(is_raised));
        if let Reduction::Bits(m) = &self.reduction {
            return m.product::<R>(a, a, raise, &self.one);
        }
        let Reduction::Table(rows) = &self.reduction else {
            let mut square = product(ring, a, a);
            square.splice(..0, vec![R::Element::default(); raise]);
            return self.reduce(&square);
        };
        // A square has a_i·a_j twice if i and j differ. It is taken once, with one factor doubled.
        let doubled = &Vec::from_iter(a.iter().map(|a| ring.add(a, a)));
        let products = |raised: usize| {
            let power = raised.saturating_sub(raise);
            let lower = (power + 1).saturating_sub(degree)..(raised + 2 - raise) / 2;
            lower.map(move |i| (if 2 * i < power { &doubled[i] } else { &a[i] }, &a[power - i]))
        };
        let parallel = self.is_heavy(a);
        let high = ring.dots(parallel, degree - 1 + raise, |at| products(degree + at));
        // Each low coefficient is one sum, and so is reduced only once. That sum has the square's own
        // products, and the high coefficients times the table's row.
        ring.dots(parallel, degree, |j| products(j).chain(high.iter().zip(&rows[j])))
    }

    /// a·(x + `shift`).
    fn times_linear(&self, a: &[R::Element], shift: &R::Element) -> Vec<R::Element> {
        self.mul(a, &[shift.clone(), self.one.clone()])
    }

    /// aⁿ, for an n from 1.
    pub(crate) fn raise(&self, a: &[R::Element], n: &BigUint) -> Vec<R::Element> {
        (0..n.bits() - 1).rev().fold(a.to_vec(), |power, bit| {
            beat();
            let square = self.square(&power, false);
            if n.bit(bit) { self.mul(&square, a) } else { square }
        })
    }

    /// (x + `shift`)ⁿ.
    pub(crate) fn power(
        &self,
        shift: &R::Element,
        n: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Vec<R::Element>, Interrupted> {
        let mut power = vec![R::Element::default(); self.degree()];
        // The leading bits of n give a power of x that needs no reduction.
        let free_bits = if R::is_zero(shift) { power.len().ilog2() } else { 0 };
        let bits = n.bits().saturating_sub(free_bits.into());
        power[usize::try_from(n >> bits).expect("it is under the degree")] = self.one.clone();
        for bit in (0..bits).rev() {
            // Modulo a power of a prime, x is often nilpotent.
            if power.iter().all(R::is_zero) {
                break;
            }
            power = progress.at_squaring(bit + 1, bits, R::GROWS).during(|| match n.bit(bit) {
                true if !R::is_zero(shift) => self.times_linear(&self.square(&power, false), shift),
                is_set => self.square(&power, is_set),
            })?;
        }
        Ok(power)
    }
}

/// xⁿ modulo a monic m, as exactly deg m coefficients.
pub(crate) fn power_of_x<R: Ring>(
    ring: &R,
    n: &BigUint,
    m: &[R::Element],
    progress: Progress<'_>,
) -> Result<Vec<R::Element>, Interrupted> {
    if m.len() == 1 {
        return Ok(vec![]);
    }
    if R::GROWS {
        return Divisor::new(ring, m).power_of_x(n, progress);
    }
    QuotientRing::new(ring, m).power(&R::Element::default(), n, progress)
}
