//! Long division by a monic m whose coefficients are short beside those that it divides.
//!
//! If x^h ≡ r, then term 2h is Σ r_i·r_j·t_(i+j). So the last squaring is a quadratic form, with one
//! result instead of d. Each bit costs d² products for the square, in which each coefficient is
//! transformed once, and d² short products for the reduction.

use super::quadratic_form::{QuadraticForm, square_terms};
use super::{binomials, product};
use crate::machine::tuning::{
    FOLD_UP_TO_DEGREE, QUOTIENT_BLOCK, SIDE_BY_SIDE_FROM_WORDS, THREADS_FROM_TERMS,
};
use crate::progress::{Interrupted, Progress};
use crate::ring::{MAX_WEIGHT, Ring, Term};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::ops::Range;

/// Arithmetic modulo m, on exactly d coefficients with the constant first.
pub(crate) struct Divisor<'a, R: Ring> {
    ring: &'a R,
    /// x^d modulo m.
    tail: Vec<R::Element>,
    one: R::Element,
}

impl<'a, R: Ring> Divisor<'a, R> {
    pub(crate) fn new(ring: &'a R, m: &[R::Element]) -> Self {
        let tail = m[..m.len() - 1].iter().map(|coefficient| ring.neg(coefficient)).collect();
        Self { ring, tail, one: ring.small(1) }
    }

    pub(super) fn degree(&self) -> usize {
        self.tail.len()
    }

    /// The quotient of `top`·x^d by m.
    pub(crate) fn quotient(&self, mut top: Vec<R::Element>) -> Vec<R::Element> {
        // Long coefficients that are known already are read once for a whole block.
        let is_long = top.len() > 2 * QUOTIENT_BLOCK
            && top.iter().any(|coefficient| R::size(coefficient) >= SIDE_BY_SIDE_FROM_WORDS);
        let (len, block) = (top.len(), if is_long { QUOTIENT_BLOCK } else { usize::MAX });
        for end in (1..=len).rev().step_by(block) {
            let start = end.saturating_sub(block);
            if end < len {
                let sums =
                    self.ring.dots(true, end - start, |at| self.fed(&top, start + at, end..len));
                top.splice(start..end, sums);
            }
            for at in (start..end - 1).rev() {
                top[at] = self.ring.dot(self.fed(&top, at, at + 1..end));
            }
        }
        top
    }

