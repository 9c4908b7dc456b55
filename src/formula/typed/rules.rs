//! The equations of one sequence, of which each index has exactly one.

use super::linear::{Class, MAX_PERIOD, Monomial, too_long_a_period};
use super::statements::Equation;
use super::token::Span;
use crate::number::excerpt;
use crate::rational::over_common_denominator;
use crate::{Error, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;

/// A multiple of the term that lies `lag` places before the one being defined.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub(super) sequence: usize,
    pub(super) lag: i64,
    pub(super) coefficient: Rational,
    pub(super) span: Span,
}

/// What gives the terms with the indices `stride`·n + `shift`, for n in a class.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) references: Vec<Reference>,
    /// The c·nᵏ·bᵗ that are added, in order, with each c over `denominator`.
    pub(super) forcing: Vec<(Monomial, BigInt)>,
    pub(super) denominator: BigInt,
    stride: i64,
    shift: i64,
    class: Class,
    pub(super) is_natural: bool,
    is_otherwise: bool,
    /// The first index for which the text says that it holds, and where it says so.
    pub(super) claim: Option<(i64, Span)>,
    /// The same for the last index.
    pub(super) stop: Option<(i64, Span)>,
    /// Other forms, which must agree with it.
    pub(super) others: Vec<Self>,
    pub(super) span: Span,
}

impl Rule {
    pub(super) fn of(
        equation: Equation<'_>,
        place_of: &impl Fn(&str, Span) -> Result<usize>,
    ) -> Result<Self> {
        let Equation {
            latest,
            class,
            terms,
            forcing,
            is_natural,
            condition,
            is_otherwise,
            others,
            span,
        } = equation;
        let (stride, shift) = (latest.stride, latest.index);
        let mut references = Vec::with_capacity(terms.len());
        for (term, coefficient) in terms {
            let (sequence, lag) = (place_of(term.name, term.span)?, shift - term.index);
            references.push(Reference { sequence, lag, coefficient, span: term.span });
        }
        let index = |n: Option<i64>| Some((stride * n? + shift, condition?.span));
        let (shapes, coefficients): (Vec<_>, Vec<_>) = forcing.into_iter().unzip();
        let (numerators, denominator) = over_common_denominator(&coefficients);
        Ok(Self {
            references,
            forcing: shapes.into_iter().zip(numerators).collect(),
            denominator,
            stride,
            shift,
            class,
            is_natural,
            is_otherwise,
            claim: index(condition.and_then(|condition| Some(class.first_from(condition.least?)))),
            stop: index(condition.and_then(|condition| condition.greatest)),
            others: others
                .into_iter()
                .map(|other| Self::of(other, place_of))
                .collect::<Result<_>>()?,
            span,
        })
    }

    /// The indices that it gives.
    pub(super) fn indices(&self) -> Class {
        let period = self.stride * self.class.period;
        Class {
            period,
            remainder: (self.stride * self.class.remainder + self.shift).rem_euclid(period),
        }
    }

    /// The n and the t at which its added powers are taken for an index.
    pub(super) fn arguments(&self, index: i64) -> (i64, i64) {
        let n = (index - self.shift) / self.stride;
        (n, n.div_euclid(self.class.period))
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = Monomial> {
        self.forcing.iter().map(|(shape, _)| shape.clone())
    }

    pub(super) fn reach(&self) -> i64 {
        self.references.iter().map(|reference| reference.lag).fold(0, i64::max)
    }

    pub(super) fn has_terms_of(&self, other: &Self) -> bool {
        let parts = |reference: &Reference| {
            (reference.sequence, reference.lag, reference.coefficient.clone())
        };
        self.references.iter().map(parts).eq(other.references.iter().map(parts))
    }
}

/// The least period that all of these divide.
pub(super) fn common_period(periods: impl Iterator<Item = i64>) -> Result<i64> {
    periods.into_iter().try_fold(1, |common: i64, period| {
        Some(common.lcm(&period))
            .filter(|common| *common <= MAX_PERIOD)
            .ok_or_else(too_long_a_period)
    })
}

/// The place of the rule for each remainder of the index. A mistake is shown in `text`.
pub(super) fn by_remainder(rules: &[Rule], name: &str, text: &str) -> Result<Vec<usize>> {
    let (name, first) = (excerpt(name), rules[0].span);
    let mistake = |span: Span, reason: String| span.locate(Error::input(reason), text);
    let period = common_period(rules.iter().map(|rule| rule.indices().period));
    let mut places = vec![None; period.map_err(|error| first.locate(error, text))? as usize];
    let taken_twice = |rule: &Rule| {
        mistake(rule.span, format!("{name} already has an equation for these indices"))
    };
    let mut is_last_resort_used = false;
    for is_otherwise in [false, true] {
        for (place, rule) in
            rules.iter().enumerate().filter(|(_, rule)| rule.is_otherwise == is_otherwise)
        {
            let Class { period, remainder } = rule.indices();
            for slot in places.iter_mut().skip(remainder as usize).step_by(period as usize) {
                match *slot.get_or_insert(place) {
                    holder if holder == place => is_last_resort_used |= is_otherwise,
                    holder if rules[holder].is_otherwise == is_otherwise => {
                        return Err(taken_twice(rule));
                    }
                    _ => {}
                }
            }
        }
    }
    if let Some(idle) = rules.iter().find(|rule| rule.is_otherwise && !is_last_resort_used) {
        return Err(taken_twice(idle));
    }
    match places.iter().position(Option::is_none) {
        Some(rest) => {
            Err(mistake(first, format!("no equation gives {name}({}*n + {rest})", places.len())))
        }
        None => Ok(places.into_iter().flatten().collect()),
    }
}
