//! Closed forms: a(pk + j) = Σ P(k) Rᵏ, where R runs over the p-th powers of the roots.
//!
//! Each class j of indices obeys F = ∏(x - R)^μ. A root that is rational or quadratic gets a term in
//! exact square roots, and the others go into sums over the roots of a polynomial. Both the form and
//! the class obey F, so agreement on as many terms as its degree proves them equal. That check is
//! made on the numbers that are printed.

mod period;
mod root_sum;
mod spelling;
mod surds;

pub(super) use root_sum::primitive;

use super::factors::Factorization;
use super::{WAY_OUT, cost};
use crate::machine::cost::Cost;
use crate::polynomial::integer_polynomial::{
    distinct_powers, divide, extend_terms, inflate, product, product_of_all,
    squarefree_decomposition,
};
use crate::polynomial::lift::most_bits;
use crate::progress::Progress;
use crate::{Context, Error, ErrorKind, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Pow, Zero};
use root_sum::RootSum;
use surds::{Root, SurdTerm};

/// A class that starts at a k beyond this is written in the distance from there, since Rᵏ at its
/// start would lengthen every coefficient.
const NEAR_ZERO: i64 = 4;

#[derive(Clone, Debug)]
pub(super) struct ClosedForm {
    /// The least index at which it holds.
    pub(super) from: i64,
    /// One for each remainder of the index, so that their count is the period.
    classes: Vec<ClassForm>,
}

/// The form of one class of indices. Its terms are written in k - `origin`, and its sums over roots
/// in k - `first`.
#[derive(Clone, Debug, Default)]
struct ClassForm {
    origin: i64,
    first: i64,
    terms: Vec<SurdTerm>,
    sums: Vec<RootSum>,
}

/// The first values of a class. Value t stands for itself over `divisor`·`ratio`ᵗ.
struct InitialValues<'a> {
    integers: Vec<&'a BigInt>,
    divisor: BigInt,
    ratio: &'a BigInt,
}

/// Integers that all stand over one denominator.
struct Numerators {
    integers: Vec<BigInt>,
    denominator: BigInt,
}

/// What the closed forms of all sequences with one polynomial have in common.
pub(super) struct SolutionBasis {
    /// The polynomial, which has no factor of x.
    polynomial: Vec<BigInt>,
    /// Each term is divided by one more power of this.
    base: BigInt,
    period: usize,
    /// The polynomial F that each class obeys.
    annihilator: Vec<BigInt>,
    /// The irreducible polynomials of the rational and quadratic roots of F, and their multiplicities.
    low: Vec<(Vec<BigInt>, usize)>,
    /// Polynomial j has those other roots of F whose multiplicity is over j.
    high: Vec<Vec<BigInt>>,
}

impl SolutionBasis {
    pub(super) fn new(factors: &Factorization, base: &BigInt, context: &Context) -> Result<Self> {
        let (low, high): (Vec<_>, Vec<_>) = factors.list.iter().partition(|factor| factor.is_low());
        let deepest = high.iter().map(|factor| factor.multiplicity).max().unwrap_or(0);
        let layer = |depth| {
            let deep = high.iter().filter(|factor| factor.multiplicity > depth);
            product_of_all(deep.map(|factor| &factor.polynomial))
        };
        let basis = Self {
            polynomial: inflate(&factors.deflated, factors.stride),
            base: base.clone(),
            period: factors.stride,
            annihilator: factors.deflated.clone(),
            low: low
                .iter()
                .map(|factor| (factor.polynomial.clone(), factor.multiplicity))
                .collect(),
            high: (0..deepest).map(layer).collect(),
        };
        let Some(unsplit) = basis.high.first() else { return Ok(basis) };
        let simple =
            low.iter().fold(unsplit.clone(), |all, factor| product(&all, &factor.polynomial));
        let Some(split) = period::split(&simple, context)? else { return Ok(basis) };
        let progress = Progress::unmeasured(context, "closed form");
        let annihilator = annihilator(&factors.deflated, split.exponent, progress)?;
        let with_multiplicity = |factor: Vec<BigInt>| {
            let rest =
                std::iter::successors(Some(annihilator.clone()), |rest| divide(rest, &factor));
            let multiplicity = rest.count() - 1;
            (factor, multiplicity)
        };
        let low = split.factors.into_iter().map(with_multiplicity).collect();
        Ok(Self {
            period: factors.stride * split.exponent,
            annihilator,
            low,
            high: vec![],
            ..basis
        })
    }

