//! Closed forms: a(pk + j) = Σ P(k) Rᵏ, with every R and P in exact square roots.
//!
//! Each class j of indices obeys F = ∏(x - R)^μ, where R runs over the p-th powers of the roots.
//! F / (x - R)^μ, applied to a class, leaves only R's part, from which a triangular system in
//! forward differences gives P. Both the form and the sequence obey F(xᵖ), so agreement on that
//! many terms proves them equal.

use super::{Formula, period};
use crate::polynomial::integer_polynomial::{
    deflate, distinct_powers, distinct_roots, divide, extend_terms, inflate, product,
};
use crate::ring::surd::{Field, Surd, gcd};
use crate::{Error, ErrorKind, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// A class that starts at a k beyond this is written in the distance from there, since Rᵏ at its
/// start would lengthen every coefficient.
const NEAR_ZERO: i64 = 4;

pub(super) struct ClosedForm {
    /// The least index at which it holds.
    pub(super) from: i64,
    /// One for each remainder of the index, so that their count is the period.
    pub(super) classes: Vec<Class>,
}

/// A sum of terms in the variable k - origin.
pub(super) struct Class {
    pub(super) origin: i64,
    pub(super) terms: Vec<Term>,
}

/// numerator(k) · baseᵏ / denominator, and its conjugate too if the base is irrational.
pub(super) struct Term {
    pub(super) field: Field,
    pub(super) base: Surd,
    pub(super) numerator: Vec<Surd>,
    pub(super) denominator: BigInt,
}

impl ClosedForm {
    pub(super) fn of(formula: &Formula) -> Result<Option<Self>> {
        if formula.options.modulus.is_some() {
            return Ok(None);
        }
        let (deflated, stride) = deflate(formula.lasting_part());
        let simple = distinct_roots(&deflated)?;
        let Some(split) = period::split(&simple, &formula.options)? else { return Ok(None) };
        let period = stride * split.exponent;
        let annihilator = annihilator(&deflated, split.exponent)?;
        let mut roots: Vec<Root> =
            split.factors.iter().map(|factor| Root::new(factor, &annihilator)).collect();
        roots.sort_by_cached_key(|root| std::cmp::Reverse(root.rough_size()));

        let mut terms = formula.initial[formula.delay()..].to_vec();
        extend_terms(formula.lasting_part(), &mut terms, period * annihilator.len());
        let from = formula.offset + formula.delay() as i64;
        let mut classes = vec![];
        for remainder in 0..period as i64 {
            formula.options.progress("closed form", remainder as f64 / period as f64)?;
            let skipped = (remainder - from).mod_floor(&(period as i64));
            let values: Vec<&BigInt> =
                terms.iter().skip(skipped as usize).step_by(period).collect();
            let first = (from + skipped - remainder) / period as i64;
            let origin = if first.abs() <= NEAR_ZERO { 0 } else { first };
            let terms = roots.iter().filter_map(|root| root.term(&values, first - origin));
            let class = Class { origin, terms: terms.collect() };
            class.require_values(first - origin, &values)?;
            classes.push(class);
        }
        Ok(Some(Self { from, classes }))
    }
}

/// F: the least polynomial with F(x^exponent) a multiple of f, built a layer of roots at a time.
fn annihilator(f: &[BigInt], exponent: usize) -> Result<Vec<BigInt>> {
    let (mut rest, mut annihilator) = (f.to_vec(), vec![BigInt::one()]);
    while rest.len() > 1 {
        let layer = distinct_roots(&rest)?;
        let powers = distinct_powers(&layer, exponent)?;
        while let Some(quotient) = divide(&rest, &layer) {
            (rest, annihilator) = (quotient, product(&annihilator, &powers));
        }
    }
    divide(&inflate(&annihilator, exponent), f).map(|_| annihilator).ok_or_else(mismatch)
}

fn mismatch() -> Error {
    Error::new(ErrorKind::Mismatch, "the closed form differs from the terms: please report this")
}

/// A root R of F, with what it takes to find R's part of any class.
struct Root {
    field: Field,
    value: Surd,
    /// W = F / (x - R)^μ.
    cofactor: Vec<Surd>,
    /// The first μ coefficients of W(R + RΔ).
    expansion: Vec<Surd>,
}

impl Root {
    fn new(factor: &[BigInt], annihilator: &[BigInt]) -> Self {
        let (field, value) = Field::with_root(factor);
        let mut cofactor: Vec<Surd> = annihilator.iter().cloned().map(Surd::integer).collect();
        let (mut rest, mut multiplicity) = (cofactor.clone(), 0);
        while field.divide_out(&mut rest, &value).is_zero() {
            (cofactor, multiplicity) = (rest.clone(), multiplicity + 1);
        }
        let (mut rest, powers) = (cofactor.clone(), field.powers(Surd::integer(1), &value));
        let expansion = powers.take(multiplicity);
        let expansion =
            expansion.map(|power| field.mul(&field.divide_out(&mut rest, &value), &power));
        Self { expansion: expansion.collect(), field, value, cofactor }
    }

    /// Only to put the larger terms first.
    fn rough_size(&self) -> (BigInt, BigInt) {
        let Surd { rational, irrational, denominator } = &self.value;
        let root = (irrational.pow(2) * self.field.radicand.abs()).sqrt();
        ((rational.abs() + root) * 2 / denominator, rational.clone())
    }

    /// This root's term in a class with these values from `start` on, unless it is zero.
    fn term(&self, values: &[&BigInt], start: i64) -> Option<Term> {
        let field = &self.field;
        let (weights, scale) = self.binomial_weights(values);
        // Horner's rule takes Σ weight[j] C(k - start, j) to powers of k, times a factorial.
        let (mut coefficients, mut factorial) = (vec![], BigInt::one());
        for (j, weight) in weights.iter().enumerate().rev() {
            let node = BigInt::from(start + j as i64);
            coefficients.insert(0, weight.times(&factorial));
            for power in 1..coefficients.len() {
                coefficients[power - 1] =
                    coefficients[power - 1].minus(&coefficients[power].times(&node));
            }
            factorial *= j.max(1);
        }
        coefficients.truncate(coefficients.iter().rposition(|c| !c.is_zero())? + 1);
        let back =
            field.inverse(&field.mul(&scale, &field.pow(&self.value, start))).over(&factorial);
        coefficients.iter_mut().for_each(|c| *c = field.mul(c, &back));
        let denominator = common_multiple(coefficients.iter().map(|c| &c.denominator));
        let numerator = coefficients.iter().map(|c| c.times(&denominator)).collect();
        Some(Term { field: field.clone(), base: self.value.clone(), numerator, denominator })
    }

    /// The weights and scale with scale · P(k) = Σ weight\[j\] C(k, j), counting k from the first
    /// value. The scale keeps them whole, since reducing fractions would take most of the time.
    fn binomial_weights(&self, values: &[&BigInt]) -> (Vec<Surd>, Surd) {
        let (field, count) = (&self.field, self.expansion.len());
        let isolated = values.windows(self.cofactor.len()).take(count).map(|window| {
            let products = self.cofactor.iter().zip(window).map(|(w, value)| w.times(value));
            products.fold(Surd::integer(0), |sum, product| sum.plus(&product))
        });
        let first = field.pow(&self.expansion[0], count as i64);
        let scales: Vec<Surd> = field.powers(first, &self.value).take(count).collect();
        let mut weights: Vec<Surd> = isolated
            .zip(scales.iter().rev())
            .map(|(part, scale)| field.mul(&part, scale))
            .collect();
        for order in 1..count {
            for k in (order..count).rev() {
                weights[k] = weights[k].minus(&weights[k - 1]);
            }
        }
        let inverse = field.inverse(&self.expansion[0]);
        for j in (0..count).rev() {
            let known = weights[j..].iter().zip(&self.expansion).skip(1);
            let rest = known.fold(weights[j].clone(), |rest, (a, b)| rest.minus(&field.mul(a, b)));
            weights[j] = field.mul(&rest, &inverse);
        }
        (weights, scales[count - 1].clone())
    }
}

fn common_multiple<'a>(values: impl Iterator<Item = &'a BigInt>) -> BigInt {
    values.fold(BigInt::one(), |multiple, value| value / gcd(&multiple, value) * multiple)
}

