//! The leading term of a sequence: a(n) ~ c·nᵏ·rⁿ, on each class of indices of some period.
//!
//! Let a class have Σ v(t)/x^(t+1) = N(x)/f(x) in lowest terms, and let a root R of multiplicity μ
//! outgrow the others. The residue at R gives v(t) ~ μ·N(R)/f⁽μ⁾(R) · t^(μ-1) · R^(t-μ+1). All of this
//! is worked out in balls, at a precision that doubles until they settle the digits.

use super::closed_form::annihilator;
use super::dialect::{Dialect, shifted};
use super::dominant_root::{DominantRoot, power, value};
use super::factors::Factorization;
use super::prime::trial_prime;
use super::{Formula, cost};
use crate::digits::significant_digits;
use crate::machine::cost::Cost;
use crate::machine::sort;
use crate::polynomial::integer_polynomial::{
    common_factor, derivative, distinct_powers_modulo, divide, product_of_all, product_start,
};
use crate::polynomial::reversed;
use crate::progress::Progress;
use crate::rational::lowest_terms;
use crate::ring::ball::Ball;
use crate::{Approximation, Context, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use std::f64::consts::LOG2_10;

/// A tie between the largest roots may be broken by a period. Those that are tried are products of
/// factors up to this.
const MOST_FACTOR: usize = 12;

/// No longer period is tried.
const MOST_PERIOD: usize = 420;

/// The first precision has this many bits beyond the digits, for what cancels.
const GUARD_BITS: u64 = 128;

pub(super) struct Asymptotic {
    period: usize,
    /// For each class that is not zero, by rising remainder.
    terms: Vec<LeadingTerm>,
}

/// `constant`·n^`degree`·`rate`ⁿ, for the n that leave `remainder`.
struct LeadingTerm {
    remainder: usize,
    constant: Approximation,
    degree: usize,
    rate: Rate,
}

enum Rate {
    Exact(Rational),
    Rounded(Approximation),
}

impl Asymptotic {
    /// The asymptotic form, if one root outgrows the others on each class of some period.
    ///
    /// `known_period` is that of the closed form.
    pub(super) fn of(
        formula: &Formula,
        factors: &Factorization,
        known_period: usize,
        context: &Context,
    ) -> Result<Option<Self>> {
        if factors.list.is_empty() {
            return Ok(None);
        }
        let with = |multiple| Self::with_period(formula, factors, multiple, context);
        if let Some(found) = with(1)? {
            return Ok(Some(found));
        }
        // A period helps only if it makes roots meet, or makes a negative root positive.
        let simple = product_of_all(factors.list.iter().map(|factor| &factor.polynomial));
        let progress = Progress::unmeasured(context, "asymptotic form");
        let prime = trial_prime();
        let (mut multiple, mut count) = (1, simple.len());
        let mut multiples = Vec::from_iter((factors.stride > 1).then_some(2));
        for factor in (2..=MOST_FACTOR).chain([known_period / factors.stride]) {
            let longer = multiple.lcm(&factor);
            if longer == multiple || longer > MOST_PERIOD {
                continue;
            }
            let distinct = distinct_powers_modulo(&simple, longer, prime, progress)?.len();
            if distinct < count {
                (multiple, count) = (longer, distinct);
                multiples.extend([multiple, 2 * multiple]);
            }
        }
        multiples.sort_unstable();
        multiples.dedup();
        multiples.into_iter().find_map(|multiple| with(multiple).transpose()).transpose()
    }

    /// What [`Self::of`] takes beyond the first steps of the growth rate, which it repeats.
    pub(super) fn cost(
        degree: usize,
        classes: usize,
        coefficient_bits: f64,
        digits: usize,
    ) -> Cost {
        /// Newton's iteration and the residue evaluate the polynomial about this many times.
        const EVALUATIONS: f64 = 60.0;
        let (degree, bits) =
            (degree as f64, 2.0 * digits as f64 * LOG2_10 + 2.0 * GUARD_BITS as f64);
        let numerator = degree * degree / 2.0 * cost::product(coefficient_bits, coefficient_bits);
        let each = EVALUATIONS * (degree + 1.0) * cost::product(bits, bits) + numerator;
        Cost::serial(classes as f64 * each, 4.0 * degree * cost::bytes(coefficient_bits))
    }

    /// The same as [`Self::of`], for one period: `multiple` times the one that the polynomial shows.
    fn with_period(
        formula: &Formula,
        factors: &Factorization,
        multiple: usize,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (period, delay) = (factors.stride * multiple, formula.delay());
        let progress = Progress::unmeasured(context, "asymptotic form");
        let (polynomial, terms) = match multiple {
            1 => (factors.deflated.clone(), formula.initial().to_vec()),
            _ => {
                let polynomial = annihilator(&factors.deflated, multiple, progress)?;
                let count = delay + period * (polynomial.len() - 1);
                (polynomial, formula.scaled.first_terms(count, context)?)
            }
        };
        let (mut found, mut last) = (vec![], None::<(Vec<BigInt>, DominantRoot)>);
        for place in delay..delay + period {
            let values = Vec::from_iter(terms[place..].iter().step_by(period).cloned());
            if values.iter().all(Zero::is_zero) {
                continue;
            }
            let numerator = reversed(&product_start(&values, &reversed(&polynomial), values.len()));
            let [common, f] = common_factor(&polynomial, &numerator, progress)?;
            let numerator = divide(&numerator, &common).expect("it is a common factor");
            let root = match last.take().filter(|(known, _)| *known == f) {
                Some((_, root)) => Some(root),
                None => DominantRoot::of(&f, period as u64, context)?,
            };
            let Some(root) = root else { return Ok(None) };
            let class =
                Subsequence { formula, numerator: &numerator, f: &f, root: &root, place, period };
            found.push(class.leading_term(context)?);
            last = Some((f, root));
        }
        sort::stable_by_key(&mut found, |term| term.remainder);
        Ok(Some(Self { period, terms: found }))
    }

    pub(super) fn line(&self) -> String {
        self.statements(Dialect::Text).join("; ")
    }

    /// Its value in n, for a program.
    pub(super) fn expression(&self, dialect: Dialect) -> String {
        let cases = self.terms.iter().map(|term| (term.remainder, term.spelled(dialect)));
        dialect.by_remainder(self.period, cases)
    }

    pub(super) fn period(&self) -> usize {
        self.period
    }

    /// A statement for each class that is not zero.
    pub(super) fn statements(&self, dialect: Dialect) -> Vec<String> {
        let (sign, range) = match dialect {
            Dialect::Latex => (r"\sim", r"\quad \mbox{for } n ="),
            _ => ("~", "for n ="),
        };
        let stride = dialect.product(&[&self.period.to_string(), "k"]);
        let statement = |term: &LeadingTerm| match (term.spelled(dialect), self.period) {
            (value, 1) => format!("a(n) {sign} {value}"),
            (value, _) => {
                format!("a(n) {sign} {value} {range} {}", shifted(&stride, term.remainder as i64))
            }
        };
        self.terms.iter().map(statement).collect()
    }
}

impl LeadingTerm {
    fn spelled(&self, dialect: Dialect) -> String {
        let rate = match &self.rate {
            Rate::Exact(rate) => dialect.number(rate),
            Rate::Rounded(rate) => dialect.decimal(&rate.to_string()),
        };
        let (constant, power) =
            (dialect.decimal(&self.constant.to_string()), dialect.power("n", self.degree));
        dialect.product(&[&constant, &power, &dialect.raised(&rate, "n")])
    }
}

/// The terms at `place`, `place` + `period`, and so on, whose series is `numerator`/`f`.
struct Subsequence<'a> {
    formula: &'a Formula,
    numerator: &'a [BigInt],
    f: &'a [BigInt],
    root: &'a DominantRoot,
    place: usize,
    period: usize,
}

