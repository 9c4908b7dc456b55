//! A generating function as typed, and the recurrence of its coefficients.

use super::allowance::{Allowance, whole_exponent};
use super::parser::{ExpressionParser, ExpressionValue, IndexedTerm};
use super::token::TokenKind;
use crate::formula::Recurrence;
use crate::formula::fractions::{bits, dot, raised};
use crate::rational::plus;
use crate::{Error, Rational, Result};
use num_traits::{One, Zero};
use std::collections::BTreeMap;

const MAX_DEGREE: usize = 1_000_000;

/// The coefficient of each power of x, where that is not zero.
type SparsePolynomial = BTreeMap<usize, Rational>;

/// It need not be in lowest terms. What is below the line is never zero.
#[derive(Clone)]
struct RationalFunction {
    above: SparsePolynomial,
    below: SparsePolynomial,
}

impl Recurrence {
    /// The coefficients of a rational function of x, which may be factored or not.
    ///
    /// ```
    /// use matwalk::formula::Recurrence;
    ///
    /// let fibonacci = Recurrence::from_generating_function("x/(1 - x - x^2)")?;
    /// assert_eq!(fibonacci.term(10)?, 55.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_generating_function(text: &str) -> Result<Self> {
        let text = text.trim_start().strip_prefix("G.f.:").unwrap_or(text);
        let mut parser = ExpressionParser::new(text, |tokens| {
            let mut names = tokens.iter().filter(|token| token.kind == TokenKind::Name);
            names.rfind(|token| token.span.end - token.span.start == 1).map(|token| token.span)
        })?;
        let function: RationalFunction = parser.sum()?;
        while parser.eat(TokenKind::Separator) {}
        parser.expect(TokenKind::End, "a sign or the end of the function")?;
        function.recurrence(&mut parser.allowance)
    }
}

impl RationalFunction {
    fn of(above: SparsePolynomial) -> Self {
        Self { above, below: SparsePolynomial::from([(0, Rational::one())]) }
    }

    fn as_number(&self, allowance: &mut Allowance) -> Result<Option<Rational>> {
        if self.above.keys().chain(self.below.keys()).any(|power| *power > 0) {
            return Ok(None);
        }
        let above = self.above.get(&0).cloned().unwrap_or_else(Rational::zero);
        allowance.times(&above, &self.below[&0].recip()).map(Some)
    }

    fn recurrence(self, allowance: &mut Allowance) -> Result<Recurrence> {
        let (&pole, lowest) = self.below.first_key_value().expect("it is not zero");
        let (order, scale) = (degree(&self.below) - pole, lowest.recip());
        let mut signature = vec![Rational::zero(); order];
        for (power, coefficient) in self.below.iter().skip(1) {
            signature[power - pole - 1] = -allowance.times(coefficient, &scale)?;
        }
        // Powers of x that both share cancel. Any that are left below make the offset negative.
        let shared = self.above.keys().next().map_or(pole, |&zero| zero.min(pole));
        let length = order.max((degree(&self.above) + 1).saturating_sub(shared));
        let lags: Vec<usize> = self.below.keys().skip(1).map(|power| power - pole).collect();
        let mut initial: Vec<Rational> = Vec::with_capacity(length);
        for n in 0..length {
            let reached = &lags[..lags.partition_point(|lag| *lag <= n)];
            let mut term = dot(reached.iter().map(|lag| (&signature[lag - 1], &initial[n - lag])));
            if let Some(coefficient) = self.above.get(&(n + shared)) {
                term = plus(&term, &allowance.times(coefficient, &scale)?);
            }
            allowance.spend_on_sum(reached.len(), bits(&term), term.is_integer())?;
            initial.push(term);
        }
        Ok(Recurrence::of_lowest_terms(signature, initial)?.offset(shared as i64 - pole as i64))
    }
}

fn degree(polynomial: &SparsePolynomial) -> usize {
    polynomial.keys().next_back().copied().unwrap_or(0)
}

fn add(
    sum: &mut SparsePolynomial,
    power: usize,
    value: &Rational,
    allowance: &mut Allowance,
) -> Result<()> {
    let known = sum.remove(&power).unwrap_or_else(Rational::zero);
    let total = allowance.plus(&known, value)?;
    if !total.is_zero() {
        sum.insert(power, total);
    }
    Ok(())
}

fn product(
    a: &SparsePolynomial,
    b: &SparsePolynomial,
    allowance: &mut Allowance,
) -> Result<SparsePolynomial> {
    if degree(a) + degree(b) > MAX_DEGREE {
        return Err(Error::limit(format!("a power of x may be at most {MAX_DEGREE}")));
    }
    let mut product = SparsePolynomial::new();
    for (i, a) in a {
        for (j, b) in b {
            add(&mut product, i + j, &allowance.times(a, b)?, allowance)?;
        }
    }
    Ok(product)
}

impl<'a> ExpressionValue<'a> for RationalFunction {
    const SCALES_BRACKETS: bool = false;

    fn number(value: Rational) -> Self {
        Self::of((!value.is_zero()).then_some((0, value)).into_iter().collect())
    }

    fn variable() -> Self {
        Self::of(SparsePolynomial::from([(1, Rational::one())]))
    }

    fn term(_: IndexedTerm<'a>) -> Result<Self> {
        Err(Error::input("a generating function must be a ratio of polynomials in one letter"))
    }

    fn negated(mut self) -> Self {
        self.above.values_mut().for_each(|coefficient| *coefficient = -&*coefficient);
        self
    }

    fn plus(mut self, mut other: Self, allowance: &mut Allowance) -> Result<Self> {
        if self.below != other.below {
            self.above = product(&self.above, &other.below, allowance)?;
            other.above = product(&other.above, &self.below, allowance)?;
            self.below = product(&self.below, &other.below, allowance)?;
        }
        for (power, coefficient) in other.above {
            add(&mut self.above, power, &coefficient, allowance)?;
        }
        Ok(self)
    }

    fn times(self, other: Self, allowance: &mut Allowance) -> Result<Self> {
        let above = product(&self.above, &other.above, allowance)?;
        Ok(Self { above, below: product(&self.below, &other.below, allowance)? })
    }

    fn reciprocal(self) -> Result<Self> {
        if self.above.is_empty() {
            return Err(Error::input("this divides by zero"));
        }
        // A number is divided out at once, so that a sum of fractions keeps one denominator.
        if let (Some(above), 0, 0) = (self.above.get(&0), degree(&self.above), degree(&self.below))
        {
            return Ok(Self::number(&self.below[&0] / above));
        }
        Ok(Self { above: self.below, below: self.above })
    }

    fn power(self, exponent: Self, allowance: &mut Allowance) -> Result<Self> {
        let Some(exponent) = exponent.as_number(allowance)? else {
            return Err(Error::input("an exponent in a generating function must be a number"));
        };
        let exponent = whole_exponent(&exponent)?;
        let base = if exponent < 0 { self.reciprocal()? } else { self };
        let one = Self::number(Rational::one());
        raised(one, &base, exponent.unsigned_abs(), |a, b| a.times(b, allowance))
    }
}