    pub(super) fn period(&self) -> usize {
        self.period
    }

    /// What it takes to fit and write a sequence whose first terms are `terms`.
    pub(super) fn cost(&self, terms: &[BigInt]) -> Cost {
        /// A term in square roots cancels about this many long fractions for each power of k.
        const CANCELLATIONS: f64 = 3.0;
        /// It goes through the values this many times, and a sum over roots through all pairs.
        const PASSES: f64 = 12.0;
        const COPIES: f64 = 8.0;
        let (degree, own_bits) =
            (self.annihilator.len() as f64, most_bits(&self.annihilator) as f64);
        let scale_bits = (self.base.bits() - 1) as f64 * self.period as f64 * degree;
        let bits = most_bits(terms) as f64 + own_bits + scale_bits;
        let low = self.low.iter().map(|(_, multiplicity)| {
            let (count, bits) =
                (*multiplicity as f64, bits + own_bits * *multiplicity as f64 / 2.0);
            let products = count * (degree + count) * PASSES * cost::product(own_bits, bits);
            products + count * (CANCELLATIONS * cost::gcd(bits) + 4.0 * cost::decimal(bits))
        });
        let high = self.high.first().map_or(0.0, |layer| {
            let count = (layer.len() * self.high.len()) as f64;
            count * degree * cost::product(own_bits, bits) + 3.0 * count * cost::decimal(bits)
        });
        // A class of the polynomial's own period is zero if its first terms are.
        let nonzero = terms.iter().filter(|term| !term.is_zero()).count();
        let is_own_period = (self.annihilator.len() - 1) * self.period == terms.len();
        let classes = if is_own_period { nonzero.min(self.period) } else { self.period };
        let bytes = COPIES * degree * self.period as f64 * cost::bytes(bits);
        Cost::serial(classes as f64 * (low.sum::<f64>() + high), bytes)
    }

    /// The closed form of each sequence, from as many terms as the polynomial's degree.
    ///
    /// Term t has the index `from` + t, and stands for itself over `divisor`·baseᵗ.
    pub(super) fn fit(
        &self,
        sequences: Vec<Vec<BigInt>>,
        from: i64,
        divisor: &BigInt,
        context: &Context,
    ) -> Result<Vec<ClosedForm>> {
        let mut roots = Vec::with_capacity(self.low.len());
        for (factor, _) in &self.low {
            Progress::of(context, "closed form").report(0.0)?;
            roots.push(Root::new(factor, &self.annihilator));
        }
        roots.sort_by_cached_key(|root| std::cmp::Reverse(root.rough_size()));
        let (period, ratio) = (self.period as i64, Pow::pow(&self.base, self.period));
        let share = 1.0 / (sequences.len() * self.period) as f64;
        let form = |(mut terms, place): (Vec<BigInt>, i64)| {
            extend_terms(&self.polynomial, &mut terms, self.period * self.annihilator.len());
            let classes = (0..period).map(|remainder| {
                let skipped = (remainder - from).mod_floor(&period);
                let integers =
                    Vec::from_iter(terms.iter().skip(skipped as usize).step_by(self.period));
                if integers.iter().all(|value| value.is_zero()) {
                    return Ok(ClassForm::default());
                }
                let divisor = divisor * Pow::pow(&self.base, skipped as u64);
                let done = (place * period + remainder) as f64 * share;
                let progress = Progress::of(context, "closed form").part(done, share);
                let values = InitialValues { integers, divisor, ratio: &ratio };
                self.class(
                    &roots,
                    &values,
                    (from + skipped - remainder) / period,
                    progress,
                    context,
                )
            });
            Ok(ClosedForm { from, classes: classes.collect::<Result<_>>()? })
        };
        sequences.into_iter().zip(0..).map(form).collect()
    }