impl Class {
    /// Works out the terms as they will be printed, from `start` on, and compares them.
    fn require_values(&self, start: i64, values: &[&BigInt]) -> Result<()> {
        // Powers are taken from `start`, and everything is scaled to keep them whole.
        let firsts: Vec<Surd> = (self.terms.iter())
            .map(|term| term.field.pow(&term.base, start).over(&term.denominator))
            .collect();
        let scale = common_multiple(firsts.iter().map(|first| &first.denominator));
        let mut sums = vec![Surd::integer(0); values.len()];
        for (term, first) in self.terms.iter().zip(firsts) {
            let powers = term.field.powers(first.times(&scale), &term.base);
            for ((sum, power), k) in sums.iter_mut().zip(powers).zip(start..) {
                let horner = |sum: Surd, c| sum.times(&k.into()).plus(c);
                let factor = term.numerator.iter().rev().fold(Surd::integer(0), horner);
                let part = term.field.mul(&factor, &power);
                *sum = sum.plus(&if term.is_pair() { part.plus(&part.conjugate()) } else { part });
            }
        }
        let agree =
            sums.iter().zip(values).all(|(sum, &value)| *sum == Surd::integer(value * &scale));
        if agree { Ok(()) } else { Err(mismatch()) }
    }
}

impl Term {
    pub(super) fn is_pair(&self) -> bool {
        !self.base.irrational.is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::polynomial::integer_polynomial::tests::integers;

    #[test]
    fn the_check_sees_a_wrong_coefficient() {
        let fibonacci = Formula::new(integers(&[-1, -1, 1]), &integers(&[0, 1]), &Options::new());
        let mut class = ClosedForm::of(&fibonacci).unwrap().unwrap().classes.remove(0);
        let terms = integers(&[5, 8, 13]);
        let terms: Vec<&BigInt> = terms.iter().collect();
        assert!(class.require_values(5, &terms).is_ok());
        class.terms[0].numerator[0].irrational += 1;
        assert_eq!(class.require_values(5, &terms).unwrap_err().kind(), ErrorKind::Mismatch);
    }
}
