//! One side of an equation: multiples of terms, plus a sum of c·nᵏ·bᵗ.
//!
//! A side is worked out for one class of n = period·t + remainder at a time. On a fine enough class
//! a periodic part is a constant, and a part that finds its class too coarse asks for a finer one.

use super::allowance::{Allowance, reciprocal, whole_exponent};
use super::indexed::IndexedTerm;
use super::parser::{ExpressionParser, ExpressionValue};
use crate::formula::fractions::raised;
use crate::{Error, Rational, Result};
use num_traits::{One, Signed, Zero};
use std::collections::BTreeMap;

/// The greatest k. Each power of n adds one to the order of the recurrence.
pub(super) const MAX_DEGREE: u32 = 1000;

/// The most classes that a text may fall into.
pub(super) const MAX_PERIOD: i64 = 100_000;

pub(super) type Parser<'a> = ExpressionParser<'a, Linear<'a>>;

/// The numbers `period`·t + `remainder`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class {
    pub(super) period: i64,
    pub(super) remainder: i64,
}

impl Class {
    pub(super) const ALL: Self = Self { period: 1, remainder: 0 };

    /// Its least number from `least` on.
    pub(super) fn first_from(self, least: i64) -> i64 {
        least + (self.remainder - least).rem_euclid(self.period)
    }
}

/// What is known of n.
pub(super) struct Scope {
    pub(super) allowance: Allowance,
    pub(super) class: Class,
    /// Its value, where initial values are given by a formula.
    pub(super) value: Option<i64>,
    /// Into how many classes this one must be split, if that is why the work has failed.
    pub(super) split: Option<i64>,
    /// Whether a power such as 2ⁿ has been taken for an integer.
    pub(super) is_natural: bool,
    /// Whether π may stand here.
    pub(super) is_angle: bool,
}

impl Scope {
    pub(super) fn for_text(text: &str) -> Self {
        let allowance = Allowance::for_text(text);
        Self {
            allowance,
            class: Class::ALL,
            value: None,
            split: None,
            is_natural: false,
            is_angle: false,
        }
    }

    /// Asks for a finer class. The error is seen only if there would be too many.
    pub(super) fn split_into(&mut self, parts: i64) -> Error {
        self.split = (parts <= MAX_PERIOD / self.class.period).then_some(parts);
        too_long_a_period()
    }
}

pub(super) fn too_long_a_period() -> Error {
    Error::limit(format!(
        "the periodic parts and cases may repeat after at most {MAX_PERIOD} terms"
    ))
}

impl AsMut<Allowance> for Scope {
    fn as_mut(&mut self) -> &mut Allowance {
        &mut self.allowance
    }
}

/// n^`degree`·`base`ᵗ·π^`pis`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Monomial {
    pub(super) base: Rational,
    pub(super) degree: u32,
    pub(super) pis: u32,
}

impl Monomial {
    pub(super) fn of_degree(degree: u32) -> Self {
        Self { base: Rational::one(), degree, pis: 0 }
    }

    fn of_base(base: Rational) -> Self {
        Self { base, degree: 0, pis: 0 }
    }
}

/// A sum of c·nᵏ·bᵗ, as the c of each shape.
pub(super) type Forcing = BTreeMap<Monomial, Rational>;

/// How often 1 - bx must be a factor of a recurrence that these shapes obey, for each base b.
pub(super) fn multiplicities(shapes: impl Iterator<Item = Monomial>) -> BTreeMap<Rational, usize> {
    let mut multiplicities = BTreeMap::new();
    for Monomial { base, degree, .. } in shapes {
        let multiplicity = multiplicities.entry(base).or_insert(0);
        *multiplicity = (degree as usize + 1).max(*multiplicity);
    }
    multiplicities
}

#[derive(Clone, Debug)]
pub(super) struct Linear<'a> {
    /// In the order of the text. A term may come more than once.
    pub(super) terms: Vec<(IndexedTerm<'a>, Rational)>,
    /// Kept apart from `varying`, since most values are plain numbers.
    pub(super) constant: Rational,
    /// No coefficient is zero.
    varying: Forcing,
}

impl<'a> Linear<'a> {
    pub(super) fn term(term: IndexedTerm<'a>) -> Self {
        Self { terms: vec![(term, Rational::one())], ..Self::number(Rational::zero()) }
    }

    pub(super) fn of_forcing(mut forcing: Forcing) -> Self {
        forcing.retain(|_, coefficient| !coefficient.is_zero());
        let constant = forcing.remove(&Monomial::of_degree(0)).unwrap_or_else(Rational::zero);
        Self { terms: vec![], constant, varying: forcing }
    }

    pub(super) fn as_number(&self) -> Option<&Rational> {
        (self.terms.is_empty() && self.varying.is_empty()).then_some(&self.constant)
    }

    pub(super) fn is_lone_term(&self) -> bool {
        let is_bare = self.constant.is_zero() && self.varying.is_empty();
        is_bare && matches!(&self.terms[..], [(_, coefficient)] if coefficient.is_one())
    }

    pub(super) fn varies(&self) -> bool {
        !self.varying.is_empty()
    }

    /// All but the terms.
    pub(super) fn forcing(&self) -> Forcing {
        let mut forcing = self.varying.clone();
        if !self.constant.is_zero() {
            forcing.insert(Monomial::of_degree(0), self.constant.clone());
        }
        forcing
    }

