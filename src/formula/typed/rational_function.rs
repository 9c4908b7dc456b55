//! Ratios of polynomials, multiplied out as far as an answer needs.

use super::allowance::{Allowance, too_large, whole_exponent};
use super::parser::{ExpressionParser, ExpressionValue};
use super::token::TokenKind;
use crate::formula::fractions::raised;
use crate::formula::product_start_modulo;
use crate::rational::{lowest_terms, over_common_denominator};
use crate::{Error, Rational, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use std::collections::BTreeMap;

pub(super) const MAX_DEGREE: usize = 1_000_000;

/// The coefficient of each power of x, where that is not zero.
pub(super) type SparsePolynomial = BTreeMap<usize, Rational>;

/// It need not be in lowest terms. What is below the line is zero only if it is partial.
#[derive(Clone)]
pub(super) struct RationalFunction {
    pub(super) above: SparsePolynomial,
    pub(super) below: SparsePolynomial,
    /// Whether the expansion has left anything out of it.
    pub(super) is_partial: bool,
}

/// How much of a function is multiplied out.
pub(super) struct Expansion {
    pub(super) allowance: Allowance,
    /// The powers of x from this one on are left out.
    pub(super) length: usize,
    /// Long products of integers are taken modulo this.
    pub(super) modulus: Option<BigInt>,
}

impl AsMut<Allowance> for Expansion {
    fn as_mut(&mut self) -> &mut Allowance {
        &mut self.allowance
    }
}

pub(super) fn degree(polynomial: &SparsePolynomial) -> usize {
    polynomial.keys().next_back().copied().unwrap_or(0)
}

pub(super) fn dense(polynomial: &SparsePolynomial) -> Vec<Rational> {
    let mut coefficients = vec![Rational::zero(); degree(polynomial) + 1];
    polynomial.iter().for_each(|(power, value)| coefficients[*power].clone_from(value));
    coefficients
}

impl Expansion {
    fn add(&mut self, sum: &mut SparsePolynomial, power: usize, value: &Rational) -> Result<()> {
        let known = sum.remove(&power).unwrap_or_else(Rational::zero);
        let total = self.allowance.plus(&known, value)?;
        if !total.is_zero() {
            sum.insert(power, total);
        }
        Ok(())
    }

    /// Sets `is_partial` if anything is left out.
    fn product(
        &mut self,
        a: &SparsePolynomial,
        b: &SparsePolynomial,
        is_partial: &mut bool,
    ) -> Result<SparsePolynomial> {
        /// Transforms take about as long as this many products for each coefficient of the result.
        const PRODUCTS_PER_COEFFICIENT: usize = 8;
        let whole = degree(a) + degree(b) + 1;
        let length = whole.min(self.length);
        if length > MAX_DEGREE + 1 {
            return Err(Error::limit(format!("a power of x may be at most {MAX_DEGREE}")));
        }
        *is_partial |= length < whole;
        if a.len() * b.len() > PRODUCTS_PER_COEFFICIENT * whole {
            return self.dense_product([a, b], length, is_partial);
        }
        let mut product = SparsePolynomial::new();
        for (i, a) in a {
            for (j, b) in b.range(..length.saturating_sub(*i)) {
                let part = self.allowance.times(a, b)?;
                self.add(&mut product, i + j, &part)?;
            }
        }
        Ok(product)
    }

    fn dense_product(
        &mut self,
        factors: [&SparsePolynomial; 2],
        length: usize,
        is_partial: &mut bool,
    ) -> Result<SparsePolynomial> {
        let [(a, a_below), (b, b_below)] =
            factors.map(|factor| over_common_denominator(&dense(factor)));
        let below = a_below * b_below;
        let modulus = self.modulus.as_ref().filter(|_| below.is_one());
        *is_partial |= modulus.is_some();
        let bits: u64 =
            [&a, &b].map(|factor| factor.iter().map(BigInt::bits).max().unwrap_or(0)).iter().sum();
        self.allowance.spend_on_transforms(length as f64 * (bits + u64::from(u64::BITS)) as f64)?;
        let numerators = product_start_modulo(&a, &b, length, modulus);
        let parts = numerators.into_iter().enumerate().filter(|(_, above)| !above.is_zero());
        let cancelled = parts.map(|(power, above)| {
            self.allowance.spend_on_sum(1, below.bits(), below.is_one())?;
            Ok((power, lowest_terms(above, below.clone())))
        });
        cancelled.collect()
    }
}

impl RationalFunction {
    fn of(above: SparsePolynomial) -> Self {
        Self { above, below: SparsePolynomial::from([(0, Rational::one())]), is_partial: false }
    }

    fn as_number(&self) -> Option<Rational> {
        let is_number = !self.is_partial && degree(&self.above) == 0 && degree(&self.below) == 0;
        is_number.then(|| {
            self.above.get(&0).map_or_else(Rational::zero, |above| above / &self.below[&0])
        })
    }
}

fn not_rational() -> Error {
    Error::input("a generating function must be a ratio of polynomials in one letter")
}

impl<'a> ExpressionValue<'a> for RationalFunction {
    type Scope = Expansion;

    const SCALES_BRACKETS: bool = false;

    fn number(value: Rational) -> Self {
        Self::of((!value.is_zero()).then_some((0, value)).into_iter().collect())
    }

    fn variable(_: &Expansion) -> Self {
        Self::of(SparsePolynomial::from([(1, Rational::one())]))
    }

    fn named(parser: &mut ExpressionParser<'a, Self>) -> Result<Self> {
        let name = parser.peek(0);
        parser.next += 1;
        parser.eat(TokenKind::Subscript);
        if !matches!(parser.peek(0).kind, TokenKind::Open(_)) {
            return Err(parser.no_value(name));
        }
        parser.skip_bracket();
        parser.placed(name.span, Err(not_rational()))
    }

    fn negated(mut self) -> Self {
        self.above.values_mut().for_each(|coefficient| *coefficient = -&*coefficient);
        self
    }

    fn plus(mut self, mut other: Self, scope: &mut Expansion) -> Result<Self> {
        // Denominators that agree as far as they are known are as good as equal.
        self.is_partial |= other.is_partial;
        if self.below != other.below {
            self.above = scope.product(&self.above, &other.below, &mut self.is_partial)?;
            other.above = scope.product(&other.above, &self.below, &mut self.is_partial)?;
            self.below = scope.product(&self.below, &other.below, &mut self.is_partial)?;
        }
        for (power, coefficient) in other.above {
            scope.add(&mut self.above, power, &coefficient)?;
        }
        Ok(self)
    }

    fn times(self, other: Self, scope: &mut Expansion) -> Result<Self> {
        let mut is_partial = self.is_partial || other.is_partial;
        let above = scope.product(&self.above, &other.above, &mut is_partial)?;
        let below = scope.product(&self.below, &other.below, &mut is_partial)?;
        Ok(Self { above, below, is_partial })
    }

    fn reciprocal(self) -> Result<Self> {
        // A number is divided out at once, so that a sum of fractions keeps one denominator.
        match self.as_number() {
            Some(number) if !number.is_zero() => Ok(Self::number(number.recip())),
            _ if self.above.is_empty() && !self.is_partial => {
                Err(Error::input("this divides by zero"))
            }
            // Its reciprocal would be taken for zero, although it may divide by zero.
            _ if self.below.is_empty() => Err(too_large()),
            _ => Ok(Self { above: self.below, below: self.above, ..self }),
        }
    }

    fn remainder(self, _: Self, _: &mut Expansion) -> Result<Self> {
        Err(not_rational())
    }

    fn power(self, exponent: Self, scope: &mut Expansion) -> Result<Self> {
        let Some(exponent) = exponent.as_number() else {
            return Err(Error::input("an exponent in a generating function must be a number"));
        };
        let exponent = whole_exponent(&exponent)?;
        let base = if exponent < 0 { self.reciprocal()? } else { self };
        let one = Self::number(Rational::one());
        raised(one, &base, exponent.unsigned_abs(), |a, b| a.times(b, scope))
    }
}