    /// The form of the class that has these values from k = `first` on. It is checked against them.
    fn class(
        &self,
        roots: &[Root],
        values: &InitialValues<'_>,
        first: i64,
        progress: Progress<'_>,
        context: &Context,
    ) -> Result<ClassForm> {
        let origin = if first.abs() <= NEAR_ZERO { 0 } else { first };
        let mut class = ClassForm { origin, first, ..ClassForm::default() };
        for (place, root) in roots.iter().enumerate() {
            progress.report(place as f64 / roots.len() as f64 / 2.0)?;
            class.terms.extend(root.term(values, first - origin));
        }
        let mut rest = class.what_terms_leave(values, progress)?;
        if !self.high.is_empty() {
            class.sums = root_sum::split(&rest, &self.high, values, progress, context)?;
            for sum in &class.sums {
                rest = rest.minus(&sum.values(values, progress)?);
            }
        }
        if rest.integers.iter().all(Zero::is_zero) { Ok(class) } else { Err(mismatch()) }
    }
}

impl ClassForm {
    fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.sums.is_empty()
    }

    /// The values, less the terms in square roots as they will be printed.
    fn what_terms_leave(
        &self,
        values: &InitialValues<'_>,
        progress: Progress<'_>,
    ) -> Result<Numerators> {
        let integers = values.integers.iter().map(|&value| value.clone()).collect();
        let terms = surds::values(&self.terms, values, self.first - self.origin, progress)?;
        Ok(Numerators { integers, denominator: BigInt::one() }.minus(&terms))
    }
}

impl Numerators {
    fn minus(self, other: &Self) -> Self {
        let (own, others) = if self.denominator == other.denominator {
            (BigInt::one(), BigInt::one())
        } else {
            (other.denominator.clone(), self.denominator.clone())
        };
        let pairs = self.integers.into_iter().zip(&other.integers);
        let integers = pairs.map(|(a, b)| a * &own - b * &others).collect();
        Self { integers, denominator: self.denominator * own }
    }
}

/// The least polynomial F for which F(x^exponent) is a multiple of f.
pub(super) fn annihilator(
    f: &[BigInt],
    exponent: usize,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    let mut annihilator = vec![BigInt::one()];
    for (layer, times) in squarefree_decomposition(f, progress)? {
        let powers = distinct_powers(&layer, exponent, progress)?;
        annihilator = (0..times).fold(annihilator, |all, _| product(&all, &powers));
    }
    divide(&inflate(&annihilator, exponent), f).map(|_| annihilator).ok_or_else(mismatch)
}

fn mismatch() -> Error {
    Error::new(ErrorKind::Mismatch, "the closed form differs from the terms: please report this")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::integer_polynomial::tests::{integers, product_of};

    #[test]
    fn the_check_sees_a_wrong_coefficient_of_either_kind() {
        // The Fibonacci numbers plus the tribonacci numbers, over 3ⁿ.
        let polynomial = product_of(&[&[-1, -1, 1], &[-1, -1, -1, 1]]);
        let (terms, ratio, context) = (integers(&[0, 1, 2, 3, 5, 9]), 3.into(), Context::default());
        let basis = SolutionBasis::new(
            &Factorization::of(&polynomial, &context).unwrap(),
            &ratio,
            &context,
        );
        let forms = basis.unwrap().fit(vec![terms.clone()], 0, &BigInt::one(), &context);
        let mut class = forms.unwrap().remove(0).classes.remove(0);
        let values =
            InitialValues { integers: terms.iter().collect(), divisor: 1.into(), ratio: &ratio };
        let agrees = |class: &ClassForm| {
            let sum = class.sums[0].values(&values, Progress::none()).unwrap();
            let rest = class.what_terms_leave(&values, Progress::none()).unwrap().minus(&sum);
            rest.integers.iter().all(Zero::is_zero)
        };
        assert!(agrees(&class));
        class.terms[0].numerator[0].irrational += 1;
        assert!(!agrees(&class));
        class.terms[0].numerator[0].irrational -= 1;
        class.sums[0].numerator[1] += 1;
        assert!(!agrees(&class));
    }
}