    fn add(
        &mut self,
        shape: Monomial,
        coefficient: &Rational,
        allowance: &mut Allowance,
    ) -> Result<()> {
        if shape.degree.max(shape.pis) > MAX_DEGREE {
            return Err(Error::limit(format!("a power of the index may be at most {MAX_DEGREE}")));
        }
        if shape.base.is_one() && shape.degree == 0 && shape.pis == 0 {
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
        if factor.is_one() {
            return Ok(self);
        }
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

    /// The s of s·n + u.
    pub(super) fn slope(&self) -> Option<&Rational> {
        let is_simple = self.terms.is_empty() && self.varying.len() == 1;
        self.varying.get(&Monomial::of_degree(1)).filter(|_| is_simple)
    }

    /// The error for what should have been a number. If only its sign varies, a finer class mends that.
    pub(super) fn not_constant(&self, error: Error, scope: &mut Scope) -> Error {
        let is_sign = |shape: &Monomial| shape.base.abs().is_one() && shape.degree + shape.pis == 0;
        let alternates = self.terms.is_empty() && self.varies() && self.varying.keys().all(is_sign);
        if alternates { scope.split_into(2) } else { error }
    }

    /// `base`^(`slope`·n + `constant`).
    fn exponential(
        base: &Rational,
        slope: &Rational,
        constant: &Rational,
        scope: &mut Scope,
    ) -> Result<Self> {
        let Scope { allowance, class, .. } = scope;
        let [step, start] =
            [class.period, class.remainder].map(|part| slope * Rational::from_integer(part.into()));
        let coefficient = allowance.power(base, &(start + constant))?;
        let shape = Monomial::of_base(allowance.power(base, &step)?);
        Ok(Self::of_forcing(Forcing::from([(shape, coefficient)])))
    }
}

pub(super) fn not_linear(what: &str) -> Error {
    Error::input(format!(
        "{what}, and only linear recurrences with constant coefficients are solved"
    ))
}

impl<'a> ExpressionValue<'a> for Linear<'a> {
    type Scope = Scope;

    const SCALES_BRACKETS: bool = true;

    fn number(constant: Rational) -> Self {
        Self { terms: vec![], constant, varying: Forcing::new() }
    }

    fn variable(scope: &Scope) -> Self {
        match scope.value {
            Some(n) => Self::number(Rational::from_integer(n.into())),
            None => Self::of_forcing(Forcing::from([(Monomial::of_degree(1), Rational::one())])),
        }
    }

    fn named(parser: &mut Parser<'a>) -> Result<Self> {
        parser.function()?.map_or_else(|| parser.term().map(Self::term), Ok)
    }

    fn add_plain_parts(&mut self, parser: &mut Parser<'a>) {
        self.terms.extend(std::iter::from_fn(|| parser.plain_part()));
    }

    fn negated(mut self) -> Self {
        self.coefficients().for_each(|coefficient| *coefficient = -std::mem::take(coefficient));
        self
    }

    fn plus(mut self, mut other: Self, scope: &mut Scope) -> Result<Self> {
        for (shape, coefficient) in other.forcing() {
            self.add(shape, &coefficient, &mut scope.allowance)?;
        }
        self.terms.append(&mut other.terms);
        Ok(self)
    }

    fn times(self, other: Self, scope: &mut Scope) -> Result<Self> {
        if let Some(factor) = self.as_number() {
            return other.scaled(factor, &mut scope.allowance);
        }
        if let Some(factor) = other.as_number() {
            return self.scaled(factor, &mut scope.allowance);
        }
        let changes = || not_linear("this coefficient of a term changes with the index");
        match [&self, &other].map(|factor| factor.terms.is_empty()) {
            [true, true] => {}
            [false, false] => return Err(not_linear("this is a product of terms")),
            [true, false] => return Err(self.not_constant(changes(), scope)),
            [false, true] => return Err(other.not_constant(changes(), scope)),
        }
        let (mut product, right) = (Self::number(Rational::zero()), other.forcing());
        let allowance = &mut scope.allowance;
        for (a, coefficient) in self.forcing() {
            for (b, other_coefficient) in &right {
                let base = allowance.times(&a.base, &b.base)?;
                let shape = Monomial { base, degree: a.degree + b.degree, pis: a.pis + b.pis };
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
        match &Vec::from_iter(self.forcing())[..] {
            [(Monomial { base, degree: 0, pis: 0 }, coefficient)] => {
                let shape = Monomial::of_base(reciprocal(base)?);
                Ok(Self::of_forcing(Forcing::from([(shape, coefficient.recip())])))
            }
            _ => Err(Error::input("a divisor must be a number, or a power such as 2^n")),
        }
    }

    fn remainder(self, modulus: Self, scope: &mut Scope) -> Result<Self> {
        self.modulo(&modulus, scope)
    }

    fn power(self, exponent: Self, scope: &mut Scope) -> Result<Self> {
        match (self.as_number(), exponent.as_number(), exponent.slope()) {
            (Some(base), Some(exponent), _) => {
                scope.allowance.power(base, exponent).map(Self::number)
            }
            (Some(base), _, Some(slope)) => {
                Self::exponential(base, slope, &exponent.constant, scope)
            }
            (Some(base), ..) if *base == -Rational::one() => {
                let parity =
                    exponent.modulo(&Self::number(Rational::from_integer(2.into())), scope)?;
                self.power(parity, scope)
            }
            (_, Some(exponent), _) => {
                let exponent = whole_exponent(exponent)?;
                let base = if exponent < 0 { self.reciprocal()? } else { self };
                let one = Self::number(Rational::one());
                raised(one, &base, exponent.unsigned_abs(), |a, b| a.times(b, scope))
            }
            _ => {
                let error = Error::input(
                    "a power must have a whole exponent, as n^2 has, or a constant base and an \
                     exponent that is linear in the index, as 2^(3*n+1) has",
                );
                let signs = exponent.varying.keys().any(|shape| shape.base == -Rational::one());
                Err(if signs { scope.split_into(2) } else { self.not_constant(error, scope) })
            }
        }
    }
}