    /// The products for coefficient `at` of a quotient, with what some `later` ones feed into it.
    fn fed<'t>(
        &'t self,
        top: &'t [R::Element],
        at: usize,
        later: Range<usize>,
    ) -> impl Iterator<Item = (&'t R::Element, &'t R::Element)> + Clone {
        let weights = self.tail.iter().rev().skip(later.start - at - 1);
        top[later].iter().zip(weights).chain([(&top[at], &self.one)])
    }

    fn reduce(&self, mut polynomial: Vec<R::Element>) -> Vec<R::Element> {
        let used = polynomial.iter().rposition(|top| !R::is_zero(top)).map_or(0, |top| top + 1);
        polynomial.resize(used.max(self.degree()), R::Element::default());
        let quotient = self.quotient(polynomial.split_off(self.degree()));
        if quotient.is_empty() {
            return polynomial;
        }
        self.ring.dots(is_heavy::<R>(&quotient, self.degree()), self.degree(), |at| {
            let terms = quotient.iter().zip(self.tail[..=at].iter().rev());
            terms.chain([(&polynomial[at], &self.one)])
        })
    }

    fn monomial(&self, exponent: usize) -> Vec<R::Element> {
        let mut monomial = vec![R::Element::default(); exponent];
        monomial.push(self.one.clone());
        self.reduce(monomial)
    }

    pub(super) fn product(&self, a: &[R::Element], b: &[R::Element]) -> Vec<R::Element> {
        self.reduce(product(self.ring, a, b))
    }

    pub(super) fn power_of_x(
        &self,
        n: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Vec<R::Element>, Interrupted> {
        if R::GROWS
            && binomials::suits(n, self.degree())
            && let Some(power) = binomials::power_of_x(self.ring, self, n, progress)?
        {
            return Ok(power);
        }
        self.power_by_squaring(n, progress)
    }

    pub(super) fn power_by_squaring(
        &self,
        n: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Vec<R::Element>, Interrupted> {
        self.raise(n, progress, |_, _| true)
    }

    /// Squares from 1 toward xⁿ, as long as `goes_on` says so, given the bits left and the power so far.
    pub(crate) fn raise(
        &self,
        n: &BigUint,
        progress: Progress<'_>,
        mut goes_on: impl FnMut(u64, &[R::Element]) -> bool,
    ) -> Result<Vec<R::Element>, Interrupted> {
        let mut power = self.monomial(0);
        // For a tiny degree the reduction folds into the weights, which saves inverse transforms.
        let monomials = (self.degree() <= FOLD_UP_TO_DEGREE).then(|| {
            let weights =
                (0..2 * self.degree()).map(|exponent| self.weights(&self.monomial(exponent)));
            weights.collect::<Option<Vec<_>>>()
        });
        let monomials = monomials.flatten();
        for bit in (0..n.bits()).rev() {
            if !goes_on(bit + 1, &power) {
                break;
            }
            let shift = usize::from(n.bit(bit));
            let folded = |shift: usize| self.forms(&power, monomials.as_ref()?.get(shift..)?);
            let unfolded = || {
                let mut square =
                    (shift > 0).then(|| folded(0)).flatten().unwrap_or_else(|| self.square(&power));
                square.splice(..0, vec![R::Element::default(); shift]);
                self.reduce(square)
            };
            let standing = progress.at_squaring(bit + 1, n.bits(), R::GROWS);
            power = standing.during(|| folded(shift).unwrap_or_else(unfolded))?;
        }
        Ok(power)
    }

    fn square(&self, polynomial: &[R::Element]) -> Vec<R::Element> {
        let mut sums = vec![Vec::new(); (2 * self.degree()).saturating_sub(1)];
        for term in square_terms(live::<R>(polynomial)) {
            sums[(term.left + term.right) as usize].push(term);
        }
        self.ring.sums_of_products(&Vec::from_iter(polynomial), &sums)
    }

    /// Elements as weights of terms, if they are small enough even when doubled.
    fn weights(&self, elements: &[R::Element]) -> Option<Vec<i32>> {
        let is_small = |weight: &i32| weight.unsigned_abs() <= MAX_WEIGHT as u32 / 2;
        self.half_words(elements).filter(|weights| weights.iter().all(is_small))
    }

    fn half_words(&self, elements: &[R::Element]) -> Option<Vec<i32>> {
        let short = |element: &R::Element| {
            (R::size(element) <= 1).then(|| self.ring.integer(element).to_i32())?
        };
        elements.iter().map(short).collect()
    }

    /// Σ r_i·r_j·`weights[i + j][k]` for each k, if the transform should hold that.
    fn forms(&self, r: &[R::Element], weights: &[Vec<i32>]) -> Option<Vec<R::Element>> {
        let form = |k: usize| {
            let weighted = |term: Term| Term {
                weight: term.weight * weights[(term.left + term.right) as usize][k],
                ..term
            };
            square_terms(live::<R>(r))
                .map(weighted)
                .filter(|term| term.weight != 0)
                .collect::<Vec<_>>()
        };
        let sums: Vec<_> = (0..weights.first()?.len()).map(form).collect();
        let load = sums
            .iter()
            .map(|sum| sum.iter().map(|term| f64::from(term.weight.abs())).sum())
            .fold(0.0, f64::max);
        let holds = self.ring.should_hold(load, r.iter().map(R::size).max()?);
        holds.then(|| self.ring.sums_of_products(&Vec::from_iter(r), &sums))
    }

    /// Term n of the recurrence, from its first 2d terms.
    pub(crate) fn term(
        &self,
        n: &BigUint,
        terms: &[R::Element],
        progress: Progress<'_>,
    ) -> Result<R::Element, Interrupted> {
        let r = self.power_of_x(&(n >> 1), progress.part(0.0, 0.5))?;
        self.ring.release_scratch();
        let terms = &terms[usize::from(n.bit(0))..][..(2 * self.degree()).saturating_sub(1)];
        progress.at(0.5).during(|| self.quadratic_form(&r, terms))
    }

    /// Σ r_i·r_j·`terms[i + j]`.
    fn quadratic_form(&self, r: &[R::Element], terms: &[R::Element]) -> R::Element {
        let (ring, degree) = (self.ring, self.degree());
        let form = self.half_words(terms).map(|terms| QuadraticForm::of_hankel(&terms));
        if let Some(value) = form.and_then(|form| form.at(ring, r)) {
            return value;
        }
        let doubled: Vec<_> = terms.iter().map(|term| ring.combination(&[(2, term)])).collect();
        let rows = ring.dots(is_heavy::<R>(r, degree), degree, |i| {
            let before = if R::is_zero(&r[i]) { &[] } else { &r[..i] };
            before.iter().zip(&doubled[i..]).chain([(&r[i], &terms[2 * i])])
        });
        ring.dot(r.iter().zip(&rows))
    }
}

/// The places of the coefficients that are not zero.
fn live<R: Ring>(polynomial: &[R::Element]) -> impl Iterator<Item = usize> + Clone {
    (0..polynomial.len()).filter(|&at| !R::is_zero(&polynomial[at]))
}

/// Whether `rows` combinations of `elements` are worth threads.
fn is_heavy<R: Ring>(elements: &[R::Element], rows: usize) -> bool {
    /// Handling an element costs as much as so many more of its words.
    const OVERHEAD_WORDS: usize = 8;
    const THREADS_FROM_WORDS: usize = 16 * THREADS_FROM_TERMS;
    let words: usize = elements.iter().map(|element| OVERHEAD_WORDS + R::size(element)).sum();
    rows * words >= THREADS_FROM_WORDS
}
