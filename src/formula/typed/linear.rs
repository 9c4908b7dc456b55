//! One side of an equation: multiples of terms, plus a sum of c·nᵏ·bⁿ.

use super::allowance::{Allowance, reciprocal, whole_exponent};
use super::parser::{ExpressionValue, IndexedTerm};
use crate::formula::fractions::raised;
use crate::{Error, Rational, Result};
use num_traits::{One, Zero};
use std::collections::BTreeMap;

/// The greatest k. Each power of n adds one to the order of the recurrence.
const MAX_DEGREE: u32 = 1000;

/// The b and k of nᵏ·bⁿ.
pub(super) type Monomial = (Rational, u32);

/// A sum of c·nᵏ·bⁿ, as the c of each shape.
pub(super) type Forcing = BTreeMap<Monomial, Rational>;

#[derive(Clone, Debug)]
pub(super) struct Linear<'a> {
    /// In the order of the text. A term may come more than once.
    pub(super) terms: Vec<(IndexedTerm<'a>, Rational)>,
    /// Kept apart from `varying`, since most values are plain numbers.
    constant: Rational,
    /// No coefficient is zero.
    varying: Forcing,
}

impl Linear<'_> {
    fn monomial(shape: Monomial, coefficient: Rational, allowance: &mut Allowance) -> Result<Self> {
        let mut value = Self::number(Rational::zero());
        value.add(shape, &coefficient, allowance).map(|()| value)
    }

    pub(super) fn as_number(&self) -> Option<&Rational> {
        (self.terms.is_empty() && self.varying.is_empty()).then_some(&self.constant)
    }

    pub(super) fn is_lone_term(&self) -> bool {
        let is_bare = self.constant.is_zero() && self.varying.is_empty();
        is_bare && matches!(&self.terms[..], [(_, coefficient)] if coefficient.is_one())
    }

    /// All but the terms.
    pub(super) fn forcing(&self) -> Forcing {
        let mut forcing = self.varying.clone();
        if !self.constant.is_zero() {
            forcing.insert((Rational::one(), 0), self.constant.clone());
        }
        forcing
    }

    fn add(
        &mut self,
        shape: Monomial,
        coefficient: &Rational,
        allowance: &mut Allowance,
    ) -> Result<()> {
        if shape.1 > MAX_DEGREE {
            return Err(Error::limit(format!("a power of the index may be at most {MAX_DEGREE}")));
        }
        if shape.0.is_one() && shape.1 == 0 {
            self.constant = allowance.plus(&self.constant, coefficient)?;
            return Ok(());
        }
        let known = self.varying.remove(&shape).unwrap_or_else(Rational::zero);
        let sum = allowance.plus(&known, coefficient)?;
        if !sum.is_zero() {
            self.varying.insert(shape, sum);
        }
        Ok(())
    }

    pub(super) fn scaled(mut self, factor: &Rational, allowance: &mut Allowance) -> Result<Self> {
        for coefficient in self.coefficients() {
            *coefficient = allowance.times(coefficient, factor)?;
        }
        self.varying.retain(|_, coefficient| !coefficient.is_zero());
        Ok(self)
    }

    fn coefficients(&mut self) -> impl Iterator<Item = &mut Rational> {
        let terms = self.terms.iter_mut().map(|(_, coefficient)| coefficient);
        terms.chain(self.varying.values_mut()).chain([&mut self.constant])
    }

    /// The s of an exponent s·n + t.
    fn slope(&self) -> Option<&Rational> {
        let is_simple = self.terms.is_empty() && self.varying.len() == 1;
        self.varying.get(&(Rational::one(), 1)).filter(|_| is_simple)
    }
}

fn not_linear(what: &str) -> Error {
    Error::input(format!(
        "{what}, and only linear recurrences with constant coefficients are solved"
    ))
}

impl<'a> ExpressionValue<'a> for Linear<'a> {
    const SCALES_BRACKETS: bool = true;

    fn number(constant: Rational) -> Self {
        Self { terms: vec![], constant, varying: Forcing::new() }
    }

    fn variable() -> Self {
        let varying = Forcing::from([((Rational::one(), 1), Rational::one())]);
        Self { varying, ..Self::number(Rational::zero()) }
    }

    fn term(term: IndexedTerm<'a>) -> Result<Self> {
        Ok(Self { terms: vec![(term, Rational::one())], ..Self::number(Rational::zero()) })
    }

    fn negated(mut self) -> Self {
        self.coefficients().for_each(|coefficient| *coefficient = -&*coefficient);
        self
    }

    fn plus(mut self, other: Self, allowance: &mut Allowance) -> Result<Self> {
        for (shape, coefficient) in other.forcing() {
            self.add(shape, &coefficient, allowance)?;
        }
        self.terms.extend(other.terms);
        Ok(self)
    }

    fn times(self, other: Self, allowance: &mut Allowance) -> Result<Self> {
        if let Some(factor) = self.as_number() {
            return other.scaled(factor, allowance);
        }
        if let Some(factor) = other.as_number() {
            return self.scaled(factor, allowance);
        }
        match [&self, &other].map(|factor| factor.terms.is_empty()) {
            [true, true] => {}
            [false, false] => return Err(not_linear("this is a product of terms")),
            _ => return Err(not_linear("this coefficient of a term changes with the index")),
        }
        let (mut product, right) = (Self::number(Rational::zero()), other.forcing());
        for ((base, degree), coefficient) in self.forcing() {
            for ((other_base, other_degree), other_coefficient) in &right {
                let shape = (allowance.times(&base, other_base)?, degree + other_degree);
                product.add(
                    shape,
                    &allowance.times(&coefficient, other_coefficient)?,
                    allowance,
                )?;
            }
        }
        Ok(product)
    }

    fn reciprocal(self) -> Result<Self> {
        if let Some(number) = self.as_number() {
            return reciprocal(number).map(Self::number);
        }
        if !self.terms.is_empty() {
            return Err(not_linear("this divides by a term"));
        }
        match Vec::from_iter(self.forcing())[..] {
            [((ref base, 0), ref coefficient)] => {
                let varying = Forcing::from([((reciprocal(base)?, 0), coefficient.recip())]);
                Ok(Self { varying, ..Self::number(Rational::zero()) })
            }
            _ => Err(Error::input("a divisor must be a number, or a power such as 2^n")),
        }
    }

    fn power(self, exponent: Self, allowance: &mut Allowance) -> Result<Self> {
        match (self.as_number(), exponent.as_number(), exponent.slope()) {
            (Some(base), Some(exponent), _) => allowance.power(base, exponent).map(Self::number),
            (Some(base), _, Some(slope)) => {
                let coefficient = allowance.power(base, &exponent.constant)?;
                Self::monomial((allowance.power(base, slope)?, 0), coefficient, allowance)
            }
            (_, Some(exponent), _) => {
                let exponent = whole_exponent(exponent)?;
                let base = if exponent < 0 { self.reciprocal()? } else { self };
                let one = Self::number(Rational::one());
                raised(one, &base, exponent.unsigned_abs(), |a, b| a.times(b, allowance))
            }
            _ => Err(Error::input(
                "a power must have a whole exponent, as n^2 has, or a constant base and an \
                 exponent that is linear in the index, as 2^(3*n+1) has",
            )),
        }
    }
}