impl Subsequence<'_> {
    fn leading_term(&self, context: &Context) -> Result<LeadingTerm> {
        let mut precision = 2 * ((self.formula.digits as f64 * LOG2_10) as u64 + GUARD_BITS);
        loop {
            let bits = (precision / 2) as f64;
            let cost = Asymptotic::cost(self.f.len(), 1, 0.0, (bits / LOG2_10) as usize);
            cost::check(cost, "ask for fewer digits", context)?;
            if let Some(term) = self.attempt(precision, Progress::of(context, "asymptotic form"))? {
                return Ok(term);
            }
            precision *= 2;
        }
    }

    /// The leading term, unless the precision is too low to settle its digits.
    fn attempt(&self, precision: u64, progress: Progress<'_>) -> Result<Option<LeadingTerm>> {
        let Self { formula, root, .. } = *self;
        let Some(y) = root.enclosed(precision, progress)? else { return Ok(None) };
        let raised = |base: &Ball, exponent: u64| power(base, exponent, precision);
        let whole = |value: &BigInt| Ball::rounded(value.clone(), precision);
        let all = |factors: &[Ball]| {
            factors.iter().fold(whole(&BigInt::one()), |all, next| all.times(next, precision))
        };

        // Term t has the index n = first + period·t, and stands over factor·base^(place + period·t).
        let ((factor, base), degree) = (formula.scale(), root.multiplicity as u64 - 1);
        let (first, big_root) =
            (formula.offset + self.place as i64, raised(&y, self.period as u64));
        let rate = y.times(&Ball::quotient(&BigInt::one(), base, precision), precision);
        let slope = (0..root.multiplicity).fold(self.f.to_vec(), |slope, _| derivative(&slope));
        let above = all(&[
            value(self.numerator, &big_root, precision, progress)?,
            whole(&root.multiplicity.into()),
            raised(&rate, first.min(0).unsigned_abs()),
        ]);
        let below = all(&[
            value(&slope, &big_root, precision, progress)?,
            raised(&big_root.times(&whole(&self.period.into()), precision), degree),
            whole(factor),
            raised(&whole(base), self.place as u64),
            raised(&rate, first.max(0).unsigned_abs()),
        ]);
        let Some(inverse) = below.reciprocal(precision) else { return Ok(None) };
        let read = |ball: &Ball| significant_digits(ball, formula.digits, precision, progress);
        let constant = read(&above.times(&inverse, precision))?;
        let rate = match root.whole(&y, precision) {
            Some(integer) => Some(Rate::Exact(lowest_terms(integer, base.clone()))),
            None => read(&rate)?.map(Rate::Rounded),
        };
        let (remainder, degree) =
            (first.mod_floor(&(self.period as i64)) as usize, degree as usize);
        Ok(constant.zip(rate).map(|(constant, rate)| LeadingTerm {
            remainder,
            constant,
            degree,
            rate,
        }))
    }
}
