//! The terms of a closed form whose roots are rational or quadratic.
//!
//! F / (x - R)^μ, applied to a class, leaves only R's part P(k)·Rᵏ. A triangular system in forward
//! differences then gives P.

use super::{InitialValues, Numerators, mismatch};
use crate::Result;
use crate::progress::Progress;
use crate::rational::lcm;
use crate::ring::surd::{QuadraticField, Surd};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// numerator(k) · baseᵏ / denominator, and its conjugate too if the base is irrational.
#[derive(Clone, Debug)]
pub(super) struct SurdTerm {
    pub(super) field: QuadraticField,
    pub(super) base: Surd,
    pub(super) numerator: Vec<Surd>,
    pub(super) denominator: BigInt,
}

impl SurdTerm {
    pub(super) fn is_pair(&self) -> bool {
        !self.base.irrational.is_zero()
    }
}

/// A root R of F, with what it takes to find R's part of any class.
pub(super) struct Root {
    field: QuadraticField,
    value: Surd,
    /// W = F / (x - R)^μ.
    cofactor: Vec<Surd>,
    /// The first μ coefficients of W(R + RΔ).
    expansion: Vec<Surd>,
}

impl Root {
    pub(super) fn new(factor: &[BigInt], annihilator: &[BigInt]) -> Self {
        let (field, value) = QuadraticField::with_root(factor);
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

    /// A key that grows with the size of the root. It only serves to print the larger terms first.
    pub(super) fn rough_size(&self) -> (BigInt, BigInt) {
        let Surd { rational, irrational, denominator } = &self.value;
        let root = (irrational.pow(2) * self.field.radicand.abs()).sqrt();
        ((rational.abs() + root) * 2 / denominator, rational.clone())
    }

    /// This root's term in a class with these values from `start` on, unless it is zero.
    pub(super) fn term(&self, values: &InitialValues<'_>, start: i64) -> Option<SurdTerm> {
        let field = &self.field;
        let (weights, scale) = self.binomial_weights(&values.integers);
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
        let base = self.value.clone().over(values.ratio);
        let back = field.inverse(&field.mul(&scale, &field.pow(&base, start)));
        let back = back.over(&(factorial * &values.divisor));
        coefficients.iter_mut().for_each(|c| *c = field.mul(c, &back));
        let denominator = common_multiple(coefficients.iter().map(|c| &c.denominator));
        let numerator = coefficients.iter().map(|c| c.times(&denominator)).collect();
        Some(SurdTerm { field: field.clone(), base, numerator, denominator })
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
    values.fold(BigInt::one(), |multiple, value| lcm(&multiple, value))
}

/// Works out the sum of `terms` as they will be printed, from `start` on, scaled as `values` are.
pub(super) fn values(
    terms: &[SurdTerm],
    values: &InitialValues<'_>,
    start: i64,
    progress: Progress<'_>,
) -> Result<Numerators> {
    // Powers are taken from `start`, and everything is scaled to keep them whole.
    let first = |term: &SurdTerm| {
        term.field.pow(&term.base, start).times(&values.divisor).over(&term.denominator)
    };
    let firsts: Vec<Surd> = terms.iter().map(first).collect();
    let denominator = common_multiple(firsts.iter().map(|first| &first.denominator));
    let mut sums = vec![Surd::integer(0); values.integers.len()];
    for (term, first) in terms.iter().zip(firsts) {
        progress.report(0.5)?;
        let ratio = term.base.times(values.ratio);
        let powers = term.field.powers(first.times(&denominator), &ratio);
        for ((sum, power), k) in sums.iter_mut().zip(powers).zip(start..) {
            let horner = |sum: Surd, c| sum.times(&k.into()).plus(c);
            let factor = term.numerator.iter().rev().fold(Surd::integer(0), horner);
            let part = term.field.mul(&factor, &power);
            *sum = sum.plus(&if term.is_pair() { part.plus(&part.conjugate()) } else { part });
        }
    }
    let integers = sums.into_iter().map(|sum| {
        (sum.irrational.is_zero() && sum.denominator.is_one())
            .then_some(sum.rational)
            .ok_or_else(mismatch)
    });
    Ok(Numerators { integers: integers.collect::<Result<_>>()?, denominator })
}
